"""Splitting an mbox or an MMDF mailbox into its messages."""

import io
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain

from asfmail.sources.bounded import DEFAULT_MAX_BYTES, Collector
from asfmail.sources.envelopes import BOM, CANDIDATE, is_separator, is_usual, mbox_start
from asfmail.utils.patterns import pattern

type Piece = tuple[bytes, bool]
"""A message, and whether it is past the size limit, in which case this is only its start."""

_ESCAPED = pattern(rb"\n>(?=>*+From\s)")
_MMDF = pattern(rb"(?:\xef\xbb\xbf)?\s*+(\x01{4}\r?\n)")
_QUOTE = ord(">")
_LOOK_BEHIND = 8


def is_mbox(start: bytes) -> bool:
    return mbox_start(start) is not None


def split_mbox(chunks: Iterable[bytes], max_bytes: int = DEFAULT_MAX_BYTES) -> Iterator[Piece]:
    """Each message with its envelope line.

    The first chunk holds the first envelope and its headers, or the input counts as empty.
    """
    chunks = iter(chunks)
    first = next(chunks, b"")
    if (at := mbox_start(first)) is not None:
        yield from filter(None, mbox_pieces(first[at:], chunks, Collector(max_bytes)))


def mbox_pieces(
    first: bytes, chunks: Iterator[bytes], message: Collector
) -> Iterator[Piece | None]:
    """Each message as soon as the next one starts, and `None` for each empty chunk."""
    usual = is_usual(first, 0) or not is_mbox(first)
    data, searched, escaped = b"", 0, False
    with closing(message):
        for chunk in chain([first], chunks, [None]):
            if chunk == b"":
                yield None
                continue
            data += chunk or b""
            start, more = 0, chunk is not None
            for found in CANDIDATE.finditer(data, searched, concurrent=False):
                at = found.start()
                if data[at - 1] == _QUOTE:
                    escaped = True
                elif separates := is_separator(data, at, usual=usual, more=more):
                    end = at - len(BOM) if data.endswith(BOM, 0, at) else at
                    yield _as_sent(message.take(data[start:end]), escaped=escaped)
                    start, escaped = at, False
                elif separates is None:
                    break
            else:
                at = max(start, len(data) - len(b"From"))
            if not more:
                yield _as_sent(message.take(data[start:]), escaped=escaped)
                return
            keep = max(start, at - _LOOK_BEHIND)
            message.add(data[start:keep])
            data, searched = data[keep:], at - keep


def mmdf_mark(start: bytes) -> bytes | None:
    """The line of four Ctrl-A that stands above and below each message, if the file is MMDF."""
    found = _MMDF.match(start)
    return found[1] if found else None


def mmdf_pieces(chunks: Iterator[bytes], mark: bytes, message: Collector) -> Iterator[Piece]:
    """The messages between the marks."""
    rest = b""
    with closing(message):
        for chunk in chain(chunks, [mark]):
            *ends, rest = (rest + chunk).split(mark)
            for end in ends:
                piece = message.take(end)
                if piece[0].strip(b" \t\r\n" + BOM):
                    yield _as_sent(piece, escaped=True) if is_mbox(piece[0]) else piece
            message.add(rest[: -len(mark)])
            rest = rest[-len(mark) :]


def _unescape_from_lines(message: bytes) -> bytes:
    """Remove one `>` from each escaped line. `sub` would hold an object for each of them."""
    output = io.BytesIO()
    pieces = _ESCAPED.splititer(message)
    output.write(next(pieces))
    for piece in pieces:
        output.write(b"\n")
        output.write(piece)
    return output.getvalue()


def _as_sent(piece: Piece, *, escaped: bool) -> Piece:
    """A message without what the mbox added: a `>` before `From `, and a closing blank line."""
    message, oversized = piece
    if message[4:5] != b" " and message[:5].rstrip() == b"From":  # an editor took its space
        message = b"From " + message[4:].lstrip(b"\t")
    if escaped:
        message = _unescape_from_lines(message)
    if message.endswith(b"\n\n"):
        message = message[:-1]
    elif message.endswith(b"\r\n\r\n"):
        message = message[:-2]
    return message, oversized
