"""`asfmail report`. Its downloads go to a loopback server."""

import json
import subprocess
import sys
from datetime import datetime
from email.utils import format_datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from asfmail.cli import main
from tests.downloading import foal as server
from tests.downloading.conftest import foal, waits  # noqa: F401

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[2] / "examples" / "orchard-2024-03.mbox"


def run(*arguments):
    return CliRunner().invoke(main, ["report", *map(str, arguments)])


def dated_mail(month, number):
    return (
        "From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"
        "From: Mira Ashgrove <mira@example.org>\n"
        f"List-Post: <mailto:{server.LIST}>\n"
        f"Message-ID: <{month}.{number}@example.org>\n"
        f"Date: {format_datetime(server.sent_at(month, number))}\n"
        f"Subject: {month} number {number}\n\nHello.\n\n".encode()
    )


@pytest.fixture
def orchard(foal, monkeypatch, tmp_path):  # noqa: F811
    """The server, and a function that gives the command's result for its project."""
    monkeypatch.setattr(server, "mail", dated_mail)
    monkeypatch.setattr(
        "asfmail.downloading.mirror.now", lambda: datetime.fromisoformat("2024-05-01T00:00Z")
    )
    foal.months = dict.fromkeys(("2024-01", "2024-02", "2024-03"), 28)
    fixed = "--project", "orchard", "--base-url", foal.url, "--into", tmp_path, "--json"
    return foal, lambda *more: run(*fixed, *more)


def discussion(result):
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["headline"]["discussion_mails"]["value"]


def test_it_prints_markdown_or_writes_a_file(tmp_path):
    assert run(EXAMPLE).stdout.startswith("# Apache Orchard, March 2024\n")
    written = run(EXAMPLE, "--period", "2024-03", "--name", "Pears", "--to", tmp_path / "a.json")
    assert (written.exit_code, written.output) == (0, "")
    values = json.loads((tmp_path / "a.json").read_bytes())
    assert values["project"] == "Pears"
    assert values["headline"]["issues_opened"] == {"value": 7, "before": None}


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "either SOURCES"),
        (["absent.mbox", "--to", "a.pdf"], "must end in .html, .md or .json"),
        (["absent.mbox", "--to", "absent/a.md"], "directory absent does not exist"),
        (["absent.mbox", "--to", "a.md", "--json"], "the file's suffix"),
        (["absent.mbox", "--period", "Q4"], "'Q4' is no"),
        (["absent.mbox", "--into", "cache"], "--into needs --project"),
        (["absent.mbox", "--retry-failed"], "--retry-failed needs --project"),
    ],
)
def test_mistakes_come_before_any_mail_is_read(arguments, complaint):
    result = run(*arguments)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_a_project_s_second_run_reads_only_new_mail(orchard, tmp_path):
    served, report = orchard
    assert discussion(report()) == 84
    export = tmp_path / "exports" / "orchard.apache.org"
    files = {path: path.stat().st_mtime_ns for path in export.rglob("*.parquet")}
    assert discussion(report()) == 84
    assert files == {path: path.stat().st_mtime_ns for path in export.rglob("*.parquet")} != {}
    served.months["2024-04"] = 28
    assert discussion(report("--period", "2024-04")) == 28
    assert served.fetched == ["2024-01", "2024-02", "2024-03", "2024-04"]


def test_filters_hold_for_what_an_earlier_run_kept(orchard):
    _, report = orchard
    assert [discussion(report(*more)) for more in ([], ["--since", "2024-03"], [])] == [84, 28, 84]


def test_sources_are_read_beside_the_project(orchard):
    _, report = orchard
    assert discussion(report(EXAMPLE)) == 84 + discussion(run(EXAMPLE, "--json"))


def test_it_goes_on_without_a_month_that_failed(orchard):
    served, report = orchard
    served.faults["2024-02"] = [server.answer(500)] * 20
    served.poisoned = {("2024-02", number) for number in range(28)}
    result = report()
    values = json.loads(result.stdout)
    assert (discussion(result), values["period"]["name"]) == (56, "January to March 2024")
    assert values["headline_limits"]["discussion_mails"]["reason"]
    assert "The list orchard dev did not download in full for February 2024." in values["lacks"]
    assert "warning: these months are missing" in result.stderr


def test_a_bad_option_fetches_nothing(orchard):
    served, report = orchard
    assert (report("--kinds", "pears").exit_code, served.log) == (2, [])


def test_it_needs_no_matplotlib(tmp_path):
    program = "import sys; sys.modules['matplotlib'] = None; from asfmail.cli import main; main()"
    arguments = ["report", EXAMPLE, "--to", tmp_path / "a.html"]
    subprocess.run([sys.executable, "-c", program, *arguments], check=True)
    assert "<svg" in (tmp_path / "a.html").read_text("utf-8")
