"""What it takes to get started: opening an export, and importing the package."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import asfmail
from asfmail.tables.catalog import TABLES
from benchmarks.bench import Bench, require
from benchmarks.mail import copies, write_mbox
from benchmarks.meters import import_seconds, race
from benchmarks.table import Row, Target


def load(bench: Bench) -> Iterator[Row]:
    """Both sides end with every table as a DataFrame. Repeated mail would shrink the tables."""
    distinct = bench.mail.jira[: len(bench.sample)]
    mbox = write_mbox(bench.scratch / "distinct.mbox", islice(copies(distinct), len(distinct)))
    export = bench.scratch / "export"
    archive = asfmail.load(mbox.path, progress=False)
    require(len(archive.messages) == mbox.messages, f"load dropped some of {mbox}")
    archive.export(export)
    del archive
    parsed, opened = race(bench.repeat, partial(_rows, mbox.path), partial(_rows, export))
    require(parsed.result == opened.result, "the export has other rows than the mail")
    detail = f"{opened.seconds:.2f} against {parsed.seconds:.2f} s; {opened.result:,} rows; {mbox}"
    ratio = parsed.seconds / opened.seconds
    yield Row("`load` of an export against its mail", ratio, Target("at least", 20), detail)


def imports(bench: Bench) -> Iterator[Row]:
    """The parsers are imported when `read` is first named."""
    statements = "import asfmail", "from asfmail import read", "import mailparser"
    rounds = [list(map(import_seconds, statements)) for _ in range(bench.repeat)]
    *ours, theirs = map(min, zip(*rounds, strict=True))
    for statement, seconds, target in zip(
        statements, ours, (Target("under", 3), None), strict=False
    ):
        detail = f"{seconds * 1000:.0f} against {theirs * 1000:.0f} ms"
        yield Row(f"`{statement}` against `import mailparser`", seconds / theirs, target, detail)


def _rows(source: Path) -> int:
    archive = asfmail.load(source, workers=1, progress=False)
    return sum(len(getattr(archive, name)) for name in TABLES)
