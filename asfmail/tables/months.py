"""Mail counts by month, and detection of missing months."""

import calendar
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, date, datetime
from itertools import groupby, pairwise

MIN_MAIL_COUNT = 20
"""The minimum mail count of adjacent months for an empty month to count as missing."""
_MAX_OUTLIER_MAILS, _OUTLIER_DISTANCE = 2, 12
"""At most this many mails, more than this many months from all others, are misdated."""


def to_month_index(day: date) -> int:
    """Return the number of months from year 0 to `day`, so that adjacent months differ by one."""
    return day.year * 12 + day.month - 1


def format_month(month: int) -> str:
    return f"{month // 12:04}-{month % 12 + 1:02}"


def find_month_runs(months: Iterable[int]) -> list[range]:
    """Return the runs of consecutive values in `months`, in ascending order."""
    groups = groupby(enumerate(sorted(set(months))), lambda pair: pair[1] - pair[0])
    return [range(run[0][1], run[-1][1] + 1) for run in (list(group) for _, group in groups)]


class MonthlyCounts:
    """Mail counts by month index."""

    def __init__(self) -> None:
        self.mails: Counter[int] = Counter()
        self._with_inner_day: set[int] = set()

    @classmethod
    def from_dates(cls, dates: Iterable[datetime | None]) -> MonthlyCounts:
        months = cls()
        for day, count in Counter(time.date() for time in dates if time).items():
            months.add_mails(day, count)
        return months

    def add_mails(self, day: date, count: int = 1) -> None:
        self.mails[to_month_index(day)] += count
        if 1 < day.day < 28 or 1 < day.day < calendar.monthrange(day.year, day.month)[1]:
            self._with_inner_day.add(to_month_index(day))

    def get_plausible_months(self) -> list[int]:
        """Return the months with mail, except those that have only misdated mail."""
        months, now = sorted(self.mails), to_month_index(datetime.now(UTC))
        busy = {month for month in months if self.mails[month] >= MIN_MAIL_COUNT}
        months = [month for month in months if month <= now or month in busy] or months
        if busy:
            for end, inner in ((0, 1), (-1, -2)):
                while self.mails[months[end]] <= _MAX_OUTLIER_MAILS:
                    if abs(months[end] - months[inner]) <= _OUTLIER_DISTANCE:
                        break
                    del months[end]
        return months

    def get_present_months(self) -> list[int]:
        """Return the plausible months, except those with only spillover from an adjacent month."""
        return [month for month in self.get_plausible_months() if not self._is_spillover(month)]

    def get_missing_months(self) -> list[int]:
        present = self.get_present_months()
        return sorted(set(range(present[0], present[-1])) - set(present)) if present else []

    def find_empty_runs(self) -> list[range]:
        """Return the runs of empty months between two months with `MIN_MAIL_COUNT` mails."""
        return [
            range(before + 1, after)
            for before, after in pairwise(self.get_present_months())
            if after - before > 1 and min(self.mails[before], self.mails[after]) >= MIN_MAIL_COUNT
        ]

    def _is_spillover(self, month: int) -> bool:
        """Return whether `month` has only the few hours that an adjacent month's file includes."""
        adjacent = self._with_inner_day.intersection((month - 1, month + 1))
        is_near_busy = any(self.mails[other] >= MIN_MAIL_COUNT for other in adjacent)
        return month not in self._with_inner_day and is_near_busy
