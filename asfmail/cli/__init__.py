"""The command line."""

import click

from asfmail.cli.aliases import aliases_command
from asfmail.cli.download import download_command
from asfmail.cli.export import export_command
from asfmail.cli.issue import issue_command
from asfmail.cli.metrics import metrics_command
from asfmail.cli.parse import parse_command
from asfmail.cli.report import report_command
from asfmail.cli.search import search_command
from asfmail.cli.show import show_command
from asfmail.cli.summary import summary_command
from asfmail.version import VERSION


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="asfmail")
def main() -> None:
    """Read Apache Software Foundation notification mail."""


for command in (
    *(parse_command, report_command, metrics_command, search_command, summary_command),
    *(issue_command, show_command, aliases_command, export_command, download_command),
):
    main.add_command(command)
