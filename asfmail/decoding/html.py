"""HTML to plain text, by inscriptis."""

# inscriptis and lxml ship no type marker.
# mypy: disable-error-code="import-untyped", allow-subclassing-any

import functools
from html import escape
from itertools import pairwise
from typing import Any

lazy from inscriptis.css_profiles import CSS_PROFILES
lazy from inscriptis.html_engine import Inscriptis
lazy from inscriptis.html_properties import Display
lazy from inscriptis.model.attribute import Attribute
lazy from inscriptis.model.config import ParserConfig
lazy from inscriptis.model.css import CssParse
lazy from inscriptis.model.html_element import HtmlElement
lazy from inscriptis.model.tag import CustomHtmlTagHandlerMapping
lazy from lxml import etree

from asfmail.utils.patterns import pattern

MAX_HTML = 500_000
"""Characters that are rendered. inscriptis takes quadratic time on one long line of many tags."""

_MAX_QUOTE_DEPTH = 20
_MAX_DEPTH = 200
"""The depth to which `_limit_depth` reduces a document. lxml stops building a tree at 256."""
_TAGS_PER_PASS = 10_000
"""The parser searches all open elements at each end tag, so `_limit_depth` restarts it."""
_START_TAG = pattern(r"<[A-Za-z]")
# Noncharacters, which Unicode keeps for such use, stand on lines of their own around a blockquote.
_QUOTE_START, _QUOTE_END = "\ufdd0", "\ufdd1"
# lxml refuses an XML declaration, and stops at </html>. Unclosed <font> tags only add depth.
_NEEDLESS = pattern(r"(?i)<(?:\?xml|/html|/body|/?font)(?![\w:-])[^<>]*+>?|[\0\ufdd0\ufdd1]")
# <span style="display: none">   |   <div style="white-space:pre-wrap">
_STYLE = pattern(r"(?i)(?<![\w-])(?:display\s*+:\s*+none|white-space\s*+:\s*+[\w-]++)")


def html_to_text(html: str) -> str:
    """The text that a browser shows of the first `MAX_HTML` characters.

    A blockquote's lines start with `> `, once for each level. A table row is a line with its cells
    separated by a space, and blocks inside a cell get lines of their own. Link targets and images
    are left out, and there is at most one blank line in a row.
    """
    source = _NEEDLESS.sub("", html[:MAX_HTML])
    root, is_complete = parse_html(source.strip())
    if not is_complete:
        root, _ = parse_html(_limit_depth(source))
    return _with_quote_marks(Inscriptis(root, _config()).get_text())


def parse_html(source: str) -> tuple[Any, bool]:
    """Return the root element, and whether it has all of `source`, which may nest too deeply."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(source.replace("\0", "").encode(errors="replace"), parser)
    stopped = any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log)
    return etree.Element("html") if root is None else root, not stopped


class _DepthLimiter:
    """A parser target that writes HTML in which elements below `_MAX_DEPTH` become siblings."""

    def __init__(self) -> None:
        self._output: list[str] = []
        self._depth = 0
        self._open_tags: list[tuple[int, str]] = []
        """The source depth and the name of each element that is open in the output."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if len(self._open_tags) == _MAX_DEPTH and tag != "br":
            self._close_element()
        self._open_tags.append((self._depth, tag))
        self._output.append(f'<{tag} style="{escape(attributes.get("style", ""))}">')

    def end(self, _tag: str) -> None:
        if self._open_tags and self._open_tags[-1][0] == self._depth:
            self._close_element()
        self._depth -= 1

    def data(self, text: str) -> None:
        self._output.append(escape(text, quote=False))

    def close(self) -> str:
        return "".join(self._output)

    def _close_element(self) -> None:
        if (tag := self._open_tags.pop()[1]) not in ("html", "body", "br"):
            self._output.append(f"</{tag}>")


def _limit_depth(source: str) -> str:
    """Return `source` with the same text, nested at most `_MAX_DEPTH` deep."""
    offsets = [tag.start() for tag in _START_TAG.finditer(source)][_TAGS_PER_PASS::_TAGS_PER_PASS]
    return "".join(
        etree.fromstring(
            source[start:end].encode(errors="replace"),
            etree.HTMLParser(encoding="utf-8", target=_DepthLimiter()),
        )
        for start, end in pairwise([0, *offsets, len(source)])
    )


def _with_quote_marks(text: str) -> str:
    lines: list[str] = []
    depth, blank = 0, True
    for line in text.split("\n"):
        content = line.strip()
        if content.endswith((_QUOTE_START, _QUOTE_END)):  # a list's bullet may stand before it
            depth = max(0, depth + (1 if content[-1] == _QUOTE_START else -1))
            if blank and lines and content[-1] == _QUOTE_END:  # a last paragraph's margin
                lines[-1] = ("> " * min(depth, _MAX_QUOTE_DEPTH)).rstrip()
        elif content or not blank:
            lines.append(("> " * min(depth, _MAX_QUOTE_DEPTH) + line).rstrip())
            blank = not content
    return "\n".join(lines).rstrip()


@functools.cache
def _config() -> ParserConfig:
    """Rendering without table layout, indents and CSS lengths, which can multiply the size."""

    class Style(Attribute):
        def apply_attributes(self, attributes: Any, html_element: HtmlElement) -> HtmlElement:
            CssParse.attr_style(";".join(_STYLE.findall(attributes.get("style", ""))), html_element)
            return html_element

    def nothing(*_: Any) -> None:
        pass

    def space(state: Any, _: Any) -> None:
        state.tags[-1].write(" ")

    def mark(sign: str, state: Any, *_: Any) -> None:
        tag = state.tags[-1]
        if tag.display != Display.none:
            tag.canvas.flush_inline()
            tag.write(sign)
            tag.canvas.flush_inline()

    blocks = ("table", "tr", "caption", "section", "center", "dl", "dt", "dd", "hr", "ul", "ol")
    config = ParserConfig(
        css=CSS_PROFILES["strict"] | {tag: HtmlElement(display=Display.block) for tag in blocks},
        custom_html_tag_handler_mapping=CustomHtmlTagHandlerMapping(
            start_tag_mapping={
                **dict.fromkeys(("table", "tr"), nothing),
                **dict.fromkeys(("td", "th"), space),
                "blockquote": functools.partial(mark, _QUOTE_START),
            },
            end_tag_mapping={
                **dict.fromkeys(("table", "td", "th"), nothing),
                "blockquote": functools.partial(mark, _QUOTE_END),
            },
        ),
    )
    config.attribute_handler = Style()
    return config
