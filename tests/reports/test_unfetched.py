"""A report on mail of which some months were not downloaded. All mail here is invented."""

import asfmail
from asfmail.archive.archive import build_report
from asfmail.metrics.gaps import DownloadScope
from asfmail.metrics.periods import parse_period_name
from tests.making import block, jira, other
from tests.reporting import at, daily, pull


def report(records, address, *months):
    """The report on 2024-Q1, without these months of a list."""
    skipped = [(address, year * 12 + month - 1) for year, month in months]
    fetched = DownloadScope(parse_period_name("2000..2024"), dict.fromkeys(skipped, 5), skipped, ())
    return build_report(asfmail.load(records), "2024-Q1", None, (), fetched)


def test_work_from_before_a_list_s_unfetched_month_may_not_be_open():
    """Both lists are too quiet for their mail alone to show the hole."""
    assigned = {"assignee": "Ann Lee", "assigned": True, "issue": block()}
    records = [
        *daily("2022-10-01", "2024-03-31", list_address="dev@otter.apache.org"),
        pull("2022-11-05", "opened", 1),
        jira(at("2022-11-05"), "created", key="OTTER-1", **assigned),
        pull("01-05", "opened", 2),
        jira(at("01-05"), "created", key="OTTER-2", **assigned),
        *(jira(at(day), "commented", key="OTTER-3") for day in ("01-09", "02-09", "03-09")),
    ]
    assert [flow.backlog.value for flow in asfmail.load(records).report("2024-Q1").flows] == [2, 2]
    found = report(records, "issues@otter.apache.org", (2022, 12))
    assert [(flow.backlog.value, flow.backlog.at_least) for flow in found.flows] == [(2, 1)] * 2
    assert [each.name for each in found.attention.stale_issues.entries] == ["OTTER-2", "OTTER-1"]
    assert "1 of these may have been answered" in found.attention.unanswered_pull_requests.reason


def test_a_backlog_is_not_compared_if_earlier_mail_is_not_used():
    records = [
        *daily("2023-01-01", "2024-03-31", list_address="dev@otter.apache.org"),
        pull("2023-11-05", "opened", 1),
        pull("01-05", "opened", 2),
    ]
    backlog = report(records, "issues@otter.apache.org").flows[0].backlog
    assert (backlog.value, backlog.before, backlog.before_reason) == (2, 1, None)
    flow = report(records, "issues@otter.apache.org", (2022, 12)).flows[0]
    assert flow.charts[-1].series[0].name == "opened since 1 Nov 2023"
    backlog = flow.backlog
    assert (backlog.value, backlog.at_least) == (2, 2)
    assert backlog.reason == "Work that was opened in the unused earlier mail is not counted."
    assert backlog.before_reason == backlog.reason


def test_a_mail_before_years_that_were_not_fetched_has_no_wrong_clock():
    records = [other(at("2019-05-05")), *daily("2023-01-01", "2024-03-31")]
    found = report(records, "issues@otter.apache.org", (2021, 6))
    assert [note for note in found.lacks if "clock" in note] == []
