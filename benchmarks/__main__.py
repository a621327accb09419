"""The command."""

import platform
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import asfmail
from asfmail.reading.workers import cores
from benchmarks import analysis, growth, interfaces, opening, reading, searching, serial, wide
from benchmarks.bench import Bench, require
from benchmarks.mail import pick
from benchmarks.table import HEADER, Row

MEASURES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "read": reading.measure_read_rate,
    "export-rate": analysis.measure_export_rate,
    "cold-start": interfaces.measure_cold_start,
    "interfaces": interfaces.measure_interfaces,
    "append": interfaces.measure_append,
    "workers": reading.workers,
    "filters": reading.filters,
    "load": opening.load,
    "memory": growth.memory,
    "parse": growth.parse_time,
    "tables": analysis.tables,
    "export": analysis.export_workers,
    "serial": serial.shares,
    "wide": wide.comments,
    "pseudonyms": analysis.pseudonyms,
    "million": analysis.million,
    "search": searching.search,
    "import": opening.imports,
}
_CHECKOUT_MEASURES = ("cold-start", "interfaces", "append")
"""The measures that can compare with another checkout."""


@click.command(context_settings={"show_default": True})
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-m",
    "--measure",
    "measures",
    type=click.Choice(list(MEASURES)),
    multiple=True,
    help="Only this one; repeatable.",
)
@click.option(
    "--megabytes",
    type=click.FloatRange(0, min_open=True),
    default=30.0,
    help="The basic mbox. workers takes 3 times this, export, serial and append 5, "
    "memory and parse 10.",
)
@click.option(
    "--mails",
    type=click.IntRange(10),
    default=10**6,
    help="The size of million and search. wide scales with it.",
)
@click.option("--repeat", type=click.IntRange(1), default=3, help="Times are the best of so many.")
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help=f"Compare {', '.join(_CHECKOUT_MEASURES)} with this checkout of asfmail. "
    "Without --measure, only these run.",
)
def main(
    sources: tuple[Path, ...],
    measures: tuple[str, ...],
    megabytes: float,
    mails: int,
    repeat: int,
    against: Path | None,
) -> None:
    """Measure asfmail on the mail in SOURCES, and print a Markdown table. Needs the extra `bench`.

    The measures read and export-rate use each mail once. The others repeat the mail into temporary
    files: for reading its JIRA mail under new Message-IDs, and for the tables all of it under new
    keys, ids and names.
    """
    if against:
        require((against / "asfmail").is_dir(), f"{against} is no checkout of asfmail")
    mail = pick(*sources)
    require(bool(mail.in_order), "the sources have no mail with a Message-ID")
    click.echo(
        f"asfmail {asfmail.__version__}, mail-parser {version('mail-parser')}, "
        f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, "
        f"{cores()} cores; {len(mail.in_order):,} mails; best of {repeat}.\n\n{HEADER}"
    )
    with TemporaryDirectory(prefix="asfmail-benchmarks-") as scratch:
        bench = Bench(mail, Path(scratch), megabytes, repeat, mails, against)
        for name in measures or (_CHECKOUT_MEASURES if against else MEASURES):
            for row in MEASURES[name](bench):
                click.echo(str(row))


if __name__ == "__main__":
    main()
