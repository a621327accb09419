"""Rendering of metric values and their items as text, CSV and JSON."""

import io
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from itertools import batched
from typing import Any, ClassVar

from attrs import frozen

from asfmail.metrics.catalog import METRICS
from asfmail.metrics.listing import FigureRow, ItemRow
from asfmail.metrics.wording import format_count
from asfmail.rendering.escaping import strip_unprintable
from asfmail.rendering.layout import Grid, View, format_duration, truncate_line
from asfmail.storage.conversion import to_json_value
from asfmail.storage.exports import create_csv_writer
from asfmail.utils.patterns import pattern

_PERIODS_PER_GRID = 4
_OMITTED = "The figures that are unknown in every period are left out. --csv gives the reasons."
# The mail lacks May 2006. 52 of these
_SENTENCE_END = pattern(r"(?<=\.) ")


@frozen
class _RowTable[Row: (FigureRow, ItemRow)]:
    rows: list[Row]
    columns: ClassVar[tuple[str, ...]]

    def to_dict(self) -> dict[str, Any]:
        return {"format": 1, "rows": [to_json_value(row._asdict()) for row in self.rows]}

    def to_csv(self) -> str:
        # Strip unprintable characters first, so that they cannot hide a formula from escaping.
        rows: list[Iterable[object]] = [self.columns, *self.rows]
        lines = [[strip_unprintable(x) if isinstance(x, str) else x for x in row] for row in rows]
        text = io.StringIO()
        create_csv_writer(text, "\n")(lines)
        return text.getvalue().removesuffix("\n")


class FigureTable(_RowTable[FigureRow]):
    """Prints one column per period, and one numbered note per reason."""

    columns = FigureRow._fields

    def __str__(self) -> str:
        known_rows = (row for row in self.rows if row.value is not None or row.at_least)
        known = {(row.metric, row.tracker) for row in known_rows}
        visible = [row for row in self.rows if (row.metric, row.tracker) in known] or self.rows
        reasons: dict[str, int] = {}
        cells: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for row in visible:
            sentences = _SENTENCE_END.split(row.reason) if row.reason else ()
            numbers = [str(reasons.setdefault(text, len(reasons) + 1)) for text in sentences]
            note = f" [{','.join(numbers)}]" if numbers else ""
            cells[row.metric, row.tracker or ""][row.period] = _format_figure(row) + note
        periods = list(dict.fromkeys(row.period for row in visible))
        parts: list[Grid | str] = []
        for columns in batched(periods, _PERIODS_PER_GRID, strict=False):
            rows = [(" ".join(key), *map(cells[key].__getitem__, columns)) for key in cells]
            parts.append(Grid(("metric", *columns), rows, numbers=True))
        notes = [(f"[{number}]", textwrap.fill(reason, 92)) for reason, number in reasons.items()]
        parts.append(Grid((), notes))
        if len(visible) < len(self.rows):
            parts.append(_OMITTED)
        return View(f"Metrics of {format_count(len(periods), 'period')}", parts).to_text()


def _format_figure(row: FigureRow) -> str:
    if row.at_least and row.value in (None, row.at_least):
        return f">={row.at_least:,}"
    if row.value is None:
        return "-"
    is_median = METRICS[row.metric].is_median
    return format_duration(timedelta(seconds=row.value)) if is_median else f"{row.value:,}"


class ItemTable(_RowTable[ItemRow]):
    columns = ItemRow._fields

    def __str__(self) -> str:
        rows = [
            (
                f"{row.date:%Y-%m-%d}" if row.date else "",
                truncate_line(row.item, 32),
                truncate_line(row.person, 24),
                _format_item_remarks(row),
                truncate_line(row.title, 60),
                truncate_line(row.url, 2000),
            )
            for row in self.rows
        ]
        header = ("date", "item", "person", "", "title", "url")
        return View(format_count(len(rows), "item"), [Grid(header, rows)]).to_text()


def _format_item_remarks(row: ItemRow) -> str:
    marks = (name for name in ("waiting", "inferred", "uncertain") if getattr(row, name))
    size = format_duration(row.duration) if row.duration is not None else f"{row.parts or ''}"
    return ", ".join(filter(None, (size, *marks)))
