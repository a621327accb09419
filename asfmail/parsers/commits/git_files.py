"""What a git commit changed. The diffstat lists all files and counts their lines; the diffs, as
far as they go, give their whole paths and their actions."""

from collections.abc import Iterator

from asfmail.parsers.commits.reading import NO_LINES, Changes, Lines, Reading
from asfmail.records import FileChange
from asfmail.records.code import FileAction
from asfmail.utils.patterns import pattern

#  src/{old => new}/Main.java |  12 ++--
#  .../images/logo.png        | Bin 0 -> 512 bytes
#  2 files changed, 8 insertions(+), 4 deletions(-)
_STAT = pattern(r"(?P<rows>(?: (?=[^\n]*\|)[^\n]*+\n)*+) (?P<count>\d{1,9}) files? changed\b")
# The rest of that line. Git leaves out a count of 0, unless both are 0.
_LINES = pattern(
    r"""(?x) (?= , ) (?: ,\ (?P<added> \d{1,12} ) \ insertions?\(\+\) )?+
    (?: ,\ (?P<removed> \d{1,12} ) \ deletions?\( | (?= \s ) (?P<more> \s++ \S )? )
    """
)

# diff --git a/old.txt b/new.txt
# similarity index 90%
# rename from old.txt
# rename to new.txt
#
# Every line of a file's content has a prefix, so a patch kept in the repository cannot match.
_DIFF = pattern(
    r"""(?mx)
    ^diff\ -- (?: git\ (?P<pair> .*+ ) | cc\ (?P<merged> .*+ ) ) \n
    (?: (?P<verb> rename | copy ) \ to\ (?P<target> .*+ ) \n
      | (?P<verb> new\ file | deleted\ file | index | new\ mode ) \ .*+ \n
      | (?: old\ mode | (?:dis)?similarity | rename\ from | copy\ from ) \ .*+ \n
    )*+
    """
)
_ACTIONS: dict[str, FileAction] = {  # the first that a diff has
    "rename": "renamed",
    "copy": "copied",
    "new file": "added",
    "deleted file": "deleted",
    "index": "modified",
    "new mode": "modified",
}
_RETYPED = ("deleted", "added")  # the two diffs of a file that became a symbolic link

# "caf\303\251 \"menu\".txt"
_ESCAPE = pattern(rb"\\([0-3][0-7][0-7]|.)")
_CONTROLS = dict(zip(b"abtnvfr", b"\a\b\t\n\v\f\r", strict=True))


def read_changes(text: str, reading: Reading) -> Changes:
    """The changes in a text that starts with a diffstat. They are unknown if that is incomplete."""
    stat = _STAT.match(text)
    names = [row.rpartition("|")[0].strip() for row in _lines(stat["rows"])] if stat else []
    if not stat or len(names) != int(stat["count"]):
        reading.missing("the diffstat")
        return Changes()
    files = tuple(_pair_up(names, _diffs(text, stat.end())))
    if short := sum(file.path.startswith("...") and not file.action for file in files):
        reading.ambiguous(f"{short} of {len(files)} paths are abbreviated, and start with ...")
    return Changes(files, *_line_counts(text, stat.end(), reading))


def _line_counts(text: str, start: int, reading: Reading) -> Lines:
    """A text that may have been cut right after the insertions does not show the deletions."""
    found = _LINES.match(text, start)
    if not found or (reading.is_open and not (found["removed"] or found["more"])):
        return NO_LINES
    return int(found["added"] or 0), int(found["removed"] or 0)


def _lines(text: str) -> list[str]:
    return text.split("\n")[:-1]


def _pair_up(names: list[str], diffs: dict[str, FileAction | None]) -> Iterator[FileChange]:
    """Git prints both in one order, so an abbreviated name is that of the next unclaimed diff."""
    whole = [name if name in diffs else _whole_path(name) for name in names]
    claimed = set(whole)
    unclaimed = [path for path in reversed(diffs) if path not in claimed]
    for name, path in zip(names, whole, strict=True):
        if path is None and unclaimed and unclaimed[-1].endswith(_tail(name)):
            path = unclaimed.pop()
        yield FileChange(path, diffs.get(path)) if path else FileChange(_abbreviated(name))


def _diffs(text: str, start: int) -> dict[str, FileAction | None]:
    diffs: dict[str, FileAction | None] = {}
    for diff in _DIFF.finditer(text, start):
        if diff["merged"]:  # against all parents, while the diffstat is against the first
            diffs[_unquoted(diff["merged"])] = None
        elif path := _unquoted(diff["target"] or "") or _same_path(diff["pair"] or ""):
            verbs = diff.captures("verb")
            action = next((action for verb, action in _ACTIONS.items() if verb in verbs), None)
            diffs[path] = "modified" if (diffs.get(path), action) == _RETYPED else action
    return diffs


def _same_path(pair: str) -> str | None:
    """The path in `a/x y b/x y`, which only its symmetry delimits."""
    middle = len(pair) // 2
    old, new = _unquoted(pair[:middle]), _unquoted(pair[middle + 1 :])
    return new[2:] if old.startswith("a/") and new == "b/" + old[2:] else None


def _whole_path(name: str) -> str | None:
    """The path that a diffstat row names, the new one of a move; `None` if it is abbreviated."""
    if name.startswith("..."):
        return None
    old, arrow, new = name.partition(" => ")
    before, brace, _ = f"/{old}".rpartition("/{")
    moved, closed, after = f"{new}/".partition("}/")
    if brace and closed:  # src/{old => new}/Main.java
        return "/".join(filter(None, f"{before}/{moved}/{after}".split("/")))
    return _unquoted(new if arrow else old)


def _abbreviated(name: str) -> str:
    """As printed, but for a move only the new side. The dots may have swallowed its `{a => `."""
    old, arrow, new = name.rpartition(" => ")
    moved, closed, after = f"{new}/".partition("}/")
    if not closed or (not arrow and "{" in moved):
        return _unquoted(new)
    before = (old.rpartition("{")[0] or "...") if arrow else ""
    return "/".join(filter(None, f"{before}/{moved}/{after}".split("/")))


def _tail(name: str) -> str:
    """What the path behind `.../b/c.txt` or `.../{a => b}/c.txt` must end with."""
    tail = name.removeprefix("...").rpartition(" => ")[2].rpartition("}")[2].lstrip("/")
    return _unquoted('"' + tail.lstrip('"')) if tail.endswith('"') else tail


def _unquoted(path: str) -> str:
    if len(path) < 2 or path[0] != '"' or path[-1] != '"':
        return path
    data = _ESCAPE.sub(lambda found: _byte(found[1]), path[1:-1].encode(errors="replace"))
    return data.decode(errors="replace")


def _byte(escape: bytes) -> bytes:
    return bytes([int(escape, 8) if len(escape) == 3 else _CONTROLS.get(escape[0], escape[0])])
