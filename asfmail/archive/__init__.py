"""`Archive`, `load` and `export`. The package is importable without the extras."""

from asfmail.archive.archive import Archive
from asfmail.archive.loading import export, load
from asfmail.metrics.sprints import SprintFigures
from asfmail.reports.report import Report
from asfmail.reports.sprints import SprintSummary
from asfmail.reports.summary import Busy, Figures, Summary
from asfmail.tables.issues.holes import MailHole
from asfmail.tables.issues.state import Event, FieldChange, Gap, IssueState, Link, Span
from asfmail.timelines.history import IssueHistory
from asfmail.timelines.timeline_views import Thread

__all__ = [
    "Archive",
    "Busy",
    "Event",
    "FieldChange",
    "Figures",
    "Gap",
    "IssueHistory",
    "IssueState",
    "Link",
    "MailHole",
    "Report",
    "Span",
    "SprintFigures",
    "SprintSummary",
    "Summary",
    "Thread",
    "export",
    "load",
]
