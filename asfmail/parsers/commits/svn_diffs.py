"""Counts the lines in a Subversion mail's diffs, since its mailer prints no total."""

from collections.abc import Set

from asfmail.parsers.commits.reading import NO_LINES, Lines
from asfmail.utils.patterns import pattern

_LABEL = "(?:Added|Modified|Removed|Deleted|Copied|Propchange):"

# Modified: larch/trunk/a.c      |      Copied: larch/trunk/b.c (from r1233, larch/trunk/a.c)
# URL: http://svn.apache.org/viewvc/larch/trunk/a.c?rev=1234
# ==============================================================================
# --- larch/trunk/a.c (original)      |      Binary file - no diff available.      |      (empty)
# +++ larch/trunk/a.c Fri Mar  4 10:11:12 2016
#
# The diff of a property is skipped whole.
_SECTION = pattern(
    rf"""(?x) \n*+
    (?: Propchange:\ .*+ \n (?: (?! {_LABEL} ) .*+ \n )*+
      | (?> Copied:\ (?P<path> .+? ) \ \(from\ r\d .*+ | {_LABEL} \ (?P<path> .++ ) ) \n
        (?: (?: URL: | https?:// ) .*+ \n ){{0,2}} ={{20,}}+ \n
        (?: Binary\ file .*+ \n | \ ++ \(empty\) \n | ---\ .*+ \n \+\+\+\ .*+ \n (?= @@ ) )
    )"""
)
# @@ -10,7 +10,8 @@      A length of 1 may be left out.
_HUNK = pattern(r"@@ -\d++(?:,(?P<old>\d{1,9}))? \+\d++(?:,(?P<new>\d{1,9}))? @@.*+(?=\n)")
_HUNK_END = pattern(r"\n(?![-+ \\\n])")
_PADDING = pattern(r"(?r)\s*+")


def count_lines(diffs: str, changed: Set[str]) -> Lines:
    """The lines added and removed, if the text is whole diffs and has one for each `changed` path.

    `diffs` must end as the mail does, because a hunk's last lines can be blank.
    """
    added = removed = at = 0
    shown = set()
    while section := _SECTION.match(diffs, at):
        shown.add(section["path"])
        at = section.end()
        while hunk := _HUNK.match(diffs, at):
            end = _HUNK_END.search(diffs, hunk.end())
            at = end.end() if end else len(diffs)
            start = hunk.end()
            plus, minus = diffs.count("\n+", start, at), diffs.count("\n-", start, at)
            old, new = int(hunk["old"] or 1), int(hunk["new"] or 1)
            context_counts = _count_context(diffs, start, at, plus + minus)
            if old - minus != new - plus or old - minus not in context_counts:
                return NO_LINES
            added, removed = added + plus, removed + minus
    return (added, removed) if changed <= shown and not diffs[at:].strip() else NO_LINES


def _count_context(diffs: str, start: int, end: int, change_count: int) -> range:
    """Return the possible counts of unchanged lines in the hunk `diffs[start:end]`.

    Blank lines at its end may or may not count.
    """
    other_count = change_count + diffs.count("\n\\", start, end)
    padding = _PADDING.match(diffs, start, end)
    assert padding  # it may be empty
    minimum = diffs.count("\n", start, padding.start()) - other_count
    return range(minimum, diffs.count("\n", start, end) - other_count)
