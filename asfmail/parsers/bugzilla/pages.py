"""Bugzilla's tables without their columns, as archive pages show them. Only a known label then
tells where a value ends."""

from collections.abc import Callable

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.bugzilla.tables import Row, add_line
from asfmail.utils.patterns import pattern

_LABELS = (
    *("Bug ID", "Bug #", "Summary", "Product", "Version", "Hardware", "Platform", "URL", "OS"),
    *("OS/Version", "Status", "Resolution", "Keywords", "Severity", "Priority", "Component"),
    *("Assignee", "AssignedTo", "Reporter", "ReportedBy", "QA Contact", "QAContact", "CC"),
    *("Target Milestone", "Depends on", "Blocks", "BugsThisDependsOn", "OtherBugsDependingO"),
    *("nThis", "See Also", "Alias", "Flags", "Group", "Deadline", "Classification", "Whiteboard"),
    *("Status Whiteboard", "Ever confirmed", "Ever Confirmed"),
)
_LABEL = "|".join(sorted(_LABELS, key=len, reverse=True))

# RESOLVED Resolution      the Added cell of one line and the label of the next
_NEXT_LABEL = pattern(
    rf"(?<!\S)(?:{_LABEL}|Attachment #\d++(?: \w++)?|(?:is )?(?:obsolete|patch)|mime type)\Z"
)
_ATTACHMENT_PROPERTY = pattern(r"(?<!\S)(?:description|filename|Flags)\Z")

# Bug ID: 123 Summary: It fails Product: Larch ... Reporter: ann@example.org CC: a@b.org, c@d.org
FIELDS_START = pattern(r"\s*+(?:Bug ID|Bug #|Summary|Priority):\s")
_FIELD_LABEL = pattern(rf"(?<!\S)({_LABEL}):(?!\S)")
_REPORTER = pattern(r"(?<!\S)(?:Reporter|ReportedBy):")
# From the reporter on, each value is a word or a list of words, and the description follows.
_SHORT_FIELD = pattern(
    rf"\s*+(?P<label>{_LABEL}):\s++(?P<value>(?:\S++(?<=,)\s++)*+(?:\[email\sprotected\]|\S++))"
)
_LAST_FIELDS = (
    *("Reporter", "ReportedBy", "CC", "Target Milestone", "Depends on", "Blocks"),
    "Classification",
)


def read_table(text: str, rendering: Rendering, warn: Callable[[str], None]) -> list[Row]:
    """The rows of `Status|NEW |RESOLVED Resolution|--- |FIXED`."""
    label, *cells = (" ".join(cell.split()) for cell in text.split("|"))
    if len(cells) % 2 and rendering.truncated:
        cells.append("")
    if len(cells) % 2:
        warn("a flattened table's cells cannot be told apart, and were left out")
        return []
    rows: list[Row] = []
    for at in range(0, len(cells), 2):
        old, new = cells[at : at + 2]
        following = None
        if at + 2 < len(cells):
            following = _NEXT_LABEL.search(new)
            if label.startswith("Attachment"):
                following = following or _ATTACHMENT_PROPERTY.search(new)
        add_line(rows, label, old, new[: following.start()].rstrip() if following else new)
        label = following[0] if following else ""
    if any(row.label == "Summary" or any(row.old[1:] + row.new[1:]) for row in rows):
        warn("a flattened table has wrapped cells or free text; its rows were told by their labels")
    return rows


def may_start_a_field(text: str) -> bool:
    """Whether the end of a cut text could be the beginning of a label."""
    start = text.strip()
    return any(f"{label}:".startswith(start) for label in _LABELS)


def read_fields(text: str, warn: Callable[[str], None]) -> tuple[list[Row], str] | None:
    """The fields at the start of a text, and the rest. `None` if it does not start with fields."""
    if not FIELDS_START.match(text):
        return None
    reporter = _REPORTER.search(text)
    at = reporter.start() if reporter else len(text)
    _, *parts = _FIELD_LABEL.split(text[:at])
    values = dict(zip(parts[::2], parts[1::2], strict=True))
    if 2 * len(values) < len(parts):
        warn("a value holds a field's label, so the fields before the reporter were left out")
        values = {}
    while (found := _SHORT_FIELD.match(text, at)) and found["label"] in _LAST_FIELDS:
        if found["label"] in values:
            break
        values[found["label"]], at = found["value"], found.end()
    if values.get("Target Milestone", "").strip("-") and text.startswith(" ", at):
        warn("the milestone was taken to be one word")
    return [Row(label, new=[" ".join(value.split())]) for label, value in values.items()], text[at:]
