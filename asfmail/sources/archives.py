"""The files in zip and tar archives, each as a stream. Nothing is written to disk."""

import io
from collections.abc import Iterator
from typing import IO, Any, NamedTuple
lazy import tarfile
lazy from zipfile import ZipFile, ZipInfo

from asfmail.errors import AsfMailError, AsfMailWarning
from asfmail.sources.not_mail import is_bookkeeping
from asfmail.sources.streams import CHUNK, ChunkReader

MAX_DEPTH = 3
"""Archives inside one another."""
_MAX_RATIO = 1100
"""Deflate reaches 1,032 at most, so only nesting, overlap or a stronger method get past this."""
_FREE_BYTES = 256 * 2**20
_MEMBER_COST = 4096
"""What a member counts for beside its content, so that empty ones are limited too."""
_MAX_TAR_HEADER = 2**20


class Member(NamedTuple):
    path: str
    chunks: Iterator[bytes]

    @property
    def is_hidden(self) -> bool:
        """Whether the file's own name starts with a dot."""
        return self.path.replace("\\", "/").rpartition("/")[2].startswith(".")


type Members = Iterator[Member | AsfMailError | AsfMailWarning]


class Allowance:
    """How much one file may still unpack to, over all the archives that it holds."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._left = _FREE_BYTES

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def earn(self, size: int) -> None:
        self._left += size * _MAX_RATIO

    def spend(self, size: int = _MEMBER_COST) -> None:
        self._left -= size
        if self.is_spent:
            raise AsfMailError(
                f"{self._path}: unpacks to over {_MAX_RATIO:,} times its size, so reading stops "
                "here; if you trust it, unpack it first"
            )

    def earning(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.earn(len(chunk))
            yield chunk

    def spending(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            self.spend(len(chunk))
            yield chunk


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_tar(start: bytes) -> bool:
    return start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]


def _is_passed_over(name: str) -> bool:
    """As in a folder, but a hidden folder is read: it may be `.thunderbird`, or a Maildir's."""
    names = name.replace("\\", "/").split("/")
    if ".git" in names or ".svn" in names:
        return True
    return any(is_bookkeeping(names[:end]) for end in range(1, min(len(names), 100) + 1))


def zip_members(file: IO[bytes], path: str, allowance: Allowance) -> Members:
    """The files in name order, as in a folder."""
    try:
        archive = ZipFile(file)
    except Exception as error:  # a damaged index raises many classes
        yield AsfMailError(f"{path}: is a zip archive that is cut off or damaged: {error}")
        return
    with archive:
        if "[Content_Types].xml" in archive.namelist():  # an Office document
            return
        for info in sorted(archive.infolist(), key=lambda info: info.filename.split("/")):
            if not info.filename.endswith("/") and not _is_passed_over(info.filename):
                inner = f"{path}/{info.filename}"
                yield Member(inner, allowance.spending(_read_zip_member(archive, info, inner)))
        if offset := min((info.header_offset for info in archive.infolist()), default=0):
            cause = "as after joining zip files with `cat`; give the separate files"
            yield AsfMailError(f"{path}: the zip index omits its first {offset:,} bytes, {cause}")


def _read_zip_member(archive: ZipFile, info: ZipInfo, path: str) -> Iterator[bytes]:
    if info.flag_bits & 1:
        raise AsfMailError(f"{path}: is encrypted; unpack it first")
    try:
        with archive.open(info) as member:
            # `read` would discard the data that it has decompressed before an error.
            while chunk := member.read1(2**16):  # type: ignore[attr-defined]
                yield chunk
    except Exception as error:  # each decompressor has its own classes
        raise AsfMailError(f"{path}: is unreadable: {str(error) or 'it is cut off'}") from error


class _Forward:
    """Chunks as a file that only moves forward, which is all that `tarfile` needs."""

    def __init__(self, chunks: Iterator[bytes], path: str) -> None:
        self._stream = io.BufferedReader(ChunkReader(chunks), CHUNK)
        self._path = path
        self._position = 0
        self.is_broken = False
        """A read has raised an error, and no more will come."""
        self.header = bytearray()
        """The bytes that `read` has returned for the current member, with its extended headers."""

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        if position < self._position:
            raise ValueError("a file has a negative size")
        for _ in self.chunks(position - self._position, self._path):
            pass

    def read(self, size: int) -> bytes:
        if size < 0:
            raise ValueError(f"a header has {size:,} bytes")
        if len(self.header) + size > _MAX_TAR_HEADER:
            raise ValueError(f"{self._describe_header()}; the limit is {_MAX_TAR_HEADER:,}")
        data = self._stream.read(size)
        self.header += data
        self._position += len(data)
        return data

    def _describe_header(self) -> str:
        """Return the size of an oversized header, which is exact if its first block declares it."""
        info = tarfile.TarInfo.frombuf(bytes(self.header[: tarfile.BLOCKSIZE]), "utf-8", "replace")
        if info.size > _MAX_TAR_HEADER and not info.isreg():
            return f"a header has {info.size:,} bytes"
        return "a header has too many bytes"

    def chunks(self, size: int, path: str) -> Iterator[bytes]:
        end = self._position + size
        while self._position < end:
            self.is_broken = True
            if not (chunk := self._stream.read1(min(CHUNK, end - self._position))):
                raise AsfMailError(f"{path}: is cut off")
            self.is_broken = False
            self._position += len(chunk)
            yield chunk


def tar_members(chunks: Iterator[bytes], path: str, allowance: Allowance) -> Members:
    """The files in their stored order. Behind a damaged header it goes on at the next sound one."""
    file: Any = _Forward(allowance.spending(chunks), path)
    damaged_offset: int | None = None
    has_end_marker = False

    class CheckedTarInfo(tarfile.TarInfo):
        @classmethod
        def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
            """Read a header, and record the zero or invalid blocks that `ignore_zeros` skips."""
            nonlocal damaged_offset, has_end_marker
            offset = file.tell()
            file.header.clear()
            try:
                return super().fromtarfile(archive)
            except tarfile.HeaderError:
                if file.header == bytes(tarfile.BLOCKSIZE):
                    has_end_marker = True
                elif len(file.header) >= tarfile.BLOCKSIZE and damaged_offset is None:
                    damaged_offset = offset
                raise
            finally:
                file.header.clear()

    try:
        archive = tarfile.TarFile(
            fileobj=file, tarinfo=CheckedTarInfo, errors="replace", ignore_zeros=True, stream=True
        )
        while not file.is_broken and (info := archive.next()):
            has_end_marker = False
            inner = f"{path}/{info.name.removeprefix('./')}"
            if info.isdir() or _is_passed_over(info.name):
                continue
            member = Member(inner, file.chunks(info.size, inner))
            if info.isreg() and not info.issparse():
                yield member
            elif not member.is_hidden:
                yield AsfMailWarning(f"{inner}: skipped, it is no regular file")
        if not has_end_marker and not file.is_broken:
            yield AsfMailError(f"{path}: is cut off after {file.tell():,} bytes")
    except AsfMailError as error:
        yield error
    except Exception as error:  # a damaged header raises many classes
        yield AsfMailError(f"{path}: is unreadable after {file.tell():,} bytes: {error}")
    if damaged_offset is not None:
        yield AsfMailError(f"{path}: a damaged header at byte {damaged_offset:,} has cost its file")
