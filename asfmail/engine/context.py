"""`BuildContext`: the fact scans and cached tables from which a table is built."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import starmap
from typing import Any, cast

from attrs import field, frozen
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.engine.groups import GroupCount, GroupJob, count_rows_by
from asfmail.engine.projection import (
    Column,
    ComputedColumn,
    MailIndex,
    MailOrder,
    Projection,
    VectorizedColumn,
    find_column,
    resolve_columns,
    resolve_selectors,
)
from asfmail.engine.scans import iter_nested_field_names, map_strings, project_rows, scan_facts
from asfmail.engine.sorting import sort_batches
from asfmail.engine.table import RowFilter, Table, TableReader
from asfmail.facts.mail import MailFact
from asfmail.reading.progress import Progress
from asfmail.reading.workers import Task, Workers
from asfmail.storage.conversion import (
    SerializedTable,
    cast_to_schema,
    defer_garbage_collection,
    iter_slices,
    to_rows,
)
from asfmail.storage.row_sources import RowSource, RowView
from asfmail.storage.schemas import RowClass, get_field_name, get_field_names, get_schema
from asfmail.storage.scratch import ScratchSpace

type Batches = Iterator[pa.Table]

_POSITION = Column(MailIndex, "position")
_DATE = Column(MailFact, "date")
_GROUP = "_group"


@frozen
class BuildResources:
    """The resources for building tables: by default this process and a temporary directory."""

    scratch: ScratchSpace = field(factory=ScratchSpace)
    workers: Workers = field(factory=Workers)
    progress: Progress = field(factory=lambda: Progress(False))


class _TrackedFacts(RowView):
    """Facts that pass the names of the columns that are read to `on_read`."""

    def __init__(self, source: RowSource, on_read: Callable[[Sequence[str]], None]) -> None:
        self.source, self._on_read = source, on_read

    def read_part(self, number: int, names: Sequence[str]) -> pa.Table:
        self._on_read(names)
        return self.source.read_part(number, names)

    def read_nested(self, number: int, name: str, fields: Sequence[str]) -> pa.ListArray:
        self._on_read([name])
        return self.source.read_nested(number, name, fields)


class BuildContext(TableReader):
    """Builds each table from one set of facts on first use, and caches it."""

    def __init__(
        self,
        facts: RowSource,
        resources: BuildResources,
        *,
        bodies: bool,
        settings: Mapping[str, Any],
        build_index: Callable[[RowSource], MailOrder],
        person_ids: Callable[[BuildContext], Mapping[str, str]],
    ) -> None:
        """`build_index` orders the facts, and `person_ids` maps identities to people."""
        self.scratch, self.bodies, self.settings = resources.scratch, bodies, settings
        self._workers, self._progress = resources.workers, resources.progress
        self._facts, self._person_ids = _TrackedFacts(facts, self._record_dependencies), person_ids
        self._build_index = build_index
        self._cache: dict[object, tuple[Any, set[str]]] = {}
        """Each table and each result of `get_cached`, with the fact fields that it depends on."""
        self._dependency_stack: list[set[str]] = []
        """The fact fields read so far by each computation in progress."""
        self._advance: Callable[[int], object] = lambda _: None

    def get_cached[Value](self, function: Callable[[BuildContext], Value]) -> Value:
        """Return `function(self)`, cached for the lifetime of this context."""
        return self._compute_cached(function, partial(function, self))

    def get_cached_untracked[Value](self, function: Callable[[BuildContext], Value]) -> Value:
        """Like `get_cached`, but record no dependency, so a missing field causes no warning."""
        self._dependency_stack.append(set())
        try:
            return self.get_cached(function)
        finally:
            self._dependency_stack.pop()

    def get_row_source(self, table: Table[Any]) -> RowSource:
        return self._compute_cached(table, partial(self._build_table, table))

    def get_missing_fields(self, table: Table[Any]) -> list[str]:
        """Return the fact fields that `table` depends on and that some of the mail lacks."""
        self.get_row_source(table)
        return sorted(self._cache[table][1] & self._missing_fields)

    def iter_facts[*Values](
        self, fact: RowClass, *selectors: *Values, where: RowFilter | None = None
    ) -> Iterator[tuple[*Values]]:
        """Yield the values of `selectors` for each fact of class `fact`, in time order."""
        for batch in self._scan_in_order(fact, _resolve_all_columns(fact, selectors), where):
            yield from project_rows(resolve_selectors(selectors, fact), batch)

    def iter_unordered[*Values](
        self, fact: RowClass, *selectors: *Values, where: RowFilter | None = None
    ) -> Iterator[tuple[*Values]]:
        """Like `iter_facts`, but faster, in unspecified order."""
        for part in self._scan_columns(fact, _resolve_all_columns(fact, selectors), where):
            for batch in iter_slices(part):
                yield from project_rows(resolve_selectors(selectors, fact), batch)

    def count_groups[*Values](
        self, fact: RowClass, *fields: *Values
    ) -> Iterator[tuple[GroupCount, *Values]]:
        """Like `iter_unordered`, with one `GroupCount` for facts that have equal `fields`.

        The same values may be yielded again with a further count. No field may be a list.
        """
        columns = _resolve_all_columns(fact, fields)
        labels = [column.label for column in columns]
        for part in self._scan_columns(fact, [*columns, _DATE], None):
            groups, counts = count_rows_by(part, labels, _DATE.label)
            rows = project_rows(resolve_selectors(fields, fact), groups)
            for count, values in zip(counts, rows, strict=True):
                yield cast("tuple[GroupCount, *Values]", (count, *values))

    @property
    def mail_order(self) -> MailOrder:
        return self.get_cached(BuildContext._build_mail_order)

    def map_fact_groups[Row: tuple[Any, ...], *Values](
        self,
        row: type[Row],
        build_rows: Callable[[list[tuple[*Values]]], Iterable[Row]],
        fact: RowClass,
        *selectors: *Values,
        by: str | int | None,
        key: Callable[[str], str] = str,
        where: RowFilter | None = None,
    ) -> Batches:
        """Return batches of the rows that `build_rows` returns for each group, in key order.

        A group is the list of `iter_facts` values that share one `key` of the field `by`. Facts
        with a null `by` are omitted. `build_rows` may run in a worker, so it must be picklable.
        """
        (column,) = resolve_columns(by, fact)
        columns = [*_resolve_all_columns(fact, selectors), column, _POSITION]
        parts = (
            part.append_column(_GROUP, map_strings(part[column.label].cast(pa.large_string()), key))
            for part in self._scan_columns(fact, columns, where)
        )
        parts = (p.filter(p[_GROUP].is_valid()) if p[_GROUP].null_count else p for p in parts)
        ordered = sort_batches(parts, [_GROUP, _POSITION.label], self.scratch)
        project = partial(project_rows, resolve_selectors(selectors, fact))
        return GroupJob(_GROUP, project, build_rows, row).iter_batches(ordered, self._workers)

    def map_table_groups[Row: tuple[Any, ...], Source: tuple[Any, ...]](
        self,
        row: type[Row],
        build_rows: Callable[[list[Source]], Iterable[Row]],
        table: Table[Source],
        by: str,
    ) -> Batches:
        """Like `map_fact_groups`, for the runs of rows in `table` that have an equal `by`."""
        decode = partial(_decode_rows, table.row)
        job = GroupJob(get_field_name(table.row, by), decode, build_rows, row)
        return job.iter_batches(self.get_row_source(table).iter_parts(), self._workers)

    def project_facts(
        self, fact: RowClass, row: RowClass, derived: Sequence[ComputedColumn | VectorizedColumn]
    ) -> Batches:
        """Yield the batches of a table from `define_fact_table`."""
        schema, names = get_schema(row, self.bodies), get_field_names(row)
        by_row = [spec for spec in derived if isinstance(spec, ComputedColumn)]
        by_array = [spec for spec in derived if isinstance(spec, VectorizedColumn)]
        functions = {
            names[spec.target]: (spec.function(self), resolve_selectors(spec.fields, fact))
            for spec in by_row
        }
        targets = {names[spec.target] for spec in derived}
        copied = {name: find_column(name, fact) for name in schema.names if name not in targets}
        inputs = _resolve_all_columns(fact, [field for spec in by_row for field in spec.fields])
        labels = list(dict.fromkeys(column.label for column in inputs))
        fields = [field for spec in by_array for field in spec.fields if field not in names]
        sources = dict(zip(fields, _resolve_all_columns(fact, fields), strict=True))
        pending: deque[pa.Table] = deque()

        def iter_tasks() -> Iterator[Task[SerializedTable, SerializedTable]]:
            compute = partial(_compute_columns, functions, schema)
            scanned = [*copied.values(), *inputs, *sources.values()]
            for batch in self._scan_in_order(fact, scanned, None):
                pending.append(batch)
                yield Task(compute, SerializedTable(batch.select(labels)))

        for result in (self._workers if by_row else Workers()).run(iter_tasks()):
            batch, arrays = pending.popleft(), result.table
            columns = {name: batch[column.label] for name, column in copied.items()}
            columns |= {name: arrays[name] for name in functions}
            for spec in by_array:
                arguments = (
                    columns[names[field]] if field in names else batch[sources[field].label]
                    for field in spec.fields
                )
                columns[names[spec.target]] = spec.function(*arguments)
            yield pa.table(columns)

    def _compute_cached[Value](self, key: object, compute: Callable[[], Value]) -> Value:
        """Return `compute()`, cached under `key`, and add its dependencies to the caller's."""
        if key not in self._cache:
            dependencies: set[str] = set()
            self._dependency_stack.append(dependencies)
            try:
                self._cache[key] = compute(), dependencies
            finally:
                self._dependency_stack.pop()
        value, dependencies = self._cache[key]
        self._record_dependencies(dependencies)
        return cast("Value", value)

    @cached_property
    def _missing_fields(self) -> set[str]:
        parts = self._facts.iter_parts([get_field_name(MailFact, MailFact.lacks)])
        values = (pc.unique(part.column(0)).drop_null().to_pylist() for part in parts)
        return {name for strings in values for name in " ".join(strings).split()}

    def _record_dependencies(self, names: Iterable[str]) -> None:
        if self._dependency_stack:
            self._dependency_stack[-1].update(names)

    @defer_garbage_collection()
    def _build_table(self, table: Table[Any]) -> RowSource:
        schema, outer_advance = table.get_schema(self.bodies), self._advance
        self.get_cached(BuildContext._build_mail_order)
        try:
            with self._progress.stage(table.name, "rows") as self._advance:
                return self.scratch.store(self._track_progress(table.build(self), schema), schema)
        finally:
            self._advance = outer_advance
            pa.default_memory_pool().release_unused()  # or each table adds to the last one's peak

    def _track_progress(self, batches: Iterable[pa.Table], schema: pa.Schema) -> Batches:
        for batch in batches:
            self._advance(len(batch))
            yield cast_to_schema(batch, schema)

    def _build_mail_order(self) -> MailOrder:
        with self._progress.stage("ordering", "mails", len(self._facts)) as advance:
            order = self._build_index(self._facts)
            advance(len(self._facts))
        return order

    def _get_person_ids(self) -> Mapping[str, str]:
        """Return each identity's `person_id`. Only the table `people` depends on its facts."""
        return self.get_cached_untracked(self._person_ids)

    def _scan_columns(
        self, fact: RowClass, columns: Sequence[Column], where: RowFilter | None
    ) -> Batches:
        filter_columns = resolve_columns(where.field, fact) if where else []
        self._record_dependencies(iter_nested_field_names(fact, [*columns, *filter_columns]))
        parts = scan_facts(self._facts, self.mail_order, fact, columns, where, self._get_person_ids)
        for part in parts:
            self._advance(len(part))
            yield part

    def _scan_in_order(
        self, fact: RowClass, columns: Sequence[Column], where: RowFilter | None
    ) -> Batches:
        parts = self._scan_columns(fact, [*columns, _POSITION], where)
        for part in sort_batches(parts, [_POSITION.label], self.scratch):
            yield from iter_slices(part)


def _resolve_all_columns(fact: RowClass, selectors: Iterable[object]) -> list[Column]:
    return [column for selector in selectors for column in resolve_columns(selector, fact)]


def _compute_columns(
    functions: Mapping[str, tuple[Callable[..., object], list[Projection]]],
    schema: pa.Schema,
    batch: SerializedTable,
) -> SerializedTable:
    """Return the columns that `functions` compute from `batch`."""
    arrays = {}
    for name, (function, selectors) in functions.items():
        values = starmap(function, project_rows(selectors, batch.table))
        arrays[name] = pa.array(values, schema.field(name).type)
    return SerializedTable(pa.table(arrays))


def _decode_rows(row: RowClass, batch: pa.Table) -> list[Any]:
    return to_rows(batch.columns, row)
