"""The benchmarks run and measure the right mail. No figure is asserted."""

import shutil
from itertools import islice
from pathlib import Path

import pytest
from click import ClickException
from click.testing import CliRunner

import asfmail
from benchmarks.__main__ import MEASURES, main
from benchmarks.contenders import trimmed
from benchmarks.distinct import distinct_copies
from benchmarks.mail import copies, pick, write_mbox
from benchmarks.meters import measure_process
from benchmarks.table import Row, Target

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[1] / "examples" / "orchard-2024-03.mbox"


def run_benchmark(*arguments):
    """Return the cells of each result row."""
    options = ["--megabytes", "0.03", "--repeat", "1", "--mails", "900"]
    result = CliRunner().invoke(main, [*map(str, arguments), *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [line[2:-2].split(" | ") for line in result.stdout.splitlines()[4:]]


@pytest.mark.parametrize("measure", MEASURES)
def test_each_measure_prints_a_result(measure):
    if measure in ("read", "export-rate", "interfaces"):
        pytest.importorskip("perceval")
    rows = run_benchmark(EXAMPLE, "--measure", measure)
    measured = [row for row in rows if row[1] != "not measured"]
    assert measured
    for _, _, target, verdict, _ in measured:
        assert verdict in (("met", "**missed**") if target else ("",))


def test_read_measures_each_kind_of_all_sources(tmp_path):
    pytest.importorskip("perceval")
    by_kind = pick(EXAMPLE).by_kind
    github = write_mbox(tmp_path / "github.mbox", by_kind["github"][:2])
    people = write_mbox(tmp_path / "people.mbox", by_kind["people"][:3])
    jira_row, github_row, people_row = run_benchmark(github.path, people.path, "-m", "read")
    assert jira_row[1] == "not measured"
    assert "GitHub mail" in github_row[0]
    assert "; 2 mails in " in github_row[4]
    assert "people's mail" in people_row[0]
    assert "; 3 mails in " in people_row[4]


def test_copies_are_jira_mail_under_distinct_ids(tmp_path):
    mbox = write_mbox(tmp_path / "copies", islice(copies(pick(EXAMPLE).jira), 200))
    records = list(asfmail.read(mbox.path))
    assert len({n.mail.message_id for n in records}) == mbox.messages == 200
    assert {n.kind for n in records} == {"jira"}


def test_distinct_copies_share_no_issue_or_thread(tmp_path):
    messages = pick(EXAMPLE).in_order
    one, three = (
        asfmail.load(write_mbox(tmp_path / "copies", islice(distinct_copies(messages), count)).path)
        for count in (len(messages), 3 * len(messages))
    )
    for name in ("messages", "issues", "threads", "pull_requests"):
        assert len(getattr(three, name)) == 3 * len(getattr(one, name)) > 0, name
    assert len(three.people) > len(one.people)


def test_trimming_keeps_the_usual_headers_and_the_body():
    message = b"Received: a\n b\nSubject: c\n\td\nReply-To: e\nTo: f\n\nReceived: g\n"
    assert trimmed(message) == b"Subject: c\n\td\nTo: f\n\nReceived: g\n"


@pytest.mark.parametrize(
    ("relation", "verdicts"),
    [
        ("at least", [False, True, True]),
        ("at most", [True, True, False]),
        ("under", [True, False, False]),
    ],
)
def test_verdicts(relation, verdicts):
    assert ["| met |" in str(Row("", n, Target(relation, 3), "")) for n in (2, 3, 4)] == verdicts


def test_against_runs_each_interface_in_other_checkout(tmp_path):
    package, log = tmp_path / "asfmail", tmp_path / "commands.log"
    shutil.copytree(Path(asfmail.__file__).parent, package)
    with (package / "__init__.py").open("a") as file:
        file.write(f"import sys\nwith open({str(log)!r}, 'a') as f: print(sys.argv[1], file=f)\n")
    rows = run_benchmark(EXAMPLE, "--against", tmp_path)
    assert all(row[0].endswith("against the other checkout") for row in rows)
    assert "--append" in rows[-1][0]
    assert rows[-1][2] == "at most 0.5 times"
    assert {"parse", "export", "metrics", "report", "search", "show"} <= {*log.read_text().split()}


def test_measure_process_reports_failure():
    with pytest.raises(ClickException, match="exited with 1: invalid input"):
        measure_process("sys.exit('invalid input')")
