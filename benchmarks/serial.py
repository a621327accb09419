"""The share of an export that no worker can take over, which limits what a cluster gains."""

import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import asfmail
from benchmarks.bench import Bench
from benchmarks.table import Row, Target


class _Times(NamedTuple):
    """Seconds of processor time, in all threads."""

    total: float
    own: float
    """The part outside the workers' tasks."""
    tables: float
    """The part of `own` after the end of the input."""


class _Inline(Executor):
    """Runs each task at once, pickled as for a cluster, and times what a worker would do."""

    seconds = 0.0

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        sent, start = pickle.dumps(args), process_time()
        answer = pickle.dumps(function(*pickle.loads(sent), **kwargs))
        self.seconds += process_time() - start
        future: Future[Any] = Future()
        future.set_result(pickle.loads(answer))
        return future


def shares(bench: Bench) -> Iterator[Row]:
    paths, to = bench.distinct(5 * bench.mails, files=2), bench.scratch / "serial"
    _timed(bench.distinct(100), to)  # imports Arrow
    best = min(_timed(paths, to) for _ in range(bench.repeat))
    for name, seconds, target in (
        ("building and writing the tables", best.tables, Target("at most", 5)),
        ("with splitting the files and storing the facts too", best.own, None),
    ):
        detail = f"{seconds:.2f} of {best.total:.1f} s; {5 * bench.mails:,} mails"
        share = 100 * seconds / best.total
        yield Row(f"Serial share of an export: {name}", share, target, detail, "%")


def _timed(paths: list[Path], to: Path) -> _Times:
    executor, marks = _Inline(), []

    def sources() -> Iterator[Path]:
        yield from paths
        marks.append(process_time() - executor.seconds)

    start = process_time()
    asfmail.export(sources(), to=to, executor=executor, overwrite=True, progress=False)
    end = process_time()
    return _Times(end - start, end - executor.seconds - start, end - executor.seconds - marks[0])
