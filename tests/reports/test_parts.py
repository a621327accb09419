"""The report's parts, each as it stood at the period's end."""

from datetime import date, timedelta

import pytest

from asfmail import BugzillaNotification, Change, Comment
from tests.making import block, comment, commit, jira, mail, other, push
from tests.reporting import at, build, daily, pull, report, review, written

NOTICE = {"person": None}
"""Mail that covers a day and is nobody's."""
CALL = "Please vote.\n\n[ ] +1 Release it\n[ ] -1 Do not\n"


def covered(first="2023-09-01", last="2024-06-30"):
    return daily(first, last, **NOTICE)


def chatter(first="01-01", last="06-30"):
    return daily(first, last, comment, key="OTTER-99")


def issue(number, *events, **fields):
    key = f"OTTER-{number}"
    return [jira(at(day), event, key=key, issue=block(), **fields) for day, event in events]


def names(listing):
    return [each.name or each.title for each in listing.entries]


def test_the_backlog_and_reopenings_are_those_of_the_period_s_end():
    found = report(
        chatter(),
        issue(1, ("01-05", "created"), ("04-05", "resolved")),
        issue(2, ("01-05", "created"), ("02-05", "resolved"), ("04-05", "reopened")),
        issue(3, ("01-05", "created"), ("02-05", "resolved"), ("03-05", "reopened")),
        issue(3, ("05-05", "resolved")),
        issue(4, ("01-05", "created"), ("02-05", "deleted")),
        issue(5, ("04-05", "created")),
    )
    (flow,) = found.flows
    assert (flow.opened.value, flow.backlog.value) == (4, 2)
    assert flow.charts[1].series[0].values[-1] == 2
    assert names(found.attention.reopened_issues) == ["OTTER-3"]
    assert found.attention.reopened_issues.entries[0].days == 26


@pytest.mark.parametrize(
    ("month", "value", "since"),
    [("2023-11", 2, date(2023, 11, 1)), ("2023-08", 1, date(2024, 1, 1))],
)
def test_the_backlog_is_kept_across_a_gap_of_up_to_a_quarter(month, value, since):
    mail = chatter(f"{month}-01", f"{month}-30"), chatter()
    (flow,) = report(
        *mail, issue(1, (f"{month}-05", "created")), issue(2, ("01-05", "created"))
    ).flows
    assert (flow.backlog.value, flow.backlog_since) == (value, since)
    assert (flow.backlog.at_least, "gap" in flow.backlog.reason) == (1, True)


def test_stale_issues_go_by_the_assignee_and_the_last_mail_of_that_time():
    bo, cy = ({"assignee": name, "assigned": True} for name in ("Bo Chan", "Cy Diaz"))
    found = report(
        chatter(),
        issue(1, ("01-05", "created"), **bo),
        issue(1, ("04-05", "assigned"), **cy),
        issue(2, ("01-05", "created"), ("03-20", "commented"), **bo),
        issue(3, ("01-05", "created")),
        issue(3, ("04-05", "assigned"), **cy),
        issue(4, ("01-05", "created"), ("01-06", "resolved"), **bo),
    )
    (stale,) = found.attention.stale_issues.entries
    assert (stale.name, stale.person, stale.days) == ("OTTER-1", "Bo Chan", 86)
    assert stale.url == "https://issues.apache.org/jira/browse/OTTER-1"


def test_pull_requests_that_still_wait_count_in_the_first_response():
    found = report(
        covered(),
        [pull("01-01", "opened", number) for number in range(1, 6)],
        [pull(f"01-0{1 + number}", "commented", number, "cdiaz") for number in (1, 2, 3)],
        [pull("01-09", "commented", 4), pull("04-02", "commented", 4, "cdiaz")],
        [pull("01-20", "merged", 1, "cdiaz"), pull("04-03", "merged", 4, "cdiaz")],
        [pull("02-01", "closed", 2), pull("04-04", "reopened", 2)],
    )
    (flow,) = found.flows
    assert (flow.first_response.value, flow.first_response.sample) == (timedelta(days=3), 5)
    assert (flow.finished.value, flow.closed.value, flow.backlog.value) == (1, 2, 3)
    assert flow.time_to_finish.value == timedelta(days=19)
    assert names(found.attention.unanswered_pull_requests) == ["otter#4", "otter#5"]
    assert [(each.name, each.count) for each in found.community.reviews.leaders] == [("cdiaz", 3)]


def test_gerrit_stands_in_for_pull_requests():
    found = report(
        covered(),
        [review("01-05", "opened"), review("01-06", "opened", person="Cy Diaz")],
        [review("01-07", "commented", person="Cy Diaz"), review("01-08", "merged", person=None)],
        [review("02-05", "opened", 2), review("02-06", "commented", 2, person=None)],
    )
    opened, merged = (found.headline[f"pull_requests_{each}"] for each in ("opened", "merged"))
    assert (opened.value, merged.value, found.headline_sources) == (2, 1, ("review",))
    assert names(found.attention.unanswered_pull_requests) == ["#2"]
    assert "Changes opened: 2" in str(found)


def test_review_mail_without_any_end_shows_no_merges_or_backlog():
    found = report(covered(), review("01-05", "opened", system="review_board"))
    (flow,) = found.flows
    assert (flow.opened.value, flow.finished.value, flow.backlog.value) == (1, None, None)
    assert found.attention.unanswered_pull_requests.total is None


def bug(day, number, status, event="updated"):
    return BugzillaNotification(
        mail=mail(at(day), subject=f"DO NOT REPLY [Bug {number}]  - Dam leaks"),
        actor="Ann Lee",
        person="Ann Lee",
        bug_id=number,
        event=event,
        url=f"https://bz.apache.org/bugzilla/show_bug.cgi?id={number}",
        changes=(Change("status", None, status),),
        comment=Comment(body=day),
    )


def test_the_busiest_tracker_gives_the_headline():
    found = report(
        covered(),
        [bug("01-05", number, "NEW", "created") for number in (1, 2, 3)],
        [bug("01-07", 1, "RESOLVED"), bug("01-09", 2, "RESOLVED"), bug("02-01", 2, "REOPENED")],
        issue(1, ("01-05", "created")),
    )
    assert [flow.source for flow in found.flows] == ["bugzilla", "jira"]
    assert [found.headline[each].value for each in ("issues_opened", "issues_resolved")] == [3, 1]
    (reopened,) = found.attention.reopened_issues.entries
    assert (reopened.name, reopened.title, reopened.url[-5:]) == ("Bug 2", "Dam leaks", "?id=2")


def test_unanswered_threads():
    found = report(
        covered(),
        written("01-05", "Ann Lee", "Answered", id=1),
        written("01-06", "Bo Chan", "Re: Answered", answers=1),
        written("01-07", "Ann Lee", "Answered late", id=2),
        written("01-08", "Ann Lee", "Re: Answered late", answers=2),
        written("04-06", "Bo Chan", "Re: Answered late", answers=2),
        written("01-09", "Ann Lee", "Answered without headers"),
        written("01-10", "Bo Chan", "RE: Answered without headers"),
        written("01-13", "Ann Lee", "Sent twice", id=3),
        written("01-14", "Ann Lee", "Sent twice", id=4),
        written("01-15", "Bo Chan", "Re: Sent twice", answers=4),
        written("01-16", "Ann Lee", "Fw: Passed on"),
        written("01-17", "Bo Chan", "RE: Passed on"),
        written("01-18", "Ann Lee", "Re: Answered late", id=5),
        written("01-11", "Ann Lee", "[ANNOUNCE] A talk"),
        written("01-12", "Ann Lee", "release 0.5.0 available"),
        written("03-30", "Ann Lee", "Too young"),
    )
    (thread,) = found.attention.unanswered_threads.entries
    assert thread.title == "Answered late"
    assert thread.url == (
        "https://lists.apache.org/thread/%3C2%40example.org%3E?%3Cdev.otter.apache.org%3E"
    )


def test_builds_that_were_red_at_the_end():
    found = report(
        covered(),
        [build("01-05", "fixed", "failure"), build("01-06", "fixed", "success")],
        [build("03-01", "red", "failure"), build("03-09", "red", "unstable")],
        [build("03-10", "red", "aborted"), build("04-02", "red", "success")],
        build("2023-10-05", "retired", "failure"),
    )
    assert [(each.title, each.days) for each in found.attention.red_builds.entries] == [("red", 30)]


@pytest.mark.parametrize(
    ("ballots", "short"),
    [
        (["+1 (binding)"] * 2, True),
        (["+1 (binding)", "+1 (binding)", "+1"], None),
        (["+1 (binding)"] * 3, False),
    ],
)
def test_a_vote_that_closed_later_was_open(ballots, short):
    subject = "[VOTE] Release Apache Otter 1.1.0"
    voters = zip(("Bo Chan", "Cy Diaz", "Di Egan"), ballots, strict=False)
    mail = [
        *covered(),
        written("2023-11-02", "Ann Lee", "[ANNOUNCE] Apache Otter 1.0.0 released"),
        written("03-29", "Ann Lee", subject, CALL, id=1),
        *(written("03-30", name, f"Re: {subject}", text, answers=1) for name, text in voters),
        written("04-01", "Ed Fox", f"Re: {subject}", "+1 (binding)", answers=1),
        written("04-02", "Ann Lee", f"[RESULT]{subject}", "The vote passes.", answers=1),
    ]
    found, later = report(mail), report(mail, period="2024-Q2")
    (vote,) = found.votes.entries
    assert (vote.outcome, vote.plus_one, vote.short) == ("open", len(ballots), short)
    assert (found.releases.total, found.last_release.name) == (0, "Otter 1.0.0")
    assert [(each.outcome, each.short) for each in later.votes.entries] == [("passed", False)]
    assert [(each.name, each.announced) for each in later.releases.entries] == [
        ("Otter 1.1.0", False)
    ]


def test_who_came_and_went():
    days = {
        "Ann Lee": ("2023-11-05", "02-05"),
        "Bo Chan": ("2023-09-05", "02-05"),
        "Cy Diaz": ("2023-11-05", "05-05"),
        "Di Egan": ("02-05",),
        "Ed Fox": ("05-05",),
    }
    mail = [written(day, name, "Hello") for name, own in days.items() for day in own]
    people = report(covered(), mail).community
    assert (people.new.entries, people.returning.entries, people.departed.entries) == (
        ("Di Egan",),
        ("Bo Chan",),
        ("Cy Diaz",),
    )


@pytest.mark.parametrize(("counts", "half"), [((3, 2, 1), 1), ((2, 2, 1), 2), ((1, 1, 1, 1), 2)])
def test_how_few_make_half_of_the_commits(counts, half):
    commits = [
        commit(id=f"{author}{each}" * 20, author=f"{'ABCD'[author]}o Chan")
        for author, count in enumerate(counts)
        for each in range(count)
    ]
    assert report(covered(), push(at("02-05"), *commits)).community.commits.half == half


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("dev@otterdb.apache.org", "Apache OtterDB"),
        ("otterdb-dev@incubator.apache.org", "Apache OtterDB"),
        ("common-dev@beaver.apache.org", "Apache Beaver"),
        ("dev@lists.example.org", None),
    ],
)
def test_the_lists_name_the_project(address, name):
    assert (
        report(other(at("02-05"), subject="OtterDB, otterdb", list_address=address)).project == name
    )


def test_an_earlier_gap_may_hide_that_new_people_are_returning():
    mail = [written(day, "Bo Chan", "Hello") for day in ("2023-05-05", "02-05")]
    people = report(covered("2023-05-01", "2023-05-31"), covered(), mail).community
    assert (people.returning.total, "count as new" in people.returning.reason) == (1, True)


def voted(subject, ballots, result=None):
    voters = zip(
        ("Bo Chan", "Cy Diaz", "Di Egan", "Ed Fox", "Flo Gill", "Gus Hall"), ballots, strict=False
    )
    mail = [written("03-01", "Ann Lee", subject, CALL, id=1)]
    mail += [written("03-02", name, f"Re: {subject}", text, answers=1) for name, text in voters]
    ends = [written("03-05", "Ann Lee", f"[RESULT]{subject}", result, answers=1)] if result else []
    return report(covered(), mail, ends)


@pytest.mark.parametrize(
    ("subject", "ballots", "result", "warns"),
    [
        ("Release Otter 1.1.0", ["+1"] * 3, None, False),
        ("Release Otter 1.1.0", ["+1", "+1", "+1 (non-binding)"], None, True),
        ("Release Otter 1.1.0", ["+1"] * 3 + ["-1 (binding)"] * 3, None, True),
        ("Release Otter 1.1.0", ["+1"], "The vote passes.", False),
        ("Release Otter 1.1.0", ["+1"] * 3, "The vote passes with 2 binding +1 votes.", True),
        ("Release Otter 1.1.0-incubating", ["+1"] * 3, "It passes with 1 binding +1 votes.", False),
        ("Adopt a new logo", ["+1"], None, False),
    ],
)
def test_too_few_binding_votes_are_named_only_for_a_release_and_on_evidence(
    subject, ballots, result, warns
):
    assert ("too few binding" in str(voted(f"[VOTE] {subject}", ballots, result))) == warns


def test_a_vote_is_given_as_its_result_counted_it():
    found = voted(
        "[VOTE] Release Otter 1.1.0", ["+1"] * 2, "It passes with 9 +1 votes (5 binding)."
    )
    assert "passed with 5 binding +1 (9 +1 in all)" in str(found)


def test_a_replaced_vote_ends_when_the_next_begins():
    calls = {"2023-12-20": 1, "2023-12-28": 2, "01-10": 3}
    mail = covered() + [
        written(day, "Ann Lee", f"[VOTE] Release Otter 1.1.0 (RC{number})", CALL)
        for day, number in calls.items()
    ]
    outcomes = [
        [(each.subject[-4:-1], each.outcome) for each in report(mail, period=period).votes.entries]
        for period in ("2023-Q4", "2024-Q1")
    ]
    assert outcomes == [
        [("RC2", "open"), ("RC1", "replaced")],
        [("RC3", "open"), ("RC2", "replaced")],
    ]
