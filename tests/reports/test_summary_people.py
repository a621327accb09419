"""Who counts as active. The people and their mail are invented."""

from pathlib import Path

import pytest
from attrs import evolve

from asfmail import AsfMailWarning, load
from tests.making import commit, other, push

FORMAT_1 = Path(__file__).parents[1] / "storage" / "export-v1"


def says(when, person, subject, text=""):
    return evolve(other(when, person, subject=subject), text=text)


@pytest.mark.parametrize(
    ("subject", "text", "counts"),
    [
        ("unsubscribe", "", False),
        ("[users@otter] SUBSCRIBE", "Hello, I am new here.", False),
        ("Re: [VOTE] Otter 1.0", "Unsubscribe\n\nBo", False),
        (None, "Please unsubscribe me from this mailing list. Thanks!", False),
        ("Please remove me from the list", "", False),
        ("Re: unsubscribe", "Write to dev-unsubscribe@otter.apache.org instead.", True),
        ("Subscribe to a topic fails", "", True),
        ("Re: Which call blocks?", "subscribe() does, until the broker answers.", True),
        ("unsubscribe", "The call of this name leaks a socket. " * 9, True),
    ],
)
def test_asking_to_join_or_leave_is_no_contribution(subject, text, counts):
    archive = load([other(0), says(1, "Bo Chan", subject, text)])
    figures = archive.summary().current
    assert ("Bo Chan" in figures.active_people, figures.written_by_people) == (counts, 1 + counts)
    assert archive.messages.person_id.notna().all()


def test_who_only_subscribed_before_is_there_for_the_first_time():
    mails = [other(0), says(0, "Bo Chan", "subscribe"), says(40, "Bo Chan", "A leak")]
    figures = load([*mails, says(40, "Ann Lee", "unsubscribe")]).summary(since="2024-02").current
    assert (figures.active_people, figures.first_time_people) == ({"Bo Chan": 1}, ("Bo Chan",))


def test_a_machines_commit_counts_and_its_author_does_not():
    pushed = push(0, commit(), commit(id="f" * 40, author="dependabot[bot]"))
    figures = load([pushed]).summary().current
    assert (figures.commits, figures.commit_authors) == (2, {"Bo Chan": 1})
    assert figures.active_people == {"Bo Chan": 1, "cdiaz": 1}


def test_an_alias_of_nobody_warns_the_caller():
    with pytest.warns(AsfMailWarning, match="no identity matches 'alee'$") as caught:
        load([other(0)]).summary(aliases={"alee": "Ann Lee", "Ann Lee": "Ann Lee"})
    assert caught[0].filename == __file__


def test_an_export_of_format_1_counts_printed_names():
    archive = load(FORMAT_1)
    people = archive.summary().current.active_people
    first, second, *_ = people
    merged = archive.summary(aliases={second: first}).current.active_people
    assert (merged[first], second in merged) == (people[first] + people[second], False)
