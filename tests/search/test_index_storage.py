"""The index of an export, inside the export. All mail is invented."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import asfmail
from asfmail.errors import AsfMailError, AsfMailWarning
from asfmail.search import documents
from asfmail.search import index_storage as cache
from tests.search.mails import found, mail, written

OLD_EXPORTS = Path(__file__).parents[1] / "storage"
MAILS = [mail("pump", "The impeller leaks."), *(mail(f"m{n}", "Fine.") for n in range(120))]


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def root(export):
    return export / ".search"


@pytest.fixture
def export(tmp_path):
    return asfmail.export(written(tmp_path / "a.mbox", *MAILS), to=tmp_path / "tide", bodies=True)


@pytest.fixture
def indexed(monkeypatch):
    """The subjects of the mails that are put into an index."""
    subjects, make = [], documents._build_document
    monkeypatch.setattr(
        documents,
        "_build_document",
        lambda *given: subjects.append(given[0].subject) or make(*given),
    )
    return subjects


def leaks(*sources, **options):
    return found(asfmail.load(*sources, bodies=True, **options), "leak")


def test_it_is_built_once_and_with_progress(export, indexed, capsys):
    assert leaks(export, progress=True) == ["pump"]
    assert "indexing" in capsys.readouterr().err
    assert leaks(export, progress=True) == ["pump"]
    assert "indexing" not in capsys.readouterr().err
    assert len(indexed) == len(MAILS)


@pytest.mark.skipif(os.name != "posix", reason="it needs file modes")
def test_index_is_private_and_only_inside_the_export(export, root, cache_directory):
    assert leaks(export) == ["pump"]
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in (root, *root.rglob("*"))}
    assert modes == {(True, 0o700), (False, 0o600)}
    assert not cache_directory.exists()


@pytest.mark.skipif(os.name != "posix", reason="it needs file modes")
def test_index_of_a_read_only_export_is_temporary(export, cache_directory):
    paths = sorted(export.rglob("*"))
    for path in (export, *paths):
        path.chmod(0o555)
    assert leaks(export) == leaks(export) == ["pump"]
    assert (sorted(export.rglob("*")), cache_directory.exists()) == (paths, False)


def test_an_append_indexes_only_new_and_changed_mail(export, tmp_path, indexed):
    before = asfmail.load(export, bodies=True)
    before.search("leak")
    indexed.clear()
    copy = mail("pump", "The impeller leaks.", List_Id="<user.tide.apache.org>")
    more = written(tmp_path / "b.mbox", mail("seal", "It leaks."), copy)
    asfmail.export(more, to=export, append=True)
    after = asfmail.load(export, bodies=True)
    assert found(after, "leak") == sorted(indexed) == ["pump", "seal"]
    assert found(after, "leak", lists="user") == ["pump"]
    assert found(before, "leak") == ["pump"]


@pytest.mark.parametrize("bodies", [False, True])
def test_overwriting_an_export_deletes_its_index(export, tmp_path, root, bodies):
    stale = asfmail.load(export, bodies=True)
    leaks(export)
    other = written(tmp_path / "b.mbox", mail("seal", "It leaks."))
    asfmail.export(other, to=export, bodies=bodies, overwrite=True)
    assert found(stale, "leak") == ["pump"]
    assert not root.exists()


def test_a_filtered_or_joined_view_has_its_own_index(export, tmp_path):
    leaks(export)
    assert leaks(export, kinds="jira") == []
    assert leaks(export, written(tmp_path / "b.mbox", mail("seal", "Leaks."))) == ["pump", "seal"]
    renamed = asfmail.load(export, bodies=True, aliases={"Ann Lee": "Anna Leigh"})
    assert found(renamed, "leak", person="Anna Leigh") == leaks(export) == ["pump"]


def test_an_archive_of_mail_writes_nothing(tmp_path, cache_directory):
    assert leaks(written(tmp_path / "a.mbox", *MAILS)) == ["pump"]
    assert not cache_directory.exists()


def overwrite(path):
    path.write_bytes(b"\1" * path.stat().st_size)


@pytest.mark.parametrize("damage", [overwrite, Path.unlink])
@pytest.mark.parametrize("name", ["*.idx", "*.store", "meta.json", "state.json", "digests"])
def test_a_damaged_index_is_built_again(export, root, indexed, name, damage):
    leaks(export)
    damage(next(root.glob(f"*/{name}")))
    assert leaks(export) == ["pump"]
    assert len(indexed) == 2 * len(MAILS)


def test_another_release_builds_it_again(export, indexed, monkeypatch):
    leaks(export)
    monkeypatch.setattr(cache, "VERSION", "99.0")
    leaks(export)
    assert len(indexed) == 2 * len(MAILS)


def test_an_interrupted_build_leaves_nothing(export, root, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    archive = asfmail.load(export, bodies=True)
    with monkeypatch.context() as patch:
        patch.setattr(documents, "_build_document", interrupt)
        with pytest.raises(KeyboardInterrupt):
            archive.search("leak")
    assert list(root.iterdir()) == []
    assert found(archive, "leak") == ["pump"]


def test_search_deletes_the_indexes_of_release_0_3(export, cache_directory):
    (cache_directory / ".search" / "0a1b").mkdir(parents=True)
    leaks(export)
    assert list(cache_directory.iterdir()) == []


def test_index_is_built_in_memory_if_it_cannot_be_stored(export, root):
    root.write_text("A file is in the way.")
    with pytest.warns(AsfMailWarning, match="built in memory"):
        assert leaks(export) == ["pump"]


@pytest.mark.filterwarnings("ignore:.*exported by an earlier release")
def test_exports_of_earlier_releases(tmp_path):
    copy = shutil.copytree(OLD_EXPORTS / "export-v2", tmp_path / "v2")
    hits = asfmail.load(copy, bodies=True).search('"quick start" needs java')
    assert hits.person.tolist() == ["demo-ravi"]
    with pytest.raises(AsfMailError, match=r"no `text` column.*export the mail again"):
        leaks(OLD_EXPORTS / "export-v1")


@pytest.mark.slow
def test_processes_that_start_together_all_get_the_answer(export):
    command = [sys.executable, "-m", "asfmail", "search", "leak", str(export)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    for process in [subprocess.Popen(command, **pipes) for _ in range(3)]:
        output, errors = process.communicate()
        assert "The impeller **leaks**." in output
        assert "in memory" not in errors
