"""Row sources: tables that are read one part at a time, from memory or from a Parquet file."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.parquet as pq
lazy from numpy.typing import NDArray

from asfmail.errors import AsfMailError
from asfmail.storage.conversion import to_array

_MAX_BUFFERED_BYTES = 2**24
_PART_ROWS = 2**16


class DamagedExportError(AsfMailError):
    """A file of an export is missing or cannot be decoded."""


class RowSource(ABC):
    """The rows of one table, divided into parts."""

    @property
    @abstractmethod
    def schema(self) -> pa.Schema: ...

    @property
    @abstractmethod
    def part_lengths(self) -> list[int]: ...

    @abstractmethod
    def read_part(self, number: int, names: Sequence[str]) -> pa.Table:
        """Return the columns `names` of part `number`."""

    def read_nested(self, number: int, name: str, fields: Sequence[str]) -> pa.ListArray:
        """Return one part of the list column `name`, whose structs have at least `fields`."""
        return to_array(self.read_part(number, [name]).column(0))

    def __len__(self) -> int:
        return sum(self.part_lengths)

    def iter_parts(self, names: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """Return an iterator of the parts, with those of the columns `names` that exist."""
        present = self._select_existing_columns(names)
        return (self.read_part(number, present) for number in range(len(self.part_lengths)))

    def read(self, names: Sequence[str] | None = None) -> pa.Table:
        parts = list(self.iter_parts(names))
        parts = parts or [self.schema.empty_table().select(self._select_existing_columns(names))]
        return pa.concat_tables(parts)

    def verify(self) -> None:
        """Decode every part, which raises if one is damaged."""
        for _ in self.iter_parts():
            pass

    def read_column(self, name: str) -> pa.Array:
        return to_array(self.read([name]).column(0))

    def locate_rows(self, positions: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Return the part number and the offset in that part for each row in `positions`."""
        starts = [0, *accumulate(self.part_lengths)]
        numbers = (np.searchsorted(starts, positions, side="right") - 1).tolist()
        return ((part, row - starts[part]) for part, row in zip(numbers, positions, strict=True))

    def _select_existing_columns(self, names: Sequence[str] | None) -> list[str]:
        columns: list[str] = self.schema.names
        if names is None:
            return columns
        return [name for name in dict.fromkeys(names) if name in columns]


class RowView(RowSource):
    """Base of the row sources that transform each part of `source`."""

    source: RowSource

    @property
    def schema(self) -> pa.Schema:
        return self.source.schema

    @property
    def part_lengths(self) -> list[int]:
        return self.source.part_lengths


class MemoryRows(RowSource):
    def __init__(self, table: pa.Table) -> None:
        self._table = table

    @property
    def schema(self) -> pa.Schema:
        return self._table.schema

    @property
    def part_lengths(self) -> list[int]:
        return [len(self._table)] if len(self._table) else []

    def read_part(self, number: int, names: Sequence[str]) -> pa.Table:
        return self._table.select(names)


class ChainedRows(RowSource):
    """The concatenation of row sources that have one schema."""

    def __init__(
        self,
        tables: Sequence[RowSource],
        row_mask: NDArray[np.bool_] | None = None,
        replacements: Mapping[str, pa.Array] | None = None,
    ) -> None:
        """`replacements` has new values for whole columns. `row_mask` then selects rows."""
        self._schema, self._replacements = tables[0].schema, replacements or {}
        self._parts: list[tuple[RowSource, int, int, NDArray[np.bool_]]] = []
        start = 0
        for table in tables:
            for number, length in enumerate(table.part_lengths):
                end = start + length
                mask = np.ones(length, bool) if row_mask is None else row_mask[start:end]
                if mask.any():
                    self._parts.append((table, number, start, mask))
                start = end

    @property
    def schema(self) -> pa.Schema:
        return self._schema

    @property
    def part_lengths(self) -> list[int]:
        return [int(np.count_nonzero(mask)) for *_, mask in self._parts]

    def read_part(self, number: int, names: Sequence[str]) -> pa.Table:
        table, part_number, start, mask = self._parts[number]
        part = table.read_part(part_number, names)
        for name in self._replacements.keys() & names:
            values = self._replacements[name].slice(start, len(mask))
            part = part.set_column(part.column_names.index(name), name, values)
        return part if mask.all() or not names else part.filter(pa.array(mask))

    def read_nested(self, number: int, name: str, fields: Sequence[str]) -> pa.ListArray:
        if name in self._replacements:
            return super().read_nested(number, name, fields)
        table, part_number, _, mask = self._parts[number]
        lists = table.read_nested(part_number, name, fields)
        return lists if mask.all() else lists.filter(pa.array(mask))


class ParquetRows(RowSource):
    """A snapshot of a Parquet file, unaffected if the file is later replaced or deleted.

    A small file is read at once. A large one stays open, except on Windows, where that would block
    its replacement. Columns are decoded on demand, and only then does damage raise an error.
    """

    def __init__(self, path: Path, expected_rows: int | None = None) -> None:
        """A row count other than `expected_rows` is reported as damage."""
        self.path, self._expected_rows = path, expected_rows
        self._opened: pq.ParquetFile | None = None
        self._schema: pa.Schema | None = None
        self._source: pa.Buffer | pa.NativeFile | OSError
        try:
            is_buffered = path.stat().st_size <= _MAX_BUFFERED_BYTES or os.name == "nt"
            self._source = (
                pa.py_buffer(path.read_bytes()) if is_buffered else open_native_file(path)
            )
        except OSError as error:
            self._source = error

    @property
    def schema(self) -> pa.Schema:
        if self._schema is None:  # `schema_arrow` converts the Parquet schema on each access
            self._schema = self._file.schema_arrow
        return self._schema

    @property
    def part_lengths(self) -> list[int]:
        metadata = self._file.metadata
        lengths = [metadata.row_group(index).num_rows for index in range(metadata.num_row_groups)]
        return lengths if any(lengths) else []

    def read_part(self, number: int, names: Sequence[str]) -> pa.Table:
        with self._translate_errors():
            return self._file.read_row_group(number, names, use_threads=False)

    def read_nested(self, number: int, name: str, fields: Sequence[str]) -> pa.ListArray:
        """Decode only `fields`, each of which Parquet stores as a separate column."""
        paths = [f"{name}.list.element.{field}" for field in fields]
        return to_array(self.read_part(number, paths).column(0))

    @property
    def _file(self) -> pq.ParquetFile:
        if self._opened is None:
            with self._translate_errors():
                if isinstance(self._source, OSError):
                    raise self._source
                file = pq.ParquetFile(self._source, page_checksum_verification=True)
                row_count = file.metadata.num_rows
                if self._expected_rows not in (None, row_count):
                    raise ValueError(f"it has {row_count} rows, not {self._expected_rows}")
            self._opened = file
        return self._opened

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, pa.ArrowException) as error:
            cause = getattr(error, "strerror", None) or error
            raise DamagedExportError(f"{self.path}: the export is damaged: {cause}") from error

    def __getstate__(self) -> dict[str, Any]:
        source = self._source
        if isinstance(source, pa.NativeFile):
            source = pa.py_buffer(source.read_at(source.size(), 0))
        return {**vars(self), "_source": source, "_opened": None}


class ParquetOutput:
    """A writer for one Parquet file."""

    def __init__(self, path: Path, schema: pa.Schema) -> None:
        self._file = open_native_file(path, "w")
        # Other readers skip parts by these statistics. For strings they are slow and rarely help.
        primitive_columns = [field.name for field in schema if pa.types.is_primitive(field.type)]
        self._writer = pq.ParquetWriter(
            self._file,
            schema,
            compression="zstd",
            use_dictionary=False,
            write_statistics=primitive_columns,
            write_page_checksum=True,
        )

    def write(self, table: pa.Table) -> None:
        if len(table):
            self._writer.write_table(table, _PART_ROWS)

    def close(self) -> None:
        with self._file:
            self._writer.close()


def open_native_file(path: Path, mode: str = "r") -> pa.NativeFile:
    """Open `path` for Arrow, which rejects a `str` for a file name that is not UTF-8."""
    return pa.OSFile(os.fsencode(path), mode)
