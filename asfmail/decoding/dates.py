"""When a mail was sent."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from asfmail.records import ParseWarning
from asfmail.utils.patterns import pattern

_MAX_AHEAD = timedelta(days=1)
_MAX_BEHIND = timedelta(days=365)

_MONTHS = {
    name: f"{number:02}"
    for number, name in enumerate(
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"], 1
    )
}
# Thu, 14 Aug 2008 02:07:59 +0200 (CEST)
_USUAL_TIME = pattern(
    r"(?a) ?(?:\w{3}, )?(\d\d?) (\w{3}) (20\d\d) (\d\d:\d\d:\d\d) ([-+](?:0\d|1[0-4])[0-5]\d)(?!\S)"
)
# 02:07:59 +0200. The standard library would take "+02" for two minutes and "+0299" for 3:39.
_OFFSET = pattern(r"\d:\d\d\s{0,9}+(?P<offset>[-+]\S*+)")
_SOUND_OFFSET = pattern(r"[-+](?:0\d|1[0-4])[0-5]\d(?!\d)")

# From ann@example.org  Mon Mar  4 10:00:00 2024, with a zone before or after the year or none
_ASCTIME = pattern(
    r"""(?x) \s (?P<month> [A-Z][a-z]{2} ) \ {1,2}+ (?P<day> \d\d? ) \ (?P<time> \d\d?:[\d:]{2,5}+ )
    (?: \ (?P<zone> [A-Z]{1,5}+ | [-+]\d{4} ) )? \ (?P<year> \d{4} )
    (?: \ (?P<zone> [A-Z]{1,5}+ | [-+]\d{4} ) )?"""
)
# From ann@example.org Mon, 4 Mar 2024 10:00:00 +0100
_RFC_TIME = pattern(
    r"""(?x) \s (?P<day> \d\d? ) \ (?P<month> [A-Z][a-z]{2} ) \ (?P<year> \d{4} )
    \ (?P<time> \d\d?:[\d:]{2,5}+ ) (?: \ (?P<zone> [A-Z]{1,5}+ | [-+]\d{4} ) )?"""
)
# From ann@example.org 2024-03-04T10:00:00Z
_ISO_TIME = pattern(r"\s(\d{4}-\d\d-\d\d[T ]\d\d:[\d:.]{2,15}+(?:Z| ?[-+]\d\d:?\d\d)?)")
_FORMAT_PATCH = datetime(2001, 9, 17, tzinfo=UTC)
"""The time on the envelope line of everything that `git format-patch` writes."""


def parse_time(text: str) -> datetime | None:
    """An RFC 5322 time with its offset; `None` if its zone is unreadable or it is before 1970."""
    if usual := _USUAL_TIME.match(text):  # in a third of the library's time, twice for each mail
        day, month, year, clock, zone = usual.groups()
        with suppress(KeyError, ValueError):
            return datetime.fromisoformat(f"{year}-{_MONTHS[month]}-{day:0>2}T{clock}{zone}")
    text = text.replace("(", " (")
    offset = _OFFSET.search(text)
    if offset and not _SOUND_OFFSET.match(offset["offset"]):
        return None
    try:
        time = parsedate_to_datetime(text)
    except ValueError, IndexError, OverflowError:
        return None
    if time.tzinfo is None:
        if not offset or offset["offset"] != "-0000":
            return None
        time = time.replace(tzinfo=UTC)
    return time if 1970 <= time.year < 9999 else None


def sent_time(
    date: str, headers: Iterable[tuple[str, str]], envelope: str, warnings: list[ParseWarning]
) -> datetime | None:
    """The Date header's time if it is credible, else a relay's, else the envelope line's."""
    time = parse_time(date)
    hops = _received_times(headers)
    topmost = next(hops, None)
    if time is None:
        time = topmost or _envelope_time(envelope)
        reason = "no usable Date header" + ("" if topmost else "; this is the envelope line's time")
    elif topmost and time - topmost > _MAX_AHEAD:
        time, reason = topmost, f"the Date header, {time.isoformat()}, is after the mail arrived"
    elif topmost and topmost - time > _MAX_BEHIND and all(h - time > _MAX_BEHIND for h in hops):
        time, reason = topmost, f"the Date header, {time.isoformat()}, is over a year early"
    else:
        return time
    if time:
        warnings.append(ParseWarning("date_from_received", reason))
    else:
        warnings.append(ParseWarning("no_date", "the mail has no usable date"))
    return time


def _received_times(headers: Iterable[tuple[str, str]]) -> Iterator[datetime]:
    """The relays' times, top first. A clock that shows 1970 was never set."""
    for name, value in headers:
        if name == "received":
            time = parse_time(value.rpartition(";")[2])
            if time and time.year > 1970:
                yield time


def _envelope_time(line: str) -> datetime | None:
    """The time on a `From ` line, in UTC unless it names a zone. Exporters make up 1970."""
    time = None
    if found := _ASCTIME.search(line) or _RFC_TIME.search(line):
        day = f"{found['day']} {found['month']} {found['year']}"
        time = parse_time(f"{day} {found['time']} {found['zone'] or '+0000'}")
    elif found := _ISO_TIME.search(line):
        try:
            time = datetime.fromisoformat(found[1])
        except ValueError:
            return None
        time = time if time.tzinfo else time.replace(tzinfo=UTC)
    return time if time and 1970 < time.year < 9999 and time != _FORMAT_PATCH else None
