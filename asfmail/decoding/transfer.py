"""Content-Transfer-Encoding to bytes. The one module that calls mail-parser."""

import binascii
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message

lazy from mailparser import MailParser

from asfmail.sources.limits import LimitError
from asfmail.utils.patterns import pattern

UNENCODED = ("", "7bit", "8bit", "binary")

_WHITESPACE = b" \t\r\n"
# The position between two runs of base64:  bm93Lgo=⏎Ci0tLS0t
# After a blank line, a short word is more likely to be plain text.
_BETWEEN_RUNS = pattern(rb"=\K(?:[ \r]*+\n?(?=[A-Za-z0-9+/])|\s++(?=[A-Za-z0-9+/]{20}))")
_NOT_BASE64 = bytes(byte for byte in range(256) if not (bytes([byte]).isalnum() or byte in b"+/"))
_PADDING = pattern(rb"(?r)[= \t\r\n]*+")
_UUENCODINGS = ("x-uuencode", "uuencode", "uue", "x-uue")
_MAX_UUENCODED_LINES = 250_000
_BLOCK_SIZE = 2**20


def decode_transfer(data: bytes, encoding: str) -> tuple[bytes, bool]:
    """Return `data` without its transfer `encoding`, and whether it was validly encoded."""
    if encoding in UNENCODED:
        return data, True
    if encoding == "base64":
        return decode_base64(data)
    return b"".join(_decode_blocks(data, encoding)), True


def count_decoded_bytes(data: bytes, encoding: str) -> int:
    """Return the length of `data` without its transfer `encoding`."""
    if encoding in UNENCODED or encoding == "base64":
        return len(decode_transfer(data, encoding)[0])
    return sum(map(len, _decode_blocks(data, encoding)))


def _decode_blocks(data: bytes, encoding: str) -> Iterator[bytes]:
    """Yield `data` decoded in blocks, because mail-parser makes several copies of its input."""
    if encoding in _UUENCODINGS:  # a block without the `begin` line cannot be decoded
        line_count = max(data.count(b"\n") + data.count(b"\r"), len(data) // 64)
        if line_count > _MAX_UUENCODED_LINES:
            raise LimitError(f"a uuencoded part exceeds {_MAX_UUENCODED_LINES:,} lines")
        yield _decode_with_mail_parser(data, encoding)
        return
    start = 0
    while start < len(data):
        end = start + _BLOCK_SIZE
        if (escape := data.find(b"=", end - 2, end)) >= 0:
            end = escape
        yield _decode_with_mail_parser(data[start:end], encoding)
        start = end


def _decode_with_mail_parser(data: bytes, encoding: str) -> bytes:
    message = Message()
    # mail-parser analyses every header, so it gets only these. Latin-1 maps each byte to itself.
    message["Content-Type"] = "text/plain; charset=latin-1"
    message["Content-Transfer-Encoding"] = encoding
    message.set_payload(data)
    return "".join(MailParser(message).text_plain).encode("latin-1")


def decode_base64(data: bytes) -> tuple[bytes, bool]:
    """Return the bytes up to the first invalid run, and whether all of `data` is valid.

    A list encodes its footer as a separately padded run, and some mailers do so with each line.
    mail-parser decodes such data as one run, which gives wrong bytes and no defect.
    """
    runs = _BETWEEN_RUNS.splititer(data)
    first = next(runs)
    padding = _PADDING.match(first)
    assert padding  # it may be empty
    unpadded = memoryview(first)[: padding.start()]
    try:
        decoded = binascii.a2b_base64(unpadded, padded=False, ignorechars=_WHITESPACE)
    except binascii.Error:
        digits = first.partition(b"=")[0].translate(None, _NOT_BASE64)
        # A single last digit has 6 bits, which is less than a byte.
        digit_count = len(digits) - (len(digits) % 4 == 1)
        return binascii.a2b_base64(memoryview(digits)[:digit_count], padded=False), False
    rest = bytearray()
    for run in runs:
        try:
            rest += binascii.a2b_base64(run, ignorechars=_WHITESPACE)
        except binascii.Error:
            with suppress(binascii.Error):  # a truncated run is valid up to its last line
                complete_lines = run.rstrip().rpartition(b"\n")[0]
                rest += binascii.a2b_base64(complete_lines, ignorechars=_WHITESPACE)
            return decoded + rest, False
    return decoded + rest if rest else decoded, True
