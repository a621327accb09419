"""Grouping of mail into votes, and detection of the vote that replaces an earlier one."""

from collections import defaultdict, deque
from collections.abc import Mapping
from datetime import datetime, timedelta
from itertools import takewhile
from typing import NamedTuple

from attrs import Factory, define

from asfmail.engine.context import BuildContext
from asfmail.engine.projection import MailIndex, PersonFields, select_row
from asfmail.facts.mail import MailFact
from asfmail.facts.votes import UNDER_REMARK, VoteFact
from asfmail.facts.votes.outcomes import INCUBATOR, INCUBATOR_LIST, PODLING
from asfmail.facts.votes.subjects import parse_series_key, parse_vote_subject
from asfmail.tables.roster import RosterProject, find_list_projects
from asfmail.utils.list_addresses import canonicalize_list

_MAX_INACTIVITY = timedelta(days=30)
"""After this time without mail, a vote accepts only mail in its own threads."""
_MAX_CLOCK_SKEW = timedelta(days=1)
_MIN_VOTE_DURATION = timedelta(days=2)
"""A second result within this time is a correction of the first."""
_MAX_RECENT_VOTES = 20
"""The number of votes per thread, topic or opener that a mail is compared with."""
_MAX_GAP_NUMBERED = timedelta(days=365)
"""The maximum time between two votes on one version or numbered proposal."""
_MAX_GAP_UNNUMBERED = timedelta(days=30)
"""A subject without a number, such as "Release the parent POM", is reused for other votes."""
_MAX_ADJACENT_VOTES = 20
"""The number of earlier and of later votes on the same matter that a vote is compared with."""


class VoteMail(NamedTuple):
    """A mail in a vote, with its thread, sender and `VoteFact`."""

    id: str
    date: datetime | None
    subject: str | None
    thread: str
    lists: tuple[str, ...]
    parent: str | None
    person: str | None
    person_id: str | None
    fact: VoteFact

    @property
    def voter(self) -> str:
        return self.person_id or self.person or self.id


@define(eq=False)
class GroupedVote:
    """The opening mail, ballots and closing mail of one vote."""

    first: VoteMail
    """Its opening mail, or else its first."""
    is_opened: bool
    last: datetime | None
    closing: VoteMail | None = None
    ballots: list[VoteMail] = Factory(list)
    threads: list[str] = Factory(list)
    """The threads whose first mail is in it."""
    is_unclear: bool = False
    """Whether it has a ballot whose value cannot be determined."""
    tally: VoteFact | None = None
    """The last announcement of its outcome that lists binding or non-binding voters."""

    @property
    def outcome(self) -> str | None:
        return self.closing.fact.outcome if self.closing else None

    @property
    def is_rejected(self) -> bool:
        return self.outcome in ("failed", "cancelled")

    @property
    def title(self) -> str:
        subject = parse_vote_subject(self.first.subject or "")
        return subject.title if subject else ""

    @property
    def is_in_incubator(self) -> bool:
        """Whether it is the Incubator's vote, such as the second one on a podling's release."""
        is_incubator_call = self.first.fact.calls and self.first.fact.stage == INCUBATOR
        return INCUBATOR_LIST in self.first.lists or (is_incubator_call and self._is_incubating)

    @property
    def is_in_podling(self) -> bool:
        """Whether it is a podling's own vote."""
        return self._is_incubating and not self.is_in_incubator

    def needs_incubator(self, roster: Mapping[str, RosterProject]) -> bool:
        """Return whether it is a podling's own vote, according to `roster` or else the mail."""
        projects = find_list_projects(self.first.lists, roster)
        known = [project for project in projects if project.incubated]
        if known and (date := self.first.date):
            return not self.is_in_incubator and any(project.is_podling(date) for project in known)
        return self.is_in_podling

    @property
    def _is_incubating(self) -> bool:
        is_named = "incubat" in " ".join([self.first.subject or "", *self.first.lists]).lower()
        return is_named or bool(self.closing and self.closing.fact.stage == PODLING)

    def has_common_list(self, mail: VoteMail) -> bool:
        """Return whether `mail` may be on its list. A podling's two votes share a subject."""
        lists, other = ({*map(canonicalize_list, m.lists)} for m in (self.first, mail))
        return not (lists and other and lists.isdisjoint(other))


def group_votes(context: BuildContext) -> list[GroupedVote]:
    """Return the votes in order of their start."""
    grouper = _VoteGrouper()
    where = MailFact.id, MailFact.date, MailFact.subject, MailIndex.thread, MailIndex.lists
    who, fact = (MailFact.person, PersonFields.person_id), select_row(VoteFact)
    for fields in context.iter_facts(VoteFact, *where, MailIndex.parent, *who, fact):
        mail, vote = grouper.assign_mail(VoteMail(*fields))
        if vote is None:
            continue
        vote.last = mail.date or vote.last
        if mail.id == mail.thread:
            vote.threads.append(mail.thread)
        casts = _is_ballot(mail, vote)
        if casts and mail.fact.value is not None:
            vote.ballots.append(mail._replace(subject=None, lists=()))
        elif casts:
            vote.is_unclear = True
        if _ends_vote(mail, vote):
            vote.closing = mail
            if mail.fact.binding_voters or mail.fact.non_binding_voters:
                vote.tally = mail.fact
    return grouper.votes


class _VoteGrouper:
    def __init__(self) -> None:
        self.votes: list[GroupedVote] = []
        self._recent: defaultdict[tuple[str, str], deque[GroupedVote]] = defaultdict(
            lambda: deque(maxlen=_MAX_RECENT_VOTES)
        )

    def assign_mail(self, mail: VoteMail) -> tuple[VoteMail, GroupedVote | None]:
        """Return `mail` and its vote. A copy of an Incubator mail gets the Incubator's list."""
        vote = self._find_vote(mail)
        if vote and _is_from_incubator(mail, vote):
            mail = mail._replace(lists=tuple(dict.fromkeys([*mail.lists, INCUBATOR_LIST])))
            vote = self._find_incubator_vote(vote)
        return mail, self._join_or_start_vote(mail, vote)

    def _find_incubator_vote(self, podling_vote: GroupedVote) -> GroupedVote | None:
        """Return the Incubator's vote that followed `podling_vote`."""
        recent = self._recent.get(("topic", podling_vote.first.fact.topic), ())
        later = takewhile(lambda vote: vote is not podling_vote, recent)
        return next((vote for vote in later if vote.is_in_incubator), None)

    def _join_or_start_vote(self, mail: VoteMail, vote: GroupedVote | None) -> GroupedVote | None:
        """Return the vote of `mail`: `vote`, or a new one if `mail` starts one."""
        fact = mail.fact
        if vote is None:
            is_about_vote = fact.names_vote and (fact.role != "result_reply" or fact.outcome)
            is_opened = fact.role == "call" or fact.calls
            return self._start_vote(mail, is_opened) if is_about_vote else None
        if not _starts_new_vote(mail, vote):
            self._add_index_entry(vote, "thread", mail.thread)
            self._add_index_entry(vote, "topic", fact.topic)
            return vote
        is_within_skew = _is_within_limit(vote.first.date, mail, _MAX_CLOCK_SKEW)
        if vote.is_opened or vote.closing or not is_within_skew:
            return self._start_vote(mail, True)
        vote.first, vote.is_opened = mail, True  # a reply's clock was behind
        self._index_vote(vote)
        return vote

    def _start_vote(self, mail: VoteMail, is_opened: bool) -> GroupedVote:
        self.votes.append(vote := GroupedVote(mail, is_opened, mail.date))
        self._index_vote(vote)
        return vote

    def _index_vote(self, vote: GroupedVote) -> None:
        self._add_index_entry(vote, "thread", vote.first.thread)
        self._add_index_entry(vote, "topic", vote.first.fact.topic)
        self._add_index_entry(vote, "opener", vote.first.voter)

    def _add_index_entry(self, vote: GroupedVote, index: str, key: str) -> None:
        if vote not in (votes := self._recent[index, key]):
            votes.appendleft(vote)

    def _find_vote(self, mail: VoteMail) -> GroupedVote | None:
        """Return the latest vote that matches `mail`, trying the most reliable rule first."""
        topic = mail.fact.topic
        in_thread = self._recent.get(("thread", mail.thread), ())
        for vote in in_thread:
            if vote.first.fact.topic == topic and vote.has_common_list(mail):
                return vote
        for vote in self._recent.get(("topic", topic), ()):
            if vote.has_common_list(mail) and _is_within_limit(vote.last, mail, _MAX_INACTIVITY):
                return vote
        for vote in in_thread:
            if _has_compatible_numbers(vote.first.fact.topic, topic):
                return vote
        return self._find_reworded_vote(mail) if mail.fact.role == "result" else None

    def _find_reworded_vote(self, result: VoteMail) -> GroupedVote | None:
        """Return the sender's only open vote whose topic differs by added or removed words."""
        words = _get_non_candidate_words(result.fact.topic)
        matches = {}
        for vote in reversed(self._recent.get(("opener", result.voter), deque())):
            topic = vote.first.fact.topic
            others = _get_non_candidate_words(topic)
            if (
                vote.closing is None
                and (words <= others or others <= words)
                and _has_compatible_numbers(topic, result.fact.topic)
                and vote.has_common_list(result)
                and _is_within_limit(vote.last, result, _MAX_INACTIVITY)
            ):
                matches[others] = vote  # of several candidates, the last
        return next(iter(matches.values())) if len(matches) == 1 else None


def _is_from_incubator(mail: VoteMail, vote: GroupedVote) -> bool:
    """Return whether `mail` opens or closes the Incubator's vote after the podling's `vote`."""
    fact, closing = mail.fact, vote.closing
    if closing is None or vote.outcome != "passed" or not vote.is_in_podling:
        return False
    if fact.role != "result":
        return fact.calls and fact.stage == INCUBATOR
    if fact.stage == PODLING or _is_within_limit(closing.date, mail, _MIN_VOTE_DURATION):
        return False
    # The release platform counts formal votes in the first result, and binding ones in the second.
    is_recounted = closing.fact.binding_plus_one is None and fact.binding_plus_one is not None
    is_second = closing.fact.role == "result" and closing.fact.stage == PODLING and is_recounted
    return is_second or fact.stage == INCUBATOR or INCUBATOR_LIST in mail.lists


def _starts_new_vote(mail: VoteMail, vote: GroupedVote) -> bool:
    """Return whether `mail` opens a new vote. Replies may lack `Re:`, and calls may have it."""
    fact, first = mail.fact, vote.first
    is_changed = fact.topic != first.fact.topic or not vote.has_common_list(mail)
    if fact.role == "reply":
        is_openers = mail.voter == first.voter and vote.is_opened
        return fact.calls and is_openers and (is_changed or vote.closing is not None)
    if fact.role != "call":
        return False
    if fact.calls or not vote.is_opened:
        return fact.calls or not fact.casts
    if fact.casts or fact.outcome:
        return False
    return is_changed or (mail.voter == first.voter and mail.thread != first.thread)


def _is_ballot(mail: VoteMail, vote: GroupedVote) -> bool:
    """Return whether `mail` is a ballot. A quoted tick may be the opener's, if the call votes."""
    if mail.fact.doubt is None:
        return mail.fact.casts
    answers_call = vote.is_opened and mail.parent == vote.first.id
    return answers_call and (mail.fact.doubt == UNDER_REMARK or not vote.first.fact.casts)


def _ends_vote(mail: VoteMail, vote: GroupedVote) -> bool:
    """Return whether `mail` closes `vote`.

    The first mail with an outcome does, until one whose subject marks it as the result. "The vote
    passed" counts from any sender. "RC1 failed" may be a tester's report, so it counts only from
    the opener or with a count.
    """
    fact, closing = mail.fact, vote.closing
    if fact.role == "result":
        return fact.outcome is not None or closing is None
    if fact.outcome is None or (mail is vote.first and vote.is_opened):
        return False
    is_openers = vote.is_opened and mail.voter == vote.first.voter
    if closing and closing.fact.outcome:
        is_revised = fact.outcome != closing.fact.outcome or not closing.fact.is_plain
        return is_openers and fact.is_plain and is_revised and fact.role != "result_reply"
    return fact.is_plain or is_openers or fact.has_count


def _is_within_limit(earlier: datetime | None, mail: VoteMail, limit: timedelta) -> bool:
    return earlier is None or mail.date is None or mail.date - earlier <= limit


def _has_compatible_numbers(topic: str, other: str) -> bool:
    """Return whether the versions and candidate numbers of one topic include the other's."""
    left, right = ({word for word in text.split() if word[-1].isdigit()} for text in (topic, other))
    return left <= right or right <= left


def _get_non_candidate_words(topic: str) -> frozenset[str]:
    return frozenset(word for word in topic.split() if word[:2] != "rc" or not word[2:].isdigit())


class _VoteAttempt(NamedTuple):
    vote: GroupedVote
    candidate: int | None


def find_replacement_votes(votes: list[GroupedVote]) -> dict[GroupedVote, GroupedVote]:
    """Return the next vote on the same matter for each vote that has one and did not pass."""
    matters: defaultdict[frozenset[str], list[_VoteAttempt]] = defaultdict(list)
    for vote in votes:
        words, candidate = parse_series_key(vote.title)
        if words:
            matters[words].append(_VoteAttempt(vote, candidate))
    successors = {}
    for words, attempts in matters.items():
        is_numbered = any(word[0].isdigit() for word in words)
        for index, attempt in enumerate(attempts):
            # A vote whose call is missing may have started before one with an earlier date.
            start = index if attempt.vote.is_opened else max(index - _MAX_ADJACENT_VOTES, 0)
            others = [item for item in attempts[start:index] if _is_next_candidate(attempt, item)]
            others += attempts[index + 1 : index + 1 + _MAX_ADJACENT_VOTES]
            replacements = (item for item in others if _is_replacement(attempt, item, is_numbered))
            if (later := next(replacements, None)) and attempt.vote.outcome != "passed":
                successors[attempt.vote] = later.vote
    return successors


def _is_next_candidate(attempt: _VoteAttempt, other: _VoteAttempt) -> bool:
    """Return whether `other` has a higher number, as in `RC2` or `take 2`. The default is 1."""
    number = 1 if attempt.candidate is None else attempt.candidate
    return other.candidate is not None and other.candidate > number


def _is_replacement(attempt: _VoteAttempt, later: _VoteAttempt, is_numbered: bool) -> bool:
    """Return whether `later`, a vote on the same matter, replaces `attempt`.

    The Incubator's vote does not replace the podling's vote on the same candidate.
    """
    vote, other = attempt.vote, later.vote
    max_gap = _MAX_GAP_NUMBERED if is_numbered else _MAX_GAP_UNNUMBERED
    if vote.last and other.first.date and abs(other.first.date - vote.last) > max_gap:
        return False
    start, other_start = vote.first.date, other.first.date
    if start and other_start and other_start < start - _MAX_CLOCK_SKEW:
        return False
    shares_list = vote.has_common_list(other.first)
    if _is_next_candidate(attempt, later):
        return shares_list or (is_numbered and (vote.is_in_incubator or other.is_in_incubator))
    is_lower = later.candidate is not None and later.candidate < (attempt.candidate or 0)
    if is_lower or not other.is_opened or not shares_list:
        return False
    if vote.is_in_podling and (other.is_in_incubator or other.first.fact.lacks_tally):
        return False  # the Incubator's vote follows the podling's, and `stage` may be missing
    return is_numbered or vote.outcome is not None or vote.first.voter == other.first.voter
