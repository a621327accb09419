"""Bringing the cache of a list or a project up to date with the archive."""

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from attrs import define, field

from asfmail.downloading.cache import (
    CachedCounts,
    CachedLists,
    CachedMonth,
    cached_months,
    check_server,
    record_server,
)
from asfmail.downloading.catalog import Counts, find_lists
from asfmail.downloading.client import Client
from asfmail.downloading.month import MonthFetch, Outcome
from asfmail.downloading.names import Project
from asfmail.downloading.ponymail import get_server_name
from asfmail.downloading.problems import HOW_TO_RETRY, ListMonth
from asfmail.errors import warn

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # a notebook without ipywidgets gets the text bar
    from tqdm.auto import tqdm

_LATE_MAIL = timedelta(days=3)
"""For so long after its end, a month's count is not trusted without asking the archive."""
_FAILED_MONTHS = 3
"""After so many in a row of which nothing came, the server is taken to be down."""


def now() -> datetime:
    return datetime.now(UTC)


class Update(NamedTuple):
    """What the cache has of some months after a download."""

    paths: list[Path]
    """The files, oldest first."""
    failed: list[ListMonth]
    """The months that the server failed to send, now or on a recent call."""
    short: list[ListMonth]
    """The months whose answers lacked mail, although no request failed."""


@define
class Mirror:
    """One download. It connects only if the cache cannot answer, and must be closed."""

    target: str | Project
    cache: Path
    api_url: str
    progress: bool | None
    retry_failed: bool
    today: date = field(init=False, factory=lambda: now().date())
    """It is taken before the counts, since those of a month that ends meanwhile are stale."""
    _client: Client | None = field(init=False, default=None)
    _fresh_counts: Counts = field(init=False, factory=dict)

    def __attrs_post_init__(self) -> None:
        check_server(self.cache, get_server_name(self.api_url))

    @property
    def name(self) -> str:
        return self.target if isinstance(self.target, str) else self.target.name

    def close(self) -> None:
        if self._client:
            self._client.close()

    def listed(self, last: str) -> dict[ListMonth, int]:
        """Return the archive's count for each month with mail, at least up to the month `last`."""
        counts = self._fresh_counts or self._cached_counts(last) or self._ask_for_counts()
        # Only after a successful lookup, so that a mistyped URL is never recorded.
        record_server(self.cache, get_server_name(self.api_url))
        return {
            ListMonth(address, month): count
            for address, months in counts.items()
            for month, count in months.items()
        }

    def update(self, first: str, last: str) -> Update:
        """Fetch the unfinished months from `first` to `last`, which are written `YYYY-MM`."""
        months = _between(self.listed(last), first, last)
        if not months or self.unfinished(months):
            self._ask_for_counts()
            months = _between(self.listed(last), first, last)
        if not months:
            active = sorted(name.month for name in self.listed(last))
            warn(
                f"{self.name}: no mail in that period; it has some from {active[0]} to {active[-1]}"
            )
        outcomes = self._fetch(months) if self._fresh_counts else {}
        for name in months:
            if name not in outcomes and self._cached(name).is_unverified():
                warn(f"{name}: has fewer mails than the archive lists; {HOW_TO_RETRY}")
                outcomes[name] = Outcome.SHORT
        with suppress(OSError):  # they only spare requests, so a read-only cache still works
            self._keep_counts()
        return Update(
            self._paths(months),
            failed=[name for name, outcome in outcomes.items() if outcome is Outcome.FAILED],
            short=[name for name, outcome in outcomes.items() if outcome is Outcome.SHORT],
        )

    def unfinished(self, months: dict[ListMonth, int]) -> dict[ListMonth, int]:
        return {
            name: listed
            for name, listed in months.items()
            if not self._cached(name).is_finished(listed) or self._should_verify(name)
        }

    def _should_verify(self, name: ListMonth) -> bool:
        """Return whether to refetch an unverified month, which alone never forces a connection."""
        cached = self._cached(name)
        is_online = self.retry_failed or bool(self._fresh_counts)
        return is_online and cached.is_unverified() and os.access(cached.folder, os.W_OK)

    def files(self, lists: Iterable[str], first: str, last: str) -> list[Path]:
        """Return the cache's files of these lists and months, whichever download fetched them.

        A whole project also gets the cached lists that the server does not name.
        """
        addresses = {*lists, *self._find_list_directories()}
        return self._paths(
            ListMonth(address, month)
            for address in addresses
            for month in cached_months(self.cache / address)
            if first <= month <= last
        )

    def _find_list_directories(self) -> list[str]:
        """Return the cached lists of the target if it is a whole project, else an empty list."""
        if isinstance(self.target, str) or self.target.named:
            return []
        return list(filter(self.target.list_name, (path.name for path in self.cache.glob("*@*"))))

    def _connection(self) -> Client:
        if self._client is None:
            self._client = Client(self.api_url)
            self._client.obey_robots()
        return self._client

    def _ask_for_counts(self) -> Counts:
        self._fresh_counts = self._fresh_counts or find_lists(
            self._connection(), self.target, self._find_list_directories()
        )
        return self._fresh_counts

    def _fetch(self, months: dict[ListMonth, int]) -> dict[ListMonth, Outcome]:
        """Fetch the unfinished months that are due, and return how each unfinished one stands."""
        unfinished = self.unfinished(months)
        outcomes = dict(self._postponed(unfinished))
        due = {name: listed for name, listed in unfinished.items() if name not in outcomes}
        has_bar = sys.stderr.isatty() if self.progress is None else self.progress
        if has_bar or (self.progress is None and isinstance(self.target, Project)):
            print(self._plan(due, held=len(months) - len(unfinished)), file=sys.stderr)
        failed = 0
        with tqdm(total=sum(due.values()), unit=" mails", disable=not (has_bar and due)) as bar:
            for name, listed in months.items():
                if failed == _FAILED_MONTHS:
                    break
                if name in due:
                    bar.set_description_str(str(name))
                    outcomes[name] = self._fetch_month(name, listed)
                    bar.update(listed)
                    is_empty = not self._cached(name).path.exists()
                    failed = failed + 1 if outcomes[name] is Outcome.FAILED and is_empty else 0
                elif name not in unfinished:
                    failed = 0
        if failed == _FAILED_MONTHS:
            warn(f"{self.name}: nothing came of {failed} months in a row; asking for no more")
        return {name: outcomes.get(name, Outcome.FAILED) for name in unfinished}

    def _postponed(self, months: Iterable[ListMonth]) -> Iterator[tuple[ListMonth, Outcome]]:
        """Yield the months that failed too recently to be asked for, with their last outcome."""
        for name in () if self.retry_failed else months:
            failure = self._cached(name).failure(self.today)
            if failure and self.today < failure.next_try:
                warn(
                    f"{name}: did not come whole on {failure.last}, and is not asked for again "
                    f"before {failure.next_try}; {HOW_TO_RETRY}"
                )
                yield name, Outcome.SHORT if failure.is_short else Outcome.FAILED

    def _fetch_month(self, name: ListMonth, listed: int) -> Outcome:
        cached, is_over = self._cached(name), name.month < f"{self.today:%Y-%m}"
        outcome = MonthFetch(self._connection(), cached, listed, is_over=is_over).run()
        with suppress(OSError):  # without the note, the month is only asked for sooner
            if outcome is Outcome.WHOLE:
                cached.forget_failures()
            else:
                cached.add_failure(self.today, is_short=outcome is Outcome.SHORT)
        return outcome

    def _plan(self, due: dict[ListMonth, int], held: int) -> str:
        lists = {name.address for name in due}
        plan = f"{_counted(len(due), 'month')} with {_counted(sum(due.values()), 'mail')} to fetch"
        if isinstance(self.target, Project) and lists:
            plan += f" from {_counted(len(lists), 'list')} ({', '.join(sorted(lists))})"
        if held:
            plan += f"; {_counted(held, 'month')} already in the cache"
        return f"{self.name}: {plan}"

    def _cached_counts(self, last: str) -> Counts:
        """Return the counts if the cache has every list's up to the month `last`, or else none."""
        counts: Counts = {}
        for address in self._cached_lists(last):
            months = CachedCounts(self.cache / address).through(last)
            if months is None:
                return {}
            counts[address] = months
        return counts

    def _cached_lists(self, last: str) -> list[str]:
        """The target's lists, if they are known without a request."""
        if isinstance(self.target, str):
            return CachedLists(self.cache, self.target).through(last) or [self.target]
        known = CachedLists(self.cache, self.target.domain).through(last)
        if not self.target.named:
            # Release 0.2.0 counted the lists of early podlings among the Incubator's.
            return list(filter(self.target.list_name, known))
        named = [set(self.target.addresses(name)) & set(known) for name in self.target.named]
        return sorted(set().union(*named)) if all(named) else []

    def _keep_counts(self) -> None:
        counts, before = self._fresh_counts, f"{self.today - _LATE_MAIL:%Y-%m}"
        for address, months in counts.items():
            CachedCounts(self.cache / address).keep(months, before)
        if counts and isinstance(self.target, Project) and not self.target.named:
            CachedLists(self.cache, self.target.domain).keep(list(counts), before)
        elif counts and isinstance(self.target, str) and self.target not in counts:
            CachedLists(self.cache, self.target).keep(list(counts), before)

    def _paths(self, months: Iterable[ListMonth]) -> list[Path]:
        oldest_first = sorted(months, key=lambda name: (name.month, name.address))
        return [path for name in oldest_first if (path := self._cached(name).path).exists()]

    def _cached(self, name: ListMonth) -> CachedMonth:
        return CachedMonth(self.cache / name.address, name.month)


def _between(months: dict[ListMonth, int], first: str, last: str) -> dict[ListMonth, int]:
    return {name: count for name, count in months.items() if first <= name.month <= last}


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
