"""Parsing of the ASF's public roster, and selection of the projects that an archive needs."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

lazy import pyarrow.compute as pc

from asfmail.downloading.fetch import cache_folder
from asfmail.errors import AsfMailError, BadArgumentError, SourceNotFoundError
from asfmail.facts.columns import read_column
from asfmail.facts.mail import MailFact
from asfmail.sources.bounded import read_limited
from asfmail.sources.exports import real_path
from asfmail.storage.row_sources import RowSource
from asfmail.tables.roster import PmcMember, RosterProject, find_project_domain
from asfmail.utils.list_addresses import APACHE_SUFFIX
lazy from asfmail.downloading.roster import fetched_roster

type Roster = Mapping[str, RosterProject]
"""The committees and podlings by the domain of their lists, such as `hc`."""
type RosterSource = str | os.PathLike[str]

ROSTER_URL = "https://projects.apache.org/json/foundation/"
_FILES = ("committees.json", "people.json", "podlings.json", "podlings-history.json")
_MAX_FILE_BYTES = 16 * 2**20


def read_roster(source: RosterSource, cache: Path | None = None) -> Roster:
    """Return the roster in the directory or at the URL `source`. Downloads are kept in `cache`."""
    if not isinstance(source, str | os.PathLike) or not os.fspath(source) or "\0" in str(source):
        raise BadArgumentError(f"`roster` must be a directory path or a URL, got {source!r}")
    if isinstance(source, str) and "://" in source:
        return fetched_roster(source, _FILES, cache or cache_folder(None), _parse_roster)
    directory = Path(source).expanduser()
    if not directory.is_dir():
        raise SourceNotFoundError(
            f"{directory}: not a directory; `roster` must contain {', '.join(_FILES)}"
        )
    try:
        files = {name: read_limited(directory / name, _MAX_FILE_BYTES) for name in _FILES}
    except OSError as error:
        raise AsfMailError(f"{error.filename}: cannot be read: {error.strerror}") from error
    return _parse_roster(f"{directory}{os.sep}", files)


def list_roster_files(source: RosterSource) -> list[Path]:
    """Return the real paths of the files of a roster that was read from a directory."""
    return [real_path(Path(source, name)) for name in _FILES]


def select_used_projects(roster: Roster, facts: Iterable[RowSource]) -> dict[str, Any]:
    """Return the projects of `roster` whose lists occur in `facts`, in the settings' JSON form."""
    columns = (read_column(part, MailFact.list_address) for part in facts if part)
    addresses = {address for column in columns for address in pc.unique(column).to_pylist()}
    domains = {find_project_domain(address, roster) for address in addresses if address}
    return {domain: roster[domain].to_json() for domain in sorted(filter(None, domains))}


def _parse_roster(prefix: str, files: dict[str, bytes]) -> Roster:
    def parse_file[Value](name: str, parse: Callable[[Any], Value]) -> Value:
        try:
            return parse(json.loads(files[name]))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            cause = f"missing key {error}" if isinstance(error, KeyError) else error
            raise AsfMailError(f"{prefix}{name}: is damaged or not a roster: {cause}") from error

    committers = parse_file("people.json", _count_group_members)
    projects = parse_file("podlings-history.json", _parse_podlings)
    projects |= parse_file("podlings.json", _parse_podlings)
    for domain, committee in parse_file("committees.json", _parse_committees).items():
        podling = projects.get(committee.id, committee)
        projects[domain] = committee._replace(
            incubated=podling.incubated,
            left_incubator=podling.left_incubator,
            podling_description=podling.podling_description,
        )
    days = (member.joined for project in projects.values() for member in project.members)
    as_of = max((day.isoformat()[:7] for day in days if day), default="")
    return {
        domain: project._replace(committers=committers.get(project.id), as_of=as_of)
        for domain, project in projects.items()
    }


def _count_group_members(people: dict[str, Any]) -> Counter[str]:
    """Return the size of each group. A project's committers are the group with its id."""
    return Counter(group for person in people.values() for group in person["groups"])


def _parse_podlings(podlings: dict[str, Any]) -> dict[str, RosterProject]:
    return {
        id: RosterProject(
            id,
            entry["name"].removesuffix(" (Incubating)"),
            podling_description=(entry.get("description") or "").strip() or None,
            incubated=_parse_month(entry["started"]),
            left_incubator=_parse_month(entry.get("ended")),
        )
        for id, entry in podlings.items()
    }


def _parse_committees(committees: list[Any]) -> dict[str, RosterProject]:
    if not committees:
        raise ValueError("the committee list is empty")
    projects, ids = {}, {entry["id"].lower() for entry in committees}
    for entry in committees:
        id, host = entry["id"].lower(), urlsplit(entry.get("homepage") or "").hostname or ""
        site = host.removesuffix(APACHE_SUFFIX)
        members = (
            PmcMember(account, person["name"].strip(), date.fromisoformat(day) if day else None)
            for account, person in sorted(entry["roster"].items())
            for day in [person.get("date")]
        )
        is_own_site = site not in (host, "www", *ids) and "." not in site
        reporting = entry.get("reporting")
        projects[site if is_own_site else id] = RosterProject(
            id,
            entry["name"].strip(),
            (entry.get("charter") or entry.get("shortdesc") or "").strip() or None,
            founded=_parse_month(entry.get("established")),
            reporting=reporting if type(reporting) is int and 0 <= reporting <= 3 else None,
            members=tuple(members),
        )
    return projects


def _parse_month(text: str | None) -> str | None:
    return date.fromisoformat(f"{text[:7]}-01").isoformat()[:7] if text else None
