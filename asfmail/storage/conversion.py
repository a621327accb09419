"""Conversion between typed rows, Arrow tables, DataFrames and JSON values."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from itertools import islice, pairwise, repeat
from typing import Any, get_args, get_origin

import attrs
from attrs import frozen
lazy import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.storage.schemas import (
    RowClass,
    get_field_types,
    get_required_lists,
    get_schema,
    is_row_class,
)
from asfmail.utils.patterns import pattern

_BATCH_BYTES = 2**21
"""The approximate size of the slice of a table that is converted to Python objects at once."""
_FIRST_BATCH_ROWS = 16
_MAX_BATCH_ROWS = 1024
"""Bounds a batch in which long strings follow a run of short ones."""
_YOUNG_THRESHOLD = 200_000
"""More than the containers in one batch of rows, so most batches are freed without a collection."""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SURROGATE = pattern(r"[\ud800-\udfff]")


def to_arrow(rows: Sequence[tuple[Any, ...]], cls: RowClass) -> pa.Table:
    row_type = pa.struct(get_schema(cls))
    try:
        array = pa.array(rows, row_type)
    except UnicodeError, OverflowError, pa.ArrowInvalid:
        array = pa.array([_sanitize_value(row) for row in rows], row_type)
    return pa.Table.from_arrays(array.flatten(), schema=get_schema(cls))


def to_arrow_batches(rows: Iterable[tuple[Any, ...]], cls: RowClass) -> Iterator[pa.Table]:
    """Yield `rows` in batches of bounded size. Each batch's bytes set the next one's length."""
    rows, length = iter(rows), _FIRST_BATCH_ROWS
    while batch_rows := list(islice(rows, length)):
        batch = to_arrow(batch_rows, cls)
        length = min(_estimate_batch_rows(batch), 16 * length, _MAX_BATCH_ROWS)
        yield batch


def iter_slices(table: pa.Table) -> Iterator[pa.Table]:
    """Return slices of `table` that are small enough to convert to Python objects."""
    length = _estimate_batch_rows(table)
    return (table.slice(start, length) for start in range(0, len(table), length))


def coalesce_parts(parts: Iterable[pa.Table], size: int) -> Iterator[pa.Table]:
    """Yield `parts` concatenated to just over `size` bytes each. The last may be smaller."""
    pending: list[pa.Table] = []
    byte_count = 0
    for part in parts:
        pending.append(part)
        byte_count += part.nbytes
        if byte_count > size:
            yield pa.concat_tables(pending)
            pending, byte_count = [], 0
    if pending:
        yield pa.concat_tables(pending)


def to_array(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Return `column` as one array. Unlike `combine_chunks`, it does not copy a single chunk."""
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def to_python(column: pa.Array | pa.ChunkedArray, hint: Any) -> list[Any]:
    """Return the values of `column` as type `hint`. `to_pylist` takes up to 25 times as long."""
    array = to_array(column)
    if array.null_count == len(array):
        return [None] * len(array)
    if get_origin(hint) is tuple:
        return _to_tuples(array, get_args(hint)[0])
    if is_row_class(hint):
        return _restore_nulls(to_rows(array.flatten(), hint), array)
    if hint is datetime:
        spans = to_python(array.view(pa.duration("us")), timedelta)
        return [None if span is None else _EPOCH + span for span in spans]
    values: list[Any] = (
        array.to_pylist()
        if array.null_count and hint in (int, float)  # NumPy would make the nulls NaN
        else array.to_numpy(zero_copy_only=False).tolist()
    )
    return values


def to_field_values(column: pa.Array | pa.ChunkedArray, cls: RowClass, name: str) -> list[Any]:
    """Return `column` as the type of field `name`. A null in a required list becomes `()`."""
    values = to_python(column, get_field_types(cls)[name])
    if column.null_count and name in get_required_lists(cls):
        return [value or () for value in values]
    return values


def to_rows(columns: Iterable[pa.Array | pa.ChunkedArray], cls: RowClass) -> list[Any]:
    """Return rows of `cls` from `columns`, which are in field order."""
    values = map(to_field_values, columns, repeat(cls), get_field_types(cls))
    return list(map(tuple.__new__, repeat(cls), zip(*values, strict=True), strict=False))


def cast_to_schema(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Return `table` with exactly the columns of `schema`. A missing column is null."""
    present = set(table.column_names)
    arrays = [
        table[field.name] if field.name in present else pa.nulls(len(table), field.type)
        for field in schema
    ]
    return pa.Table.from_arrays(arrays, schema=schema)


def replace_list_items(lists: pa.Array, items: pa.Array, list_type: pa.DataType) -> pa.ListArray:
    """Return lists with the lengths and nulls of `lists`, and the flattened values `items`."""
    offsets = np.append(0, np.asarray(pc.list_value_length(lists).fill_null(0)).cumsum())
    mask = lists.is_null()
    return pa.ListArray.from_arrays(offsets.astype(np.int32), items, list_type, mask=mask)


def _estimate_batch_rows(table: pa.Table) -> int:
    return max(1, _BATCH_BYTES * len(table) // max(table.nbytes, 1))


def _to_tuples(array: pa.ListArray, item_hint: Any) -> list[Any]:
    items = tuple(to_python(array.flatten(), item_hint))
    lengths = pc.list_value_length(array).fill_null(0).to_numpy()
    # Only a list with items needs a Python operation. `fromiter` keeps a tuple as one element.
    values = np.full(len(array), None)
    values[array.is_valid().to_numpy(zero_copy_only=False)] = np.fromiter([()], object)
    indices = np.flatnonzero(lengths)
    bounds = pairwise([0, *lengths[indices].cumsum().tolist()])
    values[indices] = np.fromiter([items[start:end] for start, end in bounds], object)
    tuples: list[Any] = values.tolist()
    return tuples


def _restore_nulls(values: list[Any], array: pa.Array) -> list[Any]:
    if not array.null_count:
        return values
    valid = array.is_valid().to_numpy(zero_copy_only=False).tolist()
    return [value if is_valid else None for value, is_valid in zip(values, valid, strict=True)]


def _sanitize_value(value: Any) -> Any:
    """Return `value` without lone surrogates and integers beyond 64 bits, which Arrow rejects."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, tuple | list):
        return tuple(map(_sanitize_value, value))
    number = value // timedelta.resolution if isinstance(value, timedelta) else value
    return None if isinstance(number, int) and abs(number) >= 2**63 else value


def to_pandas(table: pa.Table) -> pd.DataFrame:
    """Return a DataFrame that always has nullable dtypes. A list is a Python list, or `None`."""
    dtypes = {
        pa.large_string(): pd.StringDtype("pyarrow"),
        pa.int64(): pd.Int64Dtype(),
        pa.bool_(): pd.BooleanDtype(),
    }
    lists = [field.name for field in table.schema if pa.types.is_list(field.type)]
    frame: pd.DataFrame = table.drop_columns(lists).to_pandas(types_mapper=dtypes.get)
    for name in lists:
        values = pd.Series(_to_lists(table[name]), dtype=object, index=frame.index)
        frame.insert(table.column_names.index(name), name, values)
    return frame


def _to_lists(column: pa.ChunkedArray) -> list[list[Any] | None]:
    """Return the same as `column.to_pylist()`, without an Arrow scalar for each value."""
    values = pc.list_flatten(column).to_numpy().tolist()
    ends = pc.list_value_length(column).fill_null(0).to_numpy().cumsum().tolist()
    lists = [values[start:end] for start, end in pairwise([0, *ends])]
    for index in pc.indices_nonzero(column.is_null()).to_numpy().tolist() if len(column) else ():
        lists[index] = None
    return lists


def to_json_value(value: Any) -> Any:
    """Return `value` as JSON-serializable data, by the rules of `to_dict`."""
    if attrs.has(type(value)):
        return to_json_value(attrs.asdict(value, recurse=False))
    if isinstance(value, dict):
        return {name: to_json_value(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return [to_json_value(item) for item in value]
    if isinstance(value, timedelta):
        seconds = value.total_seconds()
        return int(seconds) if seconds.is_integer() else seconds
    return value.isoformat() if isinstance(value, date) else value


@frozen
class SerializedTable:
    """A table that is pickled as one Arrow stream.

    Pickling a `pa.Table` is several times as slow, and for a slice includes the whole table.
    """

    table: pa.Table

    def __reduce__(self) -> tuple[Any, ...]:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, self.table.schema) as writer:
            writer.write_table(self.table)
        return _deserialize_table, (sink.getvalue(),)


def _deserialize_table(stream: pa.Buffer) -> SerializedTable:
    return SerializedTable(pa.ipc.open_stream(stream).read_all())


@contextmanager
def defer_garbage_collection() -> Iterator[None]:
    """Raise the young generation's threshold, and restore it on exit.

    Reference counting frees rows, so a collection only traverses them. The threshold is global:
    a nested or concurrent call, or one with automatic collection disabled, does not change it.
    """
    threshold = gc.get_threshold()[0]
    if not 0 < threshold < _YOUNG_THRESHOLD:
        yield
        return
    gc.set_threshold(_YOUNG_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(threshold)
