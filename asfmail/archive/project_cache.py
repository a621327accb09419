"""Downloads a project's mail into its cached export, for `asfmail report --project`."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, NamedTuple, cast

from asfmail.archive.archive import build_report
from asfmail.archive.loading import ReadOptions, load, update_cache
from asfmail.archive.roster import ROSTER_URL, Roster, read_roster
from asfmail.downloading.cache import check_server
from asfmail.downloading.fetch import DEFAULT_BASE_URL, month_span
from asfmail.downloading.mirror import Mirror
from asfmail.downloading.names import Project, target
from asfmail.downloading.ponymail import api_url, get_server_name
from asfmail.downloading.problems import ListMonth, MissingMonthsError
from asfmail.errors import AsfMailError, BadArgumentError, warn
from asfmail.metrics.gaps import DownloadScope
from asfmail.metrics.periods import ALL_TIME, Period, get_month_start, list_reporting_periods
from asfmail.metrics.wording import format_day, format_month_label, format_period
from asfmail.reports.report import Report
from asfmail.sources.periods import bounds
from asfmail.storage.export_directory import lock_export_directory
from asfmail.tables.months import MonthlyCounts, to_month_index
from asfmail.tables.roster import find_project_domain

_MONTHS_PER_YEAR = 12
_FILTERS = ("kinds", "since", "until", "lists", "projects")


class DownloadOptions(NamedTuple):
    cache: Path
    base_url: str
    retry_failed: bool
    on_progress: Callable[[str], None]
    """Called before the download with a message that states which months are fetched."""


class ProjectMail(NamedTuple):
    """The downloaded files for a report, and which months they lack."""

    paths: list[Path]
    period: Period | None
    """The report's period. `None` if none was requested and the mail covers no whole quarter."""
    missing: list[ListMonth]
    """The months that were requested and are incomplete."""
    fetched: DownloadScope


def build_project_report(
    project: str,
    period: Period | None,
    sources: Sequence[str],
    download: DownloadOptions,
    name: str | None,
    include_private: bool,
    **options: Any,
) -> Report:
    """Return the report on the lists of `project` and on `sources`. `options` are for `load`."""
    roster, people = options.pop("roster"), {key: options.pop(key) for key in ("aliases", "apart")}
    load([], **options)  # raises on an invalid option or a missing extra, before any download
    directory, mail = _update_export(project, period, download, roster, options)
    archive = load(directory, *sources, **people, **options)
    include_private |= not sources  # all downloaded mail is public, regardless of its headers
    return build_report(archive, mail.period, name, mail.missing, mail.fetched, include_private)


def _update_export(
    project: str,
    period: Period | None,
    download: DownloadOptions,
    roster_source: str | None,
    options: dict[str, Any],
) -> tuple[Path, ProjectMail]:
    """Fetch a report's mail and add it to the project's export in the cache.

    The export is locked, so a concurrent run for the same project waits and then reuses it.
    """
    cache, base_url = download.cache, download.base_url
    target(project, None)  # validates the name
    _check_filters(period, options["since"], options["until"])
    check_server(cache, get_server_name(base_url))
    roster = _load_roster(roster_source, base_url, cache)
    domains = (domain for domain, entry in (roster or {}).items() if entry.id == project)
    project = next(domains, project)
    requested = target(project, None)
    address = requested.addresses("dev")[0] if isinstance(requested, Project) else requested
    entry = roster and roster.get(find_project_domain(address, roster) or "")
    name = requested.domain if isinstance(requested, Project) else requested
    directory = cache / "exports" / name
    read_options = cast(
        "ReadOptions", {key: options[key] for key in options if key not in _FILTERS}
    )
    with lock_export_directory(directory, is_cache=True) as export:
        mail = _fetch_mail(project, period, download, entry.reporting if entry else None, options)
        lists = {path.parent.name for path in mail.paths}

        def should_keep_file(file: Path) -> bool:
            """Return False for another project's list, which an earlier run may have added."""
            address = file.parent.name
            is_project_list = isinstance(requested, Project) and requested.list_name(address)
            return address in lists or bool(is_project_list)

        update_cache(mail.paths, export, should_keep_file, roster, read_options)
    return directory, mail


def _load_roster(source: str | None, base_url: str, cache: Path) -> Roster | None:
    """Return the roster at `source`, or else the ASF's if `base_url` is the ASF's server."""
    if source is not None:
        return read_roster(source, cache)
    if get_server_name(base_url) != get_server_name(DEFAULT_BASE_URL):
        return None
    try:
        return read_roster(ROSTER_URL, cache)
    except AsfMailError as error:
        warn(f"{error}; continuing without a new roster")
        return None


def _parse_filter_period(since: str | None, until: str | None) -> Period:
    first, last = (each and each.astimezone(UTC) for each in bounds(since, until))
    return Period(first or ALL_TIME.since, last or ALL_TIME.until)


def _check_filters(period: Period | None, since: str | None, until: str | None) -> None:
    allowed = _parse_filter_period(since, until)
    if period and (allowed.since > period.until or allowed.until < period.since):
        option = f"--since {since}" if allowed.since > period.until else f"--until {until}"
        raise BadArgumentError(f"{option} excludes the entire period, {format_period(period)}")


def _fetch_mail(
    project: str,
    period: Period | None,
    download: DownloadOptions,
    reporting: int | None,
    options: dict[str, Any],
) -> ProjectMail:
    """Fetch `period` and the year before it, and return these and all other cached files.

    The option `since` overrides the start. Files outside `since` and `until` are not returned.
    """
    since, allowed = options["since"], _parse_filter_period(options["since"], options["until"])
    lists, url = _resolve_target(project, options["lists"]), api_url(download.base_url)
    mirror = Mirror(lists, download.cache, url, options["progress"], download.retry_failed)
    with closing(mirror):
        _, needed = month_span(None, _get_fetch_end(period, allowed))
        active = {_get_month_index(name) for name in _drop_outlier_months(mirror.listed(needed))}
        period = period or _find_last_active_period(active, allowed, mirror.today, reporting)
        start = _get_fetch_start(period, active) if period and since is None else allowed.since
        span = Period(start, _get_fetch_end(period, allowed))
        if since is None:
            download.on_progress(f"{mirror.name}: {_describe_fetch(period, span, active)}")
        update = mirror.update(*month_span(*span))
        listed = mirror.listed(needed)
    paths = mirror.files((name.address for name in listed), *month_span(*allowed))
    if update.failed:
        error = MissingMonthsError(update.paths, update.failed)
        if not update.paths:
            raise error
        warn(str(error))
    if not paths:
        raise AsfMailError(f"{project}: there is no mail to report on")
    fetched = _build_download_scope(mirror, _drop_outlier_months(listed), span, allowed)
    return ProjectMail(paths, period, update.failed + update.short, fetched)


def _build_download_scope(
    mirror: Mirror, listed: dict[ListMonth, int], span: Period, allowed: Period
) -> DownloadScope:
    """Return which of the `listed` months are cached or skipped after fetching `span`."""
    unfinished = mirror.unfinished(listed)
    skipped = [
        (name.address, _get_month_index(name))
        for name in listed
        if not _overlaps_period(name, span)
        and _get_month_index(name) <= to_month_index(mirror.today)
        if name in unfinished or not _overlaps_period(name, allowed)
    ]
    counts = {(name.address, _get_month_index(name)): count for name, count in listed.items()}
    complete = {*map(_get_month_index, listed)} - {*map(_get_month_index, unfinished)}
    return DownloadScope(allowed, counts, skipped, complete)


def _drop_outlier_months(listed: dict[ListMonth, int]) -> dict[ListMonth, int]:
    """Return `listed` without the outlier months that result from a wrong sender clock."""
    counts = MonthlyCounts()
    for name, count in listed.items():
        counts.mails[_get_month_index(name)] += count
    months = set(counts.get_plausible_months())
    return {name: count for name, count in listed.items() if _get_month_index(name) in months}


def _resolve_target(project: str, lists: list[str] | None) -> str | Project:
    """Return the download target. It has every address of each list, as the filter keeps all."""
    requested = target(project, lists)
    if isinstance(requested, str):
        return requested
    names = (requested.list_name(name) or name for name in requested.named)
    return Project(requested.domain, tuple(dict.fromkeys(names)))


def _find_last_active_period(
    active: set[int], allowed: Period, today: date, reporting: int | None
) -> Period | None:
    """Return the last finished reporting period, or else quarter, with mail in every month."""
    for period in (p for each in (reporting, None) for p in list_reporting_periods(active, each)):
        months = period.get_months()
        is_over = months[-1] < to_month_index(today)
        if is_over and active.issuperset(months) and period.intersect(allowed) == period:
            return period
    return None


def _get_fetch_start(period: Period, active: Collection[int]) -> datetime:
    """Return the start of the year before `period`, or of the previous period if that is longer.

    If that year has no mail, use the year that ends with the latest earlier mail.
    """
    first_month = to_month_index(period.since)
    first = min(first_month - _MONTHS_PER_YEAR, to_month_index(period.get_previous().since))
    latest = max((month for month in active if month < first_month), default=first)
    return get_month_start(first if latest >= first else latest - _MONTHS_PER_YEAR + 1)


def _get_fetch_end(period: Period | None, allowed: Period) -> datetime:
    return min(period.until, allowed.until) if period else allowed.until


def _describe_fetch(period: Period | None, span: Period, active: Collection[int]) -> str:
    """Return the progress message, which states what is fetched and how to fetch more."""
    if period is None:
        mail = "mail" if span.until == ALL_TIME.until else f"mail up to {format_day(span.until)}"
        return f"the {mail} covers no whole quarter, so all of it is fetched."
    end = "the period's end" if span.until == period.until else format_day(span.until)
    report = f"the report on {format_period(period)}"
    first = min((month for month in active if month in span.get_months()), default=None)
    if first is None:
        return f"{report} finds no mail to fetch up to {end}."
    message = f"{report} fetches the mail from {format_month_label(first)} to {end}."
    if (oldest := min(active)) < first:
        message += (
            f" The archive goes back to {format_month_label(oldest)}; --since fetches more of it."
        )
    return message


def _get_month_index(name: ListMonth) -> int:
    return to_month_index(date.fromisoformat(f"{name.month}-01"))


def _overlaps_period(name: ListMonth, period: Period) -> bool:
    first, last = month_span(*period)
    return first <= name.month <= last
