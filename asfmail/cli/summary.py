"""`asfmail summary`."""

from typing import Any

import click

from asfmail.cli.people_options import add_load_options
from asfmail.cli.reports import json_option, print_result
from asfmail.cli.shared import handle_errors
from asfmail.sources.periods import bounds
lazy from asfmail.archive.loading import is_format_1, load
lazy from asfmail.tables.people.settings import read_alias_mapping


@click.command("summary")
@click.argument("sources", nargs=-1, required=True)
@json_option
@add_load_options
@handle_errors()
def summary_command(
    sources: tuple[str, ...],
    aliases: str | None,
    as_json: bool,
    since: str | None,
    until: str | None,
    **options: Any,
) -> None:
    """Sum up a period beside the one before it.

    SOURCES are as for "parse", or exports. --since and --until name the period, which is the
    last three months by default; earlier mail is still read, to compare with.
    """
    bounds(since, until)  # validate before reading the mail
    names = read_alias_mapping(aliases) if aliases and is_format_1(sources) else None
    archive = load(*sources, aliases=aliases if names is None else None, **options)
    print_result(archive.summary(since=since, until=until, aliases=names), as_json)
