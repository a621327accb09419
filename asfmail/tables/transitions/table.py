"""The registry of trackers, and the table `transitions`, which combines them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from attrs import frozen

from asfmail.engine.definitions import define_derived_table
from asfmail.engine.table import Table, TableReader
from asfmail.tables.changes import CHANGES
from asfmail.tables.github import GITHUB
from asfmail.tables.issues.table import ISSUES
from asfmail.tables.pull_requests import PULL_REQUESTS
from asfmail.tables.reviews import REVIEWS
from asfmail.tables.transitions import code_hosts, issues
from asfmail.tables.transitions.rows import ItemAction, TransitionRow


@frozen(eq=False)
class Tracker:
    """An issue tracker or a review tool."""

    name: str
    """The value of the column `tracker`."""
    transitions: Callable[[TableReader], Iterable[TransitionRow]]
    title: str
    unit: str
    """The plural noun for its items."""
    kind: str
    """The kind of mail that it sends."""
    tables: tuple[Table[Any], ...]
    """The tables that together depend on all facts that its transitions depend on."""
    read_review_actions: Callable[[TableReader], Iterable[ItemAction]] | None = None
    """Yields all actions of a review tool, whose items end in a merge. `None` for issues."""
    may_omit_ends: bool = False
    """Whether it can be configured to send no mail for merges and closes."""


_ISSUE_TRACKERS = (
    Tracker("jira", issues.iter_jira_transitions, "JIRA issues", "issues", "jira", (ISSUES,)),
    Tracker(
        "bugzilla",
        issues.iter_bugzilla_transitions,
        "Bugzilla bugs",
        "bugs",
        "bugzilla",
        (CHANGES,),
    ),
    Tracker(
        "github_issues",
        code_hosts.iter_github_issue_transitions,
        "GitHub issues",
        "issues",
        "github",
        (GITHUB,),
    ),
)
_REVIEW_TOOLS = (
    Tracker(
        "pull_requests",
        code_hosts.iter_pull_request_transitions,
        "Pull requests",
        "pull requests",
        "github",
        (PULL_REQUESTS,),
        read_review_actions=code_hosts.iter_pull_request_actions,
    ),
    Tracker(
        "reviews",
        code_hosts.iter_review_transitions,
        "Code reviews",
        "changes",
        "review",
        (REVIEWS,),
        read_review_actions=code_hosts.iter_review_actions,
        may_omit_ends=True,
    ),
)
TRACKERS = {tracker.name: tracker for tracker in (*_ISSUE_TRACKERS, *_REVIEW_TOOLS)}


def _build_rows(tables: TableReader) -> Iterator[TransitionRow]:
    for tracker in TRACKERS.values():
        yield from tracker.transitions(tables)


TRANSITIONS = define_derived_table("transitions", TransitionRow, _build_rows, TransitionRow.date)
