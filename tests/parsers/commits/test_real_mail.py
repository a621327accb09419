"""Real commit mail, as it was sent and as archive pages would show it."""

import pytest

import asfmail
from tests.parsers.archive_views import VIEWS, flattened, off_page


@pytest.fixture(scope="module")
def mails(corpus):
    return list(asfmail.read(corpus / "ponymail-commits-2016-06.mbox", kinds=["commit"]))


def test_every_commit_is_read_whole(mails):
    assert len(mails) == 81
    for found in mails:
        (commit,) = found.commits
        assert all((commit.id, commit.author, commit.message, commit.files, found.actor))
        assert None not in (commit.lines_added, commit.lines_removed)
        assert (found.warnings, found.truncated) == ((), False)


@pytest.mark.parametrize("view", VIEWS)
def test_pages_give_the_same_values(mails, view):
    for found in mails:
        if found.part in (None, 1):
            page = off_page(found.mail, view)
            (got,), (want,) = page.commits, found.commits
            assert (page.refs, got.id, got.files) == (found.refs, want.id, want.files)
            assert flattened(got.message) == flattened(want.message)
