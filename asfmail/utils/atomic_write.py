"""Atomic file writes: a hidden temporary file is written and then renamed."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_MAX_STEM_BYTES = 200
"""Keeps a temporary file's name within the file system limit of 255 bytes."""


def write_atomically(
    path: Path, data: bytes, restrict: Callable[[Path], None] | None = None
) -> None:
    """Write `data` to `path`. An existing file stays intact until the new one is complete.

    `restrict` may reduce the new file's permissions before any content is written.
    """
    with open_temporary_file(path) as file:
        if restrict:
            restrict(Path(file.name))
        file.write(data)
        commit_temporary_file(file, path)


@contextmanager
def open_temporary_file(path: Path) -> Iterator[BinaryIO]:
    """Open a hidden file beside `path`, with its mode. It is deleted on exit unless committed."""
    temporary_path = path.with_name(_format_temporary_name(path, os.urandom(8).hex()))
    try:
        with temporary_path.open("x+b") as file:
            with suppress(OSError):  # there is no such file, or its file system has no modes
                shutil.copymode(path, temporary_path)
            yield file
    finally:
        temporary_path.unlink(missing_ok=True)


def commit_temporary_file(file: BinaryIO, path: Path) -> None:
    """Sync `file` to disk, close it and rename it to `path`."""
    file.flush()
    os.fsync(file.fileno())
    file.close()
    os.replace(file.name, path)


def remove_temporary_files(path: Path) -> None:
    """Remove the temporary files for `path` that a killed process left."""
    for temporary_path in path.parent.glob(_format_temporary_name(path, "*")):
        temporary_path.unlink(missing_ok=True)


def _format_temporary_name(path: Path, token: str) -> str:
    stem = os.fsencode(path.stem.lstrip("."))[:_MAX_STEM_BYTES].decode(errors="ignore")
    return f".{stem}.{token}.part"
