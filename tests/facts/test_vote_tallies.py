"""The counts and the voters in a result, and what a subject puts to the vote. All is invented."""

import pytest

from asfmail.facts.votes.subjects import is_release_vote, parse_vote_subject
from tests.facts.test_vote_facts import CALL, ballot, says

THREE = "Bo Ek\nCy Orr\nDi Or"
STARRED = "Bo Ek*\nCy Orr *\nDi Or"


@pytest.mark.parametrize(
    ("text", "total", "binding"),
    [
        ("It passed with 9 +1 votes (5 binding) and 1 -1 vote (0 binding).", 9, 5),
        ("It passed with 9 +1 votes and 1 -1 vote (1 binding).", 9, None),
        ("It passed with 3 binding +1 votes and no -1 votes.", None, 3),
        ("It passed with 3 binding +1s and no non-binding votes.", 3, 3),
        ("It passed with 3 binding and 2 non-binding +1s.", 5, 3),
        ("It passed with 4 PMC +1s.", None, 4),
        ("It passed with 4 PPMC +1s.", 4, None),
        ("It passed with more than 3 binding +1 votes.", None, None),
        ("There are 7 approving votes, 4 of which are binding.", 7, 4),
        ("+1: 3 (binding)\n+1: 2 (non-binding)\n-1: 0", 5, 3),
        ("+1: 3 binding, 2 non-binding\n-1: 0", 5, 3),
        ("Binding votes: 3\nNon-binding votes: 1", 4, 3),
        ("Binding +1s: 3\nNon-binding +1s: 1\nBinding -1s: 0", 4, 3),
        ("There were 9 binding votes.\n\nOf these binding votes, 8 were +1", None, 8),
        ("There were 4 binding votes.\nBinding votes: +1: 3, 0: 1, -1: 0.", None, 3),
        ("Formal votes: +1: 3, 0: 0, -1: 0.\nInformal votes: +1: 1, 0: 0, -1: 0.", 4, None),
        (f"It passed with 2 binding +1 votes.\n\n+1:\n{STARRED}\n\n-1:\n\n0:", 3, 2),
        (f"+1: (3 votes)\n{THREE}\n\n0: (1 vote)\nEd Gil", 3, None),
        (f"+1:\n{THREE}\n0:\nEd Gil\n-1:\nFa Hu", 3, None),
        (f"+1:\n{THREE}\n\nAnn Lee", 3, None),
        (f"+1:\n{THREE}\nThanks,\nAnn", 3, None),
        ("+1:\nBo Ek\nCy Orr\nDi / Example\nEd Gil", None, None),
        (f"+1 (binding):\n{THREE}", None, 3),
        (f"+1 (binding):\n{THREE}\n\n+1 (non-binding):\nEd Gil", 4, 3),
        ("+1:\n\nBo Ek\n \nCy Orr\n\nDi Fay\n\nThanks,\nAnn", 3, None),
        ("+1 Bo Ek\n\n+1 Cy Orr\n\n+1 Di Fay\n\n-1 Ed Gil", 3, None),
        ("Bo Ek +1 (binding)\nCy Orr: +1 (binding)\nDi Fay +1 (non-binding)", 3, 2),
        ("+1 Bo Ek (binding)\n+1 Cy Orr\n+1 Di Fay", 3, None),
        ("+1 : Bo Ek, Cy Orr, Di Fay\n  \nPMC quorum reached", 3, None),
        (
            "+1 : Bo Ekdahl-Lindqvist, Cy Orrington, Di Fayweather, Ed Gilchrist, Fa\nHu, Gil Ito",
            6,
            None,
        ),
        ("+1\n\nAnn Lee", None, None),
        ("It passed with 2 binding +1s, not counting mine.", None, None),
        ("It passed with 2 binding +1 votes in addition to my implicit +1.", None, None),
        ("It passed with 3 binding +1 votes, including my own.", None, 3),
        ("It passed with 2 binding +1s here and 1 carried over from the dev list.", None, None),
        ("RC1 had 1 binding +1. This one passed with 4 binding +1 votes.", None, None),
        ("It passed.\n\n(4) +1 binding\n(1) +1 non-binding\n(0) -1", 5, 4),
        ("It passed.\n\n+1 binding [4]\n+1 non-binding [1]", 5, 4),
        ("It passed.\n\n4 x +1 (binding)\n2 x +1 (non-binding)", 6, 4),
        ("It passed with 4 +1s from the PMC and 3 from the community.", None, 4),
        ("It passed with 2 +1s from committers and 3 +1s from PMC members.", None, 3),
        ("It passed with 5 +1 votes from PMC members and contributors.", 5, None),
        ("It passed with 3 +1 (PMC) and 1 +1 (non-PMC).", 4, 3),
        ("It passed.\n\nBinding votes (4):\n+1 Bo Ek\n+1 Cy Orr\n+1 Di Fay\n-1 Ed Gil", None, 3),
        ("It passed with 3 binding +1 votes and 1 binding -1 vote.", None, 3),
        ("It passed with 2 binding +1 votes, and Bo's late binding +1 makes three.", None, None),
        ("It passed.\n\n[3] +1 Binding\n[2] +1 Non-binding\n[0] -1", 5, 3),
        ("It passed.\n\n[3] +1\n[0] -1", 3, None),
        ("It passed with 2 binding +1 votes plus my own.", None, None),
        ("It passed with my own binding +1 and 2 binding +1 votes from Bo and Cy.", None, None),
        (
            "It passed with 2 binding +1 votes from mentors and 1 binding +1 vote from the IPMC.",
            None,
            None,
        ),
        (
            "It passed with 2 binding +1 votes from mentors and 2 binding +1 votes from the IPMC.",
            None,
            None,
        ),
        ("It passed with 3 binding +1 votes (Bo, Cy and myself).", None, 3),
        ("It passed with 3 +1 PMC votes and 2 +1 community votes.", None, 3),
        ("It passed with 3 +1 votes from PMC members and 2 +1 votes from contributors.", None, 3),
        ("It passed with 5 +1 votes\nPMC members:\nBo Ek", 5, None),
        ("Binding votes (2):\n\nBo Ek\nCy Orr\n\nNon-binding votes (1):\n\nDi Or", 3, 2),
        ("It has the following +1 votes:\n\n- Bo Ek (bek, binding)\n- Di Or (non-binding)", 2, 1),
    ],
)
def test_counts(text, total, binding):
    found = says(f"[RESULT]{CALL}", text)
    assert (found.plus_one, found.binding_plus_one) == (total, binding)


@pytest.mark.parametrize(
    ("text", "binding", "others"),
    [
        (f"+1:\n{STARRED}", "", ""),
        (f"+1:\n{STARRED}\n\n* = binding", "Bo Ek,Cy Orr", "Di Or"),
        (f"(* = binding)\n+1:\n{STARRED}", "Bo Ek,Cy Orr", "Di Or"),
        (f"+1 (* marks a PMC member):\n{STARRED}", "Bo Ek,Cy Orr", "Di Or"),
        (f"+1:\n{STARRED}\n\n(*) binding", "Bo Ek,Cy Orr", "Di Or"),
        (f"+1:\n{STARRED}\n\nBinding votes are marked with *.", "Bo Ek,Cy Orr", "Di Or"),
        (f"+1:\n{STARRED}\n\n* denotes non-binding", "Di Or", "Bo Ek,Cy Orr"),
        (f"+1:\n{THREE}\n\n* = binding", "", ""),
        ("+1:\n* Bo Ek\n* Cy Orr\n\n* = binding", "", ""),
        ("+1:\n- Bo Ek (*)\n- Cy Orr\n\n* = binding", "Bo Ek", "Cy Orr"),
        (f"+1 (2 binding):\n{THREE}", "", ""),
        (f"5 +1 votes, 2 binding:\n{THREE}", "", ""),
        (f"3 +1 votes with 2 binding:\n{THREE}", "", ""),
        ("Binding:\nBo Ek\nCy Orr\n\nNon-binding:\nDi Or", "Bo Ek,Cy Orr", "Di Or"),
        (
            "2 (+1 binding)\n- Bo Ek\n- Cy Orr\n\n1 (+1 non-binding)\n- Di Or",
            "Bo Ek,Cy Orr",
            "Di Or",
        ),
        ("+1 (binding): Bo Ek and Cy Orr\n+1 (non binding): Di Or", "Bo Ek,Cy Orr", "Di Or"),
        ("+1 (binding):\nBo Ek\n\n+1:\nDi Or", "Bo Ek", ""),
        ("+1 (binding):\nBo Ek\n\nAnn Lee", "Bo Ek", ""),
        ("-1 (binding):\n\nAnn", "", ""),
        ('2 "+1" binding votes received:\n- Bo Ek\n- Cy Orr', "Bo Ek,Cy Orr", ""),
        ("2 of them are binding:\n* Bo Ek (binding)\n* Di Or (non-binding)", "Bo Ek", "Di Or"),
        ("With 2 binding +1 (Bo, Cy) and 1 non-binding vote from Di Or.", "Bo,Cy", "Di Or"),
        (
            "The binding votes were cast as follows:\n\n+1 bek (binding)\n0 cy (binding)",
            "bek,cy",
            "",
        ),
        ("Binding votes:\n+1 Bo Ek\n\nThe rest of us:\n+1 Di Or", "Bo Ek", ""),
    ],
)
def test_voters(text, binding, others):
    found = says(f"[RESULT]{CALL}", text)
    listed = found.binding_voters, found.non_binding_voters
    assert [each.replace("\n", ",") for each in listed] == [binding, others]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("I ran the tests, so I'll throw in a +1 too.", 1),
        ("Ending this one with my own +1 :)", 1),
        ("I'll lead with a +1.", 1),
        ("Let me put in my +1 as well.", 1),
        ("I guess I'll add a +0 here.", 0),
        ("I'm going to -1 this because it leaks.", -1),
        ("I'm going to +1 this once it builds.", None),
        ("If it builds, I'll throw in a +1.", None),
        ("Please throw in a +1.", None),
        ("I'll add a +1 to the counter.", None),
        ("Those of you who voted\n+1 on this release should test again.", None),
        ("+1 on Bo's comments, non-binding of course", None),
        ("0 (zero) Tests failed", None),
    ],
)
def test_a_ballot_in_a_sentence(text, value):
    found = ballot(f"Re: {CALL}", text)
    assert (found and found[0]) == value


@pytest.mark.parametrize(
    "title",
    [
        "Release Apache Tide 1.2.0",
        "Release the Tide parent POM",
        "Release Apache Tide Upgrade Plugin version 7",
        "[Rust] Release Tide Pump",
        "[Rust] Release Tide Upgrade Plugin",
        "Apache Tide 1.2.0",
        "Tide 1.2.0 (second attempt)",
        "1.2.0 RC0",
        "Tide-1.0.1 Release Candidate 1",
        "2.0 beta2 release",
        "Tide 2.4.1 as GA",
        "Tide Providers prepared on March 3 release",
        "Publish Tide 1.2.0",
    ],
)
def test_a_release_vote(title):
    assert is_release_vote(parse_vote_subject(f"[VOTE] {title}").title)


@pytest.mark.parametrize(
    "title",
    [
        "Graduation of Apache Tide",
        "Bo Ek as committer",
        "TIP-12: Release pumps early",
        "Require Maven 3.6",
        "Upgrade to Jetty 9.4",
        "Drop Java 8 in the next release",
        "Java 17 for Tide 2.0",
        "Release plan for 2.0",
        "Adopt a release policy",
        "End of life for Tide 1.2",
        "Accept Tide into the Incubator",
        "New logo",
    ],
)
def test_a_vote_on_something_else(title):
    assert not is_release_vote(parse_vote_subject(f"[VOTE] {title}").title)
