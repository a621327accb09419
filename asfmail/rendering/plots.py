"""The palette and the matplotlib helpers that all plots share."""

from typing import Any

lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure

from asfmail.utils.extras import require_extra
lazy from asfmail.rendering.figure import NotebookFigure

# From the Okabe-Ito palette, which is distinguishable with colour blindness
BLUE, ORANGE, GREEN, GREY = "#0072B2", "#E69F00", "#009E73", "#999999"

LITERAL_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}


def create_figure(height: float) -> Figure:
    require_extra("plot")
    return NotebookFigure(figsize=(9, height), layout="constrained")


def finish_axes(axes: Axes, title: str, *, legend: bool) -> None:
    axes.set_title(title, loc="left", **LITERAL_TEXT)
    axes.spines[["top", "right"]].set_visible(False)
    if legend:
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
