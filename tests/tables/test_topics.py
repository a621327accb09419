"""The column `threads.topic`. The projects, the people and their mail are invented."""

import pytest

from asfmail import Address, load
from tests.making import other, rows

DEV, USER, TIDE = "dev@otter.apache.org", "user@otter.apache.org", "dev@tide.apache.org"
PODLING, INCUBATOR = "dev@otter.incubator.apache.org", "general@incubator.apache.org"
BO = {"person": "Bo Chan", "sender": Address("Bo Chan", "bo@example.org")}
PASSED = "The vote has passed."


def sent(when, subject, to=DEV, **fields):
    body = "Please vote.\n\n[ ] +1\n[ ] -1" if subject.startswith("[VOTE]") else "Some words."
    body = PASSED if subject.startswith("[RESULT]") else body
    return other(when, subject=subject, list_address=to, body=body, **fields)


def topics(*mails):
    """Return, for each thread in time order, the position of the thread that names its topic."""
    found = rows(load(mails), "threads", "id", "topic")
    assert found == rows(load(mails[::-1]), "threads", "id", "topic")
    ids = [id for id, _ in found]
    return [ids.index(topic) for _, topic in found]


def test_the_discussion_the_vote_and_the_result_are_one_topic():
    assert topics(
        sent(0, "[DISCUSS] Higher dams"),
        sent(1, "[DISCUSS] Lower dams"),
        sent(2, "Re: [DISCUSS] Higher dams", **BO),
        sent(9, "[VOTE] Higher dams"),
        sent(13, "[RESULT][VOTE] Higher dams"),
    ) == [0, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Higher dams?", "[VOTE] Higher dams"),
        ("Higher dams?", "[DISCUSS] Higher dams"),
        ("[PROPOSAL] Higher dams", "[VOTE] Higher dams"),
        ("[DISCUSS] Higher dams (was: Floods)", "[VOTE] Higher dams"),
        ("[DISCUSS] Higher dams", "[VOTE] OTIP: Higher dams"),
        ("[DISCUSS] Should we drop Java 8?", "[VOTE] Dropping Java 8"),
        ("[DISCUSS] Graduating as a TLP", "[VOTE] Graduation of Apache Otter"),
        ("[DISCUSS] 1.2 release", "[VOTE] Release Apache Otter 1.2.0 (RC1)"),
        ("[DISCUSS] OIP-12: Higher dams", "[VOTE] OIP 12"),
        ("[DISCUSS] OIP-12: Higher dams", "[VOTE] OIP-12: Keep the water in"),
        ("[VOTE] Release Otter 1.2.0 RC1", "[VOTE] Release 1.2.0 RC2"),
        ("[VOTE] Higher dams", "[VOTE] Higher dams (second attempt)"),
    ],
)
def test_two_subjects_of_one_proposal(first, second):
    assert topics(sent(0, first), sent(9, second)) == [0, 0]


@pytest.mark.parametrize("tag", ["[DISCUSS]", "[VOTE]"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Release Otter 1.2.0", "Release Otter 1.2.1"),
        ("Release Otter 1.0 beta 2", "Release Otter 2.0 beta 1"),
        ("Release Otter 1.2.0", "Release Otter Pump 1.2.0"),
        ("Release Otter C++ 1.2.0", "Release Otter C# 1.2.0"),
        ("OIP-12: Higher dams", "OIP-13: Higher dams"),
        ("OIP-12: Higher dams, phase 1", "OIP-12: Higher dams, phase 2"),
        ("Merge pull request #3", "Merge pull request #4"),
        ("Cy William as committer", "Cy Williams as committer"),
        ("Add the pump", "Remove the pump"),
        ("Move from Ant to Maven", "Move from Maven to Ant"),
        ("Replace Ant with Maven", "Replace Maven with Ant"),
        ("Pump", "Release Pump"),
        ("New committer", "New committer"),
        ("RFC 2109 cookies", "RFC 2109"),
    ],
)
def test_similar_subjects_of_two_proposals(tag, first, second):
    assert topics(sent(0, f"{tag} {first}"), sent(9, f"[VOTE] {second}")) == [0, 1]


def test_two_authors_who_took_one_number():
    assert topics(
        sent(0, "[DISCUSS] OIP-12: Add pumps"),
        sent(1, "[DISCUSS] OIP-12: Add gauges", **BO),
        sent(9, "[VOTE] OIP-12: Add pumps"),
    ) == [0, 1, 0]


@pytest.mark.parametrize("tag", ["[DISCUSS]", "[VOTE]"])
@pytest.mark.parametrize(
    ("title", "days", "wanted"),
    [("Drop Java 8", 50, 0), ("Drop Java 8", 100, 1), ("Otter 2.0", 100, 0), ("Otter 2.0", 360, 1)],
)
def test_a_long_pause_ends_a_topic(tag, title, days, wanted):
    assert topics(sent(0, f"{tag} {title}"), sent(days, f"[VOTE] {title}")) == [0, wanted]


def test_only_one_projects_lists_share_a_topic():
    assert topics(
        sent(0, "[DISCUSS] Drop Java 8", USER),
        sent(1, "[DISCUSS] Drop Java 8", TIDE),
        sent(8, "[VOTE] Drop Java 8", TIDE),
        sent(9, "[VOTE] Drop Java 8"),
    ) == [0, 1, 1, 0]


def test_a_discussion_on_two_projects_lists_does_not_join_their_votes():
    both = (sent(0, "[DISCUSS] Drop Java 8", to, message_id="<1@x>") for to in (DEV, TIDE))
    votes = sent(8, "[VOTE] Drop Java 8", TIDE), sent(9, "[VOTE] Drop Java 8")
    assert topics(*both, *votes) == [0, 1, 2]


def test_a_podlings_topics_include_the_incubators_votes():
    release = "Release Apache Otter 0.1.0-incubating"
    assert topics(
        sent(0, "[DISCUSS] Otter proposal", INCUBATOR),
        sent(9, "[VOTE] Accept Otter into the Apache Incubator", INCUBATOR),
        sent(20, f"[VOTE] {release} RC1", PODLING),
        sent(24, f"[RESULT][VOTE] {release} RC1", PODLING),
        sent(25, f"[VOTE] {release} RC1", INCUBATOR),
        sent(26, "[VOTE] Release Apache Tide 0.1.0-incubating RC2", INCUBATOR),
        sent(29, f"[RESULT][VOTE] {release} RC1", INCUBATOR),
        sent(70, f"[VOTE] {release} RC2", PODLING),
        sent(80, "[VOTE] Graduation", PODLING),
        sent(84, "[RESULT][VOTE] Graduation", PODLING),
        sent(85, "[VOTE] Graduate Apache Otter as a top-level project", INCUBATOR),
    ) == [0, 0, 2, 2, 2, 5, 2, 2, 8, 8, 8]


@pytest.mark.parametrize("title", ["Release the parent POM", "Release the S3 pump"])
def test_a_subject_that_comes_back_after_its_vote_passed(title):
    steps = (0, "[DISCUSS]"), (3, "[VOTE]"), (7, "[RESULT][VOTE]")
    mails = [sent(start + day, f"{tag} {title}") for start in (0, 20) for day, tag in steps]
    assert topics(*mails) == [0, 0, 0, 3, 3, 3]


def test_a_cancelled_proposal_is_discussed_and_put_to_the_vote_again():
    assert topics(
        sent(0, "[VOTE] Higher dams"),
        sent(1, "[CANCEL][VOTE] Higher dams"),
        sent(20, "[DISCUSS] Higher dams"),
        sent(50, "[VOTE] Higher dams"),
    ) == [0, 0, 0, 0]


def test_a_vote_takes_only_the_latest_of_recurring_discussions():
    reports = [sent(day, "[DISCUSS] Board report") for day in (0, 30, 30.5)]
    assert topics(*reports, sent(35, "[VOTE] Board report")) == [0, 1, 1, 1]


def test_threads_about_no_proposal_stay_apart():
    assert topics(sent(0, "Build fails"), sent(1, "Re: Build fails")) == [0, 1]


def test_a_late_mail_that_names_a_released_version_stays_apart():
    assert topics(
        sent(0, "[VOTE] Release Otter 1.2.0 RC6"),
        sent(4, "[RESULT][VOTE] Release Otter 1.2.0 RC6"),
        sent(15, "Otter 1.2.0", **BO),
        sent(90, "Re: [VOTE] Release Otter 1.2.0 RC4", **BO),
    ) == [0, 0, 2, 3]


def test_a_vote_that_is_called_in_an_older_votes_thread_does_not_join_the_two():
    assert topics(
        sent(0, "[VOTE] Release Otter 1.2.0", message_id="<1@x>"),
        sent(9, "[VOTE] Release Otter 1.3.0", in_reply_to="<1@x>"),
        sent(13, "[RESULT][VOTE] Release Otter 1.3.0"),
    ) == [0, 1]


@pytest.mark.parametrize(("title", "wanted"), [("Build higher dams", 0), ("Lower dams", 1)])
def test_a_vote_that_is_called_in_a_discussion(title, wanted):
    assert topics(
        sent(0, "[DISCUSS] Higher dams", message_id="<1@x>"),
        sent(9, f"[VOTE] {title}", in_reply_to="<1@x>"),
        sent(13, f"[RESULT][VOTE] {title}"),
    ) == [0, wanted]


def test_a_thread_without_a_date_or_a_subject_is_its_own_topic():
    mails = sent(0, "[VOTE] Higher dams"), other(1), sent(None, "[DISCUSS] Higher dams")
    assert topics(*mails) == [0, 1, 2]
