"""Grouping of threads and votes into topics, by the proposal that their titles name."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from attrs import Factory, define

from asfmail.engine.disjoint_set import find_components
from asfmail.facts.votes.outcomes import INCUBATOR_LIST
from asfmail.facts.votes.subjects import (
    CHANGE_VERBS,
    PROPOSAL_SERIES,
    extract_title,
    is_release_vote,
    parse_series_key,
)
from asfmail.tables.releases.products import get_list_products, normalize_version
from asfmail.tables.votes.grouping import GroupedVote, find_replacement_votes
from asfmail.utils.patterns import pattern

# [DISCUSS]   |   [RFC]   |   Proposal: Pumps   |   Pumps proposal   |   Fwd: [VOTE] Pumps
_PROPOSAL_MARKER = pattern(r"(?i)\b(?:discuss(?:ion)?|proposal|(?:rfc|vote)(?=[\]:]))\b")
# "31" of "parent POM 31"; not the "4" of "Log4j"
_NUMBER = pattern(r"(?i)\bv?(\d++)\b")
# "SPIP" of "SPIP: Pumps", which a later subject may leave out
_SERIES_LABEL = pattern(r"\b[A-Z]{1,3}IP(?=[:\]](?!\s?\d))")

# The rest are matched in lower case.
#
# KIP-12   |   FLIP 12   |   RFC-12; not "pip 23.1", "step 2" or the standard "RFC 2109"
_PROPOSAL_NUMBER = pattern(
    rf"""(?x) \b (?! keep | step | prep | deep | sleep | s?trip | chip )
    ( {PROPOSAL_SERIES} | rfc (?! \W?+ \d{{4}} ) ) [-\ ]?+ 0*+ (\d++) (?! \.\d )"""
)
# Should we   |   Time to   |   About the   |   Pumps proposal
_PREAMBLE = pattern(
    r"""(?x) \b (?: (?: should | shall | can ) \ we | let'?s | time\ (?: to | for ) | thoughts\ on
    | about | regarding | discuss(?:ion)? | propos(?:al|e|ed) | rfc (?! \W?+ \d ) ) \b"""
)
# "dropp" of dropping   |   "migrat" of migration
_VERB = pattern(rf"(?x) \b ( {CHANGE_VERBS} | graduat ) (?: e | ing | ion | al | ement )? \b")
# "ant" of "from Ant to Maven", "replace Ant with Maven" and "rename Ant to Maven"
_ORIGIN = pattern(r"\b(?:from|replac(?:e|ing)|renam(?:e|ing)) (?:the |apache ){0,2}+(\S++)")
# Words that are redundant in the title of a graduation or of a proposal to the Incubator.
_GRADUATION_WORDS = frozenset(
    {"tlp", "top", "level", "project", "incubator", "incubation", "podling"}
)
_INCUBATOR_ENTRY_WORDS = frozenset(
    {"accept", "enter", "join", "in", "into", "incubator", "incubation", "project"}
)
_GENERIC_WORDS = frozenset(
    {"new", "next", "release", "committer", "committers", "pmc", "ppmc", "member"}
)
"""A title with only these words is reused for other people and other releases."""
_MAX_GAP = timedelta(days=60)
"""The maximum time between the last mail of one step and the first mail of the next."""
_MAX_GAP_UNIQUE = timedelta(days=180)
"""The maximum gap for a version or a numbered proposal."""
_FOLLOW_UP_WINDOW = timedelta(days=30)
"""The maximum delay of a detached reply, or of the Incubator's vote after a podling's."""
_RESEND_WINDOW = timedelta(days=2)
"""The maximum delay of a resent mail, or of a discussion about a vote."""
_MAX_COMPARED_TOPICS = 20
"""The number of earlier topics with the same key that a step is compared with."""


class Proposal(NamedTuple):
    """The normalized title of a proposal, and its scope."""

    scope: frozenset[tuple[str, str]]
    """The project and product of each of its lists, or else the list addresses."""
    words: frozenset[str]
    """The significant words, without the project's name."""
    number: str | None
    """Such as `kip 12`."""
    origin: frozenset[str]
    """The words for what it replaces, since `words` does not show the direction."""
    is_unique: bool
    """Whether it has a number or releases a version, so that its title is not reused."""

    @property
    def key(self) -> object:
        """The value that all titles of one proposal share."""
        return self.scope, self.number or self.words

    def is_similar_to(self, other: Proposal) -> bool:
        """Return whether most words of the shorter title are in the longer one."""
        shorter = min(len(self.words), len(other.words))
        return not shorter or 2 * len(self.words & other.words) > shorter

    def is_incompatible_with(self, other: Proposal) -> bool:
        """Return whether the directions differ, or each title has a number that the other lacks."""
        if self.origin and other.origin and self.origin.isdisjoint(other.origin):
            return True
        differences = self.words - other.words, other.words - self.words
        return all(any(word[0].isdigit() for word in words) for words in differences)

    def is_rewording_of(self, other: Proposal) -> bool:
        """Return whether one title only adds words to the other."""
        is_subset = self.words <= other.words or other.words <= self.words
        return is_subset and (self.scope, self.number) == (other.scope, other.number)


def has_proposal_marker(subject: str) -> bool:
    """Return whether `subject` has a marker such as `[DISCUSS]`."""
    return bool(_PROPOSAL_MARKER.search(subject))


def parse_proposal(title: str, lists: Sequence[str], podlings: Collection[str]) -> Proposal | None:
    """Return the proposal, or `None` if `title` is generic. Incubator mail may name `podlings`."""
    lower = _SERIES_LABEL.sub(" ", title).lower()
    numbers = {" ".join(groups) for groups in _PROPOSAL_NUMBER.findall(lower)}
    number = numbers.pop() if len(numbers) == 1 else None
    text = _PREAMBLE.sub(" ", _PROPOSAL_NUMBER.sub(" ", lower) if number else lower)
    is_a_release = is_release_vote(text)
    words = _extract_title_words(text, is_a_release)
    scope = set(get_list_products(lists))
    if not scope and INCUBATOR_LIST in lists:
        words = words if is_a_release or "graduat" in words else words - _INCUBATOR_ENTRY_WORDS
        named = [word for word in words if word in podlings]
        if len(named) == 1 and len(words) > 1:  # A bare name is a proposal to enter.
            scope = {(named[0], "")}
    scope = {pair for pair in scope if pair[0] in words} or scope
    words -= {name for pair in scope for name in pair}
    has_version = any("." in word for word in words) or not words.isdisjoint(_NUMBER.findall(text))
    if is_a_release and not has_version:
        words |= {"release"}
    if words <= _GENERIC_WORDS and not number:
        return None
    full_scope = frozenset(scope or ((word, "") for word in lists))
    origin = words & _extract_title_words(" ".join(_ORIGIN.findall(text)), is_a_release)
    is_unique = bool(number) or (is_a_release and has_version)
    return Proposal(full_scope, words, number, origin, is_unique)


@lru_cache(maxsize=256)  # most titles name no origin, so `text` is often empty
def _extract_title_words(text: str, is_a_release: bool) -> frozenset[str]:
    """Return the significant words of `text`, with verbs and versions normalized."""
    text = text.replace("c++", "cpp").replace("c#", "csharp")
    text = text if is_a_release else text.replace("#", "")  # "#2" counts only a release's attempts
    text = _VERB.sub(lambda verb: verb[1].replace("pp", "p"), text)
    raw_words = parse_series_key(text).words
    # The dot keeps "2.0 beta 1" apart from "1.0 beta 2".
    words = frozenset(f"{normalize_version(word)}." if "." in word else word for word in raw_words)
    return words - _GRADUATION_WORDS if "graduat" in words else words


type _Node = str | GroupedVote
"""A thread's id, or a vote."""


class TopicThread(NamedTuple):
    """The columns of `threads` that determine a thread's topic."""

    id: str
    date: datetime | None
    last: datetime | None
    person_id: str | None
    subject: str | None
    lists: tuple[str, ...]
    complete: bool


class _TopicStep(NamedTuple):
    """A vote, or a thread that starts outside any vote."""

    node: _Node
    proposal: Proposal
    date: datetime
    last: datetime
    person_id: str | None
    is_start: bool
    """False for replies that are detached from their thread or vote."""
    is_marked: bool
    """Whether it is a vote or its subject has a proposal marker."""

    @property
    def vote(self) -> GroupedVote | None:
        return self.node if isinstance(self.node, GroupedVote) else None


@define
class _Topic:
    """The steps of one proposal so far."""

    latest: _TopicStep
    proposal: Proposal
    """That of its first step whose title has more than a number."""
    last: datetime
    nodes: list[_Node] = Factory(list)
    people: set[str | None] = Factory(set)
    """The people who began its steps."""
    vote: GroupedVote | None = None
    """Its latest vote, ignoring detached replies."""
    is_marked: bool = False

    def add(self, step: _TopicStep) -> None:
        self.nodes.append(step.node)
        self.people.add(step.person_id)
        self.latest, self.last = step, max(self.last, step.last)
        self.proposal = self.proposal if self.proposal.words else step.proposal
        if step.vote and (step.is_start or step.vote.outcome or not self.vote):
            self.vote = step.vote
        self.is_marked |= step.is_marked


def find_thread_topics(
    threads: Callable[[], Iterable[TopicThread]], votes: list[GroupedVote]
) -> dict[str, str]:
    """Return the topic of each thread that may share one. `threads()` must be in time order."""
    pairs: list[tuple[_Node, _Node]] = [(vote, id) for vote in votes for id in vote.threads]
    replaced = find_replacement_votes(votes)
    for steps in _group_steps_by_key(threads, votes):
        for topic in _split_into_topics(steps, replaced):
            pairs += pairwise(topic.nodes)
    groups, earliest = find_components(pairs), dict[int, str]()
    ids = (thread.id for thread in threads() if thread.id in groups)
    return {id: earliest.setdefault(groups[id], id) for id in ids}


def _group_steps_by_key(
    threads: Callable[[], Iterable[TopicThread]], votes: list[GroupedVote]
) -> Iterator[list[_TopicStep]]:
    """Yield the steps of each key that a vote or a marked thread has, in time order."""
    podlings = {project for vote in votes for project, _ in get_list_products(vote.first.lists)}
    in_votes = {id for vote in votes for id in vote.threads}
    by_key: defaultdict[object, list[_TopicStep]] = defaultdict(list)
    called_in: dict[str, Proposal] = {}
    for vote in votes:
        first = vote.first
        if first.date and (proposal := parse_proposal(vote.title, first.lists, podlings)):
            times = first.date, vote.last or first.date
            step = _TopicStep(vote, proposal, *times, first.person_id, vote.is_opened, True)
            by_key[proposal.key].append(step)
            called_in.setdefault(first.thread, proposal)
    for is_marked in (True, False):  # Two passes keep the many other threads out of memory.
        for id, date, last, person_id, subject, lists, complete in threads():
            if (
                not (date and subject)
                or id in in_votes
                or has_proposal_marker(subject) != is_marked
            ):
                continue
            proposal = parse_proposal(extract_title(subject), lists, podlings)
            if proposal and id in called_in and proposal.is_rewording_of(called_in[id]):
                proposal = called_in[id]  # The vote was called in the discussion's thread.
            if proposal and (is_marked or proposal.key in by_key):
                step = _TopicStep(id, proposal, date, last or date, person_id, complete, is_marked)
                by_key[proposal.key].append(step)
    return (sorted(steps, key=lambda step: step.date) for steps in by_key.values())


def _split_into_topics(
    steps: list[_TopicStep], replaced: Mapping[GroupedVote, GroupedVote]
) -> list[_Topic]:
    """Split the `steps` of one key into topics. A step joins the latest topic that it continues."""
    topics: list[_Topic] = []
    for step in steps:
        recent = reversed(topics[-_MAX_COMPARED_TOPICS:])
        topic = next((item for item in recent if _is_continuation(item, step, replaced)), None)
        if topic is None:
            topics.append(topic := _Topic(step, step.proposal, step.last))
        topic.add(step)
    return [item for item in topics if item.is_marked]


def _is_continuation(
    topic: _Topic, step: _TopicStep, replaced: Mapping[GroupedVote, GroupedVote]
) -> bool:
    old, new = topic.proposal, step.proposal
    # An author may rename a numbered proposal, and two authors may take the same number.
    is_related = step.person_id in topic.people or old.is_similar_to(new)
    if old.is_incompatible_with(new) or not is_related:
        return False
    gap, is_unique = step.date - topic.last, old.is_unique or new.is_unique
    is_long_lived = is_unique and topic.is_marked and step.is_marked
    if gap > (_MAX_GAP_UNIQUE if is_long_lived else _MAX_GAP):
        return False
    if not step.is_start and gap <= _FOLLOW_UP_WINDOW:
        return True
    if topic.vote:
        is_replaced = step.vote is not None and replaced.get(topic.vote) is step.vote
        return is_replaced or _is_vote_follow_up(topic, topic.vote, step, is_unique)
    # Two discussions with a subject such as "Board report" are separate topics.
    is_resent = step.person_id in topic.people and gap <= _RESEND_WINDOW
    is_formalized = step.vote is not None or (step.is_marked and not topic.is_marked)
    return is_unique or is_resent or is_formalized


def _is_vote_follow_up(topic: _Topic, vote: GroupedVote, step: _TopicStep, is_unique: bool) -> bool:
    """Return whether `step` belongs to `topic`, whose latest vote is `vote`."""
    gap = step.date - topic.last
    is_pending = is_unique and vote.outcome != "passed"
    if step.vote is None:
        return gap <= _RESEND_WINDOW or (step.is_marked and (is_pending or vote.is_rejected))
    if is_unique:
        return is_pending or gap <= _FOLLOW_UP_WINDOW or _is_next_candidate(vote, step.vote)
    if step.vote.is_in_incubator and not vote.is_in_incubator:
        return gap <= _FOLLOW_UP_WINDOW
    return vote.is_rejected and topic.latest.vote is None  # A new discussion came in between.


def _is_next_candidate(vote: GroupedVote, later: GroupedVote) -> bool:
    """Return whether `later` is on a higher candidate, which can happen after `vote` passed."""
    number, other = (parse_series_key(v.title).candidate for v in (vote, later))
    return (other or 0) > (number or 1)
