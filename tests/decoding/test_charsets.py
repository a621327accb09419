"""Charset labels. All mail here is invented."""

import base64

import pytest

from asfmail import parse
from tests.plain_mail import codes, message


def labelled(data, label, **headers):
    return message(data, Content_Type=f'text/plain; charset="{label}"', **headers)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("GB2312", "gbk", "朱镕基"),
        ("x-gbk", "gb18030", "表情😀"),
        ("ks_c_5601-1987", "cp949", "햏 안녕"),
        ("shift_jis", "cp932", "①番"),
        ("iso-8859-1", "cp1252", "“café”"),
        ("iso-8859-1", "latin-1", "café \x81"),
        ("iso-8859-9", "cp1254", "“ğ”"),
        ("us-ascii", "cp1252", "“café”"),
        ("us-ascii", "utf-8", "“café”"),
        ("unknown-8bit", "utf-8", "café"),
        ("punycode", "ascii", "caf-dma"),
        ("unicode_escape", "ascii", "\\x41"),
        ("windows-874", "cp874", "ไทย"),
        ("utf-16", "utf-16-be", "\ufeffcafé"),
        ("utf-7", "utf-7", "café"),
        ("iso-2022-kr", "iso-2022-kr", "안녕"),
    ],
)
def test_a_label_means_its_superset(label, codec, text):
    data = text.encode(codec)
    encoded = labelled(base64.b64encode(data), label, Content_Transfer_Encoding="base64")
    for n in (parse(labelled(data, label)), parse(encoded)):
        assert (n.mail.body, n.warnings) == (text.lstrip("\ufeff"), ())


def test_utf16_in_7bit_bytes_is_decoded_after_base64():
    data = base64.b64encode("你好".encode("utf-16-le"))
    assert parse(labelled(data, "utf-16le", Content_Transfer_Encoding="base64")).mail.body == "你好"


def test_utf8_under_an_old_label_is_not_read_as_the_superset():
    n = parse(labelled("你好".encode(), "gb2312"))
    assert (n.mail.body, codes(n)) == ("你好", ["bad_encoding"])


@pytest.mark.parametrize(("label", "escape"), [("utf-8", "=C3=A9"), ("iso-8859-1", "=E9")])
def test_a_str_with_text_among_its_escapes(label, escape):
    data = labelled(f"é{escape}".encode(), label, Content_Transfer_Encoding="quoted-printable")
    assert parse(data.decode()).mail.body == "éé"


def test_iso_2022_jp_with_half_width_kana():
    text = "\uff71\u65e5\n"
    data = message(text.encode("iso2022_jp_ext"), Content_Type="text/plain; charset=iso-2022-jp")
    assert parse(data).mail.body == text
