"""Every form of a figure shows the same value. The mail is generated, and invented."""

import csv
import io
import json
import re
from datetime import timedelta

import pytest
from click.testing import CliRunner

from asfmail.cli import main
from tests.metrics import model
from tests.metrics.histories import KIND_OF, archive_of, figures, history, loaded, plain

pytestmark = pytest.mark.slow

PERIODS = [
    ("week", "2025-W01", "2024-W52"),
    ("month", "2025-03", "2025-02"),
    ("quarter", "2025-Q1", "2024-Q4"),
    ("quarter", "2025-Q2", "2025-Q1"),
    ("year", "2025", "2024"),
]
SUMMARY = {
    "mails": ("mails", None),
    "written_by_people": ("discussion_mails", None),
    "caused_by_people": ("caused_by_people", None),
    "machine_mails": ("machine_mails", None),
    "issues_opened": ("issues_opened", "jira"),
    "issues_resolved": ("issues_resolved", "jira"),
    "issues_deleted": ("issues_deleted", "jira"),
    "bugs_opened": ("issues_opened", "bugzilla"),
    "bugs_resolved": ("issues_resolved", "bugzilla"),
    "github_issues_opened": ("issues_opened", "github_issues"),
    "github_issues_closed": ("issues_resolved", "github_issues"),
    "pull_requests_opened": ("pull_requests_opened", "pull_requests"),
    "pull_requests_merged": ("pull_requests_merged", "pull_requests"),
    "pull_requests_closed": ("pull_requests_closed", "pull_requests"),
    "commits": ("commits", None),
}
OF_ISSUES = {"opened": "issues_opened", "finished": "issues_resolved", "backlog": "issues_open"}
OF_PULLS = {
    "opened": "pull_requests_opened",
    "finished": "pull_requests_merged",
    "closed": "pull_requests_ended",
    "backlog": "pull_requests_open",
}
LABELS = {
    "opened": "Opened",
    "finished": "(?:Resolved|Merged)",
    "closed": "Merged or closed",
    "backlog": "Still open",
}
TITLES = {
    "jira": "JIRA issues",
    "bugzilla": "Bugzilla bugs",
    "github_issues": "GitHub issues",
    "pull_requests": "Pull requests",
    "reviews": "Code reviews",
}


@pytest.fixture(scope="module", params=["whole", "without February"])
def archive(request):
    if request.param == "whole":
        return archive_of(2)
    return loaded(each for each in history(3) if each.time.month != 2)


@pytest.fixture(scope="module")
def rows(archive):
    steps = "week", "month", "quarter", "year"
    return {key: row for by in steps for key, row in figures(archive, by).items()}


@pytest.fixture(scope="module", params=PERIODS, ids=lambda each: each[1])
def reported(request, archive):
    _, period, before = request.param
    return archive.report(period), period, before


def seconds(time):
    return None if time is None else time / timedelta(seconds=1)


def counts_of(flow):
    return OF_PULLS if flow.tracker in ("pull_requests", "reviews") else OF_ISSUES


def headline_key(report, name):
    sources = {flow.source: flow.tracker for flow in report.flows}
    issues, pulls = (sources[each] for each in report.headline_sources)
    return name, issues if "issues" in name else pulls if "pull" in name else None


@pytest.mark.parametrize(("period", "before"), [each[1:] for each in PERIODS])
def test_the_summary(archive, rows, period, before):
    """A summary has 0 and a note where `metrics` has null and a reason."""
    summary = archive.summary(since=period, until=period)
    assert summary.previous or rows[before, "mails", None].value is None
    for found, name in ((summary.current, period), (summary.previous, before)):
        if found is None:
            continue
        for field, key in SUMMARY.items():
            assert getattr(found, field) == (rows[name, *key].value or 0), field
        for field in ("median_time_to_resolve", "median_time_with_open"):
            assert seconds(getattr(found, field)) == rows[name, field, "jira"].value
        assert len(found.active_people) == rows[name, "people", None].value
        assert len(found.commit_authors) == rows[name, "commit_authors", None].value
        assert len(found.first_time_people or ()) == (rows[name, "new_people", None].value or 0)
        for kind, count in found.mails_by_kind.items():
            assert count == (rows[name, f"{kind}_mails", None].value or 0)


def test_the_report_s_figures_and_their_json(rows, reported):
    report, period, before = reported
    told = json.loads(report.to_json())
    shown = [
        (headline_key(report, name), each, told["headline"][name] | told["headline_limits"][name])
        for name, each in report.headline.items()
    ]
    shown += [
        ((metric, flow.tracker), getattr(flow, field), own[field])
        for flow, own in zip(report.flows, told["flows"], strict=True)
        for field, metric in counts_of(flow).items()
    ]
    assert {flow.tracker for flow in report.flows} == KIND_OF.keys()
    fields = "value", "at_least", "reason", "before", "before_reason"
    for key, figure, values in shown:
        now, earlier = rows[period, *key], rows[before, *key]
        wanted = now.value, now.at_least, now.reason, earlier.value, earlier.reason
        assert tuple(getattr(figure, each) for each in fields) == wanted, key
        assert tuple(values[each] for each in fields) == wanted, key


def test_the_report_s_medians(rows, reported):
    report, period, before = reported
    for flow, told in zip(report.flows, report.to_dict()["flows"], strict=True):
        finish = "median_time_to_merge" if flow.closed else "median_time_to_resolve"
        for field, metric in {
            "first_response": "median_first_response",
            "time_to_finish": finish,
        }.items():
            wait, earlier = getattr(flow, field), rows[before, metric, flow.tracker]
            assert seconds(wait.value) == rows[period, metric, flow.tracker].value
            assert told[field]["value"] == seconds(wait.value)
            assert seconds(wait.before) == (None if earlier.reason else earlier.value)


def test_the_report_s_lists_and_shares(rows, reported):
    report, period, _ = reported
    people, text = report.community, report.to_markdown()
    listings = {
        "releases": report.releases,
        "votes": report.votes,
        "threads": people.busiest_threads,
        **{f"{each}_people": getattr(people, each) for each in ("new", "returning", "departed")},
    }
    concerns = {
        "unanswered_pull_requests": "Unanswered pull requests",
        "unanswered_threads": "Unanswered threads",
        "stale_issues": "Stale assigned issues",
        "reopened_issues": "Reopened issues",
        "red_builds": "Builds still red",
    }
    listings |= {name: getattr(report.attention, name) for name in concerns}
    for name, listing in listings.items():
        values = [row.value for key, row in rows.items() if key[:2] == (period, name)]
        known = [each for each in values if each is not None]
        assert listing.total == (sum(known) if known else None), name
        if name in concerns and known:
            assert re.search(rf"^{concerns[name]} on .*?: (at least )?{sum(known)}\.", text, re.M)
    pulls = headline_key(report, "pull_requests_opened")[1]
    for work, tracker, names in (
        (people.mails, None, ("core_senders", "senders", "mails_by_people")),
        (people.commits, None, ("core_authors", "commit_authors", "commits_by_people")),
        (people.reviews, pulls, ("core_reviewers", "reviewers", "reviews")),
    ):
        wanted = [rows[period, name, tracker].value for name in names]
        assert [work.half, work.people, work.total] == wanted


def test_the_report_s_markdown(rows, reported):
    report, period, _ = reported
    text = report.to_markdown()
    headline = re.search(r"These figures are.*\n\n((?:- .*\n)+)", text)[1]
    labels = ".* opened", ".* resolved", "(?:Changes|Pull requests) opened", ".* merged"
    labels += "Commits", "Discussion mails", "Active people"
    shown = [
        (headline, label, headline_key(report, name))
        for name, label in zip(report.headline, labels, strict=True)
    ]
    for flow in report.flows:
        part = re.search(rf"^{TITLES[flow.tracker]}:\n\n((?:- .*\n)*)", text, re.M)[1]
        shown += [(part, LABELS[at], (name, flow.tracker)) for at, name in counts_of(flow).items()]
    for part, label, key in shown:
        row, line = (
            rows[period, *key],
            re.search(rf"^- {label}: (at least )?([\d,]+)(.*)", part, re.M),
        )
        if row.value is None:
            assert line is None, row
        elif line[1]:
            assert int(line[2].replace(",", "")) == row.at_least == row.value, row
        else:
            assert int(line[2].replace(",", "")) == row.value, row
            assert not row.reason or "of these may have" in line[3], row


def test_the_report_s_charts(archive, rows):
    report = archive.report("2025-Q2")
    kinds = {"JIRA": "jira", "code review": "review", "other machine": "notice"}
    drawn = [
        (report.activity, each, (f"{kinds.get(each.name, each.name.lower())}_mails", None))
        for each in report.activity.series
    ]
    for flow in report.flows:
        names, (moves, backlog) = counts_of(flow), flow.charts
        metrics = names["opened"], names.get("closed", names["finished"]), names["backlog"]
        lines = zip((moves, moves, backlog), (*moves.series, *backlog.series), metrics, strict=True)
        drawn += [(chart, series, (name, flow.tracker)) for chart, series, name in lines]
    assert len(drawn) == 8 + 3 * len(KIND_OF)
    for chart, series, key in drawn:
        months = [f"{start:%Y-%m}" for start in chart.starts]
        assert (chart.step, months[0], months[-1]) == ("month", "2024-10", "2025-06")
        assert list(series.values) == [rows[month, *key].value for month in months], key
        empty = [at for at, month in enumerate(months) if not rows[month, "mails", None].value]
        assert list(chart.incomplete) == empty


def test_the_command_s_csv_and_json_of_an_export(archive, tmp_path):
    folder = str(archive.export(tmp_path / "export"))

    def run(*arguments):
        result = CliRunner().invoke(main, ["metrics", folder, *arguments])
        assert result.exit_code == 0, result.stderr
        return result.stdout

    wanted = [row._asdict() for row in plain(archive.metrics("month"))]
    assert json.loads(run("--by", "month", "--json"))["rows"] == wanted
    assert list(csv.DictReader(io.StringIO(run("--by", "month", "--csv")))) == [
        {name: "" if value is None else str(value) for name, value in row.items()} for row in wanted
    ]
    told = json.loads(run("--explain", "median_first_response", "--period", "2025-Q1", "--json"))
    cases = [(timedelta(seconds=row["duration"]), row["waiting"]) for row in told["rows"]]
    listed = archive.explain("median_first_response", "2025-Q1")
    assert [row["id"] for row in told["rows"]] == list(listed["id"])
    assert model.median(cases) == pytest.approx(
        model.median(list(zip(listed["duration"], listed["waiting"], strict=True))), abs=1
    )
