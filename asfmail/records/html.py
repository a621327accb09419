"""A record as a compact table in a notebook."""

from collections.abc import Iterator
from typing import Any

import attrs

from asfmail.rendering.templating import render_template


def record_html(record: Any) -> str:
    title = type(record).__name__
    helpers = {"told": _told, "is_record": lambda value: attrs.has(type(value))}
    return render_template("asfmail.records", "record.html", title=title, record=record, **helpers)


def _told(record: Any) -> Iterator[tuple[str, object]]:
    """The fields that say something, with the mail and its source last."""
    fields = sorted(attrs.fields(type(record)), key=lambda each: each.name in ("mail", "source"))
    for field in fields:
        value = getattr(record, field.name)
        if value is not None and (value or value != field.default):
            yield field.name, value
