"""Telling a mail's header block from text that only looks like one."""

from asfmail.sources.limits import MAX_HEADER_BYTES
from asfmail.utils.patterns import pattern

MAX_HEAD = 2**15
"""How far into a file or a message its kind is looked for."""

# Subject: Cache size⏎ is too small⏎Date: ...⏎
_BLOCK = pattern(rb"(?:(?P<name>[!-9;-~]++):[^\n]*+(?:\n[ \t][^\n]*+)*+\n?)*+")
_BEFORE = pattern(rb"(?:\xef\xbb\xbf)?\s*+(?:>?From [^\n]*+\n)*+")
_MAIL_HEADERS = {b"from", b"to", b"date", b"subject", b"message-id", b"received", b"content-type"}


def header_block(data: bytes, at: int) -> tuple[set[bytes], int]:
    """Which of the usual headers stand in the block at `at`, in lower case, and where it ends."""
    block = _BLOCK.match(data, at, at + MAX_HEAD)
    assert block  # it may be empty
    return {name.lower() for name in block.captures("name")} & _MAIL_HEADERS, block.end()


def is_message(start: bytes) -> bool:
    """Headers, each on its own line. A whole message on one line is page text."""
    before = _BEFORE.match(start, 0, MAX_HEADER_BYTES)
    names, end = header_block(start, before.end() if before else 0)
    return len(names) > 1 or bool(names and end < 999 and start.startswith((b"\n", b"\r\n"), end))


def is_delivered(names: set[bytes]) -> bool:
    """Whether these are a delivered mail's headers, and not the few above a quotation."""
    return len(names) > 2 and (b"message-id" in names or b"received" in names)
