"""Builds time series of metrics for the report's charts and for plots."""

from collections.abc import Mapping
from datetime import date, datetime, timedelta
from typing import NamedTuple

from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import MetricResult, Metrics
from asfmail.metrics.periods import Period, get_month_end, get_month_start
from asfmail.metrics.wording import format_day
from asfmail.reading.filters import KINDS
from asfmail.reports.values import Chart, Series
from asfmail.tables.months import to_month_index
from asfmail.tables.transitions.table import TRACKERS

_MIN_MONTHS = 12
_MAX_DAYS, _MAX_WEEKS, _MAX_STEPS = 35, 18, 36
_MIN_POINTS = 3
_MONTHS_PER_STEP = {"month": 1, "quarter": 3, "year": 12}


class FlowMetrics(NamedTuple):
    """The names of the metrics of one tracker."""

    opened: str
    finished: str
    ended: str
    backlog: str
    first_response: str
    time_to_finish: str


def get_flow_metrics(tracker: str) -> FlowMetrics:
    if TRACKERS[tracker].read_review_actions:
        counts = (f"pull_requests_{each}" for each in ("opened", "merged", "ended", "open"))
        return FlowMetrics._make([*counts, "median_first_response", "median_time_to_merge"])
    counts = (f"issues_{each}" for each in ("opened", "resolved", "resolved", "open"))
    return FlowMetrics._make([*counts, "median_first_response", "median_time_to_resolve"])


class Axis(NamedTuple):
    """Time steps. Each ends before the next one starts, and the last ends on `last`."""

    step: str
    starts: tuple[date, ...]
    last: date

    @staticmethod
    def from_months(first: int, last: int, step: str = "month") -> Axis:
        size = _MONTHS_PER_STEP[step]
        months = range(first - first % size, last + 1, size)
        starts = tuple(get_month_start(month).date() for month in months)
        return Axis(step, starts, get_month_end(last).date())

    def get_periods(self) -> list[Period]:
        ends = [*(start - timedelta(days=1) for start in self.starts[1:]), self.last]
        return list(map(Period.from_days, self.starts, ends, strict=False))


def build_axis(period: Period, extent: Period) -> Axis:
    """Return an axis over `period`, extended back to one year as far as `extent` allows."""
    last = min(period.until, max(extent.until, period.since))
    if to_month_index(period.until) - to_month_index(last) < _MONTHS_PER_STEP["quarter"]:
        last = period.until  # show that the last months are missing
    year = get_month_start(to_month_index(last) - _MIN_MONTHS + 1)
    first = max(min(period.since, year), min(extent.since, last))
    days = (last.date() - first.date()).days + 1
    if days <= 7 * _MAX_WEEKS:
        step, size = ("day", 1) if days <= _MAX_DAYS else ("week", 7)
        # The weeks end with the period. The remaining days before them are omitted.
        starts = (first.date() + timedelta(days=each) for each in range(days % size, days, size))
        return Axis(step, tuple(starts), last.date())
    first_month, last_month = to_month_index(first), to_month_index(last)
    months = last_month - first_month + 1
    steps = (name for name, size in _MONTHS_PER_STEP.items() if months <= size * _MAX_STEPS)
    step = next(steps, "year")
    start = max(first_month, last_month - _MONTHS_PER_STEP[step] * _MAX_STEPS + 1)
    return Axis.from_months(start, last_month, step)


def build_mail_chart(metrics: Metrics, title: str, axis: Axis, names: Mapping[str, str]) -> Chart:
    """Return a stacked chart of mails by kind. `names` maps each kind to its series name."""
    totals, series = _measure_axis(metrics, "mails", axis), {}
    for kind, name in names.items():
        parts = _measure_axis(metrics, f"{kind}_mails", axis)
        if any(each.items for each in parts):  # as parts of the total, they share its coverage
            series[name] = [t._replace(items=e.items) for t, e in zip(totals, parts, strict=True)]
    return _build_chart(title, "mails", "stacked", axis, series, totals)


def build_flow_chart(metrics: Metrics, tracker: str, axis: Axis) -> Chart | None:
    names, spec = get_flow_metrics(tracker), TRACKERS[tracker]
    opened = _measure_axis(metrics, names.opened, axis, tracker)
    ended = _measure_axis(metrics, names.ended, axis, tracker)
    if not any(each.items for each in (*opened, *ended)):
        return None
    results = {"opened": opened}
    if any(each.end or each.items for each in ended):
        results["closed" if spec.read_review_actions else "resolved"] = ended
    title = f"{spec.title} {' and '.join(results)}"
    return _build_chart(title, spec.unit, "grouped", axis, results, opened)


def build_backlog_chart(
    metrics: Metrics, tracker: str, axis: Axis, since: datetime
) -> Chart | None:
    """Return a chart of the items opened from `since` on that are open after each step."""
    spec = TRACKERS[tracker]
    results = _measure_axis(metrics, get_flow_metrics(tracker).backlog, axis, tracker)
    results = [
        each if span.until >= since else MetricResult(each.metric, span, tracker)
        for each, span in zip(results, axis.get_periods(), strict=True)
    ]
    values = [each.value for each in results]
    if len(values) - values.count(None) < _MIN_POINTS or not any(values):
        return None
    series = {f"opened since {format_day(since)}": results}
    return _build_chart(f"{spec.title} still open", spec.unit, "line", axis, series, results)


def _measure_axis(
    metrics: Metrics, name: str, axis: Axis, tracker: str | None = None
) -> list[MetricResult]:
    return [metrics.measure(METRICS[name], span, tracker) for span in axis.get_periods()]


def _get_value(result: MetricResult) -> int | None:
    return result.at_least if result.value is None else result.value


def _build_chart(
    title: str,
    unit: str,
    style: str,
    axis: Axis,
    results: Mapping[str, list[MetricResult]],
    basis: list[MetricResult],
) -> Chart:
    """Return a chart of `results`. A step is incomplete if its result in `basis` lacks mail."""
    series = (Series(name=name, values=tuple(map(_get_value, results[name]))) for name in results)
    return Chart(
        title=title,
        unit=unit,
        style=style,
        step=axis.step,
        starts=axis.starts,
        series=tuple(series),
        incomplete=tuple(step for step, each in enumerate(basis) if each.gaps or not each.end),
    )


def build_activity_charts(metrics: Metrics) -> list[Chart]:
    """Return a mail chart and a chart per tracker, or none if no mail has a date."""
    if not (dates := metrics.coverage.streams.all.dated):
        return []
    axis = Axis.from_months(to_month_index(dates[0]), to_month_index(dates[-1]))
    trackers = filter(None, metrics.list_trackers(METRICS["median_first_response"]))
    flows = (build_flow_chart(metrics, tracker, axis) for tracker in trackers)
    names: dict[str, str] = {kind: kind for kind in KINDS}
    return [build_mail_chart(metrics, "Mails by month and kind", axis, names), *filter(None, flows)]
