"""Noticing that a message's body holds further whole messages, as after `cat *.eml`.

A person who pastes a mail's source writes the same bytes, so nothing is split.
"""

from collections.abc import Iterator, Mapping

from asfmail.sources.heads import MAX_HEAD, is_delivered
from asfmail.utils.patterns import pattern

# Date: Mon, 4 Mar 2024 10:00:00 +0000
_DATE = pattern(rb"Date:[ \t]++(?:\w{3},? ++)?\d\d? \w{3} \d{2,4} \d\d?:\d\d")
_NAME = pattern(rb"(?im)^(from|to|date|subject|message-id|received):")
_BOUNDARY = pattern(r'(?i)boundary\s*+=\s*+"?([^";\n]{1,200}+)')
# The headers were:   |   --- Enclosed is a copy of the request I received.
_INTRODUCED = pattern(
    rb"(?i)(?::|\{(?:code|noformat)\}|```)\s*+\Z|original message|forwarded|copy of the"
)
_SEPARATOR = pattern(rb"(?m)^\W{0,4}From\b(?!:)[^\n]{0,200}+\n\Z")
# One carriage return has gone with each line end by now.
_RETURN_IN_ENVELOPE = pattern(rb"(?m)^From [^\r\n]{0,200}+\r")
_LOOK_BEHIND = 200
_MAX_SCANNED_BYTES = 4 * 2**20
"""How much of a body is searched, starting just before its first `Date:`."""


def further_messages(fields: Mapping[str, str], body: bytes) -> str | None:
    """What to tell the user about a message with these headers and this body, if anything."""
    if b"Date:" not in body:
        return None
    if fields.get("content-type", "")[:16].lower() == "multipart/digest":
        return "it encloses further messages, which are read only from a list's digest in a file"
    outside = _outside_parts(fields, body)
    start = max(0, outside.find(b"Date:") - MAX_HEAD)
    is_partial = len(outside) > start + _MAX_SCANNED_BYTES
    outside = outside[start : start + _MAX_SCANNED_BYTES]
    above = list(_text_above_heads(fields, outside.replace(b"\r", b"")))
    if not above:
        return None
    count = "a further message" if len(above) == 1 else f"{len(above):,} further messages"
    count = f"at least {count}" if is_partial else count
    if b"\x01\x01\x01\x01" in above[0]:
        cause = "MMDF's lines of Ctrl-A stand between them, but none opens the file; add one"
    elif _RETURN_IN_ENVELOPE.search(outside):
        cause = "some lines end in doubled carriage returns; remove them with `tr -d '\\r'`"
    elif line := _SEPARATOR.search(above[0]):
        shown = line[0].decode(errors="replace").strip()
        cause = f"{shown!r:.80} is no mbox separator there"
    else:
        cause = "no mbox separator stands between them, as after `cat *.eml`; give the single files"
    return f"its body seems to hold {count}: {cause}"


def _outside_parts(fields: Mapping[str, str], body: bytes) -> bytes:
    """The body without its MIME parts, which may enclose mail by right."""
    content_type = fields.get("content-type", "")
    if content_type[:8].lower() == "message/":
        return b""
    if boundary := _BOUNDARY.search(content_type):
        return body.partition(f"--{boundary[1].strip()}--".encode(errors="replace"))[2]
    return body


def _text_above_heads(fields: Mapping[str, str], body: bytes) -> Iterator[bytes]:
    """The last text before each header block that nothing introduces as a quotation."""
    end = 0
    while (at := body.find(b"Date:", end)) >= 0:
        start = max(end, body.rfind(b"\n\n", end, at))
        end = found if (found := body.find(b"\n\n", at)) >= 0 else len(body)
        names = {header[1].lower() for header in _NAME.finditer(body, start, end)}
        if len(names) < 3 or not _DATE.search(body, at, end):
            continue
        own = {name for name in ("from", "to", "date", "subject", "message-id") if name in fields}
        if is_delivered(names) or own <= {name.decode() for name in names}:
            first = next(_NAME.finditer(body, start, end)).start()
            above = body[max(0, first - _LOOK_BEHIND) : first]
            if not _INTRODUCED.search(above):
                yield above
