"""The planned, added, resolved and carried-over issues of each sprint."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from attrs import frozen

from asfmail.engine.table import TableReader
from asfmail.facts.keys import get_project_key
from asfmail.records.base import Record
from asfmail.tables.sprints import SPRINTS, SprintRow
from asfmail.utils.patterns import pattern

_PLANNING_WINDOW = timedelta(days=1)
_MAX_SPRINT_BREAK = timedelta(days=3)
"""A sprint that closes on a Friday may have its successor planned on the Monday."""
_DIGITS = pattern(r"[0-9]++")  # the 9 of "Sprint 9"


@frozen(repr=False, kw_only=True)
class SprintFigures(Record):
    """One project's issues in one sprint. An issue that came back counts once.

    Mail has no sprint dates, so `start` and `end` are inferred, and with them `planned`, `added`
    and `resolved`.
    """

    _brief = ("sprint", "planned", "added", "removed", "resolved", "carried_over")

    project: str
    sprint: str
    start: datetime | None
    """The start of its planning day, the 24 hours in which the most issues entered it."""
    end: datetime | None
    """When the first issue went on from it to another sprint, by when it had closed."""
    issues: int
    planned: int | None
    """Those that entered by the end of the planning day. `None` if no entry has a date."""
    added: int | None
    """Those that entered later. An issue whose entry has no dated mail is neither."""
    removed: int
    resolved: int
    carried_over: int
    complete: bool
    """All its rows of `sprints` are."""


def compute_sprint_figures(tables: TableReader) -> tuple[SprintFigures, ...]:
    """Return each sprint's figures, sorted by project and start. Undated sprints come first."""
    intervals: dict[tuple[str, str], list[SprintRow]] = defaultdict(list)
    moved_from: dict[tuple[str, datetime | None], str] = {}
    for row in tables.iter_rows(SPRINTS):
        intervals[get_project_key(row.key), row.sprint].append(row)
        if row.left and not row.removed:
            moved_from[row.key, row.left] = row.sprint
    figures = []
    for (project, _), rows in intervals.items():
        origins = Counter(filter(None, (moved_from.get((row.key, row.entered)) for row in rows)))
        predecessor = intervals[project, origins.most_common(1)[0][0]] if origins else []
        earliest = _infer_sprint_end(predecessor)
        figures.append(_build_sprint_figures(rows, _infer_sprint_start(rows, earliest)))
    return tuple(sorted(figures, key=_get_sort_key))


def format_sprint_names(sprints: Sequence[SprintFigures]) -> list[str]:
    """Return the sprint names, prefixed with the project if there are several projects."""
    has_several = len({sprint.project for sprint in sprints}) > 1
    return [f"{sprint.project}: " * has_several + sprint.sprint for sprint in sprints]


def _build_sprint_figures(rows: list[SprintRow], start: datetime | None) -> SprintFigures:
    unseen = {row.key for row in rows if row.entered is None}
    entries = {row.key: row.entered for row in reversed(rows) if row.key not in unseen}
    planned = sum(time <= start + _PLANNING_WINDOW for time in entries.values() if start and time)
    # `rows` are sorted by `entered`, but an interval without one preceded the others.
    last = {row.key: row for row in sorted(rows, key=lambda row: row.entered is not None)}.values()
    return SprintFigures(
        project=get_project_key(rows[0].key),
        sprint=rows[0].sprint,
        start=start,
        end=_infer_sprint_end(rows),
        issues=len(last),
        planned=planned if start else None,
        added=len(entries) - planned if start else None,
        removed=sum(row.removed for row in last),
        resolved=sum(bool(row.resolved_in_sprint) and not row.removed for row in last),
        carried_over=sum(row.carried_over for row in last),
        complete=all(row.complete for row in rows),
    )


def _infer_sprint_end(rows: list[SprintRow]) -> datetime | None:
    return min((row.left for row in rows if row.left and not row.removed), default=None)


def _infer_sprint_start(rows: list[SprintRow], earliest: datetime | None) -> datetime | None:
    """Return the entry time that most others follow within a day, preferably after `earliest`."""
    times = [row.entered for row in rows if row.entered]

    def rank_entry(index: int) -> tuple[bool, int]:
        time = times[index]
        is_timely = earliest is not None and timedelta() <= time - earliest <= _MAX_SPRINT_BREAK
        return is_timely, bisect_right(times, time + _PLANNING_WINDOW) - index

    return times[max(range(len(times)), key=rank_entry)] if times else None


def _get_sort_key(figures: SprintFigures) -> tuple[str, float, str]:
    name = _DIGITS.sub(lambda number: number[0].zfill(9), figures.sprint)
    return figures.project, figures.start.timestamp() if figures.start else float("-inf"), name
