"""The table `sprints`."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.engine.definitions import define_row_table
from asfmail.facts.keys import get_project_key
from asfmail.storage.redaction import IfStandard, Kept
from asfmail.tables.issues.sprint_intervals import SprintInterval
from asfmail.tables.issues.table import REPLAY_RESULTS, ReplayResultRow


class SprintRow(NamedTuple):
    """A JIRA issue's stay in a sprint, in the order of `entered`."""

    key: Kept[str]
    """The issue's last key."""
    sprint: IfStandard[str]
    """The sprint's name."""
    entered: Kept[datetime | None]
    """When the sprint was put on the issue. Null if that mail is missing or has no date."""
    left: Kept[datetime | None]
    """When it was taken off or the next one was added. Null if no dated mail tells of that."""
    resolved_in_sprint: Kept[bool | None]
    """It was resolved in the stay, and still was when the stay or the sprint ended. Null if it
    was resolved, but the mail does not show whether in the stay."""
    carried_over: Kept[bool]
    """The sprint closed with the issue unresolved in it, and the issue went on to another."""
    removed: Kept[bool]
    """It was taken out of the sprint, for another one or for none, or it was deleted."""
    complete: Kept[bool]
    """The stay has a start, and no mail of its time is visibly missing."""
    inferred: Kept[tuple[str, ...]]
    """`resolved_in_sprint` if that rests on when the sprint ended, which no mail prints."""


def _build_rows(context: BuildContext) -> Iterator[SprintRow]:
    ends: dict[tuple[str, str], datetime] = {}
    for key, interval in _iter_intervals(context):
        if interval.has_successor and interval.left:
            sprint = get_project_key(key), interval.sprint
            ends[sprint] = min(interval.left, ends.get(sprint, interval.left))
    for key, interval in _iter_intervals(context):
        is_resolved = _is_resolved(interval, ends.get((get_project_key(key), interval.sprint)))
        yield SprintRow(
            key=key,
            sprint=interval.sprint,
            entered=interval.entered,
            left=interval.left,
            resolved_in_sprint=is_resolved or (None if interval.may_be_resolved else False),
            carried_over=interval.has_successor and not is_resolved,
            removed=interval.removed,
            complete=interval.complete,
            inferred=("resolved_in_sprint",) if interval.resolved and not interval.removed else (),
        )


def _iter_intervals(context: BuildContext) -> Iterator[tuple[str, SprintInterval]]:
    issues = context.select(REPLAY_RESULTS, ReplayResultRow.key, ReplayResultRow.sprint_intervals)
    return ((key, interval) for key, intervals in issues for interval in intervals)


def _is_resolved(interval: SprintInterval, sprint_end: datetime | None) -> bool:
    """Return whether the issue was resolved when `interval` or its sprint ended, or still is."""
    end = min(filter(None, (interval.left, sprint_end)), default=None)
    if end is None:
        return any(resolved.end is None for resolved in interval.resolved)
    return any(start <= end and (stop is None or end < stop) for start, stop in interval.resolved)


SPRINTS = define_row_table("sprints", SprintRow, _build_rows, SprintRow.entered)
