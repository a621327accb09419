"""Calls that would lose an export's content, an input or a draft. All mail here is invented."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import asfmail
from asfmail import AsfMailError, load
from asfmail.cli import main
from tests.making import flip_a_byte, rows
from tests.plain_mail import mbox, message

pytestmark = pytest.mark.slow

BOTH_FLAGS = r"would lose {}.*--append.*--overwrite"
ALIASES = {"Ann Lee": "Anna Leigh"}
OLD_EXPORTS = Path(__file__).parents[1] / "storage"


def write_mbox(path, days, list_name="dev"):
    mails = (
        message(
            f"Text {day}\n".encode(),
            Subject=f"Day {day}",
            Date=f"{day} Mar 2024 10:00:00 +0000",
            List_Id=f"<{list_name}.tide.apache.org>",
        )
        for day in days
    )
    path.write_bytes(mbox(*mails))
    return path


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def run_command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def mailbox(tmp_path):
    return write_mbox(tmp_path / "inbox.mbox", range(1, 11))


@pytest.fixture
def export(mailbox, tmp_path):
    return asfmail.export(mailbox, to=tmp_path / "export", bodies=True, aliases=ALIASES)


def test_export_refuses_to_replace_other_mail(export, mailbox):
    before = read_files(export)
    result = run_command("export", write_mbox(mailbox, [20, 21, 22]), "--to", export)
    assert (result.exit_code, read_files(export)) == (1, before)
    for text in "10 of its 10 mails", "bodies", "'aliases'", "--append", "--overwrite":
        assert text in result.stderr
    assert run_command("export", mailbox, "--to", export, "--overwrite").exit_code == 0
    assert len(load(export).messages) == 3


@pytest.mark.parametrize(
    ("options", "loss"),
    [
        ({"until": "2024-03-09"}, "1 of its 10 mails"),
        ({"max_bytes": 50}, "10 of its 10 mails"),
        ({"bodies": False}, "its bodies"),
        ({"aliases": None}, "its setting 'aliases'"),
        ({"format": "csv"}, "its Parquet files"),
    ],
)
def test_export_names_what_would_be_lost(export, mailbox, options, loss):
    with pytest.raises(AsfMailError, match=BOTH_FLAGS.format(loss)):
        asfmail.export(mailbox, to=export, **{"bodies": True, "aliases": ALIASES, **options})


def test_export_of_the_same_or_more_mail_needs_no_flag(export, mailbox):
    for days in range(1, 11), range(1, 13):
        asfmail.export(write_mbox(mailbox, days), to=export, bodies=True, aliases={})
    assert len(load(export).messages) == 12


def test_export_refuses_to_lose_a_list_of_a_cross_post(mailbox, tmp_path):
    copies = write_mbox(tmp_path / "user.mbox", [1], "user")
    export = asfmail.export(mailbox, copies, to=tmp_path / "export")
    with pytest.raises(AsfMailError, match=BOTH_FLAGS.format("1 of its 10")):
        asfmail.export(mailbox, to=export)


def test_export_refuses_to_convert_itself_to_csv(export):
    result = run_command("export", export, "--to", export, "--format", "csv")
    assert (result.exit_code, len(load(export, bodies=True).messages)) == (1, 10)


@pytest.mark.parametrize("options", [{"format": "csv"}, {"pseudonym_key": "k" * 16}])
def test_export_without_facts_is_compared_too(mailbox, tmp_path, options):
    for days in range(1, 11), range(1, 12):
        asfmail.export(write_mbox(mailbox, days), to=tmp_path / "out", **options)
    with pytest.raises(AsfMailError, match=BOTH_FLAGS.format("9 of its 11")):
        asfmail.export(write_mbox(mailbox, [1, 2]), to=tmp_path / "out", **options)
    with pytest.raises(AsfMailError, match=BOTH_FLAGS.format("11 of its 11")):
        asfmail.export(write_mbox(mailbox, days), to=tmp_path / "out", max_bytes=50, **options)


def test_export_refuses_to_take_other_aliases_from_a_source(export, mailbox, tmp_path):
    other = asfmail.export(mailbox, to=tmp_path / "other", bodies=True, aliases={"Ann Lee": "A"})
    with pytest.raises(AsfMailError, match=BOTH_FLAGS.format("its setting 'aliases'")):
        asfmail.export(other, to=export, bodies=True)


@pytest.mark.parametrize("name", ["export-v1", "export-v2"])
def test_export_of_an_earlier_release_is_protected(mailbox, tmp_path, name):
    export = shutil.copytree(OLD_EXPORTS / name, tmp_path / name)
    with pytest.raises(AsfMailError, match=BOTH_FLAGS.format(r"(\d+) of its \1 mails")):
        asfmail.export(mailbox, to=export, bodies=True)


def test_export_that_cannot_be_compared_needs_overwrite(export, mailbox):
    for name in "facts", "messages":
        flip_a_byte(export / name / "part-0.parquet")
    with pytest.raises(AsfMailError, match=r"cannot be compared.*--overwrite"):
        asfmail.export(mailbox, to=export, bodies=True, aliases=ALIASES)
    assert len(load(asfmail.export(mailbox, to=export, overwrite=True)).messages) == 10


@pytest.mark.parametrize(
    "filter_in_place",
    [
        lambda path, **flags: load(path, since="2024-03-09").export(path, **flags),
        lambda path, **flags: asfmail.export(load(path, since="2024-03-09"), to=path, **flags),
        lambda path, **flags: asfmail.export(path, to=path, since="2024-03-09", **flags),
    ],
)
def test_filtering_onto_source_export_needs_overwrite_and_keeps_bodies(export, filter_in_place):
    with pytest.raises(AsfMailError, match="--overwrite"):
        filter_in_place(export)
    filter_in_place(export, overwrite=True)
    filtered = load(export, bodies=True)
    assert rows(filtered, "messages", "body") == ["Text 9\n", "Text 10\n"]
    assert rows(filtered, "people", "name") == ["Anna Leigh"]


def test_append_and_overwrite_exclude_each_other(export, mailbox):
    with pytest.raises(ValueError, match="conflict"):
        asfmail.export(mailbox, to=export, append=True, overwrite=True)


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_report_never_replaces_an_input(export, mailbox, tmp_path, flags):
    (directory := tmp_path / "mail").mkdir()
    records, aliases, link = directory / "records.json", tmp_path / "a.json", tmp_path / "link.md"
    records.write_text(run_command("parse", mailbox).stdout)
    aliases.write_text(json.dumps(ALIASES))
    link.symlink_to(mailbox)
    before = read_files(tmp_path)
    for arguments in (
        (records, "--to", records),
        (directory, "--to", directory / ".." / "mail" / "records.json"),
        (mailbox, "--aliases", aliases, "--to", aliases),
        (mailbox, "--to", link),
        (export, "--to", export / "asfmail-export.json"),
        (mailbox, "--to", export / "messages" / "report.html"),
    ):
        assert run_command("report", *arguments, *flags).exit_code == 2, arguments
    with pytest.raises(AsfMailError, match="is an input"):
        load(asfmail.read(records)).report().save(records)
    assert read_files(tmp_path) == before


def test_report_replaces_an_edited_draft_only_with_overwrite(mailbox, tmp_path):
    draft = tmp_path / "draft.md"
    command = "report", mailbox, "--to", draft
    assert run_command(*command).exit_code == 0
    write_mbox(mailbox, range(1, 20))
    assert run_command(*command).exit_code == 0
    draft.write_text(edited := draft.read_text().replace("(for the chair)", "None."))
    result = run_command(*command)
    assert (result.exit_code, draft.read_text()) == (1, edited)
    assert "--overwrite" in result.stderr
    assert run_command(*command, "--overwrite").exit_code == 0
    assert draft.read_text() == load(mailbox).report().to_markdown()


@pytest.mark.parametrize("name", ["report.json", "report.html"])
def test_report_replaces_an_earlier_report(example, tmp_path, name):
    for period in "2024-Q1", "2024-03":
        path = load(example).report(period).save(tmp_path / name)
    assert "March 2024" in path.read_text()
