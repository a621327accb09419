"""Selection of the columns that a scan over the facts of one class returns.

A name is looked up in that class, then in the mail's `MailIndex`, and then in its `MailFact`.
`person_id` is that of the row's `identity`.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, cast, get_args

from attrs import frozen
lazy import numpy as np
lazy import pyarrow as pa
lazy from numpy.typing import NDArray

from asfmail.facts.mail import MailFact
from asfmail.storage.schemas import RowClass, get_field_names, get_field_types, is_row_class


class MailIndex(NamedTuple):
    """The properties of a mail that depend on the whole archive."""

    position: int
    """Its zero-based index in time order."""
    lists: tuple[str, ...]
    copies: int
    thread: str
    parent: str | None
    is_repeat: bool
    """A separate mail to another list has reported the same event."""


class MailOrder(NamedTuple):
    positions: NDArray[np.int64]
    """For each stored copy, its mail's position in time order, or -1 unless it is the primary."""
    index_table: pa.Table
    """The `MailIndex` row for each position."""


NESTED_FACT_FIELDS: dict[RowClass, str] = {
    item: name
    for name, hint in get_field_types(MailFact).items()
    for item in filter(is_row_class, get_args(hint))
}
"""Each class of nested facts, with the field of `MailFact` that holds them."""


class PersonFields(NamedTuple):
    """The person of the fact, or else of its mail."""

    person_id: str | None


class Column(NamedTuple):
    owner: RowClass
    name: str

    @property
    def label(self) -> str:
        return f"{self.owner.__name__}_{self.name}"

    @property
    def hint(self) -> Any:
        return get_field_types(self.owner)[self.name]


class Projection(NamedTuple):
    """The columns of a selected field or row. Unlike a field descriptor, it is picklable."""

    columns: list[Column]
    row: RowClass | None


@frozen
class RowSelector:
    row: RowClass
    sources: Mapping[str, object]


@frozen
class FirstItemSelector:
    field: object


@frozen
class ComputedColumn:
    target: object
    function: Callable[[Any], Callable[..., object]]
    fields: tuple[object, ...]


@frozen
class VectorizedColumn:
    target: object
    function: Callable[..., pa.Array | pa.ChunkedArray]
    fields: tuple[object, ...]


def select_row[Row: tuple[Any, ...]](row: type[Row], **sources: object) -> Row:
    """Return a selector for an instance of `row`, whose fields are matched by name.

    `sources` maps a field of `row` to a source field with another name.
    """
    return cast("Row", RowSelector(row, sources))


def select_first[Value](field: Value) -> Value | None:
    """Return a selector for `field` of each mail's first nested fact, in a scan of `MailFact`."""
    return cast("Value", FirstItemSelector(field))


def resolve_columns(selector: object, fact: RowClass) -> list[Column]:
    """Return the columns that `selector`, a field or a `select_row` result, reads."""
    if isinstance(selector, RowSelector):
        sources, names = selector.sources, get_field_types(selector.row)
        overrides = {name: resolve_columns(field, fact)[0] for name, field in sources.items()}
        return [overrides.get(name) or find_column(name, fact) for name in names]
    is_nested = isinstance(selector, FirstItemSelector) and fact is MailFact
    field = selector.field if isinstance(selector, FirstItemSelector) else selector
    for owner in NESTED_FACT_FIELDS if is_nested else _get_lookup_order(fact):
        if field in get_field_names(owner):
            return [Column(owner, get_field_names(owner)[field])]
    raise LookupError(f"a scan of {fact.__name__} has no such field")


def resolve_selectors(selectors: Iterable[object], fact: RowClass) -> list[Projection]:
    return [
        Projection(
            resolve_columns(selector, fact),
            selector.row if isinstance(selector, RowSelector) else None,
        )
        for selector in selectors
    ]


def find_column(name: str, fact: RowClass) -> Column:
    for owner in _get_lookup_order(fact):
        if name in get_field_types(owner):
            return Column(owner, name)
    raise LookupError(f"neither {fact.__name__} nor its mail has a field {name!r}")


def _get_lookup_order(fact: RowClass) -> tuple[RowClass, ...]:
    return fact, MailIndex, MailFact, PersonFields
