"""The table `comments`."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from asfmail.engine.context import Batches, BuildContext
from asfmail.engine.definitions import define_batch_table
from asfmail.engine.projection import select_row
from asfmail.facts.code_hosts import COMMENT_ACTIONS, HunkComment
from asfmail.facts.tracker import CommentFact
from asfmail.storage.redaction import IfAsf, Kept, LeftOut, Replaced
from asfmail.tables.github import ACTIVITIES, GitHubActivityRow
from asfmail.tables.project_keys import find_jira_projects
from asfmail.utils.patterns import pattern

_ANCHOR = pattern(r"#(?:issuecomment-|discussion_r|discussioncomment-)([0-9]{1,18})\Z")


class CommentRow(NamedTuple):
    """A JIRA, GitHub or Bugzilla comment, however many mails relayed it. A deleted one stays."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    kind: Kept[str]
    """`jira`, `github` or `bugzilla`."""
    actor: Replaced[str | None]
    """The account that posted it. For a bot's notice of a commit it is not the `person`."""
    body: LeftOut[str | None]
    """Its latest text."""
    edited: Kept[bool]
    """Whether a mail reports an edit."""
    truncated: Kept[bool]
    comment_id: Kept[int | None]
    """The service's number for it. Bugzilla counts within a bug."""
    bug_id: Kept[int | None]
    repository: IfAsf[str | None]
    number: Kept[int | None]
    """That of the pull request, issue or discussion."""
    path: Replaced[str | None]
    """The file of a review's comment. A review has a row for each hunk."""
    url: LeftOut[str | None]
    person_id: Replaced[str | None]


type CommentVersion = tuple[CommentRow, str | None]
"""A comment as one mail reports it, and its text before an edit."""


def _build_batches(context: BuildContext) -> Batches:
    fields = select_row(CommentRow), CommentFact.previous_body
    key = context.get_cached(find_jira_projects).get_current_key
    row, fact = CommentRow, CommentFact
    yield from context.map_fact_groups(row, _merge_edits, fact, *fields, by=fact.group, key=key)
    group = GitHubActivityRow.group
    yield from context.map_table_groups(row, build_github_comments, ACTIVITIES, by=group)


def build_github_comments(activities: Iterable[GitHubActivityRow]) -> list[CommentRow]:
    """Return the comments in the `activities` of one pull request, issue or discussion."""
    return _merge_edits(chain.from_iterable(map(_iter_github_versions, activities)))


def _merge_edits(versions: Iterable[CommentVersion]) -> list[CommentRow]:
    """Return the comments of one issue or pull request, in date order, with their latest texts."""
    comments: list[CommentRow] = []
    by_id: dict[int | None, int] = {}
    without_id: dict[str, int] = {}  # JIRA prints no id for a comment that comes with a change
    for row, previous_body in versions:
        index = by_id.get(row.comment_id)
        if index is None and row.edited and previous_body:
            index = without_id.pop(previous_body.strip(), None)
        if index is None or _is_from_other_tracker(comments[index], row):
            index = len(comments)
            comments.append(row)
        elif row.edited or (comments[index].truncated and not row.truncated):
            comments[index] = comments[index]._replace(
                body=row.body,
                truncated=row.truncated,
                comment_id=row.comment_id,
                edited=comments[index].edited or row.edited,
            )
        if row.comment_id is not None:
            by_id[row.comment_id] = index
        elif row.body:
            without_id[row.body.strip()] = index
    return comments


def _is_from_other_tracker(comment: CommentRow, other: CommentRow) -> bool:
    """Return whether two Bugzilla comments, which are immutable, share only their numbers."""
    if other.kind != "bugzilla" or comment.truncated or other.truncated:
        return False
    return (comment.body or "").split() != (other.body or "").split()


def _iter_github_versions(activity: GitHubActivityRow) -> Iterator[CommentVersion]:
    row = activity.row
    if row.action not in COMMENT_ACTIONS:
        return
    url = row.url
    for path, body in activity.hunks or [HunkComment(None, row.body)]:
        anchor = _ANCHOR.search(url or "")
        comment = CommentRow(
            id=row.id,
            date=row.date,
            key=row.key,
            person=row.person,
            kind="github",
            actor=row.user,
            body=body,
            edited=row.action == "comment_edited",
            truncated=row.truncated,
            comment_id=int(anchor[1]) if anchor else None,
            bug_id=None,
            repository=row.repository,
            number=row.number,
            path=path,
            url=url,
            person_id=row.person_id,
        )
        yield comment, None
        url = None  # a mail's URL is that of its first comment


COMMENTS = define_batch_table("comments", CommentRow, _build_batches, CommentRow.date)
