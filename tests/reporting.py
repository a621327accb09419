"""Invented mail for the report's tests."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import asfmail
from asfmail import Build, Change, Review, ReviewNotification
from tests.making import activity, block, build_mail, commit, github, jira, mail, other, push
from tests.plain_mail import message

HOSTILE = (
    '<script>alert(1)</script><img src="http://127.0.0.1:9/x">',
    "[x](javascript:alert(1)) ![i](http://127.0.0.1:9/i) <private> *a* _b_ `c` ~~d~~ &amp; \\",
    "# 1. </style></svg></title>\x1b[2J\u202e {{ 7*7 }} | $x$ http://127.0.0.1:9/y www.example.org",
    "ask eve@example.org or eve\x00@example.org, eve%40example.org, eve (at) example.org",
    "W" * 5000,
)


def at(day):
    """Noon of a day, which is in 2024 unless it names its year."""
    return datetime.fromisoformat(day if len(day) > 5 else f"2024-{day}").replace(
        hour=12, tzinfo=UTC
    )


def daily(first, last, make=other, **fields):
    """A mail on each day, which makes those days covered."""
    days = range((at(last) - at(first)).days + 1)
    return [make(at(first) + timedelta(days=each), **fields) for each in days]


def written(day, name, subject, text="Hello.", *, id=None, answers=None):
    """A person's mail on the dev list, read from its bytes."""
    return asfmail.parse(
        message(
            text.encode(),
            From=f"{name} <{name.split()[0].lower()}@example.org>",
            Subject=subject,
            Date=format_datetime(at(day)),
            Message_ID=f"<{id or day + name[0]}@example.org>",
            In_Reply_To=answers and f"<{answers}@example.org>",
            List_Post="<mailto:dev@otter.apache.org>",
        )
    )


def pull(day, action, number=7, user="bchan", **fields):
    url = f"https://github.com/apache/otter/pull/{number}"
    return github(at(day), activity(action, number=number, user=user, url=url, **fields))


def review(day, action, number=1, person="Bo Chan", system="gerrit", **fields):
    told = Review(system=system, action=action, number=number, **fields)
    return ReviewNotification(mail=mail(at(day)), actor=person, person=person, review=told)


def build(day, job, result, **fields):
    return build_mail(at(day), Build(system="jenkins", job=job, result=result, **fields))


def report(*groups, period="2024-Q1", **options):
    """The report on some records and lists of records."""
    records = [each for g in groups for each in (g if isinstance(g, list) else [g])]
    return asfmail.load(records).report(period, **options)


def hostile(copies=1):
    """Two quarters in which every name, title and link that a report shows is hostile."""
    records = daily("2023-09-01", "2024-03-31")
    records += daily("2023-09-01", "2024-03-31", lambda day: jira(day, "commented"))
    for number, text in enumerate(HOSTILE * copies, start=2):
        text, key = f"{text} {number}", f"OTTER-{number}"
        url = ("javascript:alert(1)", 'https://x.example/"><b>(a)', "https://eve@example.org/")
        url = url[number % 3]
        assigned = {"key": key, "summary": text, "assignee": text, "assigned": True}
        records += [
            jira(at("01-02"), "created", issue=block(), **assigned),
            jira(at("01-03"), "updated", Change("sprints", added=(text,)), **assigned),
            jira(at("01-04"), "resolved", actor=text, **assigned),
            jira(at("01-05"), "reopened", **assigned),
            pull("01-05", "opened", number, text, title=text, repository=text),
            review("01-05", "opened", number, title=text, url=url),
            review("01-05", "opened", 10**6 + number),
            review("01-06", "commented", 10**6 + number, person=text),
            build("03-01", text, "failure", url=url),
            push(at("02-01"), commit(id=f"{number:040}", author=text)),
            other(at("02-01"), text, subject=text, list_address=f"{text}@otter.apache.org"),
            other(at("2023-11-01"), f"gone {text}"),
            written("02-02", "Ann Lee", f"[VOTE] {' '.join(text.split())}", "[ ] +1", id=number),
        ]
    return records
