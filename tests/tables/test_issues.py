"""Creation times, holes, deletions and descriptions in `issues`. All mail is invented."""

import pytest

import asfmail
from asfmail import Change
from tests.making import block, comment, day, issue, jira, mail

OLD_ID = "<77.1704900000000.JavaMail.jira@host>"


def stamp(when):
    return int(day(when).timestamp() * 1000)


def threaded(when, root, own=OLD_ID, **fields):
    return comment(when, mail=mail(when, in_reply_to=root, message_id=own), **fields)


def rooted(when, created, **fields):
    return threaded(when, f"<JIRA.5.{stamp(created)}@host>", own=None, **fields)


@pytest.mark.parametrize(
    ("root", "own"),
    [
        ("<JIRA.5.{}@Atlassian.JIRA>", None),
        (None, "<JIRA.5.{}.9.1704900000000@Atlassian.JIRA>"),
        ("<678.{}.JavaMail.jira@host>", OLD_ID),
        ("<678.91.{}.JavaMail.tomcat@host>", OLD_ID),
        ("<678.15645{}.JavaMail.jira@host>", OLD_ID),
    ],
)
def test_the_thread_root_dates_an_older_issue(root, own):
    root, own = (each and each.format(stamp(-400)) for each in (root, own))
    archive = asfmail.load([threaded(0, root, own)])
    row, history = issue(archive), archive.issue("OTTER-1")
    assert (row["created"], row["inferred"], row["complete"]) == (day(-400), ["created"], False)
    assert (history.created, history.inferred) == (day(-400), ("created",))
    assert "2022-12-06 00:00*" in str(history)


@pytest.mark.parametrize(
    "mails",
    [
        [threaded(0, None)],  # its own id has the time of sending
        [threaded(0, "<JIRA.5.null@host>")],
        [threaded(0, f"<678.{stamp(-9)}.JavaMail.root@zimbra>", own="<a@example.org>")],
        [rooted(0, 1)],
        [rooted(0, -9), rooted(1, -5)],
    ],
)
def test_a_doubtful_root_dates_nothing(mails):
    assert issue(asfmail.load(mails))["created"] is None


def test_the_created_mail_comes_before_the_root():
    row = issue(asfmail.load([jira(0, "created"), rooted(1, -0.001)]))
    assert (row["created"], row["inferred"]) == (day(0), ["status"])


def test_a_moved_issue_keeps_its_creation_time():
    move = jira(1, "moved", Change(field="key", old="MINK-9", new="OTTER-1"))
    assert issue(asfmail.load([rooted(0, -9, key="MINK-9"), move]))["created"] == day(-9)


def test_an_inferred_creation_gives_no_first_response():
    assert issue(asfmail.load([rooted(0, -9, actor="Bo Chan")]))["first_response"] is None


def busy_month(*lost):
    """Three issues a day, each with a comment an hour later."""
    return [
        jira(number / 3 + late, event, key=f"OTTER-{number}")
        for number in range(1, 60)
        for event, late in (("created", 0), ("commented", 1 / 24))
        if number not in lost
    ]


def holes(mails):
    return [(hole.first_key, hole.last_key) for hole in asfmail.load(mails).summary().holes]


def test_a_run_of_missing_keys_is_a_hole():
    archive = asfmail.load([*busy_month(*range(30, 36)), jira(2, "resolved", key="OTTER-2")])
    summary = archive.summary()
    (hole,) = summary.holes
    assert (hole.since, hole.until) == (day(29 / 3 + 1 / 24), day(12))
    assert "OTTER-30 to OTTER-35 have no Created mail" in hole.describe()
    assert any(
        note.startswith("OTTER mail of 19 Jan 2024 to 21 Jan 2024 is") for note in summary.notes
    )
    complete = [issue(archive, f"OTTER-{number}")["complete"] for number in (2, 29, 36)]
    assert complete == [True, False, True]
    assert archive.issue("OTTER-29").notes == (hole.describe(),)


def test_a_short_run_is_a_hole_if_later_mail_dates_its_issues():
    later = [rooted(15, number / 3, key=f"OTTER-{number}") for number in (30, 31)]
    assert holes(busy_month(30, 31)) == []
    assert holes(busy_month(30, 31) + later) == [("OTTER-30", "OTTER-31")]


def test_thread_roots_tell_the_hole_from_a_longer_quiet_time():
    later = [rooted(15, 11.5, key=f"OTTER-{number}") for number in (30, 31)]
    (hole,) = asfmail.load([*busy_month(*range(30, 36)), comment(11), *later]).summary().holes
    assert (hole.since, hole.until) == (day(11), day(12))


def test_issues_that_were_moved_in_leave_no_hole():
    run = range(30, 36)
    older = [rooted(15, -99, key=f"OTTER-{number}") for number in run]
    moves = [
        jira(12, "moved", Change(field="key", old=f"MINK-{n}", new=f"OTTER-{n}"), key=f"OTTER-{n}")
        for n in run
    ]
    assert holes(busy_month(*run) + older) == holes(busy_month(*run) + moves) == []


def test_keys_that_go_while_mail_keeps_coming_leave_no_hole():
    talk = [comment(9.7 + step / 5) for step in range(12)]
    assert holes(busy_month(*range(30, 36)) + talk) == []


def test_quiet_days_and_a_selection_of_issues_have_no_hole():
    assert holes([jira(n / 3 + 5 * (n > 20), "created", key=f"OTTER-{n}") for n in range(40)]) == []
    assert holes([jira(n, "created", key=f"OTTER-{n * 10}") for n in range(20)]) == []


def test_a_missing_month_is_not_told_twice():
    days = [number for number in range(80) if day(number).month != 2]
    summary = asfmail.load([jira(n, "created", key=f"OTTER-{n + 1}") for n in days]).summary()
    assert (summary.missing_months, summary.holes) == (("2024-02",), ())


def test_a_deleted_issue_is_not_open():
    created = jira(0, "created", issue=block(components=("dam",)))
    archive = asfmail.load([created, jira(1, "deleted", issue=block())])
    row, history = issue(archive), archive.issue("OTTER-1")
    assert (row["status"], row["resolved"], row["components"]) == ("Deleted", None, ["dam"])
    assert "status" in row["inferred"]
    assert [(span.value, span.end) for span in history.statuses] == [
        ("Open", day(1)),
        ("Deleted", None),
    ]


def described(when, text, *changes, **fields):
    return jira(when, "updated", *changes, issue=block(description=text), **fields)


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([], "It\n\ndrips"),
        ([described(1, "It\ndrips")], "It\n\ndrips"),
        ([described(1, "It\ndr...", truncated=True)], "It\n\ndrips"),
        ([described(1, "It\npours")], "It\npours"),
        ([described(1, "A\nflood", Change(field="description", new="A\n\nflood"))], "A\n\nflood"),
        ([described(1, None, Change(field="description", old="It\n\ndrips"))], None),
    ],
)
def test_the_description_is_the_last_one_in_its_best_print(later, expected):
    mails = [jira(0, "created", issue=block(description="It\n\ndrips")), *later]
    assert issue(asfmail.load(mails, bodies=True))["description"] == expected
    assert "description" not in issue(asfmail.load(mails))
