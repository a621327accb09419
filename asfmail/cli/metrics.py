"""`asfmail metrics`."""

from typing import Any

import click

from asfmail.cli.people_options import add_load_options
from asfmail.cli.reports import json_option, print_result
from asfmail.cli.shared import handle_errors, print_problem
from asfmail.errors import AsfMailWarning, BadArgumentError
lazy from asfmail.archive import load
lazy from asfmail.archive.archive import get_archive_metrics
lazy from asfmail.metrics import listing
lazy from asfmail.metrics.periods import parse_period_name
lazy from asfmail.metrics.views import FigureTable, ItemTable


@click.command("metrics")
@click.argument("sources", nargs=-1, required=True)
@click.option(
    "--by",
    type=click.Choice(["week", "month", "quarter", "year"]),
    help="The length of each period.  [default: quarter]",
)
@click.option("--period", metavar="WHEN", help="Only this one, as 2025-Q1, 2025-02 or 2025-W07.")
@click.option("--metric", "names", multiple=True, metavar="NAME", help="Only this one; repeatable.")
@click.option("--tracker", metavar="NAME", help="Only this one, such as jira or pull_requests.")
@click.option("--explain", metavar="METRIC", help="List the items behind its figure for --period.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV instead of text.")
@add_load_options
@handle_errors()
def metrics_command(
    sources: tuple[str, ...],
    by: str | None,
    period: str | None,
    names: tuple[str, ...],
    tracker: str | None,
    explain: str | None,
    as_json: bool,
    as_csv: bool,
    **options: Any,
) -> None:
    """Print the figures of every period, or the items behind one figure.

    SOURCES are as for "parse", or exports. The text leaves out the figures that the mail gives
    for no period. CSV and JSON have all of them, with medians in seconds.
    """
    if as_json and as_csv:
        raise BadArgumentError("use either --json or --csv")
    if explain and (not period or by or names):
        raise BadArgumentError("--explain needs --period, and takes neither --by nor --metric")
    selected = listing.resolve_metrics([explain] if explain else names, tracker)
    if period:
        parse_period_name(period)  # validate before reading the mail
    metrics = get_archive_metrics(load(*sources, **options))
    table: FigureTable | ItemTable
    if explain and period:
        results = listing.measure_by_tracker(metrics, explain, period, tracker)
        for reason in dict.fromkeys(filter(None, (result.reason for result in results))):
            print_problem(AsfMailWarning(reason))
        table = ItemTable(list(listing.iter_item_rows(metrics.tables, results)))
    else:
        table = FigureTable(list(listing.iter_figure_rows(metrics, by, period, selected, tracker)))
    print_result(table.to_csv() if as_csv else table, as_json)
