"""What a source yields, each with its position."""

from typing import NamedTuple

from asfmail.errors import AsfMailError, AsfMailWarning
from asfmail.records import Attachment, Notification


class Archived(NamedTuple):
    """What an archive's JSON tells of a mail beside its headers and text."""

    attachments: tuple[Attachment, ...]
    truncated: bool


class RawMessage(NamedTuple):
    data: bytes
    path: str | None = None
    position: int = 0
    is_text: bool = False
    """It was a `str`, and `data` is that in UTF-8, whatever charset its headers name."""
    oversized: bool = False
    """It is past the size limit, and `data` is only its start."""
    archived: Archived | None = None


class PageText(NamedTuple):
    """Text that is no mailbox. Only the parsers can tell whether it holds mail."""

    text: str
    path: str
    named: bool
    """The caller named this very file, and not a folder or a glob that holds it."""
    is_html: bool = False


class OnlyPages(NamedTuple):
    """The end of an archive that has no mail, unless the parsers find some in these pages."""

    pages: tuple[PageText, ...]
    problem: AsfMailError | AsfMailWarning


type Outcome = Notification | AsfMailError | AsfMailWarning
"""Problems travel in line with the records, so that they keep their place in the order."""

type Item = RawMessage | PageText | OnlyPages | Outcome


def no_mail(path: str, cause: str, *, named: bool) -> AsfMailError | AsfMailWarning:
    if named:
        return AsfMailError(f"{path}: holds no mail: {cause}")
    return AsfMailWarning(f"{path}: skipped, holds no mail: {cause}")
