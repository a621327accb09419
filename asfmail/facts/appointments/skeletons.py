"""Splitting of text into sentences, and replacement of their names and roles by placeholders."""

from collections.abc import Iterator
from typing import NamedTuple

from regex import Match

from asfmail.utils.patterns import pattern

_WORDS = """
a about above accepted accepts access account accounts add added adding addition additionally advice
after again agreement all also am and announce announced announcement announces announcing another
any anybody anyone apache appointed are as asf at be became because become becomes becoming been
being below best bio blog board both but by call can candidate candidates change changes checklist
cheers cla committee community congrats congratulate congratulating congratulations contributor
contributors core could criteria current day dear dev developer developers devs docs documentation
duties each eight elected election email emeritus everybody everyone expectations faq feedback
fellow finally first five folks following for form former foundation four from full fyi getting git
github good great greetings guide guidelines had handbook happy has have hello help her here hey hi
him his how however howto i i'd i'll i'm i've icla ideas if in incubating incubator info initial
intro introduce introducing introduction invitation invite invited is issue issues it it's its jira
join joined joining joins just karma keys last latest let let's lets list mail management many
material me meanwhile meet meeting member members mentor more much my needed needs new newest newly
news next nine no nobody nomination nominations not note notes now of officially on onboarding one
or orientation other our page people permissions please pleased plus podling policy post privileges
problem procedure process project promoted proposal question questions re read reading recently
regards remove removing request requirements responsibilities retire rights role roles rules session
setup seven several she should since six so software some somebody someone started status steps
survey svn tasks team template ten test thank thanks that the their them there therefore these they
this those three thus tips to today together training tutorial two update us vote voted votes wanted
warm was we we'd we're we've website welcome welcomed welcomes welcoming were what when which who
why wiki with workflow workshop would yesterday you your
"""
_COMMON_WORDS = frozenset(_WORDS.split())
"""Capitalized words that are not part of a person's or a project's name."""
_NAMES = "An Best Call Can Day Dev Good Her Just More My New No Or Page Post Read So To You"
_AMBIGUOUS_WORDS = frozenset(_NAMES.split())
"""The common words that can be part of a name, although none is a name by itself."""

_MONTH = r"""(?i: january | february | march | april | may | june | july | august | september
  | october | november | december ) \b"""
_TITLE = r"""(?i:
    (?: (?: p?pmc | project ) [\ -] )? chair (?: person | man | woman )? | vice[\ -]president | vp
  | (?: p?pmc | (?: podling\ )? project\ management\ committee ) (?: [\ -] members? (?: hip )? )?
  | comm?itt?ers? (?: hip | \ (?: team | status | role ) )?
  | commit\ (?: access | rights | privileges | bit ) ) (?! [\w-] )"""
_LEAD = r"""(?i: an? | the | our | its | new | newest | latest | two | three | four | five | six
  | seven | eight | nine | ten | \d\d? | several | some | more | another | both | full | official
  | core | following | (?: members? | part ) \ of )"""
_PROJECT = rf"""(?: Apache\ )?+
    (?P<project> (?: (?! {_TITLE} | {_LEAD} \b ) [a-z]? \p{{Lu}} [\w+-]*+ (?: ['\u2019]s )?
    \ ){{1,3}} )"""
# a committer   |   two new Apache Tide committers and PMC members   |   the PMC for Apache Tide
_ROLE = pattern(
    rf"""(?x) (?<! [\w-] )
    (?: (?: (?: Apache\ )? (?P<project> \p{{Lu}} \w++ ) ['\u2019]s \ (?= new ) )?
        (?: (?P<lead> {_LEAD} ) \ ){{1,6}} (?: {_PROJECT} | Apache\  )?
      | (?: (?<= \b (?i: as | joins? | joined | to | becomes? | now ) \  ) | (?= Apache\  ) )
        (?: {_PROJECT} | Apache\  ) )?
    (?P<title> {_TITLE} )
    (?: (?: \ (?i: and | as\ well\ as ) \  | \ ?[&/+]\ ? ) (?: (?: {_LEAD} ) \ ){{0,4}}
        (?: {_PROJECT} | Apache\  )? (?P<title> {_TITLE} ) ){{0,2}}
    (?: \ (?: of | for | on | in | to | at ) \ (?:
          the\ (?= Apache | (?: \w++\  ){{0,2}}? (?: [Pp]roject | team | community | P?PMC ) ) )?
        (?: Apache\ )?+
        (?: (?! {_TITLE} | {_MONTH} ) (?P<project> [a-z]? \p{{Lu}} [\w+-]*+ ) (?: \ (?! {_TITLE}
        | I\b )
              (?P<project> \p{{Lu}} [\w+-]*+ ) )?
            (?: \ (?: project | team | community | P?PMC ) \b )?
          | (?: project | P?PMC ) \b ) )?"""
)
# Ann   |   O'Hara   |   Ruiz-Peña   |   J.   |   林雨桐, but not Ann's or S3
_WORD = pattern(
    r"""(?x) (?<! [\w'\u2019@/.-] ) (?: (?: \p{Lu}\. (?: \p{Lu}\. )? | [JS]r\. | St\. ) (?= \  )
    | (?: [dl]['\u2019] )? [\p{Lu}\p{Lo}] [\p{L}\p{M}]*+ (?: ['\u2019-] [\p{L}\p{M}]++ )*+
      (?<! ['\u2019]s ) (?! [\w@/] | \.\w ) )"""
)
# The separator between two words of one name: Ann Lee   |   Joost van der Veldt
_GAP = pattern(r"\ (?:(?:van|von|de[lnr]?|d[aiou]s?|l[ae]|te[nr]|bin|al|el|zu|y)\ ){0,2}")
_NEXT_WORD = pattern(r"\ \p{Lu}")
_MAX_NAME_WORDS = 5
# has invited alee to become. Only the ASF's template makes a name of words in lower case.
_IN_TEMPLATE = pattern(r"(?<=\bhas\ invited\ )[a-z][\w-]++(?:\ [a-z]++)??(?=\ to\ become\b)")
# Suffixes of nouns that `_COMMON_WORDS` lacks: Instructions   |   Mentorship
_NOUN = pattern(r"(?:tions?|ments|ities|ship)\Z")
# N from N   |   N of N, where the second is an employer
_AFFILIATION = pattern(r",?\ from\ |\ (?:of|at)\ ")
_ROLES = {"chair": ("chair", "vice", "vp"), "pmc": ("pmc", "management"), "committer": ("com",)}


class Role(NamedTuple):
    """A phrase that names one or more roles."""

    roles: tuple[str, ...]
    projects: tuple[str, ...]
    """The projects that it names, without `Apache`."""
    has_determiner: bool
    """It starts with a word such as `a`, `our` or `new`."""


class Skeleton(NamedTuple):
    """A sentence with placeholders: `Welcome Ann Lee as a committer` is `welcome P as R`."""

    text: str
    """In lower case, with `P` for a person, `R` for a role, and `N` for one that is called new."""
    parts: dict[int, str | Role]
    """The name or role for the index of each placeholder in `text`."""


def build_skeleton(sentence: str) -> Skeleton:
    text, end = "", 0
    parts: dict[int, str | Role] = {}
    for start, stop, placeholder, part in _iter_placeholders(sentence):
        gap, end = sentence[end:start], stop
        if placeholder == "P" and text.endswith("P") and _AFFILIATION.fullmatch(gap):
            continue
        text += gap.lower()
        parts[len(text)] = part
        text += placeholder
    return Skeleton(text + sentence[end:].lower(), parts)


def _iter_placeholders(sentence: str) -> Iterator[tuple[int, int, str, str | Role]]:
    end = 0
    for match in _ROLE.finditer(sentence):
        yield from _iter_names(sentence, end, match.start())
        is_new = any(word.lower() in ("new", "newest", "latest") for word in match.captures("lead"))
        yield match.start(), match.end(), "N" if is_new else "R", _parse_role(match)
        end = match.end()
    yield from _iter_names(sentence, end, len(sentence))


def _parse_role(match: Match[str]) -> Role:
    roles = (
        next(role for role, words in _ROLES.items() if any(w in title.lower() for w in words))
        for title in match.captures("title")
    )
    words = " ".join(match.captures("project")).replace("\u2019s", "").replace("'s", "").split()
    name_words = (word for word in words if word == "Incubator" or not _is_common_word(word))
    project = " ".join(dict.fromkeys(name_words))
    return Role(tuple(dict.fromkeys(roles)), (project,) if project else (), bool(match["lead"]))


def _iter_names(sentence: str, start: int, stop: int) -> Iterator[tuple[int, int, str, str]]:
    """Yield the runs of capitalized words, except those that follow `Apache`."""
    runs: list[list[tuple[int, int]]] = []
    words = (*_WORD.finditer(sentence, start, stop), *_IN_TEMPLATE.finditer(sentence, start, stop))
    for word in sorted(words, key=lambda match: match.start()):
        follows = bool(runs and _GAP.fullmatch(sentence, runs[-1][-1][1], word.start()))
        if _is_common_word(word[0]) and not _is_name_part(word, follows):
            continue
        if not follows:
            runs.append([])
        runs[-1].append(word.span())
    for run in runs:
        first, last = run[0][0], run[-1][1]
        if len(run) <= _MAX_NAME_WORDS and not sentence.endswith("Apache ", 0, first):
            yield first, last, "P", sentence[first:last]


def _is_name_part(word: Match[str], follows_name: bool) -> bool:
    """Return whether a common word is part of a name, as in `Ann Page` and `welcome An Tran`."""
    if word[0] not in _AMBIGUOUS_WORDS:
        return False
    after = _NEXT_WORD.match(word.string, word.end())
    if follows_name:
        return not after or word[0] not in ("Or", "To")
    is_first = word.start() == 0 or word[0] in ("Or", "To")
    return bool(after) and not is_first


def _is_common_word(word: str) -> bool:
    words = word.lower().replace("\u2019", "'").split()
    return not _COMMON_WORDS.isdisjoint(words) or bool(_NOUN.search(word))


# - Ann Lee   |   2. Ann Lee
_BULLET = pattern(r"\s*+(?:[-+\u2022\u2013]|\*(?=\s)|\d\d?[.)])\s*+")
# The name in: Ann Lee, Pumpco   |   Ann Lee - docs   |   Ann Lee has written the docs
_ITEM = pattern(r"P(?:\Z|\ ?[,:(\u2013\u2014-]|\ (?:has|is|who|for)\b|\.\Z)")
# Ann Lee (committer)   |   Ann Lee - PMC member   |   Ann Lee as a committer
_ITEM_ROLE = pattern(r"P(?:\ \(|\ ?[,:\u2013\u2014-]\ |\ as\ )([RN])\)?\.?\Z")
# (alee)   |   <ann@example.org>   |   [1]   |   "Annie"   |   @alee
_REMARK = pattern(
    r"""(?x) \ ? (?: [(\uff08] (?P<inside> [^()\uff08\uff09]{0,120}+ ) [)\uff09]
    | < [^<>]{0,120}+ > | \[ [^\[\]]{0,60}+ \] | (?<= \w\  ) ["\u201c] \w++ ["\u201d] (?= \ \p{Lu} )
    | (?<! \w ) @ [\w-]++ (?= \ ?[,(] ) )"""
)
# *Ann Lee*   |   Dr. Ann Lee   |   @Ann Lee
_DECORATION = pattern(r"[*\u2122\u00ae]|\b(?:Dr|Mrs?|Ms|Prof)\.?\ |(?<!\w)@(?=\p{Lu})")
# A full stop ends a sentence unless it follows an initial or `Jr`.
_END = pattern(r"(?<=[!?;]|(?<!\b(?:\p{Lu}|[JS]r|St))\.)\ ")
# ... the following people as committers. They have ..., where the list belongs to the first
_LIST_INTRODUCTION = pattern(r"\bthe\s++following\b[^.!:]{0,200}+(?=[.!]\s++\S)")
_MAX_LENGTH = 1000


def split_sentences(text: str) -> Iterator[str]:
    for paragraph in _iter_paragraphs(text.splitlines()):
        yield from (s for s in _END.split(normalize_text(paragraph)) if len(s) <= _MAX_LENGTH)


def normalize_text(text: str) -> str:
    """Return `text` on one line, without emphasis and without remarks other than roles."""
    text = " ".join(_DECORATION.sub("", text).replace("\uff1a", ": ").split())
    return _REMARK.sub(_filter_remark, text).strip()


def _filter_remark(remark: Match[str]) -> str:
    """Return `remark` if it is a role, but not the acronym in `Management Committee (PMC)`."""
    is_acronym = remark.string.endswith(("ommittee", "resident"), 0, remark.start())
    return remark[0] if _ROLE.fullmatch(remark["inside"] or "") and not is_acronym else ""


def _iter_paragraphs(lines: list[str]) -> Iterator[str]:
    """Yield the paragraphs, with a list of names appended to the preceding one: `...: Ann, Bo`."""
    text_lines: list[str] = []
    items: list[str] = []
    is_after_gap = is_bulleted = False
    for line in lines:
        if not line.strip():
            is_after_gap = True
            continue
        bullet = _BULLET.match(line)
        # Without bullets, a list starts at a colon and ends at a gap, before the signature.
        is_open = not (is_after_gap or is_bulleted) if items else _ends_with_colon(text_lines)
        item = _parse_item(line[bullet.end() :] if bullet else line) if bullet or is_open else None
        if (
            item
            and text_lines
            and (bullet or build_skeleton(normalize_text(line)).text in ("P", "P,", "P (R)"))
        ):
            items.append(item)
            is_bulleted = bool(bullet)
        elif is_bulleted and items and not (is_after_gap or _ends_with_colon([line])):
            continue  # the rest of an item
        elif items or is_after_gap or bullet:
            yield _join_paragraph(text_lines, items)
            text_lines, items = [line], []
        else:
            text_lines.append(line)
        is_after_gap = False
    yield _join_paragraph(text_lines, items)


def _ends_with_colon(lines: list[str]) -> bool:
    return bool(lines) and lines[-1].rstrip().endswith(":")


def _parse_item(line: str) -> str | None:
    """Return the full name at the start of a list item, with the item's role if it has one."""
    text, parts = build_skeleton(normalize_text(line[:_MAX_LENGTH]))
    name = parts.get(0)
    if not isinstance(name, str) or (" " not in name and name.isascii()):
        return None
    if match := _ITEM_ROLE.match(text):
        role = parts[match.start(1)]
        return name if isinstance(role, str) else f"{name} ({' and '.join(role.roles)})"
    return name if _ITEM.match(text) else None


def _join_paragraph(lines: list[str], items: list[str]) -> str:
    text = " ".join(lines)
    if not items:
        return text
    introduction = _LIST_INTRODUCTION.search(text)
    end = introduction.end() if introduction else len(text)
    return f"{text[:end].rstrip().rstrip(':.!')}: {', '.join(items)}. {text[end + 1 :]}"
