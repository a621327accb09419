"""The rules that join identities into people, in order of reliability.

An identity is referenced by its index. Each rule looks up keys, and none compares all pairs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

lazy import numpy as np

from asfmail.engine.disjoint_set import DisjointSet
from asfmail.facts.identities import RELAYED
from asfmail.facts.names import fold_text, get_name_variants, strip_initials
from asfmail.tables.people.match_keys import MatchKeys, build_inverted_index, get_long_words

type PullAuthorIndices = tuple[int, int, bool]
"""The indices of a pull request's opener and commit author, and whether it has no other author."""


class IdentityGroups:
    """Disjoint sets of `count` identities that record evidence and never join an `apart` pair."""

    def __init__(self, count: int) -> None:
        self._count, self._sets = count, DisjointSet(count)
        self._sides: dict[int, set[tuple[int, bool]]] = {}
        """For each root, the `apart` pairs that it is in, each with its side."""
        self._pair_count = 0
        self._evidence: list[tuple[int, str]] = []

    def find_root(self, member: int) -> int:
        return self._sets.find_root(member)

    def add_apart_pair(self, left: Iterable[int], right: Iterable[int]) -> None:
        """Forbid joining `left` with `right`. Must be called before any join."""
        self._pair_count += 1
        for side, members in ((False, left), (True, right)):
            for member in members:
                self._sides.setdefault(member, set()).add((self._pair_count, side))

    def is_join_forbidden(self, one: int, other: int) -> bool:
        """Return whether joining `one` and `other` would join an `apart` pair."""
        left, right = (self._sides.get(self.find_root(member), set()) for member in (one, other))
        return any((pair, not side) in right for pair, side in left)

    def join(self, members: Iterable[int], evidence: str) -> bool:
        """Join `members`, and return False if that would join an `apart` pair.

        In that case, only members that are on the same sides of the same pairs are joined.
        """
        roots = sorted({self.find_root(member) for member in members})
        sides = {side for root in roots for side in self._sides.get(root, ())}
        if not any((pair, not side) in sides for pair, side in sides):
            self._merge_roots(roots, sides, evidence)
            return True
        roots_by_sides = defaultdict(list)
        for root in roots:
            if root in self._sides:
                roots_by_sides[frozenset(self._sides[root])].append(root)
        for shared_sides, same_roots in roots_by_sides.items():
            self._merge_roots(same_roots, set(shared_sides), evidence)
        return False

    def _merge_roots(self, roots: list[int], sides: set[tuple[int, bool]], evidence: str) -> None:
        """Merge the sorted `roots` into the first of them."""
        for root in roots[1:]:
            self._sides.pop(root, None)
        if sides:
            self._sides[roots[0]] = sides
        if len(roots) > 1:
            self._sets.union_pairs(np.array(roots[1:]), np.full(len(roots) - 1, roots[0]))
            self._evidence.append((roots[0], evidence))

    def iter_groups(self) -> Iterator[tuple[list[int], list[str]]]:
        """Yield the members and the evidence of each group."""
        members, evidence = defaultdict(list), defaultdict(list)
        for member, root in enumerate(self._sets.find_roots(np.arange(self._count)).tolist()):
            members[root].append(member)
        for member, text in self._evidence:
            evidence[self.find_root(member)].append(text)
        for root, group in members.items():
            yield group, evidence.get(root, [])


def join_identities(
    keys: Sequence[MatchKeys], pulls: Sequence[PullAuthorIndices], groups: IdentityGroups
) -> None:
    for address, members in _find_shared_keys(keys, lambda key: [key.address]):
        is_relayed = any(keys[member].identity.service == RELAYED for member in members)
        groups.join(members, f"{'cc' if is_relayed else 'address'}: {address}")
    for committer, members in _find_shared_keys(keys, lambda key: [key.committer]):
        groups.join(members, f"committer id: {committer}")
    for login, members in _find_shared_keys(keys, lambda key: [key.github]):
        is_noreply = any(keys[member].address for member in members)
        groups.join(members, f"{'noreply address' if is_noreply else 'login'}: {login}")
    for opener, author, _ in pulls:
        if _matches_author(keys[opener].identity.login, keys[author]):
            groups.join((opener, author), f"pull request: {keys[opener].github}")
    _join_names(keys, groups)
    _join_apache_logins(keys, groups)
    if pulls:
        _join_sole_authors(keys, pulls, groups)


def _find_shared_keys(
    keys: Sequence[MatchKeys], get_keys: Callable[[MatchKeys], Iterable[str | None]]
) -> list[tuple[str, list[int]]]:
    """Return each key that several identities have, with their indices."""
    members = build_inverted_index(map(get_keys, keys))
    return sorted(item for item in members.items() if len(item[1]) > 1)


def _join_names(keys: Sequence[MatchKeys], groups: IdentityGroups) -> None:
    def join_namesakes(members: list[int], evidence: str) -> None:
        # A person has one ASF id. A git author's address is unverified, so it is ignored.
        writers = (member for member in members if keys[member].identity.service != "git")
        if len({groups.find_root(member) for member in writers if keys[member].committer}) < 2:
            groups.join(members, evidence)

    for name, members in _find_shared_keys(keys, _get_name_spellings):
        owners = {groups.find_root(member) for member in members if keys[member].address}
        if len(owners) < 2 or not _is_abbreviated(name):
            join_namesakes(members, f"name: {name}")
    middles = _collect_middle_initials(keys)
    stripped_names = _find_shared_keys(keys, lambda key: [key.name and strip_initials(key.name)])
    for name, members in stripped_names:
        with_initials = {groups.find_root(index) for index in members if keys[index].name != name}
        if len(with_initials) == 1 and len(middles[name]) < 2:
            join_namesakes(members, f"middle initial: {name}")


def _get_name_spellings(keys: MatchKeys) -> Iterable[str | None]:
    printed = keys.identity.name
    others = set() if printed.isascii() else get_name_variants(printed)
    return others if keys.name in others else [keys.name]


def _is_abbreviated(name: str) -> bool:
    """Return whether `name` has at most one word that is not an initial, as in `Alex K`."""
    return name.isascii() and len(get_long_words(name)) < 2


def _collect_middle_initials(keys: Sequence[MatchKeys]) -> defaultdict[str, set[str]]:
    """Map `ann lee` to the `b` of `Ann B. Lee` and the `c` of `Ann Clare Lee`."""
    initials = defaultdict(set)
    for key in keys:
        if key.name and key.name.count(" ") > 1:
            first, middle, *_, last = key.name.split()
            initials[f"{first} {last}"].add(middle[0])
    return initials


def _join_apache_logins(keys: Sequence[MatchKeys], groups: IdentityGroups) -> None:
    """Join a GitHub login with the same apache.org user name, unless that has another login."""
    has_login = {groups.find_root(index) for index, key in enumerate(keys) if key.github}
    logins = {key.github: index for index, key in enumerate(keys) if key.github}
    owners = {
        key.committer: index
        for index, key in enumerate(keys)
        if key.address == f"{key.committer}@apache.org" and groups.find_root(index) not in has_login
    }
    names = _collect_name_words(keys, groups)
    indices = *logins.values(), *owners.values()
    words = {index: names[groups.find_root(index)] for index in indices}
    for login, owner in owners.items():
        if login in logins:
            left, right = words[logins[login]], words[owner]
            if not left or not right or left & right:
                groups.join((logins[login], owner), f"apache.org address: {login}")


def _join_sole_authors(
    keys: Sequence[MatchKeys], pulls: Sequence[PullAuthorIndices], groups: IdentityGroups
) -> None:
    """Join a login that has no address with the sole commit author of its pull requests.

    A pull request can contain another person's commits, so the match must be unique on both sides.
    """
    has_login = {groups.find_root(index) for index, key in enumerate(keys) if key.github}
    is_known = {groups.find_root(index) for index, key in enumerate(keys) if key.address}
    authors, openers = defaultdict(set), defaultdict(set)
    for opener, author, is_sole in pulls:
        if is_sole and (keys[author].name or keys[author].address):
            authors[opener].add(groups.find_root(author))
            openers[groups.find_root(author)].add(groups.find_root(opener))
    joins = [
        (opener, author)
        for opener, (author, *others) in authors.items()
        if not others
        and len(openers[author]) == 1
        and author not in has_login
        and groups.find_root(opener) not in is_known
    ]
    for opener, author in joins:
        groups.join((opener, author), f"pull request: {keys[opener].github}")


def _collect_name_words(
    keys: Sequence[MatchKeys], groups: IdentityGroups
) -> defaultdict[int, set[str]]:
    """Return the words of each group's full names, by the group's root."""
    words = defaultdict(set)
    for index, key in enumerate(keys):
        if key.name:
            words[groups.find_root(index)].update(key.name.split())
    return words


def _matches_author(login: str, author: MatchKeys) -> bool:
    """Return whether `login` spells the name or address of `author`: `alee7` for Ann Lee."""
    forms = [author.identity.name, (author.address or "").partition("@")[0]]
    if author.name:
        first, *_, last = author.name.split()
        forms += [first + last, last + first, first[0] + last]
    letters = _extract_letters(login)
    return len(letters) > 2 and letters in map(_extract_letters, forms)


def _extract_letters(text: str) -> str:
    return "".join(filter(str.isalpha, fold_text(text)))
