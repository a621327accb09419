"""Figures that must not pass for exact. All mail is invented."""

import pandas as pd
import pytest
from click.testing import CliRunner

import asfmail
from asfmail.cli import main
from tests.making import comment, commit, jira, other, push
from tests.plain_mail import message
from tests.reporting import at, daily, pull


def figure(records, metric, period, by="quarter"):
    """The value, the minimum and the reason."""
    rows = asfmail.load(records).metrics(by)
    (row,) = rows[(rows.metric == metric) & (rows.period == period)].itertuples()
    return tuple(None if pd.isna(each) else each for each in (row.value, row.at_least, row.reason))


def test_a_long_gap_leaves_no_exact_backlog():
    mail = [*daily("01-01", "03-31", comment), *daily("10-01", "12-31", comment)]
    mail.append(jira(at("01-05"), "created", key="OTTER-2"))
    assert figure(mail, "issues_open", "2024-Q4") == (
        *(None, None),
        "Work from before a long gap in the mail is not counted.",
    )


def test_a_later_close_does_not_move_a_merge_by_a_commit():
    mail = [
        *daily("01-01", "06-30"),
        pull("03-01", "opened"),
        push(at("03-30"), commit("Closes #7")),
    ]
    for later in ([], [pull("04-02", "closed", user="asfgit")]):
        assert figure(mail + later, "pull_requests_merged", "2024-Q1") == (1, None, None)


@pytest.mark.parametrize("lost", [("06-05", "06-30"), ("05-05", "05-26")])
def test_days_that_one_busy_list_lacks_are_a_gap(lost):
    pushes = daily("04-01", "06-30", lambda day: push(day, commit(id=f"{day:%Y%m%d}" * 5)))
    kept = [each for each in pushes if not at(lost[0]) <= each.mail.date <= at(lost[1])]
    mail = [*daily("04-01", "06-30", list_address="dev@otter.apache.org"), *kept]
    value, at_least, reason = figure(mail, "commits", "2024-Q2")
    assert (value, at_least) == (len(kept), len(kept))
    assert reason.startswith("The list otter issues has no mail of 5 ")
    assert figure(mail, "discussion_mails", "2024-Q2") == (91, None, None)


def test_a_median_says_what_it_leaves_out():
    mail = [*daily("01-01", "03-31", comment), jira(at("1970-01-05"), "created", key="OTTER-3")]
    mail += [jira(at("01-05"), "created", key="OTTER-2")]
    mail += [jira(at("01-06"), "resolved", key=f"OTTER-{number}") for number in (2, 3)]
    value, _, reason = figure(mail, "median_time_to_resolve", "2024-Q1")
    assert (value, "leaves out 1 of 2" in reason) == (86400, True)


def test_an_issue_whose_resolution_has_no_date_is_not_surely_open():
    mail = [*daily("01-01", "03-31", comment), jira(at("01-05"), "created", key="OTTER-2")]
    value, at_least, _ = figure(
        [*mail, jira(None, "resolved", key="OTTER-2")], "issues_open", "2024-Q1"
    )
    assert (value, at_least, bool(_)) == (1, None, True)


def test_a_project_without_comments_makes_the_backlog_uncertain():
    mail = daily("01-01", "03-31", lambda day: jira(day, "created", key=f"MINK-{day:1%j}"))
    mail += [*daily("01-02", "03-31", comment), jira(at("01-01"), "created")]
    value, at_least, reason = figure(mail, "issues_open", "2024-Q1")
    assert (value, at_least, "no comments" in reason) == (92, 1, True)
    assert "no comments" in figure(mail, "median_first_response", "2024-Q1")[2]


def test_github_mail_about_issues_says_nothing_of_pull_requests():
    mail = [*daily("01-01", "06-30"), pull("02-01", "opened", 1, target="issue")]
    assert figure([*mail, pull("05-01", "opened", 2)], "pull_requests_opened", "2024-Q1")[0] is None


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_the_ends_of_the_calendar_are_no_dates(day):
    archive = asfmail.load([other(at(day))])
    assert (len(archive.metrics()), archive.report().period) == (0, None)
    assert archive.summary().current.mails == 1


def test_a_formula_cannot_hide_behind_a_control_character(tmp_path):
    path = tmp_path / "mail.eml"
    headers = {"From": "Ann Lee <ann@example.org>", "Date": "Fri, 5 Jan 2024 12:00:00 +0000"}
    path.write_bytes(message(b"Hello.", Subject="=?utf-8?q?=E2=80=AE=3D1+2?=", **headers))
    arguments = ["metrics", str(path), "--explain", "mails", "--period", "2024", "--csv"]
    assert ",'=1+2," in CliRunner().invoke(main, arguments).stdout
