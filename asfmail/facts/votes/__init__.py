"""Extraction of one mail's part in a vote: its call, ballot or outcome."""

from typing import NamedTuple

from asfmail.facts.votes.ballots import (
    Ballot,
    parse_ballot,
    parse_platform_ballot,
    parse_quoted_ballot,
    strip_agreement,
)
from asfmail.facts.votes.outcomes import detect_stage, has_blank_form, is_vote_call, parse_outcome
from asfmail.facts.votes.subjects import extract_topic, parse_vote_subject
from asfmail.facts.votes.tallies import VoteCounts, VoteTally, parse_counts, parse_tally
from asfmail.records import OtherMail

UNDER_REMARK, IN_QUOTATION = "under_remark", "in_quotation"
_MAX_TEXT_LENGTH = 50_000


class VoteFact(NamedTuple):
    """A person's mail whose subject names a vote or its end."""

    topic: str
    """The subject's significant words, sorted."""
    names_vote: bool
    """False for a bare `[RESULT]` or `[CANCELLED]`."""
    role: str
    """By the subject: `call`, `reply`, `result` or `result_reply`."""
    calls: bool
    """The text asks people to vote; in a reply, with a fresh form."""
    casts: bool
    """Whether the mail contains a ballot, or may contain one."""
    value: int | None
    """`None` with `casts` if the mail casts different votes, or exceeds `_MAX_TEXT_LENGTH`."""
    binding: bool | None
    doubt: str | None
    """`UNDER_REMARK` or `IN_QUOTATION`: it is a ballot only if the quoted mail is the call."""
    outcome: str | None
    is_plain: bool
    """The outcome is unmistakably the vote's, whoever states it."""
    plus_one: int | None
    """The total that comes with the outcome. Release 0.2.0 also put a lone binding count here."""
    binding_plus_one: int | None
    """The binding count that comes with the outcome."""
    binding_voters: str | None
    """The names or ids that its tally shows as binding, one on each line."""
    non_binding_voters: str | None
    """The names or ids that its tally shows as not binding, one on each line."""
    stage: str | None
    """`PODLING` or `INCUBATOR`, if the mail shows which of a podling's two votes it is in."""

    @property
    def has_count(self) -> bool:
        return self.plus_one is not None or self.binding_plus_one is not None

    @property
    def lacks_tally(self) -> bool:
        """Whether it is from release 0.2.0, which kept neither the tally nor the stage."""
        return self.binding_voters is None


def extract_votes(record: OtherMail, text: str) -> tuple[VoteFact, ...]:
    """Return at most one fact for `record`. `text` is the sender's unquoted text."""
    subject = parse_vote_subject(record.mail.subject or "")
    if subject is None or record.notice:
        return ()
    text, is_truncated = text[:_MAX_TEXT_LENGTH], len(text) > _MAX_TEXT_LENGTH
    topic = extract_topic(subject.title)
    if subject.is_result:
        role, calls = "result_reply" if subject.is_reply else "result", False
    elif subject.is_reply:
        role, calls = "reply", has_blank_form(text)
    else:
        role, calls = "call", is_vote_call(text)
    # A podling's second call says that the first vote passed.
    stated = None if calls else parse_outcome(text, topic, is_result=subject.is_result)
    outcome = subject.outcome or (stated.outcome if stated else None)
    is_plain = subject.is_result or bool(stated and stated.is_plain)
    tally, counts = VoteTally(), VoteCounts()
    if outcome or subject.is_result:
        tally = parse_tally(text)
        counts = parse_counts(text, tally)
    if not subject.is_result and (platform := parse_platform_ballot(record.mail)):
        ballot: Ballot | None = Ballot(platform.value, platform.binding, is_explicit=True)
    else:
        opens = calls or (role == "call" and not record.is_reply)
        ballot = parse_ballot(text, topic, opens=opens, closes=is_plain or counts != VoteCounts())
    doubt = None
    if role == "reply" and not (calls or outcome or (ballot and ballot.is_explicit)):
        ballot, doubt = _check_quotations(ballot, text, record.mail.body[:_MAX_TEXT_LENGTH], topic)
    fact = VoteFact(
        topic=topic,
        names_vote=subject.names_vote,
        role=role,
        calls=calls,
        casts=ballot is not None or (is_truncated and role == "reply"),
        value=ballot.value if ballot else None,
        binding=ballot.binding if ballot else None,
        doubt=doubt,
        outcome=outcome,
        is_plain=is_plain,
        plus_one=counts.total,
        binding_plus_one=counts.binding,
        binding_voters="\n".join(v.name for v in tally.voters if v.binding),
        non_binding_voters="\n".join(v.name for v in tally.voters if v.binding is False),
        stage=detect_stage(record.mail, text, calls=calls) if calls or outcome else None,
    )
    return (fact,)


def _check_quotations(
    ballot: Ballot | None, text: str, body: str, topic: str
) -> tuple[Ballot | None, str | None]:
    """Return a reply's ballot and `VoteFact.doubt`, given the `ballot` in its unquoted text."""
    if ballot is None:
        quoted = parse_quoted_ballot(body, topic)
        return quoted, IN_QUOTATION if quoted else None
    rest = strip_agreement(text, body)
    other = ballot if rest == text else parse_ballot(rest, topic)
    return (other, None) if other else (ballot, UNDER_REMARK)
