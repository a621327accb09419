"""CVS commit mail, as ASF's `log_accum` script wrote it until the move to Subversion."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from asfmail.decoding.decoded import DecodedMail, Head
from asfmail.parsers.commits.reading import NO_LINES, Lines, Reading
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.records import Commit, CommitNotification, FileChange
from asfmail.records.code import FileAction
from asfmail.utils.patterns import pattern

_ACTIONS: dict[str, FileAction] = {
    "Modified:": "modified",
    "Added:": "added",
    "Removed:": "deleted",
}
_LABEL = "(?:Modified|Added|Removed|Branch):"

# cvs commit: jakarta-larch/src Cache.java Index.java
_SUBJECT = pattern(r"(?:\[[^\]\s]++\]\s++)?cvs commit:\s*+(?P<module>[^\s/]++)?")

# alee        2003/06/02 07:12:44
#
#   Modified: ...      |      Log: ... (an import)      |      larch/src - New directory
_TIME = r"(?:\d{4}|1?\d\d)/\d\d/\d\d\s\d\d:\d\d:\d\d"
_NEW_DIRECTORY = r"\S{1,500}+\s-\sNew\sdirectory"
_HEADER = pattern(
    rf"(?P<author>\S{{1,40}}?)\s*+{_TIME}(?=\s++(?:{_LABEL}|Log:|(?P<directory>{_NEW_DIRECTORY})))"
)

#   Modified:    src      Tag: LARCH_2 Cache.java
#                         Index.java
#                src/test CacheTest.java
#   Log:
#
# Directories that were committed with another message get lists of their own, after an empty line.
_NEXT_LISTS = pattern(rf"\n(?=\n  {_LABEL} .*+\n(?:(?:  {_LABEL}| {{15}}).*+\n)*+  Log:)")
_LOG = pattern(r"(?<!\S)Log:")
_ROW = pattern(rf"(?m)^(?:  (?P<label>{_LABEL}) {{4,7}}| {{15}})(?P<directory>\S++)?(?P<words>.*+)")
_WORD = pattern(r"Tag: (?P<branch>\S++)|No tag(?!\S)|(?P<file>\S++)")

#   Revision  Changes    Path
#   1.8       +2 -1      jakarta-larch/src/Cache.java
_DIFFS = pattern(
    r"""(?x) (?<!\S) Revision \s*+ Changes \s*+ Path (?! \S )
    (?: \s++ [\d.]++ \s*+ (?: \+\d++ \s*+ -\d++ \s*+ )? (?P<module> [^\s/]++ ) / )?
    """
)
# Each file's row stands before its diff. A new file's has no counts, and a removed file has no row.
_CHANGES_HEADING = "\n  Revision  Changes    Path\n"
_CHANGE = pattern(
    r"""(?mx) ^\ \ (?P<revision> \d++ (?: \.\d++ )++ ) \ *+
    (?: \+ (?P<added> \d{1,12}+ ) \ - (?P<removed> \d{1,12}+ ) \ *+ )? (?P<path> \S .*+ ) \n
    (?P<binary> \s{0,20}+ <<Binary\ file>> )?
    """
)
# The counts of an added file are its length only on a branch, where they are against an empty 1.1.
_ADDED_ON_BRANCH = pattern(r"1\.1\.\d++\.1")
#   Status:
#
#   Vendor Tag: larch
#   Release Tags: start
#
#   N jakarta-larch/build.xml
_IMPORT = pattern(r"(?<!\S)Status:\s++Vendor\sTag:")
_IMPORTED = pattern(r"(?m)^  (?P<state>[NUC]) [^/\n]++/(?P<path>.++)\n")
_INDENT = pattern(r"(?m)^  ")


def _claim(head: Head) -> Claim:
    subject = head.subject
    is_like = subject is None or ("cvs commit:" in subject and _SUBJECT.match(subject))
    return Claim.MAYBE if is_like else Claim.NO


def _parse(decoded: DecodedMail) -> CommitNotification | None:
    reading = Reading.of(decoded)
    text = reading.text()
    header = _HEADER.match(text)
    if not header:
        return None
    subject = _SUBJECT.match(decoded.head.subject or "")
    diffs = _DIFFS.search(text)
    module = (subject and subject["module"]) or (diffs and diffs["module"]) or None
    common = Commit(
        vcs="cvs", repository=module, author=header["author"], authored_at=decoded.mail.date
    )
    parts = [] if header["directory"] else _NEXT_LISTS.split(text[header.end() :])
    commits = tuple(_commit(common, part, reading) for part in parts if part.strip())
    return evolve(reading.record(pusher=header["author"], repository=module), commits=commits)


def _commit(common: Commit, text: str, reading: Reading) -> Commit:
    log = _LOG.search(text)
    if not log:
        reading.missing("the log message")
        return common
    lists = text[: log.start()].strip("\n ")
    end = (_DIFFS if lists else _IMPORT).search(text, log.end())
    message = _INDENT.sub("", text[log.end() : end.start() if end else None]).strip()
    commit = evolve(common, message=message)
    if not lists:
        files = () if reading.rendering.truncated or not end else tuple(_imported(text, end.end()))
        return evolve(commit, files=files or None)
    if not text.endswith("\n  ", 0, log.start()) or not all(
        map(_ROW.match, f"  {lists}".split("\n"))
    ):
        reading.ambiguous("the directories cannot be told from the files without their columns")
        return commit
    commit = _with_files(commit, f"  {lists}")
    added, removed = _line_counts(text, commit.files or ())
    return evolve(commit, lines_added=added, lines_removed=removed)


def _line_counts(text: str, files: Sequence[FileChange]) -> Lines:
    """The sums of the rows, if each file has one with its counts. A binary file has no lines."""
    start = text.rfind(_CHANGES_HEADING)  # the message may hold a pasted one
    unseen = {file.path: file.action for file in files}
    added = removed = 0
    for row in _CHANGE.finditer(text, start) if start >= 0 else ():
        action = unseen.pop(row["path"].partition("/")[2], None)
        is_new = action == "added" and _ADDED_ON_BRANCH.fullmatch(row["revision"])
        if action and row["binary"]:
            continue
        if not row["added"] or not (action == "modified" or is_new):
            return NO_LINES
        added, removed = added + int(row["added"]), removed + int(row["removed"])
    return (added, removed) if files and not unseen else NO_LINES


def _with_files(commit: Commit, lists: str) -> Commit:
    """The commit with its files, and with their branch if they all have the same."""
    groups: list[tuple[str, str, list[str]]] = []
    label = ""
    for row in _ROW.finditer(lists):
        label = row["label"] or label
        if row["directory"] or not groups:
            groups.append((label, row["directory"] or ".", []))
        groups[-1][2].extend(row["words"].split())
    files, branches = [], set()
    named = {
        directory: words[0] for label, directory, words in groups if label == "Branch:" and words
    }
    for label, directory, words in groups:
        if label in _ACTIONS:
            for name, branch in _tagged(words, named.get(directory)):
                path = name if directory == "." else f"{directory}/{name}"
                files.append(FileChange(path, _ACTIONS[label]))
                branches.add(branch)
    return evolve(commit, files=tuple(files), branch=branches.pop() if len(branches) == 1 else None)


def _tagged(words: list[str], branch: str | None) -> Iterator[tuple[str, str | None]]:
    """Each file with its branch. `Tag: NAME` and `No tag` hold for the files after them."""
    for word in _WORD.finditer(" ".join(words)):
        if word["file"]:
            yield word["file"], branch
        else:
            branch = word["branch"]


def _imported(text: str, start: int) -> Iterator[FileChange]:
    for row in _IMPORTED.finditer(text, start):
        yield FileChange(row["path"], "added" if row["state"] == "N" else "modified")


PARSER = Parser(
    kind="commit",
    claim=_claim,
    parse=_parse,
    page_subject=r"cvs commit: ",
    page_opening=(
        r"(?m:^)[\w.-]{1,44}+(?:\ {1,12}+\d{2,4}+)?/\d\d/\d\d\s\d\d:\d\d:\d\d\s{1,9}+"
        rf"(?:{_LABEL}|Log:|{_NEW_DIRECTORY})"
    ),
)
