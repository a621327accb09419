"""`Archive`: the tables of some mail, and the entry point of every analysis."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

lazy import pandas as pd
lazy import pyarrow as pa
lazy from matplotlib.figure import Figure

from asfmail.archive.export_writer import WriteOptions, write_export
from asfmail.archive.privacy import exclude_private_mail
from asfmail.archive.pseudonyms import Pseudonymizer
from asfmail.archive.views import build_archive_view, format_archive_title
from asfmail.errors import BadArgumentError, warn
from asfmail.metrics import listing
from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import Metrics
from asfmail.metrics.coverage import Coverage
from asfmail.metrics.gaps import DownloadScope, parse_list_months
from asfmail.metrics.periods import PeriodName
from asfmail.metrics.sprints import compute_sprint_figures
from asfmail.metrics.streams import ArchiveCounts
from asfmail.reading.filters import Names
from asfmail.reports.builder import build_period_report
from asfmail.reports.charts import build_activity_charts
from asfmail.reports.plots import plot_activity
from asfmail.reports.report import Report
from asfmail.reports.sprints import SprintSummary
from asfmail.reports.summary import Summary
from asfmail.reports.summary_builder import build_summary
from asfmail.search.searching import HitRow, MailSearch, make_search_request
from asfmail.sources.paths import Loaded
from asfmail.sources.periods import When
from asfmail.storage.conversion import to_arrow, to_pandas
from asfmail.storage.export_directory import lock_export_directory
from asfmail.storage.manifest import FileFormat
from asfmail.tables.catalog import TABLES, TableCatalog
from asfmail.tables.people.settings import validate_aliases
from asfmail.tables.people.similarity import CandidateRow
from asfmail.tables.table_set import TableSet
from asfmail.timelines.history import IssueHistory
from asfmail.timelines.history_builder import HistoryBuilder
from asfmail.timelines.references import ThreadsTarget, resolve_target, resolve_thread
from asfmail.timelines.timeline import TimelineRow, build_thread_timeline, build_timeline
from asfmail.timelines.timeline_views import Thread, TimelineView


class Archive(TableCatalog, Loaded):
    """The result of `load`. Each table is a DataFrame attribute.

    Modifying one of the DataFrames does not affect any analysis or export.
    """

    def __init__(self, tables: TableSet) -> None:
        self._tables = tables

    def to_arrow(self, name: str) -> pa.Table:
        """Return the table `name` as an Arrow table, for Polars or DuckDB."""
        if name not in TABLES:
            raise BadArgumentError(f"unknown table {name!r}; the tables are {', '.join(TABLES)}")
        return self._tables.to_arrow(TABLES[name])

    def issue(self, key: str | int) -> IssueHistory:
        """Return the history of a JIRA issue, by any current or former key, or of a bug."""
        return self._histories.build_history(key)

    def thread(self, ref: str) -> Thread:
        """Return a thread, which prints as a tree. Its text requires `bodies=True`.

        Args:
            ref: The `id`, Message-ID or URL of one of its mails, or words unique to its subject.
        """
        tables = _check_timeline_tables(self._tables)
        return Thread(build_thread_timeline(tables, (resolve_thread(tables, ref),)))

    def timeline(self, ref: str | int) -> pd.DataFrame:
        """Return all mail about `ref` in time order, with the reason in the column `why`.

        The other columns are `id`, `date`, `kind`, `person`, `subject`, `text` and `url`. `text`
        needs `bodies=True`.

        Args:
            ref: An issue's key, a bug's number, a pull request such as `"apache/tide#41"`, or what
                `thread` accepts. A thread selects all the threads of its `topic`.
        """
        tables = _check_timeline_tables(self._tables)
        rows = build_timeline(tables, resolve_target(tables, ref)).to_timeline_rows()
        return to_pandas(to_arrow(rows, TimelineRow))

    def search(
        self,
        query: str,
        limit: int = 20,
        *,
        kinds: Names = None,
        lists: Names = None,
        since: When | None = None,
        until: When | None = None,
        person: str | None = None,
    ) -> pd.DataFrame:
        """Return the mails whose subject and `text` have all words of `query`, best first.

        The columns are `id`, `date`, `person`, `subject`, `kind`, `thread`, `url` and `snippet`,
        in which `**` surrounds the words. The archive must be loaded with `bodies=True`.

        Args:
            query: Words, in any of their English forms. Double quotes make a phrase.
            limit: The maximum number of mails.
            kinds: As for `read`, and so are `lists`, `since` and `until`.
            person: The writer's whole name, address, login or `person_id`.
        """
        request = make_search_request(query, limit, kinds, lists, since, until, person)
        return to_pandas(to_arrow(self._search.find_hits(request), HitRow))

    def summary(
        self,
        *,
        since: When | None = None,
        until: When | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> Summary:
        """Return the figures of a period and of the previous one.

        Args:
            since: The period's first year, quarter, month, day or time. By default it has three
                months.
            until: Its last one. By default that is the archive's last month.
            aliases: Maps a person's other names to the one to count them under.
        """
        metrics = self._metrics
        if aliases is not None:
            metrics = Metrics(self._tables, metrics.coverage, validate_aliases(aliases))
        return build_summary(metrics, since, until)

    def metrics(self, by: Literal["week", "month", "quarter", "year"] = "quarter") -> pd.DataFrame:
        """Return every metric for every UTC period from the first mail to the last.

        The columns are `period`, `metric`, `tracker`, `value`, `at_least` and `reason`. A median
        is in seconds. A figure that the mail cannot support is null, and one that is not exact
        has a `reason`.
        """
        rows = listing.iter_figure_rows(self._metrics, by, None, METRICS.values(), None)
        return to_pandas(to_arrow(list(rows), listing.FigureRow))

    def explain(self, metric: str, period: PeriodName, tracker: str | None = None) -> pd.DataFrame:
        """Return the items of a figure, each with its URL and the `id` of its mail.

        Args:
            metric: A name from `metrics`, such as `"issues_resolved"`.
            period: Such as `"2025-Q1"`, `"2025"`, `"2025-02"` or `"2025-W07"`.
            tracker: One tracker, such as `"jira"`. By default the items of all are listed.
        """
        results = listing.measure_by_tracker(self._metrics, metric, period, tracker)
        rows = listing.iter_item_rows(self._tables, results)
        return to_pandas(to_arrow(list(rows), listing.ItemRow))

    def alias_candidates(self) -> pd.DataFrame:
        """Return the unmerged pairs of people who may be one person, strongest evidence first.

        The columns are `alias`, `target`, `alias_person_id`, `target_person_id`, `alias_name`,
        `target_name` and `evidence`. For any of the rows, `dict(zip(alias, target))` is a value
        for `aliases=` that joins them.
        """
        return to_pandas(to_arrow(self._tables.find_alias_candidates(), CandidateRow))

    def sprint_summary(self) -> SprintSummary:
        """Return each sprint's planned, added, removed, resolved and carried over counts."""
        return SprintSummary(sprints=compute_sprint_figures(self._tables))

    def report(
        self,
        period: PeriodName | None = None,
        *,
        name: str | None = None,
        missing: Iterable[tuple[str, str]] = (),
        include_private: bool = False,
    ) -> Report:
        """Return the project's report on `period`, compared with the previous period.

        Args:
            period: Such as `"2024-Q1"`, `"2024"`, `"2024-03"` or `"2024-02..2024-04"`. By default
                it is the last whole quarter that the mail covers, else all of the mail.
            name: The project's name. By default the lists' addresses give it.
            missing: Lists and their months that are known to be incomplete, as in the `missing` of
                the error that `download` raises.
            include_private: Also use the mail of private lists, and personal mail.
        """
        return build_report(self, period, name, missing, DownloadScope(), include_private)

    def plot(self) -> "Figure":  # noqa: UP037 - inspecting it must not need matplotlib
        """Plot mail by month and kind, with a panel for each tracker and review tool."""
        return plot_activity(build_activity_charts(self._metrics))

    def export(
        self,
        folder: str | os.PathLike[str],
        *,
        format: FileFormat = "parquet",
        pseudonym_key: str | bytes | None = None,
        include_private: bool = False,
        overwrite: bool = False,
    ) -> Path:
        """Write every table to a new or empty directory, or over an export, and return its path.

        The arguments are those of `asfmail.export`. An export that this archive was loaded from
        keeps its bodies, even if the archive was loaded without them.
        """
        options = WriteOptions(
            format=format,
            pseudonyms=None if pseudonym_key is None else Pseudonymizer(pseudonym_key),
            include_private=include_private,
            overwrite=overwrite,
        )
        with lock_export_directory(folder) as target:
            write_export(self._tables, target, options)
        return Path(folder).expanduser()

    def __repr__(self) -> str:
        return f"<{format_archive_title(self._tables)}>"

    def _repr_html_(self) -> str:
        return build_archive_view(self._tables).to_html()

    def __getstate__(self) -> dict[str, Any]:
        caches = "_histories", "_metrics", "_public", "_search"
        return {name: value for name, value in vars(self).items() if name not in caches}

    @cached_property
    def _histories(self) -> HistoryBuilder:
        return HistoryBuilder(self._tables)

    @cached_property
    def _public(self) -> Archive | None:
        """The archive without its private mail, or `None` if it has none."""
        tables = exclude_private_mail(self._tables, keeps_foreign_lists=False)
        return None if tables is self._tables else Archive(tables)

    @cached_property
    def _search(self) -> MailSearch:
        return MailSearch(self._tables)

    @cached_property
    def _metrics(self) -> Metrics:
        holes = self._histories.context.holes
        coverage = Coverage(ArchiveCounts(self._tables), holes, (), DownloadScope())
        return Metrics(self._tables, coverage)

    def _build_frame(self, name: str) -> pd.DataFrame:
        return to_pandas(self.to_arrow(name))


def get_archive_metrics(archive: Archive) -> Metrics:
    """Return the `Metrics` of `archive`, for `asfmail metrics`."""
    return archive._metrics


def build_thread_or_timeline(
    archive: Archive, ref: str, as_timeline: bool
) -> Thread | TimelineView:
    """Return the result of `asfmail show`: a `Thread` for threads, else a `TimelineView`."""
    tables = _check_timeline_tables(archive._tables)
    target = resolve_target(tables, ref)
    if isinstance(target, ThreadsTarget) and not as_timeline:
        return Thread(build_thread_timeline(tables, target.ids))
    return TimelineView(build_timeline(tables, target))


def _check_timeline_tables(tables: TableSet) -> TableSet:
    """Return `tables` after checking that they have facts. Warn if they have no bodies."""
    tables.require_facts("a thread or a timeline")
    if not tables.bodies:
        warn(
            f"{tables.location}: has no bodies, so the mail's text is omitted; to include it, "
            "load or export the mail itself with bodies=True (--bodies)"
        )
    return tables


def get_archive_search(archive: Archive) -> MailSearch:
    """Return the search object of `archive`, for `asfmail search`."""
    return archive._search


def build_report(
    archive: Archive,
    period: PeriodName | None,
    name: str | None,
    missing: Iterable[tuple[str, str]],
    fetched: DownloadScope,
    include_private: bool = False,
) -> Report:
    """Return `Archive.report`'s result. `fetched` describes a partial download."""
    archive = archive if include_private else archive._public or archive
    metrics, base = archive._metrics, archive._metrics.coverage
    coverage = Coverage(base.streams, base.jira, parse_list_months(missing), fetched)
    return build_period_report(metrics.with_coverage(coverage), period, name)
