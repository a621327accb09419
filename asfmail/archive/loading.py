"""`load` and `export`: from sources to tables in memory or on disk.

Both call `_create_table_set`, which resolves the sources, reads the mail and deduplicates it.
`load` then builds each table on first use, and `export` builds and writes all of them.
"""

import os
from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Unpack

from attrs import evolve, frozen

from asfmail.archive.archive import Archive
from asfmail.archive.deduplication import deduplicate_facts
from asfmail.archive.export_writer import WriteOptions, check_target_pseudonymity, write_export
from asfmail.archive.filtering import filter_facts
from asfmail.archive.ingestion import FactJob, PartitionedSources, ingest_mail
from asfmail.archive.pseudonyms import Pseudonymizer
from asfmail.archive.roster import (
    Roster,
    RosterSource,
    list_roster_files,
    read_roster,
    select_used_projects,
)
from asfmail.engine.context import BuildResources
from asfmail.errors import AsfMailError, BadArgumentError, warn
from asfmail.facts.fingerprints import has_outdated_mail, read_source_files
from asfmail.reading.filters import Names
from asfmail.reading.job import Job, make_job
from asfmail.reading.progress import Progress, is_watched
from asfmail.reading.stream import Options
from asfmail.reading.workers import Workers
from asfmail.sources.exports import find_export
from asfmail.sources.paths import AnySource, ExportFolder, exports_among, inputs_of
from asfmail.storage.access import InputPermissions
from asfmail.storage.export_directory import ExportTarget, lock_export_directory
from asfmail.storage.manifest import FileFormat, read_manifest
from asfmail.storage.migration import find_unknown_fields
from asfmail.storage.row_sources import DamagedExportError, RowSource
from asfmail.storage.scratch import ScratchSpace
from asfmail.tables.people.settings import (
    AliasesArgument,
    ApartArgument,
    ArchiveSettings,
    build_people_settings,
    merge_settings,
)
from asfmail.tables.roster import ROSTER
from asfmail.tables.table_set import TableSet
from asfmail.utils.extras import require_extra

_FACTS_PURPOSE = "a join, a filter, aliases or a roster"
_RESOURCE_OPTIONS = ("workers", "executor", "progress")


class ReadOptions(Options, total=False):
    """The keyword arguments of `read`."""

    kinds: Names


@frozen
class _LoadRequest:
    """The validated arguments of one call."""

    job: Job
    bodies: bool
    settings: ArchiveSettings
    """The call's `aliases` and `apart`."""
    roster: Roster | None
    resources: BuildResources
    inputs: InputPermissions
    """The files of aliases, pairs and the roster."""


def load(
    *sources: AnySource,
    bodies: bool = False,
    aliases: AliasesArgument | None = None,
    apart: ApartArgument | None = None,
    roster: RosterSource | None = None,
    **options: Unpack[ReadOptions],
) -> Archive:
    """The tables of some mail, records, exports and archives, in any mix.

    The mail is read at once, and each table is built when it is first used.

    Args:
        sources: What `read` takes, exports by their path or a glob, and archives.
        bodies: Keep the mail's text: `body` and `text` in `messages`, `description` in `issues`.
        aliases: Joins people: a mapping from other names, addresses or logins to the one to use,
            a JSON file of that, or git's `.mailmap`. By default, those of the exports are kept.
        apart: Pairs of names, addresses or logins that are two people, or a JSON file of them.
        roster: A directory or a URL with the ASF's public JSON on its committees, people and
            podlings. By default, the part of it that an export has kept is used.
        options: As for `read`, but `workers` defaults to `None` (all cores on large input), and a
            long load shows progress bars in a terminal or notebook.
    """
    request = _build_request(bodies, aliases, apart, roster, options)
    resources = request.resources
    with closing(resources.workers), resources.scratch.use_directory():
        tables = _create_table_set(PartitionedSources(sources), request)
    # The caller may shut its executor down before a table is first used.
    tables.set_resources(evolve(resources, workers=Workers()))
    return Archive(tables)


def export(
    *sources: AnySource,
    to: str | os.PathLike[str],
    format: FileFormat = "parquet",
    bodies: bool = False,
    append: bool = False,
    overwrite: bool = False,
    aliases: AliasesArgument | None = None,
    apart: ApartArgument | None = None,
    roster: RosterSource | None = None,
    pseudonym_key: str | bytes | None = None,
    include_private: bool = False,
    **options: Unpack[ReadOptions],
) -> Path:
    """Like `load(...).export(to)`, but without holding the tables in memory.

    Args:
        sources: As for `load`.
        to: A new or empty directory, or an export, which is replaced atomically.
        format: Only Parquet can be loaded again.
        bodies: As for `load`.
        append: Keep the mail that the export has, and read only the files that are new, have
            changed, or were read by another release or with other options. It is the same as
            having `to` among the sources.
        overwrite: Replace the export even if it has mail, bodies, facts or settings that the new
            one lacks. With `to` among the sources, this filters it in place.
        aliases: As for `load`. The export keeps them, until a call gives others or `{}`.
        apart: As for `load`, and kept like `aliases`.
        roster: As for `load`. The export keeps the entries of the projects whose mail it has.
        pseudonym_key: A secret of at least 16 bytes. With it the export is one to publish: people,
            mails and threads get pseudonyms, and names, text, links and facts are left out.
        include_private: Keep private lists and personal mail in such an export. An ordinary
            export always keeps all mail.
        options: As for `load`. Filters apply to the sources, and not to the mail that is kept.
    """
    pseudonyms = None if pseudonym_key is None else Pseudonymizer(pseudonym_key)
    request = _build_request(bodies and not pseudonyms, aliases, apart, roster, options)
    write_options = WriteOptions(
        format=format,
        pseudonyms=pseudonyms,
        include_private=include_private,
        overwrite=overwrite,
        given_settings=[*request.settings] if roster is None else [*request.settings, ROSTER],
    )
    if append and overwrite:
        raise BadArgumentError("--append (append=True) and --overwrite (overwrite=True) conflict")
    if not sources:
        raise BadArgumentError("export needs at least one source")
    if append and format != "parquet":
        raise BadArgumentError("only a Parquet export can be appended to")
    if append and pseudonyms:
        raise BadArgumentError(
            "a pseudonymous export cannot be appended to; append to an ordinary export, and make "
            "the pseudonymous one from that"
        )
    with lock_export_directory(to) as target:
        if pseudonyms:  # fail before the mail is read
            check_target_pseudonymity(target, is_pseudonymous=True)
        _export_sources(sources, request, target, write_options, append=append)
    return Path(to).expanduser()


def update_cache(
    paths: list[Path],
    target: ExportTarget,
    belongs: Callable[[Path], bool],
    roster: Roster | None,
    options: ReadOptions,
) -> None:
    """Append files to an export that is only a cache of downloaded mail.

    The export is rebuilt if it is damaged, if `belongs` is false for one of its files, or if it
    has mail that a file no longer has.
    """
    request = evolve(_build_request(False, None, None, None, options), roster=roster)
    try:
        facts = _open_facts(target)
        if not facts or all(belongs(Path(file)) for file in read_source_files(facts)):
            _export_sources(paths, request, target, WriteOptions(), append=True)
            if not ((facts := _open_facts(target)) and has_outdated_mail(facts)):
                return
    except DamagedExportError as error:
        warn(f"{error}; the export is rebuilt from the cached mail")
        target.clear()
    _export_sources(paths, request, target, WriteOptions(overwrite=True), append=False)


def _open_facts(target: ExportTarget) -> RowSource | None:
    return TableSet.open(target.directory).stored_facts if find_export(target.directory) else None


def is_format_1(sources: AnySource) -> bool:
    """Return whether `sources` is one export of format 1, to which aliases cannot be applied."""
    first = list(islice(inputs_of(sources), 2))
    return (
        len(first) == 1
        and isinstance(first[0], ExportFolder)
        and read_manifest(first[0].folder).format == 1
    )


def has_bodies_in_all_exports(sources: AnySource) -> bool:
    """Return whether every export among `sources` has bodies. Mail always has them."""
    return all(read_manifest(directory).bodies for directory in exports_among(sources))


def _build_request(
    bodies: bool,
    aliases: AliasesArgument | None,
    apart: ApartArgument | None,
    roster: RosterSource | None,
    options: ReadOptions,
) -> _LoadRequest:
    require_extra("tables")
    if unknown := options.keys() - ReadOptions.__optional_keys__:
        raise BadArgumentError(f"unexpected keyword argument {min(unknown)!r}")
    workers = Workers(options.get("workers"), options.get("executor"))
    progress = Progress(options.get("progress", None if is_watched() else False))
    job_options = {key: value for key, value in options.items() if key not in _RESOURCE_OPTIONS}
    job = make_job(**job_options)  # type: ignore[arg-type]
    settings = build_people_settings(aliases, apart)
    projects = None if roster is None else read_roster(roster)
    inputs = InputPermissions(set() if roster is None else set(list_roster_files(roster)))
    for setting in (aliases, apart):
        if isinstance(setting, str | os.PathLike):
            inputs.add_file(setting)
    resources = BuildResources(ScratchSpace(), workers, progress)
    return _LoadRequest(job, bodies, settings, projects, resources, inputs)


def _export_sources(
    source: AnySource,
    request: _LoadRequest,
    target: ExportTarget,
    options: WriteOptions,
    *,
    append: bool,
) -> None:
    resources = evolve(request.resources, scratch=ScratchSpace(target.scratch_directory))
    existing = [target.directory] if append and find_export(target.directory) else []
    sources = PartitionedSources([existing, source], target.directory, overwrite=options.overwrite)
    with closing(resources.workers):
        tables = _create_table_set(sources, evolve(request, resources=resources))
        base = sources.append_base
        is_unchanged = base and tables.stored_facts is base.stored_facts
        is_complete = options.format == "parquet" and not options.pseudonyms and tables.is_complete
        if not (is_unchanged and is_complete):
            write_export(tables, target, options)


def _create_table_set(sources: PartitionedSources, request: _LoadRequest) -> TableSet:
    """Return the unbuilt tables of `sources`."""
    job, resources = request.job, request.resources
    # An iterator may name the target last, so the mail is read as if it were appended.
    facts_job = FactJob(job, request.bodies or sources.target_has_bodies)
    # A parser's result can depend on any code and data, so its files are never skipped.
    skipped = set() if job.parsers else sources.get_ingested_files()
    new_facts = ingest_mail(sources.iter_mail(request.bodies), facts_job, resources, skipped)
    inputs = sources.inputs
    inputs.update(request.inputs)

    base = sources.append_base and sources.append_base.verify_tables()
    bodies = request.bodies or (sources.includes_target and sources.target_has_bodies)
    table_sets = [source.require_bodies(bodies) for source in (base, *sources.joined) if source]
    settings = merge_settings((source.settings for source in table_sets), request.settings)
    if request.roster is not None:
        all_facts = [new_facts, *(source.require_facts(_FACTS_PURPOSE) for source in table_sets)]
        settings[ROSTER] = select_used_projects(request.roster, all_facts)
    if base and not (job.filters.keeps_all or sources.has_others):
        raise AsfMailError(
            f"{base.location}: filtering an export in place removes mail, so it needs --overwrite "
            "(overwrite=True); with --append (append=True), filters apply to the other sources"
        )
    is_only_source = len(table_sets) == 1 and not new_facts and (base or job.takes_all)
    if is_only_source and settings == table_sets[0].settings:
        if base and base.stored_facts is not None:
            base.stored_facts.verify()  # any other append decodes them when it rewrites them
        return table_sets[0].copy_with(bodies, resources, inputs)

    joined = [
        filter_facts(source.require_facts(_FACTS_PURPOSE), source.location, job)
        for source in sources.joined
    ]
    facts = deduplicate_facts(_get_appendable_facts(base) if base else None, new_facts, joined)
    location = ", ".join(dict.fromkeys(source.location for source in table_sets)) or "the archive"
    tables = TableSet(facts, bodies, settings, resources, location, inputs=inputs)
    tables.warn_on_unused_settings(request.settings)
    return tables


def _get_appendable_facts(base: TableSet) -> RowSource:
    facts = base.require_facts("an append")
    if unknown := find_unknown_fields(facts):
        raise AsfMailError(
            f"{base.location}: a later release wrote it, and an append would lose its facts on "
            f"{unknown[0]!r}; upgrade asfmail. If no later release did, the export is damaged"
        )
    return facts
