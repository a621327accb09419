"""`asfmail report`."""

from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from asfmail.cli.download import retry_option
from asfmail.cli.people_options import add_load_options, private_option
from asfmail.cli.reports import json_option, print_result
from asfmail.cli.shared import handle_errors
from asfmail.downloading.fetch import DEFAULT_BASE_URL, get_cache_directory
from asfmail.errors import BadArgumentError
lazy from asfmail.archive import load
lazy from asfmail.archive.project_cache import DownloadOptions, build_project_report
lazy from asfmail.metrics.periods import parse_period_name
lazy from asfmail.reports.report import check_report_path


@click.command("report")
@click.argument("sources", nargs=-1)
@click.option("--project", metavar="NAME", help="Fetch the public lists of a project, as spark.")
@click.option(
    "--period",
    metavar="WHEN",
    help="As 2024-Q1, 2024, 2024-03 or 2024-02..2024-04.  [default: the last whole quarter, by the "
    "roster's schedule if there is one]",
)
@click.option("--to", metavar="FILE", help="A .html, .md or .json file.  [default: print Markdown]")
@click.option("--overwrite", is_flag=True, help="Replace a Markdown draft that was edited.")
@click.option("--name", metavar="TEXT", help="The project's name.  [default: from its lists]")
@json_option
@click.option(
    "--into", metavar="FOLDER", help="The cache of --project.  [default: your cache folder]"
)
@click.option(
    "--base-url",
    default=DEFAULT_BASE_URL,
    show_default=True,
    metavar="URL",
    help="The Pony Mail Foal server of --project.",
)
@retry_option
@private_option
@add_load_options
@handle_errors()
def report_command(
    sources: tuple[str, ...],
    project: str | None,
    period: str | None,
    to: str | None,
    overwrite: bool,
    include_private: bool,
    name: str | None,
    as_json: bool,
    into: str | None,
    base_url: str,
    retry_failed: bool,
    **options: Any,
) -> None:
    """Write a project's report on a quarter, beside the quarter before.

    SOURCES are as for "parse", or exports. With --project they are read beside the project's
    lists, of which the period and the year before it are fetched, or else all from --since on.
    --since, --until and --lists choose the mail, and so also limit what is fetched.
    """
    _check_arguments(sources, project, to, as_json)
    # Validate the period and the path before reading the mail.
    parsed_period = None if period is None else parse_period_name(period)
    path = None if to is None else check_report_path(to, overwrite=overwrite)
    if project is None:
        archive = load(*sources, **options)
        report = archive.report(period, name=name, include_private=include_private)
    else:
        cache = get_cache_directory(into, base_url)
        download = DownloadOptions(cache, base_url, retry_failed, partial(click.echo, err=True))
        report = build_project_report(
            project, parsed_period, sources, download, name, include_private, **options
        )
    if period is None and report.period and report.about.schedule:
        click.echo(f"The period is {report.period.name}. {report.about.schedule}", err=True)
    if path:
        report.save(path, overwrite=overwrite)
    else:
        print_result(report, as_json)


def _check_arguments(
    sources: tuple[str, ...], project: str | None, to: str | None, as_json: bool
) -> None:
    if not sources and project is None:
        raise BadArgumentError("either SOURCES or --project is required")
    if to is not None and as_json:
        raise BadArgumentError("--json cannot be used with --to; the file's suffix sets the format")
    get_source = click.get_current_context().get_parameter_source
    for option in ("into", "base_url", "retry_failed"):
        if project is None and get_source(option) is not ParameterSource.DEFAULT:
            raise BadArgumentError(f"--{option.replace('_', '-')} needs --project")
