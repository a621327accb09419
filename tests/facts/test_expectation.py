"""Which first mails expect an answer. All mail here is invented."""

import pytest

from asfmail import load, parse
from tests.making import rows
from tests.plain_mail import message

ADVISORY = "Severity: low\n\nAffected versions:\n\n- Tide 1.0\n\nhttps://example.org/record?id=1"


def expects_answer(subject, text):
    archive = load([parse(message(text.encode(), Subject=subject))])
    (found,) = rows(archive, "threads", "expects_answer")
    return found


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("[ANN] Tide 1.2", "Why upgrade? It is faster."),
        ("[RESULT][VOTE] Shall we release?", "It passed."),
        ("[REPORT] Tide, May", "All is calm."),
        ("Re: [ANNOUNCE] Tide 1.2", "Well done!"),
        ("Tide 1.2.0 released", "Get it at https://example.org/get?v=1. Questions? Write to us."),
        ("Tide 3 is out", "Enjoy."),
        ("A new pump", "We are pleased to\nannounce a pump. What is new? Everything."),
        ("CVE-2024-0001: Apache Tide: Missing check", ADVISORY),
        ("S2-001: CVE-2024-0001: Apache Tide: Upload flaw", ADVISORY),
        ("[SECURITY] Tide leaks paths", "Upgrade to 1.2."),
        ("3rd Workshop on Pumps", "It is held in May."),
        ("Call for Papers: TideCon", "Do you have a story?"),
        ("Job opening: pump engineer", "Apply by May."),
        ("Tide user survey", "It takes five minutes."),
        ("Newsletter for May", "Much happened."),
        ("Board report for May", "I have submitted it."),
        ("Welcome Bo Chan", "Bo is a committer now."),
        ("Jenkins downtime on Monday", "It will take an hour."),
        ("The wiki", "Hi all,\n\nJust a heads-up: it has moved."),
        ("send this email to subscribe", ""),
        ("Test mail", ""),
        ("Away", "I am out of the office until May."),
    ],
)
def test_mail_that_only_informs(subject, text):
    assert expects_answer(subject, text) is False


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Answered late", "Hello."),
        (None, ""),
        ("[VOTE] Release Tide 1.2", "I am pleased to announce a candidate."),
        ("[DISCUSS] A meetup in May", "I could book a room."),
        ("Is Tide affected by CVE-2024-0001", ADVISORY),
        ("CVE-2024-0001: Tide", f"{ADVISORY}\n\nWhen will it be fixed?"),
        ("CVE-2024-0001 in the pump's jar", "Our scanner lists it."),
        ("[Security] Login with Kerberos", "I am getting a timeout."),
        ("Re: [ANNOUNCE] Tide 1.2", "Does it run on Java 8?"),
        ("Meetup in May", "Who would come?"),
        ("Slides of the meetup", "Please let me know if they are online."),
        ("Workshop example fails", "Here is the log."),
        ("Tide 1.2.0 released", "I see the tag, but where are the jars?"),
        ("Tide 1.2: no pumps available", "Here is the log."),
        ("Tide 1.2 out of memory", "Here is the log."),
        ("Job hangs", "Here is the log."),
        ("[TEST] Test for event reports", "It is flaky."),
        ("Welcome file is ignored", "Here is my web.xml."),
    ],
)
def test_mail_that_expects_an_answer(subject, text):
    assert expects_answer(subject, text) is True
