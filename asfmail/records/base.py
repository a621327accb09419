"""What all records share: a short `repr`, a table in a notebook, and quick pickling."""

import sys
from datetime import datetime
from operator import attrgetter
from typing import Any, ClassVar

import attrs

lazy from asfmail.records.html import record_html

_WIDTH = 60


class Record:
    """Base of the frozen classes."""

    __slots__ = ()

    _brief: ClassVar[tuple[str, ...]] = ()
    """The fields that `repr` shows. Empty means all."""

    def __repr__(self) -> str:
        names = self._brief or _layout(self)[0]
        values = ((name, getattr(self, name)) for name in names)
        shown = (f"{name}={_short(value)}" for name, value in values if value not in (None, ()))
        return f"{type(self).__name__}({', '.join(shown)})"

    def _repr_html_(self) -> str:

        return record_html(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """Twice as fast as attrs' own way, and every record from a worker is pickled."""
        names, values = _layout(self)
        return _rebuilt, (type(self), names, values(self))


_LAYOUTS: dict[type, tuple[tuple[str, ...], attrgetter[Any]]] = {}


def _layout(record: Record) -> tuple[tuple[str, ...], attrgetter[Any]]:
    """The names of its fields, and what fetches their values."""
    cls: type = type(record)
    if cls not in _LAYOUTS:
        names = tuple(attrs.fields_dict(cls))
        _LAYOUTS[cls] = names, attrgetter(*names)
    return _LAYOUTS[cls]


def _rebuilt(cls: type[Record], names: tuple[str, ...], values: tuple[object, ...]) -> Record:
    # Python matches interned keywords by identity, and others by comparing each with all.
    return cls(**dict(zip(map(sys.intern, names), values, strict=True)))


def _short(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, str) and len(value) > _WIDTH:
        return repr(value[: _WIDTH - 3] + "...")
    if isinstance(value, tuple) and len(value) > 3:
        return f"({', '.join(map(_short, value[:3]))}, ...)"
    return repr(value)
