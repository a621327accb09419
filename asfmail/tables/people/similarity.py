"""Alias candidates: pairs of people with evidence of being one that is too weak to join them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from itertools import chain, combinations, product, starmap
from typing import NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.facts.identities import Identity, is_address, is_role_address
from asfmail.facts.names import fold_text, get_name_variants
from asfmail.tables.people.corrections import AliasEntry, AliasEntryIndex
from asfmail.tables.people.match_keys import (
    MatchKeys,
    build_inverted_index,
    get_long_words,
    has_same_initial_and_surname,
)
from asfmail.tables.people.table import PEOPLE, PeopleRow, join_people
from asfmail.utils.patterns import pattern

_MAX_PEOPLE_PER_KEY = 4
"""A key that more people share is no evidence, and skipping it keeps the time linear."""
_MAX_NAMES_PER_SURNAME = 50
"""The limit on the names with one surname and first initial that are compared pairwise."""
_MIN_HANDLE_LENGTH = 4
_MIN_FIRST_NAME_LENGTH = 5
"""Shorter first names are too common to be evidence on their own."""
# Local parts that people use at their own domain to filter mail
_GENERIC_HANDLE = pattern(
    r"apache(?:org)?|github|jira|code|devel|hello|e?mail|(?:no)?spam|news|java|work|home|public|test"
)
_NICKNAMES = {
    "andy": "andrew", "bill": "william", "bob": "robert", "chuck": "charles", "dave": "david",
    "dick": "richard", "ed": "edward", "jake": "jacob", "jim": "james", "joe": "joseph",
    "kate": "katherine", "larry": "lawrence", "liz": "elizabeth", "mike": "michael",
    "nate": "nathan", "nick": "nicholas", "rick": "richard", "steve": "stephen",
    "steven": "stephen", "ted": "edward", "tom": "thomas", "tony": "anthony",
}  # fmt: skip
"""Common nicknames that `_is_short_form` cannot detect from their letters."""
# Characters that a .mailmap line cannot contain in a name or an address
_UNWRITABLE = pattern(r"[<>#\p{C}\p{Zl}\p{Zp}]")


class SimilarityKind(IntEnum):
    """The kinds of similarity, strongest first."""

    SAME_NAME = auto()
    WHOLE_NAME = auto()
    SAME_HANDLE = auto()
    INITIAL_AND_SURNAME = auto()
    SHORTENED_NAME = auto()
    FIRST_NAME_AND_INITIAL = auto()
    SURNAME = auto()
    FIRST_NAME = auto()


_HANDLE_PHRASES = {
    SimilarityKind.WHOLE_NAME: "spells",
    SimilarityKind.INITIAL_AND_SURNAME: "has the initial and the surname of",
    SimilarityKind.FIRST_NAME_AND_INITIAL: "has one name and an initial of",
    SimilarityKind.SURNAME: "has the surname of",
    SimilarityKind.FIRST_NAME: "has the first name of",
}


class Similarity(NamedTuple):
    """Evidence that the people at the indices `one` and `other` are the same person."""

    strength: SimilarityKind
    one: int
    other: int
    evidence: str


class PersonFeatures(NamedTuple):
    """The keys by which a person is compared, each mapped to its description."""

    names: dict[str, str]
    """Normalized full names."""
    handles: dict[str, str]
    """The alphanumeric characters of logins, address local parts and one-word names."""

    @classmethod
    def from_match_keys(cls, identities: Iterable[MatchKeys]) -> PersonFeatures:
        names: dict[str, str] = {}
        handles: dict[str, str] = {}
        for keys in identities:
            printed = keys.identity.name
            for name in sorted({keys.name, *get_name_variants(printed)} if keys.name else ()):
                names.setdefault(name, printed)
            for handle, text in _iter_handles(keys):
                handles.setdefault("".join(filter(str.isalnum, fold_text(handle))), text)
        return cls(names, {key: text for key, text in handles.items() if _is_handle(key)})


def find_similarities(people: Sequence[PersonFeatures]) -> Iterator[Similarity]:
    yield from _match_same_names(people)
    yield from _match_shortened_names(people)
    derived_handles = (chain(*map(_derive_handles, person.names)) for person in people)
    by_handle = build_inverted_index(derived_handles)
    yield from _match_same_handles(people, by_handle)
    yield from _match_handles_to_names(people, by_handle)


def _iter_handles(keys: MatchKeys) -> Iterator[tuple[str, str]]:
    identity = keys.identity
    if login := keys.github or identity.login:
        yield login, f"the login {login}"
    if keys.address and not keys.github and not is_role_address(keys.address):
        yield keys.address.partition("@")[0].partition("+")[0], f"the address {keys.address}"
    if " " not in identity.name and not is_address(identity.name):
        yield identity.name, f"the name {identity.name}"


def _is_handle(key: str) -> bool:
    is_long_enough = len(key) >= _MIN_HANDLE_LENGTH
    return is_long_enough and not key.isdigit() and not _GENERIC_HANDLE.fullmatch(key)


def _iter_index_pairs(index: dict[str, list[int]]) -> Iterator[tuple[str, int, int]]:
    for key, indices in index.items():
        if len(indices) <= _MAX_PEOPLE_PER_KEY:
            yield from ((key, *pair) for pair in combinations(indices, 2))


def _match_same_names(people: Sequence[PersonFeatures]) -> Iterator[Similarity]:
    """Match `Li Xiao Ming`, `Xiao Ming Li` and `Xiaoming Li`, or two committers with one name."""
    printed = [
        {key: text for name, text in person.names.items() for key in _list_name_rotations(name)}
        for person in people
    ]
    for key, one, other in _iter_index_pairs(build_inverted_index(printed)):
        left, right = printed[one][key], printed[other][key]
        evidence = f"both are called {left}" if left == right else f"{left} is a form of {right}"
        yield Similarity(SimilarityKind.SAME_NAME, one, other, evidence)


def _list_name_rotations(name: str) -> list[str]:
    """Return `name` without spaces, as is and rotated either way, or nothing for `Alex K`."""
    words = name.split()
    orders = (words, [words[-1], *words[:-1]], [*words[1:], words[0]])
    return ["".join(order) for order in orders] if len(get_long_words(name)) > 1 else []


def _match_shortened_names(people: Sequence[PersonFeatures]) -> Iterator[Similarity]:
    """Match `Chris Lee` with `Christopher Lee`, and `Ann Lee` with `Ann Clare Lee`."""
    by_surname: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for index, person in enumerate(people):
        for name in person.names:
            first, *others = name.split()
            for surname in dict.fromkeys((others[0], others[-1])):
                if len(surname) > 1:
                    by_surname[f"{_NICKNAMES.get(first, first)[0]} {surname}"].append((index, name))
    for names in by_surname.values():
        for pair in combinations(names, 2) if len(names) <= _MAX_NAMES_PER_SURNAME else ():
            (one, short), (other, long) = sorted(pair, key=lambda item: len(item[1]))
            if one != other and _is_short_form(short.split(), long.split()):
                text = f"{people[one].names[short]} may be short for {people[other].names[long]}"
                yield Similarity(SimilarityKind.SHORTENED_NAME, one, other, text)


def _is_short_form(short: list[str], long: list[str]) -> bool:
    """Return whether `short` omits words of `long`, or first-name letters as `Chas` does.

    Names such as `Li`, `Lin` and `Ling` differ by one or two letters and are not short forms.
    """
    first, full = short[0], long[0]
    letters = iter(full)
    is_start = full.startswith(first) or (full[:3] == first[:3] and full[-1] == first[-1])
    is_nickname = len(first) != 2 and len(full) - len(first) > 2 and is_start
    is_same = _NICKNAMES.get(first, first) == _NICKNAMES.get(full, full)
    return (
        (is_same or (is_nickname and all(letter in letters for letter in first)))
        and short != long
        and set(short[1:]) <= set(long[1:])
    )


def _match_same_handles(
    people: Sequence[PersonFeatures], by_handle: dict[str, list[int]]
) -> Iterator[Similarity]:
    """Match equal handles, except first names (`david`) and collisions of unrelated names."""
    owners = build_inverted_index(person.handles for person in people)
    for key, one, other in _iter_index_pairs(owners):
        left, right = people[one], people[other]
        is_first_name = any(
            name.split()[0] == key
            for index in by_handle.get(key, ())[:_MAX_PEOPLE_PER_KEY]
            for name in people[index].names
        )
        if not is_first_name and not _has_conflicting_names(left, right):
            evidence = f"{left.handles[key]} is like {right.handles[key]}"
            yield Similarity(SimilarityKind.SAME_HANDLE, one, other, evidence)


def _has_conflicting_names(one: PersonFeatures, other: PersonFeatures) -> bool:
    """Return whether both have full names, and no pair of those is compatible."""
    pairs = product(one.names, other.names)
    return bool(one.names and other.names) and not any(starmap(_is_compatible_name, pairs))


def _is_compatible_name(name: str, other: str) -> bool:
    """Return whether the surname and first initial match, or one has all words of the other."""
    words, others = name.split(), other.split()
    is_similar = has_same_initial_and_surname(words, others)
    return is_similar or set(words) <= set(others) or set(others) <= set(words)


def _derive_handles(name: str) -> dict[str, SimilarityKind]:
    """Return the handles that derive from `name`. For equal handles, the later kind applies."""
    first, *middle, last = name.split()
    initials = "".join(word[0] for word in (first, *middle))
    if len(first) == 1 or len(last) == 1:
        return {"".join((first, *middle, last)): SimilarityKind.FIRST_NAME_AND_INITIAL}
    initial_forms = first[0] + last, initials + last, last + first[0]
    full_forms = first + last, last + first, first + initials[1:] + last
    return {
        first: SimilarityKind.FIRST_NAME,
        last: SimilarityKind.SURNAME,
        first + last[0]: SimilarityKind.FIRST_NAME_AND_INITIAL,
        **dict.fromkeys(initial_forms, SimilarityKind.INITIAL_AND_SURNAME),
        **dict.fromkeys((*full_forms, *_list_name_rotations(name)), SimilarityKind.WHOLE_NAME),
    }


def _match_handles_to_names(
    people: Sequence[PersonFeatures], by_handle: dict[str, list[int]]
) -> Iterator[Similarity]:
    """Match a handle such as `annlee` to a name, and one such as `alee7` only if unambiguous."""
    for one, person in enumerate(people):
        for handle, text in person.handles.items():
            key = handle.strip("0123456789")
            owners = by_handle.get(key, ()) if _is_handle(key) else ()
            if len(owners) > _MAX_PEOPLE_PER_KEY:
                continue
            for other in owners:
                if other == one or _has_conflicting_names(person, people[other]):
                    continue
                for name, printed in people[other].names.items():
                    strength = _derive_handles(name).get(key)
                    is_sole = len(owners) == 1 and not person.names
                    if strength is SimilarityKind.FIRST_NAME and len(key) < _MIN_FIRST_NAME_LENGTH:
                        continue
                    if strength and (strength is SimilarityKind.WHOLE_NAME or is_sole):
                        evidence = f"{text} {_HANDLE_PHRASES[strength]} {printed}"
                        yield Similarity(strength, one, other, evidence)


class CandidateRow(NamedTuple):
    """Two people who may be one."""

    alias: str
    target: str
    alias_person_id: str
    target_person_id: str
    alias_name: str
    target_name: str
    evidence: str


def find_alias_candidates(context: BuildContext) -> list[CandidateRow]:
    """Return the candidates, strongest first. Any subset of the rows is a valid mapping.

    No entry is the alias of two rows, or both an alias and a target. A pair with no usable entries
    left is omitted until the stronger pairs are joined or kept apart.
    """
    joined = context.get_cached(join_people)
    people, names = joined.people, dict(context.select(PEOPLE, PeopleRow.person_id, PeopleRow.name))
    features = [
        PersonFeatures.from_match_keys(joined.keys[member] for member in person.members)
        for person in people
    ]
    identities = [keys.identity for keys in joined.keys]
    index = AliasEntryIndex(identities)

    def rank_person(position: int) -> tuple[bool, int, int]:
        """Return a sort key. The person with the greater key is the target."""
        mails = sum(joined.statistics[member].mails for member in people[position].members)
        return bool(features[position].names), mails, -position

    def list_entries(position: int, is_target: bool) -> list[str]:
        person = people[position]
        person_identities = [identities[member] for member in person.members]
        name = names[person.id] if is_target and features[position].names else None
        members = set(person.members)
        texts = dict.fromkeys(_iter_candidate_entries(person_identities, name))
        return [text for text in texts if index.matches_only(text, members, is_target=is_target)]

    rows, aliases, targets = [], set[str](), set[str]()
    for pair, evidence in _describe_pairs(find_similarities(features)).items():
        if joined.groups.is_join_forbidden(*(people[member].members[0] for member in pair)):
            continue
        lower, higher = sorted(pair, key=rank_person)
        choices = (
            (alias, target, people[one].id, people[other].id)
            for one, other in ((lower, higher), (higher, lower))
            for alias, target in product(list_entries(one, False), list_entries(other, True))
            if alias not in aliases and alias not in targets and target not in aliases
        )
        if choice := next(choices, None):
            alias, target, one, other = choice
            aliases.add(alias)
            targets.add(target)
            rows.append(CandidateRow(*choice, names[one], names[other], evidence))
    return rows


def _describe_pairs(similarities: Iterator[Similarity]) -> dict[tuple[int, int], str]:
    """Return the evidence for each pair, one phrase per kind, strongest pair first."""
    by_pair: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
    for strength, one, other, evidence in sorted(similarities):
        by_pair[min(one, other), max(one, other)].setdefault(strength, evidence)
    pairs = sorted(by_pair, key=lambda pair: (min(by_pair[pair]), -len(by_pair[pair]), pair))
    return {pair: "; ".join(by_pair[pair].values()) for pair in pairs}


def _iter_candidate_entries(identities: Sequence[Identity], name: str | None) -> Iterator[str]:
    """Yield the entries that may identify a person, best first. `name` is the name to keep."""
    addresses = [item.address for item in identities if item.address]
    entries = [
        *(AliasEntry(name, address) for address in addresses if name),
        *(AliasEntry(login=f"{item.service}:{item.login}") for item in identities if item.login),
        *(AliasEntry(address=address) for address in addresses),
        *(AliasEntry(text) for text in (name, *(item.name for item in identities)) if text),
        *(AliasEntry(item.name, item.address) for item in identities if item.address),
    ]
    return (str(entry) for entry in entries if not _UNWRITABLE.search("".join(entry)))
