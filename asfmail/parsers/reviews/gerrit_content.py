"""What stands under a Gerrit change's subject: its commit message, or a reviewer's words."""

from collections.abc import Iterator

from attrs import frozen

from asfmail.parsers.reviews.reading import Reading
from asfmail.records import ReviewComment, Score
from asfmail.utils.patterns import pattern

# ---
# M src/cache.c
# 1 file changed, 1 insertion(+), 1 deletion(-)
_FILES = pattern(
    r"""(?x) (?<!\S) --- \s++ (?= [ACDMRW]\s | 0\sfiles )
    (?: (?! ---\s ) \S++ \s++ )*? \d++ \s++ files? \s++ changed
    """
)

# Patch Set 5: Code-Review-2 -Verified
#
# (1 comment)
_SCORE = r"""(?: (?! [A-Z]{3,}+ - \d ) (?P<label> [A-Za-z] [\w-]{0,80}? ) (?P<value> [-+] \d )
    | - (?P<label> [A-Z] [\w-]{0,80}+ ) (?P<value>) ) (?= \s )"""
_HEADING = pattern(
    rf"""(?x) \s*+ (?: Patch\ Set\ (?P<patch_set> \d++ ) : (?: \ ++ {_SCORE} )*+
      | Uploaded\ patch\ set\ (?P<patch_set> \d++ ) \. | (?: Abandoned | Restored ) (?= \s ) )?
    (?: \s++ \( (?P<count> \d{{1,9}} ) \s (?: inline\s )? comments? \) )?
    """
)

# https://gerrit.example.org/#/c/801/5/src/cache.c     (later releases have no link here)
# File src/cache.c:
_FILE = pattern(
    r"""(?mx) (?<= \A | \n\n ) (?: https?://\S++ \ ? \n )?
    (?: File\ (?P<path> [^\n]+ ) | (?P<part> Commit\ Message | Merge\ List | Patchset ) ) : \n\n
    """
)
# Gerrit's own names for what is no file. A comment on the whole patch set has no path.
_PARTS = {"Commit Message": "/COMMIT_MSG", "Merge List": "/MERGE_LIST", "Patchset": None}

# https://gerrit.example.org/c/tide/+/801/comment/5982a4b7_c94afe48 :
# PS5, Line 158: size =
#              :     10;
# > The first line of the comment that this one answers
_PLACE = r"""(?: Robot\ Comment\ from\ [^\n]++ \n )? (?: https?://\S++ (?: \ : )? \ ? \n | \ \n )?
    (?: (?: PS\d++,\ )? Line\ \d++ | PS\d++ ) (?: : \ ? | $ )"""
_COMMENT = pattern(
    rf"""(?mx) (?: (?<= \A \n? | \n\n\n ) | (?<= \n\n ) (?! Line ) ) {_PLACE} (?P<code> .*+ ) \n?
    (?: \ {{6,}}+ : \ ? (?P<code> .*+ ) \n? )*+ (?: >\  .*+ \n (?= . ) )?
    """
)
_FIRST_PLACE = pattern(rf"(?mx) \n? {_PLACE}")
# A page breaks a long line after a space. Gerrit's own lines have one after a link or a colon.
_WRAPPED = pattern(r"(?<=[^\n]{30}[^\s:]) \n(?!PS\d|File |Commit Message:|Patchset:|\n)")


@frozen(kw_only=True)
class Content:
    """The part of a review that its text gives."""

    body: str | None = None
    patch_set: str | None = None
    scores: tuple[Score, ...] = ()
    comments: tuple[ReviewComment, ...] = ()


def read_commit(text: str, reading: Reading) -> Content:
    """The commit message, without the files, approvals and diff under it."""
    files = _FILES.search(text)
    if not files:
        reading.missing("the list of files")
    return Content(body=text[: files.start() if files else None].strip() or None)


def read_message(text: str, reading: Reading) -> Content:
    """A reviewer's scores, message and comments on files."""
    heading = _HEADING.match(text)
    if not heading:
        return Content(body=text.strip() or None)
    votes = zip(heading.captures("label"), heading.captures("value"), strict=True)
    body, comments = _split_comments(text[heading.end() :], int(heading["count"] or 0), reading)
    return Content(
        body=body.strip() or None,
        patch_set=heading["patch_set"],
        scores=tuple(Score(label, int(value or 0)) for label, value in votes),
        comments=comments,
    )


def _split_comments(
    text: str, count: int, reading: Reading
) -> tuple[str, tuple[ReviewComment, ...]]:
    if not reading.has_lines:
        if count:
            reading.ambiguous("without their lines, the comments on files stay in the body")
        return text, ()
    if reading.decoded.rendering.flattened:
        text = _WRAPPED.sub(" ", text)
    # A heading has a link above it or a comment's place below it. A person's "File x:" has neither.
    files = [
        found
        for found in _FILE.finditer(text)
        if found[0].startswith("http") or _FIRST_PLACE.match(text, found.end())
    ]
    ends = [*(found.start() for found in files), len(text)]
    comments = tuple(
        comment
        for found, end in zip(files, ends[1:], strict=True)
        for comment in _comments(found["path"] or _PARTS[found["part"]], text[found.end() : end])
    )
    if count and len(comments) != count:
        reading.not_understood(f"{len(comments)} comments were read, and the mail counts {count}")
    return text[: ends[0]], comments


def _comments(path: str | None, text: str) -> Iterator[ReviewComment]:
    """The comments on one file. In early releases, one on the whole file names no place."""
    places = list(_COMMENT.finditer(text))
    ends = [*(place.start() for place in places), len(text)]
    if unplaced := text[: ends[0]].strip():
        yield ReviewComment(path=path, body=unplaced)
    for place, end in zip(places, ends[1:], strict=True):
        code, body = "\n".join(place.captures("code")).rstrip(), text[place.end() : end].strip()
        yield ReviewComment(path=path, diff=code or None, body=body or None)
