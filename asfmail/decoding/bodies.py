"""Which parts of a message are its text, and which are attachments."""

import sys
from collections.abc import Mapping
from typing import NamedTuple

from asfmail.decoding.flowed import unwrap
from asfmail.decoding.html import MAX_HTML, html_to_text
from asfmail.decoding.mime import decode_text, decode_words
from asfmail.decoding.parts import Part, find_leaf_parts, read_content
from asfmail.decoding.transfer import count_decoded_bytes
from asfmail.records import Attachment, ParseWarning
from asfmail.sources.limits import MAX_TEXT_BYTES, MAX_TEXT_LINES, LimitError, find_prefix_end
from asfmail.utils.patterns import pattern
from asfmail.utils.trailers import strip_any_trailer

_PLAIN, _HTML = "text/plain", "text/html"
_FORMS_OF_THE_TEXT = (_PLAIN, _HTML, "text/enriched", "text/x-amp-html", "text/watch-html")

# Mailman:  ________⏎tide-dev mailing list⏎tide-dev@example.org⏎https://example.org/listinfo/tide-dev
# Google Groups:  -- ⏎You received this message because you are subscribed to ...
# Other lists:  ----------⏎To unsubscribe, write to ...
_OTHER_FOOTER = pattern(
    r"""(?x) \s*+ (?: _{20,}+ \n [^\n]{1,80}? \ mailing\ list
    | (?: [-_]{20,}+ \n (?s:.){0,500}? | -{1,2}+ \ ?\n ) (?i: to\ unsubscribe )
    | --\ ?\n You\ received\ this\ message\ because\ you\ are\ subscribed ) (?s:.){0,800}+ \Z"""
)
_TEXT_OVER_LIMIT = ParseWarning(
    "over_limit", f"the text is cut at {MAX_TEXT_BYTES:,} bytes or {MAX_TEXT_LINES:,} lines"
)


class Body(NamedTuple):
    """A decoded body."""

    text: str
    attachments: tuple[Attachment, ...]
    warnings: list[ParseWarning]


def decode_body(fields: Mapping[str, str], data: bytes, *, is_text: bool, max_nesting: int) -> Body:
    """A body's text and attachments. `is_text` says that it was a `str`, encoded here as UTF-8."""
    try:
        return _decode_entity(fields, data, is_text=is_text, max_nesting=max_nesting)
    except LimitError as error:
        return Body("", (), [ParseWarning("over_limit", str(error))])


def _decode_entity(
    fields: Mapping[str, str], data: bytes, *, is_text: bool, max_nesting: int
) -> Body:
    content_type = fields.get("content-type", "")
    content = read_content(content_type)
    part = Part(content, fields.get("content-transfer-encoding", "").lower(), data)
    if content.boundary and (parts := find_leaf_parts(part, max_nesting)):
        return _of_parts(parts, is_text=is_text)
    # If a multipart's boundary is not found, all of its text is the body.
    if content.type.startswith(("text/", "multipart/")):
        warnings: list[ParseWarning] = []
        return Body(_decode_within_limits(part, warnings, is_text=is_text), (), warnings)
    part = part._replace(content=read_content(content_type, fields.get("content-disposition", "")))
    no_text = ParseWarning("no_plain_text", f"the body is {content.type}")
    return Body("", (_attachment(part),), [no_text])


def _of_parts(parts: list[Part], *, is_text: bool) -> Body:
    """The first choice of parts that holds words, else the first choice."""
    first = None
    for chosen, rest in _choices(parts):
        warnings: list[ParseWarning] = []
        texts = _decode_parts(chosen + rest, len(chosen), warnings, is_text=is_text)
        found = _cut_to_memory_limit("\n".join(filter(None, texts)), warnings)
        del texts[len(chosen) :]
        # The first choice needs no rendering to be the body.
        shown = map(html_to_text, texts) if first and chosen[0].content.type == _HTML else texts
        if any(map(_has_words, shown)):
            first = found, chosen, warnings
            break
        first = first or (found, chosen, warnings)
    text, chosen, warnings = first or (
        "",
        [],
        [ParseWarning("no_plain_text", "the mail has only attachments")],
    )
    in_text = set(map(id, chosen))
    files = (part for part in parts if id(part) not in in_text and _is_file(part))
    return Body(text, tuple(map(_attachment, files)), warnings)


def _choices(parts: list[Part]) -> list[tuple[list[Part], list[Part]]]:
    """The parts that may hold the writer's text, best first, each with the parts to follow it."""
    shown = [
        part
        for part in parts
        if part.content.type.startswith("text/") and part.content.disposition != "attachment"
    ]
    # Some mailers split their text around an image. A patch shown inline has a file name.
    plain = [part for part in shown if part.content.type == _PLAIN and not part.content.name]
    other = [part for part in shown if part.content.type != _PLAIN and not part.content.name]
    if plain:
        other = [part for part in other if part.content.type in _FORMS_OF_THE_TEXT]
    # A few mailers give the text itself a file name.
    named = [
        part
        for part in shown[:1]
        if part.content.name
        and part.content.disposition == "inline"
        and part.content.type in (_PLAIN, _HTML)
    ]
    choices = [(plain, []), (other[:1], []), (named, plain)]
    return [choice for choice in choices if choice[0]]


def _decode_parts(
    parts: list[Part], chosen_count: int, warnings: list[ParseWarning], *, is_text: bool
) -> list[str]:
    """Return the texts of `parts` up to the limits on their total size and line count.

    Only the first `chosen_count` parts add their decoding warnings to `warnings`.
    """
    texts = []
    max_size, max_lines = MAX_TEXT_BYTES, MAX_TEXT_LINES
    for index, part in enumerate(parts):
        part_warnings = warnings if index < chosen_count else []
        text = _decode_within_limits(part, part_warnings, max_size, max_lines, is_text=is_text)
        texts.append(text)
        if _TEXT_OVER_LIMIT in part_warnings:
            _warn_over_limit(warnings)
            break
        if index + 1 < len(parts):
            max_size = max(0, max_size - max(len(part.data), len(text)))
            max_lines -= text.count("\n")
    return texts


def _cut_to_memory_limit(text: str, warnings: list[ParseWarning]) -> str:
    """Return the prefix of `text` that takes `MAX_TEXT_BYTES`, at up to 4 bytes per character."""
    if len(text) <= MAX_TEXT_BYTES // 4:
        return text
    character_size = sys.getsizeof(text) // len(text)
    return _cut_text(text, MAX_TEXT_BYTES // character_size, len(text), warnings)


def _cut_text[Text: (bytes, str)](
    text: Text, max_size: int, max_lines: int, warnings: list[ParseWarning]
) -> Text:
    end = find_prefix_end(text, max_size, max_lines)
    if end < len(text):
        _warn_over_limit(warnings)
    return text[:end]


def _warn_over_limit(warnings: list[ParseWarning]) -> None:
    if _TEXT_OVER_LIMIT not in warnings:
        warnings.append(_TEXT_OVER_LIMIT)


def _decode_within_limits(
    part: Part,
    warnings: list[ParseWarning],
    max_size: int = MAX_TEXT_BYTES,
    max_lines: int = MAX_TEXT_LINES,
    *,
    is_text: bool,
) -> str:
    """Return the text of `part`, cut at `max_size` bytes or `max_lines` lines."""
    content = part.content
    if content.type != _PLAIN:
        warnings.append(ParseWarning("no_plain_text", f"the body is {content.type}"))
    if len(part.data) > max_size:
        part = part._replace(data=_cut_text(part.data, max_size, len(part.data), warnings))
    text = decode_text(part, warnings, is_text=is_text)
    if len(text) > max_lines:
        text = _cut_to_memory_limit(_cut_text(text, len(text), max_lines, warnings), warnings)
    if content.type == _HTML and len(text) > MAX_HTML:
        cut = f"only the first {MAX_HTML:,} characters of the markup are read as text"
        warnings.append(ParseWarning("not_understood", cut))
    return unwrap(text, delsp=content.delsp) if content.flowed and content.type == _PLAIN else text


def _has_words(text: str) -> bool:
    """Whether a text is more than white space and a list's footer."""
    return bool(strip_any_trailer("\n" + text)) and not _OTHER_FOOTER.match(text)


def _is_file(part: Part) -> bool:
    content = part.content
    is_attached = bool(content.name) or content.disposition == "attachment"
    return is_attached or content.type not in _FORMS_OF_THE_TEXT


def _attachment(part: Part) -> Attachment:
    name = decode_words((part.content.name or "").replace("\n", ""))[0]
    return Attachment(
        name=name.encode(errors="replace").decode() or None,  # RFC 2231 can spell lone surrogates
        content_type=part.content.type,
        # Outside base64 a CRLF counts as one byte, because `split_message` has made it an LF.
        size=count_decoded_bytes(part.data, part.encoding),
    )
