"""Ingestion of the sources of `load` and `export`: mail becomes facts, and exports are opened."""

from collections.abc import Container, Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path

from attrs import frozen
lazy import pyarrow as pa

from asfmail.archive.archive import Archive
from asfmail.engine.context import BuildResources
from asfmail.errors import AsfMailError, AsfMailWarning
from asfmail.facts.checksums import MessageChecksums, compute_checksums
from asfmail.facts.fingerprints import compute_origin, read_complete_origins, serialize_filters
from asfmail.facts.mail import MailFact, Origin, extract_mail_fact
from asfmail.reading.job import Job
from asfmail.reading.stream import raising, without_repeats
from asfmail.reading.workers import batched
from asfmail.records import Notification
from asfmail.sources.exports import find_export
from asfmail.sources.items import Item, RawMessage
from asfmail.sources.paths import (
    AnySource,
    ExportFolder,
    Input,
    LocalFile,
    Stream,
    exports_among,
    inputs_of,
    items_in,
)
from asfmail.storage.access import InputPermissions
from asfmail.storage.conversion import SerializedTable, to_arrow
from asfmail.storage.manifest import read_manifest
from asfmail.storage.row_sources import RowSource
from asfmail.storage.schemas import get_schema
from asfmail.tables.table_set import TableSet


@frozen
class FactBatch:
    facts: SerializedTable
    problems: list[AsfMailError | AsfMailWarning]
    item_count: int


@frozen
class FactJob:
    job: Job
    bodies: bool

    def run(self, entries: list[tuple[Origin, Item]]) -> FactBatch:
        results = self.job.run_batch(item for _, item in entries)
        checksums = [
            compute_checksums(item.data)
            if outcomes and isinstance(item, RawMessage)
            else MessageChecksums()
            for (_, item), outcomes in zip(entries, results, strict=True)
        ]
        facts, problems, filters = [], [], serialize_filters(self.job.filters)
        for (origin, _), checksum, outcomes in zip(entries, checksums, results, strict=True):
            for outcome in outcomes:
                if isinstance(outcome, Exception):
                    problems.append(outcome)
                else:
                    facts.append(extract_mail_fact(outcome, origin, checksum, self.bodies, filters))
        return FactBatch(SerializedTable(to_arrow(facts, MailFact)), problems, len(entries))


class PartitionedSources:
    """A call's sources, partitioned into mail, the target, and other exports and archives.

    A source may be an iterator, so `append_base` and `joined` are complete only after `iter_mail`.
    """

    def __init__(
        self, sources: AnySource, target: Path | None = None, *, overwrite: bool = False
    ) -> None:
        """With `overwrite`, the target is a source like any other export, and is filtered."""
        self._sources, self._target, self._overwrite = sources, target, overwrite
        is_loadable = target and find_export(target) and read_manifest(target).file_format != "csv"
        self._target_tables = TableSet.open(target) if target and is_loadable else None
        self.append_base: TableSet | None = None
        """The target's tables, if it is among the sources. That makes the call an append."""
        self.joined: list[TableSet] = []
        self.inputs = InputPermissions()
        self.includes_target = False
        self.has_others = False
        """Whether there is any source but the target."""

    @property
    def target_has_bodies(self) -> bool:
        return bool(self._target_tables and self._target_tables.bodies)

    def get_ingested_files(self) -> set[Origin]:
        """Return the files whose facts the target has, if the call is known to be an append."""
        facts = self._target_tables.stored_facts if self._target_tables else None
        if (
            facts is None
            or self._overwrite
            or self._target not in set(exports_among(self._sources))
        ):
            return set()
        return read_complete_origins(facts)

    def iter_mail(self, bodies: bool) -> Iterator[Input]:
        """Yield the files, streams and records, and open each export and archive.

        With `bodies`, an export or archive that has none is an error.
        """
        for source in inputs_of(self._sources):
            is_target = isinstance(source, ExportFolder) and source.folder == self._target
            self.has_others |= not is_target
            if is_target and self._target_tables:
                self.includes_target = True
                if self._overwrite:
                    self.joined.append(self._target_tables.require_bodies(bodies))
                else:
                    self.append_base = self._target_tables.require_bodies(bodies)
            elif isinstance(source, Archive):
                self._join_tables(source._tables.require_bodies(bodies))
            elif not isinstance(source, ExportFolder):
                self._record_input(source)
                yield source
            elif source.named or not is_target:  # a glob may match the CSV export that is replaced
                self._join_tables(TableSet.open(source.folder).require_bodies(bodies))

    def _join_tables(self, tables: TableSet) -> None:
        self.joined.append(tables)
        self.inputs.update(tables.inputs)

    def _record_input(self, source: Input) -> None:
        if isinstance(source, LocalFile):
            self.inputs.add_file(source.path, is_named=source.named)
        elif isinstance(source, Stream):
            self.inputs.add_stream(source.stream)
        elif isinstance(source, Notification):
            self.inputs.add_record(source.source.path if source.source else None)


def ingest_mail(
    inputs: Iterable[Input], job: FactJob, resources: BuildResources, skipped: Container[Origin]
) -> RowSource:
    """Return the facts of the mail and records in `inputs`, except the `skipped` files."""
    results = _iter_fact_batches(_iter_items(inputs, job.job, skipped), job, resources)
    with closing(raising(without_repeats(results))) as batches:
        return resources.scratch.store(batches, get_schema(MailFact))


def _iter_fact_batches(
    items: Iterable[tuple[Origin, Item]], job: FactJob, resources: BuildResources
) -> Generator[pa.Table | AsfMailError | AsfMailWarning]:
    tasks = batched(job.run, items, lambda entry: entry[1])
    with (
        resources.progress.stage(None, "mails") as advance,
        closing(resources.workers.run(tasks)) as batches,
    ):
        for batch in batches:
            yield from batch.problems
            yield batch.facts.table
            advance(batch.item_count)


def _iter_items(
    inputs: Iterable[Input], job: Job, skipped: Container[Origin]
) -> Iterator[tuple[Origin, Item]]:
    for source in inputs:
        origin = compute_origin(source.path, job) if isinstance(source, LocalFile) else Origin()
        if origin not in skipped:
            for item in items_in(source, job.max_bytes):
                yield origin, item
