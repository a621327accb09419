"""Daily mail counts, and the silences in them that are too long to be random."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

from asfmail.engine.table import TableReader
from asfmail.metrics.periods import ALL_TIME, Period
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.months import MIN_MAIL_COUNT, MonthlyCounts, to_month_index
from asfmail.utils.list_addresses import canonicalize_list

DISCUSSION, NOTICE = "discussion", "notice"
"""The two parts of the kind `other`: what people wrote, and what machines wrote."""
KIND_LABELS = {
    DISCUSSION: "discussion",
    "jira": "JIRA",
    "bugzilla": "Bugzilla",
    "github": "GitHub",
    "review": "code review",
    "commit": "commit",
    "build": "build",
    NOTICE: "other machine",
}
_MONTHS_PER_YEAR = 12
_EARLIEST_MAIL = datetime(1995, 1, 1, tzinfo=UTC)
_DAYS_PER_WEEK = 7
_BASELINE_WINDOW = timedelta(days=90)
"""The window from which the usual length of a silence is estimated."""
_LONG_SILENCE, _ADJACENT_DAYS, _BUSY_DAYS, _MIN_GAP_DAYS = 10, 28, 24, 5
"""A silence of 10 days is a gap if 24 of the 28 days before or after it have mail."""


class MailCounts:
    """The daily mail counts of one kind, one list or the whole archive."""

    def __init__(self, days: Mapping[date, int]) -> None:
        months = MonthlyCounts()
        for day, count in days.items():
            months.add_mails(day, count)
        self.days, self.mails, self.months = days, months.mails, months.get_present_months()
        self.silences, plausible = months.find_empty_runs(), set(months.get_plausible_months())
        self.dated = sorted(day for day in days if to_month_index(day) in plausible)
        """The sorted days with mail, excluding implausible dates."""

    def count_mails(self, period: Period) -> int:
        first, last = period.since.date(), period.until.date()
        return sum(count for day, count in self.days.items() if first <= day <= last)

    def is_silent_in(self, month: int) -> bool:
        """Return whether `month` has no mail although the nearest months with mail are busy."""
        index = bisect_left(self.months, month)
        adjacent = self.months[max(index - 1, 0) : index + 1]
        is_busy = all(self.mails[other] >= MIN_MAIL_COUNT for other in adjacent)
        return is_busy and month not in adjacent

    def has_month_in(self, period: Period) -> bool:
        months = period.get_months()
        return bisect_left(self.months, months[0]) < bisect_right(self.months, months[-1])

    def has_mail_around(self, period: Period) -> bool:
        """Return whether there is mail in both the year before and the year after `period`."""
        first, last = to_month_index(period.since), to_month_index(period.until)
        years = range(first - _MONTHS_PER_YEAR, first), range(last + 1, last + _MONTHS_PER_YEAR + 1)
        return all(any(month in year for month in self.months) for year in years)

    def compute_extent(self) -> Period:
        """Return the span of `months`, trimmed at an end where the mail is truncated."""
        outer = Period.from_months(self.months)
        start, end = outer.since.date(), outer.until.date()
        days = [day for day in self.dated if start <= day <= end]
        first, last = days[0], days[-1]
        first_days = [day for day in days if day - first < _BASELINE_WINDOW]
        last_days = [day for day in days if last - day < _BASELINE_WINDOW]
        since = first if self._is_truncated(first - start, first_days) else start
        until = last if self._is_truncated(end - last, last_days) else end
        return Period.from_days(since, until)

    def iter_missing_days(self) -> Iterator[Period]:
        """Yield the long silences within months that have mail, split by month."""
        days, window, one_day = self.dated, timedelta(days=_ADJACENT_DAYS), timedelta(days=1)
        for index, (last, first) in enumerate(pairwise(days), start=1):
            if (first - last).days <= _LONG_SILENCE:
                continue
            before = index - bisect_right(days, last - window)
            if max(before, bisect_left(days, first + window) - index) < _BUSY_DAYS:
                continue
            silence = Period.from_days(last + one_day, first - one_day)
            for month in sorted({to_month_index(last), to_month_index(first)} & {*self.months}):
                part = silence.intersect(Period.from_months([month]))
                if part and (part.until - part.since).days + 1 >= _MIN_GAP_DAYS:
                    yield part

    def _is_truncated(self, silence: timedelta, nearby_days: list[date]) -> bool:
        """Return whether `silence`, at the start or the end of the mail, is a gap.

        It must be longer than every silence among `nearby_days`. It must also last a week and over
        twice as long as those, or else be long enough for 20 mails at the usual rate.
        """
        usual = max(((b - a).days - 1 for a, b in pairwise(nearby_days)), default=0)
        day_count = (nearby_days[-1] - nearby_days[0]).days + 1
        daily = sum(self.days[day] for day in nearby_days) / day_count
        if silence.days >= _DAYS_PER_WEEK and silence.days > 2 * usual:
            return True
        return silence.days > usual and silence.days * daily >= MIN_MAIL_COUNT


def _get_day(time: datetime | None) -> date | None:
    """Return the day of `time`. The years 1 and 9999 represent an unknown date."""
    return time.date() if time and date.min.year < time.year < date.max.year else None


class ArchiveCounts:
    """An archive's dated mail counts by day, kind and canonical list address."""

    def __init__(self, tables: TableReader) -> None:
        fields = MessageRow.date, MessageRow.kind, MessageRow.person, MessageRow.lists
        counts = Counter(
            (_get_day(sent), kind if kind != "other" else DISCUSSION if person else NOTICE, lists)
            for sent, kind, person, lists in tables.select(MESSAGES, *fields)
        )
        days: dict[tuple[str | None, str | None], Counter[date]] = defaultdict(Counter)
        self.undated = sum(count for (day, *_), count in counts.items() if day is None)
        for (day, kind, lists), count in counts.items():
            for address in (None, *set(map(canonicalize_list, lists))):
                if day:
                    days[None, address][day] += count
                    days[kind, address][day] += count
        self.all = MailCounts(days.pop((None, None), {}))
        dated = self.all.dated
        self.period = Period.from_days(dated[0], dated[-1]) if dated else None
        """The days from the first mail to the last, excluding implausible dates."""
        latest = max(datetime.now(UTC), (self.period or ALL_TIME).until)
        self.plausible_period = Period(_EARLIEST_MAIL, latest)
        """The period in which a mail can have been sent, even if it is an outlier."""
        self.kinds: dict[str, MailCounts] = {}
        self.lists: dict[str, MailCounts] = {}
        self.kinds_by_list: dict[str, dict[str, MailCounts]] = defaultdict(dict)
        """The kinds of mail on each list."""
        for key in sorted(days, key=str):
            (stream_kind, list_address), stream = key, MailCounts(days[key])
            if stream_kind:
                by_kind = self.kinds_by_list[list_address] if list_address else self.kinds
                by_kind[stream_kind] = stream
            elif list_address:
                self.lists[list_address] = stream
