"""A cache that is used with more than one server."""

import errno
import sys

import pytest
from click.testing import CliRunner

import asfmail
from asfmail import AsfMailError
from asfmail.cli import main
from asfmail.downloading import cache_folder
from asfmail.downloading.fetch import get_cache_directory
from tests.downloading.conftest import run_server
from tests.downloading.foal import LIST, Foal, answer, mbox

requires_xdg = pytest.mark.skipif(sys.platform != "linux", reason="requires XDG_CACHE_HOME")


@pytest.fixture
def second_server(foal, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("asfmail.downloading.fetch.DEFAULT_BASE_URL", foal.url)
    with run_server(Foal()) as server:
        server.months = {"2024-01": 1}
        yield server


@pytest.mark.parametrize("url", ["https://LISTS.apache.org:443/api", "http://lists.apache.org"])
def test_asf_server_uses_root_of_default_cache(url):
    assert get_cache_directory(None, url) == cache_folder(None)


@requires_xdg
def test_default_cache_separates_servers(download, second_server):
    download(into=None)
    [path] = download(into=None, base_url=second_server.url, until="2024")
    assert path.read_bytes() == mbox("2024-01", 1)
    assert len(list(asfmail.read(path.parent))) == 1
    assert len(list(asfmail.read(cache_folder(None)))) == 9


@requires_xdg
def test_report_uses_separate_default_export_for_second_server(second_server):
    arguments = ["report", "--project", "orchard", "--base-url", second_server.url]
    assert CliRunner().invoke(main, arguments).exit_code == 0
    assert [path.name for path in cache_folder(None).iterdir()] == [".servers"]
    assert (get_cache_directory(None, second_server.url) / "exports").is_dir()


@pytest.mark.parametrize("command", [["download", LIST], ["report", "--project", "orchard"]])
def test_explicit_cache_rejects_second_server(foal, download, second_server, tmp_path, command):
    download()
    expected = set(tmp_path.rglob("*"))
    options = ["--base-url", second_server.url, "--into", str(tmp_path)]
    result = CliRunner().invoke(main, [*command, *options])
    assert (result.exit_code, second_server.log, set(tmp_path.rglob("*"))) == (1, [], expected)
    assert all(f"127.0.0.1:{each.server_port}" in result.stderr for each in (foal, second_server))


def test_cache_without_server_adopts_that_of_next_call(download, second_server, tmp_path):
    paths = download()
    (tmp_path / ".server.json").unlink()
    assert download(base_url=second_server.url, until="2024") == paths
    with pytest.raises(AsfMailError, match="is the cache of"):
        download()


def test_failed_lookup_records_no_server(download, second_server):
    second_server.faults["stats.lua"] = [answer(404)]
    with pytest.raises(AsfMailError, match="status 404"):
        download(base_url=second_server.url)
    assert len(download()) == 3


def test_read_only_cache_without_server_opens_offline(foal, download, tmp_path, monkeypatch):
    def raise_read_only(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    paths = download()
    (tmp_path / ".server.json").unlink()
    foal.log.clear()
    monkeypatch.setattr("asfmail.downloading.cache.write_atomically", raise_read_only)
    assert (download(until="2024"), foal.log) == (paths, [])
