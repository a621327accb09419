"""Disjoint sets, which give the connected components of a graph."""

from collections.abc import Hashable, Iterable

lazy import numpy as np

lazy from asfmail.facts.columns import Codes


class DisjointSet:
    """A union-find structure over `range(count)`. The root of a set is its smallest member.

    Calls are vectorized, and their cost depends on the length of the arguments, not on `count`.
    """

    def __init__(self, count: int) -> None:
        self._parents = np.arange(count)

    def find_roots(self, members: Codes) -> Codes:
        """Return the root of the set of each of `members`."""
        parents = self._parents
        nodes = parents[members]
        while np.count_nonzero((ancestors := parents[nodes]) != nodes):
            parents[nodes] = ancestors = parents[ancestors]  # path halving
            nodes = ancestors
        return nodes

    def find_root(self, member: int) -> int:
        """Return the root of the set of `member`."""
        parents = self._parents
        while (parent := parents.item(member)) != member:
            parents[member] = member = parents.item(parent)  # path halving
        return member

    def union_pairs(self, left: Codes, right: Codes) -> None:
        """Merge the sets of `left[i]` and `right[i]` for each `i`."""
        while True:
            left, right = self.find_roots(left), self.find_roots(right)
            if not np.count_nonzero(differs := left != right):
                return
            left, right = left[differs], right[differs]
            np.minimum.at(self._parents, np.maximum(left, right), np.minimum(left, right))


def find_components[Member: Hashable](pairs: Iterable[tuple[Member, Member]]) -> dict[Member, int]:
    """Return the number of each member's connected component in the graph of `pairs`."""
    numbers: dict[Member, int] = {}
    nodes = [numbers.setdefault(member, len(numbers)) for pair in pairs for member in pair]
    sets = DisjointSet(len(numbers))
    sets.union_pairs(np.array(nodes[::2], np.int64), np.array(nodes[1::2], np.int64))
    return dict(zip(numbers, sets.find_roots(np.arange(len(numbers))).tolist(), strict=True))
