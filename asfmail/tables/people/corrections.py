"""Application of the settings `aliases` and `apart` to the identities."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from asfmail.facts.identities import COMMITTER_SERVICES, Identity, is_address, normalize_address
from asfmail.facts.names import normalize_full_name
from asfmail.tables.people.joining import IdentityGroups

ALIASES, APART = "aliases", "apart"
"""The settings keys. Each value is a list of pairs of entries."""
_SERVICES = ("github", *COMMITTER_SERVICES)
_MAX_ENTRIES_IN_WARNING = 20


class AliasEntry(NamedTuple):
    """`Ann Lee`, `ann@example.org`, `Ann Lee <ann@example.org>` or `github:alee`."""

    name: str = ""
    address: str = ""
    login: str = ""

    @classmethod
    def parse(cls, text: str) -> AliasEntry:
        text = text.strip()
        name, bracket, address = text.removesuffix(">").rpartition("<")
        if bracket and text.endswith(">"):
            if address.strip():
                return cls(name.strip(), normalize_address(address))
            text = name.strip()  # a .mailmap needs the brackets even after a name or a login
        if is_address(text):
            return cls(address=normalize_address(text))
        service, colon, _ = text.partition(":")
        return cls(login=text.lower()) if colon and service in _SERVICES else cls(text)

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name and self.address else "".join(self)

    @property
    def precision(self) -> int:
        return bool(self.name) + 2 * bool(self.address or self.login)


class AliasEntryIndex:
    """An index of the identities by the entries that match them."""

    def __init__(self, identities: Iterable[Identity]) -> None:
        self._matches: dict[AliasEntry, set[int]] = defaultdict(set)
        for index, identity in enumerate(identities):
            for entry in _iter_matching_entries(identity):
                self._matches[entry].add(index)

    def find_matches(self, entry: AliasEntry) -> set[int]:
        return self._matches.get(_normalize_entry(entry), set())

    def matches_only(self, text: str, members: set[int], *, is_target: bool) -> bool:
        """Return whether the `aliases` entry `text` matches some of `members` and nothing else.

        A target also matches every identity with its address or its full name.
        """
        entry = AliasEntry.parse(text)
        parts = [entry]
        if is_target:
            full_name = entry.name if normalize_full_name(entry.name) else ""
            parts += [entry._replace(name=""), AliasEntry(full_name)]
        matches = (self.find_matches(part) for part in parts if any(part))
        return bool(any(entry) and self.find_matches(entry)) and all(m <= members for m in matches)


class IdentityCorrections:
    """Applies `aliases` and `apart`, and records the entries that have no effect."""

    def __init__(self, settings: Mapping[str, Any], identities: Sequence[Identity]) -> None:
        self._aliases: list[list[str]] = settings.get(ALIASES, [])
        self._apart: list[list[str]] = settings.get(APART, [])
        entry_index = AliasEntryIndex(identities if self._aliases or self._apart else ())
        self._find_matches = entry_index.find_matches
        self.names: dict[int, str] = {}
        """The name that an alias assigns, by identity index."""
        self._unused: dict[tuple[str, str], list[str]] = defaultdict(list)

    def find_shared_addresses(self) -> set[str]:
        """Return the addresses that aliases map to different people, depending on the name."""
        targets = defaultdict(set)
        for alias, target in self._aliases:
            if (entry := AliasEntry.parse(alias)).name and entry.address:
                targets[entry.address].add(AliasEntry.parse(target).name or target)
        return {address for address, names in targets.items() if len(names) > 1}

    def apply(self, groups: IdentityGroups) -> None:
        for pair in self._apart:
            self._apply_apart_pair(pair, groups)
        by_target: dict[str, set[int]] = defaultdict(set)
        for alias, text in self._aliases:
            by_target[text] |= (members := self._find_matches(AliasEntry.parse(alias)))
            if not members:
                self._unused[ALIASES, "no identity matches"].append(repr(alias))
        shared, named = self.find_shared_addresses(), defaultdict[str, set[int]](set)
        for text, members in by_target.items():
            target = AliasEntry.parse(text)
            by_address = target.address and target.address not in shared
            members |= self._find_matches(target._replace(name="") if by_address else target)
            if not groups.join(members, f"alias: {text}"):
                self._unused[ALIASES, "apart forbids joining the aliases of"].append(repr(text))
            elif target.name and members:
                self.names.update(dict.fromkeys(members, target.name))
                named[target.name] |= members
        for name, members in named.items():  # an assigned name joins like a printed name
            namesakes = self._find_matches(AliasEntry(name)) if normalize_full_name(name) else set()
            groups.join(members | namesakes, f"alias: {name}")

    def iter_warnings(self, setting_keys: Iterable[str]) -> Iterator[str]:
        """Yield warnings about the entries under `setting_keys` that had no effect."""
        for (setting, problem), unused in self._unused.items():
            if setting in setting_keys:
                entries = list(dict.fromkeys(unused))
                omitted = len(entries) - _MAX_ENTRIES_IN_WARNING
                rest = f" and {omitted:,} more" if omitted > 0 else ""
                yield f"{setting}: {problem} {', '.join(entries[:_MAX_ENTRIES_IN_WARNING])}{rest}"

    def _apply_apart_pair(self, pair: list[str], groups: IdentityGroups) -> None:
        """Separate `pair`. An identity that matches both entries belongs to the more precise."""
        vague, precise = sorted(map(AliasEntry.parse, pair), key=lambda entry: entry.precision)
        left, right = self._find_matches(vague), self._find_matches(precise)
        if unmatched := [text for text in pair if not self._find_matches(AliasEntry.parse(text))]:
            self._unused[APART, "no identity matches"] += map(repr, unmatched)
        elif left <= right or (vague.precision == precise.precision and left & right):
            self._unused[APART, "one identity matches both entries of"].append(repr(tuple(pair)))
        else:
            groups.add_apart_pair(left - right, right)


def _normalize_entry(entry: AliasEntry) -> AliasEntry:
    """Return the lookup key of `entry`. A single word without an address keeps its case."""
    word = entry.name.casefold() if entry.address else entry.name
    return entry._replace(name=normalize_full_name(entry.name) or word)


def _iter_matching_entries(identity: Identity) -> Iterator[AliasEntry]:
    yield _normalize_entry(AliasEntry.parse(identity.name))
    if identity.address:
        yield AliasEntry(address=identity.address)
        yield _normalize_entry(AliasEntry(identity.name, identity.address))
    if identity.login:
        yield AliasEntry(login=f"{identity.service}:{identity.login}")
