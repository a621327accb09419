"""Parsing of vote subjects, and classification of what a vote decides."""

from functools import lru_cache
from typing import Literal, NamedTuple

from asfmail.parsers.common.subjects import read_prefixes, without_reply_marks
from asfmail.utils.patterns import pattern

Outcome = Literal["passed", "failed", "cancelled"]

# A prefilter that rejects most mail.
_HINT = pattern(r"(?i)vot[ei]|result|cancel|withdraw|abort|passed|failed")
_ASCII_BRACKETS = str.maketrans("\u3010\u3011\uff3b\uff3d", "[][]")
# (was: [VOTE] Pumps)   |   , was Re: [VOTE] Pumps
_FORMER_SUBJECT = pattern(r"(?i)[(\[]\s?was\b|\bwas(?::|\ re:|\ \[)")
# [RESULT]   |   [VOTE RESULT]   |   (CANCELLED)   |   VOTE:   |   Vote on   |   Call for a vote:
_WORD = r"""(?: votes? | voting | results? | closed? | summary | tally | discuss\w{0,3}
    | cancel\w{0,5} | withdrawn? | abort(?:ed)? | failed | rejected
    | passed | accepted | approved | (?:un)?success(?:ful)? )"""
_MARKER = pattern(
    rf"""(?ix)
      \[ (?= [^\[\]]{{0,30}}? \b {_WORD} \b ) [^\[\]]{{1,40}}+ \]
    | [({{] {_WORD} [)}}]
    | (?<= (?: \A | [\]:] ) \s? ) (?:
        (?: call\ for\ (?:a\ )? | please\ )? {_WORD} (?: \ {_WORD} )? \s? (?: : | -\  )
      | (?: call\ for\ (?:a\ )? | please\ )? vote\ (?: on | for | to ) \b
      | (?-i: VOTE | RESULTS? | CANCELL?ED ) \b )
    | (?<= [\d):-] \s ) (?-i: PASSED | FAILED | CANCELL?ED ) \Z
    """
)
_OUTCOMES: dict[Outcome, tuple[str, ...]] = {
    "cancelled": ("cancel", "withdraw", "abort"),
    "failed": ("failed", "rejected", "unsuccess", "not passed", "not approved", "not success"),
    "passed": ("passed", "accepted", "approved", "success"),
}
_CLOSING = ("result", "close", "summary", "tally")
# RC2   |   rc-2   |   release candidate #2   |   (take 2)
_CANDIDATE = pattern(
    r"(?<![a-z])(?:rc|(?:release\ )?candidate|take|round|attempt)[\s#.-]{0,3}+0*(\d{1,3})\b"
)
# [dev@tide]   |   [EXTERNAL]   |   (new thread)
_IGNORED_TAG = pattern(r"[\[(](?:[\w.-]++@[\w.-]++|ext(?:ernal)?|new\ thread)[\])]")
# tide   |   1.2.0   |   rc2; and "12" of "TIP-12"
_TOKEN = pattern(r"\d++(?:\.\d++)*+|rc\d++|[^\W\d_]++")
_STOP_WORD = pattern(
    r"""(?x) an? | the | of | for | on | to | as | from | and | is | has | re | aw | sv | fwd? | v
    | apache | releas(?:es?|ing) | version | incubating | prepared | vot(?:e|ing) | results?
    | passe[sd]"""
)


class VoteSubject(NamedTuple):
    """A subject that names a vote or its end."""

    title: str
    """The subject without markers such as `[VOTE]`."""
    names_vote: bool
    """False for a bare `[RESULT]` or `[CANCELLED]`, which may be about anything."""
    is_reply: bool
    """Whether `Re:` precedes the markers, unlike in `[VOTE] Re: Pumps`."""
    is_result: bool
    outcome: Outcome | None


def parse_vote_subject(subject: str) -> VoteSubject | None:
    """Return the parsed `subject`, or `None` for a non-vote, a forward or a vote's discussion."""
    return _parse_subject(subject[:500])


@lru_cache(maxsize=256)  # the mails of a thread, and several facts of a mail, share a subject
def _parse_subject(subject: str) -> VoteSubject | None:
    subject = _normalize_brackets(subject)
    if not _HINT.search(subject):
        return None
    former = _FORMER_SUBJECT.search(subject)
    current = subject[: former.start()].rstrip() if former else subject
    matches = list(_MARKER.finditer(current))
    markers = " ".join(match[0] for match in matches).lower()
    outcome = next((name for name, words in _OUTCOMES.items() if _has_any(markers, words)), None)
    is_result = outcome is not None or _has_any(markers, _CLOSING)
    if "discuss" in markers or not (is_result or "vot" in markers):
        return None
    title = _MARKER.sub(" ", without_reply_marks(current)).strip()
    if former and is_result and not any(map(str.isalnum, title)):  # [RESULT] (was: [VOTE] Pumps)
        title, markers = _MARKER.sub(" ", subject[former.end() :]), subject.lower()
    before = [kind for kind, _ in read_prefixes(current[: matches[0].start() + 1]) if kind != "tag"]
    if before[:1] == ["forward"]:
        return None
    return VoteSubject(" ".join(title.split()), "vot" in markers, bool(before), is_result, outcome)


def extract_title(subject: str) -> str:
    """Return `subject` without `Re:`, markers such as `[DISCUSS]` and its former subject."""
    current = _FORMER_SUBJECT.split(_normalize_brackets(subject[:500]), 1)[0]
    return " ".join(_MARKER.sub(" ", without_reply_marks(current)).split())


@lru_cache(maxsize=256)
def extract_topic(title: str) -> str:
    """Return the significant words of `title`, sorted, so that rewording has little effect."""
    words = _TOKEN.findall(_CANDIDATE.sub(r" rc\1 ", _IGNORED_TAG.sub("", title.casefold())))
    return " ".join(sorted({word for word in words if not _STOP_WORD.fullmatch(word)}))


def _normalize_brackets(subject: str) -> str:
    return subject if subject.isascii() else subject.translate(_ASCII_BRACKETS)


def _has_any(text: str, words: tuple[str, ...]) -> bool:
    return any(word in text for word in words)


# The following patterns match lower-case text.
# second attempt   |   (2nd try)   |   try #2   |   (restarted)   |   a final "#2"; a bare RC
_RETRY = pattern(
    r"""(?x) \b (?: first | second | third | fourth | fifth | \d (?: st | nd | rd | th ) | new )
        \ (?: attempt | try | round | take | call | vote | rc | (?: release\ )? candidate ) \b
    | \b (?: try \ \#? \d | (?: take | round | attempt ) \ (?: two | three | four | ii++ ) ) \b
    | \b (?: redux | again | re-?(?: vote | spin | roll | start | do | try ) (?: e?d )? | updated
           | revised | corrected ) \b
    | (?<! (?: rc | candidate | take | round | attempt ) \ ? ) \# \d (?= \)? \Z )"""
)
_CANDIDATE_WORD = pattern(r"rc(\d*+)|candidate")
# Release plan for 2.0   |   release manager
_ABOUT_RELEASES = pattern(
    r"""(?x) \b releas(?:es?|ing) \ (?:
        plan | process | polic | schedule | manager | cadence | cycle | branch | date | model
      | guide | procedure | criteri | strateg | number | naming | version(?:ing|\ scheme) | votes
      | notes \b (?! .{0,30} \d\.\d ) | every | more | less | monthly | quarterly
    ) (?! ar )"""
)
# Release Tide   |   [tide] Approve the release of Tide
_RELEASING = pattern(
    r"""(?x)
    (?: [^\w\[]*+ (?: \[ [^\[\]]*+ \] | (?: apache | approve | the ) \b | [a-z]++ : ) ){0,5}
    \W*+ (?: release | releasing | publish (?= .* \d\.\d ) ) \b"""
)
_CANDIDATE_KEYWORD = pattern(r"(?<![a-z])rc(?![a-z])|\brelease\ candidate")
CHANGE_VERBS = """accept | adopt | add | allow | ban | bump | chang | creat | cut | deprecat
    | disabl | drop | dropp | enabl | freez | keep | mak | merg | migrat | mov | rais | remov
    | renam | requir | retir | revert | set | skip | stop | support | switch | updat | upgrad | us
    | backport | includ | target | postpon | delay | maintain | discontinu | sunset | branch"""
"""The stems of the verbs that propose a change, for a verbose pattern."""
PROPOSAL_SERIES = r"(?! g?zip | skip | ship ) \w{1,3}[ie]p"
"""The name of a series of numbered proposals, such as `KIP` or `CEP`, for a verbose pattern."""
# A proposal, a person, or a change to the code or the project
_NON_RELEASE = pattern(
    rf"""(?x) \b (?:
        graduat\w*+ | committers? | i?p?pmc | chair | propos\w*+ | incubation | attic | tlp
      | {PROPOSAL_SERIES} [-\ ] \d++ (?! \.\d ) | spip | eol | end\ of\ \w++
      | (?: {CHANGE_VERBS} ) (?: e | ing )?
      | minimum | baseline | default | roadmap | plan | dependency\ on | to | in | into | with
    ) \b"""
)
# Tide 1.2.0   |   Tide 2.0 beta2 as GA   |   Tide Pump release; not "Java 17 for Tide 2.0"
_NAMES_RELEASE = pattern(
    r"""(?x) \b release \b
    | \A (?! .*? \b (?: for | as | on ) \b .*? \d\.\d | \W*+ (?: java | jdk ) \b )
      .*? \d\.\d++ (?: \.\d++ )*+
      (?: \W*+ (?: incubating | alpha | beta | preview | milestone | m | as | ga | stable | final
                 | lts | take | round | attempt | and | \d++ ) )*+ \W*+ \Z"""
)


class VoteSeriesKey(NamedTuple):
    """The words that successive votes on one proposal share, and one vote's candidate number."""

    words: frozenset[str]
    candidate: int | None


def parse_series_key(title: str) -> VoteSeriesKey:
    """Return the significant words of `title`, with the attempt counters separated out."""
    words = extract_topic(_RETRY.sub(" ", title.lower())).split()
    matches = {word: _CANDIDATE_WORD.fullmatch(word) for word in words}
    numbers = (int(match[1]) for match in matches.values() if match and match[1])
    significant_words = frozenset(word for word in words if not matches[word])
    return VoteSeriesKey(significant_words, max(numbers, default=None))


def is_release_vote(title: str) -> bool:
    """Return whether `title` puts a release to the vote, with or without a version."""
    title = _RETRY.sub(" ", lower := title.lower())
    names_release = (
        _RELEASING.match(title)
        or _CANDIDATE_KEYWORD.search(lower)
        or (_NAMES_RELEASE.search(title) and not _NON_RELEASE.search(title))
    )
    return bool(names_release) and not _ABOUT_RELEASES.search(title)
