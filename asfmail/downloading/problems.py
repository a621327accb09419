"""The errors and warnings of a download."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from asfmail.errors import AsfMailError

HOW_TO_RETRY = "to try again now, use retry_failed=True or --retry-failed"


class ListMonth(NamedTuple):
    """One month of one list, written `YYYY-MM`."""

    address: str
    month: str

    def __str__(self) -> str:
        return f"{self.address}, {self.month}"


class FailedRequestError(AsfMailError):
    """One request got no usable answer. Unlike a refusal, it does not rule out other requests."""


class HttpNotFoundError(FailedRequestError):
    """The response had status 404. `body` is the start of its body."""

    def __init__(self, message: str, body: bytes = b"") -> None:
        super().__init__(message)
        self.body = body


class MissingMonthsError(AsfMailError):
    """A download ran to its end, but the server failed to send some months in full.

    Attributes:
        paths: Every file that there is, including what came of the missing months.
        missing: The months that are absent or incomplete.
    """

    def __init__(self, paths: Iterable[Path], missing: Iterable[ListMonth]) -> None:
        self.paths, self.missing = list(paths), sorted(missing)
        super().__init__(self.paths, self.missing)

    def __str__(self) -> str:
        lists = "; ".join(
            f"{address}: {', '.join(each.month for each in months)}"
            for address, months in groupby(self.missing, lambda each: each.address)
        )
        return (
            f"these months are missing or incomplete: {lists}. "
            f"What came is in the cache, and a later download tries them again; {HOW_TO_RETRY}"
        )
