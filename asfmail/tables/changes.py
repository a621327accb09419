"""The table `changes`."""

from datetime import datetime
from typing import NamedTuple

from asfmail.engine.definitions import define_fact_table
from asfmail.facts.tracker import ChangeFact
from asfmail.storage.redaction import IfStandard, Kept, Replaced


class ChangeRow(NamedTuple):
    """A change of a JIRA or Bugzilla field. A list field has one for each value."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    field: IfStandard[str]
    """Such as `status` or `fix_versions`. A new bug's fields are changes without an `old`."""
    old: IfStandard[str | None]
    """The value before; in a list field, one that was removed."""
    new: IfStandard[str | None]
    """The value after; in a list field, one that was added. If `truncated`, null may be a cut."""
    inferred: Kept[bool]
    """The event implies it, as Resolved does the status, and the mail does not print it."""
    truncated: Kept[bool]
    bug_id: Kept[int | None]
    person_id: Replaced[str | None]


CHANGES = define_fact_table("changes", ChangeRow, ChangeFact)
