"""Selects a report's trackers, and builds the opened, closed and backlog figures of each."""

from typing import NamedTuple

from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import MISSING_FACTS_REASON, Metrics
from asfmail.metrics.periods import Period
from asfmail.reports.charts import Axis, build_backlog_chart, build_flow_chart, get_flow_metrics
from asfmail.reports.selection import MetricKey, Selection
from asfmail.reports.values import Flow
from asfmail.tables.transitions.table import TRACKERS

_MIN_ITEMS_FOR_CHART = 10


class _Rank(NamedTuple):
    """The sort key of a tracker's activity. One with unknown figures ranks highest."""

    is_unknown: bool
    item_count: int
    is_active: bool
    opened_before: int


def get_source_name(tracker: str) -> str:
    """Return the name of `tracker` in the report's JSON, which is singular."""
    return tracker.removesuffix("s")


def get_flow_keys(tracker: str) -> list[MetricKey]:
    return [(name, tracker) for name in get_flow_metrics(tracker)]


def choose_trackers(metrics: Metrics, period: Period) -> tuple[str | None, str | None, list[str]]:
    """Return the busiest issue tracker, the busiest review tool, and all active trackers."""
    present = [each for each in metrics.list_trackers(METRICS["median_first_response"]) if each]

    def rank_tracker(tracker: str) -> _Rank:
        names, kind = get_flow_metrics(tracker), TRACKERS[tracker].kind
        opened = metrics.measure(METRICS[names.opened], period, tracker)
        ended = metrics.measure(METRICS[names.ended], period, tracker)
        earlier = len(metrics.measure(opened.metric, period.get_previous(), tracker).items)
        is_alone = sum(TRACKERS[each].kind == kind for each in present) == 1
        has_mail = bool(metrics.coverage.measure_period(period, kind).end)
        count = len(opened.items) + len(ended.items)
        is_active = bool(count or (has_mail and (earlier or is_alone)))
        return _Rank(has_mail and MISSING_FACTS_REASON in opened.doubts, count, is_active, earlier)

    ranks = {each: rank_tracker(each) for each in present}
    issues, pulls = (
        max(filter(ranks.__contains__, METRICS[name].trackers), key=ranks.__getitem__, default=None)
        for name in ("issues_opened", "pull_requests_opened")
    )
    ordered = dict.fromkeys(filter(None, (issues, pulls, *present)))
    return issues, pulls, [each for each in ordered if ranks[each].is_active]


def build_flow(selection: Selection, tracker: str, axis: Axis, is_main: bool) -> Flow:
    """Return the figures of `tracker`. Unless `is_main`, charts require enough opened items."""
    metrics, names = selection.metrics, get_flow_metrics(tracker)
    end = selection.results[names.backlog, tracker].end
    since = end and metrics.coverage.find_tracking_start(end, TRACKERS[tracker].kind)
    charts = []
    if is_main or len(selection.results[names.opened, tracker].items) >= _MIN_ITEMS_FOR_CHART:
        backlog = build_backlog_chart(metrics, tracker, axis, since) if since else None
        charts = [build_flow_chart(metrics, tracker, axis), backlog]
    has_merges = TRACKERS[tracker].read_review_actions is not None
    return Flow(
        source=get_source_name(tracker),
        tracker=tracker,
        opened=selection.build_figure(names.opened, tracker),
        finished=selection.build_figure(names.finished, tracker),
        closed=selection.build_figure(names.ended, tracker) if has_merges else None,
        backlog=selection.build_figure(names.backlog, tracker),
        backlog_since=since and since.date(),
        first_response=selection.build_median(names.first_response, tracker),
        time_to_finish=selection.build_median(names.time_to_finish, tracker),
        charts=tuple(filter(None, charts)),
    )
