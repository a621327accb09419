"""The link line and the headline, which read the same however a page broke their lines."""

import functools
from typing import NamedTuple

import regex

from asfmail.parsers.jira.subject import KEY
from asfmail.parsers.jira.text import fold, skip_blank_lines
from asfmail.records import JiraEvent
from asfmail.utils.patterns import pattern

_VERBS: dict[str, JiraEvent] = {
    "created": "created",
    "updated": "updated",
    "commented on": "commented",
    "edited comment on": "comment_edited",
    "deleted comment on": "comment_deleted",
    "reassigned": "assigned",
    "assigned": "assigned",
    "resolved": "resolved",
    "closed": "closed",
    "reopened": "reopened",
    "moved": "moved",
    "deleted": "deleted",
    "logged work on": "work_logged",
    "started": "work_started",
    "stopped": "work_stopped",
}
_VERB = "|".join(verb.replace(" ", r"\s{1,3}+") for verb in _VERBS)
_GAP = r"\s{1,40}+"
# The first lines of a wrapped summary, and the first letter of its last line
_TITLE = r"(?<=(?:\A|\n) {0,9})(?:[^\s>][^\n]{40,99}+\n ?){0,3}?[^\s>]"

# A link line; a headline without one; or, in old Created mail, a summary above its Key row
PAGE_OPENING = (
    rf"\[\s{{0,3}}+https?://[^\s\]]{{1,200}}?/browse/{KEY}[^\]]{{0,400}}+(?:\]\s{{0,40}}+\S|\Z)"
    rf"|(?<=(?:\A|\n|\d\d\d\d |[0-9a-f]{{32}} |[78]bit ) {{0,9}})[^\s>][^\n:>]{{0,80}}?"
    rf" (?:created {KEY}:{_GAP}(?:-++{_GAP})?Summary:|(?:{_VERB}) {KEY}[:.]{_GAP}-{{4}})"
    rf"|{_TITLE}[^\n]{{0,400}}?\s(?<!>\s{{1,40}})Key: {KEY}{_GAP}URL:"
    rf"|{_TITLE}[^\n]{{0,400}}+\n{{1,2}}+-{{1,400}}+{_GAP}Key: {KEY}\s"
)

# [ https://issues.apache.org/jira/browse/ORCHARD-1?page=...&focusedCommentId=17#comment-17 ]
_LINK = pattern(
    rf"""(?x) \s*+ \[ \s*+ (?P<url> https?:// [^\s\]]{{1,200}}? /browse/ (?P<key> {KEY} ) )
    (?= [?\#\s\]] ) (?P<query> [^\]]{{0,400}}+ ) \]?"""
)
_CUT_LINK = pattern(r"\s*+(?:\[\s*+(?:h[^\s\]]*+)?)?\Z")
_COMMENT_ID = pattern(r"(?:focusedCommentId=|#action_|#comment-)([0-9]{1,18}+)(?=\W)")
_WORKLOG_ID = pattern(r"(?:focusedWorklogId=|#worklog-)([0-9]{1,18}+)(?=\W)")

# Ann Lee updated ORCHARD-1:     Ann Lee moved SEED-4 to ORCHARD-1:     Ann Lee resolved ORCHARD-1.
# Ann Lee edited comment on ORCHARD-1 at 1/6/12 12:49 PM:     Work on ORCHARD-1 started by Ann Lee.
# and then a line of dashes. A listing leaves up to three, which a word processor may lengthen.
_DASHES = r"(?: \s*+ [-\u2013\u2014]++ (?= \s | \Z ) )?"
_HEADLINE = pattern(
    rf"""(?sx) \s*+ (?:
        Work \s on \s++ (?P<key> {KEY} ) \s++ (?P<verb> started | stopped ) \s++ by
        (?: \s (?P<name> .{{0,120}}? ) \.? (?= \ {{0,9}}+ \n | \s{{1,9}}+ (?: > | -++ \s ) )
          | [^\n]{{0,120}}+ \Z )?
      | (?: (?P<name> [^\n]{{1,120}}? (?: \n [^\n]{{1,80}}? )?? ) \s{{1,3}}+ )??
        (?P<verb> {_VERB} ) \s{{1,3}}+ (?: {KEY} \s++ to \s++ )? (?P<key> {KEY} )
        (?: \s++ at \s++ [^:]{{1,30}}+ : \d\d (?: \s++ [AP]M )? )? [:.]
    ) {_DASHES}"""
)
# A verb that a later JIRA or a workflow brings:  Ann Lee archived ORCHARD-1:⏎------
_OTHER_HEADLINE = pattern(rf"(?x) \s*+ [^\n]{{1,200}}? \  (?P<key> {KEY} ) [:.] \s*+ -++ (?!\S)")


class Opening(NamedTuple):
    """What the link line and the headline tell, and where they end."""

    end: int
    key: str | None = None
    url: str | None = None
    comment_id: int | None = None
    worklog_id: int | None = None
    event: JiraEvent | None = None
    name: str | None = None
    has_headline: bool = False


_NO_OPENING = Opening(0)
type _Headline = tuple[int, str, JiraEvent, str | None]
"""Where it ends, the key, the event and the name."""


def read_opening(body: str, *, headline_expected: bool = True) -> Opening:
    """The link line and the headline, as far as a body has them.

    Created mail had no headline until 2012, and its summary could be taken for one.
    """
    if "]" not in body and ": " not in body and _CUT_LINK.match(body):
        return Opening(len(body))
    link = _LINK.match(body)
    opening = _from_link(link) if link else _NO_OPENING
    may_have_one = headline_expected or "created" in body[opening.end : opening.end + 400]
    if may_have_one and (found := _usual_headline(body, opening) or _headline(body, opening.end)):
        end, key, event, name = found
        if headline_expected or event == "created":
            return Opening(end, opening.key or key, *opening[2:5], event, name, has_headline=True)
    if link and (other := _OTHER_HEADLINE.match(body, opening.end)):
        return opening._replace(end=other.end(), has_headline=True)
    return opening


def _from_link(link: regex.Match[str]) -> Opening:
    key, url, query = link.group("key", "url", "query")
    query = "".join(query.split()) + ("]" if link[0].endswith("]") else "")
    if "#" not in query and "Id=" not in query:
        return Opening(link.end(), key, url)
    comment = _COMMENT_ID.search(query)
    worklog = _WORKLOG_ID.search(query) if "orklog" in query else None
    ids = (int(comment[1]) if comment else None, int(worklog[1]) if worklog else None)
    return Opening(link.end(), key, url, *ids)


def _headline(text: str, start: int) -> _Headline | None:
    found = _HEADLINE.match(text, start)
    if not found:
        return None
    return found.end(), found["key"], _VERBS[fold(found["verb"])], fold(found["name"] or "") or None


def _usual_headline(body: str, link: Opening) -> _Headline | None:
    """A headline of one line that ends with the link's key, above a line of dashes.

    It gives what `_headline` does, but sooner, since the same people do the same things again.
    """
    start = skip_blank_lines(body, link.end)
    line, dashes, *below = (*body[start : start + 400].split("\n", 2), "")
    words, _, key = line.rpartition(" ")
    is_usual = key[:-1] == link.key and key[-1] in ":." and dashes and not dashes.strip("-")
    if is_usual and len(below) > 1 and (told := _event_and_name(words)):
        return start + len(line) + 1 + len(dashes), key[:-1], *told
    return None


@functools.lru_cache(maxsize=512)
def _event_and_name(words: str) -> tuple[JiraEvent, str | None] | None:
    """The event and the name in a headline's words before the key."""
    line = f"{words} A-1:"
    found = _headline(line, 0)
    return found[2:] if found and found[0] == len(line) else None
