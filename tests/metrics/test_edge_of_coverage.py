"""Metrics of mail that is dated just before the covered months. The mail is invented."""

from datetime import UTC, datetime, timedelta

from asfmail import load
from tests.making import block, jira


def test_metrics_accept_an_issue_opened_before_the_covered_months():
    # A month's mailbox can hold a mail of the last hours of the month before.
    start = datetime(2024, 4, 30, 23, tzinfo=UTC)
    created = [
        jira(start + timedelta(hours=6 * index), "created", key=f"OTTER-{index + 1}", issue=block())
        for index in range(120)
    ]
    figures = load(created).metrics(by="quarter")
    assert figures[figures.metric == "issues_opened"].at_least.tolist() == [120]
