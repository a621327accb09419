"""Extraction of issue fields, changes, comments and worklogs from JIRA and Bugzilla mail."""

import zlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from asfmail.facts.code_hosts import COMMENT_ACTIONS
from asfmail.records import BugzillaNotification, Change, IssueFields, JiraNotification, Mail
from asfmail.utils.patterns import pattern
from asfmail.utils.times import to_utc

# From JIRA 5.2 on, the issue's id and creation time start both the synthetic root and the mail's
# id: <JIRA.12345.1700000000000@host>, <JIRA.12345.1700000000000.678.1700000999123@host>
_CREATED = pattern(r"<?JIRA\.[0-9]{1,19}+\.([0-9]{12,13}+)[.@]")
# Before, the root is the id of the Created mail, which ends in the time of its sending. A counter
# may come first, even without a dot: <678.1150000999123.JavaMail.jira@host>,
# <678.91.1150000999123.JavaMail.jira@host>, <678.911150000999123.JavaMail.jira@host>
_SENT = pattern(r"<?-?[0-9]{1,10}+\.(?:[0-9]{1,10}\.?)??([0-9]{13})\.JavaMail\.")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MIN_TIME = datetime(1995, 1, 1, tzinfo=UTC)
"""Issues that were imported from other trackers are older than JIRA."""
_MAX_SKEW = timedelta(hours=1)

SCALARS = ("summary", "issue_type", "status", "resolution", "priority", "reporter", "assignee")
LISTS = ("labels", "sprints", "components", "fix_versions", "affects_versions")

type TrackerRecord = JiraNotification | BugzillaNotification
_EMPTY_FIELDS = IssueFields()
_LIST_FIELDS = frozenset({*LISTS, "attachments"})


class SnapshotFact(NamedTuple):
    """The issue's fields as one JIRA mail prints them."""

    summary: str | None
    issue_type: str | None
    priority: str | None
    reporter: str | None
    assignee: str | None
    assigned: bool | None
    labels: tuple[str, ...] | None
    sprints: tuple[str, ...] | None
    components: tuple[str, ...] | None
    fix_versions: tuple[str, ...] | None
    affects_versions: tuple[str, ...] | None
    created: datetime | None
    response: int | None
    """The checksum of a person's response, or `None` without one."""


class ChangeFact(NamedTuple):
    """A field's change. A list field has one for each value added or removed."""

    field: str
    old: str | None
    new: str | None
    inferred: bool


class CommentFact(NamedTuple):
    group: str
    """The grouping key: equal for the comments of one issue."""
    comment_id: int | None
    body: str | None
    previous_body: str | None
    edited: bool
    url: str | None
    repository: str | None = None
    """This and the next two locate a GitHub comment. They are `None` for a tracker's."""
    number: int | None = None
    path: str | None = None


class WorklogFact(NamedTuple):
    worklog_id: int | None
    author: str | None
    started: datetime | None
    time_spent: timedelta | None
    description: str | None


def extract_snapshot(record: JiraNotification) -> SnapshotFact:
    fields = record.issue or _EMPTY_FIELDS
    is_unknown = record.assigned is None and not record.assignee
    assignee = fields.assignee if is_unknown else record.assignee
    response = _get_response(record)
    return SnapshotFact(
        summary=record.summary,
        issue_type=fields.issue_type,
        priority=fields.priority,
        reporter=fields.reporter,
        assignee=assignee,
        assigned=True if assignee else record.assigned,
        labels=fields.labels if record.labels is None else record.labels,
        sprints=record.sprints,
        components=fields.components,
        fix_versions=fields.fix_versions,
        affects_versions=fields.affects_versions,
        created=_parse_creation_time(record.mail),
        response=None if response is None else compute_crc32(response),
    )


def extract_changes(record: TrackerRecord) -> Iterator[ChangeFact]:
    if record.kind == "jira":
        yield from _infer_changes(record)
    for change in record.changes:
        for old, new in _get_value_pairs(change) or ([(None, None)] if record.truncated else []):
            yield ChangeFact(change.field, old, new, False)


def extract_comments(record: TrackerRecord, mail_id: str) -> tuple[CommentFact, ...]:
    comment = record.comment
    if comment is None or record.event == "comment_deleted":
        return ()
    if record.kind == "jira" and record.github and record.github.action in COMMENT_ACTIONS:
        return ()  # its row comes from the GitHub activity
    issue = record.key if record.kind == "jira" else record.bug_id
    fact = CommentFact(
        group=str(issue or mail_id),
        comment_id=comment.id,
        body=comment.body,
        previous_body=comment.previous_body,
        edited=record.event == "comment_edited",
        url=record.url,
    )
    return (fact,)


def extract_worklogs(record: JiraNotification) -> tuple[WorklogFact, ...]:
    if (log := record.worklog) is None:
        return ()
    return (WorklogFact(log.id, log.author, to_utc(log.started), log.time_spent, log.description),)


def _parse_creation_time(mail: Mail) -> datetime | None:
    """Return the issue's creation time, to the second, from the message ids of a JIRA mail.

    Mail from before 2013 has no root if the Created mail went to another list, as for a moved
    issue. In mail of 2012, most issues from before mid-2010 have none either. A root that is over
    an hour later than `mail.date` is ignored.
    """
    root, id = mail.in_reply_to or "", mail.message_id or ""
    # Other programs use JavaMail too, so the root counts only if JIRA made the mail's id as well.
    match = _CREATED.match(root) or _CREATED.match(id) or (_SENT.match(id) and _SENT.match(root))
    if not match:
        return None
    time, sent = _EPOCH + timedelta(seconds=int(match[1]) // 1000), to_utc(mail.date)
    return time if time >= _MIN_TIME and (sent is None or time - sent <= _MAX_SKEW) else None


def compute_crc32(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def _get_response(record: JiraNotification) -> str | None:
    """Return a person's comment, `""` for a resolution without one, or else `None`.

    A login or an author behind a bot may be the reporter, so only JIRA accounts count.
    """
    if record.person is None or record.person != record.actor:
        return None
    if record.comment and record.event not in ("created", "comment_edited", "comment_deleted"):
        return record.comment.body or ""
    is_resolved = any(change.field == "resolution" and change.new for change in record.changes)
    return "" if is_resolved or record.event == "resolved" else None


def _infer_changes(record: JiraNotification) -> Iterator[ChangeFact]:
    if record.status is None and record.event != "reopened":
        return
    changed_fields = {change.field for change in record.changes}
    if record.status is not None and "status" not in changed_fields:
        yield ChangeFact("status", None, record.status, True)
    if record.event == "reopened" and "resolution" not in changed_fields:
        yield ChangeFact("resolution", None, None, True)


def _get_value_pairs(change: Change) -> list[tuple[str | None, str | None]]:
    if change.added or change.removed or change.field in _LIST_FIELDS:
        return [*((old, None) for old in change.removed), *((None, new) for new in change.added)]
    return [(change.old, change.new)]
