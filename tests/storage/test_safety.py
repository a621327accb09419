"""No writer's fate costs the earlier export. Each writer here is a process of its own."""

import os
import signal
import stat
import subprocess
import sys
lazy import resource

import pytest

import asfmail
from asfmail import AsfMailError, load
from asfmail.storage import export_directory as folders
from asfmail.storage import exports
from tests.making import other, rows
from tests.plain_mail import mbox, message, numbered

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="forks, and limits file sizes"),
]

KILLED_AT_EACH_STEP = """
import os, shutil, signal, sys
import asfmail, filelock, pandas, pyarrow.parquet
mail, first, append = sys.argv[1:]
for step in range(1, 100):
    folder = shutil.copytree(first, f"{first}-{step}/out")
    if not os.fork():
        steps = iter(range(1, step))
        def stop(event, arguments):
            changes = event in ("os.rename", "shutil.rmtree") or (
                event in ("os.mkdir", "os.rmdir") and str(arguments[0]).endswith("comments"))
            if changes and next(steps, None) is None:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(stop)
        asfmail.export(mail, to=folder, append=bool(append), overwrite=not append)
        os._exit(0)
    if os.wait()[1] != signal.SIGKILL:
        break
"""


@pytest.fixture
def folder(tmp_path):
    return asfmail.export([other(0, subject="first")], to=tmp_path / "exports" / "out")


@pytest.fixture
def mail(tmp_path):
    (path := tmp_path / "new.mbox").write_bytes(
        mbox(message(Subject="second", Date="1 Mar 2024 10:00:00 +0000"))
    )
    return path


def subjects(folder):
    return rows(load(folder), "messages", "subject")


def command(*arguments):
    return [sys.executable, "-m", "asfmail", "export", *map(str, arguments)]


@pytest.mark.parametrize("append", ["", "append"])
def test_a_kill_at_any_step_leaves_one_whole_export_and_the_next_run_finishes(folder, mail, append):
    subprocess.run([sys.executable, "-c", KILLED_AT_EACH_STEP, mail, folder, append], check=True)
    finished = ["first", "second"] if append else ["second"]
    places = list(folder.parent.glob("out-*"))
    for place in places[::2]:  # as a scheduled job starts
        (place / "out").mkdir(exist_ok=True)
    found = [subjects(place / "out") for place in places]
    assert found.count(["first"]) + found.count(finished) == len(found)
    assert min(found.count(["first"]), found.count(finished)) > 2
    for place in places:
        flags = {"append": bool(append), "overwrite": not append}
        assert subjects(asfmail.export(mail, to=place / "out", **flags)) == finished
        assert [path.name for path in place.iterdir()] == ["out"]


def test_an_export_that_was_set_aside_survives_mkdir_and_other_files(folder, mail):
    folder.rename(folder.with_name(".out.previous"))
    folder.mkdir()
    (folder / "job.log").touch()
    with pytest.raises(AsfMailError, match=r"left its export in .*\.out\.previous"):
        asfmail.export(mail, to=folder, append=True)
    (folder / "job.log").unlink()
    assert subjects(asfmail.export(mail, to=folder, append=True)) == ["first", "second"]


def test_an_export_that_a_shell_s_glob_missed_after_a_kill_is_not_replaced(folder, mail):
    asfmail.export([other(1)], to=folder, append=True)
    folder.rename(folder.with_name(".out.previous"))
    with pytest.raises(AsfMailError, match="would lose 2 of its 2 mails"):
        asfmail.export(mail, to=folder)
    assert len(subjects(asfmail.export(folder, mail, to=folder))) == 3


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_cleans_up(folder, mail, workers):
    os.mkfifo(pipe := mail.with_name("pipe"))
    arguments = command(pipe, "--to", folder, "--append", "--workers", workers)
    with (
        subprocess.Popen(arguments, stderr=subprocess.PIPE, start_new_session=True) as writer,
        pipe.open("wb") as feed,
    ):
        feed.write(numbered(5000))
        os.killpg(writer.pid, signal.SIGTERM)
        assert (writer.communicate(timeout=60)[1], writer.returncode) == (b"", 143)
    assert (subjects(folder), list(folder.parent.iterdir())) == (["first"], [folder])


def test_modes_stay_and_nobody_else_can_look_in_meanwhile(folder):
    def modes():
        return {path: stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.rglob("*")]}

    def records():
        assert stat.S_IMODE(folder.with_name(".out.partial").stat().st_mode) == 0o700
        yield other(1)

    folder.chmod(0o2750)
    (folder / "facts").chmod(0o700)
    (folder / "messages" / "part-0.parquet").chmod(0o600)
    before = modes()
    asfmail.export(records(), to=folder, append=True)
    assert modes() == before


def test_a_private_empty_folder_stays_private(tmp_path):
    (tmp_path / "out").mkdir(0o700)
    assert stat.S_IMODE(load([]).export(tmp_path / "out").stat().st_mode) == 0o700


@pytest.mark.parametrize("name", [".", "facts/part-0.parquet"])
@pytest.mark.parametrize("append", [False, True])
def test_a_read_only_export_is_refused(folder, mail, name, append):
    (folder / name).chmod(0o555)
    with pytest.raises(AsfMailError, match="is read-only"):
        asfmail.export(mail, to=folder, append=append)
    assert (subjects(folder), list(folder.parent.iterdir())) == (["first"], [folder])


def test_what_the_first_release_left_is_cleared_and_a_neighbour_s_is_not(folder):
    neighbours = [".out.2.partial", ".out.20240101.lock", ".out.20240101.partial"]
    for name in (".out.ab_1cd23.partial", *neighbours):
        (folder.parent / name).mkdir()
    asfmail.export([other(1)], to=folder, append=True)
    assert sorted(path.name for path in folder.parent.iterdir()) == [*neighbours, "out"]


def test_a_reader_finds_the_export_that_takes_the_place_of_one_set_aside(folder, monkeypatch):
    aside, read_manifest = folder.rename(folder.with_name(".out.previous")), exports.read_manifest

    def overtaken(place):
        if aside.exists():
            aside.rename(folder)
        return read_manifest(place)

    monkeypatch.setattr(exports, "read_manifest", overtaken)
    assert subjects(folder) == ["first"]


@pytest.mark.parametrize("flags", [["--overwrite"], ["--append"]])
def test_a_full_disk_is_an_error_and_costs_nothing(folder, example, flags):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    arguments = command(example, "--to", folder, *flags)
    result = subprocess.run(arguments, preexec_fn=limit, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "cannot export" in result.stderr
    assert (subjects(folder), list(folder.parent.iterdir())) == (["first"], [folder])


def test_a_second_writer_is_told_of_the_first(folder, mail, monkeypatch):
    monkeypatch.setattr(folders, "_LOCK_TIMEOUT", 0.1)
    os.mkfifo(pipe := mail.with_name("pipe"))
    # The pipe opens once the first writer reads its source.
    with (
        subprocess.Popen(command(pipe, "--to", folder, "--append")) as first,
        pipe.open("wb") as feed,
    ):
        with pytest.raises(AsfMailError, match="another export is writing to it"):
            asfmail.export([other(1)], to=folder)
        assert subjects(folder) == ["first"]
        feed.write(mail.read_bytes())
    assert (first.returncode, subjects(folder)) == (0, ["first", "second"])


@pytest.mark.parametrize("cause", ["empty folder", "filter"])
def test_input_without_mail_replaces_nothing(folder, mail, tmp_path, cause):
    (tmp_path / "empty").mkdir()
    sources = [mail, "--since", "2030"] if cause == "filter" else [tmp_path / "empty"]
    result = subprocess.run(command(*sources, "--to", folder), capture_output=True, text=True)
    assert (result.returncode, subjects(folder)) == (1, ["first"])
    assert "would lose 1 of its 1 mails" in result.stderr
    with pytest.raises(AsfMailError, match="would lose 1 of its 1 mails"):
        load([]).export(folder)
