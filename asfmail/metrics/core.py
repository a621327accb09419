"""The definition of a metric, and its evaluation for a period."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from itertools import groupby
from math import isclose
from operator import itemgetter
from typing import Any, NamedTuple, cast

from attrs import field, frozen

from asfmail.engine.table import Table
from asfmail.metrics.coverage import Coverage, PeriodCoverage
from asfmail.metrics.periods import ALL_TIME, Period
from asfmail.metrics.wording import format_day, join_words, to_inline_label
from asfmail.storage.conversion import defer_garbage_collection
from asfmail.tables.commits import COMMITS, CommitRow
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.people.table import PEOPLE, PeopleRow
from asfmail.tables.table_set import TableSet
from asfmail.tables.transitions.rows import TransitionRow
from asfmail.tables.transitions.table import TRACKERS, TRANSITIONS, Tracker

_MIN_AT_RISK_SHARE = 0.1
"""With a smaller share of the cases at risk, the survival curve drops in large random steps."""
MISSING_FACTS_REASON = (
    "An earlier release exported some of the mail and kept too little for this; export the mail "
    "again."
)
_MISSING_TABLE_REASON = "An export of format 1 keeps too little for this; export the mail again."
_RELAYED_REASON = "The count is only of what a bot copied to JIRA issues."


def estimate_median_duration(cases: Iterable[tuple[timedelta, bool]]) -> timedelta | None:
    """Return the Kaplan-Meier median of `cases`, rounded to seconds.

    A case is an observed duration and whether it ended. Cases must be selected by start time alone.
    If all ended, the result is their plain median. It is `None` if the curve does not reach 0.5
    while a tenth of the cases are still at risk.
    """
    ordered = sorted(cases)
    at_risk, survival = len(ordered), 1.0
    half_time: timedelta | None = None
    for time, group in groupby(ordered, itemgetter(0)):
        endings = [has_ended for _, has_ended in group]
        if at_risk < _MIN_AT_RISK_SHARE * len(ordered):
            break
        if any(endings):
            survival *= 1 - sum(endings) / at_risk
            if half_time is not None:
                return _round_to_seconds((half_time + time) / 2)
            if isclose(survival, 0.5):
                half_time = time
            elif survival < 0.5:
                return _round_to_seconds(time)
        at_risk -= len(endings)
    return None if half_time is None else _round_to_seconds(half_time)


def _round_to_seconds(time: timedelta) -> timedelta:
    return timedelta(seconds=round(time.total_seconds()))


class Item(NamedTuple):
    """One counted item. `title` and `url` default to those of its mail."""

    id: str
    """The id of the evidence mail. Empty if the only evidence is the roster."""
    date: datetime | None
    person: str | None = None
    name: str | None = None
    """The name of the counted entity, or `None` if that is the mail itself."""
    title: str | None = None
    url: str | None = None
    duration: timedelta | None = None
    waiting: bool = False
    """Whether `duration` is censored: it had not ended by the end of the period or of its mail."""
    inferred: bool = False
    uncertain: bool = False
    """Whether missing mail could exclude it from the count."""
    parts: Sequence[Item] = ()
    """The mails or commits of a person, a thread or an issue."""


class ItemSeries:
    """Items sorted by date."""

    def __init__(self, items: Iterable[Item]) -> None:
        all_items = list(items)
        self._undated = [item for item in all_items if item.date is None]
        self.items = sorted((item for item in all_items if item.date), key=_get_item_date)

    def select_period(self, period: Period) -> list[Item]:
        """Return the items in `period`. Only `ALL_TIME` includes undated items."""
        start = bisect_left(self.items, period.since, key=_get_item_date)
        items = self.items[start : bisect_right(self.items, period.until, key=_get_item_date)]
        return items + self._undated if period == ALL_TIME else items


def _get_item_date(item: Item) -> datetime:
    return item.date or ALL_TIME.until


def group_items(items: Iterable[Item], get_key: Callable[[Item], str | None]) -> list[Item]:
    """Return one item per key, with its members as `parts`, largest group first."""
    groups: dict[str | None, list[Item]] = defaultdict(list)
    for item in items:
        groups[get_key(item)].append(item)
    parents = (
        Item(parts[0].id, parts[0].date, parts[0].person, key, parts=parts)
        for key, parts in groups.items()
        if key
    )
    return sorted(parents, key=lambda item: (-len(item.parts), item.name))


class UnknownValueError(Exception):
    """Raised by a selector if the mail does not determine the value. `args` are the reasons."""


@frozen
class MetricQuery:
    """The arguments of a metric's selector."""

    metrics: Metrics
    period: Period
    end: datetime
    """The last instant of `period` that the mail covers, or else the period's end."""
    tracker_name: str | None
    doubts: list[str] = field(factory=list)
    """A selector appends one sentence per reason, other than a gap, why it may miss items."""

    @property
    def coverage(self) -> Coverage:
        return self.metrics.coverage

    @property
    def tracker(self) -> Tracker:
        return TRACKERS[self.tracker_name or ""]


@frozen(eq=False)
class Metric:
    """The definition of a metric. Its value is the number of items that `select` returns."""

    name: str
    title: str
    select: Callable[[MetricQuery], Sequence[Item]]
    mail: str | None = None
    """The required kind of mail. `None` means all mail, or the tracker's kind."""
    applies_to: Callable[[Tracker], bool] = lambda _: False
    """Returns whether a tracker has the metric."""
    tables: tuple[Table[Any], ...] = ()
    """The required tables, which may be missing or have missing facts."""
    unneeded_facts: tuple[str, ...] = ()
    """The facts of `tables` that the value does not depend on."""
    is_state: bool = False
    """Whether it describes the state at the period's end, rather than events in the period."""
    is_median: bool = False
    """Whether the value is the Kaplan-Meier median of the items' durations, in seconds."""
    is_minimum: bool = True
    """Whether missing mail can only lower the value, apart from uncertain items."""
    uncertain: str = "may have been closed in a gap in the mail"
    """The end of the sentence that says why some items are marked as uncertain."""

    @property
    def trackers(self) -> list[str]:
        return [name for name, tracker in TRACKERS.items() if self.applies_to(tracker)]


class MetricResult(NamedTuple):
    """A metric's value for a period, and the items that it is computed from."""

    metric: Metric
    period: Period
    tracker: str | None
    items: Sequence[Item] = ()
    end: datetime | None = None
    """The last instant of `period` that the mail covers. `None` if the value is unknown."""
    gaps: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    """The reasons other than gaps in the period's mail."""

    @property
    def uncertainty(self) -> str | None:
        """The sentence that describes the uncertain items, if any."""
        count = sum(item.uncertain for item in self.items)
        share = "Any" if count == len(self.items) else f"{count:,}"
        return f"{share} of these {self.metric.uncertain}." if count else None

    @property
    def reason(self) -> str | None:
        """The reason why the value is unknown or inexact."""
        is_early = self.metric.is_state and self.end and self.end < self.period.until
        day = f"The figure is that of {format_day(self.end)}." if is_early and self.end else None
        return " ".join(filter(None, [*self.gaps, *self.doubts, self.uncertainty, day])) or None

    @property
    def value(self) -> int | None:
        """The count or median. A zero count is `None` if the mail may be incomplete."""
        if self.end is None:
            return None
        if not self.metric.is_median:
            return len(self.items) or (None if self.gaps or self.doubts else 0)
        cases = ((item.duration or timedelta(), not item.waiting) for item in self.items)
        median = estimate_median_duration(cases)
        return None if median is None else int(median.total_seconds())

    @property
    def at_least(self) -> int | None:
        """The number of certain items, if the value is inexact."""
        is_minimum = self.metric.is_minimum and not self.metric.is_median and self.reason
        return (sum(not item.uncertain for item in self.items) or None) if is_minimum else None


class Metrics:
    """Evaluates metrics on an archive, and caches the data that their selectors share.

    A value depends only on events up to the end of its period. Later mail changes it only by
    inference: it may date an opening or a sprint, confirm or refute a merge by a commit or an
    unannounced release, assign a product to another project, merge two people, or show that a JIRA
    project does mail its comments. A moved issue uses the gaps of its last project.
    """

    def __init__(
        self, tables: TableSet, coverage: Coverage, aliases: Mapping[str, str] | None = None
    ) -> None:
        self.tables, self.coverage, self.aliases = tables, coverage, aliases or {}
        self._cache: dict[Hashable, object] = {}

    def with_coverage(self, coverage: Coverage) -> Metrics:
        """Return a copy that uses `coverage` and shares this cache."""
        other = Metrics(self.tables, coverage, self.aliases)
        other._cache = self._cache
        return other

    def get_cached[Value](self, function: Callable[..., Value], *arguments: Hashable) -> Value:
        """Return `function(self, *arguments)`, cached. `function` must not depend on the gaps."""
        if (function, arguments) not in self._cache:
            with defer_garbage_collection():
                self._cache[function, arguments] = function(self, *arguments)
        return cast("Value", self._cache[function, arguments])

    def list_trackers(self, metric: Metric) -> list[str | None]:
        """Return the trackers of `metric` that occur in the mail, or `[None]`."""
        starts = self.get_cached(_find_tracker_starts) if metric.trackers else {}
        return [name for name in metric.trackers if name in starts] or [None]

    def measure(self, metric: Metric, period: Period, tracker: str | None = None) -> MetricResult:
        """Evaluate `metric` for `period`. `tracker` is a value from `list_trackers`."""
        definition = TRACKERS[tracker] if tracker else None
        kind = definition.kind if definition else metric.mail
        covered = self.coverage.measure_period(period, kind)
        if unknown := self._find_unknown_reason(metric, definition, period):
            return MetricResult(metric, period, tracker, gaps=unknown.gaps, doubts=unknown.doubts)
        result = MetricResult(metric, period, tracker, (), None, covered.gaps, covered.doubts)
        if covered.end is None and (metric.is_state or metric.is_median or not metric.is_minimum):
            return result
        query = MetricQuery(self, period, covered.end or period.until, tracker)
        try:
            items = metric.select(query)
        except UnknownValueError as error:
            return result._replace(doubts=(*result.doubts, *error.args))
        can_be_relayed = definition or metric.mail == "commit"
        if items and covered.absence and self.coverage.extent and can_be_relayed:
            query.doubts.append(_RELAYED_REASON)
        result = result._replace(items=items, end=covered.end)
        if metric.is_median and covered.end and result.value is None and not query.doubts:
            query.doubts.append(
                "Fewer than half of the waits had ended when the period or its mail did."
                if items
                else "The period has no item whose time the mail shows."
            )
        return result._replace(doubts=(*result.doubts, *query.doubts))

    def _is_tracker_present(self, tracker: Tracker, period: Period) -> bool:
        """Return whether its kind of mail represents `tracker`. GitHub's trackers share a kind."""
        is_shared = sum(other.kind == tracker.kind for other in TRACKERS.values()) > 1
        first = self.get_cached(_find_tracker_starts).get(tracker.name, ALL_TIME.until)
        if not is_shared or first <= period.until:
            return True
        return self.coverage.measure_period(period, tracker.kind).end is None

    def _find_unknown_reason(
        self, metric: Metric, tracker: Tracker | None, period: Period
    ) -> PeriodCoverage | None:
        """Return why the archive as a whole cannot provide `metric`, or `None` if it can."""
        trackers = [tracker] if tracker else [TRACKERS[name] for name in metric.trackers]
        kinds = self.coverage.streams.kinds
        required = [table for source in trackers if source.kind in kinds for table in source.tables]
        if self.tables.lacks_facts(*metric.tables, *required, but=metric.unneeded_facts):
            return PeriodCoverage(None, absence=MISSING_FACTS_REASON)
        if not all(map(self.tables.has_table, [*metric.tables, *(() if tracker else required)])):
            return PeriodCoverage(None, absence=_MISSING_TABLE_REASON)
        if not trackers or (tracker and self._is_tracker_present(tracker, period)):
            return None
        if (covered := self.coverage.measure_period(period)).end is None:
            return covered
        titles = join_words((to_inline_label(source.title) for source in trackers), "or")
        mail = "the mail so far" if tracker else "the mail"
        reason = f"None of {mail} was recognised as a notification about {titles}."
        return PeriodCoverage(None, absence=reason)


def _find_tracker_starts(metrics: Metrics) -> dict[str, datetime]:
    """Return the time of each tracker's first transition.

    A kind of mail without any transition, such as comments alone, also gets a tracker.
    """
    starts: dict[str, datetime] = {}
    for name, date in metrics.tables.select(TRANSITIONS, TransitionRow.tracker, TransitionRow.date):
        starts.setdefault(name, date or ALL_TIME.until)
    kinds = metrics.coverage.streams.kinds.keys() - {TRACKERS[name].kind for name in starts}
    has_table = metrics.tables.has_table
    readable = (tracker for tracker in TRACKERS.values() if all(map(has_table, tracker.tables)))
    last = {tracker.kind: tracker.name for tracker in readable}
    return starts | {name: ALL_TIME.until for kind, name in last.items() if kind in kinds}


class PersonNames:
    """Assigns each person a unique name.

    Later namesakes are numbered: `Alex`, `Alex (2)`. Without a `person_id`, each name is a person.
    """

    def __init__(self, metrics: Metrics) -> None:
        self._tables, self._aliases = metrics.tables, metrics.aliases

    def resolve_name(self, person: str | None, person_id: str | None) -> str | None:
        """Return the unique name for a row's `person` and `person_id`."""
        if person and person in self._aliases:
            return self._aliases[person]
        return self._alias_by_id.get(person_id) or self._names[person_id] if person_id else person

    def find_unmatched_aliases(self) -> list[str]:
        """Return the aliases that match no person's name."""
        known = {name for names in self._names_by_id.values() for name in names}
        return [alias for alias in self._aliases if alias not in known]

    @cached_property
    def _names(self) -> dict[str, str]:
        """The name of each `person_id`."""
        row = PeopleRow
        fields = row.person_id, row.name, row.first_seen, row.mails, row.list_commands
        people = sorted(
            (0 < mails == len(commands), first is None, first, id, name)
            for id, name, first, mails, commands in self._tables.select(PEOPLE, *fields)
        )
        printed = {name for *_, name in people}
        names, numbers = {}, Counter[str]()
        for *_, id, name in people:
            numbers[name] += 1
            while numbers[name] > 1 and f"{name} ({numbers[name]})" in printed:
                numbers[name] += 1
            names[id] = name if numbers[name] == 1 else f"{name} ({numbers[name]})"
        return names

    @cached_property
    def _names_by_id(self) -> dict[str | None, set[str]]:
        """The names that an alias can match, by `person_id`."""
        if not self._aliases:
            return {}
        printed = {
            *self._tables.select(MESSAGES, MessageRow.person, MessageRow.person_id),
            *self._tables.select(COMMITS, CommitRow.person, CommitRow.person_id),
        }
        known: dict[str | None, set[str]] = {}
        for person, id in printed:
            if person:
                known.setdefault(id, {self._names[id]} if id else set()).add(person)
        return known

    @cached_property
    def _alias_by_id(self) -> dict[str | None, str]:
        """The alias target by `person_id`. An alias of any one name applies to the person."""
        targets = {**{name: name for name in self._aliases.values()}, **self._aliases}
        return {
            id: min(matches)
            for id, names in self._names_by_id.items()
            if (matches := [targets[name] for name in names if name in targets])
        }
