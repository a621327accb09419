"""The table `messages`."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import NamedTuple

lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.engine.context import BuildContext
from asfmail.engine.definitions import (
    define_computed_column,
    define_fact_table,
    define_vectorized_column,
)
from asfmail.engine.projection import MailIndex, select_first
from asfmail.engine.scans import map_strings
from asfmail.facts.builds import BuildFact
from asfmail.facts.code_hosts import GitHubFact, ReviewFact
from asfmail.facts.commits import CommitFact
from asfmail.facts.keys import Mention
from asfmail.facts.mail import MailFact
from asfmail.parsers.builds.actions import repository_of
from asfmail.storage.redaction import IfAsf, IfStandard, Kept, LeftOut, ListAddress, Replaced
from asfmail.storage.schemas import Body, get_field_name
from asfmail.tables.project_keys import (
    JiraProjects,
    LikelyKeys,
    find_jira_projects,
    find_likely_keys,
    get_key_selector,
)
from asfmail.utils.list_addresses import build_mail_url


class MessageRow(NamedTuple):
    """A mail. One that was read twice or cross-posted is one row."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str | None]
    person: Replaced[str | None]
    kind: Kept[str]
    """`jira`, `github`, `commit`, `build`, `bugzilla`, `review` or `other`."""
    event: Kept[str | None]
    """The JIRA or Bugzilla event, or the action on GitHub or in a review."""
    actor: Replaced[str | None]
    subject: LeftOut[str | None]
    """Of a cross-post, as the first of its `lists` has it."""
    lists: ListAddress[tuple[str, ...]]
    """The addresses of the lists that had it."""
    thread: Replaced[str]
    """The `id` of the first mail of those that Message-ID, In-Reply-To and References connect."""
    message_id: LeftOut[str | None]
    """The Message-ID header."""
    bug_id: Kept[int | None]
    tags: IfStandard[tuple[str, ...] | None]
    """The bracketed words before the subject of `other` mail, such as `VOTE`."""
    truncated: Kept[bool]
    warnings: IfStandard[tuple[str, ...]]
    """The codes of the record's warnings."""
    copies: Kept[int]
    """How often it was read."""
    body: Body
    """All its plain text."""
    person_id: Replaced[str | None]
    parent: Replaced[str | None]
    """The `id` of the mail that it answers, if the archive has that."""
    notice: Kept[str | None]
    """For a machine's mail that is no event, what it is."""
    text: Body
    """What a person wrote: a mail without quotations and signature, or the comment, description,
    review comments or commit message in a notification. Null if nobody wrote anything."""
    url: LeftOut[str | None]
    """Its page on lists.apache.org. Null without a Message-ID or an ASF list."""
    repository: IfAsf[str | None]
    """The repository that it is about, as the mail names it: `apache/spark` as in `github` and
    `builds`, or `spark` as in `commits` and `reviews`."""
    number: Kept[int | None]
    """That of the pull request, GitHub issue, discussion or review. Never that of a build."""
    issue_keys: Kept[tuple[str, ...] | None]
    """The issues that its subject, its writer's words, a title or a commit message name."""


def _make_key_selector(context: BuildContext) -> Callable[..., tuple[str, ...]]:
    projects = context.get_cached(find_jira_projects)
    return partial(_select_issue_keys, projects, find_likely_keys(context))


def _select_issue_keys(
    projects: JiraProjects,
    likely: LikelyKeys,
    key: str | None,
    named: tuple[str, ...],
    mentions: tuple[Mention, ...],
    missing_fields: str | None,
) -> tuple[str, ...]:
    """Return a mail's issue keys. `likely` is ignored if the field `linked_issues` is missing."""
    if not mentions and named == ((key,) if key else ()):
        return named
    candidates = dict.fromkeys([key or "", *named, *(mention.key for mention in mentions)])
    keys = set(projects.filter_keys(candidates))
    if get_field_name(MailFact, MailFact.linked_issues) not in (missing_fields or "").split():
        keys.update(candidate for candidate in named if candidate in likely)
    return tuple(candidate for candidate in candidates if candidate in keys)


def _coalesce_repository(build_url: pa.ChunkedArray, *columns: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the first non-null of `columns`, else the repository parsed from `build_url`."""
    return pc.coalesce(*columns, map_strings(build_url, repository_of))


MESSAGES = define_fact_table(
    "messages",
    MessageRow,
    MailFact,
    define_computed_column(MessageRow.key, get_key_selector, MailFact.key, MailFact.mentions),
    define_computed_column(
        MessageRow.issue_keys,
        _make_key_selector,
        MailFact.key,
        MailFact.named_keys,
        MailFact.mentions,
        MailFact.lacks,
    ),
    define_computed_column(
        MessageRow.url, lambda _: build_mail_url, MailFact.message_id, MailIndex.lists
    ),
    define_vectorized_column(
        MessageRow.repository,
        _coalesce_repository,
        select_first(BuildFact.url),
        select_first(GitHubFact.repository),
        select_first(ReviewFact.repository),
        select_first(CommitFact.repository),
    ),
    define_vectorized_column(
        MessageRow.number,
        lambda *columns: pc.coalesce(*columns),
        select_first(GitHubFact.number),
        select_first(ReviewFact.number),
    ),
)
