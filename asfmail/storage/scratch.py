"""Storage of rows in bounded memory, which spills to Parquet files."""

import itertools
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

lazy import pyarrow as pa

from asfmail.errors import AsfMailError
from asfmail.storage.conversion import coalesce_parts
from asfmail.storage.row_sources import MemoryRows, ParquetOutput, ParquetRows, RowSource

SPILL_THRESHOLD = 2**24
"""The size in bytes above which rows spill to disk."""


class ScratchSpace:
    """A directory for rows that do not fit in memory."""

    def __init__(self, directory: Path | None = None) -> None:
        """The caller deletes `directory`. By default, a temporary one is created on demand."""
        self._caller_directory = self._directory = directory
        self._numbers = itertools.count()

    def allocate_path(self) -> Path:
        if self._directory is None:
            self._directory = Path(tempfile.mkdtemp(prefix="asfmail-"))
        return self._directory / str(next(self._numbers))

    @contextmanager
    def use_directory(self) -> Iterator[None]:
        """Delete the temporary directory on exit. The rows stored in it remain readable."""
        try:
            yield
        except OSError as error:
            if self._caller_directory or isinstance(error, AsfMailError):
                raise
            raise AsfMailError(f"cannot write to the temporary directory: {error}") from error
        finally:
            if self._directory and not self._caller_directory:
                shutil.rmtree(self._directory, ignore_errors=True)
                self._directory = None

    def store(self, batches: Iterable[pa.Table], schema: pa.Schema) -> RowSource:
        """Store `batches` in memory if they fit, and otherwise in a Parquet file."""
        parts = buffer_batches(batches)
        if parts is None or isinstance(parts, pa.Table):
            return MemoryRows(schema.empty_table() if parts is None else parts)
        path = self.allocate_path()
        with closing(ParquetOutput(path, schema)) as output:
            for part in parts:
                output.write(part)
        return ParquetRows(path)


def buffer_batches(batches: Iterable[pa.Table]) -> pa.Table | Iterator[pa.Table] | None:
    """Return one table if the rows fit in memory, else an iterator of parts. `None` if empty."""
    coalesced = coalesce_parts(filter(len, batches), SPILL_THRESHOLD)
    parts = (part.combine_chunks() for part in coalesced)
    head = list(itertools.islice(parts, 2))
    return itertools.chain(iter(head), parts) if len(head) > 1 else next(iter(head), None)
