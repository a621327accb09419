"""Writing a `TableSet` to an export, after checking that the target loses no data."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import get_args

from attrs import frozen
lazy import pandas as pd

from asfmail.archive.deduplication import LostMail, count_lost_mail
from asfmail.archive.privacy import exclude_private_mail
from asfmail.archive.pseudonyms import Pseudonymizer, pseudonymize_tables
from asfmail.errors import AsfMailError, BadArgumentError
from asfmail.facts.mail import MailFact
from asfmail.sources.exports import MANIFEST, find_export
from asfmail.storage.export_directory import ExportTarget
from asfmail.storage.exports import ExportWriter
from asfmail.storage.manifest import FACTS, FORMAT, FileFormat, Manifest, read_manifest
from asfmail.storage.migration import find_unknown_fields, get_unmigrated_rows
from asfmail.storage.row_sources import DamagedExportError, RowSource
from asfmail.storage.schemas import get_body_columns, get_field_name
from asfmail.tables.catalog import TABLES
from asfmail.tables.messages import MESSAGES
from asfmail.tables.table_set import TableSet

_KEY_COLUMNS = ["message_id", "id", "truncated"]


def check_no_loss(
    directory: Path, tables: TableSet, format: FileFormat, given_settings: Collection[str]
) -> None:
    """Raise if replacing the export in `directory` by `tables` would lose data.

    The caller has set the keys in `given_settings` explicitly, so they may be empty.
    """
    try:
        losses = list(_find_losses(directory, tables, format, given_settings))
    except DamagedExportError as error:
        raise AsfMailError(
            f"{error}; its content cannot be compared with the new export, so it is unchanged. "
            "Use --overwrite (overwrite=True) to replace it"
        ) from error
    if losses:
        raise AsfMailError(
            f"{directory}: the export is unchanged, because replacing it would lose "
            f"{'; '.join(losses)}. Use --append (append=True) to add to it, or --overwrite "
            "(overwrite=True) to replace it"
        )


def _find_losses(
    directory: Path, tables: TableSet, format: FileFormat, given_settings: Collection[str]
) -> Iterator[str]:
    manifest = read_manifest(directory)
    old = TableSet.open(directory) if manifest.file_format == "parquet" else None
    missing_count, downgraded_count = _count_lost_mail(directory, manifest, old, tables)
    if missing_count:
        yield f"{missing_count:,} of its {manifest.get_row_count(MESSAGES.name):,} mails"
    if manifest.bodies and not tables.bodies:
        yield "its bodies, which --bodies (bodies=True) keeps"
    old_facts = old.stored_facts if old else None
    if old and format == "csv":
        yield "its Parquet files, and CSV cannot be loaded again"
    elif old_facts is not None and tables.stored_facts is None:
        yield "its facts"
    elif downgraded_count:
        yield f"facts of {downgraded_count:,} mails, which the sources have from an earlier release"
    elif old_facts is not None and _has_facts_of_later_release(old_facts):
        yield "facts that a later release stored"
    for key, entries in sorted(manifest.settings.items()):
        if key not in given_settings and not _is_subset(entries, tables.settings.get(key, ())):
            yield f"its setting {key!r}"


def _is_subset(entries: object, others: Iterable[object]) -> bool:
    """Return whether `others` has each pair of a list, or each key of a dict, in `entries`."""
    if not isinstance(entries, list | dict):
        return entries == others
    return set(map(repr, entries)) <= set(map(repr, others))


def _count_lost_mail(
    directory: Path, manifest: Manifest, old: TableSet | None, new: TableSet
) -> LostMail:
    """Compare the facts if both sides have readable ones, and else the tables `messages`."""
    if old and old.stored_facts is not None and new.stored_facts is not None:
        with suppress(DamagedExportError):
            return count_lost_mail(old.stored_facts, new.stored_facts)
    if old and MESSAGES.name in old.tables:
        old_keys = _count_keys(old.tables[MESSAGES.name].read(_KEY_COLUMNS).to_pandas())
    else:
        path = directory / manifest.get_table_path(MESSAGES.name)
        try:
            old_keys = _count_keys(pd.read_csv(path, usecols=_KEY_COLUMNS, dtype=str))
        except (OSError, ValueError) as error:
            raise DamagedExportError(f"{path}: the export is damaged: {error}") from error
    new_keys = _count_keys(new.get_row_source(MESSAGES).read(_KEY_COLUMNS).to_pandas())
    differences = (first - second for first, second in zip(old_keys, new_keys, strict=True))
    return LostMail(max(difference.total() for difference in differences), 0)


def _count_keys(messages: pd.DataFrame) -> tuple[Counter[str], Counter[str]]:
    """Count all mails and untruncated ones by Message-ID, which no release changes, or else by id.

    CSV puts a `'` before some text, so that is ignored.
    """
    keys = messages["message_id"].fillna(messages["id"]).str.lstrip("'")
    return Counter(keys), Counter(keys[messages["truncated"].astype(str).str.lower() != "true"])


def _has_facts_of_later_release(facts: RowSource) -> bool:
    with suppress(DamagedExportError):
        return bool(find_unknown_fields(facts))
    return False


def check_target_pseudonymity(target: ExportTarget, is_pseudonymous: bool) -> None:
    """Raise if only one of the existing export and the new one is pseudonymous.

    That would lose an export's names and facts, or put names where readers expect none.
    """
    directory = target.directory
    if find_export(directory) and read_manifest(directory).pseudonymous != is_pseudonymous:
        kinds = "an ordinary", "a pseudonymous"
        old, new = kinds if is_pseudonymous else kinds[::-1]
        raise AsfMailError(
            f"{directory}: is {old} export, which {new} one never replaces; use another path"
        )


@frozen(kw_only=True)
class WriteOptions:
    """How an export is written."""

    format: FileFormat = "parquet"
    pseudonyms: Pseudonymizer | None = None
    include_private: bool = False
    overwrite: bool = False
    given_settings: Collection[str] = ()
    """The keys of the settings that the call has set explicitly."""

    def __attrs_post_init__(self) -> None:
        if self.format not in get_args(FileFormat):
            raise BadArgumentError(f"format must be 'parquet' or 'csv', got {self.format!r}")


def _restore_bodies(tables: TableSet, target: ExportTarget) -> TableSet:
    """Return `tables` with bodies if they were loaded from `target` and its facts have them."""
    is_from_target = target.directory / MANIFEST in tables.inputs.named_files
    if tables.bodies or tables.stored_facts is None or not is_from_target:
        return tables
    if not (find_export(target.directory) and read_manifest(target.directory).bodies):
        return tables
    bodies = tables.stored_facts.iter_parts([get_field_name(MailFact, MailFact.body)])
    if any(part.column(0).null_count for part in bodies):
        return tables
    return tables.with_facts(tables.stored_facts, bodies=True)


def write_export(tables: TableSet, target: ExportTarget, options: WriteOptions) -> None:
    """Replace the target with every table and the facts. An export of format 1 keeps its format."""
    format = options.format
    check_target_pseudonymity(target, bool(options.pseudonyms) or tables.is_pseudonymous)
    tables = _restore_bodies(tables, target)
    if options.pseudonyms:
        tables.require_facts("a pseudonymous export")
        if not options.include_private:
            tables = exclude_private_mail(tables, keeps_foreign_lists=True)
        tables = pseudonymize_tables(tables, options.pseudonyms)
    if find_export(target.directory) and not options.overwrite:
        check_no_loss(target.directory, tables, format, options.given_settings)
    available = (table for table in TABLES.values() if tables.has_table(table))
    built = {table.name: tables.get_row_source(table) for table in available}
    manifest = Manifest(
        format=1 if tables.stored_facts is None and not tables.is_pseudonymous else FORMAT,
        file_format=format,
        bodies=tables.bodies,
        pseudonymous=tables.is_pseudonymous,
        sources=tables.get_sources(),
        omitted_private_mails=tables.omitted_private_mails,
        release=tables.release,
        settings=dict(tables.settings),
        lacks={
            name: facts for name, facts in tables.missing_fields.items() if facts and name in built
        },
    )
    export = ExportWriter(target, manifest, tables.resources.progress)
    for name, stored in built.items():
        export.add_table(name, stored, TABLES[name].get_schema(tables.bodies))
    if tables.stored_facts is not None and format == "parquet":
        facts = get_unmigrated_rows(tables.stored_facts)  # a copy keeps a later release's fields
        omitted_columns = () if tables.bodies else get_body_columns(MailFact)
        export.add_table(FACTS, facts, facts.schema, omitted_columns)
    # The index of an overwritten export may hold text that the new one lacks.
    export.finalize_export(tables.inputs, keeps_index=not options.overwrite)
