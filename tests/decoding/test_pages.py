"""Text off archive pages. All mail here is invented."""

import pytest

from asfmail import AsfMailError, parse, parse_text
from tests import jira_mail as jira
from tests.renderings import RENDERINGS, broken_at_90, flattened, listed, wrapped

UPDATE = parse(jira.updated(("Status", "Done  (was: Open)")) + jira.TRAILER).mail
COMMENT = parse(jira.commented("Me too.")).mail
CREATED = parse(jira.message("Created", jira.created())).mail
MAILS = [UPDATE, COMMENT, CREATED]
EVENTS = ["updated", "commented", "created"]


def events(text):
    return [getattr(n, "event", n.kind) for n in parse_text(text)]


@pytest.mark.parametrize("render", RENDERINGS)
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n"])
def test_several_messages(render, gap):
    assert events(gap.join(f"{m.subject}{gap}{render(m.body)}" for m in MAILS)) == EVENTS
    assert events(gap.join(render(m.body) for m in MAILS)) == EVENTS


def test_a_body_is_kept_as_given():
    (n,) = parse_text(f"{UPDATE.subject}\n{listed(UPDATE.body)}\n")
    assert (n.mail.body, n.mail.subject, n.mail.date) == (listed(UPDATE.body), UPDATE.subject, None)


def test_peoples_mail_in_a_listing():
    reply = f"Re: {COMMENT.subject}\nAgreed. {listed(COMMENT.body)}"
    rows = [f"{m.subject}\n{listed(m.body)}" for m in MAILS]
    page = "\n".join(
        ["Messages by date", rows[0], reply, rows[1], "Lunch?", "At noon.", rows[2], "Next"]
    )
    assert events(page) == ["updated", "other", "commented", "other", "created"]


@pytest.mark.parametrize("top", [f"Re: {COMMENT.subject}\n", ""])
def test_a_reply_that_quotes_a_notification(top):
    quote = f"-----Original Message-----\nSubject: {COMMENT.subject}\n{COMMENT.body}"
    assert events(f"{top}Agreed.\n\n{quote}") == ["other"]


def test_a_quoted_notification_starts_no_message():
    quoting = parse(jira.commented(f"See:\n{UPDATE.body}\nThat one.")).mail
    assert events(f"{quoting.subject}\n{quoting.body}") == ["commented"]


def test_subject_and_body_on_one_line():
    (n,) = parse_text(f"{UPDATE.subject} {listed(UPDATE.body)}")
    assert (n.summary, n.status) == (jira.SUMMARY, "Done")


def test_a_single_message_page():
    byline = "Cy Dunn (Jira) Mon, 04 Mar 2024 02:00:00 -0800"
    index = f"{COMMENT.subject} Ann Lee (Jira)\n{CREATED.subject} Ann Lee (Jira)"
    shown = f"{UPDATE.subject}\n{byline}\n\n{wrapped(UPDATE.body)}"
    page = f"The archive\n{shown}\n{index}\nReply via email to"
    (n,) = parse_text(page.replace("issues-help@orchard.apache.org", "[email\xa0protected]"))
    assert (n.actor, n.status, n.truncated, n.mail.date) == ("Cy Dunn", "Done", False, UPDATE.date)


def test_a_header_table():
    sender = '"Ann Lee (JIRA)" <j...@apache.org>'
    table = f"From {sender}\nSubject {UPDATE.subject}\nDate Mon, 04 Mar 2024 10:00:00 GMT"
    (n,) = parse_text(f"Mailing list archives\n{table}\n{broken_at_90(UPDATE.body)}")
    assert (n.status, n.mail.date, n.mail.subject) == ("Done", UPDATE.date, UPDATE.subject)


def test_a_plain_thread():
    sender = '"Ann Lee (Jira)" <ji...@apache.org>'
    page = (
        "You are viewing a plain text version of this content.\n"
        f"Posted to issues@orchard.apache.org by {sender} on 2024/03/04 10:00:00 UTC\n\n"
        f"{UPDATE.subject}\n{UPDATE.body}\n"
        f"Re: {UPDATE.subject}\n\nPosted by Bo Chan <bo...@example.org>.\nThanks.\n\n"
        f"{COMMENT.subject}\n\nPosted by {sender}.\n{COMMENT.body}"
    )
    first, reply, last = parse_text(page)
    assert (first.status, first.mail.date) == ("Done", UPDATE.date)
    assert first.mail.list_address == "issues@orchard.apache.org"
    assert (reply.kind, reply.actor, reply.mail.body) == ("other", "Bo Chan", "Thanks.")
    assert (last.comment.body, last.mail.date) == ("Me too.", None)


@pytest.mark.parametrize("last", ["archived-at: Mon, 04 Mar 2024 10:00:09 -0000", "X-Tag: 7bit"])
@pytest.mark.parametrize("mail", MAILS)
def test_a_raw_message_on_one_line(mail, last):
    subject = f"{mail.subject} From: here"
    text = (
        "Return-Path: Received: from a by b for ; Mon, 4 Mar 2024 10:00:05 +0000 List-Id: "
        "Delivered-To: mailing list issues@orchard.apache.org Date: Mon, 4 Mar 2024 10:00:00 +0000 "
        f'From: "Ann Lee (Jira)" Message-ID: Subject: {subject} MIME-Version: 1.0 {last} '
        + flattened(mail.body)
    )
    (n,) = parse_text(text)
    assert (n.mail.subject, n.mail.body) == (subject, flattened(mail.body))
    assert (n.mail.date, n.mail.message_id, n.assignee) == (mail.date, None, "Bo Chan")
    assert n.mail.list_address == "issues@orchard.apache.org"
    assert parse(text) == n
    assert len(parse_text(f"{text}\n{text}")) == 2


def test_a_raw_view_is_a_message():
    text = jira.commented("Me too.")
    assert parse_text(text) == [parse(text)]


@pytest.mark.parametrize("text", ["", " \n", "Callback\n\nKey: value\n", f"{UPDATE.subject}\n" * 3])
def test_no_mail(text):
    assert parse_text(text) == []


def test_parse_refuses_a_listing():
    with pytest.raises(AsfMailError, match="3 messages; use parse_text"):
        parse("\n".join(listed(m.body) for m in MAILS))
