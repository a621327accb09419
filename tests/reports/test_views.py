"""Notebook views, plots and commands. Mail text must stay text in each."""

import io
import json
import subprocess
import sys
from html.parser import HTMLParser

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

import asfmail
from asfmail import Change, load
from asfmail.cli import main
from tests.making import activity, block, comment, commit, github, jira, mail, other, push

pytestmark = pytest.mark.slow

NASTY = "<script>x</script>\x1b[2J\x9b\u202e$\\nope{$"


@pytest.fixture(scope="module")
def records():
    return [
        jira(0, "created", summary=NASTY, issue=block(priority=NASTY, components=(NASTY,))),
        jira(1, "updated", Change("status", NASTY, NASTY), Change(NASTY, NASTY), summary=NASTY),
        comment(2, NASTY * 9, actor=NASTY, summary=NASTY, mail=mail(2, list_address=NASTY)),
        push(3, commit("OTTER-1", repository=NASTY, author=NASTY)),
        github(3, activity(title=NASTY)),
        other(4, NASTY, subject=NASTY),
    ]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments])


def test_html_shows_mail_text_as_text(records):
    archive = load(records)
    for shown in (*records, archive, archive.issue("OTTER-1"), archive.summary()):
        page = Page(shown._repr_html_())
        assert page.tags <= {"div", "table", "tr", "th", "td", "details", "summary"}
        assert "<script>x</script>[2J$" in page.text


def test_a_record_s_html_is_bounded():
    assert len(other(0, body="x" * 10**6, references=("<a@b>",) * 10**4)._repr_html_()) < 20_000


def test_plots_show_mail_text_as_text(records):
    figure = load(records).issue("OTTER-1").plot()
    figure.savefig(io.BytesIO())
    assert figure.axes[0].get_title("left").endswith("$\\nope{$")


@pytest.mark.parametrize("when", [None, 0])
def test_little_or_undated_mail_still_plots(when):
    archive = load([comment(when)])
    for figure in (archive.plot(), archive.issue("OTTER-1").plot(), load([]).plot()):
        assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", [["summary"], ["issue", "OTTER-1"]])
@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_commands_strip_control_characters(records, tmp_path, command, flags):
    result = run(*command, load(records).export(tmp_path), *flags)
    text = json.dumps(json.loads(result.stdout), ensure_ascii=False) if flags else result.stdout
    assert "</script>[2J$" in text
    assert not any(control in text for control in ("\x1b", "\\u001b", "\x9b", "\u202e"))


def test_the_issue_command(example, orchard):
    assert run("issue", "ORCHARD-101", example).stdout == f"{orchard.issue('ORCHARD-101')}\n"
    printed = json.loads(run("issue", "ORCHARD-101", example, "--json").stdout)
    assert (printed["state"]["status"], printed["reopenings"]) == ("Closed", 1)
    missing = run("issue", "ORCHARD-1", example)
    assert (missing.exit_code, missing.stdout) == (1, "")
    assert "no JIRA mail is about 'ORCHARD-1'" in missing.stderr


def test_the_summary_command_reads_the_mail_before_its_period(example, tmp_path):
    aliases = tmp_path / "aliases.json"
    aliases.write_text('{"demo-tomas": "Tomas Pellworth"}')
    result = run("summary", example, "--since", "2024-03-17", "--aliases", aliases, "--json")
    before = json.loads(result.stdout)["previous"]
    assert before["mails"] > 0
    assert "demo-tomas" not in before["active_people"]
    aliases.write_text("{")
    assert "is not JSON" in run("summary", example, "--aliases", aliases).stderr


def test_the_export_command_writes_nothing_if_a_source_is_bad(example, tmp_path):
    assert run("export", example, tmp_path / "none.mbox", "--to", tmp_path / "out").exit_code == 1
    assert list(tmp_path.iterdir()) == []
    assert run("export", example, "--to", tmp_path / "out", "--kinds", "build").exit_code == 0
    assert set(load(tmp_path / "out").messages["kind"]) == {"build"}


def test_without_the_extras_only_their_use_fails():
    program = """
import sys
sys.modules.update(pandas=None, pyarrow=None, matplotlib=None)
from asfmail import *
try:
    load("anything")
except AsfMailError as error:
    print(error)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert 'pip install ".[tables]"' in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["search pump", "show A-1", "report", "export --to out"])
def test_commands_name_the_missing_extra(arguments, tmp_path):
    program = """
import sys
sys.modules.update(pandas=None, pyarrow=None, numpy=None, tantivy=None, filelock=None)
from asfmail.cli import main
main()
"""
    command = [sys.executable, "-c", program, *arguments.split(), "mail.mbox"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.stderr.startswith("asfmail: error: the package pyarrow is not installed")


def test_without_matplotlib_a_plot_names_its_extra(orchard, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(asfmail.AsfMailError, match=r'pip install "\.\[plot\]"'):
        orchard.plot()


def test_the_example_notebook_runs(example):
    notebook = nbformat.read(example.with_name("tour.ipynb"), as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": example.parent}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    kinds = [kind for output in outputs for kind in output.get("data", ())]
    assert (kinds.count("image/png"), kinds.count("text/html") >= 4) == (2, True)
