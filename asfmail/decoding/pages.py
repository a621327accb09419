"""Finding the messages in text off an archive page. Bodies stay as given."""

import unicodedata
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from asfmail.decoding.bodies import decode_body
from asfmail.decoding.decoded import DecodedMail, Head, Rendering
from asfmail.decoding.headers import make_mail, read_head
from asfmail.decoding.page_headers import (
    BYLINE,
    POSTED_BY,
    Headers,
    collapse_spaces,
    inline_headers,
    posted_headers,
    table_headers,
)
from asfmail.records import ParseWarning
from asfmail.sources.limits import MAX_PAGE_MESSAGES
from asfmail.utils.patterns import pattern

_WRAP_WIDTH = 100
"""No page wraps wider, so a longer line was never wrapped."""

_PASTED_LENGTH = 10_000

# A raw view shows a body as it was sent, but other views keep the header above the decoded text.
_NOT_ENCODED = {
    "quoted-printable": pattern(r"=(?![0-9A-F]{2}|\s|[0-9A-F]?\Z)|[^\0-\x7f]"),
    "base64": pattern(r"[^\w+/=\s]"),
}
_REPLY = r"(?:(?i:re|aw|fwd?): ?){1,5}"
_SPACE = pattern(r"\s*+")
_LINE = pattern(r"\S[^\n]*+")
_RAW_MESSAGE = pattern(r"\n(?=Return-Path: )")
_PERSONS_SUBJECT = pattern(rf"{_REPLY}|\[[A-Z]{{3,12}}\]")
_QUOTING = pattern(r"(?im)-\s?(?:Original|Forwarded) Message\s?-|\swrote:\s?$")
# The last words of JIRA's, GitBox's and ezmlm's footers, matched backward
_FOOTER_END = pattern(
    r"""(?rx) (?: \(v[\d.]++\#[\w:-]++\) | atlassian\.com/software/jira | users@infra\.apache\.org
    | Apache\ Git\ Services | commands,\ e-mail:\ [^\n]{1,99}? ) \s*+"""
)
_PAGE_END = pattern(r"(?r)(?<!\S)Reply via email to(?:\s[^\n]{0,200}+)?\s*+")


class PageForms:
    """How the generators' subjects and bodies start. The parsers know; this layer does not."""

    def __init__(self, subjects: tuple[str, ...], openings: tuple[str, ...]) -> None:
        subject, opening = ("|".join(each) or "(?!)" for each in (subjects, openings))
        self.opening = pattern(rf"(?<!\S)(?:{opening})")
        self.start = pattern(
            r"(?m)^[ \t]*+(?P<at>)(?=\S)(?:"
            r"(?P<posted>[^\n]{1,400}+\n{1,3}+Posted by )"
            rf"|(?P<reply>(?!{subject}){_REPLY}(?:\[[\w@.-]{{1,40}}+\] )??(?:{subject}))"
            rf"|(?P<subject>(?:\[[\w@.-]{{1,40}}+\] )??(?:{subject}))"
            rf"|(?:{opening}))"
        )


class _Start(NamedTuple):
    at: int
    headers: Headers
    body: int
    line_end: int | None = None
    """Where the body ends, if it is flattened to one line."""


def split_page(text: str, forms: PageForms) -> list[DecodedMail]:
    """Return the messages in `text`, but at most one more than `MAX_PAGE_MESSAGES`."""
    text = unicodedata.normalize("NFC", text.lstrip("\ufeff"))  # as raw mail is decoded
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    max_count = MAX_PAGE_MESSAGES + 1
    found = list(islice(_raw_messages(text, forms), max_count))
    found = found or list(islice(_messages(text, forms), max_count))
    return [
        _decoded(
            read_head([name.lower() for name, _ in headers], [value for _, value in headers]), body
        )
        for headers, body in found
    ]


def _decoded(head: Head, body: str) -> DecodedMail:
    warnings = list(head.warnings)
    encoding = head.fields.get("content-transfer-encoding", "").lower()
    if encoding in _NOT_ENCODED and not _NOT_ENCODED[encoding].search(body):
        if "= " in body:
            warnings.append(ParseWarning("ambiguous", "a space may be lost at a soft line break"))
        encoded = body.replace("= ", "") if encoding == "quoted-printable" else body
        body, _, found = decode_body(head.fields, encoded.encode(), is_text=False, max_nesting=1)
        warnings += found
    return DecodedMail(head, make_mail(head, body), tuple(warnings), Rendering(flattened=True))


def _raw_messages(text: str, forms: PageForms) -> Iterator[tuple[Headers, str]]:
    """Whole messages whose headers and body were run together."""
    for position, message in enumerate(_RAW_MESSAGE.splititer(text.strip())):
        opening = forms.opening.search(message, 0, 2**16)
        if found := inline_headers(message, opening.start() if opening else None):
            yield found[0], message[found[1] :].strip()
        elif position:
            yield [], message
        else:
            return


def _messages(text: str, forms: PageForms) -> Iterator[tuple[Headers, str]]:
    starts = list(islice(_starts(text, forms), MAX_PAGE_MESSAGES + 1))
    if not starts:
        return
    if starts[0].line_end:
        yield from _unknown_mail(text[: starts[0].at], between=False)
    for start, following in pairwise([*starts, _Start(len(text), [], 0)]):
        end = min(start.line_end or following.at, following.at)
        yield start.headers, _without_page_end(text[start.body : end])
        yield from _unknown_mail(text[end : following.at], between=following.at < len(text))


def _starts(text: str, forms: PageForms) -> Iterator[_Start]:
    last = _under_page_headers(text, forms)
    if last:
        yield last
    position = last.body if last else 0
    while found := forms.start.search(text, position):
        at = found.start("at")
        # Inside a body that has not ended, only a subject above an opening starts another one.
        free = not last or bool(last.line_end or _FOOTER_END.match(text, max(0, at - 400), at))
        start = None
        titled = found["subject"] and (free or not _is_pasted(text, at, forms))
        if found["posted"] or titled or (found["reply"] and free):
            start = _under_subject(text, at, forms, sure=not found["subject"])
        elif free and not found["reply"]:
            if not last and _QUOTING.search(text, 0, at):
                yield _Start(0, [], 0)
                return
            start = _with_body(text, at, [], found.start(), forms)
        if start:
            yield (last := start)
        position = _line_end(text, start.body if start else at) + 1
        if position > len(text):
            return


def _is_pasted(text: str, at: int, forms: PageForms) -> bool:
    """A notification inside a JIRA comment: behind its footer, the outer one's block follows."""
    footer = text.find("\nThis message ", at, at + _PASTED_LENGTH)
    block = text.find(" Key: ", footer, footer + _PASTED_LENGTH) if footer > 0 else -1
    quoted = block > 0 and text[text.rfind("\n", 0, block) + 1] == ">"
    return quoted and not forms.opening.search(text, footer, block)


def _under_page_headers(text: str, forms: PageForms) -> _Start | None:
    if posted := posted_headers(text):
        headers, end = posted
        start = _under_subject(text, _skip_space(text, end), forms, sure=True)
        return start and start._replace(at=0, headers=start.headers + headers)
    opening = forms.opening.search(text, 0, 4000)
    if table := table_headers(text, opening.start() if opening else 4000):
        return _Start(0, table[0], _body_start(text, table[1]))
    return None


def _under_subject(text: str, at: int, forms: PageForms, *, sure: bool) -> _Start | None:
    """Unless it is `sure`, a subject needs an opening below it: pages also list bare subjects."""
    end = _line_end(text, at)
    if not sure and (same_line := forms.opening.search(text, at + 1, min(end, at + 2000))):
        end = same_line.start()
    ends = [end]
    while len(ends) < 4 and end - at <= _WRAP_WIDTH * len(ends) and text[end + 1 : end + 2].strip():
        ends.append(end := _line_end(text, end + 1))
    for end in ends:
        headers = [("subject", collapse_spaces(text[at:end]))]
        body = _skip_space(text, end)
        if byline := POSTED_BY.match(text, body) or BYLINE.match(text, body):
            headers += [(name, byline[name]) for name in byline.groupdict()]
            return _with_body(text, at, headers, _body_start(text, byline.end()), forms)
        if forms.opening.match(text, body):
            return _with_body(text, at, headers, _body_start(text, end), forms)
    headers = [("subject", text[at : ends[0]].strip())]
    return _with_body(text, at, headers, _body_start(text, ends[0]), forms) if sure else None


def _with_body(text: str, at: int, headers: Headers, body: int, forms: PageForms) -> _Start:
    end = _line_end(text, body)
    opening = forms.opening.match(text, _skip_space(text, body))
    flattened = opening.end() <= end if opening else _next_is_subject(text, end, forms)
    long = end - body > _WRAP_WIDTH or _next_is_subject(text, end, forms)
    return _Start(at, headers, body, end if flattened and long else None)


def _next_is_subject(text: str, position: int, forms: PageForms) -> bool:
    following = forms.start.match(text, _body_start(text, position))
    return bool(following and (following["subject"] or following["reply"]))


def _unknown_mail(gap: str, *, between: bool) -> Iterator[tuple[Headers, str]]:
    """In a listing, the lines between notifications are other mail or the page's own furniture."""
    lines: list[str] = _LINE.findall(gap)
    only_pairs = between and len(lines) == 2
    index = 0
    while index + 1 < len(lines):
        subject, body = lines[index : index + 2]
        if only_pairs or _PERSONS_SUBJECT.match(subject) or len(body) > max(len(subject), 150):
            yield [("subject", subject.strip())], body
            index += 1
        index += 1


def _without_page_end(body: str) -> str:
    end = _PAGE_END.search(body, max(0, len(body) - 400))
    return (body[: end.start()] if end else body).rstrip("\n")


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _body_start(text: str, position: int) -> int:
    """The start of the next line that holds text, so that its indent is kept."""
    first = _skip_space(text, position)
    return text.rfind("\n", position, first) + 1 or (
        first if text[position - 1] != "\n" else position
    )
