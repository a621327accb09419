"""Sorting rows that do not fit in memory."""

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asfmail.engine import sorting
from asfmail.storage import scratch

pytestmark = pytest.mark.slow

SCHEMA = pa.schema(
    {"name": pa.large_string(), "number": pa.int64(), "texts": pa.list_(pa.large_string())}
)
ROW = st.fixed_dictionaries(
    {
        "name": st.none() | st.sampled_from(["", "a", "B", "é"]),
        "number": st.none() | st.integers(0, 3),
        "texts": st.none() | st.lists(st.text(max_size=30), max_size=2),
    }
)


def sort(batches, by, memory):
    with pytest.MonkeyPatch.context() as patch, (space := scratch.ScratchSpace()).use_directory():
        patch.setattr(scratch, "SPILL_THRESHOLD", memory)
        patch.setattr(sorting, "SPILL_THRESHOLD", memory)
        patch.setattr(sorting, "_BLOCK_BYTES", memory // 4)
        tables = (pa.Table.from_pylist(batch, SCHEMA) for batch in batches)
        return list(sorting.sort_batches(tables, by, space))


@given(st.lists(st.lists(ROW, max_size=12), max_size=8), st.sampled_from([4, 300, 10**6]))
def test_the_order_is_that_of_a_stable_sort_with_nulls_last(batches, memory):
    def key(row):
        return [(row[name] is None, row[name]) for name in ("name", "number")]

    found = [row for part in sort(batches, ["name", "number"], memory) for row in part.to_pylist()]
    assert found == sorted((row for batch in batches for row in batch), key=key)


def test_wide_rows_that_sort_together_still_come_in_small_parts():
    rows = [{"number": n % 10, "texts": ["x" * (1 if n % 10 else 5000)]} for n in range(1000)]
    parts = sort([rows[n : n + 10] for n in range(0, 1000, 10)], ["number"], 20_000)
    assert sum(map(len, parts)) == 1000
    assert max(part.nbytes for part in parts) < 26_000
