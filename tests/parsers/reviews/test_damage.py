"""Review mail off archive pages, cut, and damaged at random."""

import random

import pytest

import asfmail
from tests.parsers.archive_views import VIEWS, cuts, flattened, listed, off_page, wrapped
from tests.parsers.commits import test_cvs
from tests.parsers.reviews import gerrit_mail as gerrit
from tests.parsers.reviews import review_board_mail as board
from tests.plain_mail import codes
from tests.test_fuzz import NOISE, check

pytestmark = pytest.mark.slow

MAILS = {
    "change": gerrit.opened(),
    "score": gerrit.mail(),
    "comments": gerrit.commented(),
    "request": board.mail(board.request(), subject=f"Review Request 3120: {board.TITLE}"),
    "update": board.mail(board.request(board.UPDATED, "Rebased.")),
    "review": board.mail(board.review()),
    "reply": board.mail(board.reply()),
}
each_of_version_6 = pytest.mark.parametrize(
    "body",
    [board.request_of_version_6(), board.in_version_6(board.review())],
    ids=["new", "review"],
)
VALUES = ("system", "action", "repository", "number", "patch_set", "url", "scores")
each_mail = pytest.mark.parametrize("raw", MAILS.values(), ids=MAILS)


@each_mail
@pytest.mark.parametrize("subject", [True, False])
@pytest.mark.parametrize("view", VIEWS)
def test_a_page_gives_the_same_values(raw, view, subject):
    whole = asfmail.parse(raw)
    page = off_page(whole.mail, view, subject=subject)
    got, want = page.review, whole.review
    assert [getattr(got, name) for name in VALUES] == [getattr(want, name) for name in VALUES]
    assert got.title == (want.title if subject or want.system == "gerrit" else None)
    assert page.actor in (None, "Ann", "Ann Lee")
    assert not page.truncated
    if view is wrapped or not want.review_comments:
        assert (got.review_comments, codes(page)) == (want.review_comments, ["no_date"])
        assert listed(got.body or "") == listed(want.body or "")
    else:
        assert (got.review_comments, codes(page)) == ((), ["no_date", "ambiguous"])
        assert all(flattened(each.body) in flattened(got.body) for each in want.review_comments)


@pytest.mark.parametrize("view", [flattened, wrapped])
def test_a_listing_is_split_into_its_mails(view):
    wholes = [asfmail.parse(raw) for raw in MAILS.values()]
    text = "".join(f"{each.mail.subject}\n{view(each.mail.body)}\n" for each in wholes)
    found = asfmail.parse_text(text)
    assert [each.review.action for each in found] == [each.review.action for each in wholes]


@each_mail
@pytest.mark.parametrize("view", [None, listed])
def test_a_cut_mail_gives_no_other_values(raw, view):
    whole = asfmail.parse(raw).review
    found = [record for record in cuts(raw, view) if record.kind == "review"]
    assert found[-1].review.repository == whole.repository
    for record in found:
        assert record.truncated
        assert record.actor in (None, "Ann Lee")
        for name in (*VALUES, "title"):
            value = getattr(record.review, name)
            assert value in (None, (), getattr(whole, name), board.URL), record.mail.body[-60:]


@each_of_version_6
@pytest.mark.parametrize("view", VIEWS)
def test_a_page_of_review_board_6_gives_the_same_values(body, view):
    test_a_page_gives_the_same_values(board.mail(body), view, subject=True)


@each_of_version_6
def test_a_cut_mail_of_review_board_6_gives_no_other_repository(body):
    records = (asfmail.parse(board.mail(body[:end])) for end in range(len(body)))
    found = {each.review.repository for each in records if each.kind == "review"}
    assert found == {None, "larch-git"}


@each_mail
def test_no_break_spaces_change_no_value(raw):
    head, _, body = raw.partition("\n\n")
    got, want = (
        asfmail.parse(f"{head}\n\n{text}").review for text in (body.replace(" ", "\xa0"), body)
    )
    assert [getattr(got, name) for name in VALUES] == [getattr(want, name) for name in VALUES]
    assert len(got.review_comments) == len(want.review_comments)


def test_damaged_mail_raises_nothing():
    chance = random.Random(1)
    mails = [raw.encode() for raw in (*MAILS.values(), gerrit.commented(gerrit.VELOCITY))]
    mails.append(test_cvs.mail().encode())
    for _ in range(600):
        data = chance.choice(mails)
        for _ in range(chance.randint(1, 4)):
            donor = chance.choice(mails)
            at, source = chance.randint(0, len(data)), chance.randint(0, len(donor))
            piece = chance.choice([chance.choice(NOISE), donor[source : source + 200]])
            data = data[:at] + piece + data[at + chance.choice([0, 1, 20, len(data)]) :]
        check(data)
