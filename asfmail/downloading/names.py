"""The names of lists and projects. Each becomes a file's name and part of a query."""

from collections.abc import Iterable

from attrs import frozen

from asfmail.errors import BadArgumentError
from asfmail.utils.list_addresses import (
    APACHE_SUFFIX,
    INCUBATOR_HOST,
    canonicalize_list,
    is_apache_address,
    is_private_list,
)
from asfmail.utils.patterns import pattern

MAIL_DOMAINS = {
    "comdev.apache.org": "community.apache.org",
    "httpcomponents.apache.org": "hc.apache.org",
    "webservices.apache.org": "ws.apache.org",
    "whimsy.apache.org": "whimsical.apache.org",
}
"""Where the lists are of the committees whose id is not their mail domain."""

# None of them has a slash, a leading dot or a wildcard.
_LOCAL = r"[a-z0-9][\w.+-]{0,63}+"
_LABEL = r"[a-z0-9][a-z0-9-]{0,62}+"
# issues@spark.apache.org
_ADDRESS = pattern(rf"(?ai){_LOCAL}@{_LABEL}(?:\.{_LABEL}){{1,8}}+")
# spark   |   spark.apache.org
_PROJECT = pattern(rf"(?ai){_LABEL}(?:\.{_LABEL}){{0,8}}+")


@frozen
class Project:
    """A project, known by the domain of its lists."""

    domain: str
    named: tuple[str, ...] = ()
    """The lists that the caller wants, as `dev` or as an address. Empty means all."""

    @property
    def name(self) -> str:
        return self.domain.removesuffix(APACHE_SUFFIX)

    @property
    def domains(self) -> tuple[str, ...]:
        """Its own domain, and the one that it had if it was a podling.

        The Incubator has one domain, and only its own lists there, not those of early podlings.
        """
        if "." in self.name or self.domain == INCUBATOR_HOST:
            return (self.domain,)
        return self.domain, f"{self.name}.{INCUBATOR_HOST}"

    def addresses(self, name: str) -> list[str]:
        """Where the list `dev` may be. A full address stands for itself."""
        if "@" in name:
            return [name]
        early = [f"{self.name}-{name}@{INCUBATOR_HOST}"] if len(self.domains) > 1 else []
        return [f"{name}@{domain}" for domain in self.domains] + early

    def list_name(self, address: str) -> str | None:
        """`dev` for the project's dev list under any of its addresses; None for another's list."""
        name = canonicalize_list(address).partition("@")[0]
        return name if address in self.addresses(name) else None


def is_address(text: str) -> bool:
    return _ADDRESS.fullmatch(text) is not None


def target(name: str, lists: str | Iterable[str] | None) -> str | Project:
    """The list's address or the project that `download`'s arguments name, in lower case."""
    if isinstance(name, str) and is_address(name):
        if lists is not None:
            raise BadArgumentError(f"with lists, {name!r} must be a project's name, such as spark")
        return _public(name.lower())
    if not isinstance(name, str) or not _PROJECT.fullmatch(name):
        raise BadArgumentError(
            f"{name!r} is no project or list; write it like spark or issues@spark.apache.org"
        )
    domain = name.lower() if "." in name else name.lower() + APACHE_SUFFIX
    if domain.endswith(f".{INCUBATOR_HOST}"):
        domain = domain.removesuffix(f".{INCUBATOR_HOST}") + APACHE_SUFFIX
    domain = MAIL_DOMAINS.get(domain, domain)
    return Project(domain, () if lists is None else _named(lists, domain))


def _named(lists: str | Iterable[str], domain: str) -> tuple[str, ...]:
    names = [lists] if isinstance(lists, str) or not isinstance(lists, Iterable) else list(lists)
    if not names:
        raise BadArgumentError("lists must be None or name at least one list")
    for name in names:
        address = name if "@" in str(name) else f"{name}@{domain}"
        if not isinstance(name, str) or not is_address(address):
            raise BadArgumentError(
                f"{name!r} is no list; write it like dev or dev@spark.apache.org"
            )
        _public(address.lower())
    return tuple(dict.fromkeys(name.lower() for name in names))


def _public(address: str) -> str:
    if is_apache_address(address) and is_private_list(address):
        raise BadArgumentError(f"{address} is private, and a list must be public to be downloaded")
    return address
