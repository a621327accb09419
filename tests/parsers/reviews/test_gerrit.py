"""Gerrit's mail."""

import pytest

import asfmail
from asfmail.records import Review, ReviewComment, Score
from tests.parsers.gitbox import TRAILER
from tests.parsers.reviews.gerrit_mail import (
    COMMIT,
    DETAIL,
    LATEST,
    POSTED,
    SOY,
    TITLE,
    URL,
    VELOCITY,
    commented,
    mail,
)
from tests.plain_mail import codes


@pytest.mark.parametrize("comments", [VELOCITY, SOY, LATEST])
def test_comments_of_each_era(comments):
    found = asfmail.parse(commented(comments) + TRAILER)
    assert (found.actor, found.person, found.warnings) == ("Ann Lee", "Ann Lee", ())
    assert found.review == Review(
        system="gerrit",
        action="commented",
        repository="larch",
        number=3120,
        patch_set=4,
        title=TITLE,
        url=URL,
        body="Nearly.",
        scores=(Score("Code-Review", -1),),
        review_comments=(
            ReviewComment(path="/COMMIT_MSG", diff="Old rows", body="Say why.\n\nLine 9 is fine."),
            ReviewComment(path="src/index.c", body="Split this file."),
            ReviewComment(path="src/index.c", diff="if (old)\n  prune();", body="Done"),
        ),
    )


def test_a_comment_on_the_whole_patch_set_has_no_path():
    said = "\nPatch Set 4:\n\n(1 comment)\n\nPatchset:\n\nPS4: \nGood.\n\nFile a bug:\n\nlater\n\n"
    review = asfmail.parse(mail(said=said)).review
    assert review.review_comments == (ReviewComment(body="Good.\n\nFile a bug:\n\nlater"),)
    assert review.body is None


def test_a_count_that_differs_is_warned_of():
    found = asfmail.parse(commented().replace("(3 comments)", "(4 comments)"))
    assert (len(found.review.review_comments), codes(found)) == (3, ["not_understood"])


@pytest.mark.parametrize(
    ("said", "scores", "body"),
    [
        (" Verified+1 Code-Review+2", [("Verified", 1), ("Code-Review", 2)], None),
        (" -Code-Review CI-1\n\nNo.", [("Code-Review", 0), ("CI", -1)], "No."),
        (" Patch Set 3 was rebased", [], "Patch Set 3 was rebased"),
        ("\n\nCode-Review+2 if it builds", [], "Code-Review+2 if it builds"),
        ("\n\n> Patch Set 3: Verified-1\n\nFlaky.", [], "> Patch Set 3: Verified-1\n\nFlaky."),
    ],
)
def test_scores_stand_only_on_the_patch_sets_line(said, scores, body):
    review = asfmail.parse(mail(said=f"\nPatch Set 4:{said}\n")).review
    assert (review.scores, review.body) == (tuple(Score(*each) for each in scores), body)


APPROVALS = f"{DETAIL}Approvals:\n  Cy Diaz: Looks good to me, approved\n\n"
STICKY = "\n\n (\n\n3 is the latest approved patch-set.\nNo files were changed.\n )"


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize(
    ("kind", "opening", "said", "action", "body"),
    [
        (
            "newchange",
            f"has uploaded a new change for review.\n\n  {URL}",
            DETAIL,
            "opened",
            COMMIT,
        ),
        ("newchange", f"has uploaded this change for review. ( {URL}", DETAIL, "opened", COMMIT),
        ("newpatchset", "has uploaded a new patch set (#4).", DETAIL, "updated", COMMIT),
        ("merged", "has submitted this change and it was merged.", APPROVALS, "merged", COMMIT),
        ("merged", f"has submitted this change. ( {URL} ){STICKY}", APPROVALS, "merged", COMMIT),
        ("abandon", "has abandoned this change.", "\nAbandoned\n\nStale.\n", "closed", "Stale."),
        ("restore", "has restored this change.", "\nRestored\n", "reopened", None),
        ("restore", "has restored this change.", "\nRestored\n\nNeeded.\n", "reopened", "Needed."),
        (
            "deleteVote",
            "has removed a vote on this change.",
            "\nCI-1 gone\n",
            "updated",
            "CI-1 gone",
        ),
        ("deleteReviewer", "has removed Cy Diaz from this change.", "", "updated", None),
    ],
)
def test_actions(kind, opening, said, action, body, signed):
    found = asfmail.parse(mail(f"Ann Lee {opening}", said, kind, sender="Gerrit", signed=signed))
    review = found.review
    assert (review.action, review.body, review.scores) == (action, body, ())
    assert (found.actor, review.number, review.title, found.warnings) == (
        "Ann Lee",
        3120,
        TITLE,
        (),
    )


HELLO = "Hello Bo Chan, Cy Diaz, \n\nI'd like you to reexamine a change."
ATTENTION = "Attention is currently required from: Anon. E. Moose #7, Bo C. Chan.\n\n"


@pytest.mark.parametrize(
    ("sender", "opening", "actor"),
    [
        ("Ann Lee (Code Review)", HELLO, "Ann Lee"),
        ('"Ann Lee (Code Review) via reviews"', HELLO, "Ann Lee"),
        ("Larch Code Review", HELLO, None),
        ("Larch Code Review", f"From Ann Lee <ann@example.org>:\n\n{ATTENTION}{HELLO}", "Ann Lee"),
        ("Larch Code Review", f">From Ann Lee <ann@example.org>:\n\n{HELLO}", "Ann Lee"),
        ("Larch Code Review", ATTENTION + POSTED, "Ann Lee"),
    ],
)
def test_who_acted(sender, opening, actor):
    found = asfmail.parse(mail(opening, DETAIL, "newpatchset", sender=sender, signed=False))
    assert (found.kind, found.actor, found.person) == ("review", actor, actor)


@pytest.mark.parametrize(
    ("name", "is_person"),
    [
        ("Jenkins", False),
        ("Impala Public Jenkins", False),
        ("Tidy Bot", False),
        ("Anon. E. Moose #1000171", False),
        ("Gerrit Code Review", False),
        ("Ida Jenkins", True),
    ],
)
def test_a_machine_is_an_actor_and_no_person(name, is_person):
    found = asfmail.parse(mail(sender=f'"{name} (Code Review)"'))
    assert (found.actor, found.person) == (name, name if is_person else None)


@pytest.mark.parametrize("subject", ["Re: [larch-CR] Prune", "Fwd: Change in larch[main]: Prune"])
@pytest.mark.parametrize("quote", ["", "> ", "Why?\n\n"])
def test_a_persons_reply_or_forward_is_no_review(subject, quote):
    raw = mail(quote + POSTED, sender="Cy Diaz", subject=subject, signed=False)
    assert asfmail.parse(raw).kind == "other"


def test_mail_about_an_account_is_no_review():
    raw = "Subject: New SSH key\nX-Gerrit-MessageType: addkey\n\nOne or more keys were added.\n"
    assert asfmail.parse(raw).kind == "other"


def test_a_pasted_mail_stays_user_text():
    pasted = mail(kind="merged").partition("\n\n")[2].replace("larch", "birch").strip()
    review = asfmail.parse(mail(said=f"\nPatch Set 4:\n\n{pasted}\n")).review
    assert (review.action, review.repository, review.scores) == ("commented", "larch", ())
    assert review.body == pasted


def test_the_headers_alone_give_the_change():
    headers = f"X-Gerrit-ChangeURL: <{URL}>\nX-Gerrit-PatchSet: 4\n"
    found = asfmail.parse(headers + commented(), max_bytes=500)
    review = found.review
    assert (review.number, review.patch_set, review.title, review.body) == (3120, 4, TITLE, None)
    assert (review.repository, review.url, found.truncated) == ("larch", URL, True)
