"""Classification of a value such as `+1` by its context: is it a ballot, and is it binding?

All text is in lower case. `(?r)` patterns are matched backward from the value.
"""

from enum import IntEnum

from asfmail.utils.patterns import pattern

# non-binding   |   not binding   |   non-biding   |   nb
NOT_BINDING = r"""(?: (?: non?e? | not | un ) [-\s_]{0,3} (?: a\ )?
    (?: bl?[io](?:n?d|nd?)i?n?g | bind \b ) | (?<![a-z]) nb \b )"""
# binding   |   IPMC binding; not "the Python binding"
_BINDING = r"""
    (?<! \b (?! (?: [ip]?pmc | mentor | member | is | as? | m[ey] | vote | \d ) \b ) \w{1,20} \  )
    (?<![a-z]) (?: bl?i(?:nding|ding|ndng) \b | bind(?:ings)? (?= \) | \Z ) )"""
_ANY_LABEL = rf"(?: (?P<no> {NOT_BINDING} ) | {_BINDING} )"
_LABEL = pattern(rf"(?x) {_ANY_LABEL}")
# "binding +1"   |   "my non-binding vote is +1"
_LABEL_BEFORE = pattern(rf"(?rx) {_ANY_LABEL} \)? (?: \s vote (?: \s is )? )? [\s:,*-]{{0,4}}")
# "+1 from me (binding)"   |   "+1, binding"
_LABEL_AFTER = pattern(
    rf"""(?x)
      [\s,.:;!*-]{{0,4}}+
      (?: (?: from\ me | vote | [ip]?pmc | but | although | though ) [\s,-]++ ){{0,2}}
      (?P<note> {_ANY_LABEL} )
    | [^\n(\[]{{0,60}}+ [(\[] (?P<note> [^()\[\]]{{0,80}}+ )"""
)
# "my vote is non-binding"   |   a line "(binding)"
_DETACHED_LABEL = pattern(
    rf"""(?mx)
    (?: \b my\ vote\ (?: is\ | being\ )? | \b this\ (?:vote\ )? is\ (?:a\ )?
      | ^ \W{{0,3}} (?= .{{7,14}} $ ) )
    \(? {_ANY_LABEL} (?! \ (?:for|to) )"""
)


def parse_binding_near(text: str, start: int, end: int) -> bool | None:
    """Return the binding status next to `text[start:end]`, or `None` if absent or conflicting."""
    if before := _LABEL_BEFORE.match(text, max(start - 40, 0), start):
        return before["no"] is None
    after = _LABEL_AFTER.match(text, end, end + 200)
    labels = {label["no"] is None for label in _LABEL.finditer(after["note"])} if after else set()
    return labels.pop() if len(labels) == 1 else None


def find_binding(text: str) -> bool | None:
    """Return the binding status that the voter states anywhere in `text`, or `None`."""
    return match["no"] is None if (match := _DETACHED_LABEL.search(text)) else None


# +1 to what Bo said   |   +1 for the release   |   +1 with Bo
_OBJECT = pattern(
    r"""(?x) [\ *]*+ (?: (?: to | on | for | about | regarding ) \s++ | (?= what \s )
                      | with \s (?= \w++ , \s (?: we | let's ) \b ) )
    ( [^.,;!(\n]{0,80}+ (?: \.\d++ )*+ )"""
)
_OFF_TOPIC = pattern(
    r"""(?x) 's \b | \b (?: what | suggest | point | cancel | fix (?! \s release ) | next
                          | new \s rc | another | extend | includ )"""
)
# Agreement with a remark is no ballot, even if its writer calls it non-binding.
_REMARK = pattern(r"\b(?:comment|remark|sentiment)")
_ON_TOPIC = pattern(
    r"""(?x) (?: this | me | it | both | all | now | sure ) \b | that \s*+ \Z
    | the \s (?: vote | idea | change | feature | plan | design | effort | basis )
      # What is released, and a reason against it
    | (?: the \s )? (?: ga \b | stable | beta | alpha | ship | publish | merg | source | src \b
        | binar | artifact | tarball | packag | missing | lack
        | (?: go | mov ) \w*+ \s (?: ahead | forward ) )
      # Where it was tested
    | linux | windows | win\d | mac | os\ ?x | ubuntu | debian | fedora | centos | rhel | solaris
    | \w*bsd | aix | netware | (?:open)?suse | x86 | amd64 | arm64 | (?:open)?jdk | my \s
    | (?: \S++ \s ){0,3}? (?: releas | rc \d* \b | candidate | propos | graduat | accept | incubat
                            | retir | motion | (?! g?zip | skip ) \w{1,3}ip \b )"""
)
_WORDS = pattern(r"\d++(?:\.\d++)*+|[^\W\d_]++")
# "moving" and "move" alike
_SUFFIX = pattern(r"(?<=\w{3})(?:ing|e)\b")


def _is_off_topic(after: str, topic: str) -> bool:
    """Return whether the text `after` a value agrees with something other than `topic`."""
    match = _OBJECT.match(after)
    if match and _REMARK.search(match[1][:40]):
        return True
    if not match or _LABEL.search(after.partition("\n")[0]):
        return False
    if _OFF_TOPIC.search(match[1][:40]):
        return True
    words = _WORDS.findall(_SUFFIX.sub("", match[1]))[:5]
    return not _ON_TOPIC.match(match[1]) and set(_SUFFIX.sub("", topic).split()).isdisjoint(words)


# [ ] +1   |   +1 ( )   |   [x] +1
_BOX = r"[\[(] \ *+ %s \ *+ [\])]"
_EMPTY, _TICKED = _BOX % "_*+", _BOX % "[x*✓✔√]"
_EMPTY_BEFORE, _EMPTY_AFTER = pattern(rf"(?rx) {_EMPTY} \W{{0,4}}"), pattern(rf"(?x) \ * {_EMPTY}")
_TICK_BEFORE, _TICK_AFTER = pattern(rf"(?rx) {_TICKED} \W{{0,4}}"), pattern(rf"(?x) \ * {_TICKED}")

_MODIFIERS = rf"""(?: \(? (?:
      {NOT_BINDING} | binding | own | official | explicit | obvious | big | huge | strong | late
    | belated | enthusiastic | resounding | definite | tentative | cautious | very
    | [ip]?pmc | mentor
) \)? ,? \s++ ){{0,3}} [*_(\[]?"""
_THE_VOTE = r"(?: \s (?: it | off? | in | things | this | the | one | vote | voting ) ){0,4}"
_PUT_IN = r"(?: throw | toss | put | chip ) (?: t?ing | ping )? \s in"
_EXPLICIT_BEFORE = pattern(
    rf"""(?rx) \b (?:
        # My vote is   |   I change my vote from -1 to
        my \s {_MODIFIERS} vote
        (?: \s (?: from \s [-+][01] \s )? (?: is | as | to | of | remains ) )? (?: \s still )?
        # I change my -1 to   |   I retract my -1 and vote   |   Here is mine
      | (?: chang | switch | revis | upgrad | downgrad ) \w{{0,3}} \s my \s [-+][01] \s (?:in)?to
      | my \s [-+][01] \s and \s (?: now \s )? vote | here (?: 's | \s is ) \s mine
        # Here's my   |   Consider this my   |   Carrying over my   |   My
      | (?: (?: here | this | it | that | vote ) (?: 's | \s is | \s has | \s goes | \s comes )
          | (?: consider | count | take | treat | regard ) \s this (?: \s e?mail )? (?: \s as )?
          | (?: carry | forward | bring | copy | transferr? | repeat | confirm | renew ) (?:ing)?
            (?: \s over | \s forward )?
          | (?: counts? | serves? ) \s as | (?: add | cast ) (?:ing)? | giv(?:e|ing) (?: \s it )?
          | you \s have | course | and | (?<= (?: \A | [.!,\n] ) \s{{0,9}} ) (?: with )?
        ) \s{{0,9}} my
        # I'll start with a   |   Ending this one with my   |   Let me put in my
      | (?: starts? | starting | begin | kick | kicking | lead ) {_THE_VOTE} \s with (?: \s my )?
      | (?: end | clos | finish | conclud | open | chim ) (?: e | ing )? {_THE_VOTE} \s with \s my
      | {_PUT_IN} \s my
        # I'll throw in a   |   I'm going to
      | (?: i (?: 'll | \s will | 'm | \s am )? | let \s me ) (?: \s (?: also | just ) )?
        \s (?: {_PUT_IN} | add(?:ing)? ) (?= \s an? \s )
      | i (?: 'm | \s am ) \s going \s to
        # I'm also   |   I have to vote
      | i (?: (?: 'm | \s am ) (?: \s voting | \s casting )?
            | 'll | \s (?: will | have \s to | must )
            | (?: 'll | \s will | 'd \s like \s to | 'm \s going \s to | \s have \s to | \s must )?
              \s (?: vote | cast | give (?: \s it | \s this )? ) )
        (?: \s (?: also | still | now | definitely | obviously | of \s course | strongly ) )?
      | (?: count | put ) \s me \s (?: down \s )? as | (?: chang(?:e|ing) | switch(?:ing)? ) \s to
    ) [\s:,]{{0,9}} (?: an? \s )? {_MODIFIERS}"""
)
# +1 from me   |   +1 (binding) from my side
_EXPLICIT_AFTER = pattern(
    r"[\s*]*+(?:\([^()]{1,30}+\)\s*+)?(?:from|for|by)\s(?:me|myself|my\s(?:side|end|part))\b"
)
# The start of a line, a sentence or a clause, and words that only lead up to a vote.
_LEAD = pattern(
    rf"""(?rx)
    (?: \A | \n | (?<! \W \d ) , \s | [.!?;)] \s | \s - \s | [-=]>
      | \b (?: so | lgtm | thus | hence | therefore | otherwise | good | thanks | vote:
             | sorry \s but | unfortunately ) \s )
    [\s*_(\[:-]{{0,40}}
    (?: (?: so | and | but | also | still | now | overall | anyway | then | definitely | obviously
          | of \s course | voting | it's | that's ) ,? \s++ ){{0,2}}
    (?: (?: an? | another ) \s )? {_MODIFIERS}"""
)
# A line that wraps into the value's line: "We need at least 3"
_WRAPPED_LINE = pattern(
    r"""(?rx) \b (?:
        an? | the | of | no | any | more | than | your | his | her | their | be | is | with | voted
      | (?: three | (?: least | of | needs? | have | with ) \ \d ) (?: \ binding )?
    ) \ *+ \n \ *+"""
)
# Program output: "Actual:" directly above a -1
_OUTPUT = pattern(r"(?r)(?<!\bvote(?:\ is)?|\bsorry):\ *+\n\ *+")
_SENTENCE_START = pattern(r"(?r)(?:[.!?]\s|\n\n|\n\W|\A|\b(?:but|so)\s)")
# If it is mended, I'm   |   It passes with 3 votes, including my
_NON_FACTUAL = pattern(
    r"""(?x) \b (?: if | unless | once | until | before | when | (?: would | 'd ) (?! \s like )
      | (?: not (?! [-\s] bind ) | cannot | \w++'t ) (?! [^,]*+ , )
      | (?: withdraw | retract | includ ) \w*+ (?! .* \b vote \s \Z ) ) \b"""
)
# I'll vote +1 once it is mended
_FUTURE = pattern(r"'ll\b|\b(?:will|can|(?:happy|glad|willing|ready|going)\sto)\b")
_CONDITION = pattern(
    r"""(?x) (?: \s (?: \( [^()]{1,20}+ \) | it | this | the | vote | release | rc ) )*+ ,? \s
    (?: once | if | when | after | as \s soon | later | tomorrow | then ) \b"""
)
# A -1 on a release is no veto
_ARTICLE = pattern(r"(?r)\ban?\s(?:binding\s)?")
_PREDICATE = pattern(r"[^.,;:!(\n]{0,40}?\b(?:is|does|means|would|should|can|cannot|must)\b")
# your -1 (binding)   |   2 +1 (binding)   |   Bo voted +1   |   We need another binding +1
_THIRD_PARTY = pattern(
    rf"""(?rx) (?: 's | (?<![\w.-]) \d++ | \b (?:
          your | his | her | their | my | our | the | an? | another | no | any | more | last
        | one | two | three | four | five | third | voted | votes | gave | cast | said | got
        | received | ha(?:s|d|ve) | needs? | of | with | for | to | as | or | be | was | were
        | is | are
    ) ) \s {_MODIFIERS}"""
)
# After "Looks good to me +1", the sentence ends, or only a name follows.
_END = pattern(r"\ *+(?:[.!]|\Z|\n\W|\n.{0,20}+(?:\n|\Z))")
_APPROVAL = pattern(
    r"""(?x) \b (?: thanks? | good | fine | great | ok | works | tested | verified | checked
                  | passed | that \s case ) \b | (?: [:\]] | (?: \A | \n ) vote ) \ \Z"""
)
_NO_BALLOT_AFTER = pattern(
    rf"""(?x) [\ *\]]*+ (?: \(? (?: {NOT_BINDING} | binding | [ip]?pmc ) \)? \ *+ )?+ (?:
        # +1 votes are needed   |   +1 = yes   |   +1 if you agree   |   +1 or -1
        votes \b | vote \s (?: is | was | from \s (?!m[ey]) ) | = (?!>) | if \s you
        # I'm going to -1 any release that leaks
      | (?: any | every ) \s (?: release | rc | candidate )
        # Hadoop QA's verdict on a patch
      | overall \. \s++ here \s are
      | (?: means | is (?! \s included ) | was | needs | will \s (?: follow | come ) ) \s?\b
      | (?: or | and | / | , ) \s? [-+][01] (?! \s (?: to | for ) \s )
        # +1 binding: 6   |   -1: none   |   +1 x 3   |   +1 from bo and cy
      | [:(] \s*+ (?: \d{{1,3}}+ (?! [.)]\ ?\w | \ ? (?! bind | non | vote | [ip]?pmc ) [a-z] )
                    | none \b (?! [-\ ]bind ) )
      | x\ ?\d | \d{{1,2}}+ \ *+ (?: \( \d | \n )
      | from \s \w++ \s (?: and | & ) \s
    )"""
)


class Form(IntEnum):
    """The syntactic form of a value. A higher form is more likely the sender's vote."""

    LISTED = 0  # +1 Ann Lee   |   Ann Lee +1 (binding)
    LEADING = 1  # +1, it works
    ALONE = 2  # +1 (binding)
    EXPLICIT = 3  # My vote is +1   |   [X] +1


def classify_form(before: str, after: str, topic: str, *, is_plus: bool) -> Form | None:
    """Return the form of the value between `before` and `after`, or `None` for a non-ballot."""
    if _TICK_BEFORE.match(before) or _TICK_AFTER.match(after):
        return Form.EXPLICIT
    if _EMPTY_BEFORE.match(before) or _EMPTY_AFTER.match(after):
        return None
    if _NO_BALLOT_AFTER.match(after) or _is_off_topic(after, topic):
        return None
    sentence = before[start.end() :] if (start := _SENTENCE_START.search(before)) else before
    if _FUTURE.search(sentence) and _CONDITION.match(after):
        return None
    explicit = _EXPLICIT_BEFORE.match(before)
    leads = _LEAD.match(before) and not _WRAPPED_LINE.match(before)
    if explicit or _EXPLICIT_AFTER.match(after):
        is_factual = not _NON_FACTUAL.search(sentence) or (leads and not explicit)
        return Form.EXPLICIT if is_factual else None
    if _ARTICLE.match(before) and _PREDICATE.match(after):
        return None
    rest = after.partition("\n")[0].strip(" .!*_])")
    is_labelled = rest.startswith(("(", "bind", "non")) and _LABEL.search(rest[:25])
    if leads:
        if not (rest or is_plus) and _OUTPUT.match(before):
            return None
        is_bare = not rest or (is_labelled and len(rest) < 25 and ")" not in rest)
        return Form.ALONE if is_bare else Form.LEADING
    trails = is_labelled or (is_plus and _END.match(after) and _APPROVAL.search(sentence))
    is_own = not _THIRD_PARTY.match(before) and not _NON_FACTUAL.search(sentence)
    return Form.LISTED if trails and is_own else None
