"""Storage of the search index: inside the export if possible, otherwise in memory.

A process holds the index directory's lock while it checks, writes or opens the index. An open
searcher is unaffected when another process updates the directory.
"""

import json
import os
import shutil
import stat
import zlib
from array import array
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

lazy import tantivy

from asfmail.errors import warn
from asfmail.search.documents import INDEX_VERSION, get_message_source, open_index, update_index
from asfmail.storage.export_directory import INDEX_DIRECTORY, lock_directory
from asfmail.tables.table_set import TableSet
from asfmail.version import VERSION
lazy from asfmail.downloading.fetch import cache_folder

_DIGESTS_FILE = "digests"
_STATE_FILE = "state.json"
"""The serialized `_IndexState`. It is written last, so an index without it is incomplete."""
_MAX_DELETED_SHARE = 0.01
"""Deleted mails remain in tantivy's term counts. Above this share, the index is rebuilt."""


class _IndexState(NamedTuple):
    versions: str
    stamp: str
    deleted: int
    checksums: dict[str, int]


def open_searcher(tables: TableSet) -> tantivy.Searcher:
    """Return a searcher for the mail in `tables`, after building or updating the index."""
    # Remove the obsolete shared index cache, whose mail text would outlive a deleted export.
    shutil.rmtree(cache_folder(None) / ".search", ignore_errors=True)
    snapshot = tables.snapshot
    if snapshot and snapshot.is_current() and _is_own_writable(snapshot.directory):
        root = snapshot.directory / INDEX_DIRECTORY
        try:
            return _open_stored_index(root, tables, snapshot.fingerprint)
        except (OSError, ValueError) as error:  # tantivy raises ValueError for I/O errors
            warn(f"{root}: cannot store the search index, so it is built in memory: {error}")
    index = open_index(None)
    update_index(index, tables)
    return index.searcher()


def _is_own_writable(directory: Path) -> bool:
    """Return whether this user owns and may write `directory`.

    Only its creator can read an index, so another user's would block the owner's next export.
    """
    status = directory.stat()
    is_own = os.name != "posix" or status.st_uid == os.geteuid()
    return is_own and bool(status.st_mode & stat.S_IWUSR) and os.access(directory, os.W_OK)


def _open_stored_index(root: Path, tables: TableSet, stamp: str) -> tantivy.Searcher:
    if not root.exists():
        get_message_source(tables)  # raises before the directory is created
    root.mkdir(0o700, exist_ok=True)
    directory = root / "index"
    with lock_directory(directory, waits=True, writer="search"):
        state = _read_valid_state(directory)
        if state and state.stamp == stamp:
            return open_index(directory).searcher()
        try:
            return _write_index(directory, tables, stamp, state)
        except BaseException:
            shutil.rmtree(directory, ignore_errors=True)
            raise


def _write_index(
    directory: Path, tables: TableSet, stamp: str, state: _IndexState | None
) -> tantivy.Searcher:
    """Update the index that has `state`, or build a new one if `state` is `None`."""
    if state:
        (directory / _STATE_FILE).unlink()
    else:
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(0o700)
    previous = array("q", (directory / _DIGESTS_FILE).read_bytes() if state else b"")
    index = open_index(directory)
    digests = update_index(index, tables, previous)
    deleted = state.deleted + len(set(previous).difference(digests)) if state else 0
    if deleted > _MAX_DELETED_SHARE * len(digests):
        del index  # Windows cannot delete an open file
        return _write_index(directory, tables, stamp, None)
    (directory / _DIGESTS_FILE).write_bytes(digests)
    state = _IndexState(_format_versions(), stamp, deleted, _compute_checksums(directory))
    (directory / _STATE_FILE).touch(0o600)
    for path in directory.iterdir():
        with suppress(PermissionError):  # some file systems have no modes
            path.chmod(0o600)
    (directory / _STATE_FILE).write_text(json.dumps(state._asdict()), encoding="utf-8")
    return index.searcher()


def _read_valid_state(directory: Path) -> _IndexState | None:
    """Return the index's state, or `None` if it is missing, corrupt or from other versions.

    tantivy verifies no checksum when it reads, so corruption could give wrong hits.
    """
    with suppress(OSError, ValueError, TypeError):
        state = _IndexState(**json.loads((directory / _STATE_FILE).read_bytes()))
        is_same_version = state.versions == _format_versions()
        if is_same_version and state.checksums == _compute_checksums(directory):
            return state
    return None


def _format_versions() -> str:
    return f"asfmail {VERSION}, layout {INDEX_VERSION}, tantivy {version('tantivy')}"


def _compute_checksums(directory: Path) -> dict[str, int]:
    paths = (path for path in directory.iterdir() if path.suffix != ".lock")
    return {path.name: _compute_checksum(path) for path in paths if path.name != _STATE_FILE}


def _compute_checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum
