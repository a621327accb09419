"""The statistics of each identity, and the keys by which identities and names are matched."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import define, field

from asfmail.engine.context import BuildContext
from asfmail.engine.disjoint_set import find_components
from asfmail.engine.groups import GroupCount
from asfmail.facts.code_hosts import PullAuthorFact
from asfmail.facts.commits import CommitFact
from asfmail.facts.identities import (
    COMMITTER_SERVICES,
    Identity,
    is_personal_address,
    is_role_address,
    parse_committer_id,
    parse_github_login,
)
from asfmail.facts.mail import MailFact
from asfmail.facts.names import get_name_variants, normalize_full_name, strip_initials

_MAX_NAMES_PER_ADDRESS = 2
"""The unrelated names of one person, such as a married name or one in a second language."""


@define
class IdentityStatistics:
    """The counts and dates of an identity. Empty if only a pull request's commit list has it."""

    mails: int = 0
    commits: int = 0
    first: datetime | None = None
    last: datetime | None = None
    list_commands: list[str] = field(factory=list)

    def add_dates(self, tally: GroupCount) -> None:
        self.first = min(filter(None, (self.first, tally.first)), default=None)
        self.last = max(filter(None, (self.last, tally.last)), default=None)


class PullAuthor(NamedTuple):
    """The identities of a pull request's opener, and of an author of its commits."""

    opener: str
    author: str
    is_sole: bool


def collect_identity_statistics(
    context: BuildContext,
) -> tuple[dict[str, IdentityStatistics], set[PullAuthor]]:
    statistics: dict[str, IdentityStatistics] = defaultdict(IdentityStatistics)
    mail_counts = context.count_groups(MailFact, MailFact.identity, MailFact.list_command)
    for tally, identity, command in mail_counts:
        if identity:
            statistics[identity].mails += tally.row_count
            statistics[identity].add_dates(tally)
            if command:
                statistics[identity].list_commands.append(command)
    for tally, identity in context.count_groups(CommitFact, CommitFact.identity):
        if identity:
            statistics[identity].commits += tally.row_count
            statistics[identity].add_dates(tally)
    pulls = set()
    fields = MailFact.identity, PullAuthorFact.author, PullAuthorFact.is_sole
    for opener, author, is_sole in context.iter_unordered(PullAuthorFact, *fields):
        if opener:
            pulls.add(PullAuthor(opener, author, is_sole))
            statistics.setdefault(author, IdentityStatistics())
    return dict(statistics), pulls


class MatchKeys(NamedTuple):
    """The keys of an identity. A key is `None` if it is absent or not unique to one person."""

    identity: Identity
    name: str | None
    address: str | None
    github: str | None
    committer: str | None


def build_match_keys(
    identities: Sequence[Identity], shared_addresses: Iterable[str]
) -> list[MatchKeys]:
    """Return each identity's keys. `shared_addresses` are known to belong to several people."""
    names = _normalize_full_names([identity.name for identity in identities])
    names_by_address = defaultdict(set)
    for identity, name in zip(identities, names, strict=True):
        names_by_address[identity.address].add(name)
    full_names = ((address, used_by - {None}) for address, used_by in names_by_address.items())
    confirmed = {
        full.pop()
        for address, full in full_names
        if len(full) == 1 and is_personal_address(address)
    }
    personal = {
        address
        for address, used_by in names_by_address.items()
        if is_personal_address(address) and not _is_shared_address(address, used_by, confirmed)
    }.difference(shared_addresses)
    addresses = (item.address if item.address in personal else None for item in identities)
    return list(map(_build_identity_keys, identities, names, addresses, strict=True))


def _normalize_full_names(printed: list[str]) -> list[str | None]:
    """Return each full name. `YANG Li` gives `li yang`, unless `printed` also has `Yang Li`."""
    names = [normalize_full_name(text) for text in printed]
    in_order = [
        normalize_full_name(text.lower()) if text[:3].isupper() else name
        for text, name in zip(printed, names, strict=True)
    ]
    known = {name for name, key in zip(names, in_order, strict=True) if name and name == key}
    return [key if key in known else name for name, key in zip(names, in_order, strict=True)]


def get_name_keys(name: str) -> set[str]:
    """Return the keys by which the full name `name` is compared. A single word has none."""
    if len(name) > 1 and name.isalpha() and name.lower() == name.upper():
        return {name}  # Chinese and Korean write a full name as one word.
    return set(map(strip_initials, get_name_variants(name)))


def get_long_words(name: str) -> list[str]:
    """Return the words of `name` that are not initials."""
    return [word for word in name.split() if len(word) > 1]


def has_same_initial_and_surname(words: Sequence[str], other: Sequence[str]) -> bool:
    return (words[0][:1], words[-1]) == (other[0][:1], other[-1])


def build_inverted_index(keys_by_item: Iterable[Iterable[str | None]]) -> dict[str, list[int]]:
    """Return the indices of the items that have each non-empty key."""
    indices = defaultdict(list)
    for index, keys in enumerate(keys_by_item):
        for key in dict.fromkeys(filter(None, keys)):
            indices[key].append(index)
    return dict(indices)


def _build_identity_keys(identity: Identity, name: str | None, address: str | None) -> MatchKeys:
    is_github = identity.service == "github"
    github = identity.login if is_github else address and parse_github_login(address)
    committer = identity.login if identity.service in COMMITTER_SERVICES else None
    committer = committer or (address and parse_committer_id(address))
    return MatchKeys(identity, name, address, github or None, committer or None)


def _is_shared_address(address: str, names: set[str | None], confirmed: set[str | None]) -> bool:
    """Return whether `address` is used with too many full names that have no word in common.

    Two are too many if both are `confirmed`, that is, each is the only name of another address.
    """
    if len(names) < 2:
        return False
    limit = 1 if is_role_address(address) else _MAX_NAMES_PER_ADDRESS
    return _count_unrelated_names(names) > limit or _count_unrelated_names(names & confirmed) > 1


def _count_unrelated_names(names: Iterable[str | None]) -> int:
    """Return the number of groups that `names` form when those with a common word are joined."""
    word_lists = (get_long_words(name) for name in names if name and name.isascii())
    components = find_components((word, words[0]) for words in word_lists for word in words)
    return len(set(components.values()))
