"""Classification of whether a mail expects an answer, by its subject and its unquoted text.

`title` is the subject without prefixes, and `opening` the start of the text on one line, both in
lower case. A word that is also a software term (job, event, test, report) never counts alone.
"""

from collections.abc import Iterable
from functools import lru_cache

from asfmail.facts.releases import ReleaseFact
from asfmail.parsers.common.subjects import read_prefixes, without_prefixes
from asfmail.records import OtherMail
from asfmail.utils.patterns import pattern

_NOTICE_TAGS = frozenset(
    {"ANNOUNCE", "ANNOUNCEMENT", "ANNOUNCING", "RESULT", "RESULTS", "VOTE RESULT", "VOTE RESULTS"}
    | {"CANCEL", "CANCELED", "CANCELLED", "WITHDRAWN", "CLOSED", "PASSED", "NOTICE", "FYI", "CFP"}
    | {"ADVISORY", "SECURITY ADVISORY", "NEWSLETTER"}
)
"""Tags that are sufficient to classify a mail as an announcement."""

_TOPIC_TAGS = frozenset(
    {"SECURITY", "REPORT", "REPORTS", "BOARD REPORT", "SURVEY", "JOBS", "NEWS", "BLOG", "REMINDER"}
    | {"HEADS UP", "HEADS-UP", "HEADSUP", "STATUS", "SUMMARY", "MINUTES", "INFO", "PSA"}
)
"""Tags that also precede a question on the topic."""

_CVE = r"cve-[0-9]{4}-[0-9]"
# Severity: important   |   Versions Affected:
_ADVISORY_FIELD = pattern(r"\b(?:severity|affected versions?|versions? affected|vendor) ?:")
_ADVISORY_SUBJECT = pattern(rf"(?i){_CVE}|\[security\]")

# ANNOUNCE: Tide 1.2   |   Call for Papers: TideCon   |   Test, please ignore
_NOTICE_TITLE = pattern(
    r"""(?x)
      \A (?: announcing \b | (?: ann | announce (?:ment)? | notice ) \ ? [:-] )
    | \b call\ for\ (?: papers? | presentations? | abstracts | speakers | talks | participation
                      | submissions | posters | (?: book\ )? chapters )
      \ ? (?: [:(-] | \Z | for\b | is\b | now\b | open | clos | end | deadline )
    | \b please\ (?: ignore | disregard ) \W*+ \Z
    """
)
# The team is pleased to announce   |   We are hiring   |   I am out of the office until May
_NOTICE_TEXT = pattern(
    r"""(?x) \b (?:
      (?: pleased | happy | proud | excited | delighted | glad | thrilled | pleasure
        | (?: would | ['\u2019]d ) \ like ) \ to\ (?: announce | welcome )
    | (?: team | community | pmc | project | foundation ) \ announces
    | please\ join\ (?: me | us ) \ in\ (?: welcoming | congratulating )
    | has\ (?: invited | asked ) \ .{1,60}? \ to\ (?: become | join ) \ (?: an? | the ) \ p?pmc
    | we (?: \ are | ['\u2019]re ) \ hiring
    | i (?: \ am | ['\u2019]m | \ will\ be ) \ (?: currently\ )? out\ of\ (?: the\ )? office
    | vote\ (?: has\ )? (?: passes | passed ) \ (?: with | as\ follows )
    | (?: registration | call\ for\ \w++ | cfp | applications ) \ (?: for\ .{1,60}? \ )?
      (?: is | are ) \ (?: now\ | officially\ )? open
    | (?: like\ to\ add\ you\ to\ my | join\ my ) \ (?: professional\ )? network
    ) \b"""
)

_TOPICS = (
    # CVE-2024-0001: Apache Tide: Path traversal   |   Security advisory for Tide
    rf"""{_CVE}[0-9]*+ (?= : | \W++ apache \b )
      | security\ (?: advisory | bulletin | announcement | notice )""",
    # Tide 1.2 is out   |   JDK 22 Early Access builds are available
    r"""[a-z]{0,2}+ [0-9]++ (?: -incubating )?
        (?: \ (?: is | are | now | has | been | builds? ) \b ){0,4}+
        \ (?: released | available | (?<= (?: is | now ) \ ) out )
        (?= \W*+ \Z | \ (?: on | at | now | for\ download ) \b )
      | early [\ -] access | general\ availability | rampdown""",
    # Tide Meetup in May   |   Registration is open for TideCon
    r"""meet-?ups? | webinars? | workshops? | conferences? | summit | symposium | hackathon
      | boot\ ?camp | apachecon | community\ over\ code | fosdem | cfp | call\ for\ papers
      | travel\ assistance | save\ the\ date | join\ us | early [\ -] bird | office\ hours
      | registration\ (?: is\ )? (?: now\ )? open | \A (?: updated\ )? invitation""",
    # Job opening: engineer for Tide
    r"""hiring | vacanc (?: y | ies ) | internships? | post-?doc\w*+ | open\ positions?
      | (?: job | career ) \ (?: opening | offer | opportunit | posting | ad\b ) \w*+""",
    # Tide user survey   |   Newsletter for May   |   Board report for May   |   Meeting notes
    r"""survey | questionnaire | newsletter | (?: board | podling | incubator | status ) \ report
      | (?: weekly | monthly | quarterly ) \ (?: update | report | digest | summary | news )
      | (?: meeting | sync | call ) \ (?: notes | minutes | summary | recording )
      | (?: new\ )? blog\ post""",
    # Welcome Ann Lee   |   New committer: Ann Lee
    r"""\A (?: please\ )? welcom (?: e | ing ) (?! [\ -] (?: file | page | screen ) ) | congrat\w++
      | new\ (?: \w++\ ){0,3} (?: committers? | p?pmc\ (?: members? | chair ) )""",
    # Heads up: code freeze   |   Jenkins downtime on Monday   |   Out of office
    r"""\A (?: fyi | psa | heads [\ -]? up | reminder | sorry\ (?: for | about ) )
      | (?: code | feature ) \ freeze
      | (?: scheduled | planned ) \ (?: maintenance | downtime | outage )
      | (?: jenkins | jira | confluence | wiki | buildbot | gitbox | ci ) \ (?: emergency\ )?
        (?: restart | downtime | maintenance | outage )
      | (?: has | have ) \ been\ (?: cut | merged | reverted | branched )
      | out\ of\ (?: the\ )? office | on\ vacation""",
    # test   |   Test mail 2
    r"""\A (?: just\ | this\ is\ )? (?: a\ )? test (?: ing )?
        (?: \ (?: e?-?mail | message | post ) (?= \W*+ \Z | \ (?: with | from | to ) \b )
          | [\ 0-9]*+ (?= \W*+ \Z ) )""",
)
_TOPIC_TITLE = pattern(rf"(?x) \b (?: {'|'.join(_TOPICS)} ) \b")
# FYI, the wiki has moved.   |   Release 1.2 is now available.   |   Please RSVP.
_TOPIC_TEXT = pattern(
    r"""(?x)
      \A .{0,40}? \b (?: fyi | for\ your\ information | heads [\ -]? up | word\ of\ warning
                       | (?: friendly | just\ a | quick ) \ (?: reminder | note )
                       | today\ (?: i | we ) \ merged
                       | this\ is\ (?: just\ )? a\ test (?= \ ? [.,!] | \Z | \ e?-?mail ) ) \b
    | \b (?: (?: is | are ) \ now\ available | rsvp | join\ us\ (?: for | at | on | in )
           | (?: just | wanted ) \ to\ (?: let\ (?: you | everyone ) (?: \ all )? \ know
                                         | point\ out | share ) ) \b
    """
)

_REQUEST_TAGS = frozenset(
    {"VOTE", "DISCUSS", "DISCUSSION", "PROPOSAL", "RFC", "QUESTION", "HELP", "POLL", "REVIEW"}
    | {"LAZY", "LAZY CONSENSUS", "PATCH", "BUG"}
)

# Is there a meetup in May   |   Question about the release   |   Tide 1.2 released?
_QUESTION = pattern(
    r"""(?ix)
      \A (?: how\ (?: to | do | does | can ) | is | are | any (?: one | body )
           | (?: when | where | why | which ) \ (?: is | are | do | does | can | will | to )
           | (?: can | could | should | shall ) \ (?: i | we ) | does | help | questions? ) \b
    | [?\uff1f] [\s!)]*+ \Z
    """
)
# Workshop example fails
_ERROR_TITLE = pattern(
    r"""(?ix) \b (?: fail (?: s | ed | ing | ures? )? | errors? | exception | problems? | trouble
    | not\ work\w*+ | can ['\u2019]? t | cannot | unable | broken | missing | wrong | question
    | propos (?: al | ed ) ) \b"""
)
# I am getting an error   |   It does not work with Java 21.
_ERROR_TEXT = pattern(
    r"""(?x) \b (?:
      (?: does | do | did ) (?: n['\u2019]?t | \ not ) \ work | (?: fails | failed ) \ with
    | (?: i | we ) (?: \ am | \ are | ['\u2019]m | ['\u2019]re | \ were )?
      \ (?: getting | seeing | facing | unable | cannot | can['\u2019]t | get\ (?: an | the ) )
    ) \b"""
)
# A URL's question mark is inside a word, and "Questions?" introduces a contact address.
# Does it affect us?   |   Please advise.   |   Feedback is welcome.
_REQUEST = pattern(
    r"""(?ix)
      \? (?<= [\w)'"] \ ? . ) (?<! (?: \A | [.!\n] ) \s{0,3} (?: any\ )? questions . )
      (?! [\w=&/%>] )
    | \uff1f
    | \b (?: please\ (?: advise | help | review | comment | confirm | explain | clarify )
           | (?: can | could | does | did | has ) \ (?: some | any ) \ ? (?: one | body )
           | any\ (?: help | ideas? | hints? | thoughts | suggestions | objections | advice )
           | (?: would | ['\u2019]d ) \ like\ to\ (?: know | ask | propose ) | wondering
           | (?: want | need ) \ to\ know | (?: need | needs ) \ (?: some\ )? help
           | (?: let\ (?: me | us ) \ know | tell\ me ) \ (?: what | whether | how | when | your )
           | (?: let\ (?: me | us ) \ know | tell\ me ) \ if \ (?! you \b ) \w++
           | any \ ? (?: one | body ) \ (?: interested | know | else )
           | (?: comments | feedback | thoughts ) \ (?: is\ | are\ )? (?: welcome | appreciated )
           | wdyt ) \b
    """
)
_MAX_SUBJECT_LENGTH, _OPENING_LENGTH, _MAX_TEXT_LENGTH = 300, 500, 5000


def expects_answer(record: OtherMail, text: str, releases: Iterable[ReleaseFact]) -> bool:
    """Return `True` unless the mail is recognizably informational.

    The precedence is: a tag, a question in the subject, a phrase such as "pleased to announce". A
    topic, such as a meetup, counts only if `text` has no request. So does a reply's subject.
    """
    subject = (record.mail.subject or "")[:_MAX_SUBJECT_LENGTH]
    tags, title = frozenset(record.tags), without_prefixes(subject).lower()
    text = text[:_MAX_TEXT_LENGTH]
    is_tagged = bool(tags & _NOTICE_TAGS)
    is_reply = "reply" in dict(read_prefixes(subject))
    if is_tagged and not is_reply:
        return False
    if not is_tagged and (tags & _REQUEST_TAGS or _QUESTION.search(title)):
        return True
    opening = "" if is_reply else " ".join(text[:_OPENING_LENGTH].lower().split())
    if _ADVISORY_SUBJECT.search(subject) and _ADVISORY_FIELD.search(opening):  # a security advisory
        return bool(_REQUEST.search(text))
    has_phrase = _has_notice_phrase(title, opening)
    if has_phrase and not is_reply:
        return False
    is_release = any(release.is_announcement for release in releases)
    if is_tagged or has_phrase or is_release or _has_notice_topic(tags, title, opening):
        has_error = _ERROR_TITLE.search(title) or _ERROR_TEXT.search(opening)
        return bool(has_error or _REQUEST.search(text))
    return True


@lru_cache(maxsize=256)  # the replies of a thread have one `title` and an empty `opening`
def _has_notice_phrase(title: str, opening: str) -> bool:
    """Return whether `title` or `opening` has a phrase that only announcements use."""
    return bool(_NOTICE_TITLE.search(title) or _NOTICE_TEXT.search(opening))


@lru_cache(maxsize=256)
def _has_notice_topic(tags: frozenset[str], title: str, opening: str) -> bool:
    """Return whether the mail has a topic that is usually announced."""
    return bool(tags & _TOPIC_TAGS or _TOPIC_TITLE.search(title) or _TOPIC_TEXT.search(opening))
