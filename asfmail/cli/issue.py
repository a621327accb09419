"""`asfmail issue`."""

from typing import Any

import click

from asfmail.cli.people_options import add_load_options
from asfmail.cli.reports import json_option, print_result
from asfmail.cli.shared import handle_errors
lazy from asfmail.archive import load


@click.command("issue")
@click.argument("key")
@click.argument("sources", nargs=-1, required=True)
@json_option
@add_load_options
@handle_errors()
def issue_command(key: str, sources: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Print the history of a JIRA issue or a Bugzilla bug.

    KEY is any key that it has had, or a bug's number. SOURCES are as for "parse", or exports.
    """
    print_result(load(*sources, **options).issue(key), as_json)
