"""Pony Mail's JSON for a mail, a thread or a search, as messages."""

from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import format_datetime
from typing import Any, TypeGuard

from asfmail.errors import AsfMailError
from asfmail.records import Attachment
from asfmail.sources.bounded import collect
from asfmail.sources.items import Archived, RawMessage

type Document = dict[str, Any]

_HEADERS = {
    "From": ("from", "from_raw"),
    "To": ("to",),
    "Cc": ("cc",),
    "Subject": ("subject",),
    "Message-ID": ("message-id",),
    "In-Reply-To": ("in-reply-to", "irt"),
    "References": ("references",),
    "List-Id": ("list_raw", "list"),
}
_PREVIEW = 200
"""A search's answer cuts a body at so many characters, and adds "..."."""


def is_ponymail(value: object) -> TypeGuard[Document]:
    if not isinstance(value, dict) or "kind" in value:
        return False
    return _is_mail(value) or _is_mail(value.get("thread")) or isinstance(value.get("emails"), list)


def _is_mail(value: object) -> TypeGuard[Document]:
    return isinstance(value, dict) and ("mid" in value or "message-id" in value)


def ponymail_messages(answer: Document, max_bytes: int) -> Iterator[RawMessage]:
    """Each mail once, oldest first. A thread's answer has some both in its tree and in its list."""
    mails: dict[str, Document] = {}
    waiting: list[object] = [answer]
    while waiting:
        if not isinstance(each := waiting.pop(), dict):
            continue
        if _is_mail(each):
            key = _text(each, "mid", "id", "message-id") or str(len(mails))
            told = {name: value for name, value in each.items() if value is not None}
            known = mails.get(key, {})
            longer = len(_text(told, "body")) > len(_text(known, "body"))
            mails[key] = known | told if longer else told | known
        for name in ("emails", "children"):
            if isinstance(each.get(name), list):
                waiting += reversed(each[name])
        waiting.append(each.get("thread"))
    if not mails and answer.get("emails"):
        raise AsfMailError('its "emails" have no ids, so they are not whole mails of Pony Mail')
    for mail in sorted(
        mails.values(), key=lambda mail: time.timestamp() if (time := _time(mail)) else 0
    ):
        yield _message(mail, max_bytes)


def _message(mail: Document, max_bytes: int) -> RawMessage:
    headers = {name: _text(mail, *keys) for name, keys in _HEADERS.items()}
    headers["Date"] = format_datetime(time) if (time := _time(mail)) else ""
    subtype = "html" if mail.get("html_source_only") is True else "plain"
    headers["Content-Type"] = f"text/{subtype}; charset=utf-8"
    head = "".join(f"{name}: {_one_line(value)}\n" for name, value in headers.items() if value)
    body = _text(mail, "body")
    truncated = not isinstance(mail.get("body"), str)
    if len(body) == _PREVIEW + 3 and body.endswith("...") and "date" not in mail:
        body, truncated = body[:_PREVIEW], True
    data, oversized = collect([f"{head}\n{body}".encode(errors="surrogatepass")], max_bytes)
    archived = Archived(tuple(_attachments(mail.get("attachments"))), truncated)
    return RawMessage(data, is_text=True, oversized=oversized, archived=archived)


def _text(mail: Document, *keys: str) -> str:
    """The first of these values that is text and not empty."""
    return next((mail[key] for key in keys if isinstance(mail.get(key), str) and mail[key]), "")


def _one_line(value: str) -> str:
    return value.replace("\r", "").replace("\n ", " ").replace("\n\t", " ").replace("\n", " ")


def _time(mail: Document) -> datetime | None:
    epoch = mail.get("epoch")
    if isinstance(epoch, int | float) and 1 < epoch < 10**10:
        return datetime.fromtimestamp(epoch, UTC)
    try:
        return datetime.strptime(_text(mail, "date"), "%Y/%m/%d %H:%M:%S").replace(tzinfo=UTC)
    except ValueError:
        return None


def _attachments(listed: object) -> Iterator[Attachment]:
    for each in listed if isinstance(listed, list) else ():
        if isinstance(each, dict):
            yield Attachment(
                name=_text(each, "filename").encode(errors="replace").decode() or None,
                content_type=_text(each, "content_type").encode(errors="replace").decode() or None,
                size=each["size"] if type(each.get("size")) is int else None,
            )
