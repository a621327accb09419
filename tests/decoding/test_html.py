"""HTML to text. All markup here is invented."""

import pytest

from asfmail.decoding.html import MAX_HTML, html_to_text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<head><style>p{}</style><title>T</title></head><p>+1, a &amp; b</p>", "+1, a & b"),
        ("<div>One<br><br><br><br>T<span>w</span>o&nbsp;x</div>", "One\n\nTwo x"),
        ("?a&amp;copy=1 &amp;lt; &lt;b&gt;", "?a&copy=1 &lt; <b>"),
        ('a<span style="color:red; DISPLAY: none">b</span>c', "ac"),
        ("<table><tr><th>Type:</th><td>Bug</td><tr><td>x</table>", "Type: Bug\nx"),
        ('<ol><li value="²">a<li>b</ol><ul><li>c</ul>', "1. a\n2. b\n* c"),
        ("<pre>if x:\n    y</pre>", "if x:\n    y"),
        ('<?xml\nversion="1.0" encoding="gbk"?><meta charset="gbk"><p>é', "é"),
        ("<html><body>a</body></html><p>b", "a\n\nb"),
        ("<font size=2>a" * 300 + "b", "a" * 300 + "b"),
        ("<!-- nothing -->", ""),
        ("", ""),
    ],
)
def test_text(html, text):
    assert html_to_text(html) == text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Yes<blockquote>a<br><br>b</blockquote>No", "Yes\n> a\n>\n> b\nNo"),
        ("<blockquote>a<blockquote><pre>b\n c</pre></blockquote>d", "> a\n> > b\n> >  c\n> d"),
        ("<table><tr><td>a<td><blockquote>b</blockquote></table>", "a\n> b"),
        ("<ul><li><blockquote>a</blockquote></ul>b", "> a\nb"),
        ('<blockquote style="display:none">a</blockquote>b', "b"),
        ("\ufdd0<br>a", "a"),
        ("<blockquote><p>a</p></blockquote><p>b</p>", "> a\n\nb"),
        ("<blockquote><blockquote><p>a</p></blockquote><p>b</p></blockquote>", "> > a\n>\n> b"),
    ],
)
def test_quotations(html, text):
    assert html_to_text(html) == text


@pytest.mark.parametrize(
    "html",
    [
        '<p style="margin-top:99999em;padding-left:99999em">a</p>' * 100,
        "<table><tr><td>" + "a" * 2000 + "<td>" + "b<br>" * 2000,
        "<ul>" * 200 + "a<br>" * 1000,
        "<blockquote>" * 200 + "abcdefghijklmnop<br>" * 1000,
    ],
)
def test_layout_cannot_multiply_the_size(html):
    assert 0 < len(html_to_text(html)) < 3 * len(html)


def test_the_limit():
    assert html_to_text("a" * MAX_HTML + "b") == "a" * MAX_HTML


@pytest.mark.parametrize("tag", ["div", "span", "o:p", "table><tr><td"])
@pytest.mark.parametrize("depth", [300, 12_000])
def test_html_to_text_keeps_deeply_nested_text(tag, depth):
    html = "<style>p>b{}</style><body>" + f"<{tag}>a &lt; " * depth + "end"
    assert html_to_text(html).split() == ["a", "<"] * depth + ["end"]


def test_html_to_text_keeps_quotation_around_deep_nesting():
    html = "<blockquote>" + "<div>" * 300 + "a<br>b" + "</div>" * 300 + "</blockquote>c"
    assert html_to_text(html) == "> a\n> b\nc"
