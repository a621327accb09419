"""Gives git's diffstat and diff headers their lines back after an archive page took them."""

from itertools import islice

import regex

from asfmail.utils.patterns import pattern

# | 12 ++--      | Bin 0 -> 512 bytes      A listing deletes some of the spaces and dashes.
_ROW_END = pattern(
    r"""(?x) \| \s{0,20}+
    (?: \d{1,9}+ (?: \s{1,9}+ [-+]++ )? | Bin (?: \s\d{1,20}+ \s++ -> \s++ \d{1,20}+ \s++ bytes )? )
    (?!\S)
    """
)
# 2 files changed
_TOTAL = pattern(r"(?r)(?<!\S)(?P<count>\d{1,9})\s{1,9}files?\s{1,9}changed\b")
_FIRST_DIFF = pattern(r'(?<!\S)diff\s++--(?:git\s++"?a/|cc\s)')
# The "---" between a message and its diffstat, with the first name or with the end of a cut text.
_LAST_SEPARATOR = pattern(r"(?r)(?<!\S)---\s")
_UNINDENTED_SEPARATOR = pattern(r"(?<! )\n---\n")  # a wrapped line ends in a space
_CUT_STAT = pattern(r"(?<!\S)---(?:\s++[^\s|]++(?:\s=>\s[^\s|]++)?\s*+(?:\||\Z)|\s*+\Z)")
# The last word, or "a/{b => c}".
_LAST_NAME = pattern(r"(?r)(?:\S++\s++=>\s++)?\S++\s*+")
# The space before each line that opens a diff, or that can follow those lines.
_LINE_START = pattern(
    r"""(?x) \ (?= diff\ -- | (?:old|new|new\ file|deleted\ file)\ mode\ \d | index\ [\da-f]{7}
    | (?:dis)?similarity\ index\ \d | (?:rename|copy)\ (?:from|to)\  | ---\  | Binary\ files
    | https?:// )"""
)


def split_message(text: str, *, is_merge: bool) -> tuple[str, str]:
    """What follows the header of `git log`, as the message and the restored rest."""
    if separator := _sure_separator(text):
        return text[: separator.start()], restore_lines(text[separator.end() :])
    diff = _FIRST_DIFF.search(text)
    end = diff.start() if diff else len(text)
    total = _TOTAL.search(text, 0, end)
    count = int(total["count"]) if total else 0
    rows = list(_ROW_END.finditer(text, 0, total.start()))[-count:] if total and count else []
    if not rows:
        stat = _CUT_STAT.search(text, 0, end)
        return (text[: stat.start()], "") if stat else (text[:end], "")
    first_row_end = rows[0].start()
    if not is_merge and (separator := _LAST_SEPARATOR.search(text, 0, first_row_end)):
        return text[: separator.start()], restore_lines(text[separator.end() :])
    line = text.rfind("\n", 0, first_row_end - 1) + 1
    name = _LAST_NAME.match(text, 0, first_row_end)
    start = line or (name.start() if name else 0)
    return text[:start], restore_lines(text[start:])


def has_sure_total(text: str) -> bool:
    """Whether the text has kept its indents, or has one summary line with a diff after it.

    Without its indent, a diffstat that was pasted into the message looks like the commit's own.
    """
    if _sure_separator(text):
        return True
    totals = list(islice(_TOTAL.finditer(text), 2))
    return len(totals) == 1 and bool(_FIRST_DIFF.search(text, totals[0].end()))


def _sure_separator(text: str) -> regex.Match[str] | None:
    return _UNINDENTED_SEPARATOR.search(text) if text.startswith("\n\n    ") else None


def restore_lines(text: str) -> str:
    """A text that starts with a diffstat, as git printed it but for the content of the diffs."""
    flat = " " + " ".join(text.split()) + "\n"
    diff = _FIRST_DIFF.search(flat)
    end = diff.start() - 1 if diff else len(flat)
    return _ROW_END.sub("| 0\n", flat[:end]) + _LINE_START.sub("\n", flat[end:])
