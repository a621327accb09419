"""Bugzilla's two tables, whose cells wrap: a new bug's fields, and What / Removed / Added."""

from attrs import define, field, frozen

from asfmail.records import Change
from asfmail.utils.patterns import pattern

_NAMES = {
    "Status": "status",
    "Resolution": "resolution",
    "Priority": "priority",
    "Summary": "summary",
    "Assignee": "assignee",
    "AssignedTo": "assignee",
    "Reporter": "reporter",
    "ReportedBy": "reporter",
    "Component": "components",
    "Version": "affects_versions",
    "Deadline": "due_date",
}
_LISTS = ("components", "affects_versions")  # lists in JIRA, one value here

_LABEL_WIDTH, _CELL_WIDTH, _FIELD_WIDTH = 19, 28, 55

#             Summary: It fails when the
#                      disk is full
_FIELD = pattern(
    r"""(?x) (?: (?P<label> [^\n]{18} ) : | (?P<label> OtherBugsDependingO ) | \ {19} )
    (?: \  (?P<value> [^\n]*+ ) )? (?: \n | \Z )
    """
)
_BLANK_LINES = pattern(r"(?: *+\n)*+")
#   Attachment #12345|0                           |1
#         is obsolete|                            |
#
# A cell can hold bars, so the columns count. Where a page took the indent, there must be two.
_ROW = pattern(
    r"""(?x)
    (?: (?P<label> [^\n|]{0,20} ) \| (?P<old> [^\n]{28} ) \| (?P<new> [^\n]{0,40}+ )
      | (?P<label> [^\n|]{0,20} ) \| (?P<old> [^\n|]{0,40} ) \| (?P<new> [^\n|]{0,40}+ ) )
    (?: \n | \Z )
    """
)
_ATTACHMENT = pattern(r"Attachment #\d++(?P<property> .++)?")


@define
class Row:
    """One field, with the lines of its cells."""

    label: str
    old: list[str] = field(factory=list)
    new: list[str] = field(factory=list)
    width: int = _CELL_WIDTH


@frozen
class Wrapping:
    """How a version breaks a cell. All break at spaces, and inside a word that fills the cell."""

    after_hyphens: bool
    margins: tuple[int, ...]
    """By how much such a word falls short of the cell's width."""

    @classmethod
    def of(cls, *, has_banner: bool, footer: str) -> Wrapping:
        """The wrapping of the version that wrote a mail.

        The wrapping changed while ASF's mail had no banner but still the old footer.
        """
        if has_banner:
            return cls(after_hyphens=True, margins=(0,))
        if "Configure" in footer:
            return cls(after_hyphens=True, margins=(0, 1))
        return cls(after_hyphens=False, margins=(0, 1))

    def join(self, lines: list[str], width: int) -> str | None:
        pieces = (line if self._runs_on(line, width) else line + " " for line in lines if line)
        return "".join(pieces).rstrip() or None

    def splits_a_word(self, lines: list[str], width: int) -> bool:
        """Whether a cell may have been broken inside a word.

        Such a break looks the same as one after a word of just that length.
        """
        return any(self._fills(line, width) for line in list(filter(None, lines))[:-1])

    def _fills(self, line: str, width: int) -> bool:
        return width - len(line) in self.margins and " " not in line

    def _runs_on(self, line: str, width: int) -> bool:
        if self._fills(line, width):
            return not line.endswith(",")
        return self.after_hyphens and line.endswith("-") and line[-2:-1].strip() != ""


def read_fields(text: str) -> tuple[list[Row], str]:
    """The fields at the start of a text, and the rest."""
    rows: list[Row] = []
    blank = _BLANK_LINES.match(text)
    at = blank.end() if blank else 0
    while (line := _FIELD.match(text, at)) and (rows or (line["label"] or "").startswith(" ")):
        if line["label"] and rows and _is_split(rows[-1].label):
            rows[-1].label += line["label"].strip()
        elif line["label"]:
            rows.append(Row(line["label"].strip(), width=_FIELD_WIDTH))
        rows[-1].new.append((line["value"] or "").strip())
        at = line.end()
    return rows, text[at:]


def read_table(text: str, start: int, end: int) -> tuple[list[Row], int]:
    """The rows that start on the line after `start`, and where they end."""
    rows: list[Row] = []
    at = start + 1
    while text.startswith("\n", start) and (line := _ROW.match(text, at, end)):
        add_line(rows, line["label"].strip(), line["old"].strip(), line["new"].strip())
        at = line.end()
    return rows, at if rows else start


def add_line(rows: list[Row], label: str, old: str, new: str) -> None:
    if not rows or (label and not _continues(rows[-1].label, label, has_cells=bool(old or new))):
        rows.append(Row(label))
    elif label:
        rows[-1].label += label if _is_split(rows[-1].label) else f" {label}"
    rows[-1].old.append(old)
    rows[-1].new.append(new)


def _continues(above: str, label: str, *, has_cells: bool) -> bool:
    """Whether a label is the second line of the one above: `is obsolete`, `nThis`."""
    if len(above) > 3 * _LABEL_WIDTH:
        return False
    if attachment := _ATTACHMENT.fullmatch(above):
        return not attachment["property"] or label[0].islower()
    return (_is_split(above) and label[0].islower()) or not has_cells


def _is_split(label: str) -> bool:
    return len(label) == _LABEL_WIDTH and " " not in label


def to_change(row: Row, wrapping: Wrapping) -> Change:
    name = _NAMES.get(row.label, row.label)
    old, new = wrapping.join(row.old, row.width), wrapping.join(row.new, row.width)
    if name in _LISTS:
        return Change(name, old, new, added=(new,) if new else (), removed=(old,) if old else ())
    return Change(name, old, new)
