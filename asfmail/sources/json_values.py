"""The values in a JSON file of any layout: one a line, pretty-printed, or in an array."""

import codecs
import json
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from asfmail.errors import AsfMailError
from asfmail.utils.patterns import pattern

# Also a line of comment, or the fence of a Markdown block
_BETWEEN = pattern(r"(?:[\s,\ufeff]++|(?:```|//|#)[^\n]{0,200}+\n)*+")
_INDENT = pattern(r"(?r)\n[ \t]{0,40}+")
_NOT_UTF8 = pattern(r"[\udc80-\udcff]")
_LONGEST_TOKEN = 12
"""A value that is only incomplete fails this near its end, or in an open string."""
_RETRY_BELOW = 2**20
"""A longer value is tried again only at twice its length, which keeps the time linear."""
_BASE_TOKENS = 500_000
_CHARACTERS_PER_TOKEN = 24
"""A value may have `_BASE_TOKENS` commas and opening brackets, plus one per so many characters.

Each stands for an object of up to about 100 bytes. The records of real mail are less dense.
"""
_PROBE_LENGTH = 2**16
_TOKEN = pattern(r'[\[\]{},"]')
_UNESCAPED_QUOTE = pattern(r'"(?<=(?<!\\)(?:\\\\)*+")')


class Value(NamedTuple):
    line: int
    value: object = None
    fault: str | None = None


class _Scanner:
    """Takes text piece by piece. Behind a bad value it goes on at the next that starts alike."""

    def __init__(self) -> None:
        self.text, self.line, self.open_arrays = "", 1, 0
        self._at = 0
        self._indent = "\n"
        self._resume: str | None = None
        self._decode = json.JSONDecoder().raw_decode

    def values(self, pieces: list[str], *, last: bool) -> Iterator[Value]:
        """Move `pieces` to the buffer, and yield the values that are complete."""
        self.text = "".join([self.text, *pieces])
        pieces.clear()
        while self._to_value() and (value := self._value(last=last)):
            yield value
        self.text, self._at = self.text[self._at :], 0

    def _move(self, to: int) -> None:
        self.line += self.text.count("\n", self._at, to)
        self._at = to

    def _to_value(self) -> bool:
        """Move to the start of the next value, if the text has one."""
        text = self.text
        if self._resume:
            found = text.find(self._resume, self._at)
            self._move(found if found >= 0 else max(self._at, len(text) - len(self._resume)))
            if found < 0:
                return False
            self._resume = None
        while (gap := _BETWEEN.match(text, self._at)) and gap.end() < len(text):
            indent = _INDENT.match(text, self._at, gap.end())
            self._indent = indent[0] if indent else self._indent
            self._move(gap.end())
            if text[self._at] == "[":
                self.open_arrays += 1
            elif text[self._at] == "]" and self.open_arrays:
                self.open_arrays -= 1
            else:
                return True
            self._at += 1
        self._move(max(self._at, len(text) - 50))  # what is left may be the next value's indent
        return False

    def _value(self, *, last: bool) -> Value | None:
        text, line = self.text, self.line
        if len(text) - self._at > _BASE_TOKENS and self._has_too_many_tokens():
            return self._fault(
                f"a value exceeds the limit of {_BASE_TOKENS:,} elements "
                f"plus one per {_CHARACTERS_PER_TOKEN} characters"
            )
        try:
            value, end = self._decode(text, self._at)
        except json.JSONDecodeError as error:
            if _is_incomplete(error) and not last:
                return None
            return self._fault(f"bad JSON: {error.msg.removesuffix(' at')}")
        except (RecursionError, ValueError) as error:
            return self._fault(f"bad JSON: {error}")
        undecoded = not text.isascii() and _NOT_UTF8.search(text, self._at, end)
        self._move(end)
        return Value(line, fault="it is not in UTF-8") if undecoded else Value(line, value)

    def _has_too_many_tokens(self) -> bool:
        """Return whether decoding the next value would exceed the limit on tokens."""
        text, start = self.text, self._at
        try:  # a short or invalid value needs no scan
            self._decode(text[start : start + _PROBE_LENGTH])
        except (RecursionError, ValueError) as error:
            if not (isinstance(error, json.JSONDecodeError) and _is_incomplete(error)):
                return False
        else:
            return False
        position, depth, token_count = start, 0, 0
        while token := _TOKEN.search(text, position):
            character, position = token[0], token.end()
            if character == '"':
                quote = _UNESCAPED_QUOTE.search(text, position)
                position = quote.end() if quote else len(text)
            elif character in "]}":
                depth -= 1
            else:
                depth += character != ","
                token_count += 1
            if token_count > _BASE_TOKENS + (position - start) // _CHARACTERS_PER_TOKEN:
                return True
            if depth <= 0:
                break
        return False

    def _fault(self, fault: str) -> Value:
        on_one_line = self.open_arrays and self.line == 1
        first_key = self.text[self._at : self._at + 40].partition(":")[0]
        self._resume = first_key if on_one_line and len(first_key) > 3 else self._indent + "{"
        value = Value(self.line, fault=fault)
        self._move(self._at + 1)
        return value


def _is_incomplete(error: json.JSONDecodeError) -> bool:
    """Return whether more text could make the value valid."""
    return error.msg.startswith("Unterminated") or len(error.doc) - error.pos < _LONGEST_TOKEN


def json_values(chunks: Iterator[bytes], path: str, limit: int) -> Iterator[Value | None]:
    """Each value outside an object as soon as it is whole, and `None` for each empty chunk."""
    scanner = _Scanner()
    decode = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode
    waiting: list[str] = []
    size = 0
    faulty = False
    for chunk in chain(chunks, [None]):
        waiting.append(decode(chunk or b"", chunk is None))
        size += len(waiting[-1])
        held = len(scanner.text)
        if not chunk or held < _RETRY_BELOW or size > min(held, limit - held):
            for value in scanner.values(waiting, last=chunk is None):
                faulty |= value.fault is not None
                yield value
            size = 0
        if len(scanner.text) > limit:
            cause = f"a value is longer than the limit of {limit:,} bytes"
            raise AsfMailError(f"{path}: line {scanner.line}: {cause}")
        if chunk == b"":
            yield None
    if scanner.open_arrays and not faulty:
        yield Value(scanner.line, fault="the array is cut off")
