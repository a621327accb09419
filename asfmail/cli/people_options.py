"""The options for identities, the roster and private mail."""

from collections.abc import Callable
from typing import Any

import click

from asfmail.cli.shared import add_reading_options

private_option = click.option(
    "--include-private",
    is_flag=True,
    help="Keep private lists and personal mail in a report or an export with pseudonyms.",
)


def add_load_options[Command: Callable[..., Any]](command: Command) -> Command:
    """Add the options of `load`: `aliases`, `apart`, `roster` and the reading options."""
    aliases = click.option(
        "--aliases",
        type=click.Path(dir_okay=False),
        help='A .mailmap, or a JSON file that maps other names to one: {"alee": "Ann Lee"}.',
    )
    apart = click.option(
        "--apart",
        type=click.Path(dir_okay=False),
        help='A JSON file of pairs that are two people: [["ann@a.org", "ann@b.org"]].',
    )
    roster = click.option(
        "--roster",
        metavar="FOLDER|URL",
        help="The ASF's public JSON on its committees, people and podlings.",
    )
    return aliases(apart(roster(add_reading_options(command))))
