"""Header values to subjects, addresses, ids and times."""

import base64
import unicodedata
from collections.abc import Mapping, Sequence

from asfmail.decoding.addresses import (
    list_address,
    parse_recipients,
    parse_sender,
    unfolded,
    writer_behind,
)
from asfmail.decoding.dates import parse_time as parse_time
from asfmail.decoding.dates import sent_time
from asfmail.decoding.decoded import Head
from asfmail.decoding.mime import decode_words
from asfmail.records import Attachment, Mail, ParseWarning
from asfmail.utils.patterns import pattern

MAX_HEADER = 65_536
"""Characters kept of one header. The longest real ones, References, reach a few thousand."""

_USED = (
    *("subject", "from", "to", "cc", "reply-to", "date"),
    *("message-id", "in-reply-to", "references", "content-type"),
)

_ID = pattern(r"<[^<>]++>")


def read_head(
    names: Sequence[str], values: Sequence[str], *, envelope: str = "", replaced: bool = False
) -> Head:
    """The head that these lower-case names and raw values, top first, make.

    `envelope` is the mbox's `From ` line. `replaced` says that some bytes were not UTF-8.
    """
    fields = dict(zip(reversed(names), reversed(values), strict=True))
    warnings = []
    for name in _USED:
        if len(value := fields.get(name, "")) > MAX_HEADER:
            fields[name] = value = value[:MAX_HEADER]
            warnings.append(ParseWarning("over_limit", f"the {name} header is cut at its limit"))
        if replaced and "\ufffd" in value:
            warnings.append(ParseWarning("bad_encoding", f"the {name} header has 8-bit text"))
    if "list-post" not in fields:
        delivered = (value for value in values if value.startswith("mailing list"))
        fields["delivered-to"] = next(delivered, "")
    subject = _decoded(fields, "subject", warnings)
    printed = _decoded(fields, "from", warnings)
    sender = parse_sender(printed) if printed else None
    date = sent_time(fields.get("date", ""), zip(names, values, strict=True), envelope, warnings)
    return Head(fields, subject, sender and writer_behind(sender, fields), date, tuple(warnings))


def make_mail(head: Head, body: str, attachments: tuple[Attachment, ...] = ()) -> Mail:
    """The record of a head and its decoded body."""
    fields = head.fields
    return Mail(
        message_id=_first_id(fields.get("message-id", "")),
        in_reply_to=_first_id(fields.get("in-reply-to", "")),
        references=_ids(fields.get("references", "")),
        thread_index=_thread_index(fields.get("thread-index", "")),
        date=head.date,
        sender=head.sender,
        to=parse_recipients(fields.get("to", "")),
        cc=parse_recipients(fields.get("cc", "")),
        reply_to=parse_recipients(fields.get("reply-to", "")),
        subject=head.subject,
        list_address=list_address(fields),
        body=body,
        attachments=attachments,
    )


def _decoded(fields: Mapping[str, str], name: str, warnings: list[ParseWarning]) -> str | None:
    if name not in fields:
        return None
    text, readable = decode_words(unfolded(fields[name]))
    if not readable:
        warnings.append(ParseWarning("bad_encoding", f"the {name} header's encoding is unreadable"))
    return unicodedata.normalize("NFC", unfolded(text).strip())  # as the body is


def _ids(text: str) -> tuple[str, ...]:
    """Ids without the folds inside them and the remarks around them, such as `(Ann's message)`."""
    if not text:
        return ()
    if "=?" in text and "<" not in text:
        text = decode_words(text)[0]
    found: list[str] = _ID.findall(text)
    if "\n" not in text:
        return tuple(found)
    return tuple("".join(map(str.strip, each.split("\n"))) for each in found)


def _first_id(text: str) -> str | None:
    if ids := _ids(text):
        # Old mailers write:  Message from Ann <ann@example.org> of "Monday" <id@example.org>
        return ids[0] if text.startswith("<") else ids[-1]
    words = text.split()
    return words[0] if len(words) == 1 and words[0] != "<>" and words[0][0] != "<" else None


def _thread_index(text: str) -> str | None:
    """Outlook's header in hex: 22 bytes for the conversation, and 5 more for each reply."""
    if not text:
        return None
    try:
        index = base64.b64decode("".join(text.split()).rstrip("=") + "==")
    except ValueError:
        return None
    # Some gateways write zeros in place of the conversation's GUID.
    return index.hex() if len(index) % 5 == 2 and len(index) >= 22 and any(index[6:22]) else None
