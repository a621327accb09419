"""Parsing of the voters and the +1 counts in a vote's result."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from regex import Match

from asfmail.facts.votes.wording import NOT_BINDING
from asfmail.utils.patterns import pattern

_LABEL = rf"(?: (?P<no> {NOT_BINDING} | \b non-?\ ?i?pmc \b ) | \b (?: binding | i?pmc ) \b )"
_LABELS = pattern(rf"(?ix) {_LABEL}")
_VALUE = r"(?<! [\w.+-] ) (?P<value> [-+][01] | \+/-0 | ±0 ) (?: '?s )? (?! \w | \.\d )"
_VALUES = pattern(rf"(?x) {_VALUE}")
# 0:   |   0 (1 total); not "0 binding votes"
_ZERO = pattern(r"""\W*+0(?=["\]]?\ ?(?:[:(]|\Z|votes?:))""")
# +1:   |   +1 (7 total)   |   Non-binding votes (2):   |   The binding votes were cast as follows:
_HEADING = pattern(
    rf"""(?ix)
    (?: [^\w\n:]*? (?: {_VALUE} | {_LABEL} | \b (?: \d{{1,3}} | x | votes? | voters | ballots
        | total | the | were | are | cast | received | as | follows | of | from | and
        | members? | ppmc
        | committers? | contributors? | community | others? | unknown | (?:in)?formal
        | one | two | three | four | five | six | seven | eight | nine | ten ) \b ) ){{1,12}}+
    [^\w\n:]*+ (?: : [^\w\n]*+ (?: \d{{1,3}} (?: \ (?: votes? | total ) )? [^\w\n]*+ )? | \Z )"""
)
# This vote passes with the following +1 votes:
_INTRODUCTION = pattern(r"(?i)\bthe\ following\ \+1(?:s|\ votes):\Z")
# +1 (3 binding)   |   5 +1 votes, 3 binding
_SUBTOTAL = pattern(
    r"(?i)[(,]\ ?(?:\d++|one|two|three|four|five|six|seven|eight|nine|ten)\ \w*?(?:binding|pmc)"
)
# 0 alee (binding)
_ZERO_ROW = pattern(r"0\ ++\p{L}")
# * = binding   |   (* marks a PMC member)   |   Non-binding votes are marked with *
_LEGEND = pattern(
    rf"""(?imx)
      (?: (?<! [\w*] | \w\ ) \(? \* [)"']? \ ? (?: [=:] | -\ | (?= \w++ \)? \ *+ $ ) )
        | \* [)"']? \ (?: mark | indicat | denot | mean | signif ) \w{{1,4}} )
      \ ? (?: an?\  )? {_LABEL}
    | {_LABEL} \ (?: votes? | voters | members ) \ (?: are\  )? (?: marked | indicated | denoted )
      \ (?: with | by ) \ (?: an?\  )? ["'(]? \*"""
)
# - Ann Lee   |   2. Ann Lee
_BULLET = pattern(r"\s*+(?:[-*•+](?![01])|\d{1,2}[.)])?\s*+")
# (binding)   |   <ann@example.org>   |   [1]   |   - binding   |   *
_REMARK = pattern(rf"(?ix) \([^()]*+\) | <[^<>]*+> | \[[^\[\]]*+\] | {_LABEL} | {_VALUE} | \*")
# Ann Lee   |   alee   |   ann@example.org
_NAME = pattern(r"\p{L}[\w.'\u2019@-]*+(?:,?\ \p{L}[\w.'\u2019-]*+){0,4}")
_NON_NAME = pattern(
    r"""(?ix) \b (?: none | nobody | no | n/a | thanks? | regards | cheers | best | sincerely
      | vot(?:es?|ed|ing) | quorum | releases? | pass(?:es|ed) | results? | totals? | everyone | all
      | this | we | is | are | was | were | has | have | with | for | of
      | (?-i: the | or | it | The \ \p{Ll}++ | \A I )
    ) \b"""
)
# Ann 2   |   Ann Lee / Example Inc.; not "Thanks," or a rule
_MAY_BE_NAME = pattern(r"(?i)\W*+(?!thank|regards|cheers|best|no\b|none|pmc)\p{L}[^\n]{0,50}+\Z")
_SEPARATOR = pattern(r"(?:[,;&]|\band\b)(?![^()]{0,40}+\))")
# 3 binding +1 votes (Ann, Bo and Cy)   |   two non-binding votes from Di Fay and Ed Gil
_IN_SENTENCE = pattern(
    rf"""(?ix) {_LABEL} (?: \ \+1 (?:'?s)? )? (?: \ votes? )?
    (?: \ \( (?:from\ )? (?P<names> [^()\d]{{1,300}}+ ) \)
      | \ (?:from|by) \ (?P<names>
        (?-i: (?: \p{{Lu}} [\p{{L}}'-]*+ ,? \ ?+ (?:and\ )?+ ){{1,40}}+ ) ) )"""
)
_MAX_LINE_LENGTH = 1000


class TallyEntry(NamedTuple):
    """An entry in a tally."""

    name: str
    """Empty for a line in a list that could not be read."""
    value: int | None
    """`None` if neither its line nor its heading has one."""
    binding: bool | None
    mark: str = ""
    """The position of a `*` relative to the name: `before`, `after` or `""`."""


class VoteTally(NamedTuple):
    """The voters that a result names."""

    voters: tuple[TallyEntry, ...] = ()
    total: int | None = None
    """The listed +1s. `None` if there are none, or if only binding ones are listed."""
    binding: int | None = None
    """The binding ones among them. `None` unless each has a known status."""


class _Section(NamedTuple):
    value: int | None
    binding: bool | None


def parse_tally(text: str) -> VoteTally:
    """Return the voters in the lists and the sentences of a result."""
    without_legend = _LEGEND.sub("", text)
    labelled = list(dict.fromkeys(_iter_listed_voters(without_legend)))
    voters = _apply_legend(labelled, text)
    plus = [voter.binding for voter in voters if voter.value == 1]
    has_non_binding = any(label["no"] for label in _LABELS.finditer(without_legend))
    is_complete = has_non_binding or not all(v.binding for v in labelled if v.value == 1)
    # One +1 above a name is the writer's ballot. An entry without a value may be a further +1.
    is_counted = len(plus) > 1 and all(voter.value is not None for voter in voters)
    return VoteTally(
        voters=(*(voter for voter in voters if voter.name), *_iter_inline_voters(text)),
        total=len(plus) if is_counted and is_complete else None,
        binding=plus.count(True) if is_counted and None not in plus else None,
    )


def _iter_listed_voters(text: str) -> Iterator[TallyEntry]:
    """Yield the entries under headings, and those of lines with their own value or label."""
    section: _Section | None = None
    rows: list[str] = []
    is_spaced = after_blank = False
    lines = _unwrap_lines(text.rstrip())
    for number, line in enumerate(lines, 1):
        if not line:
            after_blank = True
            continue
        if heading := _parse_heading(line, section if not rows else None):
            (section, line), rows = heading, []
            voters = _parse_names(line, section)
        else:
            is_signature = number == len(lines) and len(rows) < 2 and "," not in line
            if after_blank and (is_signature or (rows and not _is_next_row(rows, line, is_spaced))):
                section = None
            voters = _parse_row(line, section)
            is_spaced = after_blank
        if voters:
            yield from voters
            rows.append(line)
        elif line:
            if section and rows and not after_blank and _MAY_BE_NAME.match(line):
                yield TallyEntry("", None, None)
            section, rows = None, []
        after_blank = False


def _unwrap_lines(text: str) -> list[str]:
    """Return the lines, rejoining a wrapped list such as `+1: Ann Lee, Bo` and `Ek, Cy Orr`."""
    lines: list[str] = []
    for line in text.split("\n"):
        line, above = line.strip()[:_MAX_LINE_LENGTH], lines[-1] if lines else ""
        wraps = above.endswith((",", " and")) or (len(above) > 60 and "," in above)
        is_list = wraps and len(above) < _MAX_LINE_LENGTH and _parse_names(above.partition(":")[2])
        if is_list and line and not _HEADING.match(line) and _parse_names(line):
            lines[-1] = f"{above} {line}"
        else:
            lines.append(line)
    return lines


def _parse_heading(line: str, parent: _Section | None) -> tuple[_Section, str] | None:
    """Return the section that `line` opens under the heading `parent`, and the line's rest."""
    match = _HEADING.match(line)
    if not match:
        return (_Section(1, None), "") if _INTRODUCTION.search(line) else None
    value = 0 if _ZERO.match(line) else _parse_value(match[0])
    binding = _parse_binding(match[0])
    if parent:  # "Binding votes:" above "+1:", or the other way round
        if value is None and binding is not None:
            value = parent.value
        elif binding is None and parent.value is None:
            binding = parent.binding
    rest = line[match.end() :]
    if rest and "*" in match[0].partition(":")[2]:
        rest = f"* {rest}"
    # "+1 (3 binding):" counts some of the names below it, and labels none.
    is_subtotal = _SUBTOTAL.search(match[0])
    return _Section(value, None if is_subtotal else binding), rest


def _is_next_row(rows: list[str], line: str, is_spaced: bool) -> bool:
    """Return whether `line`, after a blank line, continues `rows` and is not a signature."""
    if _VALUES.search(line):
        return bool(_VALUES.search(rows[-1]))
    is_similar = line[0].isalpha() == rows[-1][0].isalpha() and (" " in line) == (" " in rows[-1])
    return is_similar and (is_spaced or len(rows) == 1) and "," not in rows[-1]


def _parse_row(line: str, section: _Section | None) -> list[TallyEntry]:
    """Return the voters on a line that is not a heading."""
    value = 0 if _ZERO_ROW.match(line) else _parse_value(line)
    if value is not None:
        line = line.removeprefix("0")
        return _parse_names(line, _Section(value, section.binding if section else None))
    voters = _parse_names(line, section)
    return [v for v in voters if section or v.binding is not None or v.mark == "after"]


def _parse_names(text: str, section: _Section | None = None) -> list[TallyEntry]:
    """Return the voters in a comma-separated list, or `[]` if any part is not a name."""
    value, binding = section or (None, None)
    voters: list[TallyEntry] = []
    for part in filter(None, map(str.strip, _SEPARATOR.split(text))):
        entry = part[bullet.end() :] if (bullet := _BULLET.match(part)) else part
        name = " ".join(_REMARK.sub(" ", entry).split()).strip(" :.-\u2013")
        label = _parse_binding(part)
        if not name and label is not None and voters:  # Ann Lee, binding
            voters[-1] = voters[-1]._replace(binding=label)
        elif not _NAME.fullmatch(name) or _NON_NAME.search(name):
            return []
        else:
            mark = "after" if "*" in entry else "before" if part[0] == "*" else ""
            is_bold = part[0] == part[-1] == "*" and part[1] != " "
            status = binding if label is None else label
            voters.append(TallyEntry(name, value, status, "" if is_bold else mark))
    return voters


def _apply_legend(voters: list[TallyEntry], text: str) -> list[TallyEntry]:
    """Return `voters` with each `*` resolved by the legend: it can mean binding or non-binding."""
    legend, marks = _LEGEND.search(text), {voter.mark for voter in voters}
    # A star before every name is a bullet.
    mark = "after" if "after" in marks else "before" if len(marks) > 1 else None
    if not legend or not mark:
        return voters
    binds = legend["no"] is None
    return [
        voter._replace(binding=binds == (voter.mark == mark)) if voter.binding is None else voter
        for voter in voters
    ]


def _iter_inline_voters(text: str) -> Iterator[TallyEntry]:
    for match in _IN_SENTENCE.finditer(" ".join(text.split())):
        names = match["names"].strip().removesuffix(" and")
        yield from _parse_names(names, _Section(None, match["no"] is None))


def _parse_value(text: str) -> int | None:
    values = {{"+1": 1, "-1": -1}.get(match["value"], 0) for match in _VALUES.finditer(text)}
    return values.pop() if len(values) == 1 else None


def _parse_binding(text: str) -> bool | None:
    """Return whether the labels in `text` mean binding, or `None` if absent or conflicting."""
    labels = {match["no"] is None for match in _LABELS.finditer(text)}
    return labels.pop() if len(labels) == 1 else None


_NUMBER_WORDS = (
    *("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    *("nineteen", "twenty"),
)
# "At least 3" and "the required 3" state the rule, not the count.
_N = rf"""(?<! [\w.+-] | (?: least | than | minimum\ of | required | necessary | needs? ) \  )
    (?P<n> \d{{1,3}} | {"|".join(_NUMBER_WORDS)} ) (?: \ \(\d++\) )?"""
_KINDS = r"(?P<kind> non[-\ ]?binding | binding | (?:in)?formal )"
_KIND = rf"(?: \(? {_KINDS} \)? )"
_PLUS = r"""(?: ["'(]? \+1 (?: '?s )? ["']? (?!\d) | approving | positive )"""
_VOTES = r"(?: \ votes? )?"
_NUMBER = rf"(?: \d{{1,3}} | {'|'.join(_NUMBER_WORDS[1:])} )"
_OTHER_GROUPS = r"(?: community | contributors? | committers? | users? )"
# After a +1: PMC votes   |   (non-PMC)   |   from PMC members   |   from the community
_GROUP = rf"""(?: \ \( (?P<kind> i?pmc | non-?i?pmc ) \)
    | \ (?P<kind> i?pmc | non-?i?pmc | {_OTHER_GROUPS} ) (?= \ (?: votes? | and ) \b | [,.;] | \Z )
    | \ (?: from | by ) \ (?: the\  )? (?P<kind> i?pmc | non-?i?pmc | {_OTHER_GROUPS} ) \b
      (?: \ members? )?+ (?! (?: ,? \ (?: and | or ) \  | \ ?[,/&]\ ? ) (?: the\  )? {_OTHER_GROUPS}
                           | \ and\ (?: the\  )? (?: i?pmc | non | others ) ) )"""
_COUNT = pattern(
    rf"""(?x)
      # 5 binding +1s   |   three +1 votes (binding)   |   7 approving votes   |   4 PMC +1s
      {_N} \ (?: x\ )? (?: {_KIND} \ (?: [ip]?pmc\ )? | (?P<kind> i?pmc ) \  | ppmc\  )?
      {_PLUS} {_VOTES} (?: \ ?{_KIND} (?! \ ?\+ | : ) | (?(kind) | {_GROUP} ) )?
      # +1 (binding): 6   |   Binding votes: +1: 3   |   +1: (13 votes)   |   +1: 3 (binding)
    | (?: {_KIND} {_VOTES} :? \ )? \+1 (?: '?s )? {_VOTES} (?: \ {_KIND} )? {_VOTES}
      \ ? (?: :\ \( | [:\[(=] ) \ ? (?P<n> \d{{1,3}}+ ) (?! \.\ ?\w | \ (?:non.?)?binding )
      (?: \ \( {_KINDS} \) )?
      # +1  8  (6 binding)
    | \+1 \ (?P<n> \d{{1,3}}+ ) (?= \ \( \d )
      # +9 binding
    | (?<!\S) \+ (?P<n> [2-9] | \d\d ) \ {_KIND}
    """
)
# These name no value, so they count only where no form above gives that kind.
# 2 non-binding votes   |   3 of which are binding   |   Binding votes: 3; not "1 -1 (0 binding)"
_BARE_COUNT = pattern(
    rf"""(?x) (?<! (?: -1 | [\ +-]0 ) (?: '?s )? ["']? {_VOTES} [:,]? \ \(? )
    (?: {_N} \ (?: of\ (?: which | them | these | those ) \ )? (?: (?: are | were | is | was ) \ )?
        {_KIND} (?! \ ["']? (?: - | \+?0 | veto | objection ) )
      | (?<! [\w-] ) {_KINDS} {_VOTES} :\ (?P<n> \d{{1,3}}+ ) (?! [.:)]\ ?\w | \ [-+x] ) )"""
)
# Binding votes (3):
_HEADING_COUNT = pattern(rf"(?x) (?<! [\w-] ) {_KINDS} {_VOTES} \ \( (?P<n> \d{{1,3}} ) \)")
# There were 9 binding votes. Of these binding votes, 8 were +1
_SHARE = pattern(
    rf"""(?x) (?: of\ these\ {_KINDS} \ votes
      | {_KINDS} \ votes?[.;\ ]++ (?: of | among ) \ the(?:m|se) )
    ,\ (?P<n> \d{{1,3}}+ ) \ w(?:ere|as) \ \+1"""
)
# A line break is a space, except after a paragraph or a tally's row: "+1 binding: 6"
_ROW_END = pattern(r"\n(?:(?<=[:=]\ ?\d{1,3}\ ?\n)|\ *+\n|(?=(?:-1|[-+]?0)\ ?:))")
# A row that starts with its count: [3] +1 binding   |   (0) -1
_BRACKETED = pattern(
    r"""(?mx) (?: ^ | (?<= [,:] | \b with | \b and ) ) [\ \t]{0,20}+ [\[(] (?P<n> \d{1,3} ) [\])]
    \ {1,8}+ (?= (?P<plus> \+1 \ *+ (?: \(? (?: non | binding | votes? ) | $ ) ) | [-+]?[01] \b )"""
)
# Votes in addition to the count:
# plus my own   |   my own +1 and 2 ...   |   and 1 carried over   |   and Bo's late +1
_EXTRA_VOTES = pattern(
    rf"""(?x) \b (?:
      (?: plus | and | besides | in\ addition\ to | as\ well\ as | (?: along | together ) \ with
        | not\ (?: counting | including ) | excluding | apart\ from )
      \ (?: mine | my\ (?: (?: own | implicit | binding ) \  ){{0,3}} (?: \+1 | vote )
          | my\ own (?! \ \w ) )
    | (?: plus | besides | excluding ) \ (?: me | myself )
    | (?<! (?: including | counting ) \  ) (?: mine | my\ own | my (?= \ (?: \w++\  )? \+1 ) )
      (?: \ \(? (?: implicit | binding | \+1 | vote ) \)? ){{0,4}} ,? \ (?: and | plus ) \ {_NUMBER}
    | (?: and | plus ) \ (?: {_NUMBER} \ (?: carried | more (?! \ non ) )
                          | \w++'s \ (?: \w++\  ){{0,2}} \+1 )
    ) \b"""
)
# After a count: from mentors
_SOURCE = pattern(r"(?:\ votes?)?\ from\ (?:the\ )?(mentors?|[ip]?pmc|dev|general)\b")
_ALIASES = {"ipm": "bin", "pmc": "bin", "inf": "non", "com": "some", "con": "some", "use": "some"}
"""Keyed by a kind's first three letters. `some` is a group that may or may not be binding."""


class VoteCounts(NamedTuple):
    """The +1s that a result announces. Each count is `None` if the result does not give it."""

    total: int | None = None
    binding: int | None = None


def parse_counts(text: str, tally: VoteTally) -> VoteCounts:
    """Return the counts that a result states, or else those of the voters that it lists."""
    flat_text = _flatten_text(text)
    if _EXTRA_VOTES.search(flat_text):
        return VoteCounts()
    stated = _parse_stated_counts(flat_text, tally)
    binding = stated.get("bin", tally.binding)
    deciding = stated.get("bin", stated.get("for"))
    overall, others = stated.get("all"), stated.get("non")
    parts = (deciding or 0) + (others or 0)
    total: int | None
    if overall is not None and (overall >= (deciding or 0) or others is not None):
        total = max(overall, parts)
    elif deciding is not None and others is not None and "some" not in stated:
        total = parts
    else:
        total = tally.total if (tally.total or 0) >= parts else None
    return VoteCounts(total, binding)


def _flatten_text(text: str) -> str:
    """Return `text` on one line and in lower case, with `;` between the rows of a tally."""
    text = _BRACKETED.sub(lambda row: f"; {row['n']} " if row["plus"] else "; ", text.lower())
    return " ".join(_ROW_END.sub("; ", text).split())


def _parse_stated_counts(text: str, tally: VoteTally) -> dict[str, int | None]:
    """Return the count of each kind: `all`, `bin` (binding), `non`, `for` (formal) and `some`.

    It is `None` if `text` gives two, because they may be parts, or belong to different votes.
    """
    forms = [_SHARE, _COUNT, _BARE_COUNT]
    if all(voter.value in (1, None) for voter in tally.voters):
        forms.append(_HEADING_COUNT)
    counts: dict[str, int | None] = {}
    for form in forms:
        kinds: defaultdict[str, list[Match[str]]] = defaultdict(list)
        for match in form.finditer(text):
            kind = (match["kind"] or "all")[:3]
            kinds[_ALIASES.get(kind, kind)].append(match)
        for kind, matches in kinds.items():
            counts.setdefault(kind, _get_unique_count(matches))
    return counts


def _get_unique_count(matches: list[Match[str]]) -> int | None:
    """Return the number that all `matches` repeat, or `None` if they count different groups."""
    numbers = {int(n) if n.isdigit() else _NUMBER_WORDS.index(n) for n in (m["n"] for m in matches)}
    sources = {source[1] for m in matches if (source := _SOURCE.match(m.string, m.end()))}
    return numbers.pop() if len(numbers) == 1 and len(sources) < 2 else None
