"""Single figures of small archives. All mail is invented."""

from datetime import datetime, timedelta

import pytest

import asfmail
from asfmail import Change
from asfmail.errors import BadArgumentError
from tests.making import activity, comment, commit, github, jira, mail, other, push
from tests.metrics.histories import figures, plain
from tests.reporting import at, build, daily, pull, review, written

SECOND = timedelta(seconds=1)
APRIL = at("04-01").replace(hour=0)


def covered(*records, first="01-01", last="06-30"):
    """Load some records, with a machine's mail on each day."""
    return asfmail.load([*daily(first, last, person=None), *records])


def figure(archive, metric, period="2024-Q1", tracker=None):
    by = "quarter" if "Q" in period else "month"
    return figures(archive, by)[period, metric, tracker][3:]


def items(archive, metric, period="2024-Q1"):
    return list(archive.explain(metric, period)["item"])


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (
            ("issues_closed", "2024-Q1"),
            "'issues_closed' is not a valid metric.*issues_resolved.*commits",
        ),
        ((None, "2024-Q1"), "None is not a valid metric.*issues_opened"),
        (("issues_opened", "2024-Q1", "trac"), "'trac'.*from jira, bugzilla, github_issues$"),
        (("reviews", "2024-Q1", "jira"), "'jira'.*from pull_requests, reviews$"),
        (
            ("commits", "2024-Q1", "jira"),
            "'jira' is not a valid tracker of commits; it accepts none",
        ),
        (("commits", "2023-Q4"), "'2023-Q4'.*the mail has 2024-Q1 to 2024-Q2"),
        (("commits", "2024-07"), "'2024-07'.*the mail has 2024-Q1 to 2024-Q2"),
        (("commits", "spring"), "'spring'.*2024-Q1"),
        (("commits", "2024-Q5"), "'2024-Q5'"),
        (("commits", "2024-W53"), "'2024-W53'"),
    ],
)
def test_a_mistake_in_explain_names_the_valid_choices(arguments, named):
    with pytest.raises(BadArgumentError, match=named):
        covered().explain(*arguments)


@pytest.mark.parametrize("by", ["day", "Month", "", 3, ["week"]])
@pytest.mark.parametrize("records", [[], [other(0)]])
def test_a_wrong_length_of_period_names_the_valid_ones(records, by):
    with pytest.raises(BadArgumentError, match="choose from week, month, quarter, year"):
        asfmail.load(records).metrics(by)


@pytest.mark.parametrize(
    ("monday", "weeks"),
    [
        ("2024-12-30", ["2024-W52", "2025-W01", "2025-W02"]),
        ("2020-12-28", ["2020-W52", "2020-W53", "2021-W01"]),
        ("2021-12-27", ["2021-W51", "2021-W52", "2022-W01"]),
        ("2024-01-01", ["2023-W52", "2024-W01", "2024-W02"]),
    ],
)
def test_weeks_are_iso_weeks_at_the_end_of_a_year(monday, weeks):
    start = at(monday).replace(hour=0)
    stop = start + timedelta(days=7)
    archive = asfmail.load([other(time) for time in (start - SECOND, start, stop - SECOND, stop)])
    found = [row for row in plain(archive.metrics("week")) if row.metric == "mails"]
    assert [(row.period, row.value) for row in found] == list(zip(weeks, (1, 2, 1), strict=True))
    assert list(archive.explain("mails", weeks[1])["date"]) == [start, stop - SECOND]


def test_a_period_includes_its_first_and_last_moment_in_utc():
    last = APRIL - timedelta(microseconds=1)
    late = datetime.fromisoformat("2024-03-31T23:30-02:00")
    archive = covered(
        comment(at("03-05"), key="OTTER-9"),
        comment(at("04-05"), key="OTTER-9"),
        *(jira(time, "created", key=f"OTTER-{n}") for n, time in enumerate((last, APRIL, late), 1)),
    )
    assert items(archive, "issues_opened") == items(archive, "issues_open") == ["OTTER-1"]
    assert items(archive, "issues_opened", "2024-Q2") == ["OTTER-2", "OTTER-3"]


@pytest.mark.parametrize("records", [[], [other(None)]], ids=["no mail", "no date"])
def test_empty_input_has_the_same_columns_and_types(orchard, records):
    archive = asfmail.load(records)
    for found, full in (
        (archive.metrics(), orchard.metrics()),
        (archive.transitions, orchard.transitions),
    ):
        assert (len(found), list(found.dtypes.items())) == (0, list(full.dtypes.items()))
    assert list(archive.metrics()) == ["period", "metric", "tracker", "value", "at_least", "reason"]
    with pytest.raises(BadArgumentError, match="no mail has a date"):
        archive.explain("mails", "2024")


def test_a_figure_without_items_has_the_same_columns_and_types(orchard):
    found, full = (
        covered().explain("commits", "2024-03"),
        orchard.explain("median_time_to_merge", "2024-03"),
    )
    assert (len(found), list(found.dtypes.items())) == (0, list(full.dtypes.items()))
    assert list(found)[:6] == ["item", "title", "date", "person", "url", "id"]


@pytest.mark.parametrize("metric", ["issues_opened", "pull_requests_open", "commits", "red_builds"])
def test_a_metric_that_no_mail_supports_has_one_row_with_a_reason(metric):
    (row,) = (row for row in plain(covered().metrics("year")) if row.metric == metric)
    assert (row.tracker, row.value, row.at_least) == (None, None, None)
    assert "None of the mail was recognised as" in row.reason


def test_a_tracker_without_mail_has_no_items():
    archive = covered(jira(at("01-05"), "created"), comment(at("01-06")))
    assert len(archive.explain("issues_open", "2024-Q1", "jira")) == 1
    for metric in ("issues_opened", "issues_open", "reopened_issues", "median_first_response"):
        assert len(archive.explain(metric, "2024-Q1", "bugzilla")) == 0


def test_an_inferred_opening_gives_a_duration_but_is_neither_opened_nor_open():
    root = f"<JIRA.5.{at('01-10').timestamp() * 1000:.0f}@host>"
    archive = covered(
        comment(at("02-01"), mail=mail(at("02-01"), in_reply_to=root)),
        jira(at("04-09"), "resolved"),
        comment(at("04-10")),
    )
    assert items(archive, "issues_opened") == items(archive, "issues_open") == []
    (row,) = plain(archive.explain("median_time_to_resolve", "2024-Q2"))
    assert (row.item, row.duration, row.inferred) == ("OTTER-1", timedelta(days=90), True)


def test_an_inferred_end_or_reopening_moves_the_backlog_and_no_other_count():
    archive = covered(
        *daily("01-01", "03-31", comment, key="OTTER-9"),
        jira(at("01-05"), "created"),
        jira(at("02-05"), "updated", Change("status", "Resolved", "Closed")),
        jira(at("01-06"), "created", key="OTTER-2"),
        jira(at("01-07"), "resolved", key="OTTER-2"),
        jira(at("02-07"), "work_started", key="OTTER-2"),
    )
    assert items(archive, "issues_open", "2024-01") == ["OTTER-1"]
    assert items(archive, "issues_open", "2024-02") == ["OTTER-2"]
    assert items(archive, "issues_resolved", "2024-02") == []
    assert items(archive, "reopened_issues", "2024-02") == []


def test_a_pull_request_is_unanswered_after_seven_days():
    limit = APRIL - timedelta(days=7)
    times = limit - SECOND, limit
    archive = covered(
        *(github(time, activity("opened", number=n)) for n, time in enumerate(times, 1))
    )
    assert items(archive, "unanswered_pull_requests") == ["apache/otter#1"]


def test_an_assigned_issue_is_stale_after_thirty_days():
    limit, assigned = APRIL - timedelta(days=30), {"assignee": "Bo Chan", "assigned": True}
    archive = covered(
        *daily("01-01", "03-31", comment, key="OTTER-9"),
        jira(limit - SECOND, "created", key="OTTER-1", **assigned),
        jira(limit, "created", key="OTTER-2", **assigned),
    )
    assert items(archive, "stale_issues") == ["OTTER-1"]


def test_a_vote_without_a_result_stays_open_for_thirty_days():
    def call(day):
        return written(day, "Ann Lee", f"[VOTE] Adopt plan {day}", "[ ] +1")

    archive = covered(call("03-01"), call("03-02"), written("04-20", "Bo Chan", "Hello"))
    found = archive.explain("votes", "2024-Q2")
    assert (list(found["title"]), list(found["waiting"])) == (["[VOTE] Adopt plan 03-02"], [True])


def test_a_release_counts_once_in_the_period_of_its_vote():
    subject = "[VOTE] Release Apache Otter 1.0.0"
    archive = covered(
        written("03-25", "Ann Lee", subject, "[ ] +1", id="call"),
        written("03-30", "Ann Lee", f"[RESULT]{subject}", "The vote passes.", answers="call"),
        written("04-02", "Ann Lee", "[ANNOUNCE] Apache Otter 1.0.0 released"),
    )
    (early,), (late,) = (plain(archive.explain("releases", each)) for each in ("2024-Q1", "2024"))
    assert (early.date, early.inferred) == (at("03-30"), True)
    assert (late.date, late.inferred) == (at("04-02"), False)
    assert figure(archive, "releases", "2024-Q2") == (0, None, None)


def test_red_builds_go_by_repository_and_branch():
    def run(day, result, repository, branch="main"):
        return build(day, "CI", result, repository=f"apache/{repository}", branch=branch)

    archive = covered(
        run("03-01", "failure", "otter"),
        run("03-02", "success", "otter-site"),
        run("03-03", "success", "otter", "branch-1.x"),
        run("03-04", "success", "otter", "dependabot/pip/six-2"),
        run("03-05", "aborted", "otter"),
        run("03-06", "unstable", "otter"),
        run("03-07", "failure", "otter-site", "PR-12"),
        run("03-08", "failure", "otter-site", "ann/new-logo"),
        run("03-09", "failure", "otter-docs"),
        run("03-10", "success", "otter-docs"),
        run("04-01", "success", "otter"),
    )
    (row,) = plain(archive.explain("red_builds", "2024-Q1"))
    assert (row.item, row.date) == ("CI (apache/otter main)", at("03-01"))
    assert archive.messages.set_index("id")["date"][row.id] == at("03-06")
    assert figure(archive, "red_builds", "2024-Q2") == (0, None, None)


def test_a_close_by_a_push_makes_the_merges_a_minimum():
    archive = covered(
        *(pull("01-05", "opened", number) for number in (1, 2, 3)),
        pull("01-06", "merged", 1, "cdiaz"),
        pull("01-06", "closed", 2, "cdiaz"),
        pull("01-06", "closed", 3, "asfgit"),
    )
    merged, closed, ended = (
        figure(archive, f"pull_requests_{each}", tracker="pull_requests")
        for each in ("merged", "closed", "ended")
    )
    assert (merged[:2], closed[:2], ended) == ((1, 1), (2, 1), (3, None, None))


def test_a_review_tool_that_mails_no_ends_has_no_backlog():
    archive = covered(review("01-05", "opened"), review("04-05", "merged"))
    value, _, reason = figure(archive, "pull_requests_open", tracker="reviews")
    assert (value, reason) == (None, "No mail tells of a change that was merged or closed.")
    assert figure(archive, "pull_requests_open", "2024-Q2", "reviews") == (0, None, None)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        pytest.param(
            [push(APRIL - 10 * SECOND, commit("Patch the dam\n\nCloses #7"))],
            [github(APRIL + 20 * SECOND, activity("closed", user="asfgit"))],
            id="asfgit closes just after the commit",
        ),
        pytest.param(
            [pull("02-01", "closed", user="cdiaz")],
            [push(at("05-01"), commit("Patch the dam\n\nCloses #7"))],
            id="a commit names it months after a person closed it",
        ),
    ],
)
def test_later_mail_leaves_a_pull_request_s_period_as_it_was(earlier, later):
    earlier = [pull("01-05", "opened"), *earlier]
    before, after = (
        {
            key[1]: row.value
            for key, row in figures(each, "quarter").items()
            if key[::2] == ("2024-Q1", "pull_requests")
        }
        for each in (covered(*earlier, last="03-31"), covered(*earlier, *later))
    )
    assert after == before


@pytest.mark.parametrize("later", [pull("05-01", "reopened"), pull("05-01", "merged")])
def test_a_merge_that_later_mail_can_refute_is_marked_as_inferred(later):
    earlier = pull("01-05", "opened"), push(at("02-01"), commit("Closes #7"))
    assert covered(*earlier).explain("pull_requests_merged", "2024-Q1").inferred.tolist() == [True]
    assert covered(*earlier, later).explain("pull_requests_merged", "2024-Q1").empty


def test_a_revision_s_number_counts_once_in_each_repository():
    places = ("asf", "trunk"), ("asf", "branch-1.x"), ("dist", "trunk")
    commits = (commit(vcs="svn", id="4711", repository=each, branch=on) for each, on in places)
    archive = covered(*(push(at("04-05"), each) for each in commits))
    assert figure(archive, "commits", "2024-04") == (2, None, None)
