"""An edited or deleted comment: the new text, `was (Author: alee):`, the old text."""

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.jira.text import tidy
from asfmail.records import ParseWarning
from asfmail.utils.patterns import pattern

_MARK = r"was\s\(Author:\s[^\n]{0,200}?\):"
_OWN_LINE = pattern(rf"(?m)^(?P<indent> *+){_MARK} *+$")
_ANYWHERE = pattern(rf"(?P<indent>)(?<!\S){_MARK}")


def read_edit(
    text: str, rendering: Rendering, warnings: list[ParseWarning]
) -> tuple[str | None, str | None]:
    """The new text and the old."""
    marks = list(_OWN_LINE.finditer(text)) or (
        list(_ANYWHERE.finditer(text)) if rendering.flattened else []
    )
    if not marks:
        if not rendering.truncated:
            warnings.append(ParseWarning("not_understood", "the comment's old text is not marked"))
        return tidy(text), None
    if len(marks) > 1:
        warnings.append(ParseWarning("ambiguous", "the comment itself holds 'was (Author:'"))
    mark = marks[(len(marks) - 1) // 2]  # a quoted mark is most likely in both versions
    old = text[mark.end() :]
    return tidy(text[: mark.start()]), tidy(
        old.lstrip() if mark["indent"] or rendering.flattened else old
    )
