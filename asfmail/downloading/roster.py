"""Fetching the files of the ASF's public roster, and keeping them in the cache for a day."""

import hashlib
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from asfmail.downloading.client import Client
from asfmail.downloading.ponymail import checked_url
from asfmail.errors import AsfMailError, warn
from asfmail.utils.atomic_write import write_atomically

_FRESH_SECONDS = 24 * 3600
_MAX_FILE_BYTES = 16 * 2**20


def fetched_roster[Roster](
    url: str, names: Iterable[str], cache: Path, parse: Callable[[str, dict[str, bytes]], Roster]
) -> Roster:
    """Return what `parse` makes of the files at a URL. Only files that it accepts are cached.

    If they cannot be fetched, an older copy in the cache is used, with a warning.
    """
    url = checked_url(url, "https://projects.apache.org/json/foundation/").rstrip("/") + "/"
    folder = cache / "rosters" / hashlib.sha256(url.encode()).hexdigest()[:16]
    paths = {name: folder / name for name in names}
    try:
        age = time.time() - min(path.stat().st_mtime for path in paths.values())
        cached = [parse(url, {name: path.read_bytes() for name, path in paths.items()})]
    except OSError, AsfMailError:
        age, cached = 0, []
    if cached and 0 <= age < _FRESH_SECONDS:
        return cached[0]
    try:
        with closing(Client(url)) as client:
            client.obey_robots()
            files = {name: client.get(name, _MAX_FILE_BYTES) for name in paths}
        roster = parse(url, files)
    except AsfMailError as error:
        if not cached:
            raise
        warn(f"{error}; using the roster that was fetched {age / _FRESH_SECONDS:.0f} days ago")
        return cached[0]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, path in paths.items():
            write_atomically(path, files[name])
    except OSError as error:
        warn(f"{folder}: cannot keep the roster: {error.strerror}")
    return roster
