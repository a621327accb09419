import csv
import json
import pickle
import shutil
import tracemalloc
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

import asfmail
from asfmail import AsfMailError, load
from asfmail.storage.row_sources import MemoryRows
from tests.making import TABLES, comment, other, rows

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    return asfmail.export([other(0, subject="first")], to=tmp_path / "out")


def subjects(folder):
    return rows(load(folder), "messages", "subject")


def edit_manifest(folder, **values):
    path = folder / "asfmail-export.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **values}))


@pytest.mark.parametrize("streamed", [False, True])
def test_an_export_opens_with_equal_tables_and_answers(example, orchard, tmp_path, streamed):
    reopened = load(asfmail.export(example, to=tmp_path) if streamed else orchard.export(tmp_path))
    for name in TABLES:
        assert reopened.to_arrow(name).equals(orchard.to_arrow(name))
        assert getattr(reopened, name).equals(getattr(orchard, name))
    assert reopened.summary() == orchard.summary()
    assert reopened.issue("ORCHARD-101") == orchard.issue("ORCHARD-101")


def test_an_empty_export_has_its_columns(tmp_path):
    reopened = load(load([]).export(tmp_path))
    assert all(getattr(reopened, name).equals(getattr(load([]), name)) for name in TABLES)
    assert duckdb.sql(f"SELECT count(key) FROM '{tmp_path}/issues/*.parquet'").fetchall() == [(0,)]


def test_bodies_with_a_nul_byte_or_none_at_all(tmp_path):
    asfmail.export([other(0, body="a\0b"), other(None)], to=tmp_path, bodies=True)
    assert rows(load(tmp_path, bodies=True), "messages", "body") == ["a\0b", ""]
    assert "body" not in load(tmp_path).messages


def test_a_newer_format_is_refused(folder):
    edit_manifest(folder, format=3)
    for call in (load, lambda to: asfmail.export([other(0)], to=to)):
        with pytest.raises(AsfMailError, match=r"format 3, which is newer .* upgrade asfmail"):
            call(folder)


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda path: path.write_bytes(path.read_bytes()[:-30]),
        lambda path: pq.write_table(pq.read_table(path).slice(0, 0), path),
    ],
)
def test_damage_names_the_file(folder, damage):
    damage(folder / "messages" / "part-0.parquet")
    with pytest.raises(AsfMailError, match=r"part-0\.parquet: the export is damaged"):
        subjects(folder)


def test_bodies_cannot_come_from_an_export_without_them(folder, example):
    for sources in ([folder], [folder, example], [load(folder)]):
        with pytest.raises(AsfMailError, match="has no bodies"):
            load(*sources, bodies=True)


@pytest.mark.parametrize("joined", [[], [other(1)]])
def test_bodies_that_are_not_asked_for_are_in_no_file(tmp_path, joined):
    asfmail.export([other(0, body="A secret")], to=tmp_path / "all", bodies=True)
    asfmail.export(tmp_path / "all", *joined, to=tmp_path / "bare")
    for path in tmp_path.glob("bare/*/*.parquet"):
        assert "A secret" not in str(pq.read_table(path).to_pylist())


def test_an_open_export_pickles(folder):
    archive = pickle.loads(pickle.dumps(load(folder)))
    shutil.rmtree(folder)
    assert rows(load(archive, since="2024"), "messages", "subject") == ["first"]


def test_a_pickle_has_no_mail_or_body_that_the_archive_leaves_out(tmp_path):
    asfmail.export([other(0, subject="Old"), other(400, body="Text")], to=tmp_path, bodies=True)
    facts = pickle.loads(pickle.dumps(load(tmp_path, since="2025")))._tables.stored_facts
    assert isinstance(facts, MemoryRows)
    assert facts.read(["subject", "body"]).to_pylist() == [{"subject": None, "body": None}]


@pytest.mark.parametrize("values", [{"settings": None}, {"lacks": 3}, {"file_format": "x"}])
def test_a_manifest_with_a_wrong_value_is_named(folder, values):
    edit_manifest(folder, **values)
    with pytest.raises(AsfMailError, match=r"asfmail-export\.json: "):
        load(folder)


def test_replacing_leaves_nothing_behind_and_open_archives_alone(folder):
    before = load(folder)
    asfmail.export([other(0, subject="second")], to=folder, overwrite=True)
    assert (rows(before, "messages", "subject"), subjects(folder)) == (["first"], ["second"])
    assert list(folder.parent.iterdir()) == [folder]


def test_an_interrupt_while_reading_keeps_the_previous_export(folder):
    def interrupted():
        yield other(0)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        asfmail.export(interrupted(), to=folder)
    assert (subjects(folder), list(folder.parent.iterdir())) == (["first"], [folder])


@pytest.mark.parametrize("name", ["notes.txt", "issues/mine.parquet"])
def test_other_files_are_never_replaced(folder, name):
    (folder / name).write_text("mine")
    with pytest.raises(AsfMailError, match="not part of the export"):
        load([]).export(folder)
    (folder / "asfmail-export.json").unlink()
    with pytest.raises(AsfMailError, match="is not an asfmail export"):
        load([]).export(folder)
    with pytest.raises(AsfMailError, match="is a file"):
        load([]).export(folder / name)
    assert (folder / name).read_text() == "mine"


def test_the_working_directory_is_never_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(AsfMailError, match="working directory"):
        load([]).export(".")


def test_a_mount_point_is_refused_before_the_mail_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("os.path.ismount", lambda path: path == tmp_path.resolve())
    with pytest.raises(AsfMailError, match="mount point"):
        asfmail.export(tmp_path / "none.mbox", to=tmp_path)


def test_csv_cells_stay_text(tmp_path):
    bodies = ["+1", "-1", "=1+1", "@ann", " =1", "\tx", 'a,"b"\n=c', "a\0b"]
    asfmail.export(map(comment, range(9), bodies, strict=False), to=tmp_path, format="csv")
    with (tmp_path / "comments" / "part-0.csv").open(encoding="utf-8", newline="") as file:
        found = list(csv.DictReader(file))
    assert [row["body"] for row in found] == [
        *("'" + body for body in bodies[:6]),
        bodies[6],
        "a\ufffdb",
    ]
    assert (found[0]["date"], found[0]["edited"]) == ("2024-01-10T00:00:00+00:00", "false")
    with pytest.raises(AsfMailError, match="is a CSV export"):
        load(tmp_path)


def test_the_text_of_an_export_is_never_all_in_memory(folder):
    size, count = 100_000, 400
    records = (comment(n, f"{n} " + "x" * size, key=f"OTTER-{n + 1}") for n in range(count))
    tracemalloc.start()
    try:
        asfmail.export(records, to=folder, overwrite=True)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size * count / 3
    assert len(load(folder).comments) == count
