"""Records to JSON-ready dicts and back.

Writing records as JSON Lines.
"""

import functools
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, Literal, TextIO, get_args, get_origin

import attrs
lazy import cattrs

from asfmail.errors import AsfMailError, BadArgumentError
from asfmail.records import Notification, OtherMail, ParseWarning
from asfmail.records.converter import converter

FORMAT = 1
CLASSES: dict[str, type[Notification]] = {
    attrs.fields(cls).kind.default: cls for cls in get_args(Notification)
}
_OF_EVERY_KIND = set.intersection(*(set(attrs.fields_dict(cls)) for cls in CLASSES.values()))
_MAX_REPORTED_ITEMS = 20


def to_dict(notification: Notification) -> dict[str, Any]:
    """A dict for `json.dumps`, with every key and the `id` that the tables use.

    Times are ISO 8601 and durations seconds.
    """
    if not isinstance(notification, Notification):
        raise BadArgumentError(f"to_dict takes a notification, not {type(notification).__name__}")
    fields = converter().unstructure(notification)
    return {"format": FORMAT, "kind": notification.kind, "id": notification.id, **fields}


def from_dict(data: Mapping[str, Any]) -> Notification:
    """The inverse of `to_dict`. Missing keys get their defaults and unknown keys are ignored.

    A value of a later release is kept, and a record of a later kind becomes `other`. Both get the
    warning `not_understood`.
    """
    if not isinstance(data, Mapping):
        raise BadArgumentError(f"a record is a JSON object, not {type(data).__name__}")
    version, kind = data.get("format", FORMAT), data.get("kind")
    if not isinstance(version, int):
        raise AsfMailError(f"the record's format is {version!r}, which is no version number")
    if version > FORMAT:
        raise AsfMailError(
            f"the record has format {version}, which is newer than this asfmail reads "
            f"({FORMAT}); upgrade asfmail"
        )
    if isinstance(kind, str) and kind in CLASSES:
        return _structured(data, CLASSES[kind])
    if isinstance(kind, str) and "mail" in data:  # other programs' JSON has a "kind" too
        shared = {name: data[name] for name in _OF_EVERY_KIND - {"kind"} if name in data}
        return _warned(_structured(shared, OtherMail), [("kind", kind)])
    raise AsfMailError(f"the record's kind is {kind!r:.100}; known are {', '.join(CLASSES)}")


def _structured(data: Mapping[str, Any], cls: type[Notification]) -> Notification:
    with suppress(Exception):  # rare, so only then is each value looked at
        return _get_fail_fast_converter(any_literal=False).structure(data, cls)
    try:
        record = _get_fail_fast_converter(any_literal=True).structure(data, cls)
    except Exception as error:  # the hooks raise many classes
        raise AsfMailError(f"bad record: {_describe_errors(data, cls) or error}") from error
    return _warned(record, list(_unknown_values(record, "")))


@functools.cache
def _get_fail_fast_converter(*, any_literal: bool) -> cattrs.Converter:
    """Return a converter that raises at the first error, instead of collecting all of them."""
    return converter(any_literal=any_literal).copy(detailed_validation=False)


def _describe_errors(data: Mapping[str, Any], cls: type[Notification]) -> str:
    """Return the paths and causes of the errors in the first items of each list in `data`."""
    try:
        converter(any_literal=True).structure(_shorten_lists(data), cls)
    except cattrs.BaseValidationError as error:
        return "; ".join(cattrs.transform_error(error))
    return ""


def _shorten_lists(value: Any, depth: int = 8) -> Any:
    if depth and isinstance(value, Mapping):
        return {key: _shorten_lists(item, depth - 1) for key, item in value.items()}
    if depth and isinstance(value, list):
        return [_shorten_lists(item, depth - 1) for item in value[:_MAX_REPORTED_ITEMS]]
    return value


def _unknown_values(record: Any, prefix: str) -> Iterator[tuple[str, str]]:
    """The place and the value of each string that its field's `Literal` does not list."""
    for field in attrs.fields(type(record)):
        value, known = getattr(record, field.name), _literals(field.type)
        for each in value if isinstance(value, tuple) else [value]:
            if attrs.has(type(each)):
                yield from _unknown_values(each, f"{prefix}{field.name}.")
            elif known and each is not None and each not in known:
                yield prefix + field.name, each


def _literals(kind: object) -> tuple[object, ...]:
    if get_origin(kind) is Literal:
        return get_args(kind)
    return tuple(value for each in get_args(kind) for value in _literals(each))


def _warned(record: Notification, unknown: list[tuple[str, str]]) -> Notification:
    """The record with a warning for each value, unless an earlier reading has left it there."""
    told = set(record.warnings)
    found = dict.fromkeys(
        ParseWarning("not_understood", f"{place} {value!r:.100} is unknown; upgrade asfmail")
        for place, value in unknown
    )
    new = (warning for warning in found if warning not in told)
    return attrs.evolve(record, warnings=(*record.warnings, *new))


_BLOCK_LENGTH = 2**18


def write_json_line(record: Notification, stream: TextIO) -> None:
    """Write `record` to `stream` as one line of ASCII JSON.

    A large record is written in pieces, because escaping can make a text 12 times as long.
    """
    data = to_dict(record)
    if len(record.mail.body) <= _BLOCK_LENGTH:
        stream.write(json.dumps(data, check_circular=False) + "\n")
    else:
        stream.writelines(_encode_in_pieces(data))
        stream.write("\n")


def _encode_in_pieces(value: object) -> Iterator[str]:
    """Yield pieces that add up to `json.dumps(value)`."""
    if isinstance(value, str):
        yield '"'
        for start in range(0, len(value), _BLOCK_LENGTH):
            yield json.dumps(value[start : start + _BLOCK_LENGTH])[1:-1]
        yield '"'
    elif isinstance(value, dict) and value:
        for index, (key, item) in enumerate(value.items()):
            yield f"{', ' if index else '{'}{json.dumps(key)}: "
            yield from _encode_in_pieces(item)
        yield "}"
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield ", " if index else "["
            yield from _encode_in_pieces(item)
        yield "]"
    else:
        yield json.dumps(value)
