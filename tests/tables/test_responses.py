"""The first response to an issue that Ann Lee reported."""

import pytest

from asfmail import Change, Comment, load
from tests.making import activity, block, comment, commit, commit_bot, day, github_bot, issue, jira

SECOND = 1 / 86400


def first_response(*records):
    archive = load([jira(0, "created", issue=block()), *records, comment(9, actor="Di Roy")])
    assert issue(archive)["first_response"] == archive.issue("OTTER-1").first_response
    return issue(archive)["first_response"]


def by_bo(event, *changes, **fields):
    return jira(1, event, *changes, actor="Bo Chan", **fields)


@pytest.mark.parametrize(
    "record",
    [
        comment(1, actor="Bo Chan"),
        by_bo("updated", Change("priority", "Major", "Minor"), comment=Comment(body="Rare")),
        by_bo("resolved", Change("resolution", None, "Duplicate")),
        by_bo("updated", Change("status", "Open", "Done"), Change("resolution", None, "Fixed")),
    ],
)
def test_a_comment_or_a_resolution_responds(record):
    assert first_response(record) == day(1)


@pytest.mark.parametrize(
    "record",
    [
        by_bo("updated", Change("sprints", added=("S1",)), sprints=("S1",)),
        by_bo("assigned", Change("assignee", None, "Bo Chan")),
        by_bo("closed"),
        by_bo("comment_edited", comment=Comment(body="Typo")),
        comment(1),
        comment(1, actor="Hadoop QA", person=None),
        github_bot(1, activity(user="alee")),
        commit_bot(1, commit(author="alee")),
        comment(1, actor="Ann Lee-Roy", issue=block(reporter="Ann  Lee-Roy")),
    ],
)
def test_housekeeping_machines_and_the_reporter_do_not(record):
    assert first_response(record) == day(9)


def test_nor_does_the_person_who_filed_it_for_the_reporter():
    filed = jira(0, "created", actor="Bo Chan", issue=block())
    assert issue(load([filed, comment(1, actor="Bo Chan")]))["first_response"] is None


@pytest.mark.parametrize(("issues", "pause", "response"), [(6, 20, 9), (4, 20, 1), (6, 300, 1)])
def test_nor_do_the_same_words_on_many_issues_at_once(issues, pause, response):
    same = (
        comment(1 + n * pause * SECOND, "Moved to 2.0", actor="Bo Chan", key=f"OTTER-{n + 1}")
        for n in range(issues)
    )
    assert first_response(*same) == day(response)
