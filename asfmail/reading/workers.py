"""Running batches on many cores or machines, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice
from time import monotonic
lazy import multiprocessing
lazy from concurrent.futures import BrokenExecutor, Executor, Future
lazy from pickle import PicklingError

from attrs import frozen
lazy import loky
lazy from loky.process_executor import TerminatedWorkerError

from asfmail.errors import AsfMailError, BadArgumentError
from asfmail.sources.items import Item, RawMessage
lazy from asfmail.reading.pool import start_pool

_BATCH_BYTES = 2**20
_BATCH_ITEMS = 500
_SERIAL_SECONDS = 2.0
"""How long tasks run in this process before the default worker count starts a pool."""
_MIN_REMAINING_TASKS = 16
"""With fewer tasks left, two workers do not make up for their startup of about a second."""


@frozen
class Task[Entry, Result]:
    """A call to make in a worker. It is no tuple, because Dask would search one for tasks."""

    function: Callable[[Entry], Result]
    argument: Entry
    place: str = ""
    """Where in the input it starts, for an error's message."""


def cores() -> int:
    """Return the number of CPUs that the affinity mask and the cgroup quota allow."""
    return int(loky.cpu_count())


def batched[Entry, Result](
    function: Callable[[list[Entry]], Result],
    entries: Iterable[Entry],
    item_of: Callable[[Entry], Item],
) -> Iterator[Task[list[Entry], Result]]:
    """Tasks that each take about a mebibyte of mail."""
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        size += _size(item_of(entry))
        if size >= _BATCH_BYTES or len(batch) >= _BATCH_ITEMS:
            yield Task(function, batch, _place(item_of(batch[0])))
            batch, size = [], 0
    if batch:
        yield Task(function, batch, _place(item_of(batch[0])))


def _size(item: Item) -> int:
    if isinstance(item, tuple):
        return len(item[0])
    if isinstance(item, Exception):
        return 0
    comment = getattr(item, "comment", None)
    return len(item.mail.body or (comment and comment.body) or "")


def _place(item: Item) -> str:
    return f"{item.path}, message {item.position}: " if isinstance(item, RawMessage) else ""


class Workers:
    """Where tasks run: in this process, on the caller's executor, or on a pool of its own."""

    def __init__(self, count: int | None = 1, executor: Executor | None = None) -> None:
        """Without a `count`, all cores work once the input proves large."""
        if count is not None and (not isinstance(count, int) or count < 1):
            raise BadArgumentError(f"workers must be a whole number from 1, not {count!r}")
        self._count, self._executor = count, executor
        self._pool: Executor | None = None

    @property
    def is_serial(self) -> bool:
        return self._executor is None and self._count == 1

    def run[Entry, Result](self, tasks: Iterable[Task[Entry, Result]]) -> Generator[Result]:
        """Yield each task's result, in order."""
        tasks = iter(tasks)
        if self._executor is not None:
            yield from _run_on_executor(self._executor, tasks, max(self._count or 1, cores()))
            return
        if self._pool is None and not self.is_serial:
            if self._count is None:
                yield from _run_until_timeout(tasks, _SERIAL_SECONDS)
            min_task_count = 1 if self._count else _MIN_REMAINING_TASKS
            lookahead = list(islice(tasks, min_task_count))
            if len(lookahead) == min_task_count:
                self._start_pool()
            tasks = chain(iter(lookahead), tasks)
            del lookahead  # so that the tasks are freed once the iterator has passed them
        if self._pool is None:
            yield from map(_run, tasks)
        else:
            yield from _run_on_executor(
                self._pool, tasks, self._count or cores(), has_fallback=self._count is None
            )

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown()
            self._pool = None

    def _start_pool(self) -> None:
        """Start a pool for more than one worker. If that fails, the default count becomes 1."""
        worker_count = self._count or cores()
        try:
            if worker_count > 1:
                _check_not_daemon(worker_count)
                self._pool = start_pool(worker_count)
        except AsfMailError:
            if self._count is not None:
                raise
        if self._pool is None:
            self._count = 1


def _run[Entry, Result](task: Task[Entry, Result]) -> Result:
    return task.function(task.argument)


def _run_until_timeout[Entry, Result](
    tasks: Iterator[Task[Entry, Result]], timeout: float
) -> Iterator[Result]:
    """Run tasks in this process until their total run time reaches `timeout` seconds."""
    while timeout > 0 and (task := next(tasks, None)) is not None:
        start_time = monotonic()
        result = _run(task)
        timeout -= monotonic() - start_time
        yield result


def _check_not_daemon(worker_count: int) -> None:
    if multiprocessing.current_process().daemon:
        raise AsfMailError(
            f"workers={worker_count} cannot be used here: this is a daemon process, such as a "
            "worker of multiprocessing.Pool, Celery or Dask, which cannot start child processes; "
            "use workers=1, or give an executor"
        )


def _run_on_executor[Entry, Result](
    executor: Executor,
    tasks: Iterable[Task[Entry, Result]],
    worker_count: int,
    *,
    has_fallback: bool = False,
) -> Iterator[Result]:
    """Yield the results in order. With `has_fallback`, unpicklable tasks run in this process."""
    in_flight: deque[tuple[Future[Result], Task[Entry, Result]]] = deque()

    def pop_result() -> Result:
        future, task = in_flight.popleft()
        try:
            return future.result()
        except Exception as error:
            if not (has_fallback and _is_pickling_failure(error)):
                raise _make_worker_error(task.place, error) from error
        return _run(task)

    try:
        for task in tasks:
            try:
                in_flight.append((executor.submit(_run, task), task))
            except RuntimeError as error:  # broken, or shut down
                while in_flight:
                    yield pop_result()
                if not (has_fallback and _is_pickling_failure(error)):
                    raise _make_worker_error(task.place, error) from error
                yield _run(task)
            if len(in_flight) > 2 * worker_count:
                yield pop_result()
        while in_flight:
            yield pop_result()
    finally:
        for future, _ in in_flight:
            future.cancel()


def _is_pickling_failure(error: Exception) -> bool:
    """Return whether a task could not be pickled here, or unpickled in a loky worker."""
    is_killed = isinstance(error, TerminatedWorkerError)
    return isinstance(error, PicklingError | BrokenExecutor) and not is_killed


def _make_worker_error(location: str, error: Exception) -> AsfMailError:
    cause = repr(error)
    if isinstance(error, BrokenExecutor):
        cause = "its process was killed, crashed or could not unpickle a task"
    elif isinstance(error, PicklingError):
        cause += "; use workers=1 with a parser that cannot be pickled"
    return AsfMailError(f"{location}a worker failed, so reading stops here: {cause}")
