"""The record of a mail that no generator's parser knows."""

from asfmail.decoding.decoded import DecodedMail
from asfmail.parsers.common.accounts import person_behind
from asfmail.parsers.common.subjects import is_passed_on, read_prefixes
from asfmail.parsers.other.notices import notice_name
from asfmail.parsers.other.words import own_words
from asfmail.records import Mail, OtherMail
from asfmail.utils.patterns import pattern

_SPELLINGS = {"ANN": "ANNOUNCE"}

# noreply@example.org   |   bugzilla@apache.org   |   dev-help@tide.apache.org
_MACHINE_ADDRESS = pattern(
    r"""(?x)
      (?: (?: no | do[-_.]?not ) [-_.]? reply [^@]*+ | mailer-daemon | postmaster | buildbot ) @
    | (?: jira | bugzilla | git | gitbox | github | jenkins | hudson | continuum | gump | nexus
        | confluence | wikidiffs | root | [^@]+ - (?: role | help )
      ) @ (?: [^@]* \. )? apache\.org \Z
    """
)
# These count only where no person's name stands beside them. `apache@` is not among them, because
# people who own a domain use it for their mail to the ASF.
# www-data@example.org   |   dev@tide.apache.org   |   security@apache.org
_SERVICE_ADDRESS = pattern(
    r"""(?x)
      (?: www-data | wwwrun | daemon | nobody | cron | jenkins | hudson | bamboo | teamcity | gitlab
        | gerrit | bugzilla (?: -daemon )? | jira | svn | cvs | builds? | nagios | mailman
        | notifications? | listserv | majordomo | [^@]+ - (?: bounces | daemon )
      ) @
    | (?: apache | announce | security | secretary | press | infra | infrastructure | board
      ) @ apache\.org \Z
    | [^@]++ @ (?! (?: people | minotaur | locus ) \. ) [^@]+ \.apache\.org \Z
    """
)
# What Unix calls the account of a service, as in: Apache <apache@www.example.org>
_SERVICE_NAMES = frozenset(
    {"apache", "www-data", "www daemon apache", "world wide web owner", "daemon", "nobody"}
)
# Ann Lee (JIRA), on a digest
_MACHINE_RELAY = pattern(r"(?i)\((?:jira|confluence|via\ github)\)\Z")
# Ann Lee via dev   |   'Ann Lee' via dev   |   Ann Lee (Code Review)
_RELAY = pattern(r"(?r)(?:(?:\A|\ )via\ (?:\S++|Review\ Board)|\ \(Code\ Review\))")
# Gerrit and Review Board send a person's words from an address like noreply@, marked automatic.
_REVIEW_TOOL = pattern(r"(?r)\ (?:via\ Review\ Board|\(Code\ Review\))")
_REVIEW_HEADER = "x-reviewrequest-url"


def parse_other(decoded: DecodedMail) -> OtherMail:
    mail = decoded.mail
    prefixes = read_prefixes(mail.subject)
    first_mark = next((kind for kind, _ in prefixes if kind != "tag"), None)
    actor = (mail.sender.name or mail.sender.address) if mail.sender else None
    person = _person(actor) if actor and not _is_machine_mail(decoded, actor) else None
    notice = notice_name(decoded, is_machine=bool(actor) and person is None)
    return OtherMail(
        mail=mail,
        actor=actor,
        person=None if notice else person,
        truncated=decoded.rendering.truncated,
        warnings=decoded.warnings,
        tags=_tags([text for kind, text in prefixes if kind == "tag"], mail),
        is_reply=first_mark == "reply" or _names_a_parent(mail),
        text=own_words(mail.body, html=_is_html(decoded), writer=person),
        notice=notice,
    )


def _names_a_parent(mail: Mail) -> bool:
    """Outlook's index has 22 bytes in a conversation's first mail, and more in each answer."""
    return mail.in_reply_to is not None or len(mail.thread_index or "") > 44


def _is_html(decoded: DecodedMail) -> bool:
    """Plain text that starts with a tag stays plain text."""
    return any(w.code == "no_plain_text" and "html" in w.message for w in decoded.warnings)


def _tags(words: list[str], mail: Mail) -> tuple[str, ...]:
    """Without the list's own prefix (`[users@tide]`, `[tide-dev]`) and counters (`[1/2]`)."""
    name, _, domain = (mail.list_address or "").upper().partition("@")
    own = {name, f"{domain.partition('.')[0]}-{name}"}
    upper = (" ".join(word.upper().split()) for word in words)
    tags = (
        tag for tag in upper if "@" not in tag and tag not in own and any(map(str.isalpha, tag))
    )
    return tuple(dict.fromkeys(_SPELLINGS.get(tag, tag) for tag in tags))


def _is_machine_mail(decoded: DecodedMail, actor: str) -> bool:
    if _REVIEW_TOOL.match(actor) or _REVIEW_HEADER in decoded.head.fields:
        return False
    automatic = decoded.head.fields.get("auto-submitted", "").strip().lower().startswith("auto")
    return (
        automatic
        or _is_service(decoded, actor.lower())
        or bool(_MACHINE_ADDRESS.match(decoded.head.address[:320]) or _MACHINE_RELAY.search(actor))
    )


def _is_service(decoded: DecodedMail, actor: str) -> bool:
    """Whether the sender shows only the account of a service, a role or a list.

    Services do not answer mail, so the writer of a reply is a person who uses such an account.
    """
    address = decoded.head.address[:320]
    if actor == decoded.mail.list_address:
        return True
    is_unnamed = actor in (address, address.partition("@")[0])
    is_account = actor in _SERVICE_NAMES or (is_unnamed and _SERVICE_ADDRESS.match(address))
    return bool(is_account) and not is_passed_on(decoded.mail.subject)


def _person(actor: str) -> str | None:
    if relay := _RELAY.match(actor):
        actor = actor[: relay.start()]
        if actor[:1] == actor[-1:] and actor[:1] in "'\"":
            actor = actor[1:-1]
    return person_behind(actor)
