"""The cattrs converter between the record classes and plain values."""

import functools
from datetime import datetime, timedelta
from typing import Literal, get_origin

lazy import cattrs


@functools.cache
def converter(*, any_literal: bool = False) -> cattrs.Converter:
    """With `any_literal`, a `Literal` field takes any string."""
    made = cattrs.Converter(unstruct_collection_overrides={tuple: list})
    made.register_unstructure_hook(datetime, datetime.isoformat)
    made.register_unstructure_hook(timedelta, _seconds)
    made.register_structure_hook(datetime, _time)
    made.register_structure_hook(timedelta, lambda value, _: timedelta(seconds=value))
    for plain in (str, int, bool):
        made.register_structure_hook(plain, _exactly)
    made.register_structure_hook_func(lambda kind: kind == tuple[str, ...], _texts)
    if any_literal:
        made.register_structure_hook_func(_is_literal, lambda value, _: _exactly(value, str))
    return made


def _is_literal(kind: object) -> bool:
    return get_origin(kind) is Literal


def _seconds(duration: timedelta) -> float:
    seconds = duration.total_seconds()
    return int(seconds) if seconds.is_integer() else seconds


def _time(text: str, _: type) -> datetime:
    time = datetime.fromisoformat(text)
    if time.tzinfo is None:
        raise ValueError("a time needs its offset")
    return time


def _texts(values: object, _: type) -> tuple[str, ...]:
    if not isinstance(values, list | tuple) or not all(isinstance(each, str) for each in values):
        raise TypeError("expected a list of strings")
    return tuple(values)


def _exactly(value: object, kind: type) -> object:
    """Refuse what cattrs would coerce: it reads null as "None" and "false" as True."""
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value
