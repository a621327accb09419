"""The intervals that an issue spent in sprints.

JIRA's field lists the sprints that closed with the issue in them, and then its current one.
So `Sprint: S1, S2 (was: S1)` carries it over, while `Sprint: S2 (was: S1)` removes it from S1.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from asfmail.tables.issues.replay import IssueReplay
from asfmail.tables.issues.state import Gap
from asfmail.tables.issues.steps import ReplayStep

_FIELD = "sprints"


class ResolvedInterval(NamedTuple):
    """An interval in which an issue was resolved."""

    start: datetime
    end: datetime | None = None


class SprintInterval(NamedTuple):
    """An issue's interval in a sprint, derived from that issue's mail alone."""

    sprint: str
    entered: datetime | None = None
    left: datetime | None = None
    has_successor: bool = False
    """The field kept this sprint beside a later one, so this one had closed."""
    removed: bool = False
    resolved: tuple[ResolvedInterval, ...] = ()
    """The resolved intervals that began in this interval."""
    may_be_resolved: bool = False
    """The issue was resolved at a time that may lie in this interval."""
    complete: bool = False


def has_sprint_change(step: ReplayStep) -> bool:
    return step.mail.sprints is not None or _FIELD in [change.field for change in step.changes]


class SprintIntervalBuilder:
    """Builds the sprint intervals of the issue in `replay`. Call `apply_step` after each step."""

    def __init__(self, replay: IssueReplay) -> None:
        self._replay = replay
        self._intervals: list[SprintInterval] = []
        self._latest: dict[str, int] = {}
        """The index of each sprint's last interval."""
        self._listed: tuple[str, ...] = ()
        self._current: str | None = None
        self._is_done = self._was_ever_done = False

    def apply_step(self, step: ReplayStep, gaps: list[Gap]) -> None:
        date = step.mail.date
        if step.mail.truncated or date is None or any(gap.field == "status" for gap in gaps):
            self._update_interval(self._current, complete=False)
        if has_sprint_change(step):
            after = step.get_list(_FIELD)
            after = step.apply_changes(_FIELD, self._listed) if after is None else after
            before = step.apply_changes(_FIELD, after, undo=True)
            if date is None:
                self._apply_undated_change(before, after)
            else:
                self._apply_missing_changes(before, after)
                self._apply_dated_change(before, after, date)
        self._update_resolution(date)
        if step.mail.event == "deleted":
            self._close_interval(left=date, removed=True)

    def iter_intervals(self) -> Iterator[SprintInterval]:
        replay = self._replay
        for interval in self._intervals:
            end = interval.left or (replay.last_date if replay.resolution.is_done else None)
            start = interval.entered
            is_complete = interval.complete and start and not any(replay.describe_holes(start, end))
            is_unordered = start is None and replay.undated_count and self._was_ever_done
            if is_unordered and not interval.has_successor:
                interval = interval._replace(may_be_resolved=True)
            yield interval._replace(complete=bool(is_complete))

    def _apply_missing_changes(self, before: tuple[str, ...], after: tuple[str, ...]) -> None:
        """Synchronize with `before`, the list that a change starts from, if mail is missing."""
        unseen = [sprint for sprint in before if sprint not in self._listed]
        if self._current is not None and self._current not in before:
            self._close_interval(removed=True, complete=False)
        for sprint in unseen:
            self._close_interval(has_successor=True, complete=False)
            self._open_interval(SprintInterval(sprint, may_be_resolved=self._was_ever_done))
        self._listed = after

    def _apply_dated_change(
        self, before: tuple[str, ...], after: tuple[str, ...], date: datetime
    ) -> None:
        if self._current not in after:
            self._close_interval(left=date, removed=True)
        added = [sprint for sprint in after if sprint not in before]
        if added:
            self._close_interval(left=date, has_successor=True)
        for sprint in added[:-1]:  # closed sprints, such as those that a cloned issue inherits
            self._open_interval(SprintInterval(sprint))
            self._close_interval(has_successor=True)
        if added:
            self._open_interval(SprintInterval(added[-1], entered=date, complete=True))

    def _apply_undated_change(self, before: tuple[str, ...], after: tuple[str, ...]) -> None:
        """Record only what holds for any order of the mails, in one interval per sprint."""
        for sprints in (before, after):
            for sprint in sprints:
                if sprint not in self._latest:
                    self._open_interval(SprintInterval(sprint))
            for sprint in sprints[:-1]:
                self._update_interval(sprint, has_successor=True)
        for sprint in set(before) - set(after):
            self._update_interval(sprint, removed=True)
        self._current = None

    def _update_resolution(self, date: datetime | None) -> None:
        resolution, was_done = self._replay.resolution, self._is_done
        self._is_done = bool(resolution.is_done)
        self._was_ever_done |= self._is_done
        if self._current is None or self._is_done == was_done:
            return
        resolved = self._intervals[self._latest[self._current]].resolved
        if self._is_done and resolution.resolved:
            started = ResolvedInterval(resolution.resolved)
            self._update_interval(self._current, resolved=(*resolved, started))
        elif self._is_done:
            self._update_interval(self._current, may_be_resolved=True, complete=False)
        elif resolved and date:
            ended = ResolvedInterval(resolved[-1].start, date)
            self._update_interval(self._current, resolved=(*resolved[:-1], ended))

    def _open_interval(self, interval: SprintInterval) -> None:
        self._current, self._latest[interval.sprint] = interval.sprint, len(self._intervals)
        self._intervals.append(interval)

    def _close_interval(self, **fields: Any) -> None:
        self._update_interval(self._current, **fields)
        self._current = None

    def _update_interval(self, sprint: str | None, **fields: Any) -> None:
        if sprint is not None:
            index = self._latest[sprint]
            self._intervals[index] = self._intervals[index]._replace(**fields)
