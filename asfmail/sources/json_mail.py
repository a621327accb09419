"""Mail in JSON: the records that `asfmail parse` writes, and Pony Mail's answers."""

from collections.abc import Iterator
from itertools import count
from typing import Any, cast

from asfmail.errors import AsfMailError, AsfMailWarning
from asfmail.records.serialization import from_dict
from asfmail.sources.items import Item, no_mail
from asfmail.sources.json_values import json_values
from asfmail.sources.ponymail import is_ponymail, ponymail_messages
from asfmail.utils.patterns import pattern

# {"format": 1, "kind": "jira", ...   in any order of keys, as jq or a database may write it
_START = pattern(rb'(?:\xef\xbb\xbf)?(?:[\s\[]++|(?:```|//|#)[^\n]{0,200}+\n)*+\{\s*+"')
_EMPTY_ARRAY = pattern(rb"(?:\xef\xbb\xbf)?\s*+\[\s*+\]\s*+")
_KEYS = (b'"kind"', b'"actor"', b'"mail"', b'"mid"', b'"message-id"', b'"emails"', b'"thread"')
_ESCAPING = 12
"""A record's JSON can be this much longer than its mail: text stands twice, and is escaped."""
_MAX_FAULTS_IN_A_ROW = 1000


def is_json_mail(start: bytes) -> bool:
    if _START.match(start):
        return any(key in start for key in _KEYS)
    return _EMPTY_ARRAY.fullmatch(start) is not None


def json_items(
    chunks: Iterator[bytes], path: str, max_bytes: int, *, named: bool
) -> Iterator[Item | None]:
    """The mail in every good value, and then one error if any was bad. `None` is a pause."""
    first_fault, faults, in_a_row = "", 0, 0
    is_mail = False
    positions = count()
    for each in json_values(chunks, path, max_bytes * _ESCAPING):
        if each is None:
            yield None
            continue
        is_mail = is_mail or (isinstance(each.value, dict) and "mail" in each.value)
        try:
            if each.fault:
                raise AsfMailError(each.fault)
            if is_ponymail(each.value):
                for message in ponymail_messages(each.value, max_bytes):
                    is_mail = True
                    yield message._replace(path=path, position=next(positions))
            else:
                yield from_dict(cast("dict[str, Any]", each.value))
                is_mail = True
            in_a_row = 0
        except AsfMailError as error:
            first_fault = first_fault or f"line {each.line}: {error}"
            faults, in_a_row = faults + 1, in_a_row + 1
            if in_a_row == _MAX_FAULTS_IN_A_ROW:
                first_fault += f"; reading stops at line {each.line}"
                break
    more = f" (and {faults - 1:,} more bad values)" if faults > 1 else ""
    if faults and is_mail:
        yield AsfMailError(f"{path}: {first_fault}{more}")
    elif faults:
        yield no_mail(path, first_fault + more, named=named)
    elif not is_mail:
        yield AsfMailWarning(f"{path}: is empty")
