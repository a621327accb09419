"""Small operations on user text."""

from asfmail.utils.patterns import pattern

# What pages delete or add, and word processors replace: white space, dashes and quotation marks
_MARKS = "->'\"\u2013\u2014\u2018\u2019\u201c\u201d"
_NOISE = pattern(rf"[{_MARKS}\s]*+")
_PIECE = pattern(rf"[^{_MARKS}\s]++")


def tidy(text: str) -> str | None:
    """Free text without the blank lines around it. Its first line keeps its indent."""
    return text[skip_blank_lines(text, 0) :].rstrip() or None


def skip_blank_lines(text: str, position: int) -> int:
    """The start of the first line from `position` on that is not blank."""
    while (end := text.find("\n", position) + 1) and not text[position:end].strip(" \t\n"):
        position = end
    return position


def fold(text: str) -> str:
    return " ".join(text.split())


def end_of_value(text: str, start: int, value: str) -> int | None:
    """Where `value` ends if it stands at `start`, in any of the forms that pages give it."""
    position = start
    for found in _PIECE.finditer(value):
        piece = found[0]
        position += text.startswith(" ", position)  # the usual noise, without a pattern's cost
        if not text.startswith(piece, position):
            noise = _NOISE.match(text, position)
            position = noise.end() if noise else position
            if not text.startswith(piece, position):
                return None
        position += len(piece)
    while position < len(text) and text[position] in _MARKS and value[-1:] in _MARKS:
        position += 1
    return position if position > start and not text[position : position + 1].strip() else None
