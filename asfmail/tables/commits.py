"""The table `commits`."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import NamedTuple

lazy import pyarrow as pa

from asfmail.engine.context import Batches, BuildContext
from asfmail.engine.definitions import define_batch_table
from asfmail.engine.projection import select_row
from asfmail.facts.commits import CommitFact, FileFact
from asfmail.facts.keys import Mention
from asfmail.facts.mail import MailFact
from asfmail.storage.conversion import to_field_values
from asfmail.storage.redaction import IfAsf, IfStandard, Kept, LeftOut, Replaced
from asfmail.storage.schemas import get_field_name
from asfmail.tables.event_merging import MAX_LOOKBACK, EventReport, is_compatible, merge_reports
from asfmail.tables.github_references import PullRequestResolver
from asfmail.tables.project_keys import JiraProjects, find_jira_projects


class CommitRow(NamedTuple):
    """A commit on a branch, whether its own mail or a JIRA bot reported it."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    """The author, unless that is a machine."""
    commit_id: Replaced[str | None]
    """The hash or the revision. CVS has none."""
    vcs: Kept[str]
    """`git`, `svn` or `cvs`."""
    repository: IfAsf[str | None]
    branch: Replaced[str | None]
    """The branch's short name."""
    ref: Replaced[str | None]
    """Its full name."""
    author: Replaced[str | None]
    """As printed."""
    author_address: LeftOut[str | None]
    """The author's e-mail address."""
    authored_at: Kept[datetime | None]
    """When it was written."""
    pusher: Replaced[str | None]
    """The account that pushed it."""
    parents: Replaced[tuple[str, ...] | None]
    """The parents' hashes."""
    url: LeftOut[str | None]
    message: LeftOut[str | None]
    """The commit message."""
    files: IfStandard[tuple[FileFact, ...] | None]
    """Each with `path` and `action`."""
    truncated: Kept[bool]
    person_id: Replaced[str | None]
    pull_requests: Kept[tuple[int, ...]]
    """The numbers of the pull requests that its message names, as in `(#41)`. Any other `#41`
    counts only if the repository's GitHub mail shows a pull request with that number."""
    lines_added: Kept[int | None]
    """Null unless the mail shows the number for the whole commit. A merge repeats the lines of
    the commits that it merges."""
    lines_removed: Kept[int | None]
    """Null where `lines_added` is."""


def _build_batches(context: BuildContext) -> Batches:
    rows = partial(_build_rows, context.get_cached(find_jira_projects))
    commit = select_row(CommitRow, pull_requests=CommitFact.merges)
    fields = commit, MailFact.kind, CommitFact.mentions
    for batch in context.map_fact_groups(CommitRow, rows, CommitFact, *fields, by=CommitFact.group):
        yield _add_pull_requests(batch, context.get_cached(PullRequestResolver))


def _add_pull_requests(batch: pa.Table, pulls: PullRequestResolver) -> pa.Table:
    """Fill `pull_requests` in the main process, as `pulls` is too large to send to each worker."""
    row, name = CommitRow, get_field_name(CommitRow, CommitRow.pull_requests)
    names = (get_field_name(row, field) for field in (row.message, row.repository, row.truncated))
    columns = (to_field_values(batch[source], row, source) for source in names)
    column = pa.array(map(pulls.find_pull_numbers, *columns, strict=False), batch[name].type)
    return batch.set_column(batch.column_names.index(name), name, column)


def _build_rows(
    projects: JiraProjects, group: list[tuple[CommitRow, str, tuple[Mention, ...]]]
) -> Iterator[CommitRow]:
    reports: list[EventReport[CommitRow]] = []
    for row, kind, mentions in group:
        if mentions:
            row = row._replace(key=projects.select_key(row.key, mentions))
        _add_report(reports, EventReport(row, kind, row.truncated))
    return (report.row for report in reports)


def _add_report(reports: list[EventReport[CommitRow]], report: EventReport[CommitRow]) -> None:
    row = report.row
    for index in range(len(reports))[-MAX_LOOKBACK:] if row.commit_id else ():
        earlier = reports[index].row
        is_same_repository = is_compatible(earlier.repository, row.repository)
        if is_same_repository and is_compatible(earlier.branch, row.branch):
            reports[index] = merge_reports(reports[index], report)
            return
    reports.append(report)


COMMITS = define_batch_table("commits", CommitRow, _build_batches, CommitRow.date)
