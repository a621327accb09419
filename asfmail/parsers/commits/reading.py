"""What the mailers' parsers share: the text being read, and the record made of it."""

from datetime import datetime
from typing import NamedTuple

import regex
from attrs import define, field

from asfmail.decoding.decoded import DecodedMail, Head, Rendering
from asfmail.decoding.headers import parse_time
from asfmail.parsers.common.accounts import person_behind
from asfmail.parsers.common.parser import Claim
from asfmail.parsers.common.truncation import has_open_end, is_truncated
from asfmail.records import Commit, CommitNotification, FileChange, ParseWarning, RefUpdate
from asfmail.utils.patterns import pattern
from asfmail.utils.trailers import strip_trailers

# Wed Jun 1 08:59:25 2016 +0200
_GIT_TIME = pattern(r"\w{3} (\w{3}) (\d\d?) ([\d:]{8}) (\d{4}) ([-+]\d{4})")

type Lines = tuple[int, int] | tuple[None, None]
"""The lines that a commit added and removed."""
NO_LINES: Lines = None, None


class Changes(NamedTuple):
    """What a commit changed, in the fields of `Commit`."""

    files: tuple[FileChange, ...] | None = None
    lines_added: int | None = None
    lines_removed: int | None = None


def claim(head: Head, subject: regex.Pattern[str], *, signed: bool) -> Claim:
    """The sender is the pusher, so only the mailer's own header (`signed`) or subject tells."""
    if signed:
        return Claim.SURE
    return Claim.MAYBE if head.subject is None or subject.match(head.subject) else Claim.NO


@define
class Reading:
    """One mail on its way to a record."""

    decoded: DecodedMail
    rendering: Rendering
    truncated: bool
    """The text ends early, or the mailer itself left something out."""
    warnings: list[ParseWarning] = field(factory=list)

    @classmethod
    def of(cls, decoded: DecodedMail, *, closing: tuple[str, ...] = ()) -> Reading:
        """`closing`: words that only a whole mail ends with."""
        truncated = is_truncated(decoded, closing=closing)
        return cls(decoded, decoded.rendering.but(truncated=truncated), truncated)

    @property
    def is_open(self) -> bool:
        """The text may have been cut. The mailers end a body with a line break."""
        return self.rendering.truncated or has_open_end(self.decoded)

    def text(self) -> str:
        """The body. It ends in a line break only if its last word is surely whole, so a pattern
        that asks for white space after a value never takes a cut one."""
        text = strip_trailers(self.decoded.mail.body).lstrip()
        return text if self.is_open else text + "\n"

    def ambiguous(self, message: str) -> None:
        self.warnings.append(ParseWarning("ambiguous", message))

    def missing(self, what: str) -> None:
        """Note a part that the mailer always writes. In an open text, that shows a cut."""
        if self.is_open:
            self.truncated = True
        elif not self.truncated:
            self.warnings.append(ParseWarning("not_understood", f"{what} could not be read"))

    def sender_login(self) -> str | None:
        """The mailers write as `login@apache.org`, which an archive or a list may have replaced."""
        sender = self.decoded.mail.sender
        address = unmasked(sender.address) if sender else None
        if not address or address.lower() == self.decoded.mail.list_address:
            return None
        return address.partition("@")[0] or None

    def record(
        self,
        *,
        pusher: str | None,
        repository: str | None,
        refs: tuple[RefUpdate, ...] = (),
        commit: Commit | None = None,
        part: str | None = None,
        parts: str | None = None,
    ) -> CommitNotification:
        author = commit.author if commit and pusher else None
        return CommitNotification(
            mail=self.decoded.mail,
            actor=pusher,
            person=person_behind(pusher) or person_behind(author),
            truncated=self.truncated,
            warnings=(*self.decoded.warnings, *self.warnings),
            repository=repository,
            refs=refs,
            commits=(commit,) if commit else (),
            part=int(part) if part else None,
            parts=int(parts) if parts else None,
        )


def unmasked(address: str | None) -> str | None:
    """`None` for an archive's `an...@example.org` or `[email protected]`."""
    return address if address and "@" in address and "...@" not in address else None


def split_author(text: str | None) -> tuple[str | None, str | None]:
    """Name and address of `Ann Lee <ann@example.org>`. Git allows no `<` in a name."""
    name, _, address = (text or "").partition("<")
    address = address.strip().removesuffix(">")
    masked = "...@" in address or address.startswith("[email")
    return " ".join(name.split()) or None, None if masked else address or None


def git_time(text: str | None) -> datetime | None:
    found = _GIT_TIME.fullmatch(" ".join((text or "").split()))
    return parse_time(found.expand(r"\2 \1 \4 \3 \5")) if found else None


def branch_of(ref: str | None) -> str | None:
    return ref.removeprefix("refs/heads/") if ref and ref.startswith("refs/heads/") else None
