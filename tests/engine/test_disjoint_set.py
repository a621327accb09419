import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from asfmail.engine.disjoint_set import DisjointSet, find_components

PAIRS = st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), max_size=12)


@given(st.lists(PAIRS, max_size=5))
def test_the_root_is_the_smallest_connected_member_after_each_join(batches):
    sets, wanted = DisjointSet(20), list(range(20))
    for pairs in batches:
        sets.union_pairs(*np.array(pairs, np.int64).reshape(-1, 2).T)
        for left, right in pairs:
            low, high = sorted((wanted[left], wanted[right]))
            wanted = [low if root == high else root for root in wanted]
        assert sets.find_root(19) == wanted[19]
        assert sets.find_roots(np.arange(20)).tolist() == wanted


def test_components_of_any_values():
    found = find_components([("a", "b"), ("x", "x"), ("c", "b")])
    assert found["a"] == found["b"] == found["c"] != found["x"]
    assert find_components([]) == {}
