"""Gerrit's mail: an opening sentence, the change's subject, what was said, and a footer."""

from asfmail.decoding.decoded import DecodedMail, Head
from asfmail.parsers.common.accounts import sender_name
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.parsers.common.spaces import with_plain_spaces
from asfmail.parsers.common.subjects import is_passed_on
from asfmail.parsers.reviews.gerrit_content import Content, read_commit, read_message
from asfmail.parsers.reviews.reading import Reading, first_number, group, last_match, one_line
from asfmail.records import Review, ReviewNotification
from asfmail.records.code import ReviewAction
from asfmail.utils.patterns import pattern

_TYPE_HEADER = "x-gerrit-messagetype"

# By Gerrit's message type: the action, and the words that follow the actor's name or a greeting.
_TYPES: dict[str, tuple[ReviewAction, str]] = {
    "newchange": (
        "opened",
        "has uploaded (?:this|a new) change for review|I.d like you to do a code review",
    ),
    "newpatchset": (
        "updated",
        "has uploaded a new patch set|I.d like you to reexamine a (?:rebased )?change",
    ),
    "comment": ("commented", "has posted comments on this change"),
    "merged": ("merged", "has submitted this change"),
    "abandon": ("closed", "has abandoned this change"),
    "restore": ("reopened", "has restored this change"),
    "revert": ("updated", "has (?:reverted|created a revert of) this change"),
    "deleteVote": ("updated", "has removed a vote (?:on|from) this change"),
    "deleteReviewer": ("updated", "has removed (?s:.{1,300}?) from this change"),
    "setassignee": ("updated", "has assigned a change to you"),
    "addToAttentionSet": (
        "updated",
        "(?:requires the attention of|added themselves to the attention set)",
    ),
    "removeFromAttentionSet": ("updated", "removed (?s:.{1,300}?) from the attention set"),
}
_SHOW_THE_COMMIT = ("newchange", "newpatchset", "merged", "setassignee")
_VERBS = "|".join(f"(?P<{name}>{words})" for name, (_, words) in _TYPES.items())

# [M] Change in tide[master]: Grow the cache   |   [tide-CR](branch-1.2) Grow the cache
_SUBJECT = pattern(
    r"""(?x) (?: \[ [^\]\s]++ \] \s++ ){0,3}?
    (?: Change\ in\ (?P<project> [^\s\[]++ ) \[ [^\]\s]++ \] :
      | \[ (?P<project> [^\]\s]+ ) -CR \] (?: \( [^)\s]++ \) )? ) (?P<title> .*+ )
    """
)
# Ann Lee (Code Review)   |   Ann Lee (Code Review) via reviews
_SENDER = pattern(r"['\"]?(.{1,200}?) \(Code Review\)")

# From Ann Lee <ann@example.org>:                  where the server writes under its own name
#
# Attention is currently required from: Bo Chan.
#
# Ann Lee has posted comments on this change.      or: Hello Bo Chan, I'd like you to ...
_OPENING = pattern(
    r"""(?x) (?: >? From \s (?P<sender> [^<:]{1,200}+ ) (?: < [^<>]{0,320}+ > )? : \s++ )?
    (?: Attention\sis\scurrently\srequired\sfrom: (?: [^\n]{1,2000}+ \n (?= \s*+ \S )
        | (?s: .{1,2000}? ) (?<! \b \w | Anon ) \. \s ) \s*+ )?
    (?: Hello \s (?s: .{1,2000}? ) , \s++ (?: (?= I.d\s ) | (?<= \n ) ) )?
    (?: (?P<actor> [^\n>:]{1,100}? ) \s )??
    """
    + f"(?:{_VERBS})".replace(" ", r"\s++")
)
# ( https://gerrit.example.org/c/tide/+/801?usp=email )
_URL = pattern(r"(?<![^\s<])https?://[^\s<>]++(?=[\s>])")
_NUMBER = pattern(r"(?r)/(\d++)/?(?:\?usp=\w++)?")
_NEW_PATCH_SET = pattern(r"patch\s++set\s++\(#(\d++)\)")

# Change subject: Grow the cache
# ......................................................................
_TITLE = pattern(r"Change\s++subject:")
_DOTS = pattern(r"\s\.{70}+(?!\S)")

# --
# To view, visit https://gerrit.example.org/801
# To unsubscribe, visit https://gerrit.example.org/settings
#
# Gerrit-MessageType: comment
_FOOTER = pattern(r"(?<!\S)(?:--\s++)?To\sview,\svisit\s++(?P<url>\S++)\s++(?=To\sunsub|Gerrit-)")
_FIELD = pattern(r"(?<!\S)Gerrit-(MessageType|Project|Change-Number|PatchSet):\s++(\S++)(?=\s)")


def _claim(head: Head) -> Claim:
    subject = head.subject
    if subject is None or _TYPE_HEADER in head.fields or "(Code Review)" in sender_name(head):
        return Claim.MAYBE
    is_like = ("Change in " in subject or "-CR]" in subject) and _SUBJECT.match(subject)
    return Claim.MAYBE if is_like else Claim.NO


def _parse(decoded: DecodedMail) -> ReviewNotification | None:
    reading = Reading.of(decoded)
    sender = group(_SENDER.match(sender_name(decoded.head)), 1)
    subject = _SUBJECT.match(decoded.head.subject or "")
    opening = _OPENING.match(reading.text)
    if not (opening or sender or reading.header(_TYPE_HEADER)):
        return None
    footer = last_match(_FOOTER, reading.text)
    fields = dict(_FIELD.findall(reading.text, footer.end())) if footer else {}
    lead, title, said = _split(reading.text[: footer.start() if footer else None])

    # Gerrit also writes about accounts and keys, and people paste and forward its mail.
    is_signed = reading.header(_TYPE_HEADER) and (subject or reading.header("x-gerrit-change-id"))
    is_laid_out = opening and (title is not None or (subject and reading.truncated))
    is_passed = is_passed_on(decoded.head.subject) and not sender
    if not (is_signed or (sender and fields) or (is_laid_out and not is_passed)):
        return None

    def field(name: str) -> str | None:
        return fields.get(name) or reading.header(f"x-gerrit-{name.lower()}")

    if not footer:
        reading.missing("the footer")
    kind = field("MessageType") or (opening.lastgroup if opening else None)
    if title is None:  # as in the notice of a failed merge
        content = Content(body=(lead.strip() or None) if footer else None)
    else:
        content = (read_commit if kind in _SHOW_THE_COMMIT else read_message)(said, reading)
    url = group(footer, "url") or group(_URL.search(f"{field('ChangeURL')} {lead}"), 0)
    project = group(subject, "project")
    review = Review(
        system="gerrit",
        action=_TYPES[kind][0] if kind in _TYPES else "updated",
        # A subject may shorten `tools/tide` to `...tide`.
        repository=field("Project") or (None if str(project).startswith("...") else project),
        number=first_number(field("Change-Number"), group(_NUMBER.match(url or ""), 1)),
        patch_set=first_number(
            field("PatchSet"), content.patch_set, group(_NEW_PATCH_SET.search(lead), 1)
        ),
        title=one_line(title or group(subject, "title")),
        url=url,
        body=content.body,
        scores=content.scores,
        review_comments=content.comments,
    )
    actor = sender or group(opening, "sender") or group(opening, "actor")
    return reading.record(one_line(actor), review)


def _split(text: str) -> tuple[str, str | None, str]:
    """What stands before the change's subject, that subject, and what follows its rule of dots."""
    label = _TITLE.search(text)
    dots = _DOTS.search(text, label.end()) if label else None
    if not label or not dots:
        return text[: label.start() if label else None], None, ""
    return text[: label.start()], text[label.end() : dots.start()], text[dots.end() :]


PARSER = Parser(
    kind="review",
    claim=_claim,
    parse=with_plain_spaces(_parse),
    page_subject=r"Change in [^\s\[]{1,100}+\[[^\]\s]{1,100}+\]: |\[[\w./-]{1,100}-CR\][ (]",
    # A name has no mark at its start, so it counts only at the start of a line.
    page_opening=(
        r"(?m:^)(?:>?From\s[^<:\n]{1,100}+(?:<[^<>\n]{0,100}+>)?:\s{1,9}+)?"
        r"(?:Attention\sis\scurrently\srequired\sfrom:\s[^\n]{1,300}?\.\s{1,9}+\S"
        r"|Hello\s[^:]{1,400}?,\s{1,9}+I.d\slike\syou\sto\s(?:do\sa\scode\sreview|reexamine\sa)"
        r"|(?:[^\s:>]{1,60}+\ ){1,5}?has\s(?:posted\scomments|uploaded|submitted|abandoned|restored"
        r"|reverted|created\sa\srevert|removed)\s(?s:.){1,300}?Change\ssubject:)"
    ),
)
