"""`download`: its arguments. What needs the network is imported when it is called."""

import os
from collections.abc import Iterable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
lazy from hashlib import sha256

lazy import platformdirs

from asfmail.downloading.names import target
from asfmail.downloading.problems import MissingMonthsError
from asfmail.errors import BadArgumentError
from asfmail.sources.periods import When, bounds
lazy from asfmail.downloading.mirror import Mirror
lazy from asfmail.downloading.ponymail import api_url, get_server_name

DEFAULT_BASE_URL = "https://lists.apache.org/"


def download(
    list_address: str,
    *,
    lists: str | Iterable[str] | None = None,
    since: When | None = None,
    until: When | None = None,
    into: str | os.PathLike[str] | None = None,
    base_url: str = DEFAULT_BASE_URL,
    progress: bool | None = True,
    retry_failed: bool = False,
) -> list[Path]:
    """Fetch a list's or a project's monthly mbox files, and return their paths, oldest first.

    Finished months come from the cache, and a period of only such months needs no network. A month
    that has fewer mails than the server counts gives an `AsfMailWarning`.

    Args:
        list_address: A list, such as `"issues@spark.apache.org"`, or a project, such as `"spark"`.
            A project stands for all its public lists, including those that it had as a podling.
        lists: Of a project, fetch only these, each named like `"dev"` or by its address.
        since: Start with the month in which this year, month, day or time begins.
        until: Stop after the month in which this one ends.
        into: The cache, which gets a folder per list. It belongs to one server. The default
            is in the user's cache directory, and is separate for each server.
        base_url: The address of a Pony Mail Foal server.
        progress: Say on standard error how much is to come, and show a bar. `None` does so only
            on a terminal, except that a project's size is always said.
        retry_failed: Ask now for the months that did not come whole on an earlier call. Otherwise
            such a month waits for a day, and twice as long after each further failure.

    Raises:
        AsfMailError: For a bad argument, an unknown name, or a failure of the server, the network
            or the disk. The months fetched until then stay in the cache. Months that the server
            fails to send do not stop the others: the error comes last, and lists them.
    """
    wanted = target(list_address, lists)
    span, url = month_span(*bounds(since, until)), api_url(base_url)
    cache = get_cache_directory(into, base_url)
    with closing(Mirror(wanted, cache, url, progress, retry_failed)) as mirror:
        update = mirror.update(*span)
    if update.failed:
        raise MissingMonthsError(update.paths, update.failed)
    return update.paths


def month_span(first: datetime | None, last: datetime | None) -> tuple[str, str]:
    """Return the UTC months of a period's two ends as `YYYY-MM`. An end may be open."""
    return _month(first) if first else "0000-01", _month(last) if last else "9999-12"


def _month(time: datetime) -> str:
    return time.astimezone(UTC).isoformat()[:7]


def get_cache_directory(into: str | os.PathLike[str] | None, base_url: str) -> Path:
    """Return the directory in which `download` caches the mail of `base_url`."""
    root, server = cache_folder(into), get_server_name(base_url)
    if into is not None or server == get_server_name(DEFAULT_BASE_URL):
        return root
    # The leading dot excludes this mail when `root` is read as a source.
    return root / ".servers" / sha256(server.encode()).hexdigest()[:16]


def cache_folder(into: str | os.PathLike[str] | None) -> Path:
    """Return `into` as a path, or the root of the default cache. It may not exist yet."""
    if into is None:
        return platformdirs.user_cache_path("asfmail", appauthor=False)
    if not isinstance(into, str | os.PathLike) or "\0" in os.fspath(into):
        raise BadArgumentError(f"into must be a folder's path, not {into!r}")
    return Path(os.path.expanduser(into))
