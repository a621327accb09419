import pytest
from attrs import evolve

import asfmail
from asfmail import Change, load
from tests.making import (
    HASH,
    PULL,
    activity,
    comment,
    commit,
    commit_bot,
    github,
    github_bot,
    jira,
    mail,
    push,
    rows,
)


@pytest.mark.parametrize(
    ("message", "keys"),
    [
        ("OTTER-1: read UTF-8 and SHA-256 for CVE-2021-44228", ["OTTER-1"]),
        ("[OTTER-1][OTTER-2] Like OTTER-30.", ["OTTER-1", "OTTER-2", "OTTER-30"]),
        ("Patch the dam\n\nFixes OTTER-1", ["OTTER-1"]),
        ("UTF-8 everywhere", []),
        ("[CVE-2021-44228] SHA-256", []),
        ("[KIP-500] Move to JDK-17", []),
        ("OTTER-1.2 is out", []),
        ("Fix ARM-64 builds", []),
        ("Support the WIDGET-3000", []),
        ("OTTER-1: not NON-OTTER-2, xOTTER-3 or OTTER-4x", ["OTTER-1"]),
    ],
)
def test_keys_in_a_commit_message(message, keys):
    assert sorted(rows(load([push(0, commit(message))]), "links", "key")) == keys


def test_jira_mail_makes_a_project_known_wherever_it_stands():
    pushed = push(0, commit("Tidy up after ZIP-4"))
    assert load([pushed]).links.empty
    assert rows(load([pushed, comment(9, key="ZIP-1")]), "links", "key") == ["ZIP-4"]


def test_evidence_is_gathered_on_one_link():
    fix, pull = commit("OTTER-1: patch"), activity("opened", title="OTTER-1 Patch")
    archive = load(
        [
            comment(0, f"See {PULL}/files and https://github.com/apache/otter/commit/{HASH[:8]}."),
            github(1, pull),
            github_bot(1, pull),
            push(2, fix),
            commit_bot(2, fix),
        ]
    )
    assert sorted(rows(archive, "links", "target", "commit_id", "number", "evidence")) == [
        ("commit", HASH, None, ["bot", "commit message", "comment"]),
        ("pull_request", None, 7, ["bot", "title", "comment"]),
    ]
    history = archive.issue("OTTER-1")
    assert ([each.commit_id for each in history.commits], history.pull_requests[0].url) == (
        [HASH],
        PULL,
    )


@pytest.mark.parametrize(
    ("url", "found"),
    [
        (f"https://gitbox.apache.org/repos/asf?p=otter.git;h={HASH[:7]}", [("otter", HASH[:7])]),
        ("http://svn.apache.org/viewvc?view=revision&revision=120", [("asf", "120")]),
        ("https://svn.apache.org/r120", [("asf", "120")]),
        ("http://svn.apache.org/viewvc/otter/Dam.java?revision=120", []),
        ("https://github.com/apache/otter/issues/7", []),
    ],
)
def test_urls_in_a_comment(url, found):
    assert rows(load([comment(0, f"[{url}]")]), "links", "repository", "commit_id") == found


def test_the_same_number_in_two_repositories_is_two_links():
    assert len(load([comment(0, f"{PULL} {PULL.replace('otter', 'otter-site')}")]).links) == 2


def test_a_machine_s_comment_and_a_github_issue_link_nothing():
    report = github(1, activity("opened", target="issue", title="OTTER-1 again"))
    assert load([comment(0, PULL, actor="Hadoop QA", person=None), report]).links.empty


@pytest.mark.parametrize(("after", "numbers"), [("", []), ("...", []), (" > Dam le", [7])])
def test_a_url_counts_only_if_the_cut_came_after_it(after, numbers):
    cut = comment(0, f"PR: {PULL}", truncated=True, mail=mail(0, body=f"PR: {PULL}{after}"))
    assert rows(load([cut]), "links", "number") == numbers


@pytest.mark.parametrize(
    ("title", "keys"), [("OTTER-1 and OTTER-2", ["OTTER-1"]), ("OTTER-1 and mo", ["OTTER-1"])]
)
def test_a_key_at_the_end_of_a_shortened_title_may_lack_digits(title, keys):
    subject = f"[GitHub] otter pull request #7: {title}..."
    told = github(0, activity(title=title), subject=subject, body="Like OTTER-23, really")
    assert rows(load([evolve(told, truncated=True)]), "links", "key") == keys


@pytest.mark.parametrize(("after", "keys"), [("", []), ("\n---\n dam.py | 2", ["OTTER-1"])])
def test_so_may_one_at_the_end_of_a_cut_commit_message(after, keys):
    message = "Fixes OTTER-1"
    cut = evolve(push(0, commit(message)), truncated=True, mail=mail(0, body=message + after))
    assert rows(load([cut]), "links", "key") == keys


def test_a_project_s_own_bot_announces_a_pull_request():
    text = f"User 'bchan' has created a pull request for this issue:\n{PULL}"
    told = comment(0, text, actor="Apache Spark", person=None)
    assert rows(load([told]), "links", "number", "evidence") == [(7, ["bot"])]


def test_a_link_follows_a_move():
    move = jira(1, "moved", Change("key", "OTTER-1", "STOAT-9"), key="STOAT-9")
    assert rows(load([push(0, commit("OTTER-1 patch")), move]), "links", "key") == ["STOAT-9"]


def test_a_pull_request_in_a_preview_off_an_archive_page():
    text = (
        "[jira] [Commented] (OTTER-1) Dam leaks\n\n"
        "[ https://issues.apache.org/jira/browse/OTTER-1?page=com.atlassian.jira.plugin.system."
        "issuetabpanels:comment-tabpanel&focusedCommentId=5#comment-5 ] "
        f"Ann Lee commented on OTTER-1: - PR: {PULL} > Dam le"
    )
    assert rows(load(asfmail.parse_text(text)), "links", "url", "evidence") == [(PULL, ["comment"])]


def pull_links(*records):
    found = rows(load(records), "links", "key", "repository", "number", "url", "evidence")
    return [link for link in found if link[2]]


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ("OTTER-1: Patch (#7)\n\nThis closes #3", 7),
        ("OTTER-1: Patch (#3) (#7)", 7),
        ("OTTER-1: Patch\n\nThis closes #7.", 7),
        ("Merge pull request #7 from bo/dam\n\n[OTTER-1] Patch", 7),
        ("OTTER-1: Patch\n\nCloses #7 from bo/dam.\n\n0a1b2c3 Merge pull request #3 from al/x", 7),
        ("OTTER-1: Patch\n\nCloses #7", None),
        ("OTTER-1: Patch\n\nThis closes #7, #8 and #9", None),
        ("OTTER-1: Patch\n\nThis closes #7\nThis closes #8", None),
        ("OTTER-1: Close stale PRs\n\nThis closes #7", None),
        ("OTTER-1: Repair what pull request #7 broke", None),
        ('Revert "OTTER-1: Patch (#7)"', None),
        ("OTTER-1: Patch\n\n* Tidy up (#7)", None),
    ],
)
def test_a_commit_links_its_issue_to_its_own_pull_request(message, number):
    wanted = [("OTTER-1", "otter", number, None, ["commit message"])] if number else []
    assert pull_links(push(0, commit(message))) == wanted


def test_a_commits_pull_request_is_merged_with_other_evidence_of_its_repository_only():
    pushed = push(0, commit("OTTER-1: Patch (#7)"))
    assert pull_links(pushed, comment(1, body=f"See {PULL}")) == [
        ("OTTER-1", "apache/otter", 7, PULL, ["commit message", "comment"])
    ]
    fork = comment(1, body="See https://github.com/bo/otter/pull/7")
    assert [link[1] for link in pull_links(pushed, fork)] == ["otter", "bo/otter"]


def test_github_mail_tells_a_commits_pull_request_from_an_issue():
    pull, issue = github(0, activity("opened")), github(0, activity("opened", target="issue"))
    closing = push(1, commit("OTTER-1: Patch\n\nCloses #7"))
    assert pull_links(pull, closing) == [("OTTER-1", "apache/otter", 7, PULL, ["commit message"])]
    assert rows(load([pull, closing]), "pull_requests", "keys") == [[]]
    assert pull_links(pull, push(1, commit("OTTER-1: Prepare the fix that closes #7"))) == []
    assert pull_links(issue, push(1, commit("OTTER-1: Patch (#7)"))) == []


def test_a_commits_own_url_shows_the_repository_and_subversion_shows_none():
    on_github = commit("OTTER-1 (#7)", url=f"https://github.com/apache/otter/commit/{HASH}")
    assert pull_links(push(0, on_github))[0][1:4] == ("apache/otter", 7, PULL)
    revision = commit("OTTER-1: This closes #7", vcs="svn", id="12", repository="asf")
    assert pull_links(push(0, revision))[0][1:4] == (None, 7, None)
