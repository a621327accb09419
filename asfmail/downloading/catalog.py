"""Which lists a name stands for, and which months of them the archive has."""

from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches

from asfmail.downloading.client import Client
from asfmail.downloading.names import MAIL_DOMAINS, Project, is_address
from asfmail.downloading.ponymail import active_months, known_lists
from asfmail.downloading.problems import FailedRequestError
from asfmail.errors import AsfMailError, warn
from asfmail.utils.list_addresses import APACHE_SUFFIX, canonicalize_list, is_private_list

type Counts = dict[str, dict[str, int]]
"""By list and month, how many mails the archive lists."""


def find_lists(client: Client, target: str | Project, cached_lists: list[str]) -> Counts:
    """The counts of every list that is meant. A name that stands for none is an error."""
    if isinstance(target, str):
        return _named_list(client, [target])
    if not target.named:
        return _whole_project(client, target, cached_lists)
    counts: Counts = {}
    for name in target.named:
        counts |= _named_list(client, target.addresses(name))
    return counts


def _named_list(client: Client, addresses: list[str]) -> Counts:
    """The archive may file a podling's list under the address that it has after graduation."""
    graduated = sorted(set(map(canonicalize_list, addresses)) - set(addresses))
    for candidates in (addresses, graduated):
        if counts := _with_mail(client, list(filter(_is_usable, candidates))):
            return counts
    hint, domain = "", addresses[0].partition("@")[2]
    if domain in MAIL_DOMAINS:
        hint = f"; this project's lists are at {MAIL_DOMAINS[domain]}"
    else:
        with suppress(FailedRequestError):
            hint = _nearest(addresses[0], filter(_is_usable, known_lists(client)))
    raise AsfMailError(
        f"{addresses[0]}: the archive has no such list, or none of it is public{hint}"
    )


def _whole_project(client: Client, project: Project, cached_lists: list[str]) -> Counts:
    """Return the counts of the lists that the server names or the cache has, at both domains.

    A server may leave out lists without recent mail, which a podling's earlier lists are.
    """
    known = known_lists(client)
    own = [address for address in known if project.list_name(address)]
    for address in own:
        if not is_address(address):
            warn(f"{project.name}: passing over {address[:80]!r}, which is no list's address")
    own = list(filter(_is_usable, own))
    names = {"dev", *filter(None, map(project.list_name, [*own, *cached_lists]))}
    guessed = (f"{name}@{domain}" for name in names for domain in project.domains)
    counts = _with_mail(client, sorted(set(filter(_is_usable, {*own, *cached_lists, *guessed}))))
    if not counts:
        hint = _nearest(project.name, map(_project_name, filter(_is_usable, known)))
        raise AsfMailError(f"{project.name}: the archive has no public list of this project{hint}")
    if not own:
        warn(
            f"{project.name}: the server does not name this project's lists, so only "
            f"{' and '.join(counts)} is fetched; name any others with lists= or --lists"
        )
    return counts


def _with_mail(client: Client, addresses: list[str]) -> Counts:
    return {address: months for address in addresses if (months := active_months(client, address))}


def _is_usable(address: str) -> bool:
    return is_address(address) and not is_private_list(address)


def _project_name(address: str) -> str:
    return canonicalize_list(address).partition("@")[2].removesuffix(APACHE_SUFFIX)


def _nearest(name: str, known: Iterable[str]) -> str:
    """The end of an error message. The suffix that all names share does not count as likeness."""
    stems = {each.removesuffix(APACHE_SUFFIX): each for each in known if each != name}
    near = get_close_matches(name.removesuffix(APACHE_SUFFIX), stems)
    return f"; the nearest names are: {', '.join(stems[stem] for stem in near)}" if near else ""
