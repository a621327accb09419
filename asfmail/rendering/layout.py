"""Lays out tables and paragraphs for terminals and notebooks, and formats their values."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from asfmail.rendering.escaping import strip_unprintable
from asfmail.rendering.templating import render_template

PLACEHOLDER = "-"
VALUE_WIDTH = 32
_CELL_WIDTH, _LINE_WIDTH = 72, 100
_MAX_NAMES = 8


class Grid(NamedTuple):
    """A table, omitted if it has no rows. A cell may have several lines."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: bool = False


class View(NamedTuple):
    title: str
    parts: Sequence[Grid | str]

    def to_text(self) -> str:
        blocks = [truncate_line(self.title, _LINE_WIDTH)]
        for part in self.parts:
            if isinstance(part, str):
                blocks.append(textwrap.fill(strip_unprintable(part), _LINE_WIDTH))
            elif part.rows:
                blocks.append("\n".join(_format_grid(part)))
        return "\n\n".join(blocks)

    def to_html(self) -> str:
        return render_template("asfmail.rendering", "view.html", view=self)


def truncate_line(text: str | None, width: int = _CELL_WIDTH) -> str:
    line = " ".join(strip_unprintable(text or "").split())
    return line if len(line) <= width else line[: width - 3] + "..."


def _format_grid(grid: Grid) -> Iterator[str]:
    rows = [line for row in (grid.header, *grid.rows) for line in _split_row(row)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(width) if grid.numbers and column else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        yield "  ".join(cells).rstrip()


def _split_row(row: Sequence[str]) -> Iterator[list[str]]:
    cells = [strip_unprintable(cell).split("\n") for cell in row]
    for index in range(max(map(len, cells), default=0)):
        yield [cell[index] if index < len(cell) else "" for cell in cells]


def format_minute(time: datetime | None, default: str) -> str:
    return f"{time:%Y-%m-%d %H:%M}" if time else default


def format_duration(time: timedelta | None) -> str:
    if time is None:
        return PLACEHOLDER
    hours = time / timedelta(hours=1)
    if hours < 1:
        return f"{hours * 60:.0f} min"
    return f"{hours:.1f} hours" if hours < 48 else f"{hours / 24:.1f} days"


def format_figure(value: object) -> str:
    return format_duration(value) if value is None or isinstance(value, timedelta) else f"{value:,}"


def format_counts(counts: Mapping[str, int]) -> list[str]:
    return [f"{truncate_line(name, VALUE_WIDTH)} ({count:,})" for name, count in counts.items()]


def format_names(names: Iterable[str]) -> str:
    """Return the first `_MAX_NAMES` of `names`, four per line, and the number of others."""
    names = [truncate_line(name, VALUE_WIDTH + 12) for name in names]
    shown = names[:_MAX_NAMES]
    lines = ",\n".join(", ".join(shown[start : start + 4]) for start in range(0, len(shown), 4))
    return f"{lines} and {len(names) - len(shown):,} more" if len(names) > len(shown) else lines
