"""Which identities are one person. The people and their mail are invented."""

import random

import pytest
from attrs import evolve

from asfmail import BugzillaNotification, load
from tests.making import (
    activity,
    comment,
    commit,
    commit_bot,
    day,
    github,
    github_bot,
    mail,
    push,
    rows,
)
from tests.tables.people.mails import LIST, pull, who, wrote

ANN = "Ann Lee <ann@example.org>"


def on_github(login):
    return github(0, activity(user=login))


@pytest.mark.parametrize(
    ("senders", "people"),
    [
        ([ANN, "annie <Ann@Example.org.INVALID>", "ann@example.org"], "aaa"),
        ([ANN, '"Lee, Änn" <alee@example.com>', "Anne Lee <al@example.net>"], "aab"),
        (["Alex <a@example.org>", "Alex <a@example.com>", "Alex <a@example.org>"], "aba"),
        (["Ann Lee <an...@example.org>", "Andy Roy <an...@example.org>", ANN], "aba"),
        (["an...@example.org", "an...@example.org"], "ab"),
        ([f"Ann Lee via dev <{LIST}>", f"Bo Chan via dev <{LIST}>", ANN], "aba"),
        ([ANN, "Ann B. Lee <b@example.com>"], "aa"),
        ([ANN, "Ann B. Lee <b@example.com>", "Ann C. Lee <c@example.com>"], "abc"),
        ([ANN, "Ann B. Lee <b@example.com>", "Ann Clare Lee <c@example.com>"], "abc"),
        ([ANN, "LEE Ann <a@example.com>", "ANN Lee <b@example.com>"], "aaa"),
        (["Yang Li <a@example.org>", "Li Yang <b@example.org>", "YANG Li <c@example.org>"], "aba"),
        (["Alex K <a@example.org>", "Alex K. <a@example.com>"], "ab"),
        (["Alex K <a@example.org>", "Alex K. <a...@example.org>"], "aa"),
        ([ANN, "Bo Ek <bo@example.org>", "Ann Lee <x@a.org>", "Bo Ek <x@a.org>"], "abab"),
        (["Ann Lee <alee@apache.org>", "Ann Lee <annl@apache.org>", ANN], "abc"),
        ([ANN, "Mei Wong <ann@example.org>"], "aa"),
        ([ANN, "Mei Wong <ann@example.org>", "Bo Chan <ann@example.org>"], "abc"),
        (["Ann Lee <info@example.org>", "Bo Chan <info@example.org>"], "ab"),
        (["Apache Jenkins Server <jenkins@builds.apache.org>", ANN], "-a"),
    ],
)
def test_senders(senders, people):
    assert who(*map(wrote, senders)) == people


@pytest.mark.parametrize("header", ["Cc", "Reply-To"])
def test_a_relayed_writer_has_the_address_that_bears_the_name(header):
    headers = f"{header}: Bo Chan <bo@example.org>, Alex <alex@example.org>, Alex <{LIST}>\n"
    relayed = wrote(f"Alex via dev <{LIST}>", headers=headers)
    others = ["Alex Kim <alex@example.org>", "Bo Chan <bo@example.org>", "Alex <a@example.com>"]
    assert who(relayed, *map(wrote, others)) == "aabc"


def test_trackers():
    body = "https://bz.example.org/1\n\nannie <ann@example.org> changed:\n"
    bug = BugzillaNotification(mail=mail(0, body=body), actor="annie", person="annie")
    by_address = comment(0, actor="ann@example.org")
    assert who(wrote(ANN), comment(0), bug, by_address, comment(0, actor="annie")) == "aaaab"


def test_equal_logins_join_only_through_an_apache_address():
    alike = on_github("CDiaz"), comment(0, actor="cdiaz"), push(0), wrote("cdiaz <cdiaz@a.org>")
    assert who(*alike) == "abcd"
    assert who(*alike, wrote("Cy Diaz <cdiaz@apache.org>")) == "abaca"


def test_a_committer_with_another_login_does_not_get_the_one_like_their_id():
    own = pull("cydiaz", "Cy Diaz <cdiaz@apache.org>")
    assert who(own, wrote("Cy Diaz <cdiaz@apache.org>"), on_github("cdiaz")) == "aab"


def test_a_bot_relays_the_identity_of_the_service():
    relayed = github_bot(0, activity(user="BChan")), commit_bot(0, commit(author="Ann Lee"))
    assert who(on_github("bchan"), wrote(ANN), *relayed) == "abab"


def test_a_noreply_address_joins_the_author_and_not_the_pusher():
    pushed = push(0, commit(author="Ann Lee", author_address="7+Kit@users.noreply.github.com"))
    assert who(wrote(ANN), on_github("kit"), pushed) == "aab"


@pytest.mark.parametrize(
    ("pulls", "people"),
    [
        ([pull("kit", ANN, ANN)], "aa"),
        ([pull("kit", ANN, "Bo Chan <bo@example.org>")], "ab"),
        ([pull("alee7", ANN, "Bo Chan <bo@example.org>")], "aa"),
        ([pull("kit", ANN, fork="apache")], "ab"),
        ([pull("kit", *[ANN] * 30)], "ab"),
        ([pull("kit", ANN), pull("kit", "Bo Chan <bo@example.org>")], "abb"),
        ([pull("kit", ANN), pull("pup", ANN)], "abc"),
        ([pull("kit", ANN), pull("annlee", ANN)], "aba"),
        ([pull("kit", description=f"commit {'b' * 40}\n    Author: {ANN}")], "ab"),
    ],
)
def test_a_pull_requests_own_commits(pulls, people):
    assert who(wrote(ANN), *pulls) == people


def test_the_row():
    pushed = push(5, commit(author="ann lee", author_address="alee@apache.org"))
    records = [wrote('"Lee, Ann" <Ann@example.org>', 1), wrote(ANN, 2), wrote(ANN, 3), pushed]
    archive = load([*records, pull("alee", "Di Roy <di@example.org>", fork="apache")])
    ann, pusher = archive.to_arrow("people").to_pylist()
    assert ann == {
        "person_id": rows(archive, "commits", "person_id")[0],
        "name": "Ann Lee",
        "names": ["Ann Lee", "Lee, Ann", "alee", "ann lee"],
        "addresses": ["alee@apache.org", "ann@example.org"],
        "logins": ["github:alee"],
        "evidence": ["address: ann@example.org", "apache.org address: alee", "name: ann lee"],
        "first_seen": day(0),
        "last_seen": day(5),
        "mails": 4,
        "list_commands": [],
    }
    assert (pusher["logins"], pusher["evidence"], pusher["mails"]) == (["git:cdiaz"], [], 1)


def test_namesakes_stay_two_in_the_summary():
    senders = ["Alex <a@example.org>", "Alex <a@example.com>", "Alex <a@example.com>"]
    archive = load([wrote(sender, when) for when, sender in enumerate(senders)])
    assert archive.summary().current.active_people == {"Alex (2)": 2, "Alex": 1}
    named = archive.summary(aliases={"Alex (2)": "Alex Kim"})
    assert named.current.active_people == {"Alex Kim": 2, "Alex": 1}


def test_an_id_outlasts_later_mail():
    early = [wrote("annie <ann@example.org>"), wrote("Alex <z@example.org>"), on_github("bchan")]
    later = [ANN, "Ann Lee <a@apache.org>", "Alex <a@example.org>", "Bo Chan <bchan@apache.org>"]
    before = rows(load(early), "messages", "id", "person_id")
    after = load([*early, *(wrote(sender, 9) for sender in later)])
    assert rows(after, "messages", "id", "person_id")[:3] == before
    assert len(after.people) == 4


def test_the_order_of_the_mail_changes_nothing():
    chance = random.Random(7)
    names = ["Ann Lee", "Ann B. Lee", "Bo Chan", "Di Roy", "Alex", "kit"]
    users = ["ann", "bo", "kit", "info"]
    domains = ["example.org", "example.com", "apache.org", "users.noreply.github.com"]

    def sender():
        return f"{chance.choice(names)} <{chance.choice(users)}@{chance.choice(domains)}>"

    records = [wrote(sender(), chance.randrange(3)) for _ in range(20)]
    records += [pull(user, sender()) for user in users]
    records += [evolve(each, mail=evolve(each.mail, date=None)) for each in records[:3]]
    people = load(records).to_arrow("people")
    chance.shuffle(records)
    assert load(records).to_arrow("people").equals(people)
    assert sum(people["mails"].to_pylist()) == len(load(records).messages)
    assert len(set(people["person_id"].to_pylist())) == len(people) > 1
