"""The parts of issue-tracker notifications."""

from datetime import datetime, timedelta

from attrs import frozen

from asfmail.records.base import Record


@frozen(repr=False)
class Change(Record):
    """One field's change: `old` and `new` as printed; list fields fill `added` and `removed`."""

    field: str
    old: str | None = None
    new: str | None = None
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


@frozen(repr=False, kw_only=True)
class Comment(Record):
    """A comment. `previous_body` is the text before an edit or a deletion."""

    id: int | None = None
    body: str | None = None
    previous_body: str | None = None


@frozen(repr=False, kw_only=True)
class IssueFields(Record):
    """The issue's state as JIRA prints it under a notification."""

    _brief = ("issue_type", "priority", "reporter", "assignee")

    project_name: str | None = None
    issue_type: str | None = None
    reporter: str | None = None
    assignee: str | None = None
    priority: str | None = None
    labels: tuple[str, ...] | None = None
    components: tuple[str, ...] | None = None
    affects_versions: tuple[str, ...] | None = None
    fix_versions: tuple[str, ...] | None = None
    attachments: tuple[str, ...] | None = None
    environment: str | None = None
    original_estimate: timedelta | None = None
    time_spent: timedelta | None = None
    remaining_estimate: timedelta | None = None
    description: str | None = None


@frozen(repr=False, kw_only=True)
class Worklog(Record):
    """Work logged on an issue."""

    _brief = ("id", "author", "time_spent")

    id: int | None = None
    author: str | None = None
    started: datetime | None = None
    time_spent: timedelta | None = None
    description: str | None = None
