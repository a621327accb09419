"""The summary's issue counts and medians. All mail is invented."""

from datetime import timedelta

import asfmail
from tests.making import comment, day, jira, mail


def opened(when, number, resolved=None):
    key = f"OTTER-{number}"
    ends = [] if resolved is None else [jira(resolved, "resolved", key=key)]
    return [jira(when, "created", key=key), *ends]


def older(created, resolved):
    root = f"<JIRA.5.{day(created).timestamp():.0f}000@host>"
    return jira(resolved, "resolved", key="MINK-9", mail=mail(resolved, in_reply_to=root))


def test_an_inferred_creation_is_in_the_median_and_is_no_opening():
    summary = asfmail.load([older(-3, 7), jira(8, "resolved", key="MINK-1")]).summary()
    now = summary.current
    assert (now.issues_opened, now.issues_resolved, now.median_with_open_sample_size) == (0, 2, 0)
    assert (now.median_time_to_resolve, now.median_inferred_size) == (timedelta(10), 1)
    assert any("For 1 of the resolved JIRA issues" in note for note in summary.notes)
    assert any("leaves out 1 of 2" in note for note in summary.notes)


def test_open_issues_raise_the_second_median():
    mails = [*opened(0, 1, 1), *opened(0, 2, 2), *opened(0, 3, 9), *opened(0, 4), *opened(0, 5)]
    now = asfmail.load([*mails, older(-400, 3), comment(15)]).summary().current
    assert (now.median_time_with_open, now.median_with_open_sample_size) == (timedelta(9), 5)


def test_there_is_no_second_median_while_most_are_open():
    summary = asfmail.load([*opened(0, 1, 1), *opened(0, 2), *opened(0, 3)]).summary()
    assert summary.current.median_time_with_open is None
    assert any("with open JIRA issues: Fewer than half" in note for note in summary.notes)


def test_no_issue_is_watched_beyond_a_missing_month():
    talk = [comment(when, key="OTTER-9") for when in (1, 60) for _ in range(20)]
    now = asfmail.load([*opened(0, 1, 61), *talk]).summary().current
    assert (now.median_time_to_resolve, now.median_time_with_open) == (timedelta(61), None)


def test_deleted_issues_are_not_open():
    ends = jira(1, "deleted", key="OTTER-2"), jira(1, "deleted", key="OTTER-3")
    mails = [*opened(0, 1, 5), *opened(0, 2), *opened(0, 3), *ends]
    now = asfmail.load(mails).summary().current
    assert (now.issues_opened, now.issues_resolved, now.issues_deleted) == (3, 1, 2)
    assert (now.median_time_with_open, now.median_with_open_sample_size) == (timedelta(5), 1)
