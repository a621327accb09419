"""Parsing of the sender's ballot, as distinct from the other `+1`s in mail about votes."""

from collections.abc import Iterator
from typing import NamedTuple

from asfmail.facts.votes.wording import Form, classify_form, find_binding, parse_binding_near
from asfmail.records import Mail
from asfmail.utils.patterns import pattern

# +1   |   -1   |   +0   |   -0.5   |   +1000   |   + 1   |   0 (binding)   |   [x] 0
# Not in 1.0-1, UTC+1, +1s, -1.5, +1 555 0100 or "- 1 test fails".
_VALUE = pattern(
    r"""(?mx)
      (?<! [\w+=/\#"'`-] | \d\. )
      (?: (?: \+/- | [-+±] ) 0 (?: \.\d{1,2} )?
        | (?P<plus> \+{1,3} \ ? 1 (?: 0++ | 1++ )? )
        | (?P<minus> -1 | -\ 1 (?= \ *+ (?: $ | \( (?:non|bind) ) ) ) )
      (?! (?!binding|non|nb\b) [\w%/"'`] | [.,:]\d | [-.\ (]{1,2} \d{3} | -\w++- )
    | (?: ^ | (?<= \b my\ vote (?: \ is | : ) \  ) )
      0 (?= \ *+ (?: \.? $ | \( (?:non|bind|abst) | ,\ [a-z] ) )
    | (?<= [\[(] \ ? x \ ? [\])] \ {0,3} ) 0 (?! \S )
    """
)
# Ann Lee   |   - Ann Lee (binding)   |   : Ann Lee, Bo Ek
_NAMES = pattern(
    r"""(?x) [\s:*-]*+ (?: \( [^()\n]{1,20}+ \) [\s:-]*+ )?
    (?! Release | LGTM | Thank | Good | Great | Look | Best | Cheers | Regards | Non | Binding )
    \p{Lu} [\p{L}'.-]++ (?: ,?\ (?: (?:van|von|der|de)\ )*+ \p{Lu} [\p{L}'.-]*+ )*+
    \ *+ (?: [*,] | \( [^()\n]{1,20}+ \) )? \ *+ (?= \n | \Z )"""
)
_WINDOW = 120
_ASCII_SIGNS = str.maketrans(
    "\u2019\uff0b\uff08\uff09\uff0c\u2212\u2010\u2011\u2013\u2014\xa0\t\u0130", "'+(),-----  I"
)
# [X] Stable - go ahead and release   |   [X] Broken - do not release
_GRADE = pattern(
    r"(?m)^\ *+\[\ ?x\ ?\]\ ++(?:(?P<minus>broken)|alpha|beta|stable)\ ++-\ (?:go\ ahead|do\ not)"
)


class Ballot(NamedTuple):
    """A writer's vote."""

    value: int | None
    """1, 0 or -1. `None` if the mail casts different votes."""
    binding: bool | None
    is_explicit: bool = False
    """Whether the sender calls it their own vote, or states whether it is binding."""


class _Candidate(NamedTuple):
    form: Form
    value: int
    start: int
    end: int


def parse_ballot(
    text: str, topic: str, *, opens: bool = False, closes: bool = False
) -> Ballot | None:
    """Return the ballot in unquoted `text`. With `opens` or `closes`, it must be explicit."""
    text = text.translate(_ASCII_SIGNS)
    lower = text.lower()
    values = list(_iter_candidates(text, lower, topic))
    explicit = [v for v in values if v.form is Form.EXPLICIT]
    if explicit and not (opens or closes) and values[0].start == 0 and values[0].form is Form.ALONE:
        explicit.insert(0, values[0]._replace(form=Form.EXPLICIT))  # -1. With the patch, I'm +1
    if explicit or closes:
        values = explicit
    elif opens:
        values = values if len(values) == 1 and _is_standalone(values[0], text) else []
    elif sum(v.form is Form.LISTED for v in values) > 1:
        values = [v for v in values[:1] if v.start == 0 or _is_standalone(v, text)]
    if not values:
        return None
    if len({v.value for v in values}) > 1:
        best = max(v.form for v in values)
        values = [v for v in values if v.form is best]
    if len({v.value for v in values}) > 1:
        return Ballot(None, None)
    labels = (parse_binding_near(lower, v.start, v.end) for v in values)
    binding = next((label for label in labels if label is not None), None)
    if binding is None and not (opens or closes):
        binding = find_binding(lower)
    return Ballot(values[0].value, binding, bool(explicit) or binding is not None)


def _iter_candidates(text: str, lower: str, topic: str) -> Iterator[_Candidate]:
    for value in _VALUE.finditer(lower):
        start, end = value.span()
        before, after = lower[max(start - _WINDOW, 0) : start], lower[end : end + _WINDOW]
        form = classify_form(before, after, topic, is_plus=bool(value["plus"]))
        if form is not None:
            line = text[end : end + _WINDOW].partition("\n")[0]
            is_listed = form is Form.LEADING and _NAMES.match(line)
            number = 1 if value["plus"] else -1 if value["minus"] else 0
            yield _Candidate(Form.LISTED if is_listed else form, number, start, end)
    for grade in _GRADE.finditer(lower):
        yield _Candidate(Form.EXPLICIT, -1 if grade["minus"] else 1, *grade.span())


def _is_standalone(value: _Candidate, text: str) -> bool:
    """Return whether `value` is alone on its line, and is not a heading over earlier votes."""
    below = [line for line in text[value.end : value.end + _WINDOW].split("\n")[1:] if line.strip()]
    is_heading = len(below) > 1 and all(_NAMES.match(line) for line in below[:2])
    is_announced = text[: value.start].rstrip().endswith(":")
    return value.form is Form.ALONE and not is_heading and not is_announced


# > We could mend that later.
#
# +1
_ANSWER = pattern(r"(?m)^>.*+\n(?:\ *+\n){0,3}+\ *+(?P<line>[-+]\ ?[01].*+)")
_SUGGESTION = pattern(
    r"""(?ix) \b (?: should | could | shall | let'?s | maybe | perhaps | suggest
        | (?: how | what ) \ about | we\ (?: can | need | might )
        | i\ (?: think | propose | prefer ) | i'd\ rather ) \b"""
)
_VOTING = pattern(r"(?i)\+1|\[\ *+\]|please\ vote")
# > [X] +1 Release it   |   > [X] Stable - go ahead
_QUOTED_CHECKBOX = pattern(r"(?m)^>\ *+(\[\ ?[xX]\ ?\].*+)")
_MAX_REMARK_LINES = 6


def strip_agreement(text: str, body: str) -> str:
    """Return `text` without the lines that vote directly under a quoted suggestion in `body`."""
    lines = set()
    for answer in _ANSWER.finditer(body):
        end = answer.start("line")
        above = body[max(end - 1000, 0) : end].split("\n")
        remark = " ".join(_get_last_quoted_lines(above)[::-1])
        if _SUGGESTION.search(remark) and not _VOTING.search(remark):
            lines.add(answer["line"].strip())
        elif answer["line"].strip() in lines:
            return text  # the same words also answer something else
    return "\n".join(line for line in text.split("\n") if line.strip() not in lines)


def parse_quoted_ballot(body: str, topic: str) -> Ballot | None:
    """Return the ballot in quoted checkboxes, where some voters fill in the form."""
    return parse_ballot("\n".join(_QUOTED_CHECKBOX.findall(body)), topic)


def _get_last_quoted_lines(lines: list[str]) -> list[str]:
    """Return the trailing lines of quotation depth 1, in reverse order."""
    quoted: list[str] = []
    for line in reversed(lines):
        words = line.removeprefix(">").strip()
        if words.startswith(">") or (words and line[0] != ">") or len(quoted) == _MAX_REMARK_LINES:
            break
        if words:
            quoted.append(words)
    return quoted


# +1 (alee) Ann Lee   |   0 (binding) (alee) Ann Lee   |   +1 (formal) (alee) Ann Lee
_PLATFORM_BALLOT = pattern(
    r"""(?x) \s*+ (?P<value> \+1 | 0 | -1 )
    (?: \ \( (?P<status> (?i: (?:non-)?binding | (?:in)?formal ) ) \) )?
    \ \( (?P<id> [\w.-]{1,40}+ ) \) \ (?P<name> \p{L} [^\n<>@:]{0,80}+ ) (?: \n | \Z )"""
)
_BINDING_BY_STATUS = {"binding": True, "non-binding": False}
"""A podling's formal ballots are not called binding, because the Incubator decides."""


class PlatformBallot(NamedTuple):
    """The first line of a ballot that Apache Trusted Releases sent for a voter."""

    value: int
    binding: bool | None
    name: str


def parse_platform_ballot(mail: Mail) -> PlatformBallot | None:
    """Return the ballot that opens a mail, if the id in it is the sender's own."""
    match = _PLATFORM_BALLOT.match(mail.body, 0, 200)
    address = (mail.sender.address or "") if mail.sender else ""
    if not match or not address.lower().startswith(f"{match['id'].lower()}@"):
        return None
    binding = _BINDING_BY_STATUS.get((match["status"] or "").lower())
    return PlatformBallot(int(match["value"]), binding, match["name"].strip())
