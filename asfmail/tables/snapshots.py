"""The table `snapshots`."""

from datetime import datetime
from typing import NamedTuple

from asfmail.engine.definitions import define_fact_table
from asfmail.facts.tracker import SnapshotFact
from asfmail.storage.redaction import IfStandard, Kept, LeftOut, Replaced


class SnapshotRow(NamedTuple):
    """A JIRA event, with the issue's fields as its mail prints them."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    event: Kept[str]
    """Such as `created` or `commented`."""
    actor: Replaced[str | None]
    summary: LeftOut[str | None]
    issue_type: IfStandard[str | None]
    priority: IfStandard[str | None]
    reporter: Replaced[str | None]
    assignee: Replaced[str | None]
    assigned: Kept[bool | None]
    labels: IfStandard[tuple[str, ...] | None]
    sprints: IfStandard[tuple[str, ...] | None]
    components: IfStandard[tuple[str, ...] | None]
    fix_versions: IfStandard[tuple[str, ...] | None]
    affects_versions: IfStandard[tuple[str, ...] | None]
    truncated: Kept[bool]
    person_id: Replaced[str | None]
    created: Kept[datetime | None]
    """The issue's creation time, as inferred from the mail's thread root."""


SNAPSHOTS = define_fact_table("snapshots", SnapshotRow, SnapshotFact)
BLANK_SNAPSHOT = SnapshotRow._make([None] * len(SnapshotRow._fields))
"""An all-null template for a replay that needs only some of the fields."""
