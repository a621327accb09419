"""The table `votes`."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.engine.definitions import define_row_table
from asfmail.facts.votes.subjects import is_release_vote
from asfmail.storage.redaction import Kept, ListAddress, Replaced, Subject
from asfmail.tables.roster import get_roster_projects
from asfmail.tables.votes.grouping import GroupedVote, find_replacement_votes, group_votes


class VoteRow(NamedTuple):
    """A vote, in the order in which they began."""

    id: Replaced[str]
    """That of its opening mail, or else of its first."""
    date: Kept[datetime | None]
    """When that mail was sent."""
    person: Replaced[str | None]
    """Who sent that mail."""
    person_id: Replaced[str | None]
    """The sender's row in `people`."""
    subject: Subject[str | None]
    """That mail's subject."""
    thread: Replaced[str]
    """That mail's thread. Its result and some ballots may be in others."""
    lists: ListAddress[tuple[str, ...]]
    """The lists that had that mail. A podling's two votes differ in this, because a copy of the
    Incubator's call or result on the podling's list also gets the Incubator's list."""
    outcome: Kept[str | None]
    """`passed`, `failed` or `cancelled`, as announced and never computed."""
    closed: Kept[datetime | None]
    """When its result or its cancellation was sent."""
    result: Replaced[str | None]
    """The `id` of that mail."""
    plus_one: Kept[int]
    """The people whose last ballot is +1."""
    zero: Kept[int]
    """The people whose last ballot is +0, 0 or -0."""
    minus_one: Kept[int]
    """The people whose last ballot is -1."""
    binding_plus_one: Kept[int]
    """Those of `plus_one` who say that their vote is binding. Many binding voters do not."""
    announced_plus_one: Kept[int | None]
    """The +1s that the result states or lists, binding or not. Null if it gives only the
    binding ones."""
    complete: Kept[bool]
    """The archive has its opening mail, its outcome and as many +1s as were announced, and no
    ballot is unclear."""
    announced_binding_plus_one: Kept[int | None]
    """The binding +1s that the result states or lists."""
    replaced_by: Replaced[str | None]
    """The `id` of the next vote on the same thing, such as the next candidate. Null if this vote
    passed."""
    is_release: Kept[bool]
    """Its subject puts a release to the vote, with or without a version."""
    needs_incubator: Kept[bool]
    """It is a podling's own vote, so a release needs the Incubator's vote after it."""


def _build_rows(context: BuildContext) -> Iterator[VoteRow]:
    votes = context.get_cached(group_votes)
    replaced, roster = find_replacement_votes(votes), get_roster_projects(context.settings)
    return (_build_row(vote, replaced.get(vote), vote.needs_incubator(roster)) for vote in votes)


def _build_row(vote: GroupedVote, successor: GroupedVote | None, needs_incubator: bool) -> VoteRow:
    values, binding = {}, {}
    for ballot in vote.ballots:
        values[ballot.voter] = ballot.fact.value
        if ballot.fact.binding is not None:
            binding[ballot.voter] = ballot.fact.binding
    tally, first, closing = Counter(values.values()), vote.first, vote.closing
    announced = closing.fact.plus_one if closing else None
    announced_binding = closing.fact.binding_plus_one if closing else None
    if announced_binding is None and vote.tally:
        announced_binding = vote.tally.binding_plus_one
    expected = announced or announced_binding or 0
    is_complete = vote.is_opened and vote.outcome is not None and tally[1] >= expected
    return VoteRow(
        id=first.id,
        date=first.date,
        person=first.person,
        person_id=first.person_id,
        subject=first.subject,
        thread=first.thread,
        lists=first.lists,
        outcome=vote.outcome,
        closed=closing.date if closing else None,
        result=closing.id if closing else None,
        plus_one=tally[1],
        zero=tally[0],
        minus_one=tally[-1],
        binding_plus_one=sum(flag and values[voter] == 1 for voter, flag in binding.items()),
        announced_plus_one=announced,
        complete=is_complete and not vote.is_unclear,
        announced_binding_plus_one=announced_binding,
        replaced_by=successor.first.id if successor else None,
        is_release=is_release_vote(vote.title),
        needs_incubator=needs_incubator,
    )


VOTES = define_row_table("votes", VoteRow, _build_rows)
