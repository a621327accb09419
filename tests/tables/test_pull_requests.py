from datetime import UTC, datetime

import pytest

from asfmail import load
from tests.making import activity, commit, day, github, github_bot, push

EARLY = datetime(2017, 5, 10, tzinfo=UTC)


def act(when, action, user="bchan", **fields):
    return github(when, activity(action, user=user, **fields))


def pulls(*records):
    return load(records).to_arrow("pull_requests").to_pylist()


def pull(*records):
    (row,) = pulls(*records)
    return row


def test_a_whole_life():
    review = activity("commented", user="cdiaz", body="Why?")
    row = pull(
        act(0, "opened", title="OTTER-1: Patch the dam"),
        act(1, "commented", body="Ready"),
        github(2, review),
        github_bot(2.001, review, key="OTTER-2"),
        act(3, "merged", "alee"),
    )
    assert row.pop("person_id")
    assert row.pop("merge_evidence")
    assert row == {
        "repository": "apache/otter",
        "number": 7,
        "title": "OTTER-1: Patch the dam",
        "url": "https://github.com/apache/otter/pull/7",
        "author": "bchan",
        "opened": day(0),
        "closed": day(3),
        "merged": day(3),
        "state": "merged",
        "first_response": day(2),
        "updated": day(3),
        "comments": 2,
        "reviewers": ["cdiaz"],
        "keys": ["OTTER-1", "OTTER-2"],
        "complete": True,
        "inferred": [],
    }


@pytest.mark.parametrize(
    ("actions", "state", "opened"),
    [
        ("opened", "open", 0),
        ("commented", None, None),
        ("opened closed", "closed", 0),
        ("opened closed opened", "open", 0),
        ("closed opened", "open", None),
        ("commented commented opened", "open", None),
        ("opened merged closed", "merged", 0),
    ],
)
def test_states(actions, state, opened):
    row = pull(*(act(when, action) for when, action in enumerate(actions.split())))
    assert (row["state"], row["opened"], row["complete"]) == (state, day(opened), opened == 0)
    assert (row["closed"] is None) == (state in ("open", None))


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"message": "Patch it\n\nThis closes #7"}, "merged"),
        ({"message": "Merge pull request #7 from bchan/dam"}, "merged"),
        ({"message": "Closes #7", "vcs": "svn", "repository": "asf", "id": "12"}, "merged"),
        ({"message": "Closes #7", "repository": "vole"}, "closed"),
        ({"message": "Closes #70, see #7"}, "closed"),
        ({"message": "Close stale PRs\n\nCloses #7"}, "closed"),
        ({"message": "Closes #7: won't fix"}, "closed"),
        ({"message": "Tidy\n\nCloses #5\nCloses #6\nCloses #7\nCloses #8"}, "closed"),
    ],
)
def test_a_commit_settles_an_early_close(fields, state):
    closing = EARLY.replace(day=12)
    row = pull(act(EARLY, "opened"), act(closing, "closed"), push(closing, commit(**fields)))
    is_merged = state == "merged"
    assert (row["state"], row["complete"]) == (state, is_merged)
    assert (row["merged"], row["inferred"]) == ((closing, ["merged"]) if is_merged else (None, []))


@pytest.mark.parametrize(("branch", "state"), [("main", "merged"), ("draft", "open")])
def test_without_a_close_only_the_main_branch_merges(branch, state):
    assert pull(act(0, "opened"), push(1, commit("Closes #7", branch=branch)))["state"] == state


def test_repositories_and_issues_stay_apart():
    found = pulls(
        act(0, "opened"),
        act(1, "opened", repository="apache/vole"),
        act(2, "opened", number=8, target="issue"),
    )
    assert [(row["repository"], row["number"]) for row in found] == [
        ("apache/otter", 7),
        ("apache/vole", 7),
    ]


def test_a_missing_month_may_hide_its_end():
    assert [row["complete"] for row in pulls(act(0, "opened"), act(65, "opened", number=8))] == [
        False,
        True,
    ]


def test_a_comment_that_overtakes_the_opening_took_no_time():
    row = pull(act(0, "commented", "alee"), act(0.0001, "opened"))
    assert row["first_response"] == row["opened"] == day(0.0001)
