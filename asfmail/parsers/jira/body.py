"""The body below the headline, in the form that the readers of its parts expect."""

import functools
from typing import NamedTuple

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.jira.flat_block import restore_quoted, restore_unquoted
from asfmail.parsers.jira.issue_block import Block, read_block, unquote
from asfmail.parsers.jira.sections import split_sections, without_footer
from asfmail.parsers.jira.subject import KEY
from asfmail.parsers.jira.text import fold
from asfmail.records import ParseWarning
from asfmail.utils.patterns import pattern

# Since 2012:  ⏎⏎             Summary: Title
_SUMMARY_ROW = pattern(r"(?: *+\n)*+(?P<row> *+Summary: )")
# Before:  Title⏎-----⏎⏎         Key: ORCHARD-1⏎         URL:
_OLD_CREATED = pattern(
    rf"""(?sx) \s*+ (?P<summary> [^>\s] .{{0,600}}? ) (?: \s{{1,3}}+ -++ )?
    \s{{0,40}}? (?P<row> (?<!\S) \ {{0,40}}+ Key:\ {KEY} ) (?= \s++ URL: | \s*+ \Z )"""
)
_ALIGNED_KEY = pattern(r"(?m)^ {2,}+Key: ")
_LONGEST_REMEMBERED = 10_000


class Body(NamedTuple):
    """A body's parts."""

    content: str
    rendering: Rendering
    """That of the content, which is complete if the text ends further down."""
    has_footer: bool
    block: Block | None = None


def is_old_created(text: str) -> bool:
    return _OLD_CREATED.match(text) is not None and not text.lstrip().startswith("[ http")


def read_created(
    text: str, actor: str | None, rendering: Rendering, warnings: list[ParseWarning]
) -> Body:
    text, has_footer = without_footer(text)
    rendering = rendering.but(truncated=False)
    start = _SUMMARY_ROW.match(text) or _OLD_CREATED.match(text)
    if not start:
        return Body(text if has_footer else "", rendering, has_footer)
    fields = text[start.start("row") :]
    if not fields.startswith("  ") or (
        "Key: " in fields and not _ALIGNED_KEY.search(fields, 0, 999)
    ):
        fields = restore_unquoted(fields, actor, warnings)
    block = read_block(fields, rendering.but(truncated=not has_footer), warnings, created=True)
    if summary := start.groupdict().get("summary"):
        block = block._replace(summary=fold(summary) if "\n" in summary else summary.strip())
    return Body("", rendering, has_footer, block)


def read_quoting(
    text: str, key: str, summary: str | None, rendering: Rendering, warnings: list[ParseWarning]
) -> Body:
    """The body of any event but Created: its content, and then the quoted block."""
    sections = split_sections(text, key, summary, rendering)
    rendering = rendering.but(truncated=sections.ends_in_content)
    if sections.block is None:
        return Body(sections.content, rendering, sections.has_footer)
    read = _remembered_block if len(sections.block) < _LONGEST_REMEMBERED else _quoted_block
    block, found = read(
        sections.block, sections.summary, rendering.but(truncated=not sections.has_footer)
    )
    warnings += found
    return Body(sections.content, rendering, sections.has_footer, block)


def _quoted_block(
    text: str, summary: str | None, rendering: Rendering
) -> tuple[Block, tuple[ParseWarning, ...]]:
    warnings: list[ParseWarning] = []
    fields = restore_quoted(text) if rendering.flattened else unquote(text)
    block = read_block(fields, rendering, warnings, created=False)
    return Block(block.issue, summary, *block[2:]), tuple(warnings)


# Mails about one issue come close together, and most of them quote the same block.
_remembered_block = functools.lru_cache(maxsize=128)(_quoted_block)
