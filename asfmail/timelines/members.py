"""Selection of the mails in the timeline of an issue, pull request or topic, with the reasons."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from asfmail.engine.table import TableReader, match_any, match_prefix
from asfmail.parsers.common.subjects import without_prefixes
from asfmail.tables.builds import BUILDS, BuildRow
from asfmail.tables.commits import COMMITS, CommitRow
from asfmail.tables.github import GITHUB, GitHubRow
from asfmail.tables.github_references import get_short_name
from asfmail.tables.links import LINKS, MIN_HASH_LENGTH, LinkRow, is_same_target
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.pull_requests import PULL_REQUESTS, PullRequestRow
from asfmail.tables.threads import THREADS, ThreadRow
from asfmail.tables.votes.table import VOTES, VoteRow
from asfmail.timelines.references import (
    BugTarget,
    GitHubItemTarget,
    IssueTarget,
    ReviewTarget,
    ThreadsTarget,
    TimelineTarget,
    find_github_targets,
)
from asfmail.utils.patterns import pattern

type TimelineMember = tuple[str, str]
"""A mail id, and the reason for including the mail."""

_MAX_KEYS = 3
"""A thread whose first mail names more issues is a listing, not a discussion of each."""
_SUBJECT_PREFIX_LENGTH = 30
_EVIDENCE_LABELS = {
    "title": "whose title names",
    "commit message": "whose message names",
    "bot": "which a bot reported on",
    "comment": "which a comment links from",
}
"""The label for each kind of link evidence, most direct first."""
_MENTION_REASONS = {
    "commit": "a commit that names",
    "build": "a build that names",
    "review": "a review that names",
    "jira": "mail of another issue that names",
    "github": "GitHub mail that names",
}
_OTHER_ITEM_REASONS = _MENTION_REASONS["jira"], _MENTION_REASONS["github"]
"""A reply to such a mail is about the other item."""
_ROLES = {
    "RESULT": "the result",
    "RESULTS": "the result",
    "CANCEL": "the cancellation",
    "CANCELLED": "the cancellation",
    "CANCELED": "the cancellation",
    "DISCUSS": "the discussion",
    "DISCUSSION": "the discussion",
    "PROPOSAL": "the proposal",
    "VOTE": "the vote",
}
_NON_ALPHANUMERIC = pattern(r"[^a-z0-9]++")


def find_timeline_members(tables: TableReader, target: TimelineTarget) -> dict[str, str]:
    """Return the most direct reason for including each mail, by mail id."""
    members: Iterable[TimelineMember]
    match target:
        case IssueTarget():
            members = _iter_issue_members(tables, target.keys)
        case GitHubItemTarget():
            members = _iter_github_members(tables, target, f"GitHub mail of {target.name}")
        case ReviewTarget():
            members = ((id, f"review mail of {target.name}") for id in target.mails)
        case BugTarget():
            where = match_any(MessageRow.bug_id, target.number)
            ids = tables.select(MESSAGES, MessageRow.id, where=where)
            members = ((id, f"Bugzilla mail of {target.name}") for (id,) in ids)
        case ThreadsTarget():
            return dict(_iter_topic_members(tables, target.ids))
    reasons = dict(reversed(list(members)))
    return dict(_iter_reply_members(tables, reasons)) | reasons


def _iter_reply_members(tables: TableReader, reasons: dict[str, str]) -> Iterator[TimelineMember]:
    """Yield people's replies on the list to the notifications in `reasons`.

    A reply must keep the subject, since people also reply to a mail to start another topic.
    """
    row = MessageRow
    fields = row.id, row.kind, row.person, row.thread, row.subject
    notifications = tables.select(MESSAGES, *fields, where=match_any(row.id, *reasons))
    parents = {
        (thread, _get_subject_prefix(subject)): reasons[id]
        for id, kind, _, thread, subject in notifications
        if kind != "other" and not reasons[id].startswith(_OTHER_ITEM_REASONS)
    }
    threads = match_any(row.thread, *{thread for thread, _ in parents})
    for id, kind, person, thread, subject in tables.select(MESSAGES, *fields, where=threads):
        is_discussion = kind == "other" and person
        if is_discussion and (reason := parents.get((thread, _get_subject_prefix(subject)))):
            yield id, f"a reply on the list to {reason}"


def _get_subject_prefix(subject: str | None) -> str:
    """Return the start of `subject` without spaces, as mail clients truncate and fold subjects."""
    return "".join(without_prefixes(subject or "").split())[:_SUBJECT_PREFIX_LENGTH]


def find_topic_threads(tables: TableReader, ids: Collection[str]) -> list[ThreadRow]:
    """Return the threads that share a topic with a thread in `ids`, or with its vote's result.

    A vote that was called in a reply can have another topic than the thread that contains it.
    """
    row, mail = ThreadRow, MessageRow
    results = tables.select(VOTES, VoteRow.result, where=match_any(VoteRow.thread, *ids))
    closing = tables.select(MESSAGES, mail.thread, where=match_any(mail.id, *chain(*results)))
    topics = tables.select(THREADS, row.topic, where=match_any(row.id, *ids, *chain(*closing)))
    return list(tables.iter_rows(THREADS, match_any(row.topic, *chain(*topics))))


def _iter_topic_members(tables: TableReader, ids: tuple[str, ...]) -> Iterator[TimelineMember]:
    reasons = dict.fromkeys(ids, "in the thread")
    for thread in find_topic_threads(tables, ids):
        tags = [tag.upper() for tag in thread.tags]
        role = next((f"of {words}" for tag, words in _ROLES.items() if tag in tags), None)
        default = reasons.get(thread.id, "in a thread on the same topic")
        reasons[thread.id] = f"in the thread {role}" if role else default
    return _iter_thread_members(tables, reasons)


def _iter_thread_members(tables: TableReader, reasons: dict[str, str]) -> Iterator[TimelineMember]:
    row = MessageRow
    mails = tables.select(MESSAGES, row.id, row.thread, where=match_any(row.thread, *reasons))
    return ((id, reasons[thread]) for id, thread in mails)


def _iter_issue_members(tables: TableReader, keys: tuple[str, ...]) -> Iterator[TimelineMember]:
    row = MessageRow
    fields = row.id, row.kind, row.key, row.issue_keys, row.thread, row.tags
    mentions = list(tables.select(MESSAGES, *fields, where=match_any(row.issue_keys, *keys)))
    for id, kind, key, *_ in mentions:
        if kind == "jira" and key in keys:
            yield id, f"JIRA mail of {key}"
    links = list(tables.iter_rows(LINKS, match_any(LinkRow.key, *keys)))
    yield from _iter_linked_members(tables, links)
    for (id,) in tables.select(GITHUB, GitHubRow.id, where=match_any(GitHubRow.key, *keys)):
        yield id, f"GitHub mail about {keys[0]}"
    started = {}
    for id, kind, _, named, thread, tags in mentions:
        key = next(candidate for candidate in keys if candidate in (named or ()))
        yield id, f"{_MENTION_REASONS.get(kind, 'names')} {key}"
        is_vote = "VOTE" in map(str.upper, tags or ())
        if kind == "other" and id == thread and len(named or ()) <= _MAX_KEYS and not is_vote:
            started[thread] = f"in a thread whose first mail names {key}"
    yield from _iter_thread_members(tables, started)


def _iter_linked_members(tables: TableReader, links: list[LinkRow]) -> Iterator[TimelineMember]:
    """Yield the mails of the commits and pull requests in `links`."""
    row, commits = CommitRow, defaultdict(list)
    for link in filter(lambda link: link.commit_id, links):
        commits[(link.commit_id or "")[:MIN_HASH_LENGTH]].append(link)
    fields = row.id, row.repository, row.commit_id
    where = match_prefix(row.commit_id, *commits)  # a comment may give only the start of a hash
    for id, repository, commit_id in tables.select(COMMITS, *fields, where=where):
        for link in commits.get((commit_id or "")[:MIN_HASH_LENGTH], ()):
            if is_same_target(link, link._replace(repository=repository, commit_id=commit_id)):
                yield id, f"commit {(commit_id or '')[:10]}, {_describe_evidence(link)}"
    for link in links:
        items = find_github_targets(tables, link.repository, link.number) if link.number else []
        if len(items) == 1:
            reason = f"pull request {items[0].name}, {_describe_evidence(link)}"
            yield from _iter_github_members(tables, items[0], reason)


def _describe_evidence(link: LinkRow) -> str:
    label = next(label for kind, label in _EVIDENCE_LABELS.items() if kind in link.evidence)
    if link.number and label == _EVIDENCE_LABELS["commit message"]:
        label = "whose commit names"
    return f"{label} {link.key}"


def _iter_github_members(
    tables: TableReader, item: GitHubItemTarget, reason: str
) -> Iterator[TimelineMember]:
    yield from ((id, reason) for id in item.mails)
    fields = PullRequestRow.repository, PullRequestRow.merge_evidence
    where = match_any(PullRequestRow.number, item.number)
    for repository, merge in tables.select(PULL_REQUESTS, *fields, where=where):
        if merge and repository == item.repository:
            yield merge, f"the commit that merges {item.name}"
    where = match_any(CommitRow.pull_requests, item.number)
    for id, repository in tables.select(COMMITS, CommitRow.id, CommitRow.repository, where=where):
        if get_short_name(repository) == get_short_name(item.repository):
            yield id, f"a commit whose message names {item.name}"
    # Jenkins names a job's repository, if at all, as a part of the job's name.
    name = _normalize_job_name(get_short_name(item.repository))
    where = match_any(BuildRow.branch, f"PR-{item.number}")
    for id, job in tables.select(BUILDS, BuildRow.id, BuildRow.job, where=where):
        if name in map(_normalize_job_name, (job or "").split("»")[-2:-1]):
            yield id, f"a build of {item.name}"


def _normalize_job_name(name: str) -> str:
    return _NON_ALPHANUMERIC.sub(" ", name.lower()).strip()
