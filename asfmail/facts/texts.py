"""Extraction of the text that a person wrote, and detection of truncation and list commands."""

from collections.abc import Iterable, Iterator

from regex import Match, Pattern

from asfmail.parsers.common.accounts import is_machine
from asfmail.parsers.other import own_words
from asfmail.records import (
    BugzillaNotification,
    Commit,
    GitHubActivity,
    JiraNotification,
    Notification,
    ReviewNotification,
)
from asfmail.utils.patterns import pattern

# A comment that was sent to GitHub by mail has the notification that it answers under it.
# On 4 March, Bo Ek <notifications@github.com> wrote:   |   ... Bo Ek ***@***.***> wrote:
_MAIL_REPLY_MARKERS = ("notifications@github.com", "***@***.***>")
# A template's instructions, which GitHub does not show:   <!-- Describe your change. -->
# Fenced code is matched too, so that the comments in it can be kept.
_CODE_OR_HIDDEN = pattern(
    r"""(?msx) (?P<code> (?P<fence> ``` | ~~~ ) .*? (?: (?P=fence) | \Z ) )
    | ^ \ {0,3}+ <!-- .*? (?: --> [ \t]*+ \n?+ | \Z )"""
)
# Text that Bugzilla generates at the start or the end of a comment:
# Created an attachment (id=12)   |   Created attachment 12   |   (From update of attachment 12)
#   --> https://bz.example.org/attachment.cgi?id=12
# *** Bug 34 has been marked as a duplicate of this bug. ***
_BUGZILLA_REMARK = pattern(
    r"""(?x)
      \A (?: Created\ an\ attachment\ \(id=\d++\) | Created\ attachment\ \d++
           | \(From\ update\ of\ attachment\ \d++\) | Comment\ on\ attachment\ \d++ )
      \ *+ (?: \n | \Z ) (?: \ *+ -->\ .*+ )?+
    | \*\*\*\ (?: Bug\ \d++\ has\ been\ marked\ as\ a\ duplicate\ of\ this\ bug\.
                | This\ bug\ has\ been\ marked\ as\ a\ duplicate\ of\ (?:bug\ )?+ \d++ )
      \ \*\*\* \Z"""
)
_WITH_COMMIT_MESSAGE = ("opened", "merged")
"""The Gerrit actions whose text is the author's even if the actor is a bot."""
_ELLIPSIS = " \n.…"


def extract_text(record: Notification) -> str | None:
    """Return the person's texts, joined by blank lines, or `None` if `record` has none."""
    texts = [text for text in _iter_texts(record) if text is not None]
    return "\n\n".join(filter(None, texts)) if texts else None


def _iter_texts(record: Notification) -> Iterable[str | None]:
    if record.kind == "other" and not record.notice:
        # Records that an earlier release stored have no text.
        return [own_words(record.mail.body) if record.text is None else record.text]
    if record.kind == "commit":
        return _get_commit_messages(record.commits)
    if record.kind == "review":
        return _iter_review_texts(record)
    if (record.kind == "github" or record.kind == "jira") and record.github:
        return _iter_github_texts(record.github)
    if record.kind == "jira" and record.commit:
        return _get_commit_messages([record.commit])
    if record.kind == "jira" or record.kind == "bugzilla":
        return _iter_tracker_texts(record)
    return ()


def _get_commit_messages(commits: Iterable[Commit]) -> Iterable[str | None]:
    """Return the distinct messages by people. A push can report a commit on several branches."""
    return dict.fromkeys(commit.message for commit in commits if not is_machine(commit.author))


def _iter_review_texts(record: ReviewNotification) -> Iterator[str | None]:
    review = record.review
    is_by_author = review.system == "gerrit" and review.action in _WITH_COMMIT_MESSAGE
    if is_by_author or not is_machine(record.actor):
        yield review.body
        yield from (comment.body for comment in review.review_comments)


def _iter_github_texts(activity: GitHubActivity) -> Iterator[str | None]:
    if not is_machine(activity.user):
        for text in (activity.body, *(comment.body for comment in activity.review_comments)):
            yield text and _strip_generated_text(text)


def _strip_generated_text(text: str) -> str:
    """Return a GitHub text without the additions of a mail client or a template."""
    if any(map(text.__contains__, _MAIL_REPLY_MARKERS)):
        text = own_words(text, html=False)
    if "<!--" in text:
        text = _CODE_OR_HIDDEN.sub(lambda match: match["code"] or "", text).strip()
    return text


def _iter_tracker_texts(record: JiraNotification | BugzillaNotification) -> Iterator[str | None]:
    """Yield the texts. All JIRA mail repeats the description, so it must be new or changed."""
    if is_machine(record.actor) or record.person not in (None, record.actor):
        return
    if record.kind == "jira" and record.event == "created" and record.issue:
        yield record.issue.description
    else:
        yield from (change.new for change in record.changes if change.field == "description")
    if record.comment:
        body = record.comment.body
        yield _BUGZILLA_REMARK.sub("", body).strip() if body and record.kind == "bugzilla" else body
    if record.kind == "jira" and record.worklog:
        yield record.worklog.description


def may_be_truncated(record: Notification, text: str | None) -> bool:
    """Return whether `record` is truncated and its body does not continue after `text`."""
    if not record.truncated:
        return False
    word, body = _get_last_word(text), record.mail.body
    return word not in body or body.rstrip(_ELLIPSIS).endswith(word)


def may_truncate_title(record: Notification, title: str | None) -> bool:
    """Return whether `title` may be truncated. Old GitHub mail has it only in a short subject."""
    subject = record.mail.subject or ""
    if record.truncated and record.kind == "github" and subject.endswith("..."):
        return subject.rstrip(_ELLIPSIS).endswith(_get_last_word(title))
    return may_be_truncated(record, title)


def iter_complete_matches(
    regex: Pattern[str], text: str, is_truncated: bool
) -> Iterator[Match[str]]:
    """Yield the matches, except one that ends a truncated text: OTTER-12 may be OTTER-123."""
    end = len(text.rstrip(_ELLIPSIS)) if is_truncated else None
    return (match for match in regex.finditer(text) if match.end() != end)


def _get_last_word(text: str | None) -> str:
    return "".join((text or "").rstrip(_ELLIPSIS).rsplit(maxsplit=1)[-1:])


# Hi,   |   Dear all,   |   Hello team
_GREETING = r"""(?: hi | hello | hey | dear )
    (?: \ (?: all | team | there | everyone | folks | admins? | moderators? | sirs? ) )? \b"""
# please   |   could you   |   I would like to   |   send this email to
_LEAD = rf"""{_GREETING} | please | pl[sz] | kindly | request (?: \ (?: to | for ) )?
    | (?: can | could | would ) \ (?: you | someone | somebody )
    | (?: i \ )? (?: want | wish | need | would\ like ) \ to | i['\u2019]d\ like\ to
    | send\ (?: this | an? ) \ e?-?mail\ to"""
# Other things have subscriptions too, and other lists have members, so these need a mailing list.
# add me to the mailing list   |   how do I unsubscribe from this list
_LIST_LOOKAHEAD = r"""(?= [^\n]{0,80}? \b (?: mail(?:ing)? | dev | developers? | users? )
    [\ -]? (?: lists? | community ) \b )"""
_COMMAND = rf"""(?: un-? )? su[bs]{{1,3}}cri?be | unsub | remove\ me | take\ me\ off
    | (?: add\ me | join (?! .*community ) | (?: un )? subscription (?: \ request )?
        | remove\ my\ (?: e?-?mail | address ) (?: \ (?: address | id ) )?
        | how\ (?: to | (?: do | can ) \ i ) \ (?: un )? subscribe
      ) {_LIST_LOOKAHEAD}"""
# unsubscribe   |   Please unsubscribe me from this list. Thanks!   |   subscribe dev list for Tide
_REQUEST = pattern(
    rf"""(?ix) (?: \[ [^\]]*+ \] \s*+ )*+ \W*+
    (?: (?: {_LEAD} ) \W++ ){{0,4}} (?: {_COMMAND} )
    (?: \W++ (?: [\w.+-]++ @ [\w.-]++ | me | please | now | immediately | asap | too | as\ well
               | (?: to | from | of | for | the | your | my ) (?= \W++ \w )
               | all | this | these | e?-?mails? | address | mailing | (?: mail(?:ing)? )? lists?
               | dev | developers? | users? | community | apache | request
               | thanks | thank\ you | regards ) \b ){{0,14}}
    \W*+"""
)
_GREETING_LINE = pattern(rf"(?ix) \A {_GREETING} [,.!:\ ]*+ \n \s*+")
_HINT = pattern(r"(?i)su[bs]{1,3}cr|unsub|remove m|take me|add me|join")
_MAX_COMMAND_LENGTH = 200


def is_list_command(record: Notification) -> bool:
    """Return whether the subject or the first line is a subscribe or unsubscribe request.

    Both must match if the text is long, as it is with a legal notice.
    """
    if record.kind != "other" or not record.person:
        return False
    text = record.text or ""
    line = _GREETING_LINE.sub("", text[: 2 * _MAX_COMMAND_LENGTH].strip()).partition("\n")[0]
    parts = record.mail.subject or "", line
    requests = (_is_request(part, record.mail.list_address) for part in parts)
    return all(requests) if len(text) > _MAX_COMMAND_LENGTH else any(requests)


def _is_request(line: str, list_address: str | None) -> bool:
    """Return whether `line` is a request. The project in `list_address` counts as "Apache"."""
    if len(line) > _MAX_COMMAND_LENGTH or not _HINT.search(line):
        return False
    project = (list_address or "").partition("@")[2].partition(".")[0]
    words = ("apache" if word.strip(".,!") == project else word for word in line.lower().split())
    return bool(_REQUEST.fullmatch(" ".join(words)))
