"""The issue's state: quoted below most notifications, and unquoted in a Created one.

                 Key: ORCHARD-1
                 URL: https://issues.apache.org/jira/browse/ORCHARD-1
             Project: Orchard
         Environment: Linux,
which may run over more lines
            Reporter: Ann Lee

The description.
"""

from typing import Any, NamedTuple

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.jira.text import fold, tidy
from asfmail.parsers.jira.values import read_duration
from asfmail.records import IssueFields, ParseWarning
from asfmail.utils.patterns import pattern

LABELS = {
    "Summary": "summary",
    "Key": "key",
    "URL": "url",
    "Project": "project_name",
    "Issue Type": "issue_type",
    "Type": "issue_type",
    "Security Level": "security_level",
    "Components": "components",
    "Affects Versions": "affects_versions",
    "Versions": "affects_versions",
    "Environment": "environment",
    "Reporter": "reporter",
    "Assignee": "assignee",
    "Assigned To": "assignee",
    "Assigned to": "assignee",
    "Priority": "priority",
    "Labels": "labels",
    "Fix For": "fix_versions",
    "Attachments": "attachments",
    "Original Estimate": "original_estimate",
    "Time Spent": "time_spent",
    "Remaining Estimate": "remaining_estimate",
}
"""In the order in which they are printed."""
RANK = {name: rank for rank, name in enumerate(dict.fromkeys(LABELS.values()))}
LISTS = ("labels", "components", "affects_versions", "fix_versions", "attachments")
DURATIONS = ("original_estimate", "time_spent", "remaining_estimate")
_TEXTS = ("project_name", "issue_type", "reporter", "assignee", "priority", "environment")

_UNKNOWN_LABEL = pattern(r" ++[A-Z][A-Za-z /]++")


class Block(NamedTuple):
    issue: IssueFields
    summary: str | None
    url: str | None
    key: str | None
    assigned: bool | None


def unquote(text: str) -> str:
    padded = f"\n{text}\n".replace("\n>\n", "\n> \n").replace("\n>\n", "\n> \n")
    return padded.replace("\n> ", "\n")[1:-1]


def read_block(
    text: str, rendering: Rendering, warnings: list[ParseWarning], *, created: bool
) -> Block:
    """The fields in a block that is unquoted and starts at its first row."""
    rows, description, reached = _rows(text, rendering, warnings)
    fields: dict[str, Any] = {name: rows[name] or None for name in _TEXTS if name in rows}
    for name in LISTS:
        if value := rows.get(name):
            fields[name] = tuple(filter(None, map(str.strip, value.split(", "))))
        elif RANK[name] < reached and not (created and name == "labels"):
            fields[name] = ()  # an absent list is empty, but Created mail never prints labels
    for name in DURATIONS:
        if name in rows:
            fields[name] = read_duration(rows[name], warnings)
    assigned = True if rows.get("assignee") else False if RANK["assignee"] < reached else None
    issue = IssueFields(**fields, description=description)
    return Block(issue, rows.get("summary") or None, rows.get("url"), rows.get("key"), assigned)


def _rows(
    text: str, rendering: Rendering, warnings: list[ParseWarning]
) -> tuple[dict[str, str], str | None, int]:
    """The values by field, the description, and the rank below which an absent field is empty."""
    rows: dict[str, str] = {}
    continued: dict[str, list[str]] = {}
    name, rank, column, position, after_blank = "", -1, 0, 0, False
    length = len(text)
    while position < length:
        end = text.find("\n", position)
        end = length if end < 0 else end
        line = text[position:end]
        head, colon, value = line.partition(":")
        aligned = colon and (not column or len(head) == column)
        following = LABELS.get(head.lstrip()) if aligned else None
        if following and RANK[following] > rank:
            name, rank, column, after_blank = following, RANK[following], len(head), False
            if name == "environment" and (reporter := _reporter_row(text, end, column)) > 0:
                value, end = value + text[end:reporter], reporter
            rows[name] = value.strip()
        elif not line.strip():
            after_blank = True
        elif (
            after_blank or not name or (rendering.truncated and end == len(text) and line[0] == " ")
        ):
            break
        elif aligned and name != "environment" and _UNKNOWN_LABEL.fullmatch(head):
            warnings.append(ParseWarning("not_understood", f"the row {line.strip()[:60]!r}"))
        else:  # a page wrapped the row
            continued.setdefault(name, [rows[name]]).append(line)
        position = end + 1
    for each, lines in continued.items():
        rows[each] = "\n".join(lines).strip() if each == "environment" else fold(" ".join(lines))
    rest = text[position:]
    if not rendering.truncated or not _may_be_a_row(rest, column):
        return rows, tidy(rest), len(RANK)
    if position > len(text) and name != "environment":  # the cut fell in this row
        rows.pop(name, None)
    return rows, None, RANK.get(name, 0)


def _reporter_row(text: str, start: int, column: int) -> int:
    """Where an environment ends. It can hold blank lines, and anything that looks like a row."""
    return text.find("\n" + "Reporter".rjust(column) + ": ", start)


def _may_be_a_row(rest: str, column: int) -> bool:
    """Whether what a cut left behind the last row could be the start of another."""
    return any(f"{label}:".rjust(column + 1).startswith(rest.rstrip()) for label in LABELS)
