"""Scans: the Arrow columns of the facts of one class, joined with those of their mails."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from asfmail.engine.projection import (
    NESTED_FACT_FIELDS,
    Column,
    MailIndex,
    MailOrder,
    PersonFields,
    Projection,
    find_column,
    resolve_columns,
)
from asfmail.engine.table import RowFilter
from asfmail.facts.mail import MailFact
from asfmail.storage.conversion import to_array, to_field_values, to_python, to_rows
from asfmail.storage.row_sources import RowSource
from asfmail.storage.schemas import (
    RowClass,
    get_field_name,
    get_field_types,
    get_nested_fields,
    get_schema,
)

_PERSON_ID = Column(PersonFields, "person_id")


def scan_facts(
    facts: RowSource,
    order: MailOrder,
    fact: RowClass,
    columns: Sequence[Column],
    where: RowFilter | None,
    person_ids: Callable[[], Mapping[str, str]],
) -> Iterator[pa.Table]:
    """Yield `columns` under their labels, in stored order.

    Secondary copies are omitted, and so are the nested facts of a mail that repeats an event.
    `person_ids` returns the `person_id` of each identity, and is called only if that is selected.
    """
    is_nested = fact is not MailFact
    filter_columns = resolve_columns(where.field, fact) if where else []
    sources = [_get_source_column(column, fact) for column in (*columns, *filter_columns)]
    repeats = np.asarray(order.index_table[get_field_name(MailIndex, MailIndex.is_repeat)])
    start = 0
    for number, length in enumerate(facts.part_lengths):
        positions, start = order.positions[start : start + length], start + length
        children, mails = None, np.arange(length)
        if is_nested:
            lists = _read_nested(facts, number, fact, sources)
            children, mails = lists.flatten(), np.asarray(pc.list_parent_indices(lists))
        part = _FactPart(facts, number, order, positions, fact, children, mails, person_ids)
        is_included = (positions[mails] >= 0) & ~(repeats[positions[mails]] & is_nested)
        rows = np.flatnonzero(is_included)
        if where and len(rows):
            (filter_values,) = part.read_columns(filter_columns, rows).columns
            rows = rows[np.asarray(where.compute_mask(filter_values))]
        if len(rows):
            yield part.read_columns(columns, rows)


class _FactPart(NamedTuple):
    """The facts of one class in one stored part, from which filters and selectors read."""

    facts: RowSource
    number: int
    """The index of the part in `facts`."""
    order: MailOrder
    positions: np.ndarray[Any, Any]
    """The position of each mail in time order."""
    fact: RowClass
    children: pa.StructArray | None
    """The nested facts, or `None` in a scan of `MailFact`."""
    mails: np.ndarray[Any, Any]
    """The index of each fact's mail."""
    person_ids: Callable[[], Mapping[str, str]]

    def read_columns(self, columns: Sequence[Column], rows: np.ndarray[Any, Any]) -> pa.Table:
        """Return `columns` under their labels, for the facts at the indices `rows`."""
        sources = {column: _get_source_column(column, self.fact) for column in columns}
        names = [name for owner, name in sources.values() if owner is MailFact]
        mail_columns = self.facts.read_part(self.number, list(dict.fromkeys(names)))
        mails = self.mails[rows]
        nested_lists = {
            owner: _read_nested(self.facts, self.number, owner, sources.values())
            for owner in {owner for owner, _ in sources.values()}
            if self.fact is MailFact and owner in NESTED_FACT_FIELDS
        }
        is_identity = np.array_equal(mails, np.arange(len(self.positions)))
        arrays = {}
        for column, (owner, name) in sources.items():
            if owner is MailFact:
                values = mail_columns[name] if is_identity else mail_columns[name].take(mails)
            elif owner is MailIndex:
                values = self.order.index_table[name].take(self.positions[mails])
            elif owner is self.fact and self.children is not None:
                values = self.children.field(name)
                values = values if len(rows) == len(values) else values.take(rows)
            elif owner in nested_lists:
                values = _get_first_values(nested_lists[owner], name).take(mails)
            else:
                raise LookupError(f"a scan cannot read the fields of {owner.__name__}")
            if column == _PERSON_ID:
                values = map_strings(values, self.person_ids().get)
            arrays[column.label] = values
        return pa.table(arrays)


def _read_nested(
    facts: RowSource, number: int, fact: RowClass, columns: Iterable[Column]
) -> pa.ListArray:
    """Return each mail's list of `fact` in part `number`, with the fields that `columns` name."""
    fields = [name for owner, name in dict.fromkeys(columns) if owner is fact]
    # The lengths of the lists are stored with each field, so at least one must be read.
    fields = fields or list(get_field_types(fact))[:1]
    return facts.read_nested(number, NESTED_FACT_FIELDS[fact], fields)


def _get_first_values(lists: pa.ListArray, name: str) -> pa.Array:
    """Return the field `name` of the first item in each list, or null for an empty list."""
    is_empty = np.asarray(pc.list_value_length(lists).fill_null(0)) == 0
    return lists.values.field(name).take(pa.array(np.asarray(lists.offsets)[:-1], mask=is_empty))


def _get_source_column(column: Column, fact: RowClass) -> Column:
    """Return the stored column from which the values of `column` are derived."""
    return find_column("identity", fact) if column == _PERSON_ID else column


def map_strings(
    strings: pa.Array | pa.ChunkedArray, function: Callable[[str], str | None]
) -> pa.Array:
    """Return `strings` mapped by `function`, which is called once for each distinct value."""
    encoded = to_array(strings).dictionary_encode()
    values = [function(text) for text in to_python(encoded.dictionary, str)]
    return pa.array(values, strings.type).take(encoded.indices)


def project_rows(selectors: Sequence[Projection], batch: pa.Table) -> Iterator[Any]:
    """Return the rows of `batch`, with a Python value for each of `selectors`."""
    values = []
    for columns, row in selectors:
        arrays = [batch[column.label] for column in columns]
        values.append(to_rows(arrays, row) if row else to_field_values(arrays[0], *columns[0]))
    return zip(*values, strict=True)


def iter_nested_field_names(fact: RowClass, columns: Iterable[Column]) -> Iterator[str]:
    """Yield the nested fact fields among `columns`, named as in `MailFact.lacks`."""
    for owner, name in (_get_source_column(column, fact) for column in columns):
        if owner is MailFact:
            fields = get_nested_fields(get_schema(MailFact).field(name).type)
            yield from (f"{name}.{field.name}" for field in fields)
        elif owner in NESTED_FACT_FIELDS:
            yield f"{NESTED_FACT_FIELDS[owner]}.{name}"
