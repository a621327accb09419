"""Type annotations that declare how a pseudonymous export redacts a column.

A column without such an annotation is null.
"""

import functools
from collections.abc import Mapping
from enum import Enum
from typing import Annotated, TypeVar, get_type_hints

_Value = TypeVar("_Value")


class Redaction(Enum):
    """The redaction rules. Each value is the rule's name in the table reference."""

    KEPT = "kept"
    REPLACED = "replaced"
    IF_STANDARD = "kept if standard"
    IF_ASF = "kept if the ASF's"
    LIST = "kept if an ASF list's"
    ITEM = "kept if the ASF's, replaced if a thread"
    SUBJECT = "replaced, without tags"
    LEFT_OUT = "left out"


Kept = Annotated[_Value, Redaction.KEPT]
"""A number, a time, a flag, an issue key, or a word from a closed set."""
Replaced = Annotated[_Value, Redaction.REPLACED]
"""Each string becomes its pseudonym, so that equal values stay equal in all tables."""
IfStandard = Annotated[_Value, Redaction.IF_STANDARD]
"""A version, an issue key or a standard word such as `Resolved` is kept. Other text is replaced."""
IfAsf = Annotated[_Value, Redaction.IF_ASF]
"""A repository, alone or before `#41`, is replaced if it has an owner other than `apache`."""
ListAddress = Annotated[_Value, Redaction.LIST]
"""A list's address is replaced unless it is under apache.org."""
Item = Annotated[_Value, Redaction.ITEM]
"""A tracker's item is treated as by `IfAsf`. Other text, such as a thread's id, is replaced."""
Subject = Annotated[_Value, Redaction.SUBJECT]
"""A subject becomes the pseudonym of its words, after `Re: ` if it is that of a reply."""
LeftOut = Annotated[_Value, Redaction.LEFT_OUT]
"""The column is null."""


@functools.cache
def get_redaction_rules(row: type) -> Mapping[str, Redaction]:
    """Return the redaction rule of each column of `row` that declares one."""
    return {
        name: annotation
        for name, hint in get_type_hints(row, include_extras=True).items()
        for annotation in getattr(hint, "__metadata__", ())
        if isinstance(annotation, Redaction)
    }
