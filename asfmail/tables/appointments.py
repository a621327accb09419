"""The table `appointments`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.engine.definitions import define_row_table
from asfmail.engine.projection import MailIndex, PersonFields, select_row
from asfmail.engine.table import match_any
from asfmail.facts.appointments import AppointmentFact
from asfmail.facts.mail import MailFact
from asfmail.facts.names import fold_text
from asfmail.storage.redaction import Kept, ListAddress, Replaced
from asfmail.tables.people.match_keys import get_name_keys, has_same_initial_and_surname
from asfmail.tables.people.name_lookup import PersonNameIndex
from asfmail.tables.roster import (
    CommitteeIndex,
    PmcMember,
    RosterProject,
    find_list_projects,
    find_project_domain,
)
from asfmail.utils.list_addresses import SHARED_HOSTS, split_list_address

_REPEAT_WINDOW = timedelta(days=365)
_FIRST_NAME_WINDOW = timedelta(days=60)
_MAX_COMPARED_ROWS = 20
"""The number of earlier rows per person or name word that a row is compared with."""
_ROSTER_WINDOW = timedelta(days=183)
"""The roster dates a podling's members by its graduation, which may be months after their vote."""


class AppointmentRow(NamedTuple):
    """A new committer, PMC member or chair, in time order. Two roles at once are two rows."""

    id: Replaced[str | None]
    """That of the first mail that announces it. Null for a row that only the roster gives."""
    date: Kept[datetime | None]
    """That of the mail, or the start of the roster's day of joining in UTC."""
    name: Replaced[str]
    """As the mail or the roster prints it. A mail may give only a first name."""
    person_id: Replaced[str | None]
    """Null unless exactly one person fits the name."""
    role: Kept[str]
    """`committer`, `pmc` or `chair`. A member of a podling's PPMC is `pmc`."""
    evidence: Kept[str]
    """`announcement` or `roster`."""
    lists: ListAddress[tuple[str, ...]]
    """The lists that had the mail. For a row of the roster, the archive's lists of its project."""
    joined: Kept[datetime | None] = None
    """For a PMC member whom the roster has, the start of its day of joining."""


def _build_rows(context: BuildContext) -> Iterator[AppointmentRow]:
    committees = context.get_cached(CommitteeIndex)
    rows: list[AppointmentRow] = []
    indices: defaultdict[str, list[int]] = defaultdict(list)
    for row in _iter_announced_rows(context, committees.projects):
        keys = [f"{row.role} {term}" for term in (row.person_id, *_split_person_name(row)) if term]
        recent = sorted({index for key in keys for index in indices[key][-_MAX_COMPARED_ROWS:]})
        index = next((i for i in recent if _is_repeated_announcement(row, rows[i])), len(rows))
        if index == len(rows):
            rows.append(row)
        else:
            first = rows[index]
            keeps_name = get_name_keys(first.name) or not get_name_keys(row.name)
            name = first.name if keeps_name else row.name
            rows[index] = first._replace(name=name, person_id=first.person_id or row.person_id)
        for key in keys:
            indices[key].append(index)
    return _merge_roster_rows(context, committees, rows)


def _iter_announced_rows(
    context: BuildContext, projects: Mapping[str, RosterProject]
) -> Iterator[AppointmentRow]:
    """Yield a row for each appointment that a mail announces for its list's project."""
    fields = MailFact.id, MailFact.date, MailIndex.lists, MailIndex.thread
    facts = list(context.iter_facts(AppointmentFact, *fields, select_row(AppointmentFact)))
    writers: defaultdict[str, set[str]] = defaultdict(set)
    if threads := {thread for *_, thread, fact in facts if not get_name_keys(fact.name)}:
        where = match_any(MailFact.kind, "other")
        sender_fields = MailIndex.thread, PersonFields.person_id
        for thread, writer in context.iter_unordered(MailFact, *sender_fields, where=where):
            if writer and thread in threads:
                writers[thread].add(writer)
    for id, date, lists, thread, fact in facts:
        names = _get_project_names(lists, projects)
        is_project_name = _normalize_project_name(fact.name) in names
        if _is_own_project(fact.projects, names) and not is_project_name:
            name_index = context.get_cached(PersonNameIndex)
            person_id = name_index.find_person_id(fact.name, writers[thread])
            yield AppointmentRow(id, date, fact.name, person_id, fact.role, "announcement", lists)


def _get_project_names(lists: tuple[str, ...], roster: Mapping[str, RosterProject]) -> set[str]:
    """Return the names of the projects of `lists`, in lower case and without spaces."""
    names: set[str] = set()
    for prefix, host in map(split_list_address, lists):
        names.update(prefix.split("-") if prefix else ())
        names.add(_normalize_project_name(host.partition(".")[0]))
    for project in find_list_projects(lists, roster):
        names.update([project.id, _normalize_project_name(project.name.removeprefix("Apache "))])
    return names


def _is_own_project(named: tuple[str, ...], list_projects: set[str]) -> bool:
    """Return whether the announcement's `named` projects are empty or among `list_projects`."""
    if not named or not list_projects:
        return True
    return any(not list_projects.isdisjoint(_derive_short_names(project)) for project in named)


def _derive_short_names(project: str) -> set[str]:
    """Return the forms of `project` in an address: `Tide Pump` gives `tidepump`, `tide`, `tp`."""
    capitals = "".join(filter(str.isupper, project))
    return set(map(_normalize_project_name, [project, capitals, *project.split()]))


def _normalize_project_name(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _is_repeated_announcement(row: AppointmentRow, first: AppointmentRow) -> bool:
    if row.role != first.role or not _is_within_window(row, first, _REPEAT_WINDOW):
        return False
    left, right = _get_project_hosts(row.lists), _get_project_hosts(first.lists)
    return not (left and right and left.isdisjoint(right)) and _is_same_person(row, first)


def _get_project_hosts(lists: Iterable[str]) -> set[str]:
    return {host for _, host in map(split_list_address, lists)} - SHARED_HOSTS


def _is_within_window(one: AppointmentRow, other: AppointmentRow, window: timedelta) -> bool:
    return not (one.date and other.date) or abs(one.date - other.date) <= window


def _is_same_person(one: AppointmentRow, other: AppointmentRow) -> bool:
    if one.person_id and one.person_id == other.person_id:
        return True
    keys, other_keys = get_name_keys(one.name), get_name_keys(other.name)
    words, other_words = _split_person_name(one), _split_person_name(other)
    if keys and other_keys:
        return not keys.isdisjoint(other_keys) or words == other_words[::-1]
    if one.person_id and other.person_id:
        return False
    return words[:1] == other_words[:1] and _is_within_window(one, other, _FIRST_NAME_WINDOW)


def _split_person_name(row: AppointmentRow) -> list[str]:
    return fold_text(row.name).split() or [""]


def _merge_roster_rows(
    context: BuildContext, committees: CommitteeIndex, announced: list[AppointmentRow]
) -> Iterator[AppointmentRow]:
    """Yield the `announced` rows, and a row for each dated PMC member that matches none of them."""
    projects = committees.projects
    seen = context.iter_unordered(MailFact, MailIndex.lists) if projects else ()
    addresses = sorted({address for (lists,) in set(seen) for address in lists})
    for domain, project in projects.items():
        lists = tuple(item for item in addresses if find_project_domain(item, projects) == domain)
        dated_members = (member for member in project.members if lists and member.joined)
        rows = [_build_roster_row(member, committees, lists) for member in dated_members]
        matched = set()
        for index, row in enumerate(announced):
            is_own = row.role == "pmc" and (not row.lists or set(row.lists) & set(lists))
            if is_own and (member := _find_roster_row(row, rows)):
                announced[index] = row._replace(joined=member.joined)
                matched.add(member)
        yield from (row for row in rows if row not in matched)
    yield from announced


def _build_roster_row(
    member: PmcMember, committees: CommitteeIndex, lists: tuple[str, ...]
) -> AppointmentRow:
    day = datetime.combine(member.joined, time(), UTC) if member.joined else None
    person_id = committees.get_person_id(member)
    return AppointmentRow(None, day, member.name, person_id, "pmc", "roster", lists, joined=day)


def _find_roster_row(
    announced: AppointmentRow, members: list[AppointmentRow]
) -> AppointmentRow | None:
    """Return the row of `members` that matches `announced`.

    The roster may have `Thomas` for the mail's `Tom`, so the same surname and first initial suffice
    if only one member in the time window has them.
    """
    near = [row for row in members if _is_within_window(row, announced, _ROSTER_WINDOW)]
    words = _split_person_name(announced)
    matches = [row for row in near if _is_same_person(row, announced)]
    if not matches and len(words) > 1:
        matches = [
            row for row in near if has_same_initial_and_surname(_split_person_name(row), words)
        ]
    return matches[0] if len(matches) == 1 else None


APPOINTMENTS = define_row_table(
    "appointments",
    AppointmentRow,
    _build_rows,
    AppointmentRow.date,
    AppointmentRow.name,
    AppointmentRow.role,
)
