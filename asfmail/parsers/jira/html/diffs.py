"""The old and the new value in a cell that shows a change word by word.

    <span class="diffcontext">Sprint</span>
    <span class="diffremovedchars"> 6</span>
    <span class="diffaddedchars"> 7</span>

Each span has the spaces that stand before its words. Those between the spans are only for the eye.
"""

from collections.abc import Iterator
from enum import Flag, auto

from asfmail.parsers.jira.html.elements import Element
from asfmail.parsers.jira.text import tidy
from asfmail.utils.patterns import pattern

_SOURCE_SPACE = pattern(r"[ \t\r\n]++")
# JIRA splits a text only between words, so a space stands between two words that meet.
_TWO_WORDS = pattern(r"[\p{L}\p{N}_]{2}")
_ARROW = "\u2192"


class _Side(Flag):
    OLD = auto()
    NEW = auto()
    BOTH = OLD | NEW


def is_diff(cell: Element) -> bool:
    return any(_side(each) for each in cell.iter())


def read_diff(cell: Element) -> tuple[str | None, str | None]:
    """The new value and the old one."""
    pieces = list(_pieces(cell, None))
    return _joined(pieces, _Side.NEW), _joined(pieces, _Side.OLD)


def _side(element: Element) -> _Side | None:
    classes = element.get("class", "")
    if "diffremoved" in classes or element.tag == "del":
        return _Side.OLD
    if "diffadded" in classes or element.tag == "ins":
        return _Side.NEW
    return _Side.BOTH if "diffcontext" in classes else None


def _pieces(element: Element, side: _Side | None) -> Iterator[tuple[_Side, str]]:
    side = _side(element) or side
    if element.tag == "br":
        yield side or _Side.BOTH, "\n"
    yield from _text(element.text, side)
    for child in element:
        yield from _pieces(child, side)
        yield from _text(child.tail, side)


def _text(text: str | None, side: _Side | None) -> Iterator[tuple[_Side, str]]:
    if text and (side or text.strip() not in ("", _ARROW)):
        yield side or _Side.BOTH, _SOURCE_SPACE.sub(" ", text).replace("\xa0", " ")


def _joined(pieces: list[tuple[_Side, str]], wanted: _Side) -> str | None:
    kept: list[str] = []
    old_has_begun = False
    for side, text in pieces:
        if wanted in side:
            before = kept[-1][-1] if kept else ""
            # Unchanged words have the old value's spaces, and its first word has none.
            after_new_item = before == "," and side is _Side.BOTH and not old_has_begun
            lacks_space = _TWO_WORDS.match(before + text[0]) or (after_new_item and text[0] != " ")
            kept.append(f" {text}" if lacks_space else text)
        old_has_begun |= _Side.OLD in side
    value = tidy("".join(kept))
    return value and value.lstrip()
