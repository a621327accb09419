"""Conversion of mails to tantivy documents, and incremental updates of an index."""

import json
from array import array
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

lazy import tantivy

from asfmail.errors import AsfMailError
from asfmail.facts.names import fold_text
from asfmail.search.text import get_analyzer, normalize_nfc
from asfmail.storage.conversion import iter_slices, to_rows
from asfmail.storage.row_sources import RowSource
from asfmail.storage.schemas import get_schema
from asfmail.tables.messages import MESSAGES
from asfmail.tables.table_set import TableSet

INDEX_VERSION = 2
"""Increment this when the documents or the analyzer change, so that indexes are rebuilt."""
UNDATED = -(2**62)
"""The `time` of a mail without a date. It is before every date."""

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_WRITER_BYTES = 2**27
_WRITER_THREADS = 2
"""More threads would wait for the single thread that builds the documents."""


class IndexedMail(NamedTuple):
    """The columns of `messages` that the index stores, so that a query reads no table."""

    id: str
    date: int | None
    """In microseconds since 1970."""
    person: str | None
    person_id: str | None
    subject: str | None
    kind: str
    thread: str
    url: str | None
    lists: tuple[str, ...]
    text: str | None


def to_microseconds(date: datetime) -> int:
    return (date - _EPOCH) // timedelta.resolution


def from_microseconds(time: int | None) -> datetime | None:
    return None if time is None else _EPOCH + timedelta(microseconds=time)


def normalize_person_key(name: str) -> str:
    """Return a name, address or id without case, accents and extra spaces."""
    return " ".join(fold_text(normalize_nfc(name)).split())


@cache
def get_index_schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in ("subject", "text"):
        builder.add_text_field(name, tokenizer_name="words")
    for name in ("kind", "list", "person"):
        builder.add_text_field(name, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("time", fast=True)
    builder.add_integer_field("digest", indexed=True, fast=True)
    builder.add_bytes_field("mail", stored=True)
    return builder.build()


def open_index(directory: Path | None) -> tantivy.Index:
    """Open or create the index in `directory`, or in memory if that is `None`."""
    index = tantivy.Index(get_index_schema(), None if directory is None else str(directory))
    index.register_tokenizer("words", get_analyzer())
    index.config_reader("manual")
    return index


def update_index(
    index: tantivy.Index, tables: TableSet, previous: Iterable[int] = ()
) -> array[int]:
    """Synchronize `index` with the mails in `tables`, and return each mail's digest.

    `previous` is the result of the last update. A mail whose row has changed is replaced.
    """
    stale, digests = set(previous), array("q")
    writer = index.writer(_WRITER_BYTES, _WRITER_THREADS)
    try:
        for mail in _iter_indexed_mails(tables):
            stored = json.dumps(mail).encode()
            digest = int.from_bytes(blake2b(stored, digest_size=8).digest(), signed=True)
            digests.append(digest)
            if digest in stale:
                stale.remove(digest)
            else:
                writer.add_document(_build_document(mail, stored, digest))
        for digest in stale:
            writer.delete_documents_by_term("digest", digest)
        writer.commit()
    finally:
        writer.wait_merging_threads()
    index.reload()
    return digests


def get_message_source(tables: TableSet) -> RowSource:
    """Return the rows of `messages`, or raise `AsfMailError` if the `text` column is missing."""
    rows = tables.get_row_source(MESSAGES)
    if "text" not in rows.schema.names:
        raise AsfMailError(
            f"{tables.location}: the table `messages` has no `text` column; "
            "export the mail again with --bodies (bodies=True)"
        )
    return rows


def _iter_indexed_mails(tables: TableSet) -> Iterator[IndexedMail]:
    rows, progress = get_message_source(tables), tables.resources.progress
    progress.restart()
    with progress.stage("indexing", "mails", len(rows)) as count:
        for part in rows.iter_parts(IndexedMail._fields):
            for batch in iter_slices(part.cast(get_schema(IndexedMail))):
                yield from to_rows(batch.columns, IndexedMail)
                count(len(batch))


def _build_document(mail: IndexedMail, stored: bytes, digest: int) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text("subject", normalize_nfc(mail.subject))
    document.add_text("text", normalize_nfc(mail.text))
    document.add_text("kind", mail.kind)
    for address in mail.lists:
        document.add_text("list", address)
    for name in filter(None, (mail.person, mail.person_id)):
        document.add_text("person", normalize_person_key(name))
    document.add_integer("time", UNDATED if mail.date is None else mail.date)
    document.add_integer("digest", digest)
    document.add_bytes("mail", stored)
    return document
