"""`asfmail metrics`. All mail is invented."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from asfmail.cli import main
from tests.plain_mail import mbox, message

EXAMPLE = Path(__file__).parents[2] / "examples" / "orchard-2024-03.mbox"
FORMULAS = ['=HYPERLINK("http://example.org","x")', "+1, twice", "-2", "@SUM(A1)"]


def run(*arguments):
    return CliRunner().invoke(main, ["metrics", *map(str, arguments)])


def printed(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def lines(*arguments):
    return [" ".join(line.split()) for line in printed(*arguments).splitlines() if line.strip()]


def mailbox(path, subjects_by_day):
    start = datetime(2024, 1, 1, 12, tzinfo=UTC)
    mails = (
        message(
            Subject=subject,
            Date=format_datetime(start + timedelta(days=day)),
            Message_ID=f"<{day}@example.org>",
        )
        for day, subject in subjects_by_day
    )
    path.write_bytes(mbox(*mails))
    return path


@pytest.fixture
def no_february(tmp_path):
    """A mail on each day of January, and of March to August."""
    days = (*range(31), *range(60, 244))
    return mailbox(tmp_path / "dev.mbox", [(day, f"Day {day}") for day in days])


def test_the_text_has_a_line_for_each_figure_that_the_mail_gives():
    found = lines(EXAMPLE, "--by", "month")
    assert found[:3] == ["Metrics of 1 period", "metric 2024-03", "issues_opened jira 7"]
    assert {"issues_deleted jira 0", "median_time_to_resolve jira 8.4 days"} <= set(found)
    assert not any(line.startswith("review_mails") for line in found)


def test_the_text_marks_a_minimum_and_gives_its_reason(no_february):
    assert lines(
        no_february, "--metric", "mails", "--period", "2024-01..2024-06", "--by", "quarter"
    )[1:] == [
        "metric 2024-Q1 2024-Q2",
        "mails >=62 [1] 91",
        "[1] The mail lacks February 2024.",
    ]


def test_the_text_continues_below_after_four_periods(no_february):
    assert lines(no_february, "--metric", "mails", "--by", "month")[1:] == [
        "metric 2024-01 2024-02 2024-03 2024-04",
        "mails 31 - [1] 31 30",
        "metric 2024-05 2024-06 2024-07 2024-08",
        "mails 31 30 31 31",
        "[1] The mail lacks February 2024.",
    ]


def test_csv_and_json_have_nulls_and_reasons(no_february):
    arguments = no_february, "--metric", "mails", "--period", "2024-Q1"
    assert printed(*arguments, "--by", "month", "--csv").splitlines() == [
        "period,metric,tracker,value,at_least,reason",
        "2024-01,mails,,31,,",
        "2024-02,mails,,,,The mail lacks February 2024.",
        "2024-03,mails,,31,,",
    ]
    row = {"period": "2024-Q1", "metric": "mails", "tracker": None, "value": 62, "at_least": 62}
    assert json.loads(printed(*arguments, "--json")) == {
        "format": 1,
        "rows": [row | {"reason": "The mail lacks February 2024."}],
    }


def test_a_tracker_chooses_its_metrics():
    rows = json.loads(printed(EXAMPLE, "--tracker", "bugzilla", "--json"))["rows"]
    assert {(row["period"], row["tracker"]) for row in rows} == {("2024-Q1", "bugzilla")}
    assert {"issues_opened", "median_first_response"} < {row["metric"] for row in rows}


@pytest.mark.parametrize(
    "tracker", ["jira", "bugzilla", "github_issues", "pull_requests", "reviews"]
)
def test_a_tracker_without_mail_has_reasons_and_no_figures(no_february, tracker):
    rows = json.loads(printed(no_february, "--tracker", tracker, "--json"))["rows"]
    assert {(row["value"], bool(row["reason"])) for row in rows} == {(None, True)}


def test_explain_lists_the_same_items_in_each_form():
    arguments = EXAMPLE, "--explain", "issues_resolved", "--period", "2024-03", "--tracker", "jira"
    rows = json.loads(printed(*arguments, "--json"))["rows"]
    cells = list(csv.DictReader(io.StringIO(printed(*arguments, "--csv"))))
    for name in ("item", "title", "date", "person", "url", "id"):
        assert [row[name] for row in cells] == [row[name] for row in rows]
    title, _, *found = lines(*arguments)
    assert title == "6 items"
    for line, row in zip(found, rows, strict=True):
        assert line.startswith(f"{row['date'][:10]} {row['item']} {row['person']}")
        assert line.endswith(f"https://issues.apache.org/jira/browse/{row['item']}")


def test_explain_warns_of_a_gap_apart_from_its_rows(no_february):
    result = run(no_february, "--explain", "mails", "--period", "2024-Q1", "--csv")
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1 + 62)
    assert "The mail lacks February 2024." in result.stderr


def test_mail_text_that_looks_like_a_formula_stays_text_in_csv(tmp_path):
    source = mailbox(tmp_path / "dev.mbox", enumerate(FORMULAS))
    arguments = source, "--explain", "mails", "--period", "2024-01"
    cells = csv.DictReader(io.StringIO(printed(*arguments, "--csv")))
    assert [row["title"] for row in cells] == [f"'{each}" for each in FORMULAS]
    assert [row["title"] for row in json.loads(printed(*arguments, "--json"))["rows"]] == FORMULAS


def test_an_empty_mailbox_gives_no_rows(tmp_path):
    source = mailbox(tmp_path / "dev.mbox", [])
    assert printed(source, "--csv") == "period,metric,tracker,value,at_least,reason\n"
    assert json.loads(printed(source, "--json")) == {"format": 1, "rows": []}
    assert lines(source) == ["Metrics of 0 periods"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--metric issues", "issues_opened, issues_resolved"),
        ("--explain issues --period 2024", "issues_opened, issues_resolved"),
        ("--tracker trac", "jira, bugzilla, github_issues, pull_requests, reviews"),
        ("--metric reviews --tracker jira", "choose from pull_requests, reviews"),
        ("--by day", "'week', 'month', 'quarter', 'year'"),
        ("--period spring", "2024-Q1"),
        ("--period 2023", "the mail has 2024-Q1"),
        ("--explain mails", "--explain needs --period"),
        ("--explain mails --period 2024 --by month", "neither --by nor --metric"),
        ("--json --csv", "either --json or --csv"),
    ],
)
def test_a_mistake_names_what_is_valid(arguments, named):
    result = run(EXAMPLE, *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert named in result.stderr
