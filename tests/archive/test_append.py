"""Growing an export. All mail here is invented."""

import gzip
import os
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import asfmail
from asfmail import AsfMailError, AsfMailWarning, load
from asfmail.archive import ingestion as gathering
from asfmail.cli import main
from asfmail.facts import fingerprints as stamps
from asfmail.reading import workers
from asfmail.storage import scratch
from tests.making import assert_same_tables, flip_a_byte, other, rows
from tests.plain_mail import mbox, message

pytestmark = pytest.mark.slow


def month(folder, number, *subjects):
    date = f"10 {['Jan', 'Feb', 'Mar'][number - 1]} 2024 10:00:00 +0000"
    path = folder / f"2024-{number:02}.mbox"
    path.write_bytes(mbox(*(message(each.encode(), Subject=each, Date=date) for each in subjects)))
    return path


@pytest.fixture
def mail(tmp_path):
    (folder := tmp_path / "mail").mkdir()
    month(folder, 1, "a", "b")
    month(folder, 2, "c")
    return folder


@pytest.fixture
def out(mail, tmp_path):
    return asfmail.export(mail, to=tmp_path / "out", append=True)


@pytest.fixture
def opened(monkeypatch, out):
    """The names of the files that are parsed."""
    names, items_in = [], gathering.items_in

    def noting(given, max_bytes):
        names.append(os.path.basename(given.path))
        return items_in(given, max_bytes)

    monkeypatch.setattr(gathering, "items_in", noting)
    return names


def subjects(folder):
    return "".join(rows(load(folder), "messages", "subject"))


def test_only_new_and_changed_files_are_read(mail, out, opened):
    month(mail, 1, "a", "b")
    month(mail, 2, "c", "y")
    month(mail, 3, "z")
    result = CliRunner().invoke(main, ["export", str(mail), "--to", str(out), "--append"])
    assert (result.output, opened) == ("", ["2024-02.mbox", "2024-03.mbox"])
    assert_same_tables(load(out), load(mail))


def test_a_change_that_keeps_the_size_and_the_time_is_seen(mail, out):
    before = (mail / "2024-02.mbox").stat()
    os.utime(month(mail, 2, "x"), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert subjects(asfmail.export(mail, to=out, append=True)) == "abxc"


def test_mail_stays_when_its_file_is_gone_or_not_named(mail, out):
    (mail / "2024-01.mbox").unlink()
    assert subjects(asfmail.export(month(mail, 3, "z"), to=out, append=True)) == "abcz"


def test_nothing_new_writes_nothing_however_the_files_are_named(mail, out, opened, monkeypatch):
    before = (out / "asfmail-export.json").stat().st_ino
    monkeypatch.chdir(mail.parent)
    asfmail.export("mail/*.mbox", out, to=out, append=True)
    asfmail.export(mail, [out], to="out")
    assert (opened, (out / "asfmail-export.json").stat().st_ino) == ([], before)


def test_another_release_reads_the_files_again(mail, out, opened, monkeypatch):
    monkeypatch.setattr(stamps, "VERSION", "99")
    asfmail.export(mail, to=out, append=True)
    assert (len(opened), rows(load(out), "messages", "copies")) == (2, [1, 1, 1])


@pytest.mark.parametrize(
    ("first", "then"), [({}, {"since": "2030"}), ({"until": "2024-01"}, {"kinds": "other"})]
)
def test_a_filter_never_takes_mail_out_nor_keeps_it_out_later(mail, tmp_path, first, then):
    out = asfmail.export(mail, to=tmp_path / "out", **first)
    assert_same_tables(load(asfmail.export(mail, to=out, append=True, **then)), load(mail))


def test_appending_one_export_twice_counts_it_once(mail, out, tmp_path):
    march = asfmail.export(month(mail, 3, "z"), to=tmp_path / "march")
    for _ in range(2):
        asfmail.export(march, to=out, append=True)
    assert_same_tables(load(out), load(mail))


def test_bodies_are_kept_and_never_partial(mail, out, tmp_path):
    full = asfmail.export(mail, to=tmp_path / "full", bodies=True)
    asfmail.export(month(mail, 3, "z"), to=full, append=True)
    assert_same_tables(load(full, bodies=True), load(mail, bodies=True))
    with pytest.raises(AsfMailError, match="has no bodies"):
        asfmail.export(mail, to=out, append=True, bodies=True)


def test_csv_cannot_grow(mail, out):
    with pytest.raises(AsfMailError, match="only a Parquet export"):
        asfmail.export(mail, to=out, append=True, format="csv")
    asfmail.export(mail, to=out, format="csv", overwrite=True)
    with pytest.raises(AsfMailError, match="is a CSV export"):
        asfmail.export([other(0)], to=out, append=True)


def test_a_filtered_copy_of_an_export_fills_up_again(mail, out, tmp_path):
    part = asfmail.export(out, to=tmp_path / "part", since="2024-02")
    assert_same_tables(load(asfmail.export(mail, to=part, append=True)), load(mail))


@pytest.mark.parametrize("filters", [{}, {"since": "2024-01"}])
def test_append_keeps_mail_that_a_changed_file_no_longer_has(mail, out, filters):
    month(mail, 1, "b", "x")
    asfmail.export(mail, to=out, append=True, **filters)
    assert sorted(rows(load(out), "messages", "subject", "copies")) == [
        (each, 1) for each in "abcx"
    ]


def test_append_keeps_all_mail_of_a_rotated_mailbox(tmp_path):
    inbox, out = tmp_path / "inbox.mbox", tmp_path / "out"
    for numbers in range(100), range(99, 110):
        inbox.write_bytes(mbox(*(message(Subject=f"Mail {each}") for each in numbers)))
        asfmail.export(inbox, to=out, append=True)
    assert rows(load(out), "messages", "copies") == [1] * 110


@pytest.mark.parametrize("has_grown", [False, True])
@pytest.mark.parametrize("append", [False, True])
def test_mail_whose_id_a_later_release_corrects_is_replaced(
    mail, out, monkeypatch, has_grown, append
):
    monkeypatch.setattr(stamps, "VERSION", "99")
    monkeypatch.setattr("asfmail.records.ids.strip_any_trailer", str.upper)
    month(mail, 2, *("cd" if has_grown else "c"))
    asfmail.export(mail, to=out, append=append)
    assert_same_tables(load(out), load(mail))


def test_append_runs_a_parser_again_whose_code_has_changed(mail, tmp_path):
    for result in "failure", "success":
        build = asfmail.BuildNotification(build=asfmail.Build(system="precommit", result=result))
        out = asfmail.export(mail, to=tmp_path / "out", append=True, parsers=lambda _, b=build: b)
        assert rows(load(out), "builds", "result") == [result] * 3


def test_a_cross_post_does_not_make_two_lists_one_file(tmp_path):
    for name in "xy":
        headers = {"List_Post": f"<mailto:{name}@tide.apache.org>"}
        mails = (message(Subject=each, **headers) for each in ("a", name))
        (tmp_path / "new.mbox").write_bytes(mbox(*mails))
        out = asfmail.export(tmp_path / "new.mbox", to=tmp_path / "out", append=True)
    assert sorted(subjects(out)) == ["a", "x", "y"]


def test_append_keeps_two_mails_with_one_message_id(tmp_path):
    twins = [message(body, Message_ID="<1@example.org>") for body in (b"One\n", b"Two\n")]
    (file := tmp_path / "m.mbox").write_bytes(mbox(*twins))
    out = asfmail.export(file, to=tmp_path / "out")
    file.write_bytes(mbox(twins[0]))
    assert len(load(asfmail.export(file, to=out, append=True)).messages) == 2
    file.write_bytes(mbox(twins[1].replace(b"Two", b"Six")))
    assert len(load(asfmail.export(file, to=out, append=True)).messages) == 3


def test_each_month_may_be_saved_under_the_same_name(tmp_path):
    new, out = tmp_path / "new.mbox", tmp_path / "out"
    for number, mails in [(1, "ab"), (2, "c"), (2, "cd"), (3, "e"), (1, "ab")]:
        month(tmp_path, number, *mails).replace(new)
        asfmail.export(new, to=out, append=True)
    assert subjects(out) == "abcde"
    asfmail.export(month(tmp_path, 2, *"cd"), to=out, append=True)
    assert rows(load(out), "messages", "copies") == [1] * 5


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_names_that_are_not_utf_8_stay_apart(tmp_path):
    out = tmp_path / os.fsdecode(b"out\xfd")
    for name, mails in [(b"m\xfe.mbox", "ab"), (b"m\xff.mbox", "ac")]:
        file = month(tmp_path, 1, *mails).rename(tmp_path / os.fsdecode(name))
        asfmail.export(file, to=out, append=True)
    assert sorted(rows(load(out), "messages", "subject", "copies")) == [
        ("a", 2),
        ("b", 1),
        ("c", 1),
    ]


def test_mail_that_is_now_read_otherwise_counts_once(mail, tmp_path):
    out = asfmail.export(mail, to=tmp_path / "out", max_bytes=10)
    assert_same_tables(load(asfmail.export(mail, to=out, append=True, since=2020)), load(mail))


def test_a_moved_or_compressed_file_counts_once_and_frees_its_name(mail, out):
    january, february = sorted(mail.iterdir())
    january.rename(mail / "old.mbox")
    february.with_suffix(".gz").write_bytes(gzip.compress(february.read_bytes()))
    february.unlink()
    assert_same_tables(load(asfmail.export(mail, to=out, append=True)), load(mail))
    assert subjects(asfmail.export(month(mail, 1, "x"), to=out, append=True)) == "xabc"


@pytest.mark.parametrize("content", [b"", b"503 Service Unavailable"])
def test_a_file_that_has_lost_its_mail_replaces_nothing(mail, out, content):
    (mail / "2024-01.mbox").write_bytes(content)
    month(mail, 3, "z")
    with pytest.warns(AsfMailWarning):
        assert subjects(asfmail.export(mail, to=out, append=True)) == "abcz"


@pytest.mark.parametrize("filters", [{}, {"since": "2024-03"}])
@pytest.mark.parametrize(
    "named",
    [
        lambda out, new: (out, new),
        lambda out, new: (new, f"{out}*"),
        lambda out, new: ({new, str(out)},),
        lambda out, new: (iter([new, out]),),
        lambda out, new: (new, out.parent.glob("ou*")),
    ],
    ids=["path", "glob", "set", "iterator", "matches"],
)
def test_the_target_among_the_sources_is_an_append(mail, tmp_path, named, filters):
    out = asfmail.export(mail, to=tmp_path / "out", bodies=True)
    asfmail.export(*named(out, month(mail, 3, "z")), to=out, **filters)
    assert_same_tables(load(out, bodies=True), load(mail, bodies=True))


def test_an_export_that_is_replaced_passes_no_bodies_on(mail, tmp_path, monkeypatch):
    out = asfmail.export(mail, to=tmp_path / "out", bodies=True)
    monkeypatch.setattr(scratch, "SPILL_THRESHOLD", 0)
    monkeypatch.setattr(workers, "_BATCH_ITEMS", 1)
    asfmail.export(iter([mail]), to=out, overwrite=True)
    assert pq.read_table(out / "facts")["body"].to_pylist() == [None] * 3


def test_a_glob_may_match_the_csv_export_that_it_replaces(mail):
    for _ in range(2):
        asfmail.export(mail / "*", to=mail / "out", format="csv")
    assert (mail / "out" / "messages" / "part-0.csv").read_text().count("\n") == 4


@pytest.mark.parametrize("has_new_mail", [False, True])
@pytest.mark.parametrize("damage", [Path.unlink, flip_a_byte])
def test_an_append_builds_a_damaged_table_again(mail, out, damage, has_new_mail):
    damage(out / "messages" / "part-0.parquet")
    if has_new_mail:
        month(mail, 3, "z")
    with pytest.warns(AsfMailWarning, match="is damaged: .* the table messages is rebuilt"):
        asfmail.export(mail, to=out, append=True)
    assert_same_tables(load(out), load(mail))


def test_damaged_facts_stop_an_append_but_not_a_new_export(mail, out):
    flip_a_byte(out / "facts" / "part-0.parquet")
    with pytest.raises(AsfMailError, match=r"facts.part-0\.parquet: the export is damaged"):
        asfmail.export(mail, to=out, append=True)
    assert subjects(out) == "abc"
    month(mail, 3, "z")
    assert subjects(asfmail.export(mail, to=out)) == "abcz"


def test_many_appends_leave_no_heap_of_small_parts(tmp_path):
    for number in range(3):
        asfmail.export([other(number)], to=tmp_path, append=True)
    assert pq.ParquetFile(tmp_path / "facts" / "part-0.parquet").num_row_groups == 1


def test_undated_records_keep_the_order_of_the_appends(tmp_path):
    for subject in "bca":
        asfmail.export([other(None, subject=subject)], to=tmp_path, append=True)
    assert subjects(tmp_path) == "bca"
