"""Giving an issue block off an archive page its lines and its alignment back."""

import regex

from asfmail.parsers.jira.issue_block import LABELS, RANK
from asfmail.parsers.jira.text import end_of_value, fold
from asfmail.records import ParseWarning
from asfmail.utils.patterns import pattern

_COLUMN = 20
_LABEL = "|".join(sorted(LABELS, key=len, reverse=True))
_ROW = pattern(rf"[ \t]*+(?P<label>{_LABEL}):(?: |$)")
_ROW_INSIDE = pattern(rf"(?<!\S)(?P<label>{_LABEL}):(?!\S)")
_NEXT_ROW = pattern(rf"\s*+(?P<label>{_LABEL}):(?!\S)")
_CONTINUED = pattern(r"(?<![ \t])[ \t]*+\n(?=[^>\n])")
_INLINE_QUOTE = pattern(r"\s>")
# A description has no empty lines, so there "> >" is a line that starts with a quote of its own.
_QUOTED_QUOTE = pattern(r"(?m)^> ?\n(?=>)")

# Where an unquoted block's last value stops and the description starts
_WORD = pattern(r"\s*+\S++")
_LAST_VALUES = {
    # 1.4, Branch 2 (ORCHARD-7)  |  Screen Shot 1.png, a.patch  |  Minor
    "fix_versions": pattern(
        r"(?:\s*+[^,]{1,40}+,(?=[^,.]{0,20}\d))*+\s*+(?:[^\s\d]++ ){0,2}?\S*?\d\S*+(?<!,)"
    ),
    "attachments": pattern(
        r"(?:(?>\s*+(?:\S++ ){0,8}?\S{1,200}\.\w{1,10}+(?=,?\s|\Z))(?:,|(?!,)))+?(?<!,)"
    ),
    "priority": pattern(
        r"\s*+(?:Blocker|Critical|Major|Minor|Trivial|Urgent|High|Normal|Low|P\d"
        r"|Not a Priority)(?!\S)"
    ),
}
_NAME = pattern(r"\s*+(?:\p{Ll}\S*+(?= \p{Lu})|\S++(?: \p{Lu}\.?(?= ))?(?: \S++)?)")
_LINE = pattern(r"(?:[^\n]*,[ \t]*+\n)*+[^\n]*+")


def restore_quoted(text: str) -> str:
    """A quoted block from its `Key` row on, as unquoted rows and a description."""
    one_line = "\n>" not in text
    text = _INLINE_QUOTE.sub("\n>", fold(text)) if one_line else _CONTINUED.sub(" ", text)
    lines = text.split("\n")
    restored, rank, after_blank = [], -1, False
    for index, quoted in enumerate(lines):
        line = quoted.removeprefix(">").removeprefix(" ")
        row = _ROW.match(line)
        if row and _may_follow(
            row["label"], rank, lines[index : index + 2] if after_blank else None
        ):
            rank, after_blank = RANK[LABELS[row["label"]]], False
            restored.append(_row(row["label"], line[row.end() :]))
        elif not line.strip():
            after_blank = True
            restored.append("")
        elif rank == RANK["environment"]:
            restored.append(line)
        elif not after_blank and one_line and index < len(lines) - 1:  # a value that holds ">"
            restored[-1] += f" {quoted}"
        else:
            rest = "\n".join(lines[index:])
            rest = _QUOTED_QUOTE.sub("> ", rest) if one_line else rest
            described = (each.removeprefix(">").removeprefix(" ") for each in rest.split("\n"))
            return "\n".join([*restored, *_description(list(described))])
    return "\n".join(restored)


def _may_follow(label: str, rank: int, lines: list[str] | None) -> bool:
    """Whether a label can be that of the next row.

    Below a blank line a description could start; `lines` are then this one and the next.
    """
    following = RANK[LABELS[label]]
    if rank == RANK["environment"] or following <= rank:
        return following == RANK["reporter"] > rank
    if not lines or rank < RANK["reporter"]:
        return True
    below = "".join(lines[1:]).lstrip("> ")
    among_rows = _ROW.match(below) or any(each.startswith(below) for each in LABELS)
    return following >= RANK["attachments"] and bool(among_rows)


def _description(lines: list[str]) -> list[str]:
    """The description's lines, as they follow the rows.

    A lone word at the very end could be a cut label, which the block's reader looks for.
    """
    first = lines[0].strip()
    label = next((label for label in LABELS if f"{label}:".startswith(first)), None)
    if len(lines) == 1 and label:
        return [f"{label}:".rjust(_COLUMN + 1)[: _COLUMN - len(label) + len(first)]]
    return ["", *lines]


def restore_unquoted(text: str, actor: str | None, warnings: list[ParseWarning]) -> str:
    """The fields and description of a Created mail, from its first label on."""
    rows: dict[str, str] = {}
    found = _NEXT_ROW.match(text)
    end = 0
    while found:
        label, start = found["label"], found.end()
        names = [rows.get("Reporter"), actor]
        found = _following_row(text, start, label)
        end = found.start() if found else _last_value_end(text, start, label, names, warnings)
        value = text[start:end]
        rows[label] = value.strip() if label == "Environment" else fold(value)
    restored = "\n".join(_row(label, value) for label, value in rows.items())
    rest = text[end:].lstrip()
    return "\n".join([restored, *_description(rest.split("\n"))]) if rest else restored


def _following_row(text: str, start: int, label: str) -> regex.Match[str] | None:
    """The label of the next row, if there is one.

    Up to the reporter a value ends at the next label. From there on, a description may follow, so a
    label counts only if what stands before it could be one value.
    """
    rank = RANK[LABELS[label]]
    required = {"Summary": "Key", "Environment": "Reporter"}.get(label)
    reach = len(text) if rank < RANK["reporter"] else start + 1000
    for found in _ROW_INSIDE.finditer(text, start, reach):
        if required:
            if found["label"] == required:
                return found
        elif RANK[LABELS[found["label"]]] > rank:
            parts = text[start : found.start()].split(",")
            short = all(len(part.split()) <= 5 for part in parts)
            return found if short or rank < RANK["reporter"] else None
    return None


def _last_value_end(
    text: str, start: int, label: str, names: list[str | None], warnings: list[ParseWarning]
) -> int:
    field = LABELS[label]
    if RANK[field] < RANK["reporter"] and "\n" not in text:
        return len(text)
    if "\n" in text[:start]:
        return _end(_LINE, text, start)
    is_name = field in ("reporter", "assignee")
    for name in filter(None, names if is_name else ()):
        if (end := end_of_value(text, start, name)) is not None:
            return end
    if field in _LAST_VALUES and (usual := _LAST_VALUES[field].match(text, start)):
        return usual.end()
    warnings.append(ParseWarning("ambiguous", f"the value of {field} runs into the description"))
    return _end(_NAME if is_name else _WORD, text, start)


def _end(form: regex.Pattern[str], text: str, start: int) -> int:
    found = form.match(text, start)
    return found.end() if found else start


def _row(label: str, value: str) -> str:
    return f"{label:>{_COLUMN}}: {value}"
