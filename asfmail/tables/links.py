"""The table `links`."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Literal, NamedTuple

from asfmail.engine.context import Batches, BuildContext
from asfmail.engine.definitions import define_batch_table, define_computed_column
from asfmail.engine.projection import PersonFields
from asfmail.facts.commits import CommitFact
from asfmail.facts.links import EVIDENCE_KINDS, LinkFact
from asfmail.facts.mail import MailFact
from asfmail.storage.conversion import cast_to_schema, to_arrow_batches
from asfmail.storage.redaction import IfAsf, Kept, LeftOut, Replaced
from asfmail.storage.schemas import get_schema
from asfmail.tables.github_references import PullRequestResolver
from asfmail.tables.project_keys import JiraProjects, find_jira_projects
from asfmail.utils.patterns import pattern

MIN_HASH_LENGTH = 7
# https://github.com/apache/otter/commit/0a1b2c3
_GITHUB_COMMIT_URL = pattern(r"https://github\.com/(?P<repository>[\w.-]++/[\w.-]++)/commit/")


class LinkRow(NamedTuple):
    """An issue and one of its commits or pull requests, dated by the first evidence."""

    id: Replaced[str]
    date: Kept[datetime | None]
    key: Kept[str]
    """The issue's last key."""
    person: Replaced[str | None]
    """Whoever gave the first evidence, who need not be the author."""
    target: Kept[Literal["commit", "pull_request"]]
    """`commit` or `pull_request`."""
    repository: IfAsf[str | None]
    """A pull request's lacks its owner, and has no `url`, if only a commit shows it."""
    commit_id: Replaced[str | None]
    """The hash or the revision."""
    number: Kept[int | None]
    """That of the pull request."""
    url: LeftOut[str | None]
    evidence: Kept[tuple[str, ...]]
    """Any of `bot`, `title`, `commit message` and `comment`."""
    person_id: Replaced[str | None]


def _build_evidence_batches(context: BuildContext) -> Batches:
    """Yield a row per piece of evidence, with its issue's current key, or "" for a non-key."""
    get_key = partial(_resolve_key, context.get_cached(find_jira_projects))
    last_key = define_computed_column(LinkRow.key, lambda _: get_key, LinkFact.key)
    for batch in context.project_facts(LinkFact, LinkRow, [last_key]):
        yield cast_to_schema(batch, get_schema(LinkRow))
    yield from to_arrow_batches(_iter_pull_request_links(context), LinkRow)


def _resolve_key(projects: JiraProjects, key: str) -> str:
    return projects.get_current_key(key) if projects.filter_keys([key]) else ""


def _iter_pull_request_links(context: BuildContext) -> Iterator[LinkRow]:
    """Yield a link from each issue in a commit message to the commit's pull request."""
    fact, projects = CommitFact, context.get_cached(find_jira_projects)
    fields = fact.message, fact.mentions, fact.merges, fact.vcs, fact.repository, fact.url
    commits = context.iter_facts(
        fact, MailFact.id, MailFact.date, fact.person, PersonFields.person_id, *fields
    )
    for id, date, person, person_id, message, mentions, merges, vcs, repository, url in commits:
        if not mentions or not message or "#" not in message:
            continue
        pulls = context.get_cached(PullRequestResolver)
        name = repository if vcs == "git" else None  # svn and cvs name no repository on GitHub
        if not (number := pulls.find_own_pull(message, name, merges)):
            continue
        match = _GITHUB_COMMIT_URL.match(url or "")
        full_name = match["repository"] if match else name and pulls.get_full_name(name)
        for mention in mentions:
            yield LinkRow(
                id=id,
                date=date,
                key=_resolve_key(projects, mention.key),
                person=person,
                target="pull_request",
                repository=full_name or name,
                commit_id=None,
                number=number,
                url=f"https://github.com/{full_name}/pull/{number}" if full_name else None,
                evidence=("commit message",),
                person_id=person_id,
            )


def _build_batches(context: BuildContext) -> Batches:
    return context.map_table_groups(LinkRow, _build_rows, _LINK_EVIDENCE, LinkRow.key)


def _build_rows(group: list[LinkRow]) -> Iterator[LinkRow]:
    buckets: dict[str, list[LinkRow]] = defaultdict(list)
    for link in group if group[0].key else ():
        _add_link(buckets[f"{link.number} {(link.commit_id or '')[:MIN_HASH_LENGTH]}"], link)
    for name in sorted(buckets):
        yield from buckets[name]


def _add_link(links: list[LinkRow], link: LinkRow) -> None:
    for index, stored in enumerate(links):
        if is_same_target(stored, link):
            adds_owner = link.number and link.url and not stored.url
            evidence = stored.evidence + link.evidence
            links[index] = stored._replace(
                repository=link.repository if adds_owner else stored.repository or link.repository,
                url=stored.url or link.url,
                commit_id=max(stored.commit_id or "", link.commit_id or "", key=len) or None,
                evidence=tuple(kind for kind in EVIDENCE_KINDS if kind in evidence),
            )
            return
    links.append(link)


def is_same_target(link: LinkRow, other: LinkRow) -> bool:
    """Return whether two links with one `number` refer to the same commit or pull request."""
    names = {name.lower() for name in (link.repository, other.repository) if name}
    if link.number:  # a commit names its repository without the owner
        names = {name.removeprefix("apache/").removeprefix("incubator-") for name in names}
    short, long = sorted((link.commit_id or "", other.commit_id or ""), key=len)
    is_hash = len(short) >= MIN_HASH_LENGTH and not long.isdigit()
    return long.startswith(short) if is_hash else long == short and len(names) <= 1


_LINK_EVIDENCE = define_batch_table(
    "link evidence", LinkRow, _build_evidence_batches, LinkRow.key, LinkRow.date
)
LINKS = define_batch_table("links", LinkRow, _build_batches, LinkRow.date)
