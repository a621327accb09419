"""A writer's own words. All mail here is invented."""
# ruff: noqa: RUF001

import pytest
from hypothesis import given
from hypothesis import strategies as st

import asfmail
from asfmail.parsers.other import own_words
from tests.plain_mail import message

OWN = "Hi Bo,\n\nThe pump works for me now, and so does the valve.\n\nThanks,\nAnn"
QUOTE = "> Does the pump work?\n>\n> Bo\n"


@pytest.mark.parametrize(
    "attribution",
    [
        "Bo Ek wrote:",
        "bo@example.org (Bo Ek) writes:",
        "On Mon, Mar 4, 2024 at 10:00 AM Bo Ek <bo@example.org> wrote:",
        "On Mon, Mar 4, 2024 at 10:00 AM Bo Ek <\nbo@example.org> wrote:",
        "On Mon, Mar 4, 2024 at 10:00 AM Bo Ek <bo@example.org>\nwrote:",
        "On Mon, 4 Mar 2024 10:00:00 +0100\nBo Ek <bo@example.org> wrote:",
        "In article <1@example.org>,\n Bo Ek <bo@example.org> wrote:",
        "Am 04.03.2024 um 10:00 schrieb Bo Ek:",
        "Le lun. 4 mars 2024 à 10:00, Bo Ek a écrit :",
        "El 4/3/24 a las 10:00, Bo Ek escribió:",
        "W dniu 4.03.2024 o 10:00, Bo Ek pisze:",
        "пн, 4 мар. 2024 г. в 10:00, Bo Ek <bo@example.org>:",
        "Bo Ek <bo@example.org> 于2024年3月4日周一 10:00写道\uff1a",
        "2024-03-04 10:00 GMT+01:00 Bo Ek <bo@example.org>:",
        "2024/3/4 Bo Ek <bo@example.org>",
        "* Bo Ek <bo@example.org> [2024-03-04 10:00]:",
        "Quoting Bo Ek <bo@example.org>:",
        "In a message dated 3/4/2024 10:00:00 A.M. Eastern Time,\nbo@example.org writes:",
        "On Mon, Mar 4, 2024 at 10:00 AM Bo Ek <bo@example.org\n> wrote:",
        "2024-03-04 10:00 GMT+01:00 Bo Ek <bo@example.org\n>:",
        "Bo Ek a \ufffdcrit :",
        "Bo Ek-2 wrote",
        "Bo Ek said:",
        "[Bo Ek]",
        "Bo Ek, 04.03.2024 10:00:",
        "--- Bo Ek <bo at example.org> wrote:",
        "Bo Ek wrote:\n[...]",
        "----- Original Message -----\nFrom: Bo Ek\nTo: dev\nSent: Monday\nSubject: Pumps",
    ],
)
def test_attributions(attribution):
    assert own_words(f"{OWN}\n\n{attribution}\n\n{QUOTE}") == OWN
    assert own_words(f"{attribution}\n{QUOTE}\n{OWN}\n") == OWN


@pytest.mark.parametrize(
    "line",
    [
        "The manual says:",
        "Yesterday you wrote",
        "As I wrote:",
        "On the other hand:",
        "It fails at 10:00 with:",
    ],
)
def test_a_writers_own_introduction_stays(line):
    assert own_words(f"{line}\n{QUOTE}") == line


@pytest.mark.parametrize(
    "quotation",
    [
        QUOTE,
        "  > Does it work?\n  > Bo\n",
        "BE> Does it work?\nBE> Bo\n",
        '>>>>> "Bo" == Bo Ek <bo@example.org> writes:\n\n    Bo> Does it work?\n',
        *(f"Bo Ek wrote:\n{mark} Does it work?\n{mark} Bo\n" for mark in ("|", "#", "|>", "&gt;")),
        "Boris> Does it work?\nBoris> Bo\n",
        "  bo> Does it work?\n  bo> Bo\n",
        "On 3/4/24, 10:00 AM, Bo Ek wrote:\n\n    Does it work?\n    Bo\n",
        "> I wonder whether the pump, which we replaced at the end of last week,\nworks\n> now.\n",
    ],
)
def test_marks_of_a_quotation(quotation):
    assert own_words(f"{quotation}\n{OWN}\n") == OWN


def test_an_answer_under_a_header_with_unknown_lines():
    header = "----- Original Message -----\nFrom: Bo Ek\nX-Folder: Pumps\n\n"
    assert own_words(f"{header}{QUOTE}\n{OWN}\n") == OWN


def test_answers_between_quotations_stay():
    long = "> Does the pump, which we replaced at the end of last week, work for you"
    body = f"{long}?\nYes.\n{long}\n+1\n> And the valve?\n\nno\n\n> Bye\n"
    assert own_words(body) == "Yes.\n\n+1\n\nno"


@pytest.mark.parametrize(
    "header",
    [
        "-----Original Message-----\nFrom: Bo Ek\nSent: Monday\nTo: dev\nSubject: Pumps",
        "________________________________\nFrom: Bo Ek\nSent: Monday\nTo: dev\nSubject: Pumps",
        "*From:* Bo Ek\n*Date:* Monday\n*To:* dev\n*Subject:* Pumps",
        "Von: Bo Ek\nGesendet: Montag\nAn: dev\nBetreff: Pumpen",
        "Da: Bo Ek\nData invio: lunedì\nA: dev",
        "Sent from my phone\n________________________________\nFrom: Bo Ek\nSent: Monday\nTo: dev",
        "De : Bo Ek\nEnvoyé : lundi\nÀ : dev\nObjet : Pompes",
        "发件人\uff1aBo Ek\n发送时间\uff1a2024-03-04\n收件人\uff1adev",
        "------------------ 原始邮件 ------------------",
        "---- Replied Message ----\n| From | Bo Ek |\n| Date | 03/04/2024 |",
        "---- On Mon, 04 Mar 2024 10:00:00 +0800 Bo Ek <bo@example.org> wrote ----",
        "---------- Forwarded message ---------\nFrom: Bo Ek\nDate: Monday",
        "Begin forwarded message:",
        "----- Mail original -----",
        "__________ Reply Separator __________",
        "Bo Ek <bo@example.org> wrote:",
        'At 2024-03-04 10:00:00, "Bo Ek" <bo@example.org> wrote:',
        "在2024年3月4日 10:00\uff0cBo Ek<bo@example.org> 写道\uff1a",
        "Bo <bo@example.org> on 03/04/2024 10:00:00 AM\n\nTo: dev\ncc:\nSubject: Pumps",
        "Bo <bo@example.org>\n03/04/2024 10:00 AM\n\nTo\ndev\ncc\n\nSubject\nPumps",
        "  Bo Ek\n  <bo@example.org>   To: dev\n   cc:\n  03/04/2024   Subject: Pumps",
        ">>> bo@example.org 3/4/2024 10:00:00 AM >>>",
        "Bo Ek <bo@example.org>\n03/04/2024 10:00 AM\n\n   To: dev\n   cc:\n   Subject: Pumps",
        'On 3/4/24 10:00 AM, "Bo Ek" <bo@example.org> wrote:',
    ],
)
def test_unmarked_history(header):
    assert own_words(f"{OWN}\n\n{header}\n\n+1 from me.\n\n> Vote!\n\nBo\n") == OWN


@pytest.mark.parametrize(
    "appended",
    [
        "-- \nAnn Lee\nA quip that runs on and on and on.",
        "--\nAnn Lee",
        "----\nAnn Lee\nann@example.org",
        "Ann Lee\nSenior Engineer | Example Inc.\n+1 555 010 0000",
        "Sent from my phone",
        "=====\nAnn Lee\nhttp://example.org",
        "*" * 30 + "\n* Ann Lee    ann@example.org    Pumps *\n" + "*" * 30,
        "-" * 27 + "(end of broadcast)" + "-" * 27 + "\nTIP 4: Search the archives first.",
        "This mail is confidential, and it is intended solely for the addressee.\n\n"
        "We accept no liability for any damage that it may do to your pumps.",
        "Get Outlook for Android<https://example.org/get>",
        "_" * 47 + "\nPumps mailing list\npumps@example.org\nhttp://example.org/listinfo/pumps",
        "-" * 78 + "\nBuy more pumps, today!\nhttp://example.org/ad\n" + "_" * 47 + "\n"
        "Pumps mailing list\npumps@example.org\nhttp://example.org/listinfo/pumps",
        '-\nTo unsubscribe from this list: send the line "unsubscribe pumps" in\nthe body',
        "This mail is confidential. If you are not the intended recipient, then\n"
        "you must notify the sender and delete all that you have of it.",
        "-" * 69 + "\nTo unsubscribe, e-mail: dev-unsubscribe@example.org\n"
        "For additional commands, e-mail: dev-help@example.org",
        "-------------- next part --------------\nAn HTML attachment was scrubbed...\nURL: <x>",
        "\t[[alternative HTML version deleted]]",
    ],
)
def test_signatures_and_footers(appended):
    assert own_words(f"{OWN}\n\n{appended}\n") == OWN
    assert own_words(f"{OWN}\n\n{appended}\n\nBo Ek wrote:\n{QUOTE}") == OWN
    assert own_words(f"{OWN}\n\nBo Ek wrote:\n{QUOTE}\n{appended}\n") == OWN


def test_a_closing_ends_the_writers_words():
    assert own_words(f"{OWN}\nPump Team, Example\n") == OWN


def test_a_signature_needs_no_closing():
    assert own_words("It works.\n\nAnn Lee\nExample Inc.\nhttps://example.org\n") == "It works."


def test_a_signed_mail():
    body = (
        f"-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n- -1\n\n{OWN}\n- -- \nAnn Lee\n"
        "-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----\n"
    )
    assert own_words(body) == f"-1\n\n{OWN}"


@pytest.mark.parametrize(
    "text",
    [
        "Not yet.\n\n-1\n\nAnn",
        "Try it with\n--force\nand tell me.",
        "It works.\n\n-- Ann",
        "Thanks, Bo.\nChecked the signatures.\nBuilt it.",
        "Hi,\n\nThanks!\n\nMy vote: +1",
        f"{OWN}\n\nPS: the valve leaks",
        f"{OWN}\n\n[1] https://example.org/pump",
        "See the Pump Guide\nhttps://example.org/pump",
        "Run this:\n\nSQL> select 1;\nmysql> select 2;",
        "A table:\n| a | b |\n| 1 | 2 |",
        "It is broken.\n>From here on it leaks.\nMend it.",
        "A patch:\n\nFrom: Ann Lee\nDate: Monday\nSubject: [PATCH] Mend it\n\n+mended",
        "First part.\n--\n" + "\n".join(["More of what I have to say."] * 30),
        "Please vote:\n" + "-" * 72 + "\n--\n[X] +1\n[ ] -1",
        "How do I unsubscribe from this mailing list?",
        "<Location /pump> fails for me.",
        "I tried:\n\n>>> import pumps\n>>> pumps.run()\nNone\n\nWhy?",
        "I tried:\n\n> x <- c(1, 2)\n> mean(x)\n[1] 1.5\n\nWhy?",
        "I tried:\n\n  hive> use pumps;\n  hive> show tables;\n\nWhy?",
        "It prints:\n\n--\nno pump\n--\n\nWhy does it do that?",
        "My setting:\n" + "-" * 40 + "\nProxyPass / http://localhost/",
        "This is refused:\n\nFrom: a\nTo: b\nSubject: c\n\nWhy?",
    ],
)
def test_a_writers_text_stays(text):
    assert own_words(text + "\n") == text


def test_html():
    body = (
        "<div>+1, A &amp; B work.</div><div>On 3/4/24, Bo Ek wrote:</div>"
        "<blockquote>-1<blockquote>Vote!</blockquote></blockquote>"
    )
    assert own_words(body) == "+1, A & B work."
    assert asfmail.parse(message(body.encode(), Content_Type="text/html")).text == own_words(body)


def test_plain_text_that_looks_like_html_stays():
    body = "<div>is what the page shows</div>"
    assert asfmail.parse(message(body.encode())).text == body


LINES = ["", " ", "text", "> text", "-- ", "--", "Bo wrote:", "On 3/4/24, Bo wrote:", "Thanks,"]
LINES += ["Ann Lee", "a@example.org", "From: Bo", "To: dev", "Subject: x", "_" * 40, "[...]", "  x"]


@given(st.lists(st.sampled_from(LINES), max_size=25))
def test_only_the_bodys_own_lines_are_kept_and_in_order(lines):
    remaining = (line.strip() for line in lines if not line.startswith(">"))
    kept = [line.strip() for line in own_words("\n".join(lines)).split("\n") if line.strip()]
    assert all(line in remaining for line in kept)


@pytest.mark.parametrize(
    "footer",
    [
        "Sent from my iPhone",
        "—\nSent from Pigeon",
        "Sent from Mailbox for iPad",
        "Sent with Pigeon (https://example.org/?sig)",
        "\nSent while walking. Please excuse typos.",
        "\nVerzonden vanaf mijn telefoon.",
        "\n---\nThis mail is confidential, and it is intended solely for the addressee.\n\n"
        "Please refer to https://example.org/legal for our regulatory disclosures.",
        '-\nTo unsubscribe from this list: send the line "unsubscribe pumps" in\nthe body',
        "-------------- next part --------------\nAn HTML attachment was scrubbed...",
    ],
)
def test_a_footer_right_under_the_text(footer):
    assert own_words(f"It works.\n{footer}\n") == "It works."


def test_a_short_answer_is_not_the_rest_of_a_long_quoted_line():
    long = "> I wonder whether the pump, which we replaced at the end of last week, works"
    assert own_words(f"{long}\nYes, it does.\n> Bo\n") == "Yes, it does."


def test_a_signature_above_a_quotation_that_holds_its_own_attribution():
    quotation = f"> On Mar 4, 2024, at 10:00, Bo Ek wrote:\n{QUOTE}"
    body = f"It works.\n\nSent from my phone\n\n{quotation}\nPS: It leaks.\n"
    assert own_words(body) == "It works.\n\nPS: It leaks."


def test_a_signature_above_a_quotation_that_only_a_footer_follows():
    body = f"It works.\n\nSent from my phone\n\n{QUOTE}\n-- \nExample Inc.\n"
    assert own_words(body) == "It works."


def test_the_wrapped_rest_of_a_quoted_trailer():
    trailer = "> For additional commands, e-mail:\ndev-help@example.org\n"
    assert own_words(f"It works.\n\n{QUOTE}{trailer}") == "It works."


def test_an_answer_right_under_the_wrapped_rest_of_a_quotation():
    long = "> I wonder whether the pump, which we replaced at the end of last week,"
    assert own_words(f"{long}\nworks now\nIt does.\n") == "It does."


@pytest.mark.parametrize(
    ("ending", "is_signature"),
    [
        ("Ann Lee (https://example.org/ann)", True),
        (" ann lee\nexample.org/ann\n\n<https://example.org/ann>", True),
        ("Pump Guide (https://example.org/pump)", False),
        ("Ann Lee presents https://example.org/pump", False),
        ("Ann Lee\nwill tell you more about it at https://example.org/pump", False),
        ("The speaker:\n\nAnn Lee (https://example.org/ann)", False),
    ],
)
def test_the_senders_name_starts_a_signature(ending, is_signature):
    body = f"It works.\n\n{ending}"
    record = asfmail.parse(f"From: Ann Lee <ann@example.org>\nSubject: Pumps\n\n{body}\n")
    assert record.text == ("It works." if is_signature else body)
