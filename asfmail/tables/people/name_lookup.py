"""Lookup of a `person_id` by a name in a mail's text or in a JIRA field."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from asfmail.engine.context import BuildContext
from asfmail.facts.identities import Identity, build_jira_identity
from asfmail.facts.names import fold_text
from asfmail.tables.people.corrections import IdentityCorrections
from asfmail.tables.people.joining import IdentityGroups, join_identities
from asfmail.tables.people.match_keys import build_match_keys, get_name_keys
from asfmail.tables.people.table import PEOPLE, PeopleRow, get_person_ids


class PersonNameIndex:
    """An index of people by name. Get it with `context.get_cached(PersonNameIndex)`."""

    def __init__(self, context: BuildContext) -> None:
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_first_name: dict[str, set[str]] = defaultdict(set)
        for person_id, names in context.select(PEOPLE, PeopleRow.person_id, PeopleRow.names):
            for name in names:
                keys = get_name_keys(name)
                for key in keys:
                    self._by_name[key].add(person_id)
                for key in keys or {fold_text(name)}:
                    self._by_first_name[key.partition(" ")[0]].add(person_id)

    def find_person_id(self, name: str, writers: Collection[str]) -> str | None:
        """Return the only person with the full name, or the only writer with the first name."""
        if keys := get_name_keys(name):
            matches = {person for key in keys for person in self._by_name.get(key, ())}
        else:
            matches = self._by_first_name.get(fold_text(name), set()).intersection(writers)
        return matches.pop() if len(matches) == 1 else None


def resolve_jira_names(context: BuildContext, names: Iterable[str]) -> dict[str, str]:
    """Return the `person_id` of each of `names` that matches exactly one row of `people`."""
    known = context.get_cached_untracked(get_person_ids)
    identities = {name: text for name in names if (text := build_jira_identity(name))}
    unseen = sorted({text for text in identities.values() if text not in known})
    joined = dict(_match_unseen_identities(unseen, known, context.settings)) if unseen else {}
    ids = {name: known.get(text) or joined.get(text) for name, text in identities.items()}
    return {name: id for name, id in ids.items() if id}


def _match_unseen_identities(
    unseen: list[str], known: Mapping[str, str], settings: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    """Yield each `unseen` identity with the `person_id` that the join rules give it, if unique.

    These joins are separate from those of `people`, so that a name in a field changes no person.
    """
    texts = [*unseen, *sorted(known)]
    identities = list(map(Identity.deserialize, texts))
    corrections, groups = IdentityCorrections(settings, identities), IdentityGroups(len(texts))
    corrections.apply(groups)
    join_identities(build_match_keys(identities, corrections.find_shared_addresses()), [], groups)
    for members, _ in groups.iter_groups():
        ids = {known[texts[index]] for index in members if index >= len(unseen)}
        if len(ids) == 1:
            yield from ((texts[index], min(ids)) for index in members if index < len(unseen))
