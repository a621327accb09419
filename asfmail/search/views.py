"""Rendering of search hits as text and JSON."""

from textwrap import TextWrapper
from typing import Any

from attrs import frozen

from asfmail.metrics.wording import format_count
from asfmail.rendering.layout import truncate_line
from asfmail.search.searching import HitRow
from asfmail.search.text import HIGHLIGHT_MARK
from asfmail.storage.conversion import to_json_value

_WIDTH = 100
_INDENT = "    "
_WRAPPER = TextWrapper(_WIDTH, _INDENT, _INDENT, break_on_hyphens=False)


@frozen
class HitsView:
    rows: list[HitRow]
    has_more: bool
    """Whether more mails match than the limit allows."""

    def to_dict(self) -> dict[str, Any]:
        return {"format": 1, "rows": [to_json_value(row._asdict()) for row in self.rows]}

    def __str__(self) -> str:
        if not self.rows:
            return "No mail matches."
        count = format_count(len(self.rows), "mail")
        more = " More mails match; --limit shows them." if self.has_more else ""
        last = f'{count}, best first.{more} To read one, run "asfmail show ID SOURCES".'
        return "\n\n".join([*map(_format_hit, self.rows), last])


def _format_hit(row: HitRow) -> str:
    date = f"{row.date:%Y-%m-%d %H:%M} UTC" if row.date else "(no date)"
    subject, snippet = truncate_line(row.subject, 2 * _WIDTH), row.snippet
    first, _, rest = snippet.partition("\n")
    if first.replace(HIGHLIGHT_MARK, "") == subject:  # the snippet would repeat it
        subject, snippet = first, rest
    lines = [
        subject or "(no subject)",
        f"  {date}  {truncate_line(row.person) or f'({row.kind})'}  id {row.id}",
        *_WRAPPER.wrap(snippet),
    ]
    return "\n".join([*lines, f"  {row.url}"] if row.url else lines)
