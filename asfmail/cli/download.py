"""`asfmail download`."""

import sys
from pathlib import Path
from typing import Any

import click

from asfmail.cli.shared import handle_errors, split_names
from asfmail.downloading.fetch import DEFAULT_BASE_URL, download
from asfmail.downloading.problems import MissingMonthsError
from asfmail.rendering.escaping import strip_unprintable

retry_option = click.option(
    "--retry-failed",
    is_flag=True,
    help="Ask now for months that recently failed to download, instead of waiting.",
)


@click.command("download")
@click.argument("list_address", metavar="NAME")
@click.option(
    "--lists",
    "--list",
    multiple=True,
    callback=split_names,
    metavar="LIST,...",
    help="Of a project, only these, as dev or as an address.",
)
@click.option("--since", metavar="WHEN", help="The first year or month, as 2024 or 2024-01.")
@click.option("--until", metavar="WHEN", help="The last year or month.")
@click.option(
    "--into", metavar="FOLDER", help="The cache, for one server.  [default: your cache folder]"
)
@click.option(
    "--base-url",
    default=DEFAULT_BASE_URL,
    show_default=True,
    metavar="URL",
    help="A Pony Mail Foal server.",
)
@click.option(
    "--progress/--no-progress", default=None, help="Show a bar.  [default: on a terminal]"
)
@retry_option
@handle_errors()
def download_command(list_address: str, **options: Any) -> None:
    """Fetch a project's or a list's monthly mbox files and print their paths.

    NAME is a project such as spark, which stands for all its public lists, or an address such as
    issues@spark.apache.org. Finished months are not fetched again.
    """
    try:
        _print_paths(download(list_address, **options))
    except MissingMonthsError as error:
        _print_paths(error.paths)
        raise


def _print_paths(paths: list[Path]) -> None:
    for path in paths:
        text = strip_unprintable(click.format_filename(path))
        click.echo(text if sys.stdout.isatty() else bytes(path))
