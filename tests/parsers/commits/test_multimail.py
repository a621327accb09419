"""git-multimail as ASF sets it up. The mail, its people and its project are invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asfmail
from asfmail.records import FileChange, RefUpdate
from tests.parsers.archive_views import VIEWS, cuts, flattened, listed, off_page, wrapped
from tests.parsers.commits.agreement import assert_no_other_values

ID = "1a2b3c4d" * 5
CHANGES = """\
 .../storage/{old => new}/Main.java | 2 +-
 docs/read me.txt                   | 1 +
 2 files changed, 2 insertions(+), 1 deletion(-)

diff --git a/src/storage/old/Main.java b/src/storage/new/Main.java
similarity index 90%
rename from src/storage/old/Main.java
rename to src/storage/new/Main.java
index 1111111..2222222 100644
--- a/src/storage/old/Main.java
+++ b/src/storage/new/Main.java
@@ -1 +1 @@
-a
+b
diff --git a/docs/read me.txt b/docs/read me.txt
new file mode 100644
index 0000000..3333333
--- /dev/null
+++ b/docs/read me.txt
@@ -0,0 +1 @@
+diff --git a/z b/z
"""
FILES = (
    FileChange("src/storage/new/Main.java", "renamed"),
    FileChange("docs/read me.txt", "added"),
)
FOOTER = (
    "\n-- \nTo stop receiving notification emails like this one, please contact\nx@example.org.\n"
)


def mail(message="Fix it", *, pusher="alee", changes=CHANGES, prefix="[larch]", headers=""):
    indented = "".join(f"    {line}\n" for line in message.split("\n"))
    return f"""\
From: {pusher}@apache.org
Date: Tue, 05 Mar 2024 14:00:00 +0000
Subject: {prefix} branch fix/disk updated: Fix it
{headers}
This is an automated email from the ASF dual-hosted git repository.

{pusher} pushed a commit to branch fix/disk
in repository https://gitbox.apache.org/repos/asf/larch.git

View the commit online:
https://github.com/apache/larch/commit/{ID}

The following commit(s) were added to refs/heads/fix/disk by this push:
     new 1a2b3c4d Fix it
1a2b3c4d is described below

commit {ID}
Author: Bo Chan <bo@example.org>
AuthorDate: Tue Mar 5 10:11:12 2024 -0330

{indented}---
{changes}"""


@pytest.mark.parametrize("prefix", ["[larch]", "(larch)", "[commits] (larch)"])
@pytest.mark.parametrize("footer", ["", FOOTER])
def test_a_push_of_one_commit_without_its_headers(prefix, footer):
    found = asfmail.parse(mail(prefix=prefix) + footer)
    (commit,) = found.commits
    ref = "refs/heads/fix/disk"
    assert found.refs == (RefUpdate(name=ref, new="1a2b3c4d", action="updated", forced=False),)
    assert (commit.id, commit.repository, commit.branch) == (ID, "larch", "fix/disk")
    assert (commit.message, commit.files) == ("Fix it", FILES)
    assert commit.url == f"https://github.com/apache/larch/commit/{ID}"
    assert (found.person, found.truncated, found.warnings) == ("alee", False, ())


def test_the_author_is_the_person_behind_a_role_account():
    found = asfmail.parse(mail(pusher="github-bot"))
    assert (found.actor, found.person) == ("github-bot", "Bo Chan")


def test_a_reply_is_a_persons_mail():
    assert asfmail.parse(mail(prefix="Re: [larch]")).kind == "other"


def test_a_cut_off_diffstat_gives_no_files():
    found = asfmail.parse(mail(changes=" a | 1 +\n... 40 lines suppressed ...\n" + FOOTER))
    assert (found.commits[0].files, found.truncated, found.warnings) == (None, True, ())


@pytest.mark.parametrize(
    ("row", "path"),
    [
        ("a/{b => c}/d", "a/c/d"),
        ("a/{b => }/d", "a/d"),
        ("{a => b}/d", "b/d"),
        ("{{x}}/{a => b}", "{{x}}/b"),
        ("a b => c d", "c d"),
        (r'a => "caf\303\251\t"', "café\t"),
        (".../a/b", ".../a/b"),
        ("...ery_long_name", "...ery_long_name"),
        (".../a/{b => c}/d", ".../a/c/d"),
        (".../b => c}/d", ".../c/d"),
        (".../c}/d", ".../c/d"),
        (".../{x}/d", ".../{x}/d"),
        (".../b => c/d", "c/d"),
    ],
)
def test_a_row_without_its_diff(row, path):
    found = asfmail.parse(
        mail(changes=f" {row} | 0\n 1 file changed\n... 9 lines suppressed ...\n")
    )
    assert found.commits[0].files == (FileChange(path, None),)
    assert [warning.code for warning in found.warnings] == ["ambiguous"] * path.startswith("...")


@pytest.mark.parametrize(
    ("summary", "forced"),
    [
        ("This update added new revisions after undoing existing revisions.", True),
        ("    from 1111111 a\n\nThis update removed existing revisions from the reference,", True),
        ("    from 1111111 This update removed existing revisions from the reference", False),
    ],
)
def test_the_mailers_sentence_tells_a_forced_update(summary, forced):
    head = mail().partition("View")[0].replace("a commit", "a change")
    found = asfmail.parse(head.replace(": Fix it", " (1111111 -> 2222222)") + summary + "\n")
    assert found.refs[0].forced is forced


def test_an_unknown_body_under_the_mailers_headers_warns():
    headers = "X-Git-Multimail-Version: 1.5\nX-Git-Repo: larch\n"
    found = asfmail.parse(mail(headers=headers).replace("This is an automated", "Some other"))
    assert (found.kind, found.repository, found.commits) == ("commit", "larch", ())
    assert {warning.code for warning in found.warnings} == {"not_understood"}


def test_a_masked_address_is_no_address():
    (found,) = asfmail.parse_text(mail().partition("\n\n")[2].replace("bo@", "b...@"))
    assert (found.commits[0].author, found.commits[0].author_address) == ("Bo Chan", None)


@pytest.mark.parametrize("view", VIEWS)
def test_a_page_gives_the_same_commit(view):
    whole = asfmail.parse(mail())
    page = off_page(whole.mail, view)
    assert (page.refs, page.commits, page.truncated) == (whole.refs, whole.commits, False)


def test_a_page_that_keeps_indents_keeps_a_diff_in_the_message():
    whole = asfmail.parse(mail("Undo\n---\n a | 1 +\n 1 file changed\ndiff --git a/a b/a\nEnd"))
    assert off_page(whole.mail, wrapped).commits == whole.commits


def test_a_listings_preview_is_truncated():
    page = off_page(asfmail.parse(mail()).mail, lambda body: listed(body)[:250])
    assert (page.actor, page.repository, page.truncated) == ("alee", "larch", True)
    assert (page.commits, [warning.code for warning in page.warnings]) == ((), ["no_date"])


def test_a_whole_text_of_a_previews_length_is_not_truncated():
    head = mail().partition("\n\n")[2].partition("View")[0].replace("a commit", "a change")
    summary = "at 1a2b3c4 Fix the disk and its cache\n\nNo new revisions were added by this update."
    (found,) = asfmail.parse_text(flattened(head + summary))
    assert (len(found.mail.body), found.refs[0].new, found.truncated) == (249, "1a2b3c4", False)


@pytest.mark.parametrize("view", [None, flattened])
def test_no_cut_gives_another_value(view):
    assert_no_other_values(cuts(mail(), view), asfmail.parse(mail()))


MARKERS = [*mail().split("\n"), *FOOTER.split("\n"), "... 3 lines suppressed ...", "Notes:"]


@given(st.lists(st.sampled_from(MARKERS), max_size=8))
def test_a_message_can_hold_any_line_of_the_mail(lines):
    message = "\n".join(["Start", *lines, "End"])
    found = asfmail.parse(mail(message))
    assert (found.commits[0].message, found.commits[0].files) == (message, FILES)
    assert not found.truncated
