"""Parsing in other processes. All mail here is invented."""

import io
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import types
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import psutil
import pytest
lazy from distributed import Client, LocalCluster

import asfmail
from asfmail import AsfMailError, read
from asfmail.reading import pool as pool_module
from asfmail.reading import workers
from tests.plain_mail import numbered
from tests.reading.test_filters import EXAMPLE

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(workers, "_BATCH_ITEMS", 7)
    monkeypatch.setattr(workers, "_SERIAL_SECONDS", 0)
    monkeypatch.setattr(workers, "_MIN_REMAINING_TASKS", 8)
    monkeypatch.setattr(workers, "cores", lambda: 2)


@pytest.fixture
def pool_sizes(monkeypatch):
    """Record the worker count of each pool that is started."""
    sizes = []

    def start_pool(worker_count):
        sizes.append(worker_count)
        return pool_module.start_pool(worker_count)

    monkeypatch.setattr(workers, "start_pool", start_pool)
    return sizes


def with_sources(**options):
    return [(n, n.source) for n in read(EXAMPLE, **options)]


@pytest.mark.parametrize("count", [2, None])
def test_workers_give_the_same_in_the_same_order(count):
    assert with_sources(workers=count) == with_sources()
    assert multiprocessing.active_children() == []


def test_under_spawn():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert with_sources(executor=pool) == with_sources()


def count_or_error(count):
    # The fixtures do not apply in this process.
    workers._SERIAL_SECONDS, workers._BATCH_ITEMS = 0, 1
    try:
        return len(list(read(EXAMPLE, workers=count)))
    except AsfMailError as error:
        return str(error)


def test_a_daemon_process_is_told_why_it_has_no_workers_and_needs_none_by_default():
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(count_or_error, [None]) == 90
        assert re.search("is a daemon process.* use workers=1", pool.apply(count_or_error, [2]))


UNGUARDED_SCRIPT = f"""
import os, asfmail
def parse_pid(record):
    return asfmail.BuildNotification(build=asfmail.Build(system=str(os.getpid())))
for parser in (parse_pid, lambda record: parse_pid(record)):
    pids = [each.build.system for each in asfmail.read({str(EXAMPLE)!r}, parsers=parser, workers=2)]
    print(len(pids), str(os.getpid()) in pids)
asfmail.export({str(EXAMPLE)!r}, to="export", parsers=parse_pid, workers=2)
print(len(asfmail.load("export").builds))
"""


@pytest.mark.parametrize("argument", ["script.py", "-"])
def test_workers_run_parsers_from_unguarded_main(tmp_path, argument):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    command = [sys.executable, argument]
    result = subprocess.run(
        command, input=UNGUARDED_SCRIPT, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (result.stdout, result.stderr) == ("90 False\n90 False\n90\n", "")


def test_workers_ignore_modules_in_working_directory(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    environment = dict(os.environ)
    assert with_sources(workers=2) == with_sources()
    assert os.environ == environment


def test_only_load_and_export_default_to_all_cores(tmp_path, pool_sizes):
    list(read(EXAMPLE))
    assert pool_sizes == []
    asfmail.load(EXAMPLE)
    asfmail.export(EXAMPLE, to=tmp_path)
    assert (pool_sizes, multiprocessing.active_children()) == ([2, 2], [])


@pytest.mark.parametrize(
    ("name", "value"), [("_SERIAL_SECONDS", 1e9), ("_BATCH_ITEMS", 13), ("cores", lambda: 1)]
)
def test_default_starts_no_pool_on_small_input_or_one_core(monkeypatch, pool_sizes, name, value):
    monkeypatch.setattr(workers, name, value)
    assert (len(asfmail.load(EXAMPLE).messages), pool_sizes) == (90, [])


def test_cores_respects_cpu_limit(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    assert workers.cores() == 1


def test_unpicklable_parser_fails_only_with_explicit_workers():
    lock = threading.Lock()

    def parse_with_lock(record):
        with lock:
            return

    assert with_sources(workers=None, parsers=parse_with_lock) == with_sources()
    with pytest.raises(AsfMailError, match="use workers=1 with a parser that cannot be pickled"):
        with_sources(workers=2, parsers=parse_with_lock)


def test_default_workers_run_a_parser_that_no_worker_can_import(monkeypatch):
    plugin = types.ModuleType("plugin_without_a_file")
    exec("def parse(record): return None", vars(plugin))
    monkeypatch.setitem(sys.modules, plugin.__name__, plugin)
    assert with_sources(workers=None, parsers=plugin.parse) == with_sources()
    with pytest.raises(AsfMailError, match="could not unpickle"):
        with_sources(workers=2, parsers=plugin.parse)


def test_pool_start_error_is_raised_only_with_explicit_workers(monkeypatch):
    def raise_os_error(*args, **kwargs):
        raise OSError("no semaphores")

    monkeypatch.setattr("loky.ProcessPoolExecutor", raise_os_error)
    assert with_sources(workers=None) == with_sources()
    with pytest.raises(AsfMailError, match=r"could not start 2 workers: .*no semaphores"):
        with_sources(workers=2)


def test_on_a_dask_cluster(tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        assert with_sources(executor=client.get_executor()) == with_sources()
        archive = asfmail.load(EXAMPLE, executor=client.get_executor())
    assert archive.changes.equals(asfmail.load(EXAMPLE).changes)


def test_batches_in_flight_are_bounded():
    submitted = []

    class Counting(ThreadPoolExecutor):
        def submit(self, *args):
            submitted.append(args)
            return super().submit(*args)

    with Counting(2) as pool:
        found = read(io.BytesIO(numbered(700)), executor=pool)
        next(found)
        assert len(submitted) == 5
        assert (len(list(found)), len(submitted)) == (699, 100)


def test_an_error_keeps_its_place():
    found = []
    with pytest.raises(FileNotFoundError):
        found.extend(read(EXAMPLE, "nowhere", EXAMPLE, workers=2))
    assert found == list(read(EXAMPLE))


def test_a_dead_worker_is_an_error():
    found = read(io.BytesIO(numbered(2000)), workers=2)
    next(found)
    psutil.Process(multiprocessing.active_children()[0].pid).kill()
    with pytest.raises(AsfMailError, match=r"message \d+: a worker failed"):
        list(found)


KILLED_DURING_SEND_SCRIPT = """
import os, signal
from contextlib import closing
from multiprocessing.connection import Connection
from asfmail import AsfMailError
from asfmail.reading.workers import Task, Workers
def kill_during_send(size):
    def send_header_only(connection, data):
        os.write(connection.fileno(), len(data).to_bytes(4))
        os.kill(os.getpid(), signal.SIGKILL)
    Connection.send_bytes = send_header_only
    return bytes(size)
with closing(Workers(2)) as workers:
    try:
        list(workers.run([Task(kill_during_send, 2**20), *[Task(len, bytes(2**20))] * 9]))
    except AsfMailError as error:
        print(error)
"""
SIGNAL_DURING_STARTUP_SCRIPT = """
import os, signal
from asfmail.reading.pool import start_pool
signal.signal(signal.SIGINT, lambda *_: None)
with start_pool(2) as pool:
    os.killpg(os.getpid(), signal.SIGINT)
    print(pool.submit(abs, -1).result())
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def run_script(script):
    command = [sys.executable, "-c", script]
    return subprocess.run(
        command, start_new_session=True, capture_output=True, text=True, timeout=60
    )


@posix_only
def test_worker_killed_while_sending_result_raises_error():
    result = run_script(KILLED_DURING_SEND_SCRIPT)
    assert ("its process was killed" in result.stdout, result.stderr) == (True, "")


@posix_only
def test_sigint_during_worker_startup_is_left_to_parent():
    result = run_script(SIGNAL_DURING_STARTUP_SCRIPT)
    assert (result.stdout, result.stderr) == ("1\n", "")


@posix_only
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_workers_end_with_the_command(tmp_path, stop):
    path = tmp_path / "large.mbox"
    path.write_bytes(numbered(8000))
    command = [sys.executable, "-m", "asfmail", "parse", "--workers", "2", path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command,
        start_new_session=True,
        # A shell's background job ignores SIGINT, and the command would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as process:
        process.stdout.readline()
        if stop == "SIGKILL":
            process.kill()
        else:
            os.killpg(process.pid, signal.Signals[stop])
        _, errors = process.communicate(timeout=60)  # a live worker would hold the pipes open
    assert process.returncode != 0
    assert errors.strip() in (b"", b"Aborted!")
