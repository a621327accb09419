"""Builds a `Summary` from the metrics of two periods, with notes on their limitations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from asfmail.errors import warn
from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import MISSING_FACTS_REASON, Item, MetricResult, Metrics, PersonNames
from asfmail.metrics.listing import load_mail_references
from asfmail.metrics.periods import ALL_TIME, Period, resolve_summary_period
from asfmail.metrics.streams import KIND_LABELS
from asfmail.metrics.wording import join_words
from asfmail.reading.filters import KINDS
from asfmail.reports.notes import iter_notes, list_limitations
from asfmail.reports.summary import Busy, Figures, Summary
from asfmail.sources.periods import When
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.months import format_month

_MAX_BUSIEST = 5
_COUNT_FIELDS: dict[str, tuple[str, str | None]] = {
    "mails": ("mails", None),
    "written_by_people": ("discussion_mails", None),
    "caused_by_people": ("caused_by_people", None),
    "machine_mails": ("machine_mails", None),
    "issues_opened": ("issues_opened", "jira"),
    "issues_resolved": ("issues_resolved", "jira"),
    "issues_deleted": ("issues_deleted", "jira"),
    "median_sample_size": ("median_time_to_resolve", "jira"),
    "median_with_open_sample_size": ("median_time_with_open", "jira"),
    "bugs_opened": ("issues_opened", "bugzilla"),
    "bugs_resolved": ("issues_resolved", "bugzilla"),
    "github_issues_opened": ("issues_opened", "github_issues"),
    "github_issues_closed": ("issues_resolved", "github_issues"),
    "pull_requests_opened": ("pull_requests_opened", "pull_requests"),
    "pull_requests_merged": ("pull_requests_merged", "pull_requests"),
    "pull_requests_closed": ("pull_requests_closed", "pull_requests"),
    "commits": ("commits", None),
}
"""Maps each `Figures` field that is an item count to its (metric, tracker)."""


def build_summary(metrics: Metrics, since: When | None, until: When | None) -> Summary:
    if unmatched := metrics.get_cached(PersonNames).find_unmatched_aliases():
        warn(f"aliases: no identity matches {', '.join(map(repr, unmatched))}")
    streams, present = metrics.coverage.streams, metrics.coverage.streams.all.months
    period = resolve_summary_period(since, until, present)
    current, results = _build_figures(metrics, period)
    before = period and period.get_previous()
    has_before = before and streams.all.has_month_in(before)
    mails, machine = 0, Counter[bool]()
    copies, warnings, row = 0, Counter[str](), MessageRow
    fields = row.copies, row.warnings, row.kind, row.person, row.notice
    for count, codes, kind, person, notice in metrics.tables.select(MESSAGES, *fields):
        mails, copies = mails + 1, copies + count
        if codes:
            warnings.update(codes)
        if kind != "other" or person is None:
            machine[kind == "other" and notice is None] += 1
    between = range(present[0], present[-1]) if present else ()
    return Summary(
        current=current,
        previous=_build_figures(metrics, before)[0] if has_before else None,
        missing_months=tuple(map(format_month, sorted(set(between).difference(present)))),
        duplicates=copies - mails,
        undated=streams.undated,
        warnings=dict(warnings.most_common()),
        unknown_machine_share=machine[True] / machine.total() if machine else None,
        notes=tuple(_build_notes(metrics, period, results)),
        holes=tuple(metrics.coverage.jira.find_mail_holes()),
    )


def _build_figures(metrics: Metrics, period: Period | None) -> tuple[Figures, list[MetricResult]]:
    """Return the figures of `period`, and the results whose limitations the notes describe."""

    def measure_metric(name: str, tracker: str | None = None) -> MetricResult:
        return metrics.measure(METRICS[name], period or ALL_TIME, tracker)

    def count_parts(result: MetricResult) -> dict[str, int]:
        return {each.name or "": len(each.parts) for each in result.items}

    results = {field: measure_metric(*metric) for field, metric in _COUNT_FIELDS.items()}
    counts: dict[str, Any] = {
        field: None
        if MISSING_FACTS_REASON in each.doubts and not each.metric.is_median
        else len(each.items)
        for field, each in results.items()
    }
    resolved, with_open = results["median_sample_size"], results["median_with_open_sample_size"]
    new, authors, people = map(measure_metric, ("new_people", "commit_authors", "people"))
    by_field = dict(results, commit_authors=authors, active_people=people, first_time_people=new)
    figures = Figures(
        since=period.since if period else None,
        until=period.until if period else None,
        mails_by_kind={kind: len(measure_metric(f"{kind}_mails").items) for kind in KINDS},
        median_time_to_resolve=_get_duration(resolved),
        median_inferred_size=sum(each.inferred for each in resolved.items),
        median_time_with_open=_get_duration(with_open),
        commit_authors=count_parts(authors),
        active_people=count_parts(people),
        first_time_people=tuple(sorted(each.name or "" for each in new.items)) if new.end else None,
        busiest_issues=_list_busiest(metrics, measure_metric("active_issues", "jira").items),
        busiest_threads=_list_busiest(metrics, measure_metric("threads").items),
        minimums=tuple(name for name, each in by_field.items() if each.at_least == len(each.items)),
        **counts,
    )
    return figures, [*results.values(), new]


def _get_duration(result: MetricResult) -> timedelta | None:
    return None if result.value is None else timedelta(seconds=result.value)


def _list_busiest(metrics: Metrics, items: Sequence[Item]) -> tuple[Busy, ...]:
    top = items[:_MAX_BUSIEST]
    pages = load_mail_references(metrics.tables, top)
    return tuple(
        Busy(name=i.name or "", title=i.title or pages[i.id].subject, mails=len(i.parts))
        for i in top
    )


def _build_notes(
    metrics: Metrics, period: Period | None, results: list[MetricResult]
) -> Iterator[str]:
    if period is None:
        yield "No mail has a date, so there is no period, and nothing counts as opened or resolved."
        return
    yield from iter_notes(metrics, period, results)
    kinds, coverage = ("jira", "bugzilla", "github", "commit"), metrics.coverage
    absent = [KIND_LABELS[kind] for kind in kinds if coverage.measure_period(period, kind).absence]
    if absent:
        yield (
            f"None of the period's mail was recognised as {join_words(absent, 'or')} mail, so the "
            "figures that rest on it are unknown, and not 0."
        )
    limited = [each for each in results if each.doubts and (each.items or not _is_empty(each))]
    uncertain = ((each.metric.title, each.uncertainty) for each in results if each.uncertainty)
    for names, reason in (*list_limitations(limited), *uncertain):
        yield f"{names[0].upper()}{names[1:]}: {reason}"


def _is_empty(result: MetricResult) -> bool:
    """Return whether a result without items only means that no such event occurred."""
    is_absent = result.end is None and (result.tracker or result.metric.mail)
    return MISSING_FACTS_REASON not in result.doubts and bool(is_absent or result.metric.is_median)
