"""Any mix of mail, records, exports and archives gives the tables of its mail."""

import json
import multiprocessing
import pickle
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from attrs import evolve
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import asfmail
from asfmail import AsfMailError, AsfMailWarning, ParseWarning, load
from asfmail.cli import main
from asfmail.engine import groups
from asfmail.reading import workers
from asfmail.storage import conversion, scratch
from tests.conftest import EXAMPLE
from tests.making import TABLES, activity, assert_same_tables, github, other, rows

pytestmark = pytest.mark.slow


@cache
def awkward_records():
    """The example, with cross-posts under another subject, and ties within a second."""
    records = list(asfmail.read(EXAMPLE))
    for record in records[::4]:
        subject, address = f"[all] {record.mail.subject}", "all@orchard.apache.org"
        records.append(
            evolve(record, mail=evolve(record.mail, subject=subject, list_address=address))
        )
    ties = [
        github(0, activity(action, body=action)) for action in ("opened", "commented", "closed")
    ]
    return [*records, *ties, other(0), other(0)]


@cache
def expected():
    return load(awkward_records())


@pytest.fixture(scope="module")
def stored(example, tmp_path_factory):
    return asfmail.export(example, to=tmp_path_factory.mktemp("exports") / "orchard")


@settings(max_examples=5)
@given(st.randoms(use_true_random=True), st.integers(1, 3))
def test_any_order_split_and_number_of_workers_gives_the_same_tables(random, threads):
    records = random.sample(awkward_records(), len(awkward_records()))
    cuts = sorted(random.sample(range(1, len(records)), 4))
    parts = [records[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    with (
        TemporaryDirectory() as name,
        ThreadPoolExecutor(threads) as pool,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(workers, "_BATCH_ITEMS", random.randint(5, 50))
        file = Path(name, "records.jsonl")
        file.write_text("".join(json.dumps(asfmail.to_dict(each)) + "\n" for each in parts[0]))
        grown = asfmail.export(file, to=Path(name, "grown"), executor=pool)
        asfmail.export(parts[1], file, to=grown, append=True, workers=threads)
        sources = [
            grown,
            asfmail.export(parts[2], to=Path(name, "apart")),
            load(parts[3]),
            parts[4],
        ]
        random.shuffle(sources)
        assert_same_tables(load(sources, executor=pool), expected())


@pytest.mark.parametrize("name", ["plain", "a=b [1]*"])
def test_sorting_on_disk_gives_the_same_tables(tmp_path, monkeypatch, name):
    expected()
    monkeypatch.setattr(scratch, "SPILL_THRESHOLD", 0 if name == "plain" else 20_000)
    monkeypatch.setattr(workers, "_BATCH_ITEMS", 40)
    assert_same_tables(load(asfmail.export(awkward_records(), to=tmp_path / name)), expected())
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("method", ["spawn", None])
def test_workers_build_the_same_tables(tmp_path, monkeypatch, method):
    expected()
    monkeypatch.setattr(conversion, "_BATCH_BYTES", 3000)
    monkeypatch.setattr(groups, "_MAX_TASK_BYTES", 5000)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        folder = asfmail.export(awkward_records(), to=tmp_path, executor=pool)
    assert_same_tables(load(folder), expected())


def test_a_table_is_built_on_first_use_by_any_thread_and_needs_no_executor(example, orchard):
    with ThreadPoolExecutor(1) as pool:
        archive = load(example, executor=pool)
    assert archive._tables.tables == {}
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(archive.to_arrow, TABLES)) == list(map(orchard.to_arrow, TABLES))


def test_an_archive_pickles_with_some_of_its_tables_built(example, orchard):
    archive = load(orchard, example.with_name("orchard-2024-02.mbox"), since="2024-03")
    assert len(archive.issues) > 0
    assert_same_tables(pickle.loads(pickle.dumps(archive)), archive)


@pytest.mark.parametrize("source_type", ["mail", "spilled mail", "export", "filtered export"])
def test_archive_pickles_after_all_analyses(example, tmp_path, monkeypatch, source_type):
    if source_type == "spilled mail":
        monkeypatch.setattr(scratch, "SPILL_THRESHOLD", 10_000)
    source = example
    if "export" in source_type:
        source = asfmail.export(example, to=tmp_path / "export", bodies=True)
    archive = load(source, bodies=True, since="2000" if "filtered" in source_type else None)

    def run_analyses(archive):
        key = archive.issues["key"].iloc[0]
        return [
            archive.issue(key),
            archive.summary(),
            archive.metrics().to_csv(),
            archive.search("orchard").to_csv(),
            str(archive.timeline(key)),
            str(archive.thread(archive.messages["id"].iloc[0])),
            *(getattr(archive, name).to_csv() for name in TABLES),
        ]

    expected = run_analyses(archive)
    assert run_analyses(pickle.loads(pickle.dumps(archive))) == expected


def test_a_load_that_went_to_disk_leaves_no_files(tmp_path, monkeypatch):
    expected()
    monkeypatch.setattr(scratch, "SPILL_THRESHOLD", 10_000)
    monkeypatch.setattr(workers, "_BATCH_ITEMS", 40)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    archive = load(load(awkward_records()), [])
    assert_same_tables(archive, expected())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "named", [str, lambda path: f"{path.parent}/*", lambda path: f"{path.parent}/**/*"]
)
@pytest.mark.parametrize("wrapped", [lambda one: one, lambda one: {one}, lambda one: iter([[one]])])
def test_an_export_opens_however_it_is_named(stored, orchard, named, wrapped):
    assert_same_tables(load(wrapped(named(stored))), orchard)


@pytest.mark.parametrize(
    "filters",
    [
        {"kinds": ["jira", "other"]},
        {"since": "2024-03-10", "until": "2024-03-20"},
        {"lists": "commits"},
        {"projects": "ORCHARDWEB"},
    ],
)
def test_filters_work_on_exports_and_archives_as_on_mail(
    example, stored, orchard, tmp_path, filters
):
    wanted = load(example, **filters)
    assert 0 < len(wanted.messages) < len(orchard.messages)
    assert_same_tables(load(orchard, **filters), wanted)
    assert_same_tables(load(asfmail.export(stored, to=tmp_path, **filters)), wanted)


def test_a_list_filter_keeps_that_list_s_copy_of_a_cross_post():
    archive = load(expected(), lists="all")
    assert all(subject.startswith("[all] ") for subject in archive.messages["subject"])
    assert set(archive.messages["copies"]) == {1}


def test_an_export_s_undated_and_lossy_mail_is_treated_as_when_it_is_read():
    archive = load([other(None), other(0, warnings=(ParseWarning("bad_encoding"),))])
    with pytest.warns(AsfMailWarning, match="without a date"):
        assert len(load(archive, since="2000").messages) == 1
    with pytest.raises(AsfMailError, match="bad_encoding"):
        load(archive, strict=True)


@pytest.mark.parametrize("call", [load, lambda folder: list(asfmail.read(folder))])
def test_an_export_in_a_folder_of_mail_is_named_once(example, stored, tmp_path, call):
    shutil.copy(example, tmp_path)
    shutil.copytree(stored, tmp_path / "out")
    with pytest.warns(AsfMailWarning, match="out: skipped, it is an export") as warned:
        call(tmp_path)
    assert len(warned) == 1


def test_an_export_is_not_its_own_source_through_a_glob(example, tmp_path):
    shutil.copy(example, tmp_path)
    for _ in range(2):
        asfmail.export(tmp_path / "*", to=tmp_path / "out")
    assert set(rows(load(tmp_path / "out"), "messages", "copies")) == {1}


def test_parse_says_once_what_an_export_is(stored, orchard):
    result = CliRunner().invoke(main, ["parse", str(stored)])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "is an export" in result.stderr
    with pytest.raises(AsfMailError, match="holds tables and no records"):
        list(asfmail.read(orchard))


def test_a_stream_is_read_before_its_iterator_goes_on(example):
    def streams():
        for _ in range(2):
            with example.open("rb") as file:
                yield file

    assert set(load(streams()).messages["copies"]) == {2}
