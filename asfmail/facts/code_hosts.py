"""Extraction of activity on GitHub, Gerrit and Review Board."""

from collections.abc import Iterable
from typing import NamedTuple

from asfmail.facts.identities import build_git_identity
from asfmail.facts.keys import Mention, extract_mentions
from asfmail.facts.texts import may_be_truncated, may_truncate_title
from asfmail.parsers.common.accounts import person_behind
from asfmail.records import GitHubActivity, Notification, ReviewComment, ReviewNotification
from asfmail.utils.patterns import pattern

COMMENT_ACTIONS = ("commented", "review_commented", "comment_edited")


class HunkComment(NamedTuple):
    path: str | None
    body: str | None


class GitHubFact(NamedTuple):
    group: str
    """The grouping key: equal for all facts that may describe this pull request or issue."""
    action: str
    target: str | None
    repository: str | None
    number: int | None
    title: str | None
    user: str | None
    url: str | None
    body: str | None
    review_comments: tuple[HunkComment, ...]
    mentions: tuple[Mention, ...]


def extract_github(record: Notification, activity: GitHubActivity, mail_id: str) -> GitHubFact:
    return GitHubFact(
        group=str(activity.number or mail_id),
        action=activity.action,
        target=activity.target,
        repository=activity.repository,
        number=activity.number,
        title=activity.title,
        user=activity.user,
        url=activity.url,
        body=activity.body,
        review_comments=_convert_comments(activity.review_comments),
        mentions=extract_mentions(activity.title, may_truncate_title(record, activity.title)),
    )


def _convert_comments(comments: Iterable[ReviewComment]) -> tuple[HunkComment, ...]:
    return tuple(HunkComment(comment.path, comment.body) for comment in comments)


# The old GitHub mirror indents all user text, so only generated lines match these patterns.
_OPENING = pattern(r"\s*+Git[Hh]ub user \S++ opened a pull request:")
# You can merge this pull request into a Git repository by running:
#
#     $ git pull https://github.com/alee/tide fix-pump
_FORK = pattern(r"\nYou can merge this [^\n]*+\s++\$ git pull https://github\.com/([\w-]++)/")
# commit 0a1b2c3...
# Author: Ann Lee <ann@example.org>
_AUTHOR = pattern(r"\ncommit [0-9a-f]{40}\nAuthor: ([^\n<]{1,200}+)<([^\n>]{0,254}+)>")
_MAX_LISTED_COMMITS = 30


class PullAuthorFact(NamedTuple):
    """An author of commits in the pull request that the mail's person opened."""

    author: str
    """A serialized `Identity`."""
    is_sole: bool
    """Whether this is the author of all its commits, and they come from the opener's fork."""


def extract_pull_authors(record: Notification) -> tuple[PullAuthorFact, ...]:
    if record.kind == "github" and record.github.action == "opened":
        text = record.mail.body
    elif record.kind == "jira" and record.github and record.github.action == "opened":
        text = (record.comment.body or "") if record.comment else ""
    else:
        return ()
    fork = _FORK.search(text) if record.person and _OPENING.match(text) else None
    if not fork:
        return ()
    lines = _AUTHOR.findall(text, fork.end())
    authors = dict.fromkeys((" ".join(name.split()), address) for name, address in lines)
    is_sole = (
        len(authors) == 1
        and len(lines) < _MAX_LISTED_COMMITS
        and not record.truncated
        and fork[1].lower() == (record.person or "").lower()
    )
    return tuple(
        PullAuthorFact(build_git_identity(name, address), is_sole)
        for name, address in authors
        if person_behind(name)
    )


class ScoreFact(NamedTuple):
    label: str
    value: int


class ReviewFact(NamedTuple):
    system: str
    action: str
    repository: str | None
    number: int | None
    patch_set: int | None
    title: str | None
    url: str | None
    body: str | None
    scores: tuple[ScoreFact, ...]
    review_comments: tuple[HunkComment, ...]
    mentions: tuple[Mention, ...]


def extract_review(record: ReviewNotification) -> ReviewFact:
    review = record.review
    is_truncated = (review.title or "").endswith("...") or may_be_truncated(record, review.title)
    return ReviewFact(
        system=review.system,
        action=review.action,
        repository=review.repository,
        number=review.number,
        patch_set=review.patch_set,
        title=review.title,
        url=review.url,
        body=review.body,
        scores=tuple(ScoreFact(score.label, score.value) for score in review.scores),
        review_comments=_convert_comments(review.review_comments),
        mentions=extract_mentions(review.title, is_truncated),
    )
