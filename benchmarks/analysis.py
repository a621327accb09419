"""What the tables cost: beside reading and Perceval, on two cores, and for a million mails."""

import secrets
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from time import process_time

import asfmail
from asfmail.tables.catalog import TABLES
from benchmarks.bench import Bench, require
from benchmarks.contenders import asfmail_export, asfmail_read, perceval_fetch
from benchmarks.mail import write_mbox
from benchmarks.meters import race, run_command
from benchmarks.table import Row, Target

_USUAL_TABLES = ("messages", "issues", "comments")


def tables(bench: Bench) -> Iterator[Row]:
    (path,) = bench.distinct(bench.mails)
    _load(bench.distinct(100)[0], TABLES)  # imports pandas
    read, *loads = race(
        bench.repeat,
        partial(asfmail_read, path),
        *(partial(_load, path, names) for names in (_USUAL_TABLES, TABLES)),
    )
    names = f"`load` with {', '.join(_USUAL_TABLES)}", "`load` with all tables"
    for name, loaded, target in zip(names, loads, (Target("at most", 1.25), None), strict=True):
        detail = f"{loaded.seconds:.2f} against {read.seconds:.2f} s; {read.result:,} mails"
        yield Row(f"{name}, against `read`", loaded.seconds / read.seconds, target, detail)


def export_workers(bench: Bench) -> Iterator[Row]:
    """Two processes that each export half of the mail show what a second core is worth."""
    halves, to = bench.distinct(5 * bench.mails, files=2), bench.scratch / "workers"
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(asfmail_export, [bench.distinct(100)] * 2, [to / "a", to / "b"]))
        one, two, apart = race(
            bench.repeat,
            *(partial(asfmail_export, halves, to / "all", workers=count) for count in (1, 2)),
            lambda: sum(
                pool.map(asfmail_export, [[half] for half in halves], [to / "a", to / "b"])
            ),
        )
    gain, ceiling = one.seconds / two.seconds, one.seconds / apart.seconds
    detail = f"{gain:.2f} against {ceiling:.2f} times; {one.seconds:.1f} s in one process"
    name = "Gain of `export` from two workers, against that of two separate processes"
    yield Row(name, 100 * gain / ceiling, Target("at least", 90), detail, "%")


def measure_export_rate(bench: Bench) -> Iterator[Row]:
    """Compare `export` of all the mail with Perceval, in CPU time after the imports."""
    mbox, output_directory = bench.mixed_mbox, bench.scratch / "rate"
    warm_up = write_mbox(bench.scratch / "warm-up.mbox", bench.mail.in_order[:100]).path
    asfmail_export([warm_up], output_directory)
    perceval_fetch(warm_up)
    own, other = race(
        bench.repeat,
        partial(asfmail_export, [mbox.path], output_directory),
        partial(perceval_fetch, mbox.path),
        clock=process_time,
    )
    require(own.result > 0 and other.result > 0, f"no mail was read of {mbox}")
    detail = f"{own.seconds:.2f} against {other.seconds:.2f} s of CPU time; {mbox}"
    name = "Rate of `export` of mixed mail with one worker, against Perceval's `MBox.fetch()`"
    yield Row(name, other.seconds / own.seconds, Target("at least", 1.4), detail)


def pseudonyms(bench: Bench) -> Iterator[Row]:
    paths, to = bench.distinct(5 * bench.mails), bench.scratch / "pseudonyms"
    asfmail_export(bench.distinct(100), to / "first")  # imports pandas
    plain, shared = race(
        bench.repeat,
        partial(asfmail_export, paths, to / "plain"),
        partial(asfmail_export, paths, to / "shared", key=secrets.token_hex()),
    )
    require(plain.result == shared.result, "the pseudonymous export has other mail")
    detail = f"{shared.seconds:.1f} against {plain.seconds:.1f} s; {plain.result:,} mails"
    name = "Time of a pseudonymous export, against an ordinary one"
    yield Row(name, shared.seconds / plain.seconds, Target("at most", 1.1), detail)


def million(bench: Bench) -> Iterator[Row]:
    """The commands as users run them, on all cores, once each."""
    files, to = bench.distinct(bench.most_mails, files=10), bench.scratch / "million"
    tenth, whole = (
        run_command("export", *map(str, each), "--to", str(to)) for each in (files[:1], files)
    )
    mails = f"{bench.most_mails:,} mails"
    detail = f"{whole.seconds:.0f} against {tenth.seconds:.1f} s"
    name = f"Time of `asfmail export` for {mails} against a tenth"
    yield Row(name, whole.seconds / tenth.seconds, Target("at most", 11), detail)
    yield Row("Its peak memory", whole.peak.total, Target("under", 1500), str(whole.peak), "MB")
    key = asfmail.load(to).to_arrow("issues")["key"][0].as_py()
    for command in (["summary"], ["issue", key], ["metrics"], ["report"]):
        run, name = run_command(*command, str(to)), f"`asfmail {command[0]}` on that export"
        share, detail = run.seconds / whole.seconds, f"{run.seconds:.1f} s"
        yield Row(f"{name}, against its time", share, Target("under", 0.1), detail)
        yield Row("Its peak memory", run.peak.total, Target("under", 1500), str(run.peak), "MB")


def _load(path: Path, names: Iterable[str]) -> int:
    archive = asfmail.load(path, workers=1, progress=False)
    return sum(len(getattr(archive, name)) for name in names)
