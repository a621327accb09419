"""`parse` and `parse_text`: records from what the caller already holds."""

import email.message
from collections.abc import Iterable

from attrs import evolve

from asfmail.errors import AsfMailError, BadArgumentError
from asfmail.reading.job import DEFAULT_MAX_NESTING, Job, make_job
from asfmail.records import Notification
from asfmail.sources.bounded import DEFAULT_MAX_BYTES, collect
from asfmail.sources.content import File
from asfmail.sources.heads import is_message
from asfmail.sources.items import Item, RawMessage
from asfmail.sources.limits import PageLimitWarning
from asfmail.sources.mbox import is_mbox
from asfmail.sources.streams import split_into_chunks, text_as_bytes


def parse(
    message: bytes | str | email.message.Message,
    *,
    strict: bool = False,
    max_bytes: int = DEFAULT_MAX_BYTES,
    max_nesting: int = DEFAULT_MAX_NESTING,
) -> Notification:
    """The record for one RFC 822 message. The options are those of `read`."""
    job = make_job(strict=strict, max_bytes=max_bytes, max_nesting=max_nesting)
    data, is_text = _as_bytes(message)
    oversized = len(data) > max_bytes
    if oversized:
        data, _ = collect([data], max_bytes)
    records = []
    if not oversized and (is_mbox(data) or not is_message(data)):
        file = File("<message>", max_bytes, named=False, is_text=is_text, opens_digests=False)
        records = _records(job, file.items(split_into_chunks(data)), has_fallback=True)
    if len(records) > 1:
        raise BadArgumentError(f"this holds {len(records)} messages; use parse_text() or read()")
    if records:
        return evolve(records[0], source=None)
    return _records(job, [RawMessage(data, is_text=is_text, oversized=oversized)])[0]


def parse_text(text: str, *, strict: bool = False) -> list[Notification]:
    """The records in text copied off an archive page; `[]` if it holds no mail."""
    if not isinstance(text, str):
        raise BadArgumentError(f"parse_text takes a str, not {type(text).__name__}; try read()")
    job = make_job(strict=strict)
    return _records(job, File("<text>", job.max_bytes, named=False).pasted(text))


def _records(
    job: Job, items: Iterable[Item | None], *, has_fallback: bool = False
) -> list[Notification]:
    """Return the records of `items`. Errors and page limits raise, and other warnings are ignored.

    With `has_fallback`, a page limit is ignored if no record was found.
    """
    outcomes = [outcome for item in items if item is not None for outcome in job.run(item)]
    is_empty = all(isinstance(outcome, Exception) for outcome in outcomes)
    for outcome in outcomes:
        if isinstance(outcome, AsfMailError):
            raise outcome
        if isinstance(outcome, PageLimitWarning) and not (has_fallback and is_empty):
            raise AsfMailError(str(outcome))
    return [outcome for outcome in outcomes if not isinstance(outcome, Exception)]


def _as_bytes(message: bytes | str | email.message.Message) -> tuple[bytes, bool]:
    if isinstance(message, bytes | bytearray | memoryview):
        return bytes(message), False
    if isinstance(message, str):
        return text_as_bytes(message)
    if not isinstance(message, email.message.Message):
        raise BadArgumentError(
            f"parse takes bytes, a str or an email Message, not {type(message).__name__}; "
            "read() takes paths and streams"
        )
    unfolded = message.policy.clone(max_line_length=None)
    try:
        return message.as_bytes(policy=unfolded), False
    except UnicodeEncodeError:  # it was parsed from a str
        return text_as_bytes(message.as_string(policy=unfolded))
