"""Tracking of the inputs' read permissions, so that no output is readable by more users."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from attrs import define, field

type _Readers = frozenset[int] | None
"""The groups whose members can read something, apart from its owner. `None` means everyone."""

_OWNER_ONLY: _Readers = frozenset()


@define
class InputPermissions:
    """The files that an archive was made from, and their permissions when they were read."""

    named_files: set[Path] = field(factory=set)
    """The real paths of the files and exports that the caller named."""
    has_unknown_readers: bool = False
    """Whether some input has no file permissions, such as a record or a pipe."""
    _last_record_path: str | None = None
    _file_readers: _Readers = None
    _directory_readers: dict[Path, _Readers] = field(factory=dict)

    def add_file(self, path: str | os.PathLike[str], *, is_named: bool = True) -> None:
        """Record a file. One that cannot be accessed is reported when it is read."""
        real_path = Path(os.path.realpath(os.path.expanduser(path)))
        if is_named:
            self.named_files.add(real_path)
        with suppress(OSError):
            self._intersect_readers(_get_readers(real_path.stat(), stat.S_IROTH, stat.S_IRGRP))
            for directory in real_path.parents:
                if directory in self._directory_readers:
                    break
                readers = _get_readers(directory.stat(), stat.S_IXOTH, stat.S_IXGRP)
                self._directory_readers[directory] = readers

    def add_stream(self, stream: IO[Any]) -> None:
        """Record the file that `stream` was opened from, if there is one."""
        name = getattr(stream, "name", None)
        if isinstance(name, str | os.PathLike) and os.path.isfile(name):
            self.add_file(name)
            return
        self.has_unknown_readers = True
        with suppress(OSError, ValueError, AttributeError):  # it has no file descriptor
            if stat.S_ISREG((status := os.fstat(stream.fileno())).st_mode):
                self._intersect_readers(_get_readers(status, stat.S_IROTH, stat.S_IRGRP))

    def add_record(self, path: str | None) -> None:
        """Record a parsed mail, which may have been read from the file at `path`."""
        self.has_unknown_readers = True
        if path != self._last_record_path and path and os.path.isfile(path):
            self.add_file(path, is_named=False)
        self._last_record_path = path

    def update(self, other: InputPermissions) -> None:
        """Add the inputs of `other`."""
        self.named_files |= other.named_files
        self.has_unknown_readers |= other.has_unknown_readers
        self._intersect_readers(other._file_readers)
        for directory, readers in other._directory_readers.items():
            known_readers = self._directory_readers.get(directory)
            self._directory_readers[directory] = _intersect(known_readers, readers)

    def restrict_access(self, path: Path, final_path: Path, *, is_new: bool) -> None:
        """Remove from `path` the permissions of all who cannot read every input.

        `path` will be renamed to `final_path` or into it. The directories on that path protect the
        output as much as the inputs, so their modes are ignored. An input with unknown readers
        makes an output private if that `is_new`, and otherwise leaves its permissions alone.
        """
        readers = _OWNER_ONLY if is_new and self.has_unknown_readers else self._file_readers
        for directory, directory_readers in self._directory_readers.items():
            if directory_readers is not None and not final_path.is_relative_to(directory):
                readers = _intersect(readers, directory_readers)
        if readers is not None:
            status = path.stat()
            mask = ~stat.S_IRWXO if status.st_gid in readers else ~(stat.S_IRWXO | stat.S_IRWXG)
            with suppress(PermissionError):  # some file systems have no modes
                path.chmod(stat.S_IMODE(status.st_mode) & mask)

    def _intersect_readers(self, readers: _Readers) -> None:
        self._file_readers = _intersect(self._file_readers, readers)


def _get_readers(status: os.stat_result, others_bit: int, group_bit: int) -> _Readers:
    if not status.st_mode & group_bit:
        return _OWNER_ONLY
    return None if status.st_mode & others_bit else frozenset([status.st_gid])


def _intersect(first: _Readers, second: _Readers) -> _Readers:
    return second if first is None else first if second is None else first & second
