"""The registry of the public tables."""

from typing import Any

from asfmail.engine.table import Table
from asfmail.tables.appointments import APPOINTMENTS
from asfmail.tables.builds import BUILDS
from asfmail.tables.changes import CHANGES
from asfmail.tables.comments import COMMENTS
from asfmail.tables.commits import COMMITS
from asfmail.tables.github import GITHUB
from asfmail.tables.interactions import INTERACTIONS
from asfmail.tables.issues.table import ISSUES
from asfmail.tables.links import LINKS
from asfmail.tables.messages import MESSAGES
from asfmail.tables.people.table import PEOPLE
from asfmail.tables.pull_requests import PULL_REQUESTS
from asfmail.tables.releases.table import RELEASES
from asfmail.tables.reviews import REVIEWS
from asfmail.tables.snapshots import SNAPSHOTS
from asfmail.tables.sprints import SPRINTS
from asfmail.tables.threads import THREADS
from asfmail.tables.transitions.table import TRANSITIONS
from asfmail.tables.votes.ballots import BALLOTS
from asfmail.tables.votes.table import VOTES
from asfmail.tables.worklogs import WORKLOGS


class TableCatalog:
    """Base of `Archive`. Each table listed here is an attribute, and is part of every export."""

    messages = MESSAGES
    interactions = INTERACTIONS  # sorts all mail, so it is built while memory usage is low
    changes = CHANGES
    comments = COMMENTS
    commits = COMMITS
    github = GITHUB
    builds = BUILDS
    worklogs = WORKLOGS
    links = LINKS
    issues = ISSUES
    snapshots = SNAPSHOTS
    reviews = REVIEWS
    sprints = SPRINTS
    people = PEOPLE
    pull_requests = PULL_REQUESTS
    threads = THREADS
    votes = VOTES
    ballots = BALLOTS
    releases = RELEASES
    transitions = TRANSITIONS
    appointments = APPOINTMENTS


TABLES: dict[str, Table[Any]] = {
    table.name: table for table in vars(TableCatalog).values() if isinstance(table, Table)
}
