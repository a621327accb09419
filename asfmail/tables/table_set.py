"""The tables and facts of one archive, in memory or in an export."""

import threading
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from attrs import asdict, define, evolve, field
lazy import pyarrow as pa

from asfmail.engine.context import BuildContext, BuildResources
from asfmail.engine.table import Table, TableReader
from asfmail.errors import AsfMailError, warn
from asfmail.facts.fingerprints import build_source_entries, read_source_files
from asfmail.facts.mail import MailFact
from asfmail.sources.exports import MANIFEST
from asfmail.storage.access import InputPermissions
from asfmail.storage.conversion import cast_to_schema
from asfmail.storage.exports import ExportSnapshot, open_export
from asfmail.storage.manifest import FACTS
from asfmail.storage.migration import MigratedRows, RenamedColumns
from asfmail.storage.row_sources import DamagedExportError, MemoryRows, ParquetRows, RowSource
from asfmail.storage.schemas import get_field_name, get_schema
from asfmail.tables.catalog import TABLES
from asfmail.tables.mail_index import build_mail_order
from asfmail.tables.people.settings import ArchiveSettings
from asfmail.tables.people.similarity import CandidateRow, find_alias_candidates
from asfmail.tables.people.table import get_person_ids, list_unused_entry_warnings
from asfmail.version import VERSION

_OLD_COLUMN_NAMES = {"messages": {"issue_keys": "keys"}}
"""For each table, the names under which earlier releases stored its columns."""


class NoFactsError(AsfMailError, AttributeError):
    """An operation needs facts, and the export has none."""


@define
class TableSet(TableReader):
    """Builds each table from the facts on first use, unless the export has stored it."""

    stored_facts: RowSource | None
    """The facts, in the current schema. `None` for a pseudonymous export and for format 1."""
    bodies: bool
    settings: Mapping[str, Any]
    resources: BuildResources = field(factory=BuildResources)
    location: str = "the archive"
    release: str | None = VERSION
    """The version that built `tables`."""
    tables: dict[str, RowSource] = field(factory=dict)
    missing_fields: dict[str, list[str]] = field(factory=dict)
    """For each of `tables`, the fact fields that it depends on and that some of the mail lacks."""
    snapshot: ExportSnapshot | None = None
    """The export that stores these tables. `None` after a filter, a join or a settings change."""
    is_pseudonymous: bool = False
    stored_sources: list[dict[str, Any]] = field(factory=list)
    """The manifest's list of source files, for an export without facts."""
    inputs: InputPermissions = field(factory=InputPermissions)
    omitted_private_mails: int = 0
    _context: BuildContext | None = field(default=None, init=False)
    _lock: threading.RLock = field(factory=threading.RLock, init=False)
    _has_warned: bool = field(default=False, init=False)

    @classmethod
    def open(cls, directory: Path) -> TableSet:
        """Open the export in `directory`, and migrate its facts and tables."""
        manifest, tables, snapshot = open_export(directory, [*TABLES, FACTS])
        if (facts := tables.pop(FACTS, None)) is not None:
            lacks_column = get_field_name(MailFact, MailFact.lacks)
            facts = MigratedRows(facts, get_schema(MailFact), lacks_column)
        for name in _OLD_COLUMN_NAMES.keys() & tables.keys():
            tables[name] = RenamedColumns(tables[name], _OLD_COLUMN_NAMES[name])
        inputs = InputPermissions()
        inputs.add_file(directory / MANIFEST)
        for path in manifest.files:
            inputs.add_file(directory / path, is_named=False)
        return cls(
            facts,
            manifest.bodies,
            manifest.settings,
            location=str(directory),
            release=manifest.release,
            tables=tables,
            missing_fields=manifest.lacks,
            snapshot=snapshot,
            is_pseudonymous=manifest.pseudonymous,
            stored_sources=manifest.sources,
            inputs=inputs,
            omitted_private_mails=manifest.omitted_private_mails,
        )

    def copy_with(
        self, bodies: bool, resources: BuildResources, inputs: InputPermissions
    ) -> TableSet:
        """Return a copy that shares the tables built so far, for another call."""
        tables, lacks = dict(self.tables), dict(self.missing_fields)
        return evolve(
            self,
            bodies=bodies,
            resources=resources,
            tables=tables,
            missing_fields=lacks,
            inputs=inputs,
        )

    def with_facts(self, facts: RowSource, *, bodies: bool) -> TableSet:
        """Return a set with the same settings and inputs, whose tables are built from `facts`."""
        return TableSet(
            facts, bodies, self.settings, self.resources, self.location, inputs=self.inputs
        )

    def require_bodies(self, bodies: bool) -> TableSet:
        """Return `self`, or raise if `bodies` is set and the set has none."""
        if bodies and self.is_pseudonymous:
            raise AsfMailError(f"{self.location}: is a pseudonymous export, which has no mail text")
        if bodies and not self.bodies:
            raise AsfMailError(
                f"{self.location}: has no bodies; use its original mail as the source, "
                "or export the mail again with --bodies (bodies=True)"
            )
        return self

    def require_facts(self, purpose: str) -> RowSource:
        """Return the facts, or raise an error that names `purpose`, such as "an append"."""
        if self.is_pseudonymous:
            raise NoFactsError(
                f"{self.location}: is a pseudonymous export, which lacks the facts for {purpose}; "
                "use the mail or the export that it was made from"
            )
        if self.stored_facts is None:
            raise NoFactsError(
                f"{self.location}: is an export of format 1, which lacks the facts for {purpose}; "
                "export the mail again, without this export among the sources"
            )
        return self.stored_facts

    def get_sources(self) -> list[dict[str, Any]]:
        """Return the manifest entries of the source files."""
        facts = self.stored_facts
        return self.stored_sources if facts is None else build_source_entries(facts)

    def collect_inputs(self) -> InputPermissions:
        """Return a copy of `inputs` whose `named_files` include all source files."""
        inputs = InputPermissions()
        inputs.update(self.inputs)
        if self.stored_facts is not None:
            inputs.named_files.update(map(Path, read_source_files(self.stored_facts)))
        return inputs

    def has_table(self, table: Table[Any]) -> bool:
        return self.stored_facts is not None or table.name in self.tables or bool(table.derive)

    @property
    def is_complete(self) -> bool:
        return all(map(self._is_built, TABLES.values()))

    def _is_built(self, table: Table[Any]) -> bool:
        """Return whether `table` is stored with all the columns that can be built."""
        if (rows := self.tables.get(table.name)) is None:
            return False
        expected_columns = set(table.get_schema(self.bodies).names)
        return self.stored_facts is None or expected_columns.issubset(rows.schema.names)

    def get_row_source(self, table: Table[Any]) -> RowSource:
        with self._lock:
            if table.derive and self.stored_facts is None and not self._is_built(table):
                with (scratch := self.resources.scratch).use_directory():
                    batches = table.derive(self, scratch)
                    self.tables[table.name] = scratch.store(batches, table.get_schema())
            elif not self._is_built(table):
                context = self._get_context(f"the table {table.name}")
                with context.scratch.use_directory():
                    self.tables[table.name] = context.get_row_source(table)
                self.missing_fields[table.name] = context.get_missing_fields(table)
            if self.missing_fields.get(table.name) and not self._has_warned:
                self._has_warned = True
                names = ", ".join(map(repr, self.missing_fields[table.name]))
                warn(
                    f"{self.location}: some of the mail was exported by an earlier release, which "
                    f"did not store {names}. Dependent values are null or missing, as in the table "
                    f"{table.name}; export the mail again"
                )
            return self.tables[table.name]

    def lacks_facts(self, *tables: Table[Any], but: Collection[str] = ()) -> bool:
        """Return whether any of `tables` depends on a missing fact field that is not in `but`."""
        for table in filter(self.has_table, tables):
            self.get_row_source(table)
        missing = (name for table in tables for name in self.missing_fields.get(table.name, ()))
        return any(name not in but for name in missing)

    def iter_parts(self, table: Table[Any]) -> Iterator[pa.Table]:
        """Return the parts of `table` in the current schema. A missing column is null."""
        schema = table.get_schema(self.bodies)
        parts = self.get_row_source(table).iter_parts(schema.names)
        return (cast_to_schema(part, schema) for part in parts)

    def to_arrow(self, table: Table[Any]) -> pa.Table:
        parts = list(self.iter_parts(table))
        return pa.concat_tables(parts or [table.get_schema(self.bodies).empty_table()])

    def set_resources(self, resources: BuildResources) -> None:
        """Set the resources for the tables that are not yet built."""
        self.resources, self._context = resources, None

    def warn_on_unused_settings(self, settings: ArchiveSettings) -> None:
        """Warn of the aliases and pairs in a call's `settings` that match no person.

        An export's stored entries are not checked, because a filter may remove their people.
        """
        if any(settings.values()):
            context = self._get_context("aliases")
            with context.scratch.use_directory():
                messages = list_unused_entry_warnings(context, settings)
            for message in messages:
                warn(message)

    def find_alias_candidates(self) -> list[CandidateRow]:
        with self._lock:
            context = self._get_context("finding aliases")
            with context.scratch.use_directory():
                return find_alias_candidates(context)

    def verify_tables(self) -> TableSet:
        """Return a copy without the tables that are damaged or were built by another release.

        They are rebuilt from the facts on first use.
        """
        if self.stored_facts is None:
            return self
        intact = {}
        for name, stored in self.tables.items():
            try:
                stored.verify()
            except DamagedExportError as error:
                warn(f"{error}; the table {name} is rebuilt from the export's facts")
            else:
                intact[name] = stored
        return evolve(self, tables=intact if self.release == VERSION else {}, release=VERSION)

    def _get_context(self, purpose: str) -> BuildContext:
        self.resources.progress.restart()
        self._context = self._context or BuildContext(
            self.require_facts(purpose),
            self.resources,
            bodies=self.bodies,
            settings=self.settings,
            build_index=build_mail_order,
            person_ids=get_person_ids,
        )
        return self._context

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the data without `resources`, which belong to this process."""
        values = asdict(self, recurse=False, filter=lambda attribute, _: attribute.init)
        del values["resources"]
        facts = self.stored_facts
        if facts is not None and not isinstance(facts, ParquetRows | MigratedRows):
            # Pickling a filtered view would include the mail and the bodies that it omits.
            names = get_schema(MailFact, self.bodies).names
            values["stored_facts"] = MemoryRows(cast_to_schema(facts.read(names), facts.schema))
        return partial(TableSet, **values), ()
