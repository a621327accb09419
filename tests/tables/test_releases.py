"""The table `releases`: whose a release is, and which mails are about one. All mail is invented."""

import pytest
from attrs import evolve

import asfmail
from asfmail.facts.releases import parse_release_subject
from asfmail.tables.releases.products import normalize_version
from asfmail.tables.releases.table import RELEASES
from asfmail.tables.roster import ROSTER, RosterProject
from tests.tables.test_votes import DEV, GENERAL, call, mail, reply, result, table

ANNOUNCE, DAY = "announce@apache.org", 24


def passed(hour, title, **more):
    subject = f"[VOTE] Release {title}"
    return [call(hour, subject, **more), result(hour + 72, subject, answers=hour, **more)]


def announced(hour, title, name="Ann Lee", **more):
    return mail(hour, name, f"[ANNOUNCE] {title}", "Enjoy", **more)


def unlisted(mails):
    return [evolve(each, mail=evolve(each.mail, list_address=None)) for each in mails]


def owners(mails):
    return table(mails, "releases", "name", "own")


@pytest.mark.parametrize(
    ("name", "address", "is_own"),
    [
        ("Apache Tide", DEV, True),
        ("Tide Pump Plugin", DEV, True),
        ("TideUnit", DEV, True),
        ("tide-gauge", "users@tide.incubator.apache.org", True),
        ("Tide", "tide-dev@incubator.apache.org", True),
        ("Tide", "tide-dev@ocean.apache.org", True),
        ("Tide", "tide-users@example.org", True),
        ("Jakarta Tide", "tide-dev@jakarta.apache.org", True),
        ("Apache Spring Tide", "dev@springtide.apache.org", True),
        ("Apache Ivy", "dev@ant.apache.org", True),
        ("HttpClient", "dev@hc.apache.org", True),
        ("Apache HTTP Server", "users@httpd.apache.org", True),
        ("", DEV, True),
        ("Apache Heron", ANNOUNCE, True),
        ("Apache Heron", GENERAL, True),
        ("Apache Heron", DEV, False),
        ("Tidewater", DEV, False),
        ("Pumps for Apache Tide", DEV, False),
        ("Exec Tide Plugin", DEV, False),
        ("OpenJDK", DEV, False),
        ("Jakarta Heron", "tide-dev@jakarta.apache.org", False),
    ],
)
def test_a_name_and_its_list(name, address, is_own):
    mails = [announced(0, f"{name} 1.2.0 released", to=address)]
    assert table(mails, "releases", "own") == [(is_own,)]


def test_a_product_whose_vote_ran_on_the_list_is_own_in_every_version():
    mails = [announced(0, "Apache Ebb 1.0"), *passed(1, "Apache Ebb 1.1")]
    assert owners(mails) == [("Ebb", True)] * 2


def test_a_product_whose_tracker_writes_to_the_list_is_own():
    issue = mail(0, "Bo Ek (JIRA)", "[jira] [Created] (EBB-1) A leak", "", From="jira@apache.org")
    assert owners([issue, announced(1, "Apache Ebb 1.0")]) == [("Ebb", True)]


def test_a_release_manager_may_announce_another_projects_release():
    mails = [*passed(0, "Apache Tide 1.0"), announced(80, "Apache Heron 1.0")]
    assert owners(mails) == [("Tide", True), ("Heron", False)]


@pytest.mark.parametrize(
    ("title", "sender", "is_own"),
    [
        ("Tide Pad", "Zed Orr", False),
        ("Apache Tide Pad", "Zed Orr", True),
        ("Tide Pad", "Ann Lee", True),
    ],
)
def test_an_outsiders_add_on_borrows_the_name(title, sender, is_own):
    mails = [*passed(0, "Apache Tide 1.0"), announced(80, f"{title} 0.3", sender)]
    assert owners(mails) == [("Tide", True), ("Tide Pad", is_own)]


@pytest.mark.parametrize("shared", [ANNOUNCE, GENERAL])
def test_a_shared_list_beside_a_projects_list(shared):
    mails = [
        *passed(0, "Apache Tide 1.0"),
        announced(80, "Apache Tide 1.0", to=shared),
        *passed(100, "Apache Heron 1.0", to=shared),
    ]
    assert owners(mails) == [("Tide", True), ("Heron", False)]


def test_an_archive_of_two_projects():
    mails = [
        announced(0, "Apache Ebb Client 1.0"),
        announced(1, "Apache Ebb Client 1.0", to="dev@ebb.apache.org"),
        announced(2, "Apache Tide Client 1.0"),
    ]
    assert owners(mails) == [("Ebb Client", True), ("Tide Client", True)]


def test_mail_without_a_list():
    heron = announced(80, "Apache Heron 3.0")
    assert owners(unlisted([heron])) == [("Heron", True)]
    mails = [*passed(0, "Apache Tide 1.0"), heron, announced(81, "1.0 released")]
    assert owners(unlisted(mails)) == [("Heron", False), ("Tide", True)]


def test_only_own_releases_are_counted():
    archive = asfmail.load([announced(0, "Tide 1.0"), announced(1, "Heron 3.0")], progress=False)
    assert [each.name for each in archive.report("2024-03").releases.entries] == ["Tide 1.0"]


@pytest.mark.parametrize(
    ("voted", "title", "version"),
    [
        ("Apache Tide 1.2.0 (RC2)", "Tide 1.2!", "1.2.0"),
        ("Tide 1.2", "Apache Tide 1.2.0", "1.2.0"),
        ("tide-gauge 2.0.0b1", "Apache Tide Gauge 2.0 Beta 1", "2.0.0b1"),
        ("Gauge 1.2", "Apache Tide Gauge 1.2", "1.2"),
        ("Tide Gauge 1.2", "Gauge 1.2", "1.2"),
        ("tide-core 1.2", "Apache Tide 1.2", "1.2"),
        ("Tide 4.0.0-preview1 (RC3)", "Tide 4.0.0-preview1", "4.0.0-preview1"),
        ("Tide 3.0.0-preview (RC2)", "Preview release of Tide 3.0", "3.0.0-preview"),
        ("Tide 2.0.0-rc3", "Tide 2.0.0", "2.0.0"),
        ("Tide 2.0.0-rc3", "Tide 2.0.0-rc3", "2.0.0-rc3"),
        ("Tide 2.0.0.RC1 (RC2)", "Tide 2.0.0.RC1 released", "2.0.0.RC1"),
        ("Apache Tide Parent version 17", "Apache Tide Parent 17 Released", "17"),
    ],
)
def test_a_vote_and_its_announcements_are_one_release(voted, title, version):
    mails = [*passed(0, voted), announced(80, title), announced(90, title, "Bo Ek")]
    assert table(mails, "releases", "version", "vote", "announcement", "own") == [
        (version, 0, 80, True)
    ]


@pytest.mark.parametrize(
    "other",
    [
        announced(80, "Apache Tide Pump 1.2"),
        announced(80, "Apache Tide 1.2", "Bo Ek"),
        announced(40 * DAY, "Apache Tide 1.2"),
        announced(80, "Apache Tide Gauge 1.2.1"),
    ],
)
def test_another_product_or_version_stays_apart(other):
    assert len(owners([*passed(0, "Apache Tide Gauge 1.2"), other])) == 2


def test_versions_that_differ():
    versions = ["1.1", "1.10", "1.0.1", "10.0", "1.0", "1.0-beta", "1.0-beta1", "1.0a1", "0.1"]
    assert len({*map(normalize_version, versions)}) == len(versions)


def test_candidates_that_are_published_and_then_their_release():
    mails = [
        *passed(0, "Tide 2.0.0-rc3"),
        announced(80, "Tide 2.0.0-rc3 released"),
        *passed(100, "Tide 2.0.0-rc4"),
    ]
    candidates = [("2.0.0-rc3", 0), ("2.0.0-rc4", 100)]
    assert table(mails[:-1], "releases", "version", "vote") == candidates[:1]
    assert table(mails, "releases", "version", "vote") == candidates
    mails += passed(200, "Tide 2.0.0 (RC1)")
    assert table(mails, "releases", "version", "vote") == [*candidates, ("2.0.0", 200)]


@pytest.mark.parametrize(
    "mails",
    [
        [announced(0, "Tide 2.0.0-rc1 is available")],
        [announced(0, "Tide 2.0.0, release candidate #1")],
        [announced(0, "Tide 2.0.0 RC1 released"), call(1, "[VOTE] Release Tide 2.0.0 RC1")],
        [*passed(0, "Tide 2.0.0 RC1"), call(100, "[VOTE] Release Tide 2.0.0 RC2")],
    ],
)
def test_a_candidate_under_test_is_no_release(mails):
    assert owners(mails) == []


def test_a_vote_after_the_announcement_does_not_move_a_release():
    mails = [*passed(0, "Tide 1.0"), announced(80, "Tide 1.0")]
    expected = table(mails, "releases", "vote", "approved")
    assert table(mails + passed(40 * DAY, "Tide 1.0"), "releases", "vote", "approved") == expected


@pytest.mark.parametrize(
    ("title", "address"),
    [("Tide 0.9.0-incubating", DEV), ("Tide 0.9.0", "dev@tide.incubator.apache.org")],
)
def test_a_podling_needs_the_incubators_vote(title, address):
    own = passed(0, title, to=address)
    assert owners(own) == []
    assert table(own + passed(100, title, to=GENERAL), "releases", "vote", "own") == [(100, True)]


@pytest.mark.parametrize(("left", "rows"), [(None, 0), ("2024-06", 0), ("2024-01", 1)])
def test_the_roster_shows_a_podling(left, rows):
    project = RosterProject("tide", "Apache Tide", incubated="2022-05", left_incubator=left)
    archive = asfmail.load(passed(0, "Tide 0.9.0"), progress=False)
    tables = evolve(archive._tables, settings={ROSTER: {"tide": project.to_json()}})
    assert len(tables.to_arrow(RELEASES)) == rows


def test_a_stray_reply_to_another_projects_vote_makes_nothing_own():
    stray = reply(0, "Bo Ek", "Does it work here?", "[VOTE] Release Apache Heron 3.0", None)
    assert owners([stray, announced(80, "Apache Heron 3.0")]) == [("Heron", False)]


@pytest.mark.parametrize(
    "subject",
    [
        "[VOTE] Release Apache Tide in 2 weeks",
        "[VOTE] Release Apache Tide every 3 months",
        "[VOTE] Apache Tide 3 release plan",
        "[VOTE] Release Apache Tide 1.x",
        "[ANNOUNCE] Apache Tide Summit 2024 videos released",
        "[ANNOUNCE] Release candidate Tide 1.2.0",
    ],
)
def test_a_number_that_is_no_released_version(subject):
    assert not list(parse_release_subject(subject))


def test_a_subject_of_many_hyphens_is_read_at_once():
    assert not list(parse_release_subject(f"[ANN] {'a-' * 240} 1.2.x"))


@pytest.mark.parametrize(
    ("plan", "versions"),
    [
        ("I will announce it on general@ tomorrow.", ["1.0.1"]),
        ("I will post the news to general@tide.apache.org.", ["1.0.1"]),
        ("Next I'll do a general cleanup.", ["1.0.1"]),
        ("I will announce this and start a vote on general@.", []),
        ("I will take it to the general list.", []),
    ],
)
def test_only_the_incubators_general_list_makes_a_vote_a_podlings(plan, versions):
    subject = "[VOTE] Release Tide 1.0.1"
    closing = mail(72, "Ann Lee", f"[RESULT] {subject}", f"The vote passes. {plan}")
    assert asfmail.load([call(0, subject), closing]).releases.version.tolist() == versions
