"""Comments on hunks of a pull request."""

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.github.opening import Layout, Opening
from asfmail.parsers.github.text import unindent, without_cut_marker
from asfmail.records import ParseWarning, ReviewComment, WarningCode
from asfmail.utils.patterns import pattern

# In the mail as sent, neither a hunk nor a user's text reaches the column of the markers.
#
# ##########                 |   ##########
# File path: src/Pump.java   |   src/Pump.java:
# ##########                 |   ##########
_BLOCK = pattern(
    r"(?m)^\#{10}\n(?:File\ path:\ (?P<path>[^\n]++)|(?P<path>[^\n]{1,1000}):)\n\#{10}(?=\n|\Z)"
)
# Review Comment:
# Until April 2022 the word is "comment", and the first line of text has four more spaces.
_COMMENT = pattern(r"(?m)^Review\ (?:Comment:$|comment:$(?P<deep>(?=\n\ {7}))?)")

# Until April 2020 a mail has one block, whose markers and "@@" line are indented by one space.
# A hunk's context lines are too, so the last marker is the real one.
_INDENTED_BLOCK = pattern(r"\s*?\n\ \#{10}\n\ File\ path:\ (?P<path>[^\n]++)\n\ \#{10}(?:\n\ ?|\Z)")
_INDENTED_COMMENT = pattern(r"(?mr)^\ Review\ comment:\ *+$")

# --- Diff: src/Pump.java ---
_MIRROR_BLOCK = pattern(r"---\ Diff:\ (?P<path>[^\n]{1,1000})\ ---(?:\n|\Z)")
_MIRROR_COMMENT = pattern(r"(?m)^---\ End\ diff\ --$")

# The same markers where a page has moved the line breaks. If it kept a user's indent, that tells.
_NOT_INDENTED = r"(?<!\S)(?<!\n\ {3})"
_FLAT_BLOCK = pattern(
    rf"""(?sx) {_NOT_INDENTED} \#{{10}} \s++ (?P<label> File \s++ path: \s++ )?
    (?P<path> (?: (?! \s\#{{10}} ) . ){{1,1000}}+ ) \s \#{{10}} (?!\S)
    """
)
_FLAT_COMMENT = pattern(rf"{_NOT_INDENTED}Review\s++[Cc]omment:(?!\S)")
_FLAT_MIRROR_BLOCK = pattern(r"(?s)---\s++Diff:\s++(?P<path>.{1,1000}?)\s---(?!\S)")
_FLAT_MIRROR_COMMENT = pattern(r"(?<!\S)---\s++End\s++diff\s++--(?!\S)")

type _Block = tuple[str, str, str | None]
"""The path, the hunk, and the comment if the text gets that far."""


def read_reviews(opening: Opening, warnings: list[ParseWarning]) -> tuple[ReviewComment, ...]:
    rendering = opening.rendering
    if opening.layout is Layout.MIRROR:
        blocks = _mirror_blocks(unindent(opening.content, 4), rendering)
    elif rendering.flattened:
        blocks = _flat_blocks(opening.content, warnings)
    else:
        blocks = _indented_blocks(opening.content) or _blocks(opening.content)
    if rendering.truncated and blocks and blocks[-1][2] is None:
        path, diff, _ = blocks.pop()
        marker = "--- End diff --" if opening.layout is Layout.MIRROR else "Review comment:"
        blocks.append((path, without_cut_marker(diff, marker), None))
    elif any(body is None for _, _, body in blocks):
        # Without a footer this is the bot in JIRA, which stops at the first "-- " of a hunk.
        code: WarningCode = "not_understood" if opening.has_footer else "ambiguous"
        warnings.append(ParseWarning(code, "a review's hunk has no comment after it"))
    return tuple(
        ReviewComment(path=path, diff=_hunk(diff, rendering) or None, body=body)
        for path, diff, body in blocks
    )


def _blocks(content: str) -> list[_Block]:
    blocks: list[_Block] = []
    parts = _BLOCK.split(content)
    for path, rest in zip(parts[1::2], parts[2::2], strict=True):
        if marker := _COMMENT.search(rest):
            text = rest[marker.end() :]
            if marker["deep"] is not None:
                text = "\n" + text[5:]
            blocks.append((path, rest[: marker.start()], unindent(text, 3)))
        else:
            blocks.append((path, rest, None))
    return blocks


def _indented_blocks(content: str) -> list[_Block]:
    block = _INDENTED_BLOCK.match(content)
    if not block:
        return []
    rest = content[block.end() :]
    if marker := _INDENTED_COMMENT.search(rest):
        return [(block["path"], rest[: marker.start()], unindent(rest[marker.end() :], 3))]
    return [(block["path"], rest, None)]


def _mirror_blocks(content: str, rendering: Rendering) -> list[_Block]:
    block = (_FLAT_MIRROR_BLOCK if rendering.flattened else _MIRROR_BLOCK).match(content)
    if not block:
        return []
    path, rest = block["path"].strip(), content[block.end() :]
    if marker := (_FLAT_MIRROR_COMMENT if rendering.flattened else _MIRROR_COMMENT).search(rest):
        return [(path, rest[: marker.start()], unindent(rest[marker.end() :], 0))]
    return [(path, rest, None)]


def _flat_blocks(content: str, warnings: list[ParseWarning]) -> list[_Block]:
    heads = [
        (head, path if head["label"] else path[:-1])
        for head in _FLAT_BLOCK.finditer(content, overlapped=True)
        if (path := head["path"].strip()).endswith(":") or head["label"]
        if not path.startswith("@@")
    ]
    ends = [head.start() for head, _ in heads[1:]] + [len(content)]
    blocks: list[_Block] = []
    doubtful = False
    for (head, path), end in zip(heads, ends, strict=False):
        rest = content[head.end() : end]
        if marker := _FLAT_COMMENT.search(rest):
            doubtful |= bool(_FLAT_COMMENT.search(rest, marker.end()))
            blocks.append((path, rest[: marker.start()], unindent(rest[marker.end() :], 3).strip()))
        else:
            blocks.append((path, rest, None))
    if doubtful:
        warnings.append(ParseWarning("ambiguous", "a review's hunk may end at a later marker"))
    return blocks


def _hunk(text: str, rendering: Rendering) -> str:
    return text.strip() if rendering.flattened else text.lstrip("\n").rstrip()
