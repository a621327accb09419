"""Splitting a multipart body at its delimiter lines (RFC 2046, section 5.1.1).

The parts keep their bytes. `email.parser` iterates over every line in Python, which takes longer
than all other work on a mail, and it does not return the original bytes of an enclosed message.
"""

from collections.abc import Iterator
from email.message import Message
from email.utils import collapse_rfc2231_value, unquote

from asfmail.utils.patterns import pattern

# What follows `--boundary` on a delimiter line: `--` on the last one, and optional padding
_DELIMITER_END = pattern(rb"(--)?[ \t\r]*+(?:\n|\Z)")


def get_boundary(headers: Message) -> bytes:
    """Return the `boundary` parameter of the Content-Type in `headers`, or `b""`.

    `Message.get_boundary` also removes the angle brackets of a boundary such as `"<b>"`.
    """
    value = headers.get_param("boundary", "", unquote=False)
    text = value if isinstance(value, str) else collapse_rfc2231_value(value)
    text = unquote(text) if text.startswith('"') else text
    return text.strip('"').rstrip().encode(errors="replace")


def split_multipart(body: bytes, boundary: bytes) -> Iterator[bytes]:
    """Yield each part of `body` with its headers, or nothing if `boundary` delimits none."""
    if not boundary:
        return
    delimiter = b"\n--" + boundary
    start = None
    # A delimiter on the first line has no line break before it, so its index is -1.
    index = -1 if body.startswith(delimiter[1:]) else _find_delimiter(body, delimiter, 0)
    while index is not None:
        if line := _DELIMITER_END.match(body, index + len(delimiter)):
            if start is not None and index >= start:
                yield body[start:index]
            if line[1]:
                return
            start = line.end()
        index = _find_delimiter(body, delimiter, index + len(delimiter))
    if start is not None:
        yield body[start : len(body) - body.endswith(b"\n")]


def _find_delimiter(body: bytes, delimiter: bytes, start: int) -> int | None:
    return index if (index := body.find(delimiter, start)) >= 0 else None
