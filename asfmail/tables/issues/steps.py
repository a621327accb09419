"""The input of a replay: an issue's JIRA or Bugzilla mails, ordered and normalized as steps."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import Any, NamedTuple

from asfmail.facts.keys import get_project_key
from asfmail.facts.tracker import LISTS, SCALARS, ChangeFact
from asfmail.tables.snapshots import SnapshotRow
from asfmail.utils.patterns import pattern

DEFAULT_PRIORITY = "Major"
_DEFAULT_PRIORITY_PRINTED_SINCE = datetime(2018, 2, 1, tzinfo=UTC)
"""By then ASF ran Jira 7.6, whose issue block prints every priority."""
_MAX_SEND_DELAY = timedelta(minutes=10)
"""JIRA fills in the issue block when it sends a mail, up to this long after the event."""
_MAX_LOOKAHEAD = 20
_VERSION_FIELDS = ("fix_versions", "affects_versions")
# DO NOT REPLY [Bug 12345] New:  -    Dam leaks
_BUG_SUBJECT_PREFIX = pattern(r"\[Bug [0-9]++\](?: New:)?(?:\s++-\s)?")
_BLOCK_FIELDS = tuple(name for name in (*SCALARS, *LISTS) if name in SnapshotRow._fields)
_get_block_values = attrgetter(*_BLOCK_FIELDS)


class ReplayStep(NamedTuple):
    """A row of `snapshots`, with the rows of `changes` that have its id."""

    mail: SnapshotRow
    changes: Sequence[ChangeFact]
    renamed: tuple[str, ...] = ()
    """The fields in which a version was replaced by its current name."""

    def get_list(self, field: str) -> tuple[str, ...] | None:
        """Return the values of the list field `field`, or `None` if the mail omits it."""
        values: tuple[str, ...] | None = getattr(self.mail, field)
        return values

    def get_change(self, field: str) -> tuple[str | None, str | None]:
        """Return the old and the new value of the scalar field `field`."""
        for name, old, new, _ in self.changes:
            if name == field:
                return old, new
        return None, None

    def may_be_truncated(self, field: str) -> bool:
        """Return whether the change of `field` may be truncated, as after its `(was: 1.4)`."""
        may_lack_list = self.mail.truncated and self.get_list(field) is None
        return may_lack_list and self.changes[-1].field == field

    def apply_changes(
        self, field: str, values: Iterable[str], *, undo: bool = False
    ) -> tuple[str, ...]:
        """Return the list `values` after this step's changes to `field`, or before with `undo`."""
        changes = (change for change in self.changes if change.field == field)
        pairs = [(new, old) if undo else (old, new) for _, old, new, _ in changes]
        removed = {old for old, _ in pairs}
        kept = (value for value in values if value not in removed)
        return tuple(dict.fromkeys([*kept, *(new for _, new in pairs if new is not None)]))


def order_steps(
    steps: Iterable[ReplayStep], is_consistent: Callable[[ReplayStep], bool]
) -> Iterator[tuple[ReplayStep, list[ReplayStep]]]:
    """Yield each step with its lookahead: the later steps whose changes its issue block may show.

    `steps` is sorted by date. Among equal dates, a step that `is_consistent` goes first.
    """
    queue = deque(steps)
    while queue:
        date = queue[0].mail.date
        next_date = queue[1].mail.date if len(queue) > 1 else None
        if date is None or next_date is None or next_date - date > _MAX_SEND_DELAY:
            yield queue.popleft(), []
            continue
        window = [queue[0]]
        for step in islice(queue, 1, _MAX_LOOKAHEAD):
            if step.mail.date is None or step.mail.date - date > _MAX_SEND_DELAY:
                break
            window.append(step)
        position = 0
        if next_date == date:
            tied = (index for index, step in enumerate(window) if step.mail.date == date)
            position = next((index for index in tied if is_consistent(window[index])), 0)
        del queue[position]
        yield window.pop(position), window


def get_block_fields(mail: SnapshotRow, lookahead: list[ReplayStep]) -> dict[str, Any]:
    """Return the fields of the issue block in `mail`, with the changes in `lookahead` undone."""
    pairs = zip(_BLOCK_FIELDS, _get_block_values(mail), strict=True)
    values = {name: value for name, value in pairs if value is not None}
    if mail.assigned is False:
        values["assignee"] = None
    if has_implicit_priority(mail):
        values["priority"] = DEFAULT_PRIORITY
    if mail.event == "deleted":  # JIRA has emptied the lists by then
        values = {name: value for name, value in values.items() if value != ()}
    for step in reversed(lookahead):
        for field in {name for name, *_ in step.changes} & values.keys():
            old, new = step.get_change(field)
            if field in SCALARS and values[field] == new:
                values[field] = old
            elif field in LISTS and field != "sprints":  # no block prints sprints
                values[field] = step.apply_changes(field, values[field], undo=True)
    return values


def has_implicit_priority(mail: SnapshotRow) -> bool:
    """Return whether `mail` omits the default priority, as old mail and Created mail do."""
    is_complete = mail.fix_versions is not None  # it is printed after the priority
    is_old = not mail.date or mail.date < _DEFAULT_PRIORITY_PRINTED_SINCE
    return mail.priority is None and is_complete and (mail.event == "created" or is_old)


class VersionRenames:
    """Detects renamed versions, such as `0.4` to `0.4.0`, about which JIRA sends no mail."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], datetime] = {}
        self._last: dict[tuple[str, str], datetime] = {}

    def add_versions(self, project: str, names: Iterable[str], date: datetime) -> None:
        """Record that a mail of `date` prints the versions `names`. Call it in date order."""
        for name in names:
            self._first.setdefault((project, name), date)
            self._last[project, name] = date

    def rename_versions(self, step: ReplayStep) -> ReplayStep:
        """Return `step` with the current name of each version."""
        names = self._current_names.get(get_project_key(step.mail.key or ""))
        if not names or names.keys().isdisjoint(filter(None, _list_version_names(step))):
            return step

        def rename_all(values: tuple[str, ...] | None) -> tuple[str, ...] | None:
            return values and tuple(names.get(value, value) for value in values)

        mail = step.mail._replace(
            fix_versions=rename_all(step.mail.fix_versions),
            affects_versions=rename_all(step.mail.affects_versions),
        )
        changes = [*step.changes]
        for index, (field, old, new, inferred) in enumerate(step.changes):
            if field in _VERSION_FIELDS:
                old, new = names.get(old or "", old), names.get(new or "", new)
                changes[index] = ChangeFact(field, old, new, inferred)
        renamed = (name for name in _VERSION_FIELDS if getattr(mail, name) != step.get_list(name))
        return ReplayStep(mail, changes, tuple(renamed))

    @cached_property
    def _current_names(self) -> dict[str, dict[str, str]]:
        """By project, a map from `name` to `name.0` if that first appears after the last `name`."""
        names: dict[str, dict[str, str]] = defaultdict(dict)
        for (project, name), last in self._last.items():
            if last < self._first.get((project, f"{name}.0"), last):
                names[project][name] = f"{name}.0"
        return names


def _list_version_names(step: ReplayStep) -> list[str | None]:
    names: list[str | None] = [*(step.mail.fix_versions or ()), *(step.mail.affects_versions or ())]
    for field, old, new, _ in step.changes:
        if field in _VERSION_FIELDS:
            names += old, new
    return names


def format_bug_key(number: int | None) -> str:
    return f"Bug {number}"


def parse_bug_summary(subject: str | None) -> str | None:
    """Return the bug's summary from the `subject` of its mail."""
    match = _BUG_SUBJECT_PREFIX.search(subject or "")
    return (" ".join(match.string[match.end() :].split()) or None) if match else None


def build_bug_change(field: str, old: str | None, new: str | None, inferred: bool) -> ChangeFact:
    """Return a `ChangeFact` with `None` for `---`, Bugzilla's placeholder for an empty field."""
    old, new = (None if value == "---" else value for value in (old, new))
    return ChangeFact(field, old, new, inferred)
