"""Normalization of people's names for comparison."""

import functools
import unicodedata

lazy from anyascii import anyascii

from asfmail.utils.patterns import pattern

# Ann Lee, as most names are
_SIMPLE_NAME = pattern(r"(?!Mrs? )[A-Za-z][a-z]++(?: [A-Za-z]++)++")
# Ann Lee (alee)   |   Lee, Ann [Contractor]   |   Ann Lee [via Tide Users], but not Ann Lee (Jr.)
_REMARK = pattern(r"\((?![JS]r\.?\))[^()]*+\)|\[[^\[\]]*+\]")
# Ann Lee, Ph.D.   |   Dr. Ann Lee
_TITLE = pattern(r"(?i)\A(?:(?:dr|prof|ms)\.|mrs?\.?)\s|,\s*+ph\.?\s?d\.?\s*+\Z")
# Ann B. Lee, Jr.
_GENERATION = pattern(r"(?i),\s*+(jr|sr|ii|iii|iv)\.?\s*+\Z")
# LEE Ann, but not JB Lee
_SURNAME_FIRST = pattern(r"[\p{Lu}-]{3,}+\s++\p{Lu}\p{Ll}\S*+")
_QUOTES = pattern(r"['\"`\u00b4\u2018\u2019\u201c\u201d]")
# Other scripts are not transliterated, since that would merge all homophones.
_ACCENTED = pattern(r"(?V1)(?:[\p{Latin}--\p{ASCII}]|[\u0300-\u036f])++")
_WORD = pattern(r"[\p{L}\p{M}\p{N}]++")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "AE", "Ö": "OE", "Ü": "UE"})
# The defaults of mail clients, git and cloud images for a user without a configured name.
_PLACEHOLDER = pattern(
    r"""(?x)
      (?: your | my | no | full | first | user | real | display | unknown ) \ (?: full\ )? name
    | first (?: \ ?name )? \ last (?: \ ?name )? | (?: john | jane ) \ doe | foo\ bar
    | (?: .*\ )? (?: user | administrator | admin | account | team | support | lists? | mail
                   | developer )
    """
)
_MAX_NAME_LENGTH = 200


@functools.lru_cache(maxsize=4096)
def normalize_full_name(raw_name: str) -> str | None:
    """Return `raw_name` without case, accents, quotes and remarks, first name first.

    Return `None` for a single word, an address or a placeholder, which many people share.
    """
    if len(raw_name) > _MAX_NAME_LENGTH or raw_name.isalnum():
        return None
    words = _tokenize_name(raw_name)
    if len(set(words)) < 2 or all(len(word) == 1 and word.isascii() for word in words):
        return None
    name = " ".join(words)
    return None if _PLACEHOLDER.fullmatch(name) else name


def get_name_variants(raw_name: str) -> set[str]:
    """Return the normalized full name, and its variant with `ue` for `ü`."""
    name = normalize_full_name(raw_name)
    if name is None:
        return set()
    expanded = unicodedata.normalize("NFC", raw_name).translate(_UMLAUTS)
    return {name, normalize_full_name(expanded) or name}


def strip_initials(name: str) -> str:
    """Return the normalized full name `name` without its middle initials."""
    first, *middle, last = name.split()
    if not middle or len(first) == 1 or len(last) == 1:
        return name
    return " ".join([first, *(word for word in middle if len(word) > 1), last])


def fold_text(text: str) -> str:
    """Return `text` case-folded, and without the accents of Latin letters."""
    if not text.isascii():
        text = _ACCENTED.sub(lambda match: anyascii(match[0]), text)
    return text.casefold()


def _tokenize_name(raw_name: str) -> list[str]:
    if _SIMPLE_NAME.fullmatch(raw_name):
        return raw_name.lower().split()
    text = unicodedata.normalize("NFKC", raw_name)
    text = _TITLE.sub("", _QUOTES.sub("", _REMARK.sub(" ", text)).strip())
    parts = _order_name_parts(_GENERATION.sub(r" \1", text))
    return [] if len(parts) < 2 or "@" in text else _WORD.findall(fold_text(" ".join(parts)))


def _order_name_parts(text: str) -> list[str]:
    """Return the words of `Ann Lee`, `Lee, Ann` or `LEE Ann`, first name first."""
    last, comma, first = text.partition(",")
    if comma:
        return [*first.split(), *last.split()]
    words = text.split()
    return words[::-1] if _SURNAME_FIRST.fullmatch(text.strip()) else words
