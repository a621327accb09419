"""Selectors for issues and pull requests, which apply the same rules to every tracker."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from attrs import define, field

from asfmail.engine.table import match_any
from asfmail.metrics.core import (
    Item,
    ItemSeries,
    MetricQuery,
    Metrics,
    PersonNames,
    UnknownValueError,
)
from asfmail.metrics.periods import ALL_TIME, Period, get_month_start
from asfmail.metrics.wording import format_count
from asfmail.tables.months import MIN_MAIL_COUNT
from asfmail.tables.transitions.rows import END_TRANSITIONS, TransitionRow
from asfmail.tables.transitions.table import TRANSITIONS

MAX_RESPONSE_WAIT = timedelta(days=7)
NO_COMMENTS_REASON = (
    "A JIRA project's mail has Created and Resolved notices, but no comments or updates."
)
_NO_ENDS_REASON = "No mail tells of a change that was merged or closed."


@define
class ItemHistory:
    """The transitions of one issue or pull request."""

    opening: Item | None = None
    response: Item | None = None
    steps: list[tuple[datetime, str, Item]] = field(factory=list)
    """The transitions that opened or ended it, in time order."""

    def find_last_step(self, time: datetime) -> tuple[datetime, str, Item] | None:
        """Return the last step at or before `time`."""
        index = bisect_right(self.steps, time, key=lambda step: step[0])
        return self.steps[index - 1] if index else None


class TrackerItems:
    """A tracker's dated transitions, by item and by transition."""

    def __init__(self, metrics: Metrics, tracker: str) -> None:
        self.histories: dict[str | None, ItemHistory] = defaultdict(ItemHistory)
        self.ended_undated: set[str | None] = set()
        since, until = metrics.coverage.streams.plausible_period
        items, names = defaultdict[str, list[Item]](list), metrics.get_cached(PersonNames)
        row, texts = TransitionRow, dict[str, tuple[str, str | None, str | None]]()
        for id, date, person, person_id, name, transition, inferred, *text in metrics.tables.select(
            TRANSITIONS,
            *(row.id, row.date, row.person, row.person_id, row.item, row.transition),
            *(row.inferred, row.title, row.url),
            where=match_any(row.tracker, tracker),
        ):
            shared = texts.setdefault(name, (name, text[0], text[1]))
            item = Item(id, date, names.resolve_name(person, person_id), *shared, inferred=inferred)
            if not (date and (inferred or since <= date <= until)):
                self.ended_undated.update([name] if transition in END_TRANSITIONS else [])
            elif self._add_transition(self.histories[name], date, transition, item):
                items[transition].append(item)
        self.by_transition = {
            name: ItemSeries(items[name]) for name in ("opened", *END_TRANSITIONS)
        }
        self.open_spans = sorted(self._iter_open_spans(), key=lambda span: span[0])
        """Each interval in which an item was open: start, end, and the starting step."""

    @staticmethod
    def _add_transition(history: ItemHistory, date: datetime, transition: str, item: Item) -> bool:
        """Add `transition` to `history`, and return whether it counts in a period's figures."""
        if transition == "answered":
            history.response = item
            return False
        if transition == "opened":
            history.opening = item
            # Inferred openings exist only for items with later mail, so they would bias counts.
            if item.inferred or history.steps:
                return not item.inferred
        elif transition == "deleted" and history.steps and history.steps[-1][1] in END_TRANSITIONS:
            return False
        history.steps.append((date, transition, item))
        return True

    def _iter_open_spans(self) -> Iterator[tuple[datetime, datetime, str, Item]]:
        for history in self.histories.values():
            ends = [*(date for date, *_ in history.steps[1:]), ALL_TIME.until]
            for (start, transition, item), end in zip(history.steps, ends, strict=False):
                if transition not in END_TRANSITIONS:
                    yield start, end, transition, item


def _get_tracker_items(query: MetricQuery) -> TrackerItems:
    return query.metrics.get_cached(TrackerItems, query.tracker.name)


def select_opened(query: MetricQuery) -> list[Item]:
    """Return the items whose opening mail is in the period."""
    return _get_tracker_items(query).by_transition["opened"].select_period(query.period)


def select_ended(query: MetricQuery, *transitions: str) -> list[Item]:
    """Return the items whose last step by the period's end is in it and one of `transitions`."""
    items, period = _get_tracker_items(query), query.period
    _check_ends_reported(query)
    steps = (
        item for name in transitions for item in items.by_transition[name].select_period(period)
    )
    last_steps = ((item, items.histories[item.name].find_last_step(period.until)) for item in steps)
    return ItemSeries(item for item, step in last_steps if step and step[2] is item).items


def select_merged(query: MetricQuery) -> list[Item]:
    """Return the merged items. A close that may have been a merge makes the count a lower bound."""
    items, closed = select_ended(query, "merged"), select_ended(query, "closed")
    to_date = Period(ALL_TIME.since, query.period.until)
    all_merges = _get_tracker_items(query).by_transition["merged"].select_period(to_date)
    if unknown := sum(item.inferred for item in closed):
        query.doubts.append(
            f"For {format_count(unknown, 'closed pull request')} the mail does not say whether "
            "it was a merge. A close by a push, and any close before 14 Jan 2019, may be one."
        )
    elif len(closed) >= MIN_MAIL_COUNT and not all_merges:
        query.doubts.append("The mail shows many closes and no merge, so they may be merges.")
    return items


def select_unmerged(query: MetricQuery) -> list[Item]:
    """Return the items that were closed without a known merge."""
    return [item._replace(uncertain=item.inferred) for item in select_ended(query, "closed")]


def measure_lifetimes(query: MetricQuery, finished: list[Item]) -> list[Item]:
    """Return the `finished` items that have an opening, with the time since it as `duration`."""
    openings = ((item, _get_tracker_items(query).histories[item.name].opening) for item in finished)
    items = [
        item._replace(duration=max(item.date - start.date, timedelta()), inferred=start.inferred)
        for item, start in openings
        if start and start.date and item.date
    ]
    if omitted := len(finished) - len(items):
        query.doubts.append(
            f"The median leaves out {omitted:,} of {len(finished):,}, whose opening the mail does "
            "not show. Those tend to be the slow ones."
        )
    return items


def measure_resolution_times(query: MetricQuery) -> list[Item]:
    """Return the opened items with their time to resolution, censored if they are still open."""
    items = []
    for item, history, start, end in _iter_observations(query):
        date, transition, _ = history.find_last_step(end) or (start, "opened", item)
        if transition == "resolved":
            items.append(item._replace(duration=max(date - start, timedelta())))
        elif transition not in END_TRANSITIONS:  # else it was deleted, or ended at an unknown time
            items.append(item._replace(duration=end - start, waiting=True))
    return items


def measure_response_times(query: MetricQuery) -> list[Item]:
    """Return the opened items with their time to first response, censored if there was none."""
    items, kind = [], query.tracker.kind
    for item, history, start, end in _iter_observations(query):
        response_time = history.response.date if history.response else None
        response_time = response_time if response_time and response_time <= end else None
        ends = (date for date, transition, _ in history.steps if transition in END_TRANSITIONS)
        stop = max(response_time or min(next(ends, end), end), start)
        if not query.coverage.lacks_comments(Period(start, stop), kind, item.name or ""):
            items.append(item._replace(duration=stop - start, waiting=response_time is None))
    _check_comments(query, len(select_opened(query)) - len(items), len(select_opened(query)))
    return items


def select_still_open(query: MetricQuery, *transitions: str) -> list[Item]:
    """Return the items that one of `transitions` left open at the period's end."""
    _check_ends_reported(query)
    coverage, kind, end = query.coverage, query.tracker.kind, query.end
    undated = _get_tracker_items(query).ended_undated
    spans, since = _get_tracker_items(query).open_spans, coverage.find_tracking_start(end, kind)
    return [
        item._replace(uncertain=True)
        if item.name in undated or coverage.find_observation_end(start, kind, item.name or "") < end
        else item
        for start, stop, transition, item in spans[: bisect_right(spans, end, key=lambda s: s[0])]
        if stop > end and start >= since and transition in transitions
    ]


def select_backlog(query: MetricQuery) -> list[Item]:
    """Return the items that were opened or reopened, and have no later ending in the mail."""
    items = select_still_open(query, "opened", "reopened")
    coverage, kind, now = query.coverage, query.tracker.kind, Period(query.end, query.end)
    # An update can resolve an issue too.
    uncertain = {item.name for item in items if coverage.lacks_comments(now, kind, item.name or "")}
    _check_comments(query, len(uncertain), len(items))
    first_month = coverage.streams.kinds[kind].months[0]
    first = max(get_month_start(first_month), (coverage.extent or now).since)
    if coverage.find_used_mail_start(query.period, kind):
        query.doubts.append("Work that was opened in the unused earlier mail is not counted.")
    elif coverage.find_tracking_start(query.end, kind) > first:
        query.doubts.append("Work from before a long gap in the mail is not counted.")
    elif coverage.list_gaps(Period(first, query.period.get_previous().until), kind):
        query.doubts.append("Work that was opened in an earlier gap is not counted.")
    return [item._replace(uncertain=True) if item.name in uncertain else item for item in items]


def _check_comments(query: MetricQuery, missing_count: int, total: int) -> None:
    """Raise if all `total` items lack comment mail, and add a doubt if only some do."""
    if missing_count and missing_count == total:
        raise UnknownValueError(NO_COMMENTS_REASON)
    if missing_count:
        query.doubts.append(NO_COMMENTS_REASON)


def select_reopened(query: MetricQuery) -> list[Item]:
    """Return the items that were reopened in the period and are open at its end."""
    items = (item for item in select_still_open(query, "reopened") if not item.inferred)
    return ItemSeries(items).select_period(query.period)


def select_unanswered(query: MetricQuery) -> list[Item]:
    """Return the open items without another person's response for `MAX_RESPONSE_WAIT`."""
    histories, items = _get_tracker_items(query).histories, []
    for item in select_backlog(query):
        start, reply = histories[item.name].opening, histories[item.name].response
        is_answered = reply and reply.date and reply.date <= query.end
        if start and start.date and query.end - start.date >= MAX_RESPONSE_WAIT and not is_answered:
            items.append(start._replace(uncertain=item.uncertain))
    return ItemSeries(items).items


def _iter_observations(
    query: MetricQuery,
) -> Iterator[tuple[Item, ItemHistory, datetime, datetime]]:
    """Yield each opened item, its history, its start, and the period's end or the next gap."""
    for item in select_opened(query):
        if start := item.date:
            gap = query.coverage.find_observation_end(start, query.tracker.kind, item.name or "")
            history = _get_tracker_items(query).histories[item.name]
            yield item, history, start, max(min(gap, query.end), start)


def _check_ends_reported(query: MetricQuery) -> None:
    by_transition = _get_tracker_items(query).by_transition
    firsts = (item for name in END_TRANSITIONS for item in by_transition[name].items[:1])
    has_ends = any(item.date and item.date <= query.period.until for item in firsts)
    if query.tracker.may_omit_ends and not has_ends:
        raise UnknownValueError(_NO_ENDS_REASON)
