"""The limits on the text that a parser gets, since parsers allocate objects per line and word."""

from collections.abc import Callable
from itertools import islice

from attrs import evolve

from asfmail.decoding.decoded import DecodedMail
from asfmail.records import Notification, ParseWarning
from asfmail.sources.limits import find_prefix_end
from asfmail.utils.patterns import pattern

MAX_CHARACTERS = 4_000_000
MAX_LINES = 100_000
MAX_WORDS = 400_000

_WORD = pattern(r"\S++")
# @@ -10,7 +10,8 @@      CVS indents its diffs by two spaces.
_HUNK_START = pattern(r"\n(?P<indent>(?:  )?)@@ -\d")
# A bare `---` precedes a diffstat, whose rows look like context lines.
_HUNK_END = {"": pattern(r"\n(?![-+ \\\n])|\n---\n"), "  ": pattern(r"\n(?!\n|  [-+ \\\n])")}


def parse_within_limits(
    parse: Callable[[DecodedMail], Notification], decoded: DecodedMail
) -> Notification:
    """Return `parse(decoded)`, or the record of the body's prefix that is within the limits.

    The record keeps the whole `mail.body`. The hunks in commit mail do not count toward the limits,
    because the commit parsers scan them without splitting them.
    """
    mail = decoded.mail
    if (end := find_parse_limit(mail.body)) == len(mail.body):
        return parse(decoded)
    warning = ParseWarning("over_limit", f"only the body's first {end:,} characters are parsed")
    record = parse(
        evolve(
            decoded,
            mail=evolve(mail, body=mail.body[:end]),
            warnings=(*decoded.warnings, warning),
            rendering=decoded.rendering.but(truncated=True),
        )
    )
    if record.kind == "commit" and _fits_without_hunks(mail.body):
        del record
        return parse(decoded)
    return evolve(record, mail=mail, truncated=True)


def find_parse_limit(text: str) -> int:
    """Return the length of the longest prefix of `text` that is within the limits."""
    if len(text) <= MAX_LINES:
        return len(text)
    end = find_prefix_end(text, MAX_CHARACTERS, MAX_LINES)
    if end > 2 * MAX_WORDS:
        for word in islice(_WORD.finditer(text, 0, end), MAX_WORDS, None):
            return find_prefix_end(text, word.start(), MAX_LINES)
    return end


def _fits_without_hunks(body: str) -> bool:
    """Return whether the text outside the diff hunks of `body` is within the limits."""
    pieces: list[str] = []
    start = size = 0
    while size <= MAX_CHARACTERS and start < len(body):
        hunk = _HUNK_START.search(body, start)
        end = hunk.start() if hunk else len(body)
        if end > start:
            pieces.append(body[start : min(end, start + MAX_CHARACTERS + 1)])
            size += end - start
        hunk_end = hunk and _HUNK_END[hunk["indent"]].search(body, hunk.end())
        start = hunk_end.start() if hunk_end else len(body)
    return find_parse_limit("".join(pieces)) == size
