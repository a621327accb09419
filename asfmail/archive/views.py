"""Displays an archive's overview, and its alias candidates as a .mailmap or as JSON."""

from collections import Counter
from typing import Any

from attrs import frozen

from asfmail.rendering.layout import Grid, View, format_counts, format_names, truncate_line
from asfmail.tables.catalog import TABLES
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.people.corrections import AliasEntry
from asfmail.tables.people.similarity import CandidateRow
from asfmail.tables.table_set import TableSet
from asfmail.utils.list_addresses import get_archived_list_address

_MAX_COMMENT_LENGTH = 400
_HEADING = """\
# Each line joins two people who may be one. The strongest evidence comes first.
# Delete the lines that are wrong, and give this file to --aliases. That replaces any aliases that
# an export has, so add these lines to your earlier file if you have one."""


def format_archive_title(tables: TableSet) -> str:
    count = len(tables.get_row_source(MESSAGES))
    dates = [date for (date,) in tables.select(MESSAGES, MessageRow.date) if date]
    date_range = f", {min(dates).date()} to {max(dates).date()}" if dates else ""
    return f"Archive of {count:,} mail{'s' * (count != 1)}{date_range}"


def build_archive_view(tables: TableSet) -> View:
    """Return a view of the mail count of each list and the row count of each table."""
    counts = Counter(
        address
        for (lists,) in tables.select(MESSAGES, MessageRow.lists)
        for address in dict.fromkeys(map(get_archived_list_address, lists))
    )
    names = format_names(format_counts(dict(counts.most_common())))
    available = (table for table in TABLES.values() if tables.has_table(table))
    rows = [(table.name, f"{len(tables.get_row_source(table)):,}") for table in available]
    lists_grid = Grid((), [("lists", names)] if counts else [])
    tables_grid = Grid(("table", "rows"), rows, numbers=True)
    return View(format_archive_title(tables), [lists_grid, tables_grid])


@frozen
class AliasCandidates:
    rows: list[CandidateRow]

    def to_dict(self) -> dict[str, Any]:
        return {"format": 1, "rows": [row._asdict() for row in self.rows]}

    def __str__(self) -> str:
        if not self.rows:
            return "# The mail shows no two people who may be one."
        return "\n\n".join([_HEADING, *map(_format_candidate, self.rows)])


def _format_candidate(row: CandidateRow) -> str:
    comment = f"{row.alias_name} and {row.target_name}: {row.evidence}"
    comment = truncate_line(comment, _MAX_COMMENT_LENGTH)
    return f"# {comment}\n{_format_mailmap_entry(row.target)} {_format_mailmap_entry(row.alias)}"


def _format_mailmap_entry(text: str) -> str:
    """Return `text` in .mailmap syntax. A name or login without an address gets `<>`."""
    entry = AliasEntry.parse(text)
    return f"{entry.name or entry.login} <{entry.address}>".lstrip()
