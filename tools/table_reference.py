"""Writes docs/tables.md from the row classes: `python -m tools.table_reference`."""

import ast
import inspect
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args, get_origin

from asfmail.engine.table import Table
from asfmail.storage.redaction import get_redaction_rules
from asfmail.storage.schemas import RowClass, get_body_columns
from asfmail.tables.catalog import TABLES

PAGE = Path(__file__).parents[1] / "docs" / "tables.md"

_OPENING = """\
# Tables

<!-- Generated from the row classes by `python -m tools.table_reference`. -->

Each table is a DataFrame attribute of an [archive](archive.md), and `archive.to_arrow(name)` gives
it as an Arrow table. Its columns and types are the same for any input. Times are UTC. Null means
that the mail does not say, and an empty list that it says "none". Rows are in time order with the
undated last, unless the table says otherwise. Where several mails report a row, `id` and `date`
are those of the first. Columns marked † exist only with `bodies=True`. "Shared" says what
[a pseudonymous export](research.md#an-export-to-publish) does with a column.
"""
_SHARED = {
    "id": "The mail's [id](archive.md#ids).",
    "date": "The mail's date.",
    "key": "The mail's JIRA issue, else the first that a title or a commit message names.",
    "person": "The human behind it, as the mail prints them. Null for a machine.",
    "person_id": "That human's row in `people`.",
    "actor": "The account that the mail credits.",
    "truncated": "The mail's text breaks off, perhaps elsewhere than in this row's values.",
    "bug_id": "The Bugzilla bug.",
    "url": "Its page.",
    "repository": "The repository's name.",
    "title": "Its title.",
    "summary": "The issue's title.",
    "issue_type": "Such as `Bug`.",
    "priority": "Such as `Major`.",
    "reporter": "The reporter's name.",
    "assignee": "The assignee's name.",
    "assigned": "False if the mail shows that nobody is.",
    "labels": "The issue's labels.",
    "sprints": "The sprints that the issue is or was in, once a mail changes them.",
    "components": "The issue's components.",
    "fix_versions": "The versions that are to fix it.",
    "affects_versions": "The versions that it affects.",
}
"""The meaning of a column that many tables have, unless its row class gives another."""
_TYPES = {
    str: "text",
    int: "integer",
    float: "number",
    bool: "flag",
    datetime: "time",
    timedelta: "duration",
}


def page() -> str:
    contents = ", ".join(f"[{name}](#{name})" for name in TABLES)
    sections = ("\n".join(_section(table)) for table in TABLES.values())
    return "\n".join([_OPENING, contents + ".\n", *sections])


def _section(table: Table[Any]) -> Iterator[str]:
    row: RowClass = table.row
    meanings = {**_SHARED, **_field_docstrings(row)}
    yield f"## {table.name}\n\n{inspect.getdoc(row)}\n"
    yield "| Column | Type | Meaning | Shared |\n|---|---|---|---|"
    for name, hint in table.hints.items():
        column, shared = (
            f"`{name}`{' †' * (name in get_body_columns(row))}",
            get_redaction_rules(row)[name],
        )
        yield f"| {column} | {_type(hint)} | {meanings[name]} | {shared.value} |"
    yield ""


def _field_docstrings(row: RowClass) -> dict[str, str]:
    (definition,) = ast.parse(inspect.getsource(row)).body
    return {
        ast.unparse(field.target): " ".join(ast.literal_eval(below.value).split())
        for field, below in pairwise(ast.iter_child_nodes(definition))
        if isinstance(field, ast.AnnAssign) and isinstance(below, ast.Expr)
    }


def _type(hint: Any) -> str:
    if get_origin(hint) is tuple:
        return f"list of {_type(get_args(hint)[0])}"
    return _TYPES.get(hint, "structs")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
