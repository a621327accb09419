"""Escapes mail text for terminals and for Markdown that is also read as plain text."""

from asfmail.utils.patterns import pattern

# Control characters except tab and line feed, bidirectional controls, and lone surrogates
_UNPRINTABLE = pattern(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Only what could become markup is escaped, so that "[VOTE] Tide 1.2 (RC1) & docs" stays as it is.
# *a* | _a_ | `a` | ~a~ | $a$ | [a](b) | [a]: b | http://a | www.a | a backslash before a mark,
# and at the start of a list's item: # a | - a | 1. a | [x] a
_MARKUP = pattern(
    r"""(?x) ` | \\ (?! [\w\ ] (?<!_) )
    | (?<!\ ) \* | \* (?!\ ) | (?<![^\W_])_ | _(?![^\W_])
    | ~ (?= .* ~ ) | (?<= ~ .* ) ~ | \$ (?= .* \$ ) | (?<= \$ .* ) \$
    | \] (?= [(:] ) | (?<=\w):(?=//) | (?<!\S)/(?=/) | (?<=\b(?i:mailto)):
    | (?<=\b(?i:www))\.
    | \A [#+=-] | \A \[ (?= [\ xX] \] ) | (?<=\A[0-9]{1,9})[.)](?!\S) | (?<!\S) \# (?= \#*+ \Z )"""
)
# <b> | &amp; | > a
_HTML = pattern(r"<(?![\s=]|\Z)|&(?=#?\w++;)|\A>")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def strip_unprintable(text: str) -> str:
    """Return `text` without characters that move the cursor, change colours or reorder text."""
    return _UNPRINTABLE.sub("", text)


def escape_markdown(text: str) -> str:
    """Return one line of `text`, escaped so that Markdown renders it literally."""
    return _MARKUP.sub(r"\\\g<0>", _HTML.sub(lambda match: _ENTITIES[match[0]], text))
