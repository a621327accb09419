"""Reading a pipe that stays open, such as that of `tail -f`."""

from collections.abc import Generator

from asfmail.reading.job import Job
from asfmail.reading.progress import Progress
from asfmail.reading.stream import parse_runs, without_repeats
from asfmail.reading.workers import Workers
from asfmail.sources.items import Outcome
from asfmail.sources.paths import AnySource, stretches_of


def followed(
    sources: AnySource, job: Job, *, workers: int | None, progress: bool | None
) -> Generator[Outcome]:
    """Like `outcomes`, but when the pipe pauses, no item waits for its batch to fill."""
    runs = stretches_of(sources, job.max_bytes)
    return without_repeats(parse_runs(runs, job, Workers(workers), Progress(progress)))
