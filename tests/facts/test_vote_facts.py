"""What one mail says of a vote or a release. All of it is invented."""

import pytest

import asfmail
from asfmail.facts.releases import extract_releases
from asfmail.facts.votes import extract_votes
from tests.plain_mail import message

CALL = "[VOTE] Release Apache Tide 1.2.0 (RC1)"
FORM = """Please vote on releasing Tide 1.2.0. The vote is open for 72 hours and passes if
a majority +1 PMC votes are cast, with a minimum of 3 +1 votes. At least 3
+1 votes are needed.

[ ] +1 Release this package
[ ] +0 No opinion
[ ] -1 Do not release this package because ...
"""


def record(subject, text="Text"):
    return asfmail.parse(message(text.encode(), Subject=subject))


def says(subject, text="Text"):
    found = record(subject, text)
    return next(iter(extract_votes(found, found.text)), None)


def ballot(subject, text):
    found = says(subject, text)
    return (found.value, found.binding) if found.casts else None


@pytest.mark.parametrize(
    ("subject", "role", "outcome"),
    [
        ("[VOTE] Tide 1.2.0", "call", None),
        ("[dev@tide] [Vote]: Tide 1.2.0", "call", None),
        ("VOTE: Tide 1.2.0", "call", None),
        ("Tide 1.2.0 [VOTE]", "call", None),
        ("Call for a vote: Tide 1.2.0", "call", None),
        ("[VOTE] Re: Tide 1.2.0", "call", None),
        ("[VOTE] Tide 1.2.0 (was: [DISCUSS] Pumps)", "call", None),
        ("AW: [VOTE] Tide 1.2.0", "reply", None),
        ("Re: VOTE: Tide 1.2.0", "reply", None),
        ("[RESULT][VOTE] Tide 1.2.0", "result", None),
        ("[VOTE RESULTS] Tide 1.2.0", "result", None),
        ("[RESULT] Re: [VOTE] Tide 1.2.0", "result", None),
        ("[RESULT] (was: [VOTE] Tide 1.2.0)", "result", None),
        ("[RESULT] [VOTE] Tide 1.2.0 PASSED", "result", "passed"),
        ("[VOTE][FAILED] Tide 1.2.0", "result", "failed"),
        ("[CANCEL][VOTE] Tide 1.2.0", "result", "cancelled"),
        ("[VOTE] Tide 1.2.0 (cancelled)", "result", "cancelled"),
        ("[RESULT][VOTE][NOT PASSED] Tide 1.2.0", "result", "failed"),
        ("[VOTE][UNSUCCESSFUL] Tide 1.2.0", "result", "failed"),
        ("\u3010VOTE\u3011Tide 1.2.0", "call", None),
        ("Re: [RESULT][VOTE] Tide 1.2.0", "result_reply", None),
    ],
)
def test_subjects(subject, role, outcome):
    found = says(subject)
    assert (found.role, found.outcome, found.topic) == (role, outcome, "1.2.0 tide")


@pytest.mark.parametrize(
    "subject",
    [
        "Pumps",
        "How do I vote?",
        "Fwd: [VOTE] Tide 1.2.0",
        "[DISCUSS][VOTE] Tide 1.2.0",
        "Re: [DISCUSS] Re: [VOTE] Tide 1.2.0",
        "Pumps (was: [VOTE] Tide 1.2.0)",
        "Voting rules",
    ],
)
def test_subjects_of_no_vote(subject):
    assert says(subject) is None


@pytest.mark.parametrize(
    "subject", ["[VOTE] TIP-7: Cancel failed pumps", "[VOTE] TIP-7: Add the state FAILED"]
)
def test_a_topic_may_hold_a_results_words(subject):
    assert says(subject).role == "call"


@pytest.mark.parametrize(
    ("text", "value", "binding"),
    [
        ("+1", 1, None),
        ("+1!", 1, None),
        ("+ 1", 1, None),
        ("+1000", 1, None),
        ("\uff0b1\uff08binding\uff09", 1, True),
        ("*+1* (binding)", 1, True),
        ("+1(binding)", 1, True),
        ("+1 binding", 1, True),
        ("+1, binding.", 1, True),
        ("+1 [IPMC binding]", 1, True),
        ("+1\n(binding)", 1, True),
        ("Binding +1", 1, True),
        ("+1 (binding) 3 of us tried it", 1, True),
        ("+1 (binding):\n1. checked the signatures\n2. built it", 1, True),
        ("+1 (non-binding)", 1, False),
        ("+1 non binding", 1, False),
        ("+1 (no-binding)", 1, False),
        ("+1 (non-biding)", 1, False),
        ("+1 (nb)", 1, False),
        ("A non-binding +1 from me", 1, False),
        ("+1\n\nI know that my vote is not binding.", 1, False),
        ("+1, the Python binding works", 1, None),
        ("+1 (tested the Python binding)", 1, None),
        ("+1 (binding for the PPMC, non-binding for the IPMC)", 1, None),
        ("Thanks for the TIP. +1 (binding) from me.", 1, True),
        ("Thanks Bo, +1", 1, None),
        ("Thanks for the TIP Bo +1 (binding)", 1, True),
        ("LGTM +1", 1, None),
        ("It looks good, so +1.", 1, None),
        ("Otherwise, +1.", 1, None),
        ("Big +1 for this proposal", 1, None),
        ("+1 for the release", 1, None),
        ("+1 to release", 1, None),
        ("+1 for Tide", 1, None),
        ("+1 on 1.2.0", 1, None),
        ("+1 with one nit: the year is old", 1, None),
        ("+1 from my side", 1, None),
        ("I didn't run the tests, but I'm +1", 1, None),
        ("If it is not too late, +1 (binding)", 1, True),
        ("I am also +1 (binding)", 1, True),
        ("My vote: +1", 1, None),
        ("My +1 (binding)", 1, True),
        ("Carrying over my +1 (binding) from the dev list", 1, True),
        ("Checked:\n- signatures\n- the build with JDK 11\n+1 (binding)", 1, True),
        ("I checked the following:\n- hashes\n\n+1 (non-binding)\n\nAnn Lee", 1, False),
        ("[X] +1 Release this\n[ ] -1 Do not", 1, None),
        ("[ ] +1 Release this\n[ x ] -1 Do not (binding)", -1, True),
        ("[+1] Release it", 1, None),
        ("-1 (binding)\n\nIt leaks. I would be +1 if that is mended.", -1, True),
        ("Sorry, -1. The NOTICE is missing.", -1, None),
        ("I have to vote -1 because it leaks", -1, None),
        ("I change my vote from -1 to +1.", 1, None),
        ("I withdraw my -1. +1 now.", 1, None),
        ("+1\n\nIt returns\n-1 when it is dry.", 1, None),
        ("+1 (non\u2013binding)", 1, False),
        ("+1 (non - binding)", 1, False),
        ("+1 (non-blinding)", 1, False),
        ("+1 (bindings)", 1, True),
        ("The pumps look fine to me +1", 1, None),
        ("All dry here: +1\nBo", 1, None),
        ("Ran it on 5 pumps +1 non-binding", 1, False),
        ("+1 on Debian", 1, None),
        ("+1 for GA", 1, None),
        ("+1 (3 pumps tested)", 1, None),
        ("+1 Debian\n+1 Fedora", 1, None),
        ("+1 (binding) and +1 to Bo's idea", 1, True),
        ("Repeating my +1 (binding) from the podling's list", 1, True),
        ("I couldn't make it leak, I'm +1", 1, None),
        ("I have to change my +1 to -1.", -1, None),
        ("I'll -1 this candidate", -1, None),
        ("-1 for the missing NOTICE", -1, None),
        ("-1 (binding)\n\nIt leaks. Happy to change to +1 once it is mended.", -1, True),
        ("[ ] Broken - do not release\n[X] Stable - go ahead and release as 1.2.0", 1, None),
        ("[X] Broken - do not release", -1, None),
        ("My vote is 0", 0, None),
        ("+0", 0, None),
        ("-0 (binding)", 0, True),
        ("0 (non-binding)", 0, False),
        ("-0.5, I do not like it", 0, None),
        ("-1\n\nIt leaks. With the patch, I'm +1.", None, None),
        ("+1 for Tide\n-1 for the release", None, None),
    ],
)
def test_ballots(text, value, binding):
    assert ballot(f"Re: {CALL}", text) == (value, binding)


@pytest.mark.parametrize(
    "text",
    [
        "It works for me.",
        "> +1 (binding)\n\nThank you.",
        FORM,
        "We need one more +1.",
        "We have 2 +1 (binding) so far.",
        "We still need a\n+1 from the PMC.",
        "Can I take that as a +1?",
        "Why the -1?",
        "Please explain your -1 (binding).",
        "That was the reason for my -1.",
        "I would be +1 if the tests passed.",
        "I'll vote +1 once it is mended.",
        "I'll give my +1 once it is mended.",
        "I will cast my +1 later.",
        "I can't give it my +1",
        "Bo voted +1 (binding) on the other list.",
        "We need another binding +1!",
        "A -1 on a release is no veto.",
        "The levels are 1, 0, -1.",
        "It should be x +1",
        "I assume Bo is +1.",
        "Only the PMC can give binding +1.",
        "Actual:\n-1",
        "We have:\n+1 (binding): Bo, Cy\n+1 (non-binding): Di",
        "+1 what Bo said",
        "+1 to what Bo said",
        "+1 for Bo's suggestion",
        "+1 to fixing that in the next release",
        "+1 on adding a test",
        "It returns -1 on error, in pump-1.0-1 at 10:00 UTC+1.",
        "Call me:\n+1 555 010 0000",
        "Status:\n- 1 test fails",
        "Run this:\nls -1",
        "The count is\n0",
        "So far:\n+1 Bo Ek\n+1 Cy Orr",
        "So far:\nBo Ek +1 (binding)\nCy Orr +1 (binding)",
        "The vote passes.\n\n+1 (binding)\nBo Ek\nCy Orr",
    ],
)
def test_no_ballot(text):
    assert ballot(f"Re: {CALL}", text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", None),
        ("+1 = yes\n0 = abstain\n-1 = no", None),
        ("[+1] Release\n[-1] Do not", None),
        ("The podling voted:\n\n+1 (binding)\n- Bo Ek\n- Cy Orr", None),
        ("It has +1 (binding) from Bo Ek.", None),
        ("Here is my +1.", (1, None)),
        ("I'll start with my own +1 (non-binding).", (1, False)),
        ("Starting with my +1", (1, None)),
        ("Consider this my (binding) +1.", (1, True)),
        ("This vote starts with my +1.", (1, None)),
        ("+1 from me.", (1, None)),
        ("+1 (binding)\n\nThanks,\nAnn", (1, True)),
    ],
)
def test_the_openers_own_ballot(text, expected):
    assert ballot(CALL, f"{FORM}\n{text}") == expected


@pytest.mark.parametrize(
    ("text", "outcome", "plus_one"),
    [
        ("The vote passes with 10 +1s (5 binding +1s).", "passed", 10),
        ("This vote passes with 7 +1 votes (3 bindings) and no 0 or -1 votes.", "passed", 7),
        ("The vote has passed with 3 binding +1 and 2 non-binding +1 votes.", "passed", 5),
        ("With three +1 (binding) and two +1 (non-binding), the vote passed.", "passed", 5),
        ("TIP-7 is now accepted with\n+4 binding (A, B, C, D) and\n+2 non-binding.", "passed", 6),
        ("The TIP has been accepted with 3 binding votes and 1 non-binding vote.", "passed", 4),
        (
            "We have unanimously approved this release.\n\n"
            "There are 7 approving votes, 4 of which are binding.",
            "passed",
            7,
        ),
        ('Tide 1.2.0 RC1 has been accepted.\n\n4 "+1" binding votes received', "passed", None),
        (
            "The vote passed.\nBinding votes: +1: 3, 0: 0, -1: 0.\nNon-binding votes: +1: 1, 0: 0",
            "passed",
            4,
        ),
        (
            "The tally:\n+1 binding : 4\n+1 non-binding : 2\n-1 : none\n\nThe RC passes!",
            "passed",
            6,
        ),
        ("The vote passes:\n\n+1 Bo Ek *\n+1 Cy Orr\n+1 Di Fay *", "passed", 3),
        (
            "The vote passes (* = binding)\n+1:\n- Bo Ek (*)\n- Cy Orr\n\n+0: None\n\n-1: None",
            "passed",
            2,
        ),
        ("The vote has passed:\n\n+1 : Bo Ek, Cy Orr,\nDi Fay", "passed", 3),
        ("I would like to announce that the vote passed\nBinding: Bo Ek", "passed", None),
        ("The vote has not passed yet.", None, None),
        ("The vote passes with three binding +1 (A, B, C), one\nnon-binding +1.", "passed", 4),
        ("The vote is now closed and has passed.", "passed", None),
        ("The vote is ***not successful***", "failed", None),
        ("This vote fails. I'll cut RC2.", "failed", None),
        ("The vote did not pass.", "failed", None),
        ("RC1 failed due to the leak.", "failed", None),
        ("The vote is cancelled.", "cancelled", None),
        ("I'm going to cancel this RC and make another.", "cancelled", None),
        ("Good catch, cancelling the vote.", "cancelled", None),
        ("Closing this vote in favor of RC2.", "cancelled", None),
        ("If the vote passes, I will publish it.", None, None),
        ("The vote passes if three of us agree.", None, None),
        ("Has the vote passed?", None, None),
        ("Should we cancel the vote?", None, None),
        ("I will not cancel the vote.", None, None),
        ("The RC passes all my tests, but 1.2.0 fails to build on Windows.", None, None),
        ("The previous vote failed.", None, None),
        ("With fourteen +1s this passes.", "passed", 14),
        ("The vote passed:\n\n+1  8  (6 binding)\n 0  0\n-1  0", "passed", 8),
        ("The vote passed with 3 (+1 binding) votes and 2 (+1 non-binding) votes", "passed", 5),
        (
            "The vote passed. It had 9 binding votes. Of these binding votes, 8 were +1",
            "passed",
            None,
        ),
        ("The vote passed:\n+1 (binding): Bo Ek, Cy Orr\n+1 (non-binding): Di Fay", "passed", 3),
        ("The vote passed:\n+1 (binding): Bo Ek, Cy Orr\n+1 (non-binding): none", "passed", 2),
        ("The vote is closed. We have 3 binding +1s, so I'll publish it.", "passed", None),
        ("Nobody objected, so lazy consensus has been reached.", "passed", None),
        ("The vote has concluded successfully.", "passed", None),
        ("The vote has successfully passed.", "passed", None),
        ("I'm closing this vote. I will continue on the leak.", None, None),
        ("We will abandon RC1.", "cancelled", None),
        ("This vote is being cancelled.", "cancelled", None),
        ("I'll go ahead and cancel this vote.", "cancelled", None),
        ("I don't think we need to cancel the vote.", None, None),
        ("The vote passes with at least 3 binding +1 votes.", None, None),
        ("I'll publish it after the vote passes.", None, None),
        ("The vote on dev@ passed with 3 +1s.", None, None),
        ("For 1.1.0, the vote passed with the same NOTICE.", None, None),
        ("The vote for RC0 was cancelled.", None, None),
        ("The build of RC1 failed, let me look.", None, None),
    ],
)
def test_outcomes(text, outcome, plus_one):
    found = says(f"Re: {CALL}", text)
    assert (found.outcome, found.plus_one, found.casts) == (outcome, plus_one, False)


def test_an_outcome_is_never_computed():
    found = says(f"[RESULT]{CALL}", "There were 5 +1 votes and no -1.")
    assert (found.outcome, found.plus_one) == (None, 5)


@pytest.mark.parametrize("text", ["72 hours have passed.", "The tests passed, but Bo objects."])
def test_other_things_pass_too(text):
    assert says(f"[RESULT]{CALL}", text).outcome is None
    assert says(f"[RESULT]{CALL}", f"{text} It was not approved.").outcome == "failed"


def test_a_result_may_hold_its_writers_ballot():
    assert ballot(f"[RESULT]{CALL}", "Here's my +1 (binding).\n\nThe vote passes.") == (1, True)
    assert ballot(f"[RESULT]{CALL}", "It passes with 3 +1s, including my +1.") is None


def test_a_call_announces_no_outcome():
    assert says(CALL, f"The vote has passed on dev@.\n\n{FORM}").outcome is None


@pytest.mark.parametrize(
    ("subject", "name", "version"),
    [
        ("[ANNOUNCE] Apache Tide 1.2.0 released", "Tide", "1.2.0"),
        ("[ANNOUNCE] Apache Tide 1.2.0", "Tide", "1.2.0"),
        (
            "[ANN] Apache Tide Pump Plugin 3.0.0-alpha-1 Released",
            "Tide Pump Plugin",
            "3.0.0-alpha-1",
        ),
        ("[ANNOUNCE] Release of Tide 2.0 Beta 1", "Tide", "2.0 Beta 1"),
        ("[ANNOUNCE] Apache Tide (incubating) 0.3.0 is now available!", "Tide", "0.3.0"),
        ("[ANNOUNCE] Apache Tide4j 0.3.0-incubating release", "Tide4j", "0.3.0"),
        ("[users@tide] Announcing mod_tide v0.1.2", "mod_tide", "0.1.2"),
        ("[ANN] Apache Tide 9.0.0.M1 available", "Tide", "9.0.0.M1"),
        ("[ANNOUNCE] Apache Tide(incubating) 3.1.0 (LTS) Released", "Tide", "3.1.0"),
        ("[ANN] Apache Tide 11.0.0-M18 (alpha) available", "Tide", "11.0.0-M18"),
        ("[ANN] Apache Tide 9.0.1 (beta) available", "Tide", "9.0.1"),
        ("release 0.5.0 available", None, "0.5.0"),
        ("[VOTE] Release Apache Tide version 1.2.0 (take 2)", "Tide", "1.2.0"),
        ("[VOTE] Tide-1.0.1 Release Candidate 1", "Tide", "1.0.1"),
        ("[VOTE] Release Tide 2.8.0 from 2.8.0rc4", "Tide", "2.8.0"),
        ("[VOTE] Release 1.18.0, release candidate #1", None, "1.18.0"),
        ("[VOTE] 3.7.0 RC4", None, "3.7.0"),
    ],
)
def test_releases(subject, name, version):
    [found] = extract_releases(record(subject))
    assert found[:3] == (name, version, "[VOTE]" not in subject)


def test_two_versions_in_one_announcement():
    found = extract_releases(record("[ANN] Tide 2.1.0 and 1.9.4 available"))
    assert [each.version for each in found] == ["2.1.0", "1.9.4"]


@pytest.mark.parametrize(
    "subject",
    [
        "Re: [ANNOUNCE] Apache Tide 1.2.0 released",
        "Tide 1.2.0",
        "Tide 1.2.0 release plan",
        "Is Tide 1.2.0 released?",
        "Tide 1.2.0 out of memory",
        "When will Tide 1.2.0 be released",
        "Tide 1.2.0 RC1 available for testing",
        "[ANNOUNCE] Tide 1.2 feature freeze",
        "[ANNOUNCE] End of life for Tide 1.2",
        "[ANNOUNCE] Code freeze for 1.2",
        "[ANNOUNCE] Dropping support for Java 1.7",
        "[ANNOUNCE] Community update 2020.12",
        "[VOTE] Drop Python 3.7",
        "[VOTE] Require Maven 3.6",
        "[VOTE] Tide 2.0 release plan",
    ],
)
def test_no_release(subject):
    assert not list(extract_releases(record(subject)))
