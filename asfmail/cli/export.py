"""`asfmail export`."""

import os
from pathlib import Path
from typing import Any

import click

from asfmail.cli.people_options import add_load_options, private_option
from asfmail.cli.shared import handle_errors
from asfmail.errors import BadArgumentError
lazy from asfmail.archive import export
lazy from asfmail.storage.manifest import read_manifest
lazy from asfmail.tables.people.settings import read_text_file


@click.command("export")
@click.argument("sources", nargs=-1, required=True)
@click.option("--to", required=True, metavar="FOLDER", help="New, empty, or an earlier export.")
@click.option(
    "--format", type=click.Choice(["parquet", "csv"]), default="parquet", show_default=True
)
@click.option("--bodies", is_flag=True, help="Keep each mail's text, and issues' descriptions.")
@click.option(
    "--append", is_flag=True, help="Keep the export's mail, and read only new and changed files."
)
@click.option(
    "--overwrite",
    is_flag=True,
    help="Replace the export even if that loses mail, bodies, facts or settings.",
)
@click.option(
    "--pseudonym-key-file",
    type=click.Path(dir_okay=False),
    help="Write an export to publish, with pseudonyms from the secret in this text file.",
)
@click.option(
    "--pseudonym-key-env",
    metavar="NAME",
    help="The same, with the secret in the environment variable of this name.",
)
@private_option
@add_load_options
@handle_errors()
def export_command(
    sources: tuple[str, ...],
    pseudonym_key_file: str | None,
    pseudonym_key_env: str | None,
    **options: Any,
) -> None:
    """Write the tables to a folder.

    SOURCES are as for "parse", or exports. If one cannot be read, nothing is written.
    """
    pseudonym_key = _read_pseudonym_key(pseudonym_key_file, pseudonym_key_env)
    path = export(*sources, pseudonym_key=pseudonym_key, **options)
    if count := read_manifest(path).omitted_private_mails:
        click.echo(f"Mails left out because they went to no public list: {count:,}", err=True)


def _read_pseudonym_key(file: str | None, variable: str | None) -> str | None:
    """Return the pseudonym key. No error message repeats an argument, which may be the secret."""
    if file is not None and variable is not None:
        raise BadArgumentError("use either --pseudonym-key-file or --pseudonym-key-env")
    if variable is not None:
        if variable not in os.environ:
            raise BadArgumentError("--pseudonym-key-env names no environment variable that is set")
        return os.environ[variable]
    if file is None:
        return None
    if not os.path.exists(path := Path(file).expanduser()):
        raise BadArgumentError("--pseudonym-key-file names no file")
    return read_text_file(path)
