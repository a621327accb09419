"""The downloaded months on disk. Every later release must open this layout, format 1.

.server.json  the server of this cache: {"format": 1, "server": "lists.apache.org"}
.servers/{hash}/  only in the default cache: the cache of a server other than lists.apache.org
.orchard.apache.org.json  a project's lists: {"format": 1, "before": "2024-05", "lists": [...]}
.dev@orchard.incubator.apache.org.json  in the same form, the list that this address was found under
dev@orchard.apache.org/
    2024-03.mbox          whole messages, as the server sent them
    .2024-03.json         only for a finished month: {"format": 1, "messages": 9, "bytes": 2100}
                          and "listed", the archive's count, if hidden mail makes that higher,
                          with "verified": true if the server confirmed that the rest is hidden;
                          a month whose mail is all hidden has 0 bytes and no mbox
    .2024-03.failed.json  only for a month that did not come whole, and on how many days:
                          {"format": 1, "days": 2, "last": "2024-05-02", "short": false}
    .2024-03.{hex}.part   a file being written
    .months.json          the archive's counts of the months that had ended when it was last asked:
                          {"format": 1, "before": "2024-05", "months": {"2024-03": 9}}

Reading a folder skips the names that start with a dot.
"""

import json
from contextlib import AbstractContextManager, suppress
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from attrs import frozen

from asfmail.downloading.names import is_address
from asfmail.errors import AsfMailError
from asfmail.sources.mbox import split_mbox
from asfmail.utils.atomic_write import (
    commit_temporary_file,
    open_temporary_file,
    remove_temporary_files,
    write_atomically,
)
from asfmail.utils.patterns import pattern

FORMAT = 1
_SERVER_FILE = ".server.json"
_CHUNK = 2**20
_MOST_DOUBLINGS = 6
_MONTH = pattern(r"(?!0000)[0-9]{4}-(?:0[1-9]|1[0-2])")


def are_counts(months: object) -> bool:
    """Whether this maps months to numbers. Each month becomes a file's name."""
    return isinstance(months, dict) and all(
        _MONTH.fullmatch(month) and type(count) is int for month, count in months.items()
    )


def count_messages(file: BinaryIO) -> int:
    file.seek(0)
    return sum(1 for _ in split_mbox(iter(partial(file.read, _CHUNK), b"")))


def cached_months(folder: Path) -> list[str]:
    """Return the months that have a file in a list's folder."""
    return sorted(path.stem for path in folder.glob("*.mbox") if _MONTH.fullmatch(path.stem))


@frozen
class Failure:
    """The record of a month that the server did not send whole."""

    days: int
    """On how many different days that happened."""
    last: date
    is_short: bool
    """The last answers lacked mail, although no request failed."""

    @property
    def next_try(self) -> date:
        """The wait is one day at first, and doubles with each failure up to 64 days."""
        return self.last + timedelta(days=2 ** min(self.days - 1, _MOST_DOUBLINGS))


@frozen
class CachedMonth:
    folder: Path
    month: str

    @property
    def path(self) -> Path:
        return self.folder / f"{self.month}.mbox"

    @property
    def _receipt(self) -> Path:
        return self.folder / f".{self.month}.json"

    @property
    def _failure_note(self) -> Path:
        return self.folder / f".{self.month}.failed.json"

    def _size(self) -> int:
        with suppress(FileNotFoundError):
            return self.path.stat().st_size
        return 0

    def is_finished(self, listed: int) -> bool:
        """It was fetched in full after it ended, is intact, and has gained no late mail since."""
        receipt = _read_note(self._receipt)
        with suppress(OSError, LookupError, TypeError):
            intact: bool = receipt["bytes"] == self._size()
            return intact and receipt.get("listed", receipt["messages"]) >= listed
        return False

    def is_unverified(self) -> bool:
        """Return whether the receipt assumes hidden mail that the server has not confirmed."""
        receipt = _read_note(self._receipt)
        return "listed" in receipt and not receipt.get("verified")

    def clear_drafts(self) -> None:
        remove_temporary_files(self.path)

    def draft(self) -> AbstractContextManager[BinaryIO]:
        self.folder.mkdir(parents=True, exist_ok=True)
        return open_temporary_file(self.path)

    def keep(self, draft: BinaryIO) -> None:
        self._receipt.unlink(missing_ok=True)
        commit_temporary_file(draft, self.path)

    def finish(self, messages: int, listed: int) -> None:
        hidden = {"listed": listed, "verified": True} if listed > messages else {}
        _write_note(self._receipt, messages=messages, bytes=self._size(), **hidden)

    def failure(self, today: date) -> Failure | None:
        """Return the record of its failures, unless that is damaged or dated in the future."""
        note = _read_note(self._failure_note)
        with suppress(LookupError, TypeError, ValueError):
            failure = Failure(note["days"], date.fromisoformat(note["last"]), bool(note["short"]))
            if type(failure.days) is int and failure.days > 0 and failure.last <= today:
                return failure
        return None

    def add_failure(self, today: date, *, is_short: bool) -> None:
        """Several failures on one day count once, so trying again does not lengthen the wait."""
        earlier = self.failure(today)
        days = earlier.days + (earlier.last < today) if earlier else 1
        _write_note(self._failure_note, days=days, last=today.isoformat(), short=is_short)

    def forget_failures(self) -> None:
        self._failure_note.unlink(missing_ok=True)


@frozen
class CachedCounts:
    """They tell which past months have no mail, so that a finished period needs no request."""

    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / ".months.json"

    def through(self, last: str) -> dict[str, int] | None:
        """The counts, if they reach to the month `last`."""
        months = _read_through(self.path, last).get("months")
        return months if are_counts(months) else None

    def keep(self, months: dict[str, int], before: str) -> None:
        remove_temporary_files(self.path)
        past = {month: count for month, count in months.items() if month < before}
        _write_note(self.path, before=before, months=past)


@frozen
class CachedLists:
    """The lists that a name stands for, so that a finished period needs no request."""

    cache: Path
    name: str
    """A project's domain, or a podling's address that the archive files under another one."""

    @property
    def path(self) -> Path:
        return self.cache / f".{self.name}.json"

    def through(self, last: str) -> list[str]:
        """The lists, if they were found after the month `last`. Else empty."""
        lists = _read_through(self.path, last).get("lists")
        with suppress(TypeError):
            if isinstance(lists, list) and all(map(is_address, lists)):
                return lists
        return []

    def keep(self, lists: list[str], before: str) -> None:
        remove_temporary_files(self.path)
        _write_note(self.path, before=before, lists=lists)


def check_server(cache: Path, server: str) -> bool:
    """Return whether `cache` records a server, and raise `AsfMailError` if it is not `server`."""
    recorded_server = _read_note(cache / _SERVER_FILE).get("server")
    if recorded_server not in (None, server):
        raise AsfMailError(
            f"{cache}: is the cache of {recorded_server} and cannot be used with {server}; "
            "pass another directory as into or --into"
        )
    return recorded_server is not None


def record_server(cache: Path, server: str) -> None:
    """Assign `cache` to `server`, unless it is already assigned or is read-only."""
    if not check_server(cache, server):
        with suppress(OSError):
            _write_note(cache / _SERVER_FILE, server=server)


def _read_through(path: Path, last: str) -> dict[str, Any]:
    """The note, if it was written after the month `last` had settled. Else empty."""
    note = _read_note(path)
    before = note.get("before")
    return note if isinstance(before, str) and last < before else {}


def _read_note(path: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    try:
        note: dict[str, Any] = json.loads(path.read_bytes())
        if note["format"] <= FORMAT:
            return note
    except OSError, ValueError, LookupError, TypeError:
        return {}
    raise AsfMailError(
        f"{path}: has cache format {note['format']}, and this release knows {FORMAT}; "
        "upgrade asfmail or download into another folder"
    )


def _write_note(path: Path, **content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps({"format": FORMAT, **content}).encode())
