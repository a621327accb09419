"""The people who may be one. All mail and all names are invented."""

import itertools
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from asfmail import AsfMailError, export, load
from asfmail.cli import main
from tests.tables.people.mails import pull, who, wrote


def mails(*senders):
    return [wrote(each) if "@" in each else pull(each) for each in senders]


@pytest.mark.parametrize(
    ("one", "other", "words"),
    [
        ("Ann Larkin <a@a.org>", "Larkin Ann <b@b.org>", "is a form of"),
        ("Ann Larkin <a@a.org>", "ann-larkin", "the login ann-larkin spells Ann Larkin"),
        ("Ann Larkin <a@a.org>", "alarkin7", "the initial and the surname"),
        ("Ann Larkin <reedbed@a.org>", "reedbed@b.org", "is like the address"),
        ("Chris Larkin <a@a.org>", "Christopher Larkin <b@b.org>", "may be short for"),
        ("Bob Larkin <a@a.org>", "Robert Larkin <b@b.org>", "may be short for"),
        ("Ann Larkin <a@a.org>", "Ann Clare Larkin <b@b.org>", "may be short for"),
        ("Ann Larkin <annl@a.org>", "Ann Lowell <annl@b.org>", None),
        ("Ann Larkin <apache@a.org>", "apache@b.org", None),
        ("Li Larkin <a@a.org>", "Ling Larkin <b@b.org>", None),
        ("Ann B. Larkin <a@a.org>", "Ann C. Larkin <b@b.org>", None),
    ],
)
def test_evidence(one, other, words):
    found = list(load(mails(one, other)).alias_candidates().evidence)
    assert [words in each for each in found] == ([True] if words else [])


def test_a_login_that_fits_two_people_is_no_sign():
    records = mails("Ann Larkin <a@a.org>", "Abe Larkin <b@b.org>", "alarkin")
    assert load(records).alias_candidates().empty


def test_any_choice_of_rows_joins_just_those_people():
    records = mails("Ann Larkin <reedbed@a.org>", "reedbed@b.org", "reedbed", "Bo Chan <b@b.org>")
    archive = load(records)
    ids = dict(zip(archive.messages.message_id, archive.messages.person_id, strict=True))
    pairs = list(archive.alias_candidates().itertuples())
    assert len(pairs) == 3
    for chosen in itertools.combinations(pairs, 2):
        assert who(*records, aliases={each.alias: each.target for each in chosen}) == "aaab"
    for pair in pairs:
        letters = who(*records, aliases={pair.alias: pair.target})
        joined = {
            ids[record.mail.message_id]
            for record, letter in zip(records, letters, strict=True)
            if letters.count(letter) > 1
        }
        assert joined == {pair.alias_person_id, pair.target_person_id}


def test_the_strongest_comes_first_and_apart_removes_a_pair():
    records = mails("Ann Larkin <a@a.org>", "alarkin", "Bo Chandler <b@b.org>", "bochandler")
    assert list(load(records).alias_candidates().alias_name) == ["bochandler", "alarkin"]
    archive = load(records, apart=[("github:bochandler", "b@b.org")])
    assert list(archive.alias_candidates().alias_name) == ["alarkin"]


def test_the_command_prints_what_aliases_reads_back(tmp_path):
    hostile = "=?utf-8?q?Ann_Larkin_=28=1B=E2=80=A8_X_=3Cb=40b=2Eorg=3E_=23=29?= <a@a.org>"
    records = mails(hostile, "annlarkin", "Bo Chan <b@b.org>", "Chan Bo <c@b.org>")
    folder = str(export(records, to=tmp_path / "export"))
    text = CliRunner().invoke(main, ["aliases", folder]).stdout
    assert "\x1b" not in text
    (tmp_path / "found").write_text(text, encoding="utf-8")
    assert who(*records, aliases=tmp_path / "found") == "aabb"
    found = json.loads(CliRunner().invoke(main, ["aliases", folder, "--json"]).stdout)["rows"]
    assert who(*records, aliases={row["alias"]: row["target"] for row in found}) == "aabb"


def test_an_export_without_facts_is_refused(tmp_path):
    folder = export(
        mails("a@a.org"), to=tmp_path, pseudonym_key="an invented key, long enough to do"
    )
    with pytest.raises(AsfMailError, match=r"pseudonymous export.*finding aliases"):
        load(folder).alias_candidates()
    with pytest.raises(AsfMailError, match=r"format 1.*finding aliases"):
        load(Path(__file__).parents[2] / "storage" / "export-v1").alias_candidates()
