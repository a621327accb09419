"""The fixed limits that bound memory use below `max_bytes`. docs/reading.md lists them."""

from asfmail.errors import AsfMailError, AsfMailWarning

MAX_HEADER_BYTES = 2**20
"""The size of a message's header block, and the total size of its MIME parts' header blocks."""
MAX_PARTS = 5_000
"""The MIME parts of a message at all depths, or the mails in a digest."""
MAX_TEXT_BYTES = 32 * 2**20
"""The size of a body's text, both transfer-encoded and as a `str` in memory."""
MAX_TEXT_LINES = 1_000_000
MAX_PAGE_BYTES = 16 * 2**20
MAX_PAGE_LINES = 500_000
MAX_PAGE_MESSAGES = 20_000


class LimitError(Exception):
    """A message exceeds a limit. The text becomes that of its `over_limit` warning."""


class PageLimitWarning(AsfMailWarning):
    """A page that the caller did not name exceeds a limit."""


def make_page_problem(path: str, cause: str, *, named: bool) -> AsfMailError | AsfMailWarning:
    """Return the error for a named page that exceeds a limit, or the warning for another page."""
    return (AsfMailError if named else PageLimitWarning)(f"{path}: {cause}")


def find_prefix_end[Text: (bytes, str)](text: Text, max_size: int, max_lines: int) -> int:
    """Return the length of the longest prefix of `text` within `max_size` and `max_lines`.

    A proper prefix ends after a line break, unless that would discard over half of it.
    """
    newline = b"\n" if isinstance(text, bytes) else "\n"
    end = min(len(text), max_size)
    if end > max_lines and text.count(newline, 0, end) > max_lines:
        end = 0
        for _ in range(max_lines):
            end = text.find(newline, end) + 1
    return end if end == len(text) else text.rfind(newline, end // 2, end) + 1 or end
