"""Aggregation of groups of rows: by a Python function in workers, or by counting in Arrow."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

from attrs import frozen
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.reading.workers import Task, Workers
from asfmail.storage.conversion import (
    SerializedTable,
    iter_slices,
    to_arrow_batches,
    to_python,
    to_rows,
)
from asfmail.storage.schemas import RowClass

_MAX_TASK_BYTES = 2**25
"""A group of more bytes is processed locally, because sending it would copy it several times."""


@frozen
class GroupJob:
    """Maps each group of sorted rows to output rows. All fields must be picklable."""

    by: str
    """The string column that holds the group key."""
    decode: Callable[[pa.Table], Iterable[Any]]
    """Returns a Python value for each row of a batch."""
    build_rows: Callable[[list[Any]], Iterable[tuple[Any, ...]]]
    row: RowClass

    def iter_batches(self, parts: Iterable[pa.Table], workers: Workers) -> Iterator[pa.Table]:
        """Yield the output rows of all groups, in group order."""
        for is_local, run in groupby(
            self._align_to_groups(parts),
            lambda table: workers.is_serial or table.nbytes > _MAX_TASK_BYTES,
        ):
            if is_local:
                yield from chain.from_iterable(map(self._map_groups, run))
            else:
                tasks = (Task(self._run_task, SerializedTable(table)) for table in run)
                for results in workers.run(tasks):
                    yield from (result.table for result in results)

    def _run_task(self, serialized: SerializedTable) -> list[SerializedTable]:
        return list(map(SerializedTable, self._map_groups(serialized.table)))

    def _map_groups(self, table: pa.Table) -> Iterator[pa.Table]:
        values = chain.from_iterable(map(self.decode, iter_slices(table)))
        groups = groupby(zip(to_python(table[self.by], str), values, strict=True), itemgetter(0))
        rows = (self.build_rows(list(map(itemgetter(1), group))) for _, group in groups)
        return to_arrow_batches(chain.from_iterable(rows), self.row)

    def _align_to_groups(self, parts: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """Yield the rows of `parts` in small batches that split no group."""
        pending: list[pa.Table] = []
        for batch in chain.from_iterable(map(iter_slices, parts)):
            keys = batch[self.by]
            last_group_start = pc.index(keys, keys[-1]).as_py()
            if pending and pending[-1][self.by][-1] != keys[-1]:
                yield pa.concat_tables([*pending, batch.slice(0, last_group_start)])
                pending, batch = [], batch.slice(last_group_start)
            pending.append(batch)
        if pending:
            yield pa.concat_tables(pending)


class GroupCount(NamedTuple):
    """The row count of a group, and its first and last date."""

    row_count: int
    first: datetime | None
    last: datetime | None


def count_rows_by(
    table: pa.Table, by: Sequence[str], date: str
) -> tuple[pa.Table, list[GroupCount]]:
    """Return the distinct values of the columns `by`, and a `GroupCount` for each."""
    aggregates = [([], "count_all"), (date, "min"), (date, "max")]
    groups = table.group_by(by, use_threads=False).aggregate(aggregates)
    counts = groups.select(["count_all", f"{date}_min", f"{date}_max"])
    return groups, to_rows(counts.columns, GroupCount)
