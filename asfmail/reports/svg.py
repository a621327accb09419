"""Computes a chart's SVG layout, and the colours and scale that plots share with it."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from itertools import count, pairwise
from typing import NamedTuple

from asfmail.metrics.wording import format_day, format_month_label
from asfmail.rendering.plots import BLUE, GREEN, GREY, ORANGE
from asfmail.reports.values import Chart
from asfmail.tables.months import find_month_runs, to_month_index

_SKY, _PINK, _RED = "#56B4E9", "#CC79A7", "#D55E00"
_COLOURS = {
    **dict.fromkeys(("jira", "resolved", "closed"), BLUE),
    **dict.fromkeys(("build", "opened"), ORANGE),
    **dict.fromkeys(("review", "code review"), _RED),
    "github": _SKY,
    "commit": GREEN,
    "bugzilla": _PINK,
    "other machine": "#B8AE3A",
}
_MAX_LABELS = {
    "narrow": {"day": 5, "week": 5, "month": 6, "quarter": 6, "year": 6},
    "wide": {"day": 7, "week": 7, "month": 12, "quarter": 9, "year": 9},
}
"""The number of 12 px labels that fit below a 250 px and a 400 px plot."""
_MAX_GRIDLINES = 4
_MIN_SLOTS = 5
_BAR_SHARE = 0.72


class Box(NamedTuple):
    """A rectangle in percent of the plot area from its top left, so that text does not scale."""

    x: float
    y: float
    width: float
    height: float
    colour: str = ""
    text: str = ""
    is_earlier: bool = False
    """Whether its step is before the report's period."""


class Tick(NamedTuple):
    position: float
    text: str
    year: int | None = None
    """Displayed below the label if it differs from the previous label's year."""


class ChartLayout(NamedTuple):
    bars: list[Box]
    points: list[Box]
    lines: list[tuple[Box, Box]]
    gaps: list[Box]
    levels: list[Tick]
    labels: dict[str, list[Tick]]
    """For a `narrow` and for a `wide` chart. The style sheet shows one of them."""
    legend: list[tuple[str, str]]
    rows: list[tuple[str, tuple[int | None, ...]]]


def get_colour(series: str) -> str:
    return _COLOURS.get(series.lower(), GREY)


def get_max_value(chart: Chart) -> int:
    tops = ([value or 0 for value in values] for values in _iter_step_values(chart))
    return max((sum(each) if chart.style == "stacked" else max(each) for each in tops), default=0)


def build_layout(chart: Chart, since: date) -> ChartLayout:
    """Return the layout of `chart`. `since` is the first day of the report's period."""
    maximum = get_max_value(chart)
    intervals = (digit * 10**power for power in count() for digit in (1, 2, 5))
    interval = next(each for each in intervals if each * _MAX_GRIDLINES >= maximum)
    top = max(-(-maximum // interval), 1) * interval
    slot = 100 / max(len(chart.starts), _MIN_SLOTS)
    left = (100 - slot * len(chart.starts)) / 2
    edges = [left + slot * step for step in range(len(chart.starts))]
    centres = [edge + slot / 2 for edge in edges]
    names = [_format_step(chart.step, start) for start in chart.starts]
    boxes = list(_iter_boxes(chart, names, edges, slot, top))
    first = edges[max(bisect_right(chart.starts, since) - 1, 0)]
    boxes = [box._replace(is_earlier=box.x < first) for box in boxes]
    points = [
        box._replace(x=box.x + box.width / 2, colour=_RED) for box in boxes if chart.style == "line"
    ]
    gap_runs = find_month_runs(chart.incomplete)
    return ChartLayout(
        bars=[] if points else [box for box in boxes if box.height],
        points=points,
        # No line crosses a step whose value is unknown.
        lines=[(one, other) for one, other in pairwise(points) if other.x - one.x < 1.5 * slot],
        gaps=[Box(edges[run[0]], 0, slot * len(run), 100) for run in gap_runs],
        levels=[Tick(100 - 100 * n / top, _format_tick(n)) for n in range(0, top + 1, interval)],
        labels={width: list(_iter_labels(chart, centres, width)) for width in _MAX_LABELS},
        legend=[(each.name, _RED if points else get_colour(each.name)) for each in chart.series],
        rows=list(zip(names, _iter_step_values(chart), strict=True)),
    )


def _iter_step_values(chart: Chart) -> Iterator[tuple[int | None, ...]]:
    return zip(*(series.values for series in chart.series), strict=True)


def _iter_boxes(
    chart: Chart, names: list[str], edges: list[float], slot: float, top: int
) -> Iterator[Box]:
    bars_per_step = len(chart.series) if chart.style == "grouped" else 1
    width = slot * _BAR_SHARE / bars_per_step
    for name, edge, values in zip(names, edges, _iter_step_values(chart), strict=True):
        x, base = edge + slot * (1 - _BAR_SHARE) / 2, 100.0
        for series, value in zip(chart.series, values, strict=True):
            height = 100 * (value or 0) / top
            if value is not None:
                text = f"{name}, {series.name}: {value:,}"
                yield Box(x, base - height, width, height, get_colour(series.name), text)
            x, base = (x, base - height) if chart.style == "stacked" else (x + width, base)


def _format_tick(number: int) -> str:
    return f"{number / 1000:g}k" if number >= 1000 else str(number)


def _format_step(step: str, start: date) -> str:
    if step in ("day", "week"):
        return format_day(start)
    if step == "month":
        return format_month_label(to_month_index(start))
    return f"{_format_label(step, start)} " * (step == "quarter") + str(start.year)


def _iter_labels(chart: Chart, centres: list[float], width: str) -> Iterator[Tick]:
    stride = -(-len(centres) // _MAX_LABELS[width][chart.step])
    year = None
    for centre, start in list(zip(centres, chart.starts, strict=True))[stride // 2 :: stride]:
        is_new, year = start.year != year and chart.step != "year", start.year
        yield Tick(centre, _format_label(chart.step, start), year if is_new else None)


def _format_label(step: str, start: date) -> str:
    day, month, year = format_day(start).split()
    labels = {"month": month, "quarter": f"Q{(start.month + 2) // 3}", "year": year}
    return labels.get(step, f"{day} {month}")
