"""Binding ballots, replaced votes and the release platform's mail. All mail here is invented."""

from datetime import timedelta

import pytest

import asfmail
from asfmail.tables.roster import ROSTER, PmcMember, RosterProject
from tests.tables.test_votes import DEV, GENERAL, RC1, RC2, START, call, mail, reply, result, table

PODLING = "[VOTE] Release Apache Tide (Incubating) 0.9.0"
FOOTER = "\n\nThis email was sent by bek@apache.org on the Apache Trusted Releases platform"


def standings(mails, **joined):
    """Each ballot's standing, with a roster of the members who joined so many days before."""
    archive = asfmail.load(mails, progress=False)
    members = tuple(
        PmcMember(name.lower(), name.replace("_", " "), START.date() - timedelta(days))
        for name, days in joined.items()
    )
    archive._tables.settings = {
        ROSTER: {"tide": RosterProject("tide", "Tide", members=members).to_json()}
    }
    rows = archive.to_arrow("ballots").to_pylist()
    return [(row["is_binding"], row["binding_evidence"]) for row in rows]


def test_the_voter_comes_before_the_result_and_the_result_before_the_roster():
    names = "Cy Orr", "Di Fay", "Ed Gil", "Fa Hu", "Gil Ito"
    mails = [
        call(0),
        reply(1, "Bo Ek", "+1 (non-binding)"),
        *(reply(hour, name, "+1") for hour, name in enumerate(names, 2)),
        result(72, text="The vote passes.\n\n+1:\nBo Ek*\nOrr Cy*\nDi Fay\n\n* = binding"),
    ]
    assert standings(mails, Bo_Ek=9, Di_Fay=9, Ed_Gil=9, Fa_Hu=-9) == [
        (False, "voter"),
        (True, "result"),
        (False, "result"),
        (True, "roster"),
        (None, None),
        (None, None),
    ]


def test_a_first_name_counts_only_if_one_voter_has_it():
    mails = [
        call(0),
        reply(1, "Bo Ek", "+1"),
        reply(2, "Bo Orr", "+1", From="Bo Orr <orr@example.org>"),
        reply(3, "Cy Fay", "+1"),
        result(72, text="The vote passes with 2 binding +1 (Bo, Cy)."),
    ]
    assert standings(mails) == [(None, None), (None, None), (True, "result")]


def test_a_lone_binding_count_shows_that_ballots_are_missing():
    mails = [call(0), reply(1, "Bo Ek", "+1"), result(72, text="It passed with 3 binding +1s.")]
    columns = "announced_plus_one", "announced_binding_plus_one", "complete"
    assert table(mails, "votes", *columns) == [(None, 3, False)]


@pytest.mark.parametrize(
    ("first", "second", "is_replaced"),
    [
        (RC1, RC2, True),
        (RC1, RC1, True),
        (RC2, RC1, False),
        ("[VOTE] Release Tide 1.2.0", "[VOTE] Release Tide 1.2.0 (take 2)", True),
        ("[VOTE] Release Tide 1.2.0", "[VOTE] Tide 1.2.0, second attempt", True),
        ("[VOTE] New logo", "[VOTE] New logo (restarted)", True),
        (RC1, "[VOTE] Release Apache Tide 1.2.1 RC2", False),
        (RC1, "[VOTE] Release Apache Tide Pump 1.2.0 RC2", False),
        ("[VOTE] TIP-1: Pumps", "[VOTE] TIP-2: Pumps", False),
    ],
)
def test_a_later_vote_on_the_same_thing_replaces_a_vote(first, second, is_replaced):
    (_, successor), (later, none) = replaced([call(0, first), call(9, second)])
    assert (successor, none) == (later if is_replaced else None, None)


@pytest.mark.parametrize(("hours", "is_replaced"), [(23, True), (25, False), (2000, False)])
def test_an_earlier_vote_replaces_a_vote_only_within_a_day(hours, is_replaced):
    stray = mail(hours, "Bo Ek", f"Re: {RC1}", "+1")
    (earlier, _), (_, successor) = replaced([call(0, RC2), stray])
    assert successor == (earlier if is_replaced else None)


def replaced(mails):
    rows = asfmail.load(mails, progress=False).to_arrow("votes").to_pylist()
    return [(row["id"], row["replaced_by"]) for row in rows]


@pytest.mark.parametrize(
    "mails",
    [
        [call(0), result(72), call(80, RC2)],
        [call(0, PODLING), call(80, PODLING, to=GENERAL)],
        [call(0, PODLING), call(80, PODLING, "The Tide community has voted.")],
        [call(0, "[VOTE] Release the POM"), call(2000, "[VOTE] Release the POM")],
    ],
)
def test_a_vote_that_is_not_replaced(mails):
    assert [successor for _, successor in replaced(mails)] == [None, None]


def test_the_podling_s_next_candidate_replaces_the_incubator_s_vote():
    first, second = replaced([call(0, f"{PODLING} RC1", to=GENERAL), call(9, f"{PODLING} RC2")])
    assert first[1] == second[0]


def test_one_person_votes_on_the_platform_and_by_mail():
    mails = [
        call(0),
        reply(1, "Bo Ek", f"-1 (binding) (bek) Bo Ek{FOOTER}", From="bek@apache.org"),
        reply(2, "Cy Orr", "0 (informal) (cy) Cy Orr", From="cy@apache.org"),
        reply(3, "Bo Ek", "+1"),
    ]
    assert mails[1].text == "-1 (binding) (bek) Bo Ek"
    assert table(mails, "votes", "plus_one", "zero", "minus_one") == [(1, 1, 0)]
    assert standings(mails) == [(True, "voter"), (None, None), (True, "voter")]


FORMAL = result(72, PODLING, "The vote passed.\nFormal votes: +1: 3, 0: 0", answers=0)
BINDING = result(200, PODLING, "The vote passed.\nBinding votes: +1: 4, 0: 0", answers=0)


def test_the_incubator_s_result_in_the_podling_s_thread_is_another_vote():
    mails = [call(0, PODLING), FORMAL, BINDING]
    assert table(mails, "votes", "id", "result", "lists", "announced_binding_plus_one") == [
        (0, 72, [DEV], None),
        (200, 200, [DEV, GENERAL], 4),
    ]
    assert table(mails, "releases", "approved") == [(START + timedelta(hours=200),)]


def test_the_copied_result_closes_the_incubator_s_vote_if_the_archive_has_it():
    mails = [call(0, PODLING), FORMAL, call(73, PODLING, to=GENERAL), BINDING]
    assert table(mails, "votes", "id", "result") == [(0, 72), (73, 200)]


@pytest.mark.parametrize(("hour", "text"), [(73, "3 IPMC +1s"), (200, "4 +1s. Next is the IPMC")])
def test_a_corrected_result_is_not_the_incubator_s(hour, text):
    again = result(hour, PODLING, f"The vote passed with {text}.", answers=0)
    assert table([call(0, PODLING), FORMAL, again], "votes", "result") == [(hour,)]


@pytest.mark.parametrize("prefix", ["回复:", "R:", "Ynt:", "회신:", "[EXTERNAL] Re:"])
def test_a_reply_in_another_language_starts_no_vote(prefix):
    mails = [call(0), mail(1, "Bo Ek", f"{prefix} {RC1}", "+1")]
    assert table(mails, "votes", "plus_one") == [(1,)]


@pytest.mark.parametrize(
    "labels",
    ["Gönderen Gönderildi Kime Konu", "Od Odesláno Komu Předmět", "Feladó Elküldve Címzett Tárgy"],
)
def test_a_ballot_under_outlook_s_header_is_not_the_replier_s(labels):
    header = "".join(f"{label}: text\n" for label in labels.split())
    assert reply(1, "Bo Ek", f"Where is it?\n\n{header}\n+1 from me").text == "Where is it?"
