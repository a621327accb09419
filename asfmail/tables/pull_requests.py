"""The table `pull_requests`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import NamedTuple, Protocol

from asfmail.engine.context import BuildContext
from asfmail.engine.definitions import define_row_table
from asfmail.engine.table import match_any
from asfmail.facts.commits import CommitFact
from asfmail.facts.mail import MailFact
from asfmail.storage.redaction import IfAsf, Kept, LeftOut, Replaced
from asfmail.tables.comments import build_github_comments
from asfmail.tables.github import ACTIVITIES, GitHubActivityRow, GitHubRow
from asfmail.tables.github_references import get_short_name, group_by_repository
from asfmail.tables.links import LINKS, LinkRow
from asfmail.tables.months import MonthlyCounts, to_month_index

_MERGES_REPORTED_SINCE = datetime(2019, 1, 14, tzinfo=UTC)
"""Earlier mail reports a merge as a close."""
_MIRROR_ACCOUNT = "asfgit"
"""The account that closes a pull request when a pushed commit names it, merged or not."""
MIRROR_DELAY = timedelta(days=1)
MAIL_DELAY = timedelta(minutes=10)
"""A comment's mail may arrive this long before the mail of the opening."""
_MAIN_BRANCHES = ("main", "master", "trunk")
_REVIEW_ACTIONS = ("commented", "review_commented")
_RESPONSE_ACTIONS = (*_REVIEW_ACTIONS, "merged", "closed")


class PullRequestRow(NamedTuple):
    """A pull request in its last known state, in the order of repository and number."""

    repository: IfAsf[str | None]
    """Such as `apache/spark`. Of a renamed repository, the last name in its mail."""
    number: Kept[int]
    """Its number there."""
    title: LeftOut[str | None]
    """Its last title that no mail has shortened, else the last."""
    url: LeftOut[str | None]
    author: Replaced[str | None]
    """The login that opened it."""
    person_id: Replaced[str | None]
    """The author's row in `people`. Null for a machine."""
    opened: Kept[datetime | None]
    """When it was first opened. Null if that mail is missing."""
    closed: Kept[datetime | None]
    """When it was last closed, by a merge or without. Null while it is open."""
    merged: Kept[datetime | None]
    """When it was merged."""
    state: Kept[str | None]
    """`open`, `merged` or `closed`. Null if the archive has only comments on it."""
    first_response: Kept[datetime | None]
    """When another person first commented on, merged or closed it. Null without `opened`."""
    updated: Kept[datetime | None]
    """The date of its last mail."""
    comments: Kept[int]
    """Its rows in `comments`, machines' included."""
    reviewers: Replaced[tuple[str, ...] | None]
    """The logins of the other people who commented or reviewed. Null without `author`."""
    keys: Kept[tuple[str, ...]]
    """The issues that its title names, or on which a bot reported it."""
    complete: Kept[bool]
    """False without `opened`, across a missing month, or if a close may have been a merge."""
    inferred: Kept[tuple[str, ...]]
    """Has `merged` if only a commit that says `closes #n` shows the merge."""
    merge_evidence: Replaced[str | None]
    """The `id` of the mail that shows the merge: GitHub's own, or that of the commit."""


class _DatedAction(Protocol):
    @property
    def action(self) -> str: ...
    @property
    def date(self) -> datetime | None: ...


class _MergeCommit(NamedTuple):
    """A commit whose message states that it merges a pull request."""

    id: str
    date: datetime | None
    vcs: str
    repository: str | None
    branch: str | None

    def matches_pull_request(self, names: set[str], closed: datetime | None) -> bool:
        """Return whether it merges the pull request of its number in the repository `names`."""
        is_near = bool(closed and self.date and abs(self.date - closed) <= MIRROR_DELAY)
        if self.vcs != "git":  # it names no repository on GitHub
            return is_near
        is_same_repository = get_short_name(self.repository) in names
        return is_same_repository and (closed is not None or self.branch in _MAIN_BRANCHES)


class _PullRequestLookups(NamedTuple):
    merges: dict[int, list[_MergeCommit]]
    keys: dict[tuple[str | None, int | None], list[str]]
    missing_months: list[int]


def may_be_merge(closed: datetime | None, user: str | None) -> bool:
    """Return whether a close by `user` at the time `closed` may have been a merge."""
    return user == _MIRROR_ACCOUNT or closed is None or closed < _MERGES_REPORTED_SINCE


def _build_lookups(context: BuildContext) -> _PullRequestLookups:
    dates = (date for (date,) in context.iter_unordered(MailFact, MailFact.date))
    missing_months = MonthlyCounts.from_dates(dates).get_missing_months()
    lookups = _PullRequestLookups(defaultdict(list), defaultdict(list), missing_months)
    fields = MailFact.id, MailFact.date, CommitFact.vcs, CommitFact.repository, CommitFact.branch
    for numbers, *commit in context.iter_facts(CommitFact, CommitFact.merges, *fields):
        for number in numbers:
            lookups.merges[number].append(_MergeCommit._make(commit))
    link_fields = LinkRow.repository, LinkRow.number, LinkRow.key, LinkRow.evidence
    links = context.select(LINKS, *link_fields, where=match_any(LinkRow.target, "pull_request"))
    for repository, linked_number, key, evidence in links:
        if "bot" in evidence or "title" in evidence:
            lookups.keys[get_short_name(repository), linked_number].append(key)
    return lookups


def _build_rows(context: BuildContext) -> Iterator[PullRequestRow]:
    for _, group in groupby(context.iter_rows(ACTIVITIES), lambda activity: activity.group):
        activities = list(group)
        number = activities[0].row.number
        for repository, items in group_by_repository(activities, lambda item: item.row).items():
            if number and any(item.row.target == "pull_request" for item in items):
                yield _build_row(repository, number, items, context.get_cached(_build_lookups))


def _build_row(
    repository: str | None,
    number: int,
    activities: list[GitHubActivityRow],
    lookups: _PullRequestLookups,
) -> PullRequestRow:
    rows = [activity.row for activity in activities]
    opening = find_opening_event(rows)
    state, closing = _find_last_state(rows)
    closed = closing.date if closing else None
    names = {get_short_name(row.repository) for row in rows}
    names = names - {""} or names
    evidence, inferred = closing.id if closing and state == "merged" else None, False
    candidates = lookups.merges.get(number, ())
    merges = (merge for merge in candidates if merge.matches_pull_request(names, closed))
    if state != "merged" and (merge := next(merges, None)) and not _was_reopened_after(merge, rows):
        state, closed, evidence, inferred = "merged", closed or merge.date, merge.id, True
    others = [row for row in rows if opening and row.person and row.user != opening.user]
    opened = opening.date if opening else None
    response = next((row.date for row in others if row.action in _RESPONSE_ACTIONS), None)
    titles = [row for row in rows if row.title]
    reviewers = (row.user for row in others if row.user and row.action in _REVIEW_ACTIONS)
    may_be_merged = state == "closed" and closing and may_be_merge(closed, closing.user)
    keys = (key for name in sorted(names) for key in lookups.keys.get((name, number), ()))
    return PullRequestRow(
        repository=repository,
        number=number,
        title=max(reversed(titles), key=lambda row: not row.truncated).title if titles else None,
        url=repository and f"https://github.com/{repository}/pull/{number}",
        author=opening.user if opening else None,
        person_id=opening.person_id if opening else None,
        opened=opened,
        closed=closed,
        merged=closed if state == "merged" else None,
        state=state,
        first_response=max(response, opened) if response and opened else None,
        updated=max(filter(None, (row.date for row in rows)), default=None),
        comments=len(build_github_comments(activities)),
        reviewers=tuple(dict.fromkeys(reviewers)) if opening else None,
        keys=tuple(dict.fromkeys(keys)),
        complete=_is_covered(opening, closed, lookups.missing_months) and not may_be_merged,
        inferred=("merged",) if inferred else (),
        merge_evidence=evidence,
    )


def find_opening_event[Act: _DatedAction](rows: Sequence[Act]) -> Act | None:
    """Return the row that first opened an item. Later mail also says "opened" for a reopening."""
    for row in rows:
        if row.action in ("opened", "reopened", "closed"):
            return row if row.action == "opened" and not is_after_mail_delay(row, rows[0]) else None
    return None


def is_after_mail_delay(row: _DatedAction, earlier: _DatedAction) -> bool:
    return bool(row.date and earlier.date and row.date - earlier.date > MAIL_DELAY)


def _find_last_state(rows: list[GitHubRow]) -> tuple[str | None, GitHubRow | None]:
    """Return the state, and the action that closed the pull request. A merge is final."""
    state, closing = None, None
    for row in rows:
        if row.action == "merged":
            return "merged", row
        if row.action == "closed":
            state, closing = "closed", row
        elif row.action in ("opened", "reopened"):
            state, closing = "open", None
    return state, closing


def _was_reopened_after(merge: _MergeCommit, rows: list[GitHubRow]) -> bool:
    """Return whether it was opened after `merge`, which then was a mistake or was reverted."""
    openings = (row.date for row in rows if row.action in ("opened", "reopened"))
    return any(date and merge.date and date > merge.date for date in openings)


def _is_covered(opening: GitHubRow | None, closed: datetime | None, missing: list[int]) -> bool:
    if opening is None or opening.date is None:
        return False
    first = to_month_index(opening.date)
    later_months = (month for month in missing if month > first)
    return not any(not closed or month < to_month_index(closed) for month in later_months)


PULL_REQUESTS = define_row_table(
    "pull_requests", PullRequestRow, _build_rows, PullRequestRow.repository, PullRequestRow.number
)
