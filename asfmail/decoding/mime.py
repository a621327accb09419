"""Encoded words and parts to text."""

import binascii
import unicodedata

import regex

from asfmail.decoding.charsets import UTF_8, charsets_of, decode_charset
from asfmail.decoding.parts import Part
from asfmail.decoding.transfer import UNENCODED, decode_base64, decode_transfer
from asfmail.records import ParseWarning
from asfmail.utils.patterns import pattern

_SHIFTED_IN_ASCII = ("utf-7", "unicode-1-1-utf-7", "hz-gb-2312")

# =?utf-8?B?R3LD?= =?UTF-8?Q?=B6=C3=9Fe?=, with the whitespace before a word in another charset
_WORDS_OF_ONE_CHARSET = pattern(
    r"""(?x) =\? (?P<charset> [^?\s]{0,60}+ ) \? (?P<encoding> [bqBQ] ) \? (?P<text> [^?]*+ ) \?=
    (?: [ \t]*+ =\? (?i: (?P=charset) ) \? (?P<encoding> [bqBQ] ) \? (?P<text> [^?]*+ ) \?= )*+
    (?: [ \t]++ (?= =\? [^?\s]{0,60}+ \? [bqBQ] \? [^?]*+ \?= ) )?"""
)
_LITERAL_EQUALS = pattern(rb"=(?![0-9A-Fa-f]{2})")
# A list's footer after base64, which has no such line:  -----   |   To unsubscribe, ...
_FOOTER = pattern(rb"(?<!\n)\n(?:\n*+(?:--|__)|\n++[^\n ]++ [^\n ]++ \S)")


def decode_words(text: str) -> tuple[str, bool]:
    """Return a header with its RFC 2047 words decoded and `True`, or as it is and `False`."""
    if "=?" not in text:
        return text, True
    try:
        decoded = _WORDS_OF_ONE_CHARSET.sub(_decode_word_run, text)
    except ValueError:
        return text.strip(), False
    return unicodedata.normalize("NFC", decoded.strip()), True


def _decode_word_run(run: regex.Match[str]) -> str:
    """Decode adjacent words together, because mailers split them inside a character."""
    words = list(zip(run.captures("encoding"), run.captures("text"), strict=True))
    label = run["charset"].lower().partition("*")[0]
    for charset in charsets_of(label):
        data = b"".join([_decode_word(encoding, text, charset) for encoding, text in words])
        if (decoded := decode_charset(data, charset)) is not None:
            return decoded
    raise ValueError(f"invalid text in charset {label!r}")


def _decode_word(encoding: str, text: str, charset: str) -> bytes:
    """Return the bytes of one word. Unescaped 8-bit `text` is encoded in `charset`."""
    if encoding in "qQ":
        data = text.encode() if text.isascii() else _encoded_again(text.encode(), charset)
        return binascii.a2b_qp(_LITERAL_EQUALS.sub(b"=3D", data), header=True)
    data, is_valid = decode_base64(text.encode())
    if not is_valid:
        raise ValueError(f"invalid base64: {text!r}")
    return data


def decode_text(part: Part, warnings: list[ParseWarning], *, is_text: bool) -> str:
    """A part's text in NFC with `\\n` line ends. `is_text`: the mail was a `str`, now in UTF-8."""
    data, encoding, label = part.data, part.encoding, part.content.charset
    if encoding == "base64" and (footer := _FOOTER.search(data)):
        text = decode_text(part._replace(data=data[: footer.start()]), warnings, is_text=is_text)
        rest = Part(part.content, "", data[footer.start() + 1 :])
        return text.removesuffix("\n") + "\n" + decode_text(rest, warnings, is_text=is_text)
    charsets = charsets_of(label)
    if data.isascii():
        if encoding in UNENCODED and not _is_shifted(data, label):
            charsets = (UTF_8,)  # 7-bit text is readable under any label
    elif is_text or b"\xef\xbf\xbd" in data:
        # lists.apache.org turns 8-bit text into U+FFFD in UTF-8, and leaves the charset label.
        if b"\xef\xbf\xbd" in data and label and charsets != (UTF_8,):
            _warn(warnings, "the archive replaced the body's 8-bit text")
        if encoding in UNENCODED:
            charsets = (UTF_8,)
        else:
            data = _encoded_again(data, charsets[0])
    data, is_valid = decode_transfer(data, encoding)
    text, fits_charset = _decode_body_charset(data, charsets)
    if not (is_valid and fits_charset):
        _warn(warnings, "the body does not fit its declared encoding")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _decode_body_charset(data: bytes, charsets: tuple[str, ...]) -> tuple[str, bool]:
    """Return the text, and whether `data` fits one of `charsets`. Otherwise it is read as UTF-8."""
    for charset in charsets:
        if (text := decode_charset(data, charset)) is not None:
            return text, True
        if decode_charset(data, UTF_8) is not None:  # a superset would misread it
            break
    return data.decode(errors="replace"), False


def _is_shifted(data: bytes, label: str) -> bool:
    """Whether 7-bit bytes may stand for other characters, as in ISO-2022-JP and UTF-16."""
    return b"\x1b" in data or b"\0" in data or label in _SHIFTED_IN_ASCII


def _encoded_again(data: bytes, charset: str) -> bytes:
    """UTF-8 in the charset of the quoted-printable escapes among which it stands."""
    try:
        return data.decode(errors="replace").encode(charset, "replace")
    except LookupError, ValueError:
        return data


def _warn(warnings: list[ParseWarning], message: str) -> None:
    if (warning := ParseWarning("bad_encoding", message)) not in warnings:
        warnings.append(warning)
