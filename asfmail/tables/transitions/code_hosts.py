"""The transitions on GitHub, in Gerrit and in Review Board, whose mail names each action."""

import heapq
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from asfmail.engine.table import TableReader, match_any
from asfmail.tables.github import GITHUB, GitHubRow
from asfmail.tables.github_references import format_item_name, resolve_renames
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.pull_requests import MIRROR_DELAY, PULL_REQUESTS, PullRequestRow, may_be_merge
from asfmail.tables.reviews import REVIEWS, ReviewRow
from asfmail.tables.transitions.rows import ItemAction, TransitionRow, derive_transitions

_URL_SEGMENTS = {"issue": "issues", "pull_request": "pull"}


def iter_github_issue_transitions(tables: TableReader) -> Iterator[TransitionRow]:
    """Yield the transitions of GitHub's issues. Closing an issue resolves it."""
    actions = (
        event._replace(action="resolved", inferred=False) if event.action == "closed" else event
        for event in _iter_github_actions(tables, "issue")
    )
    return derive_transitions("github_issues", actions)


def iter_pull_request_transitions(tables: TableReader) -> Iterator[TransitionRow]:
    """Yield the transitions of pull requests, with the merges inferred from commits."""
    # A merge comes first, so that it supersedes a close with the same date.
    merges = _infer_merges(tables)
    actions = heapq.merge(merges, iter_pull_request_actions(tables), key=_get_sort_key)
    return derive_transitions("pull_requests", actions)


def iter_review_transitions(tables: TableReader) -> Iterator[TransitionRow]:
    """Yield the transitions of the changes in Gerrit and Review Board."""
    return derive_transitions("reviews", iter_review_actions(tables))


def iter_pull_request_actions(tables: TableReader) -> Iterator[ItemAction]:
    return _iter_github_actions(tables, "pull_request")


def iter_review_actions(tables: TableReader) -> Iterator[ItemAction]:
    row = ReviewRow
    fields = row.id, row.date, row.person, row.person_id, row.system, row.number, row.action
    rows = tables.select(REVIEWS, *fields, row.title, row.url) if tables.has_table(REVIEWS) else ()
    for id, date, person, person_id, system, number, action, title, url in rows:
        if number:
            item = format_item_name(system, number)
            yield ItemAction(id, date, person, person_id, item, action, False, title, url)


def _iter_github_actions(tables: TableReader, target: str) -> Iterator[ItemAction]:
    """Yield the actions on issues or on pull requests. A close that may be a merge is inferred."""
    row, has_target = GitHubRow, match_any(GitHubRow.target, target)
    numbered = set(tables.select(GITHUB, row.number, row.repository, where=has_target))
    if not numbered:
        return
    has_number = match_any(row.number, *{number for number, _ in numbered if number})
    name_fields = row.number, row.repository, row.thread, row.title
    repositories = resolve_renames(tables.select(GITHUB, *name_fields, where=has_number))
    items = {(key[0], repositories.get(key)) for key in numbered}
    titled: set[str] = set()
    fields = row.id, row.date, row.person, row.person_id, row.number, row.repository, row.action
    rows = tables.select(GITHUB, *fields, row.user, row.title, row.truncated, where=has_number)
    for id, date, person, person_id, number, printed, action, user, title, is_truncated in rows:
        repository = repositories.get((number, printed))
        if (number, repository) not in items:
            continue
        item = format_item_name(repository, number)
        titled.update([item] if title and not is_truncated else [])
        yield ItemAction(
            *(id, date, person, person_id, item),
            action="commented" if action == "review_commented" else action,
            inferred=action == "closed" and may_be_merge(date, user),
            title=None if is_truncated and item in titled else title,
            url=repository and f"https://github.com/{repository}/{_URL_SEGMENTS[target]}/{number}",
        )


def _infer_merges(tables: TableReader) -> list[ItemAction]:
    """Return the merges inferred from commits, dated by the commit or a close shortly before."""
    row, mail = PullRequestRow, MessageRow
    fields = row.merge_evidence, row.merged, row.repository, row.number, row.inferred
    rows = tables.select(PULL_REQUESTS, *fields) if tables.has_table(PULL_REQUESTS) else ()
    pulls = [
        (id, at, format_item_name(repo, n)) for id, at, repo, n, inferred in rows if id and inferred
    ]
    where = match_any(mail.id, *(id for id, _, _ in pulls))
    commits = tables.select(MESSAGES, mail.id, mail.date, mail.person, mail.person_id, where=where)
    by_mail = {
        id: ItemAction(id, at, by, by_id, "", "merged", True) for id, at, by, by_id in commits
    }
    merges = (
        by_mail[id]._replace(item=item, date=_get_merge_date(by_mail[id].date, closed))
        for id, closed, item in pulls
    )
    return sorted(merges, key=_get_sort_key)


def _get_merge_date(commit: datetime | None, closed: datetime | None) -> datetime | None:
    is_just_before = commit and closed and timedelta() < commit - closed <= MIRROR_DELAY
    return closed if is_just_before or commit is None else commit


def _get_sort_key(action: ItemAction) -> datetime:
    return action.date or datetime.max.replace(tzinfo=UTC)
