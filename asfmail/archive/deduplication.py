"""Selection of the copies of mail that an archive keeps, so that none is lost or duplicated.

An append removes a stored copy only if another copy of the same mail replaces it:

- Its file yields the mail again, with the same `id` or with one that this release has corrected.
- The same copy comes from another file, and its own file is missing or changed, as after a move.

In any archive, a truncated copy is replaced by a more complete one. Their ids differ, because an id
covers the body. A copy may be truncated if it exceeded a limit or is the last mail of its file. It
is compared with the mails of equal date and Message-ID, or else subject. One that ends inside its
headers is compared with those of equal Message-ID or first line, which is an mbox's envelope.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property, partial
from typing import NamedTuple

lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.facts.columns import Codes, Mask, combine_codes, encode_values, match_rows, read_column
from asfmail.facts.fingerprints import extract_digests, is_file_unchanged, match_current_release
from asfmail.facts.mail import MailFact
from asfmail.storage.conversion import to_rows
from asfmail.storage.row_sources import ChainedRows, RowSource
from asfmail.storage.schemas import get_field_name

_OVER_LIMIT = "over_limit"
_MAX_COMPARISONS = 100
"""The maximum number of comparisons for one copy, which keeps the run time linear."""


class _Copy(NamedTuple):
    """The fields of `MailFact` that determine whether one copy is a prefix of another."""

    id: str
    message_id: str | None
    date: datetime | None
    subject: str | None
    list_address: str | None
    warnings: tuple[str, ...]
    first_line_sum: int | None
    head_sum: int | None
    body_sums: bytes | None
    body_length: int | None

    @property
    def is_over_limit(self) -> bool:
        return _OVER_LIMIT in self.warnings

    @property
    def has_body(self) -> bool:
        """False if the copy ends inside its headers."""
        return self.first_line_sum is None or self.head_sum is not None

    @property
    def completeness(self) -> tuple[bool, bool, int]:
        """A sort key for the copies of one mail, with the most complete last."""
        return self.has_body, not self.is_over_limit, self.body_length or 0


def find_truncated_copies(facts: RowSource) -> dict[int, int]:
    """Map the row of each truncated copy to the row of the most complete copy of that mail."""
    files = _assign_file_numbers(facts)
    is_last = _is_valid(facts, MailFact.position) & (np.diff(files, append=-1) != 0)
    message_ids = read_column(facts, MailFact.message_id)
    has_no_body = find_copies_without_body(facts)
    names = pc.coalesce(message_ids, read_column(facts, MailFact.subject))
    mails = combine_codes(encode_values(names), encode_values(read_column(facts, MailFact.date)))
    pairs = set(_iter_candidate_pairs(facts, mails, is_last | _is_over_limit(facts), is_last))
    if has_no_body.any():
        has_id = has_no_body & np.asarray(message_ids.is_valid())
        pairs.update(_iter_candidate_pairs(facts, encode_values(message_ids), has_id, is_last))
        first_lines = encode_values(read_column(facts, MailFact.first_line_sum))
        # Some programs give all mails of a file the same envelope.
        candidates = _iter_candidate_pairs(facts, first_lines, has_no_body, is_last)
        pairs.update((row, other) for row, other in candidates if files[row] != files[other])
    copies = _read_copies(facts, {row for pair in pairs for row in pair})
    replacements: dict[int, int] = {}
    for row, other in sorted(pairs, key=lambda pair: (copies[pair[1]].completeness, pair)):
        is_only_last = is_last[row] and not is_last[other] and files[row] != files[other]
        if _is_prefix_of(copies[row], copies[other], is_only_last):
            replacements[row] = other
    return replacements


def find_copies_without_body(facts: RowSource) -> Mask:
    """Return whether each copy ends before its body starts."""
    return _is_valid(facts, MailFact.first_line_sum) & ~_is_valid(facts, MailFact.head_sum)


def _is_valid(facts: RowSource, field: object) -> Mask:
    return np.asarray(read_column(facts, field).is_valid())


def _encode_fields(facts: RowSource, *fields: object) -> Codes:
    return combine_codes(*(encode_values(read_column(facts, field)) for field in fields))


def _is_prefix_of(copy: _Copy, other: _Copy, is_only_last: bool) -> bool:
    """Return whether `copy`, which may be truncated, is a prefix of `other`.

    `is_only_last` means that they are in different files, and only `copy` is the last in its file.
    """
    is_more_complete = other.completeness > copy.completeness
    if not copy.has_body:
        headers, other_headers = (copy.message_id, copy.subject), (other.message_id, other.subject)
        are_prefixes = map(_is_header_prefix, headers, other_headers, strict=False)
        return is_more_complete and all(are_prefixes)
    if copy.subject != other.subject or not (copy.message_id or copy.head_sum == other.head_sum):
        return False
    if copy.is_over_limit:
        return is_more_complete and not other.is_over_limit
    if copy.list_address and other.list_address and copy.list_address != other.list_address:
        return False  # the other list may just have added a footer
    if copy.body_sums is None or other.body_sums is None:
        # Records and the exports of release 0.2.0 have no checksums, so only headers are compared.
        return copy.message_id is not None and is_only_last and not other.is_over_limit
    return is_more_complete and other.body_sums.startswith(copy.body_sums)


def _is_header_prefix(prefix: str | None, header: str | None) -> bool:
    """Return whether `prefix` can start `header`. A truncated one may be closed or undecoded."""
    return (header or "").startswith((prefix or "").rstrip(">").partition("=?")[0].rstrip("= "))


def _assign_file_numbers(facts: RowSource) -> Codes:
    """Return a number for each read of a file or stream, whose mails are stored contiguously."""
    files = _encode_fields(facts, MailFact.path, MailFact.stamp)
    positions = np.asarray(read_column(facts, MailFact.position).fill_null(-1))
    return np.cumsum((np.diff(files, prepend=-1) != 0) | (np.diff(positions, prepend=-1) <= 0))


def _is_over_limit(facts: RowSource) -> Mask:
    warnings, mask = read_column(facts, MailFact.warnings), np.zeros(len(facts), bool)
    rows = pc.list_parent_indices(warnings).filter(pc.equal(warnings.flatten(), _OVER_LIMIT))
    mask[np.asarray(rows)] = True
    return mask


def _iter_candidate_pairs(
    facts: RowSource, keys: Codes, mask: Mask, is_last: Mask
) -> Iterator[tuple[int, int]]:
    """Yield each row in `mask` paired with a copy of each other mail that has its key."""
    rows = np.flatnonzero(match_rows(keys, mask) & (np.bincount(keys)[keys] > 1))
    if not len(rows):
        return
    rows = rows[np.argsort(is_last[rows], kind="stable")]  # a copy that is not last is complete
    ids = encode_values(read_column(facts, MailFact.id).take(rows))
    entries = list(zip(rows.tolist(), keys[rows].tolist(), ids.tolist(), strict=True))
    groups: dict[int, dict[int, int]] = defaultdict(dict)
    for row, key, id in entries:
        if len(groups[key]) < _MAX_COMPARISONS:
            groups[key].setdefault(id, row)
    for row, key, id in entries:
        if mask[row]:
            yield from ((row, other) for other_id, other in groups[key].items() if other_id != id)


def _read_copies(facts: RowSource, rows: set[int]) -> dict[int, _Copy]:
    table = ChainedRows([facts], ~_build_exclusion_mask(rows, len(facts))).read(_Copy._fields)
    return dict(zip(sorted(rows), to_rows(table.columns, _Copy), strict=True))


class LostMail(NamedTuple):
    """What replacing one set of facts by another would lose, in numbers of mails."""

    missing_count: int
    """Mails that would be missing, truncated, or no longer on one of their lists."""
    downgraded_count: int
    """Mails that would be left with only the facts of an earlier release."""


def deduplicate_facts(
    base: RowSource | None, new_facts: RowSource, joined: Sequence[RowSource]
) -> RowSource:
    """Return the deduplicated facts of an append's `base`, `new_facts` and `joined` exports."""
    sources = [source for source in (base, new_facts, *joined) if source] or [new_facts]
    facts = new_facts if sources == [new_facts] else ChainedRows(sources)
    if not facts:
        return facts
    if not base:
        is_complete = _build_exclusion_mask(find_truncated_copies(facts), len(facts))
        return facts if is_complete.all() else ChainedRows(sources, is_complete)
    append = _Append(facts, len(base))
    is_kept = append.find_retained_copies()
    stamps = append.get_fingerprints(is_kept)
    return ChainedRows(sources, is_kept, {get_field_name(MailFact, MailFact.stamp): stamps})


def count_lost_mail(old: RowSource, new: RowSource) -> LostMail:
    """Count the mails that appending `new` to `old` would keep, and that `new` alone lacks."""
    if not old:
        return LostMail(0, 0)
    append = _Append(ChainedRows([old, new]), len(old))
    is_new = ~append.is_stored
    is_missing = ~match_rows(append.copies, is_new)
    if is_missing.any():
        is_missing &= append.find_retained_copies()
    is_downgraded = match_rows(append.ids, is_new) & ~append.lacks_facts
    is_downgraded &= ~match_rows(append.ids, is_new & ~append.lacks_facts)
    return LostMail(*(len(np.unique(append.ids[mask])) for mask in (is_missing, is_downgraded)))


def _build_exclusion_mask(rows: Iterable[int], row_count: int) -> Mask:
    mask = np.ones(row_count, bool)
    mask[list(rows)] = False
    return mask


class _Append:
    """The copies of an append. The first `stored_count` are the export's."""

    def __init__(self, facts: RowSource, stored_count: int) -> None:
        self._facts = facts
        self.is_stored = np.arange(len(facts)) < stored_count
        self._encode, self._is_valid = partial(_encode_fields, facts), partial(_is_valid, facts)
        self.lacks_facts = self._is_valid(MailFact.lacks)
        self.ids = self._encode(MailFact.id)
        self.copies = combine_codes(self.ids, self._encode(MailFact.list_address))

    def find_retained_copies(self) -> Mask:
        """Return whether each copy is in the export after the append."""
        replacements = find_truncated_copies(self._facts)
        is_complete = _build_exclusion_mask(replacements, len(self._facts))
        is_old = self.is_stored & (self._files > 0)
        is_new = ~self.is_stored & (self._files > 0)
        is_current = is_new & ~self.lacks_facts
        file_copies = combine_codes(self._files, self.copies)
        is_replaced = is_old & match_rows(file_copies, is_current)
        # A copy from an older export must not replace one that has all its facts.
        is_replaced |= is_new & self.lacks_facts & match_rows(file_copies, is_old)
        is_replaced |= self._find_moved_copies(is_old & ~is_replaced, is_current)
        is_replaced |= self._find_corrected_copies(is_old & ~is_replaced, is_current & is_complete)
        is_kept = is_complete & ~is_replaced
        # A complete mail is never replaced by a truncated copy of it.
        rows = np.array(sorted({*replacements.values()}), np.int64)
        is_kept[rows] |= is_complete[rows] & ~match_rows(self.ids, is_kept)[rows]
        return is_kept

    def get_fingerprints(self, is_kept: Mask) -> pa.Array:
        """Return each copy's fingerprint. A file version that lost copies will be read again."""
        has_lost = self.is_stored & match_rows(self._file_versions, self.is_stored & ~is_kept)
        digests = extract_digests(self._fingerprints)
        return pc.if_else(pa.array(has_lost), digests, self._fingerprints)

    def _find_moved_copies(self, candidates: Mask, is_new: Mask) -> Mask:
        """Return the `candidates` that another file gives, and whose file version is missing."""
        is_elsewhere = candidates & match_rows(self.copies, is_new)
        rows = np.flatnonzero(is_elsewhere)
        first_rows = rows[np.unique(self._file_versions[rows], return_index=True)[1]]
        files = read_column(self._facts, MailFact.file).take(first_rows).to_pylist()
        digests = extract_digests(self._fingerprints.take(first_rows)).to_pylist()
        is_gone = np.zeros_like(is_elsewhere)
        is_unchanged = map(is_file_unchanged, files, digests, strict=True)
        is_gone[first_rows] = ~np.fromiter(is_unchanged, bool)
        return is_elsewhere & match_rows(self._file_versions, is_gone)

    def _find_corrected_copies(self, candidates: Mask, is_new: Mask) -> Mask:
        """Return the `candidates` whose raw message was read again and got another `id`."""
        is_new = is_new & ~match_rows(self.copies, self.is_stored)
        candidates = candidates & ~match_rows(self.copies, ~self.is_stored)
        # A position identifies a message only within one version of its file.
        positions = self._encode(MailFact.position, MailFact.message_id)
        keys = combine_codes(self._file_versions, positions)
        is_corrected = candidates & match_rows(keys, is_new) & self._is_valid(MailFact.position)
        candidates &= ~np.asarray(match_current_release(self._fingerprints))
        if candidates.any():
            has_checksums = self._is_valid(MailFact.head_sum)
            checksums = self._encode(MailFact.head_sum, MailFact.body_sums, MailFact.body_length)
            is_corrected |= candidates & has_checksums & match_rows(checksums, is_new)
            # Records and the exports of release 0.2.0 have no checksums.
            headers = self._encode(
                MailFact.file, MailFact.message_id, MailFact.date, MailFact.list_address
            )
            candidates &= ~has_checksums & self._is_valid(MailFact.message_id)
            is_corrected |= candidates & match_rows(headers, is_new)
        return is_corrected

    @cached_property
    def _files(self) -> Codes:
        return self._encode(MailFact.file)

    @cached_property
    def _fingerprints(self) -> pa.Array:
        return read_column(self._facts, MailFact.stamp)

    @cached_property
    def _file_versions(self) -> Codes:
        """A code for each pair of a file's path and the digest of its content."""
        return combine_codes(self._files, encode_values(extract_digests(self._fingerprints)))
