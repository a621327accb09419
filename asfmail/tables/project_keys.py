"""Which strings are issue keys in an archive, and the current key of each moved issue."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from attrs import frozen

from asfmail.engine.context import BuildContext
from asfmail.engine.disjoint_set import find_components
from asfmail.engine.projection import MailIndex
from asfmail.engine.table import match_any
from asfmail.facts.keys import LinkedIssueFact, Mention, get_project_key, is_non_project
from asfmail.facts.mail import MailFact
from asfmail.facts.tracker import ChangeFact
from asfmail.tables.mail_index import get_list_addresses
from asfmail.utils.list_addresses import canonicalize_list
from asfmail.utils.patterns import pattern

# dev@tide.apache.org   |   gauge-dev@tide.apache.org
_PROJECT_LIST = pattern(
    r"""(?x) (?: (?P<part> [a-z0-9]++ ) - (?: dev | users?+ | issues | commits ) | [^@]++ )
    @ (?P<project> [a-z0-9]++ ) \.apache\.org"""
)
# Their issues are in Bugzilla or under another key, so TOMCAT-10 is a version and APR-15 a date.
_NON_JIRA_PROJECT = pattern(
    r"""(?x) ant | apr | commons | db | httpd | jakarta | jmeter | logging | maven | openoffice
    | perl | poi | spamassassin | tcl | tomcat | ws | www | xml"""
)
_UNAMBIGUOUS_DIGITS = 3
"""A number with this many digits is unlikely to be a version."""


@frozen
class JiraProjects:
    """The archive's JIRA projects. Only a key of a `known` project counts as an issue key."""

    known: frozenset[str]
    moved: dict[str, str]
    """A map from each key of a moved issue to its current key."""

    def filter_keys(self, candidates: Iterable[str]) -> tuple[str, ...]:
        return tuple(key for key in candidates if get_project_key(key) in self.known)

    def select_key(self, key: str | None, mentions: Iterable[Mention]) -> str | None:
        """Return `key`, or else the first key of a known project in `mentions`."""
        return key or next(iter(self.filter_keys(mention.key for mention in mentions)), None)

    def get_current_key(self, key: str) -> str:
        return self.moved.get(key, key)


def find_jira_projects(context: BuildContext) -> JiraProjects:
    """Return the projects of JIRA mail, and of mentions that have `proves_project`."""
    known = {get_project_key(key) for _, key in context.count_groups(MailFact, MailFact.key) if key}
    mentions = context.count_groups(Mention, Mention.key, Mention.proves_project)
    known.update(get_project_key(key) for _, key, proves_project in mentions if proves_project)
    fields = MailIndex.position, ChangeFact.old, ChangeFact.new
    changes = context.iter_unordered(ChangeFact, *fields, where=match_any(ChangeFact.field, "key"))
    moves = sorted((index, old, new) for index, old, new in changes if old and new)
    known.update(get_project_key(old) for _, old, _ in moves)
    issues = find_components((old, new) for _, old, new in moves)
    last_keys = {issues[new]: new for _, _, new in moves}
    return JiraProjects(frozenset(known), {key: last_keys[issue] for key, issue in issues.items()})


def get_key_selector(
    context: BuildContext,
) -> Callable[[str | None, tuple[Mention, ...]], str | None]:
    """Return `JiraProjects.select_key`, as the function of a computed column."""
    return context.get_cached(find_jira_projects).select_key


@frozen
class LikelyKeys:
    """The keys of projects without JIRA mail, inferred from list addresses and links to JIRA.

    This evidence is weaker, so it applies only to text in exact key syntax, and not to a short
    number: HIVE-13 is a version where HIVE-5432 is an issue.
    """

    min_digits: Mapping[str, int]
    """The minimum length of a key's number, by project."""

    def __contains__(self, key: str) -> bool:
        project, _, number = key.rpartition("-")
        return project in self.min_digits and len(number) >= self.min_digits[project]


def find_likely_keys(context: BuildContext) -> LikelyKeys:
    """Return the likely keys. If the field `linked_issues` is missing, only the lists count."""
    min_digits: dict[str, int] = {}
    list_projects = set(_iter_list_projects(context))
    for project, digits in list_projects | context.get_cached_untracked(_find_linked_projects):
        if not is_non_project(project):
            min_digits[project] = min(digits, min_digits.get(project, _UNAMBIGUOUS_DIGITS))
    return LikelyKeys(min_digits)


def _iter_list_projects(context: BuildContext) -> Iterator[tuple[str, int]]:
    """Yield each project that a list address names, with the minimum digit count of its keys.

    `dev@tide` admits keys from TIDE-10 up, and `gauge-dev@tide` also those from GAUGE-100 up.
    """
    for address in get_list_addresses(context):
        if match := _PROJECT_LIST.fullmatch(canonicalize_list(address).lower()):
            for name, digits in ((match["project"], 2), (match["part"], _UNAMBIGUOUS_DIGITS)):
                if name and not _NON_JIRA_PROJECT.fullmatch(name):
                    yield name.upper(), digits


def _find_linked_projects(context: BuildContext) -> set[tuple[str, int]]:
    """Return the project and the digit count of each issue key that a mail's text links to."""
    counts = context.count_groups(LinkedIssueFact, LinkedIssueFact.key)
    keys = (key.rpartition("-") for _, key in counts)
    return {(project, len(number)) for project, _, number in keys}
