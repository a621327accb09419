"""What lists, mailers and employers append to a mail."""

from asfmail.utils.patterns import pattern

# ----------   |   __________   |   --~--~-----~--~   |   *=*=*=*=*=
_RULE = pattern(r"\s*+[-_=*~+#.][-_=*~+#.<>/\\| ]{7,}+(?:\(end of broadcast\)-++)?\s*+")

# These are matched in lower case, on lines joined by spaces.
#
# A paragraph that starts so is a footer wherever it stands.
_OPENING = pattern(
    r"""(?x) \W*+ (?:
        to\ unsubscribe (?: , | : | \ from\ th | \ send | \ e-?mail | \ visit ) | unsubscribe\ ?:
      | for\ additional\ commands | you\ (?: received | are\ receiving )\ this\ (?: message
        | e?mail )
      | view\ this\ message\ in\ context | yahoo!\ groups | your\ use\ of\ yahoo | do\ you\ yahoo
      | to\ (?: post\ to | visit ) \ (?: this | your ) \ group | for\ more\ options,\ visit
      | the\ official\ user-to-user | no\ virus\ found\ in\ this
      | this\ (?: message | e-?mail )\ (?: has\ been | was )\ (?: scanned | checked | sent\ using )
      | (?: an\ html | a\ non-text ) \ attachment\ was\ scrubbed | next\ part\ --
      | alternative\ html\ version\ deleted | non-text\ portions\ of\ this
      | (?: confidentiality\ (?: notice | note ) | legal\ notice ) \b
      | please\ consider\ the\ environment | disclaimer:?\Z
      | (?: sent\ (?: from | via | with | using ) | get\ outlook\ for | envoyé\ (?: de | depuis )
          | enviado\ (?: desde | do ) | inviato\ da | (?: verstuurd | verzonden )\ vanaf
          | skickat\ från
        ) [^.<]{0,40}+ (?: \.\w++ )?+ \.?+ (?: \s?<[^>]*+> | \ please\ excuse .{0,40}+ )?+ \Z
      | sent\ (?: from | via | while | on ) \ .{1,50}? \b (?: excuse | pardon | forgive | sorry )
        \ .{0,30}? (?: typo | brevity | spelling ) .{0,30}+ \Z
      | sent\ from (?: :\ http | \ the\ .{0,80}?\ mailing\ list\ archive )
      | this\ e-?mail\ was\ sent\ .{1,80}?\ the\ apache\ trusted\ releases\ platform \W*+ \Z
      | von\ meinem\ .{1,40}?\ gesendet | 发自我的
    )"""
)
# Under a rule, these words are enough.
_UNDER_RULE = pattern(
    r"""(?x) \b (?:
        unsubscribe | mailing\ list\ (?: \S++\ ){0,3} (?: https?: | -- ) | listinfo
          | list\ archives?:
      | subscribe\ /\ signoff | tip\ \d\d?: | sponsored\ by | yahoo!
      | (?: p\.sf\.net | sdm\.link | doubleclick\.net | ads\.osdn ) \b
      | (?: msn | hotmail | live | yahoo ) \.co | confidential | disclaimer | for\ viruses
      | désabonner | désinscri | abmelden | darse\ de\ baja
    )"""
)
# Two of these in one paragraph make it a legal notice.
_LEGAL = pattern(
    r"""(?x) \b (?:
        confiden[tc]i[ae]l | privileged | intended\ (?: recipient | solely | only | for\ the )
      | addressee | (?: message | e-?mail | communication | transmission | this )\ in\ error
      | notify\ (?: the\ sender | us ) | prohibited | unauthori[sz]ed\ (?: use | review | discl )
      | vertrauliche? | irrtümlich | adressat | destinat(?:aire|[aá]rio) | par\ erreur | expéditeur
    )"""
)
_LEGAL_HINTS = ("confiden", "intended", "in error", "notify", "vertraulich", "destinat", "erreur")
# These start a footer even in the middle of a paragraph.
_FIRST_LINE = pattern(
    r"""(?x) -{5,}+ \ next\ part\ -{5} | To\ unsubscribe\ from\ this\ list:
    | Sent\ from\ my\ [\w\ &-]{0,30}? (?: iPhone | iPad | BlackBerry ) \W*+ \Z
    | Sent\ from\ Mailbox (?: \ for\ \w++ )?+ \s*+ \Z
    | Sent\ (?: from | with ) \ \w++ \ [(<] https?://\S++ \s*+ \Z"""
)
_AFTER_LEGAL = (
    "liabilit",
    "virus",
    "registered in",
    "registered office",
    "s expressed",
    "disclosures",
)
"""Words of the paragraphs with which a legal notice goes on."""
_DASHES = ("—", "---")
"""Mailers put one of these on the line above their footer."""
_SHORTEST, _LONGEST = 4, 30
"""The characters and the lines of a footer."""


def footer_start(lines: list[str]) -> int:
    """The number of lines above all footers."""
    end = len(lines)
    while True:
        while end and not lines[end - 1].strip():
            end -= 1
        start = _last_footer(lines, end)
        if start == end:
            return end
        above = lines[start - 1] if start else ""
        end = start - (is_rule(above) or above.strip() in _DASHES)


def is_rule(line: str) -> bool:
    return len(line) > 7 and not line[4].isalnum() and bool(_RULE.fullmatch(line))


def _last_footer(lines: list[str], end: int) -> int:
    """Where the last paragraph or the text under the last rule starts, if it is a footer."""
    top = max(end - _LONGEST, 0)
    start = end - 1  # if this is a rule, it closes a box
    while start > top and not _divides(lines[start - 1]):
        start -= 1
    paragraph = _joined(lines[start:end])
    if _is_footer(paragraph):
        return start
    for number in range(end - 1, max(start - 2, end - 8, 0), -1):
        if lines[number][:2] in ("--", "To", "Se") and _FIRST_LINE.match(lines[number]):
            return number - (lines[number - 1].strip() == "-")
    if any(map(paragraph.__contains__, _AFTER_LEGAL)) and len(paragraph) > 60:
        above = _joined(lines[max(start - 12, 0) : start])
        if len(set(_LEGAL.findall(above))) > 1:
            return start
    for number in range(start - 1, top - 1, -1):
        line = lines[number]
        if line and not line[0].isalnum() and is_rule(line):
            text = _joined(lines[number + 1 : end])
            is_advert = number and end - number <= 8 and len(line) > 30 and _is_link(lines[end - 1])
            is_advert = is_advert and not announces(lines[max(number - 2, 0) : number])
            return number if is_advert or _OPENING.match(text) or _UNDER_RULE.search(text) else end
    return end


def _divides(line: str) -> bool:
    return line.strip() in ("", "--", *_DASHES) or is_rule(line)


def _is_footer(text: str) -> bool:
    if len(text) > 60 and any(map(text.__contains__, _LEGAL_HINTS)):
        return bool(_OPENING.match(text)) or len(set(_LEGAL.findall(text))) > 1
    return len(text) > _SHORTEST and bool(_OPENING.match(text))


def announces(above: list[str]) -> bool:
    """Whether these lines end in a colon, so that what follows is the writer's."""
    return "".join(above).rstrip().endswith(":")


def _is_link(line: str) -> bool:
    """A footnote's is the writer's."""
    return "://" in line.rstrip().rpartition(" ")[2] and not line.startswith("[")


def _joined(lines: list[str]) -> str:
    return " ".join(map(str.strip, lines)).lower().strip()
