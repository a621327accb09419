"""The table `ballots`, with each ballot's binding status by the voter, result or roster."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.engine.definitions import define_row_table
from asfmail.facts.names import fold_text
from asfmail.facts.votes.outcomes import INCUBATOR_LIST
from asfmail.storage.redaction import Kept, Replaced
from asfmail.tables.people.match_keys import get_name_keys
from asfmail.tables.people.table import PEOPLE, PeopleRow
from asfmail.tables.roster import CommitteeIndex
from asfmail.tables.votes.grouping import GroupedVote, VoteMail, group_votes


class BindingStatus(NamedTuple):
    """Whether a ballot is binding, and the source of that value."""

    is_binding: bool | None = None
    evidence: str | None = None


class BindingResolver:
    """Finds the binding status of ballots. Get it with `context.get_cached(BindingResolver)`."""

    def __init__(self, context: BuildContext) -> None:
        self._committees = context.get_cached(CommitteeIndex)
        tallied = (vote for vote in context.get_cached(group_votes) if vote.tally)
        voters = {mail.voter for vote in tallied for mail in vote.ballots}
        fields = PeopleRow.person_id, PeopleRow.names, PeopleRow.addresses
        self._keys = {
            person_id: set(_iter_voter_keys(names, addresses))
            for person_id, names, addresses in (context.select(PEOPLE, *fields) if voters else ())
            if person_id in voters
        }

    def iter_statuses(self, vote: GroupedVote) -> Iterator[BindingStatus]:
        """Yield the status of each ballot of `vote`."""
        declared = {m.voter: m.fact.binding for m in vote.ballots if m.fact.binding is not None}
        listed = self._resolve_listed_voters(vote)
        for mail in vote.ballots:
            if mail.voter in declared:
                binding = mail.fact.binding
                yield BindingStatus(declared[mail.voter] if binding is None else binding, "voter")
            elif mail.voter in listed:
                yield BindingStatus(listed[mail.voter], "result")
            elif self._is_on_roster(mail, vote):
                yield BindingStatus(True, "roster")
            else:
                yield BindingStatus()

    def _is_on_roster(self, mail: VoteMail, vote: GroupedVote) -> bool:
        """Return whether the roster makes the ballot `mail` binding.

        It does not if the result's tally fields are missing, because they could contradict it.
        """
        if vote.closing and vote.closing.fact.lacks_tally:
            return False
        lists = (INCUBATOR_LIST,) if vote.is_in_incubator else vote.first.lists
        return self._committees.was_member(mail.person_id, lists, mail.date)

    def _resolve_listed_voters(self, vote: GroupedVote) -> dict[str, bool]:
        """Return each voter's status in the result. A name that matches two voters is ignored."""
        if vote.tally is None:
            return {}
        owners = defaultdict(set)
        for mail in vote.ballots:
            for key in self._keys.get(mail.voter, ()):
                owners[key].add(mail.voter)
        statuses = defaultdict(set)
        sections = (True, vote.tally.binding_voters), (False, vote.tally.non_binding_voters)
        for binding, names in sections:
            for name in (names or "").splitlines():
                matches = {voter for key in _get_unordered_name_keys(name) for voter in owners[key]}
                if len(matches) == 1:
                    statuses[matches.pop()].add(binding)
        return {voter: values.pop() for voter, values in statuses.items() if len(values) == 1}


def _get_unordered_name_keys(name: str) -> set[str]:
    """Return keys for `name` that ignore word order, or the folded text if it is no full name."""
    return {" ".join(sorted(key.split())) for key in get_name_keys(name)} or {fold_text(name)}


def _iter_voter_keys(names: Iterable[str], addresses: Iterable[str]) -> Iterator[str]:
    """Yield the keys that a result may list for a voter: full name, first name, address, ASF id."""
    for name in names:
        yield from _get_unordered_name_keys(name)
        yield from (key.partition(" ")[0] for key in get_name_keys(name))
    for address in addresses:
        yield from (address, address.partition("@")[0])


class BallotRow(NamedTuple):
    """A mail that casts a vote. A vote's ballots stand together, in time order."""

    id: Replaced[str]
    """That of the mail."""
    date: Kept[datetime | None]
    """When it was sent, which may be after the vote closed."""
    person: Replaced[str | None]
    """The voter."""
    person_id: Replaced[str | None]
    """The voter's row in `people`."""
    vote: Replaced[str]
    """The `id` of its row in `votes`."""
    value: Kept[int]
    """1, 0 or -1. Fractions such as -0.5 are 0."""
    binding: Kept[bool | None]
    """As the voter says in this mail, else null."""
    counted: Kept[bool]
    """False if the same person votes again later."""
    is_binding: Kept[bool | None]
    """As the voter, the result or the roster shows, else null. The roster never gives false."""
    binding_evidence: Kept[str | None]
    """The first of `voter`, `result` and `roster` that tells."""


def _build_rows(context: BuildContext) -> Iterator[BallotRow]:
    resolver = context.get_cached(BindingResolver)
    for vote in context.get_cached(group_votes):
        last = {mail.voter: mail.id for mail in vote.ballots}
        for mail, status in zip(vote.ballots, resolver.iter_statuses(vote), strict=True):
            if mail.fact.value is not None:
                yield BallotRow(
                    id=mail.id,
                    date=mail.date,
                    person=mail.person,
                    person_id=mail.person_id,
                    vote=vote.first.id,
                    value=mail.fact.value,
                    binding=mail.fact.binding,
                    counted=last[mail.voter] == mail.id,
                    is_binding=status.is_binding,
                    binding_evidence=status.evidence,
                )


BALLOTS = define_row_table("ballots", BallotRow, _build_rows)
