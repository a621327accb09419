"""Clocks and gauges."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.bench import require

COMMAND_CODE = "from asfmail.cli import main\nmain()"
_SAMPLING_SECONDS = 0.05
_REPORT_CPU_TIME = (
    "import atexit, sys, time\n"
    "atexit.register(lambda: print('\\n', time.process_time(), file=sys.stderr))"
)


class Timing(NamedTuple):
    seconds: float
    result: int


class Peak(NamedTuple):
    """Resident megabytes. A page that processes share counts in `total` once for each."""

    total: float
    largest: float
    processes: int

    def __str__(self) -> str:
        if self.processes == 1:
            return f"{self.total:.0f} MB in one process"
        return (
            f"{self.total:.0f} MB summed over {self.processes} processes, shared pages in each; "
            f"the largest has {self.largest:.0f} MB"
        )


class Run(NamedTuple):
    seconds: float
    peak: Peak


def race(
    repeat: int, *runners: Callable[[], int], clock: Callable[[], float] = time.perf_counter
) -> list[Timing]:
    """Each runner's best time. They take turns, so that a busy spell slows them alike."""
    rounds = [[_timed(runner, clock) for runner in runners] for _ in range(repeat)]
    return [min(timings) for timings in zip(*rounds, strict=True)]


def _timed(runner: Callable[[], int], clock: Callable[[], float]) -> Timing:
    gc.collect()
    start = clock()
    result = runner()
    return Timing(clock() - start, result)


def measure_process(
    code: str, *arguments: str | Path, environment: Mapping[str, str] | None = None
) -> float:
    """Return the CPU seconds of a new interpreter that runs `code`, with `sys` imported.

    They include its start and all its threads, but no child process.
    """
    process = subprocess.run(
        [sys.executable, "-c", f"{_REPORT_CPU_TIME}\n{code}", *arguments],
        env={**os.environ, **(environment or {})},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    stderr = process.stderr.decode(errors="replace")
    require(process.returncode == 0, f"{code!r} exited with {process.returncode}: {stderr}")
    return float(stderr.split()[-1])


def make_cache_environment(cache_directory: Path) -> dict[str, str]:
    """Return the environment variables that move asfmail's cache to `cache_directory`."""
    return dict.fromkeys(("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(cache_directory))


def import_seconds(statement: str) -> float:
    """In a new interpreter, without that interpreter's own start."""
    code = f"from time import perf_counter as now; t = now(); {statement}; print(now() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def run_command(*arguments: str, first: str = "") -> Run:
    """The time of an asfmail command, and the peak memory of it and all its workers.

    `first` is Python code that the command's process runs before it.
    Memory is sampled, because `ru_maxrss` starts at this process's own size and adds up no workers.
    """
    peak, start = Peak(0, 0, 0), time.perf_counter()
    command = [sys.executable, "-c", f"{first}\n{COMMAND_CODE}", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        process = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                sizes = [member.memory_info().rss / 1e6 for member in family]
                peak = max(peak, Peak(sum(sizes), max(sizes), len(sizes)))
            time.sleep(_SAMPLING_SECONDS)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return Run(time.perf_counter() - start, peak)
