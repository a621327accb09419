"""The HTML mail of Jira 8 that collects some minutes of one issue's events.

    td.issue-key, td.issue-summary     ORCHARD-1, and its title
    table.new-issue-group              Ann Lee created this issue on ..., and its fields
    table.updates-group                Changes by Ann Lee on ..., and rows of changes
    table.comments-group               Ann Lee on ..., and the comment
    table.worklogs-group               Ann Lee has added worklog on ..., and its rows

A record has one actor, one comment and one worklog. What does not fit is named in a warning.
"""

from collections.abc import Iterator
from typing import NamedTuple

from asfmail.parsers.jira.change_rows import merged
from asfmail.parsers.jira.html.elements import (
    Element,
    first,
    marked,
    marks,
    one_line,
    table_rows,
    users_text,
)
from asfmail.parsers.jira.html.rows import Cells, labelled, read_changes, read_fields
from asfmail.parsers.jira.report import Content, Report
from asfmail.parsers.jira.values import read_duration
from asfmail.records import Comment, JiraEvent, ParseWarning, Worklog
from asfmail.utils.patterns import pattern

_GROUPS: dict[str, JiraEvent] = {
    "new-issue-group": "created",
    "updates-group": "updated",
    "comments-group": "commented",
    "worklogs-group": "work_logged",
}
"""The first of these that a mail has is its event."""
# https://issues.apache.org/jira/browse/ORCHARD-1?focusedCommentId=17#comment-17
_COMMENT_ID = pattern(r"(?:focusedCommentId=|#comment-)([0-9]{1,18}+)(?![0-9])")
# Ann Lee edited a comment on ...   |   Ann Lee has deleted worklog on ...
_NOT_NEW = pattern(r"(?i)\b(?:edited|updated|deleted|removed)\b")


class _Entry(NamedTuple):
    """What one person did: a heading, and the rows below it."""

    event: JiraEvent
    heading: Element
    rows: list[Element]

    @property
    def author(self) -> str | None:
        name = one_line(self.heading.find(".//strong"))
        return None if name in ("", "Anonymous") else name

    @property
    def cells(self) -> Cells:
        return labelled([row for each in self.rows for row in _field_rows(each)])


def read_batch(root: Element, known: Report, warnings: list[ParseWarning]) -> Report | None:
    """`known`, which is what the headers tell, with the body's part; `None` for another layout."""
    entries = list(_entries(root))
    if not entries:
        return None
    kept = _kept(entries, warnings)
    by_event = {entry.event: entry for entry in kept}
    authors = {entry.author for entry in kept or entries}
    if len(authors) > 1:
        message = "the mail tells of several people's actions, so none of them is the actor"
        warnings.append(ParseWarning("ambiguous", message))

    updates = (entry for entry in kept if entry.event == "updated")
    rows = [row for entry in updates for row in read_changes(entry.cells, warnings)]
    comment, worklog = by_event.get("commented"), by_event.get("work_logged")
    created = by_event.get("created")
    issue, assigned = read_fields(created.cells, warnings) if created else (None, None)
    return known._replace(
        event=next((event for event in _GROUPS.values() if event in by_event), "unknown"),
        actor=authors.pop() if len(authors) == 1 else None,
        summary=known.summary or one_line(first(root, "td", "issue-summary")) or None,
        content=Content(
            merged(rows), comment and _comment(comment), worklog and _worklog(worklog, warnings)
        ),
        issue=issue,
        assigned=assigned,
    )


def _entries(root: Element) -> Iterator[_Entry]:
    for group in marked(root, "table", *_GROUPS):
        event = next(_GROUPS[name] for name in marks(group) if name in _GROUPS)
        entries: list[_Entry] = []
        for row in table_rows(group):
            if "group-header" in marks(row):
                entries.append(_Entry(event, row, []))
            elif entries:
                entries[-1].rows.append(row)
        yield from entries


def _field_rows(row: Element) -> list[Element]:
    """The row, or those of the table that it holds."""
    return [row] if len(row) == 2 else table_rows(row.find(".//table"))


def _kept(entries: list[_Entry], warnings: list[ParseWarning]) -> list[_Entry]:
    """The entries that a record can hold: all changes, and the first new one of each other kind."""
    kept, events = [], set()
    for entry in entries:
        action = one_line(entry.heading).replace(entry.author or "", "")
        if entry.event == "updated" or not (entry.event in events or _NOT_NEW.search(action)):
            kept.append(entry)
            events.add(entry.event)
    if left := len(entries) - len(kept):
        message = f"{left} of the batch's comments and worklogs are only in mail.body"
        warnings.append(ParseWarning("not_understood", message))
    return kept


def _comment(entry: _Entry) -> Comment:
    links = " ".join(link.get("href", "") for link in entry.heading.iter("a"))
    number = _COMMENT_ID.search(links)
    return Comment(id=int(number[1]) if number else None, body=users_text(*entry.rows))


def _worklog(entry: _Entry, warnings: list[ParseWarning]) -> Worklog:
    cells = {label.lower(): cell for label, cell in entry.cells}
    text = next((cells[key] for key in cells if key.endswith(("description", "comment"))), None)
    spent = next((cells[key] for key in cells if key.endswith("time spent")), None)
    if spent is None:
        warnings.append(ParseWarning("not_understood", "the worklog names no time spent"))
    return Worklog(
        author=entry.author,
        time_spent=read_duration(one_line(spent), warnings),
        description=None if text is None else users_text(text),
    )
