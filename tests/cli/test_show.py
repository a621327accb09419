"""`asfmail show`, on the bundled example, whose mail is invented."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import asfmail
from asfmail.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "orchard-2024-03.mbox"


def run(*arguments):
    return CliRunner().invoke(main, ["show", *map(str, arguments)])


@pytest.fixture(scope="module")
def archive():
    return asfmail.load(EXAMPLE, bodies=True)


def test_an_issue_is_its_timeline_with_the_changes(archive):
    printed = run("ORCHARD-101", EXAMPLE).stdout
    assert printed.startswith("ORCHARD-101: Harvest scheduler skips the last row of a plot\n")
    assert "  why: JIRA mail of ORCHARD-101\n  event: resolved\n  resolution: Fixed\n" in printed
    assert "Its last known status is Closed (Fixed).\n" in printed
    rows = json.loads(run("ORCHARD-101", EXAMPLE, "--json").stdout)["rows"]
    timeline = archive.timeline("ORCHARD-101")
    assert [row["id"] for row in rows] == timeline.id.tolist()
    assert list(rows[0]) == list(timeline.columns)


def test_a_pull_request_shows_its_state_and_each_event():
    printed = run("orchard#41", EXAMPLE).stdout
    assert "Its last known state is merged.\n" in printed
    assert "  event: merged\n" in printed
    assert "  why: a commit whose message names apache/orchard#41\n  event: committed to" in printed
    assert ": success\n" in run("ORCHARD-101", EXAMPLE).stdout


def test_a_thread_is_its_tree_unless_the_timeline_is_asked_for(archive):
    id = archive.votes.id[0]
    assert run(id, EXAMPLE).stdout == f"{archive.thread(id)}\n"
    assert json.loads(run(id, EXAMPLE, "--json").stdout) == archive.thread(id).to_dict()
    assert "why: in the thread of the vote" in run(id, EXAMPLE, "--timeline").stdout


def test_an_export_gives_its_bodies_or_says_how_to_get_them(tmp_path):
    asfmail.export(EXAMPLE, to=tmp_path / "with", bodies=True)
    asfmail.export(EXAMPLE, to=tmp_path / "without")
    assert run("ORCHARD-101", tmp_path / "with").stdout == run("ORCHARD-101", EXAMPLE).stdout
    result = run("ORCHARD-101", tmp_path / "without")
    assert "why: JIRA mail" in result.stdout
    assert "  | " not in result.stdout
    assert "without: has no bodies" in result.stderr
    assert "--bodies" in result.stderr


def test_an_unknown_reference_is_one_line():
    result = run("ORCHARD-100", EXAMPLE)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(
        "asfmail: error: no mail in the archive is about 'ORCHARD-100'; the nearest are "
        "ORCHARD-101,"
    )


@pytest.mark.slow
@pytest.mark.parametrize(("lines", "is_paged"), [(24, True), (5000, False)])
def test_a_terminal_pages_long_output(tmp_path, lines, is_paged):
    pty = pytest.importorskip("pty")
    pager = tmp_path / "pager"
    pager.write_text(f"#!/bin/sh\ncat > '{tmp_path}/paged'\n")
    pager.chmod(0o700)
    own, terminal = pty.openpty()
    command = [sys.executable, "-m", "asfmail", "show", "ORCHARD-101", EXAMPLE]
    variables = {**os.environ, "PAGER": str(pager), "LINES": str(lines), "TERM": "xterm"}
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, env=variables) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # Linux ends a terminal's output with an error
            while more := os.read(own, 4096):
                shown += more
    os.close(own)
    assert process.returncode == 0
    assert b"why: JIRA mail" in ((tmp_path / "paged").read_bytes() if is_paged else shown)
    assert bool(shown) != is_paged
