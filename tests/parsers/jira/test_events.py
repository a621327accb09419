"""Events, actors and comments. All mail here is invented."""

from datetime import UTC, datetime, timedelta

import pytest

from asfmail import Change, Comment, Worklog, parse
from tests import jira_mail as jira
from tests.jira_mail import KEY


@pytest.mark.parametrize(
    ("word", "headline", "event", "status"),
    [
        ("Resolved", f"Ann Lee resolved {KEY}.", "resolved", "Resolved"),
        ("Closed", f"Ann Lee closed {KEY}.", "closed", "Closed"),
        ("Reopened", f"Ann Lee reopened {KEY}:", "reopened", "Reopened"),
        ("Assigned", f"Ann Lee reassigned {KEY}:", "assigned", None),
        ("Deleted", f"Ann Lee deleted {KEY}:", "deleted", None),
        ("Moved", f"Ann Lee moved SEED-3 to {KEY}:", "moved", None),
        ("Work started", f"Work on {KEY} started by Ann Lee.", "work_started", "In Progress"),
        ("Work stopped", f"Work on {KEY} stopped by Ann Lee.", "work_stopped", None),
        ("Archived", f"Ann Lee archived {KEY}:", "unknown", None),
    ],
)
def test_event(word, headline, event, status):
    n = parse(jira.message(word, jira.body(headline, "")))
    assert (n.event, n.event_word, n.status, n.actor) == (event, word, status, "Ann Lee")
    assert (n.key, n.project, n.summary, n.url) == (KEY, "ORCHARD", jira.SUMMARY, jira.URL)
    assert (n.changes, n.comment, n.warnings, n.truncated) == ((), None, (), False)


@pytest.mark.parametrize(
    ("sender", "actor"),
    [
        ('"Ann Lee (JIRA)" <jira@apache.org>', "Ann Lee"),
        ('"Lee (Annie), Ann (Commented) (JIRA)" <jira@apache.org>', "Lee (Annie), Ann"),
        ('"Ann Lee (Acme) (Jira)" <jira@apache.org>', "Ann Lee (Acme)"),
        ("Lee, Ann (JIRA) <jira@apache.org>", "Lee, Ann"),
        ('"Ann  Lee  (JIRA)" <ji...@apache.org>', "Ann Lee"),
        ('"Ann Lee (JIRA)"', "Ann Lee"),
        ("=?utf-8?Q?=C3=85sa_Lind_=28Jira=29?= <jira@apache.org>", "Åsa Lind"),
        ('"Anonymous (JIRA)" <jira@apache.org>', None),
        ("jira@apache.org", "Cy Dunn"),
    ],
)
def test_actor(sender, actor):
    text = jira.body(f"Cy Dunn commented on {KEY}:", "Yes.", "comment")
    n = parse(jira.message("Commented", text, sender=sender))
    assert (n.kind, n.actor, n.person) == ("jira", actor, actor)


@pytest.mark.parametrize(
    "title",
    [
        f"[jira] Commented: ({KEY}) Title",
        f"[orchard-dev] [jira] [Commented] ({KEY}) Title",
        f"[jira] ({KEY}) Title",
        f"[jira]\n [Commented]\n\t({KEY})\n Title",
        "=?utf-8?q?=5Bjira=5D_=5BCommented=5D_=28ORCH?=\n =?utf-8?q?ARD-7=29_Title?=",
    ],
)
def test_subject_forms(title):
    text = jira.body(f"Ann Lee commented on {KEY}:", "Yes.", "comment")
    n = parse(jira.message("", text, title=title))
    assert (n.event, n.key, n.summary) == ("commented", KEY, "Title")


@pytest.mark.parametrize("prefix", ["Re: ", "Fwd: ", ""])
def test_a_persons_mail_is_no_notification(prefix):
    text = jira.body(f"Ann Lee commented on {KEY}:", "Yes.", "comment")
    title = prefix + jira.subject("Commented")
    n = parse(jira.message("", text, sender="Jim Poe <ji...@apache.org>", title=title))
    assert (n.kind, n.actor) == ("other", "Jim Poe")


def test_a_subscription_is_no_event():
    text = f"Issue Subscription\nFilter: Open (1 issue)\n\n{KEY} Title\n{jira.URL}\n"
    n = parse(jira.message("", text, sender="jira@apache.org", title="[jira] Subscription: Open"))
    assert (n.kind, n.person) == ("other", None)


def test_a_comment_keeps_its_markers():
    quoted = jira.block({"Reporter": "Cy Dunn"})
    text = f"    Status: Done  (was: Open)\n\n{quoted}{jira.FOOTER}\nSee above."
    n = parse(jira.commented(text))
    assert n.comment == Comment(id=1701, body=text)
    assert (n.changes, n.status, n.issue.reporter, n.warnings) == ((), None, "Ann Lee", ())


@pytest.mark.parametrize(
    "mark", ["\n\n\nwas (Author: alee):\n", "\n   \n      was (Author: alee):\n    "]
)
def test_edited_comment(mark):
    headline = f"Ann Lee edited comment on {KEY} at 3/4/24 10:00 AM:"
    n = parse(jira.message("Comment Edited", jira.body(headline, f"New{mark}Old", "comment")))
    assert (n.event, n.comment) == (
        "comment_edited",
        Comment(id=1701, body="New", previous_body="Old"),
    )


def test_deleted_comment():
    n = parse(
        jira.updated(("Comment", "was deleted"), comment="(was: Try this (twice).\n\nOr not.)")
    )
    old = "Try this (twice).\n\nOr not."
    assert (n.event, n.event_word) == ("comment_deleted", "Updated")
    assert (n.changes, n.comment) == ((Change("comment", old),), Comment(previous_body=old))


def test_deleted_comment_under_its_own_headline():
    text = (
        f"\n\n    [ {jira.URL} ]\n\n\n    Ann Lee deleted comment on {KEY}:\n    {'-' * 30}\n\n"
        f"was (Author: alee):\nOld\n\n{jira.block()}{jira.FOOTER}"
    )
    n = parse(jira.message("", text, title=f"[jira] ({KEY}) {jira.SUMMARY}"))
    assert (n.event, n.comment, n.warnings) == ("comment_deleted", Comment(previous_body="Old"), ())


def test_worklog():
    n = parse(jira.logged("Read the code.\n\nAuthor: nobody", spent="1h 40m"))
    assert n.worklog == Worklog(
        id=88,
        author="Ann Lee",
        started=datetime(2024, 3, 3, 13, 47, tzinfo=UTC),
        time_spent=timedelta(minutes=100),
        description="Read the code.\n\nAuthor: nobody",
    )
    assert (n.event, n.changes, n.comment) == (
        "work_logged",
        (Change("time_spent", "10m", "20m"),),
        None,
    )


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("0h", 0), ("0.05h", 180), ("1,344h", 4838400), ("2 hours, 5 minutes", 7500)],
)
def test_durations(text, seconds):
    assert parse(jira.logged("x", spent=text)).worklog.time_spent == timedelta(seconds=seconds)


def test_days_have_no_known_length():
    n = parse(jira.logged("x", spent="2d 1h"))
    assert (n.worklog.time_spent, [w.code for w in n.warnings]) == (None, ["not_understood"])


def test_an_unknown_body_is_named():
    n = parse(jira.message("Updated", f"Something else entirely.{jira.FOOTER}"))
    assert (n.key, n.changes, [w.code for w in n.warnings]) == (KEY, (), ["not_understood"])
