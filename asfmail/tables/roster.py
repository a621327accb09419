"""The subset of the ASF's public roster that an export stores in its settings."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date, datetime
from typing import Any, NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.errors import AsfMailError
from asfmail.tables.months import format_month, to_month_index
from asfmail.tables.people.name_lookup import PersonNameIndex
from asfmail.tables.people.table import PEOPLE, PeopleRow
from asfmail.utils.list_addresses import APACHE_SUFFIX, split_list_address

ROSTER = "roster"
"""The settings key. Its value maps each project's mail domain to a `RosterProject` as JSON."""


class PmcMember(NamedTuple):
    """A member of a PMC at the date of the roster."""

    id: str
    """The ASF account."""
    name: str
    joined: date | None


class RosterProject(NamedTuple):
    """A committee or a podling. Months have the format `2014-02`."""

    id: str
    name: str
    description: str | None = None
    founded: str | None = None
    """The month in which its committee was established."""
    reporting: int | None = None
    """1, 2 or 3 for its first month of reporting in a year, and 0 if it reports every month."""
    incubated: str | None = None
    """The month in which it entered the Incubator."""
    left_incubator: str | None = None
    committers: int | None = None
    members: tuple[PmcMember, ...] = ()
    podling_description: str | None = None
    as_of: str = ""
    """The latest month of joining in the whole roster, whose files have no date of their own."""

    def is_podling(self, at: datetime) -> bool:
        month, end = format_month(to_month_index(at)), self.left_incubator or self.founded
        return bool(self.incubated and self.incubated <= month and (not end or month < end))

    def to_json(self) -> dict[str, Any]:
        members = [[id, name, day and day.isoformat()] for id, name, day in self.members]
        return {**self._asdict(), "members": members}


def get_roster_projects(settings: Mapping[str, Any]) -> dict[str, RosterProject]:
    """Return the roster's projects by domain, such as `hc`, or `{}` if `settings` has no roster."""
    try:
        stored = settings.get(ROSTER, {})
        return {domain: _parse_project(values) for domain, values in stored.items()}
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise AsfMailError(
            "the roster in the export's manifest is damaged; pass `roster` again"
        ) from error


def _parse_project(values: Mapping[str, Any]) -> RosterProject:
    known = {name: values[name] for name in RosterProject._fields if name in values}
    members = (
        PmcMember(id.strip(), name.strip(), day and date.fromisoformat(day))
        for id, name, day in values["members"]
    )
    project = RosterProject(**known)._replace(members=tuple(members))
    months = project.founded, project.incubated, project.left_incubator, project.as_of
    for month in filter(None, months):
        date.fromisoformat(f"{month}-01")
    texts = project.id, project.name, project.description or "", project.podling_description or ""
    numbers = project.reporting or 0, project.committers or 0
    if set(map(type, texts)) != {str} or set(map(type, numbers)) != {int}:
        raise TypeError(project.id)
    return project


def merge_rosters(one: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    """Return the union of two stored rosters, with the newer entry for a project in both."""
    rosters = (get_roster_projects({ROSTER: stored}) for stored in (one, other))
    entries = (item for roster in rosters for item in roster.items())
    ordered = sorted(entries, key=lambda item: (item[0], item[1].as_of, repr(item[1])))
    return {domain: project.to_json() for domain, project in ordered}


def find_project_domain(address: str, domains: Collection[str]) -> str | None:
    """Return which of `domains` has the list `address`: `tide-dev@ocean` tries `tide`, `ocean`."""
    prefix, host = split_list_address(address)
    candidates = (prefix, host.removesuffix(APACHE_SUFFIX)) if host.endswith(APACHE_SUFFIX) else ()
    return next((domain for domain in candidates if domain in domains), None)


def find_list_projects(
    lists: Iterable[str], roster: Mapping[str, RosterProject]
) -> list[RosterProject]:
    """Return the project of each of `lists` that has one in `roster`."""
    return [roster[domain] for address in lists if (domain := find_project_domain(address, roster))]


class CommitteeIndex:
    """Maps PMC members to people. Get it with `context.get_cached(CommitteeIndex)`."""

    def __init__(self, context: BuildContext) -> None:
        self.projects = get_roster_projects(context.settings)
        fields = PeopleRow.person_id, PeopleRow.addresses
        people = context.select(PEOPLE, *fields) if self.projects else ()
        by_address = {address: id for id, addresses in people for address in addresses}
        accounts = {id for address, id in by_address.items() if address.endswith("@apache.org")}
        self._people: dict[PmcMember, str] = {}
        self._members: dict[tuple[str, str], PmcMember] = {}
        for domain, project in self.projects.items():
            for member in project.members:
                # A full name matches if exactly one person has it and has no other ASF account.
                named = context.get_cached(PersonNameIndex).find_person_id(member.name, ())
                only = None if named in accounts else named
                if person := by_address.get(f"{member.id}@apache.org", only):
                    self._people[member], self._members[domain, person] = person, member

    def get_person_id(self, member: PmcMember) -> str | None:
        return self._people.get(member)

    def was_member(self, person_id: str | None, lists: Iterable[str], at: datetime | None) -> bool:
        """Return whether the roster has `person_id` on the PMC of one of `lists` at time `at`.

        False is inconclusive, because the roster omits former members.
        """
        domains = (find_project_domain(address, self.projects) or "" for address in lists)
        members = (self._members.get((domain, person_id or "")) for domain in domains)
        return any(m and m.joined and at and m.joined <= at.date() for m in members)
