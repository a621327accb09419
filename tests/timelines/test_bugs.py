"""Histories of Bugzilla bugs. All mail is invented."""

import pytest

import asfmail
from asfmail import BugzillaNotification, Change, Comment
from tests.making import day, mail, other


def bug(when, *changes, actor="Bo Chan", event="updated", says=None, **headers):
    return BugzillaNotification(
        mail=mail(when, subject="DO NOT REPLY [Bug 123]  -    Dam  leaks", **headers),
        bug_id=123,
        event=event,
        actor=actor,
        person=actor,
        changes=tuple(Change(field=field, old=old, new=new) for field, old, new in changes),
        comment=says and Comment(body=says),
    )


def new(when):
    fields = {"summary": "Dam leaks", "status": "NEW", "reporter": "Ann Lee"}
    changes = [(field, None, value) for field, value in fields.items()]
    return bug(when, *changes, actor="Ann Lee", event="created", says="It drips")


def fixed(when, status="NEW", **headers):
    return bug(when, ("status", status, "RESOLVED"), ("resolution", "---", "FIXED"), **headers)


@pytest.fixture(scope="module")
def archive():
    reopened = bug(4, ("status", "RESOLVED", "REOPENED"), ("resolution", "FIXED", "---"))
    own = bug(1, actor="Ann Lee", says="Any news?")
    closed = bug(9, ("status", "RESOLVED", "CLOSED"))
    answer = bug(2, says="Seen it")
    return asfmail.load([new(0), own, answer, fixed(3), reopened, fixed(7, "REOPENED"), closed])


def test_a_whole_history(archive):
    history = archive.issue(123)
    assert (history.key, history.notes, history.reopenings) == ("Bug 123", (), 1)
    assert (history.created, history.first_response, history.resolved) == (day(0), day(2), day(7))
    assert (history.state.status, history.state.resolution) == ("CLOSED", "FIXED")
    assert history.at(day(5)).resolution is None
    assert history.time_in_status["RESOLVED"].days == 3
    assert archive.issues.empty


@pytest.mark.parametrize("name", ["123", "Bug 123", " bug#123"])
def test_its_names(archive, name):
    assert archive.issue(name) == archive.issue(123)


def test_it_is_the_same_from_an_export(archive, tmp_path):
    assert asfmail.load(archive.export(tmp_path / "otter")).issue(123) == archive.issue(123)


def test_an_unknown_bug(archive):
    with pytest.raises(KeyError, match=r"no Bugzilla mail is about bug 7;.* bugs from 123"):
        archive.issue(7)


def test_an_older_bug_has_its_summary_from_the_subject():
    history = asfmail.load([fixed(0)]).issue(123)
    assert (history.state.summary, history.created, history.complete) == ("Dam leaks", None, False)


def test_a_missing_mail_is_a_gap():
    (gap,) = asfmail.load([new(0), fixed(1, "ASSIGNED")]).issue(123).gaps
    assert (gap.field, gap.known, gap.found) == ("status", "NEW", "ASSIGNED")


def test_other_mail_shows_a_missing_month():
    talk = [other(when) for when in (1, 60) for _ in range(20)]
    history = asfmail.load([new(0), *talk, fixed(61)]).issue(123)
    assert history.notes == ("The archive lacks the Bugzilla mail of 2024-02.",)


def test_an_event_that_went_to_two_lists_counts_once():
    again = fixed(1.001, list_address="dev@otter.apache.org")
    assert len(asfmail.load([new(0), fixed(1), again]).issue(123).events) == 2
