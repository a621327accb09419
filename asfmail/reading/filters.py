"""Which mail the caller wants."""

from collections.abc import Iterable
from datetime import datetime
from typing import get_args

from attrs import frozen

from asfmail.errors import AsfMailWarning, BadArgumentError
from asfmail.records import Kind
from asfmail.sources.periods import When, bounds
from asfmail.utils.list_addresses import canonicalize_list
from asfmail.utils.patterns import pattern

type Names = str | Iterable[str] | None
KINDS: tuple[Kind, ...] = get_args(Kind)

_LIST = pattern(r"[^\s@,]++(?:@[^\s@,]++)?")
_PROJECT = pattern(r"[A-Z][A-Z0-9_]*+")


@frozen(kw_only=True)
class Filters:
    """The conditions that a mail must meet. `None` asks for nothing."""

    kinds: frozenset[str] | None = None
    since: datetime | None = None
    until: datetime | None = None
    lists: frozenset[str] | None = None
    """In lower case: whole addresses, or their parts before the `@`."""
    projects: frozenset[str] | None = None
    """In upper case. With them, `kinds` holds at most `jira`."""

    @property
    def keeps_all(self) -> bool:
        return self == Filters()

    @property
    def has_period(self) -> bool:
        return bool(self.since or self.until)

    def allows_date(self, date: datetime | None) -> bool:
        """Whether a date is in the period. The lack of one rules nothing out yet."""
        return not date or not (
            (self.since and date < self.since) or (self.until and date > self.until)
        )

    def allows_list(self, address: str | None) -> bool:
        """Whether a list is wanted, under this address or another one that it has had."""
        if self.lists is None:
            return True
        address = (address or "").lower()
        canonical = canonicalize_list(address)
        names = canonical, canonical.partition("@")[0], address.partition("@")[0]
        return any(canonicalize_list(wanted) in names for wanted in self.lists)

    def allows_content(self, kind: str, key: str | None) -> bool:
        """Whether a mail's kind is wanted, and the project of its JIRA key."""
        if self.kinds is not None and kind not in self.kinds:
            return False
        return self.projects is None or (key or "").rpartition("-")[0] in self.projects


def make_filters(
    kinds: Names, since: When | None, until: When | None, lists: Names, projects: Names
) -> Filters:
    """The filters for `read`'s arguments, which it checks."""
    wanted, first_last = _names("kinds", kinds), bounds(since, until)
    for kind in wanted or ():
        if kind not in KINDS:
            raise BadArgumentError(f"{kind!r} is no kind; the kinds are {', '.join(KINDS)}")
    addresses, keys = _names("lists", lists), _names("projects", projects)
    for address in addresses or ():
        if not _LIST.fullmatch(address):
            raise BadArgumentError(f"{address!r} is no list; write dev or dev@spark.apache.org")
    for key in keys or ():
        if not _PROJECT.fullmatch(key.upper()):
            raise BadArgumentError(f"{key!r} is no JIRA project; write HDFS for HDFS-123")
    if keys is not None:
        wanted = frozenset(KINDS if wanted is None else wanted) & {"jira"}
    return Filters(
        kinds=wanted,
        since=first_last[0],
        until=first_last[1],
        lists=addresses and frozenset(map(str.lower, addresses)),
        projects=keys and frozenset(map(str.upper, keys)),
    )


def left_out_undated(place: str) -> AsfMailWarning:
    return AsfMailWarning(f"{place}: mail without a date is left out of the period")


def _names(option: str, given: Names) -> frozenset[str] | None:
    if given is None:
        return None
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(name, str) for name in names):
        raise BadArgumentError(f"{option} takes a name or several, not {given!r}")
    return frozenset(names)
