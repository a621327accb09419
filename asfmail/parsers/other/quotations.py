"""Cutting a body into the passages between its quotations."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from asfmail.parsers.other.attributions import attribution_length, is_dated
from asfmail.parsers.other.history import find_history
from asfmail.utils.patterns import pattern

# > text   |   AL> text   |   "    Ann> text"
# Not an mbox's ">From here", GroupWise's ">>> Ann 10:00 >>>" or a prompt such as "SQL> ".
_QUOTED = pattern(
    r"""(?x) (
      \n (?= [>\ \t\xa0\p{Lu}] )
         (?: > (?! From\ .*+ \n [^>] | >>\ .{15,205}+ \n (?<= [\dMm]\ >>> [ \t]* \n ) )
           | [ \t\xa0]++ (?: > | \p{Lu}[\w-]{1,15}+ >+ \s )
           | (?! SQL | PS | CLI | DB | R> | [CD]> ) \p{Lu}\p{L}?\p{Lu}{0,3}+ >
         ) .*+
      (?: \n > (?! >>\ .{15,205}+ \n (?<= [\dMm]\ >>> [ \t]* \n ) ) .*+ )*+
    )"""
)
# Ann Lee wrote:
# | text
_OTHER_MARK = pattern(
    r"""(?x) (?: wrote | writes | schrieb.{0,80}? | écrit\  ) : [ \t]*+ \n \s{0,9}+
    ( [-|=:]> | &gt; | [|:}\#%\]»] (?= \s ) )"""
)
# A line that starts with such a mark, or SuperCite's lines under a name that a prompt could
# also be:  Boris> text   |   "  bo> text"
_ODD_START = pattern(r"\n(?:[|:}#%\]»&]|[-=]>)")
_CITED = pattern(
    r"""(?x) \n (?P<mark> (?: \ {1,8}+ \p{Ll} | \p{Lu}\p{Ll} ) [\w-]{1,15}+ ) >\ .*+
    (?= \n (?P=mark) > )"""
)
_PROMPTS = ("sql", "hive", "scala", "shell", "ghci", "prelude", "pig", "grunt", "karaf", "ftp")
# What a writer typed at Python's or R's prompt:  >>> import os   |   > x <- mean(y)
_TYPED = pattern(
    r"""(?x) \n (?: >>>\ (?: (?: import | def | class | print ) \  | from\ [\w.]++\ import
        | [\w.]++ (?: \( | \ =\ ) )
      | >\ [\w.]++ (?: \( | \ ?<- ) )"""
)
_QUOTES_SOMEONE = pattern(r"(?m)\b(?:wrote|writes|schrieb|écrit)\b.{0,80}:\ *+$|^>++\ *+$")
# Gmail breaks an attribution before the bracket that closes its address:
# On 4 March, Bo Ek <bo@example.org
# > wrote:
_SPLIT_ADDRESS = pattern(
    r"""(?x) @ (?<= < [^\s<>@]{1,64} @ ) [\w.-]{1,100}+ \K \n
    (?= > (?: .{0,20} [:\uff1a] \ *+ \n | \ *+ \n wrote: ) )"""
)
# [...]   |   <snip>   |   ...
_OMISSION = pattern(r"(?i)\s*+(?:[\[<(]\s?(?:\.{2,4}|…|snip(?:ped)?)\s?/?[\]>)]|\.{3,4})\s*+")
_ANSWER = pattern(r"(?:Yes|No|Yep|Nope|OK|Ok|Agreed|Done|Sure|Right|Thanks|Fixed)[,.!]")
_OUTLOOK_RULE = pattern(r"\n_{20,}+\Z")
_WRAP_COLUMN = 68
_LONGEST_WRAPPED = 100
_LONGEST_ATTRIBUTION = 250


class Passage(NamedTuple):
    """Lines that are not quoted."""

    lines: list[str]
    may_be_signed: bool
    """No quotation follows, or one that starts afresh; so a signature may end it."""


def passages(body: str) -> Iterator[Passage]:
    """The text around quotations, without their attributions, as far as unmarked history."""
    body = _SPLIT_ADDRESS.sub("", body)
    parts = _QUOTED.split(f"\n{_with_usual_marks(body)}\n")
    if _is_a_session(body, parts[1::2]):
        parts = ["".join(parts)]
    has_written = False
    for index in range(0, len(parts), 2):
        text, is_last = parts[index], index == len(parts) - 1
        if not text or text.isspace():
            continue
        if index:
            text = _without_overflow(text, parts[index - 1], is_last)
        history = find_history(text)
        if history is None:
            lines = _lines(text, is_near_quotation=len(parts) > 1)
            count = attribution_length(lines) if lines and not is_last else 0
            may_be_signed = is_last or count > 0 or _has_attribution(parts[index + 1])
            yield Passage(lines[: len(lines) - count], may_be_signed)
            has_written = has_written or len(lines) - count > 1
            continue
        # Outlook draws a line of underscores right above its header.
        above = _lines(_OUTLOOK_RULE.sub("", text[: history.start]), is_near_quotation=False)
        yield Passage(above, True)
        has_written = has_written or len(above) > 1 or _is_more_than_greeting(above)
        below = text[history.end :]
        if not below or below.isspace():
            continue  # what it introduces is marked, so answers may follow
        if not (is_last or has_written or history.is_attribution) and below.strip().count("\n") < 2:
            continue  # likewise, under a header that has more lines than were recognised
        if history.is_attribution:
            answer = _after_indented(below, _indent(text, history.start))
            if answer is None and not has_written:
                answer = below  # the answer is somewhere below, and nothing tells where
            if answer and not (has_written and not is_last) and not find_history(answer):
                yield Passage(_lines(answer, is_near_quotation=True), is_last)
                continue
        return


def _with_usual_marks(body: str) -> str:
    """A bar or a colon marks a quotation only in a mail that puts it under an attribution."""
    if "\n>" in body and "\n|" not in body and "\n:" not in body and ">>>>> " not in body:
        return body
    if found := _ODD_START.search(body) and _OTHER_MARK.search(body):
        return body.replace(f"\n{found[1]}", "\n>")
    cited = "> " in body and _CITED.search(f"\n{body}")
    if cited and not cited["mark"].lower().endswith(_PROMPTS):
        return f"\n{body}".replace(f"\n{cited['mark']}>", "\n>")[1:]
    return body


def _has_attribution(quotation: str) -> bool:
    """Whether it starts with its own attribution, as Apple Mail writes it."""
    first = quotation[1:_LONGEST_ATTRIBUTION].partition("\n")[0].rstrip()
    return first.endswith(":") and not first.startswith((">>", "> >")) and is_dated(first)


def _is_a_session(body: str, quotations: list[str]) -> bool:
    """Whether the marks are prompts: nobody is quoted, and nearly every run of them is code."""
    if not quotations or not _TYPED.match(quotations[0]) or _QUOTES_SOMEONE.search(body):
        return False
    return sum(1 for each in quotations if _TYPED.match(each)) * 3 >= len(quotations) * 2


def _lines(text: str, *, is_near_quotation: bool) -> list[str]:
    text = text.rstrip()
    first = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    lines = text[first:].split("\n") if text else []
    for edge, rest in ((0, slice(1, None)), (-1, slice(-1))):
        if (
            is_near_quotation
            and lines
            and len(lines[edge]) < 20
            and _OMISSION.fullmatch(lines[edge])
        ):
            lines = _lines("\n".join(lines[rest]), is_near_quotation=False)
    return lines


def _without_overflow(text: str, quotation: str, is_last: bool) -> str:
    """Some mailers wrap a long quoted line and put no mark before its rest."""
    line, _, rest = text[1:].partition("\n")
    words = line.split(None, 1)
    if not words or line.startswith(("+1", "-1", "+0", "-0", "[X]", "[x]", "--")):
        return text
    above = quotation[quotation.rfind("\n") + 1 :].rstrip()
    if above.endswith(", e-mail:") and len(words) == 1 and "@" in line:  # a list's trailer
        return text[len(line) + 1 :]
    if not _is_wrapped(above, words[0]):
        return text
    is_open = not above.endswith((".", "?", "!", ":", ")", ";", "}"))
    if not rest and not is_last:  # one line between quoted ones
        is_address = len(words) == 1 and len(line) > 25
        is_answer = line[0].isupper() and len(words) > 1 and _ANSWER.match(line)
        is_rest = (is_open and not is_answer) or (line[0].islower() and len(line) < 20)
        return "" if is_rest or is_address else text
    if is_open and line[0].islower():
        return _after_wrapped(text)
    return text


def _is_wrapped(line: str, next_word: str) -> bool:
    """Whether a mailer may have broken the line because the next word did not fit."""
    return len(line) + len(next_word) >= _WRAP_COLUMN and len(line) <= _LONGEST_WRAPPED


def _after_wrapped(text: str) -> str:
    """The text from its first blank line, or from a sentence after a break that no mailer made."""
    start = 0
    for above, line in pairwise(text[1:].split("\n")):
        start += len(above) + 1
        if not line or (line[0].isupper() and not _is_wrapped(above, line.split(None, 1)[0])):
            return text[start:]
    return ""


def _is_more_than_greeting(lines: list[str]) -> bool:
    return bool(lines) and not lines[0].rstrip().endswith((",", ":"))


def _indent(text: str, start: int) -> int:
    line = text[start + 1 : start + 40]
    return len(line) - len(line.lstrip(" \t"))


def _after_indented(text: str, indent: int) -> str | None:
    """The lines that are not indented, if the quotation is marked by indenting it."""
    lines = text.split("\n")
    first = next(line for line in lines if line.strip())
    if indent or not first.startswith((" ", "\t")):
        return None
    return "\n".join(line for line in lines if not line.startswith((" ", "\t")))
