"""Selectors for releases, votes, unanswered threads, failing builds and appointments."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta

from asfmail.metrics.core import (
    MISSING_FACTS_REASON,
    Item,
    ItemSeries,
    MetricQuery,
    Metrics,
    PersonNames,
)
from asfmail.metrics.periods import ALL_TIME, Period
from asfmail.metrics.streams import DISCUSSION
from asfmail.metrics.trackers import MAX_RESPONSE_WAIT
from asfmail.parsers.common.subjects import read_prefixes, without_prefixes
from asfmail.tables.appointments import APPOINTMENTS, AppointmentRow
from asfmail.tables.builds import BUILDS, BuildRow
from asfmail.tables.releases.table import RELEASES, ReleaseRow
from asfmail.tables.roster import RosterProject, find_project_domain, get_roster_projects
from asfmail.tables.threads import THREADS, ThreadRow
from asfmail.tables.votes.table import VOTES, VoteRow

_MAX_VOTE_DURATION = timedelta(days=30)
"""A vote without a result is no longer open if it began more than this before the period."""
_RESEND_WINDOW = timedelta(days=3)
MAIN_PROJECT_SHARE = 0.8
"""An archive belongs to a project if that project's lists have this share of its mail."""


def select_releases(query: MetricQuery) -> list[Item]:
    """Return the project's releases that were approved or first announced in the period.

    The evidence is the announcement if it was sent by the period's end. Otherwise it is the vote,
    and the item is marked as inferred.
    """
    items, until = [], query.period.until
    votes = query.metrics.get_cached(index_votes).values()
    closings = (vote.closed for vote in votes if vote.needs_incubator and vote.outcome == "passed")
    has_podling_vote = any(time and query.period.since <= time <= until for time in closings)
    if query.metrics.tables.lacks_facts(VOTES) and has_podling_vote:
        query.doubts.append(MISSING_FACTS_REASON)  # the Incubator's own vote may be missing
    for row in query.metrics.get_cached(_load_releases):
        first = min(filter(None, (row.date, row.approved)), default=None)
        if first and query.period.since <= first <= until:
            name = f"{row.name or ''} {row.version}".strip()
            title = name if row.name else None
            if row.announcement and row.date and row.date <= until:
                items.append(Item(row.announcement, row.date, name=name, title=title))
            else:
                items.append(Item(row.vote or "", first, name=name, title=title, inferred=True))
    return ItemSeries(items).items


def _load_releases(metrics: Metrics) -> list[ReleaseRow]:
    """Return the project's own releases. `own` is null if that column is missing."""
    return [row for row in metrics.tables.iter_rows(RELEASES) if row.own is not False]


def select_votes(query: MetricQuery) -> list[Item]:
    """Return the votes that overlap the period. Those still open at its end are `waiting`.

    A vote ends with its result, with the next vote on the same subject, or when its release is
    announced. Replies with neither a call nor a result cannot be dated, and are skipped.
    """
    (since, until), names, items = query.period, query.metrics.get_cached(PersonNames), []
    releases = query.metrics.get_cached(_load_releases)
    announced = {row.vote: row.date for row in releases if row.announcement}
    for row in query.metrics.get_cached(index_votes).values():
        ends = row.closed, find_replacement_time(query.metrics, row), announced.get(row.id)
        ended = min((end for end in ends if end and end <= until), default=None)
        if "reply" in dict(read_prefixes(row.subject)) and not (row.closed and row.closed <= until):
            continue
        if row.date and row.date <= until and (ended or row.date + _MAX_VOTE_DURATION) >= since:
            person = names.resolve_name(row.person, row.person_id)
            items.append(Item(row.id, row.date, person, title=row.subject, waiting=not ended))
    return items


def find_replacement_time(metrics: Metrics, vote: VoteRow) -> datetime | None:
    """Return the start of the vote that replaced `vote`, if any."""
    successor = metrics.get_cached(index_votes).get(vote.replaced_by or "")
    return max(successor.date, vote.date) if successor and successor.date and vote.date else None


def index_votes(metrics: Metrics) -> dict[str, VoteRow]:
    return {row.id: row for row in metrics.tables.iter_rows(VOTES)}


def select_unanswered_threads(query: MetricQuery) -> list[Item]:
    """Return the period's questions without another person's reply for `MAX_RESPONSE_WAIT`."""
    (questions, replies), end = query.metrics.get_cached(_load_questions), query.end
    find_observation_end = query.coverage.find_observation_end
    return [
        item._replace(uncertain=find_observation_end(start, DISCUSSION, item.id) < end)
        for item in questions.select_period(query.period)
        if (start := item.date) and end - start >= MAX_RESPONSE_WAIT and replies[item.id] > end
    ]


def _load_questions(metrics: Metrics) -> tuple[ItemSeries, dict[str, datetime]]:
    """Return the threads that expect an answer, and the time of the first reply to each.

    A resent question counts once. A thread with the same subject also counts as a reply, because
    some mail clients omit the threading headers.
    """
    row, names = ThreadRow, metrics.get_cached(PersonNames)
    questions, replies, latest = list[Item](), dict[str, datetime](), dict[str, Item]()
    fields = row.id, row.date, row.person, row.person_id, row.subject
    threads = metrics.tables.select(
        THREADS, *fields, row.first_reply, row.complete, row.expects_answer
    )
    for id, date, person, person_id, subject, reply, is_start, is_question in threads:
        item = Item(id, date, names.resolve_name(person, person_id), title=subject)
        topic = " ".join(without_prefixes(subject or "").casefold().split()) or id
        question, reply_time = latest.get(topic), reply or ALL_TIME.until
        age = date - question.date if date and question and question.date else None
        if date and question and age is not None and (not is_start or age <= _RESEND_WINDOW):
            reply_time = reply_time if is_start or item.person == question.person else date
            replies[question.id] = min(replies[question.id], reply_time)
            if item.person == question.person:
                continue
        if date and is_start and is_question:
            questions.append(item)
            latest[topic], replies[id] = item, reply_time
    return ItemSeries(questions), replies


def select_failing_builds(query: MetricQuery) -> list[Item]:
    """Return the jobs whose last mail in the period reports a failure.

    An item has the date of the first consecutive failure, and the mail of the last.
    """
    items = []
    for runs, since in query.metrics.get_cached(_load_jobs):
        for last in runs.select_period(Period(query.period.since, query.end))[-1:]:
            if last.id in since:
                gap = query.coverage.find_observation_end(last.date or query.end, "build", last.id)
                items.append(last._replace(date=since[last.id], uncertain=gap < query.end))
    return ItemSeries(items).items


def _load_jobs(metrics: Metrics) -> list[tuple[ItemSeries, dict[str, datetime]]]:
    """Return each job's runs, and for each failed run the start of its failure streak."""
    jobs: dict[object, tuple[list[Item], dict[str, datetime]]] = {}
    row = BuildRow
    fields = row.id, row.date, row.result, row.url, row.side_branch
    builds = metrics.tables.select(BUILDS, *fields, row.system, row.job, row.repository, row.branch)
    for id, date, result, url, is_side, system, job, repository, branch in builds:
        if job and date and system != "precommit" and not is_side:
            runs, since = jobs.setdefault((system, job, repository, branch), ([], {}))
            if result in ("failure", "unstable"):
                since[id] = since.get(runs[-1].id, date) if runs else date
            if result in ("failure", "unstable", "success"):
                location = " ".join(filter(None, (repository, branch)))
                title = f"{job} ({location})" if repository else job
                runs.append(Item(id, date, name=title, title=title, url=url))
    return [(ItemSeries(runs), since) for runs, since in jobs.values()]


def find_main_project(metrics: Metrics) -> RosterProject | None:
    """Return the roster entry of the project that has `MAIN_PROJECT_SHARE` of the mail."""
    projects, mails = get_roster_projects(metrics.tables.settings), Counter[str | None]()
    for address, stream in metrics.coverage.streams.lists.items():
        mails[find_project_domain(address, projects)] += stream.mails.total()
    threshold = MAIN_PROJECT_SHARE * mails.total()
    domains = (domain for domain, count in mails.items() if count >= threshold)
    return projects.get(next(domains, None) or "")


def make_role_selector(role: str) -> Callable[[MetricQuery], list[Item]]:
    """Return a selector for the people who were appointed to `role` in the period."""
    return lambda query: query.metrics.get_cached(_load_appointments, role).select_period(
        query.period
    )


def _load_appointments(metrics: Metrics, role: str) -> ItemSeries:
    """Return the appointments to `role`, excluding those of other projects in the archive.

    Rows from the roster count only if the archive has a main project.
    """
    projects = get_roster_projects(metrics.tables.settings)
    project, names = metrics.get_cached(find_main_project), metrics.get_cached(PersonNames)

    def is_in_project(row: AppointmentRow) -> bool:
        domains = (find_project_domain(address, projects) for address in row.lists)
        owners = [projects.get(domain or "") for domain in domains]
        return project in owners if project and (owners or not row.id) else bool(row.id)

    return ItemSeries(
        Item(row.id or "", date, names.resolve_name(row.name, row.person_id), row.name, row.name)
        for row in metrics.tables.iter_rows(APPOINTMENTS)
        if row.role == role and is_in_project(row)
        for date in [min(filter(None, (row.date, row.joined)), default=None)]
    )
