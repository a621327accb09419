"""The report's period, and the figures that the mail cannot support."""

from datetime import date
from pathlib import Path

import pytest

import asfmail
from asfmail import AsfMailError, AsfMailWarning
from tests.making import activity, comment, commit, commit_bot, github_bot, jira, other, push
from tests.reporting import at, daily, pull, report

pytestmark = pytest.mark.slow

EXAMPLES = sorted(Path(__file__).parents[2].glob("examples/*.mbox"))


def pushes(first, last):
    return daily(first, last, lambda day: push(day, commit(id=f"{day:%Y%m%d}" * 5)))


@pytest.mark.parametrize(
    ("spans", "period"),
    [
        ([("01-01", "03-31")], "January to March 2024"),
        ([("01-01", "03-29")], "January to March 2024"),
        ([("01-01", "06-20")], "January to March 2024"),
        ([("01-01", "07-02")], "April to June 2024"),
        ([("01-01", "04-30"), ("06-01", "06-30")], "January to March 2024"),
        ([("01-20", "04-30")], "20 Jan 2024 to 30 Apr 2024"),
        ([("02-01", "02-29"), ("04-01", "05-31")], "February to May 2024"),
    ],
)
def test_the_default_period_is_the_last_whole_quarter_else_all(spans, period):
    assert report(*(daily(*span) for span in spans), period=None).period.name == period


def test_a_busy_list_that_ends_days_early_has_no_whole_quarter():
    mail = [daily("2023-10-01", "2024-03-28") for _ in range(8)]
    assert report(*mail, period=None).period.name == "October to December 2023"


def test_a_quiet_list_is_whole_with_a_mail_a_month():
    found = report([other(at(f"0{month}-15")) for month in (1, 2, 3)], period=None)
    assert (found.caution, found.headline["discussion_mails"].value) == (None, 3)


@pytest.mark.parametrize("day", ["1970-01-05", "2021-06-05", "2099-01-05"])
def test_a_wrong_clock_does_not_stretch_the_period(day):
    found = report(daily("02-01", "02-29"), other(at(day)), period=None)
    assert found.period.name == "February 2024"
    assert "1 mail dated far from all others" in found.lacks[-1]


def test_mail_of_a_future_year_is_reported_like_any_other():
    found = report(daily("2090-10-01", "2091-03-31"), daily("01-01", "03-31"), period=None)
    assert found.headline["discussion_mails"].before == 92


def test_all_of_the_mail_counts_what_spilled_over_and_names_its_holes():
    found = report(daily("01-01", "02-01"), daily("04-01", "04-30"), period=None)
    assert (found.headline["discussion_mails"].value, found.before) == (62, None)
    assert found.missing_months == ("2024-02", "2024-03")
    assert "The mail lacks February to March 2024." in found.caution


def test_absent_kinds_are_null_with_a_reason():
    found = report(daily("2023-10-01", "2024-03-31"))
    assert found.to_dict()["headline"] == {
        **dict.fromkeys(found.headline, {"value": None, "before": None}),  # noqa: RUF024
        "discussion_mails": {"value": 91, "before": 92},
        "people": {"value": 1, "before": 1},
    }
    assert found.headline["commits"].reason == "None of the mail was recognised as commit mail."
    assert (found.attention.red_builds.total, found.community.commits.half) == (None, None)


def test_a_period_that_is_covered_in_part_gives_a_minimum():
    found = report(daily("2023-11-01", "2024-02-29"))
    figure = found.headline["discussion_mails"]
    assert (figure.value, figure.at_least, figure.before) == (60, 60, 61)
    assert "at least 60" in found.to_markdown()
    assert " from 61" not in found.to_markdown()
    assert figure.reason == "The mail lacks March 2024."
    assert figure.before_reason == "The mail lacks October 2023."
    assert (found.as_of, found.community.departed.total) == (date(2024, 2, 29), None)


def test_a_period_without_mail_has_no_figure():
    with pytest.warns(AsfMailWarning, match="January to March 2024; the mail has 2023-Q4$"):
        found = report(daily("2023-10-01", "2023-12-31"))
    assert {(each.value, each.at_least) for each in found.headline.values()} == {(None, None)}
    assert (found.votes.total, found.releases.total, found.flows) == (None, None, ())
    assert found.caution == "The mail lacks January to March 2024. The mail has 2023-Q4."


@pytest.mark.parametrize("records", [[], [comment(None), other(None)]])
def test_without_dates_there_is_no_period(records):
    found = report(records, period=None)
    assert (found.period, found.caution) == (None, "No mail has a date.")
    assert {each.value for each in found.headline.values()} == {None}
    assert "No mail has a date." in found.to_html()


def test_one_kind_may_lack_a_month_that_others_fill():
    found = report(daily("01-01", "03-31"), pushes("01-01", "01-31"), pushes("03-01", "03-31"))
    assert found.headline["discussion_mails"].value == 91
    assert (found.headline["commits"].value, found.headline["commits"].at_least) == (62, 62)
    assert found.headline["commits"].reason == "No commit mail of February 2024 was found."


def test_a_long_silence_in_daily_mail_is_a_hole():
    mail = daily("2023-10-01", "2024-02-09"), daily("02-25", "03-31")
    figure = report(*mail).headline["discussion_mails"]
    assert (figure.value, figure.at_least, figure.before) == (76, 76, 92)
    assert figure.reason == "The mail of 10 Feb 2024 to 24 Feb 2024 is missing."


def test_one_later_mail_does_not_make_a_cut_month_whole():
    found = report(daily("2023-10-01", "2024-03-10"), other(at("08-15")), period=None)
    assert found.period.name == "October to December 2023"


def test_keys_without_created_mail_are_a_hole_in_jira_s_mail():
    created = daily("01-01", "03-31", lambda day: jira(day, "created", key=f"OTTER-{day:1%j}"))
    comments = daily("03-01", "03-31", comment, key="OTTER-1001")
    found = report(daily("01-01", "03-31"), created[:40], created[48:], comments)
    assert (found.headline["issues_opened"].at_least, found.headline["people"].value) == (83, 1)
    backlog = found.flows[0].backlog
    assert (backlog.value, backlog.at_least) == (83, 43)
    assert "40 of these may have been closed in a gap" in backlog.reason
    assert str(found).count("OTTER mail of 9 Feb 2024 to 18 Feb 2024 is missing.") == 1


def test_a_quiet_quarter_between_commits_is_a_real_zero():
    mail = daily("2023-12-01", "2024-04-30"), pushes("2023-12-05", "2023-12-05")
    assert report(*mail).headline["commits"].value is None
    assert report(*mail, pushes("04-05", "04-05")).headline["commits"].value == 0


def test_a_failed_download_limits_only_what_its_list_carries():
    mail = daily("2023-10-01", "2024-03-31", list_address="dev@otter.apache.org")
    missing = [("issues@otter.apache.org", "2024-02")]
    found = report(mail, pushes("01-01", "03-31"), period=None, missing=missing)
    assert (found.headline["discussion_mails"].reason, found.headline["commits"].at_least) == (
        None,
        91,
    )
    assert "The list otter issues did not download in full for February 2024." in found.lacks


def test_what_only_bots_relayed_is_a_minimum():
    relayed = commit_bot(at("02-01"), commit()), github_bot(at("02-01"), activity("opened"))
    headline = report(daily("01-01", "03-31"), *relayed).headline
    for figure in (headline["commits"], headline["pull_requests_opened"]):
        assert (figure.value, figure.at_least) == (None, 1)
        assert "a bot" in figure.reason


def test_merges_before_2019_are_unknown():
    mail = pull("2018-02-01", "opened"), pull("2018-02-02", "closed")
    found = report(daily("2018-01-01", "2018-03-31"), *mail, period="2018-Q1")
    (flow,) = found.flows
    assert (flow.opened.value, flow.closed.value, flow.finished.value) == (1, 1, None)
    assert "2019" in found.headline["pull_requests_merged"].reason


def test_created_and_resolved_mail_alone_shows_no_response():
    mail = daily("01-01", "03-31", lambda day: jira(day, "created", key=f"OTTER-{day:1%j}"))
    found = report(mail)
    assert (found.flows[0].opened.value, found.flows[0].first_response.value) == (91, None)
    assert "no comments" in found.flows[0].backlog.reason
    assert "no comments" in found.attention.stale_issues.reason
    assert any(note.startswith("Of OTTER there is only Created") for note in found.lacks)


def test_an_export_of_format_1_gives_what_it_can():
    archive = asfmail.load(Path(__file__).parents[1] / "storage" / "export-v1")
    found, summary = archive.report(), archive.summary().current
    assert found.headline["issues_opened"].value == summary.issues_opened > 0
    assert found.headline["people"].value == len(summary.active_people)
    for part in (found.votes, found.releases, found.attention.unanswered_threads):
        assert "format 1" in part.reason
    assert "format 1" in found.to_html()


@pytest.mark.parametrize("period", ["2023-Q4", "2024-Q1", "2024-02", "2024-01-10..2024-02-20"])
def test_the_summary_has_the_same_figures(period):
    archive = asfmail.load(*EXAMPLES)
    since, until = period.split("..")[0], period.split("..")[-1]
    found, summary = archive.report(period), archive.summary(since=since, until=until).current
    assert {name: figure.value for name, figure in found.headline.items()} == {
        "issues_opened": summary.issues_opened,
        "issues_resolved": summary.issues_resolved,
        "pull_requests_opened": summary.pull_requests_opened,
        "pull_requests_merged": summary.pull_requests_merged,
        "commits": summary.commits,
        "discussion_mails": summary.written_by_people,
        "people": len(summary.active_people),
    }
    assert found.flows[0].time_to_finish.value == summary.median_time_to_resolve
    assert sorted(found.community.new.entries) == list(summary.first_time_people)


def test_neither_the_order_of_the_sources_nor_an_export_changes_it(tmp_path):
    expected = asfmail.load(*EXAMPLES).report().to_json()
    assert asfmail.load(*reversed(EXAMPLES)).report().to_json() == expected
    assert asfmail.load(asfmail.export(*EXAMPLES, to=tmp_path)).report().to_json() == expected


@pytest.mark.parametrize(
    "period", ["Q1", "2024-Q5", "2024..", "2024..2023", "2024-01-01T10:00", ()]
)
def test_a_bad_period_is_refused(orchard, period):
    with pytest.raises(AsfMailError, match=r"is no|later than"):
        orchard.report(period)


@pytest.mark.parametrize("period", ["0001", "0001-01-01..9998-12-31", "9998", 2024, "2024-03-05"])
@pytest.mark.filterwarnings("ignore:there is no mail of")
def test_any_period_makes_a_small_page(orchard, period):
    assert len(orchard.report(period).to_html()) < 1_000_000
