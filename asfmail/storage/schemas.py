"""Arrow schemas and column names of row classes.

A row class is a `NamedTuple`. A column is named by its field, as in `CommitRow.author`, which
mypy checks and gives the type of the column's values.
"""

import functools
from collections.abc import Mapping
from datetime import datetime, timedelta
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

lazy import pyarrow as pa

from asfmail.storage.redaction import Redaction

type RowClass = type[tuple[Any, ...]]

Body = Annotated[str | None, "body", Redaction.LEFT_OUT]
"""A column of mail text, which a table has only with `bodies=True`."""


@functools.cache
def get_field_types(cls: RowClass) -> Mapping[str, Any]:
    """Return the type of each field of `cls`, without `| None`."""
    return {name: _unwrap_optional(hint) for name, hint in get_type_hints(cls).items()}


@functools.cache
def get_body_columns(cls: RowClass) -> frozenset[str]:
    hints = get_type_hints(cls, include_extras=True)
    return frozenset(name for name, hint in hints.items() if hint == Body)


@functools.cache
def get_required_lists(cls: RowClass) -> frozenset[str]:
    """Return the names of the fields that are a tuple and never `None`."""
    hints = get_type_hints(cls).items()
    return frozenset(name for name, hint in hints if get_origin(hint) is tuple)


@functools.cache
def get_field_names(cls: RowClass) -> Mapping[object, str]:
    """Return a mapping from field descriptors to names: `CommitRow.author` to `"author"`."""
    return {getattr(cls, name): name for name in get_field_types(cls)}


def get_field_name(cls: RowClass, field: object) -> str:
    return get_field_names(cls)[field]


@functools.cache
def get_schema(cls: RowClass, bodies: bool = True) -> pa.Schema:
    omitted = frozenset() if bodies else get_body_columns(cls)
    hints = get_field_types(cls).items()
    return pa.schema([(name, get_arrow_type(hint)) for name, hint in hints if name not in omitted])


def get_arrow_type(hint: Any) -> pa.DataType:
    if get_origin(hint) is tuple:
        # "element" is Parquet's name for a list's items.
        return pa.list_(pa.field("element", get_arrow_type(get_args(hint)[0])))
    if is_row_class(hint):
        return pa.struct(get_schema(hint))
    return {
        str: pa.large_string(),  # a column of a big archive can exceed 2 GB
        bytes: pa.large_binary(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        datetime: pa.timestamp("us", tz="UTC"),
        timedelta: pa.duration("us"),
    }[hint]


def get_nested_fields(data_type: pa.DataType) -> list[pa.Field]:
    """Return the struct fields of a list of structs. Any other type has none."""
    is_nested = pa.types.is_list(data_type) and pa.types.is_struct(data_type.value_type)
    return list(data_type.value_type) if is_nested else []


def is_row_class(hint: Any) -> bool:
    return hasattr(hint, "_fields")


def _unwrap_optional(hint: Any) -> Any:
    if get_origin(hint) in (Union, UnionType):
        (hint,) = {_unwrap_optional(member) for member in get_args(hint) if member is not NoneType}
    return type(get_args(hint)[0]) if get_origin(hint) is Literal else hint
