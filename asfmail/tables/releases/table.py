"""The table `releases`, with the approval and the owning project of each release."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from asfmail.engine.context import BuildContext
from asfmail.engine.definitions import define_row_table
from asfmail.storage.redaction import IfStandard, Kept, Replaced
from asfmail.tables.releases.joining import (
    GroupedRelease,
    ReleaseVote,
    find_release_announcements,
    group_releases,
    iter_release_votes,
)
from asfmail.tables.releases.products import ProductResolver
from asfmail.tables.roster import RosterProject
from asfmail.tables.votes.grouping import GroupedVote, group_votes


class ReleaseApproval(NamedTuple):
    """The vote that decides on a release."""

    vote: GroupedVote | None = None
    """The last one, unless it failed or was cancelled."""
    is_final: bool = False
    """False for a podling's own vote, which the Incubator's must follow."""

    @property
    def has_passed(self) -> bool:
        return self.vote is not None and self.vote.outcome == "passed"

    @property
    def closed(self) -> datetime | None:
        return self.vote.closing.date if self.vote and self.vote.closing else None


def get_release_approval(
    release: GroupedRelease, roster: Mapping[str, RosterProject]
) -> ReleaseApproval:
    """Return the approval of `release` after the last vote that can change it."""
    announced = release.announcements[0].date if release.announcements else None
    approval, candidate, is_incubating = ReleaseApproval(), None, False
    for release_vote in release.votes:
        vote, first = release_vote.vote, release_vote.vote.first
        if approval.has_passed:
            is_released = announced and first.date and announced < first.date
            is_repeat = announced or not _is_later_candidate(release_vote, candidate)
            if is_released or (vote.outcome is None and is_repeat):
                continue  # This is a late reply that was not grouped with its vote.
        # A podling that graduates between two candidates drops the word from its subject.
        is_incubating = release_vote.subject.is_incubating or (is_incubating and not vote.is_opened)
        is_final = vote.is_in_incubator or not (is_incubating or vote.needs_incubator(roster))
        approval = ReleaseApproval(None if vote.is_rejected else vote, is_final)
        candidate = release_vote.subject.candidate
    return approval


def _is_later_candidate(later: ReleaseVote, candidate: int | None) -> bool:
    """Return whether `later` is on a candidate after `candidate`, so the version is unreleased."""
    return candidate is not None and (later.subject.candidate or 0) > candidate


class ReleaseOwnership:
    """Distinguishes a project's releases from third-party releases announced on its lists."""

    def __init__(
        self,
        products: ProductResolver,
        releases: list[GroupedRelease],
        votes: Iterable[GroupedVote],
    ) -> None:
        self._products = products
        self._voted_on = {release.product for release in releases if release.votes}
        self._voting = {product.project for product in self._voted_on}
        mails = (mail for vote in votes for mail in (vote.first, vote.closing, *vote.ballots))
        self._voters = {mail.voter for mail in mails if mail}

    def is_own(self, release: GroupedRelease) -> bool:
        if release.product.project is None:
            # Mail that names neither a list nor a product shows no other project.
            has_list = any(mail.lists for mail in release.announcements)
            return not (release.product.part or has_list) or not self._products.has_projects
        return not self._is_add_on(release)

    def _is_add_on(self, release: GroupedRelease) -> bool:
        """Return whether `release` is a third party's, with a name such as `Tide Notebook`.

        That holds if the project votes on releases in this archive but never on this product, no
        announcement calls it `Apache`, and no sender of one takes part in the project's votes.
        """
        product = release.product
        if self._products.is_known(product) or product in self._voted_on:
            return False
        mails = release.announcements
        is_official = any(
            mail.subject.has_apache_prefix or mail.sender in self._voters for mail in mails
        )
        return product.project in self._voting and not is_official


class ReleaseRow(NamedTuple):
    """A version of a product that was announced or whose vote passed, in time order."""

    name: Replaced[str | None]
    """The product as a subject names it, without `Apache`. Null if none does."""
    version: IfStandard[str]
    """In its longest spelling. It names a candidate only if that was published under the name."""
    date: Kept[datetime | None]
    """That of its first announcement, or else of its vote's result."""
    vote: Replaced[str | None]
    """The `id` of the last vote on it, unless that failed or was cancelled."""
    announcement: Replaced[str | None]
    """The `id` of its first announcement."""
    evidence: Kept[tuple[str, ...]]
    """`announcement`, and `vote` if one is known to have passed."""
    approved: Kept[datetime | None]
    """When the result of its last required vote was sent. A podling needs the Incubator's vote."""
    own: Kept[bool]
    """False for a release of a project other than the archive's. Sub-projects are own."""


def _build_rows(context: BuildContext) -> Iterator[ReleaseRow]:
    products, votes = ProductResolver(context), list(iter_release_votes(context))
    for vote, subject in votes:
        if vote.is_opened or vote.ballots or vote.closing:  # An isolated reply is not a vote.
            products.register_product(subject.name, vote.first.lists)
    releases = group_releases(find_release_announcements(context), votes, products)
    ownership = ReleaseOwnership(products, releases, context.get_cached(group_votes))
    for release in releases:
        approval = get_release_approval(release, products.roster)
        if release.announcements or (approval.has_passed and approval.is_final):
            yield _build_row(release, approval, ownership.is_own(release))


def _build_row(release: GroupedRelease, approval: ReleaseApproval, is_own: bool) -> ReleaseRow:
    first = release.announcements[0] if release.announcements else None
    subjects = [mail.subject for mail in release.announcements]
    subjects += [subject for _, subject in release.votes]
    version = max((subject.version for subject in subjects), key=lambda text: text.count("."))
    evidence = {"announcement": first, "vote": approval.has_passed}
    return ReleaseRow(
        name=next((subject.name for subject in subjects if subject.name), None),
        version=version + release.suffix,
        date=(first.date if first else None) or approval.closed,
        vote=approval.vote.first.id if approval.vote else None,
        announcement=first.id if first else None,
        evidence=tuple(name for name, is_present in evidence.items() if is_present),
        approved=approval.closed if approval.has_passed and approval.is_final else None,
        own=is_own,
    )


RELEASES = define_row_table(
    "releases", ReleaseRow, _build_rows, ReleaseRow.date, ReleaseRow.name, ReleaseRow.version
)
