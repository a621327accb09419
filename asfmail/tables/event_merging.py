"""Merging of the mails that report the same commit, build or GitHub activity into one row."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple, Protocol, Self

MAX_LOOKBACK = 100
"""The maximum number of earlier rows in its group that a report is compared with."""
_RELAY_WINDOW = timedelta(days=1)
"""The maximum delay between two mails that report the same event."""


class EventRow(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def date(self) -> datetime | None: ...
    @property
    def key(self) -> str | None: ...
    @property
    def person(self) -> str | None: ...
    @property
    def person_id(self) -> str | None: ...
    def _replace(
        self,
        *,
        id: str = ...,
        date: datetime | None = ...,
        key: str | None = ...,
        person: str | None = ...,
        person_id: str | None = ...,
    ) -> Self: ...


class EventReport[Row: EventRow](NamedTuple):
    """A row as one mail reports it."""

    row: Row
    kind: str
    truncated: bool

    def is_preferred_to(self, other: EventReport[Row]) -> bool:
        """Rank complete text above truncated text, then a generator's mail above a bot's relay."""
        return (self.truncated, self.kind == "jira") < (other.truncated, other.kind == "jira")


def merge_reports[Row: EventRow](
    first: EventReport[Row], later: EventReport[Row]
) -> EventReport[Row]:
    """Return the preferred report, filled from the other, with the `id` and `date` of `first`."""
    preferred, other = (later, first) if later.is_preferred_to(first) else (first, later)
    person_row = preferred.row if preferred.row.person else first.row
    rows: tuple[Any, Any] = preferred.row, other.row
    values = (fallback if value is None else value for value, fallback in zip(*rows, strict=True))
    filled: Row = rows[0]._make(values)
    row = filled._replace(
        id=first.row.id,
        date=first.row.date,
        key=first.row.key or later.row.key,
        person=person_row.person,
        person_id=person_row.person_id,
    )
    return EventReport(row, preferred.kind, preferred.truncated)


def is_compatible(value: object, other: object) -> bool:
    """Return whether `value` and `other` are equal, or either is `None`."""
    return value is None or other is None or value == other


def is_within_relay_window(earlier: datetime | None, later: datetime | None) -> bool:
    return earlier is None or later is None or later - earlier <= _RELAY_WINDOW
