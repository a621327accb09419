"""`aliases` and `apart`. The people and their mail are invented."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from asfmail import AsfMailError, AsfMailWarning, export, load
from asfmail.cli import main
from tests.making import activity, comment, github, rows
from tests.tables.people.mails import who, wrote

FORMAT_1 = Path(__file__).parents[2] / "storage" / "export-v1"
ANN, NAMESAKE = wrote("Ann Lee <ann@example.org>"), wrote("Ann Lee <lee@example.com>", 1)
KIT = github(2, activity(user="kit"))
TWO = [("ann@example.org", "lee@example.com")]


def names(archive):
    return rows(archive, "people", "name")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("aliases", "name"),
    [
        ({"kit": "Ann Lee"}, "Ann Lee"),
        ({"github:Kit": "ANN@example.org"}, "Ann Lee"),
        ({"lee, ann": "kit"}, "kit"),
        ({"kit": "Ann Roy", "Ann Lee <ann@example.org>": "Ann Roy"}, "Ann Roy"),
    ],
)
def test_aliases_join_and_name(aliases, name):
    assert names(load([ANN, KIT], aliases=aliases)) == [name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_mailmap(tmp_path, encoding):
    lines = [
        "# Who is who",
        "",
        "Änn Lee <annie@example.net>",
        "<bo@example.org> <OLD@example.org>  # he moved",
        "Di Roy <di@example.org> Di <bugs@example.org>",
        "Cy Diaz <cy@example.org> cy <bugs@example.org>",
        "Alex <a@example.org> <b@example.org>",
    ]
    path = tmp_path / ".mailmap"
    path.write_bytes("\r\n".join(lines).encode(encoding))
    senders = ["annie <annie@example.net>", "Bo Chan <bo@example.org>", "bo <old@example.org>"]
    senders += ["di <bugs@example.org>", "Cy <bugs@example.org>", "D <di@example.org>"]
    senders += ["al <b@example.org>", "Alex <other@example.org>"]
    records = [ANN, *map(wrote, senders)]
    assert who(*records, aliases=path) == "aabbcdcef"
    assert names(load(records, aliases=str(path)))[2:] == [
        "Bo Chan",
        "Cy Diaz",
        "Di Roy",
        "Änn Lee",
    ]


def test_apart_holds_through_a_third_identity():
    assert who(ANN, NAMESAKE, comment(3)) == "aaa"
    assert who(ANN, NAMESAKE, comment(3), apart=TWO) == "abc"
    bridge = wrote("Bo Chan <ann@example.org>"), wrote("Bo Chan <lee@example.com>")
    assert who(ANN, NAMESAKE, *bridge, apart=TWO) == "abab"


def test_a_mailmap_of_namesakes_who_are_apart(tmp_path):
    path = tmp_path / ".mailmap"
    path.write_text("Ann Lee <ann@example.org> <a@a.org>\nAnn Lee <lee@example.com> <b@b.org>\n")
    records = ANN, NAMESAKE, wrote("a@a.org"), wrote("b@b.org")
    assert who(*records, aliases=path, apart=TWO) == "abab"


def test_an_address_apart_from_all_others_of_its_name():
    assert who(ANN, NAMESAKE, comment(3), apart=[("Ann Lee", "lee@example.com")]) == "aba"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"aliases": {"pup": "Ann Lee", "kit": "Ann Lee"}}, "aliases: no identity matches 'pup'$"),
        ({"apart": [("kit", "Bo Chan")]}, "apart: no identity matches 'Bo Chan'$"),
        ({"apart": [("Ann Lee", "ann@example.org")]}, "apart: one identity matches both"),
        ({"aliases": {"kit": "Ann Lee"}, "apart": [("kit", "Ann Lee")]}, "apart forbids"),
    ],
)
def test_a_useless_entry_warns_the_caller(options, message, tmp_path):
    with pytest.warns(AsfMailWarning, match=message) as caught:
        load([ANN, KIT], **options)
    with pytest.warns(AsfMailWarning, match=message) as again:
        export([ANN, KIT], to=tmp_path / "export", **options)
    assert [each.filename for each in (*caught, *again)] == [__file__] * 2


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("aliases", b"{", "is not JSON"),
        ("aliases", b'{"a": "b", "b": "c"}', "an alias itself"),
        ("aliases", b'{"a": " "}', "an empty name"),
        ("aliases", b"Ann Lee <a@example.org>\nalee = Ann Lee\n", "line 2"),
        ("aliases", "Änn Lee <a@example.org>".encode("latin-1"), "is not UTF-8"),
        ("aliases", None, "no such file"),
        ("apart", b'["a", "b"]', "a list of pairs"),
        ("apart", b'{"a": "b"}', "a list of pairs"),
    ],
)
def test_unusable_files(tmp_path, option, content, message):
    path = tmp_path / "people"
    if content:
        path.write_bytes(content)
    with pytest.raises(AsfMailError, match=message):
        load([ANN], **{option: path})


def test_an_export_keeps_its_settings_until_a_call_gives_others(tmp_path):
    folder = export([ANN, KIT], to=tmp_path / "export", aliases={"kit": "Ann Roy"})
    assert names(load(folder, aliases={"kit": "Ann Lee"})) == ["Ann Lee"]
    assert names(load(folder, aliases={})) == ["Ann Lee", "kit"]
    assert names(load(folder, kinds="github")) == ["Ann Roy"]
    assert names(load(folder, kinds="other")) == ["Ann Lee"]
    split = load([ANN, NAMESAKE], apart=TWO)
    assert names(load(folder, split)) == ["Ann Lee", "Ann Lee", "Ann Roy"]
    export([NAMESAKE], to=folder, append=True, apart=TWO)
    assert names(load(folder)) == ["Ann Lee", "Ann Lee", "Ann Roy"]
    export(folder, to=folder, append=True, apart=[])
    assert names(load(folder)) == ["Ann Lee", "Ann Roy"]


def test_the_commands(tmp_path):
    mail, aliases, apart = (tmp_path / name for name in ("a.mbox", "a.json", "b.json"))
    senders = ["Ann Lee <ann@example.org>", "Ann Lee <lee@example.com>", "kit <kit@example.org>"]
    date = "Date: 1 Mar 2024 10:00:00 +0000"
    mail.write_text(
        "".join(f"From x Fri Mar  1 10:00:00 2024\nFrom: {s}\n{date}\n\nHi\n\n" for s in senders)
    )
    aliases.write_text('{"kit": "Bo Chan"}')
    apart.write_text(json.dumps(TWO))
    folder = tmp_path / "export"
    assert run("export", mail, "--to", folder, "--aliases", aliases).exit_code == 0
    assert run("export", mail, "--to", folder, "--append", "--apart", apart).exit_code == 0
    people = json.loads(run("summary", folder, "--json").stdout)["current"]["active_people"]
    assert people == {"Ann Lee": 1, "Ann Lee (2)": 1, "Bo Chan": 1}
    aliases.write_text('{"pup": "Bo Chan"}')
    assert (
        "no identity matches 'pup'" in run("issue", "OTTER-1", folder, "--aliases", aliases).stderr
    )


def test_an_export_of_format_1_takes_aliases_in_its_summary_alone(tmp_path):
    first, *_ = load(FORMAT_1).summary().current.active_people
    aliases = tmp_path / "names.json"
    aliases.write_text(json.dumps({first: "Ann Roy"}))
    printed = json.loads(run("summary", FORMAT_1, "--aliases", aliases, "--json").stdout)
    assert next(iter(printed["current"]["active_people"])) == "Ann Roy"
    with pytest.raises(AsfMailError, match="export the mail again"):
        load(FORMAT_1, aliases=aliases)
