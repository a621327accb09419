"""Parsing of the arguments `aliases` and `apart` into the settings that an export stores."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from asfmail.errors import AsfMailError, BadArgumentError, SourceNotFoundError
from asfmail.sources.bounded import read_limited
from asfmail.tables.people.corrections import ALIASES, APART, AliasEntry
from asfmail.tables.roster import ROSTER, merge_rosters
from asfmail.utils.patterns import pattern

type AliasesArgument = Mapping[str, str] | str | os.PathLike[str]
type ApartArgument = Iterable[tuple[str, str]] | str | os.PathLike[str]
type ArchiveSettings = dict[str, Any]

_MAX_FILE_BYTES = 4 * 2**20

# Ann Lee <ann@example.org>   |   Ann Lee <ann@example.org> alee <old@example.org>  # a comment
_MAILMAP_LINE = pattern(r"([^<>]*+)<([^<>]*+)>(?:([^<>#]*+)<([^<>]*+)>)?[^<>#]*+(?:#.*+)?")


def build_people_settings(
    aliases: AliasesArgument | None, apart: ApartArgument | None
) -> ArchiveSettings:
    """Return settings with a key for each argument that is not `None`, even if it is empty."""
    settings = {}
    if aliases is not None:
        settings[ALIASES] = _normalize_pairs(_iter_alias_pairs(aliases))
    if apart is not None:
        settings[APART] = _normalize_pairs(map(sorted, _read_apart_pairs(apart)))
    return settings


def merge_settings(
    inherited: Iterable[Mapping[str, Any]], overrides: ArchiveSettings
) -> ArchiveSettings:
    """Return the union of the `inherited` settings, with the keys in `overrides` replaced."""
    settings: ArchiveSettings = {}
    for stored in inherited:
        for key, value in stored.items():
            if key in (ALIASES, APART):
                value = _normalize_pairs([*settings.get(key, ()), *value])
            elif key == ROSTER and key in settings:
                value = merge_rosters(settings[key], value)
            settings[key] = value
    return {key: value for key, value in {**settings, **overrides}.items() if value != []}


def validate_aliases(aliases: object) -> Mapping[str, str]:
    """Return `aliases` if it maps strings to strings and no target is itself an alias."""
    if not isinstance(aliases, Mapping) or not all(
        isinstance(name, str) for pair in aliases.items() for name in pair
    ):
        raise BadArgumentError('`aliases` must map str to str, as in {"alee": "Ann Lee"}')
    for alias, name in aliases.items():
        if aliases.get(name, name) != name:
            raise BadArgumentError(f"aliases maps {alias!r} to {name!r}, which is an alias itself")
    return aliases


def read_alias_mapping(aliases: AliasesArgument) -> Mapping[str, str] | None:
    """Return `aliases` or the mapping in its JSON file, or `None` for a .mailmap file."""
    parsed = _read_aliases(aliases)
    return parsed if isinstance(parsed, Mapping) else None


def _read_aliases(aliases: AliasesArgument) -> Mapping[str, str] | list[tuple[str, str]]:
    if not isinstance(aliases, str | os.PathLike):
        return validate_aliases(aliases)
    path = Path(aliases).expanduser()
    text = read_text_file(path)
    if path.suffix.lower() == ".json" or text.lstrip().startswith("{"):
        return validate_aliases(_parse_json(path, text))
    return list(_parse_mailmap(path, text))


def _iter_alias_pairs(aliases: AliasesArgument) -> Iterator[tuple[str, str]]:
    """Yield each alias with its target."""
    parsed = _read_aliases(aliases)
    for alias, target in parsed.items() if isinstance(parsed, Mapping) else parsed:
        if not any(AliasEntry.parse(target)):
            raise BadArgumentError(f"aliases maps {alias!r} to an empty name")
        yield alias, target


def _read_apart_pairs(apart: object) -> list[Iterable[str]]:
    if isinstance(apart, str | os.PathLike):
        path = Path(apart).expanduser()
        apart = _parse_json(path, read_text_file(path))
    pairs = list(apart) if isinstance(apart, Iterable) else None
    if pairs is None or not all(map(_is_pair, pairs)):
        raise BadArgumentError('`apart` must be a list of pairs, as in [["a@x.org", "a@y.org"]]')
    return pairs


def _is_pair(value: object) -> bool:
    return (
        isinstance(value, tuple | list | set | frozenset)
        and len(value) == 2
        and all(isinstance(entry, str) for entry in value)
    )


def _parse_mailmap(path: Path, text: str) -> Iterator[tuple[str, str]]:
    """Yield the alias and target of each line, in any of the four forms of gitmailmap(5)."""
    for line_number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        match = _MAILMAP_LINE.fullmatch(line)
        if not match:
            raise BadArgumentError(
                f"{path}, line {line_number}: expected JSON or a .mailmap line, "
                "such as: Ann Lee <ann@example.org> <old@example.org>"
            )
        name, address, old_name, old_address = match.groups()
        alias = f"<{address}>" if old_address is None else f"{old_name.strip()} <{old_address}>"
        yield alias.strip(), f"{name.strip()} <{address}>".strip()


def read_text_file(path: Path) -> str:
    """Return the content of the file `path`, decoded as UTF-8, UTF-16 or UTF-32."""
    try:
        data = read_limited(path, _MAX_FILE_BYTES)
        return data.decode(json.detect_encoding(data))
    except FileNotFoundError as error:
        raise SourceNotFoundError(f"{path}: no such file") from error
    except OSError as error:
        raise AsfMailError(f"{path}: cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise BadArgumentError(f"{path}: is not UTF-8; convert the file to UTF-8") from error


def _parse_json(path: Path, text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadArgumentError(f"{path}: is not JSON: {error}") from error


def _normalize_pairs(pairs: Iterable[Iterable[str]]) -> list[list[str]]:
    """Return the distinct `pairs` sorted and as lists, which a JSON round trip preserves."""
    return [list(pair) for pair in sorted(set(map(tuple, pairs)))]
