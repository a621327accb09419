"""JIRA's durations and times."""

from datetime import UTC, datetime, timedelta

from asfmail.records import ParseWarning
from asfmail.utils.patterns import pattern

# 1h 40m  |  0.05h  |  1,344h  |  2 hours, 30 minutes
_NUMBER = r"[0-9]{1,6}+ (?: ,[0-9]{3} )? (?: \.[0-9]{1,9}+ )?"
_DURATION = pattern(
    rf"""(?x) (?: (?P<hours> {_NUMBER} ) (?: h | \ hours? ) ,? \ ? )?
    (?: (?P<minutes> {_NUMBER} ) (?: m | \ minutes? ) )?"""
)
# Any duration inside a sentence:  1d 2h  |  1 week, 30 minutes
_ANY_DURATION = pattern(
    r"(?<!\S)(?:[0-9][0-9.,]{0,20}+(?:[wdhm]|\ (?:week|day|hour|minute)s?)\b,?\ ?){1,4}"
)
# 31/Jul/19 13:47  |  31/Jul/09 01:47 PM
_TIME = pattern(
    r"""(?ax) (?P<day> \d\d? ) / (?P<month> \w{3} ) / (?P<year> \d\d (?: \d\d )? )
    \  (?P<hour> \d\d? ) : (?P<minute> \d\d ) (?: \  (?P<half> [AP]M ) )?"""
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def read_duration(text: str | None, warnings: list[ParseWarning]) -> timedelta | None:
    """A printed duration. Days and weeks give `None`: their hours are a setting of the server."""
    if not text or text == "Not Specified":
        return None
    found = _DURATION.fullmatch(text)
    if not found:
        message = f"the duration {text[:40]!r} is not in hours and minutes"
        warnings.append(ParseWarning("not_understood", message))
        return None
    hours, minutes = (float((part or "0").replace(",", "")) for part in found.groups())
    return timedelta(seconds=round(hours * 3600 + minutes * 60))


def find_duration(text: str, warnings: list[ParseWarning]) -> timedelta | None:
    """The first duration in a sentence."""
    found = _ANY_DURATION.search(text)
    return read_duration(found[0].rstrip(", ") if found else text, warnings)


def read_time(text: str | None, warnings: list[ParseWarning]) -> datetime | None:
    if not text:
        return None
    if found := _TIME.fullmatch(text):
        year, hour = int(found["year"]), int(found["hour"])
        year += 2000 * (year < 100)
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"] == "PM")
        try:
            month = _MONTHS.index(found["month"]) + 1
            return datetime(year, month, int(found["day"]), hour, int(found["minute"]), tzinfo=UTC)
        except ValueError:
            pass
    warnings.append(ParseWarning("not_understood", f"the time {text[:40]!r} is unreadable"))
    return None
