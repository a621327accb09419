"""A writer's own words: a body without what is quoted in it and what is appended to it."""

from asfmail.decoding.html import html_to_text
from asfmail.parsers.limits import find_parse_limit
from asfmail.parsers.other.footers import footer_start, is_rule
from asfmail.parsers.other.quotations import Passage, passages
from asfmail.parsers.other.signatures import marked_start, named_start, unmarked_start
from asfmail.utils.patterns import pattern
from asfmail.utils.trailers import strip_any_trailer

# <!DOCTYPE html>   |   <div dir="ltr">   |   +1<br><br>
_HTML = pattern(
    r"(?i)\s*+<(?:!doctype\ html|html|head|body|meta|div|p|span|font|style)[\s>]"
    r"|[^<\n]{0,1000}+<(?:br\ ?/?|div(?:\ [^<>]{1,200}+)?)><"
)
# -----BEGIN PGP SIGNED MESSAGE-----
# Hash: SHA256
_PGP_OPENING = pattern(r"(?m)^-----BEGIN\ PGP\ SIGNED\ MESSAGE-----\ *+\n(?:\w++:\ .*+\n)*+")
_PGP_SIGNATURE = "\n-----BEGIN PGP SIGNATURE-----"


def own_words(body: str, *, html: bool | None = None, writer: str | None = None) -> str:
    """The body without quotations, their attributions, history, signature and footers.

    `html` says whether the body is HTML. If it is `None`, the body's first tag tells. The
    `writer`'s name helps to find a signature. Only the prefix within the parsers' limits is read.
    """
    body = strip_any_trailer(body[: find_parse_limit(body)])
    if html or (html is None and _HTML.match(body)):
        body = html_to_text(body)
    if _PGP_SIGNATURE in body:
        body = _PGP_OPENING.sub("", body.partition(_PGP_SIGNATURE)[0], 1).replace("\n- -", "\n-")
    found = [passage for passage in passages(body) if passage.lines]
    for passage in found[1:]:
        passage.lines.insert(0, "")  # below the first, a passage may be all signature
    texts: list[str] = []
    for passage in reversed(found):
        if text := _unsigned(passage, writer, is_last=not texts):
            texts.append(text)
    return "\n\n".join(reversed(texts))


def _unsigned(passage: Passage, writer: str | None, *, is_last: bool) -> str:
    lines, may_be_signed = passage.lines, passage.may_be_signed or is_last
    if may_be_signed:
        del lines[footer_start(lines) :]
    end = marked_start(lines, may_be_signed=may_be_signed)
    if may_be_signed:
        if end < len(lines):
            del lines[end:]
            end = footer_start(lines)
        del lines[end:]
        end = unmarked_start(lines)
        end = named_start(lines[:end], writer) if writer else end
    while end and (not lines[end - 1].strip() or is_rule(lines[end - 1])):
        end -= 1
    return "\n".join(lines[:end]).rstrip().lstrip("\n")
