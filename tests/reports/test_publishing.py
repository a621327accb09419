"""What a report may publish of mail text and links."""

import pytest

from asfmail.rendering.sanitization import build_thread_url, sanitize_title, sanitize_url


@pytest.mark.parametrize(
    "address",
    [
        "ann@example.org",
        "ann@mail.example.co.uk",
        "ann@bücher.example",
        "ann%40example.org",
        "ann\uff20example.org",
        "ann@exam\x00ple\u200b.org",
        "ann @ example.org",
        "ann (at) example (dot) org",
        "ann[at]example.org",
        "ann at example dot org",
        "ann@[10.0.0.1]",
    ],
)
def test_an_address_loses_its_domain(address):
    assert sanitize_title(f"Ask <{address}> now") == "Ask <ann@…> now"


@pytest.mark.parametrize("text", ["Bump lodash@4.17.21", "Use @Test.expected", "Look at Foo.java"])
def test_other_text_stays(text):
    assert sanitize_title(text) == text


@pytest.mark.parametrize(
    ("url", "published"),
    [
        ("https://ci.example.org:8443/job/a%20b/1/", "https://ci.example.org:8443/job/a%20b/1/"),
        ('http://example.org/(a)"<', "http://example.org/%28a%29%22%3C"),
        ("javascript:alert(1)//https://example.org", None),
        ("https://ann:secret@example.org/", None),
        ("https://example.org/?to=ann%40example.org", None),
        ("https://example.org/a b", None),
    ],
)
def test_links(url, published):
    assert sanitize_url(url) == published


@pytest.mark.parametrize(
    ("message_id", "addresses", "is_linked"),
    [
        ("<4522AD16.4040601@example.org>", ["ann@example.org"], True),
        ("<4522AD16.4040601@example.org>", [], True),
        ("<20240301.1200.Ann@example.org>", ["ann@example.org"], False),
        ("<C0FFEE.1A2B%ann.lee2@example.org>", [], False),
        (None, [], False),
    ],
)
def test_a_message_id_that_may_hold_an_address_makes_no_link(message_id, addresses, is_linked):
    assert bool(build_thread_url(message_id, ["dev@otter.apache.org"], addresses)) == is_linked
