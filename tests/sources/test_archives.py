"""Mail in zip and tar archives. All mail here is invented."""

import gzip
import io
import random
import tarfile
import tempfile
import tracemalloc
import zipfile
from contextlib import nullcontext
from functools import partial

import pytest

import asfmail
from asfmail import AsfMailError, AsfMailWarning, read
from asfmail.sources import archives
from tests.plain_mail import ENVELOPE, codes, mbox, message, multipart, numbered
from tests.sources.reading import Pipe, delivered, pieces, records, until_error

pytestmark = pytest.mark.slow


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(files, mode="w", format=tarfile.PAX_FORMAT):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode=mode, format=format) as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return out.getvalue()


PACKERS = {
    "zip": zipped,
    "zip, stored": partial(zipped, method=zipfile.ZIP_STORED),
    "zip, bzip2": partial(zipped, method=zipfile.ZIP_BZIP2),
    "zip, LZMA": partial(zipped, method=zipfile.ZIP_LZMA),
    "zip, Zstandard": partial(zipped, method=zipfile.ZIP_ZSTANDARD),
    "tar": tarred,
    "GNU tar": partial(tarred, format=tarfile.GNU_FORMAT),
    "tar.gz": partial(tarred, mode="w:gz"),
    "tar.xz": partial(tarred, mode="w:xz"),
    "tar.bz2": partial(tarred, mode="w:bz2"),
    "tar.zst": partial(tarred, mode="w:zst"),
}
every_form = pytest.mark.parametrize("pack", PACKERS.values(), ids=list(PACKERS))
both_forms = pytest.mark.parametrize("pack", [zipped, PACKERS["tar.gz"]], ids=["zip", "tar.gz"])
THREE = {f"{number}.eml": delivered(number) for number in range(3)}


def titles(found):
    return [n.mail.subject for n in found]


@every_form
def test_an_archive_reads_like_its_folder(tmp_path, pack):
    files = {
        "Takeout/.DS_Store": b"\0",
        "Takeout/Mail/a.mbox": numbered(40),
        "Takeout/Mail/a.msf": b"index",
        "Takeout/Mail/b.txt.gz": gzip.compress(numbered(2)),
        f"Takeout/Mail/{'é' * 99}.eml": message(),
        "Takeout/archive_browser.html": b"<html></html>",
        "__MACOSX/Takeout/a": b"\0",
    }
    for name, data in files.items():
        (tmp_path / "a" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "a" / name).write_bytes(data)
    want = [(n, n.source) for n in read(tmp_path / "a")]
    (tmp_path / "a").rename(tmp_path / "b")
    (tmp_path / "a").write_bytes(pack(files))
    assert ([(n, n.source) for n in read(tmp_path / "a")], len(want)) == (want, 43)
    assert list(read(Pipe(pieces(pack(files), 100)))) == [n for n, _ in want]


@both_forms
def test_hidden_member_warns_only_if_it_contains_mail(tmp_path, pack):
    path = tmp_path / "mail"
    path.write_bytes(pack({"a.mbox": numbered(2), "b/.old.mbox": numbered(3), ".DS_Store": b"\0"}))
    with pytest.warns(AsfMailWarning) as caught:
        assert len(list(read(path))) == 2
    expected = f"{path}/b/.old.mbox: skipped; unpack it to read its mail"
    assert [str(warning.message) for warning in caught] == [expected]


def test_tar_truncated_within_hidden_member_raises(tmp_path):
    path = tmp_path / "mail.tar"
    path.write_bytes(tarred({"a.mbox": numbered(2), ".index": b"x" * 50_000})[:20_000])
    with pytest.raises(AsfMailError, match=r"\.index: is cut off"):
        list(read(path))


@both_forms
def test_other_files_are_skipped_with_a_warning(pack):
    with pytest.warns(AsfMailWarning, match="<stream>/a.pdf: skipped, holds no mail: it is a PDF"):
        assert titles(records(pack({"a.pdf": b"%PDF-1.7"} | THREE))) == ["0", "1", "2"]


@pytest.mark.parametrize("files", [{}, {"[Content_Types].xml": b"<a/>", "word/a.xml": b"<a/>"}])
def test_an_archive_without_mail(files):
    assert until_error(zipped(files), "holds no mail") == []


@both_forms
def test_a_member_that_is_cut_costs_no_other(pack):
    data = pack({"-.gz": gzip.compress(message())[:-20]} | THREE)
    assert titles(until_error(data, "<stream>/-.gz: is cut off")) == ["0", "1", "2"]


def test_nor_does_a_wrong_checksum():
    data = zipped(THREE, zipfile.ZIP_STORED).replace(b"Subject: 1", b"Subject: 7")
    assert titles(until_error(data, "1.eml: is unreadable: Bad CRC")) == ["0", "2"]


def test_nor_does_a_password():
    data = bytearray(zipped(THREE))
    data[data.index(b"PK\1\2") + 8] |= 1
    assert titles(until_error(bytes(data), "0.eml: is encrypted")) == ["1", "2"]


@pytest.mark.parametrize(("name", "left"), [(b"1.eml", ["0", "2"]), (b"2.eml", ["0", "1"])])
def test_nor_does_a_damaged_tar_header(name, left):
    assert titles(until_error(tarred(THREE).replace(name, b"x.eml"), "damaged header")) == left


def test_a_cut_zip():
    assert until_error(zipped(THREE)[:-30], "zip archive that is cut off or damaged") == []


@pytest.mark.parametrize(("size", "whole"), [(1000, 1), (1024, 1), (1100, 1), (1550, 1), (3072, 3)])
def test_a_cut_tar_gives_the_whole_mails(size, whole):
    assert len(until_error(tarred(THREE)[:size], "is cut off")) == whole


def test_a_cut_tar_gz_gives_the_whole_mails():
    text = random.Random(1).randbytes
    mails = [delivered(number, text(300).hex().encode() + b"\n") for number in range(400)]
    data = tarred({"a": mbox(*mails)}, "w:gz")
    found = until_error(data[: len(data) // 2], "is cut off")
    assert (found, len(found) > 190) == (records(mbox(*mails[: len(found)])), True)


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "outside").write_bytes(message())
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside")
    with pytest.warns(AsfMailWarning, match="link: skipped, it is no regular file"):
        assert titles(records(link.tobuf() + tarred(THREE))) == ["0", "1", "2"]


@pytest.mark.parametrize("format", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
def test_a_huge_tar_header_is_not_held(format):
    data = tarred(THREE | {"x" * 2**21: message()}, "w:gz", format)
    assert len(until_error(data, "a header has 2,097,.* the limit is 1,048,576")) == 3


def test_tar_header_limit_applies_to_sum_of_chained_headers():
    extended_header = tarfile.TarInfo("x" * 2**19).tobuf()[: -tarfile.BLOCKSIZE]
    data = tarred(THREE) + extended_header * 3 + tarred(THREE)
    assert len(until_error(data, "a header has too many bytes")) == 3


def test_tar_header_limit_applies_per_member():
    assert len(records(tarred({name * 2**17: data for name, data in THREE.items()}))) == 3


@both_forms
def test_archives_nest_three_deep(pack):
    inner = pack({"b": zipped({"c": pack(THREE), "d": message()})})
    assert titles(records(inner)) == ["0", "1", "2", "Hello"]
    found = until_error(pack({"a": inner}), "<stream>/a/b/c: lies in 3 archives")
    assert titles(found) == ["Hello"]


@both_forms
def test_a_message_s_limits_hold_inside(pack):
    deep = multipart("Content-Type: multipart/mixed; boundary=c\n\n--c\n\nText\n--c--")
    data = pack({"a": message(b"x" * 2000), "b": deep, "c": message()})
    found = records(data, max_bytes=1000, max_nesting=1)
    assert [codes(n) for n in found] == [["over_limit"], ["over_limit"], []]


@pytest.mark.parametrize("form", ["zip", "zip, bzip2", "zip, LZMA", "zip, Zstandard", "tar.gz"])
def test_a_large_member_goes_neither_to_disk_nor_whole_to_memory(monkeypatch, form):
    data = PACKERS[form]({"a": ENVELOPE + message(b"x" * 40 * 2**20), "b": message()})
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    records(message())  # so that imports do not count
    tracemalloc.start()
    try:
        found = records(data, max_bytes=39 * 2**20)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    peak -= 8 * 2**20 if "LZMA" in form else 0  # the decompressor's dictionary
    assert ([codes(n) for n in found], peak < 16 * 2**20) == ([["over_limit"], []], True)


def test_a_large_message_within_the_limit_is_whole():
    body = b"".join(b"%0999d\n" % number for number in range(9000))
    for data in (message(body), zipped({"a": message(body)})):
        assert records(data)[0].mail.body.encode() == body


@pytest.mark.parametrize(
    "inner",
    [{"m": ENVELOPE + message(b"x" * 10**6)}, dict.fromkeys(map(str, range(300)), message())],
)
def test_a_bomb_is_stopped(monkeypatch, inner):
    monkeypatch.setattr(archives, "_FREE_BYTES", 0)
    middle = zipped(dict.fromkeys(map(str, range(30)), zipped(inner)), zipfile.ZIP_STORED)
    outer = zipped({"a": middle}, zipfile.ZIP_LZMA)
    with pytest.raises(AsfMailError, match="<stream>: unpacks to over 1,100 times its size"):
        for _ in read(io.BytesIO(outer), max_bytes=1000, since="2030"):
            pass


@pytest.mark.parametrize("has_mail", [False, True])
def test_an_archive_of_text_is_an_error_unless_a_page_is_mail(tmp_path, has_mail):
    page = "Index\nFrom Ann <a@example.org>\nSubject Hi\nDate Mon, 04 Mar 2024 10:00:00 GMT\nText\n"
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.txt", "Some notes.")
        archive.writestr("b.txt", page if has_mail else "More notes.")
    error = nullcontext() if has_mail else pytest.raises(AsfMailError, match="no file in this")
    with pytest.warns(AsfMailWarning, match="skipped"), error:
        assert len(list(asfmail.read(tmp_path / "a.zip"))) == 1
