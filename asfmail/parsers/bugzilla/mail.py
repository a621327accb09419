"""Telling a Bugzilla mail, and making its record."""

from asfmail.decoding.decoded import DecodedMail, Head, Rendering
from asfmail.parsers.bugzilla.body import (
    Body,
    first_actor,
    joined_changes,
    take_comment,
    take_fields,
    take_summary_line,
    take_tables,
)
from asfmail.parsers.bugzilla.tables import Wrapping
from asfmail.parsers.common.accounts import person_behind
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.parsers.common.spaces import plain_subject, with_plain_spaces
from asfmail.parsers.common.truncation import has_open_end, is_truncated
from asfmail.records import BugzillaNotification
from asfmail.utils.patterns import pattern
from asfmail.utils.trailers import strip_trailers

# [Bug 123] New: It fails   |   DO NOT REPLY [Bug 123] New:  -    It fails
_SUBJECT = pattern(
    r"""(?x) (?: \[ [^\]\s]++ \] \s++ )? (?: DO\ NOT\ REPLY \s++ )?
    \[Bug\ (?P<id> \d{1,12} ) \] (?P<rest> .* )
    """
)
_DASH = pattern(r"\s++[-\u2013](?:\s|\Z)")

# DO NOT REPLY TO THIS EMAIL, BUT PLEASE POST YOUR BUG ... INSERTED IN THE BUG DATABASE.
#
# https://bz.apache.org/bugzilla/show_bug.cgi?id=123
#
# The banner ran until 2008. A line break in a summary could push some headers in front of it.
_BANNER = pattern(r"(?:[\w-]{1,80}+:\s(?s:.{0,1000}?\n))?DO\sNOT\sREPLY\sTO\sTHIS\sEMAIL")
_OPENING = pattern(
    rf"""(?x) (?: (?> {_BANNER.pattern} ) (?s:.){{0,400}}? DATABASE\. \s++ )?
    (?P<url> https?:// \S{{1,200}}? /show_bug\.cgi\?id= (?P<id> \d{{1,12}} ) ) (?=\s)
    """
)

# --                                                 --
# You are receiving this mail because:               Configure bugmail: https://...
_FOOTER = pattern(
    r"""(?rx) (?<!\S) --\s{1,3} (?: Configure\sbugmail: | You\sare\sreceiving\sthis\smail )
    (?s:.){0,1000}?
    """
)
# Bugzilla 5 lists the bugs that a change names, between the last comment and the footer.
#
# Referenced Bugs:
#
# https://bz.apache.org/bugzilla/show_bug.cgi?id=3
# [Bug 3] A summary, which may wrap
_REFERENCES = pattern(
    r"""(?x) Referenced \s++ Bugs: \s++
    https?:// \S{1,200}? /show_bug\.cgi\?id= (?P<id> \d{1,12} ) \s++ \[Bug \s++ (?P=id) \]
    """
)
_CUT_REFERENCES = pattern(r"Referenced\s++Bugs:\s*+(?:h\S*+\s*+(?:\[[Bug\s]*+\d*+)?)?\Z")
_REFERENCES_HEADING = pattern(r"(?r)(?<!\S)Referenced\s++Bugs:")
# A blank line inside what seems to be that list shows that a comment quotes one.
_PARAGRAPH = pattern(r"\n[ \t]*+\n[ \t]*+(?!https?://|-)\S")


def _claim(head: Head) -> Claim:
    if head.subject is not None and not _SUBJECT.match(plain_subject(head.subject)):
        return Claim.NO
    if head.fields.get("x-bugzilla-type", "").strip() in ("new", "changed", "dep_changed"):
        return Claim.SURE
    sender = head.fields.get("from", "").lower() + head.address
    could_be = "@" not in head.address or "bugzilla" in sender or "...@" in head.address
    return Claim.MAYBE if could_be else Claim.NO


def _parse(decoded: DecodedMail) -> BugzillaNotification | None:
    is_sure = _claim(decoded.head) is Claim.SURE
    subject = _SUBJECT.match(plain_subject(decoded.head.subject or ""))
    title = subject["rest"] if subject else ""
    body = _without_footer(decoded)
    opening = _OPENING.match(body.text)
    if opening:
        body.text = body.text[opening.end() :]
    elif not (is_sure or (subject and body.has_banner and body.rendering.truncated)):
        return None

    summary_line = take_summary_line(body, title) if body.has_banner else None
    has_fields = take_fields(body)
    has_tables = not has_fields and take_tables(body)
    comment = take_comment(body, is_description=has_fields)
    is_marked = body.has_banner or body.has_footer or (subject and is_truncated(decoded))
    if not (has_fields or has_tables or comment or is_sure or is_marked):
        return None

    is_new = has_fields or (title.lstrip().startswith("New:") and not (has_tables or comment))
    summary = _subject_summary(title, is_new, body.has_banner) or summary_line
    changes = joined_changes(body, summary)
    changed = {change.field: change.new for change in changes}
    actor = changed.get("reporter") if is_new else first_actor(body)
    actor = actor or decoded.head.fields.get("x-bugzilla-who", "").strip() or None
    identified = opening or subject
    return BugzillaNotification(
        mail=decoded.mail,
        actor=actor,
        person=None if "...@" in (actor or "") else person_behind(actor),
        truncated=decoded.rendering.truncated or body.rendering.truncated,
        warnings=(*decoded.warnings, *body.warnings),
        bug_id=int(identified["id"]) if identified else None,
        event="created" if is_new else "updated",
        summary=summary or changed.get("summary"),
        url=opening["url"] if opening else None,
        changes=changes,
        comment=comment,
    )


def _without_footer(decoded: DecodedMail) -> Body:
    text = strip_trailers(decoded.mail.body).lstrip()
    footer = _FOOTER.match(text)
    has_banner = bool(_BANNER.match(text))
    # Mail without the banner always has a footer.
    truncated = not footer and (is_truncated(decoded) or (has_open_end(decoded) and not has_banner))
    text = text[: footer.start()] if footer else text if truncated else text + "\n"
    rendering = decoded.rendering.but(truncated=truncated)
    return Body(
        text[: _references_start(text, rendering)],
        Wrapping.of(has_banner=has_banner, footer=footer[0] if footer else ""),
        has_banner=has_banner,
        has_footer=bool(footer),
        rendering=rendering,
    )


def _references_start(text: str, rendering: Rendering) -> int | None:
    """Where the list of referenced bugs starts, if the text ends with one."""
    heading = _REFERENCES_HEADING.search(text)
    if not heading:
        return None
    at = heading.start()
    if not (rendering.flattened or text.endswith("\n\n", 0, at)):
        return None
    if first := _REFERENCES.match(text, at):
        return None if _PARAGRAPH.search(text, first.end()) else at
    return at if rendering.truncated and _CUT_REFERENCES.match(text, at) else None


def _subject_summary(rest: str, is_new: bool, has_banner: bool) -> str | None:
    rest = rest.lstrip().removeprefix("New:") if is_new else rest
    dash = _DASH.match(rest) if has_banner or rest.startswith("  -") else None
    return rest[dash.end() if dash else 0 :].strip() or None


PARSER = Parser(
    kind="bugzilla",
    claim=_claim,
    parse=with_plain_spaces(_parse),
    page_subject=r"(?:DO NOT REPLY )?\[Bug \d{1,12}\] ",
    page_opening=(
        r"(?:DO\sNOT\sREPLY\sTO\sTHIS\sEMAIL,\sBUT\sPLEASE\sPOST\sYOUR\sBUG\S?\s{1,9}RELATED"
        r"|(?<!DATABASE\.\s{1,9})https?://\S{1,100}/show_bug\.cgi\?id=\d{1,12}\s{1,30}"
        r"(?:Bug\s(?:ID:|#:|\d{1,12}\sdepends)|Summary:|Priority:|-{3,7}\sComment\s#"
        r"|[^\n]{1,200}?\schanged:\s{1,30}What))"
    ),
)
