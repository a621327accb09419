"""Selects a report's period and metrics, and assembles its sections."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain
from operator import attrgetter

from attrs import fields_dict

from asfmail.errors import warn
from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import Item, MetricResult, Metrics
from asfmail.metrics.listing import describe_covered_quarters
from asfmail.metrics.periods import ALL_TIME, Period, PeriodName, parse_period_name
from asfmail.metrics.project import find_main_project
from asfmail.metrics.streams import DISCUSSION, KIND_LABELS
from asfmail.metrics.wording import format_count, format_period
from asfmail.rendering.sanitization import format_list_name, sanitize_name
from asfmail.reports import decisions
from asfmail.reports.charts import build_axis, build_mail_chart
from asfmail.reports.flows import build_flow, choose_trackers, get_flow_keys, get_source_name
from asfmail.reports.notes import iter_notes, list_limitations
from asfmail.reports.phrases import WORK_METRICS
from asfmail.reports.project import build_membership, build_project_info, find_project_name
from asfmail.reports.report import Report
from asfmail.reports.selection import MetricKey, Selection
from asfmail.reports.values import (
    Attention,
    BusyThread,
    Community,
    Concentration,
    Concern,
    Dates,
    Listing,
    NamedCount,
    Omission,
)
from asfmail.storage.conversion import defer_garbage_collection
from asfmail.tables.months import format_month
from asfmail.tables.transitions.table import TRACKERS

_MAX_LISTS, _MAX_MONTHS, _MAX_RELEASES = 12, 240, 30
_MAX_CONCERNS, _MAX_NAMES, _MAX_LEADERS = 10, 24, 5
_CONCERN_METRICS = tuple(fields_dict(Attention))
_LATEST_METRICS = ("releases", "new_committers", "new_pmc_members")
_TURNOVER_METRICS = ("new_people", "returning_people", "departed_people")
_LISTED_METRICS = (*_LATEST_METRICS, "votes", *_CONCERN_METRICS, *_TURNOVER_METRICS)


@defer_garbage_collection()
def build_period_report(metrics: Metrics, when: PeriodName | None, name: str | None) -> Report:
    """Return the report on `when`. The default is the last complete period, else all mail."""
    entry = metrics.get_cached(find_main_project)
    reporting = entry.reporting if entry else None
    if when is None:
        period = metrics.coverage.find_last_complete_period(reporting)
    else:
        period = parse_period_name(when)
    if is_all_mail := period is None:
        coverage, period = metrics.coverage.to_single_period()
        metrics = metrics.with_coverage(coverage)
    assert period
    coverage, covered = metrics.coverage, metrics.coverage.measure_period(period)
    if covered.end is None and coverage.extent:
        warn(f"there is no mail of {format_period(period)}; {describe_covered_quarters(metrics)}")
    issues, pulls, active = choose_trackers(metrics, period)
    headline: list[MetricKey] = [
        *(("issues_opened", issues), ("issues_resolved", issues)),
        *(("pull_requests_opened", pulls), ("pull_requests_merged", pulls)),
        *(("commits", None), ("discussion_mails", None), ("people", None)),
    ]
    explained_keys = list(dict.fromkeys([*headline, *_iter_main_keys(metrics, active, pulls)]))
    keys = explained_keys.copy()
    for work, names in WORK_METRICS.items():
        keys += [(each, pulls if work == "review" else None) for each in names]
    keys += [("mails", None), ("unread_mails", None), ("new_chairs", None)]
    keys += _get_tracker_keys(metrics, "sprints", active)
    used_since = coverage.find_used_mail_start(period, DISCUSSION)
    up_to_end = Period(ALL_TIME.since, period.until)
    history = {each: metrics.measure(METRICS[each], up_to_end).items for each in _LATEST_METRICS}
    latest = {each: _select_latest_items(items, used_since) for each, items in history.items()}
    last = latest["releases"][-1:]
    selection = Selection(metrics, period, keys, [*chain(*latest.values())])
    project = sanitize_name(name) or find_project_name(metrics, period)
    axis = build_axis(period, coverage.extent) if coverage.extent and covered.end else None
    results = [selection.results[key] for key in explained_keys]
    flows = (build_flow(selection, each, axis, each in (issues, pulls)) for each in active if axis)
    omissions = (Omission(figures=names, reason=text) for names, text in list_limitations(results))
    return Report(
        project=project,
        period=None if period == ALL_TIME else _build_dates(period),
        before=None if is_all_mail else _build_dates(period.get_previous()),
        as_of=covered.end.date() if covered.end else None,
        mails=len(selection.results["mails", None].items),
        lists=_count_mails_by_list(metrics, period),
        caution=" ".join(_iter_cautions(metrics, period, is_all_mail)) or None,
        headline={key[0]: selection.build_figure(*key) for key in headline},
        headline_sources=tuple(get_source_name(each) for each in (issues, pulls) if each),
        activity=axis and build_mail_chart(metrics, "Mails by kind", axis, KIND_LABELS),
        releases=selection.build_listing(
            "releases",
            lambda item, _: decisions.build_release(selection, item, project),
            _MAX_RELEASES,
            decisions.get_recency_key,
            since=None if last else used_since,
        ),
        last_release=decisions.build_release(selection, last[0], project) if last else None,
        votes=decisions.list_votes(selection, history["releases"]),
        flows=tuple(flows),
        sprints=decisions.list_sprints(selection),
        attention=Attention(**{each: _list_concerns(selection, each) for each in _CONCERN_METRICS}),
        community=_build_community(selection, pulls),
        missing_months=_find_missing_months(metrics, period, is_all_mail),
        lacks=(*iter_notes(metrics, period, results), *_describe_private_mail(metrics)),
        about=build_project_info(metrics, period, is_default=when is None),
        membership=build_membership(selection, latest),
        left_out=tuple(omissions),
        _evidence=tuple(selection.iter_evidence()),
        _inputs=metrics.tables.collect_inputs(),
    )


def _describe_private_mail(metrics: Metrics) -> Iterator[str]:
    if count := metrics.tables.omitted_private_mails:
        yield f"This report leaves out {format_count(count, 'mail')} that went to no public list."


def _select_latest_items(items: Sequence[Item], used_since: date | None) -> list[Item]:
    """Return the items of the latest date in `items`.

    Items from mail before `used_since` are ignored, since the unused mail may have a later one.
    """
    days = [(item.date.date(), item) for item in items if item.date]
    candidates = [(day, item) for day, item in days if day >= (used_since or day) or not item.id]
    return [item for day, item in candidates if day == candidates[-1][0]]


def _iter_main_keys(metrics: Metrics, active: list[str], pulls: str | None) -> Iterator[MetricKey]:
    """Yield the keys, besides the headline's, whose missing values the report explains."""
    for tracker in active:
        yield from get_flow_keys(tracker)
    for name in _LISTED_METRICS:
        yield from _get_tracker_keys(metrics, name, active)
    yield from (("commit_authors", None), ("reviewers", pulls), ("threads", None))


def _get_tracker_keys(metrics: Metrics, name: str, active: list[str]) -> list[MetricKey]:
    trackers = metrics.list_trackers(METRICS[name])
    return [(name, each) for each in [each for each in trackers if each in active] or trackers[:1]]


def _build_dates(period: Period) -> Dates:
    return Dates(name=format_period(period), since=period.since, until=period.until)


def _count_mails_by_list(metrics: Metrics, period: Period) -> tuple[NamedCount, ...]:
    lists = metrics.coverage.streams.lists.items()
    ranked = sorted((-stream.count_mails(period), address) for address, stream in lists)
    busiest = ((address, -count) for count, address in ranked[:_MAX_LISTS] if count)
    return tuple(
        NamedCount(name=format_list_name(address), count=count) for address, count in busiest
    )


def _iter_cautions(metrics: Metrics, period: Period, is_all: bool) -> Iterator[str]:
    covered = metrics.coverage.measure_period(period)
    if is_all and covered.end:
        yield "The mail covers no whole quarter, so this report is on all of it."
    yield from covered.gaps
    if covered.absence:
        yield covered.absence
    elif covered.end is None:
        yield f"T{describe_covered_quarters(metrics)[1:]}."
    elif covered.gaps:
        yield "The figures are of the mail that there is."


def _find_missing_months(metrics: Metrics, period: Period, is_all: bool) -> tuple[str, ...]:
    """Return the months without mail in both periods, from the archive's first month on."""
    months, present = period.get_months(), metrics.coverage.streams.all.months
    if not present:
        return ()
    first = min(max(period.get_previous().get_months()[0], present[0]), months[0])
    expected = range(present[0], present[-1]) if is_all else range(first, months[-1] + 1)
    return tuple(map(format_month, sorted(set(expected).difference(present))[-_MAX_MONTHS:]))


def _list_concerns(selection: Selection, name: str) -> Listing[Concern]:
    """Return the items of metric `name`, oldest first, and the uncertain ones last."""

    def build_concern(item: Item, result: MetricResult) -> Concern:
        line, end = selection.build_item(item), (result.end or selection.period.until).date()
        return Concern(
            name=line.name,
            title=line.title,
            url=line.url,
            person=None if name == "reopened_issues" else line.person,
            since=line.date or end,
            days=(end - (line.date or end)).days,
        )

    starts = [
        selection.metrics.coverage.find_tracking_start(each.end, TRACKERS[tracker].kind).date()
        for (metric, tracker), each in selection.results.items()
        if metric == name != "reopened_issues" and tracker and each.end
    ]
    since = min(starts, default=None)
    sort_key = attrgetter("uncertain", "date")
    return selection.build_listing(name, build_concern, _MAX_CONCERNS, sort_key, since)


def _build_community(selection: Selection, pulls: str | None) -> Community:
    def get_name(item: Item, *_: object) -> str:
        return sanitize_name(item.name)

    def list_people(name: str, since: date | None = None) -> Listing[str]:
        return selection.build_listing(name, get_name, _MAX_NAMES, since=since)

    def build_thread(item: Item, _: MetricResult) -> BusyThread:
        line, writers = selection.build_item(item), {each.person for each in item.parts}
        return BusyThread(
            subject=line.title or "", url=line.url, mails=len(item.parts), people=len(writers)
        )

    def build_concentration(work: str, tracker: str | None = None) -> Concentration:
        all_people, half, total = (selection.results[name, tracker] for name in WORK_METRICS[work])
        if not all_people.value:
            reason = all_people.reason or f"The period has no {work}s by people."
            return Concentration(reason=reason)
        top = all_people.items[:_MAX_LEADERS]
        leaders = tuple(NamedCount(name=get_name(item), count=len(item.parts)) for item in top)
        return Concentration(
            half=half.value, people=all_people.value, total=total.value, leaders=leaders
        )

    threads = selection.build_listing("threads", build_thread, _MAX_LEADERS)
    busy = tuple(each for each in threads.entries if each.mails > 1)
    used_since = selection.metrics.coverage.find_used_mail_start(selection.period)
    return Community(
        new=list_people("new_people", used_since),
        returning=list_people("returning_people"),
        departed=list_people("departed_people"),
        mails=build_concentration("mail"),
        commits=build_concentration("commit"),
        reviews=build_concentration("review", pulls),
        busiest_threads=Listing(total=threads.total, entries=busy, reason=threads.reason),
    )
