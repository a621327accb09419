"""The JSON Schema of `to_dict`'s output, generated from the record classes.

After a change to a record class, run this, or the tests fail:

python -m asfmail.records.schema > asfmail/record.schema.json
"""

import json
from datetime import datetime, timedelta
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import attrs

from asfmail.records.serialization import CLASSES, FORMAT

type Schema = dict[str, Any]

_PLAIN: dict[object, Schema] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    bool: {"type": "boolean"},
    NoneType: {"type": "null"},
    datetime: {"type": "string", "format": "date-time"},
    timedelta: {"type": "number", "description": "Seconds."},
}
_ADDED_BY_TO_DICT: dict[str, Schema] = {
    "format": {"const": FORMAT},
    "id": {
        "description": "The mail's id in the tables.",
        "type": "string",
        "pattern": "^[0-9a-f]{24}$",
    },
}


def record_schema() -> Schema:
    """The schema of one record. It allows further keys, since later releases may add some."""
    classes: dict[str, Schema] = {}
    kinds = [_schema(cls, classes) for cls in CLASSES.values()]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "asfmail record",
        "description": "One mail, as `asfmail parse` and `asfmail.to_dict` write it.",
        "oneOf": kinds,
        "$defs": dict(sorted(classes.items())),
    }


def _schema(kind: Any, classes: dict[str, Schema]) -> Schema:
    """The schema of a field's type. The classes that it refers to are added to `classes`."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return {"type": "string", "enum": list(arguments)}
    if origin is tuple:
        return {"type": "array", "items": _schema(arguments[0], classes)}
    if origin in (Union, UnionType):
        options = [_schema(each, classes) for each in arguments]
        if all(option.keys() == {"type"} for option in options):
            return {"type": [option["type"] for option in options]}
        return {"anyOf": options}
    if kind in _PLAIN:
        return _PLAIN[kind]
    properties = dict(_ADDED_BY_TO_DICT) if kind in CLASSES.values() else {}
    properties |= {field.name: _schema(field.type, classes) for field in attrs.fields(kind)}
    classes[kind.__name__] = {
        "description": kind.__doc__.partition("\n")[0],
        "type": "object",
        "properties": properties,
        "required": list(properties),
    }
    return {"$ref": f"#/$defs/{kind.__name__}"}


if __name__ == "__main__":
    print(json.dumps(record_schema(), indent=2))
