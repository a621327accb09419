"""The mail to measure on: picked from the sources, and repeated into mbox files of any size."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

import click

import asfmail
from asfmail.sources.bounded import DEFAULT_MAX_BYTES
from asfmail.sources.items import RawMessage
from asfmail.sources.paths import items_of

_ENVELOPE = b"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"
_OWN_ENVELOPE = re.compile(rb"\AFrom .*\n")
_MESSAGE_ID = re.compile(rb"(?im)^Message-ID:\s*<")
_FROM_LINE = re.compile(rb"(?m)^(?=>*From\s)")


class Picked(NamedTuple):
    jira: list[bytes]
    rest: list[bytes]
    """These two are shuffled, so that a small sample is like the whole."""
    in_order: list[bytes]
    """Both together, as the sources have them."""
    by_kind: defaultdict[str, list[bytes]]
    """In source order, by the record's `kind`. A person's `other` mail has the kind `people`."""


class Mbox(NamedTuple):
    path: Path
    messages: int

    def __str__(self) -> str:
        return f"{self.messages:,} mails in {self.path.stat().st_size / 1e6:,.1f} MB"


def split_head(message: bytes) -> tuple[bytes, bytes]:
    head, _, body = message.partition(b"\n\n")
    return head + b"\n", body


def pick(*sources: Path) -> Picked:
    """Return the messages of `sources` that have a Message-ID."""
    picked = Picked([], [], [], defaultdict(list))
    for item in items_of(sources, DEFAULT_MAX_BYTES):
        if isinstance(item, Exception):
            click.echo(item, err=True)
        elif isinstance(item, RawMessage) and not item.oversized:
            message = _OWN_ENVELOPE.sub(b"", item.data.replace(b"\r\n", b"\n"))
            if _MESSAGE_ID.search(split_head(message)[0]):
                record = asfmail.parse(message)
                kind = "people" if record.kind == "other" and record.person else record.kind
                (picked.jira if kind == "jira" else picked.rest).append(message)
                picked.in_order.append(message)
                picked.by_kind[kind].append(message)
    for messages in (picked.jira, picked.rest):
        random.Random(0).shuffle(messages)
    return picked


def copies(messages: list[bytes]) -> Iterator[bytes]:
    """The messages over and over, each time under new Message-IDs."""
    for copy in count() if messages else ():
        for message in messages:
            yield _MESSAGE_ID.sub(rb"\g<0>%d." % copy, message, count=1)


def take(messages: Iterable[bytes], megabytes: float) -> list[bytes]:
    taken, size = [], 0
    for message in messages:
        taken.append(message)
        size += len(message)
        if size >= megabytes * 1e6:
            break
    return taken


def write_mbox(path: Path, messages: Iterable[bytes]) -> Mbox:
    written = 0
    with path.open("wb") as file:
        for message in messages:
            file.write(_ENVELOPE + _FROM_LINE.sub(b">", message).removesuffix(b"\n") + b"\n\n")
            written += 1
    return Mbox(path, written)
