"""Detection of intervals of missing JIRA mail, which issue histories and `Coverage` report."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from attrs import frozen

from asfmail.records.base import Record
from asfmail.tables.months import MIN_MAIL_COUNT, MonthlyCounts, format_month, to_month_index

_MIN_RUN_LENGTH = 4
"""A key whose thread root dates it within the idle interval counts twice."""
_WINDOW_RADIUS = 20
"""The number of Created mails on each side from which the mean key interval is computed."""
_MIN_SAMPLE_COUNT = 5
_MIN_CONSECUTIVE_RATIO = 0.7
"""With a lower ratio of consecutive keys, the archive is a sample and skipped keys are normal."""
_BURST_FACTOR = 4
"""The maximum rate of new issues, as a multiple of the mean rate."""
_MIN_DATETIME = datetime.min.replace(tzinfo=UTC)
_MILESTONE_EVENTS = frozenset({"created", "resolved", "reopened", "closed", "moved", "deleted"})
_MILESTONE_RATIO = 0.95
"""On a list that receives all mail, comments and updates keep the ratio far below this."""
_OVERLAP_TOLERANCE = timedelta(days=7)
"""A `MailHole` that extends at most this far beyond a `MonthHole` is part of it."""


@frozen(repr=False, kw_only=True)
class MailHole(Record):
    """A time whose JIRA mail is lost, as a run of keys without a Created mail shows."""

    project: str
    since: datetime
    """The project's last mail before it."""
    until: datetime
    """Its first mail after it."""
    first_key: str
    last_key: str

    def describe(self) -> str:
        return (
            f"The archive lacks {self.project} mail between {self.since:%Y-%m-%d %H:%M} and "
            f"{self.until:%Y-%m-%d %H:%M}: "
            f"{self.first_key} to {self.last_key} have no Created mail."
        )


class KeySequence:
    """Detects missing mail from the key numbers that a project's Created mails skip.

    Moved and hidden issues also have no Created mail, and every list has days without mail. So a
    hole needs both a run of keys and an idle interval in which the project would use that many.
    """

    def __init__(self, project: str) -> None:
        self._project = project
        self._dates: list[datetime] = []  # sorted
        self._created: dict[str, datetime] = {}
        self._roots: dict[str, datetime] = {}
        self._moved_in: set[str] = set()

    def add_mail(
        self, number: str, date: datetime, is_created: bool, root: datetime | None
    ) -> None:
        self._dates.append(date)
        if is_created:
            self._created.setdefault(number, date)
        elif root:
            self._roots[number] = root

    def add_move(self, number: str) -> None:
        self._moved_in.add(number)

    def find_holes(self) -> Iterator[MailHole]:
        """Yield each run of missing keys that coincides with a long enough idle interval.

        A key that was moved in, or whose thread root is outside the interval, is not missing.
        The interval must last a quarter of the time that this number of keys usually takes.
        """
        created = sorted(_parse_key_numbers(self._created).items())
        roots = _parse_key_numbers({**self._roots, **dict.fromkeys(self._moved_in, _MIN_DATETIME)})
        known = sorted(roots)
        latest = _MIN_DATETIME
        for index, ((low, start), (high, end)) in enumerate(pairwise(created)):
            if high - low <= _MIN_RUN_LENGTH // 2 or not latest <= start < end:
                continue
            latest = end  # so that out-of-order keys cannot cause an interval to be scanned twice
            seen = known[bisect_right(known, low) : bisect_left(known, high)]
            times = sorted(roots[number] for number in seen)
            dated, since, until = self._find_idle_interval(start, end, times)
            run = high - low - 1 - (len(seen) - dated)
            pace = _estimate_key_interval(created, index)
            is_long_run = run + dated >= _MIN_RUN_LENGTH
            if is_long_run and pace and (until - since) / pace * _BURST_FACTOR >= run:
                first, last = f"{self._project}-{low + 1}", f"{self._project}-{high - 1}"
                yield MailHole(
                    project=self._project, since=since, until=until, first_key=first, last_key=last
                )

    def _find_idle_interval(
        self, start: datetime, end: datetime, roots: Sequence[datetime]
    ) -> tuple[int, datetime, datetime]:
        """Return the root count, start and end of the idle interval with the most `roots`.

        The longest interval wins a tie.
        """
        dates = self._dates[bisect_left(self._dates, start) : bisect_right(self._dates, end)]
        intervals = (
            (bisect_right(roots, until) - bisect_left(roots, since), since, until)
            for since, until in pairwise(dates)
        )
        return max(intervals, key=lambda item: (item[0], item[2] - item[1]))


def _parse_key_numbers(times: dict[str, datetime]) -> dict[int, datetime]:
    return {int(key): time for key, time in times.items() if key.isdecimal() and len(key) < 10}


def _estimate_key_interval(created: Sequence[tuple[int, datetime]], index: int) -> timedelta | None:
    """Return the mean time between consecutive keys around `created[index]`, if it is reliable."""
    pairs = pairwise(created[max(index - _WINDOW_RADIUS, 0) : index + _WINDOW_RADIUS + 2])
    steps = [(high - low, end - start) for (low, start), (high, end) in pairs]
    times = [time for keys, time in steps if keys == 1]
    if len(times) < max(_MIN_SAMPLE_COUNT, _MIN_CONSECUTIVE_RATIO * (len(steps) - 1)):
        return None
    return sum(times, timedelta()) / len(times)


class MonthHole(NamedTuple):
    """A range of months with events that are missing from the archive."""

    first: int
    last: int
    is_empty: bool
    """True if all mail is missing, false if only comments and updates are."""

    @property
    def since(self) -> datetime:
        return _get_month_start(self.first)

    @property
    def until(self) -> datetime:
        return _get_month_start(self.last + 1)

    def describe(self, project: str) -> str:
        months = " to ".join(dict.fromkeys(map(format_month, (self.first, self.last))))
        if self.is_empty:
            return f"The archive lacks the {project} mail of {months}."
        return (
            f"For {months} the archive has only Created, Resolved and Reopened mail of {project}, "
            "as many dev@ lists do; comments and updates are unknown."
        )


def _get_month_start(month: int) -> datetime:
    if month // 12 > datetime.max.year:
        return datetime.max.replace(tzinfo=UTC)
    return datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC)


class JiraHoles:
    """Counts JIRA events by project and month. Add all events before querying holes."""

    def __init__(self) -> None:
        self._months: dict[str, MonthlyCounts] = defaultdict(MonthlyCounts)
        self._all_projects = MonthlyCounts()
        self._milestones: Counter[tuple[str, int]] = Counter()
        self._holes: dict[str, list[MonthHole]] = {}
        self._mail_holes: dict[str, list[MailHole]] = {}

    @property
    def projects(self) -> list[str]:
        return sorted(self._months)

    def add_events(self, project: str, day: date, event: str, count: int = 1) -> None:
        self._months[project].add_mails(day, count)
        self._all_projects.add_mails(day, count)
        if event in _MILESTONE_EVENTS:
            self._milestones[project, to_month_index(day)] += count

    def add_keys(self, project: str, keys: KeySequence) -> None:
        """Find the holes that `keys` shows within months. Add the events of all projects first."""
        months = [hole for hole in self.find_month_holes(project, 0) if hole.is_empty]
        self._mail_holes[project] = [
            hole
            for hole in keys.find_holes()
            if not any(
                timedelta() <= min(span.until, hole.until) - max(span.since, hole.since)
                and max(span.since - hole.since, hole.until - span.until) <= _OVERLAP_TOLERANCE
                for span in months
            )
        ]

    def find_month_holes(
        self, project: str, first: int, last: int | None = None
    ) -> list[MonthHole]:
        """Return the holes that overlap the months `first` to `last`, which may be unbounded."""
        if project not in self._holes:
            holes = [*self._find_empty_months(project), *self._find_milestone_only_months(project)]
            self._holes[project] = sorted(holes)
        candidates = (hole for hole in self._holes[project] if hole.last >= first)
        return [hole for hole in candidates if last is None or hole.first <= last]

    def find_mail_holes(
        self,
        project: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> list[MailHole]:
        """Return the `MailHole`s between `since` and `until`, of `project` or of all projects."""
        projects = sorted(self._mail_holes) if project is None else [project]
        return [
            hole
            for name in projects
            for hole in self._mail_holes.get(name, ())
            if (since is None or since < hole.until) and (until is None or hole.since < until)
        ]

    def _find_empty_months(self, project: str) -> list[MonthHole]:
        """Return the empty months of `project` and, as its mail may be sparse, of all projects."""
        runs = self._months[project].find_empty_runs()
        for shared in self._all_projects.find_empty_runs():
            if not any(shared[0] in run and shared[-1] in run for run in runs):
                runs.append(shared)  # these are disjoint, so none contains a later one
        return [MonthHole(run[0], run[-1], is_empty=True) for run in runs]

    def _find_milestone_only_months(self, project: str) -> Iterator[MonthHole]:
        counts = self._months[project].mails

        def has_only_milestones(month: int) -> bool:
            return self._milestones[project, month] >= _MILESTONE_RATIO * counts[month]

        for is_hole, run in groupby(sorted(counts), has_only_milestones):
            months = list(run)
            mail_count = sum(counts[month] for month in months)
            if is_hole and (len(months) == len(counts) or mail_count >= MIN_MAIL_COUNT):
                yield MonthHole(months[0], months[-1], is_empty=False)
