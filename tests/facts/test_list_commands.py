"""Requests to join or leave a list. All mail here is invented."""

import pytest
from attrs import evolve

from asfmail.facts.texts import is_list_command
from tests.making import other

LEGAL = "This message is meant for its addressee alone. " * 9


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Unsubscribe", "unsubscribe"),
        ("Unsubscribe", f"unsubscribe\n\n{LEGAL}"),
        ("send this email to subscribe", ""),
        ("(send this e-mail to unsubscribe)", ""),
        ("Request to unsubscribe", ""),
        ("Subscribe to the Apache Otter users list", ""),
        ("Subscription request for the dev list", "Thanks."),
        ("Please add me to your mailing list", ""),
        ("How do I unsubscribe from this mailing list?", ""),
        ("Re: Dams", "Take me off this list immediately, thank you."),
        ("Re: Dams", "Hi all,\n\nCould you please unsubscribe me@example.org?\n\nBo"),
    ],
)
def test_a_request(subject, text):
    assert is_list_command(evolve(other(0, subject=subject), text=text))


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Please add me to the contributors list", "My JIRA id is bchan."),
        ("Re: Who comes to the meeting?", "Please add me to the list."),
        ("Re: Roster", "Please remove me from the\nreviewers of the dam."),
        ("How to unsubscribe?", "My consumer keeps its topic."),
        ("Subscription request", "The broker rejects it."),
        ("Join", "Is it an outer one?"),
        ("Join the developer community", "Where could I start?"),
        ("Subscribe to Beaver", "Can a route do that?"),
        ("Unsubscribe", LEGAL),
    ],
)
def test_no_request(subject, text):
    assert not is_list_command(evolve(other(0, subject=subject), text=text))
