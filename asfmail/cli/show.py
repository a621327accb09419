"""`asfmail show`."""

from typing import Any

import click

from asfmail.cli.people_options import add_load_options
from asfmail.cli.reports import json_option, print_result
from asfmail.cli.shared import handle_errors
lazy from asfmail.archive import load
lazy from asfmail.archive.archive import build_thread_or_timeline
lazy from asfmail.archive.loading import has_bodies_in_all_exports


@click.command("show")
@click.argument("reference", metavar="REF")
@click.argument("sources", nargs=-1, required=True)
@click.option("--timeline", is_flag=True, help="For a thread, print its whole topic in time order.")
@json_option
@add_load_options
@handle_errors()
def show_command(
    reference: str, sources: tuple[str, ...], timeline: bool, as_json: bool, **options: Any
) -> None:
    """Print all mail about an issue, a pull request or a thread.

    REF is an issue's key, a pull request such as apache/tide#41, a mail's id, Message-ID or link,
    or words of a thread's subject. SOURCES are as for "parse", or exports.
    """
    archive = load(*sources, bodies=has_bodies_in_all_exports(sources), **options)
    print_result(build_thread_or_timeline(archive, reference, timeline), as_json, paged=True)
