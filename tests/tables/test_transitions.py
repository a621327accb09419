"""The table `transitions`. All mail is invented."""

from pathlib import Path

import pytest

import asfmail
from asfmail import BugzillaNotification, Change, Comment
from tests.making import activity, comment, commit, day, github, jira, mail, push, rows
from tests.reporting import at, review

FORMAT_1 = Path(__file__).parents[1] / "storage" / "export-v1"
MINUTE = 1 / 24 / 60
FIXED = ("status", "NEW", "RESOLVED"), ("resolution", "---", "FIXED")
REOPENED = ("status", "RESOLVED", "REOPENED"), ("resolution", "FIXED", "---")


def steps(*records):
    """Return each transition with its day. A star marks an inferred one."""
    found = rows(asfmail.load(records), "transitions", "transition", "inferred", "date")
    return [(name + "*" * inferred, (date - day(0)).days) for name, inferred, date in found]


def column(name, *records):
    return rows(asfmail.load(records), "transitions", name)


def bug(when, *changes, actor="Ann Lee", event="updated", says=None):
    return BugzillaNotification(
        mail=mail(when, subject="[Bug 123] Dam leaks"),
        bug_id=123,
        event=event,
        actor=actor,
        person=actor,
        changes=tuple(Change(field=field, old=old, new=new) for field, old, new in changes),
        comment=says and Comment(body=says),
    )


def on_github(when, action, user="bchan", **fields):
    return github(when, activity(action, user=user, **fields))


def test_the_life_of_a_jira_issue():
    records = [
        jira(0, "created"),
        comment(1),
        comment(2, actor="Bo Chan"),
        jira(3, "resolved", actor="Cy Diaz"),
        jira(4, "closed"),
        jira(5, "reopened"),
        jira(6, "deleted"),
    ]
    archive = asfmail.load(records)
    assert rows(archive, "transitions", "transition", "date", "person", "inferred") == [
        ("opened", day(0), "Ann Lee", False),
        ("answered", day(2), "Bo Chan", False),
        ("resolved", day(3), "Cy Diaz", False),
        ("reopened", day(5), "Ann Lee", False),
        ("deleted", day(6), "Ann Lee", False),
    ]
    assert set(rows(archive, "transitions", "tracker", "item", "title", "url")) == {
        ("jira", "OTTER-1", "Dam leaks", "https://issues.apache.org/jira/browse/OTTER-1")
    }
    fields = "id", "date", "person_id"
    assert set(rows(archive, "transitions", *fields)) < set(rows(archive, "messages", *fields))


@pytest.mark.parametrize(
    ("later", "wanted"),
    [
        ([jira(5, "reopened")], [("closed*", 5), ("reopened", 5)]),
        ([jira(5, "updated", Change("status", "Resolved", "Closed"))], [("closed*", 5)]),
        ([jira(2, "resolved"), jira(5, "work_started")], [("resolved", 2), ("reopened*", 5)]),
        (
            [jira(2, "resolved"), jira(5, "resolved", Change("resolution", None, "Fixed"))],
            [("resolved", 2), ("reopened*", 5), ("resolved", 5)],
        ),
    ],
)
def test_missing_jira_mail_gives_inferred_rows(later, wanted):
    assert steps(jira(0, "created"), *later) == [("opened", 0), *wanted]
    found = rows(asfmail.load([jira(0, "created"), *later]), "transitions", "inferred", "person")
    assert {person for inferred, person in found if inferred} == {None}


def test_the_thread_root_gives_an_inferred_opening():
    root = f"<JIRA.5.{day(-9).timestamp() * 1000:.0f}@host>"
    resolved = jira(1, "resolved", mail=mail(1, in_reply_to=root))
    assert steps(resolved) == [("opened*", -9), ("resolved", 1)]
    assert steps(jira(1, "resolved")) == [("resolved", 1)]


def test_a_moved_issue_goes_by_its_last_key():
    moved = jira(1, "moved", Change(field="key", old="MINK-9", new="OTTER-1"))
    assert (
        column("item", jira(0, "created", key="MINK-9"), moved, jira(2, "resolved"))
        == ["OTTER-1"] * 2
    )


def test_the_life_of_a_bug():
    records = [
        bug(0, ("status", None, "NEW"), event="created", says="It drips"),
        bug(1, ("priority", "P2", "P1"), actor="Bo Chan"),
        bug(2, actor="Bo Chan", says="Seen it"),
        bug(3, *FIXED),
        bug(4, ("status", "RESOLVED", "CLOSED")),
        bug(5, *REOPENED),
    ]
    assert steps(*records) == [("opened", 0), ("answered", 2), ("resolved", 3), ("reopened", 5)]
    found = rows(asfmail.load(records), "transitions", "tracker", "item", "title")
    assert set(found) == {("bugzilla", "Bug 123", "Dam leaks")}


def test_missing_bug_mail_gives_inferred_rows():
    opened = bug(0, ("status", None, "NEW"), event="created")
    assert steps(opened, bug(5, *REOPENED)) == [("opened", 0), ("closed*", 5), ("reopened", 5)]
    twice = steps(opened, bug(2, *FIXED), bug(5, *FIXED))
    assert twice == [("opened", 0), ("resolved", 2), ("reopened*", 5), ("resolved", 5)]


def test_closing_an_issue_on_github_resolves_it():
    actions = [
        ("opened", "bchan"),
        ("commented", "cdiaz"),
        ("closed", "asfgit"),
        ("reopened", "bchan"),
    ]
    records = [on_github(when, *each, target="issue") for when, each in enumerate(actions)]
    assert steps(*records) == [("opened", 0), ("answered", 1), ("resolved", 2), ("reopened", 3)]
    assert set(rows(asfmail.load(records), "transitions", "tracker", "item", "url")) == {
        ("github_issues", "apache/otter#7", "https://github.com/apache/otter/issues/7")
    }


def test_the_life_of_a_pull_request():
    """GitHub's mail calls a reopening "opened", and a merge is final."""
    actions = ["opened", "commented", "closed", "opened", "merged", "closed", "reopened"]
    records = [on_github(when, each) for when, each in enumerate(actions)]
    records.append(on_github(1.5, "review_commented", "cdiaz"))
    assert steps(*records) == [
        ("opened", 0),
        ("answered", 1),
        ("closed", 2),
        ("reopened", 3),
        ("merged", 4),
    ]
    assert column("person", *records)[1] == "cdiaz"


@pytest.mark.parametrize(("message", "end"), [("Closes #7", "merged*"), ("Closes #8", "closed*")])
def test_a_close_by_a_push_is_a_merge_if_a_commit_says_so(message, end):
    closed = github(2, activity("closed", user="asfgit"))
    records = on_github(0, "opened"), push(2, commit(message)), closed
    assert [each for each in steps(*records) if each[0] != "answered"] == [("opened", 0), (end, 2)]


def test_the_evidence_of_an_inferred_merge_is_the_commit_s_mail():
    archive = asfmail.load([on_github(0, "opened"), push(2, commit("Closes #7"))])
    (id,) = rows(archive, "commits", "id")
    assert rows(archive, "transitions", "transition", "inferred", "id")[1:] == [
        ("merged", True, id)
    ]


def test_a_close_before_2019_may_have_been_a_merge():
    records = on_github(at("2019-01-13"), "closed"), on_github(at("2019-01-14"), "closed", number=8)
    assert column("inferred", *records) == [True, False]


def test_a_renamed_repository_keeps_one_item_under_its_last_name():
    opened = on_github(0, "opened", repository="apache/incubator-otter")
    elsewhere = on_github(1, "opened", repository="apache/otter-site")
    archive = asfmail.load([opened, elsewhere, on_github(2, "merged")])
    assert rows(archive, "transitions", "item", "transition") == [
        ("apache/otter#7", "opened"),
        ("apache/otter-site#7", "opened"),
        ("apache/otter#7", "merged"),
    ]


def test_a_comment_that_overtakes_the_opening_answers_at_the_opening():
    archive = asfmail.load([on_github(0, "commented", "cdiaz"), on_github(9 * MINUTE, "opened")])
    assert rows(archive, "transitions", "transition", "date", "person") == [
        ("opened", day(9 * MINUTE), "bchan"),
        ("answered", day(9 * MINUTE), "cdiaz"),
    ]


def test_an_opening_long_after_a_comment_is_a_reopening():
    records = on_github(0, "commented", "cdiaz"), on_github(11 * MINUTE, "opened")
    assert steps(*records) == [("reopened", 0)]


@pytest.mark.parametrize("target", ["issue", "pull_request"])
def test_an_end_counts_although_the_mail_of_the_reopening_is_missing(target):
    records = [
        on_github(when, action, target=target)
        for when, action in ((0, "opened"), (2, "closed"), (60, "closed"))
    ]
    assert steps(*records)[-1] == ("resolved" if target == "issue" else "closed", 60)


def test_the_life_of_a_change_in_gerrit():
    actions = ["opened", "updated", "commented", "closed", "reopened", "merged"]
    records = [
        review(f"01-{10 + when}", each, person="Cy Diaz" if when in (1, 2) else "Bo Chan")
        for when, each in enumerate(actions)
    ]
    assert steps(*records) == [
        ("opened", 0),
        ("answered", 2),
        ("closed", 3),
        ("reopened", 4),
        ("merged", 5),
    ]
    assert set(rows(asfmail.load(records), "transitions", "tracker", "item")) == {
        ("reviews", "gerrit#1")
    }


@pytest.mark.slow
def test_an_export_of_format_1_has_the_transitions_that_its_tables_show():
    archive = asfmail.load(FORMAT_1)
    found = rows(archive, "transitions", "tracker", "transition", "inferred", "item", "date")
    for transition, name in (("opened", "created"), ("resolved", "resolved")):
        last = {row[3]: row[4] for row in found if row[:2] == ("jira", transition)}
        dated = {key: date for key, date in rows(archive, "issues", "key", name) if date}
        assert dated
        assert dated.items() <= last.items()
    assert set(rows(archive, "transitions", "id")) <= set(rows(archive, "messages", "id"))
    assert set(rows(archive, "transitions", "person_id")) == {None}
    figures = archive.metrics("year")
    assert (figures["value"].notna() | figures["reason"].notna()).all()
    opened = figures[(figures["metric"] == "issues_opened") & (figures["tracker"] == "jira")]
    assert opened["value"].sum() == sum(row[:3] == ("jira", "opened", False) for row in found)
