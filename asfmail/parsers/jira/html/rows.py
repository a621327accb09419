"""Rows of a label and a cell: a new issue's fields, or changes."""

from typing import Any

from asfmail.parsers.jira import fields, issue_block
from asfmail.parsers.jira.change_rows import Row
from asfmail.parsers.jira.html.diffs import is_diff, read_diff
from asfmail.parsers.jira.html.elements import Element, one_line, users_text
from asfmail.parsers.jira.values import read_duration
from asfmail.records import IssueFields, ParseWarning

type Cells = list[tuple[str, Element]]
"""Each row's label, and the cell with its value."""

_FIELDS = fields.LABELS | issue_block.LABELS | {"Fix Versions": "fix_versions"}
_ONE_LINE = ("issue_type", "reporter", "assignee", "priority")
_NOBODY = "Unassigned"


def labelled(rows: list[Element]) -> Cells:
    """Those rows that have two cells, of which the first ends in a colon."""
    pairs = ((one_line(row[0]), row[1]) for row in rows if len(row) == 2)
    return [(label[:-1].rstrip(), cell) for label, cell in pairs if label.endswith(":")]


def read_fields(cells: Cells, warnings: list[ParseWarning]) -> tuple[IssueFields, bool | None]:
    """A new issue's fields, and whether it is assigned."""
    values: dict[str, Any] = {}
    for name, cell in {_FIELDS.get(label, ""): cell for label, cell in cells}.items():
        if name in ("environment", "description"):
            values[name] = users_text(cell)
        elif name in issue_block.LISTS:
            items = one_line(cell).split(" " if name == "labels" else ", ")
            values[name] = tuple(filter(None, items))
        elif name in issue_block.DURATIONS:
            values[name] = read_duration(one_line(cell), warnings)
        elif name in _ONE_LINE:
            values[name] = one_line(cell) or None
    assigned = values["assignee"] not in (None, _NOBODY) if "assignee" in values else None
    return IssueFields(**values | ({} if assigned else {"assignee": None})), assigned


def read_changes(cells: Cells, warnings: list[ParseWarning]) -> list[Row]:
    """The rows of a change list. A cell without marks holds the new value."""
    rows = []
    for label, cell in cells:
        field = fields.field_name(label)
        if is_diff(cell):
            new, old = read_diff(cell)
        elif sum(1 for text in cell.itertext() if text.strip()) == 1:
            new, old = one_line(cell), None
        else:
            message = f"the change of {field[:60]} does not show which value is the new one"
            warnings.append(ParseWarning("not_understood", message))
            continue
        if field == "assignee":
            new, old = (None if name == _NOBODY else name for name in (new, old))
        rows.append(Row(field, new, old))
    return rows
