"""A loky process pool whose workers exit with their parent and leave signal handling to it."""

import gc
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

import loky

from asfmail.errors import AsfMailError

_SIGTERM_GRACE_SECONDS = 2
_MAX_WINDOWS_WORKERS = 61
_PARENT_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_ENVIRONMENT_LOCK = threading.Lock()


def start_pool(worker_count: int) -> Executor:
    """Return an executor with `worker_count` running processes."""
    if os.name == "nt":
        worker_count = min(worker_count, _MAX_WINDOWS_WORKERS)
    try:
        # Signal handlers run in the main thread, so none interrupts this one in mid-spawn.
        with ThreadPoolExecutor(1) as launcher:
            return launcher.submit(_spawn_workers, worker_count).result()
    except Exception as error:  # no POSIX semaphores, a process limit, or a closed stdout
        raise AsfMailError(f"could not start {worker_count} workers: {error!r}") from error


def _spawn_workers(worker_count: int) -> Executor:
    if os.name == "posix":  # the workers inherit the mask until `_initialize_worker` has run
        signal.pthread_sigmask(signal.SIG_BLOCK, _PARENT_SIGNALS)
    liveness_reader, liveness_writer = Pipe(duplex=False)
    with liveness_reader, _set_child_environment():
        pool = loky.ProcessPoolExecutor(
            worker_count, initializer=_initialize_worker, initargs=(liveness_reader,)
        )
        pool.submit(int)  # the first task spawns all workers
    # If a worker is killed while it sends a result, loky blocks on the incomplete message until
    # all write ends of the result pipe are closed. It has no public API for the pipe or processes.
    pool._result_queue._writer.close()
    arguments = list(pool._processes.values()), liveness_writer
    threading.Thread(target=_monitor_workers, args=arguments, daemon=True).start()
    executor: Executor = pool
    return executor


@contextmanager
def _set_child_environment() -> Iterator[None]:
    """Set variables for the workers and loky's resource tracker, which ignores the `env` option."""
    with _ENVIRONMENT_LOCK:
        warning_filters = [os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker"]
        overrides = {
            # The tracker warns when it removes the semaphores of a killed parent.
            "PYTHONWARNINGS": ",".join(filter(None, warning_filters)),
            # Files in the working directory must not shadow the standard library.
            "PYTHONSAFEPATH": "1",
            # loky would take a large message for a memory leak, and replace the worker.
            "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
        }
        original = {name: os.environ[name] for name in overrides if name in os.environ}
        os.environ.update(overrides)
        try:
            yield
        finally:
            for name in overrides.keys() - original.keys():
                del os.environ[name]
            os.environ.update(original)


def _monitor_workers(processes: list[BaseProcess], liveness_writer: Connection) -> None:
    """Close `liveness_writer` when one of `processes` exits, which terminates the others."""
    with liveness_writer:
        wait([process.sentinel for process in processes])


def _initialize_worker(liveness_reader: Connection) -> None:
    """Ignore SIGINT, delay SIGTERM, and exit at EOF on `liveness_reader`."""

    def exit_at_eof() -> None:
        wait([liveness_reader])
        os._exit(1)

    threading.Thread(target=exit_at_eof, daemon=True).start()
    gc.freeze()  # without psutil, loky runs a full collection every second
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        # A scheduler sends SIGTERM to all processes. The delay lets the parent shut the pool down.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, lambda *_: signal.alarm(_SIGTERM_GRACE_SECONDS))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _PARENT_SIGNALS)
