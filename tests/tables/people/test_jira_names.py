"""The `person_id` of an issue's reporter and assignee. All mail is invented."""

import pytest

import asfmail
from tests.making import block, comment, issue, jira, rows
from tests.tables.people.mails import wrote

TWO_ANNS = "Ann Lee <ann@a.org>", "Ann Lee <ann@b.org>"


def reporter(name, *senders, **options):
    """Return the addresses of the person who is found for a reporter that did nothing in JIRA."""
    records = [comment(0, actor="Bo Chan", issue=block(reporter=name)), *map(wrote, senders)]
    archive = asfmail.load(records, **options)
    id = issue(archive)["reporter_id"]
    return id and dict(rows(archive, "people", "person_id", "addresses"))[id]


def test_a_name_that_acts_in_jira_is_that_person():
    fields = block(reporter="ann", assignee="Bo  Chan")
    archive = asfmail.load(
        [jira(0, "created", actor="ann"), comment(1, actor="Bo Chan", issue=fields)]
    )
    found = issue(archive)
    assert [found["reporter_id"], found["assignee_id"]] == rows(archive, "messages", "person_id")


@pytest.mark.parametrize("name", ["Ann Lee", "Lee, Ann", "Ann B. Lee"])
def test_another_name_is_joined_like_any_identity(name):
    assert reporter(name, "Ann Lee <ann@a.org>") == ["ann@a.org"]


@pytest.mark.parametrize(
    ("name", "senders"),
    [
        ("Ann Lee", []),
        ("ann", ["ann <ann@a.org>"]),
        ("Ann Lee", ["Ann Lee <alee@apache.org>", "Ann Lee <annl@apache.org>"]),
        ("Ann Lee", ["Ann B. Lee <ann@a.org>", "Ann C. Lee <ann@b.org>"]),
        ("Ann K", ["Ann K <ann@a.org>", "Ann K <ann@b.org>"]),
    ],
)
def test_a_name_that_shows_no_single_person_has_no_id(name, senders):
    assert reporter(name, *senders) is None


def test_aliases_and_apart_apply():
    assert reporter("Ann Lee", *TWO_ANNS) == ["ann@a.org", "ann@b.org"]
    assert reporter("Ann Lee", *TWO_ANNS, apart=[("ann@a.org", "ann@b.org")]) is None
    assert reporter("Ann Lee", *TWO_ANNS, apart=[("Ann Lee", "ann@b.org")]) == ["ann@a.org"]
    aliases = {"ann@c.org": "Ann Lee"}
    assert reporter("Ann Lee", "annie <ann@c.org>", aliases=aliases) == ["ann@c.org"]


def test_a_name_in_a_field_changes_nobody():
    def people(name):
        senders = "Ann Lee <ann@a.org>", "Ann B. Lee <ann@b.org>"
        records = [comment(0, actor="Bo Chan", issue=block(reporter=name)), *map(wrote, senders)]
        return asfmail.load(records).to_arrow("people")

    assert people("Ann C. Lee") == people(None)
