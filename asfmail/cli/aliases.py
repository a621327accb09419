"""`asfmail aliases`."""

from typing import Any

import click

from asfmail.cli.people_options import add_load_options
from asfmail.cli.reports import json_option, print_result
from asfmail.cli.shared import handle_errors
lazy from asfmail.archive import load
lazy from asfmail.archive.views import AliasCandidates
lazy from asfmail.tables.people.similarity import CandidateRow


@click.command("aliases")
@click.argument("sources", nargs=-1, required=True)
@json_option
@add_load_options
@handle_errors()
def aliases_command(sources: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Print the people who may be one person, as a .mailmap to edit and give to --aliases.

    SOURCES are as for "parse", or exports.
    """
    frame = load(*sources, **options).alias_candidates()
    print_result(AliasCandidates(list(map(CandidateRow._make, frame.to_numpy()))), as_json)
