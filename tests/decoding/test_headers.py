"""Headers. All mail here is invented."""

import base64

import pytest

from asfmail import Address, parse
from tests.plain_mail import codes, message

RECEIVED = "from a by b;\n 5 Mar 2024 09:00:00 -0000\nReceived: by c; 5 Mar 2024 08:00:00 -0000"


@pytest.mark.parametrize(
    ("date", "time"),
    [
        ("Thu, 14 Aug 2008 02:07:59 +0200 CEST", "2008-08-14T02:07:59+02:00"),
        ("Thu, 14 Aug 2008 02:07:59 +0200(CEST)", "2008-08-14T02:07:59+02:00"),
        ("14 Aug 2008 02:07:59 -0000", "2008-08-14T02:07:59+00:00"),
        ("Thu, 14 Aug 08 02:07 PDT", "2008-08-14T02:07:00-07:00"),
        ("Thu, 14 Aug 2008\n 02:07:59 +0530 (GMT+05:30)", "2008-08-14T02:07:59+05:30"),
    ],
)
def test_a_date_keeps_its_offset(date, time):
    n = parse(message(Date=date))
    assert (n.mail.date.isoformat(), n.warnings) == (time, ())


@pytest.mark.parametrize(
    "date",
    [
        None,
        "soon",
        "Thu, 14 Aug 100 02:07:59 +0200",
        "Thu, 14 Aug 1969 02:07:59 +0200",
        "Thu, 14 Aug 2008 02:07:59",
        "Thu, 14 Aug 2008 02:07:59 MESZ",
        "Thu, 14 Aug 2008 02:07:59 +02",
        "Thu, 14 Aug 2008 02:07:59 +0299",
        "Thu, 14 Aug 2008 02:07:59 +9900",
        "Thu, 14 Aug 2008 02:07:59 --200",
        "Thu, 31 Feb 2008 02:07:59 +0200",
    ],
)
def test_an_unusable_date(date):
    n = parse(message(Date=date, Received=RECEIVED))
    assert (n.mail.date.isoformat(), codes(n)) == (
        "2024-03-05T09:00:00+00:00",
        ["date_from_received"],
    )
    n = parse(message(Date=date))
    assert (n.mail.date, codes(n)) == (None, ["no_date"])


@pytest.mark.parametrize(
    ("text", "name", "address"),
    [
        ("ann@example.org", None, "ann@example.org"),
        ("<Ann@example.org>", None, "Ann@example.org"),
        ("ann@example.org (Ann Lee)", "Ann Lee", "ann@example.org"),
        ('"Lee \\(Annie\\),  Ann"<ann@example.org>', "Lee (Annie), Ann", "ann@example.org"),
        ("=?iso-8859-1?Q?S=F8ren?= Lee\n\t<s@example.org>", "Søren Lee", "s@example.org"),
        ("Søren Lee <s@example.org>", "Søren Lee", "s@example.org"),
        ("Ann Lee", "Ann Lee", None),
        ("ann at example.org (Ann Lee)", "Ann Lee", "ann@example.org"),
        ("ann at example.org (=?utf-8?q?S=C3=B8ren?=)", "Søren", "ann@example.org"),
        ("ann at example.org", None, "ann@example.org"),
        ("Ann Lee <ann at example.org>", "Ann Lee", "ann@example.org"),
        ("Ann at Home", "Ann at Home", None),
        ("<ann@example.org> Ann Lee", "Ann Lee", "ann@example.org"),
        ("<ann@example.org> (Ann Lee)", "Ann Lee", "ann@example.org"),
        ('<ann@example.org> "Lee, Ann"', "Lee, Ann", "ann@example.org"),
        ("Ann Lee <ann@example.org> (by way of Bo)", "Ann Lee", "ann@example.org"),
        ("Ann Lee ann@example.org", "Ann Lee", "ann@example.org"),
        ('"Lee, Ann" ann@example.org', "Lee, Ann", "ann@example.org"),
        ("ann@example.org Ann Lee", "Ann Lee", "ann@example.org"),
        ("ann@example.org via dev", "ann@example.org via dev", None),
        ("'Ann Lee' via dev <dev@tide.apache.org>", "'Ann Lee' via dev", "dev@tide.apache.org"),
        ("'Ann O'Lee' via Tide Users <tide@googlegroups.com>", "Ann O'Lee", None),
    ],
)
def test_sender(text, name, address):
    n = parse(message(From=text))
    assert (n.mail.sender, n.warnings) == (Address(name, address), ())


RELAY = "Ann Lee via Web Relay <relay@example.org>"
ANN = Address("Ann Lee", "ann@example.org")


@pytest.mark.parametrize(
    ("sender", "original", "wanted"),
    [
        (RELAY, "Ann Lee <ann@example.org>", ANN),
        (RELAY, "ann@example.org", ANN),
        (RELAY, "=?utf-8?q?Ann_L=C3=A9e?= <ann@example.org>", Address("Ann Lée", ANN.address)),
        ("'Ann Lee' via Tide <tide@googlegroups.com>", "ann@example.org", ANN),
        (RELAY, None, None),
        (RELAY, "unknown", None),
        ("Bo Chan <bo@example.org>", "Ann Lee <ann@example.org>", None),
        ("Ann Lee via dev <dev@otter.apache.org>", "Ann Lee <ann@example.org>", None),
        ("Ann Lee via Pumps <pumps@example.org>", "Ann Lee <ann@example.org>", None),
    ],
)
def test_a_relay_other_than_the_list_gives_way_to_the_writer(sender, original, wanted):
    relayed = message(From=sender, X_Original_From=original, List_Post="<mailto:pumps@example.org>")
    assert parse(relayed).mail.sender == (wanted or parse(message(From=sender)).mail.sender)


def test_recipients():
    to = (
        '"Lee, Ann" <ann@example.org>,\n =?utf-8?q?S=C3=B8ren=2C_L?= <s@example.org>, b@example.org'
    )
    assert parse(message(To=to)).mail.to == (
        Address("Lee, Ann", "ann@example.org"),
        Address("Søren, L", "s@example.org"),
        Address(None, "b@example.org"),
    )
    assert parse(message(To="undisclosed-recipients:;")).mail.to == ()


def test_ids_are_as_written_and_nothing_else():
    mail = parse(
        message(
            Message_ID="\n <a@b@[10.0.0.1]> (added by relay)",
            In_Reply_To="<c@example.org> (Ann's message\n\tof Monday)",
            References="<a@example.org>,\n <b@exam\n ple.org><c>",
        )
    ).mail
    assert (mail.message_id, mail.in_reply_to) == ("<a@b@[10.0.0.1]>", "<c@example.org>")
    assert mail.references == ("<a@example.org>", "<b@example.org>", "<c>")
    assert parse(message(In_Reply_To="Your message of Monday")).mail.in_reply_to is None


@pytest.mark.parametrize(
    "header",
    [
        {"List_Post": "<mailto:dev@orchard.apache.org>"},
        {"List_Id": '"Developers" <dev.orchard.apache.org>'},
        {"Mailing_List": "contact dev-help@orchard.apache.org; run by ezmlm"},
        {"Delivered_To": "me@example.org\nDelivered-To: mailing list dev@orchard.apache.org"},
    ],
)
def test_list_address(header):
    assert parse(message(**header)).mail.list_address == "dev@orchard.apache.org"


@pytest.mark.parametrize(
    ("subject", "kept"),
    [("caf\udce9", "caf\ufffd"), ("=?x-what?q?caf=E9?=", "=?x-what?q?caf=E9?=")],
)
def test_an_unreadable_header_stays_valid_unicode(subject, kept):
    n = parse(message(Subject=subject))
    assert (n.mail.subject, codes(n)) == (kept, ["bad_encoding"])


def test_an_endless_header_is_cut():
    n = parse(message(Subject="x" * 10**6))
    assert (len(n.mail.subject), n.mail.body, codes(n)) == (65_536, "Text\n", ["over_limit"])


def test_an_address_is_not_the_id_replied_to():
    n = parse(message(In_Reply_To='Message from Bo <bo@example.org> of "Monday" <c@example.org>'))
    assert n.mail.in_reply_to == "<c@example.org>"


def test_a_header_broken_without_an_indent_costs_no_other():
    mail = parse(message(Subject="A long\nbroken line", Message_ID="<a@example.org>")).mail
    assert (mail.subject, mail.message_id, mail.body) == (
        "A long broken line",
        "<a@example.org>",
        "Text\n",
    )


@pytest.mark.parametrize(
    "original",
    [{"X_Original_From": "Ann Lee <ann@example.org>"}, {"X_Original_Sender": "ann@example.org"}],
)
def test_the_writer_behind_a_google_group(original):
    sender = "\"'Ann Lee' via Tide Users\" <users@example.org>"
    n = parse(message(From=sender, X_Google_Group_Id="7", **original))
    assert n.mail.sender == Address("Ann Lee", "ann@example.org")


def test_cc_and_reply_to():
    mail = parse(message(Cc="Bo <bo@example.org>,\n c@example.org", Reply_To="d@example.org")).mail
    assert mail.cc == (Address("Bo", "bo@example.org"), Address(None, "c@example.org"))
    assert (mail.reply_to, mail.to) == ((Address(None, "d@example.org"),), ())


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("=?utf-8?B?R3LD?=\n =?UTF-8?B?tsOfZQ==?= x", "Größe x"),
        ("=?utf-8?q?Gr=C3?==?utf-8?b?tg?=", "Grö"),
        ("=?iso-2022-jp?b?GyRCRg==?= =?iso-2022-jp?b?fEtcGyhC?=", "日本"),
        ("=?utf-8?q?a_?= =?latin1?q?=E9?= b =?utf-8*en?q?c?=", "a é b c"),
        ("=?unknown-8bit?q?Jos=C3=A9?=", "José"),
        ("=?iso-8859-1?q?=93a=94?=", "“a”"),
        ("=?gb2312?q?=88=D2?=", "堃"),
        ("=?utf-8?q??=a", "a"),
        ("=?iso-8859-1?q?José_=E9?=", "José é"),
        ("=?utf-8?q?a_==_b,_x=3D1,_y=?=", "a == b, x=1, y="),
        ("Is x =? y", "Is x =? y"),
    ],
)
def test_encoded_words(subject, text):
    n = parse(message(Subject=subject))
    assert (n.mail.subject, n.warnings) == (text, ())


@pytest.mark.parametrize(
    ("index", "kept"),
    [
        (bytes(range(22)), True),
        (bytes(range(62)), True),
        (bytes(range(23)), False),
        (bytes(range(17)), False),
        (bytes(27), False),
    ],
)
def test_thread_index(index, kept):
    folded = base64.encodebytes(index).decode().strip().replace("\n", "\n ")
    mail = parse(message(Thread_Index=folded)).mail
    assert (mail.thread_index, mail.in_reply_to) == (index.hex() if kept else None, None)


def test_accents_are_composed_as_in_the_body():
    mail = parse(message(Subject="Cafe\u0301", From="Zoe\u0308 Lee <zoe@example.org>")).mail
    assert (mail.subject, mail.sender.name) == ("Caf\xe9", "Zo\xeb Lee")
