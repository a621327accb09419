"""Checksums of a raw message, which show whether one copy of a mail is a prefix of another."""

import struct
from typing import NamedTuple
from zlib import crc32

from asfmail.utils.patterns import pattern

_MAX_BODY_LINES, _MAX_BODY_BYTES = 12, 2048
"""Copies are compared by the first lines of their bodies, up to either of these limits."""
# The remainder of the next mail in a truncated mbox, if it is too short to be split off:
# "Fro"   |   "From dev-return-7"   |   "From ann@example.org Mon Jun  2 10:00:00 2003\nReturn-Pa"
_STUB = pattern(rb"\n\n(?:F|Fro?|From|From [^\n]*+(?:\n[!-9;-~]*+)?)")
_MAX_STUB_LENGTH = 300


class MessageChecksums(NamedTuple):
    """CRC-32 checksums of a message. All fields are `None` for mail that was not a raw message."""

    first_line_sum: int | None = None
    head_sum: int | None = None
    """This and the next two are also `None` if the message ends inside its headers."""
    body_sums: bytes | None = None
    """Four bytes for each line at the start of the body, except a last one that has no end."""
    body_length: int | None = None


def compute_checksums(data: bytes) -> MessageChecksums:
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    first_line, end = crc32(data[: data.find(b"\n")]), data.find(b"\n\n")
    if end < 0:
        return MessageChecksums(first_line)
    start, stop = end + 2, len(data)
    if (stub := data.rfind(b"\n\nF", -_MAX_STUB_LENGTH)) > end and _STUB.fullmatch(data, stub):
        stop = stub  # one byte shorter than the complete mail, so that the complete mail wins
    *lines, rest = data[start : min(stop, start + _MAX_BODY_BYTES)].split(b"\n", _MAX_BODY_LINES)
    if stop - start >= _MAX_BODY_BYTES and len(lines) < _MAX_BODY_LINES:
        lines.append(rest)
    sums = struct.pack(f"<{len(lines)}I", *map(crc32, lines))
    return MessageChecksums(first_line, crc32(data[:end]), sums, stop - start)
