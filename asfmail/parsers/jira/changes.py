"""The change list, and the comment that can follow it.

    Component/s:     (was: old-a)
                 new-b
    Description:
Several lines
of text

  was:The old text

       Assignee: Ann Lee  (was: Bo Chan)

The comment.
"""

import regex
from attrs import Factory, define

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.jira.change_rows import Row, merged
from asfmail.parsers.jira.fields import DIFFERENCES, FREE_TEXT, ONE_LINE, field_name
from asfmail.parsers.jira.text import end_of_value, fold, skip_blank_lines, tidy
from asfmail.records import Change, ParseWarning
from asfmail.utils.patterns import pattern

_ROW = pattern(r"(?P<head> {4,}+(?P<label>[^\s:][^\n:]{0,100}+)):(?: (?P<value>[^\n]*+)|(?=\n|\Z))")
_MORE = pattern(r" {6,}+(?P<value>\S[^\n]*+)")
_WRAPPED = pattern(r"(?:\n {0,3}+\S[^\n]*+)*+")
_WAS = pattern(r"(?:^ *+|(?<=\S)  ++)\(was:(?: |$)")
_LONG_WAS = pattern(r"\n[ \t]*+\n  was:")
_CLOSING = pattern(r"\)[ \t]*+(?=\n[ \t]*+(?:\n|\Z)|\Z)")
_BLANK_LINE = pattern(r"(?r)\n[ \t]*+")
_PARENTHESIS = pattern(r"(?r)\)\s{0,40}+")
_GAP = pattern(r"\n(?:[ \t]*+\n)++")
_DELETED = pattern(r"(?s)\s*+\(was:\s?(?P<old>.*+)")
# In 2012 and 2013, the line above the issue block told whether there is a comment.
_NO_COMMENT, _HAS_COMMENT = "\n" + " " * 4 + "\n", "\n" + " " * 16 + "\n"


@define
class ChangeList:
    """Reads one event's content."""

    text: str
    current: dict[str, str | None]
    """What the issue block says of the summary, the description and the environment."""
    warnings: list[ParseWarning]
    rendering: Rendering
    """A flattened text must have kept its indents, so that at most its values are wrapped."""
    rows: list[Row] = Factory(list)
    column: int = 0

    def read(self) -> tuple[tuple[Change, ...], str | None]:
        """The changes, and the comment."""
        position = skip_blank_lines(self.text, 0)
        while position < len(self.text):
            row, more = _ROW.match(self.text, position), None
            if row and len(row["head"]) == (self.column or len(row["head"])):
                self.column = len(row["head"])
                field = field_name(row["label"])
                position = self._value(field, row.start("value") if row["value"] else row.end())
            elif self._in_list() and (more := _MORE.match(self.text, position)):
                position = self._value(self.rows[-1].field, more.start("value"))
            elif row and self.text[position - 2 : position].strip():  # a row out of line
                self.column = 0
            else:
                break
        rest = self.text[position:]
        if (
            self.rendering.truncated and "\n" not in rest and rest.startswith("    ")
        ):  # part of a label
            rest = ""
        return merged(self.rows), tidy(rest)

    @property
    def truncated_field(self) -> str | None:
        return self.rows[-1].field if self.rows and self.rows[-1].truncated else None

    def _in_list(self) -> bool:
        return bool(self.rows) and self.rows[-1].field in DIFFERENCES

    def _value(self, field: str, start: int) -> int:
        """Reads the value at `start`, and gives the position behind it."""
        end = self.text.find("\n", start)
        end = len(self.text) if end < 0 else end
        line = self.text[start:end]
        if field == "comment" and line.strip() == "was deleted":
            return self._deleted_comment(end)
        if field not in ONE_LINE and not line.strip() and not _ROW.match(self.text, end + 1):
            return self._long_value(field, end + 1)
        if field not in ONE_LINE and _LONG_WAS.match(self.text, end):
            return self._long_value(field, start)
        if self.rendering.flattened and (more := _WRAPPED.match(self.text, end)) and more[0]:
            end = more.end()
            line = fold(self.text[start:end]).replace(" (was:", "  (was:")
        new, old = self._split(field, line)
        if old is not None and field not in ONE_LINE and not self._is_closed(old, end):
            stop = self._closing(field, old, end)
            old, end = old + self.text[end:stop], stop
        truncated = self.rendering.truncated and end >= len(self.text)
        self.rows.append(_one_line_row(field, new, old, truncated=truncated))
        return end + 1

    def _split(self, field: str, line: str) -> tuple[str, str | None]:
        """The new value, and the old one with its closing parenthesis."""
        marks = list(_WAS.finditer(line)) if "(was:" in line else []
        if marks and (known := self.current.pop(field, None)):
            stop = end_of_value(line, 0, known)
            if stop is not None and not line[stop:].strip():
                return line, None
            marks = [mark for mark in marks if mark.start() == stop] or marks
        if not marks:
            return line, None
        if len(marks) > 1:
            self._ambiguous(f"the change of {field} has more than one '(was:'")
        return line[: marks[0].start()], line[marks[0].end() :]

    def _is_closed(self, old: str, end: int) -> bool:
        if not old.rstrip().endswith(")"):
            return False
        following = self.text[end + 1 : end + 2]
        return not following.strip() and old.count(")") > old.count("(")

    def _closing(self, field: str, first_line: str, start: int) -> int:
        """Where an old value of several lines ends.

        It ends at a parenthesis, and so may a comment behind it.
        """
        stop = self._next_row(start, behind=_PARENTHESIS)
        closings = [found.end() for found in _CLOSING.finditer(self.text, max(0, start - 1), stop)]
        if len(closings) > 1 and stop == len(self.text):
            before = first_line + self.text[start : closings[-2]]
            if before.count(")") > before.count("("):
                self._ambiguous(f"the end of the old {field} may be a comment")
        return closings[-1] if closings and not self.rendering.truncated else stop

    def _long_value(self, field: str, start: int) -> int:
        known = self.current.pop(field, None)
        known_end = end_of_value(self.text, start, known) if known else None
        stop = self._next_row(known_end or start)
        was = _LONG_WAS.search(self.text, known_end or start - 1, stop)
        if known_end and not was:
            self.rows.append(Row(field, tidy(self.text[start:known_end])))
            return skip_blank_lines(self.text, known_end)
        if was:
            stop = self._next_row(was.end(), behind=_BLANK_LINE)
        if stop == len(self.text):
            stop = self._before_comment(field, was.end() if was else start)
        new = tidy(self.text[start : was.start() if was else stop])
        old = tidy(self.text[was.end() : stop]) if was else None
        self.rows.append(
            Row(field, new, old, truncated=self.rendering.truncated and stop == len(self.text))
        )
        return skip_blank_lines(self.text, stop)

    def _before_comment(self, field: str, start: int) -> int:
        """Where the last value ends.

        It has no end mark, so it takes all that cannot be shown to be a comment.
        """
        text = self.text
        gaps = list(_GAP.finditer(text, skip_blank_lines(self.text, start), len(text.rstrip())))
        if not gaps or text.endswith(_NO_COMMENT):
            return len(text)
        wide = [gap for gap in gaps if gap[0].count("\n") > 2] or gaps
        if text.endswith(_HAS_COMMENT) and len(wide) == 1:
            return wide[0].start()
        self._ambiguous(f"the end of the change of {field} may be a comment")
        return len(text)

    def _next_row(self, start: int, behind: regex.Pattern[str] | None = None) -> int:
        """The line break before the next row that is aligned with the others, else the end.

        `behind` is how the value must end before it.
        """
        text = self.text
        end = text.find("\n    ", start)
        while end >= 0:
            row = _ROW.match(text, end + 1)
            aligned = row and len(row["head"]) == self.column and row["label"][0].isupper()
            if aligned and (not behind or behind.match(text, 0, end)):
                return end
            end = text.find("\n    ", end + 1)
        return len(text)

    def _deleted_comment(self, start: int) -> int:
        found = _DELETED.match(self.text, start)
        old = found["old"].rstrip() if found else ""
        self.rows.append(
            Row("comment", old=tidy(old.removesuffix(")") if not self.rendering.truncated else old))
        )
        return found.end() if found else start + 1

    def _ambiguous(self, message: str) -> None:
        self.warnings.append(ParseWarning("ambiguous", message))


def _one_line_row(field: str, new: str, old: str | None, *, truncated: bool) -> Row:
    closed = old is not None and old.rstrip().endswith(")")
    truncated = truncated and not (closed and old is not None and old.count(")") > old.count("("))
    if truncated and field not in FREE_TEXT:
        return Row(field, new.strip() or None if old is not None else None, truncated=True)
    if old is not None and not truncated:
        old = old.rstrip().removesuffix(")")
    return Row(field, new.strip() or None, (old or "").strip() or None, truncated)
