"""The memory that an export needs for large comments, such as the coverage reports of bots."""

import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import asfmail
from benchmarks.bench import Bench, require
from benchmarks.mail import write_mbox
from benchmarks.meters import run_command
from benchmarks.table import Row, Target

_LARGE = 60_000
_CASES = (
    # comments, of which every so many is large, on so many pull requests, with Arrow's threads
    (4_000, 1, 1_000, 2),
    (4_000, 1, 1, 2),
    (60_000, 10, 6_000, 16),
)
_MAIL = """\
From: GitBox <git@apache.org>
List-Post: <mailto:dev@tide.apache.org>
Subject: [GitHub] [tide] gauge commented on pull request #{pull}: Patch the dam
Date: {date}
Message-ID: <{number}@gitbox.apache.org>

gauge commented on pull request #{pull}:
URL: https://github.com/apache/tide/pull/{pull}#issuecomment-{number}


{text}
"""


def comments(bench: Bench) -> Iterator[Row]:
    path, to = bench.scratch / "wide.mbox", bench.scratch / "wide"
    for count, every, pulls, threads in _CASES:
        count = max(count * bench.most_mails // 10**6, 1)
        write_mbox(path, _mails(count, every, pulls))
        first = f"import pyarrow; pyarrow.set_cpu_count({threads})"
        run = run_command("export", str(path), "--to", str(to), "--overwrite", first=first)
        require(len(asfmail.load(to).comments) == count, "the export has lost comments")
        name = (
            f"Peak memory of `asfmail export` for {count:,} comments, {count // every:,} of 60 KB"
        )
        detail = f"{run.peak}; pull requests: {pulls:,}; Arrow's threads: {threads}"
        yield Row(name, run.peak.total, Target("under", 1500), detail, "MB")


def _mails(count: int, every: int, pulls: int) -> Iterator[bytes]:
    """Invented GitHub mail, whose text does not repeat."""
    chance, start = random.Random(0), datetime(2021, 1, 1, tzinfo=UTC)
    for number in range(1, count + 1):
        text = chance.randbytes(100 if number % every else _LARGE // 2).hex("\n", 40)
        date = format_datetime(start + timedelta(minutes=number))
        yield _MAIL.format(number=number, pull=number % pulls + 1, date=date, text=text).encode()
