"""GitHub mail. Projects can set any subject, so the sender and the body decide."""

from attrs import evolve

from asfmail.decoding.decoded import DecodedMail, Head
from asfmail.parsers.common.accounts import person_behind, sender_name
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.parsers.common.spaces import with_plain_spaces
from asfmail.parsers.common.truncation import has_open_end
from asfmail.parsers.github.activity import complete
from asfmail.parsers.github.opening import (
    DISCUSSION_VERB,
    GITBOX_NOUN,
    GITBOX_VERB,
    LOGIN,
    MIRROR_VERB,
    Opening,
    read_opening,
)
from asfmail.parsers.github.subjects import read_title
from asfmail.records import GitHubNotification, ParseWarning
from asfmail.utils.patterns import pattern
from asfmail.utils.trailers import strip_trailers

_ADDRESSES = ("git@apache.org", "git@git.apache.org")
# gi...@apache.org   |   ...@git.apache.org
_MASKED = pattern(r"(?:gi?)?\.\.\.@(?:git\.)?apache\.org")
# GitBox   |   annlee (via GitHub)
_RELAY_NAME = pattern(r"^GitBox\b|\bvia\ GitHub\b")


def _claim(head: Head) -> Claim:
    """Whether GitBox may have sent a mail.

    Never `SURE`: GitBox also sends build reports, and notices that are no activity. The subject is
    not used, because GitBox and a person who replies can both write `Re: [PR] ...`.
    """
    unknown = "@" not in head.address or _MASKED.fullmatch(head.address)
    return Claim.MAYBE if unknown or _is_gitbox(head) else Claim.NO


def _is_gitbox(head: Head) -> bool:
    return head.address in _ADDRESSES or bool(_RELAY_NAME.search(sender_name(head)))


def _parse(decoded: DecodedMail) -> GitHubNotification | None:
    opening = _read_opening(decoded)
    if not opening:
        return None
    # Behind a masked address, the mirror signs with the login and a person with their name.
    if not _is_gitbox(decoded.head) and sender_name(decoded.head) not in (
        "",
        opening.activity.user,
    ):
        return None
    warnings: list[ParseWarning] = [*decoded.warnings]
    title = read_title(decoded.mail.subject, opening.activity)
    activity = complete(opening, title, warnings)
    truncated = decoded.rendering.truncated or opening.rendering.truncated
    if title and not activity.title:
        activity = evolve(activity, title=title.text)
        truncated |= title.truncated
    return GitHubNotification(
        mail=decoded.mail,
        actor=activity.user,
        person=person_behind(activity.user),
        truncated=truncated,
        warnings=tuple(warnings),
        github=activity,
    )


def _read_opening(decoded: DecodedMail) -> Opening | None:
    """A mail's headline, link and content.

    A mail without its footer is cut, unless it is a raw one that ends with a whole line.
    """
    body = decoded.mail.body
    text = strip_trailers(body)
    may_end_early = len(text) == len(body.rstrip()) and has_open_end(decoded)
    rendering = decoded.rendering
    return read_opening(text, rendering.but(truncated=True) if may_end_early else rendering)


PARSER = Parser(
    kind="github",
    claim=_claim,
    parse=with_plain_spaces(_parse),
    page_subject=(
        r"\[GitHub\]\s|(?:Re:\s)?\[(?:PR|I|D|GH)\]\s"
        r"|(?:Created|Closed|Commented|Merged):\s(?:PR|Issue|Discussion)\s"
    ),
    page_opening=(
        rf"{LOGIN}\s{GITBOX_VERB}\s++{GITBOX_NOUN}\s++\#[0-9]{{1,9}}:[\s\S]{{0,300}}?\sURL:"
        rf"|Git[Hh]ub\suser\s{LOGIN}\s++{MIRROR_VERB}:\s++http"
        rf"|GitHub\suser\s{LOGIN}\s++{DISCUSSION_VERB}:[^\n]{{0,300}}+\s*+"
    ),
)
