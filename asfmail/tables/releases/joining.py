"""Grouping of release announcements and release votes by product and version."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain
from typing import NamedTuple

from attrs import Factory, define

from asfmail.engine.context import BuildContext
from asfmail.engine.projection import MailIndex, PersonFields
from asfmail.engine.table import match_any
from asfmail.facts.mail import MailFact
from asfmail.facts.releases import ReleaseSubject, parse_release_subject
from asfmail.tables.releases.products import (
    Product,
    ProductResolver,
    normalize_product_name,
    normalize_version,
)
from asfmail.tables.votes.grouping import GroupedVote, group_votes
from asfmail.utils.patterns import pattern

# A fast prefilter that rejects most subjects before they are parsed.
_ANNOUNCEMENT_HINT = pattern(r"(?i)ann|release|available|\bout\b")
_MAX_ANNOUNCEMENT_DELAY = timedelta(days=30)
"""If the subjects are ambiguous, an announcement must follow its vote within this time."""


class ReleaseAnnouncement(NamedTuple):
    """A mail that announces one version."""

    id: str
    date: datetime | None
    lists: tuple[str, ...]
    sender: str
    subject: ReleaseSubject


class ReleaseVote(NamedTuple):
    """A vote on one version."""

    vote: GroupedVote
    subject: ReleaseSubject


def find_release_announcements(context: BuildContext) -> list[ReleaseAnnouncement]:
    """Return the announcements in time order."""
    indexed = []
    mail = MailIndex.position, MailFact.id, MailFact.date, MailIndex.lists, MailFact.subject
    who = MailFact.notice, MailFact.person, PersonFields.person_id
    mails = context.iter_unordered(MailFact, *mail, *who, where=match_any(MailFact.kind, "other"))
    for index, id, date, lists, subject, notice, person, person_id in mails:
        if not notice and _ANNOUNCEMENT_HINT.search(subject or ""):
            sender = person_id or person or id
            for parsed in parse_release_subject(subject):
                if parsed.is_announcement:
                    indexed.append((index, ReleaseAnnouncement(id, date, lists, sender, parsed)))
    return [item for _, item in sorted(indexed, key=lambda item: item[0])]


def iter_release_votes(context: BuildContext) -> Iterator[ReleaseVote]:
    """Yield the votes on releases in order of their start."""
    for vote in context.get_cached(group_votes):
        in_result = parse_release_subject(vote.closing.subject if vote.closing else None)
        for subject in list(parse_release_subject(vote.first.subject)) or in_result:
            yield ReleaseVote(vote, subject)


@define(eq=False)
class GroupedRelease:
    """The announcements and votes of one version of a product, which may be unreleased."""

    product: Product
    suffix: str = ""
    """Such as `-rc3`, for a candidate that was published under that name."""
    announcements: list[ReleaseAnnouncement] = Factory(list)
    votes: list[ReleaseVote] = Factory(list)


def group_releases(
    announcements: Iterable[ReleaseAnnouncement],
    votes: Iterable[ReleaseVote],
    products: ProductResolver,
) -> list[GroupedRelease]:
    """Return the releases. Both the announcements and the votes must be in time order."""
    versions: defaultdict[str, dict[Product, GroupedRelease]] = defaultdict(dict)

    def get_release(name: str | None, version: str, lists: tuple[str, ...]) -> GroupedRelease:
        product = products.resolve_product(name, lists)
        return versions[normalize_version(version)].setdefault(product, GroupedRelease(product))

    for vote in votes:
        subject = vote.subject
        get_release(subject.name, subject.version, vote.vote.first.lists).votes.append(vote)
    for mail in announcements:
        get_release(mail.subject.name, mail.subject.version, mail.lists).announcements.append(mail)
    grouped: list[GroupedRelease] = []
    for releases in versions.values():
        _merge_similar_names(list(releases.values()))
        grouped += chain.from_iterable(map(_split_candidates, releases.values()))
    return grouped


def _merge_similar_names(releases: list[GroupedRelease]) -> None:
    """Move announcements without a vote to the one of `releases` that has a similar name."""
    for release in releases:
        if release.announcements and not release.votes:
            matches = [voted for voted in releases if _is_announced_as(voted, release)]
            if len(matches) == 1:
                matches[0].announcements, release.announcements = release.announcements, []


def _is_announced_as(voted: GroupedRelease, announced: GroupedRelease) -> bool:
    """Return whether the vote's opener or closer announced it soon under a similar name."""
    if voted.announcements or not voted.votes:
        return False
    (vote, subject), mail = voted.votes[-1], announced.announcements[0]
    if voted.product.project == announced.product.project:
        names = voted.product.part, announced.product.part
    else:
        names = (
            normalize_product_name(subject.name) or "?",
            normalize_product_name(mail.subject.name) or "?",
        )
    return (
        (names[0] in names[1] or names[1] in names[0])
        and not vote.is_rejected
        and mail.sender in (vote.first.voter, (vote.closing or vote.first).voter)
        and _is_soon_after_vote(mail, vote)
    )


def _split_candidates(release: GroupedRelease) -> list[GroupedRelease]:
    """Return the candidates that were published under their own names, and then the release."""
    final = GroupedRelease(release.product)
    candidates: dict[int, GroupedRelease] = {}
    for mail in release.announcements:
        if (number := mail.subject.candidate) is None:
            final.announcements.append(mail)
        elif _is_published_candidate(mail, release.votes):
            candidate = GroupedRelease(release.product, mail.subject.suffix, [mail])
            candidates.setdefault(number, candidate)
    first = min(candidates, default=None)
    for vote in release.votes:
        number, suffix = vote.subject.candidate, vote.subject.suffix
        candidate = GroupedRelease(release.product, suffix)
        has_separator = suffix[:1] in ("-", ".")
        if number is not None and vote.subject.keeps_suffix:
            candidates.setdefault(number, candidate).votes.append(vote)
        elif first is None or number is None:
            final.votes.append(vote)
        elif number in candidates and not _starts_after_announcement(
            vote, candidates[number].announcements
        ):
            candidates[number].votes.append(vote)
        elif number > first and has_separator and not _is_final_vote(vote, release, final):
            # If 2.0.0-rc3 was published, a vote on 2.0.0-rc4 is also for a published candidate.
            candidates.setdefault(number, candidate).votes.append(vote)
        else:
            final.votes.append(vote)
    return [*candidates.values(), final]


def _is_published_candidate(mail: ReleaseAnnouncement, votes: list[ReleaseVote]) -> bool:
    """Return whether `mail` announces a candidate as a release rather than for testing."""
    results = [vote for vote, subject in votes if subject.candidate == mail.subject.candidate]
    if any(_is_before(vote.first.date, mail.date) and vote.outcome == "passed" for vote in results):
        return bool(mail.subject.suffix)
    is_rejected = bool(results) and results[-1].is_rejected
    is_pending = bool(results) and not _is_before(results[0].first.date, mail.date)
    is_unapproved = is_rejected or is_pending
    return bool(mail.subject.suffix) and mail.subject.has_released_keyword and not is_unapproved


def _is_final_vote(vote: ReleaseVote, release: GroupedRelease, final: GroupedRelease) -> bool:
    """Return whether `vote` is the last one and an announcement of `final` follows it."""
    is_last = vote is release.votes[-1]
    return is_last and any(_is_soon_after_vote(mail, vote.vote) for mail in final.announcements)


def _is_soon_after_vote(mail: ReleaseAnnouncement, vote: GroupedVote) -> bool:
    start, end = vote.first.date, (vote.closing or vote.first).date
    return bool(mail.date and start and end and start <= mail.date <= end + _MAX_ANNOUNCEMENT_DELAY)


def _starts_after_announcement(vote: ReleaseVote, announcements: list[ReleaseAnnouncement]) -> bool:
    return any(_is_before(mail.date, vote.vote.first.date) for mail in announcements)


def _is_before(one: datetime | None, other: datetime | None) -> bool:
    return bool(one and other and one < other)
