"""Commits, GitHub activity, reviews and builds, whether a mail or a JIRA bot reports them."""

from datetime import datetime
from typing import Literal

from attrs import frozen

from asfmail.records.base import Record

FileAction = Literal["added", "modified", "deleted", "renamed", "copied"]
RefAction = Literal["created", "updated", "deleted"]
GitHubAction = Literal[
    "opened",
    "closed",
    "merged",
    "reopened",
    "commented",
    "review_commented",
    "comment_edited",
    "comment_deleted",
    "edited",
]
GitHubTarget = Literal["pull_request", "issue", "discussion"]
ReviewSystem = Literal["gerrit", "review_board"]
ReviewAction = Literal["opened", "updated", "commented", "merged", "closed", "reopened"]
BuildSystem = Literal["jenkins", "buildbot", "github_actions", "precommit"]
BuildResult = Literal["success", "failure", "unstable", "aborted"]


@frozen(repr=False)
class FileChange(Record):
    """A path that a commit touched; for a rename or a copy, the new one."""

    path: str
    action: FileAction | None = None


@frozen(repr=False, kw_only=True)
class Commit(Record):
    """A git commit, a Subversion revision, or a CVS commit, which has no `id`."""

    _brief = ("id", "repository", "branch", "author")

    vcs: Literal["git", "svn", "cvs"]
    id: str | None = None
    repository: str | None = None
    ref: str | None = None
    branch: str | None = None
    author: str | None = None
    author_address: str | None = None
    authored_at: datetime | None = None
    parents: tuple[str, ...] | None = None
    url: str | None = None
    message: str | None = None
    files: tuple[FileChange, ...] | None = None
    lines_added: int | None = None
    lines_removed: int | None = None


@frozen(repr=False, kw_only=True)
class RefUpdate(Record):
    """What a push did to one branch or tag."""

    name: str
    old: str | None = None
    new: str | None = None
    action: RefAction | None = None
    forced: bool | None = None


@frozen(repr=False, kw_only=True)
class ReviewComment(Record):
    """A comment on a hunk of a pull request or of a change under review."""

    _brief = ("path", "body")

    path: str | None = None
    diff: str | None = None
    body: str | None = None


@frozen(repr=False, kw_only=True)
class GitHubActivity(Record):
    """One action on a pull request, an issue or a discussion."""

    _brief = ("action", "repository", "number", "user")

    action: GitHubAction
    target: GitHubTarget | None = None
    repository: str | None = None
    number: int | None = None
    title: str | None = None
    user: str | None = None
    url: str | None = None
    body: str | None = None
    review_comments: tuple[ReviewComment, ...] = ()


@frozen(repr=False)
class Score(Record):
    """A reviewer's verdict, such as `Code-Review` +2."""

    label: str
    value: int


@frozen(repr=False, kw_only=True)
class Review(Record):
    """One action on a change in Gerrit or on a request in Review Board."""

    _brief = ("system", "action", "repository", "number")

    system: ReviewSystem
    action: ReviewAction
    repository: str | None = None
    number: int | None = None
    patch_set: int | None = None
    title: str | None = None
    url: str | None = None
    body: str | None = None
    scores: tuple[Score, ...] = ()
    review_comments: tuple[ReviewComment, ...] = ()


@frozen(repr=False, kw_only=True)
class Build(Record):
    """One run of a build job, or a pre-commit verdict on a patch."""

    _brief = ("system", "job", "number", "result")

    system: BuildSystem
    job: str | None = None
    number: int | None = None
    result: BuildResult | None = None
    url: str | None = None
    repository: str | None = None
    branch: str | None = None
