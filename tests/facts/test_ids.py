"""Users keep ids, so those below hold in every release. Never update one.

Each is the first 24 digits of the SHA-256 of these, joined by NUL: Message-ID, the date in UTC,
the sender's name and address, and the body. Without a Message-ID, the subject and "" follow.
"""

import io
import json

import pytest

import asfmail
from tests.making import rows

MESSAGE_ID = "Message-ID: <dam.1@example.org>\n"
DATE = "Date: Wed, 10 Jan 2024 09:30:00 +0200\n"
RECEIVED = "Received: by example.org; Wed, 10 Jan 2024 09:31:00 +0200\n"
HEADERS = "From: =?utf-8?q?Zo=C3=AB_Lee?= <zoe@example.org>\nSubject: Dam\n\n"
BODY = "Hello,\n\nFrom here the dam leaks.\n"
MAIL = MESSAGE_ID + DATE + HEADERS + BODY
ID = "1ac6575b9b4f7eb002702e5e"

RULE = "\n" + "-" * 69 + "\n"
COMMANDS = (
    "To unsubscribe, e-mail: dev-unsubscribe@otter.apache.org\n"
    "For additional commands, e-mail: dev-help@otter.apache.org\n"
)


def ids(source):
    return rows(asfmail.load(source), "messages", "id")


@pytest.mark.parametrize(
    "trailer",
    ["", " \n\n", RULE + COMMANDS, (RULE + COMMANDS) * 2, RULE + "The Otter forum.\n" + COMMANDS],
)
def test_a_list_s_trailer_keeps_the_id(trailer):
    assert ids(asfmail.parse(MAIL + trailer)) == [ID]


@pytest.mark.parametrize(
    "text",
    [
        MAIL.replace("\n", "\r\n"),
        MAIL.replace("Subject: ", "List-Id: <dev.otter.apache.org>\nSubject: [dev] "),
        "From zoe@example.org Wed Jan 10 07:30:00 2024\n" + MAIL.replace("From here", ">From here"),
        json.dumps(asfmail.to_dict(asfmail.parse(MAIL))),
    ],
    ids=["CRLF", "list", "mbox", "JSON Lines"],
)
def test_so_does_the_way_it_came(text):
    assert ids(io.BytesIO(text.encode())) == [ID]


@pytest.mark.parametrize(
    ("text", "id"),
    [
        (MAIL + "-- \nZoë\n", "cc922abd71708afde02f8d30"),
        (DATE + HEADERS + BODY, "3decaf962628c42c95204c57"),
        (DATE + HEADERS, "503287d9ad9a1ffbd1823ea6"),
        (MESSAGE_ID + HEADERS + BODY, "44b7679548a8ce250fb41271"),
        (RECEIVED + MESSAGE_ID + HEADERS + BODY, "44b7679548a8ce250fb41271"),
    ],
    ids=["signature", "no Message-ID", "nor a body", "no date", "date from Received"],
)
def test_other_mail(text, id):
    assert ids(asfmail.parse(text)) == [id]


@pytest.mark.parametrize("bodies", [False, True])
def test_a_record_has_the_id_of_its_row_also_after_json(example, bodies):
    records = [*asfmail.read(example), asfmail.JiraNotification(key="OTTER-1")]
    ids = [record.id for record in records]
    assert sorted(set(ids)) == sorted(asfmail.load(records, bodies=bodies).messages["id"])
    lines = [json.dumps(asfmail.to_dict(record)) for record in records]
    assert [asfmail.from_dict(json.loads(line)).id for line in lines] == ids
