"""People's mail and unknown machines'. All names and projects are invented, the bots' aside."""

import base64

import pytest

from asfmail.parsers.common.accounts import person_behind
from tests.parsers.gitbox import parse

LIST = "List-Post: <mailto:dev@tide.apache.org>\n"
ANN = "Ann Lee <ann@example.org>"


@pytest.mark.parametrize(
    ("subject", "tags", "is_reply"),
    [
        ("[RESULT][vote] Release [1.0]", ("RESULT", "VOTE"), False),
        ("[ANN] Tide 1.0", ("ANNOUNCE",), False),
        ("Re: AW: [VOTE] Re: [VOTE] Release", ("VOTE",), True),
        ("[users@tide] RE: [Lazy  consensus] Move", ("LAZY CONSENSUS",), True),
        ("[tide-dev] [1/2] [PATCH] Pump", ("PATCH",), False),
        ("Fwd: Re: [DISCUSS] Pumps", ("DISCUSS",), False),
        ("Reading: [notes]", (), False),
        ("", (), False),
    ],
)
def test_tags_and_replies(subject, tags, is_reply):
    found = parse("Hi", subject, ANN, LIST)
    assert (found.tags, found.is_reply) == (tags, is_reply)


@pytest.mark.parametrize(("replies", "is_reply"), [(0, False), (1, True), (3, True)])
def test_outlooks_thread_index_makes_a_reply(replies, is_reply):
    index = base64.b64encode(bytes(range(1, 23 + 5 * replies))).decode()
    assert parse("Hi", "Pumps", ANN, f"Thread-Index: {index}\n").is_reply == is_reply


def test_in_reply_to_makes_a_reply():
    assert parse("Hi", "Pumps", ANN, "In-Reply-To: <1@example.org>\n").is_reply


@pytest.mark.parametrize(
    ("sender", "actor", "person"),
    [
        ("Ann Lee via dev <dev@tide.apache.org>", "Ann Lee via dev", "Ann Lee"),
        ("\"'Ann Lee' via dev\" <dev@tide.apache.org>", "'Ann Lee' via dev", "Ann Lee"),
        ("via dev <dev@tide.apache.org>", "via dev", None),
        ("Olivia Lee <o@example.org>", "Olivia Lee", "Olivia Lee"),
        ("ann@example.org", "ann@example.org", "ann@example.org"),
        ("Al Jenkins <jenkins@example.org>", "Al Jenkins", "Al Jenkins"),
        ("dev@tide.apache.org", "dev@tide.apache.org", None),
        ("bugzilla@apache.org", "bugzilla@apache.org", None),
        ("Tide Reports <no-reply@example.org>", "Tide Reports", None),
    ],
)
def test_actor_and_person(sender, actor, person):
    found = parse("Hi", "Pumps", sender, LIST)
    assert (found.actor, found.person) == (actor, person)


@pytest.mark.parametrize(
    ("sender", "subject", "person"),
    [
        ("www-data@example.org", "Form", None),
        ("Apache <apache@www.example.org>", "Form", None),
        ("builds <builds@example.org>", "Pumps", None),
        ("commits@otter.apache.org", "Pumps", None),
        ("security@apache.org", "Pumps", None),
        ("Ann Lee <security@apache.org>", "Pumps", "Ann Lee"),
        ("alee@apache.org", "Pumps", "alee@apache.org"),
        ("alee@locus.apache.org", "Pumps", "alee@locus.apache.org"),
        ("apache@example.org", "Pumps", "apache@example.org"),
        ("Apache <apache@example.org>", "AW: Pumps", "Apache"),
        ("hudson@example.org", "Re: Pumps", "hudson@example.org"),
    ],
)
def test_the_account_of_a_service_is_no_person(sender, subject, person):
    assert parse("Hi", subject, sender, LIST).person == person


@pytest.mark.parametrize(("value", "person"), [("auto-replied", None), ("no", "Ann Lee")])
def test_auto_submitted(value, person):
    assert parse("Away", "Pumps", ANN, f"Auto-Submitted: {value}\n").person == person


@pytest.mark.parametrize(
    ("sender", "header", "person"),
    [
        ('"Ann Lee (Code Review)" <do-not-reply@example.org>', "", "Ann Lee"),
        ("Ann Lee via Review Board <noreply@example.org>", "", "Ann Lee"),
        (ANN, "X-ReviewRequest-URL: https://example.org/r/1/\n", "Ann Lee"),
        ('"Jenkins (Code Review)" <gerrit@example.org>', "", None),
    ],
)
def test_a_review_tool_writes_for_a_person(sender, header, person):
    assert (
        parse("Hi", "Pumps", sender, f"{header}Auto-Submitted: auto-generated\n").person == person
    )


@pytest.mark.parametrize(
    "name",
    ["Wei Ci", "wei-ci", "Jan Bot", "Al Jenkins", "al-jenkins", "Kay Hudson", "talbot", "Li Qa"],
)
def test_people(name):
    assert person_behind(name) == name


@pytest.mark.parametrize(
    "name",
    [
        None,
        "",
        "Hudson",
        "Tide QA",
        "TideQA2",
        "ASF GitHub Bot",
        "Tide Jira Bot",
        "tide-bot",
        "tide[bot]",
        "asf-ci",
        "asfgit",
        "git-site-role",
        "hadoop-yetus",
        "Anonymous",
        "jiraposter@reviews.apache.org",
        "Phabricator",
        "Commit Tag Bot",
        "Mesos Reviewbot",
        "Tide CI",
        "karaf-ci",
        "Cloudera Jenkins",
        "TeamCity",
        "boring-cyborg",
        "stale",
    ],
)
def test_machines(name):
    assert person_behind(name) is None
