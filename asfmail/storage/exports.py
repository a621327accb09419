"""Writing an export as Parquet or CSV, and opening a Parquet export."""

import csv
import json
from collections.abc import Callable, Collection, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from attrs import evolve
lazy import pyarrow as pa

from asfmail.errors import AsfMailError
from asfmail.reading.progress import Progress
from asfmail.sources.exports import MANIFEST, location_of, real_path
from asfmail.storage.access import InputPermissions
from asfmail.storage.conversion import cast_to_schema, coalesce_parts, iter_slices, to_json_value
from asfmail.storage.export_directory import ExportTarget
from asfmail.storage.manifest import Manifest, read_manifest
from asfmail.storage.row_sources import ParquetOutput, ParquetRows, RowSource
from asfmail.storage.scratch import SPILL_THRESHOLD

_FORMULA_PREFIXES = ("=", "+", "-", "@")
_MAX_OPEN_ATTEMPTS = 5
"""A writer may replace the export while it is being opened."""


class CsvOutput:
    """A writer for one CSV file, whose strings a spreadsheet does not evaluate as formulas."""

    def __init__(self, path: Path, schema: pa.Schema) -> None:
        self._file = path.open("w", encoding="utf-8", newline="")
        self._write_rows = create_csv_writer(self._file)
        self._write_rows([schema.names])

    def write(self, table: pa.Table) -> None:
        for part in iter_slices(table):
            self._write_rows(zip(*(column.to_pylist() for column in part.columns), strict=True))

    def close(self) -> None:
        self._file.close()


def create_csv_writer(
    file: TextIO, end: str = "\r\n"
) -> Callable[[Iterable[Iterable[object]]], None]:
    """Return a function that writes rows to an open file."""
    writer = csv.writer(file, lineterminator=end)
    return lambda rows: writer.writerows(map(_format_cell, row) for row in rows)


def _format_cell(value: object) -> object:
    if isinstance(value, str):
        text = value.replace("\0", "\ufffd")  # many readers stop at a NUL
        is_formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_PREFIXES)
        return "'" + text if is_formula else text
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, bool):
        return "true" if value else "false"
    return to_json_value(value)


class ExportSnapshot(NamedTuple):
    """The identity of an export at the time when it was opened."""

    directory: Path
    fingerprint: str
    """Changes whenever one of the export's files does."""

    def is_current(self) -> bool:
        """Return whether the export still exists and is unchanged."""
        with suppress(AsfMailError):
            manifest = read_manifest(self.directory)
            return self.fingerprint == _compute_fingerprint(self.directory, manifest)
        return False


class OpenExport(NamedTuple):
    manifest: Manifest
    tables: dict[str, RowSource]
    snapshot: ExportSnapshot


def open_export(directory: Path, names: Iterable[str]) -> OpenExport:
    """Open those of the tables `names` that the export has, all from one version of it."""
    names = list(names)
    for attempts_left in reversed(range(_MAX_OPEN_ATTEMPTS)):
        location = location_of(directory) or directory
        version = _get_manifest_version(location)
        try:
            export = _open_tables(location, names)
        except AsfMailError:
            if (version and _get_manifest_version(location) == version) or not attempts_left:
                raise
        else:
            if _get_manifest_version(location) == version:
                return export
    raise AsfMailError(
        f"{directory}: export was modified during each of {_MAX_OPEN_ATTEMPTS} open attempts"
    )


def _get_manifest_version(directory: Path) -> tuple[int, int] | None:
    """Return the manifest's inode and `mtime_ns`, or `None` if it cannot be accessed."""
    with suppress(OSError):
        status = (directory / MANIFEST).stat()
        return status.st_ino, status.st_mtime_ns
    return None


def _open_tables(directory: Path, names: list[str]) -> OpenExport:
    manifest = read_manifest(directory)
    if manifest.file_format == "csv":
        raise AsfMailError(f"{directory}: is a CSV export; only a Parquet export can be loaded")
    snapshot = ExportSnapshot(real_path(directory), _compute_fingerprint(directory, manifest))
    tables: dict[str, RowSource] = {
        name: ParquetRows(directory / manifest.get_table_path(name), row_count)
        for name in names
        if (row_count := manifest.get_row_count(name)) is not None
    }
    return OpenExport(manifest, tables, snapshot)


def _compute_fingerprint(directory: Path, manifest: Manifest) -> str:
    entries = []
    for path in manifest.files:
        with suppress(OSError, ValueError):  # a damaged export is reported when it is read
            status = (directory / path).stat()
            entries.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return repr(entries)


class ExportWriter:
    """A writer for the tables and the manifest of one export."""

    def __init__(self, target: ExportTarget, manifest: Manifest, progress: Progress) -> None:
        self._target, self._manifest, self._progress = target, manifest, progress
        self._files: dict[str, int] = {}

    def add_table(
        self, name: str, rows: RowSource, schema: pa.Schema, null_columns: Collection[str] = ()
    ) -> None:
        """Write the table `name` with the columns of `schema`, and nulls in `null_columns`."""
        path = self._target.staging_directory / self._manifest.get_table_path(name)
        path.parent.mkdir()
        self._files[self._manifest.get_table_path(name)] = len(rows)
        if isinstance(rows, ParquetRows) and self._can_move(rows, null_columns):
            rows.path.rename(path)
            return
        writer_class = CsvOutput if self._manifest.file_format == "csv" else ParquetOutput
        parts = rows.iter_parts([column for column in schema.names if column not in null_columns])
        parts = (cast_to_schema(part, schema) for part in parts)
        with (
            closing(writer_class(path, schema)) as file,
            self._progress.stage(f"writing {name}", "rows", len(rows)) as advance,
        ):
            for part in coalesce_parts(parts, SPILL_THRESHOLD):
                file.write(part)
                advance(len(part))

    def finalize_export(self, inputs: InputPermissions, *, keeps_index: bool) -> None:
        evolve(self._manifest, files=self._files).write(self._target.staging_directory)
        self._target.replace(inputs, keeps_index=keeps_index)

    def _can_move(self, rows: ParquetRows, null_columns: Collection[str]) -> bool:
        """Return whether `rows` is a scratch file of this run that needs no conversion."""
        parts = rows.iter_parts(list(null_columns))
        return (
            self._manifest.file_format == "parquet"
            and rows.path.is_relative_to(self._target.scratch_directory)
            and all(column.null_count == len(column) for part in parts for column in part.columns)
        )
