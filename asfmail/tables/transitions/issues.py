"""The transitions of JIRA issues and Bugzilla bugs, derived from their status changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby

from asfmail.engine.table import TableReader, match_any
from asfmail.facts.tracker import ChangeFact
from asfmail.tables.changes import CHANGES, ChangeRow
from asfmail.tables.comments import COMMENTS, CommentRow
from asfmail.tables.issues.state import ResolutionTracker
from asfmail.tables.issues.steps import (
    ReplayStep,
    build_bug_change,
    format_bug_key,
    order_steps,
    parse_bug_summary,
)
from asfmail.tables.issues.table import CREATED_COLUMN, ISSUES, IssueRow
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.snapshots import BLANK_SNAPSHOT, SNAPSHOTS, SnapshotRow
from asfmail.tables.transitions.rows import ItemAction, TransitionRow, derive_transitions


def get_current_keys(tables: TableReader) -> dict[str | None, str]:
    """Return a map from each current or former issue key to the current key."""
    issues = tables.select(ISSUES, IssueRow.key, IssueRow.former_keys)
    return {alias: key for key, former_keys in issues for alias in (key, *former_keys)}


def format_issue_url(key: str | None) -> str:
    return f"https://issues.apache.org/jira/browse/{key}"


def iter_jira_transitions(tables: TableReader) -> Iterator[TransitionRow]:
    """Yield JIRA's transitions. First responses and inferred openings come from `issues`."""
    row, keys, changes = IssueRow, get_current_keys(tables), _read_status_changes(tables)
    fields = row.key, row.summary, row.created, row.inferred, row.first_response
    titles, roots, responses = {}, {}, {}
    for key, title, created, inferred, response in tables.select(ISSUES, *fields):
        titles[key], responses[key] = title, response
        if CREATED_COLUMN in inferred:
            roots[key] = created

    def iter_steps() -> Iterator[ReplayStep]:
        mail = SnapshotRow
        fields = mail.id, mail.date, mail.key, mail.person, mail.person_id, mail.event
        rows = tables.select(SNAPSHOTS, *fields, mail.truncated)
        for id, date, printed, person, person_id, event, truncated in rows:
            key = keys.get(printed)
            is_needed = id in changes or event in ("created", "deleted") or key in roots
            if key and (is_needed or (date and date == responses.get(key))):
                snapshot = _build_snapshot(
                    id, date, key, person, person_id, event, truncated=truncated
                )
                yield ReplayStep(snapshot, changes.pop(id, ()))

    for step, actions in _replay_steps(iter_steps()):
        mail, key = step.mail, step.mail.key or ""
        if key in roots:
            actions.insert(0, ItemAction(mail.id, roots.pop(key), None, None, key, "opened", True))
        is_response = mail.person and mail.date and mail.event != "created"
        if is_response and mail.date == responses.get(key):
            actions.append(_build_action(mail, "answered"))
            del responses[key]
        for action in actions:
            transition = "jira", key, action.action, action.inferred
            yield TransitionRow(*action[:4], *transition, titles[key], format_issue_url(key))


def iter_bugzilla_transitions(tables: TableReader) -> Iterator[TransitionRow]:
    """Yield the transitions of Bugzilla's bugs."""
    row, is_bugzilla = MessageRow, match_any(CommentRow.kind, "bugzilla")
    urls = dict(tables.select(COMMENTS, CommentRow.id, CommentRow.url, where=is_bugzilla))
    changes = _read_status_changes(tables, is_bugzilla=True)
    fields = row.id, row.date, row.bug_id, row.person, row.person_id, row.event, row.subject
    rows = tables.select(MESSAGES, *fields, where=match_any(row.kind, "bugzilla"))
    mails = (
        _build_snapshot(
            id, date, format_bug_key(bug), person, person_id, event, parse_bug_summary(subject)
        )
        for id, date, bug, person, person_id, event, subject in rows
        if bug
    )
    steps = (ReplayStep(mail, changes.get(mail.id, ())) for mail in mails)

    def iter_actions() -> Iterator[ItemAction]:
        for (mail, *_), transitions in _replay_steps(steps):
            yield from transitions
            action = _build_action(mail, "commented" if mail.id in urls else "updated")
            page = (urls.get(mail.id) or "").partition("#")[0]
            yield action._replace(title=mail.summary, url=page or None)

    return derive_transitions("bugzilla", iter_actions())


def _build_snapshot(
    id: str,
    date: datetime | None,
    key: str,
    person: str | None,
    person_id: str | None,
    event: str | None,
    summary: str | None = None,
    truncated: bool = False,
) -> SnapshotRow:
    """Return a `SnapshotRow` with only the fields for `ResolutionTracker` and `ItemAction`."""
    return BLANK_SNAPSHOT._replace(
        id=id,
        date=date,
        key=key,
        person=person,
        person_id=person_id,
        event=event or "updated",
        summary=summary,
        truncated=truncated,
    )


def _read_status_changes(
    tables: TableReader, is_bugzilla: bool = False
) -> dict[str, tuple[ChangeFact, ...]]:
    """Return each mail's changes of status and resolution, by the mail's id."""
    row, by_mail = ChangeRow, dict[str, tuple[ChangeFact, ...]]()
    interned: dict[tuple[ChangeFact, ...], tuple[ChangeFact, ...]] = {}
    fields = row.id, row.bug_id, row.field, row.old, row.new
    where = match_any(row.field, "status", "resolution")
    for id, bug, field, old, new in tables.select(CHANGES, *fields, where=where):
        if (bug is not None) == is_bugzilla:
            change = (build_bug_change if is_bugzilla else ChangeFact)(field, old, new, False)
            changes = (*by_mail.get(id, ()), change)
            by_mail[id] = interned.setdefault(changes, changes)
    return by_mail


def _replay_steps(steps: Iterable[ReplayStep]) -> Iterator[tuple[ReplayStep, list[ItemAction]]]:
    """Yield each step with its transitions. `steps` covers all issues and is sorted by date."""
    states: dict[str | None, ResolutionTracker] = defaultdict(ResolutionTracker)
    created: set[str | None] = set()
    for _, tied in groupby(steps, lambda step: step.mail.date):
        ordered = order_steps(tied, lambda step: not states[step.mail.key].is_contradicted_by(step))
        for step, _ in ordered:
            mail, state, actions = step.mail, states[step.mail.key], []
            if mail.event == "created" and mail.key not in created:
                created.add(mail.key)
                state.is_done = bool(state.is_done)
                actions.append(_build_action(mail, "opened"))
            actions += _apply_step(state, step)
            actions += [_build_action(mail, "deleted")] if mail.event == "deleted" else []
            yield step, actions


def _apply_step(state: ResolutionTracker, step: ReplayStep) -> Iterator[ItemAction]:
    """Apply `step` to `state` and yield its transition, after any that a missing mail implies."""
    known = state.is_done
    transition = state.apply_step(step)
    was_done = state.is_done if transition is None else transition == "reopened"
    inferred = _build_action(step.mail._replace(person=None, person_id=None), "", inferred=True)
    if known and was_done is False:
        yield inferred._replace(action="reopened")
    elif was_done and not known and (known is False or transition is None):
        yield inferred._replace(action="closed")
    if transition:
        yield _build_action(step.mail, transition)


def _build_action(mail: SnapshotRow, action: str, inferred: bool = False) -> ItemAction:
    key = mail.key or ""
    return ItemAction(mail.id, mail.date, mail.person, mail.person_id, key, action, inferred)
