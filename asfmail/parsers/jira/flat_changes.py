"""Giving a change list off an archive page its rows back.

With the alignment gone, a row is known by its label, and the end of a value by `(was: ...)`, by
what the issue block says, or by the few values that the field can have.
"""

from itertools import takewhile

import regex
from attrs import define

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.jira.fields import DIFFERENCES, FREE_TEXT, LABELS, field_name
from asfmail.parsers.jira.text import end_of_value, fold
from asfmail.records import IssueFields, ParseWarning
from asfmail.utils.patterns import pattern

_CUSTOM_LABELS = """Hadoop Flags|Target Version/s|Release Note|Tags|Flags|Parent Issue|Parent|
Workflow|Epic Link|Epic Name|Story Points|Rank|Security|Reviewers|Reviewer|Authors|Shepherd|
Since Version|Source Control Link|Test and Documentation Plan|Bug Category|Change Category|
Complexity|Discovered By|Severity|Patch Info|Lucene Fields|Docs Text|Language|Estimated Complexity|
External issue URL|External issue ID|Ignite Flags|Worklog Id""".replace("\n", "")
_KNOWN_LABELS = (*LABELS, *_CUSTOM_LABELS.split("|"))
_KNOWN = "|".join(_KNOWN_LABELS).replace(" ", r"\s")
_ANY = r"\p{Lu}[\w/-]{1,30}+(?: [\w/()?-]{1,30}+){0,4}+"
_LABEL = pattern(rf"\s*+(?P<label>{_KNOWN}):(?!\S)")
_LATER_LABEL = pattern(rf"(?<!\S)(?P<label>{_KNOWN}):(?!\S)")
_FIRST_LABEL = pattern(rf"\s*+(?P<label>{_ANY}):(?!\S)")
_CHANGED_LABEL = pattern(rf"\s*+(?P<label>{_ANY}):(?=\s[^:\n]{{0,80}}?\(was:)")

# (was: Sprint 1 (core)), with one more level of parentheses inside
_WAS = pattern(r"\s*+\(was:\s?(?P<old>(?:[^()]|\([^()]{0,300}+\)){0,2000}+)\)")
_WAS_START = pattern(r"\(was:")
_LONG_WAS = pattern(r"(?<!\S)(?P<paren>\()?was:")
_BLOCK_START = pattern(r"\s>(?:\s|\Z)")

_FORMS = {
    field: pattern(rf"\s*+(?:{form})(?!\S)")
    for field, form in {
        "resolution": "Fixed|Won['\u2019]t (?:Fix|Do)|Duplicate|Invalid|Incomplete|Cannot Reproduce"
        "|Later"
        "|Not A Problem|Not A Bug|Implemented|Done|Resolved|Abandoned|Auto Closed|Workaround"
        "|Information Provided|Feedback Received|Works for Me|Pending Closed|Delivered|Staged",
        "priority": "Blocker|Critical|Major|Minor|Trivial|Urgent|High|Normal|Low|P[0-4]",
        "due_date": r"\d\d?/\w{3}/\d\d(?:\d\d)?",
        "Hadoop Flags": "(?:Incompatible change, ?)?Reviewed(?:, ?Incompatible change)?"
        "|Incompatible change",
        "Parent": r"[A-Z][A-Z0-9_]*+-\d++",
        "Epic Link": r"[A-Z][A-Z0-9_]*+-\d++",
        "Story Points": r"[\d.]++",
        "Target Version/s": r"(?:\S++,\s)*+\S*\d\S*+",
        "time_spent": r"[\d.,]++[wdhm](?: [\d.,]++[wdhm]){0,3}",
        "remaining_estimate": r"[\d.,]++[wdhm](?: [\d.,]++[wdhm]){0,3}",
        "original_estimate": r"[\d.,]++[wdhm](?: [\d.,]++[wdhm]){0,3}",
        "comment": "was deleted",
        "attachments": r"[^\s.(]\S{0,200}\.\w{1,10}+",
        "fix_versions": r"[^\s\d(]{0,40}+\d\S*+",
        "affects_versions": r"[^\s\d(]{0,40}+\d\S*+",
    }.items()
}
# Values that leave no room for a comment:  Ann Lee  |  newbie  |  Orchard Sprint 12
_PLAIN_NAME = pattern(r"\S++(?: \S*[^\s.!?])?")
_PLAIN_VALUE = pattern(r"\S*[^\s.!?]|(?:[^\s\d]++ ){1,3}+\S*\d")
_SHORT_LINE = 40
"""A page would not have wrapped a value at fewer characters."""
_MAX_ROWS = 200
_REACH = 600
"""How far behind its label a one-line value can end."""


@define
class _Restorer:
    text: str
    issue: IssueFields
    summary: str | None
    warnings: list[ParseWarning]
    rendering: Rendering
    budget: int = _MAX_ROWS

    def rows(self, *, expected: bool) -> tuple[list[tuple[str, list[str]]], str]:
        rows: list[tuple[str, list[str]]] = []
        position = 0
        found = _LABEL.match(self.text) or _CHANGED_LABEL.match(self.text)
        if not found and expected and (found := _FIRST_LABEL.match(self.text)):
            self.warnings.append(ParseWarning("ambiguous", f"{found['label']!r} may be no field"))
        while found and len(rows) < _MAX_ROWS:
            label = fold(found["label"])
            if not self._is_row(label, found.end(), rows):
                break
            values, position = self._values(field_name(label), found.end())
            rows.append((label, values))
            found = self._label_at(position)
        rest = self.text[position:].strip()
        if self.rendering.truncated and any(label.startswith(rest) for label in _KNOWN_LABELS):
            return rows, ""
        return rows, rest

    def _label_at(self, position: int) -> regex.Match[str] | None:
        """The label that starts a row at this position, if any.

        An unknown label counts if its own row, or a known one close behind, has an old value.
        """
        found = _LABEL.match(self.text, position) or _CHANGED_LABEL.match(self.text, position)
        if not found and (unknown := _FIRST_LABEL.match(self.text, position)):
            later = _LATER_LABEL.finditer(self.text, unknown.end(), unknown.end() + _REACH // 3)
            if any(_CHANGED_LABEL.match(self.text, label.start()) for label in later):
                return unknown
        return found

    def _is_row(self, label: str, start: int, rows: list[tuple[str, list[str]]]) -> bool:
        """Whether a label starts a row. A comment can start with one too."""
        field = field_name(label)
        if field not in DIFFERENCES and any(label == earlier for earlier, _ in rows):
            return False
        if field in ("status", "resolution", "priority"):
            return not self.text[start : start + 9].lstrip()[:1].islower()
        return True

    def _values(self, field: str, start: int) -> tuple[list[str], int]:
        if field in DIFFERENCES:
            return self._differences(field, start)
        if field in FREE_TEXT:
            return self._free_text(field, start)
        known = self._known_end(field, start)
        stop = self._stop(start)
        was = _WAS.match(self.text, known) if known else None
        if not known and (mark := _WAS_START.search(self.text, start, stop)):
            was = _WAS.match(self.text, mark.start())
            stop = stop if was or not self.rendering.truncated else len(self.text)
        elif (
            known and not was and self.rendering.truncated and self.text.startswith(" (was:", known)
        ):
            known, stop = None, len(self.text)
        if was and field != "comment":
            return [f"{fold(self.text[start : was.start()])}  (was: {fold(was['old'])})"], was.end()
        end = known or self._guessed_end(field, start, stop)
        return [fold(self.text[start:end]).replace(" (was:", "  (was:")], end

    def _differences(self, field: str, start: int) -> tuple[list[str], int]:
        values: list[str] = []
        position = start
        while len(values) < _MAX_ROWS and not _LABEL.match(self.text, position):
            if was := _WAS.match(self.text, position):
                values.append(f"    (was: {fold(was['old'])})")
                position = was.end()
                continue
            unlisted = not values or getattr(self.issue, field) is None
            end = self._known_end(field, position, by_form=unlisted)
            rest = self.text[position : position + 9].strip()
            if not end and (not values or (unlisted and field == "components" and rest)):
                stop = self._stop(position)
                mark = _WAS_START.search(self.text, position + 2, stop)
                end = self._guessed_end(field, position, mark.start() if mark else stop)
            if not end or (value := fold(self.text[position:end])) in values:
                break
            values.append(value)
            position = end
        return values or [""], position

    def _free_text(self, field: str, start: int) -> tuple[list[str], int]:
        known = self._known_end(field, start)
        stop = self._next_sure_row(known or start)
        was = _LONG_WAS.search(self.text, known or start, stop)
        if known and (not was or self.text[known : was.start()].strip()):
            return [fold(self.text[start:known])], known
        if not was:
            return [fold(self.text[start : self._guessed_end(field, start, stop)])], stop
        new, old = self.text[start : was.start()].strip(), self.text[was.end() : stop].strip()
        if was["paren"] and ")" in old and not self.rendering.truncated:
            stop = self.text.rindex(")", 0, stop) + 1
            old = self.text[was.end() : stop - 1].strip()
        elif stop == len(self.text) and not self.rendering.truncated:
            self._ambiguous(field)
        return [f"\n{new}\n\n  was:{old}\n" if new else f"    (was: {fold(old)})"], stop

    def _known_end(self, field: str, start: int, *, by_form: bool = True) -> int | None:
        value = self.summary if field == "summary" else getattr(self.issue, field, None)
        if field == "labels" and self.issue.labels:
            return self._labels_end(self.issue.labels, start)
        candidates = value if isinstance(value, tuple) else [value]
        ends = [
            end_of_value(self.text, start, each) for each in candidates if isinstance(each, str)
        ]
        form = _FORMS[field].match(self.text, start) if by_form and field in _FORMS else None
        return max(filter(None, ends), default=form.end() if form else None)

    def _labels_end(self, labels: tuple[str, ...], start: int) -> int | None:
        """Where a value that holds the issue's labels ends.

        The block sorts them in its own way, and may show a later state.
        """
        words = self.text[start : start + _REACH].split()[: len(labels)]
        listed = list(takewhile(labels.__contains__, words))
        end = end_of_value(self.text, start, " ".join(listed))
        if end and len(listed) < len(labels):
            return end if not _WAS_START.search(self.text, end, self._stop(end)) else None
        return end

    def _stop(self, start: int) -> int:
        """The furthest that a one-line value can reach."""
        label = _LATER_LABEL.search(self.text, start, start + _REACH)
        return label.start() if label else min(len(self.text), start + _REACH)

    def _guessed_end(self, field: str, start: int, stop: int) -> int:
        """Where a value that nothing confirms ends.

        Text that may be a value's end or a comment belongs to the value.
        """
        ends_list = not _LABEL.match(self.text, stop)
        line_end = self.text.find("\n", start + 1, stop)
        if line_end > 0 and field not in FREE_TEXT and self.text[line_end - 1] != ",":
            wrapped = not ends_list and line_end - start > _SHORT_LINE
            return stop if wrapped else line_end
        last_item = self.text[start:stop].rpartition(", ")[2].split()
        plain = _PLAIN_NAME if field in ("assignee", "reporter") else _PLAIN_VALUE
        doubtful = last_item and not plain.fullmatch(" ".join(last_item))
        if (ends_list and doubtful) or (field in DIFFERENCES and len(last_item) > 1):
            self._ambiguous(field)
        return stop

    def _next_sure_row(self, start: int) -> int:
        """Where the next row after free text starts.

        Inside free text, a label starts a row only if its value is plainly one.
        """
        for label in _LATER_LABEL.finditer(self.text, start):
            self.budget -= 1
            if self.budget < 0:
                break
            field = field_name(fold(label["label"]))
            known = self._known_end(field, label.end(), by_form=field == "resolution")
            if known:
                return label.start()
            if _CHANGED_LABEL.match(self.text, label.start()):
                message = f"the change of {field} may be part of the text before it"
                self.warnings.append(ParseWarning("ambiguous", message))
                return label.start()
        return len(self.text)

    def _ambiguous(self, field: str) -> None:
        message = f"the end of the change of {field} may be a comment"
        self.warnings.append(ParseWarning("ambiguous", message))


def restore_changes(
    text: str,
    issue: IssueFields | None,
    summary: str | None,
    rendering: Rendering,
    warnings: list[ParseWarning],
    *,
    expected: bool,
) -> str:
    """Aligned rows and the comment. `expected`: the event has a change, whatever its label."""
    rows, comment = _Restorer(text, issue or IssueFields(), summary, warnings, rendering).rows(
        expected=expected
    )
    if not rows:
        return comment
    column = 4 + max(len(label) for label, _ in rows)
    padding = "\n" + " " * (column + 2)
    restored = "\n".join(f"{label:>{column}}: {padding.join(values)}" for label, values in rows)
    return f"{restored}\n\n{comment}" if comment else restored


def find_unknown_block(text: str) -> int | None:
    """Where the issue block starts in a preview without a subject: a change list holds no ` > `."""
    block = _BLOCK_START.search(text) if _LABEL.match(text) else None
    if block and not any(label in text for label in ("Description:", "Environment:", "Summary:")):
        return block.start()
    return None
