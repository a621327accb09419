"""The table `worklogs`."""

from datetime import datetime, timedelta
from typing import NamedTuple

from asfmail.engine.definitions import define_fact_table
from asfmail.facts.tracker import WorklogFact
from asfmail.storage.redaction import Kept, LeftOut, Replaced


class WorklogRow(NamedTuple):
    """Work that was logged on a JIRA issue."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    worklog_id: Kept[int | None]
    """JIRA's number for it."""
    actor: Replaced[str | None]
    author: Replaced[str | None]
    """Whose work it was."""
    started: Kept[datetime | None]
    """When the work began."""
    time_spent: Kept[timedelta | None]
    """The GitHub bot always logs 10 minutes, which is not effort. Its `actor` tells it apart."""
    description: LeftOut[str | None]
    """The worklog's text."""
    person_id: Replaced[str | None]


WORKLOGS = define_fact_table("worklogs", WorklogRow, WorklogFact)
