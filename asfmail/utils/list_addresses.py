"""Classification and normalization of ASF list addresses, and URLs on lists.apache.org."""

from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote

from asfmail.utils.patterns import pattern

APACHE_SUFFIX = ".apache.org"
INCUBATOR_HOST = "incubator.apache.org"
SHARED_HOSTS = frozenset({"apache.org", INCUBATOR_HOST})  # their lists belong to no single project
# dev@tide.apache.org
_APACHE_LIST = pattern(r"[A-Za-z0-9_-]{1,64}+@(?:[A-Za-z0-9-]{1,63}\.){0,3}apache\.org")
# GitHub's own notifications have a List-Id, although they go to one subscriber.
# private@tide.apache.org   |   tide-ppmc@incubator.apache.org   |   board@apache.org
_PRIVATE_LIST = pattern(
    r"""(?ix) (?: [^@-]*+ - )* (?: private | p?pmc | security | committers ) (?: - archive )? @
    | (?: private | security (?! - (?: dev | discuss ) @ ) ) - [^@]++ @
    | (?: conduct | vp ) @ | [^@]++ @ [^@]*? \b github\.com \Z
    | (?: board | members | operations | root | secretary | treasurer | president | chairman | chair
        | officers | fundraising | trademarks | press | marketing | ea | pmcs | pmc-chairs
        | legal-internal | infra | infrastructure | vp ) (?! - (?: dev | issues ) @ )
      (?: - [^@]++ )? @ apache\.org \Z
    | users @ infra\.apache\.org \Z"""
)
# dev@tide.apache.org   |   legal-discuss@apache.org; not ann@apache.org or ann@people.apache.org
_RECIPIENT_LIST = pattern(
    r"""(?ix) [\w-]++ @ (?! people\. | minotaur\. | locus\. ) (?: [a-z0-9-]++ \. ){1,3}? apache\.org
    | (?: announce | builds | [\w-]+ - (?: dev | discuss | issues ) ) @ apache\.org"""
)
# dev-subscribe@tide.apache.org, which only the list's robot or its moderators read
_COMMAND_ADDRESS = pattern(
    r"(?i)[^@]*?-(?:(?:un)?subscribe|help|owner|accept|reject|moderate|allow|get|digest|sc|uc)\b"
)


def is_apache_address(address: str) -> bool:
    """Return whether `address` is at apache.org or at one of its subdomains."""
    return address.lower().endswith((APACHE_SUFFIX, "@apache.org"))


def is_private_list(address: str) -> bool:
    """Return whether the list name in `address` indicates a non-public archive.

    The server is not queried, because one misfiled mail makes it report a list as public.
    """
    return _PRIVATE_LIST.match(address) is not None


@lru_cache(maxsize=1024)
def is_public_apache_list(address: str) -> bool:
    """Return whether a recipient's `address` is that of a public ASF list."""
    is_list = _RECIPIENT_LIST.fullmatch(address) and not _COMMAND_ADDRESS.match(address)
    return bool(is_list) and not is_private_list(address)


@lru_cache(maxsize=1024)
def canonicalize_list(address: str) -> str:
    """Return the one address that stands for a list, whichever of its addresses is given.

    A podling's list keeps its identity when the project graduates, so both
    `dev@tide.incubator.apache.org` and the early form `tide-dev@incubator.apache.org` give
    `dev@tide.apache.org`. The Incubator's own lists, such as `general`, have no hyphen. Any other
    text is returned as it is.

    The result is a key for comparing lists. No list need ever have had that address.
    """
    name, _, domain = address.lower().partition("@")
    if domain != INCUBATOR_HOST:
        return get_archived_list_address(address)
    words = name.split("-")  # tide-dev | tide-db-dev | tide-users-de, which ends in a language
    length = 2 if len(words) > 2 and len(words[-1]) == 2 else 1
    podling, name = "-".join(words[:-length]), "-".join(words[-length:])
    return f"{name}@{podling}{APACHE_SUFFIX}" if name and podling else address


def split_list_address(address: str) -> tuple[str, str]:
    """Return the canonical name prefix and host: `tide` and `x.org` for `tide-dev@x.org`."""
    name, _, host = canonicalize_list(address).lower().partition("@")
    return name.rpartition("-")[0], host


def get_archived_list_address(address: str) -> str:
    """Return the address under which lists.apache.org files a list's mail.

    It files `dev@tide.incubator.apache.org` under `dev@tide.apache.org`. Any other address is
    returned as it is, including the early form `tide-dev@incubator.apache.org`.
    """
    name, _, domain = address.lower().partition("@")
    podling = domain.removesuffix(f".{INCUBATOR_HOST}")
    return f"{name}@{podling}{APACHE_SUFFIX}" if name and podling not in ("", domain) else address


def find_apache_list(lists: Iterable[str]) -> str | None:
    """Return the first ASF list in `lists`, as lists.apache.org files it."""
    return next(map(get_archived_list_address, filter(_APACHE_LIST.fullmatch, lists)), None)


def build_mail_url(message_id: str | None, lists: Iterable[str]) -> str | None:
    """Return the URL of a mail on lists.apache.org."""
    if not (message_id and (query := _build_list_query(tuple(lists)))):
        return None
    return f"https://lists.apache.org/thread/{_quote_in_brackets(message_id)}?{query}"


@lru_cache(maxsize=1024)
def _build_list_query(lists: tuple[str, ...]) -> str | None:
    address = find_apache_list(lists)
    return address and _quote_in_brackets(address.replace("@", "."))


def _quote_in_brackets(name: str) -> str:
    local_part, at, domain = name.strip("<>").rpartition("@")
    # `quote` returns a text without reserved characters at once, and otherwise maps each byte.
    return f"%3C{quote(local_part, safe='')}{at and '%40'}{quote(domain, safe='')}%3E"
