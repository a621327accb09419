"""What `read` opens. All mail here is invented."""

import bz2
import gzip
import io
import lzma
import os
import random
import tracemalloc
import zlib

import pytest

from asfmail import AsfMailError, AsfMailWarning, Source, parse, read
from tests import jira_mail as jira
from tests.plain_mail import ENVELOPE, codes, mbox, message, numbered
from tests.renderings import listed
from tests.sources.reading import records, subjects, until_error

pytestmark = pytest.mark.slow

INDEX = b'// <!-- <mdb:mork:z v="1.4"/> -->\n'


@pytest.mark.parametrize("data", [numbered(2), message()], ids=["mbox", "message"])
@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n \n" + data,
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\n", b"\r\r\n"),
        gzip.compress,
        bz2.compress,
        lzma.compress,
    ],
)
def test_saved_another_way(tmp_path, data, save):
    path = tmp_path / "misnamed.xz"
    path.write_bytes(save(data))
    assert list(read(path)) == records(save(data)) == records(data) != []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_saved_page_text(encoding):
    text = listed(parse(jira.commented("Déjà vu.", "Søren Lee")).mail.body)
    (n,) = records(text.replace(" ", "\xa0", 9).encode(encoding))
    assert ([n], n.actor) == (records(text.encode()), "Søren Lee")


@pytest.mark.parametrize("words", ["秤勃跋垦", "é", "жизнь", "a\0b"])
def test_page_text_in_utf8_is_never_taken_for_another_charset(words):
    text = listed(parse(jira.commented("Plain words.")).mail.body)
    page = f"{jira.subject('Commented', f'A title {words}')}\n" + f"{text}\n" * 3
    assert records(page.encode())[0].summary == f"A title {words}"


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_cut_gzip_gives_every_whole_message(share):
    packed = gzip.compress(numbered(900))
    packed = packed[: int(len(packed) * share)]
    started = zlib.decompressobj(31).decompress(packed).count(ENVELOPE + b"From:")
    assert until_error(packed, "<stream>: is cut off after") == records(numbered(started - 1))


@pytest.mark.parametrize(
    "data",
    [
        b"%PDF-1.7\nstream\n",
        b"\x89PNG\r\n\x1a\n\0" + random.Random(1).randbytes(999),
        b"Note: a page",
    ],
    ids=["pdf", "image", "page"],
)
def test_no_mail(tmp_path, data):
    (tmp_path / "a").write_bytes(data)
    (tmp_path / "b").write_bytes(message())
    with pytest.raises(AsfMailError, match="a: holds no mail"):
        list(read(tmp_path / "a"))
    with pytest.warns(AsfMailWarning, match="a: skipped, holds no mail"):
        assert subjects(tmp_path) == ["Hello"]


def test_an_empty_file_is_an_empty_mailbox():
    with pytest.warns(AsfMailWarning, match="is empty"):
        assert records(b"") == []


def test_folders_globs_and_maildirs(tmp_path):
    for name in (
        "b/cur/1:2,S",
        "b/new/2",
        "b/tmp/3",
        "b/.Old/cur/4",
        "b/.Old/new/5",
        "a[1].eml",
        ".c",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(message(Subject=name))
    (tmp_path / "b/index").write_bytes(b"\0")
    (tmp_path / "loop").symlink_to(tmp_path)
    everything = ["a[1].eml", "b/cur/1:2,S", "b/new/2", "b/.Old/cur/4", "b/.Old/new/5"]
    with pytest.warns(AsfMailWarning, match=r"\.c: skipped; give its path"):
        assert subjects(tmp_path) == everything
    assert subjects(f"{tmp_path}/*.eml", [str(tmp_path / "a[1].eml")]) == ["a[1].eml"] * 2


def test_source_names_the_position(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9")
    path.write_bytes(numbered(2))
    assert [n.source for n in read(path)][1] == Source(f"{tmp_path}/caf\ufffd", 1)


def test_a_missing_path():
    with pytest.raises(FileNotFoundError, match=r"nowhere\.mbox") as raised:
        list(read("nowhere.mbox"))
    assert isinstance(raised.value, AsfMailError)


@pytest.mark.parametrize("source", [message(), message().decode(), 7])
def test_a_message_is_no_source(source):
    with pytest.raises(AsfMailError, match=r"parse\(\)"):
        list(read(source))


def test_a_stream_is_read_lazily_and_stays_open():
    stream = io.BytesIO(numbered(3000))
    found = read(stream)
    assert next(found).mail.subject == "0"
    assert stream.tell() < len(stream.getvalue()) / 2
    assert (len(list(found)), stream.closed) == (2999, False)


def test_an_oversized_message_costs_no_other():
    data = mbox(message(), message(b"x" * 200_000, Subject="Big"), message())
    first, big, last = records(data, max_bytes=1000)
    assert (big.mail.subject, big.mail.body, big.truncated, codes(big)) == (
        "Big",
        "",
        True,
        ["over_limit"],
    )
    assert first == last == parse(message())
    assert parse(message(b"x" * 2000, Subject="Big"), max_bytes=1000) == big


@pytest.mark.parametrize("start", [ENVELOPE + message(b""), message(b"")], ids=["mbox", "message"])
def test_an_endless_line_is_not_held_in_memory(start):
    packed = gzip.compress(start) + gzip.compress(b"x" * 2**20) * 200
    tracemalloc.start()
    try:
        (n,) = records(packed)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (n.mail.subject, codes(n)) == ("Hello", ["over_limit"])
    assert peak < 32 * 2**20


def test_endless_page_text_is_refused():
    with pytest.raises(AsfMailError, match="past 1,000 bytes"):
        records(b"x" * 10**6, max_bytes=1000)


def test_joined_and_split_mailboxes():
    assert records(numbered(2) + b"\xef\xbb\xbf" + numbered(2)) == records(numbered(2)) * 2
    with pytest.warns(AsfMailWarning, match="9 bytes before the first message"):
        assert records(b"the rest\n" + numbered(2)) == records(numbered(2))


def test_a_text_file_is_read_from_where_it_stands(tmp_path):
    (tmp_path / "a").write_bytes(b"# note\n" + numbered(2))
    with (tmp_path / "a").open() as file:
        file.readline()
        assert subjects(file) == ["0", "1"]
    with (tmp_path / "a").open() as file:
        next(file)  # after this, Python cannot tell where that is
        with pytest.raises(AsfMailError, match="a: telling position"):
            subjects(file)


def test_parse_takes_one_message_however_it_was_saved():
    text = listed(parse(jira.commented("Yes.", "Søren Lee")).mail.body)
    assert parse(text.encode("cp1252")) == parse(text.encode("utf-16")) == parse(text)
    assert parse(mbox(message())) == parse(message())
    with pytest.raises(AsfMailError, match="holds 2 messages"):
        parse(numbered(2))


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (b"!BDN", "Outlook's .pst.*readpst"),
        (bytes.fromhex("d0cf11e0a1b11ae1"), "Outlook's .msg.*msgconvert"),
        (b"7z\xbc\xaf\x27\x1c", "7z.*unpack"),
        (INDEX, "Thunderbird's index"),
    ],
)
def test_a_format_that_is_not_read_is_named(start, words):
    assert until_error(start + b"\0" * 600 + numbered(2), words) == []


def test_thunderbird_s_indexes_are_passed_over(tmp_path):
    (tmp_path / "Inbox").write_bytes(numbered(2))
    (tmp_path / "Inbox.msf").write_bytes(INDEX)
    assert subjects(tmp_path) == subjects(tmp_path / "*") == ["0", "1"]
    assert subjects(*sorted(tmp_path.iterdir())) == ["0", "1"]


def emlx(mail):
    properties = b'<?xml version="1.0" encoding="UTF-8"?>\n<plist version="1.0"><dict/></plist>\n'
    return b"%-10d\n%b%b" % (len(mail), mail, properties)


@pytest.mark.parametrize("body", [b"Text\n", b"No line end", b"", emlx(b"")[11:]])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_emlx(body, line_end):
    data = emlx(message(body)).replace(b"\n", line_end)
    assert [n.mail for n in records(data)] == [parse(data).mail] == [parse(message(body)).mail]


def test_a_cut_emlx():
    (n,) = until_error(emlx(message(b"x" * 500))[:300], "is cut off")
    assert n.mail.subject == "Hello"


def test_apple_mail_s_folders(tmp_path):
    for name, data in {
        "Exported.mbox/mbox": numbered(2),
        "Exported.mbox/table_of_contents": b"\0\r\xbb\xa0\0\0\0\0",
        "Live.mbox/Info.plist": b"<plist/>",
        "Live.mbox/A1/Data/Attachments/7/2/forwarded.eml": message(Subject="Attached"),
        "Live.mbox/A1/Data/Messages/7.partial.emlx": emlx(message()),
        "Live.mbox/A1/Data/Messages/7.2.emlxpart": b"AAAA",
        "Other/Attachments/a.eml": message(Subject="Mine"),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    assert subjects(tmp_path) == ["0", "1", "Hello", "Mine"]


@pytest.mark.parametrize(
    "path", ["dev@otter.apache.org", "https://lists.apache.org/list?dev@otter.apache.org:2024-3"]
)
def test_a_list_s_address_gets_a_hint(path):
    with pytest.raises(FileNotFoundError, match=r"`asfmail download dev@otter\.apache\.org`"):
        list(read(path))


def test_a_missing_file_named_after_a_list_gets_none():
    with pytest.raises(FileNotFoundError, match=r"no such file or folder$"):
        list(read("dev@otter.apache.org.mbox"))
