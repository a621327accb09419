"""`asfmail search`. All mail is invented."""

import json

import pytest
from click.testing import CliRunner

import asfmail
from asfmail.cli import main
from tests.search.mails import mail, written


@pytest.fixture
def path(tmp_path):
    return written(
        tmp_path / "mail.mbox",
        mail("pump", "The impeller leaks.", Subject="Pump trouble"),
        mail(
            "seal", "\x1b[2J A seal leaks\x07 too.", Subject="\x1b[31mSeal", From="bo@example.org"
        ),
    )


def run(*arguments):
    return CliRunner().invoke(main, ["search", *map(str, arguments)], color=True)


def test_a_hit(path):
    (id,) = asfmail.load(path).messages.query("person == 'Ann Lee'").id
    assert run("impellers", path).stdout.splitlines()[:4] == [
        "Pump trouble",
        f"  2024-03-04 09:00 UTC  Ann Lee  id {id}",
        "    The **impeller** leaks.",
        "  https://lists.apache.org/thread/%3Cpump%40example.org%3E?%3Cdev.tide.apache.org%3E",
    ]


def test_a_hit_in_the_subject_is_marked_there(path):
    subject, _, text = run("trouble", path).stdout.splitlines()[:3]
    assert (subject, text) == ("Pump **trouble**", "    The impeller leaks.")


def test_the_limit_and_the_filters(path):
    assert "More mails match" in run("leak", path, "--limit", 1).stdout
    assert "2 mails, best first. To read" in run("leak", path, "--limit", 2).stdout
    for option in (["--kinds", "jira"], ["--lists", "user"], ["--since", 2025], ["--until", 2023]):
        assert run("leak", path, *option).stdout == "No mail matches.\n"


def test_json(path):
    (row,) = json.loads(run("leak", path, "--json", "--person", "Ann Lee").stdout)["rows"]
    assert list(row) == ["id", "date", "person", "subject", "kind", "thread", "url", "snippet"]
    assert row["date"] == "2024-03-04T09:00:00+00:00"


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_terminal_escapes_stay_text(path, options):
    printed = run("leak", path, *options).stdout
    assert "[2J A seal **leaks** too." in printed
    assert not any(each in printed for each in ("\x1b", "\x07", "\\u001b"))


def test_an_empty_query_is_refused_before_the_mail_is_read():
    result = run("", "no-such-file")
    assert (result.exit_code, "the query is empty" in result.stderr) == (2, True)


def test_an_export_without_bodies_says_how_to_get_them(path, tmp_path):
    result = run("leak", asfmail.export(path, to=tmp_path / "tide"))
    assert (result.exit_code, "again with --bodies" in result.stderr) == (1, True)
