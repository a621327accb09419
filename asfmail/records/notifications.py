"""One class for each kind of mail."""

from typing import Literal

from attrs import field, frozen

from asfmail.records.base import Record
from asfmail.records.code import Build, Commit, GitHubActivity, RefUpdate, Review
from asfmail.records.ids import mail_id
from asfmail.records.issues import Change, Comment, IssueFields, Worklog
from asfmail.records.mail import Mail, ParseWarning, Source

Kind = Literal["jira", "github", "commit", "build", "bugzilla", "review", "other"]
JiraEvent = Literal[
    "created",
    "updated",
    "commented",
    "comment_edited",
    "comment_deleted",
    "assigned",
    "resolved",
    "closed",
    "reopened",
    "moved",
    "deleted",
    "work_started",
    "work_stopped",
    "work_logged",
    "unknown",
]


@frozen(repr=False, kw_only=True)
class _Notification(Record):
    mail: Mail = field(factory=Mail)
    actor: str | None = None
    person: str | None = None
    truncated: bool = False
    warnings: tuple[ParseWarning, ...] = ()
    source: Source | None = field(default=None, eq=False)

    @property
    def id(self) -> str:
        """The mail's `id` in JSON and in the tables. It is computed each time it is read."""
        return mail_id(self)


@frozen(repr=False, kw_only=True)
class JiraNotification(_Notification):
    """An event on a JIRA issue. `status`, `sprints`, `assignee`, `labels`: the value after it."""

    _brief = ("key", "event", "actor", "summary")

    kind: Literal["jira"] = "jira"
    event: JiraEvent = "unknown"
    event_word: str | None = None
    key: str | None = None
    project: str | None = None
    summary: str | None = None
    url: str | None = None
    changes: tuple[Change, ...] = ()
    status: str | None = None
    sprints: tuple[str, ...] | None = None
    assignee: str | None = None
    assigned: bool | None = None
    labels: tuple[str, ...] | None = None
    comment: Comment | None = None
    issue: IssueFields | None = None
    worklog: Worklog | None = None
    commit: Commit | None = None
    github: GitHubActivity | None = None
    build: Build | None = None


@frozen(repr=False, kw_only=True)
class GitHubNotification(_Notification):
    """Activity on GitHub, relayed by GitBox."""

    _brief = ("github",)

    kind: Literal["github"] = "github"
    github: GitHubActivity


@frozen(repr=False, kw_only=True)
class CommitNotification(_Notification):
    """A push or a Subversion commit, or part `part` of `parts` mails about one."""

    _brief = ("repository", "actor", "part", "parts", "commits")

    kind: Literal["commit"] = "commit"
    repository: str | None = None
    refs: tuple[RefUpdate, ...] = ()
    commits: tuple[Commit, ...] = ()
    part: int | None = None
    parts: int | None = None


@frozen(repr=False, kw_only=True)
class BuildNotification(_Notification):
    """A build server's report."""

    _brief = ("build",)

    kind: Literal["build"] = "build"
    build: Build


@frozen(repr=False, kw_only=True)
class BugzillaNotification(_Notification):
    """A new or changed Bugzilla bug."""

    _brief = ("bug_id", "event", "actor", "summary")

    kind: Literal["bugzilla"] = "bugzilla"
    bug_id: int | None = None
    event: Literal["created", "updated"] = "updated"
    summary: str | None = None
    url: str | None = None
    changes: tuple[Change, ...] = ()
    comment: Comment | None = None


@frozen(repr=False, kw_only=True)
class ReviewNotification(_Notification):
    """Activity in Gerrit or Review Board."""

    _brief = ("review",)

    kind: Literal["review"] = "review"
    review: Review


@frozen(repr=False, kw_only=True)
class OtherMail(_Notification):
    """A person's mail, a machine's `notice` that is no event, or mail that no parser knows."""

    _brief = ("actor", "mail")

    kind: Literal["other"] = "other"
    tags: tuple[str, ...] = ()
    is_reply: bool = False
    text: str | None = None
    notice: str | None = None


Notification = (
    JiraNotification
    | GitHubNotification
    | CommitNotification
    | BuildNotification
    | BugzillaNotification
    | ReviewNotification
    | OtherMail
)
