"""Writes mail to search in. All of it is invented, as are its people and projects."""

from email.header import Header

import asfmail
from tests.plain_mail import mbox, message


def mail(name, text, **headers):
    """A mail whose subject is `name`, unless the headers give another."""
    subject = Header(headers.pop("Subject", name), "utf-8").encode()
    usual = {
        "Message_ID": f"<{name}@example.org>",
        "List_Id": "<dev.tide.apache.org>",
        "Content_Type": "text/plain; charset=utf-8",
    }
    return message(f"{text}\n".encode(), Subject=subject, **usual | headers)


def written(path, *mails):
    path.write_bytes(mbox(*mails))
    return path


def archive_of(folder, *mails):
    """Each mail has its own file, because a mailbox would give a date to one that has none."""
    for number, each in enumerate(mails):
        (folder / f"{number}.eml").write_bytes(each)
    return asfmail.load(folder, bodies=True)


def found(archive, query, **filters):
    return sorted(archive.search(query, **filters).subject)
