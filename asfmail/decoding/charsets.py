"""What a charset label means."""

import codecs
import functools

import webencodings

UTF_8 = "utf-8"

# Relays write these over 8-bit text that came without a label.
_NO_LABEL = ("", "unknown-8bit", "x-unknown", "unknown")
# Python's codecs for other things than mail. The first two take quadratic time.
_NO_CHARSETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")
# Browsers refuse the first and read the byte-order mark of the others before they look a label up.
_NOT_FOR_MAIL = ("replacement", "utf-16le", "utf-16be", "x-user-defined")
# Browsers read more under these names than the codecs that webencodings picks.
_WIDER = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext"}


@functools.lru_cache(maxsize=64)
def charsets_of(label: str) -> tuple[str, ...]:
    """The Python codecs to try for a lower-case label: itself, and the superset that browsers read.

    A single-byte charset takes any bytes, so its Windows superset comes first. The label still
    follows, since Python's cp1252 lacks five bytes that ISO-8859-1 has. The superset of ISO-2022-JP
    comes first too: 7-bit text that does not fit would pass for ASCII.
    """
    if label in _NO_LABEL:
        return (UTF_8,)
    try:
        own = codecs.lookup(label).name
    except LookupError, ValueError:
        own = ""
    if own in _NO_CHARSETS:
        return (UTF_8,)
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name in _NOT_FOR_MAIL:
        return (label,)
    superset: str = _WIDER.get(encoding.name, encoding.codec_info.name)
    if own in ("", superset):
        return (superset,)
    if own == "ascii":  # UTF-8 is a superset too
        return UTF_8, superset
    superset_first = encoding.name.startswith(("windows-", "iso-2022-jp"))
    return (superset, own) if superset_first else (own, superset)


def decode_charset(data: bytes, charset: str) -> str | None:
    """Return `data` as text, or `None` if it is invalid in `charset` or the codec is unknown."""
    try:
        text = data.decode(charset)
        if charset != UTF_8:
            text.encode()  # UTF-7 can encode a lone surrogate
    except LookupError, ValueError:
        return None
    return text
