"""Exports to publish. All people and mail are invented, except in the test on the corpus."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import asfmail
from asfmail import AsfMailError, Build, Change, FileChange, ParseWarning
from asfmail.cli import main
from asfmail.engine.definitions import define_row_table
from asfmail.storage.redaction import Kept, get_redaction_rules
from asfmail.tables.catalog import TABLES
from tests import making
from tests.making import activity, build_mail, comment, commit, github, jira, other, push
from tests.plain_mail import message

KEY = "an invented key for the tests"
EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.mbox"))


@pytest.fixture(scope="module")
def original():
    return asfmail.load(EXAMPLES, bodies=True, aliases={"demo-zoe": "Zoë Lindenmoor"})


@pytest.fixture(scope="module")
def shared(original, tmp_path_factory):
    return original.export(tmp_path_factory.mktemp("shared"), pseudonym_key=KEY)


def texts_in(folder):
    """Every text in every file of an export, in lower case."""
    found = set()

    def add(value):
        if isinstance(value, dict):
            value = list(value.values())
        if isinstance(value, list):
            for each in value:
                add(each)
        elif isinstance(value, str):
            found.add(value.lower())

    for path in filter(Path.is_file, folder.rglob("*")):
        is_table = path.suffix == ".parquet"
        add(pq.read_table(path).to_pylist() if is_table else json.loads(path.read_bytes()))
    return found


def leaks(archive, folder):
    """The names, addresses, logins, Message-IDs and ids of an archive that an export has."""
    people, mails = archive.people, archive.messages
    secrets = {
        *people.names.explode().dropna(),
        *people.addresses.explode().dropna(),
        *people.logins.explode().dropna().str.partition(":")[2],
        *people.person_id,
        *mails.message_id.dropna().str.strip("<>"),
        *mails.id,
    }
    texts = texts_in(folder)
    words = {word for text in texts for word in re.split(r"[\s/#<>]+", text)}
    joined = "\n".join(text for text in texts if " " in text)
    return {
        each
        for each in map(str.lower, secrets)
        if each in texts or each in words or (" " in each and each in joined)
    }


def assert_same_metrics(archive, other):
    for by in "month", "quarter":
        assert other.metrics(by).equals(archive.metrics(by))


def test_every_column_has_a_decision():
    undecided = {
        name: table.hints.keys() - get_redaction_rules(table.row) for name, table in TABLES.items()
    }
    assert undecided == {name: set() for name in TABLES}


def test_a_column_without_a_decision_is_left_out(tmp_path, monkeypatch):
    class NoteRow(NamedTuple):
        length: Kept[int]
        note: str

    monkeypatch.setitem(TABLES, "notes", define_row_table("notes", NoteRow, lambda _: [(3, "Ann")]))
    asfmail.export([other(0)], to=tmp_path, pseudonym_key=KEY)
    assert pq.read_table(tmp_path / "notes").to_pylist() == [{"length": 3, "note": None}]


def test_it_names_nobody(original, shared, tmp_path):
    assert leaks(original, shared) == set()
    assert len(leaks(original, original.export(tmp_path))) > len(original.messages)
    assert not any(KEY in each or "http" in each for each in texts_in(shared))
    assert sorted(path.name for path in shared.iterdir() if path.is_dir()) == sorted(TABLES)


def test_no_corner_of_a_record_gets_through(tmp_path):
    name = "Quillon"
    fields = "assignee", "status", "fix_versions", "sprints", "labels", name
    changes = (Change(each, f"{name} 1", name, added=(name,)) for each in fields)
    block = making.block(reporter=name, priority=name, issue_type=name, components=(name,))
    files = (FileChange(path=f"{name}.txt", action="added"),)
    records = [
        jira(0, "updated", *changes, summary=name, issue=block),
        comment(1, f"See https://github.com/{name}/{name}/pull/3 today"),
        push(2, commit(name, branch=name, ref=name, url=f"https://{name}.org", files=files)),
        github(3, activity("opened", repository=f"{name}/otter", title=name, body=name)),
        build_mail(4, Build(system="jenkins", job=name, branch=name, result="failure")),
        asfmail.parse(message(Subject=f"[{name}] [VOTE] Release {name} 1.0")),
        other(5, warnings=(ParseWarning(name, name),)),
    ]
    (tmp_path / name).mkdir()
    (single := tmp_path / name / f"{name}.eml").write_bytes(message())
    options = {"aliases": {"Ann Lee": name}, "bodies": True, "pseudonym_key": KEY}
    folder = asfmail.export(records, single, single, to=tmp_path / "shared", **options)
    assert [each for each in texts_in(folder) if name.lower() in each] == []


def test_it_gives_the_same_figures(original, shared):
    archive = asfmail.load(shared)
    assert_same_metrics(original, archive)
    assert archive.report().headline == original.report().headline
    assert archive.summary().current.commits == original.summary().current.commits
    assert (
        archive.issue("ORCHARD-101").time_in_status == original.issue("ORCHARD-101").time_in_status
    )
    assert len(archive.explain("people", "2024-03")) == len(original.explain("people", "2024-03"))
    shown = archive.report().to_html(), archive.report().to_markdown(), str(archive.summary())
    assert not any("Tomas" in each for each in (*shown, archive._repr_html_()))


def test_its_tables_keep_their_shape_and_their_joins(original, shared):
    archive = asfmail.load(shared)
    for name in TABLES:
        own, theirs = archive.to_arrow(name), original.to_arrow(name)
        assert len(own) == len(theirs)
        assert own.schema == TABLES[name].get_schema(bodies=False)
    mails = archive.messages
    assert set(mails.person_id.dropna()) <= set(archive.people.person_id)
    assert {*mails.parent.dropna(), *mails.thread, *archive.ballots.vote} <= set(mails.id)
    assert (mails.person == mails.actor).equals(original.messages.person == original.messages.actor)
    assert archive.issues.status.equals(original.issues.status)
    assert archive.transitions.item.equals(original.transitions.item)
    assert archive.people.person_id.is_monotonic_increasing


def test_the_order_of_appointments_does_not_show_the_names(tmp_path):
    names = "Ann Lee, Bo Chan, Cy Diaz, Di Ek and Ed Fox"
    welcome = message(
        Subject=f"[ANNOUNCE] New committers: {names}", List_Id="<dev.otter.apache.org>"
    )
    folder = asfmail.export([asfmail.parse(welcome)], to=tmp_path, pseudonym_key=KEY)
    shown = asfmail.load(folder).appointments.name
    assert (len(shown), shown.is_monotonic_increasing) == (5, True)


def test_a_key_decides_the_pseudonyms(shared, tmp_path):
    def ids(folder):
        return set(asfmail.load(folder).messages.id)

    again = asfmail.export(EXAMPLES[0], to=tmp_path / "again", pseudonym_key=KEY.encode())
    assert ids(again) < ids(shared)
    asfmail.export(EXAMPLES[0], to=again, pseudonym_key=KEY.upper(), overwrite=True)
    assert ids(again).isdisjoint(ids(shared))


@pytest.mark.parametrize("key", ["", "fifteen letters", " " * 40, b"short", Path("a" * 40), 7])
def test_a_bad_key_is_refused_before_anything_is_written(tmp_path, key):
    with pytest.raises(ValueError, match=r"too short|the secret itself"):
        asfmail.export(EXAMPLES, to=tmp_path / "shared", pseudonym_key=key)
    assert list(tmp_path.iterdir()) == []


def test_neither_kind_of_export_replaces_the_other(shared, tmp_path):
    folder = asfmail.export(EXAMPLES[0], to=tmp_path / "orchard")
    for write in (
        lambda: asfmail.export(folder, to=folder, pseudonym_key=KEY),
        lambda: asfmail.load(folder, kinds="jira").export(folder, pseudonym_key=KEY),
        lambda: asfmail.export(shared, to=folder),
        lambda: asfmail.load(shared).export(folder),
        lambda: asfmail.export(folder, to=shared),
    ):
        with pytest.raises(AsfMailError, match="never replaces"):
            write()
    assert "Tomas Pellworth" in set(asfmail.load(folder).people.name)


def test_what_needs_the_facts_gets_a_clear_error(shared, tmp_path):
    for use in (
        lambda: asfmail.export(EXAMPLES[0], to=shared, append=True),
        lambda: asfmail.export(EXAMPLES[0], to=shared, append=True, pseudonym_key=KEY),
        lambda: asfmail.export(shared, to=tmp_path, pseudonym_key=KEY),
        lambda: asfmail.load(shared, since="2024"),
        lambda: asfmail.load(shared, EXAMPLES[0]),
        lambda: asfmail.load(shared, aliases={"a": "b"}),
        lambda: asfmail.load(shared, bodies=True),
        lambda: asfmail.load(shared).timeline("ORCHARD-101"),
    ):
        with pytest.raises(AsfMailError, match="a pseudonymous export"):
            use()


def test_a_copy_stays_pseudonymous(shared, tmp_path):
    copy = asfmail.export(shared, to=tmp_path)
    manifests = [json.loads(next(each.glob("*.json")).read_bytes()) for each in (shared, copy)]
    assert manifests[0] == manifests[1]
    assert manifests[1]["pseudonymous"] is True


def run(*arguments, **variables):
    return CliRunner().invoke(main, ["export", *map(str, arguments)], env=variables)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", None])
def test_the_command_reads_the_key_from_a_file_or_the_environment(shared, tmp_path, encoding):
    option = "--pseudonym-key-env", "SECRET"
    if encoding:
        (tmp_path / "key").write_bytes(f"{KEY}\r\n".encode(encoding))
        option = "--pseudonym-key-file", tmp_path / "key"
    assert run(*EXAMPLES, "--to", tmp_path / "out", *option, SECRET=KEY).exit_code == 0
    assert asfmail.load(tmp_path / "out").messages.id.equals(asfmail.load(shared).messages.id)


@pytest.mark.parametrize("option", ["--pseudonym-key-env", "--pseudonym-key-file"])
def test_a_key_that_is_given_as_an_argument_is_neither_used_nor_repeated(tmp_path, option):
    result = run(EXAMPLES[0], "--to", tmp_path / "out", option, KEY)
    assert result.exit_code == 2
    assert KEY not in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_real_mail(corpus, tmp_path):
    archive = asfmail.load(corpus / "*.mbox")
    folder = archive.export(tmp_path, pseudonym_key=KEY)
    assert leaks(archive, folder) == set()
    assert_same_metrics(archive, asfmail.load(folder))
