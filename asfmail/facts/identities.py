"""Extraction of a person's identity from one mail. The `people` table joins the identities."""

import functools
from typing import NamedTuple

from asfmail.facts.names import fold_text, normalize_full_name
from asfmail.facts.votes.ballots import parse_platform_ballot
from asfmail.parsers.common.accounts import person_behind
from asfmail.records import Address, Commit, Mail, Notification
from asfmail.utils.patterns import pattern

_ADDRESS = pattern(r"[^\s@<>]++@[\w-]++(?:\.[\w-]++)++")
# Relays, lists, roles, and the defaults of git and mail clients on an unconfigured machine.
_SHARED_ADDRESS = pattern(
    r"""(?x)
      [^@]*? \.\.\. @ .*+                                        # ji...@apache.org
    | (?: [^@]*? [-_.+] )? (?: no | do[-_.]?not ) [-_.]? reply [^@]*+ @ .*+
    | (?: jira | git | gitbox | github | gitlab | gerrit | bugzilla | jenkins | hudson | buildbot
        | notifications? | mailer-daemon | postmaster | root | nobody | none | unknown | anonymous
        | messenger | calendar-notification
        | devnull | ubuntu | ec2-user | vagrant | you | your [-_.]? (?: e?-?mail | name )?
      ) @ .*+
    | (?: dev | users? | general | commits | issues | announce | private | security | board | press
        | infra | infrastructure | apache | secretary | legal-discuss | community | reviews
        | [^@]+ -role
      ) @ apache\.org
    | [^@]++ @ (?! (?: people | minotaur | locus ) \. ) .+ \.apache\.org
    | [^@]++ @ (?: .+ \. )? (?: googlegroups\.com | nabble\.com | gmane\.org | local | localdomain )
    | [^@]++ @ lists \. .*+
    | (?: member | invitations? ) @ linkedin\.com
    """
)
# An address that is personal on a private domain, but shared at a company.
_ROLE_ADDRESS = pattern(
    r"(?:info|admin|contact|support|sales|office|team|mail|dev|user|opensource|oss|lists?|hr"
    r"|webmaster)@"
)
# 1234+alee@users.noreply.github.com
_NOREPLY = pattern(r"(?:[0-9]++\+)?([\w-]++)@users\.noreply\.github\.com")
_MAX_ADDRESS_LENGTH = 254


def normalize_address(raw_address: str) -> str:
    """Return the address in lower case, without the `.INVALID` that ASF lists append."""
    address = raw_address.strip().lower()
    bare = address.removesuffix(".invalid")
    return bare if "." in bare.rpartition("@")[2] else address


def is_address(text: str) -> bool:
    """Return whether `text` has the form of an address, including a masked one."""
    return "@" in text[1:] and " " not in text


def is_personal_address(address: str) -> bool:
    """Return whether the normalized `address` can belong to a single person."""
    is_valid = len(address) <= _MAX_ADDRESS_LENGTH and _ADDRESS.fullmatch(address)
    return bool(is_valid) and not _SHARED_ADDRESS.fullmatch(address)


def is_role_address(address: str) -> bool:
    return bool(_ROLE_ADDRESS.match(address))


def parse_committer_id(address: str) -> str | None:
    """Return the local part of an apache.org `address`, or `None` for another domain."""
    user, _, domain = address.partition("@")
    return user if domain == "apache.org" else None


def parse_github_login(address: str) -> str | None:
    """Return the login in a GitHub noreply `address`, or `None`."""
    return match[1] if (match := _NOREPLY.fullmatch(address)) else None


COMMITTER_SERVICES = ("git", "svn", "cvs")
"""The services whose logins are ASF committer ids."""
RELAYED = "relayed"
"""The service of a sender whose address was found in Cc or Reply-To."""


class Identity(NamedTuple):
    """A person's identifiers in one mail. A missing part is the empty string."""

    service: str
    name: str
    """The `person` as printed, or the name that a ballot from the release platform gives."""
    address: str = ""
    login: str = ""
    mail: str = ""
    """Set where the name is a masked address, so that the identity holds for this mail alone."""

    @classmethod
    def deserialize(cls, text: str) -> Identity:
        return cls(*text.split("\t"))


def extract_identity(record: Notification, mail_id: str) -> str | None:
    """Return the serialized `Identity` of `record.person`, or `None` without a person."""
    person = record.person
    if not person:
        return None
    if record.kind == "github" or (record.kind == "jira" and record.github):
        return _serialize("github", person, login=person)
    if record.kind == "jira" and record.commit:
        return build_author_identity(record.commit, person)
    if record.kind == "commit":
        if record.commits and person != record.actor:
            return build_author_identity(record.commits[0], person)
        vcs = record.commits[0].vcs if record.commits else "git"
        return _identify_pusher(vcs, person, record.mail)
    is_bare_id = record.kind == "other" and person.endswith("@apache.org")
    if is_bare_id and (ballot := parse_platform_ballot(record.mail)):
        return _serialize("mail", ballot.name, person)
    if record.kind == "other" or record.kind == "review":
        service, address = _find_sender(person, record.mail)
    else:
        service = record.kind
        address = _find_address(person, record.mail.body) if record.kind == "bugzilla" else ""
    if "...@" in person and not _is_author_address(address, record.mail.list_address):
        return _serialize(service, person, mail=mail_id)
    return _serialize(service, person, address)


def build_author_identity(commit: Commit, person: str | None) -> str | None:
    """Return the serialized identity of the author of `commit`, if that is the human `person`."""
    if not person:
        return None
    is_login = commit.vcs != "git" and _is_login(person)
    return _serialize(commit.vcs, person, commit.author_address or "", person if is_login else "")


def build_jira_identity(name: str) -> str | None:
    """Return the serialized identity of the JIRA user `name`, or `None` for a bot."""
    person = person_behind(" ".join(name.split()))
    return _serialize("jira", person) if person else None


def build_git_identity(name: str, address: str) -> str:
    """Return the serialized identity for a git author line."""
    return _serialize("git", name, address)


@functools.lru_cache(maxsize=1024)
def _serialize(service: str, name: str, address: str = "", login: str = "", mail: str = "") -> str:
    if not address and not mail and is_address(name):
        address = name
    identity = Identity(service, name, normalize_address(address), login.lower(), mail)
    return "\t".join(part.replace("\t", " ") for part in identity)


def _is_login(name: str) -> bool:
    return " " not in name and "@" not in name


@functools.lru_cache(maxsize=1024)
def _is_author_address(address: str, list_address: str | None) -> bool:
    address = normalize_address(address)
    return address != list_address and is_personal_address(address)


def _identify_pusher(vcs: str, login: str, mail: Mail) -> str:
    """Return the serialized identity of a pusher. Commit mailers send as `login@apache.org`."""
    address = (mail.sender.address or "") if mail.sender else ""
    address = address if address.lower().startswith(f"{login.lower()}@") else ""
    return _serialize(vcs, login, address, login if _is_login(login) else "")


def _find_sender(person: str, mail: Mail) -> tuple[str, str]:
    """Return the service and address. A masked address is kept, to distinguish equal names."""
    sender = mail.sender or Address()
    address = sender.address or ""
    if (sender.name or address) == person and normalize_address(address) != mail.list_address:
        return "mail", address
    for recipients in (mail.reply_to, mail.cc):
        addresses = (r.address for r in recipients if r.address and _has_name(r, person))
        authors = (item for item in addresses if _is_author_address(item, mail.list_address))
        candidates = set(map(normalize_address, authors))
        if len(candidates) == 1:
            return RELAYED, candidates.pop()
    return "mail", ""


def _has_name(recipient: Address, person: str) -> bool:
    """Return whether `recipient` is named `person`. Without a name, lists show the local part."""
    name = recipient.name or (recipient.address or "").partition("@")[0]
    expected = normalize_full_name(person) or fold_text(person)
    return (normalize_full_name(name) or fold_text(name.strip("'"))) == expected


def _find_address(name: str, text: str) -> str:
    """Return the address in Bugzilla's `Ann Lee <...> changed:` or `from Ann Lee <...>`."""
    starts = (text.find(f"{before}{name} <") for before in ("\n", " from "))
    start = min((index for index in starts if index >= 0), default=None)
    if start is None:
        return ""
    start = text.index("<", start + len(name)) + 1
    address, closed, _ = text[start : start + 255].partition(">")
    return address if closed and is_address(address) else ""
