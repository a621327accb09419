"""Which wordings announce an appointment. All the mail is invented."""

import time

import pytest

import asfmail
from tests.facts.appointment_wordings import FALSE, TRUE
from tests.making import other, rows


def found(subject, text):
    mail = other(0, subject=subject, body=text, list_address="dev@tide.apache.org")
    return set(rows(asfmail.load([mail]), "appointments", "role", "name"))


def fields(line):
    return [each.strip().replace("~", "\n") for each in line.split("|")]


@pytest.mark.parametrize("line", TRUE.strip().splitlines())
def test_an_announcement_gives_its_people(line):
    subject, text, appointments = fields(line)
    groups = (each.split(" ", 1) for each in appointments.split("; "))
    assert found(subject, text) == {
        (role, name)
        for roles, names in groups
        for role in roles.split("+")
        for name in names.split(", ")
    }


@pytest.mark.parametrize("line", FALSE.strip().splitlines())
def test_other_mail_gives_nobody(line):
    assert found(*fields(line)) == set()


@pytest.mark.parametrize("piece", ["Ann, ", "new ", "(", "- Ann Lee\n", "welcome Ann ", "the PMC "])
def test_repetitive_text_is_read_quickly(piece):
    start = time.process_time()
    found("New committers", (piece * 120 + ". ") * 500)
    assert time.process_time() - start < 5
