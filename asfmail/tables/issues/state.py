"""The records of an issue's history, and the state machine of its resolution."""

from datetime import datetime, timedelta
from typing import Literal

from attrs import frozen

from asfmail.records.base import Record
from asfmail.tables.issues.steps import ReplayStep

INITIAL_STATUSES = ("Open", "To Do", "Backlog", "New", "Triage Needed", "Needs Triage")
RESOLVED_STATUSES = frozenset({"Resolved", "Closed", "Done", "RESOLVED", "VERIFIED", "CLOSED"})
"""The statuses of a resolved issue. The uppercase ones are Bugzilla's."""
_UNRESOLVED_STATUSES = frozenset(
    {*INITIAL_STATUSES, "Reopened", "In Progress", "Patch Available", "In Review"}
    | {"UNCONFIRMED", "NEW", "CONFIRMED", "ASSIGNED", "IN_PROGRESS", "NEEDINFO", "REOPENED"}
)
"""For a status in neither set, such as Verified, the resolution field decides."""


@frozen(repr=False, kw_only=True)
class IssueState(Record):
    """An issue at one time. `inferred` names the fields whose value no mail printed."""

    _brief = ("key", "status", "resolution", "priority", "assignee", "sprints", "fix_versions")

    key: str
    summary: str | None = None
    issue_type: str | None = None
    status: str | None = None
    resolution: str | None = None
    priority: str | None = None
    reporter: str | None = None
    assignee: str | None = None
    assigned: bool | None = None
    labels: tuple[str, ...] | None = None
    sprints: tuple[str, ...] | None = None
    components: tuple[str, ...] | None = None
    fix_versions: tuple[str, ...] | None = None
    affects_versions: tuple[str, ...] | None = None
    inferred: tuple[str, ...] = ()


@frozen(repr=False)
class FieldChange(Record):
    """A change in a history. A list field has one for each value added or removed."""

    field: str
    old: str | None = None
    new: str | None = None
    inferred: bool = False


@frozen(repr=False, kw_only=True)
class Gap(Record):
    """The mail of `date` found `field` otherwise than it was last `known`: a mail is missing."""

    date: datetime | None
    field: str
    known: str | None
    found: str | None


@frozen(repr=False, kw_only=True)
class Event(Record):
    """One mail in a history, and the issue's state after it."""

    _brief = ("date", "event", "actor", "changes")

    id: str
    date: datetime | None
    event: str
    actor: str | None
    person: str | None
    truncated: bool
    changes: tuple[FieldChange, ...]
    gaps: tuple[Gap, ...]
    state: IssueState


@frozen(repr=False)
class Span(Record):
    """A time in which a field had a value. `start` is when the mail first shows it.

    `end` is `None` while the value lasts. After a `gap` it ended at an unknown time before `end`.
    """

    value: str
    start: datetime
    end: datetime | None = None
    gap: bool = False

    @property
    def duration(self) -> timedelta | None:
        return None if self.end is None or self.gap else self.end - self.start


@frozen(repr=False, kw_only=True)
class Link(Record):
    """A commit or pull request of an issue, dated by its first evidence."""

    _brief = ("repository", "commit_id", "number", "evidence")

    target: Literal["commit", "pull_request"]
    date: datetime | None
    repository: str | None
    commit_id: str | None
    number: int | None
    url: str | None
    evidence: tuple[str, ...]


class ResolutionTracker:
    """Tracks whether an issue is resolved, since when, and how often it was reopened."""

    def __init__(self) -> None:
        self.is_done: bool | None = None
        self.resolved: datetime | None = None
        """Also `None` for an issue that is done, if the mail that resolved it is missing."""
        self.reopenings = 0

    def apply_step(self, step: ReplayStep) -> str | None:
        """Apply `step`. Return `resolved` or `reopened` if it causes that transition."""
        old_status, status = step.get_change("status")
        old_resolution, resolution = step.get_change("resolution")
        was_done = self._was_resolved(step)
        cleared = old_resolution and resolution is None and not step.mail.truncated
        if status in _UNRESOLVED_STATUSES or (cleared and status not in RESOLVED_STATUSES):
            self.reopenings += was_done
            self.is_done, self.resolved = False, None
            return "reopened" if was_done else None
        if status in RESOLVED_STATUSES or resolution:
            if not was_done:
                self.resolved = step.mail.date
            self.is_done = True
            return None if was_done else "resolved"
        if old_status in RESOLVED_STATUSES or old_status in _UNRESOLVED_STATUSES:
            self.is_done = was_done
            self.resolved = self.resolved if was_done else None
        return None

    def is_contradicted_by(self, step: ReplayStep) -> bool:
        """Return whether the state that `step` starts from contradicts `is_done`."""
        return self.is_done is not None and self._was_resolved(step) != self.is_done

    def _was_resolved(self, step: ReplayStep) -> bool:
        """Return whether `step` shows the issue as resolved before it. Defaults to `is_done`."""
        event = step.mail.event
        old_status, status = step.get_change("status")
        old_resolution, resolution = step.get_change("resolution")
        if old_status in _UNRESOLVED_STATUSES or event in ("work_started", "work_stopped"):
            return False
        if old_status in RESOLVED_STATUSES or status == "Reopened":
            return True
        if event == "resolved":  # an issue can keep a resolution from before it was reopened
            return bool(self.is_done and (old_resolution or not resolution))
        if event == "closed" and not step.mail.truncated:  # closing an open issue sets one
            return bool(old_resolution or not resolution or self.is_done)
        return bool(old_resolution or self.is_done)
