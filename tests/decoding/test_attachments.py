"""Attachments. All mail here is invented."""

import pytest

from asfmail import parse
from asfmail.records import Attachment
from tests.plain_mail import codes, message, multipart

ATTACHED = "Content-Disposition: attachment"
BASE64 = "Content-Transfer-Encoding: BASE64 "
PLAIN = "text/plain"


@pytest.mark.parametrize(
    ("part", "name", "content_type", "size"),
    [
        (f"Content-Type: Image/PNG; name=a.png\n{BASE64}\n\nAAEC\n/w==", "a.png", "image/png", 4),
        (f"Content-Type: image/png; name=a.png\n{BASE64}\n\n/w==\nAAEC", "a.png", "image/png", 4),
        (f'{ATTACHED}; filename="empty.txt"\n\n', "empty.txt", PLAIN, 0),
        (f"{ATTACHED}\nContent-Transfer-Encoding: quoted-printable\n\na=3Db", None, PLAIN, 3),
        (f"{ATTACHED}; filename*0*=utf-8''%C3;\n filename*1*=%A9.c\n\nx", "é.c", PLAIN, 1),
        (f'{ATTACHED}; filename="=?utf-8?q?=C3=A9?=\n =?utf-8?q?.c?="\n\nx', "é.c", PLAIN, 1),
        (f'{ATTACHED}; filename="à.c"\n\né', "à.c", PLAIN, 2),
        (f"{ATTACHED}; filename*=a; filename*0=b\n\nx", "b", PLAIN, 1),
        ("Content-Disposition: inline; filename=a.patch\n\n+x", "a.patch", PLAIN, 2),
        ("Content-Type: application/pgp-signature\n\nsig", None, "application/pgp-signature", 3),
        ("Content-Type: message/rfc822\n\nTo: b\n\nHi", None, "message/rfc822", 9),
    ],
)
def test_a_file(part, name, content_type, size):
    n = parse(multipart("\nText", part))
    assert n.mail.attachments == (Attachment(name=name, content_type=content_type, size=size),)
    assert (n.mail.body, n.warnings) == ("Text", ())


def test_the_text_in_any_form_is_no_attachment():
    assert parse(multipart("\nOne", "Content-Type: text/html\n\nOne")).mail.attachments == ()
    assert parse(message(Content_Type="text/plain; name=a.txt")).mail.attachments == ()


def test_a_mail_that_is_one_file():
    disposition = "attachment; filename=a.pdf"
    n = parse(message(b"%PDF", Content_Type="application/pdf", Content_Disposition=disposition))
    assert n.mail.attachments == (Attachment(name="a.pdf", content_type="application/pdf", size=4),)
    assert (n.mail.body, codes(n)) == ("", ["no_plain_text"])
