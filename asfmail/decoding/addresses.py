"""Senders, recipients and the address of the list."""

import functools
from collections.abc import Mapping
from email.utils import getaddresses

from asfmail.decoding.mime import decode_words
from asfmail.records import Address
from asfmail.utils.list_addresses import APACHE_SUFFIX
from asfmail.utils.patterns import pattern

# ann@example.org   |   ann@example.org (Ann Lee)
_BARE_ADDRESS = pattern(r'(?P<address>[^\s@"(),<>]++@[^\s"(),<>]++)(?:\s*+\((?P<name>.*)\))?')
# Pipermail:  ann at example.org   |   ann at example.org (Ann Lee)
_SPELLED_ADDRESS = pattern(
    r"(?P<user>[\w.+=%'-]++) at (?P<domain>[\w-]++(?:\.[\w-]++)++)(?:\s*+\((?P<name>.*)\))?"
)
# Ann Lee ann@example.org   |   ann@example.org Ann Lee
# Not "ann@example.org via dev", which is a relay's name for her.
_ADDRESS = r"(?P<address>[\w.+=%'-]++@[\w-]++(?:\.[\w-]++)++)"
_NAME_BESIDE = pattern(
    rf"{_ADDRESS}\s++(?!via\s|\()(?P<name>[^@]++)|(?P<name>(?:[^@\s]++\s++)++){_ADDRESS}"
)
# 'Ann Lee' via Tide Users   |   Ann Lee via Web Relay
_VIA = pattern(r"(?:'(?P<quoted>.{1,200}?)'|(?P<plain>.{1,200}?)) via \S")
_QUOTED = pattern(r'"((?:[^"\\]|\\.)*+)"')
_ESCAPED = pattern(r"\\(.)")

_LIST_HEADERS = (
    ("list-post", pattern(r"<mailto:(?P<name>[^\s@<>]++)@(?P<domain>[^\s<>?]++)")),
    ("list-id", pattern(r"<(?P<name>[^\s.@<>]++)[.@](?P<domain>[^\s<>]++)>")),
    ("mailing-list", pattern(r"^contact\s++(?P<name>[^\s@]+)-help@(?P<domain>[^\s;]++)")),
    ("delivered-to", pattern(r"^mailing list\s++(?P<name>[^\s@]++)@(?P<domain>\S++)")),
)


@functools.lru_cache(maxsize=256)
def parse_sender(text: str) -> Address | None:
    """One decoded name and address.

    ASF's relays do not quote `Wu, Kan (JIRA)`, and archives mask or drop the address, so no
    RFC 5322 parser reads these.
    """
    name, bracket, address = text.rpartition("<")
    if bracket:
        address, _, after = address.partition(">")
        if not name.strip():
            after = after.strip()
            name = after[1:-1] if after[:1] == "(" and after[-1] == ")" else after.strip(">;")
        if " at " in address and (found := _SPELLED_ADDRESS.fullmatch(address)):
            address = f"{found['user']}@{found['domain']}"
    elif found := _BARE_ADDRESS.fullmatch(text) or _NAME_BESIDE.fullmatch(text):
        name, address = found["name"] or "", found["address"]
    elif found := _SPELLED_ADDRESS.fullmatch(text):
        name, address = found["name"] or "", f"{found['user']}@{found['domain']}"
    else:
        name, address = text, ""
    if quoted := _QUOTED.match(name):
        name = _ESCAPED.sub(r"\1", quoted[1]) + name[quoted.end() :]
    return _address(name, address)


def writer_behind(sender: Address, fields: Mapping[str, str]) -> Address:
    """The writer in whose place a relay put itself; any other sender as it is.

    The mail's own list is no such relay, unless it is a Google Group. Its `Ann Lee via dev` stays,
    because the mail's id is made of it.
    """
    via = sender.name and " via " in sender.name and _VIA.match(sender.name)
    if not via:
        return sender
    address, header = (sender.address or "").lower(), fields.get("x-original-from", "")
    if via["quoted"] and ("x-google-group-id" in fields or address.endswith("@googlegroups.com")):
        original = _first_address(header or fields.get("x-original-sender", ""))
        return Address(via["quoted"], original.address)
    original = _first_address(header)
    if "@" not in (original.address or "") or _is_list(address, fields):
        return sender
    return Address(original.name or via["quoted"] or via["plain"], original.address)


def list_address(fields: Mapping[str, str]) -> str | None:
    """The address of the list that delivered a mail, in lower case."""
    for header, form in _LIST_HEADERS:
        if found := form.search(fields.get(header, "")):
            return f"{found['name']}@{found['domain']}".lower()
    return None


def _is_list(address: str, fields: Mapping[str, str]) -> bool:
    """Whether it is the mail's list, or any list of the ASF, as in a cross-post."""
    return address.endswith((APACHE_SUFFIX, "@apache.org")) or address == list_address(fields)


def _first_address(header: str) -> Address:
    return next(iter(parse_recipients(header[:1000])), Address())


@functools.lru_cache(maxsize=512)
def parse_recipients(text: str) -> tuple[Address, ...]:
    """The addresses in an undecoded header such as To."""
    text = unfolded(text).strip()
    if "," not in text and ":" not in text:
        found = [parse_sender(decode_words(text)[0])]
    else:
        try:
            found = [_address(decode_words(name)[0], at) for name, at in getaddresses([text])]
        except RecursionError:  # thousands of nested comments
            found = []
    return tuple(filter(None, found))


def unfolded(text: str) -> str:
    """A header's value on one line."""
    return text.replace("\r", "").replace("\n\t", " ").replace("\n ", " ").replace("\n", " ")


def _address(name: str, address: str) -> Address | None:
    name, address = " ".join(name.split()), address.strip()
    return Address(name or None, address or None) if name or address else None
