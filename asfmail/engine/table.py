"""Table definitions, row filters, and typed reading of built tables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import reduce
from typing import Any, NamedTuple, Self, cast, overload

from attrs import frozen
lazy import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.storage.conversion import cast_to_schema, iter_slices, to_python, to_rows
from asfmail.storage.row_sources import RowSource
from asfmail.storage.schemas import RowClass, get_field_name, get_field_types, get_schema
from asfmail.storage.scratch import ScratchSpace


class RowFilter(NamedTuple):
    """A filter for the rows in which `field`, or an item of a list field, is in `values`."""

    field: object
    values: tuple[object, ...]
    is_prefix: bool = False
    """Whether a string need only start with one of `values`."""

    def compute_mask(self, column: pa.Array | pa.ChunkedArray) -> pa.Array:
        if pa.types.is_list(column.type):
            rows = pc.list_parent_indices(column).filter(self.compute_mask(pc.list_flatten(column)))
            return pa.array(np.isin(np.arange(len(column)), rows))
        if self.is_prefix:
            prefixes = pa.array(self.values, column.type)
            lengths = pc.unique(pc.utf8_length(prefixes)).to_pylist()
            heads = (pc.utf8_slice_codeunits(column, 0, length) for length in lengths)
            return reduce(pc.or_, (pc.is_in(head, prefixes) for head in heads))
        return pc.is_in(column, pa.array(self.values, column.type))


def match_any[Value](field: Value, *values: Value) -> RowFilter:
    return RowFilter(field, values)


def match_prefix(field: str | None, *prefixes: str) -> RowFilter:
    return RowFilter(field, prefixes, is_prefix=True)


@frozen(eq=False)
class Table[Row: tuple[Any, ...]]:
    """A table's name, row class and build function. As an `Archive` attribute, a DataFrame."""

    name: str
    row: type[Row]
    build: Callable[[Any], Iterable[pa.Table]]
    """Takes the `BuildContext`. The functions in `definitions.py` check its type."""
    derive: Callable[[TableReader, ScratchSpace], Iterable[pa.Table]] | None = None
    """Builds the table without facts, if it depends only on other tables."""

    @property
    def hints(self) -> Mapping[str, Any]:
        row: RowClass = self.row
        return get_field_types(row)

    def get_schema(self, bodies: bool = True) -> pa.Schema:
        row: RowClass = self.row
        return get_schema(row, bodies)

    @overload
    def __get__(self, archive: None, owner: type) -> Self: ...
    @overload
    def __get__(self, archive: object, owner: type) -> pd.DataFrame: ...
    def __get__(self, archive: Any, owner: type) -> Self | pd.DataFrame:
        if archive is None:
            return self
        frame: pd.DataFrame = archive._build_frame(self.name)
        vars(archive)[self.name] = frame
        return frame


class TableReader(ABC):
    """Typed reading of built tables. Only the requested columns are decoded."""

    @abstractmethod
    def get_row_source(self, table: Table[Any]) -> RowSource: ...

    def has_table(self, table: Table[Any]) -> bool:
        """Return whether `table` can be read. An export of format 1 lacks some tables."""
        return True

    def select[*Values](
        self,
        table: Table[Any],
        *fields: *Values,
        during: tuple[datetime | None, datetime, datetime] | None = None,
        where: RowFilter | None = None,
    ) -> Iterator[tuple[*Values]]:
        """Yield `fields` of each row. `during` is a time field and its inclusive bounds."""
        names = [get_field_name(table.row, field) for field in fields]
        time = [get_field_name(table.row, during[0])] if during else []
        hints = table.hints
        for part in self._iter_matching_parts(table, names + time, where):
            if during:
                times, start, end = part[time[0]], during[1], during[2]
                mask = pc.and_(pc.greater_equal(times, start), pc.less_equal(times, end))
                part = part.filter(mask)
            for batch in iter_slices(part):
                values = (to_python(batch[name], hints[name]) for name in names)
                yield from cast("Iterator[tuple[*Values]]", zip(*values, strict=True))

    def iter_rows[Row: tuple[Any, ...]](
        self, table: Table[Row], where: RowFilter | None = None
    ) -> Iterator[Row]:
        for part in self._iter_matching_parts(table, table.get_schema().names, where):
            for batch in iter_slices(part):
                yield from to_rows(batch.columns, table.row)

    def get_distinct_values(self, table: Table[Any], field: object) -> set[Any]:
        """Return the distinct non-null values of `field`, or items if it is a list."""
        distinct_values = set()
        for part in self._iter_matching_parts(table, [get_field_name(table.row, field)], None):
            (column,) = part.columns
            values = pc.list_flatten(column) if pa.types.is_list(column.type) else column
            distinct_values.update(pc.unique(values).drop_null().to_pylist())
        return distinct_values

    def _iter_matching_parts(
        self, table: Table[Any], names: list[str], where: RowFilter | None
    ) -> Iterator[pa.Table]:
        """Yield the columns `names` of the rows that match `where`. Other parts are not decoded."""
        stored, schema = self.get_row_source(table), table.get_schema()

        def read_columns(number: int, names: list[str]) -> pa.Table:
            projection = pa.schema([schema.field(name) for name in dict.fromkeys(names)])
            present = [name for name in projection.names if name in stored.schema.names]
            return cast_to_schema(stored.read_part(number, present), projection)

        for number in range(len(stored.part_lengths)):
            if where is None:
                yield read_columns(number, names)
            elif where.values:
                filter_name = get_field_name(table.row, where.field)
                mask = where.compute_mask(read_columns(number, [filter_name]).column(0))
                if pc.any(mask).as_py():
                    yield read_columns(number, names).filter(mask)
