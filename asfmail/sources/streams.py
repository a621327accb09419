"""Any stream as decompressed chunks. An empty chunk says that a pipe has no more for now."""

import io
import select
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import IO, TYPE_CHECKING, Any
lazy from compression import bz2, gzip, lzma, zstd

from asfmail.errors import AsfMailError
from asfmail.utils.patterns import pattern

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

CHUNK = 2**17
_OUTPUT_CHUNK = 2**16
_MAX_XZ_MEMORY = 2**28
"""`xz -9` needs 65 MiB to decompress, but a header can ask for 4 GiB."""
_DECOMPRESSORS: dict[bytes, Callable[[Iterator[bytes]], Iterator[bytes]]] = {
    b"\x1f\x8b": lambda chunks: _decompress_gzip(chunks),
    b"BZh": lambda chunks: _decompress_streams(chunks, bz2.BZ2Decompressor),
    b"\xfd7zXZ\0": lambda chunks: _decompress_streams(
        chunks, partial(lzma.LZMADecompressor, lzma.FORMAT_XZ, _MAX_XZ_MEMORY)
    ),
    b"\x28\xb5\x2f\xfd": lambda chunks: _decompress_streams(chunks, zstd.ZstdDecompressor),
}
"""By magic number. The lambdas defer the imports: a Python build may lack any of these modules."""
_IDLE_SECONDS = 0.1
_LONE_SURROGATE = pattern(r"[\ud800-\udc7f\udd00-\udfff]")


def text_as_bytes(text: str) -> tuple[bytes, bool]:
    """Text in UTF-8 and `True`; or, if it carries undecoded bytes, those bytes and `False`."""
    try:
        return text.encode(), True
    except UnicodeEncodeError:
        return _LONE_SURROGATE.sub("\ufffd", text).encode(errors="surrogateescape"), False


def chunks_of(stream: IO[Any], path: str, *, pauses: bool = False) -> Iterator[bytes]:
    """A stream's bytes as they arrive, and with `pauses` an empty chunk before each long wait."""
    read = getattr(stream, "read1", stream.read)
    while True:
        if pauses and _is_idle(stream):
            yield b""
        try:
            data = read(CHUNK)
        except Exception as error:  # the caller's stream may decode or decompress
            raise AsfMailError(f"{path}: is unreadable: {error}") from error
        if not data:
            return
        yield text_as_bytes(data)[0] if isinstance(data, str) else data


def split_into_chunks(data: bytes) -> Iterator[bytes]:
    """Yield `data` in the chunks in which a file would be read."""
    return (data[start : start + CHUNK] for start in range(0, len(data), CHUNK))


def is_seekable(stream: IO[Any]) -> bool:
    return hasattr(stream, "seekable") and stream.seekable()


def _is_idle(stream: IO[Any]) -> bool:
    try:
        return not select.select([stream], [], [], _IDLE_SECONDS)[0]
    except OSError, ValueError, TypeError:  # it is no file, or a pipe on Windows
        return False


def peek(chunks: Iterator[bytes], enough: Callable[[bytes], bool]) -> tuple[bytes, Iterator[bytes]]:
    """The start of the content, and the rest. An error keeps its place behind the start."""
    start = b""
    try:
        for chunk in filter(None, chunks):
            start += chunk
            if enough(start):
                break
    except AsfMailError as error:
        chunks = _failing(error)
    return start, chunks


def _failing(error: AsfMailError) -> Iterator[bytes]:
    yield from ()
    raise error


def magic_of(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first bytes, which name a compressed format, and all of the content again."""
    start, rest = peek(chunks, lambda start: len(start) >= 6)
    return start[:6], chain([start], rest)


def is_compressed(magic: bytes) -> bool:
    return magic.startswith(tuple(_DECOMPRESSORS))


class ChunkReader(io.RawIOBase):
    """Chunks as a stream."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer) -> int:
        view = memoryview(buffer)
        data = self._rest or memoryview(next(self._chunks, b""))
        data, self._rest = data[: len(view)], data[len(view) :]
        view[: len(data)] = data
        return len(data)


def _decompress_gzip(chunks: Iterator[bytes]) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=io.BufferedReader(ChunkReader(chunks), CHUNK), mode="rb") as file:
        while chunk := file.read1(_OUTPUT_CHUNK):
            yield chunk


def _decompress_streams(
    chunks: Iterator[bytes], make_decompressor: Callable[[], Any]
) -> Iterator[bytes]:
    """Yield the content of concatenated streams, skipping the NUL padding after each.

    Other trailing data raises an error. `LZMAFile` and `BZ2File` would ignore all that follows it.
    """
    decompressor = None
    for chunk in chunks:
        data = chunk
        while True:
            if decompressor is None:
                if not (data := data.lstrip(b"\0")):
                    break
                decompressor = make_decompressor()
            if output := decompressor.decompress(data, _OUTPUT_CHUNK):
                yield output
            data = b""
            if decompressor.eof:
                data, decompressor = decompressor.unused_data, None
            elif decompressor.needs_input and not output:
                break
    if decompressor is not None:
        raise EOFError("the file ends before the end-of-stream marker")


def decompressed(chunks: Iterator[bytes], path: str) -> Iterator[bytes]:
    """All that can be unpacked, and then an error if the rest cannot."""
    size = 0
    magic, chunks = magic_of(chunks)
    decompress = next(each for key, each in _DECOMPRESSORS.items() if magic.startswith(key))
    try:
        for chunk in decompress(chunks):
            size += len(chunk)
            yield chunk
    except AsfMailError:
        raise
    except Exception as error:  # each decompressor has its own classes
        state = "is cut off" if isinstance(error, EOFError) else "is unreadable"
        raise AsfMailError(f"{path}: {state} after {size:,} bytes of mail: {error}") from error
