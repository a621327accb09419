"""One mbox out of several incomplete answers that overlap."""

import os
from collections import Counter
from collections.abc import Iterator
from email.parser import BytesHeaderParser
from hashlib import sha256
from typing import BinaryIO


class Pieces:
    """The distinct messages of a month's answers, kept in the file `spool`.

    A message is known by its headers, so one that was cut short gives way to its whole self.
    """

    def __init__(self, spool: BinaryIO) -> None:
        self._spool = spool
        self._places: dict[tuple[bytes, int], tuple[int, int]] = {}

    def __len__(self) -> int:
        return len(self._places)

    def add(self, answer: BinaryIO) -> None:
        """Take in the messages of an answer. Those that it has twice count twice."""
        self._add_messages(_messages(answer))

    def merge(self, other: Pieces) -> None:
        """Add the messages of `other`."""
        self._add_messages(other._read_messages())

    def _add_messages(self, messages: Iterator[bytes]) -> None:
        seen = Counter[bytes]()
        for message in messages:
            digest = sha256(_get_header_block(message)).digest()
            seen[digest] += 1
            key = digest, seen[digest]
            if len(message) > self._places.get(key, (0, 0))[1]:
                self._places[key] = self._spool.seek(0, os.SEEK_END), len(message)
                self._spool.write(message)

    def count_message_ids(self) -> Counter[str]:
        """Return the number of messages that have each Message-ID."""
        return Counter(map(parse_message_id, self._read_messages()))

    def write(self, file: BinaryIO) -> None:
        file.writelines(self._read_messages())

    def _read_messages(self) -> Iterator[bytes]:
        for start, size in self._places.values():
            self._spool.seek(start)
            yield self._spool.read(size)


def parse_message_id(message: bytes) -> str:
    """Return the Message-ID header of `message`, or an empty string."""
    headers = BytesHeaderParser().parsebytes(_get_header_block(message))
    return str(headers.get("Message-ID", "")).strip()


def _get_header_block(message: bytes) -> bytes:
    return message.partition(b"\n\n")[0].partition(b"\n\r\n")[0]


def _messages(answer: BinaryIO) -> Iterator[bytes]:
    """Each message byte for byte, with its envelope. The server escapes every other `From `."""
    answer.seek(0)
    message = bytearray()
    for line in answer:
        if message and line.startswith(b"From "):
            yield bytes(message)
            message.clear()
        if message or line.strip():
            message += line
    if message:
        yield bytes(message)
