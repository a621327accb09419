"""The reading options and the error handling that all commands share."""

import os
import pkgutil
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from asfmail.errors import AsfMailError, AsfMailWarning, BadArgumentError
from asfmail.reading.filters import KINDS
from asfmail.reading.job import DEFAULT_MAX_NESTING
from asfmail.rendering.escaping import strip_unprintable
from asfmail.sources.bounded import DEFAULT_MAX_BYTES


def split_names(_context: click.Context, _option: object, values: list[str]) -> list[str] | None:
    return [name.strip() for value in values for name in value.split(",")] or None


def _import_functions(_context: click.Context, _option: object, names: list[str]) -> list[object]:
    try:
        return [pkgutil.resolve_name(name) for name in names]
    except (ImportError, AttributeError, ValueError) as error:
        raise click.BadParameter(f"{error}; is its directory in PYTHONPATH?") from error


def _resolve_progress(_context: click.Context, _option: object, value: bool | None) -> bool | None:
    return False if value is None and not sys.stderr.isatty() else value


_READING_OPTIONS = (
    click.option(
        "--kinds",
        "--kind",
        multiple=True,
        callback=split_names,
        metavar="KIND,...",
        help=f"Keep only these: {', '.join(KINDS)}.",
    ),
    click.option(
        "--since", metavar="WHEN", help="From the start of 2024, 2024-Q1, 2024-01 or 2024-01-31."
    ),
    click.option("--until", metavar="WHEN", help="To the end of that year, quarter, month or day."),
    click.option(
        "--lists",
        multiple=True,
        callback=split_names,
        metavar="LIST,...",
        help="Keep only the mail of these lists, such as dev or dev@spark.apache.org.",
    ),
    click.option(
        "--projects",
        multiple=True,
        callback=split_names,
        metavar="KEY,...",
        help="Keep only the JIRA mail of these projects, such as HDFS.",
    ),
    click.option(
        "--parser",
        "parsers",
        multiple=True,
        callback=_import_functions,
        metavar="MODULE:FUNCTION",
        help="A parser of your own; repeatable.",
    ),
    click.option("--strict", is_flag=True, help="Treat a lossy warning as an error."),
    click.option(
        "--workers",
        type=click.IntRange(1),
        metavar="N",
        help="Processes to parse in.  [default: all cores on large input]",
    ),
    click.option(
        "--progress/--no-progress",
        default=None,
        callback=_resolve_progress,
        help="Show a bar.  [default: on a terminal, if reading takes long]",
    ),
    click.option(
        "--max-bytes",
        default=DEFAULT_MAX_BYTES,
        show_default=True,
        metavar="N",
        help="Of a larger message, read only the headers.",
    ),
    click.option(
        "--max-nesting",
        default=DEFAULT_MAX_NESTING,
        show_default=True,
        metavar="N",
        help="Likewise where MIME parts nest deeper.",
    ),
)


def add_reading_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the options that correspond to the keyword arguments of `read`."""
    for option in reversed(_READING_OPTIONS):
        command = option(command)
    return command


def print_problem(problem: object) -> None:
    """Print `problem` as one error or warning line on standard error."""
    level = "error" if isinstance(problem, AsfMailError | OSError) else "warning"
    click.echo(f"asfmail: {level}: {' '.join(strip_unprintable(str(problem)).split())}", err=True)


@contextmanager
def handle_errors() -> Iterator[None]:
    """Print warnings and errors as single lines, set the exit code, and exit 0 on a broken pipe."""
    with _handle_sigterm(), warnings.catch_warnings():
        warnings.simplefilter("always", AsfMailWarning)
        warnings.showwarning = lambda message, *_, **__: print_problem(message)
        try:
            yield
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()
            sys.exit(0)
        except (AsfMailError, OSError) as error:
            print_problem(error)
            try:
                sys.stdout.flush()
            except OSError:
                _discard_output()
            sys.exit(2 if isinstance(error, BadArgumentError) else 1)


@contextmanager
def _handle_sigterm() -> Iterator[None]:
    """Turn SIGTERM, which schedulers send, into `SystemExit`, so that cleanup runs."""

    def handle_signal(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # a second signal must not interrupt cleanup
        sys.exit(128 + number)

    if threading.current_thread() is not threading.main_thread():  # only it can set a handler
        yield
        return
    previous_handler = signal.signal(signal.SIGTERM, handle_signal)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


def _discard_output() -> None:
    """Redirect stdout to the null device, so that the flush at exit prints no second error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
