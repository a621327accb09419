"""`Summary`: the figures of two consecutive periods, with its text and HTML view."""

from collections.abc import Iterable, Iterator, Sized
from datetime import datetime, timedelta
from typing import Any

from attrs import field, frozen

from asfmail.records.base import Record
from asfmail.rendering import layout
from asfmail.rendering.layout import Grid, View, format_counts, format_figure, format_names
from asfmail.storage.conversion import to_json_value
from asfmail.tables.issues.holes import MailHole

_FIELDS_BY_LABEL = {
    "written by people": "written_by_people",
    "caused by people": "caused_by_people",
    "from machines alone": "machine_mails",
    "JIRA issues opened": "issues_opened",
    "JIRA issues resolved": "issues_resolved",
    "JIRA issues deleted": "issues_deleted",
    "median time to resolve": "median_time_to_resolve",
    "median with open issues": "median_time_with_open",
    "Bugzilla bugs opened": "bugs_opened",
    "Bugzilla bugs resolved": "bugs_resolved",
    "GitHub issues opened": "github_issues_opened",
    "GitHub issues closed": "github_issues_closed",
    "pull requests opened": "pull_requests_opened",
    "pull requests merged": "pull_requests_merged",
    "pull requests closed": "pull_requests_closed",
    "commits": "commits",
    "commit authors": "commit_authors",
    "active people": "active_people",
    "first-time people": "first_time_people",
}


@frozen(repr=False, kw_only=True)
class Busy(Record):
    """A busy issue (`name` is its key) or thread (`name` is its `thread`).

    A thread's `mails` are only those that people wrote.
    """

    name: str
    title: str | None
    mails: int


@frozen(repr=False, kw_only=True)
class Figures(Record):
    """The figures of one period. `since` and `until` are inclusive, or `None` without dates.

    A count is `None` only if it depends on a fact that an older export lacks.
    """

    _brief = ("since", "until", "mails")

    since: datetime | None
    until: datetime | None
    mails: int
    mails_by_kind: dict[str, int] = field(hash=False)
    written_by_people: int
    caused_by_people: int
    issues_opened: int
    issues_resolved: int
    median_time_to_resolve: timedelta | None
    median_sample_size: int
    bugs_opened: int
    bugs_resolved: int
    github_issues_opened: int
    github_issues_closed: int
    pull_requests_opened: int
    pull_requests_merged: int
    pull_requests_closed: int
    commits: int
    commit_authors: dict[str, int] = field(hash=False)
    active_people: dict[str, int] = field(hash=False)
    first_time_people: tuple[str, ...] | None
    busiest_issues: tuple[Busy, ...]
    busiest_threads: tuple[Busy, ...]
    issues_deleted: int = 0
    """Those that were deleted unresolved."""
    median_inferred_size: int = 0
    """How many issues of `median_sample_size` have an inferred creation time."""
    median_time_with_open: timedelta | None = None
    """The Kaplan-Meier median time to resolve of the issues opened, the open ones included."""
    median_with_open_sample_size: int = 0
    machine_mails: int = 0
    """The mails that no person wrote or caused."""
    minimums: tuple[str, ...] = ()
    """The names of the fields whose count missing mail may make too low."""


@frozen(repr=False, kw_only=True)
class Summary(Record):
    """The figures of a period and of the previous one, and their limitations.

    `previous` is `None` if the archive lacks all its months. Later fields cover the whole archive.
    """

    _brief = ("current", "previous")

    current: Figures
    previous: Figures | None
    missing_months: tuple[str, ...]
    duplicates: int
    undated: int
    warnings: dict[str, int] = field(hash=False)
    unknown_machine_share: float | None
    notes: tuple[str, ...]
    holes: tuple[MailHole, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the value that `asfmail summary --json` prints."""
        return {"format": 1, **to_json_value(self)}

    def __str__(self) -> str:
        return build_summary_view(self).to_text()

    def _repr_html_(self) -> str:
        return build_summary_view(self).to_html()


def build_summary_view(summary: Summary) -> View:
    current = summary.current
    periods = [current, summary.previous] if summary.previous else [current]
    header = ("", *map(_format_date_range, periods))
    grids = [
        Grid(header, list(_iter_figure_rows(periods)), numbers=True),
        Grid((), [(name, text) for name, text in _iter_people_rows(current) if text]),
        Grid(("mails", "busiest issues"), _format_busy(current.busiest_issues, named=True)),
        Grid(("mails", "busiest threads"), _format_busy(current.busiest_threads, named=False)),
        Grid(("whole archive", ""), list(_iter_quality_rows(summary))),
    ]
    return View(f"Summary of {_format_date_range(current)}", [*grids, *summary.notes])


def _iter_figure_rows(periods: list[Figures]) -> Iterator[tuple[str, ...]]:
    """Yield a row per figure, except those that are zero in all `periods`."""
    yield "mails", *(_format_field(each, "mails") for each in periods)
    for kind in periods[0].mails_by_kind:
        if any(counts := [each.mails_by_kind[kind] for each in periods]):
            yield f"  {kind}", *map(format_figure, counts)
    for label, name in _FIELDS_BY_LABEL.items():
        if any(getattr(each, name) for each in periods):
            yield label, *(_format_field(each, name) for each in periods)


def _format_field(figures: Figures, name: str) -> str:
    value = getattr(figures, name)
    text = format_figure(len(value) if isinstance(value, Sized) else value)
    return f">={text}" if name in figures.minimums else text


def _format_date_range(period: Figures) -> str:
    if period.since is None or period.until is None:
        return "all mail"
    return f"{period.since.date()} to {period.until.date()}"


def _iter_people_rows(figures: Figures) -> Iterator[tuple[str, str]]:
    yield "most active", format_names(format_counts(figures.active_people))
    yield "commit authors", format_names(format_counts(figures.commit_authors))
    yield "first-time", format_names(figures.first_time_people or ())


def _format_busy(busiest: Iterable[Busy], *, named: bool) -> list[tuple[str, str]]:
    rows = ((each.mails, f"{each.name * named} {each.title or ''}") for each in busiest)
    return [(f"{count:,}", layout.truncate_line(text)) for count, text in rows]


def _iter_quality_rows(summary: Summary) -> Iterator[tuple[str, str]]:
    share = summary.unknown_machine_share
    yield "months missing", format_names(summary.missing_months) or "none"
    if summary.holes:
        days = (f"{h.project} {h.since.date()} to {h.until.date()}" for h in summary.holes)
        yield "holes", format_names(days)
    yield "duplicates dropped", f"{summary.duplicates:,}"
    yield "mail without a date", f"{summary.undated:,}"
    yield "warnings", format_names(format_counts(summary.warnings)) or "none"
    yield "machine mail of no known type", layout.PLACEHOLDER if share is None else f"{share:.1%}"
