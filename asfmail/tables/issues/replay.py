"""Reconstruction of an issue's state from its mails, with detection of missing changes."""

from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from operator import attrgetter
from typing import Any

from asfmail.facts.keys import get_project_key
from asfmail.facts.tracker import LISTS, SCALARS, ChangeFact
from asfmail.tables.issues.context import JiraContext
from asfmail.tables.issues.state import Gap, IssueState, ResolutionTracker
from asfmail.tables.issues.steps import DEFAULT_PRIORITY, ReplayStep, get_block_fields, order_steps
from asfmail.tables.months import to_month_index
from asfmail.tables.snapshots import SnapshotRow

_STATELESS_EVENTS = ("commented", "comment_edited", "work_logged", "updated")
"""The events that imply no status, unless they print a change."""
_MAX_ROOT_SPREAD = timedelta(hours=1)
"""JIRA's older thread roots have the time of the Created mail, its newer ones that of the issue."""
_LIST_FIELDS = frozenset(LISTS)
_STATE_FIELDS = _LIST_FIELDS.union(SCALARS)
_get_field = attrgetter("field")


def _find_scalar_mismatch(step: ReplayStep, field: str, known: str | None) -> dict[str, Any]:
    old = step.get_change(field)[0]
    is_truncated = old is None and step.mail.truncated
    return {} if is_truncated or (known or "").split() == (old or "").split() else {field: old}


def _find_list_mismatch(step: ReplayStep, field: str, known: tuple[str, ...]) -> dict[str, Any]:
    """Return `{field: old values}` if `step` contradicts `known`, else an empty dict.

    Sprint and Labels rows print the whole list; the other list fields only the difference.
    """
    printed = step.get_list(field) if field in ("sprints", "labels") else None
    if printed is not None and any(step.get_change(field)):
        before = step.apply_changes(field, printed, undo=True)
        return {} if set(before) == set(known) else {field: before}
    removed = step.apply_changes(field, (), undo=True)
    return {} if set(removed) <= set(known) else {field: removed}


def _format_value(value: str | tuple[str, ...] | None) -> str | None:
    return (", ".join(value) or None) if isinstance(value, tuple) else value


class IssueReplay:
    """The state of one issue, which `apply_steps` updates with each of its mails."""

    def __init__(self, context: JiraContext, project: str | None = None) -> None:
        """`project` is the issue's project in `context`, and defaults to its key's prefix."""
        self._context, self._project = context, project
        self.key = ""
        self.keys: dict[str, None] = {}
        self.values: dict[str, Any] = {}
        """A field is absent while unknown, and `None` when it is known to be empty."""
        self.inferred: set[str] = set()
        self.resolution = ResolutionTracker()
        self.first_date: datetime | None = None
        self.last_date: datetime | None = None
        self.created: datetime | None = None
        """The date of the Created mail."""
        self._roots: set[datetime | None] = set()
        self.saw_creation = self.deleted = False
        self.undated_count = self.truncated_count = 0
        self.gaps: list[Gap] = []

    def apply_steps(
        self, steps: Iterable[ReplayStep]
    ) -> Iterator[tuple[ReplayStep, list[ChangeFact], list[Gap]]]:
        """Apply each step, then yield it, all its changes, and the gaps before it."""
        steps = map(self._context.versions.rename_versions, steps)
        for step, lookahead in order_steps(steps, lambda step: not self._find_gaps(step)):
            self._record_mail(step)
            gaps, changes = [], [*step.changes]
            is_stateless = step.mail.event in _STATELESS_EVENTS
            if not (is_stateless and _STATE_FIELDS.isdisjoint(map(_get_field, changes))):
                gaps = self._find_gaps(step)
                changes = self._apply_step(step, gaps) + self._update_resolution(step)
            changes += self._apply_issue_block(step, lookahead)
            self.gaps += gaps
            yield step, changes, gaps

    def get_state(self) -> IssueState:
        assigned = self.values["assignee"] is not None if "assignee" in self.values else None
        inferred = tuple(sorted(self.inferred))
        return IssueState(key=self.key, assigned=assigned, inferred=inferred, **self.values)

    def infer_creation_date(self) -> datetime | None:
        """Return the time on which the thread roots agree, if there is no dated Created mail."""
        roots = sorted(filter(None, self._roots))
        if self.created or not roots or roots[-1] - roots[0] > _MAX_ROOT_SPREAD:
            return None
        return min(roots[0], self.first_date or roots[0])

    def _find_gaps(self, step: ReplayStep) -> list[Gap]:
        """Return a `Gap` for each change in `step` whose old value is not the last known one."""
        known, date = self.values, step.mail.date
        mismatches: dict[str, str | tuple[str, ...] | None] = {}
        checked = set()
        for field, _, _, inferred in step.changes:
            if field in known and not inferred and field not in checked:
                checked.add(field)
                check = _find_list_mismatch if field in LISTS else _find_scalar_mismatch
                mismatches |= check(step, field, known[field])
        if self.resolution.is_contradicted_by(step):  # most events print no old status
            mismatches.setdefault("status", step.get_change("status")[0])
        return [
            Gap(
                date=date,
                field=field,
                known=_format_value(known.get(field)),
                found=_format_value(old),
            )
            for field, old in mismatches.items()
        ]

    def _record_mail(self, step: ReplayStep) -> None:
        mail, key = step.mail, step.mail.key or ""
        for field, old, new, _ in step.changes:
            if field == "key" and old and new:
                self.keys.update(dict.fromkeys((old, new)))
        if key not in self.keys or not self.key or mail.event == "moved":
            self.key = key  # a mail under a former key was only delayed
        self.keys[key] = None
        self.first_date = self.first_date or mail.date
        self.last_date = mail.date or self.last_date
        self._roots.add(mail.created)
        self.undated_count += mail.date is None
        self.truncated_count += mail.truncated
        self.deleted |= mail.event == "deleted"

    def _infer_status_changes(self, step: ReplayStep) -> list[ChangeFact]:
        mail = step.mail
        if mail.event == "deleted":
            return [ChangeFact("status", None, "Deleted", True)]
        is_new = mail.event == "created" and not self.saw_creation
        if is_new:
            self.saw_creation, self.created = True, mail.date
        if is_new and "status" not in self.values:
            self.values.setdefault("resolution", None)
            self.resolution.is_done = False
        elif mail.event != "work_stopped":
            return []
        if any(field == "status" for field, *_ in step.changes):
            return []
        status = self._context.get_initial_status(get_project_key(mail.key or ""))
        return [ChangeFact("status", None, status, True)]

    def _apply_step(self, step: ReplayStep, gaps: list[Gap]) -> list[ChangeFact]:
        implied = self._infer_status_changes(step)
        if gaps and any(gap.field == "status" for gap in gaps):
            self.values.pop("status", None)  # so that it is not reported as the old value
        for field in _LIST_FIELDS.intersection(map(_get_field, step.changes), self.values):
            self.values[field] = step.apply_changes(field, self.values[field])
            if step.may_be_truncated(field):
                del self.values[field]
        return self._apply_changes([*implied, *step.changes], step.mail)

    def _apply_changes(self, changes: list[ChangeFact], mail: SnapshotRow) -> list[ChangeFact]:
        applied = []
        for field, old, new, inferred in changes:
            is_blank = new is None and (old is None or field not in LISTS)
            if is_blank and mail.truncated and not inferred:
                self.values.pop(field, None)  # it changed, and the new value was truncated
            elif field in SCALARS:
                old = self.values.get(field) if inferred else old
                self._set_field(field, new, inferred)
            applied.append(ChangeFact(field, old, new, inferred))
        return applied

    def _set_field(self, field: str, value: object, inferred: bool) -> None:
        self.values[field] = value
        (self.inferred.add if inferred else self.inferred.discard)(field)

    def _update_resolution(self, step: ReplayStep) -> list[ChangeFact]:
        """Update `resolution`. A reopening clears the field, even if the mail omits that."""
        self.resolution.apply_step(step)
        reopens = self.resolution.is_done is False and step.get_change("status")[1]
        if reopens and self.values.get("resolution") and not step.get_change("resolution")[1]:
            return self._apply_changes([ChangeFact("resolution", None, None, True)], step.mail)
        return []

    def _apply_issue_block(self, step: ReplayStep, lookahead: list[ReplayStep]) -> list[ChangeFact]:
        """Apply the issue block. Return its differences, which are changes without a mail."""
        changes: list[ChangeFact] = []
        block = get_block_fields(step.mail, lookahead)
        if not step.renamed and block.items() <= self.values.items():  # as in most mail
            block = {field: block[field] for field in self.inferred if field in block}
        changed = set(map(_get_field, step.changes)) if block else ()
        for field, value in block.items():
            is_known, known = field in self.values, self.values.get(field)
            if is_known and known == value and field not in self.inferred and not step.renamed:
                continue
            if field in changed and field in SCALARS and is_known:
                continue
            if is_known and known != value and field not in changed:
                changes += _infer_changes(field, known, value)
            is_default = field == "priority" and value == DEFAULT_PRIORITY
            is_unconfirmed = known != value or field in self.inferred
            is_inferred = is_default and is_unconfirmed and not step.mail.priority
            self._set_field(field, value, is_inferred or field in step.renamed)
        return changes

    def is_complete_until(self, time: datetime) -> bool:
        """Return whether the archive has all mail from the issue's creation to `time`."""
        if self.created is None or self.created > time:
            return False
        return not any(self.describe_holes(self.created, time))

    def iter_notes(self) -> Iterator[str]:
        """Yield each reason why the history is incomplete."""
        if not self.saw_creation:
            yield "The issue was created before its first mail here."
        if self.undated_count:
            yield (
                f"Mail without a date ({self.undated_count}) comes last, in the order it was read. "
                "If a page lists the newest first, the state is not the latest."
            )
        if self.truncated_count:
            yield f"Mail that is cut short ({self.truncated_count}) may have told of more changes."
        if self.gaps:
            cause = "missing or out of order" if self.undated_count else "missing"
            fields = ", ".join(dict.fromkeys(gap.field for gap in self.gaps))
            yield f"Mail is {cause}: a change does not start from the last known {fields}."
        if self.first_date:
            has_ended = self.resolution.is_done or self.deleted
            yield from self.describe_holes(self.first_date, self.last_date if has_ended else None)

    def describe_holes(self, start: datetime, end: datetime | None) -> Iterator[str]:
        """Yield a sentence for each interval of missing mail between `start` and `end`."""
        project, holes = self._project or get_project_key(self.key), self._context.holes
        last_month = to_month_index(end) if end else None
        for months in holes.find_month_holes(project, to_month_index(start), last_month):
            yield months.describe(project)
        for days in holes.find_mail_holes(project, start, end):
            yield days.describe()


def _infer_changes(field: str, known: Any, value: Any) -> list[ChangeFact]:
    if field not in LISTS:
        return [ChangeFact(field, known, value, True)]
    before, after = set(known), set(value)
    removed = [ChangeFact(field, old, None, True) for old in known if old not in after]
    return removed + [ChangeFact(field, None, new, True) for new in value if new not in before]
