"""A podling's addresses and the one after graduation are one list. All mail here is invented."""

import io

import pytest

import asfmail
from asfmail.utils.list_addresses import canonicalize_list
from tests.plain_mail import mbox, message
from tests.reporting import daily, report

GRADUATED = "dev@otter.apache.org"
PODLING = "dev@otter.incubator.apache.org"
EARLY = "otter-dev@incubator.apache.org"
OTHERS = ["general@incubator.apache.org", "user@otter.incubator.apache.org", "dev@tide.apache.org"]


def on_lists(*addresses):
    return mbox(
        *(
            message(List_Post=f"<mailto:{address}>", Message_ID=f"<{number}@example.org>")
            for number, address in enumerate(addresses)
        )
    )


@pytest.mark.parametrize(
    ("address", "canonical"),
    [
        (PODLING.upper(), GRADUATED),
        (EARLY, GRADUATED),
        ("otter-db-dev@incubator.apache.org", "dev@otter-db.apache.org"),
        ("otter-users-de@incubator.apache.org", "users-de@otter.apache.org"),
        ("user-zh@otter.incubator.apache.org", "user-zh@otter.apache.org"),
    ],
)
def test_a_podling_s_address_gives_the_one_after_graduation(address, canonical):
    assert canonicalize_list(address) == canonical


@pytest.mark.parametrize(
    "address",
    [
        GRADUATED,
        "general@incubator.apache.org",
        "otter-dev@ocean.apache.org",
        "dev@otter.incubator.example.org",
        "otter-@incubator.apache.org",
        "otter-dev",
        "",
    ],
)
def test_any_other_address_stands_for_itself(address):
    assert canonicalize_list(address) == address


@pytest.mark.parametrize(
    ("wanted", "kept"),
    [
        (GRADUATED, [GRADUATED, PODLING, EARLY]),
        (PODLING, [GRADUATED, PODLING, EARLY]),
        (EARLY, [GRADUATED, PODLING, EARLY]),
        ("dev", [GRADUATED, PODLING, EARLY, OTHERS[2]]),
        ("otter-dev", [EARLY]),
        ("general@incubator.apache.org", OTHERS[:1]),
        ("dev@incubator.apache.org", []),
    ],
)
def test_a_filter_keeps_a_list_under_each_address_and_changes_none(wanted, kept):
    data = on_lists(GRADUATED, PODLING, EARLY, *OTHERS)
    assert [each.mail.list_address for each in asfmail.read(io.BytesIO(data), lists=wanted)] == kept


def test_the_filter_of_an_export_does_too(tmp_path):
    export = asfmail.export(io.BytesIO(on_lists(PODLING, EARLY, *OTHERS)), to=tmp_path / "export")
    lists = asfmail.load(export, lists=GRADUATED).to_arrow("messages")["lists"]
    assert sorted(lists.to_pylist()) == [[PODLING], [EARLY]]


def graduating():
    return (
        daily("01-01", "01-31", list_address=EARLY),
        daily("02-01", "02-29", list_address=PODLING),
        daily("03-01", "03-31", list_address=GRADUATED),
    )


def test_graduation_leaves_no_hole_in_a_list():
    found = report(*graduating())
    assert [(each.name, each.count) for each in found.lists] == [("otter dev", 91)]
    assert [note for note in found.lacks if "The list" in note] == []
    assert found.project == "Apache Otter"


def test_a_month_is_missing_under_any_address_of_its_list():
    found = report(*graduating(), missing=[(PODLING, "2024-03"), (GRADUATED, "2024-03")])
    assert [note for note in found.lacks if "The list" in note] == [
        "The list otter dev did not download in full for March 2024."
    ]


@pytest.mark.parametrize(
    ("address", "filed"), [(GRADUATED, GRADUATED), (PODLING, GRADUATED), (EARLY, EARLY)]
)
def test_a_link_names_the_list_as_the_archive_files_it(address, filed):
    asked = asfmail.parse(message(List_Post=f"<mailto:{address}>", Message_ID="<1@example.org>"))
    threads = report([asked], daily("03-05", "03-31")).attention.unanswered_threads
    assert threads.entries[0].url.endswith(
        f"/%3C1%40example.org%3E?%3C{filed.replace('@', '.')}%3E"
    )


def test_a_project_whose_domain_is_not_its_name_gets_its_name():
    assert report(daily("01-01", "01-09", list_address="dev@hc.apache.org")).project == (
        "Apache HttpComponents"
    )
