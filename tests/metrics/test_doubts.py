"""The doubts that a gap casts on single figures. All mail is invented."""

from datetime import date

import asfmail
from tests.making import comment, jira, other
from tests.metrics.histories import figures, plain
from tests.reporting import at, build, daily, pull, written


def with_gap(*records, resumes="03-01", make=other, **fields):
    """Load some records, with a machine's mail on each day of January and after the gap."""
    spans = ("01-01", "01-31"), (resumes, "06-30")
    filler = [each for span in spans for each in daily(*span, make, person=None, **fields)]
    return asfmail.load([*filler, *records])


def uncertain(archive, metric, period, column="item"):
    rows = plain(archive.explain(metric, period))
    return {getattr(row, column): row.uncertain for row in rows}


def test_no_known_merge_is_not_0_beside_a_close_that_may_be_one():
    archive = with_gap(pull("04-05", "opened"), pull("04-06", "closed", user="asfgit"))
    row = figures(archive, "month")["2024-04", "pull_requests_merged", "pull_requests"]
    assert (row.value, row.at_least) == (None, None)
    assert "does not say whether it was a merge" in row.reason


def test_a_newcomer_may_have_written_in_an_earlier_gap():
    archive = with_gap(written("04-05", "Bo Chan", "Hello"))
    assert uncertain(archive, "new_people", "2024-04") == {"Bo Chan": True}


def test_the_backlog_says_that_it_lacks_the_work_of_an_earlier_gap():
    archive = with_gap(pull("01-05", "merged", 1), pull("04-05", "opened"))
    row = figures(archive, "month")["2024-04", "pull_requests_open", "pull_requests"]
    assert row[3:] == (1, 1, "Work that was opened in an earlier gap is not counted.")


def test_the_backlog_starts_anew_after_a_gap_of_more_than_a_quarter():
    records = pull("01-05", "opened", 1), pull("06-05", "opened", 2)
    short, long = (with_gap(*records, resumes=day) for day in ("05-01", "06-01"))
    both = {"apache/otter#1": True, "apache/otter#2": False}
    assert uncertain(short, "pull_requests_open", "2024-06") == both
    assert uncertain(long, "pull_requests_open", "2024-06") == {"apache/otter#2": False}
    assert long.report("2024-06").flows[0].backlog_since == date(2024, 6, 1)


def test_a_build_may_have_passed_in_the_gap():
    archive = with_gap(build("01-05", "Early", "failure"), build("03-05", "Late", "failure"))
    assert uncertain(archive, "red_builds", "2024-Q1") == {"Early": True, "Late": False}


def test_a_question_may_have_been_answered_in_the_gap():
    archive = with_gap(written("01-05", "Bo Chan", "Why?"), written("03-05", "Bo Chan", "How?"))
    found = uncertain(archive, "unanswered_threads", "2024-Q1", "title")
    assert found == {"Why?": True, "How?": False}


def test_a_stale_issue_may_have_had_mail_in_the_gap():
    assigned = {"assignee": "Bo Chan", "assigned": True}
    archive = with_gap(
        jira(at("01-05"), "created", **assigned),
        jira(at("01-06"), "created", key="OTTER-2", **assigned),
        comment(at("03-05"), key="OTTER-2", **assigned),
        make=comment,
        key="OTTER-9",
    )
    assert uncertain(archive, "stale_issues", "2024-04") == {"OTTER-1": True, "OTTER-2": False}
