"""The parts of a Bugzilla body under the bug's address. Each reader takes its part off the text."""

import regex
from attrs import define, evolve, field

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.bugzilla import pages
from asfmail.parsers.bugzilla.tables import Row, Wrapping, read_fields, read_table, to_change
from asfmail.records import Change, Comment, ParseWarning
from asfmail.utils.patterns import pattern

_LONGEST_HEAD = 1500  # even `match` looks ahead for a pattern's fixed words, so it gets an end
_TABLE_HEAD = r"What\s*+\|Removed\s*+\|Added(?:\s++-++(?!\S))?"
# Ann Lee <ann@example.org> changed:
#
#            What    |Removed                     |Added
_CHANGED = pattern(rf"\s*+(?P<who>[^\n]{{1,300}}?)\s{{1,9}}+changed:\s++{_TABLE_HEAD}")
# Bug 123 depends on bug 45, which changed state.      and then bug 45's summary, address and table
_DEPENDS = pattern(
    rf"""(?x) \s*+ (?: This\sbug | Bug\s\d++ ) \s depends\son\sbug\s (?P<id> \d++ ) ,
    \s++ which\s++changed\s++state (?: (?s:.){{0,700}}? {_TABLE_HEAD} )?
    """
)
# ------- Additional Comments From ann@example.org  2003-06-12 19:10 -------
# --- Comment #3 from Ann Lee <ann@example.org> 2010-06-12 19:10:00 UTC ---
# --- Comment #3 from Ann Lee <ann@example.org> ---
_COMMENT = pattern(
    r"""(?x) (?<!\S) -{3,7} \s
    (?: Additional\sComments\sFrom | Comment\s\#(?P<id> \d{1,9} )\sfrom ) \s
    (?: (?P<who> (?s:.){1,300}? ) \s{1,9}+
        (?: \d{4}-\d\d-\d\d \s++ [\d:]{5,8} \s++ (?: [-+\w]{1,6} (?<!-) \s++ )? )? -{3,7} (?!\S) )?
    """
)
# Until 2004 the summary stood under the address.
_SUMMARY_LINE = pattern(r"\s*+(?P<summary>[^\n]++)\n(?=\n|\Z)")
# Where a flattened text's table ends. Without lines, the name before "changed:" is its last word.
_AFTER_TABLE = pattern(rf"(?<!\S)(?:\S++\s++changed:\s++{_TABLE_HEAD}|Bug\s\d++\sdepends\son\sbug)")


@define
class Body:
    """What has been read so far, and the text that is left."""

    text: str
    wrapping: Wrapping
    has_banner: bool
    has_footer: bool
    rendering: Rendering
    actors: list[str] = field(factory=list)
    rows: list[Row] = field(factory=list)
    warnings: list[ParseWarning] = field(factory=list)

    def ambiguous(self, message: str) -> None:
        self.warnings.append(ParseWarning("ambiguous", message))


def take_summary_line(body: Body, subject: str) -> str | None:
    """Passes over the summary under the address, if there is one."""
    text = body.text.lstrip()
    known = subject.partition("- ")[2].split()
    words = text.split(maxsplit=len(known))
    if body.rendering.flattened and known and words[:-1] == known:
        body.text = text[len(text.removesuffix(words[-1]).rstrip()) :]
        return " ".join(known)
    line = _SUMMARY_LINE.match(body.text)
    if (
        not line
        or body.rendering.truncated
        or _CHANGED.match(text)
        or _DEPENDS.match(text)
        or _COMMENT.match(text)
    ):
        return None
    if _COMMENT.search(line[0]) or pages.FIELDS_START.match(text):
        return None
    body.text = body.text[line.end() :]
    return line["summary"].strip()


def take_fields(body: Body) -> bool:
    """Reads the field list of a new bug."""
    rows, rest = read_fields(body.text)
    if body.rendering.flattened and not any(
        row.label in ("Reporter", "ReportedBy") for row in rows
    ):
        rows, rest = pages.read_fields(body.text, body.ambiguous) or (rows, rest)
    if rows:
        ends_here = body.rendering.truncated and pages.may_start_a_field(rest)
        body.rows += rows[:-1] if ends_here else rows
        body.text = "" if ends_here else rest
    return bool(rows)


def take_tables(body: Body) -> bool:
    """Reads the change tables: one for each person, and one for each bug that this depends on."""
    text, at = body.text, 0
    comment = _COMMENT.search(text) if body.rendering.flattened else None
    limit = comment.start() if comment else len(text)
    while head := _table_head(text, at, min(limit, at + _LONGEST_HEAD)):
        rows, at = read_table(text, head.end(), limit)
        if body.rendering.flattened and not rows:
            after = _AFTER_TABLE.search(text, at, limit)
            end = after.start() if after else limit
            rendering = body.rendering if end == len(text) else body.rendering.but(truncated=False)
            rows, at = pages.read_table(text[at:end], rendering, body.ambiguous), end
        if "who" in head.groupdict():
            body.actors.append(head["who"])
            body.rows += (
                rows[:-1]
                if body.rendering.truncated and not text.startswith(("\n", "-"), at)
                else rows
            )
        else:
            body.ambiguous(f"the changes to bug {head['id'][:12]}, a dependency, were left out")
    body.text = text[at:]
    return at > 0


def _table_head(text: str, start: int, end: int) -> regex.Match[str] | None:
    return _DEPENDS.match(text, start, end) or _CHANGED.match(text, start, end)


def take_comment(body: Body, *, is_description: bool) -> Comment | None:
    text = body.text.strip("\n").rstrip()
    head = _COMMENT.match(text.lstrip())
    number = None
    if head and head["who"]:
        body.actors.append(head["who"])
        number, text = head["id"], text.lstrip()[head.end() :]
    elif not is_description:
        if text.strip() and not body.rendering.truncated:
            body.warnings.append(ParseWarning("not_understood", f"unread text: {text[:60]!r}"))
        return None
    elif not text:
        return None
    if any(text[found.start() - 1] == "\n" for found in _COMMENT.finditer(text)):
        body.ambiguous("the comment holds what may be a further comment")
    text = text.strip() if body.rendering.flattened else text.lstrip("\n")
    return Comment(id=int(number) if number else None, body=text)


def joined_changes(body: Body, summary: str | None) -> tuple[Change, ...]:
    changes = []
    for row in body.rows:
        if row.label in ("Bug ID", "Bug #"):
            continue
        change = to_change(row, body.wrapping)
        if change.field == "summary":
            is_known = "".join((change.new or "").split()) == "".join((summary or "").split())
            change = evolve(change, new=summary) if is_known else change
            cells = [row.old] if is_known else [row.old, row.new]
            if any(body.wrapping.splits_a_word(cell, row.width) for cell in cells):
                body.ambiguous("a word of the summary fills its cell, and was joined to the next")
        changes.append(change)
    return tuple(changes)


def first_actor(body: Body) -> str | None:
    names = list(dict.fromkeys(map(_name, body.actors)))
    if len(names) > 1:
        body.ambiguous("the mail tells of several people's changes; the first is the actor")
    return next(iter(names), None)


def _name(who: str) -> str | None:
    """The name in `Ann Lee <ann@example.org>`, or a bare address."""
    name = " ".join((who.rpartition("<")[0] or who).split())
    if "<" not in who and "@" in name:  # flattened early mail has the summary in front of it
        name = name.rpartition(" ")[2]
    return None if name.endswith("[email protected]") else name or None
