"""Apple Mail's `.emlx`: a message's length, the message, and a property list."""

from asfmail.sources.heads import is_message
from asfmail.utils.patterns import pattern

# 151       ⏎From: ...
_LENGTH = pattern(rb"(?:\xef\xbb\xbf)?\s*+(\d{1,12}+) *+\r?\n")
_PROPERTIES = pattern(rb"\s*+<\?xml[^>]{0,100}+>\s*+<(?:!DOCTYPE )?plist")


def is_emlx(start: bytes) -> bool:
    length = _LENGTH.match(start)
    return length is not None and is_message(start[length.end() :])


def emlx_message(data: bytes) -> tuple[bytes, bool]:
    """The message in an `.emlx`, and whether the file ends before the message does."""
    length = _LENGTH.match(data)
    assert length
    size, rest = int(length[1]), data[length.end() :]
    if len(rest) == size or _PROPERTIES.match(rest, size):
        return rest[:size], False
    properties = rest.rfind(b"<?xml")  # the length is wrong once an editor changed the line ends
    if properties > 0 and _PROPERTIES.match(rest, properties):
        return rest[:properties], False
    return rest, len(rest) < size
