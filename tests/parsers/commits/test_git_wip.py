"""The git-wip-us mailer. The mail, its people and its project are invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asfmail
from asfmail.records import FileChange, RefUpdate
from tests.parsers.archive_views import VIEWS, cuts, flattened, off_page
from tests.parsers.commits.agreement import assert_no_other_values

ID = "1a2b3c4d" * 5
URL = "http://git-wip-us.apache.org/repos/asf/larch"
RULE = "-" * 70
OPENING = "Repository: larch\nUpdated Branches:\n  refs/heads/main 5e6f7a8b9 -> 1a2b3c4d1\n\n\n"
DETAILS = f"""\
Project: {URL}/repo
Commit: {URL}/commit/1a2b3c4d
Tree: {URL}/tree/1a2b3c4d
Diff: {URL}/diff/1a2b3c4d

Branch: refs/heads/main
Commit: {ID}
Parents: 5e6f7a8
Author: Bo Chan <bo@example.org>
Authored: Thu Mar 3 10:11:12 2016 +0100
Committer: Ann Lee <alee@apache.org>
Committed: Fri Mar 4 10:11:12 2016 +0000

{RULE}
 .../storage/Main.java | 1 -
 1 file changed, 1 deletion(-)
{RULE}
"""
DIFF = f"""\
{URL}/blob/1a2b3c4d/src/storage/Main.java
{RULE}
diff --git a/src/storage/Main.java b/src/storage/Main.java
deleted file mode 100644
index 1111111..0000000
--- a/src/storage/Main.java
+++ /dev/null
@@ -1 +0,0 @@
-Project: {URL}/repo
"""
BODY = f"Fix it\n\n\n{DETAILS}\n\n{DIFF}"


def mail(body=OPENING + BODY, subject="larch git commit: Fix it", sender="alee@apache.org"):
    return f"From: {sender}\nDate: Fri, 4 Mar 2016 11:00:00 +0000\nSubject: {subject}\n\n{body}"


def test_a_single_commit():
    found = asfmail.parse(mail())
    (commit,) = found.commits
    assert (found.actor, found.repository, found.part, found.warnings) == (
        "alee",
        "larch",
        None,
        (),
    )
    assert (commit.id, commit.branch, commit.parents) == (ID, "main", ("5e6f7a8",))
    assert (commit.author, commit.author_address) == ("Bo Chan", "bo@example.org")
    assert commit.authored_at.isoformat() == "2016-03-03T10:11:12+01:00"
    assert commit.files == (FileChange("src/storage/Main.java", "deleted"),)


def test_a_lists_prefix():
    assert asfmail.parse(mail(subject="[dev@larch] [1/2] larch git commit: Fix it")).part == 1


def test_a_root_commit_has_no_parents():
    body = BODY.replace("Parents: 5e6f7a8", "Parents: ")
    assert asfmail.parse(mail(body)).commits[0].parents == ()


def test_an_early_subject_leaves_the_repository_to_the_links():
    found = asfmail.parse(mail(BODY, "[2/3] git commit: Fix it"))
    assert (found.repository, found.part, found.parts, found.refs) == ("larch", 2, 3, ())


@pytest.mark.parametrize(("opening", "part"), [(OPENING, 1), ("", 7)])
def test_a_part_with_only_diffs_is_no_commit(opening, part):
    found = asfmail.parse(mail(opening + DIFF, f"[0{part}/51] [partial] larch git commit: Fix it"))
    assert (found.commits, len(found.refs), found.part) == ((), bool(opening), part)
    assert (found.repository, found.warnings) == ("larch", ())


def test_a_push_summary():
    body = """\
Repository: larch
Updated Branches:
  refs/heads/a [deleted] 111111111
  refs/heads/b 222222222 -> 333333333 (forced update)
Updated Tags:  refs/tags/v1 [created] 444444444
"""
    found = asfmail.parse(mail(body, "[larch] Git Push Summary [Forced Update!]"))
    moved = {"old": "222222222", "new": "333333333"}
    assert found.refs == (
        RefUpdate(name="refs/heads/a", old="111111111", action="deleted", forced=False),
        RefUpdate(name="refs/heads/b", **moved, action="updated", forced=True),
        RefUpdate(name="refs/tags/v1", new="444444444", action="created", forced=False),
    )
    assert (found.commits, found.warnings) == ((), ())
    assert off_page(found.mail, flattened).refs == found.refs


@pytest.mark.parametrize(
    ("subject", "message", "forced"),
    [
        ("larch git commit: Fix it [Forced Update!]", "Fix it", True),
        ("[Forced Update!] [1/2] larch git commit: Fix it", "Fix it", True),
        ("larch git commit: Explain [Forced Update!]", "Explain [Forced Update!]", False),
    ],
)
def test_the_subject_can_tell_of_a_forced_push(subject, message, forced):
    found = asfmail.parse(mail(OPENING + BODY.replace("Fix it", message), subject))
    assert found.refs[0].forced is forced


def test_an_unknown_ref_line_warns():
    found = asfmail.parse(mail(OPENING.replace("5e6f7a8b9 ->", "[moved]") + BODY))
    assert (found.refs, found.commits[0].message) == ((), "Fix it")
    assert [warning.code for warning in found.warnings] == ["not_understood"]


def test_a_masked_sender_names_no_pusher():
    found = asfmail.parse(mail(sender="al...@apache.org"))
    assert (found.kind, found.actor, found.person) == ("commit", None, None)


@pytest.mark.parametrize(
    ("body", "subject"),
    [(BODY, "Re: larch git commit: Fix it"), ("Who knows why?\n", "Broken git commit: help")],
)
def test_a_persons_mail(body, subject):
    assert asfmail.parse(mail(body, subject)).kind == "other"


@pytest.mark.parametrize("subject", [True, False])
@pytest.mark.parametrize("view", VIEWS)
def test_a_page_gives_the_same_commit(view, subject):
    whole = asfmail.parse(mail())
    page = off_page(whole.mail, view, subject=subject)
    assert (page.refs, page.commits, page.truncated) == (whole.refs, whole.commits, False)


@pytest.mark.parametrize("view", [None, flattened])
def test_no_cut_gives_another_value(view):
    assert_no_other_values(cuts(mail(), view), asfmail.parse(mail()))


@given(st.lists(st.sampled_from([*mail().split("\n"), DETAILS.replace("1a", "ff")]), max_size=8))
def test_a_message_can_hold_any_line_of_the_mail(lines):
    message = "\n".join(["Start", *lines, "End"])
    (commit,) = asfmail.parse(mail(OPENING + BODY.replace("Fix it", message))).commits
    assert (commit.message, commit.id, len(commit.files)) == (message, ID, 1)
