"""Reading some fields of a column that holds lists of structs."""

from contextlib import closing
from typing import NamedTuple

import numpy as np
import pytest

from asfmail.storage.conversion import to_arrow, to_python
from asfmail.storage.row_sources import ChainedRows, MemoryRows, ParquetOutput, ParquetRows


class Child(NamedTuple):
    name: str
    size: int | None


class Parent(NamedTuple):
    children: tuple[Child, ...] | None


CHILDREN = [(Child("a", 1), Child("b", None)), (), None, (Child("c", 3),)]
TABLE = to_arrow([Parent(children) for children in CHILDREN], Parent)


@pytest.fixture
def parquet_rows(tmp_path):
    with closing(ParquetOutput(tmp_path / "rows", TABLE.schema)) as output:
        output.write(TABLE)
    return ParquetRows(tmp_path / "rows")


def test_read_nested_decodes_only_requested_fields(parquet_rows):
    lists = parquet_rows.read_nested(0, "children", ["size"])
    assert lists.to_pylist() == [[{"size": 1}, {"size": None}], [], None, [{"size": 3}]]


def test_read_nested_applies_row_mask(parquet_rows):
    rows = ChainedRows([parquet_rows, MemoryRows(TABLE)], np.array([False, True, False, True] * 2))
    for part_index in range(2):
        lists = rows.read_nested(part_index, "children", ["name"])
        assert lists.value_lengths().to_pylist() == [0, 1]
        assert lists.flatten().field("name").to_pylist() == ["c"]


@pytest.mark.parametrize("start", range(len(CHILDREN)))
def test_to_python_distinguishes_empty_and_null_lists(start):
    assert to_python(TABLE["children"].slice(start), tuple[Child, ...]) == CHILDREN[start:]
