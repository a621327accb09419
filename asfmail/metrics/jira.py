"""Selectors for data that only JIRA mail has: assignees, issue activity and sprints."""

from bisect import bisect_right
from collections import defaultdict
from datetime import timedelta

from asfmail.engine.table import match_any
from asfmail.facts.keys import get_project_key
from asfmail.metrics.core import (
    Item,
    ItemSeries,
    MetricQuery,
    Metrics,
    UnknownValueError,
    group_items,
)
from asfmail.metrics.periods import Period
from asfmail.metrics.sprints import SprintFigures, compute_sprint_figures, format_sprint_names
from asfmail.metrics.trackers import NO_COMMENTS_REASON, select_backlog
from asfmail.tables.changes import CHANGES, ChangeRow
from asfmail.tables.issues.table import ISSUES, IssueRow
from asfmail.tables.snapshots import SNAPSHOTS, SnapshotRow
from asfmail.tables.transitions.issues import format_issue_url, get_current_keys

STALE_AFTER = timedelta(days=30)


class _IssueMails:
    """JIRA mails by current issue key. An item's `person` is the issue's assignee."""

    def __init__(self, metrics: Metrics) -> None:
        keys, row = get_current_keys(metrics.tables), SnapshotRow
        self.titles = dict(metrics.tables.select(ISSUES, IssueRow.key, IssueRow.summary))
        self.by_issue: dict[str | None, list[Item]] = defaultdict(list)
        fields, names = (row.id, row.date, row.key, row.assignee, row.assigned), dict[str, str]()
        for id, date, key, assignee, is_assigned in metrics.tables.select(SNAPSHOTS, *fields):
            if key in keys:
                mails = self.by_issue[keys[key]]
                name = assignee and names.setdefault(assignee, assignee)
                name = mails[-1].person if is_assigned is None and mails else name
                mails.append(Item(id, date, name, keys[key]))
        self.timeline = ItemSeries(mail for mails in self.by_issue.values() for mail in mails)


def select_active_issues(query: MetricQuery) -> list[Item]:
    """Return the issues that had mail in the period."""
    mails = query.metrics.get_cached(_IssueMails)
    return [
        issue._replace(
            person=None, title=mails.titles[issue.name or ""], url=format_issue_url(issue.name)
        )
        for issue in group_items(mails.timeline.select_period(query.period), lambda mail: mail.name)
    ]


def select_stale_issues(query: MetricQuery) -> list[Item]:
    """Return the open, assigned issues that have had no mail for `STALE_AFTER`."""
    coverage, end, items = query.coverage, query.end, []
    if end - coverage.find_tracking_start(end, "jira") <= STALE_AFTER:
        raise UnknownValueError(f"JIRA's mail covers no more than {STALE_AFTER.days} days.")
    for issue in select_backlog(query):
        key, mails = issue.name or "", query.metrics.get_cached(_IssueMails).by_issue[issue.name]
        last = mails[bisect_right(mails, end, key=lambda mail: mail.date or end + STALE_AFTER) - 1]
        if not (last.person and last.date and end - last.date > STALE_AFTER):
            continue
        if coverage.lacks_comments(Period(last.date, end), "jira", key):
            query.doubts.extend({NO_COMMENTS_REASON}.difference(query.doubts))
        else:
            has_gap = coverage.find_observation_end(last.date, "jira", key) < end
            items.append(last._replace(title=issue.title, url=issue.url, uncertain=has_gap))
    return ItemSeries(items).items


def select_sprints(query: MetricQuery) -> list[Item]:
    """Return the sprints that overlap the period."""
    since, until = query.period
    return ItemSeries(
        item
        for item, figures in query.metrics.get_cached(index_sprints).values()
        if item.date and item.date <= until and (figures.end or item.date) >= since
    ).items


def index_sprints(metrics: Metrics) -> dict[str | None, tuple[Item, SprintFigures]]:
    """Return each sprint's item and figures by name. The evidence is the first mail naming it."""
    row, first = ChangeRow, dict[tuple[str, str | None], str]()
    fields, where = (row.id, row.key, row.old, row.new), match_any(row.field, "sprints")
    for id, key, old, new in metrics.tables.select(CHANGES, *fields, where=where):
        first.setdefault((get_project_key(key or ""), new or old), id)
    figures = compute_sprint_figures(metrics.tables)
    return {
        name: (Item(id, sprint.start or sprint.end, name=name, title=name), sprint)
        for name, sprint in zip(format_sprint_names(figures), figures, strict=True)
        for id in [first.get((sprint.project, sprint.sprint), "")]
    }
