"""A mail that was cut or over a limit gives way to the whole mail. All mail here is invented."""

import gzip
import io
import shutil

import pyarrow.parquet as pq
import pytest

import asfmail
from asfmail import load
from asfmail.facts.checksums import MessageChecksums
from tests.making import assert_same_tables, rows
from tests.plain_mail import ENVELOPE, FOOTER, mbox, message

pytestmark = pytest.mark.slow


def letter(name, body=None, *, has_id=True, **headers):
    body = body or f"Dear all,\n\nthe d=C3=A4m at {name} leaks.\n\n{FOOTER}"
    named = {"Subject": f"Dam {name}", "Message_ID": f"<{name}@example.org>" if has_id else None}
    named["Date"] = f"4 Mar 2024 10:0{'abc'.index(name)}:00 +0000"
    named["List_Post"] = "<mailto:dev@tide.apache.org>"
    encoded = {"Content_Type": "text/plain; charset=utf-8"}
    encoded["Content_Transfer_Encoding"] = "quoted-printable"
    return message(body.encode(), **{**named, **encoded, **headers})


def saved(path, data):
    path.write_bytes(data)
    return path


def ids(*sources, **options):
    return sorted(rows(load(*sources, **options), "messages", "id"))


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("has_id", [True, False])
def test_wherever_a_file_is_cut_its_mail_counts_once(tmp_path, has_id, line_end):
    first, second = (mbox(letter(each, has_id=has_id)).replace(b"\n", line_end) for each in "ab")
    whole = saved(tmp_path / "whole.mbox", first + second)
    wanted = ids(whole)
    for end in range(len(first), len(first + second), 1 if has_id and line_end == b"\n" else 7):
        assert ids(saved(tmp_path / "cut.mbox", (first + second)[:end]), whole) == wanted, end


@pytest.mark.parametrize("is_whole_first", [False, True])
@pytest.mark.parametrize("fault", ["body", "headers", "limit"])
def test_an_append_keeps_the_whole_mail(tmp_path, fault, is_whole_first):
    data = mbox(letter("a"), letter("b", "A long line\n" * 200), letter("c"))
    end = {"body": data.index(b"A long") + 99, "headers": data.index(b"Dam b"), "limit": None}
    appends = [
        (saved(tmp_path / "m.mbox", data[: end[fault]]), 1000 if fault == "limit" else 9000),
        (saved(tmp_path / "m.mbox.gz", gzip.compress(data)), 9000),
    ]
    for path, limit in appends[::-1] if is_whole_first else appends:
        out = asfmail.export(path, to=tmp_path / "out", append=True, max_bytes=limit, bodies=True)
        path.unlink()
    assert_same_tables(load(out, bodies=True), load(saved(tmp_path / "whole", data), bodies=True))
    assert pq.read_table(out / "facts").num_rows == 3


@pytest.mark.parametrize("filters", [{}, {"kinds": "other"}, {"since": "2024"}])
def test_a_smaller_limit_does_not_replace_the_whole_mail(tmp_path, filters):
    file = saved(tmp_path / "m.mbox", mbox(letter("a"), letter("b", "A long line\n" * 200)))
    out = asfmail.export(file, to=tmp_path / "out")
    asfmail.export(file, to=out, append=True, max_bytes=1000, **filters)
    assert_same_tables(load(out), load(file))


@pytest.mark.filterwarnings("ignore:.*left out, its kind unknown")
def test_a_filter_under_a_smaller_limit_takes_nothing_out_of_an_unchanged_file(example, tmp_path):
    asfmail.export(example, to=tmp_path)
    asfmail.export(example, to=tmp_path, append=True, kinds="jira", max_bytes=1500)
    assert ids(tmp_path) == ids(example)


def test_the_whole_mail_may_come_by_another_way(tmp_path):
    cut = saved(tmp_path / "cut.mbox", mbox(letter("a"))[:-170])
    whole = saved(tmp_path / "a.eml", b"Received: by relay.example.org\n" + letter("a"))
    assert ids(cut) != ids(cut, whole) == ids(whole)


@pytest.mark.parametrize(
    "other",
    [
        letter("a", "Yes, but\nlater.\n"),
        letter("a", "Yes\nindeed.\n", Date="5 Mar 2024 10:00:00 +0000"),
        letter("a", "Yes\nindeed.\n", Subject="Weir"),
        letter("a", "Yes\nA footer\n", List_Post="<mailto:user@tide.apache.org>"),
        letter("b", "Yes\nindeed.\n", Subject="Dam a", Date="4 Mar 2024 10:00:00 +0000"),
    ],
    ids=["other words", "other date", "other subject", "other list", "other Message-ID"],
)
def test_a_mail_that_is_only_alike_stays(tmp_path, other):
    short = saved(tmp_path / "1.mbox", mbox(letter("a", "Yes\n")))
    assert len(ids(short, saved(tmp_path / "2.mbox", mbox(other)))) == 2


def test_long_first_lines_are_compared_too(tmp_path):
    files = [saved(tmp_path / x, mbox(letter("a", x * n))) for x, n in (("x", 2100), ("y", 3000))]
    assert len(ids(files)) == 2


@pytest.mark.parametrize("source", [io.BytesIO, lambda data: asfmail.read(io.BytesIO(data))])
def test_streams_and_records_give_way_too(tmp_path, source):
    data = mbox(letter("a"), letter("b"))
    for each in (mbox(letter("c"), letter("c")), data[: data.index(b"leaks")], data):
        asfmail.export(source(each), to=tmp_path, append=True)
    assert ids(tmp_path) == ids(io.BytesIO(data + mbox(letter("c"))))


def test_two_records_of_one_file_with_the_same_headers_both_stay():
    assert len(ids(asfmail.read(io.BytesIO(mbox(letter("a", "No\n"), letter("a", "Yes\n")))))) == 2


def test_a_cut_copy_gives_way_to_a_whole_one_in_its_own_file(tmp_path):
    data = mbox(letter("a"), letter("a"))
    assert len(ids(saved(tmp_path / "cut.mbox", data[: data.rindex(b"leaks")]))) == 1


def test_a_mail_inside_a_file_is_not_cut(tmp_path):
    short = saved(tmp_path / "1.mbox", mbox(letter("a", "Yes\n"), letter("b")))
    assert len(ids(short, saved(tmp_path / "2.mbox", mbox(letter("a", "Yes\nindeed.\n"))))) == 3


def test_two_months_that_are_cut_alike_share_no_mail(tmp_path):
    for name in "ab":
        new = saved(tmp_path / "new.mbox", mbox(letter(name)) + ENVELOPE + b"Received: by")
        out = asfmail.export(new, to=tmp_path / "out", append=True)
    assert {"Dam a", "Dam b"} <= {*rows(load(out), "messages", "subject")}


def test_a_cut_mail_that_release_0_2_exported_gives_way_too(tmp_path):
    data = mbox(letter("a"), letter("b"))
    cut = saved(tmp_path / "cut.mbox", data[: data.index(b"leaks")])
    facts = (out := asfmail.export(cut, to=tmp_path / "out")) / "facts" / "part-0.parquet"
    pq.write_table(pq.read_table(facts).drop_columns([*MessageChecksums._fields, "lacks"]), facts)
    whole = shutil.move(saved(cut, data), tmp_path / "whole.mbox")
    assert_same_tables(load(asfmail.export(whole, to=out, append=True)), load(whole))
