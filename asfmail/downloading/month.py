"""Fetching one month of one list: at once if the server can, else day by day."""

import calendar
from collections import Counter
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from enum import Enum, auto
from itertools import pairwise

from asfmail.downloading.cache import CachedMonth, count_messages
from asfmail.downloading.client import Client
from asfmail.downloading.pieces import Pieces
from asfmail.downloading.ponymail import (
    VisibleMail,
    day_range,
    fetch_mbox,
    is_source_withheld,
    list_visible_mails,
)
from asfmail.downloading.problems import FailedRequestError, ListMonth
from asfmail.errors import AsfMailError, warn

_ANSWERS = 3
_DAY_ATTEMPTS = 2
_TRUNCATION_THRESHOLD = 1000
"""A `stats.lua` result of this size may be truncated. The server's default `max_hits` is 5,000."""
_FAILED_DAYS = 5
"""After so many in a row, the rest of the month is not asked for."""


class Outcome(Enum):
    """How the fetch of a month ended."""

    WHOLE = auto()
    """The file has all the mail that the archive shows."""
    SHORT = auto()
    """Every request succeeded, but the answers lack mail that is not known to be hidden."""
    FAILED = auto()
    """The server failed to export the month, and mail is missing for that reason."""


class MonthFetch:
    """Brings one month's file up to date. Mail that came is given up only for a full answer."""

    def __init__(self, client: Client, cached: CachedMonth, listed: int, *, is_over: bool) -> None:
        self._client = client
        self._cached = cached
        self._listed = listed
        self._is_over = is_over
        self._name = ListMonth(cached.folder.name, cached.month)
        self._visible_mails: set[VisibleMail] | None = None

    def run(self) -> Outcome:
        try:
            self._cached.clear_drafts()
            with self._cached.draft() as spool:
                return self._fetch(Pieces(spool))
        except OSError as error:
            cause = error.strerror or error
            raise AsfMailError(f"{self._cached.path}: cannot be stored: {cause}") from error

    def _fetch(self, pieces: Pieces) -> Outcome:
        """Request the month until `pieces`, the mail received in this run, is complete."""
        for _ in range(_ANSWERS):
            with self._cached.draft() as response:
                try:
                    is_whole = fetch_mbox(self._client, *self._name, response)
                except FailedRequestError as error:
                    pieces.add(response)
                    self._store(pieces)
                    return self._fetch_days(pieces, cause=str(error))
                if is_whole and (count := count_messages(response)) >= self._listed:
                    self._cached.keep(response)
                    return self._settle(count)
                pieces.add(response)
            count = self._store(pieces)
            if is_whole and (count >= self._listed or self._has_all_visible_mail(pieces)):
                return self._settle(count)
        if not is_whole:
            return self._fetch_days(pieces, cause="the answer ends inside a mail")
        warn(f"{self._compared(count)}; a later download tries this month again")
        return Outcome.SHORT

    def _has_all_visible_mail(self, pieces: Pieces) -> bool:
        """Return whether the server confirms that all mail absent from `pieces` is hidden."""
        with suppress(FailedRequestError):
            if self._visible_mails is None:
                self._visible_mails = self._list_visible_mails()
            missing_count = len(self._visible_mails) - len(pieces)
            absent_ids = Counter(mail.message_id for mail in self._visible_mails)
            absent_ids -= pieces.count_message_ids()
            candidates = sorted(
                mail for mail in self._visible_mails if mail.message_id in absent_ids
            )
            # Candidates outnumber the missing mails if a Message-ID is absent or duplicated.
            while 0 < missing_count <= len(candidates):
                missing_count -= is_source_withheld(self._client, candidates.pop())
            return missing_count == 0  # an index that lacks received mail confirms nothing
        return False

    def _list_visible_mails(self) -> set[VisibleMail]:
        """Return the month's index entries, in two-day ranges if one result may be truncated."""
        mails = list_visible_mails(self._client, *self._name)
        if (hit_count := len(mails)) < _TRUNCATION_THRESHOLD:
            return mails
        days = _days(self._cached.month)
        start, end = (
            datetime(day.year, day.month, 1, tzinfo=UTC).timestamp()
            for day in (days[0], days[-1] + timedelta(1))
        )
        # The ranges overlap because each excludes its first and last second.
        for first, last in pairwise([days[0] - timedelta(1), *days, days[-1] + timedelta(1)]):
            page = list_visible_mails(self._client, self._name.address, day_range(first, last))
            if len(page) == hit_count:
                raise FailedRequestError(f"stats.lua may be truncated at {hit_count} mails")
            mails.update(mail for mail in page if start <= mail.epoch < end)
        return mails

    def _fetch_days(self, pieces: Pieces, cause: str) -> Outcome:
        warn(f"{self._name}: the server cannot export it ({cause}); trying day by day")
        days, failed = _days(self._cached.month), 0
        complete = set()
        for day in days:
            if self._fetch_range(day, day, pieces):
                complete.add(day)
                failed = 0
            elif (failed := failed + 1) == _FAILED_DAYS:
                break
        # A range leaves out its first and last second, so only two days together have a midnight.
        is_whole = len(complete) == len(days)
        for first, last in pairwise(days):
            if is_whole and len(pieces) < self._listed:
                is_whole = self._fetch_range(first, last, pieces)
        count = self._store(pieces)
        if count >= self._listed or self._has_all_visible_mail(pieces):
            return self._settle(count)
        warn(self._compared(count))
        return Outcome.FAILED

    def _fetch_range(self, first: date, last: date, pieces: Pieces) -> bool:
        """Add what comes of these days, and return whether it came whole."""
        is_whole = False
        with self._cached.draft() as answer:
            with suppress(FailedRequestError):
                period = day_range(first, last)
                is_whole = fetch_mbox(
                    self._client, self._name.address, period, answer, _DAY_ATTEMPTS
                )
            pieces.add(answer)
        return is_whole

    def _store(self, pieces: Pieces) -> int:
        """Merge `pieces` into the month's file, and return that file's message count."""
        with self._cached.draft() as spool, self._cached.draft() as draft:
            merged = Pieces(spool)
            with suppress(FileNotFoundError), self._cached.path.open("rb") as cached_file:
                merged.add(cached_file)
            merged.merge(pieces)
            merged.write(draft)
            count = count_messages(draft)
            if count:
                self._cached.keep(draft)
        return count

    def _settle(self, count: int) -> Outcome:
        if self._is_over:
            self._cached.finish(count, self._listed)
        if count < self._listed:
            warn(f"{self._compared(count)}; the server confirms that the rest is hidden")
        elif count > self._listed and self._is_over:
            warn(self._compared(count))
        return Outcome.WHOLE

    def _compared(self, count: int) -> str:
        return f"{self._name}: has {count:,} mails where the archive lists {self._listed:,}"


def _days(month: str) -> list[date]:
    first = date.fromisoformat(f"{month}-01")
    length = calendar.monthrange(first.year, first.month)[1]
    return [first.replace(day=day) for day in range(1, length + 1)]
