"""How fast `read` is: against other tools, on two cores, and with filters."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import asfmail
from asfmail.reading.filters import KINDS
from benchmarks.bench import Bench, require
from benchmarks.contenders import asfmail_read, mail_parser, perceval_fetch, plain_loop, trimmed
from benchmarks.mail import Mbox, copies, take, write_mbox
from benchmarks.meters import Timing, race
from benchmarks.table import Row, Target

_PERCEVAL = "Perceval's `MBox.fetch()`"
_READ_TARGETS = {
    "jira": ("JIRA mail", 2.5),
    "github": ("GitHub mail", 2.5),
    "people": ("people's mail", 2.0),
}


def measure_read_rate(bench: Bench) -> Iterator[Row]:
    """Compare `read` with other tools in CPU time, on each kind of mail as the sources have it."""
    for kind, (description, minimum_ratio) in _READ_TARGETS.items():
        name, target = f"Rate of `read` on {description}", Target("at least", minimum_ratio)
        messages = bench.mail.by_kind[kind]
        if not messages:
            yield Row(f"{name}, against {_PERCEVAL}", None, target, "the sources have none")
            continue
        mbox = write_mbox(bench.scratch / f"{kind}.mbox", messages)
        perceval_fetch(write_mbox(bench.scratch / "warm-up.mbox", messages[:1]).path)
        baselines = {_PERCEVAL: partial(perceval_fetch, mbox.path)}
        if kind == "jira":
            baselines["a `mailbox` and mail-parser loop"] = partial(plain_loop, mbox.path)
            # This baseline gets its messages split, trimmed and in memory.
            trimmed_messages = list(map(trimmed, messages))
            baselines["mail-parser on trimmed headers"] = partial(mail_parser, trimmed_messages)
        read = partial(asfmail_read, mbox.path, workers=1)
        own, *others = race(bench.repeat, read, *baselines.values(), clock=process_time)
        require(own.result == mbox.messages, f"read gave {own.result:,} records for {mbox}")
        for baseline, other in zip(baselines, others, strict=True):
            require(other.result > 0, f"{baseline} read none of the mail")
            detail = f"{_rate(own):,.0f} against {_rate(other):,.0f} mails per CPU second; {mbox}"
            if other.result != mbox.messages:
                detail += f", of which it read {other.result:,}"
            ratio, row_target = _rate(own) / _rate(other), target if baseline == _PERCEVAL else None
            yield Row(f"{name}, against {baseline}", ratio, row_target, detail)


def workers(bench: Bench) -> Iterator[Row]:
    """Two processes that share nothing show what a second core is worth on this machine."""
    mbox, half = bench.mbox(3), bench.mbox(1.5)
    require(_digest(mbox.path, 1) == _digest(mbox.path, 2), "workers=2 changes the records")
    with ProcessPoolExecutor(2) as pool:
        one, two, apart = race(
            bench.repeat,
            *(partial(asfmail_read, mbox.path, workers=n) for n in (1, 2)),
            lambda: sum(pool.map(asfmail_read, [half.path] * 2)),
        )
    detail = f"{_rate(two):,.0f} against {_rate(one):,.0f} mails/s; {mbox}; same order and results"
    yield Row("`workers=2` against one", one.seconds / two.seconds, Target("at least", 1.6), detail)
    detail = f"{_rate(apart):,.0f} mails/s; each reads {half} and returns nothing"
    yield Row("Two separate processes against one", _rate(apart) / _rate(one), None, detail)


def filters(bench: Bench) -> Iterator[Row]:
    jira, rest = bench.mail.jira, bench.mail.rest
    for name, kept, dropped, kinds in (
        ("`kinds=` that keeps JIRA mail", jira, rest, {"jira"}),
        ("`kinds=` that drops JIRA mail", rest, jira, set(KINDS) - {"jira"}),
    ):
        if jira and rest:
            mixed = take(_one_in_ten(kept, dropped), bench.megabytes)
            mbox = write_mbox(bench.scratch / "mixed.mbox", mixed)
            yield _filtered(bench, name, mbox, kinds=kinds)
        else:
            yield Row(name, None, None, "the sources need both JIRA mail and other mail")
    dates = sorted(n.mail.date for n in asfmail.read(bench.mbox().path) if n.mail.date)
    require(bool(dates), "the JIRA mail has no dates")
    yield _filtered(bench, "`since=`", bench.mbox(), since=dates[len(dates) * 9 // 10])


def _filtered(bench: Bench, name: str, mbox: Mbox, **options: Any) -> Row:
    read = partial(asfmail_read, mbox.path)
    whole, part = race(bench.repeat, read, partial(read, **options))
    require(0 < part.result < whole.result, f"{name} kept {part.result:,} of {mbox}")
    detail = f"{part.seconds:.2f} against {whole.seconds:.2f} s; keeps {part.result:,} of {mbox}"
    ratio = whole.seconds / part.seconds
    return Row(f"{name}, against no filter", ratio, Target("at least", 3), detail)


def _one_in_ten(kept: list[bytes], dropped: list[bytes]) -> Iterator[bytes]:
    for group in zip(copies(kept), *[copies(dropped)] * 9, strict=True):
        yield from group


def _digest(path: Path, workers: int) -> bytes:
    digest = hashlib.sha256()
    for notification in asfmail.read(path, workers=workers):
        digest.update(ascii(asfmail.to_dict(notification)).encode())
    return digest.digest()


def _rate(timing: Timing) -> float:
    return timing.result / timing.seconds
