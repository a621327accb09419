"""What the decoders hand to the parsers."""

from collections.abc import Mapping
from datetime import datetime

from attrs import frozen

from asfmail.records import Address, Mail, ParseWarning


@frozen
class Head:
    """What is known of a message before its body is decoded: enough to route or to skip it."""

    fields: Mapping[str, str]
    """Each header's first value by lower-case name, undecoded. Empty for most page text."""
    subject: str | None = None
    sender: Address | None = None
    date: datetime | None = None
    warnings: tuple[ParseWarning, ...] = ()

    @property
    def address(self) -> str:
        """The sender's address in lower case; empty if there is none."""
        return (self.sender.address or "").lower() if self.sender else ""


@frozen(kw_only=True)
class Rendering:
    """How a text, or a part of one, differs from what its sender wrote."""

    flattened: bool = False
    """It is off an archive page, which may have joined or wrapped lines and masked addresses."""
    truncated: bool = False
    """It ends early."""

    @property
    def may_be_truncated(self) -> bool:
        """Whether it ends early or may do so: a page cuts a text without leaving a mark."""
        return self.truncated or self.flattened

    def but(self, *, flattened: bool | None = None, truncated: bool | None = None) -> Rendering:
        """This rendering with the given values in place of its own."""
        return _RENDERINGS[
            self.flattened if flattened is None else flattened,
            self.truncated if truncated is None else truncated,
        ]


_RENDERINGS = {
    (flattened, truncated): Rendering(flattened=flattened, truncated=truncated)
    for flattened in (False, True)
    for truncated in (False, True)
}
AS_SENT = Rendering()


@frozen
class DecodedMail:
    """A decoded message."""

    head: Head
    mail: Mail
    warnings: tuple[ParseWarning, ...] = ()
    """All that decoding found, the head's included."""
    rendering: Rendering = AS_SENT
    """What is known to have happened to the body."""
