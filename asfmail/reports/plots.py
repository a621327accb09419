"""Plots activity charts as figures outside pyplot, which need no display and no closing."""

from collections.abc import Sequence

lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from asfmail.rendering.plots import create_figure, finish_axes
from asfmail.reports.svg import get_colour, get_max_value
from asfmail.tables.months import format_month, to_month_index
lazy from asfmail.reports.values import Chart

_MAX_TICKS = 12
_MIN_SLOTS = 6


def plot_activity(charts: Sequence[Chart]) -> Figure:
    """Return a figure with a panel per chart. All `charts` must have the same months."""
    figure = create_figure(0.5 + 2.5 * max(len(charts), 1))
    panels = figure.subplots(max(len(charts), 1), sharex=True, squeeze=False)[:, 0]
    if not charts:
        panels[0].text(0.5, 0.5, "No mail has a date", ha="center")
        panels[0].set_axis_off()
        return figure
    span = range(to_month_index(charts[0].starts[0]), to_month_index(charts[0].starts[-1]) + 1)
    for axes, chart in zip(panels, charts, strict=True):
        _draw_bars(axes, chart, span)
    _set_month_ticks(panels[-1], span)
    return figure


def _draw_bars(axes: Axes, chart: Chart, span: range) -> None:
    is_stacked, bases = chart.style == "stacked", [0] * len(span)
    width = 0.8 if is_stacked else 0.8 / len(chart.series)
    for index, series in enumerate(chart.series):
        counts = [value or 0 for value in series.values]
        offset = 0 if is_stacked else width * (index + 0.5) - 0.4
        positions = [month + offset for month in span]
        axes.bar(positions, counts, width, bases, label=series.name, color=get_colour(series.name))
        if is_stacked:
            bases = [height + count for height, count in zip(bases, counts, strict=True)]
    for index, step in enumerate(chart.incomplete):
        month, name = span[step], None if index else "missing"
        axes.axvspan(month - 0.5, month + 0.5, color="#eeeeee", linewidth=0, zorder=0, label=name)
    axes.locator_params(axis="y", integer=True)
    axes.set_ylim(0, max(get_max_value(chart), 1) * 1.05)
    axes.set_ylabel(chart.unit)
    finish_axes(axes, chart.title, legend=True)


def _set_month_ticks(axes: Axes, span: range) -> None:
    step = next((step for step in (1, 3, 6, 12, 24, 60) if len(span) <= step * _MAX_TICKS), 120)
    ticks = [month for month in span if month % step == 0]
    axes.set_xticks(ticks, [format_month(month)[: 4 if step >= 12 else None] for month in ticks])
    margin = max(_MIN_SLOTS - len(span), 0) / 2 + 0.6
    axes.set_xlim(span.start - margin, span.stop - 1 + margin)
