"""Reconstruction of a JIRA issue's or Bugzilla bug's history from the tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any

lazy import numpy as np
lazy import pyarrow as pa

from asfmail.engine.table import Table, TableReader
from asfmail.errors import NotFoundError
from asfmail.facts.keys import get_project_key
from asfmail.facts.tracker import ChangeFact
from asfmail.storage.conversion import cast_to_schema, to_python, to_rows
from asfmail.storage.schemas import get_field_name, get_schema
from asfmail.tables.changes import CHANGES, ChangeRow
from asfmail.tables.comments import COMMENTS, CommentRow
from asfmail.tables.issues.context import JiraContext, build_jira_context
from asfmail.tables.issues.replay import IssueReplay
from asfmail.tables.issues.responses import find_first_response
from asfmail.tables.issues.state import Link
from asfmail.tables.issues.steps import (
    ReplayStep,
    build_bug_change,
    format_bug_key,
    parse_bug_summary,
)
from asfmail.tables.issues.table import ISSUES, IssueRow
from asfmail.tables.links import LINKS, LinkRow
from asfmail.tables.mail_index import CrossListDuplicates
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.snapshots import BLANK_SNAPSHOT, SNAPSHOTS, SnapshotRow
from asfmail.timelines.history import IssueHistory, replay_events
from asfmail.utils.patterns import pattern

_PROJECT = "Bugzilla"
# 12345  |  Bug 12345  |  #12345
_BUG_REFERENCE = pattern(r"(?i)(?:bug\s?)?#?([0-9]{1,18}+)")


class ColumnIndex[Row: tuple[Any, ...]]:
    """An index of one column. It caches the parts that it reads, so a full scan is linear."""

    def __init__(self, tables: TableReader, table: Table[Row], field: str | int | None) -> None:
        self._stored, self._row = tables.get_row_source(table), table.row
        column = self._stored.read([get_field_name(table.row, field)]).column(0)
        encoded = column.cast(pa.large_string()).combine_chunks().dictionary_encode()
        codes = np.asarray(encoded.indices.fill_null(-1))
        self._codes = {key: code for code, key in enumerate(to_python(encoded.dictionary, str))}
        self._positions = np.argsort(codes, kind="stable")
        self._starts = np.searchsorted(codes[self._positions], np.arange(len(self._codes) + 1))
        self._parts: dict[int, pa.Table] = {}

    def find_rows(self, keys: Iterable[str | int]) -> list[Row]:
        """Return the rows that have one of `keys`, in table order."""
        codes = (self._codes[key] for key in map(str, keys) if key in self._codes)
        runs = (self._positions[self._starts[code] : self._starts[code + 1]] for code in codes)
        positions = sorted(position for run in runs for position in run.tolist())
        rows: list[Row] = []
        for number, group in groupby(self._stored.locate_rows(positions), itemgetter(0)):
            offsets = [offset for _, offset in group]
            rows += to_rows(self._load_part(number).take(offsets).columns, self._row)
        return rows

    def _load_part(self, number: int) -> pa.Table:
        if number not in self._parts:
            schema = get_schema(self._row)
            names = [name for name in schema.names if name in self._stored.schema.names]
            part = cast_to_schema(self._stored.read_part(number, names), schema)
            self._parts[number] = part.combine_chunks()
        return self._parts[number]


def parse_bug_number(name: object) -> int | None:
    """Return the bug number in `name`, or `None`."""
    match = _BUG_REFERENCE.fullmatch(str(name).strip())
    return int(match[1]) if match else None


class BugHistoryBuilder:
    """Rebuilds the histories of an archive's bugs."""

    def __init__(self, tables: TableReader) -> None:
        self._tables = tables
        self._messages = ColumnIndex(tables, MESSAGES, MessageRow.bug_id)
        self._changes = ColumnIndex(tables, CHANGES, ChangeRow.bug_id)
        self._comments = ColumnIndex(tables, COMMENTS, CommentRow.bug_id)

    def build_history(self, number: int) -> IssueHistory | None:
        """Return the history of bug `number`, or `None` if it has no mail."""
        steps = list(self._iter_steps(number))
        if not steps:
            return None
        replay = IssueReplay(self._context, _PROJECT)
        events = replay_events(replay, steps)
        responses = {row.id for row in self._comments.find_rows([number]) if row.person}
        resolving = (step.mail for step in steps if step.get_change("resolution")[1] is not None)
        responses |= {mail.id for mail in resolving if mail.person}
        reporter = replay.values.get("reporter")
        mails = [step.mail._replace(reporter=reporter) for step in steps]
        response = find_first_response(mails, responses)
        return IssueHistory(
            key=replay.key,
            keys=(replay.key,),
            created=replay.created,
            resolved=replay.resolution.resolved,
            first_response=response if response and replay.is_complete_until(response) else None,
            reopenings=replay.resolution.reopenings,
            events=events,
            links=(),
            notes=tuple(replay.iter_notes()),
            inferred=events[-1].state.inferred,
        )

    @cached_property
    def _context(self) -> JiraContext:
        """The replay context. It counts all mail, as bug mail is too sparse to show a gap."""
        context = JiraContext()
        dates = self._tables.select(MESSAGES, MessageRow.date)
        for day, count in Counter(date.date() for (date,) in dates if date).items():
            context.holes.add_events(_PROJECT, day, "updated", count)
        return context

    def _iter_steps(self, number: int) -> Iterator[ReplayStep]:
        changes: dict[str, list[ChangeFact]] = defaultdict(list)
        for row in self._changes.find_rows([number]):
            changes[row.id].append(build_bug_change(row.field, row.old, row.new, row.inferred))
        event_ids = changes.keys() | {row.id for row in self._comments.find_rows([number])}
        mails = self._messages.find_rows([number])
        has_summary = any(change.field == "summary" for rows in changes.values() for change in rows)
        # `messages` keeps an event's second mail to another list, which the other tables drop.
        duplicates = CrossListDuplicates()
        for mail in mails:
            is_repeat = duplicates.is_repeat(hash(mail.actor), mail.date, mail.lists)
            if mail.id in event_ids or not is_repeat:
                summary = None if has_summary else parse_bug_summary(mail.subject)
                yield ReplayStep(_build_snapshot(mail, summary), changes.get(mail.id, ()))


def _build_snapshot(mail: MessageRow, summary: str | None) -> SnapshotRow:
    return BLANK_SNAPSHOT._replace(
        id=mail.id,
        date=mail.date,
        key=format_bug_key(mail.bug_id),
        person=mail.person,
        event=mail.event or "updated",
        actor=mail.actor,
        summary=summary,
        truncated=mail.truncated,
    )


class HistoryBuilder:
    """Rebuilds the histories of an archive's issues."""

    def __init__(self, tables: TableReader) -> None:
        self._tables = tables
        self._indexes: dict[str, ColumnIndex[Any]] = {}

    @cached_property
    def context(self) -> JiraContext:
        return build_jira_context(self._tables)

    @cached_property
    def _keys(self) -> dict[str, tuple[str, ...]]:
        """For each current or former key, all keys of its issue."""
        issues = self._tables.select(ISSUES, IssueRow.key, IssueRow.former_keys)
        return {key: keys for keys in ((last, *former) for last, former in issues) for key in keys}

    @cached_property
    def _bugs(self) -> BugHistoryBuilder:
        return BugHistoryBuilder(self._tables)

    def build_history(self, key: str | int) -> IssueHistory:
        number = parse_bug_number(key)
        if number is not None:
            if history := self._bugs.build_history(number):
                return history
            raise NotFoundError(
                f"no Bugzilla mail is about bug {number}; {self._describe_issues()}"
            )
        if keys := self._keys.get(str(key)) or self._keys.get(str(key).strip().upper()):
            return self._build_issue_history(keys)
        raise NotFoundError(f"no JIRA mail is about {key!r}; {self._describe_issues()}")

    def _describe_issues(self) -> str:
        projects = ", ".join(sorted({get_project_key(key) for key in self._keys})) or "no project"
        bugs = {bug for (bug,) in self._tables.select(MESSAGES, MessageRow.bug_id) if bug}
        bug_range = f", and bugs from {min(bugs)} to {max(bugs)}" if bugs else ""
        return f"the archive has issues of {projects}{bug_range}"

    def _find_rows[Row: tuple[Any, ...]](
        self, table: Table[Row], field: str | None, keys: Iterable[str]
    ) -> list[Row]:
        """Return the rows of `table` with one of `keys`. Its index is built on first use."""
        if table.name not in self._indexes:
            self._indexes[table.name] = ColumnIndex(self._tables, table, field)
        return self._indexes[table.name].find_rows(keys)

    def _build_issue_history(self, keys: tuple[str, ...]) -> IssueHistory:
        issue = self._find_rows(ISSUES, IssueRow.key, keys)[0]
        mails = self._find_rows(SNAPSHOTS, SnapshotRow.key, keys)
        by_mail: dict[str, list[ChangeFact]] = defaultdict(list)
        for row in self._find_rows(CHANGES, ChangeRow.key, keys):
            by_mail[row.id].append(ChangeFact(row.field, row.old, row.new, row.inferred))
        replay = IssueReplay(self.context)
        events = replay_events(replay, [ReplayStep(mail, by_mail[mail.id]) for mail in mails])
        return IssueHistory(
            key=replay.key,
            keys=tuple(replay.keys),
            created=issue.created,
            resolved=replay.resolution.resolved,
            first_response=issue.first_response,
            reopenings=replay.resolution.reopenings,
            events=events,
            links=tuple(map(_build_link, self._find_rows(LINKS, LinkRow.key, keys))),
            notes=tuple(replay.iter_notes()),
            inferred=issue.inferred,
        )


def _build_link(row: LinkRow) -> Link:
    return Link(
        target=row.target,
        date=row.date,
        repository=row.repository,
        commit_id=row.commit_id,
        number=row.number,
        url=row.url,
        evidence=row.evidence,
    )
