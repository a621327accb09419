"""Fingerprints of source files and read options, for appends and for the manifest's sources."""

import hashlib
import json
import os
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import quote, unquote_to_bytes

from attrs import asdict, astuple
lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.facts.columns import Codes, combine_codes, encode_values, read_column
from asfmail.facts.mail import MailFact, Origin
from asfmail.reading.filters import Filters
from asfmail.reading.hooks import name_of as name_of_parser
from asfmail.reading.job import Job
from asfmail.storage.row_sources import RowSource
from asfmail.storage.schemas import get_field_name
from asfmail.version import VERSION

_DIGEST_LENGTH = 32
"""The number of hex digits of the file's SHA-256 at the start of a fingerprint (`stamp`)."""
_QUOTED_PREFIX = "file:"
"""Marks a percent-encoded path. Arrow stores only UTF-8, and a file name may not be UTF-8."""


def compute_origin(path: str, job: Job) -> Origin:
    """Return the real path, and a fingerprint of the content, `VERSION` and `job`'s options."""
    if not (sha256 := _hash_file(path)):
        return Origin()
    file = os.path.realpath(path)
    try:
        file.encode()
    except UnicodeEncodeError:
        file = _QUOTED_PREFIX + quote(os.fsencode(file))
    return Origin(file, f"{sha256[:_DIGEST_LENGTH]} {VERSION} {_hash_options(job)}", sha256)


def read_complete_origins(facts: RowSource) -> set[Origin]:
    """Return the origins whose mails lack no facts, so that an append can skip their files."""
    names, lacks = Origin._fields, get_field_name(MailFact, MailFact.lacks)
    seen: set[Origin] = set()
    incomplete: set[Origin] = set()
    for part in facts.iter_parts([*names, lacks]):
        for origins, rows in ((seen, part), (incomplete, part.filter(part[lacks].is_valid()))):
            origins.update(map(Origin, *(rows[name].to_numpy() for name in names), strict=False))
    return seen - incomplete - {Origin()}


def read_source_files(facts: RowSource) -> list[str]:
    """Return the distinct paths of the files that `facts` were read from."""
    files: list[str] = pc.unique(read_column(facts, MailFact.file)).drop_null().to_pylist()
    return files


def extract_digests(fingerprints: pa.Array) -> pa.Array:
    """Return the digest of each fingerprint. A file with only a digest is read again."""
    return pc.utf8_slice_codeunits(fingerprints, 0, _DIGEST_LENGTH)


def match_current_release(fingerprints: pa.Array) -> pa.Array:
    """Return a mask of the `fingerprints` that contain this release's `VERSION`."""
    return pc.match_substring(fingerprints, f" {VERSION} ").fill_null(False)


def has_outdated_mail(facts: RowSource) -> bool:
    """Return whether `facts` have mail from more than one version of a file."""
    files = encode_values(read_column(facts, MailFact.file))
    checksums = encode_values(read_column(facts, MailFact.sha256))
    return len(np.unique(combine_codes(files, checksums))) > len(np.unique(files))


def is_file_unchanged(file: str, digest: str | None) -> bool:
    """Return whether `file` exists and, if `digest` is known, still has that digest."""
    is_quoted = file.startswith(_QUOTED_PREFIX)
    path = os.fsdecode(unquote_to_bytes(file.removeprefix(_QUOTED_PREFIX))) if is_quoted else file
    return (_hash_file(path) or "").startswith(digest) if digest else os.path.exists(path)


def _hash_file(path: str) -> str | None:
    with suppress(OSError):  # the reader reports the error
        if os.path.isfile(path):  # a pipe can be read only once
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _hash_options(job: Job) -> str:
    filters = astuple(job.filters, recurse=False)
    values = [sorted(value) if isinstance(value, frozenset) else value for value in filters]
    values += [*map(name_of_parser, job.parsers), job.strict, job.max_bytes, job.max_nesting]
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:8]


def serialize_filters(filters: Filters) -> str:
    """Return `filters` as a JSON line for `MailFact.filters`, or `""` if none is set."""
    values = {
        name: value.isoformat() if isinstance(value, datetime) else sorted(value)
        for name, value in asdict(filters, recurse=False).items()
        if value is not None
    }
    return json.dumps(values) + "\n" if values else ""


def append_filters(lines: pa.Array, filters: Filters) -> pa.Array:
    """Return `lines` with the JSON line of `filters` appended to each. Nulls stay null."""
    texts = (pa.scalar(text, lines.type) for text in (serialize_filters(filters), ""))
    return pc.binary_join_element_wise(lines, *texts)


def build_source_entries(facts: RowSource) -> list[dict[str, Any]]:
    """Return a manifest entry for each file and set of filters, sorted by name.

    The name is `None` for mail without a file.
    """
    sources, indices = _index_sources(facts)
    unfiltered = {key[:2]: index for key, index in sources.items() if key[2] == ""}
    merged = np.array([unfiltered.get(key[:2], index) for key, index in sources.items()], np.int64)
    # Hashes take a tenth of the ids' memory. Each is XORed with its entry's index.
    id_name = get_field_name(MailFact, MailFact.id)
    parts = (part.column(0).to_numpy() for part in facts.iter_parts([id_name]))
    hashes = np.fromiter((hash(id) for ids in parts for id in ids), np.int64, len(facts))
    _, first_rows = np.unique(hashes ^ merged[indices], return_index=True)
    counts = np.bincount(merged[indices[first_rows]], minlength=len(sources))
    entries = (
        {
            "name": file and os.path.basename(file),
            "sha256": sha256,
            "mails": count,
            "filters": None if lines is None else list(map(json.loads, lines.splitlines())),
        }
        for (file, sha256, lines), count in zip(sources, counts.tolist(), strict=True)
        if count
    )
    return sorted(entries, key=json.dumps)


def _index_sources(facts: RowSource) -> tuple[dict[tuple[Any, ...], int], Codes]:
    """Return an index for each distinct (file, sha256, filters), and the index of each row."""
    fields = MailFact.file, MailFact.sha256, MailFact.filters
    names = [get_field_name(MailFact, field) for field in fields]
    sources: dict[tuple[Any, ...], int] = {}
    indices = [np.zeros(0, np.int64)]
    for part in facts.iter_parts(names):
        joint = combine_codes(*(encode_values(part[name]) for name in names))
        _, first_rows, inverse = np.unique(joint, return_index=True, return_inverse=True)
        keys = (tuple(row.values()) for row in part.take(first_rows).to_pylist())
        indices.append(np.array([sources.setdefault(key, len(sources)) for key in keys])[inverse])
    return sources, np.concatenate(indices)
