"""JIRA mail from public archives."""

import re

import attrs
import pytest

import asfmail
from tests.renderings import RENDERINGS

# What JIRA itself writes between the headline and the block
MARKS = re.compile(r"(?m)^ {4,}[A-Za-z][\w /]*:|\(?was:|was \(Author: [^)]*\):|was deleted")
ONE_LINE = {"environment", "description"} ^ set(attrs.fields_dict(asfmail.IssueFields))


@pytest.fixture(scope="module")
def sent(corpus):
    records = asfmail.read(corpus.rglob("*.mbox"))
    return [n for n in records if n.mail.sender and n.mail.sender.address == "jira@apache.org"]


def test_all_are_whole_and_nearly_all_understood(sent):
    assert {(n.kind, n.truncated) for n in sent} == {("jira", False)}
    puzzled = [n for n in sent if any(w.code == "not_understood" for w in n.warnings)]
    assert len(puzzled) < len(sent) / 100


def test_no_word_is_lost_without_a_warning(sent):
    checked = 0
    for n in sent:
        if n.event == "created" or n.warnings:
            continue
        lines = n.mail.body.split("\n")
        headline = next(
            (i for i, line in enumerate(lines[:6]) if re.search(r" [A-Z]+-\d", line)), 1
        )
        key_row = max(i for i, line in enumerate(lines) if re.fullmatch(f"> +Key: {n.key}", line))
        between = "\n".join(lines[headline + 1 : key_row - 3])
        kept = [n.comment.body, n.comment.previous_body] if n.comment else []
        for change in n.changes:
            kept += [change.old, change.new, *change.added, *change.removed]
        words = set(re.findall(r"\w+", " ".join(filter(None, kept))))
        assert set(re.findall(r"\w+", MARKS.sub(" ", between))) <= words, n.mail.message_id
        checked += 1
    assert checked > len(sent) / 2


def essentials(n):
    issue = [getattr(n.issue, name, None) for name in sorted(ONE_LINE)]
    return n.event, n.key, n.actor, n.status, n.sprints, n.assignee, n.labels, issue


@pytest.mark.parametrize("render", RENDERINGS)
def test_pages_agree_with_raw_mail(sent, render):
    pages = (asfmail.parse_text(f"{n.mail.subject}\n{render(n.mail.body)}") for n in sent)
    same = sum(
        [essentials(each) for each in found] == [essentials(n)]
        for n, found in zip(sent, pages, strict=True)
    )
    assert same >= 0.98 * len(sent)
