"""The `since` and `until` arguments."""

from datetime import UTC, date, datetime, timedelta

from asfmail.errors import BadArgumentError
from asfmail.utils.patterns import pattern

type When = str | int | date | datetime

_PERIOD = pattern(r"(?P<year>[0-9]{4})(?:-(?P<month>[0-9]{2})(?:-(?P<day>[0-9]{2}))?)?")
_QUARTER = pattern(r"(?P<year>[0-9]{4})-?[Qq](?P<quarter>[1-4])")
_WEEK = pattern(r"(?P<year>[0-9]{4})-?[Ww](?P<week>[0-9]{2})")
_TICK = timedelta(microseconds=1)


def period(when: When) -> tuple[datetime, datetime]:
    """The first and the last instant of a year, quarter, month, ISO week, day or time, in UTC."""
    try:
        if isinstance(when, datetime):
            time = when if when.tzinfo else when.replace(tzinfo=UTC)
            return time, time
        text = when.isoformat() if isinstance(when, date) else str(when)
        if quarter := _QUARTER.fullmatch(text):
            year, last = int(quarter["year"]), 3 * int(quarter["quarter"])
            return period(f"{year:04}-{last - 2:02}")[0], period(f"{year:04}-{last:02}")[1]
        if week := _WEEK.fullmatch(text):
            year, number = int(week["year"]), int(week["week"])
            monday, sunday = (date.fromisocalendar(year, number, day) for day in (1, 7))
            return period(monday)[0], period(sunday)[1]
        named = _PERIOD.fullmatch(text)
        if not named:
            return period(datetime.fromisoformat(when))  # type: ignore[arg-type]
        year, month, day = (int(part or 1) for part in named.groups())
        first = datetime(year, month, day, tzinfo=UTC)
        if named["day"]:
            return first, first + (timedelta(days=1) - _TICK)
        month = month if named["month"] else 12
        return first, datetime(year + month // 12, month % 12 + 1, 1, tzinfo=UTC) - _TICK
    except ValueError, TypeError, OverflowError:
        raise BadArgumentError(
            f"{when!r} is no year, quarter, month, week, day or time; "
            "write it as text like 2024, 2024-Q1, 2024-01, 2024-W05 or 2024-01-31"
        ) from None


def bounds(since: When | None, until: When | None) -> tuple[datetime | None, datetime | None]:
    """The first instant of `since` and the last of `until`: both ends are included."""
    first = None if since is None else period(since)[0]
    last = None if until is None else period(until)[1]
    if first and last and first > last:
        raise BadArgumentError(f"since ({since}) is later than until ({until})")
    return first, last
