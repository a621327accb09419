"""External sorting of rows, with only their keys in memory.

Rows that do not fit in memory spill to a file in sorted runs. Arrow sorts the keys of all runs, and
the rows are fetched in parts. A part is a contiguous range of each run, so few blocks are reread.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path

lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc
lazy from numpy.typing import NDArray

from asfmail.storage.row_sources import open_native_file
from asfmail.storage.scratch import SPILL_THRESHOLD, ScratchSpace, buffer_batches

_BLOCK_BYTES = 2**18
"""The unit in which the file is read."""


def sort_batches(
    batches: Iterable[pa.Table], by: Sequence[str], scratch: ScratchSpace
) -> Iterator[pa.Table]:
    """Yield the rows of `batches`, stably sorted by the columns `by`, with nulls last."""
    parts = buffer_batches(batches)
    if isinstance(parts, pa.Table):
        yield parts.take(get_sort_indices(parts, by))
    elif parts is not None:
        path = scratch.allocate_path()
        yield from _read_sorted_rows(path, *_write_runs(parts, by, path))
        path.unlink()


def get_sort_indices(table: pa.Table, by: Sequence[str]) -> NDArray[np.int64]:
    """Return the indices that stably sort `table` by the columns `by`."""
    return np.asarray(pc.sort_indices(table, [(name, "ascending") for name in by]), np.int64)


def _write_runs(
    parts: Iterator[pa.Table], by: Sequence[str], path: Path
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Write sorted runs to `path`, and return the row order, row sizes and block lengths."""
    keys, sizes, lengths = [], [], []
    first = next(parts)
    with open_native_file(path, "w") as file, pa.ipc.new_file(file, first.schema) as writer:
        for part in chain([first], parts):
            (run,) = part.take(get_sort_indices(part, by)).combine_chunks().to_batches()
            keys.append(run.select(by))
            sizes.append(_estimate_sizes(run.to_struct_array()))
            for start, end in _split_by_size(sizes[-1], _BLOCK_BYTES):
                writer.write_batch(run.slice(start, end - start))
                lengths.append(end - start)
    order = get_sort_indices(pa.Table.from_batches(keys).combine_chunks(), by)
    return order, np.concatenate(sizes), np.array(lengths)


def _read_sorted_rows(
    path: Path, order: NDArray[np.int64], sizes: NDArray[np.int64], lengths: NDArray[np.int64]
) -> Iterator[pa.Table]:
    starts = lengths.cumsum() - lengths
    with open_native_file(path) as file:
        reader = pa.ipc.open_file(file)
        for start, end in _split_by_size(sizes[order], SPILL_THRESHOLD):
            rows = order[start:end]
            blocks, inverse = np.unique(starts.searchsorted(rows, "right") - 1, return_inverse=True)
            table = pa.Table.from_batches(map(reader.get_batch, blocks.tolist()))
            shifts = starts[blocks] - (lengths[blocks].cumsum() - lengths[blocks])
            yield table.take(rows - shifts[inverse])


def _split_by_size(sizes: NDArray[np.int64], size: int) -> Iterator[tuple[int, int]]:
    """Return the start and end of each range of rows that has about `size` bytes."""
    starts = np.flatnonzero(np.diff(sizes.cumsum() // size, prepend=-1))
    return pairwise([*starts.tolist(), len(sizes)])


def _estimate_sizes(array: pa.Array) -> NDArray[np.int64]:
    """Return the approximate size in bytes of each value."""
    sizes = np.full(len(array), 8)
    if pa.types.is_struct(array.type):
        for field in array.flatten():
            sizes += _estimate_sizes(field)
    elif pa.types.is_list(array.type):
        parents = np.asarray(pc.list_parent_indices(array))
        sizes += np.bincount(parents, _estimate_sizes(array.flatten()), len(array)).astype(np.int64)
    elif array.type in (pa.large_string(), pa.large_binary()):
        sizes += np.asarray(pc.binary_length(array).fill_null(0))
    return sizes
