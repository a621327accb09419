"""`asfmail search`."""

from typing import Any

import click

from asfmail.cli.people_options import add_load_options
from asfmail.cli.reports import json_option, print_result
from asfmail.cli.shared import handle_errors
lazy from asfmail.archive import load
lazy from asfmail.archive.archive import get_archive_search
lazy from asfmail.search.searching import make_search_request
lazy from asfmail.search.views import HitsView


@click.command("search")
@click.argument("query")
@click.argument("sources", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=20,
    show_default=True,
    metavar="N",
    help="The most mails to print.",
)
@click.option("--person", metavar="WHO", help="Keep only the mail of this name, address or login.")
@json_option
@add_load_options
@handle_errors()
def search_command(
    query: str,
    sources: tuple[str, ...],
    limit: int,
    person: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Print the mails whose subject and own words have all the words of QUERY, best first.

    Double quotes make a phrase, as in '"memory leak" executor'. Put -- before a QUERY that starts
    with a hyphen. SOURCES are as for "parse", or exports that were written with --bodies.
    """
    # The search applies these filters instead of `load`, so that an export's index stays usable.
    filters = {name: options.pop(name) for name in ("kinds", "lists", "since", "until")}
    request = make_search_request(query, limit + 1, person=person, **filters)
    rows = get_archive_search(load(*sources, bodies=True, **options)).find_hits(request)
    print_result(HitsView(rows[:limit], has_more=len(rows) > limit), as_json, paged=True)
