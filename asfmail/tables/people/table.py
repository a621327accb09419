"""The table `people`, and the `person_id` of each identity."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.engine.definitions import define_row_table
from asfmail.facts.identities import Identity, is_address
from asfmail.storage.redaction import Kept, LeftOut, Replaced
from asfmail.tables.people.corrections import IdentityCorrections
from asfmail.tables.people.joining import IdentityGroups, join_identities
from asfmail.tables.people.match_keys import (
    IdentityStatistics,
    MatchKeys,
    build_match_keys,
    collect_identity_statistics,
)

_MAX_DATETIME = datetime.max.replace(tzinfo=UTC)


class PeopleRow(NamedTuple):
    """A human, with all the identities that the mail ties together."""

    person_id: Replaced[str]
    """What the other tables call this person. Later mail changes it only by a new join."""
    name: Replaced[str]
    """The name to show. Two people may share it."""
    names: LeftOut[tuple[str, ...]]
    """Each name that the mail printed."""
    addresses: LeftOut[tuple[str, ...]]
    """In lower case, without `.invalid`. Relays and masked addresses are left out."""
    logins: LeftOut[tuple[str, ...]]
    """Each with its service, such as `github:alee`."""
    evidence: LeftOut[tuple[str, ...]]
    """What joined the identities, such as `name: ann lee`. Empty for a person who has one."""
    first_seen: Kept[datetime | None]
    """The first mail by this person or about a commit of theirs."""
    last_seen: Kept[datetime | None]
    """The last one."""
    mails: Kept[int]
    """The rows of `messages` with this `person_id`."""
    list_commands: Replaced[tuple[str, ...]]
    """The `id` of each of those that only asks to subscribe or unsubscribe."""


class _PersonGroup(NamedTuple):
    id: str
    members: list[int]
    """The indices of the identities, earliest first."""
    evidence: list[str]


class _JoinedIdentities(NamedTuple):
    """The result of joining. `texts`, `keys` and `statistics` have one item per identity."""

    texts: list[str]
    keys: list[MatchKeys]
    statistics: list[IdentityStatistics]
    people: list[_PersonGroup]
    corrections: IdentityCorrections
    groups: IdentityGroups


def get_person_ids(context: BuildContext) -> Mapping[str, str]:
    """Return the `person_id` of each identity."""
    joined = context.get_cached(join_people)
    return {joined.texts[index]: person.id for person in joined.people for index in person.members}


def list_unused_entry_warnings(context: BuildContext, setting_keys: Iterable[str]) -> list[str]:
    """Return warnings about the entries under `setting_keys` that had no effect."""
    return list(context.get_cached(join_people).corrections.iter_warnings(setting_keys))


def join_people(context: BuildContext) -> _JoinedIdentities:
    """Join the identities into people. Call it as `context.get_cached(join_people)`."""
    seen, pulls = collect_identity_statistics(context)
    texts = sorted(
        seen, key=lambda text: (seen[text].first or _MAX_DATETIME, _is_unseen(seen[text]), text)
    )
    indices = {text: number for number, text in enumerate(texts)}
    identities, statistics = list(map(Identity.deserialize, texts)), [seen[text] for text in texts]
    corrections = IdentityCorrections(context.settings, identities)
    groups = IdentityGroups(len(texts))
    keys = build_match_keys(identities, corrections.find_shared_addresses())
    corrections.apply(groups)
    authors = sorted((indices[opener], indices[author], sole) for opener, author, sole in pulls)
    join_identities(keys, authors, groups)
    people, used = [], set[str]()
    for members, evidence in groups.iter_groups():
        if not _is_unseen(statistics[members[0]]):
            anchor = _choose_id_key(keys[members[0]], texts[members[0]], used)
            id = hashlib.sha256(anchor.encode()).hexdigest()[:16]
            people.append(_PersonGroup(id, members, evidence))
    return _JoinedIdentities(texts, keys, statistics, people, corrections, groups)


def _is_unseen(statistics: IdentityStatistics) -> bool:
    return not statistics.mails and not statistics.commits


def _choose_id_key(first: MatchKeys, text: str, used: set[str]) -> str:
    """Return the key to hash for a `person_id`: the most general key of `first` not in `used`.

    People are processed in the order of their first mail, so later mail changes no earlier key.
    """
    keys = (first.name, first.address, first.github and f"github:{first.github}")
    id_key = next((key for key in keys if key and key not in used), text)
    used.add(id_key)
    return id_key


def _build_rows(context: BuildContext) -> Iterator[PeopleRow]:
    joined = context.get_cached(join_people)
    for person in joined.people:
        keys = [joined.keys[index] for index in person.members]
        seen = [joined.statistics[index] for index in person.members]
        assigned_names = filter(None, map(joined.corrections.names.get, person.members))
        yield PeopleRow(
            person_id=person.id,
            name=next(assigned_names, None) or _choose_display_name(keys, seen),
            names=_sort_distinct(key.identity.name for key in keys),
            addresses=_sort_distinct(key.address for key in keys),
            logins=_sort_distinct(login for key in keys for login in _iter_logins(key)),
            evidence=_sort_distinct(person.evidence),
            first_seen=seen[0].first,
            last_seen=max((counts.last for counts in seen if counts.last), default=None),
            mails=sum(counts.mails for counts in seen),
            list_commands=_sort_distinct(id for counts in seen for id in counts.list_commands),
        )


def _choose_display_name(keys: Sequence[MatchKeys], seen: Sequence[IdentityStatistics]) -> str:
    """Return the name to show: a full name, else a word, else an address; then the most used."""
    if len(keys) == 1:
        return keys[0].identity.name
    uses: dict[tuple[bool, bool, bool, str], int] = defaultdict(int)
    for key, counts in zip(keys, seen, strict=True):
        name = key.identity.name
        uses[not key.name, is_address(name), "," in name, name] += counts.mails + counts.commits
    return min((*form[:3], -count, form[3]) for form, count in uses.items())[-1]


def _iter_logins(keys: MatchKeys) -> Iterator[str]:
    if keys.github:
        yield f"github:{keys.github}"
    if keys.identity.login:
        yield f"{keys.identity.service}:{keys.identity.login}"


def _sort_distinct(values: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(sorted(set(filter(None, values))))


PEOPLE = define_row_table("people", PeopleRow, _build_rows, PeopleRow.name, PeopleRow.person_id)
