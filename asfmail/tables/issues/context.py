"""The archive-wide JIRA data that the replay of a single issue needs."""

from collections import Counter
from datetime import date

from attrs import field, frozen

from asfmail.engine.table import TableReader, match_any
from asfmail.facts.keys import get_project_key
from asfmail.tables.changes import CHANGES, ChangeRow
from asfmail.tables.issues.holes import JiraHoles, KeySequence
from asfmail.tables.issues.state import INITIAL_STATUSES
from asfmail.tables.issues.steps import VersionRenames
from asfmail.tables.snapshots import SNAPSHOTS, SnapshotRow


@frozen
class JiraContext:
    """Each project's missing mail, renamed versions and initial status."""

    holes: JiraHoles = field(factory=JiraHoles)
    versions: VersionRenames = field(factory=VersionRenames)
    exit_counts: Counter[tuple[str, str | None]] = field(factory=Counter)
    """The number of changes from a status to another, by project and old status."""

    def get_initial_status(self, project: str) -> str:
        """Return the initial status that issues most often leave. Created mail prints no status."""
        return max(INITIAL_STATUSES, key=lambda status: self.exit_counts[project, status])


def build_jira_context(tables: TableReader) -> JiraContext:
    context = JiraContext()
    event_counts: Counter[tuple[str, date, str]] = Counter()
    projects: dict[str, KeySequence] = {}
    row = SnapshotRow
    fields = row.key, row.date, row.event, row.created, row.fix_versions, row.affects_versions
    for key, time, event, root, fixed, affected in tables.select(SNAPSHOTS, *fields):
        if not (key and time):
            continue
        project, _, number = key.rpartition("-")
        event_counts[project, time.date(), event] += 1
        if fixed or affected:
            context.versions.add_versions(project, (fixed or ()) + (affected or ()), time)
        keys = projects.get(project) or projects.setdefault(project, KeySequence(project))
        keys.add_mail(number, time, event == "created", root)
    for (project, day, event), count in event_counts.items():
        context.holes.add_events(project, day, event, count)
    change_fields = ChangeRow.key, ChangeRow.field, ChangeRow.old, ChangeRow.new
    where = match_any(ChangeRow.field, "status", "key")
    for key, name, old, new in tables.select(CHANGES, *change_fields, where=where):
        if key and name == "status":
            context.exit_counts[get_project_key(key), old] += 1
        elif name == "key" and new and get_project_key(new) in projects:
            projects[get_project_key(new)].add_move(new.rpartition("-")[2])
    for project, keys in projects.items():
        context.holes.add_keys(project, keys)
    return context
