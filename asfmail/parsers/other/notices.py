"""Machine mail that is known, and reports no event."""

import functools
from typing import NamedTuple

from asfmail.decoding.decoded import DecodedMail
from asfmail.parsers.common.accounts import sender_name
from asfmail.parsers.common.subjects import is_passed_on
from asfmail.utils.patterns import pattern


class Notice(NamedTuple):
    """How to tell one kind of notice."""

    name: str
    subject: str
    """A pattern for the start of the subject, after any tags."""
    phrases: tuple[str, ...] = ()
    """With one of these in its body, the mail is a notice even if it bears a person's name."""


# Each stands under an example of its subject.
NOTICES = (
    # [jira] Subscription: Open pumps
    Notice("jira_subscription", r"Subscription: ", ("Issue Subscription",)),
    # Bug report for Tide [2024/03/03]
    Notice("bugzilla_report", r"Bug report for .{1,80} \[\d{4}/", ("| Bugzilla Bug ID",)),
    # [Bugzilla] Your Bugzilla bug list needs attention.
    Notice("bugzilla_reminder", r"Your Bugzilla bug ?list needs attention"),
    # ASF Board Report for Tide - Initial Reminder for March 2024
    Notice(
        "report_reminder",
        r"ASF Board Report\b|Podling Report Reminder|Incubator PMC/Board report for ",
        ("sent by an automated system", "sent automatically on behalf"),
    ),
    # Tide nightly build failure
    Notice("nightly_build", r"(?:\S++ ){0,3}(?i:nightly build)"),
    # [Tide Wiki] Trivial Update of "Pumps" by AnnLee
    Notice(
        "wiki_change",
        r"(?:Trivial )?Update of \"|New attachment added to page|Updated: \S++\Z",
        ("Dear Wiki user", "Wiki: Apache"),
    ),
    # [GUMP@vmgump]: Project tide (in module tide) failed
    Notice(
        "gump",
        r"Project \S++ \(in module |Module \S++ (?:failed|success)|Build Failure - ",
        ("gump.apache.org", "Apache Gump", "/builds/gump/"),
    ),
    # [continuum] BUILD FAILURE: Tide
    Notice("continuum", r"BUILD (?:FAILURE|ERROR|SUCCESSFUL): ", ("Online report :",)),
    # Nexus: Staging Completed
    Notice("nexus", r"Nexus: "),
    # Still Failing: apache/tide#12 (main - 1a2b3c4)
    Notice("travis", r"[A-Za-z ]{5,14}: [\w.-]++/[\w.-]++#\d", ("Build Update for ",)),
    # New Defects reported by Coverity Scan for Tide
    Notice("coverity", r"New Defects reported by Coverity|Coverity Scan: ", ("scan.coverity.com",)),
    # Cron <tide@host> /usr/bin/sync
    Notice("cron", r"Cron <\S++ "),
    # Apache Tide Slack Digest (2024-03-04)   |   Slack digest for #dev - 2024-03-04
    Notice("chat_digest", r"(?:\S++ ){0,3}(?:Slack|Daily Email) [Dd]igest"),
    # Tide Dependency Check Report (2024-03-04)   |   Tide High Priority Issue Report (12)
    Notice("project_report", r"(?:\S++ ){0,4}(?:Dependency Check|Issue) Report \("),
    # Undeliverable: Pumps
    Notice(
        "bounce",
        r"(?i:undeliver(?:able|ed)|failure notice|returned mail|mail delivery failed"
        r"|delivery (?:status notification|failure))",
        ("This is the qmail-send program", "This is the mail system at", "permanent fatal errors"),
    ),
)

# [dev@tide] [Tide Wiki]   |   [GUMP@vmgump]:
_TAGS = r"(?:\[[^\[\]]{1,60}+\]:?\s*+)*+"
# Automatic reply: Pumps   |   Out of Office AutoReply: Pumps   |   Ann Lee is out of the office.
_AUTO_REPLY = pattern(
    rf"""(?ix) {_TAGS} (?:
        (?: automatic\ reply | auto[-\ ]?(?: reply | response ) | automatische\ antwort
          | out\ of\ (?:the\ )? office (?: \ (?:auto)? reply )? | abwesenheitsnotiz
          | réponse\ automatique | respuesta\ automática | 自动回复 | 自动答复
        ) \s? [:\uff1a]
      | .{{1,80}}? \ is\ out\ of\ the\ office (?: \. | \ \(returning )
    )"""
)
# The first that fits the sender's address names the notice, whatever its subject.
_SENDER = pattern(
    r"""(?x)
      (?P<bounce> mailer-daemon @ )
    | (?P<ezmlm> [^@]+ -help @ (?: [^@]* \. )? apache\.org \Z )
    | (?P<wiki_change> (?: wikidiffs | confluence ) @ (?: [^@]* \. )? apache\.org \Z )
    | (?P<nexus> nexus @ (?: [^@]* \. )? apache\.org \Z )
    | (?P<gump> (?: gump @ (?: [^@]* \. )? | noreply @ gump\. ) apache\.org \Z )
    | (?P<continuum> continuum @ (?: [^@]* \. )? apache\.org \Z )
    | (?P<travis> builds @ travis-ci\. )
    """
)
_EZMLM = "Hi! This is the ezmlm program."
_SUBJECT = pattern(f"{_TAGS}(?:{'|'.join(f'(?P<{n.name}>{n.subject})' for n in NOTICES)})")
_PHRASES = {notice.name: notice.phrases for notice in NOTICES}


def notice_name(decoded: DecodedMail, *, is_machine: bool) -> str | None:
    """The kind of notice that a mail is. `is_machine` says that its sender is no person."""
    mail, fields = decoded.mail, decoded.head.fields
    if name := _sender_notice(decoded.head.address[:320]):
        return name
    if mail.body.startswith(_EZMLM):
        return "ezmlm"
    if "delivery-status" in fields.get("content-type", "") or "x-failed-recipients" in fields:
        return "bounce"
    subject = mail.subject or ""
    is_reply = subject[:3].lower() == "re:"
    found = None if is_reply else _SUBJECT.match(subject)
    name = found.lastgroup if found and not is_passed_on(subject) else None
    if name and (is_machine or any(phrase in mail.body for phrase in _PHRASES[name])):
        return name
    if is_machine and sender_name(decoded.head).endswith("(Confluence)"):
        return "wiki_change"
    is_marked = fields.get("auto-submitted", "").strip().lower().startswith("auto-replied")
    is_marked = is_marked or "x-autoreply" in fields or "x-autorespond" in fields
    return "auto_reply" if is_marked or (not is_reply and _is_auto_reply(subject)) else None


@functools.lru_cache(maxsize=256)
def _sender_notice(address: str) -> str | None:
    return found.lastgroup if (found := _SENDER.match(address)) else None


def _is_auto_reply(subject: str) -> bool:
    return bool(_AUTO_REPLY.match(subject)) and not is_passed_on(subject)
