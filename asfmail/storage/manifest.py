"""The manifest: the JSON file that describes an export's content."""

import json
from pathlib import Path
from typing import Any, Literal, get_args

from attrs import asdict, field, frozen

from asfmail.errors import AsfMailError
from asfmail.sources.exports import MANIFEST, location_of
from asfmail.storage.row_sources import DamagedExportError

FORMAT = 2
"""Format 1 has only tables. Format 2 adds the facts, from which any table can be built."""
FACTS = "facts"
FileFormat = Literal["parquet", "csv"]


@frozen(kw_only=True)
class Manifest:
    format: int = FORMAT
    file_format: str = "parquet"
    bodies: bool = False
    pseudonymous: bool = False
    """Whether the export has pseudonyms instead of names, and no facts."""
    release: str | None = None
    """The version of asfmail that built the tables."""
    settings: dict[str, Any] = field(factory=dict)
    """The settings that the tables were built with, which also apply to an append."""
    lacks: dict[str, list[str]] = field(factory=dict)
    """For each table, the fact fields that it depends on and that some of the mail lacks."""
    files: dict[str, int] = field(factory=dict)
    """Each file's path in the export, with its number of rows."""
    sources: list[dict[str, Any]] = field(factory=list)
    """The source files, each with `name`, `sha256`, `mails` and `filters`."""
    omitted_private_mails: int = 0
    """The number of private mails that a pseudonymous export omitted."""

    def get_table_path(self, table: str) -> str:
        return f"{table}/part-0.{self.file_format}"

    def get_row_count(self, table: str) -> int | None:
        """Return the row count of `table`, or `None` if the export lacks it."""
        return self.files.get(self.get_table_path(table))

    def write(self, directory: Path) -> None:
        text = json.dumps(asdict(self), indent=2) + "\n"
        (directory / MANIFEST).write_text(text, encoding="utf-8")


def read_manifest(directory: Path) -> Manifest:
    path = (location_of(directory) or directory) / MANIFEST
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise DamagedExportError(f"{path}: cannot be read: {error}") from error
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise DamagedExportError(f"{path}: 'format' must be an integer")
    if data["format"] > FORMAT:
        raise AsfMailError(
            f"{directory}: the export has format {data['format']}, which is newer than this "
            f"asfmail reads ({FORMAT}); upgrade asfmail"
        )
    if not isinstance(data.get("files"), dict):
        raise DamagedExportError(f"{path}: 'files' is not a JSON object")
    manifest = Manifest(**{name: data[name] for name in asdict(Manifest()) if name in data})
    if manifest.file_format not in get_args(FileFormat):
        raise DamagedExportError(f"{path}: unknown 'file_format' {manifest.file_format!r}")
    for name, values in (("settings", manifest.settings), ("lacks", manifest.lacks)):
        if not isinstance(values, dict):
            raise DamagedExportError(f"{path}: {name!r} is not a JSON object")
    return manifest
