"""Resolution of a user's reference to an issue, a bug, a pull request, a review or threads."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from asfmail.engine.table import TableReader, match_any
from asfmail.errors import BadArgumentError, NotFoundError
from asfmail.parsers.common.subjects import without_prefixes, without_reply_marks
from asfmail.tables.github import GITHUB, GitHubRow
from asfmail.tables.github_references import get_short_name, resolve_renames
from asfmail.tables.issues.table import ISSUES, IssueRow
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.reviews import REVIEWS, ReviewRow
from asfmail.tables.threads import THREADS, ThreadRow
from asfmail.timelines import suggestions
from asfmail.timelines.history_builder import parse_bug_number
from asfmail.utils.patterns import pattern

_KEY = pattern(r"(?i)(?:https?://\S+/browse/)?(?P<key>[a-z][a-z0-9_]*+-[0-9]{1,9})(?:[?#]\S*)?")
# apache/tide#41  |  tide#41  |  #41  |  gerrit#7  |  https://github.com/apache/tide/pull/41
_NUMBERED_REFERENCE = pattern(
    r"""(?x) (?P<scope> [\w./-]*+ ) \# (?P<number> [0-9]{1,18} )
    | https?://github\.com/ (?P<scope> [\w.-]++ / [\w.-]++ ) / (?: pull | issues | discussions )
      / (?P<number> [0-9]{1,18} ) (?: [/?\#] \S* )?"""
)
# A value of `messages.url`, which contains the Message-ID.
_MAIL_URL = pattern(r"https://lists\.apache\.org/thread/(?P<message_id>[^?\s]++)\S*")
_MAX_REFERENCE_LENGTH = 2000


class IssueTarget(NamedTuple):
    keys: tuple[str, ...]
    """The current key, followed by the former keys."""
    has_mail: bool = False
    """Whether the archive has its JIRA mail, and not only other mail that names it."""
    title: str | None = None
    status: str | None = None
    resolution: str | None = None


class BugTarget(NamedTuple):
    number: int

    @property
    def name(self) -> str:
        return f"{suggestions.BUG_PREFIX} {self.number}"


class GitHubItemTarget(NamedTuple):
    """A pull request, an issue or a discussion on GitHub."""

    repository: str | None
    number: int
    mails: tuple[str, ...]
    """The ids of its rows in `github`."""
    title: str | None

    @property
    def name(self) -> str:
        return f"{self.repository or ''}#{self.number}"


class ReviewTarget(NamedTuple):
    """A change in Gerrit or a request in Review Board."""

    name: str
    mails: tuple[str, ...]
    title: str | None


class ThreadsTarget(NamedTuple):
    """One thread, or several of one topic."""

    ids: tuple[str, ...]


type TimelineTarget = IssueTarget | BugTarget | GitHubItemTarget | ReviewTarget | ThreadsTarget


def resolve_target(tables: TableReader, reference: object) -> TimelineTarget:
    """Return the target of `reference`. A tracker's mail resolves to its issue or pull request."""
    text = _validate_reference(reference)
    if mail := _find_mail(tables, text):
        return _find_tracker_target(tables, mail) or ThreadsTarget((mail.thread,))
    if key := _KEY.fullmatch(text):
        suggest = partial(suggestions.suggest_issues, tables, key["key"])
        return _find_issue(tables, key["key"].upper()) or _resolve_subject(tables, text, suggest)
    if numbered := _NUMBERED_REFERENCE.fullmatch(text):
        return _resolve_number(tables, text, numbered["scope"], int(numbered["number"]))
    if number := parse_bug_number(text):
        scope = "" if text.isdigit() else suggestions.BUG_PREFIX
        return _resolve_number(tables, text, scope, number)
    return _resolve_subject(tables, text)


def resolve_thread(tables: TableReader, reference: object) -> str:
    """Return the id of the referenced mail's thread, or of the only thread matching the words."""
    text = _validate_reference(reference)
    if mail := _find_mail(tables, text):
        return mail.thread
    ids = _resolve_subject(tables, text).ids
    if len(ids) > 1:
        raise _make_ambiguity_error(tables, text, ids)
    return ids[0]


def find_github_targets(
    tables: TableReader, repository: str | None, number: int
) -> list[GitHubItemTarget]:
    """Return the GitHub items with `number` in `repository`, or in any if that is `None`."""
    row = GitHubRow
    fields = row.id, row.truncated, row.number, row.repository, row.thread, row.title
    rows = list(tables.select(GITHUB, *fields, where=match_any(row.number, number)))
    last = resolve_renames(github_row[2:] for github_row in rows)
    names = (printed for _, _, _, printed, _, _ in rows)
    named = (name for name in names if not repository or _is_same_repository(name, repository))
    items = []
    for name in dict.fromkeys(last.get((number, printed)) for printed in named):
        mails = [
            (id, truncated, title)
            for id, truncated, _, printed, _, title in rows
            if last.get((number, printed)) == name
        ]
        titles = [title for _, _, title in sorted(mails, key=lambda mail: not mail[1]) if title]
        ids = tuple(id for id, _, _ in mails)
        items.append(GitHubItemTarget(name, number, ids, titles[-1] if titles else None))
    return items


def _resolve_number(tables: TableReader, text: str, scope: str, number: int) -> TimelineTarget:
    """Return the only item with `number` in the repository or system `scope`, or else in any."""
    bugs = tables.select(MESSAGES, MessageRow.id, where=match_any(MessageRow.bug_id, number))
    targets: list[GitHubItemTarget | ReviewTarget | BugTarget] = [
        *find_github_targets(tables, scope, number),
        *_find_reviews(tables, scope, number),
        *([BugTarget(number)] if scope in ("", suggestions.BUG_PREFIX) and any(bugs) else []),
    ]
    if len(targets) > 1:
        names = ", ".join(target.name for target in targets)
        raise NotFoundError(f"{text!r} is ambiguous; specify one of {names}")
    suggest = partial(suggestions.suggest_numbered_items, tables, scope, number)
    if not targets and "#" in text:
        raise suggestions.make_not_found_error(text, suggest())
    return targets[0] if targets else _resolve_subject(tables, text, suggest)


def _is_same_repository(printed: str | None, requested: str) -> bool:
    owners = {name.lower().rpartition("/")[0] for name in (printed or "", requested)} - {""}
    return get_short_name(printed) == get_short_name(requested) and len(owners) <= 1


def _validate_reference(reference: object) -> str:
    text = str(reference).strip() if isinstance(reference, str | int) else ""
    if not 0 < len(text) <= _MAX_REFERENCE_LENGTH:
        raise BadArgumentError(
            "the reference must be a mail's id or Message-ID, an issue's key, a pull request such "
            f"as apache/tide#41, or words of a subject, and not {repr(reference)[:60]}"
        )
    return text.encode(errors="replace").decode()


class _ReferencedMail(NamedTuple):
    id: str
    thread: str
    kind: str
    key: str | None
    bug_id: int | None
    repository: str | None
    number: int | None


def _find_mail(tables: TableReader, text: str) -> _ReferencedMail | None:
    """Return the mail whose id, Message-ID or URL is `text`."""
    url = _MAIL_URL.fullmatch(text)
    bare = (unquote(url["message_id"]) if url else text).strip("<>")
    by_id = match_any(MessageRow.id, text.lower())
    conditions = by_id, match_any(MessageRow.message_id, bare, f"<{bare}>")
    fields = [getattr(MessageRow, name) for name in _ReferencedMail._fields]
    rows = (row for where in conditions for row in tables.select(MESSAGES, *fields, where=where))
    return next(map(_ReferencedMail._make, rows), None)


def _find_tracker_target(tables: TableReader, mail: _ReferencedMail) -> TimelineTarget | None:
    if mail.kind == "jira" and mail.key:
        return _find_issue(tables, mail.key)
    if mail.bug_id:
        return BugTarget(mail.bug_id)
    if mail.kind == "github" and mail.number:
        items = find_github_targets(tables, mail.repository, mail.number)
        return next((item for item in items if len(items) == 1 or mail.id in item.mails), None)
    if mail.kind == "review" and mail.number:
        reviews = _find_reviews(tables, "", mail.number)
        return next((item for item in reviews if len(reviews) == 1 or mail.id in item.mails), None)
    return None


def _find_issue(tables: TableReader, key: str) -> IssueTarget | None:
    row = IssueRow
    fields = row.key, row.former_keys, row.summary, row.status, row.resolution
    for where in match_any(row.key, key), match_any(row.former_keys, key):
        for last, former, *values in tables.select(ISSUES, *fields, where=where):
            return IssueTarget((last, *former), True, *values)
    mentions = tables.select(MESSAGES, MessageRow.id, where=match_any(MessageRow.issue_keys, key))
    return IssueTarget((key,)) if any(mentions) else None


def _find_reviews(tables: TableReader, system: str, number: int) -> list[ReviewTarget]:
    row, by_system = ReviewRow, dict[str, list[tuple[str, str | None]]]()
    where = match_any(row.number, number)
    for id, name, title in tables.select(REVIEWS, row.id, row.system, row.title, where=where):
        if system.lower() in ("", name):
            by_system.setdefault(name, []).append((id, title))
    return [
        ReviewTarget(f"{name}#{number}", tuple(id for id, _ in mails), mails[-1][1])
        for name, mails in by_system.items()
    ]


def _resolve_subject(
    tables: TableReader, text: str, suggest: Callable[[], list[str]] = list
) -> ThreadsTarget:
    """Return the threads whose subjects contain all words of `text`, if they share one topic.

    Among several topics, a subject without further words has priority. If no thread matches, the
    error lists the result of `suggest()`, or else the most similar mails or threads.
    """
    words = suggestions.tokenize_subject(without_reply_marks(text))
    threads = tables.select(THREADS, ThreadRow.id, ThreadRow.topic, ThreadRow.subject)
    matches, exact = {}, {}
    for id, topic, subject in threads:
        if words <= suggestions.tokenize_subject(subject):
            matches[id] = topic
            if words >= suggestions.tokenize_subject(without_prefixes(subject or "")):
                exact[id] = topic
    matches = exact if exact and len(set(matches.values())) > 1 else matches
    if not (words and matches):
        similar = (
            suggest()
            or suggestions.suggest_mails(tables, text)
            or suggestions.suggest_threads(tables, text)
        )
        raise suggestions.make_not_found_error(text, similar)
    if len(set(matches.values())) > 1:
        raise _make_ambiguity_error(tables, text, tuple(matches))
    return ThreadsTarget(tuple(matches))


def _make_ambiguity_error(tables: TableReader, text: str, ids: tuple[str, ...]) -> NotFoundError:
    return NotFoundError(
        f"{len(ids):,} threads have the words of {text!r} in their subjects; give more words "
        f"or an id. The longest are {suggestions.format_longest_threads(tables, ids)}"
    )
