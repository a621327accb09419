"""A mail's id."""

import hashlib
import json
from typing import Protocol

from asfmail.records.converter import converter
from asfmail.records.mail import Mail, ParseWarning
from asfmail.utils.times import to_utc
from asfmail.utils.trailers import strip_any_trailer


class _Record(Protocol):
    @property
    def mail(self) -> Mail: ...
    @property
    def warnings(self) -> tuple[ParseWarning, ...]: ...


def mail_id(record: _Record) -> str:
    """A hash that is the same for each copy of a mail. Users keep ids, so the recipe is fixed."""
    mail = record.mail
    date, sender = to_utc(mail.date), mail.sender
    if mail.message_id and any(each.code == "date_from_received" for each in record.warnings):
        date = None  # each list received it at another time
    parts = [
        mail.message_id,
        date and date.isoformat(),
        sender and sender.name,
        sender and sender.address,
        strip_any_trailer(mail.body),
    ]
    if not mail.message_id:  # page text and constructed records may differ in nothing above
        parts += [mail.subject, None if mail.body or mail.subject else _fields(record)]
    text = "\0".join([part or "" for part in parts])
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:24]


def _fields(record: _Record) -> str:
    """What a record without text says. Empty values are left out, so new fields keep the id."""
    fields = {**converter().unstructure(record), "mail": None, "source": None, "warnings": None}
    return json.dumps(_filled(fields), sort_keys=True)


def _filled(value: object) -> object:
    if isinstance(value, dict):
        return {name: _filled(each) for name, each in value.items() if each}
    return [_filled(each) for each in value] if isinstance(value, list) else value
