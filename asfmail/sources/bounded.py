"""Collecting a message whose size is not known in advance."""

import zlib
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from asfmail.errors import AsfMailError

DEFAULT_MAX_BYTES = 128 * 2**20

_IN_MEMORY = 8 * 2**20
_HEAD = 256 * 2**10


class Collector:
    """Pieces of one message. A large one is put aside until it is known to be within the limit.

    It waits in a temporary file, or without `on_disk`, compressed in memory.
    """

    def __init__(self, max_bytes: int, *, on_disk: bool = True) -> None:
        self._max_bytes = max_bytes
        self._size = 0
        self._pieces: list[bytes] = []
        self._aside = _OnDisk() if on_disk else _Compressed()

    @property
    def oversized(self) -> bool:
        return self._size > self._max_bytes

    def add(self, piece: bytes) -> None:
        if self._size <= _HEAD or self._size <= min(self._max_bytes, _IN_MEMORY):
            self._pieces.append(piece)
        elif not self.oversized:
            self._aside.add(piece)
        self._size += len(piece)

    def take(self, last: bytes = b"") -> tuple[bytes, bool]:
        """The message and `False`, or its start and `True`. The collector is then empty."""
        if not self._size and len(last) <= self._max_bytes:
            return last, False
        self.add(last)
        oversized = self.oversized
        if oversized:
            start = bytearray()
            for piece in self._pieces:
                start += piece[: _HEAD - len(start)]
            data = bytes(start)
        else:
            data = b"".join([*self._pieces, *self._aside.pieces()])
        self.close()
        return data, oversized

    def close(self) -> None:
        """Drop what was collected."""
        self._size = 0
        self._pieces.clear()
        self._aside.clear()


class _OnDisk:
    def __init__(self) -> None:
        self._file: IO[bytes] | None = None

    def add(self, piece: bytes) -> None:
        self._file = self._file or TemporaryFile()  # noqa: SIM115 - see clear()
        self._file.write(piece)

    def pieces(self) -> Iterable[bytes]:
        if self._file:
            self._file.seek(0)
            yield self._file.read()

    def clear(self) -> None:
        if self._file:
            self._file.close()
        self._file = None


class _Compressed:
    def __init__(self) -> None:
        self._packed: list[bytes] = []

    def add(self, piece: bytes) -> None:
        self._packed.append(zlib.compress(piece, 1))

    def pieces(self) -> Iterable[bytes]:
        return map(zlib.decompress, self._packed)

    def clear(self) -> None:
        self._packed.clear()


def read_limited(path: Path, max_bytes: int) -> bytes:
    """Return the content of `path`, or raise `AsfMailError` if it exceeds `max_bytes`."""
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise AsfMailError(f"{path}: is larger than the limit of {max_bytes:,} bytes")
    return data


def collect(chunks: Iterable[bytes], max_bytes: int, *, on_disk: bool = True) -> tuple[bytes, bool]:
    """All of a source that holds one thing. Reading stops at the limit."""
    with closing(Collector(max_bytes, on_disk=on_disk)) as collector:
        for chunk in chunks:
            collector.add(chunk)
            if collector.oversized:
                break
        return collector.take()
