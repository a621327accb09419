"""`messages.text` for each kind of mail. All mail here is invented."""

import pytest
from attrs import evolve

from asfmail import (
    BugzillaNotification,
    Change,
    Comment,
    Review,
    ReviewComment,
    ReviewNotification,
    Worklog,
    load,
)
from tests.making import (
    activity,
    block,
    comment,
    commit,
    commit_bot,
    github,
    github_bot,
    jira,
    mail,
    other,
    push,
    rows,
)

ISSUE = block(description="It leaks.")
HUNKS = (ReviewComment(path="a.c", diff="+x", body="Why?"), ReviewComment(body="Typo."))


def text_of(record):
    (text,) = rows(load([record], bodies=True), "messages", "text")
    return text


def gerrit(action, actor, **fields):
    review = Review(system="gerrit", action=action, **fields)
    return ReviewNotification(mail=mail(0), actor=actor, review=review)


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (jira(0, "created", issue=ISSUE), "It leaks."),
        (jira(0, "assigned", issue=ISSUE), None),
        (comment(0, "Seen it", issue=ISSUE), "Seen it"),
        (comment(0, "Seen it", actor="Anonymous", person=None), "Seen it"),
        (comment(0, "+1 overall", actor="Otter QA", person=None), None),
        (
            jira(0, "updated", Change("description", "Old", "New"), comment=Comment(body="Redone")),
            "New\n\nRedone",
        ),
        (jira(0, "work_logged", worklog=Worklog(description="Dug a ditch")), "Dug a ditch"),
        (commit_bot(0, commit("Patch the dam")), "Patch the dam"),
        (push(0, commit("One"), commit("Two"), commit("One", branch="1.x")), "One\n\nTwo"),
        (push(0, commit("Publish the site", author="buildbot")), None),
        (push(0), None),
        (github(0, activity("review_commented", review_comments=HUNKS)), "Why?\n\nTypo."),
        (github_bot(0, activity("review_commented", review_comments=HUNKS)), "Why?\n\nTypo."),
        (github(0, activity("opened", body="")), ""),
        (github(0, activity(body="Coverage fell", user="codecov[bot]")), None),
        (
            gerrit("commented", "Bo", body="Close.", review_comments=HUNKS),
            "Close.\n\nWhy?\n\nTypo.",
        ),
        (gerrit("commented", "Jenkins", body="Build started"), None),
        (gerrit("merged", "Jenkins", body="Patch the dam"), "Patch the dam"),
        (evolve(other(0, person=None, body="Nothing failed."), notice="nightly_build"), None),
    ],
)
def test_text_is_what_a_person_wrote(record, text):
    assert text_of(record) == text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("Done.\n\nOn 4 March 2024, Bo <notifications@github.com>\nwrote:\n\n> Fix it", "Done."),
        ("Done.\n\nOn 4 March 2024, Bo ***@***.***> wrote:\n\n> Fix it", "Done."),
        ("<!--\nThanks for helping!\n-->\n### Why?\n<!-- Say why. -->\nLeaks", "### Why?\nLeaks"),
        ("Use:\n```xml\n<!-- dam -->\n```", None),
        ("Use:\n~~~xml\n<!-- dam -->\n~~~", None),
        ("Write `<!-- dam -->` there.", None),
        ("> Is it dry?\n\nNo.", None),
    ],
)
def test_a_text_on_github_loses_only_what_its_writer_did_not_type(body, text):
    assert text_of(github(0, activity(body=body))) == (text or body)


@pytest.mark.parametrize(
    "body",
    [
        "Created an attachment (id=12)\nA patch",
        "Created attachment 12\n  --> https://bz.example.org/attachment.cgi?id=12\nA patch",
        "(From update of attachment 12)\nA patch",
        "A patch\n\n*** This bug has been marked as a duplicate of bug 34 ***",
    ],
)
def test_bugzilla_s_remarks_are_no_part_of_the_text(body):
    bug = BugzillaNotification(mail=mail(0), actor="Bo", person="Bo", comment=Comment(body=body))
    assert text_of(bug) == "A patch"


def test_a_description_s_keys_are_found_without_bodies():
    created = jira(0, "created", issue=block(description="Like OTTER-2"))
    assert rows(load([created]), "messages", "issue_keys") == [["OTTER-1", "OTTER-2"]]
