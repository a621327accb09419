"""The table `appointments`: repeats, people and the roster. All the mail is invented."""

from datetime import UTC, date, datetime

import pytest

from asfmail import Address, AsfMailWarning, load
from asfmail.tables.roster import ROSTER, PmcMember, RosterProject
from tests.making import day, other, rows
from tests.storage.test_formats import FORMAT_2

DEV = "dev@tide.apache.org"


def mail(when, subject, writer="Anka Verhoel", to=DEV, body="Welcome!", **fields):
    sender = Address(writer, f"{writer.replace(' ', '.').lower()}@example.org")
    return other(when, writer, subject=subject, body=body, sender=sender, list_address=to, **fields)


def person_of(archive, name):
    return dict(rows(archive, "people", "name", "person_id"))[name]


def with_roster(archive, *members, domain="tide", name="Apache Tide"):
    archive._tables.settings[ROSTER] = {
        domain: RosterProject(domain, name, members=members).to_json()
    }
    return archive


def test_repeats_are_one_row_with_the_first_mail_and_the_full_name():
    archive = load(
        [
            mail(0, "Welcome Edda as a committer"),
            mail(1, "New committer: Edda Quillon", to="user@tide.apache.org"),
            mail(40, "Welcome Edda Quillon as a committer"),
            mail(90, "New PMC member: Edda Quillon"),
        ]
    )
    ids = rows(archive, "messages", "id")
    assert rows(archive, "appointments", "id", "date", "name", "role", "evidence", "lists") == [
        (ids[0], day(0), "Edda Quillon", "committer", "announcement", [DEV]),
        (ids[3], day(90), "Edda Quillon", "pmc", "announcement", [DEV]),
    ]


def test_two_projects_and_two_terms_as_chair_are_two_rows():
    subject = "New PMC chair: Cyra Whitlow"
    mails = [mail(0, subject), mail(1, subject, to="dev@kelp.apache.org"), mail(800, subject)]
    assert rows(load(mails), "appointments", "date") == [day(0), day(1), day(800)]


def test_a_full_name_finds_its_person_without_accents():
    archive = load([mail(0, "Pumps", "Lucja Zmudzka"), mail(1, "New committer: Łucja Żmudzka")])
    assert rows(archive, "appointments", "person_id") == [person_of(archive, "Lucja Zmudzka")]


@pytest.mark.parametrize("writers", [[], ["Edda Quillon"], ["Edda Quillon", "Edda Norrow"]])
def test_a_first_name_needs_exactly_one_writer_in_the_thread(writers):
    subject, id = "Welcome Edda as a committer", "<welcome@example.org>"
    replies = [mail(2, f"Re: {subject}", each, in_reply_to=id) for each in writers]
    archive = load([mail(0, "Pumps", "Edda Farrant"), mail(1, subject, message_id=id), *replies])
    wanted = person_of(archive, "Edda Quillon") if len(writers) == 1 else None
    assert rows(archive, "appointments", "name", "person_id") == [("Edda", wanted)]


@pytest.mark.parametrize(
    "address", ["dev@tide.incubator.apache.org", "tide-dev@ocean.apache.org", None]
)
def test_a_project_is_known_by_any_form_of_its_list(address):
    assert len(load([mail(0, "New Tide committer: Edda Quillon", to=address)]).appointments) == 1


def test_the_roster_tells_a_project_whose_domain_is_not_its_name():
    archive = load([mail(0, "New Ebbflow committer: Edda Quillon")])
    assert len(with_roster(archive, name="Apache Ebbflow").appointments) == 1


def test_the_roster_adds_the_members_whom_no_announcement_gives():
    archive = with_roster(
        load([mail(0, "New PMC members: Dov Marchetti, Tom Ostrander and Cyra Whitlow")]),
        PmcMember("dov", "Dov Marchetti", date(2024, 1, 5)),
        PmcMember("tom", "Thomas Ostrander", date(2024, 2, 1)),
        PmcMember("cyra", "Cyra Whitlow", date(2015, 3, 1)),
        PmcMember("anka", "Anka Verhoel", date(2019, 6, 2)),
        PmcMember("ravi", "Ravi Tessaly", None),
    )
    assert rows(archive, "appointments", "name", "evidence") == [
        ("Cyra Whitlow", "roster"),
        ("Anka Verhoel", "roster"),
        ("Cyra Whitlow", "announcement"),
        ("Dov Marchetti", "announcement"),
        ("Tom Ostrander", "announcement"),
    ]
    anka = None, datetime(2019, 6, 2, tzinfo=UTC), person_of(archive, "Anka Verhoel"), "pmc", [DEV]
    assert rows(archive, "appointments", "id", "date", "person_id", "role", "lists")[1] == anka


def test_an_export_without_the_facts_warns_and_has_the_roster_s_rows():
    member = PmcMember("dov", "Dov Marchetti", date(2024, 1, 5))
    archive = with_roster(load(FORMAT_2), member, domain="orchard")
    with pytest.warns(AsfMailWarning, match="did not store 'appointments'"):
        assert rows(archive, "appointments", "name", "evidence") == [("Dov Marchetti", "roster")]
