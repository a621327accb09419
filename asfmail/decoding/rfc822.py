"""A raw message in two steps: its head, which is cheap, and then its body."""

from attrs import frozen

from asfmail.decoding.bodies import decode_body
from asfmail.decoding.decoded import AS_SENT, DecodedMail, Head, Rendering
from asfmail.decoding.headers import make_mail, read_head
from asfmail.records import ParseWarning
from asfmail.sources.limits import MAX_HEADER_BYTES
from asfmail.utils.patterns import pattern

# A byte-order mark, blank lines and envelope lines, and then a header's name
_BEFORE_HEADERS = pattern(
    rb"(?:\xef\xbb\xbf)?(?:[ \t]*+\n)*+(?P<envelope>(?:>?From [^\n]*+\n)*+)(?=[!-9;-~]++:)"
)
_MAIL_HEADER = pattern(r"(?i)\n(?:message-id|content-type|mime-version|date|from|subject): ")
_MAX_UNFOLDED = 200
_MAX_ENVELOPE = 1000
_MAX_HEADER_NAME = 1000

type _Texts = tuple[str, ...]


@frozen
class SplitMessage:
    """A message whose body is still encoded."""

    head: Head
    body: bytes
    has_oversized_head: bool = False

    def open(self, *, is_text: bool, max_nesting: int) -> DecodedMail:
        if self.has_oversized_head:
            return self.without_body(f"the headers exceed {MAX_HEADER_BYTES:,} bytes")
        text, attachments, warnings = decode_body(
            self.head.fields, self.body, is_text=is_text, max_nesting=max_nesting
        )
        mail = make_mail(self.head, text, attachments)
        if not warnings:
            return DecodedMail(self.head, mail, self.head.warnings)
        rendering = AS_SENT.but(truncated=any(each.code == "over_limit" for each in warnings))
        return DecodedMail(self.head, mail, (*self.head.warnings, *warnings), rendering)

    def without_body(self, reason: str) -> DecodedMail:
        warnings = (*self.head.warnings, ParseWarning("over_limit", reason))
        return DecodedMail(self.head, make_mail(self.head, ""), warnings, Rendering(truncated=True))


def split_message(data: bytes) -> SplitMessage:
    """The body starts behind the first blank line, or at the first line that is no header."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
    before = _BEFORE_HEADERS.match(data, 0, MAX_HEADER_BYTES)
    if not before:
        return SplitMessage(read_head([], []), data)
    start = before.end()
    limit = start + MAX_HEADER_BYTES
    end = data.find(b"\n\n", start, limit + 2)
    is_oversized = end < 0 and len(data) > limit
    if is_oversized:  # a partial header name would look like the body's first line
        line_start = data.rfind(b"\n", start, limit)
        if line_start > limit - _MAX_HEADER_NAME:
            limit = line_start
    block = data[start : end if end > 0 else limit]
    text = block.replace(b"\0", b"\xff").decode(errors="replace")
    # A line end that is no fold becomes NUL. This is several times as fast as a pattern.
    lines = text.replace("\n", "\0").replace("\0\t", "\n\t").replace("\0 ", "\n ").split("\0")
    names, colons, values = zip(*[line.partition(":") for line in lines], strict=True)
    body = data[end + 2 :] if end > 0 else b""
    if "" in colons or " " in "".join(names):
        names, values, kept = _mended(lines, text, has_gap=end > 0)
        if kept < len(lines):
            line_count = "\n".join(lines[:kept]).count("\n") + 1
            body = data[start:].split(b"\n", line_count)[-1]
            is_oversized = False
    envelope = before["envelope"][:_MAX_ENVELOPE].decode("latin-1")
    head = read_head(
        "\0".join(names).lower().split("\0"),
        list(map(str.strip, values)),
        envelope=envelope,
        replaced="\ufffd" in text,
    )
    return SplitMessage(head, body, is_oversized)


def _mended(lines: list[str], text: str, *, has_gap: bool) -> tuple[_Texts, _Texts, int]:
    """The names and values in lines that are not all headers, and how many lines they take."""
    names: list[str] = []
    values: list[str] = []
    for index, line in enumerate(lines):
        name, colon, value = line.partition(":")
        if colon and " " not in name:
            names.append(name)
            values.append(value)
        elif has_gap and index < _MAX_UNFOLDED and _MAIL_HEADER.search(text, text.find(line)):
            values[-1] = f"{values[-1].strip()} {line}"  # a mailer broke it without an indent
        else:
            return tuple(names), tuple(values), index
    return tuple(names), tuple(values), len(lines)
