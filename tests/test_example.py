"""The files in examples/ are what tools/example writes, and they tell one story."""

from pathlib import Path

import pytest

import asfmail
from tools.example.mailboxes import mailboxes
from tools.example.story import PEOPLE

FILES = sorted((Path(__file__).parents[1] / "examples").glob("*.mbox"))


@pytest.fixture(scope="module")
def archive():
    return asfmail.load(FILES)


def test_the_files_are_what_the_generator_writes():
    generated = [file for file in FILES if file.name != "orchard-2024-03.mbox"]
    assert {file.name: file.read_bytes() for file in generated} == mailboxes()


def test_each_mail_is_read_once_and_without_a_warning(archive):
    messages = archive.messages
    assert len(messages) == sum(file.read_bytes().count(b"\nList-Id: ") for file in FILES)
    assert [code for codes in messages.warnings for code in codes] == []


def test_issues_are_created_in_the_order_of_their_keys(archive):
    keys = archive.issues.sort_values("created").key
    assert list(keys) == [f"ORCHARD-{number}" for number in range(58, 110)]
    assert archive.issues.complete.all()


def test_pull_requests_are_opened_in_the_order_of_their_numbers(archive):
    numbers = list(archive.pull_requests.sort_values("opened").number)
    assert numbers == [*range(numbers[0], 44), 46, 47, 48]  # 44 is an issue, 45 a discussion
    assert numbers[0] > 0


def test_each_person_is_known_by_name(archive):
    assert sorted(archive.people.name) == sorted(
        person.name for person in PEOPLE.values() if not person.is_bot
    )


def test_the_report_shows_what_the_story_plants(archive):
    report = archive.report().to_markdown()
    planted = [
        "January to March 2024",
        "Orchard 1.3.2",
        "too few binding +1 for a release so far",
        "Orchard Sprint 5",
        "Hanne Russetvale",  # returns
        "Accept a comma in typed weights",  # an unanswered pull request
        "Has anyone connected a grading machine?",
        "ORCHARD-70",  # stale
        "ORCHARD-92",  # reopened
        "Orchard-nightly",
    ]
    assert [text for text in planted if text not in report] == []
