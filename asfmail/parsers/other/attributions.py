"""The lines with which a mailer introduces an earlier mail."""
# ruff: noqa: RUF001

from asfmail.utils.patterns import pattern

_LONGEST_LINE = 250

# Ann Lee wrote:   |   Am 04.03.2024 um 10:00 schrieb Ann Lee:   |   Quoting Ann Lee:
_VERB = pattern(
    r"""(?x)
      \b (?: wrote | writes | schrieb | schreibt | schreef | skrev | skriver | kirjoitti | [ée]crit
           | a\ [?\ufffd]crit
           | écrivait | escribi[óo] | escribe | escreveu | escriure | scritto | scrive
           | napisa[łl]a?
           | pisze | napsala? | píše | írta | yazdı | scris | написала? | пишет | έγραψε | menulis
         ) \b
    | \A \W*+ (?: Quoting | Zitat\ von | Citando | Citeren | Selon | Excerpts\ from
      | Thus\ spake ) \b
    | 写道 | 寫道 | 書きました | のメッセージ | のメール | 작성
    """
)
# 10:00   |   2024-03-04   |   3/4/24   |   4 Mar 2024   |   Mar 4, 2024   |   2024年
_TIME = pattern(
    r"\d(?::\d\d\b|[-/.]\d\d?[-/.]\d{2,4}\b|\d\d\d[-/]\d|[年년])|\b(?:19|20)\d\d\b(?![-.]\d)"
)
# <ann@example.org>   |   (ann at example.org)   |   the end of one that was wrapped
_ADDRESS = pattern(r"\S@\S|\ <?at>?\ [\w-]++\.\w|>\s?:\Z")
# On Mon, 4 Mar   |   Le 4 mars   |   2024-03-04 10:00   |   In article <1@example.org>,
_OPENING = pattern(
    r"""(?x) [-*\s]*+ (?:
        (?: On | At | Am | Le | El | Em | Il | Op | Den | På | Dne | Dnia | W\ dniu | 在 | В )
        \ .{0,30}? \d
      | \d{1,4} [-/.年] \d | In\ (?:article|message)\ < | In\ a\ message\ dated
    )"""
)
# Ann Lee said:   |   [Ann Lee]   |   Ann Lee, 04.03.2024 10:00:   |   ann lee-2 wrote   (Nabble)
_TERSE = pattern(
    r"""(?x) (?P<name> \p{Lu}[\p{L}.'-]*+ (?: \ \p{Lu}[\p{L}.'-]*+ ){1,3}+ )
        (?: (?: \ [(<] [^\s()<>]++ [)>] )? \ (?: said | says | asked | replied ) :
          | ,\ [\d./-]{8,10}+ \ \d\d?:\d\d : )
    | \[ (?&name) \] | According\ to\ (?&name) \ on\ \d .{5,30} :
    | (?! .*? \b (?i: i | you | s?he | we | they | who | as | someone ) \  )
      (?: [\w.'@-]++ \  ){1,3} wrote"""
)


def attribution_length(lines: list[str]) -> int:
    """How many of the last lines say who wrote the quotation that follows them."""
    last = lines[-1].strip()
    if len(last) > _LONGEST_LINE:
        return 0
    if not _OPENING.match(last):
        for count in range(2, min(len(lines), 3) + 1):  # the mailer wrapped it
            first = lines[-count].strip()
            if not first or first.endswith((".", "?", "!")) or len(first) > _LONGEST_LINE:
                break
            if _OPENING.match(first):
                joined = " ".join(map(str.strip, lines[-count:]))
                if _is_attribution(joined):
                    return count
    if not _is_attribution(last):
        return 0
    is_rest = len(lines) > 1 and (last.startswith("<") or last == "wrote:")
    return 2 if is_rest and lines[-2].strip() and len(last.split()) <= 3 else 1


def is_dated(attribution: str) -> bool:
    """Whether it names a time and says "wrote", which a writer's own sentence hardly does."""
    return bool(_TIME.search(attribution)) and _has_verb(attribution)


def _has_verb(line: str) -> bool:
    return " wrote:" in line or bool(_VERB.search(line))


def _is_attribution(line: str) -> bool:
    if len(line) < 80 and _TERSE.fullmatch(line):
        return True
    announces = line.endswith((":", "\uff1a", "...")) and not line.startswith(("+", "-1", "["))
    verb = _has_verb(line)
    if verb and announces and len(line) < 60:
        return not line.startswith(("As ", "I ")) and " I wrote" not in line
    signs = verb + bool(_TIME.search(line)) + bool(_ADDRESS.search(line))
    if announces:
        return signs + bool(_OPENING.match(line)) >= 2 or (line.endswith(">:") and "@" in line)
    return (
        signs >= 2
        and not line.endswith((".", "?", "!"))
        and bool(verb or line.endswith((">", "]")))
    )
