"""What asfmail raises, and what it hands to `warnings.warn`."""

import sys
import warnings

_INSIDE = ("asfmail.", "contextlib")


class AsfMailError(Exception):
    """A caller's mistake or an unreadable source. The message names the place and the cause."""


class SourceNotFoundError(AsfMailError, FileNotFoundError):
    """A path or a glob that names nothing."""


class BadArgumentError(AsfMailError, ValueError, TypeError):
    """An argument that the function cannot use."""


class NotFoundError(AsfMailError, KeyError):
    """No mail in the archive is about the issue, the pull request or the thread."""

    __str__ = AsfMailError.__str__  # KeyError would put the message in quotes


class AsfMailWarning(UserWarning):
    """A problem that concerns a file and no single record."""


def warn(message: str | AsfMailWarning) -> None:
    """Issue a warning that points at the nearest caller outside this package."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(_INSIDE):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, AsfMailWarning, stacklevel=level)
