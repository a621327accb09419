"""A writer's signature, with or without the `-- ` that should mark it."""
# ruff: noqa: RUF001

import unicodedata

from asfmail.parsers.other.footers import announces, is_rule
from asfmail.utils.patterns import pattern

# Thanks,   |   Best regards, Ann   |   Mit freundlichen Grüßen
_CLOSING = pattern(
    r"""(?ix) \W{0,3}+ (?: (?: with | many | best | kind | kindest | warm | very | viele
      | beste ) \ )*+
    (?: thanks? | thx | cheers | regards | rgds | best | br | wishes | sincerely | yours | hth | tia
      | greetings | ciao | (?: mit\ freundlichen\ )? gr(?:ü|ue|u)(?:ß|ss)\w*+ | mfg | cordialement
      | merci | saludos | un\ saludo | gracias | saluti | abraços? | atenciosamente | groet\w*+
      | met\ vriendelijke | mvh | pozdrawiam | с\ уважением
    ) \b (?: \ (?: you | again | a\ lot | in\ advance | (?: and | & ) \ (?:best\ )? regards
      | groet\w*+ ) )?+
    [\s,.!]*+ (?P<name> (?<= [,.!]\s*) \w[\w .-]{0,25}+ )?
    """
)
# Ann Lee   |   -Ann   |   Dr. Ann van der Lee, PhD   |   *Ann Lee*
_NAME = pattern(
    r"""(?x) [-~/*\s]{0,9}+ \p{Lu}[\p{L}'.-]*+
    (?: ,?\ (?: (?: van | von | der | den | de | da | la ) \ )*+ \p{Lu}[\p{L}'.-]*+ ){0,3}+ \*?"""
)
# An address, a web site, a telephone number, a job or a company.
_CONTACT = pattern(
    r"""(?x) @\w | https?:// | \bwww\. | \d{3}[-.\ )]{1,2}\d{3}[-.\ ]\d{4} | \+\ ?\d[\d\ ()./-]{9}
    | \b (?: (?i: tel | phone | fax | mobile | cell | skype | twitter | e-?mail ) \b \W
      | (?: Engineer | Developer | Architect | Manager | Director | Consultant | Administrator
          | Professor | Scientist | Analyst | Programmer | Student | Founder | CTO | CEO | Inc | Ltd
          | LLC | GmbH | Corporation | Universit\w++ | Institute? | Department | Dept | Laboratory
        ) \b )
    """
)
# What no signature holds: a postscript, a footnote, an item of a list, or code.
_CONTENT_START = pattern(
    r"""(?x) (?: (?i: p\.?\ ?p?\.?s\b | btw\b | note\b ) | \[\w{0,5}\ ?\]
      | \(?\d\d?[.)]\ | \$\ | at\ \w++\.
                  | [-*]\ .{30} | <[/?]?\w++[\ >] | diff\ | @@ )
    """
)
# Also no signature: a vote, which is not a telephone number, a call or a log's time.
_CONTENT = pattern(r"[-+](?<![^\s(].)[01](?![-. (]{1,2}\d{3}|\d)|\(\)|:\d\d:\d\d")
# A word in lower case between two others.
_PROSE = pattern(r"(?<!\S)\p{Ll}++,?\ \p{Ll}++,?\ \p{Ll}++,?\ \p{Ll}")
_MARKS = frozenset(("--", "- --", "--=20", "—", *(c * n for c in "-_=" for n in range(2, 6))))
_ADDRESS = pattern(r"\w@[\w-]++\.\w|(?i:\b(?:tel|phone|fax)\b)")
_LONGEST_MARKED = 20
_LONGEST_UNMARKED = 14


def marked_start(lines: list[str], *, may_be_signed: bool) -> int:
    """The number of lines above a signature's mark.

    Writers also divide their text with dashes, so any mark but `-- ` needs a short text under it.
    """
    start = len(lines)
    if _MARKS.isdisjoint(map(str.strip, lines)):
        return start
    for number in reversed([n for n, line in enumerate(lines) if line.strip() in _MARKS]):
        line, below = lines[number], start - number - 1
        if number and lines[number - 1].startswith("-" * 60):
            continue  # the rest of a wrapped rule
        if line in ("-- ", "--\xa0", "- -- ", "--=20"):
            is_mark = below <= 3 * _LONGEST_MARKED
        elif line.strip() in ("--", "- --"):
            longest = _LONGEST_MARKED if may_be_signed else 4
            if announces(lines[max(number - 2, 0) : number]):
                start = len(lines)  # the dashes fence a log or some code
                continue
            is_mark = below <= longest or (
                below <= 2 * longest and _is_card(lines[number + 1 : number + 8], 1)
            )
        else:
            is_mark = may_be_signed and below <= 8 and _is_card(lines[number + 1 : start], 0)
        if is_mark and (number or line == "-- " or below <= 8):
            start = number
    return start


def _boxed_start(lines: list[str]) -> int | None:
    """Where a last paragraph starts that is an address in a frame of rules."""
    if not is_rule(lines[-1]):
        return None
    for number in range(len(lines) - 3, max(len(lines) - 12, 0), -1):
        if is_rule(lines[number]):
            inner = [line.strip("*|#+ ") for line in lines[number + 1 : -1]]
            is_card = any(map(_ADDRESS.search, inner)) and _is_card(inner, 1)
            return number if is_card and not announces(lines[max(number - 2, 0) : number]) else None
    return None


def unmarked_start(lines: list[str]) -> int:
    """The number of lines above a name and its particulars. A closing keeps its name.

    The first line always stays; a blank one lets all the others go.
    """
    if len(lines) < 2 or _is_signed_off(lines[-2].strip(), lines[-1].strip()):
        return len(lines)
    if boxed := _boxed_start(lines):
        return boxed
    filled: list[tuple[int, str]] = []
    for number in range(len(lines) - 1, -1, -1):
        if line := lines[number].strip():
            if len(filled) > _LONGEST_UNMARKED or _is_content(line):
                break
            filled.append((number, line))
            if number and len(line) < 50 and (closing := _CLOSING.fullmatch(line)):
                return _after_closing(lines, filled[-2::-1], is_named=bool(closing["name"]))
    return _card_start(lines, filled)


def named_start(lines: list[str], writer: str) -> int:
    """The number of lines above a paragraph that has the writer's full name and particulars.

    Under a closing, the name stays.
    """
    name, top = _plain(writer), max(len(lines) - _LONGEST_MARKED, 1)
    for number in range(top, len(lines)) if " " in name else ():
        if lines[number - 1].strip() or not (line := _plain(lines[number])).startswith(name):
            continue
        rest = line.removeprefix(name).lstrip("* ")
        card = [rest, *filter(None, map(str.strip, lines[number + 1 :]))]
        above = [each.strip() for each in lines[max(number - 4, 0) : number] if each.strip()]
        if rest[:1] in "|<,/(" and _is_card(card, 0) and not announces(above):
            return number + bool(above and _CLOSING.fullmatch(above[-1]))
    return len(lines)


def _plain(line: str) -> str:
    return unicodedata.normalize("NFKC", line[:200]).lstrip("-~* \t").lower()


def _is_signed_off(above: str, last: str) -> bool:
    """Whether a short name stands alone or under "Thanks,", as most mail ends."""
    return len(last) < 12 if not above else above.endswith(",") and len(above + last) < 35


def _after_closing(lines: list[str], below: list[tuple[int, str]], *, is_named: bool) -> int:
    if below and not is_named and len(below[0][1].split()) <= 4 and "://" not in below[0][1]:
        below = below[1:]
    texts = [line for _, line in below]
    is_brief = len(texts) <= 5 and not any(map(_is_sentence, texts))
    return below[0][0] if below and (is_brief or _is_card(texts[:6], 1)) else len(lines)


def _is_content(line: str) -> bool:
    if len(line) > 200 or line.endswith((":", ";", "{", "}", "?")) or "Exception" in line:
        return True
    return bool(_CONTENT_START.match(line) or _CONTENT.search(line))


def _is_sentence(line: str) -> bool:
    return bool(_PROSE.search(line)) or (line.endswith((".", "!")) and not _CONTACT.search(line))


def _card_start(lines: list[str], filled: list[tuple[int, str]]) -> int:
    """`filled` holds the last lines that are not blank, from the bottom up."""
    start, has_contact, particulars = len(lines), False, 0
    for number, line in filled:
        is_set_off = number > 0 and not lines[number - 1].strip()
        if has_contact and number and is_rule(line):
            start = start if announces(lines[max(number - 2, 0) : number]) else number
        elif has_contact and number and len(line) < 40 and _NAME.fullmatch(line):
            if " " not in line.lstrip("-~/ "):
                return number + 1 if is_set_off else start  # the writer signs with a first name
            start = number if is_set_off else start
        elif _PROSE.search(line):
            break
        elif _CONTACT.search(line):
            has_contact = True
            particulars += "://" not in line
            # Ann Lee | Example Inc.   |   Ann Lee <ann@example.org>
            name = _NAME.match(line)
            is_named = name and " " in name[0] and line[name.end() :].lstrip()[:1] in "|<,/"
            start = number if is_set_off and is_named else start
        if is_set_off and particulars > 1 and _NAME.match(line) and len(lines) - number > 2:
            start = number
    return start


def _is_card(lines: list[str], most_prose: int) -> bool:
    if any(_is_content(line.strip()) for line in lines):
        return False
    prose = sum(1 for line in lines if _PROSE.search(line))
    return prose <= most_prose and any(map(_CONTACT.search, lines))
