"""`read`: every record in some sources."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain
from typing import Literal, TypedDict, Unpack, overload
lazy from concurrent.futures import Executor

from asfmail import records
from asfmail.errors import AsfMailError, AsfMailWarning, warn
from asfmail.reading.filters import Names
from asfmail.reading.hooks import OwnParser
from asfmail.reading.job import DEFAULT_MAX_NESTING, Job, make_job
from asfmail.reading.progress import Progress
from asfmail.reading.workers import Workers, batched
from asfmail.records import Notification
from asfmail.sources.bounded import DEFAULT_MAX_BYTES
from asfmail.sources.items import Item, Outcome
from asfmail.sources.paths import AnySource, items_of, iter_nonblocking_runs
from asfmail.sources.periods import When


class Options(TypedDict, total=False):
    """The keyword arguments of `read`, but for `kinds`."""

    since: When | None
    until: When | None
    lists: Names
    projects: Names
    parsers: OwnParser | Iterable[OwnParser] | None
    workers: int | None
    executor: Executor | None
    progress: bool | None
    strict: bool
    max_bytes: int
    max_nesting: int


@overload
def read(
    *sources: AnySource,
    kinds: Literal["jira"],
    **options: Unpack[Options],
) -> Iterator[records.JiraNotification]: ...
@overload
def read(
    *sources: AnySource,
    kinds: Literal["github"],
    **options: Unpack[Options],
) -> Iterator[records.GitHubNotification]: ...
@overload
def read(
    *sources: AnySource,
    kinds: Literal["commit"],
    **options: Unpack[Options],
) -> Iterator[records.CommitNotification]: ...
@overload
def read(
    *sources: AnySource,
    kinds: Literal["build"],
    **options: Unpack[Options],
) -> Iterator[records.BuildNotification]: ...
@overload
def read(
    *sources: AnySource,
    kinds: Literal["bugzilla"],
    **options: Unpack[Options],
) -> Iterator[records.BugzillaNotification]: ...
@overload
def read(
    *sources: AnySource,
    kinds: Literal["review"],
    **options: Unpack[Options],
) -> Iterator[records.ReviewNotification]: ...
@overload
def read(
    *sources: AnySource,
    kinds: Literal["other"],
    **options: Unpack[Options],
) -> Iterator[records.OtherMail]: ...
@overload
def read(
    *sources: AnySource, kinds: Names = None, **options: Unpack[Options]
) -> Iterator[Notification]: ...
def read(
    *sources: AnySource,
    kinds: Names = None,
    since: When | None = None,
    until: When | None = None,
    lists: Names = None,
    projects: Names = None,
    parsers: OwnParser | Iterable[OwnParser] | None = None,
    workers: int | None = 1,
    executor: Executor | None = None,
    progress: bool | None = False,
    strict: bool = False,
    max_bytes: int = DEFAULT_MAX_BYTES,
    max_nesting: int = DEFAULT_MAX_NESTING,
) -> Iterator[Notification]:
    """Yield one record per message, lazily and in file order.

    Args:
        sources: Paths, folders, globs, streams, `"-"` for standard input, or iterables of these.
            They may hold mbox files (also compressed, or in zip and tar), single messages,
            Maildirs, archive pages, and the JSON of `asfmail parse`.
        kinds: Keep only these kinds.
        since: Keep mail from the start of this year, quarter, month, day or time: `"2024-01"`.
        until: Keep mail up to the end of this one.
        lists: Keep only the mail of these lists, such as `"dev"` or `"dev@spark.apache.org"`.
        projects: Keep only the JIRA mail of these projects, such as `"HDFS"`.
        parsers: Functions of your own. Each gets a record, and gives a better one or `None`.
        workers: Processes to parse in. `None` takes all cores once the input proves large.
        executor: Parse on this instead, with about twice `workers` batches in flight.
        progress: Show a bar on standard error. `None` shows it only if reading takes long.
        strict: Raise at a record with a lossy warning.
        max_bytes: A larger message gives a record without its body.
        max_nesting: So does one whose MIME parts nest deeper.

    Raises:
        AsfMailError: At a source that cannot be read, after the records before the fault.
    """
    job = make_job(
        kinds=kinds,
        since=since,
        until=until,
        lists=lists,
        projects=projects,
        parsers=parsers,
        strict=strict,
        max_bytes=max_bytes,
        max_nesting=max_nesting,
    )
    return raising(outcomes(sources, job, workers=workers, executor=executor, progress=progress))


def outcomes(
    sources: AnySource,
    job: Job,
    *,
    workers: int | None = 1,
    executor: Executor | None = None,
    progress: bool | None = False,
) -> Generator[Outcome]:
    """Records, errors and warnings in their order. An error ends only its own file."""
    pool = Workers(workers, executor)
    if pool.is_serial:
        runs = iter_nonblocking_runs(sources, job.max_bytes)
    else:
        runs = iter([items_of(sources, job.max_bytes)])
    return without_repeats(parse_runs(runs, job, pool, Progress(progress)))


def parse_runs(
    runs: Iterable[Iterable[Item]], job: Job, workers: Workers, progress: Progress
) -> Generator[Outcome]:
    """Yield the outcomes of the items. They are parsed in batches, and no batch spans two runs."""
    with closing(workers), progress.stage(None, "mails") as count:
        for items in runs:
            with closing(workers.run(batched(job.run_batch, items, lambda item: item))) as results:
                for result in results:
                    yield from chain.from_iterable(result)
                    count(len(result))


def without_repeats[Found](found: Generator[Found]) -> Generator[Found]:
    """All but the warnings that say the same as the one before them."""
    last = ""
    with closing(found):
        for each in found:
            if isinstance(each, AsfMailWarning):
                if str(each) == last:
                    continue
                last = str(each)
            yield each


def raising[Found](
    found: Generator[Found | AsfMailError | AsfMailWarning],
) -> Generator[Found]:
    """The results. An error among them is raised, and a warning goes to `warnings`."""
    with closing(found):
        for each in found:
            if isinstance(each, AsfMailError):
                raise each
            if isinstance(each, AsfMailWarning):
                warn(each)
            else:
                yield each
