"""Revisions in comments as links. All text is invented."""

import pytest

import asfmail
from tests.making import comment, commit, mail, push, rows


def linked(text, **fields):
    return rows(asfmail.load([comment(0, text, **fields)]), "links", "commit_id")


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in revision 1300244.",
        "Thanks, Bo. I committed it as r1300244",
        "Committed at rev. 1300244",
        "Tested and committed in r1300244.",
        "Done (r1300244).",
        "Revision 1300244: the dam holds on the 2.6 branch",
        "The dam holds now, so in trunk revision 1300244 I took the sandbags away.",
        "{noformat}\nSending Dam.java\nCommitted revision 1300244.\n{noformat}",
        "{code}r1200000{code}\nMerged to the 2.4 branch in\nrevision 1300244",
        "http://svn.apache.org/viewcvs?rev=1300244&view=rev",
    ],
)
def test_a_commit(text):
    assert linked(text) == ["1300244"]


def test_several_commits():
    text = "Fixed in revisions 1300244, 1300245 and r1300246; 1300247 cases pass."
    assert linked(text) == ["1300244", "1300245", "1300246"]


@pytest.mark.parametrize(
    "text",
    [
        "Here is a patch against revision 1300244.",
        "The fix was applied and tested against trunk revision 1300244",
        "A fix for r1300244 is attached.",
        "This was introduced in r1300244.",
        "It is not fixed in r1300244.",
        "The leak is still there in revision 1300244",
        "I reverted to revision 1300244 and it holds.",
        "--- Dam.java\t(revision 1300244)\n+++ Dam.java\t(working copy)",
        "Checking out trunk\nAt revision 1300244\nBUILD FAILED",
        "URL: trunk\nRevision: 1300244\nLast Changed Rev: 1300240",
        "Fixed with Apache Maven 3.0.4 (r1232337; 2012-01-17 09:44:56+0100)",
        "\tat org.otter.Dam.fix(Dam.java:12) ~[otter-r1300244.jar]",
        "{code}\nadded block in r1300244\n{code}",
        "> Fixed in r1300244\nIs it?",
        "Fixed, see http://svn.apache.org/viewvc/Dam.java?r1=1300240&r2=1300244",
        "Merged with svn merge -r1300240:1300244",
        "Added revision 2 of the patch, for rev 20120117",
    ],
)
def test_no_commit(text):
    assert linked(text) == []


def test_a_machines_comment_is_no_evidence():
    assert linked("Fixed in r1300244.", actor="Hudson", person=None) == []


def test_a_revision_that_a_cut_may_have_shortened():
    text = "Fixed in r130024"
    assert linked(text, truncated=True, mail=mail(0, body=text)) == []


def test_it_joins_the_commits_own_mail():
    told = commit("OTTER-1: Patch the dam", vcs="svn", id="1300244", repository="asf")
    archive = asfmail.load([push(0, told), comment(1, "Fixed in r1300244.")])
    assert rows(archive, "links", "repository", "evidence") == [
        ("asf", ["commit message", "comment"])
    ]
