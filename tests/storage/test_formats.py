"""Exports of earlier and later releases."""

import json
import pickle
import shutil
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import asfmail
from asfmail import AsfMailError, AsfMailWarning, load
from asfmail.engine.definitions import define_fact_table
from asfmail.facts.mail import MailFact
from asfmail.storage.migration import find_unknown_fields
from asfmail.tables.table_set import TableSet
from tests.making import TABLES, assert_same_tables, comment, other, rows

pytestmark = pytest.mark.slow

FORMAT_1 = Path(__file__).parent / "export-v1"
"""Written by the first release from the bundled example, with bodies. Never write it again."""
FORMAT_2 = FORMAT_1.with_name("export-v2")
"""Written by release 0.2.0 from the same mail, with bodies. Never write it again."""
lacks_facts = pytest.mark.filterwarnings("ignore:.*which did not store")
FIRST_TABLES = sorted(path.name for path in FORMAT_1.iterdir() if path.is_dir())


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "old")


@pytest.fixture
def released(tmp_path):
    return shutil.copytree(FORMAT_2, tmp_path / "released")


@pytest.fixture
def current(example, tmp_path):
    """The same mail with all of today's facts, for a test that takes one away."""
    return asfmail.export(example, to=tmp_path / "current", bodies=True)


@pytest.fixture
def folder(tmp_path):
    return asfmail.export([other(0, subject="first"), comment(1)], to=tmp_path / "out")


def edit_files(folder, change):
    path = folder / "asfmail-export.json"
    manifest = json.loads(path.read_text())
    change(manifest["files"])
    path.write_text(json.dumps(manifest))


def edit_table(folder, name, change):
    path = folder / name / "part-0.parquet"
    pq.write_table(change(pq.read_table(path)), path)


@pytest.mark.parametrize("copied", [False, True])
def test_format_1_opens_whole(tmp_path, copied):
    source = asfmail.export(FORMAT_1, to=tmp_path, bodies=True) if copied else FORMAT_1
    archive = load(source, bodies=True)
    assert archive.summary().current.issues_resolved == 6
    assert archive.issue("ORCHARDWEB-7").state.status == "Resolved"
    assert not hasattr(archive, "votes")
    assert "90 mails" in archive._repr_html_()
    for name in FIRST_TABLES:
        stored = pq.read_table(FORMAT_1 / name / "part-0.parquet")
        assert archive.to_arrow(name).select(stored.column_names).equals(stored)


@pytest.mark.parametrize(
    "use",
    [
        lambda old: load(old).reviews,
        lambda old: load(old, [other(0)]),
        lambda old: load(old, since="2024"),
        lambda old: asfmail.export([other(0)], to=old, append=True),
    ],
    ids=["new table", "join", "filter", "append"],
)
def test_format_1_says_what_it_cannot_do(old, use):
    with pytest.raises(AsfMailError, match=r"format 1, .* export the mail again"):
        use(old)
    assert len(load(old).messages) == 90


def test_format_1_converts_to_csv_and_can_be_replaced(old):
    asfmail.export(old, to=old, format="csv", overwrite=True)
    assert sorted(path.parent.name for path in old.glob("*/*.csv")) == sorted(
        [*FIRST_TABLES, "transitions"]
    )
    assert len(load(asfmail.export([other(0)], to=old, overwrite=True)).reviews) == 0


def test_a_table_or_a_column_that_an_export_lacks_is_built_from_its_facts(folder):
    edit_table(folder, "messages", lambda table: table.drop_columns(["subject"]))
    edit_files(folder, lambda files: files.pop("comments/part-0.parquet"))
    shutil.rmtree(folder / "comments")
    assert rows(load(folder), "messages", "subject") == ["first", None]
    assert rows(load(folder), "comments", "body") == ["Seen it"]


def test_a_later_release_s_table_does_no_harm(folder):
    shutil.copytree(folder / "comments", folder / "badges")
    edit_files(folder, lambda files: files.update({"badges/part-0.parquet": 1}))
    assert len(load(folder).messages) == 2
    assert len(load(asfmail.export([other(2)], to=folder, append=True)).messages) == 3


@lacks_facts
def test_format_2_opens_whole_and_builds_the_same_tables_again(orchard):
    archive, rebuilt = load(FORMAT_2, bodies=True), load(FORMAT_2, since="2000", bodies=True)
    for path in FORMAT_2.glob("*/*.parquet"):
        if (name := path.parent.name) != "facts":
            stored = pq.read_table(path)
            if name == "messages":
                stored = stored.rename_columns({"keys": "issue_keys"})
            assert archive.to_arrow(name).select(stored.column_names).equals(stored)
            if name == "links":  # commits have since become evidence for pull requests
                stored = orchard.to_arrow(name)
            assert rebuilt.to_arrow(name).select(stored.column_names).equals(stored)
    found, wanted = archive.report().to_dict(), orchard.report().to_dict()
    for name in ("red_builds", "unanswered_threads"):
        assert found["attention"].pop(name)["reason"].endswith("export the mail again.")
        del wanted["attention"][name]
    assert found.pop("membership")["new_committers"]["reason"].endswith("export the mail again.")
    del wanted["membership"]
    for vote in (*found["votes"]["entries"], *wanted["votes"]["entries"]):
        del vote["announced_binding_plus_one"], vote["binding_plus_one"]
        del vote["announced_plus_one"]
    found["left_out"] = [each for each in found["left_out"] if "export" not in each["reason"]]
    assert found == wanted


def test_format_2_has_no_branches_of_builds_and_says_so(orchard):
    with pytest.warns(AsfMailWarning, match="did not store 'builds.branch'"):
        found = rows(load(FORMAT_2), "builds", "repository", "branch", "side_branch")
    assert found == [(each, None, None) for each in rows(orchard, "builds", "repository")]
    assert ("apache/orchard", None, None) in found


def test_format_2_has_no_lines_of_commits_and_says_so(orchard):
    with pytest.warns(AsfMailWarning, match="did not store 'commits.lines_added'"):
        assert set(rows(load(FORMAT_2), "commits", "lines_added", "lines_removed")) == {
            (None, None)
        }
    assert any(rows(orchard, "commits", "lines_added"))


def test_format_2_gets_the_newer_columns_of_messages_without_a_warning(orchard):
    columns = "url", "repository", "number"
    archive = load(FORMAT_2)
    assert rows(archive, "messages", *columns) == rows(orchard, "messages", *columns)
    stored = pq.read_table(FORMAT_2 / "messages")["keys"].to_pylist()
    assert rows(archive, "messages", "issue_keys") == stored


def test_mail_that_was_exported_without_its_jira_links_keeps_its_keys(tmp_path):
    older = asfmail.export([other(0, body="See OTTER-12")], to=tmp_path)
    edit_table(older, "facts", lambda facts: without(facts, "linked_issues"))
    archive = load(older, [other(1, body="See OTTER-13")])
    assert rows(archive, "messages", "issue_keys") == [[], ["OTTER-13"]]


def test_format_2_does_not_tell_which_threads_expect_an_answer():
    archive = load(FORMAT_2, since="2000")
    lacking = {"threads", "builds", "commits", "votes", "ballots", "releases", "appointments"}
    for name in {*TABLES} - lacking:
        archive.to_arrow(name)  # which gives no warning
    with pytest.warns(AsfMailWarning, match="did not store 'expects_answer'"):
        assert set(rows(archive, "threads", "expects_answer")) == {None}


@lacks_facts
def test_format_2_has_topics(orchard):
    found = rows(load(FORMAT_2), "threads", "id", "topic")
    assert found == rows(orchard, "threads", "id", "topic")
    assert all(topic for _, topic in found)


def test_format_2_has_no_binding_counts_and_says_so():
    with pytest.warns(AsfMailWarning, match="did not store 'votes.binding_plus_one'"):
        found = rows(load(FORMAT_2), "votes", "announced_binding_plus_one", "is_release")
    assert set(found) == {(None, True)}


def test_no_fact_of_format_2_is_gone_or_has_another_type():
    assert find_unknown_fields(TableSet.open(FORMAT_2).stored_facts) == []


@lacks_facts
def test_format_2_is_joined_and_appended_to_although_it_lacks_facts(example, released):
    february = example.with_name("orchard-2024-02.mbox")
    assert "body_sums" not in pq.read_schema(released / "facts" / "part-0.parquet").names
    new = "expects_answer announced_binding_plus_one is_binding binding_evidence keys issue_keys"
    new += " lines_added lines_removed"
    assert_same_tables(load(released, february), load(example, february), but=new)
    asfmail.export(february, to=released, append=True)
    wanted = load(example, february, bodies=True)
    assert_same_tables(load(released, bodies=True), wanted, but=f"{new} text")


@lacks_facts
def test_a_new_table_says_which_fact_it_lacks_until_the_mail_is_read_again(example, released):
    class Ending(NamedTuple):
        body_sums: bytes | None

    def nulls():
        endings = load(released)._tables.to_arrow(define_fact_table("endings", Ending, MailFact))
        return endings["body_sums"].null_count

    for _ in range(2):
        with pytest.warns(
            AsfMailWarning, match="did not store 'body_sums'.* export the mail again"
        ):
            assert nulls() == 90
        asfmail.export(example.with_name("orchard-2024-02.mbox"), to=released, append=True)
    asfmail.export(example, to=released, append=True)
    assert nulls() == 0


def test_a_copy_with_all_facts_counts_before_one_that_lacks_some(example, tmp_path):
    older = asfmail.export(example, to=tmp_path / "older")
    edit_table(older, "facts", lambda facts: facts.drop_columns(["tags"]))
    whole = asfmail.export(older, to=asfmail.export(example, to=tmp_path / "whole"), append=True)
    assert_same_tables(load(whole), load(example))
    with pytest.warns(AsfMailWarning, match="'tags'"):
        assert None not in rows(load(older, example), "messages", "tags")


def without(facts, name):
    """The facts as a release would have stored them that did not have this one."""
    parent, _, child = name.partition(".")
    if not child:
        return facts.drop_columns([name])
    kind = pa.list_(pa.struct(f for f in facts[parent].type.value_type if f.name != child))
    values = pa.array(facts[parent].to_pylist(), kind)
    return facts.set_column(facts.column_names.index(parent), parent, values)


@pytest.mark.parametrize(
    ("fact", "table", "column"),
    [
        ("notice", "messages", "notice"),
        ("tags", "messages", "tags"),
        ("commits.pusher", "commits", "pusher"),
        ("changes.old", "changes", "old"),
    ],
)
def test_a_lacking_fact_is_null_with_one_warning_also_after_an_append(
    example, current, fact, table, column
):
    edit_table(current, "facts", lambda facts: without(facts, fact))
    february = example.with_name("orchard-2024-02.mbox")
    wanted = rows(load(february), table, column) + [None] * len(getattr(load(example), table))
    with pytest.warns(AsfMailWarning, match=f"'{fact}'") as warned:
        asfmail.export(february, to=current, append=True)
    assert len(warned) == 1
    for archive in (load(current), load(current, since="2000")):
        assert len(archive.builds) > 0  # which needs no such fact, and so gives no warning
        with pytest.warns(AsfMailWarning, match=f"'{fact}'") as warned:
            found = [rows(archive, table, column), *map(archive.to_arrow, TABLES)]
        assert (found[0], len(warned)) == (wanted, 1)


@pytest.mark.filterwarnings("ignore:.*export the mail again")
@pytest.mark.parametrize(
    ("fact", "figure"),
    [("snapshots", "issues_opened"), ("github", "pull_requests_opened"), ("commits", "commits")],
)
def test_a_figure_that_rests_on_a_lacking_fact_is_null_and_never_0(released, fact, figure):
    edit_table(released, "facts", lambda facts: without(facts, fact))
    archive = load(released, since="2000")
    report, summary = archive.report(), archive.summary()
    assert (report.headline[figure].value, getattr(summary.current, figure)) == (None, None)
    assert report.headline[figure].reason.endswith("export the mail again.")
    assert report.headline["discussion_mails"].value > 0
    assert any(
        figure.replace("_", " ") in note.lower() and note.endswith("again.")
        for note in summary.notes
    )
    assert all("export the mail again" in str(each) for each in (report, summary))


@pytest.mark.filterwarnings("ignore:.*export the mail again")
def test_releases_are_read_from_the_subjects_that_an_export_keeps(released):
    edit_table(released, "facts", lambda facts: without(facts, "releases"))
    report = load(released, since="2000").report()
    assert (report.releases.total, report.votes.total) == (1, 1)


def test_mail_lacks_no_field_of_a_fact_that_it_does_not_have(released):
    edit_table(released, "facts", lambda facts: without(facts, "commits.pusher"))
    assert len(load(released, kinds="other").commits) == 0


def test_a_fact_that_was_stored_with_another_type_is_lacking(folder):
    edit_table(
        folder, "facts", lambda facts: without(facts, "notice").append_column("notice", [[1, 2]])
    )
    with pytest.warns(AsfMailWarning, match="'notice'"):
        assert rows(load(folder, [other(2)]), "messages", "notice") == [None] * 3


@pytest.mark.parametrize("has_facts", [False, True])
def test_load_reads_stored_keys_column_as_issue_keys(folder, tmp_path, has_facts):
    expected = [["STORED-1"], ["STORED-2", "STORED-3"]]

    def replace_issue_keys(table):
        keys = pa.array(expected, table["issue_keys"].type)
        return table.drop_columns(["issue_keys"]).append_column("keys", keys)

    edit_table(folder, "messages", replace_issue_keys)
    if not has_facts:
        edit_files(folder, lambda files: files.pop("facts/part-0.parquet"))
    for source in (folder, asfmail.export(folder, to=tmp_path / "copy")):
        assert rows(load(source), "messages", "issue_keys") == expected
        assert "keys" not in load(source).messages.columns


def test_load_prefers_stored_issue_keys_to_keys(folder):
    expected = rows(load(folder), "messages", "issue_keys")
    edit_table(folder, "messages", lambda table: table.append_column("keys", [[["OLD-1"]] * 2]))
    assert rows(load(folder), "messages", "issue_keys") == expected


def test_copy_preserves_unknown_facts(folder, tmp_path):
    edit_table(folder, "facts", lambda table: table.append_column("badges", pa.array([1, 2])))
    unpickled = pickle.loads(pickle.dumps(load(folder)))
    for copy in (asfmail.export(folder, to=tmp_path / "a"), unpickled.export(tmp_path / "b")):
        assert pq.read_table(copy / "facts")["badges"].to_pylist() == [1, 2]


def test_an_append_never_drops_a_later_release_s_facts(folder):
    edit_table(folder, "facts", lambda table: table.append_column("badges", pa.array([1, 2])))
    assert len(load(folder, [other(2)]).messages) == 3
    with pytest.raises(AsfMailError, match=r"'badges'; upgrade asfmail"):
        asfmail.export([other(2)], to=folder, append=True)
