"""What a download leaves on disk, and what the next one makes of it."""

import errno
import json
import os
import subprocess
import sys

import pytest

import asfmail
from asfmail import AsfMailError
from tests.downloading.foal import LIST, chunked, mbox

# Format 1 as users have it on disk. This must open in every release, so it never changes.
FORMAT_1 = {
    "dev@orchard.apache.org/2020-05.mbox": (
        b"From MAILER-DAEMON Fri May  1 10:00:00 2020\nSubject: Blossom\n\nIt is out.\n\n"
    ),
    "dev@orchard.apache.org/.2020-05.json": b'{"format": 1, "messages": 1, "bytes": 74}',
    "dev@orchard.apache.org/.months.json": (
        b'{"format": 1, "before": "2020-07", "months": {"2020-05": 1}}'
    ),
}


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_format_1_is_opened(foal, download, tmp_path):
    (tmp_path / LIST).mkdir()
    for name, content in FORMAT_1.items():
        (tmp_path / name).write_bytes(content)
    assert [n.mail.subject for n in asfmail.read(download(until="2020-06"))] == ["Blossom"]
    assert foal.log == []


def test_format_1_is_written(foal, download, tmp_path, set_today):
    set_today("2020-07-20")
    foal.months = {"2020-05": 1}
    foal.faults["2020-05"] = [chunked(FORMAT_1[f"{LIST}/2020-05.mbox"])]
    download()
    server_record = json.dumps({"format": 1, "server": foal.url.removeprefix("http://")})
    assert files(tmp_path) == FORMAT_1 | {".server.json": server_record.encode()}


@pytest.mark.parametrize("name", [".2024-01.json", ".months.json"])
def test_a_newer_format_is_refused_and_left_alone(download, tmp_path, name):
    download()
    (tmp_path / LIST / name).write_text(json.dumps({"format": 2}))
    before = files(tmp_path)
    with pytest.raises(AsfMailError, match=r"cache format 2.*upgrade asfmail"):
        download()
    assert files(tmp_path) == before


def test_a_month_is_finished_only_by_a_fetch_after_its_end(foal, download, set_today):
    def fetched_in(month):
        set_today(f"{month}-01")
        foal.log.clear()
        assert len(download()) == 3
        return foal.fetched

    assert fetched_in("2024-03") == ["2023-11", "2024-01", "2024-03"]
    assert fetched_in("2024-03") == ["2024-03"]
    assert fetched_in("2024-04") == ["2024-03"]
    assert fetched_in("2024-04") == []


def test_mail_may_arrive_while_the_current_month_is_fetched(foal, download, set_today):
    set_today("2024-03-20")
    foal.faults["2024-03"] = [chunked(mbox("2024-03", 5))]
    assert download()[2].read_bytes() == mbox("2024-03", 5)


def test_a_finished_period_needs_no_request(foal, download):
    paths = download()
    foal.log.clear()
    assert (download(since="2023-12", until="2024"), foal.log) == (paths[1:], [])


@pytest.mark.parametrize("day", ["2024-04-20", "2024-05-02"])
def test_a_period_that_had_not_settled_is_asked_for_again(foal, download, set_today, day):
    set_today(day)
    download()
    foal.months["2024-04"] = 1
    set_today("2025-01-20")
    assert download(until="2024-04")[-1].stem == "2024-04"


def test_a_period_with_an_unfetched_month_is_asked_for(download):
    download(since="2024")
    assert len(download(until="2024")) == 3


@pytest.mark.parametrize(
    "note", ["", "[]", '{"format": 1}', '{"format": 1, "before": "2030-01", "months": [1]}']
)
def test_damaged_counts_are_asked_for_again(download, tmp_path, note):
    paths = download()
    (tmp_path / LIST / ".months.json").write_text(note)
    assert download(until="2024") == paths


def test_late_mail_opens_a_month_again(foal, download):
    download()
    foal.months["2024-01"] = 4
    assert download()[1].read_bytes() == mbox("2024-01", 4)
    assert foal.fetched[3:] == ["2024-01"]


@pytest.mark.parametrize("name", ["2024-01.mbox", ".2024-01.json"])
@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 20)])
def test_a_damaged_month_is_fetched_again(foal, download, tmp_path, name, damage):
    download()
    before = files(tmp_path)
    damage(tmp_path / LIST / name)
    download(until="2024")
    assert (files(tmp_path), foal.fetched[3:]) == (before, ["2024-01"])


def test_a_killed_download_leaves_only_whole_months_and_resumes(foal, download, tmp_path):
    foal.faults["2024-01"] = [chunked(mbox("2024-01", 2), then="stall")]
    code = (
        "import asfmail.downloading.client as client, asfmail, sys; client.sleep = lambda _: None;"
        "asfmail.download(sys.argv[1], base_url=sys.argv[2], into=sys.argv[3], progress=False)"
    )
    with subprocess.Popen([sys.executable, "-c", code, LIST, foal.url, tmp_path]) as process:
        foal.stalled.wait(60)
        process.kill()
    assert list(tmp_path.glob("*/.2024-01.*.part"))
    assert len(list(asfmail.read(tmp_path))) == 2
    download()
    assert foal.fetched == ["2023-11", "2024-01", "2024-01", "2024-03"]
    assert not list(tmp_path.glob("*/*.part"))
    assert len(list(asfmail.read(tmp_path))) == 9


def test_a_full_disk_is_an_error_and_costs_nothing(foal, download, tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    [path] = download(until="2023")
    (path.parent / ".months.json").unlink()
    foal.months["2023-11"] = 3
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(AsfMailError, match=r"2023-11\.mbox: cannot be stored: No space left"):
        download()
    assert files(path.parent) == {path.name: mbox("2023-11", 2)}


def test_a_file_in_place_of_the_cache_is_an_error(download, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(AsfMailError, match="cannot be stored"):
        download(into=tmp_path / "file")


@pytest.mark.skipif(sys.platform != "linux", reason="XDG names the cache folder")
def test_the_default_is_the_users_cache_folder(foal, download, tmp_path, monkeypatch):
    monkeypatch.setattr("asfmail.downloading.fetch.DEFAULT_BASE_URL", foal.url)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert download(into=None)[0] == tmp_path / "asfmail" / LIST / "2023-11.mbox"
