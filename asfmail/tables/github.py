"""The table `github`."""

from collections import defaultdict, deque
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

from attrs import define

from asfmail.engine.context import Batches, BuildContext
from asfmail.engine.definitions import define_batch_table, define_nested_table
from asfmail.engine.projection import MailIndex, select_row
from asfmail.facts.code_hosts import GitHubFact, HunkComment
from asfmail.facts.keys import Mention
from asfmail.facts.mail import MailFact
from asfmail.storage.redaction import IfAsf, Kept, LeftOut, Replaced
from asfmail.tables.event_merging import (
    MAX_LOOKBACK,
    EventReport,
    is_compatible,
    is_within_relay_window,
    merge_reports,
)
from asfmail.tables.project_keys import JiraProjects, find_jira_projects


class GitHubRow(NamedTuple):
    """An action on GitHub, whether its own mail or a JIRA bot reported it."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    action: Kept[str]
    """Such as `opened`, `commented` or `merged`."""
    target: Kept[str | None]
    """`pull_request`, `issue` or `discussion`."""
    repository: IfAsf[str | None]
    number: Kept[int | None]
    """That of the pull request, issue or discussion."""
    title: Replaced[str | None]
    user: Replaced[str | None]
    """The GitHub login that acted."""
    url: LeftOut[str | None]
    body: LeftOut[str | None]
    """The description or the comment."""
    truncated: Kept[bool]
    person_id: Replaced[str | None]
    thread: Replaced[str | None]
    """As in `messages`."""


class GitHubActivityRow(NamedTuple):
    """A row of `github`, with the additional fields that other tables need."""

    group: str
    """Equal for one number in all repositories. A group's rows are adjacent and sorted by date."""
    row: GitHubRow
    hunks: tuple[HunkComment, ...]


@define
class _MergedActivity:
    """An activity, merged from the mails that have reported it so far."""

    report: EventReport[GitHubRow]
    hunks: tuple[HunkComment, ...]
    routes: set[str]
    """Each (mail kind, issue, list) that reported it. A repeat on one route is a new activity."""

    def is_same_activity(self, other: _MergedActivity) -> bool:
        row, other_row = self.report.row, other.report.row
        if not is_compatible(row.repository, other_row.repository):
            return False
        anchors = _get_anchor(row), _get_anchor(other_row)
        if all(anchors) and (anchors[0] != anchors[1] or row.action != "comment_edited"):
            return anchors[0] == anchors[1]
        is_other_route = self.routes.isdisjoint(other.routes)
        if not (is_other_route and is_within_relay_window(row.date, other_row.date)):
            return False
        short, long = sorted((self._get_normalized_text(), other._get_normalized_text()), key=len)
        return long.startswith(short.rstrip(".…"))  # the bot and previews truncate text

    def merge_duplicate(self, other: _MergedActivity) -> None:
        url = (self if _get_anchor(self.report.row) else other).report.row.url
        if other.report.is_preferred_to(self.report):
            self.hunks = other.hunks
        report = merge_reports(self.report, other.report)
        self.report = report._replace(row=report.row._replace(url=url or report.row.url))
        self.routes |= other.routes

    def _get_normalized_text(self) -> str:
        texts = [self.report.row.body, *(hunk.body for hunk in self.hunks)]
        return "".join("".join(text.split()) for text in texts if text)


def _get_anchor(row: GitHubRow) -> str:
    """Return the fragment of `row.url`, such as `issuecomment-123`, which identifies a comment."""
    return (row.url or "").partition("#")[2]


def _build_batches(context: BuildContext) -> Batches:
    rows = partial(_merge_activities, context.get_cached(find_jira_projects))
    fields = GitHubFact.group, select_row(GitHubRow), MailFact.kind, MailIndex.lists
    parts = GitHubFact.review_comments, GitHubFact.mentions
    return context.map_fact_groups(
        GitHubActivityRow, rows, GitHubFact, *fields, *parts, by=GitHubFact.group
    )


type _ActivityFields = tuple[
    str, GitHubRow, str, tuple[str, ...], tuple[HunkComment, ...], tuple[Mention, ...]
]


def _merge_activities(
    projects: JiraProjects, group: list[_ActivityFields]
) -> Iterator[GitHubActivityRow]:
    activities: list[_MergedActivity] = []
    recent: dict[object, deque[_MergedActivity]] = defaultdict(lambda: deque(maxlen=MAX_LOOKBACK))
    for _, row, kind, lists, hunks, mentions in group:
        routes = {f"{kind} {row.key} {name}" for name in lists or [""]}
        if mentions:
            row = row._replace(key=projects.select_key(row.key, mentions))
        candidate = _MergedActivity(EventReport(row, kind, row.truncated), hunks, routes)
        earlier = recent[row.action, row.user]
        if duplicate := next((item for item in earlier if item.is_same_activity(candidate)), None):
            duplicate.merge_duplicate(candidate)
        else:
            activities.append(candidate)
            earlier.append(candidate)
    return (GitHubActivityRow(group[0][0], item.report.row, item.hunks) for item in activities)


ACTIVITIES = define_batch_table("GitHub activity", GitHubActivityRow, _build_batches)
GITHUB = define_nested_table("github", GitHubRow, ACTIVITIES, GitHubActivityRow.row, GitHubRow.date)
