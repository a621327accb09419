"""Records for the tests. The project, its people and their mail are invented."""

import itertools
from datetime import UTC, datetime, timedelta

import pyarrow.parquet as pq

from asfmail import (
    Address,
    BuildNotification,
    Comment,
    Commit,
    CommitNotification,
    GitHubActivity,
    GitHubNotification,
    IssueFields,
    JiraNotification,
    Mail,
    OtherMail,
)
from asfmail.tables import catalog

START = datetime(2024, 1, 10, tzinfo=UTC)
HASH = "0a1b2c3d" * 5
PULL = "https://github.com/apache/otter/pull/7"
TABLES = list(catalog.TABLES)
_IMPLIED = {
    "resolved": "Resolved",
    "closed": "Closed",
    "reopened": "Reopened",
    "work_started": "In Progress",
}
_numbers = itertools.count()


def day(number):
    """A time so many days after START. Times and `None` stay as they are."""
    return START + timedelta(days=number) if isinstance(number, int | float) else number


def mail(when, **fields):
    defaults = {
        "message_id": f"<{next(_numbers):09}@example.org>",
        "sender": Address("Ann Lee", "ann@example.org"),
        "list_address": "issues@otter.apache.org",
    }
    return Mail(date=day(when), **{**defaults, **fields})


def other(when, person="Ann Lee", warnings=(), **fields):
    return OtherMail(mail=mail(when, **fields), actor=person, person=person, warnings=warnings)


def block(**fields):
    lists = dict.fromkeys(("components", "fix_versions", "affects_versions", "attachments"), ())
    return IssueFields(**{"reporter": "Ann Lee", **lists, **fields})


def jira(when, event, *changes, key="OTTER-1", actor="Ann Lee", **fields):
    status = next((each.new for each in changes if each.field == "status"), _IMPLIED.get(event))
    defaults = {"mail": mail(when), "person": actor, "status": status, "summary": "Dam leaks"}
    return JiraNotification(
        event=event, key=key, actor=actor, changes=changes, **{**defaults, **fields}
    )


def comment(when, body="Seen it", id=None, **fields):
    return jira(when, "commented", comment=Comment(id=id, body=body), **fields)


def commit(message="Patch the dam", **fields):
    defaults = {
        "vcs": "git",
        "id": HASH,
        "repository": "otter",
        "branch": "main",
        "author": "Bo Chan",
    }
    return Commit(message=message, **{**defaults, **fields})


def push(when, *commits):
    return CommitNotification(mail=mail(when), actor="cdiaz", person="cdiaz", commits=commits)


def commit_bot(when, relayed, **fields):
    actor = "ASF subversion and git services"
    return comment(when, actor=actor, person=relayed.author, commit=relayed, **fields)


def activity(action="commented", **fields):
    defaults = {"target": "pull_request", "repository": "apache/otter", "number": 7, "url": PULL}
    return GitHubActivity(action=action, **{**defaults, "user": "bchan", **fields})


def github(when, told, **fields):
    return GitHubNotification(
        mail=mail(when, **fields), actor=told.user, person=told.user, github=told
    )


def github_bot(when, told, **fields):
    return comment(when, actor="ASF GitHub Bot", person=told.user, github=told, **fields)


def build_mail(when, build):
    return BuildNotification(mail=mail(when), build=build)


def rows(archive, table, *columns):
    """Tuples of the columns' values, or the values of a single column."""
    found = [archive.to_arrow(table)[name].to_pylist() for name in columns]
    return found[0] if len(columns) == 1 else list(zip(*found, strict=True))


def issue(archive, key="OTTER-1"):
    (row,) = (row for row in archive.to_arrow("issues").to_pylist() if row["key"] == key)
    return row


def assert_same_tables(archive, expected, but=""):
    """`but` names the columns that may differ, with spaces between them."""
    for name in TABLES:
        found, wanted = (
            [row | dict.fromkeys(but.split()) for row in each.to_arrow(name).to_pylist()]
            for each in (archive, expected)
        )
        assert found == wanted, name


def flip_a_byte(path):
    """Damage the first column of a Parquet file, and leave its size and its footer alone."""
    data = bytearray(path.read_bytes())
    first = pq.read_metadata(path).row_group(0).column(0)
    data[len(b"PAR1") + first.total_compressed_size - 1] ^= 0xFF
    path.write_bytes(data)
