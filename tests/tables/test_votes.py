"""The tables `votes`, `ballots` and `releases`. All mail here is invented."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from attrs import evolve

import asfmail
from tests.plain_mail import message

DEV, GENERAL = "dev@tide.apache.org", "general@incubator.apache.org"
RC1, RC2 = (f"[VOTE] Release Apache Tide 1.2.0 RC{number}" for number in (1, 2))
CALL = "Please vote.\n\n[ ] +1 Release it\n[ ] -1 Do not\n"
START = datetime(2024, 3, 4, tzinfo=UTC)


def mail(hour, name, subject, text, *, answers=None, to=DEV, **headers):
    """Its hour is also its Message-ID."""
    headers = {"From": f"{name} <{name.split()[0].lower()}@example.org>"} | headers
    return asfmail.parse(
        message(
            text.encode(),
            Subject=subject,
            Date=format_datetime(START + timedelta(hours=hour)),
            Message_ID=f"<{hour}@example.org>",
            In_Reply_To=None if answers is None else f"<{answers}@example.org>",
            List_Post=f"<mailto:{to}>",
            **headers,
        )
    )


def call(hour, subject=RC1, text="", **more):
    return mail(hour, "Ann Lee", subject, f"{CALL}\n{text}", **more)


def reply(hour, name, text, subject=RC1, answers=0, **more):
    return mail(hour, name, f"Re: {subject}", text, answers=answers, **more)


def result(hour, subject=RC1, text="The vote passes.", **more):
    return mail(hour, "Ann Lee", f"[RESULT]{subject}", text, **more)


def table(mails, name, *columns):
    """Some columns of each row, with a mail's hour in place of its id."""
    archive = asfmail.load(mails, progress=False)
    hours = {
        row["id"]: int(row["message_id"][1:].partition("@")[0])
        for row in archive.to_arrow("messages").to_pylist()
    }
    ids = ("id", "vote", "result", "announcement")
    return [
        tuple(hours.get(row[each]) if each in ids else row[each] for each in columns)
        for row in archive.to_arrow(name).to_pylist()
    ]


VOTE = [
    call(0, text="Here is my +1 (binding)."),
    reply(1, "Bo Ek", "-1 (binding), it leaks"),
    reply(2, "Cy Orr", "+0"),
    reply(3, "Bo Ek", "My mistake. +1"),
    reply(4, "Di Fay", "+1 (non-binding)"),
    reply(5, "Ed Gil", "-1"),
    reply(6, "Ann Lee", "> -1\n\nWhy?"),
    result(72, text="The vote passes with 3 +1 votes."),
]
TALLY = "plus_one", "zero", "minus_one", "binding_plus_one", "announced_plus_one", "complete"


def test_a_vote():
    assert table(VOTE, "votes", "id", "person", "outcome", "closed", "result", *TALLY) == [
        (0, "Ann Lee", "passed", START + timedelta(hours=72), 72, 3, 1, 1, 2, 3, True)
    ]
    assert table(VOTE, "ballots", "id", "vote", "value", "binding", "counted") == [
        (0, 0, 1, True, True),
        (1, 0, -1, True, False),
        (2, 0, 0, None, True),
        (3, 0, 1, None, True),
        (4, 0, 1, False, True),
        (5, 0, -1, None, True),
    ]


@pytest.mark.parametrize("name", ["votes", "ballots", "releases"])
def test_order_copies_exports_and_older_records_change_nothing(name, tmp_path):
    expected = asfmail.load(VOTE, progress=False).to_arrow(name)
    asfmail.export(VOTE, to=tmp_path / "export", progress=False)
    older = [evolve(each, text=None) for each in VOTE]
    assert expected.num_rows
    for source in (VOTE[::-1] + VOTE, tmp_path / "export", older):
        assert asfmail.load(source, progress=False).to_arrow(name).equals(expected)


@pytest.mark.parametrize(
    ("mails", "first", "outcome"),
    [
        (VOTE[1:], 1, "passed"),
        (VOTE[:-1], 0, None),
        (VOTE[:4] + VOTE[5:], 0, "passed"),
        ([*VOTE, reply(7, "Flo Ho", "+1 for Tide\n-1 for the release")], 0, "passed"),
        ([*VOTE, reply(7, "Flo Ho", "a log line\n" * 5000 + "+1")], 0, "passed"),
        ([result(72)], 72, "passed"),
    ],
)
def test_an_incomplete_vote(mails, first, outcome):
    assert table(mails, "votes", "id", "outcome", "complete") == [(first, outcome, False)]


def test_voters_behind_a_list_are_different_people():
    mails = [
        reply(hour, name, "+1", From=f"{name} via dev <{DEV}>")
        for hour, name in ((1, "Bo Ek"), (2, "Cy Orr"))
    ]
    assert table([call(0), *mails], "votes", "plus_one") == [(2,)]


@pytest.mark.parametrize("second", [RC2, f"Re: {RC2}", RC1, f"Re: {RC1}"])
def test_a_second_candidate_in_the_first_ones_thread(second):
    mails = [
        call(0),
        reply(1, "Bo Ek", "-1"),
        reply(2, "Ann Lee", "I am cancelling this vote."),
        call(3, second, answers=2),
        reply(4, "Bo Ek", "+1", second, answers=3),
        result(5, second),
    ]
    assert table(mails, "votes", "id", "outcome", "plus_one", "minus_one") == [
        (0, "cancelled", 0, 1),
        (3, "passed", 1, 0),
    ]


def test_a_reminder_and_a_reply_without_re_open_no_vote():
    mails = [call(0), mail(1, "Bo Ek", RC1, "+1"), reply(2, "Ann Lee", f"A reminder. {CALL}")]
    assert table(mails, "votes", "id", "plus_one") == [(0, 1)]


@pytest.mark.parametrize(
    ("text", "answers", "values"),
    [
        ("> We should mend the website later.\n\n+1", 1, []),
        ("> We should mend the website later.\n\n+1\n\n> And the release?\n\n-1", 1, [-1]),
        ("> We should mend the website later.\n\n+1 (binding)", 1, [1]),
        ("> We should mend the website later. +1\n\n+1", 1, [1]),
        ("> Here is the right link.\n\n+1", 1, [1]),
        ("> I think we should release it.\n\n+1", 0, [1]),
        ("> [X] +1 Release it\n> [ ] -1 Do not\n\nBo", 0, [1]),
        ("> [X] +1 Release it\n> [ ] -1 Do not\n\nThank you", 1, []),
    ],
)
def test_what_a_reply_quotes(text, answers, values):
    mails = [call(0), reply(1, "Cy Orr", "A remark"), reply(2, "Bo Ek", text, answers=answers)]
    assert [value for (value,) in table(mails, "ballots", "value")] == values


def test_the_openers_quoted_tick_is_not_the_repliers():
    mails = [call(0, text="[X] +1 Release it"), reply(1, "Bo Ek", "> [X] +1 Release it\n\nWhere?")]
    assert table(mails, "ballots", "id") == [(0,)]


def test_a_reply_whose_clock_is_behind():
    mails = [reply(0, "Bo Ek", "+1", answers=1), call(1)]
    assert table(mails, "ballots", "id", "vote") == [(0, 1)]


def test_only_the_opener_closes_a_vote_with_words_about_the_candidate():
    mails = [call(0), reply(1, "Bo Ek", "The RC failed, so -1.")]
    assert table(mails, "votes", "outcome", "minus_one") == [(None, 1)]
    assert table([*mails, reply(2, "Ann Lee", "RC1 failed.")], "votes", "result") == [(2,)]


@pytest.mark.parametrize(
    ("subject", "is_its_result"),
    [
        ("[VOTE] Tide 1.2.0, release candidate #1", True),
        ("[VOTE] Release Tide 1.2.0", True),
        ("[VOTE] 1.2.0 RC1", True),
        (RC2, False),
        ("[VOTE] Release Tide 1.1.9 RC1", False),
        ("[VOTE] Release Ebb 1.2.0 RC1", False),
    ],
)
def test_a_reworded_result_in_its_own_thread(subject, is_its_result):
    expected = [(0, 9)] if is_its_result else [(0, None), (9, 9)]
    assert table([call(0), result(9, subject)], "votes", "id", "result") == expected


def test_a_subject_joins_no_mail_after_a_long_silence():
    late = reply(24 * 40, "Bo Ek", "+1", answers=None)
    assert table([call(0), late], "votes", "id") == [(0,), (24 * 40,)]


def test_a_cancelled_meeting_is_no_vote():
    assert table([mail(0, "Ann Lee", "[CANCELLED] Meeting", "Sorry")], "votes", "id") == []


def test_a_podling_votes_twice():
    subject = "[VOTE] Release Apache Tide 1.2.0-incubating"
    own = [call(0, subject), reply(1, "Bo Ek", "+1", subject), result(2, subject)]
    incubators = [
        call(3, subject, "The vote has passed on dev@.", to=GENERAL),
        reply(4, "Cy Orr", "+1 (binding)", subject, answers=3, to=GENERAL),
        result(5, subject, to=GENERAL),
    ]
    assert table(own + incubators, "votes", "id", "lists", "result", "plus_one") == [
        (0, [DEV], 2, 1),
        (3, [GENERAL], 5, 1),
    ]
    assert table(own, "releases", "version") == []
    assert table(own + incubators, "releases", "version", "vote") == [("1.2.0", 3)]


RELEASE = "name", "version", "vote", "announcement", "evidence"
ANNOUNCEMENT = mail(80, "Ann Lee", "[ANNOUNCE] Apache Tide 1.2.0", "Enjoy")


@pytest.mark.parametrize(
    ("mails", "vote", "announcement", "evidence"),
    [
        (VOTE, 0, None, ["vote"]),
        ([ANNOUNCEMENT], None, 80, ["announcement"]),
        ([*VOTE, ANNOUNCEMENT], 0, 80, ["announcement", "vote"]),
        ([call(0), ANNOUNCEMENT], 0, 80, ["announcement"]),
        ([call(0), result(1, text="It failed."), ANNOUNCEMENT], None, 80, ["announcement"]),
        (
            [call(0, "[VOTE] 1.2.0 RC1"), result(1, "[VOTE] 1.2.0 RC1"), ANNOUNCEMENT],
            0,
            80,
            ["announcement", "vote"],
        ),
    ],
)
def test_a_release(mails, vote, announcement, evidence):
    assert table(mails, "releases", *RELEASE) == [("Tide", "1.2.0", vote, announcement, evidence)]
    assert table(mails, "releases", "date") == [(START + timedelta(hours=announcement or 72),)]


def test_an_open_vote_is_no_release():
    assert table(VOTE[:-1], "releases", "version") == []


def test_projects_releases_without_a_name_stay_apart():
    mails = [
        mail(hour, "Ann Lee", "release 0.5.0 available", "Enjoy", to=to)
        for hour, to in enumerate([DEV, "users@tide.apache.org", "dev@ebb.apache.org"])
    ]
    assert table(mails, "releases", "name", "announcement") == [(None, 0), (None, 2)]
