"""Parsing of a vote's call, its outcome, and its stage (podling or Incubator)."""

from typing import NamedTuple, get_args

from asfmail.facts.votes.subjects import Outcome, extract_topic
from asfmail.records import Mail
from asfmail.utils.patterns import pattern

PODLING, INCUBATOR = "podling", "incubator"
INCUBATOR_LIST = "general@incubator.apache.org"

# All patterns in this module match lower-case text.
# Please vote   |   I'd like to call a vote   |   The vote is open for 72 hours   |   [ ] +1
_CALL = pattern(
    r"""(?x) \[ \s*+ \] \s*+ \+1 | \b (?:
        please \s (?: [\w,]++ \s ){0,5}? vote
      | (?: call | start | open | initiate | propose ) (?:ing)? \s (?: for \s )? (?: a | the ) \s
        (?: \w++ \s )? vot(?:e|ing)
      | vot(?:e|ing) \s (?: is | will \s (?: be | remain | stay ) ) \s open
    ) \b"""
)
_EMPTY_BOX = pattern(r"\[\s*+\]\s*+\+1")
_CHECKED_BOX = pattern(r"\[\s*+[x*]\s*+\]")

_SENTENCE_END = pattern(r"[.!]\s++|\n\ *+\n|(?<=\?)\s")
# "If the vote passes", "The previous vote failed"
_NON_FACTUAL = pattern(
    r"""(?x) \b (?:
        if | unless | once | until | when | whether | assuming | hope\w*+ | should | could | might
      | would (?! \ like ) | may | maybe | previous | last | earlier | \w++'t\ (?:think|want|see)
      | (?: after | before | as\ soon\ as ) (?= \ (?:the|this)\ vote\ (?:has\ |is\ )?pass )
      | provided | (?: no | not | \w++'t ) \ (?: need | reason )
    ) \b"""
)
# "The vote passes with at least three +1s" is a rule, and "The vote on dev@ passed" another vote.
_NO_RESULT = pattern(
    r"""(?x) \b (?:
        (?: passes | is \s \w++ ) \s
        (?: with \s (?: at \s least | a \s minimum ) | by \s majority \s app )
      | vote \s on \s (?: the \s )? dev \b | vote \s (?: has \s )? passed \s here
    )"""
)
# The vote is now closed   |   Closing with 4 +1s
_CLOSED = pattern(r"\bvot(?:e|ing)\ is\ (?:now\ )?closed|\bclosing\ (?:with|th(?:e|is)\ vote)")
_THE_VOTE = (
    r"(?<= \A | \b (?:the|this) \s | [,:] \s ) (?: release \s )? vot(?:e|ing) (?: \s thread )?"
)
# the vote   |   RC1   |   1.2.0   |   KIP-7
_VOTE_OBJECT = r"""(?: vot(?:e|ing) | rc\s?\d* | candidate | release | proposal | motion | \d\.\d++
    | (?! g?zip | skip | pip\s ) \w{1,3}ip (?: -\d++ )? )"""
# "the vote [for Tide 1.0] [has now] passed"
_BETWEEN = r"""(?: \s? \[\d\] )? (?: \s (?: for | on | to | of ) (?: \s \S++ ){1,12}? )?
    (?: ,? \s (?: is | has | was | have | been | now | hereby | officially | therefore | thus | and
                | successfully (?= \s (?: pass | approv | accept | adopt | carr | been ) )
                | unanimously | closed | ended | finished | it | as | considered
                | being | concluded )
    )*+ \s \**"""
_VERB = r"""(?:
      (?P<cancelled> cancell?ed | withdrawn | aborted | called \s off )
    | (?P<failed> fail(?:s|ed) | rejected | unsuccessful
        | (?: (?: did | does | has ) \s? )? n[o']t \s (?: been \s )?
          (?: pass(?:ed)? | successful | approved | accepted ) (?! \s yet ) )
    | (?P<passed> pass(?:es|ed) | succe(?:ssful|eded|eds) | approved | accepted | adopted
        | carrie[sd] | elected | (?<= (?: concluded | ended | closed ) \s ) successfully )
) \b"""
# The text that may follow the verb. "Passes all tests" and "fails to build" are about the code.
_NOT_CODE = r"""(?= \Z | \s? [^\w\s] | \s (?:
      with(?:out)? | and | due | because | as | by | since | now | so | after | unanimously | i | we
    | successfully | thanks? | here | binding | in \s favou?r | for (?! \s me ) | \d++
    | to \s (?: pass | get | reach | receive | gather | be \s released )
) \b )"""
# "The build of RC1 failed", "72 hours have passed"
_NOT_OF = r"(?<! \b (?:of|on|for|with|against) \s (?: th(?:e|is)\s )? (?: release\s )? )"
_NOT_TIME = r"""(?<!
    (?: hours? | hrs? | \dh | days | week | period | deadline | time | tests? | builds? )
    \s (?: ha(?:s|ve) \s )? (?: now \s )? )"""
_THIS = r"(?: (?: the | this | current ) \s )*+"
_STATEMENT = pattern(
    rf"""(?x) \b (?:
        # The vote has passed   |   RC1 failed
        (?: (?P<vote> {_THE_VOTE} ) | {_NOT_OF} {_VOTE_OBJECT}
          | (?<= \b with \s .{{1,30}} \+1 .{{1,40}} ) this )
        {_BETWEEN} {_VERB} (?(vote) | {_NOT_CODE} )
        # I am going to cancel this vote   |   Closing this vote in favour of RC2
      | (?P<cancelled>
          (?: (?: i | we ) (?: 'll | 'm | 're | 'd | \s (?: will | am | are | have ) )?
            | let's | let \s me | \A | , | so )
          (?: \s? (?: going | have | need | decided | like ) \s to
            | \s (?: now | hereby | just | would | go \s ahead \s and ) )*+ \s?
          (?: cancel(?:l?ing|l?ed)? | withdraw(?:ing)? | abort(?:ing)? | call(?:ing)? \s off
            | abandon(?:ing)? | sink(?:ing)? )
          \s (?: {_THIS} {_VOTE_OBJECT} | (?: this (?: \s one )? | it ) \s in \s favou?r \s of )
        | clos(?:e|ed|ing) \s (?: {_THIS} {_VOTE_OBJECT} \s )? (?: thread \s )? in \s favou?r \s of
        ) \b
        # We have unanimously approved this release   |   I'll mark the KIP as accepted
      | (?P<passed>
          we \s have \s (?: \w++ \s )? (?: approved | accepted ) \s {_THIS} {_VOTE_OBJECT}
        | (?: mark | marking | declare ) \s {_THIS} {_VOTE_OBJECT} \s (?: as \s )?
          (?: accepted | adopted | approved | passed )
        | this \s passe[sd] \s with \s .{{1,30}}? \+1 s?
        | lazy \s consensus \s (?: has \s been | is | was ) \s (?: reached | achieved )
        ) \b
    )"""
)
# Under a subject that says [RESULT], less is enough:
# It passed   |   Ann is now a committer   |   I will publish the artifacts
_IN_RESULT = pattern(
    rf"""(?x) \b (?:
        {_NOT_TIME} {_VERB} {_NOT_CODE}
      | (?P<passed> is \s now \s an? \s
        | we \s have \s (?: a \s release
            | (?: enough | the \s (?: necessary | required ) ) \s .{{0,20}}? votes ) \b
        | (?: will | ll | can | going \s to ) \s (?: now \s | process \s to \s )? (?:
              publish | promote | finalize
            | (?: push | release | roll \s out ) \s (?: the | it | out )
            | (?: proceed | continue | go \s ahead ) (?! \s with \s (?: a \s | rc | another ) ) ) )
    )"""
)
# In a topic: rc2   |   1.2.0
_CANDIDATE, _VERSION = pattern(r"\brc\d++"), pattern(r"\b\d++(?:\.\d++)++")


class StatedOutcome(NamedTuple):
    """An outcome, as a mail states it."""

    outcome: Outcome
    is_plain: bool
    """Whether it refers to "the vote". "The RC failed" may also be a tester's report."""


def is_vote_call(text: str) -> bool:
    """Return whether `text` asks people to vote."""
    return bool(_CALL.search(text.lower()))


def has_blank_form(text: str) -> bool:
    """Return whether `text` contains a ballot form with no checked box."""
    return bool(_EMPTY_BOX.search(text)) and not _CHECKED_BOX.search(text.lower())


def parse_outcome(text: str, topic: str, *, is_result: bool) -> StatedOutcome | None:
    """Return the first outcome stated as a fact. `is_result`: the subject marks a result."""
    parts = _SENTENCE_END.split(text.lower().replace("\u2019", "'"))
    sentences = [" ".join(part.split())[:1000] for part in parts]
    if not is_result:
        sentences = [s for s in sentences if not _NO_RESULT.search(s)]
    is_closing = is_result or (
        "+1" in text and any(_CLOSED.search(s) and _is_factual(s) for s in sentences)
    )
    for statement in (_STATEMENT, _IN_RESULT) if is_closing else (_STATEMENT,):
        for sentence in sentences:
            match = statement.search(sentence)
            if (
                match
                and _is_factual(sentence, match.end() + 12)
                and (is_result or not _is_other_vote(sentence[: match.end()], topic))
            ):
                outcome = next(name for name in get_args(Outcome) if match[name])
                is_plain = is_result if statement is _IN_RESULT else bool(match["vote"])
                return StatedOutcome(outcome, is_plain)
    return None


def _is_factual(sentence: str, end: int | None = None) -> bool:
    return not _NON_FACTUAL.search(sentence, 0, end) and sentence[-1] != "?"


def _is_other_vote(text: str, topic: str) -> bool:
    """Return whether `text` names only other candidates, or only other versions, than `topic`."""
    text_topic = extract_topic(text)
    for regex in _CANDIDATE, _VERSION:
        expected, actual = regex.findall(topic), regex.findall(text_topic)
        if expected and actual and not any(a.startswith(b) for a in expected for b in actual):
            return True
    return False


# Hello Incubator   |   The Tide community has voted on and approved   |   PPMC vote thread:
_SECOND_CALL = pattern(
    r"""(?x) \b (?:
        (?: hello | hi | dear ) ,? \s (?: incubator | ipmc )
      | (?: community | ppmc ) \s has \s (?: voted | approved )
      | (?: community | ppmc | dev ) \s vote \s (?: thread | result )
    )"""
)
# 3 formal votes   |   5 PPMC +1s   |   I will now start a vote on general@
# Other projects have a list of that name too, where they announce their releases.
_FIRST_RESULT = pattern(
    r"""(?x) \b (?:
        formal \s votes | ppmc
      | (?: will | ll | next | going \s to ) \s [^.]{0,100}? \b (?: ipmc | incubator ) \b
      | (?: will | ll | next | going \s to ) \s
        (?: [^.]{0,100}? \b vot [^.]{1,60}? | (?: (?! announc ) [^.] ){0,100}? )
        \b general (?: @ (?! \w\w ) | \s (?: mailing \s )? list | \. | \s*+ \Z )
    )"""
)
# 4 IPMC +1s   |   The previous round of voting is archived at
_SECOND_RESULT = pattern(r"\b(?:ipmc|incubator\s(?:pmc|vote)|previous\sround\sof\svoting)\b")


def detect_stage(mail: Mail, text: str, *, calls: bool) -> str | None:
    """Return `PODLING` or `INCUBATOR` for a call or a result, or `None` if it shows neither."""
    lower = text.lower()
    if not calls and _FIRST_RESULT.search(lower):
        return PODLING
    recipients = ((entry.address or "").lower() for entry in (*mail.to, *mail.cc))
    regex = _SECOND_CALL if calls else _SECOND_RESULT
    return INCUBATOR if INCUBATOR_LIST in recipients or regex.search(lower) else None
