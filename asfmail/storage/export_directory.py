"""Locking, atomic replacement and crash recovery of an export's directory."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

lazy import filelock

from asfmail.errors import AsfMailError, BadArgumentError, warn
from asfmail.sources.exports import MANIFEST, real_path, set_aside
from asfmail.storage.access import InputPermissions
from asfmail.storage.manifest import read_manifest
from asfmail.storage.row_sources import DamagedExportError
from asfmail.utils.patterns import pattern

INDEX_DIRECTORY = ".search"
"""The directory in an export that holds its search index."""
_OS_METADATA_FILES = frozenset({".DS_Store", "Thumbs.db", "desktop.ini"})
_TABLE_FILE = "part-0.parquet"
_LOCK_TIMEOUT = 5
"""Seconds to wait for a writer that is about to exit."""
# What follows ".NAME." in a scratch directory's name. The first release added eight characters.
_SCRATCH_SUFFIX = pattern(r"(?:[a-z0-9_]{8}\.)?partial")


class ExportTarget:
    """An export directory whose lock this process holds."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.scratch_directory = directory.with_name(f".{directory.name}.partial")
        """On the same file system as `directory`. It is deleted before the lock is released."""
        self.staging_directory = self.scratch_directory / "export"
        """Where the new export is assembled."""

    def replace(self, inputs: InputPermissions, *, keeps_index: bool) -> None:
        """Replace `directory` by `staging_directory`, readable only by the readers of `inputs`."""
        old, new = self.directory, self.staging_directory
        _flush_files(new)
        _check_replaceable(old)  # an export can take hours
        if old.exists():
            _copy_access(old, new)
        is_new = not (old / MANIFEST).exists()
        for path in [*new.rglob("*"), new]:
            inputs.restrict_access(path, old, is_new=is_new)
        if old.exists():
            if keeps_index:
                with suppress(OSError):  # there is no index, or it will be rebuilt
                    (old / INDEX_DIRECTORY).rename(new / INDEX_DIRECTORY)
            old.rename(set_aside(old))
        new.rename(old)

    def clear(self) -> None:
        """Delete the files of a damaged export, and nothing else."""
        (self.directory / MANIFEST).unlink(missing_ok=True)
        shutil.rmtree(self.directory / INDEX_DIRECTORY, ignore_errors=True)
        for path in list(self.directory.glob(f"*/{_TABLE_FILE}")):
            path.unlink()
        for path in list(self.directory.glob("*")):
            with suppress(OSError):
                path.rmdir()

    def recover_export(self) -> None:
        """Roll back or complete the work of a writer that was interrupted at any point."""
        backup, prefix = set_aside(self.directory), f".{self.directory.name}."
        if backup.exists() and not (self.directory / MANIFEST).is_file():
            self._restore_backup(backup)
        for path in list(self.directory.parent.iterdir()):
            if path.name.startswith(prefix) and _SCRATCH_SUFFIX.fullmatch(path.name, len(prefix)):
                is_foreign = path != self.scratch_directory and path.with_suffix(".lock").exists()
                if not is_foreign:
                    shutil.rmtree(path, ignore_errors=True)
        if backup.exists():  # rename it first, so that a partly deleted backup is never restored
            shutil.rmtree(backup.rename(self.scratch_directory), ignore_errors=True)

    def _restore_backup(self, backup: Path) -> None:
        """Restore `backup`, the export that a writer had renamed when it was killed."""
        if self.directory.exists():  # the next job may have started with `mkdir -p`
            if not _is_empty(self.directory):
                raise AsfMailError(
                    f"{self.directory}: an interrupted run left its export in {backup}; move the "
                    "other files out of the directory, and the next run restores the export"
                )
            shutil.rmtree(self.directory)
        backup.rename(self.directory)


@contextmanager
def lock_export_directory(
    path: str | os.PathLike[str], *, is_cache: bool = False
) -> Iterator[ExportTarget]:
    """Lock `path` and yield it as a target, after checking that it holds only an export.

    With `is_cache`, wait for the lock, and clear an export whose manifest is missing or damaged.
    """
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise BadArgumentError(f"the export path must be a directory path, got {path!r}")
    directory = real_path(path)
    try:
        _check_location(directory)
        directory.parent.mkdir(parents=True, exist_ok=True)
        with lock_directory(directory, waits=is_cache):
            target = ExportTarget(directory)
            try:
                target.recover_export()
                if is_cache and directory.exists() and not _has_valid_manifest(directory):
                    warn(f"{directory}: the export is damaged; rebuilding it from the cached mail")
                    target.clear()
                _check_replaceable(directory)
                target.scratch_directory.mkdir(0o700)  # an unfinished export is private
                target.staging_directory.mkdir()
                yield target
            finally:
                target.recover_export()
    except AsfMailError:
        raise
    except OSError as error:
        raise AsfMailError(f"{directory}: cannot export: {error}") from error


@contextmanager
def lock_directory(directory: Path, *, waits: bool, writer: str = "export") -> Iterator[None]:
    """Hold an inter-process lock on `directory`. `writer` names its holder in messages."""
    path = directory.with_name(f".{directory.name}.lock")
    lock = filelock.FileLock(path, timeout=_LOCK_TIMEOUT)
    while not lock.is_locked:
        try:
            lock.acquire()
        except filelock.Timeout:
            message = f"{directory}: another {writer} is writing to it"
            if not waits:
                raise AsfMailError(f"{message}; retry after it has finished") from None
            warn(f"{message}; waiting for the lock")
            lock.acquire(timeout=-1)
        if not path.exists():  # its holder deleted it just as this process opened it
            lock.release()
    try:
        yield
    finally:
        with suppress(OSError):  # Windows deletes no open file; there filelock does it afterwards
            path.unlink()
        lock.release()


def _check_location(directory: Path) -> None:
    if directory.is_file():
        raise AsfMailError(f"{directory}: is a file; an export needs a new or empty directory")
    if Path.cwd().is_relative_to(directory):
        raise AsfMailError(f"{directory}: an export cannot replace the working directory")
    if os.path.ismount(directory):
        raise AsfMailError(
            f"{directory}: an export cannot replace a mount point; use a subdirectory"
        )
    for parent in directory.parents:
        if (parent / MANIFEST).is_file():
            raise AsfMailError(f"{directory}: is inside the export {parent}; use a path outside it")


def _has_valid_manifest(directory: Path) -> bool:
    """Return whether the manifest is readable and lists exactly the table files that exist."""
    files = {path.relative_to(directory).as_posix() for path in directory.glob(f"*/{_TABLE_FILE}")}
    try:
        return files == set(read_manifest(directory).files)
    except DamagedExportError:
        return False


def _is_empty(directory: Path) -> bool:
    return all(path.name in _OS_METADATA_FILES for path in directory.iterdir())


def _check_replaceable(directory: Path) -> None:
    if not directory.exists():
        return
    _check_writable(directory)
    if _is_empty(directory):
        return
    if not (directory / MANIFEST).is_file():
        raise AsfMailError(f"{directory}: is not an asfmail export; use a new or empty directory")
    export_paths = {MANIFEST, *read_manifest(directory).files}
    export_paths |= {name.partition("/")[0] for name in export_paths}
    for path in directory.rglob("*"):
        if path.is_relative_to(directory / INDEX_DIRECTORY):
            continue
        relative_path = path.relative_to(directory).as_posix()
        if path.name not in _OS_METADATA_FILES and relative_path not in export_paths:
            raise AsfMailError(f"{path}: is not part of the export, and would be deleted with it")
        _check_writable(path)


def _check_writable(path: Path) -> None:
    """Raise if `path` is read-only. A rename would ignore its mode, and so would root."""
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise AsfMailError(f"{path}: is read-only; make it writable, or export to another path")


def _copy_access(old: Path, new: Path) -> None:
    """Copy the mode, ACL and owners of each path in `old` to the same path in `new`.

    A path that `old` lacks gets those of the manifest, or of the export's directory.
    """
    for path in [*new.rglob("*"), new]:
        candidates = old / path.relative_to(new), old if path.is_dir() else old / MANIFEST
        if template := next(filter(Path.exists, candidates), None):
            status = template.stat()
            for owners in ((-1, status.st_gid), (status.st_uid, -1)) if os.name == "posix" else ():
                with suppress(OSError):  # only root may set another owner, or an arbitrary group
                    os.chown(path, *owners)
            with suppress(PermissionError):  # some file systems have no modes
                shutil.copystat(template, path)
                os.utime(path)


def _flush_files(directory: Path) -> None:
    """Flush the files in `directory` to disk, before the old export is deleted."""
    for path in directory.rglob("*.*"):
        with path.open("rb+") as file:
            os.fsync(file.fileno())
