"""Formatting of dates, periods, lists and counts as English text."""

from collections.abc import Iterable
from datetime import date

from asfmail.metrics.periods import Period

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_MAX_PERIODS = 6


def format_month_label(month: int) -> str:
    return f"{_MONTHS[month % 12]} {month // 12}"


def format_day(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1][:3]} {day.year}"


def format_period(period: Period) -> str:
    """Return text such as `May to June 2006` or `20 Oct 2006 to 24 Oct 2006`."""
    months = period.get_months()
    if period != Period.from_months(months):
        return " to ".join(dict.fromkeys(map(format_day, period)))
    first, last = months[0], months[-1]
    start = _MONTHS[first % 12] if first // 12 == last // 12 else format_month_label(first)
    return format_month_label(first) if first == last else f"{start} to {format_month_label(last)}"


def format_periods(periods: Iterable[Period]) -> str:
    """Format the last `_MAX_PERIODS` periods, and the number of earlier ones."""
    labels = list(map(format_period, sorted(periods)))
    earlier = len(labels[:-_MAX_PERIODS])
    return join_words(labels[earlier:] + [format_count(earlier, "earlier span")] * (earlier > 0))


def to_inline_label(label: str) -> str:
    """Return `label` with a lowercase first letter, unless it starts with a proper noun."""
    is_proper_noun = label.startswith(("JIRA", "Bugzilla", "GitHub"))
    return label if is_proper_noun else label[:1].lower() + label[1:]


def join_words(words: Iterable[str], conjunction: str = "and") -> str:
    *others, last = [*words] or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def format_count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
