"""Builds a report's project name, roster details and membership changes."""

from collections import Counter

from asfmail.engine.table import match_any
from asfmail.metrics.core import Item, Metrics
from asfmail.metrics.periods import Period, list_reporting_periods
from asfmail.metrics.project import MAIN_PROJECT_SHARE, find_main_project
from asfmail.metrics.streams import DISCUSSION
from asfmail.metrics.wording import format_month_label
from asfmail.rendering.sanitization import sanitize_name, sanitize_title
from asfmail.reports.selection import Selection
from asfmail.reports.values import Appointment, Membership, ProjectInfo
from asfmail.tables.issues.table import ISSUES, IssueRow
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.months import format_month, to_month_index
from asfmail.utils.list_addresses import canonicalize_list
from asfmail.utils.patterns import pattern

_MAX_DESCRIPTION_LENGTH, _MAX_NAMES = 1000, 40
_UMBRELLA_HOST = "jakarta"
_NAMES_BY_HOST = {
    "community": "Community Development",
    "hc": "HttpComponents",
    "whimsical": "Whimsy",
    "ws": "Web Services",
}
"""The projects whose mail domain does not spell their name."""
_WORD = pattern(r"[A-Za-z0-9]++")


def find_project_name(metrics: Metrics, period: Period) -> str | None:
    """Return a name such as `Apache AsterixDB`, or `None` if no project has most of the mail."""
    if project := metrics.get_cached(find_main_project):
        return sanitize_name(project.name)
    keys = {key.lower() for (key,) in metrics.tables.select(ISSUES, IssueRow.project)}
    mails = Counter[str | None]()
    for address, stream in sorted(metrics.coverage.streams.lists.items()):
        mails[_parse_project(address, keys)] += sum(stream.days.values())
    for name, count in mails.most_common(1):
        if name and count >= MAIN_PROJECT_SHARE * mails.total():
            title = _NAMES_BY_HOST.get(name) or sanitize_name(_find_spelling(metrics, period, name))
            return f"Apache {title}"
    return None


def _parse_project(address: str, jira_keys: set[str]) -> str | None:
    """Return `tide` for `dev@tide`, `tide-dev@jakarta`, or `tide-dev@ocean` with JIRA key TIDE."""
    local, _, domain = address.lower().partition("@")
    if not domain.endswith(".apache.org"):
        return None
    prefix, host = local.rpartition("-")[0], domain.partition(".")[0]
    is_subproject = host == _UMBRELLA_HOST or (prefix in jira_keys and host not in jira_keys)
    return prefix if prefix and is_subproject else host


def _find_spelling(metrics: Metrics, period: Period, name: str) -> str:
    """Return the most frequent mixed-case spelling of `name` in subjects, else its title case."""
    during, where = (MessageRow.date, *period), match_any(MessageRow.kind, "other")
    subjects = metrics.tables.select(MESSAGES, MessageRow.subject, during=during, where=where)
    texts = (text for (text,) in subjects if text and name in text.lower())
    words = (word for text in texts for word in _WORD.findall(text) if word.lower() == name)
    mixed = Counter(word for word in words if not (word.islower() or word.isupper()))
    return max(sorted(mixed), key=mixed.__getitem__, default=name.replace("-", " ").title())


def build_project_info(metrics: Metrics, period: Period, is_default: bool) -> ProjectInfo:
    """Return the project's roster details. Without them, `is_podling` is inferred from lists."""
    project = metrics.get_cached(find_main_project)
    if project is None:
        return ProjectInfo(is_podling=_has_podling_lists(metrics, period))
    is_podling = project.is_podling(period.until)
    texts = project.description, project.podling_description
    description = next(filter(None, texts[::-1] if is_podling else texts), None)
    last_month = format_month(to_month_index(period.until))
    is_founded = bool(project.founded and project.founded <= last_month)
    schedule = None
    if is_founded and period in list_reporting_periods(period.get_months(), project.reporting):
        meeting = format_month_label(to_month_index(period.until) + 1)
        schedule = f"By the roster's schedule, the report on this period is due in {meeting}."
    elif is_founded and is_default:
        schedule = "The mail does not wholly cover any period on which the project reports."
    return ProjectInfo(
        description=sanitize_title(description, _MAX_DESCRIPTION_LENGTH) or None,
        founded=project.founded if is_founded else None,
        incubating_since=project.incubated,
        is_podling=is_podling,
        committers=project.committers,
        pmc_members=len(project.members) or None,
        roster_month=project.as_of or None,
        schedule=schedule if project.reporting is not None else None,
    )


def _has_podling_lists(metrics: Metrics, period: Period) -> bool:
    """Return whether the last list mail in `period` went to a podling address."""
    mails = metrics.tables.select(MESSAGES, MessageRow.lists, during=(MessageRow.date, *period))
    last = ""
    for (lists,) in mails:
        last = lists[0] if lists else last
    return canonicalize_list(last) != last


def build_membership(selection: Selection, latest: dict[str, list[Item]]) -> Membership:
    """Return the period's appointments. `latest` maps each metric to its most recent items."""
    coverage, period = selection.metrics.coverage, selection.period
    since = min(period.since, (coverage.extent or period).since)
    gaps = coverage.list_gaps(Period(since, period.until), DISCUSSION)

    def build_appointment(item: Item, *_: object) -> Appointment:
        line = selection.build_item(item)
        day = line.date or period.since.date()
        return Appointment(name=sanitize_name(item.name), date=day, url=line.url)

    return Membership(
        new_committers=selection.build_listing("new_committers", build_appointment, _MAX_NAMES),
        new_pmc_members=selection.build_listing("new_pmc_members", build_appointment, _MAX_NAMES),
        new_chairs=selection.build_listing("new_chairs", build_appointment, _MAX_NAMES),
        last_committers=tuple(map(build_appointment, latest["new_committers"][:_MAX_NAMES])),
        last_pmc_members=tuple(map(build_appointment, latest["new_pmc_members"][:_MAX_NAMES])),
        missing_until=max((gap.span.until.date() for gap in gaps), default=None),
    )
