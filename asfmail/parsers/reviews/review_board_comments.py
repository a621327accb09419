"""The words of a Review Board review or reply, apart from its comments on files."""

from asfmail.parsers.reviews.reading import Reading
from asfmail.records import ReviewComment
from asfmail.utils.patterns import pattern

type Said = tuple[str | None, tuple[ReviewComment, ...]]

_LINES = r"Lines?\ \d [^\n]*+"

# src/cache.c
# Lines 5-7 (original), 5-8 (patched)                     until 2017: src/cache.c (lines 5 - 7)
# <https://reviews.apache.org/r/4711/#comment815>
#
#     This needs a name.
_COMMENT = pattern(
    rf"""(?mx) (?<= \A \n? | \n\n ) (?P<place> \S [^\n]*+ ) \n (?: {_LINES} \n )?
    < https?:// [^\s\#]++ \# [fs]? comment \d++ > \ * $
    (?P<text> (?: \n++ (?: \ {{4}} [^\n]*+ | \ ++ $ ) | (?<= \  ) \n (?! \n ) [^\n]*+ )*+ )
    """
)
_LINK = pattern(r"\#[fs]?comment\d++>")

# > On March 4, 2024, 10:02 a.m., Ann Lee wrote:
# > > src/cache.c, line 5
# > > <https://reviews.apache.org/r/4711/diff/1/?file=90#file90line5>
# > >
# > >     This needs a name.
#
# Done.
_QUOTE = pattern(
    rf"""(?mx) (?<= \A | \n\n ) (?: >\  )? On\ [^\n]{{10,200}}? \ wrote: \n (?= >\ > )
    (?P<comment> (?: >\ >\ (?P<place> [^<\s] [^\n]*+ ) \n (?: >\ >\ {_LINES} \n )? )?
        >\ >\ < https?:// [^\s\#]++ \# (?: file\d | [fsg]? comment\d ) [^\n]*+ \n )?
    (?: > [^\n]*+ \n? )*+
    """
)
# src/cache.c (line 5)   |   src/cache.c, lines 5-7
_LINE_NOTE = pattern(r"(?r)(?: \(lines? \d++(?: - \d++)?\)|, lines? \d++(?:-\d++)?)? *+")
_INDENT = pattern(r"(?m)^ {1,4}")


def split_review(text: str, reading: Reading) -> Said:
    """What stands above and below the comments, and the comments."""
    found = list(_COMMENT.finditer(text)) if reading.has_lines else []
    comments = tuple(
        ReviewComment(path=_path(each["place"]), body=_INDENT.sub("", each["text"]).strip() or None)
        for each in found
    )
    starts = [0, *(each.end() for each in found)]
    ends = [*(each.start() for each in found), len(text)]
    body = _joined([text[start:end] for start, end in zip(starts, ends, strict=True)])
    if reading.decoded.rendering.flattened and _LINK.search(body or ""):
        reading.ambiguous("without their lines, the comments on files stay in the body")
    return body, comments


def split_reply(text: str, reading: Reading) -> Said:
    """The answers to a review's own words, and those to its comments, without what they quote."""
    quotes = list(_QUOTE.finditer(text)) if reading.has_lines else []
    if not quotes and text.startswith(">"):
        reading.ambiguous(
            "the answers cannot be told from what they quote, which stays in the body"
        )
    ends = [*(quote.start() for quote in quotes), len(text)]
    answers, comments = [text[: ends[0]]], []
    for quote, end in zip(quotes, ends[1:], strict=True):
        answer = text[quote.end() : end]
        if quote["comment"]:
            comments.append(ReviewComment(path=_path(quote["place"]), body=answer.strip() or None))
        else:
            answers.append(answer)
    return _joined(answers), tuple(comments)


def _path(place: str | None) -> str | None:
    """`None` for a comment on an attachment or on no file."""
    if not place or place.startswith(("File Attachment: ", "Screenshot: ")):
        return None
    note = _LINE_NOTE.match(place)
    return place[: note.start()] if note else place


def _joined(parts: list[str]) -> str | None:
    return "\n\n".join(filter(None, map(str.strip, parts))) or None
