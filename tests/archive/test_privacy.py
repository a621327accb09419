"""Private mail and file permissions in reports and exports. All mail and people are invented."""

import json
import os
import stat
from contextlib import closing

import pytest
from click.testing import CliRunner

import asfmail
from asfmail import load
from asfmail.cli import main
from asfmail.utils.list_addresses import is_private_list
from tests.archive.test_pseudonymous import KEY, texts_in
from tests.making import rows
from tests.plain_mail import mbox, message

pytestmark = pytest.mark.slow

needs_modes = pytest.mark.skipif(os.name != "posix", reason="needs file modes")


def make_mail(subject, list_address=None, body="What do you think?\n", day=4, **headers):
    list_post = list_address and f"<mailto:{list_address}>"
    date = f"{day} Mar 2024 10:00:00 +0000"
    return message(body.encode(), Subject=subject, List_Post=list_post, Date=date, **headers)


PUBLIC_MAILS = [
    make_mail("Pump design", "dev@tide.apache.org", day=1),
    make_mail("Cross-post", "dev@tide.apache.org", day=2),
    make_mail("Sent copy", To="dev@tide.apache.org", day=3),
    make_mail("Valve design", "dev@tide.apache.org", day=30),
]
PRIVATE_MAILS = [
    make_mail("[VOTE] Quillon as committer", "private@tide.apache.org", Message_ID="<v@x>"),
    make_mail(
        "Re: [VOTE] Quillon as committer",
        "private@tide.apache.org",
        "-1\n",
        From="Bo Quillon <bo@example.org>",
        In_Reply_To="<v@x>",
    ),
    make_mail("Quillon overflow is unpatched", "security@tide.apache.org"),
    make_mail("Dinner with Quillon", To="cy@example.org"),
    make_mail("Quillon sent to the PMC", To="private@tide.apache.org"),
    make_mail("Quillon without recipients"),
]


@pytest.fixture
def mailbox(tmp_path):
    cross_post = make_mail("Cross-post", "private@tide.apache.org", day=2)
    (path := tmp_path / "chair.mbox").write_bytes(mbox(*PRIVATE_MAILS, cross_post, *PUBLIC_MAILS))
    return path


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        *((f"{name}@tide.apache.org", True) for name in ("private", "security", "pmc")),
        *((f"{name}@apache.org", True) for name in ("board", "members", "board-chat", "security")),
        ("tide-ppmc@incubator.apache.org", True),
        ("Private@example.org", True),
        ("security-reports@tide.apache.org", True),
        ("secret@acme.github.com", True),
        *((f"{name}@tide.apache.org", False) for name in ("dev", "security-discuss", "marketing")),
        *((f"{name}@apache.org", False) for name in ("announce", "infrastructure-dev", "builds")),
    ],
)
def test_is_private_goes_by_the_list_name(address, expected):
    assert is_private_list(address) is expected


@pytest.mark.parametrize("is_exported", [False, True])
def test_report_equals_that_of_the_public_mail_apart_from_a_count(mailbox, tmp_path, is_exported):
    archive = load(asfmail.export(mailbox, to=tmp_path / "out") if is_exported else mailbox)
    report, expected = archive.report(), load(map(asfmail.parse, PUBLIC_MAILS)).report().to_dict()
    expected["lacks"].append("This report leaves out 6 mails that went to no public list.")
    assert report.to_dict() == expected
    for text in report.to_markdown(), report.to_html(), report._repr_html_():
        assert ("Quillon" in text, "leaves out 6 mails" in text) == (False, True)
    assert len(archive.messages) == 10


def test_report_includes_private_mail_on_request(mailbox):
    result = CliRunner().invoke(main, ["report", str(mailbox), "--include-private"])
    assert "Quillon as committer" in result.stdout


def test_mail_without_list_headers_or_recipients_is_reported():
    pipermail = [make_mail(f"Mail {day}", From="ann at example.org", day=day) for day in (1, 9)]
    assert load(map(asfmail.parse, pipermail)).report().mails == 2


def test_mailbox_of_only_personal_mail_reports_none():
    report = load(asfmail.parse(make_mail("Quillon", To="cy@example.org"))).report()
    assert (report.mails, "Quillon" in report.to_html()) == (0, False)


def test_pseudonymous_export_leaves_out_private_mail(mailbox, tmp_path):
    arguments = ["export", str(mailbox), "--to", str(tmp_path / "out"), "--pseudonym-key-env", "K"]
    result = CliRunner().invoke(main, arguments, env={"K": KEY})
    assert result.stderr == "Mails left out because they went to no public list: 6\n"
    public = load(tmp_path / "out")
    assert (len(public.messages), len(public.ballots), len(public.people)) == (4, 0, 1)
    assert not any("private@" in text for text in texts_in(tmp_path / "out"))
    everything = load(mailbox).export(tmp_path / "all", pseudonym_key=KEY, include_private=True)
    assert (len(load(everything).messages), len(load(everything).ballots)) == (10, 1)


def test_pseudonymous_export_hides_file_names_and_foreign_lists(tmp_path):
    path = tmp_path / "quillon@example.org.mbox"
    path.write_bytes(mbox(*(make_mail(f"[VOTE] {n}", "quillon@example.org") for n in "ab")))
    options = {"pseudonym_key": KEY, "lists": "quillon@example.org"}
    export = asfmail.export(path, to=tmp_path / "out", **options)
    assert [text for text in texts_in(export) if "quillon" in text] == []
    assert len(set(map(tuple, rows(load(export), "messages", "lists")))) == 1


def test_pseudonymous_export_ties_no_roster_date_to_a_person(tmp_path):
    member = {"name": "Ann Lee", "date": "2024-03-02"}
    committee = {"id": "tide", "name": "Apache Tide", "group": "tide", "roster": {"alee": member}}
    files = {"committees": [committee], "people": {}, "podlings": {}, "podlings-history": {}}
    for name, content in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(content))
    welcome = make_mail("[ANNOUNCE] New committer: Ann Lee", "dev@tide.apache.org", "Welcome!")
    archive = load(map(asfmail.parse, [*PUBLIC_MAILS, welcome]), roster=tmp_path)
    assert archive.appointments.dropna(subset=["person_id", "joined"]).role.tolist() == ["pmc"]
    public = load(export := archive.export(tmp_path / "out", pseudonym_key=KEY))
    assert public.appointments.person_id.isna().tolist() == [True, True]
    assert set(public.appointments.name).isdisjoint(public.messages.person)
    assert "2024-03-02" not in (export / "asfmail-export.json").read_text()
    assert public.metrics().equals(archive.metrics())
    assert public.report().about.pmc_members == 1


@needs_modes
@pytest.mark.parametrize(
    ("directory_mode", "file_mode", "expected_bits"),
    [(0o755, 0o644, 0o044), (0o755, 0o640, 0o040), (0o755, 0o600, 0), (0o700, 0o644, 0)],
)
def test_outputs_are_readable_only_by_the_readers_of_all_sources(
    mailbox, tmp_path, directory_mode, file_mode, expected_bits, request
):
    previous_umask = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(previous_umask))
    (directory := tmp_path / "mail").mkdir(directory_mode)
    (source := directory / "inbox").write_bytes(mbox(*PUBLIC_MAILS))
    source.chmod(file_mode)
    mailbox.chmod(0o644)
    export = asfmail.export(mailbox, source, to=tmp_path / "export", bodies=True)
    appended = asfmail.export(mailbox, to=tmp_path / "appended")
    with source.open("rb") as stream:
        outputs = [
            export,
            asfmail.export(directory, to=appended, append=True),
            load(export).export(tmp_path / "copy", format="csv"),
            load(stream).report().save(tmp_path / "report.html"),
            load(load(export), since=2024).report().save(tmp_path / "report.md"),
        ]
    modes = {get_mode(path) & 0o044 for output in outputs for path in (output, *output.rglob("*"))}
    assert modes == {expected_bits}


@needs_modes
def test_new_export_of_records_is_private(tmp_path):
    assert get_mode(asfmail.export(asfmail.parse(message()), to=tmp_path / "out")) & 0o077 == 0


def test_report_leaves_out_foreign_lists_only_beside_asf_lists():
    foreign = asfmail.parse(make_mail("[VOTE] Quillon", "staff@corp.example.com"))
    assert "Quillon" in load(foreign).report().to_html()
    assert "Quillon" not in load(foreign, map(asfmail.parse, PUBLIC_MAILS)).report().to_html()


@needs_modes
@pytest.mark.parametrize(
    "open_source", [asfmail.read, lambda path: os.fdopen(os.open(path, os.O_RDONLY), "rb")]
)
def test_append_of_a_private_file_through_a_stream_restricts_the_export(
    mailbox, tmp_path, open_source
):
    (export := asfmail.export([], to=tmp_path / "out")).chmod(0o755)
    mailbox.chmod(0o600)
    with closing(open_source(mailbox)) as source:
        assert get_mode(asfmail.export(source, to=export, append=True)) == 0o700
