"""Logged work.

                Author: Ann Lee
            Created on: 31/Jul/19 13:47
            Start Date: 31/Jul/19 13:47
    Worklog Time Spent: 10m
      Work Description: Any text

Issue Time Tracking
-------------------

    Worklog Id:     (was: 285810)
    Time Spent: 20m  (was: 10m)
"""

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.jira.text import fold, tidy
from asfmail.parsers.jira.values import read_duration, read_time
from asfmail.records import ParseWarning, Worklog
from asfmail.utils.patterns import pattern

_LABEL = pattern(
    r"""(?x) (?<!\S) (?P<label> Author | Created\ on | Edited\ by | Edited\ on | Start\ Date
    | Worklog\ Time\ Spent | Work\ Description ) : (?!\S)"""
)
_TRACKING = pattern(
    r"""(?rx) (?<!\S) Issue\ Time\ Tracking (?: \s++ -++ )?
    (?= \s++ (?: Worklog\ Id | Time\ Spent | Remaining\ Estimate | Original\ Estimate ) :
      | \s*+ \Z )"""
)


def is_worklog(text: str) -> bool:
    """Whether content is a worklog, for an event without a known word such as its update."""
    return text.lstrip().startswith("Author: ") and "Worklog Time Spent: " in text[:600]


def read_worklog(
    text: str, worklog_id: int | None, rendering: Rendering, warnings: list[ParseWarning]
) -> tuple[Worklog, str]:
    """The worklog, and the change list under `Issue Time Tracking`."""
    tracking = _TRACKING.search(text)
    above = text[: tracking.start()] if tracking else text
    rows: dict[str, str] = {}
    label, start = "", 0
    for found in _LABEL.finditer(above):
        rows.setdefault(label, fold(above[start : found.start()]))
        label, start = found["label"], found.end()
        if label == "Work Description":
            break
    if label == "Work Description":
        rows[label] = above[start:].removeprefix(" ")
    elif not rendering.truncated or tracking or above.endswith("\n"):
        rows[label] = fold(above[start:])
    if not rendering.truncated and rows.get(""):
        warnings.append(ParseWarning("not_understood", f"the worklog text {rows[''][:60]!r}"))
    worklog = Worklog(
        id=worklog_id,
        author=rows.get("Author") or None,
        started=read_time(rows.get("Start Date"), warnings),
        time_spent=read_duration(rows.get("Worklog Time Spent"), warnings),
        description=tidy(rows.get("Work Description", "")),
    )
    return worklog, text[tracking.end() :] if tracking else ""
