"""Functions that define a table and its computed columns."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

lazy import pyarrow as pa

from asfmail.engine.context import BuildContext
from asfmail.engine.projection import ComputedColumn, VectorizedColumn, find_column
from asfmail.engine.sorting import sort_batches
from asfmail.engine.table import Table, TableReader
from asfmail.storage.conversion import to_arrow_batches
from asfmail.storage.schemas import RowClass, get_field_name, get_field_types, get_schema
from asfmail.storage.scratch import ScratchSpace


def define_fact_table[Row: tuple[Any, ...]](
    name: str, row: type[Row], fact: RowClass, *computed: ComputedColumn | VectorizedColumn
) -> Table[Row]:
    """Define a table with one row per `fact`, in time order. Columns are matched by name."""
    cls: RowClass = row
    computed_names = {get_field_name(cls, spec.target) for spec in computed}
    for column, hint in get_field_types(cls).items():
        if column not in computed_names and find_column(column, fact).hint != hint:
            raise TypeError(f"{cls.__name__}.{column} does not have the type of its fact field")
    return Table(name, row, lambda context: context.project_facts(fact, row, computed))


def define_row_table[Row: tuple[Any, ...]](
    name: str, row: type[Row], rows: Callable[[BuildContext], Iterable[Row]], *by: object
) -> Table[Row]:
    """Define a table of the rows that `rows` yields, sorted by the fields `by`."""
    return define_batch_table(name, row, lambda context: to_arrow_batches(rows(context), row), *by)


def define_derived_table[Row: tuple[Any, ...]](
    name: str, row: type[Row], rows: Callable[[TableReader], Iterable[Row]], *by: object
) -> Table[Row]:
    """Like `define_row_table`, but `rows` reads only tables, so the export needs no facts."""
    names = [get_field_name(row, field) for field in by]

    def derive(tables: TableReader, scratch: ScratchSpace) -> Iterable[pa.Table]:
        return sort_batches(to_arrow_batches(rows(tables), row), names, scratch)

    return Table(name, row, lambda context: derive(context, context.scratch), derive)


def define_batch_table[Row: tuple[Any, ...]](
    name: str, row: type[Row], batches: Callable[[BuildContext], Iterable[pa.Table]], *by: object
) -> Table[Row]:
    """Like `define_row_table`, for a function that returns Arrow batches."""
    names = [get_field_name(row, field) for field in by]

    def build(context: BuildContext) -> Iterable[pa.Table]:
        return sort_batches(batches(context), names, context.scratch) if by else batches(context)

    return Table(name, row, build)


def define_nested_table[Row: tuple[Any, ...]](
    name: str, row: type[Row], table: Table[Any], field: object, *by: object
) -> Table[Row]:
    """Define a table of the rows that are nested in `field` of `table`."""

    def iter_batches(context: BuildContext) -> Iterator[pa.Table]:
        for part in context.get_row_source(table).iter_parts([get_field_name(table.row, field)]):
            yield pa.Table.from_arrays(part.column(0).flatten(), schema=get_schema(row))

    return define_batch_table(name, row, iter_batches, *by)


def define_computed_column[Value, *Values](
    target: Value, function: Callable[[BuildContext], Callable[[*Values], Value]], *fields: *Values
) -> ComputedColumn:
    """Define the column `target` as `function(context)(*fields)`, computed for each row.

    `function(context)` may run in a worker, so it must be picklable.
    """
    return ComputedColumn(target, function, fields)


def define_vectorized_column(
    target: object, function: Callable[..., pa.Array | pa.ChunkedArray], *fields: object
) -> VectorizedColumn:
    """Define the column `target` as `function(*arrays)`, with one array for each of `fields`.

    A field may also be one of the table's copied or row-wise computed columns.
    """
    return VectorizedColumn(target, function, fields)
