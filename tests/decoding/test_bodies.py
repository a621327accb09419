"""Bodies, charsets and MIME. All mail here is invented."""

import base64
import binascii
import email
import email.policy
import io
import re
import subprocess
import sys

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import asfmail
from asfmail import AsfMailError, parse, read
from asfmail.decoding.html import MAX_HTML
from asfmail.decoding.parts import Part, find_leaf_parts, read_content
from asfmail.decoding.transfer import decode_transfer
from tests.plain_mail import FOOTER, codes, mbox, message, multipart

LATIN = "text/plain; charset=iso-8859-1"
HTML = "Content-Type: text/html\n\n<p>Hi</p>"
INLINE = "Content-Disposition: inline; filename=a.txt\n\nNamed"
MAILMAN = "_" * 47 + "\ntide mailing list\nhttps://example.org/listinfo/tide\n"


@pytest.mark.parametrize(
    ("body", "encoding"),
    [(b"caf\xe9\r\n", "8bit"), (b"ca=\nf=E9=0D\n", "quoted-printable"), (b"Y2Fm6Q0K", "base64")],
)
def test_transfer_encodings(body, encoding):
    n = parse(message(body, Content_Type=LATIN, Content_Transfer_Encoding=encoding))
    assert (n.mail.body, n.warnings) == ("café\n", ())


def test_undeclared_utf8_is_the_same_from_anywhere():
    data = message("Gru\u0308ße 👍\n".encode(), Subject="Grüße " * 30 + "end")
    text = data.decode()
    want = parse(data)
    assert (want.mail.body, want.warnings) == ("Grüße 👍\n", ())
    for each in (
        text,
        data.decode("ascii", "surrogateescape"),
        email.message_from_bytes(data),
        email.message_from_string(text),
        email.message_from_bytes(data, policy=email.policy.default),
        email.message_from_string(text, policy=email.policy.default),
    ):
        assert parse(each) == want
    assert [*read(io.BytesIO(data), io.StringIO(text), io.BytesIO(mbox(data)))] == [want] * 3


def test_a_str_is_not_decoded_again():
    assert parse(message("café".encode(), Content_Type=LATIN).decode()).mail.body == "café"


@pytest.mark.parametrize("content_type", ["text/plain; charset=x-unknown", None])
def test_unreadable_bytes(content_type):
    data = message(b"caf\xe9", Content_Type=content_type)
    assert (parse(data).mail.body, codes(parse(data))) == ("caf\ufffd", ["bad_encoding"])
    with pytest.raises(AsfMailError, match="bad_encoding"):
        parse(data, strict=True)


def test_what_the_archive_replaced_is_not_garbled_further():
    n = parse(message("caf\ufffd".encode(), Content_Type=LATIN))
    assert (n.mail.body, codes(n)) == ("caf\ufffd", ["bad_encoding"])


@pytest.mark.parametrize(
    ("parts", "body", "warned"),
    [
        ([HTML, "\nHi"], "Hi", []),
        (["\nOne", "Content-Type: image/png\n\nx", "\nTwo"], "One\nTwo", []),
        (["\nHi", 'Content-Disposition: inline; filename="a.patch"\n\n+x'], "Hi", []),
        (["\n", HTML], "<p>Hi</p>", ["no_plain_text"]),
        (["\n", "Content-Type: text/html\n\n<div><br></div>"], "", []),
        ([HTML, f"\n{FOOTER}"], "<p>Hi</p>", ["no_plain_text"]),
        ([HTML, f"\n{MAILMAN}"], "<p>Hi</p>", ["no_plain_text"]),
        (["\nHi", HTML, f"\n{FOOTER}"], f"Hi\n{FOOTER}", []),
        ([f"\n{FOOTER}"], FOOTER, []),
        ([INLINE, "\nHi"], "Hi", []),
        ([INLINE, HTML], "<p>Hi</p>", ["no_plain_text"]),
        ([INLINE, f"\n{FOOTER}"], f"Named\n{FOOTER}", []),
        ([INLINE], "Named", []),
        (["Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$BF|K\\\x1b(B"], "日本", []),
        ([f"Content-Type: {LATIN}\n\ncaf\ufffd"], "caf\ufffd", ["bad_encoding"]),
        (["Content-Type: image/png\n\nx", HTML], "<p>Hi</p>", ["no_plain_text"]),
        (["Content-Type: image/png\n\nx"], "", ["no_plain_text"]),
    ],
)
def test_the_plain_part(parts, body, warned):
    n = parse(multipart(*parts))
    assert (n.mail.body, codes(n)) == (body, warned)


def test_no_body_and_a_nul():
    assert parse(b"From: a@example.org\nSubject: Hi").mail.subject == "Hi"
    assert parse(message(b"a\0b")).mail.body == "a\0b"


def test_text_without_headers_is_kept():
    assert parse("Just some words.").mail.body == "Just some words."


def nested(depth):
    opening = (
        f'--{i}\nContent-Type: multipart/mixed; boundary="{i + 1}"\n\n' for i in range(depth)
    )
    body = f"{''.join(opening)}--{depth}\n\nDeep\n--{depth}--\n"
    return message(body.encode(), Content_Type='multipart/mixed; boundary="0"')


def test_nesting_limit():
    assert parse(nested(40)).mail.body == "Deep"
    assert parse(nested(60), max_nesting=70).mail.body == "Deep"
    n = parse(nested(5000))
    assert (n.mail.subject, n.mail.body, n.truncated, codes(n)) == (
        "Hello",
        "",
        True,
        ["over_limit"],
    )


def test_siblings_are_not_nesting():
    assert (
        parse(multipart("\nHi", *["Content-Type: message/rfc822\n\n" + HTML] * 80)).warnings == ()
    )


def test_nesting_is_not_limited_by_the_recursion_limit():
    n = parse(nested(2000), max_nesting=10_000)
    assert (n.mail.body, n.warnings) == ("Deep", ())


def test_mail_parser_stays_off_the_terminal():
    data = message(b"=ZZ \xff", Content_Transfer_Encoding="x-uuencode")
    code = f"import asfmail; asfmail.parse({data!r})"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert (done.stdout, done.stderr) == (b"", b"")


def test_a_line_that_is_no_header_starts_the_body():
    n = parse(b"Subject: Hi\n there\nDear all: hello\n  caf\xc3\xa9\n\nBye")
    assert (n.mail.subject, n.mail.body) == ("Hi there", "Dear all: hello\n  café\n\nBye")


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        ({"Content_Type": "text/plain; charset=iso-2022-jp"}, "日本".encode("iso-2022-jp"), "日本"),
        ({"Content_Type": "text/plain; name=a.txt"}, b"Hi", "Hi"),
        ({"Content_Transfer_Encoding": "Quoted-Printable "}, b"a=3Db=\nc", "a=bc"),
    ],
)
def test_unusual_content_headers(headers, body, text):
    n = parse(message(body, **headers))
    assert (n.mail.body, n.warnings) == (text, ())


def test_broken_base64_is_named():
    n = parse(message(b"aGkh\naG!kh\n", Content_Transfer_Encoding="base64"))
    assert (n.mail.body, codes(n)) == ("hi!hi!", ["bad_encoding"])


@pytest.mark.parametrize("footer", [FOOTER, MAILMAN, "Write to us at any time\n"])
@pytest.mark.parametrize(("encoded", "text"), [("aGkh", "hi!"), ("aGk=", "hi"), ("aGkK", "hi")])
def test_a_footer_after_base64(encoded, text, footer):
    n = parse(message(f"{encoded}\n\n{footer}".encode(), Content_Transfer_Encoding="base64"))
    assert (n.mail.body, n.warnings) == (f"{text}\n\n{footer}", ())


def in_runs(*pieces, between=b""):
    runs = between.join(map(base64.encodebytes, pieces))
    return parse(message(runs, Content_Transfer_Encoding="base64"))


@pytest.mark.parametrize("between", [b"", b"\n"])
@pytest.mark.parametrize("text", ["Dry\n", "Damp\n", "Soggy\n"])
def test_a_footer_in_a_second_run_of_base64_is_text_and_keeps_the_id(text, between):
    n = in_runs(text.encode(), f"\n{FOOTER}".encode(), between=between)
    assert (n.mail.body, n.warnings) == (f"{text}\n{FOOTER}", ())
    assert n.id == in_runs(text.encode()).id


def test_runs_of_base64_may_split_a_character():
    n = in_runs(b"Caf\xc3", b"\xa9 ", b"au lait")
    assert (n.mail.body, n.warnings) == ("Café au lait", ())


@pytest.mark.parametrize("rest", [b"aG!kh\n", b"aGkha\n", b"\nBest\n"])
def test_what_is_no_further_run_of_base64_is_named(rest):
    n = parse(message(b"aGk=\n" + rest, Content_Transfer_Encoding="base64"))
    assert (n.mail.body, codes(n)) == ("hi", ["bad_encoding"])


@pytest.mark.parametrize("boundary", ["<b>", "<<0-1>>", "<b", "a b", "é"])
def test_boundaries(boundary):
    n = parse(multipart("\nHi", boundary=boundary))
    assert (n.mail.body, n.warnings) == ("Hi", ())


def test_a_boundary_that_is_not_there():
    n = parse(message(b"Hi\n", Content_Type="multipart/mixed; boundary=b"))
    assert (n.mail.body, codes(n)) == ("Hi\n", ["no_plain_text"])


def test_markup_past_its_limit_is_kept_and_named():
    html = " " * MAX_HTML + "Hi"
    n = parse(message(html.encode(), Content_Type="text/html"))
    assert (n.mail.body, codes(n)) == (html, ["no_plain_text", "not_understood"])


def test_a_forwarded_message_is_not_the_body():
    forwarded = "Content-Type: message/rfc822\n\nFrom: bo@example.org\n\nTheirs"
    assert parse(multipart("\nMine", forwarded)).mail.body == "Mine"
    assert parse(multipart(HTML, forwarded)).mail.body == "<p>Hi</p>"


@pytest.mark.parametrize("above", ["-\n", "-- \n", "-" * 40 + "\nThe Tide users' forum.\n"])
def test_any_lists_footer_gives_way_to_html(above):
    footer = f"\n{above}To unsubscribe, write to leave@example.org"
    assert asfmail.parse(multipart("Content-Type: text/html\n\n<p>Mine</p>", footer)).text == "Mine"


@pytest.mark.parametrize(
    ("encoded", "text", "expected_codes"),
    [
        (b"aGkha", "hi!", ["bad_encoding"]),
        (b"aGk=aGkha", "hi", ["bad_encoding"]),
        (b"aGk=\naGk=\nThanks", "hihi", ["bad_encoding"]),
        (b"aGk=\naGkh\naGkh\naGk", "hihi!hi!", ["bad_encoding"]),
        (b"aGk", "hi", []),
        (b"", "", []),
    ],
)
def test_parse_keeps_the_valid_base64(encoded, text, expected_codes):
    n = parse(message(encoded, Content_Transfer_Encoding="base64"))
    assert (n.mail.body, codes(n)) == (text, expected_codes)


@given(st.binary(max_size=200))
@example(b"text\nbegin 644 a\n#:&DA\n`\nend\n")
@example(b" \n")
def test_quoted_printable_round_trips(data):
    encoded = binascii.b2a_qp(data, istext=False)
    assert decode_transfer(encoded, "quoted-printable") == (data, True)


def test_quoted_printable_keeps_8bit_text_and_trailing_spaces():
    part = "Content-Transfer-Encoding: quoted-printable\n\nSøren =C3=A9\n-- \nAnn"
    assert parse(multipart(part)).mail.body == "Søren é\n-- \nAnn"


def test_a_lone_surrogate_is_invalid_text():
    n = parse(message(b"+2AA-", Content_Type="text/plain; charset=utf-7"))
    assert (n.mail.body, codes(n)) == ("+2AA-", ["bad_encoding"])


LINES = ["--b", "--b \t", "--bx", "--b--", "--b-- x", "", "text", " indent", "X-Y: z"]


@given(st.lists(st.sampled_from(LINES), max_size=12))
def test_parts_equal_those_of_the_standard_library(lines):
    body = "\n".join(["--b", "", *lines, ""])
    assume(not re.search(r"--b\s*\n--b--\n", body))  # `email` ignores that close delimiter
    parsed = email.message_from_string(f"Content-Type: multipart/mixed; boundary=b\n\n{body}")
    root = Part(read_content("multipart/mixed; boundary=b"), "", body.encode())
    texts = [part.data.decode() for part in find_leaf_parts(root, 5)]
    assert [*filter(None, texts)] == [
        *filter(None, (p.get_payload() for p in parsed.get_payload()))
    ]


def test_multipart_without_its_boundary_keeps_its_charset():
    n = parse(message(b"caf\xe9", Content_Type="multipart/mixed; boundary=b; charset=latin1"))
    assert n.mail.body == "café"


def test_boundary_may_have_a_quoted_pair():
    data = message(b'--a"b\n\nHi\n--a"b--\n', Content_Type='multipart/mixed; boundary="a\\"b"')
    assert parse(data).mail.body == "Hi"


def test_part_may_start_with_an_envelope_line():
    assert parse(multipart("From ann Mon\nContent-Type: text/plain\n\nHi")).mail.body == "Hi"
