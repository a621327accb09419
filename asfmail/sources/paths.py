"""Paths, folders, globs and streams to the files that they name, and those to their items."""

import glob
import io
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from asfmail.errors import AsfMailError, AsfMailWarning, BadArgumentError, SourceNotFoundError
from asfmail.records import Notification
from asfmail.sources.content import File, Items, is_mail
from asfmail.sources.exports import MANIFEST, find_export
from asfmail.sources.heads import MAX_HEAD
from asfmail.sources.items import Item, Outcome
from asfmail.sources.not_mail import is_bookkeeping
from asfmail.utils.patterns import pattern

# dev@spark.apache.org   |   https://lists.apache.org/list.html?dev@spark.apache.org
_LIST_ADDRESS = pattern(
    r"(?:https?:/\S{0,200}?[/?])?([\w.-]++@(?:[\w-]++\.){1,9}(?:org|com|net|io|dev))(?:[:/]\S*+)?"
)
_MAX_PROBED_FILES = 100


class Loaded:
    """Base of `Archive`, which is a source for the analysis alone."""


class LocalFile(NamedTuple):
    path: str
    named: bool
    """The caller named this very file, and not a folder or a glob that holds it."""


class Stream(NamedTuple):
    stream: IO[Any]
    path: str


class ExportFolder(NamedTuple):
    """An export that the caller named, or that a glob matched."""

    folder: Path
    path: str
    named: bool


type AnySource = str | os.PathLike[str] | IO[Any] | Notification | Loaded | Iterable[AnySource]
type Input = LocalFile | Stream | ExportFolder | Loaded | Outcome


def items_of(source: AnySource, max_bytes: int) -> Iterator[Item]:
    """Everything in a source, in order. A file that cannot be read gives an error as its item."""
    for each in inputs_of(source):
        yield from items_in(each, max_bytes)


def inputs_of(source: AnySource) -> Iterator[Input]:
    """The single things that a source names, in order and not yet opened."""
    if isinstance(source, Notification | Loaded):
        yield source
    elif source == "-" and sys.stdin is None:
        yield AsfMailError("standard input is closed")
    elif source == "-":
        yield Stream(sys.stdin, "<stdin>")
    elif isinstance(source, str | os.PathLike):
        yield from _named(os.fspath(source))
    elif hasattr(source, "read"):
        name = getattr(source, "name", None)
        path = name if isinstance(name, str) and name else "<stream>"
        yield Stream(cast("IO[Any]", source), path)
    elif isinstance(source, Iterable) and not isinstance(source, bytes | bytearray | dict):
        yield from _each(source)
    else:
        raise BadArgumentError(
            f"a source is a path, a stream or an iterable of them, not {type(source).__name__}; "
            "parse() takes one message"
        )


def exports_among(source: AnySource) -> Iterator[Path]:
    """The exports that paths and globs name. An iterator is not looked into, which would use it."""
    if isinstance(source, str | os.PathLike):
        if not os.path.isdir(source) or find_export(source):  # a folder of mail names none
            yield from (each.folder for each in inputs_of(source) if isinstance(each, ExportFolder))
    elif isinstance(source, Collection) and not isinstance(source, bytes | bytearray | dict):
        for each in source:
            yield from exports_among(each)


def items_in(given: Input, max_bytes: int) -> Iterator[Item]:
    """The items in one input."""
    return cast("Iterator[Item]", _items(given, max_bytes, pauses=False))


def iter_nonblocking_runs(source: AnySource, max_bytes: int) -> Iterator[Iterable[Item]]:
    """Yield the items of `items_of` in runs within which reading ahead cannot block.

    A regular file is one run. A stream may wait for its writer, so each of its items is a run.
    """
    for given in inputs_of(source):
        items = items_in(given, max_bytes)
        if isinstance(given, LocalFile) and os.path.isfile(given.path):
            yield items
        else:
            yield from ([item] for item in items)


def stretches_of(source: AnySource, max_bytes: int) -> Iterator[Iterator[Item]]:
    """The items of `items_of`, in runs that end where a pipe has no more for now."""
    items = (item for each in inputs_of(source) for item in _items(each, max_bytes, pauses=True))
    for is_pause, stretch in groupby(items, lambda item: item is None):
        if not is_pause:
            yield cast("Iterator[Item]", stretch)


def _items(given: Input, max_bytes: int, *, pauses: bool) -> Items:
    if isinstance(given, LocalFile):
        file = File(printable_path(given.path), max_bytes, given.named)
        try:
            with open(given.path, "rb") as stream:
                yield from _content(file, stream, pauses=pauses)
        except OSError as error:
            yield AsfMailError(f"{file.path}: {error.strerror}")
    elif isinstance(given, Stream):
        text = isinstance(given.stream, io.TextIOBase)
        is_text = text and not isinstance(given.stream, io.TextIOWrapper)
        file = File(printable_path(given.path), max_bytes, is_text=is_text)
        yield from _content(file, given.stream, pauses=pauses)
    elif isinstance(given, ExportFolder):
        yield _not_mail(given.path, named=given.named)
    elif isinstance(given, Loaded):
        raise BadArgumentError(
            "an archive holds tables and no records; load() and export() take it"
        )
    else:
        yield given


def printable_path(path: str) -> str:
    """A path as Unicode. File names can hold other bytes, which JSON and Arrow refuse."""
    return os.fsencode(path).decode(errors="replace")


def _not_mail(path: str, *, named: bool) -> AsfMailError | AsfMailWarning:
    what = "an export, which holds tables and no mail; give its own path to load or summary"
    if named:
        return AsfMailError(f"{printable_path(path)}: is {what}")
    return AsfMailWarning(f"{printable_path(path)}: skipped, it is {what}")


def _each(sources: Iterable[AnySource]) -> Iterator[Input]:
    """The inputs of many sources. A shell's `Mail/*` names each mailbox and then its `.msf`."""
    paths = set()
    for each in sources:
        if isinstance(each, str | os.PathLike):
            path = os.fspath(each)
            if path.endswith(".msf") and path.removesuffix(".msf") in paths:
                continue
            paths.add(path)
        yield from inputs_of(each)


def _named(path: str) -> Iterator[Input]:
    if "\n" in path or "\0" in path:
        raise BadArgumentError("a source is a path; parse() and parse_text() take the text itself")
    path = os.path.expanduser(path)
    if export := find_export(path):
        yield ExportFolder(export, path, named=True)
    elif os.path.isdir(path):
        yield from _folder(path, set())
    elif os.path.exists(path):
        yield LocalFile(path, named=True)
    elif matches := sorted(glob.glob(path, recursive=True)):
        yield from _matches(matches)
    else:
        yield SourceNotFoundError(f"{printable_path(path)}: no such file or folder{_hint(path)}")


def _hint(path: str) -> str:
    if not (found := _LIST_ADDRESS.fullmatch(path)):
        return ""
    return (
        f"; to fetch that list's mail, run `asfmail download {found[1]}` or call "
        "asfmail.download(), and give the paths that it returns"
    )


def _matches(paths: list[str]) -> Iterator[Input]:
    """What a glob matched. An export among it stands for all the files that it holds."""
    exports = {find_export(path): path for path in reversed(paths) if os.path.isdir(path)}
    exports.pop(None, None)
    seen = {str(folder) for folder in exports}
    inside = tuple(os.path.join(folder, "") for folder in seen)
    yield from _members(
        (path for path in paths if not os.path.realpath(path).startswith(inside)), seen
    )
    for folder, path in reversed(exports.items()):
        yield ExportFolder(cast("Path", folder), path, named=False)


def _folder(path: str, seen: set[str]) -> Iterator[Input]:
    try:
        names = sorted(os.listdir(path))
    except OSError as error:
        yield AsfMailError(f"{printable_path(path)}: {error.strerror}")
        return
    if MANIFEST in names:
        yield _not_mail(path, named=False)
        return
    if _is_maildir(path):  # its other files are a server's indexes; `.Name` is a subfolder
        included = [
            "cur",
            "new",
            *(name for name in names if _is_maildir(os.path.join(path, name))),
        ]
        skipped = set(names) - {*included, "tmp"}
    else:
        included = [name for name in names if not name.startswith(".")]
        skipped = set(names).difference(included)
    for name in sorted(skipped):
        inner = os.path.join(path, name)
        if not is_bookkeeping([name]) and _contains_mail(inner):
            yield AsfMailWarning(
                f"{printable_path(inner)}: skipped; give its path to read its mail"
            )
    if not included and not seen:
        yield AsfMailWarning(f"{printable_path(path)}: is empty")
    seen.add(os.path.realpath(path))
    yield from _members((os.path.join(path, name) for name in included), seen)


def _contains_mail(path: str) -> bool:
    """Return whether the file `path`, or one of the first files below it, starts as mail."""
    descendants = (
        os.path.join(parent, name) for parent, _, names in os.walk(path) for name in names
    )
    for file_path in filter(os.path.isfile, [path, *islice(descendants, _MAX_PROBED_FILES)]):
        with suppress(OSError), open(file_path, "rb") as file:
            if is_mail(file.read(MAX_HEAD)):
                return True
    return False


def _members(paths: Iterable[str], seen: set[str]) -> Iterator[Input]:
    """The inputs at some paths. `seen` stops a loop of links, and a second read of a file."""
    for path in paths:
        real = os.path.realpath(path)
        if real in seen or is_bookkeeping(real.split(os.sep)):
            continue
        seen.add(real)
        if os.path.isdir(path):
            yield from _folder(path, seen)
        elif os.path.isfile(path):
            yield LocalFile(path, named=False)
        else:
            yield AsfMailWarning(f"{printable_path(path)}: skipped, it is no regular file")


def _is_maildir(path: str) -> bool:
    return all(os.path.isdir(os.path.join(path, name)) for name in ("cur", "new"))


def _content(file: File, stream: IO[Any], *, pauses: bool) -> Items:
    try:
        if isinstance(stream, io.TextIOWrapper):  # each message names its own charset
            if stream.seekable():
                stream.seek(stream.tell())  # gives back what it has read ahead
            stream = stream.buffer
        yield from file.read(stream, pauses=pauses)
    except AsfMailError as error:
        yield error
    except OSError as error:
        yield AsfMailError(f"{file.path}: {error}")
