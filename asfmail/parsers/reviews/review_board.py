"""Review Board's mail: a request or its update, a review of it, or a reply to a review."""

from attrs import evolve

from asfmail.decoding.decoded import DecodedMail, Head
from asfmail.parsers.common.accounts import sender_name
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.parsers.common.spaces import with_plain_spaces
from asfmail.parsers.common.subjects import read_prefixes
from asfmail.parsers.reviews.reading import Reading, first_number, group, last_match, one_line
from asfmail.parsers.reviews.review_board_comments import split_reply, split_review
from asfmail.parsers.reviews.review_board_request import Request, read_request
from asfmail.records import Review, ReviewNotification, Score
from asfmail.utils.patterns import pattern

_URL_HEADER = "x-reviewrequest-url"

# Re: Review Request 4711: Grow the cache      |      Review Request: Grow the cache
_SUBJECT = pattern(
    r"(?:Re: |\[[^\]\s]++\] ){0,4}+Review Request(?: (?P<number>\d++))?:(?P<title>.*+)"
)
# Ann Lee via Review Board
_RELAY = pattern(r"(?r)(?:\A| )via (?:Review Board|\S++)")

# -----------------------------------------------------------
# This is an automatically generated e-mail. To reply, visit:
# https://reviews.apache.org/r/4711/#review815
# -----------------------------------------------------------
_REPLY_AT = r"This\sis\san\sautomatically\sgenerated\se-mail\.\s{1,9}+To\sreply,\svisit:"
_BANNER = pattern(
    rf"""(?x) (?<!\S) -{{3,59}}+ \s++ {_REPLY_AT} \s++
    (?P<url> https?://\S{{1,200}}? /r/ (?P<number> \d++ ) /? (?P<review> \#review\d++ )? ) \s++ -*+
    """
)

# On March 4, 2024, 10:02 a.m., Bo Chan wrote:      |      On 2011-03-04 10:02:00, Bo Chan wrote:
_ON = (
    r"On\s++(?:[A-Z][a-z]{2,8}+\.?\s++\d\d?,\s++\d{4},\s++(?:[\d:]{1,5}+\s++[ap]\.m\.|noon|midnight)"
    r"|\d{4}-\d\d-\d\d\s++[\d:.]{8,15}+|None),\s"
)
# On March 4, 2024, 10:02 a.m., Bo Chan wrote:
# > (Updated March 4, 2024, 10:02 a.m.)                    before version 6, the banner is first
_QUOTED_REQUEST = pattern(
    rf"""(?x) (?<!\S) {_ON} (?: (?! wrote: | \sOn\s ) (?s:.) ){{0,200}}+ wrote:
    (?= \s{{1,9}}+ > [\s>]{{1,40}}+
        (?: (?P<banner> -{{3,59}}+ \s++ > \s++ {_REPLY_AT} )
          | \(Updated\s | Review\srequest\sfor\s ) )
    """
)
_QUOTE_MARK = pattern(r"(?<!\S)>(?: |$|(?=\n))")
_REPLY_START = pattern(rf"(?:>\s)?{_ON}")
# - Ann Lee
_SIGNATURE = pattern(r"(?r)(?<!\S)- (?P<name>[^\n]{1,100}?)\s*+")
# Ship it!   |   Fix it, then Ship it!
# The ticked box has up to two blank lines above it, and four from version 6 on. A reviewer who
# only types these words has one more.
_SHIP_IT = pattern(
    r"""(?x) (?: \s{1,3}+ (?: Fix\sit,\sthen\s )? Ship\sit!
      | \n{5} (?: Fix\ it,\ then\ )? Ship\ [Ii]t! )
    (?= \s ) (?! \  [^\n]*+ \n\n )
    """
)


def _claim(head: Head) -> Claim:
    subject = head.subject
    if subject is None or _URL_HEADER in head.fields:
        return Claim.MAYBE
    return Claim.MAYBE if "Review Request" in subject and _SUBJECT.match(subject) else Claim.NO


def _parse(decoded: DecodedMail) -> ReviewNotification | None:
    reading = Reading.of(decoded)
    quote = last_match(_QUOTED_REQUEST, reading.text)
    own = reading.text[: quote.start() if quote else None]
    opening = _BANNER.match(own)
    if opening and not opening["review"]:
        own, quote = reading.text, None
    banner = opening or (last_match(_BANNER, own) if _is_reply(own, reading) else None)
    if not _is_review_boards(reading, has_banner=banner is not None):
        return None

    subject = _SUBJECT.match(decoded.head.subject or "")
    review = Review(system="review_board", action="commented")
    request, signed = Request(), None
    if opening and not opening["review"]:
        request = read_request(own[opening.end() :], reading)
        review, signed = evolve(review, action=request.action, body=request.body), request.signed
    elif opening:
        review, signed = _review(review, own[opening.end() :], reading)
    elif banner or _REPLY_START.match(own):
        said, signed = _unsigned(own[: banner.start() if banner else None], reading)
        body, comments = split_reply(said, reading)
        review = evolve(review, body=body, review_comments=comments)
    else:
        return None
    if quote:
        quoted = reading.text[quote.end() :]
        # Version 6 quotes neither the banner nor the thanks, and ends with an empty quoted line.
        needs_thanks = bool(quote["banner"]) or not quoted.rstrip().endswith(">")
        request = read_request(_QUOTE_MARK.sub("", quoted), reading, needs_thanks=needs_thanks)

    url = banner["url"] if banner else reading.header(_URL_HEADER)
    review = evolve(
        review,
        repository=reading.header("x-reviewrequest-repository") or request.repository,
        number=first_number(group(banner, "number"), group(subject, "number")),
        patch_set=request.revision,
        title=one_line(group(subject, "title")),
        url=url,
    )
    return reading.record(_sender(decoded.head) or one_line(signed), review)


def _is_reply(text: str, reading: Reading) -> bool:
    """Whether it starts as a reply does. A person's mail can have a banner below its own words."""
    return bool(_REPLY_START.match(text) or reading.header(_URL_HEADER))


def _is_review_boards(reading: Reading, *, has_banner: bool) -> bool:
    if reading.header(_URL_HEADER):
        return True
    prefixes = read_prefixes(reading.decoded.head.subject)
    return has_banner and all(kind != "forward" for kind, _ in prefixes)


def _review(review: Review, text: str, reading: Reading) -> tuple[Review, str | None]:
    """The review with its verdict and words, and the name under them."""
    verdict = _SHIP_IT.match(text)
    said, signed = _unsigned(text[verdict.end() if verdict else 0 :], reading)
    body, comments = split_review(said, reading)
    scores = (Score("Ship-It", 1),) if verdict or reading.header("x-reviewboard-shipit") else ()
    return evolve(review, body=body, scores=scores, review_comments=comments), signed


def _unsigned(text: str, reading: Reading) -> tuple[str, str | None]:
    """The text without its signature, and the name in that."""
    is_cut = reading.truncated and reading.text.endswith(text)
    signature = None if is_cut else _SIGNATURE.match(text)
    if not signature:
        reading.missing("the signature")
        return text, None
    return text[: signature.start()], signature["name"]


def _sender(head: Head) -> str | None:
    name = sender_name(head)
    while relay := _RELAY.match(name[:200]):
        name = name[: relay.start()]
    return name.strip("'\"") or None


PARSER = Parser(
    kind="review",
    claim=_claim,
    parse=with_plain_spaces(_parse),
    page_subject=r"(?:Re: )?Review Request(?: \d{1,9})?: ",
    page_opening=(rf"-{{3,59}}+\s{{1,9}}+{_REPLY_AT}|>\s{_ON}[^>]{{1,100}}?\swrote:\s{{1,9}}+>\s>"),
)
