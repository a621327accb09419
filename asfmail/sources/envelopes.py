"""The `From ` lines that separate the messages of an mbox.

Old archives do not escape "From " in a body. So the less a line looks like an envelope, the more
the lines below it must look like a mail's headers.
"""

from collections.abc import Iterator

from asfmail.sources.heads import MAX_HEAD, header_block, is_delivered, is_message
from asfmail.utils.patterns import pattern

BOM = b"\xef\xbb\xbf"
CANDIDATE = pattern(rb"From(?=\s)(?<=(?:[\n>]|\n\xef\xbb\xbf)From)")
"""A `From` that starts a line or is escaped. Its letters come first, so the search is quick."""

_MAX_LINES = 1024
"""No envelope with the header name below it is longer."""

_SENDER = rb'(?:"[^"\n]{1,100}+")?\S{1,400}+(?:\ at\ \S{1,100}+)?'
# From dev-return-7-ann=example.org@example.apache.org  Mon Jun  2 10:00:00 2003
_USUAL_FORM = (
    rb"""(?: From\ (?: %b )? \ {1,9}+
        (?: Mon|Tue|Wed|Thu|Fri|Sat|Sun ) ,? \ [\ \w]{5,12}? \ \d\d?:\d\d [-+:\ \w()]{0,30}+
      | From\ (?: MAILER-DAEMON | - | nobody ) \ {0,9}+
    ) \r?\n (?= [!-9;-~]{1,80}+ : | >From\  )"""
    % _SENDER
)
_USUAL = pattern(b"(?x)" + _USUAL_FORM)
# From   |   From ann@example.org   |   From ann 2024-03-04T10:00:00Z   |   From - 04.03.2024 10:00
_UNUSUAL = pattern(
    rb"""(?x) From (?: [ \t]{1,9}+ (?: %b )? )? [ \t]{0,9}+
    (?: (?: [\w\x80-\xff]{1,12}+ [.,]{0,2}+ \ {1,2}+ ){0,2} \d [^\n]{5,50}? (?<=[\dA-Z)]) )?
    (?: \ remote\ from\ \S{1,99}+ )? [ \t]{0,9}+ (?<!:) \r?\n"""
    % _SENDER
)
# Not what `git format-patch` writes, and people paste
_LATER = pattern(rb"(?x) (?! From\ [0-9a-f]{40,64}+\ Mon\ Sep\ 17\ 00:00:00\ 2001 )" + _USUAL_FORM)
_FIRST = pattern(rb"(?:\xef\xbb\xbf)?\s*+(?=From[ \t\r\n])")


def mbox_start(start: bytes) -> int | None:
    """Where the first envelope stands, if nothing but blank lines comes before it."""
    if not (before := _FIRST.match(start)):
        return None
    at = before.end()
    below = start[at : at + MAX_HEAD].partition(b"\n")[2]
    return at if is_usual(start, at) or (below[:1].strip() and is_message(below)) else None


def is_usual(data: bytes, at: int) -> bool:
    """Whether an envelope stands here in the form that nearly all programs write."""
    return _USUAL.match(data, at) is not None


def is_separator(data: bytes, at: int, *, usual: bool, more: bool) -> bool | None:
    """Whether the `From` line at `at` starts a message; `None` if that depends on `more` data.

    `usual` says that the mailbox started with a usual envelope, which makes others suspect.
    """
    if _LATER.match(data, at):
        return True
    if more and len(data) - at < _MAX_LINES and data.count(b"\n", at) < 2:
        return None
    if is_usual(data, at) or not (line := _UNUSUAL.match(data, at)):
        return False
    names, end = header_block(data, line.end())
    if more and len(data) - line.end() < MAX_HEAD and data.find(b"\n", end) < 0:
        return None
    if usual:
        return is_delivered(names) and follows_blank_line(data, at)
    return len(names) > 1


def follows_blank_line(data: bytes, at: int) -> bool:
    return data[max(0, at - 6) : at].removesuffix(BOM).endswith((b"\n\n", b"\n\r\n"))


def later_envelopes(data: bytes) -> Iterator[int]:
    """Where envelopes stand in data that starts with something else."""
    for found in CANDIDATE.finditer(data):
        at = found.start()
        if data[at - 1 : at] != b">" and is_separator(data, at, usual=True, more=False):
            yield at
