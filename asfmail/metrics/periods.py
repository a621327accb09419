"""Time periods: arithmetic, parsing and formatting."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from asfmail.errors import BadArgumentError
from asfmail.sources.periods import When, bounds
from asfmail.tables.months import format_month, to_month_index

type PeriodName = When | tuple[When, When]

TICK = timedelta(microseconds=1)
_REPORT_MONTHS = 3
_FIRST_MONTH, _LAST_MONTH = 12, 9999 * 12 + 11
PERIOD_FORMATTERS: dict[str, Callable[[datetime], str]] = {
    "week": lambda day: "{:04}-W{:02}".format(*day.isocalendar()[:2]),
    "month": lambda day: format_month(to_month_index(day)),
    "quarter": lambda day: f"{day.year:04}-Q{(day.month + 2) // 3}",
    "year": lambda day: f"{day.year:04}",
}
"""For each period length, a function that names the period containing a time."""


class Period(NamedTuple):
    """A closed time interval."""

    since: datetime
    until: datetime

    def get_months(self) -> range:
        return range(to_month_index(self.since), to_month_index(self.until) + 1)

    def get_previous(self) -> Period:
        """Return the preceding period: as many months if this is whole months, else as long."""
        months = self.get_months()
        if self == (get_month_start(months[0]), get_month_end(months[-1])):
            return Period(get_month_start(months[0] - len(months)), get_month_end(months[0] - 1))
        length = min(self.until - self.since + TICK, self.since - get_month_start(_FIRST_MONTH))
        return Period(self.since - length, self.since - min(length, TICK))

    def intersect(self, other: Period) -> Period | None:
        since, until = max(self.since, other.since), min(self.until, other.until)
        return Period(since, until) if since <= until else None

    @staticmethod
    def from_days(first: date, last: date) -> Period:
        return Period(datetime.combine(first, time.min, UTC), datetime.combine(last, time.max, UTC))

    @staticmethod
    def from_months(months: Sequence[int]) -> Period:
        return Period(get_month_start(months[0]), get_month_end(months[-1]))


ALL_TIME = Period(datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC))
"""The period of an archive in which no mail has a date."""


def get_month_start(month: int) -> datetime:
    month = min(max(month, _FIRST_MONTH), _LAST_MONTH)
    return datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC)


def get_month_end(month: int) -> datetime:
    return get_month_start(max(month + 1, _FIRST_MONTH + 1)) - TICK


def parse_period_name(name: PeriodName) -> Period:
    """Parse a year, quarter, month, week or day, or a range `FIRST..LAST`."""
    ends: Sequence[When] = name if isinstance(name, tuple | list) else [name]
    ends = name.split("..") if isinstance(name, str) else ends
    since, until = bounds(ends[0], ends[-1]) if len(ends) in (1, 2) else (None, None)
    since, until = (bound and bound.astimezone(UTC) for bound in (since, until))
    if not (since and until and (since.time(), until.time()) == (time.min, time.max)):
        raise BadArgumentError(
            f"{name!r} is not a valid period; use a form such as 2024-Q1, 2024, 2024-03, "
            "2024-W07 or 2024-02..2024-04"
        )
    return Period(since, until)


def split_period(span: Period, by: str) -> Iterator[tuple[str, Period]]:
    """Yield the name and period of each week, month, quarter or year that overlaps `span`."""
    start = span.since
    while start <= span.until:
        period = parse_period_name(name := PERIOD_FORMATTERS[by](start))
        yield name, period
        start = period.until + TICK


def list_reporting_periods(months: Iterable[int], reporting: int | None) -> list[Period]:
    """Return a project's reporting periods that contain any of `months`, latest first.

    `reporting` is 1, 2 or 3 if the first report of a year is due in January, February or March, and
    0 if one is due every month. A report covers the months since the previous one.
    """
    length, shift = (1, 0) if reporting == 0 else (_REPORT_MONTHS, (reporting or 1) - 1)
    firsts = sorted({month - (month - shift) % length for month in months}, reverse=True)
    return [Period.from_months([first, first + length - 1]) for first in firsts]


def format_period_argument(period: Period) -> str:
    """Return the name that `parse_period_name` parses to `period`, which is whole days."""
    names = (name(period.since) for name in PERIOD_FORMATTERS.values())
    days = f"{period.since.date()}..{period.until.date()}"
    return next((name for name in names if parse_period_name(name) == period), days)


def resolve_summary_period(
    since: When | None, until: When | None, months: list[int]
) -> Period | None:
    """Return a summary's period. The default is the three months up to the last of `months`."""
    first, last = (time and time.astimezone(UTC) for time in bounds(since, until))
    if last is None:
        ends = months[-1:] + ([to_month_index(first)] if first else [])
        if not ends:
            return None
        last = get_month_end(max(ends))
    if first is None:
        start = to_month_index(last) - _REPORT_MONTHS + 1
        is_clipped = months and start < months[0] <= to_month_index(last)
        first = get_month_start(months[0] if is_clipped else start)
    return Period(first, last)
