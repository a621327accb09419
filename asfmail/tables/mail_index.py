"""The mail index: each mail's primary copy, position in time order, thread and parent.

Threading uses Message-ID, In-Reply-To, References and Thread-Index, and never the subject. Only a
few integers per mail are held in memory, and no text.
"""

from collections import OrderedDict
from datetime import datetime, timedelta

lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc
lazy from numpy.typing import NDArray

from asfmail.engine.context import BuildContext
from asfmail.engine.disjoint_set import DisjointSet
from asfmail.engine.projection import MailIndex, MailOrder
from asfmail.engine.sorting import get_sort_indices
from asfmail.facts.columns import Codes, encode_values, read_column
from asfmail.facts.mail import MailFact
from asfmail.storage.conversion import iter_slices, to_python
from asfmail.storage.row_sources import ChainedRows, RowSource
from asfmail.storage.schemas import get_field_name, get_schema

_CROSS_LIST_WINDOW = timedelta(minutes=10)
_SELF, _PARENT, _ANCESTOR = range(3)
_INDEX_ROOT, _INDEX_STEP = 44, 10
"""The hex digits of Outlook's Thread-Index for the conversation, and for each reply."""


def get_list_addresses(context: BuildContext) -> list[str]:
    """Return the sorted addresses of all lists that have mail in the archive."""
    lists = context.mail_order.index_table[get_field_name(MailIndex, MailIndex.lists)]
    return sorted(pc.unique(pc.list_flatten(lists)).to_pylist())


def _find_threads_and_parents(facts: RowSource, positions: Codes) -> tuple[Codes, Codes]:
    """Return for each position that of its thread's root, and that of its parent or -1."""
    mail_count, primary_copies = int(positions.max()) + 1, ChainedRows([facts], positions >= 0)
    rows, name, role = _encode_thread_headers(primary_copies)
    position, name_count = positions[positions >= 0][rows], int(name.max(initial=0)) + 1
    sets = DisjointSet(mail_count + name_count)
    sets.union_pairs(position, mail_count + name)
    earliest = sets.find_roots(np.arange(mail_count))  # of the mails that shared names connect
    owners, is_own = np.full(name_count, mail_count), role == _SELF
    np.minimum.at(owners, name[is_own], position[is_own])
    target = owners[name]
    is_link = ~is_own & (target != mail_count) & (target != position)
    parents, is_parent = np.full(mail_count, -1), is_link & (role == _PARENT)
    parents[position[is_parent]] = target[is_parent]
    return _find_thread_roots(earliest, position[is_link]), parents


def _find_thread_roots(earliest: Codes, replies: Codes) -> Codes:
    """Return for each position the earliest one in its thread that is not among `replies`.

    Clock skew can date a reply before its parent. In a cycle of replies, the earliest is the root.
    """
    mail_count = len(earliest)
    ranks = np.arange(mail_count)
    ranks[replies] += mail_count
    best = np.full(mail_count, 2 * mail_count)
    np.minimum.at(best, earliest, ranks)
    roots: Codes = best[earliest] % mail_count
    return roots


def _encode_thread_headers(facts: RowSource) -> tuple[Codes, Codes, NDArray[np.int8]]:
    """Return the mail's row, a code and the role of each Message-ID and Thread-Index header."""
    message_id, parent, index = (
        _replace_empty_with_null(read_column(facts, field))
        for field in (MailFact.message_id, MailFact.in_reply_to, MailFact.thread_index)
    )
    references = read_column(facts, MailFact.references)
    ancestors, lengths = references.flatten(), np.asarray(references.value_lengths().fill_null(0))
    last = ancestors.take(pa.array(lengths.cumsum() - 1, mask=lengths == 0))
    parent = pc.coalesce(parent, last)
    is_outlook_reply = pc.and_(parent.is_null(), pc.greater(pc.utf8_length(index), _INDEX_ROOT))
    reply_index = pc.if_else(is_outlook_reply, index, None)
    parent = pc.coalesce(parent, pc.utf8_slice_codeunits(reply_index, 0, -_INDEX_STEP))
    root = pc.utf8_slice_codeunits(reply_index, 0, _INDEX_ROOT)
    arrays = [message_id, index, parent, root, ancestors]
    kinds = np.array([_SELF, _SELF, _PARENT, _ANCESTOR, _ANCESTOR], np.int8)
    roles = kinds.repeat(list(map(len, arrays)))
    all_rows = np.arange(len(message_id))
    rows = np.concatenate([all_rows, all_rows, all_rows, all_rows, all_rows.repeat(lengths)])
    names = encode_values(pa.chunked_array(arrays))
    is_named = names > 0
    return rows[is_named], names[is_named], roles[is_named]


def _replace_empty_with_null(strings: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(strings, ""), None, strings)


def build_mail_order(facts: RowSource) -> MailOrder:
    """Return the order and the index of the mails, independent of the order of `facts`."""
    if not len(facts):
        return MailOrder(np.zeros(0, np.int64), get_schema(MailIndex).empty_table())
    rows, lists, copies = _find_primary_copies(facts)
    order = _sort_by_time(facts, rows)
    rows, lists, copies = rows[order], lists.take(order), copies[order]
    positions = np.full(len(facts), -1)
    positions[rows] = np.arange(len(rows))
    threads, parents = _find_threads_and_parents(facts, positions)
    ids = read_column(facts, MailFact.id).take(rows)
    thread_ids, parent_ids = ids.take(threads), ids.take(pa.array(parents, mask=parents < 0))
    repeats = _find_repeated_events(facts, rows, lists)
    arrays = [np.arange(len(rows)), lists, copies, thread_ids, parent_ids, repeats]
    return MailOrder(positions, pa.table(arrays, schema=get_schema(MailIndex)))


def _rank_strings(
    facts: RowSource, field: object, rows: NDArray[np.int64] | None = None
) -> pa.Array:
    """Return integers that sort like the string column `field`, with null last, in less memory."""
    values = read_column(facts, field)
    return pc.rank(values if rows is None else values.take(rows), tiebreaker="dense")


def _sort_by_keys(*keys: pa.Array) -> NDArray[np.int64]:
    table = pa.table(list(keys), names=[str(number) for number in range(len(keys))])
    return get_sort_indices(table, table.column_names)


def _find_primary_copies(facts: RowSource) -> tuple[NDArray[np.int64], pa.Array, NDArray[np.int64]]:
    """Return each mail's primary copy, lists and copy count, in the order of the ids."""
    ids, lists = _rank_strings(facts, MailFact.id), _rank_strings(facts, MailFact.list_address)
    keys = [ids, lists]
    if pc.max(ids).as_py() < len(ids):  # a list may add a tag to the subject
        keys += [read_column(facts, MailFact.lacks).is_valid()]
        keys += [read_column(facts, MailFact.date), _rank_strings(facts, MailFact.subject)]
        keys += [_rank_strings(facts, MailFact.path), read_column(facts, MailFact.position)]
        keys += [_rank_strings(facts, MailFact.stamp)]
    order = _sort_by_keys(*keys)
    is_first = np.diff(np.asarray(ids, np.int64)[order], prepend=0) != 0
    starts = np.append(np.flatnonzero(is_first), len(order))
    addresses = read_column(facts, MailFact.list_address).take(order)
    is_new_list = is_first | (np.diff(np.asarray(lists, np.int64)[order], prepend=0) != 0)
    is_new_list &= np.asarray(addresses.is_valid())
    offsets = np.append(0, np.cumsum(is_new_list))[starts].astype(np.int32)
    list_type = get_schema(MailIndex).field(get_field_name(MailIndex, MailIndex.lists)).type
    distinct_addresses = addresses.filter(pa.array(is_new_list))
    mail_lists = pa.ListArray.from_arrays(offsets, distinct_addresses, list_type)
    return order[is_first], mail_lists, np.diff(starts)


def _sort_by_time(facts: RowSource, rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return the order by date (null last), then file name, position, Message-ID and id.

    Undated mail that is not from a file keeps its input order.
    """
    dates = read_column(facts, MailFact.date).take(rows)
    paths = read_column(facts, MailFact.path).take(rows)
    has_no_file = pc.starts_with(paths, "<").fill_null(True)  # as in <stdin>
    input_order = np.where(np.asarray(pc.and_(dates.is_null(), has_no_file)), rows, -1)
    return _sort_by_keys(
        dates,
        read_column(facts, MailFact.tie_break).take(rows),
        pa.array(input_order),
        paths,
        read_column(facts, MailFact.position).take(rows),
        *([_rank_strings(facts, MailFact.message_id, rows)] if paths.null_count else []),
    )


def _find_repeated_events(
    facts: RowSource, rows: NDArray[np.int64], lists: pa.Array
) -> NDArray[np.bool_]:
    repeats = np.zeros(len(rows), bool)
    checksums = read_column(facts, MailFact.event_checksum).take(rows)
    _, inverse, counts = np.unique(checksums.fill_null(-1), return_inverse=True, return_counts=True)
    positions = np.flatnonzero((counts[inverse] > 1) & np.asarray(checksums.is_valid()))
    if len(pc.unique(lists.flatten())) < 2:
        return repeats
    dates = read_column(facts, MailFact.date).take(rows)
    candidates = pa.table({"checksum": checksums, "date": dates, "lists": lists}).take(positions)
    duplicates, hints = CrossListDuplicates(), (int, datetime, tuple[str, ...])
    repeats[positions] = [
        duplicates.is_repeat(*mail)
        for part in iter_slices(candidates)
        for mail in zip(*map(to_python, part.columns, hints, strict=False), strict=True)
    ]
    return repeats


class CrossListDuplicates:
    """Detects an event that was mailed to several lists, each time with a new Message-ID."""

    def __init__(self) -> None:
        self._recent: OrderedDict[int, tuple[datetime, set[str]]] = OrderedDict()

    def is_repeat(self, event: int, date: datetime | None, lists: tuple[str, ...]) -> bool:
        """Return whether other lists recently received `event`. Calls must be in time order."""
        if date is None or not lists:
            return False
        while self._recent and date - next(iter(self._recent.values()))[0] > _CROSS_LIST_WINDOW:
            self._recent.popitem(last=False)
        earlier = self._recent.get(event)
        if earlier and earlier[1].isdisjoint(lists):
            earlier[1].update(lists)
            return True
        self._recent[event] = (date, set(lists))
        self._recent.move_to_end(event)
        return False
