"""Finding elements in JIRA's HTML, and reading their text."""

# lxml ships no type marker.
# mypy: disable-error-code="import-untyped"

from collections.abc import Iterator
from typing import Any

lazy from lxml import etree

from asfmail.decoding.html import html_to_text
from asfmail.parsers.jira.text import fold, tidy

type Element = Any
"""An element of lxml. It counts as false if it has no children, so compare it with `None`."""


def marks(element: Element) -> list[str]:
    """An element's classes and its id."""
    return [*element.get("class", "").split(), element.get("id")]


def marked(parent: Element, tag: str, *names: str) -> Iterator[Element]:
    """The elements with this tag at or below `parent` that have one of these classes or ids."""
    return (each for each in parent.iter(tag) if any(name in marks(each) for name in names))


def first(parent: Element, tag: str, *names: str) -> Element:
    """The first of those elements, or `None`."""
    return None if parent is None else next(marked(parent, tag, *names), None)


def table_rows(table: Element) -> list[Element]:
    """A table's own rows, without those of the tables inside it."""
    return [] if table is None else list(table.xpath("tr | tbody/tr"))


def one_line(element: Element) -> str:
    """An element's words; empty if there is no element."""
    return "" if element is None else fold("".join(element.itertext()))


def users_text(*elements: Element) -> str | None:
    """The text that a browser shows of a comment or a description."""
    parts = (etree.tostring(each, encoding="unicode", method="html") for each in elements)
    return tidy(html_to_text("".join(f"<div>{part}</div>" for part in parts)))


def issue_url(root: Element, key: str) -> str | None:
    """The issue's page, from the first link to it."""
    for link in root.iter("a"):
        url: str = link.get("href", "").partition("#")[0].partition("?")[0]
        if url.startswith(("https://", "http://")) and url.endswith(f"/browse/{key}"):
            return url
    return None


def issue_type(title: Element, key: str | None) -> str | None:
    """The name of the icon in a link to the issue."""
    for link in () if title is None else title.iter("a"):
        if f"/browse/{key}" in link.get("href", "") and (icon := link.find("img")) is not None:
            return fold(icon.get("alt", "")) or None
    return None
