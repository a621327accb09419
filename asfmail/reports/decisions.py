"""Builds a report's releases, votes and sprints, as of the period's end."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

from asfmail.metrics.core import Item, MetricResult
from asfmail.metrics.jira import index_sprints
from asfmail.metrics.periods import ALL_TIME
from asfmail.metrics.project import find_replacement_time, index_votes
from asfmail.metrics.streams import DISCUSSION
from asfmail.rendering.sanitization import sanitize_name, sanitize_title
from asfmail.reports.selection import Selection
from asfmail.reports.values import Listing, ReleaseEntry, SprintEntry, VoteEntry
from asfmail.tables.votes.ballots import BALLOTS, BallotRow
from asfmail.tables.votes.table import VOTES

type _BallotCounts = Counter[tuple[int, bool | None]]

_MAX_VOTES, _MAX_SPRINTS = 30, 16
_QUORUM = 3
_OVERDUE_AFTER = timedelta(days=14)


def get_recency_key(item: Item) -> tuple[object, ...]:
    return not item.waiting, ALL_TIME.until - (item.date or ALL_TIME.since)


def build_release(selection: Selection, item: Item, project: str | None) -> ReleaseEntry:
    name = item.title or f"{(project or '').removeprefix('Apache ')} {item.name}"
    return ReleaseEntry(
        name=sanitize_title(name),
        date=(item.date or selection.period.since).date(),
        announced=not item.inferred,
        url=selection.build_item(item).url,
    )


def list_votes(selection: Selection, released: Sequence[Item]) -> Listing[VoteEntry]:
    """Return the period's votes: open ones first, then by date descending.

    `released` has all releases up to the period's end.
    """
    ballots: dict[str, list[BallotRow]] = defaultdict(list)
    metrics, coverage, until = selection.metrics, selection.metrics.coverage, selection.period.until
    for each in metrics.tables.iter_rows(BALLOTS) if metrics.tables.has_table(BALLOTS) else ():
        if each.date and each.date <= until:
            ballots[each.vote].append(each)
    versions = {(each.name or "").rpartition(" ")[2].lower() for each in released}
    # An older export may hold a result's binding count in place of its total.
    has_totals = not metrics.tables.lacks_facts(VOTES)

    def build_vote(item: Item, result: MetricResult) -> VoteEntry:
        row = metrics.get_cached(index_votes)[item.id]
        has_result = bool(row.closed and row.closed <= until)
        is_replaced = (find_replacement_time(metrics, row) or ALL_TIME.until) <= until
        outcome = "open" if item.waiting else "replaced" if is_replaced else None
        tally, start = _tally_ballots(ballots[item.id], has_result), item.date or until
        plus_one, minus_one = (tally[n, True] + tally[n, False] + tally[n, None] for n in (1, -1))
        binding = row.announced_binding_plus_one if has_result else None
        has_passed, has_ballots = has_result and row.outcome == "passed", item.waiting or tally
        max_binding = binding if has_passed and not row.needs_incubator else None
        if item.waiting and coverage.find_observation_end(start, DISCUSSION, item.id) >= until:
            max_binding = plus_one - tally[1, False]
        is_overdue = item.waiting and plus_one >= _QUORUM and until - start >= _OVERDUE_AFTER
        # The subject tells whether the version was released. A pseudonymous export redacts it.
        is_checkable = row.is_release and not metrics.tables.is_pseudonymous
        is_due = is_checkable and (has_passed or is_overdue) and not is_replaced
        is_short = _lacks_quorum(max_binding, tally, item.waiting) if row.is_release else False
        return VoteEntry(
            subject=sanitize_title(row.subject),
            date=start.date(),
            url=selection.build_item(item).url,
            outcome=row.outcome if has_result else outcome,
            plus_one=plus_one if has_ballots else None,
            minus_one=minus_one if has_ballots else None,
            binding_plus_one=tally[1, True] if has_ballots else None,
            announced_plus_one=row.announced_plus_one if has_result and has_totals else None,
            short=is_short,
            announced_binding_plus_one=binding,
            replaced=is_replaced,
            unreleased=bool(is_due) and not any(e in (row.subject or "").lower() for e in versions),
        )

    return selection.build_listing("votes", build_vote, _MAX_VOTES, get_recency_key)


def _tally_ballots(ballots: list[BallotRow], has_result: bool) -> _BallotCounts:
    """Count each voter's last ballot by (value, is binding).

    Binding evidence from the voter's later mail, or from a later result, is ignored.
    """
    declared: dict[str | None, bool | None] = {}
    last = {}
    for ballot in ballots:
        voter, evidence = ballot.person_id, ballot.binding_evidence
        if ballot.binding is not None:
            declared[voter] = ballot.binding
        is_known = evidence == "roster" or (has_result and evidence == "result")
        last[voter] = ballot.value, ballot.is_binding if is_known else declared.get(voter)
    return Counter(last.values())


def _lacks_quorum(max_binding: int | None, tally: _BallotCounts, is_open: bool) -> bool | None:
    """Return whether a release has under three binding +1, or no more than binding -1.

    `max_binding` is the upper bound of binding +1, if known. Return `None` if the result depends
    on ballots whose binding status is unknown.
    """
    required = max(_QUORUM, tally[-1, True] + 1)
    if max_binding is not None and max_binding < required:
        return True
    return None if is_open and tally[1, True] < required else False


def list_sprints(selection: Selection) -> Listing[SprintEntry]:
    """Return the period's last sprints, oldest first."""
    until, jira = selection.period.until, selection.metrics.coverage.streams.kinds.get("jira")
    has_later_mail = bool(jira and jira.dated[-1] > until.date())

    def build_sprint(item: Item, _: MetricResult) -> SprintEntry:
        figures = selection.metrics.get_cached(index_sprints)[item.name][1]
        is_active = has_later_mail and (figures.end is None or figures.end > until)
        return SprintEntry(
            name=sanitize_name(item.name),
            start=figures.start.date() if figures.start else None,
            planned=figures.planned,
            added=None if is_active else figures.added,
            removed=None if is_active else figures.removed,
            resolved=None if is_active else figures.resolved,
            carried_over=None if is_active else figures.carried_over,
        )

    listing = selection.build_listing("sprints", build_sprint, _MAX_SPRINTS, get_recency_key)
    return Listing(total=listing.total, entries=listing.entries[::-1], reason=listing.reason)
