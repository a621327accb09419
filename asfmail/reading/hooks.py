"""Parsers of the user's own."""

from collections.abc import Callable, Iterable

from attrs import evolve

from asfmail.errors import BadArgumentError
from asfmail.records import Mail, Notification, ParseWarning
lazy from asfmail.records.serialization import from_dict, to_dict

type OwnParser = Callable[[Notification], Notification | None]
"""Gets the record that asfmail made of a mail, and gives a better one or `None`."""


def checked_parsers(parsers: OwnParser | Iterable[OwnParser] | None) -> tuple[OwnParser, ...]:
    given = (
        () if parsers is None else tuple(parsers) if isinstance(parsers, Iterable) else (parsers,)
    )
    if not all(map(callable, given)):
        raise BadArgumentError(
            f"parsers takes functions from a record to a record, not {parsers!r}"
        )
    return given


def name_of(parser: OwnParser) -> str:
    named = parser if hasattr(parser, "__qualname__") else type(parser)
    return f"{named.__module__}:{named.__qualname__}"


def with_own_parsers(record: Notification, parsers: tuple[OwnParser, ...]) -> Notification:
    """The record of the first parser that gives one. A parser's fault becomes a warning."""
    for parser in parsers:
        try:
            found = parser(record)
            if not isinstance(found, Notification | None):
                raise TypeError(f"it gave {type(found).__name__}, which is no notification")
            found = found and from_dict(to_dict(found))  # which checks the types of its values
        except Exception as error:  # it must not cost the rest of an archive
            fault = ParseWarning("not_understood", f"{name_of(parser)} failed: {error!r:.200}")
            record = evolve(record, warnings=(*record.warnings, fault))
            continue
        if found is not None:
            return evolve(
                found,
                mail=record.mail if found.mail == Mail() else found.mail,
                truncated=record.truncated or found.truncated,
                warnings=tuple(dict.fromkeys((*record.warnings, *found.warnings))),
                source=record.source,
            )
    return record
