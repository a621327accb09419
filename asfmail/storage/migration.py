"""Views that give the rows of another release's export the current schema.

A field is named by its column, such as `notice`, and a nested field by both names, such as
`commits.author`. The views are lazy, so a damaged file raises only when it is read.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.storage.conversion import replace_list_items
from asfmail.storage.row_sources import RowSource, RowView
from asfmail.storage.schemas import get_nested_fields


class MigratedRows(RowView):
    """Rows cast to `schema`. A missing or retyped field is null, and named in `missing_column`."""

    def __init__(self, source: RowSource, schema: pa.Schema, missing_column: str) -> None:
        self.source, self._schema, self._missing_column = source, schema, missing_column

    @property
    def schema(self) -> pa.Schema:
        return self._schema

    def read_part(self, number: int, names: Sequence[str]) -> pa.Table:
        if self._is_current or not names:
            return self.source.read_part(number, names)
        arrays = {name: self._read_column(number, name) for name in names}
        if (column := self._missing_column) in names:
            for name in _iter_missing_fields(self._schema, self.source.schema):
                if name != column:
                    arrays[column] = _add_name(arrays[column], name, self._has_parent(number, name))
        return pa.table(arrays)

    def read_nested(self, number: int, name: str, fields: Sequence[str]) -> pa.ListArray:
        read = self.source.read_nested if self._is_current else super().read_nested
        return read(number, name, fields)

    def verify(self) -> None:
        self.source.verify()

    @cached_property
    def _is_current(self) -> bool:
        return bool(self.source.schema == self._schema)

    def _read_column(self, number: int, name: str) -> pa.Array:
        data_type = self._schema.field(name).type
        if name not in self.source.schema.names:
            return pa.nulls(self.part_lengths[number], data_type)
        column = self.source.read_part(number, [name]).column(0)
        return _cast_array(column.combine_chunks(), data_type)

    def _has_parent(self, number: int, name: str) -> pa.Array | bool:
        """Return which rows the field applies to: a mail without commits lacks no commit field."""
        parent, dot, _ = name.partition(".")
        lengths = pc.list_value_length(self._read_column(number, parent)) if dot else None
        return lengths is None or pc.greater(lengths, 0).fill_null(False)


class RenamedColumns(RowView):
    """Rows in which a column that `source` lacks is read from its name in `old_names`."""

    def __init__(self, source: RowSource, old_names: Mapping[str, str]) -> None:
        self.source, self._old_names = source, old_names

    @cached_property
    def schema(self) -> pa.Schema:
        schema = self.source.schema
        new_names = {old: new for new, old in self._old_names.items() if new not in schema.names}
        return pa.schema([old.with_name(new_names.get(old.name, old.name)) for old in schema])

    def read_part(self, number: int, names: Sequence[str]) -> pa.Table:
        old_names = dict(zip(self.schema.names, self.source.schema.names, strict=True))
        new_names = {old_names[name]: name for name in names}
        part = self.source.read_part(number, list(new_names))
        return part.rename_columns(new_names) if names else part


def get_unmigrated_rows(rows: RowSource) -> RowSource:
    """Return `rows` as they were stored, including the fields that this release does not know."""
    return rows.source if isinstance(rows, MigratedRows) else rows


def find_unknown_fields(rows: RowSource) -> list[str]:
    """Return the stored fields that the migration hides, which a later release has added."""
    return list(_iter_missing_fields(get_unmigrated_rows(rows).schema, rows.schema))


def _iter_missing_fields(fields: Iterable[pa.Field], others: Iterable[pa.Field]) -> Iterator[str]:
    """Yield the names of the `fields` that `others` lacks, or has with another type."""
    types = {other.name: other.type for other in others}
    for field in fields:
        if field.name not in types:
            yield field.name
        elif field.type != types[field.name]:
            expected, actual = get_nested_fields(field.type), get_nested_fields(types[field.name])
            if expected and actual:
                names = (name.partition(".")[0] for name in _iter_missing_fields(expected, actual))
                yield from (f"{field.name}.{name}" for name in dict.fromkeys(names))
            else:
                yield field.name


def _cast_array(array: pa.Array, data_type: pa.DataType) -> pa.Array:
    """Return `array` as `data_type`, with null for each missing or retyped nested field."""
    if array.type == data_type:
        return array
    if not (get_nested_fields(array.type) and (fields := get_nested_fields(data_type))):
        return pa.nulls(len(array), data_type)
    items = array.flatten()
    stored = dict(zip(items.type.names, items.flatten(), strict=True))
    arrays = [_cast_array(stored.get(new.name, pa.nulls(len(items))), new.type) for new in fields]
    return replace_list_items(array, pa.StructArray.from_arrays(arrays, fields=fields), data_type)


def _add_name(names: pa.Array, name: str, mask: pa.Array | bool) -> pa.Array:
    """Append `name` to the space-separated `names` of the rows in `mask`."""
    added, space = pa.scalar(name, names.type), pa.scalar(" ", names.type)
    joined = pc.binary_join_element_wise(names, added, space).fill_null(added)
    return pc.if_else(mask, joined, names)
