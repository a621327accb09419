"""Assembly of a timeline or thread: its mails, their order, and their data from other tables."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from asfmail.engine.table import RowFilter, Table, TableReader, match_any
from asfmail.tables.builds import BUILDS, BuildRow
from asfmail.tables.changes import CHANGES, ChangeRow
from asfmail.tables.comments import COMMENTS
from asfmail.tables.commits import COMMITS, CommitRow
from asfmail.tables.event_merging import is_within_relay_window
from asfmail.tables.github import GITHUB, GitHubRow
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.pull_requests import PULL_REQUESTS, PullRequestRow
from asfmail.tables.reviews import REVIEWS
from asfmail.tables.snapshots import SNAPSHOTS
from asfmail.tables.threads import ThreadRow
from asfmail.tables.votes.ballots import BALLOTS, BallotRow
from asfmail.tables.votes.table import VOTES, VoteRow
from asfmail.timelines.members import find_timeline_members, find_topic_threads
from asfmail.timelines.references import (
    BugTarget,
    GitHubItemTarget,
    IssueTarget,
    ThreadsTarget,
    TimelineTarget,
)

_EVENT_TABLES: dict[str, tuple[Table[Any], ...]] = {
    "jira": (SNAPSHOTS,),
    "github": (GITHUB,),
    "commit": (COMMITS,),
    "build": (BUILDS,),
    "review": (REVIEWS,),
    "bugzilla": (CHANGES, COMMENTS),
}
"""For each event kind, the tables that store an event once, under the id of its first mail."""


class TimelineRow(NamedTuple):
    """A row of `Archive.timeline`."""

    id: str
    date: datetime | None
    kind: str
    person: str | None
    subject: str | None
    text: str | None
    url: str | None
    why: str


class ReplyRow(NamedTuple):
    """A row of `Thread.mails`."""

    id: str
    date: datetime | None
    kind: str
    person: str | None
    subject: str | None
    text: str | None
    url: str | None
    parent: str | None
    depth: int


class TimelineMail(NamedTuple):
    """The columns of `messages` that a timeline or a thread needs."""

    id: str
    date: datetime | None
    kind: str
    person: str | None
    subject: str | None
    text: str | None
    url: str | None
    parent: str | None
    actor: str | None
    event: str | None
    key: str | None
    lists: tuple[str, ...]
    repository: str | None
    number: int | None
    truncated: bool

    @property
    def event_kind(self) -> str:
        """The kind of the event, which for a JIRA bot's mail is that of what it relays."""
        if self.kind == "jira" and (self.number or self.repository):
            return "github" if self.number else "commit"
        return self.kind


def _load_mails(tables: TableReader, where: RowFilter) -> list[TimelineMail]:
    fields = (getattr(MessageRow, name) for name in TimelineMail._fields)
    return list(map(TimelineMail._make, tables.select(MESSAGES, *fields, where=where)))


def drop_repeated_events(tables: TableReader, mails: list[TimelineMail]) -> list[TimelineMail]:
    """Return `mails` without those that repeat an event which an earlier one reported.

    A repeat has no row in the event's table. Neither has a mail without an event, such as one on a
    deleted branch. So a repeat must also follow a first report that came by another route.
    """
    by_kind = defaultdict(list)
    for mail in mails:
        by_kind[mail.event_kind].append(mail)
    repeats: set[str] = set()
    for kind in by_kind.keys() & _EVENT_TABLES.keys():
        ids, first_ids = [mail.id for mail in by_kind[kind]], set[str]()
        for table in _EVENT_TABLES[kind]:
            rows = tables.select(table, table.row.id, where=match_any(table.row.id, *ids))
            first_ids.update(id for (id,) in rows)
        latest: dict[object, datetime | None] = {}
        for mail in by_kind[kind]:
            route = mail.kind, mail.key if mail.kind == "jira" else None, mail.lists
            if mail.id in first_ids:
                latest[route] = mail.date
            elif any(
                key != route and is_within_relay_window(date, mail.date)
                for key, date in latest.items()
            ):
                repeats.add(mail.id)
    return [mail for mail in mails if mail.id not in repeats]


def _iter_reply_tree(mails: list[TimelineMail], root_id: str) -> Iterator[tuple[TimelineMail, int]]:
    """Yield each mail of a thread with its depth, depth first, with the oldest reply first.

    A mail whose parent is not in the archive becomes a child of `root_id`.
    """
    unvisited, replies = {mail.id: mail for mail in mails}, defaultdict(list)
    for mail in mails:
        replies[mail.parent if mail.parent in unvisited else root_id].append(mail)
    # Mails in a reply cycle are unreachable from the root, so every mail is also a start node.
    stack = [*((mail, 1) for mail in reversed(mails)), (unvisited[root_id], 0)]
    while stack:
        mail, depth = stack.pop()
        if unvisited.pop(mail.id, None):
            yield mail, depth
            stack += ((reply, depth + 1) for reply in reversed(replies[mail.id]))


class TimelineEntry(NamedTuple):
    """A mail in a timeline, with its data from other tables."""

    mail: TimelineMail
    reason: str
    depth: int
    changes: list[ChangeRow]
    ballot: BallotRow | None
    event: str | None
    """The event that a notification reports, such as `merged` or `build 6: failure`."""

    def to_row[Row: (TimelineRow, ReplyRow)](self, row_type: type[Row]) -> Row:
        """Return a `row_type` whose fields are filled by name."""
        values = self.mail._asdict() | {"why": self.reason, "depth": self.depth}
        return row_type._make(values[name] for name in row_type._fields)


class MailTimeline(NamedTuple):
    """The mails about one target."""

    title: str
    entries: list[TimelineEntry]
    threads: list[ThreadRow]
    """All threads of the topic, if the target is a thread."""
    votes: list[VoteRow]
    """The votes in those threads."""
    issue: IssueTarget | None = None
    state: str | None = None
    """The state of the pull request, if the target is one."""

    def to_timeline_rows(self) -> list[TimelineRow]:
        return [entry.to_row(TimelineRow) for entry in self.entries]

    def to_reply_rows(self) -> list[ReplyRow]:
        return [entry.to_row(ReplyRow) for entry in self.entries]


def build_timeline(tables: TableReader, target: TimelineTarget) -> MailTimeline:
    reasons = find_timeline_members(tables, target)
    mails = drop_repeated_events(tables, _load_mails(tables, match_any(MessageRow.id, *reasons)))
    entries = _build_entries(tables, [(mail, reasons[mail.id], 0) for mail in mails])
    if isinstance(target, ThreadsTarget):
        return MailTimeline(_get_title(mails[0]), entries, *_load_topic(tables, target.ids))
    if isinstance(target, BugTarget):
        return MailTimeline(target.name, entries, [], [])
    name = target.keys[0] if isinstance(target, IssueTarget) else target.name
    issue = target if isinstance(target, IssueTarget) else None
    title = f"{name}: {target.title}" if target.title else name
    return MailTimeline(title, entries, [], [], issue, _find_pull_request_state(tables, target))


def _find_pull_request_state(tables: TableReader, target: TimelineTarget) -> str | None:
    if not isinstance(target, GitHubItemTarget):
        return None
    pulls = tables.iter_rows(PULL_REQUESTS, match_any(PullRequestRow.number, target.number))
    pull = next((row for row in pulls if row.repository == target.repository), None)
    is_uncertain = pull and pull.state == "closed" and not pull.complete
    return "closed, perhaps by a merge" if is_uncertain else pull.state if pull else None


def build_thread_timeline(tables: TableReader, ids: tuple[str, ...]) -> MailTimeline:
    """Return the mails of the threads `ids`, thread by thread, in reply order."""
    members = []
    for id in ids:
        mails = _load_mails(tables, match_any(MessageRow.thread, id))
        members += [(mail, "", depth) for mail, depth in _iter_reply_tree(mails, id)]
    entries = _build_entries(tables, members)
    return MailTimeline(_get_title(entries[0].mail), entries, *_load_topic(tables, ids))


def _get_title(mail: TimelineMail) -> str:
    return mail.subject or "(no subject)"


def _build_entries(
    tables: TableReader, members: list[tuple[TimelineMail, str, int]]
) -> list[TimelineEntry]:
    tracked = (mail.id for mail, *_ in members if mail.kind in ("jira", "bugzilla"))
    changes = defaultdict(list)
    for change in tables.iter_rows(CHANGES, match_any(ChangeRow.id, *tracked)):
        changes[change.id].append(change)
    where = match_any(BallotRow.id, *(mail.id for mail, *_ in members if mail.kind == "other"))
    ballots = {ballot.id: ballot for ballot in tables.iter_rows(BALLOTS, where)}
    events = _describe_events(tables, [mail for mail, *_ in members if mail.kind != "other"])
    return [
        TimelineEntry(
            mail, reason, depth, changes[mail.id], ballots.get(mail.id), events.get(mail.id)
        )
        for mail, reason, depth in members
    ]


def _describe_events(tables: TableReader, mails: list[TimelineMail]) -> dict[str, str]:
    """Return each notification's event by mail id. A JIRA bot's mail has the relayed event."""
    events, ids = {mail.id: mail.event for mail in mails if mail.event}, [mail.id for mail in mails]
    where = match_any(GitHubRow.id, *ids)
    events.update(tables.select(GITHUB, GitHubRow.id, GitHubRow.action, where=where))
    events = {id: event.replace("_", " ") for id, event in events.items()}
    for commit in tables.iter_rows(COMMITS, match_any(CommitRow.id, *ids)):
        events[commit.id] = f"committed to {commit.branch}" if commit.branch else "committed"
    for build in tables.iter_rows(BUILDS, match_any(BuildRow.id, *ids)):
        events[build.id] = f"build {build.job or build.system}: {build.result or 'no known result'}"
    return events


def _load_topic(tables: TableReader, ids: tuple[str, ...]) -> tuple[list[ThreadRow], list[VoteRow]]:
    threads = find_topic_threads(tables, ids)
    where = match_any(VoteRow.thread, *(row.id for row in threads))
    return threads, list(tables.iter_rows(VOTES, where))
