"""The table `issues`."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

lazy import pyarrow as pa

from asfmail.engine.context import Batches, BuildContext
from asfmail.engine.definitions import define_batch_table, define_nested_table
from asfmail.engine.projection import select_row
from asfmail.engine.scans import map_strings
from asfmail.facts.keys import get_project_key
from asfmail.facts.mail import MailFact
from asfmail.facts.tracker import ChangeFact, SnapshotFact
from asfmail.storage.redaction import IfStandard, Kept, LeftOut, Replaced
from asfmail.storage.schemas import Body, get_field_name
from asfmail.tables.issues.context import JiraContext, build_jira_context
from asfmail.tables.issues.replay import IssueReplay
from asfmail.tables.issues.responses import find_bulk_edits, find_first_response
from asfmail.tables.issues.sprint_intervals import (
    SprintInterval,
    SprintIntervalBuilder,
    has_sprint_change,
)
from asfmail.tables.issues.steps import ReplayStep
from asfmail.tables.people.name_lookup import resolve_jira_names
from asfmail.tables.project_keys import JiraProjects, find_jira_projects
from asfmail.tables.snapshots import SnapshotRow


class IssueRow(NamedTuple):
    """A JIRA issue in its last known state, in key order."""

    key: Kept[str]
    """Its last key."""
    project: Kept[str]
    """The key's prefix."""
    summary: LeftOut[str | None]
    issue_type: IfStandard[str | None]
    status: IfStandard[str | None]
    """Such as `Open` or `Resolved`; `Deleted` once it is."""
    resolution: IfStandard[str | None]
    """Such as `Fixed`."""
    priority: IfStandard[str | None]
    reporter: Replaced[str | None]
    assignee: Replaced[str | None]
    assigned: Kept[bool | None]
    labels: IfStandard[tuple[str, ...] | None]
    sprints: IfStandard[tuple[str, ...] | None]
    components: IfStandard[tuple[str, ...] | None]
    fix_versions: IfStandard[tuple[str, ...] | None]
    affects_versions: IfStandard[tuple[str, ...] | None]
    created: Kept[datetime | None]
    """The date of its Created mail; else the time in JIRA's thread root, which is `inferred`."""
    updated: Kept[datetime | None]
    """The date of its last mail."""
    resolved: Kept[datetime | None]
    """When it was last resolved. Null if it is open again, or if that mail is missing."""
    first_response: Kept[datetime | None]
    """When another person first commented on it or resolved it."""
    reopenings: Kept[int]
    """How often it went from resolved back to work."""
    complete: Kept[bool]
    """No mail about it is visibly missing."""
    deleted: Kept[bool]
    """A mail says that it was deleted."""
    inferred: Kept[tuple[str, ...]]
    """The columns whose value no mail printed."""
    former_keys: Kept[tuple[str, ...]]
    """The keys that it had before it was moved."""
    description: Body
    """Its last text, with the empty lines if its Created mail or its change is there."""
    reporter_id: Replaced[str | None] = None
    """The reporter's row in `people`. Null unless the mail shows one person for that name."""
    assignee_id: Replaced[str | None] = None
    """The assignee's row in `people`, by the same rule."""


CREATED_COLUMN = get_field_name(IssueRow, IssueRow.created)


class ReplayResultRow(NamedTuple):
    """The results of one issue's replay, shared by all tables that need them."""

    key: str
    issue: IssueRow
    sprint_intervals: tuple[SprintInterval, ...]


def _build_batches(context: BuildContext) -> Batches:
    key = partial(_get_sort_key, context.get_cached(find_jira_projects))
    jira = context.get_cached(build_jira_context)
    rows = partial(_replay_issue, jira, find_bulk_edits(context), context.bodies)
    fields = select_row(SnapshotRow), MailFact.changes, SnapshotFact.response, MailFact.description
    return context.map_fact_groups(
        ReplayResultRow, rows, SnapshotFact, *fields, by=MailFact.key, key=key
    )


def _replay_issue(
    jira: JiraContext,
    bulk_ids: set[str],
    has_bodies: bool,
    group: list[tuple[SnapshotRow, tuple[ChangeFact, ...], int | None, str | None]],
) -> Iterator[ReplayResultRow]:
    steps = [ReplayStep(mail, changes) for mail, changes, _, _ in group]
    responses = {mail.id for mail, _, response, _ in group if response is not None} - bulk_ids
    texts = zip(steps, (text for *_, text in group), strict=True)
    description = find_last_description(texts) if has_bodies else None
    replay = IssueReplay(jira)
    builder = SprintIntervalBuilder(replay) if any(map(has_sprint_change, steps)) else None
    for step, _, gaps in replay.apply_steps(steps):
        if builder:
            builder.apply_step(step, gaps)
    intervals = tuple(builder.iter_intervals()) if builder else ()
    response = find_first_response([step.mail for step in steps], responses)
    yield ReplayResultRow(replay.key, _build_row(replay, response, description), intervals)


def find_last_description(mails: Iterable[tuple[ReplayStep, str | None]]) -> str | None:
    """Return the most complete copy of the last description, from steps and their block's text.

    Only the Created mail and a change print a description in full. Later blocks drop its empty
    lines, and a truncated mail may have only a prefix.
    """
    text: str | None = None
    for step, printed in mails:
        old, new = step.get_change("description")
        if new is not None or (old is not None and not step.mail.truncated):
            text = new
        if printed is not None and (text is None or not _is_same_text(printed, text, step)):
            text = printed
    return text


def _is_same_text(printed: str, text: str, step: ReplayStep) -> bool:
    prefix, full_text = "".join(printed.split()), "".join(text.split())
    return full_text.startswith(prefix.rstrip(".…")) if step.mail.truncated else prefix == full_text


def _get_sort_key(projects: JiraProjects, key: str) -> str:
    """Return a string that sorts issues by the project and number of their current key."""
    project, _, number = projects.get_current_key(key).rpartition("-")
    return f"{project} {number:0>12}"


def _build_row(replay: IssueReplay, response: datetime | None, description: str | None) -> IssueRow:
    state, root = replay.get_state(), replay.infer_creation_date()
    return IssueRow(
        key=state.key,
        project=get_project_key(state.key),
        summary=state.summary,
        issue_type=state.issue_type,
        status=state.status,
        resolution=state.resolution,
        priority=state.priority,
        reporter=state.reporter,
        assignee=state.assignee,
        assigned=state.assigned,
        labels=state.labels,
        sprints=state.sprints,
        components=state.components,
        fix_versions=state.fix_versions,
        affects_versions=state.affects_versions,
        created=replay.created or root,
        updated=replay.last_date,
        resolved=replay.resolution.resolved,
        first_response=response if response and replay.is_complete_until(response) else None,
        reopenings=replay.resolution.reopenings,
        complete=not any(replay.iter_notes()),
        deleted=replay.deleted,
        inferred=tuple(sorted([*state.inferred, CREATED_COLUMN])) if root else state.inferred,
        former_keys=tuple(key for key in replay.keys if key != replay.key),
        description=description,
    )


def _add_person_ids(context: BuildContext) -> Batches:
    row = IssueRow
    names = {row.reporter_id: row.reporter, row.assignee_id: row.assignee}
    name_sets = (context.get_distinct_values(_ISSUE_STATES, name) for name in names.values())
    ids = resolve_jira_names(context, set().union(*name_sets))
    for part in context.get_row_source(_ISSUE_STATES).iter_parts():
        columns = dict(zip(part.column_names, part.columns, strict=True))
        for target, name in names.items():
            person_ids = map_strings(part[get_field_name(row, name)], ids.get)
            columns[get_field_name(row, target)] = person_ids
        yield pa.table(columns)


REPLAY_RESULTS = define_batch_table("issue histories", ReplayResultRow, _build_batches)
_ISSUE_STATES = define_nested_table("issue states", IssueRow, REPLAY_RESULTS, ReplayResultRow.issue)
"""The issues before `reporter_id` and `assignee_id` are filled."""
ISSUES = define_batch_table("issues", IssueRow, _add_person_ids)
