"""`SprintSummary`, with its table and its plot."""

from collections.abc import Sequence
from typing import Any

import attrs
lazy from matplotlib.figure import Figure

from asfmail.metrics.sprints import SprintFigures, format_sprint_names
from asfmail.records.base import Record
from asfmail.rendering import layout
from asfmail.rendering.layout import Grid, View, format_figure, truncate_line
from asfmail.rendering.plots import LITERAL_TEXT, create_figure, finish_axes
from asfmail.storage.conversion import to_json_value

_MAX_SPRINTS = 30
_INFLOW_COLOURS = {"planned": "#0072B2", "added": "#56B4E9", "entry unknown": "#bbbbbb"}
_OUTFLOW_COLOURS = {"resolved": "#009E73", "carried over": "#E69F00", "removed": "#CC79A7"}


def build_sprints_view(sprints: Sequence[SprintFigures]) -> View:
    if not sprints:
        return View("Sprints", ["No mail changes an issue's sprint."])
    header = ["sprint", "start*", "end*", "issues", "planned*", "added*"]
    header += ["removed", "resolved*", "carried over", "complete"]
    rows = [
        (
            truncate_line(name, layout.VALUE_WIDTH),
            *(f"{t:%Y-%m-%d}" if t else layout.PLACEHOLDER for t in (sprint.start, sprint.end)),
            *map(format_figure, (sprint.issues, sprint.planned, sprint.added)),
            *map(format_figure, (sprint.removed, sprint.resolved, sprint.carried_over)),
            "yes" if sprint.complete else "no",
        )
        for name, sprint in zip(format_sprint_names(sprints), sprints, strict=True)
    ]
    note = (
        "* inferred: mail has no sprint dates. Planned issues entered by the end of the sprint's "
        "planning day, and added ones later; those whose entry has no dated mail are neither."
    )
    return View("Sprints", [Grid(header, rows, numbers=True), note])


def plot_sprints(sprints: Sequence[SprintFigures]) -> Figure:
    """Return a figure with two stacked bars per recent sprint: issue inflow and outflow."""
    by_start = sorted(sprints, key=lambda each: (each.start is not None, each.start))
    latest = set(by_start[-_MAX_SPRINTS:])
    shown, total = [each for each in sprints if each in latest], len(sprints)
    figure = create_figure(2 + 0.45 * len(shown))
    axes = figure.subplots()
    counts = [_get_counts(each) for each in shown]
    for offset, colours in ((-0.19, _INFLOW_COLOURS), (0.19, _OUTFLOW_COLOURS)):
        rows, left = [row + offset for row in range(len(shown))], [0] * len(shown)
        for label, colour in colours.items():
            widths = [each[label] for each in counts]
            if any(widths):
                axes.barh(rows, widths, 0.36, left, label=label, color=colour)
                left = [start + width for start, width in zip(left, widths, strict=True)]
    names = [truncate_line(name, 32) for name in format_sprint_names(shown)]
    axes.set_yticks(range(len(shown)), names, **LITERAL_TEXT)
    axes.set_ylim(max(len(shown), 1) - 0.4, -0.6)
    axes.locator_params(axis="x", integer=True)
    scope = f"the last {len(shown)} of {total} sprints" if len(shown) < total else "sprint"
    title = f"Issues by {scope} (planned, added and resolved are inferred)"
    finish_axes(axes, title if shown else "No mail changes an issue's sprint", legend=bool(shown))
    return figure


def _get_counts(figures: SprintFigures) -> dict[str, int]:
    planned, added = figures.planned or 0, figures.added or 0
    inflow = planned, added, figures.issues - planned - added
    outflow = figures.resolved, figures.carried_over, figures.removed
    return dict(zip([*_INFLOW_COLOURS, *_OUTFLOW_COLOURS], inflow + outflow, strict=True))


@attrs.frozen(repr=False, kw_only=True)
class SprintSummary(Record):
    """The figures of each sprint, ordered by project and start."""

    sprints: tuple[SprintFigures, ...]

    def plot(self) -> "Figure":  # noqa: UP037 - inspecting it must not need matplotlib
        """Plot the issues that entered each sprint beside their outcomes."""
        return plot_sprints(self.sprints)

    def to_dict(self) -> dict[str, Any]:
        """Return the figures as JSON-serializable values."""
        return {"format": 1, **to_json_value(self)}

    def __str__(self) -> str:
        return build_sprints_view(self.sprints).to_text()

    def _repr_html_(self) -> str:
        return build_sprints_view(self.sprints).to_html()
