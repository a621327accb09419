"""Selectors for mails, commits, reviews and the people who caused them."""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import accumulate

from asfmail.metrics.core import (
    Item,
    ItemSeries,
    MetricQuery,
    Metrics,
    PersonNames,
    UnknownValueError,
    group_items,
)
from asfmail.metrics.periods import ALL_TIME, Period
from asfmail.metrics.streams import DISCUSSION, NOTICE
from asfmail.metrics.trackers import TrackerItems
from asfmail.tables.commits import COMMITS, CommitRow
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.people.table import PEOPLE, PeopleRow
from asfmail.tables.transitions.table import TRACKERS

_IGNORED_NOTICES = ("bounce", "auto_reply", "ezmlm")
"""The notices that report nothing about the project."""
_PREVIOUS_INCOMPLETE = "The mail of the period before is not whole."


class MailGroups:
    """The mails in overlapping groups. List commands are in neither `person` nor `machine`."""

    def __init__(self, metrics: Metrics) -> None:
        tables, names, row = metrics.tables, metrics.get_cached(PersonNames), MessageRow
        people = tables.select(PEOPLE, PeopleRow.list_commands) if tables.has_table(PEOPLE) else ()
        commands = {id for (ids,) in people for id in ids}
        groups: dict[str, list[Item]] = defaultdict(list)
        self.threads: dict[str, str] = {}
        """The thread of each discussion mail."""
        fields = row.id, row.date, row.person, row.person_id, row.kind, row.notice, row.thread
        for id, date, person, person_id, kind, notice, thread in tables.select(MESSAGES, *fields):
            item = Item(id, date, names.resolve_name(person, person_id))
            labels = ["all", kind]
            if not person:
                is_unread = kind == "other" and notice not in _IGNORED_NOTICES
                labels += ["machine", "unread"] if is_unread else ["machine"]
            elif id not in commands:
                labels += ["person", DISCUSSION if kind == "other" else "caused"]
            if DISCUSSION in labels:
                self.threads[id] = sys.intern(thread)
            elif kind == "other":
                labels.append(NOTICE)
            for name in labels:
                groups[name].append(item)
        self.groups = {name: ItemSeries(items) for name, items in groups.items()}


def make_mail_selector(group: str) -> Callable[[MetricQuery], list[Item]]:
    """Return a selector for the mails of a kind, or of another group of `MailGroups`."""
    return lambda query: _get_mail_group(query.metrics, group).select_period(query.period)


def _get_mail_group(metrics: Metrics, group: str) -> ItemSeries:
    return metrics.get_cached(MailGroups).groups.get(group) or ItemSeries(())


def select_threads(query: MetricQuery) -> list[Item]:
    """Return the threads that have discussion mail in the period."""
    thread_ids = query.metrics.get_cached(MailGroups).threads
    return group_items(make_mail_selector(DISCUSSION)(query), lambda mail: thread_ids[mail.id])


def select_commits(query: MetricQuery) -> list[Item]:
    """Return each commit once, dated by its first mail on any branch."""
    return query.metrics.get_cached(_load_commits).select_period(query.period)


def _load_commits(metrics: Metrics) -> ItemSeries:
    first: dict[object, Item] = {}
    row, names = CommitRow, metrics.get_cached(PersonNames)
    fields = row.id, row.date, row.person, row.person_id, row.commit_id, row.vcs, row.repository
    commits = metrics.tables.select(COMMITS, *fields, row.url, row.message)
    for id, date, person, person_id, name, vcs, repository, url, text in commits:
        title = (text or "").strip().partition("\n")[0] or None
        item = Item(id, date, names.resolve_name(person, person_id), name, title, url)
        first.setdefault((name, vcs, repository) if name else len(first), item)
    return ItemSeries(first.values())


def select_reviews(query: MetricQuery) -> list[Item]:
    """Return each person's first comment in the period on each item that another person opened."""
    known, unattributed = query.metrics.get_cached(_load_review_comments, query.tracker.name)
    if unattributed.select_period(query.period):
        query.doubts.append("Comments do not count if the mail does not show who opened the item.")
    comments = reversed(known.select_period(query.period))
    return list({(comment.name, comment.person): comment for comment in comments}.values())[::-1]


def _load_review_comments(metrics: Metrics, tracker: str) -> tuple[ItemSeries, ItemSeries]:
    """Return the comments on other people's items, and those on items without an opening."""
    reviewing, names = TRACKERS[tracker].read_review_actions, metrics.get_cached(PersonNames)
    histories, known, unattributed = metrics.get_cached(TrackerItems, tracker).histories, [], []
    for row in reviewing(metrics.tables) if reviewing else ():
        opening = histories[row.item].opening if row.item in histories else None
        person = row.action == "commented" and names.resolve_name(row.person, row.person_id)
        if not person:
            continue
        if opening is None:
            unattributed.append(Item(row.id, row.date))
        elif person != opening.person:
            known.append(opening._replace(id=row.id, date=row.date, person=person))
    return ItemSeries(known), ItemSeries(unattributed)


def group_by_person(items: Sequence[Item]) -> list[Item]:
    return group_items(items, lambda item: item.person)


def select_core_people(items: Sequence[Item]) -> list[Item]:
    """Return the fewest people who account for half of the `items` that have a person."""
    people = group_by_person(items)
    totals = list(accumulate(len(person.parts) for person in people))
    return people[: 1 + sum(2 * total < totals[-1] for total in totals)]


def select_active_people(query: MetricQuery, period: Period | None = None) -> list[Item]:
    """Return the active people, with their mails as `parts`, or else with their commits."""
    sources = query.metrics.get_cached(_load_commits), _get_mail_group(query.metrics, "person")
    groups = (group_by_person(series.select_period(period or query.period)) for series in sources)
    by_name = {person.name: person for people in groups for person in people}
    return sorted(by_name.values(), key=lambda item: (-len(item.parts), item.name))


def select_new_people(query: MetricQuery) -> list[Item]:
    """Return the people whose first mail or commit in the archive is in the period."""
    _check_earlier_mail(query, query.period, "earlier mail")
    first, has_gap = query.metrics.get_cached(_find_first_activity), _lacks_earlier_mail(query)
    people = (item._replace(uncertain=has_gap) for item in select_active_people(query))
    return [item for item in people if first.get(item.name, query.end) >= query.period.since]


def select_returning_people(query: MetricQuery) -> list[Item]:
    """Return the people who were active earlier, but not in the previous period."""
    before, first = query.period.get_previous(), query.metrics.get_cached(_find_first_activity)
    _check_earlier_mail(query, before, "mail from before the previous period")
    if query.coverage.measure_period(before).gaps:
        raise UnknownValueError(_PREVIOUS_INCOMPLETE)
    if _lacks_earlier_mail(query):
        query.doubts.append("People who were active only in earlier missing mail count as new.")
    previous = {person.name for person in select_active_people(query, before)}
    people = (person for person in select_active_people(query) if person.name not in previous)
    return [person for person in people if first.get(person.name, query.end) < before.since]


def select_departed_people(query: MetricQuery) -> list[Item]:
    """Return the people who were active in the previous period, but not in this one."""
    before = query.period.get_previous()
    current = {person.name for person in select_active_people(query)}
    _check_earlier_mail(query, query.period, "earlier mail")
    if query.coverage.measure_period(query.period).gaps:
        raise UnknownValueError()  # the gap is the reason: they may have been active in it
    if query.coverage.measure_period(before).end is None:
        raise UnknownValueError(_PREVIOUS_INCOMPLETE)
    if query.coverage.measure_period(before).gaps:
        query.doubts.append(_PREVIOUS_INCOMPLETE)
    return [person for person in select_active_people(query, before) if person.name not in current]


def _find_first_activity(metrics: Metrics) -> dict[str | None, datetime]:
    first: dict[str | None, datetime] = {}
    for series in (metrics.get_cached(_load_commits), _get_mail_group(metrics, "person")):
        for item in series.select_period(metrics.coverage.streams.plausible_period):
            if item.date and item.date < first.get(item.person, ALL_TIME.until):
                first[item.person] = item.date
    return first


def _lacks_earlier_mail(query: MetricQuery) -> bool:
    coverage = query.coverage
    earlier = coverage.extent and Period(coverage.extent.since, query.period.get_previous().until)
    has_unused_mail = coverage.find_used_mail_start(query.period)
    return bool(has_unused_mail or (earlier and coverage.list_gaps(earlier, None)))


def _check_earlier_mail(query: MetricQuery, period: Period, mail: str) -> None:
    months = query.coverage.streams.all.months
    if not months or Period.from_months(months).since >= period.since:
        if query.coverage.find_used_mail_start(period):
            raise UnknownValueError(f"This report does not use the {mail}.")
        raise UnknownValueError(f"There is no {mail}.")
