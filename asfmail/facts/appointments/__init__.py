"""Extraction of the new committers, PMC members and chairs that one mail announces."""

from collections.abc import Iterator
from typing import NamedTuple

from asfmail.facts.appointments import statements
from asfmail.facts.appointments.skeletons import (
    Role,
    Skeleton,
    build_skeleton,
    normalize_text,
    split_sentences,
)
from asfmail.facts.appointments.statements import Statement
from asfmail.facts.names import fold_text
from asfmail.facts.votes import VoteFact
from asfmail.facts.votes.subjects import parse_vote_subject
from asfmail.parsers.common.subjects import read_prefixes
from asfmail.records import OtherMail
from asfmail.utils.patterns import pattern

_MAX_TEXT_LENGTH = 6000
_RANKS = ("committer", "pmc", "chair")
# Prefilters that reject most mail: a keyword for a role, and then a keyword for a change.
_ROLE_HINTS = ("committer", "commiter", "pmc", "chair", "vice president", "management committee")
_ACCESS_HINTS = ("commit access", "commit rights", "commit privileges", "commit bit")
_CHANGE_HINT = pattern(
    r"new|welcom|accept|add|elect|vot|appoint|promot|join|becom|now|grant|made|named|agreed|over as"
)
# The subject of a mail that only discusses appointments, or repeats old ones.
_NON_NEWS_SUBJECT = pattern(
    r"""(?ix) \b (?: discuss\w*+ | propos\w++ | nominat\w++ | draft | report | minutes | template
    | newsletter | digest | weekly | monthly | resolution ) \b | \?"""
)
# The subject of an announcement other than a release. Under any other subject, the
# sentence itself must match `_ANNOUNCES`.
_NEWS_SUBJECT = pattern(r"(?i)(?!.*\d\.\d).*?(?:welcom|announc|\b(?:ann|news|result|vote)\b)")
# apache tide welcomes, in a skeleton
_SPEAKER = pattern(r"\bapache\ (\w++)\ (?:welcomes|announces|has|community|team|project)\b")
# I am glad to announce that   |   R has voted   |   accepted our invitation
_ANNOUNCES = pattern(r"welcom|announc|pleased|invit|have\ N|\bR\ (?:\w++\ )?(?:has|have|voted)\b")
# Only the board appoints a chair.
_AWAITS_BOARD = pattern(
    r"""(?ix) \b board \s++ (?: must | will | still | needs | has\s++(?:yet\s++)?to | approves )
    | \b (?: pending | subject\s++to | next | upcoming ) \s++ (?: \w++\s++ ){0,3}? board"""
)
_PROPOSAL = pattern(
    r"(?i)\bpropos(?:e|ing)\b|\bnominat(?:e|ing)\b|please\s++vote|\bmy\s++\+1|\[\s?\]|you\s++think"
)
# Thank you for inviting me   |   I am the new committer
_SELF_INTRODUCTION = pattern(
    r"""(?ix) \b (?: introduce\ myself | my\ name\ is | (?: inviting | electing | welcoming ) \ me
    | i (?: \ am | ['\u2019]m ) \ (?: a | the | your ) \ new ) \b"""
)
_CONGRATULATION = pattern(r"(?i)(?<!are\ |is\ )welcom|congrat|accepted|deserve|announc|\[ann\]")
_ACCEPTED = pattern(r"(?i)\b(?:accepted|agreed|accepting|said\s++yes|welcom\w++|congrat\w++)\b")
_NOT_ACCEPTED = pattern(r"(?i)\bdeclined|(?:\bnot|n't|\byet\ to)\s++(?:yet\s++)?accept")
# [ANNOUNCE]   |   ANNOUNCE:   |   [ANNOUNCE] -
_TAGS = pattern(
    r"(?i)\A(?:\s*+(?:\[[^\[\]]{0,60}+\]:?|announce:|(?-i:ANN):))*+(?:\ *+[-\u2013]\ )?"
)
# New committer (Ann Lee)
_BRACKETED_NAME = pattern(r"(?i)(?<=committer|member|chair)\ \(([^()]{1,60}+)\)\W*+\Z")


class AppointmentFact(NamedTuple):
    """A person whom a mail announces in a new role."""

    name: str
    """As printed. It may be only a first name."""
    role: str
    """`committer`, `pmc` or `chair`."""
    projects: tuple[str, ...]
    """The projects that the announcement names, without `Apache`."""


def extract_appointments(
    record: OtherMail, text: str, votes: tuple[VoteFact, ...]
) -> tuple[AppointmentFact, ...]:
    """Return the appointments that `record` announces.

    `text` is the sender's unquoted text, and `votes` are the mail's vote facts. Replies and
    forwards are skipped, except for a reply which states that a vote passed.
    """
    subject, text = (record.mail.subject or "")[:500], text[:_MAX_TEXT_LENGTH]
    has_passed = any(vote.outcome == "passed" for vote in votes)
    if record.notice or (votes and not has_passed):
        return ()
    prefixes = {kind for kind, _ in read_prefixes(subject)} - {"tag"}
    if (prefixes and not votes) or not _has_keywords(f"{subject} {text}".lower()):
        return ()
    if (not votes and _NON_NEWS_SUBJECT.search(subject)) or _NOT_ACCEPTED.search(text):
        return ()
    return tuple(dict.fromkeys(_iter_appointments(subject, text, has_passed)))


def _has_keywords(text: str) -> bool:
    has_role = any(hint in text for hint in _ROLE_HINTS + _ACCESS_HINTS)
    return has_role and bool(_CHANGE_HINT.search(text))


def _iter_appointments(subject: str, text: str, has_passed: bool) -> Iterator[AppointmentFact]:
    vote = parse_vote_subject(subject) if has_passed else None
    title = _parse_title(vote.title if vote else subject)
    heading = statements.parse_heading(title)
    in_title = list(statements.parse_motion(title) if vote else statements.parse_subject(title))
    sentences = list(map(build_skeleton, split_sentences(text)))
    in_text = [s for item in sentences for s in statements.parse_sentence(item, bool(heading))]
    if not (in_title or heading or _NEWS_SUBJECT.match(subject)):
        in_text = [s for s in in_text if " " in s.name and _ANNOUNCES.search(s.source.text)]
    is_stated = any(s.role for s in in_text)
    if not (vote or is_stated) and (_PROPOSAL.search(text) or _SELF_INTRODUCTION.search(text)):
        return
    if not (vote or in_text or not text.strip() or _CONGRATULATION.search(f"{subject} {text}")):
        in_title = [s for s in in_title if _starts_sentence(s.name, sentences)]
    if not (in_title or _ACCEPTED.search(text)):
        in_text = [s for s in in_text if not s.needs_answer]
    if in_title or is_stated:  # A bare "Welcome, Ann" then adds nobody.
        in_text = [s for s in in_text if s.role]
    context = next(filter(None, map(_get_projects, [title, *(s.source for s in in_text)])), ())
    for statement in _merge_statements(in_title, in_text):
        in_role = statement.role.projects if statement.role else ()
        projects = tuple(dict.fromkeys((*_get_projects(statement.source), *in_role, *context)))
        for role in _get_roles(statement, heading):
            if role != "chair" or not (vote or _AWAITS_BOARD.search(text)):
                yield AppointmentFact(statement.name, role, projects)


def _merge_statements(in_title: list[Statement], in_text: list[Statement]) -> list[Statement]:
    """Return the statements of the subject and of the text, with one name for each person."""
    names = {s.name for s in (*in_title, *in_text)}
    in_title = [s._replace(name=_expand_name(s.name, names)) for s in in_title]
    in_text = [s._replace(name=_expand_name(s.name, names)) for s in in_text]
    in_text = [s for s in in_text if not _is_earlier_role(s, in_title)]
    # If the subject names several people, the text determines who has which role.
    text_names = {s.name for s in in_text} if len(in_title) > 1 else set()
    return [*in_text, *(s for s in in_title if s.name not in text_names)]


def _is_earlier_role(statement: Statement, in_title: list[Statement]) -> bool:
    """Return whether `statement` has a lower role than `in_title` gives the same person."""
    roles = [s.role for s in in_title if s.role and s.name == statement.name]
    if not (roles and statement.role):
        return False
    return max(map(_RANKS.index, statement.role.roles)) < min(map(_RANKS.index, roles[0].roles))


def _starts_sentence(name: str, sentences: list[Skeleton]) -> bool:
    """Return whether a sentence has `name` as its subject, as in `Ann has written the docs`."""
    subjects = (sentence.parts[0] for sentence in sentences if sentence.text.startswith("P has "))
    return any(subject in (name, name.split()[0]) for subject in subjects)


def _parse_title(subject: str) -> Skeleton:
    subject = _BRACKETED_NAME.sub(r": \1", _TAGS.sub("", subject))
    return build_skeleton(normalize_text(subject).removeprefix("Re: "))


def _get_roles(statement: Statement, heading: Role | None) -> tuple[str, ...]:
    """Return the roles of `statement`, or else the only role of `heading`: two are ambiguous."""
    if statement.role:
        return statement.role.roles
    return heading.roles if heading and len(heading.roles) == 1 else ()


def _get_projects(skeleton: Skeleton) -> tuple[str, ...]:
    roles = (part for part in skeleton.parts.values() if isinstance(part, Role))
    return (*(name for role in roles for name in role.projects), *_SPEAKER.findall(skeleton.text))


def _expand_name(name: str, names: set[str]) -> str:
    """Return the only entry of `names` that has all the words of `name` and more, else `name`."""
    words = set(fold_text(name).split())
    longer = {other for other in names if words < set(fold_text(other).split())}
    return longer.pop() if len(longer) == 1 else name
