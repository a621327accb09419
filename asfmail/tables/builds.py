"""The table `builds`."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from asfmail.engine.context import Batches, BuildContext
from asfmail.engine.definitions import define_batch_table
from asfmail.engine.projection import select_row
from asfmail.facts.builds import BuildFact
from asfmail.facts.mail import MailFact
from asfmail.parsers.builds.actions import repository_of
from asfmail.parsers.builds.branches import is_side_branch
from asfmail.storage.redaction import IfAsf, Kept, LeftOut, Replaced
from asfmail.tables.event_merging import (
    EventReport,
    is_compatible,
    is_within_relay_window,
    merge_reports,
)


class BuildRow(NamedTuple):
    """A build or a pre-commit verdict, whether its own mail or a JIRA bot reported it."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    system: Kept[str]
    """`jenkins`, `buildbot`, `github_actions` or `precommit`."""
    job: Replaced[str | None]
    """The job's name."""
    number: Kept[int | None]
    """The run's number in its job."""
    result: Kept[str | None]
    """`success`, `failure`, `unstable` or `aborted`."""
    url: LeftOut[str | None]
    person_id: Replaced[str | None]
    repository: IfAsf[str | None]
    """Such as `apache/spark`. Only the mail of GitHub Actions names one."""
    branch: Replaced[str | None]
    """The branch, if the mail clearly shows it. Jenkins calls a pull request's `PR-12`."""
    side_branch: Kept[bool | None]
    """True for a pull request or a bot's or a contributor's branch, and false for a main or
    release branch, both judged by the branch's name. Null without a `branch`."""


class _BuildRun(NamedTuple):
    """The columns of `BuildRow` that are read from facts."""

    id: str
    date: datetime | None
    key: str | None
    person: str | None
    system: str
    job: str | None
    number: int | None
    result: str | None
    url: str | None
    person_id: str | None
    repository: str | None
    branch: str | None


def _build_batches(context: BuildContext) -> Batches:
    fields = select_row(_BuildRun), MailFact.kind, MailFact.truncated
    return context.map_fact_groups(BuildRow, _build_rows, BuildFact, *fields, by=BuildFact.group)


def _build_rows(group: list[tuple[_BuildRun, str, bool]]) -> Iterator[BuildRow]:
    # If `repository` is missing, it is parsed from `url`.
    build, *later = (
        EventReport(
            run._replace(repository=run.repository or repository_of(run.url)), kind, truncated
        )
        for run, kind, truncated in group
    )
    for report in later:
        if _is_same_run(build, report):
            build = merge_reports(build, report)
        else:
            yield _build_row(build.row)
            build = report
    yield _build_row(build.row)


def _build_row(run: _BuildRun) -> BuildRow:
    project = run.repository or (run.job or "").removesuffix(f" » {run.branch}")
    return BuildRow(*run, side_branch=is_side_branch(run.branch, project) if run.branch else None)


def _is_same_run(build: EventReport[_BuildRun], other: EventReport[_BuildRun]) -> bool:
    """Return whether two reports with the same job and number describe the same run.

    A recreated job restarts at 1, and servers and repositories share job names.
    """
    are_build_mails = build.kind == other.kind == "build"
    return (
        is_within_relay_window(build.row.date, other.row.date)
        and is_compatible(build.row.result, other.row.result)
        and is_compatible(build.row.repository, other.row.repository)
        and is_compatible(build.row.branch, other.row.branch)
        and (not are_build_mails or is_compatible(build.row.url, other.row.url))
    )


BUILDS = define_batch_table("builds", BuildRow, _build_batches, BuildRow.date)
