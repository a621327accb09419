"""Raw mail for the tests of people. All of it is invented."""

import itertools
from email.utils import format_datetime

from asfmail import load, parse
from tests.making import day, rows

LIST = "dev@otter.apache.org"
_numbers = itertools.count()


def wrote(sender, when=0, headers="", subject="The dam", body="It leaks.\n"):
    return parse(
        f"From: {sender}\nDate: {format_datetime(day(when))}\nSubject: {subject}\n"
        f"Message-ID: <{next(_numbers)}@example.org>\nList-Post: <mailto:{LIST}>\n"
        f"Content-Type: text/plain; charset=utf-8\n{headers}\n{body}".encode()
    )


def pull(login, *authors, fork=None, description=""):
    """What the old mirror sent for a new pull request."""
    commits = "".join(
        f"commit {'a' * 40}\nAuthor: {author}\nDate:   2017-03-01T10:00:00Z\n\n    Patch it\n\n"
        for author in authors
    )
    body = f"""GitHub user {login} opened a pull request:

    https://github.com/apache/otter/pull/7

    Patch the dam

    {description}

You can merge this pull request into a Git repository by running:

    $ git pull https://github.com/{fork or login}/otter dam

To close this pull request, make a commit to your master/trunk branch
with (at least) the following in the commit message:

    This closes #7

----
{commits}----


---
"""
    subject = "[GitHub] otter pull request #7: Patch the dam"
    return wrote(f"{login} <git@git.apache.org>", subject=subject, body=body)


def who(*records, **options):
    """A letter for each record, the same for one person: "aab". A machine's is "-"."""
    ids = dict(rows(load(records, **options), "messages", "message_id", "person_id"))
    found = [ids[record.mail.message_id] for record in records]
    people = list(dict.fromkeys(filter(None, found)))
    return "".join(chr(ord("a") + people.index(id)) if id else "-" for id in found)
