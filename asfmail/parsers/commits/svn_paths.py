"""The log message of a Subversion revision and the lists of paths under it."""

from asfmail.parsers.commits.reading import NO_LINES, Changes, Lines, Reading
from asfmail.parsers.commits.svn_diffs import count_lines
from asfmail.records import FileChange
from asfmail.records.code import FileAction
from asfmail.utils.patterns import pattern
from asfmail.utils.trailers import strip_trailers

_ACTIONS: dict[str, FileAction] = {
    "Added:": "added",
    "Modified:": "modified",
    "Replaced:": "modified",
    "Removed:": "deleted",
    "Deleted:": "deleted",
}
_LABEL = f"(?:{'|'.join(_ACTIONS)})"
_PROPS = r"\((?:with\sprops|(?:contents,\s)?props\schanged)\)"
_COPIED = r"-\scopied(?:,\schanged|\sunchanged)?\sfrom\sr\d++,"
_ELSEWHERE = "Changes in other areas also in this revision:"

# Added:
#     larch/trunk/b.c   (with props)
#       - copied, changed from r1233, larch/trunk/a.c
# Removed:
#     larch/trunk/a.c
_SECTIONS = rf"(?:{_LABEL}\n(?:\ {{3}}[^\n]*+(?:\n|\Z))++)++"
_LISTS = pattern(rf"(?m)^{_SECTIONS}(?:\n{_ELSEWHERE}\n{_SECTIONS})?")
_COPY_ROW = pattern(rf" ++{_COPIED}")
_PROPS_NOTE = pattern(rf"(?r)\s++{_PROPS}")

# Log:           |   Log: (empty)
_LOG = pattern(r"Log:(?: \(empty\)(?=\s*+(?:\Z|\[|\w++:)))?")

# Modified: larch/trunk/a.c        Copied: b.c (from r1233, a.c)        Propchange: larch/trunk/
# URL: http://...                  ======
DIFF_START = pattern(
    rf"""(?x) (?<!\S)
    (?: (?: {_LABEL} | Copied: ) \s++ (?: [^\s:]++ \s++ ){{1,9}}? (?: URL:\s | ={{20}} )
      | Propchange: \s )
    """
)

# [This commit notification would consist of 61 parts,
# which exceeds the limit of 50 ones, so it was shortened to the summary.]
_SHORTENED = pattern(r"(?r)\[This\scommit\snotification\swould\sconsist\s[^\[\]]{0,200}\]\s*+")

# The same lists without their lines or indents, matched backward from their end.
_FLAT_LISTS = pattern(
    rf"""(?rx) (?<!\S) (?: {_LABEL} \s++
        (?: (?: (?<!\S) (?= [^\s/:]*+ / ) \S++ | {_PROPS} | {_COPIED} ) \s++ )++ )++
    """
)
_FLAT_ROW = pattern(rf"(?P<label>{_LABEL})|{_COPIED} \S++|\S++(?: {_PROPS})?")
_FLAT_START = pattern(rf"(?<!\S){_LABEL}\s++[^\s/]*+(?:/|\Z)")

_BLANK = pattern(r"\s*+")


def split_log(text: str, reading: Reading) -> tuple[str | None, Changes]:
    """The message and the changes in what follows a revision's header."""
    if reading.rendering.flattened:
        text = text.replace(" \n", " ")  # undoes a page's wrapping
        text += "" if reading.rendering.truncated else "\n"
    if (first := _LISTS.match(text)) and (log := _LOG.match(text, first.end())):  # until 2004
        diff = DIFF_START.search(text, log.end())
        end = diff.start() if diff else len(text)
        return text[log.end() : end].strip(), _changes(first[0], len(text) - end, reading)
    log = _LOG.match(text)
    if not log:
        reading.missing("the log message")
        return None, Changes()
    text = text[log.end() :]
    if shortened := _SHORTENED.match(text):
        reading.truncated = True
        return text[: shortened.start()].strip(), Changes()
    # The last lists: a message can hold pasted ones, and a diff's lines have a prefix.
    lists = max(_LISTS.finditer(text), key=lambda found: found.start(), default=None)
    if lists:
        at_end = not text.startswith("\n", lists.end())
        is_whole = not (at_end and (reading.rendering.truncated or not text.endswith("\n")))
        reading.truncated |= not is_whole
        changes = _changes(lists[0], len(text) - lists.end(), reading) if is_whole else Changes()
        return text[: lists.start()].strip(), changes
    if reading.rendering.flattened:
        return _split_flat(text, reading)
    reading.missing("the list of paths")
    return text.strip(), Changes()


def _split_flat(text: str, reading: Reading) -> tuple[str, Changes]:
    """Here a path is a word with a slash, so a path with a space in it leaves the lists unread."""
    diff = DIFF_START.search(text)
    text = text[: diff.start()] if diff else text
    lists = _FLAT_LISTS.match(text) if diff or not reading.rendering.truncated else None
    start = _FLAT_START.search(text)
    if lists and start and start.start() == lists.start():
        rows = _FLAT_ROW.finditer(" ".join(lists[0].split()))
        lines = (row[0] if row["label"] else f"    {row[0]}" for row in rows)
        return text[: lists.start()].strip(), Changes(_files("\n".join(lines)))
    if diff or (start and not reading.rendering.truncated):
        reading.ambiguous("the paths cannot be told from the log message without their lines")
    else:
        reading.missing("the list of paths")
    return text[: start.start() if start else None].strip(), Changes()


def _changes(lists: str, diffs_length: int, reading: Reading) -> Changes:
    return Changes(_files(lists), *_line_counts(lists, diffs_length, reading))


def _line_counts(lists: str, diffs_length: int, reading: Reading) -> Lines:
    """Count the lines in the last `diffs_length` characters of `reading.text()`."""
    changed = None if reading.is_open else _changed_files(lists)
    if changed is None:
        return NO_LINES
    body = reading.decoded.mail.body
    end = len(strip_trailers(body))
    ending = _BLANK.match(body, end)
    start = end - max(0, diffs_length - 1)  # the text ends in one added line break
    return count_lines(body[start : ending.end() if ending else end], changed)


def _changed_files(lists: str) -> set[str] | None:
    """The files whose contents changed. `None` if the lists hide some.

    A directory that is removed or copied hides its files, and a replaced file its old contents.
    """
    changed: set[str] = set()
    label = path = ""
    for line in lists.split("\n"):
        if line in _ACTIONS:
            label = line
        elif _COPY_ROW.match(line):
            if path.endswith("/"):
                return None
            if line.lstrip().startswith("- copied unchanged"):
                changed.discard(path)
        elif line.startswith(" "):
            path = _path(line)
            if label == "Replaced:" or (path.endswith("/") and _ACTIONS[label] == "deleted"):
                return None
            if not path.endswith("/") and not line.endswith("(props changed)"):
                changed.add(path)
    return changed


def _path(row: str) -> str:
    path = row.strip()
    note = _PROPS_NOTE.match(path)
    return path[: note.start()] if note else path


def _files(lists: str) -> tuple[FileChange, ...]:
    files: list[FileChange] = []
    action = None
    for line in lists.split("\n"):
        if line in _ACTIONS:
            action = _ACTIONS[line]
        elif _COPY_ROW.match(line):
            files[-1:] = [FileChange(file.path, "copied") for file in files[-1:]]
        elif line.startswith(" ") and line.strip():
            files.append(FileChange(_path(line), action))
    return tuple(files)
