"""Times in UTC."""

from datetime import UTC, datetime


def to_utc(time: datetime | None) -> datetime | None:
    """Return `time` in UTC, or `None` on overflow. A naive `time` is assumed to be UTC."""
    if time is None or time.tzinfo is UTC:
        return time
    try:
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except OverflowError:
        return None
