"""Conversion of one record to its `MailFact`. The tables compute what depends on other mail."""

from datetime import datetime
from typing import NamedTuple

from asfmail.facts.appointments import AppointmentFact, extract_appointments
from asfmail.facts.builds import BuildFact, extract_build
from asfmail.facts.checksums import MessageChecksums
from asfmail.facts.code_hosts import (
    GitHubFact,
    PullAuthorFact,
    ReviewFact,
    extract_github,
    extract_pull_authors,
    extract_review,
)
from asfmail.facts.commits import CommitFact, extract_commit
from asfmail.facts.expectation import expects_answer
from asfmail.facts.identities import extract_identity
from asfmail.facts.keys import LinkedIssueFact, Mention, extract_linked_issues, find_issue_keys
from asfmail.facts.links import LinkFact, extract_links
from asfmail.facts.releases import ReleaseFact, extract_releases
from asfmail.facts.texts import extract_text, is_list_command, may_be_truncated
from asfmail.facts.tracker import (
    ChangeFact,
    CommentFact,
    SnapshotFact,
    WorklogFact,
    compute_crc32,
    extract_changes,
    extract_comments,
    extract_snapshot,
    extract_worklogs,
)
from asfmail.facts.votes import VoteFact, extract_votes
from asfmail.parsers.builds.jenkins import listed_changes
from asfmail.records import Mail, Notification
from asfmail.storage.schemas import Body
from asfmail.utils.list_addresses import is_public_apache_list
from asfmail.utils.patterns import pattern
from asfmail.utils.times import to_utc

# <JIRA.12345.1700000000000.678.1700000999123@host>, <678.1150000999123.JavaMail.jira@host>
_SENT_MILLISECOND = pattern(r"([0-9]{13})(?:@|\.JavaMail\.)")
_MAX_ADDRESS_LENGTH = 320


class Origin(NamedTuple):
    """The source file of a mail and its fingerprint, by which an append skips the file."""

    file: str | None = None
    """The real path; `None` for a stream or a record."""
    stamp: str | None = None
    """A fingerprint of the file's content, the release and the read options."""
    sha256: str | None = None
    """The SHA-256 of the file's content."""


class MailFact(NamedTuple):
    """One copy of a mail. Each other kind of fact is a list in it.

    Exports store these fields, so none may be removed or change its type. A new field,
    here or in a nested fact, is `None` for mail that an earlier release exported.
    """

    id: str
    date: datetime | None
    key: str | None
    person: str | None
    identity: str | None
    list_command: str | None
    """Equal to `id` if the mail is only a subscribe or unsubscribe request."""
    kind: str
    event: str | None
    actor: str | None
    subject: str | None
    list_address: str | None
    message_id: str | None
    in_reply_to: str | None
    references: tuple[str, ...]
    thread_index: str | None
    bug_id: int | None
    tags: tuple[str, ...]
    notice: str | None
    truncated: bool
    warnings: tuple[str, ...]
    body: Body
    text: Body
    description: Body
    """The description of the JIRA issue."""
    mentions: tuple[Mention, ...]
    """The candidate keys in the titles and commit messages that the mail reports."""
    named_keys: tuple[str, ...]
    """The candidate keys in the subject, the sender's text and a build's commits."""
    tie_break: int
    """Orders the mails of one second: Created first, and then by JIRA's millisecond."""
    event_checksum: int | None
    """Equal for a tool's separate mails about one event."""
    path: str | None
    position: int | None
    file: str | None
    stamp: str | None
    first_line_sum: int | None
    head_sum: int | None
    body_sums: bytes | None
    body_length: int | None
    """This and the previous three are the fields of `MessageChecksums`."""
    lacks: str | None
    """The space-separated names of the facts that the release which read it did not store."""
    expects_answer: bool | None
    """`None` unless it is `other` mail by a person."""
    snapshots: tuple[SnapshotFact, ...]
    changes: tuple[ChangeFact, ...]
    comments: tuple[CommentFact, ...]
    worklogs: tuple[WorklogFact, ...]
    commits: tuple[CommitFact, ...]
    github: tuple[GitHubFact, ...]
    pull_authors: tuple[PullAuthorFact, ...]
    reviews: tuple[ReviewFact, ...]
    builds: tuple[BuildFact, ...]
    links: tuple[LinkFact, ...]
    votes: tuple[VoteFact, ...]
    releases: tuple[ReleaseFact, ...]
    appointments: tuple[AppointmentFact, ...]
    linked_issues: tuple[LinkedIssueFact, ...]
    sha256: str | None
    """The SHA-256 of the source file."""
    filters: str | None
    """A line of JSON for each call whose filters it has passed."""
    is_sent_to_public_list: bool | None
    """Whether To or Cc has a public ASF list. `None` with a `list_address`, or without either."""


def extract_mail_fact(
    record: Notification, origin: Origin, checksums: MessageChecksums, bodies: bool, filters: str
) -> MailFact:
    id, mail, source = record.id, record.mail, record.source
    date, event, identity = to_utc(mail.date), _get_event(record), extract_identity(record, id)
    jira = record if record.kind == "jira" else None
    tracker = record if record.kind == "jira" or record.kind == "bugzilla" else None
    other = record if record.kind == "other" else None
    key = jira.key if jira else None
    comments = extract_comments(tracker, id) if tracker else ()
    changes = tuple(extract_changes(tracker)) if tracker else ()
    worklogs = extract_worklogs(jira) if jira else ()
    commits, github, builds = _extract_code_facts(record, key, id)
    reviews = (extract_review(record),) if record.kind == "review" else ()
    items: tuple[CommitFact | GitHubFact | ReviewFact, ...] = (*commits, *github, *reviews)
    text, is_command = extract_text(record), is_list_command(record)
    is_truncated = may_be_truncated(record, text)
    named_keys = [*_find_metadata_keys(record), *find_issue_keys(text, is_truncated)]
    releases = extract_releases(other) if other else ()
    votes = extract_votes(other, text or "") if other else ()
    warning_codes = sorted({warning.code for warning in record.warnings}) if record.warnings else ()
    links = extract_links(record, identity, comments, commits, github) if comments or items else ()
    return MailFact(
        id=id,
        date=date,
        key=key,
        person=record.person,
        identity=identity,
        list_command=id if is_command else None,
        kind=record.kind,
        event=event,
        actor=record.actor,
        subject=mail.subject,
        list_address=mail.list_address,
        message_id=mail.message_id,
        in_reply_to=mail.in_reply_to,
        references=mail.references,
        thread_index=mail.thread_index,
        bug_id=record.bug_id if record.kind == "bugzilla" else None,
        tags=other.tags if other else (),
        notice=other.notice if other else None,
        truncated=record.truncated,
        warnings=tuple(warning_codes),
        body=mail.body if bodies else None,
        text=text if bodies else None,
        description=jira.issue.description if bodies and jira and jira.issue else None,
        mentions=tuple(mention for fact in items for mention in fact.mentions) if items else (),
        named_keys=tuple(dict.fromkeys(named_keys)),
        linked_issues=extract_linked_issues(text, is_truncated),
        tie_break=_compute_tie_break(mail.message_id, event) if date else 0,
        event_checksum=_hash_event(record, changes, worklogs),
        path=source.path if source else None,
        position=source.index if source else None,
        file=origin.file,
        stamp=origin.stamp,
        sha256=origin.sha256,
        filters=filters,
        is_sent_to_public_list=None if mail.list_address else _is_sent_to_public_list(mail),
        first_line_sum=checksums.first_line_sum,
        head_sum=checksums.head_sum,
        body_sums=checksums.body_sums,
        body_length=checksums.body_length,
        lacks=None,
        expects_answer=not is_command and expects_answer(other, text or "", releases)
        if other and other.person
        else None,
        snapshots=(extract_snapshot(jira),) if jira else (),
        changes=changes,
        comments=comments,
        worklogs=worklogs,
        commits=commits,
        github=github,
        pull_authors=extract_pull_authors(record) if github else (),
        reviews=reviews,
        builds=builds,
        votes=votes,
        releases=releases,
        appointments=extract_appointments(other, text or "", votes) if other else (),
        links=tuple(links),
    )


def _is_sent_to_public_list(mail: Mail) -> bool | None:
    addresses = [(entry.address or "")[:_MAX_ADDRESS_LENGTH] for entry in (*mail.to, *mail.cc)]
    return any(map(is_public_apache_list, addresses)) if addresses else None


def _get_event(record: Notification) -> str | None:
    if record.kind == "jira" or record.kind == "bugzilla":
        return record.event
    if record.kind == "github":
        return record.github.action
    return record.review.action if record.kind == "review" else None


def _extract_code_facts(
    record: Notification, key: str | None, id: str
) -> tuple[tuple[CommitFact, ...], tuple[GitHubFact, ...], tuple[BuildFact, ...]]:
    """Return the commits, GitHub activity and builds that `record` reports or a bot relays."""
    if record.kind == "commit":
        return tuple(extract_commit(record, commit, id) for commit in record.commits), (), ()
    if record.kind == "github":
        return (), (extract_github(record, record.github, id),), ()
    if record.kind == "build":
        return (), (), (extract_build(record.build, key, id),)
    if record.kind != "jira":
        return (), (), ()
    return (
        (extract_commit(record, record.commit, id),) if record.commit else (),
        (extract_github(record, record.github, id),) if record.github else (),
        (extract_build(record.build, key, id),) if record.build else (),
    )


def _find_metadata_keys(record: Notification) -> list[str]:
    """Return the candidate keys in the subject and in the commits of a build."""
    subject = record.mail.subject or ""
    is_truncated = subject.endswith(("...", "…")) or (record.truncated and record.kind == "github")
    changes = listed_changes(record.mail.body) if record.kind == "build" else None
    commit_keys = find_issue_keys(changes, may_be_truncated(record, changes))
    return find_issue_keys(subject, is_truncated) + commit_keys


def _compute_tie_break(message_id: str | None, event: str | None) -> int:
    sent = _SENT_MILLISECOND.search(message_id or "")
    return (event != "created") * 10**13 + (int(sent[1]) if sent else 0)


def _hash_event(
    record: Notification, changes: tuple[ChangeFact, ...], worklogs: tuple[WorklogFact, ...]
) -> int | None:
    if record.kind == "review":
        review = record.review
        fields = (review.number, review.patch_set, review.action, review.body, review.scores)
        return compute_crc32(f"{record.actor} {fields} {[c.body for c in review.review_comments]}")
    if record.kind != "jira" and record.kind != "bugzilla":
        return None
    issue = record.key if record.kind == "jira" else record.bug_id
    comment = record.comment and f"{record.comment.id} {record.comment.body}"
    values = "\0".join([f"{change.field}\0{change.old}\0{change.new}" for change in changes])
    return compute_crc32(f"{issue} {record.event} {record.actor} {comment} {values} {worklogs}")
