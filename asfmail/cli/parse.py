"""`asfmail parse`."""

import os
import stat
import sys
from collections import Counter
from contextlib import closing
from typing import Any

import click

from asfmail.cli.shared import add_reading_options, handle_errors, print_problem
from asfmail.errors import AsfMailError
from asfmail.reading.following import followed
from asfmail.reading.job import make_job
from asfmail.reading.stream import outcomes
from asfmail.records import LOSSY_CODES
from asfmail.records.serialization import write_json_line


@click.command("parse")
@click.argument("sources", nargs=-1, required=True)
@add_reading_options
@handle_errors()
def parse_command(
    sources: tuple[str, ...], workers: int | None, progress: bool | None, **options: Any
) -> None:
    """Write one JSON line per message.

    SOURCES are mbox files (also compressed), single messages, Maildirs, saved archive pages, Pony
    Mail's JSON, earlier output, folders, globs, zip or tar files of these, or - for standard input.
    """
    failed = False
    losses: Counter[str] = Counter()
    is_live = any(map(_is_pipe, sources))
    read = followed if is_live else outcomes
    with closing(read(sources, make_job(**options), workers=workers, progress=progress)) as stream:
        for outcome in stream:
            if isinstance(outcome, Exception):
                print_problem(outcome)
                failed |= isinstance(outcome, AsfMailError)
            else:
                write_json_line(outcome, sys.stdout)
                if is_live:
                    sys.stdout.flush()
                losses.update({warning.code for warning in outcome.warnings} & LOSSY_CODES)
    sys.stdout.flush()
    for code, count in sorted(losses.items()):
        print_problem(f'{code} in {count:,} of the records; see their "warnings"')
    if failed:
        sys.exit(1)


def _is_pipe(source: str) -> bool:
    """Return whether `source` is a stream that may deliver more data later, as `tail -f` does."""
    try:
        mode = os.stat(0 if source == "-" else source).st_mode
    except OSError, ValueError:
        return False
    return not stat.S_ISREG(mode) and not stat.S_ISDIR(mode)
