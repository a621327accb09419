"""Review Board's mail."""

import pytest
from attrs import evolve

import asfmail
from asfmail.records import Review, ReviewComment, Score
from tests.parsers.gitbox import TRAILER
from tests.parsers.reviews.review_board_mail import (
    DESCRIPTION,
    ON,
    TITLE,
    UPDATED,
    URL,
    banner,
    in_version_6,
    mail,
    reply,
    request,
    request_of_version_6,
    review,
)

REQUEST = Review(
    system="review_board",
    action="opened",
    repository="larch-git",
    number=3120,
    patch_set=2,
    title=TITLE,
    url=URL,
)
REVIEW = evolve(REQUEST, action="commented", url=f"{URL}#review55")
STATUS = f"{UPDATED}Status\n------\n\nThis change has been {{}}.\n\n\n"


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize(
    ("state", "changes", "action", "body"),
    [
        ("", "", "opened", DESCRIPTION),
        (UPDATED, "", "updated", None),
        (UPDATED, "Rebased.\n\nAnd more.", "updated", "Rebased.\n\nAnd more."),
        (UPDATED, f"Renamed.\n\n\nSummary (updated)\n{'-' * 17}\n\n{TITLE}", "updated", "Renamed."),
        (STATUS.format("marked as submitted"), "In main.", "merged", "In main."),
        (STATUS.format("discarded"), "", "closed", None),
    ],
)
def test_a_request(state, changes, action, body, signed):
    found = asfmail.parse(mail(request(state, changes) + TRAILER, signed=signed))
    assert found.review == evolve(REQUEST, action=action, body=body)
    assert (found.actor, found.person, found.warnings) == ("Ann Lee", "Ann Lee", ())


def test_a_request_of_2011():
    body = (
        f"\n{banner()}\nReview request for larch.\n\n\nSummary\n-------\n\nOld rows go.\n\n\n"
        "This addresses bug LARCH-12.\n    https://example.org/LARCH-12\n\n\n"
        f"Diffs\n-----\n\n  trunk/index.c 1100 \n\nDiff: {URL}diff\n\n\n"
        "Testing\n-------\n\n\nThanks,\n\nAnn\n\n"
    )
    found = asfmail.parse(mail(body, subject=f"Review Request: {TITLE}"))
    assert found.review == evolve(REQUEST, repository=None, patch_set=None, body="Old rows go.")


@pytest.mark.parametrize("signed", [True, False])
def test_a_review(signed):
    found = asfmail.parse(mail(review(), signed=signed))
    assert found.warnings == ()
    assert found.review == evolve(
        REVIEW,
        body="Nearly.\n\nThanks for this.",
        scores=(Score("Ship-It", 1),),
        review_comments=(
            ReviewComment(path="src/index.c", body="Is this safe?\n\n    prune();"),
            ReviewComment(path="doc/old rows.md", body="- Say why."),
            ReviewComment(body="Nice."),
        ),
    )


@pytest.mark.parametrize(
    ("verdict", "said", "ships"),
    [
        ("\nShip it!\n\n", "Ship It!", True),
        ("\n\nShip it!\n\n\n\n", "Ship It!", True),
        ("\n\n\n\nShip It!\n\n\n\n", "Ship It!", True),
        ("\n\n\n\nFix it, then Ship it!\n\n\n\n", "Nearly.", True),
        ("\n\n", "Ship it!", False),
        ("\n\n\n\n", "Ship it!", False),
        ("\n", "Ship it! But first, a test.", False),
        ("\n", "Not yet.\n\nShip it!", False),
    ],
)
def test_only_the_ticked_box_is_a_score(verdict, said, ships):
    found = asfmail.parse(mail(review(f"{said}\n", verdict))).review
    assert (bool(found.scores), found.body) == (ships, said)


@pytest.mark.parametrize("signed", [True, False])
def test_a_reply_is_its_answers_without_what_they_quote(signed):
    found = asfmail.parse(mail(reply(), signed=signed))
    assert found.warnings == ()
    assert found.review == evolve(
        REVIEW,
        body="Thank you.",
        review_comments=(
            ReviewComment(path="src/index.c", body="> think\n\nIt is."),
            ReviewComment(path="doc/old rows.md", body="Done."),
        ),
    )


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize("state", [UPDATED, ""])
@pytest.mark.parametrize("body", [review(), reply()], ids=["review", "reply"])
def test_the_quotation_of_version_6_is_not_the_reviewers(body, state, signed):
    found = asfmail.parse(mail(in_version_6(body, state=state), signed=signed))
    assert (found.review, found.warnings) == (asfmail.parse(mail(body)).review, ())


def test_version_6_may_name_no_repository():
    found = asfmail.parse(mail(in_version_6(review(), closing="")))
    assert (found.review.repository, found.warnings) == (None, ())


@pytest.mark.parametrize(
    ("state", "action", "body"),
    [
        ("", "opened", DESCRIPTION),
        (UPDATED, "updated", None),
        (STATUS.format("marked as submitted"), "merged", None),
        (STATUS.format("discarded"), "closed", None),
    ],
)
def test_a_request_of_version_6(state, action, body):
    found = asfmail.parse(mail(request_of_version_6(state)))
    assert (found.review, found.warnings) == (evolve(REQUEST, action=action, body=body), ())


def test_a_reply_to_a_reviews_last_words():
    said = f"{ON} Bo Chan wrote:\n> > Thanks for this.\n\nWelcome.\n"
    assert asfmail.parse(mail(reply(said), signed=False)).review.body == "Welcome."


@pytest.mark.parametrize(
    ("sender", "actor", "person"),
    [
        ("Ann Lee via Review Board", "Ann Lee", "Ann Lee"),
        ("Mesos Reviewbot Windows", "Mesos Reviewbot Windows", None),
        ("Aurora ReviewBot", "Aurora ReviewBot", None),
        ("", "Ann Lee", "Ann Lee"),
    ],
)
def test_who_acted(sender, actor, person):
    found = asfmail.parse(mail(review(), sender=sender))
    assert (found.actor, found.person) == (actor, person)


def test_a_mail_programs_attribution_starts_no_mail_on_a_page():
    assert asfmail.parse_text("> On Mar 4, 2024, at 10:02 AM, Bo Chan wrote:\n> > Why?\n") == []


QUOTED = "".join(f"> {line}\n" for line in review().splitlines())


@pytest.mark.parametrize(
    ("body", "prefix"),
    [
        (f"Why?\n\n{ON} Ann Lee wrote:\n{QUOTED}", "Re:"),
        (f"{ON} Ann Lee wrote:\n{QUOTED}\nWhy?\n\n- Cy\n", "Re:"),
        (f"Why?\n\n- Cy\n\n-----Original Message-----\nFrom: Ann Lee\n{review()}", "Re:"),
        (f"{ON} Ann Lee wrote:\n> Review request for larch.\n\nWhy?\n\n- Cy\n", "Re:"),
        (request(), "Fwd:"),
        ("Could somebody look at my patch?\n", ""),
    ],
)
def test_a_persons_mail_is_no_review(body, prefix):
    raw = mail(body, subject=f"{prefix} Review Request 3120: {TITLE}", signed=False)
    assert asfmail.parse(raw).kind == "other"
