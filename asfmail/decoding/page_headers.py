"""Headers as archive pages show them."""

from datetime import UTC, datetime
from email.utils import format_datetime

from asfmail.decoding.headers import MAX_HEADER
from asfmail.utils.patterns import pattern

type Headers = list[tuple[str, str]]

# A raw message on one line:  Return-Path: Received: from a by b; ... Subject: x archived-at: ...
_NAME = r"""(?: Return-Path | Delivered-To | Received (?: -SPF )? | Mailing-List | Precedence
    | Reply-To | Date | From | To | Cc | Message-I[Dd] | In-Reply-To | References | Subject | Sender
    | MIME-Version | Mime-Version | Auto-Submitted | User-Agent | [Aa]rchived-[Aa]t
    | Authentication-Results | DKIM-Signature | (?: X | List | Content ) - [\w-]{1,60}+ )"""
_FIRST_HEADER = pattern(rf"(?x) \s*+ (?: From\ \S++ [\w\s:]{{20,40}}?\s )? (?= {_NAME} :\s )")
_INLINE_HEADER = pattern(rf"(?x) (?<!\S) (?P<name> {_NAME} ) : (?!\S)")
# Inside a subject, "To:" and "From:" are words. These names are not.
_AFTER_SUBJECT = pattern(
    r"""(?x) [\w-]++-[\w-]++: | [\w-]*-[\w-]*: | Date:\s++(?:\w{3},\s++)?\d\d?\s\w{3}\s\d{4}\s
    | To:\s[^:@]{0,80}+@ | References: | From:\s(?:"|[^:@]{0,80}+@)"""
)
# The last header has no end mark, so its value is known by its form.
_LAST_VALUE = pattern(
    r"""(?x) \s*+ (?:
        \w{3},\s++\d\d?\s\w{3}\s\d{4}\s[\d:]{8}\s[-+]\d{4} (?: \s\(\w{3,4}\) )?
      | text/\w++; \s*+ charset=\S++ | Checked\sby\sClamAV\son\sapache\.org | \S*+ )"""
)

# mod_mbox's table:  From "Ann Lee (JIRA)" <j...@apache.org>⏎Subject ...⏎Date Mon, 23 Jan ...
_TABLE = pattern(
    r"""(?mx) ^ From:?[ \t]++ (?P<from> [^\n]++ ) \n++
    Subject:?[ \t]++ (?P<subject> [^\n]++ ) \n++
    Date:?[ \t]++ (?P<date> [^\n]{10,60}+ ) $"""
)
# Pony Mail, above the first subject:  Posted to dev@x.org by A <a@x> on 2024/01/31 10:00:00 UTC
# and below each later one:            Posted by A <a@x>.
POSTED_TO = pattern(
    r"""(?x) Posted\ to\ (?P<list> \S++ ) \ by\ (?P<from> [^\n]{1,300}? )
    \ on\ (?P<date> \d{4}/\d\d/\d\d\ \d\d:\d\d:\d\d ) \ UTC"""
)
POSTED_BY = pattern(r"Posted by (?P<from>[^\n]{1,300}?)\.[ \t]*+(?:\n|\Z)")
# mail-archive.com, below a subject:  Ann Lee (JIRA) Wed, 31 Jan 2024 10:00:00 -0800
BYLINE = pattern(
    r"""(?x) (?P<from> [^\n]{1,100}? ) \s{1,4}+
    (?P<date> \w{3},\ \d\d?\ \w{3}\ \d{4}\ [\d:]{8}\ [-+]\d{4} ) [ \t]*+ (?: \n | \Z )"""
)


def collapse_spaces(value: str) -> str:
    """Return `value` with single spaces. The part that `read_head` cuts off is not split."""
    return " ".join(value.split(maxsplit=MAX_HEADER))


def inline_headers(text: str, body_start: int | None) -> tuple[Headers, int] | None:
    """The headers of a raw message that lost its lines, and where its body starts.

    `body_start` is where a generator's opening words stand, if they do anywhere.
    """
    first = _FIRST_HEADER.match(text)
    if not first:
        return None
    marks = list(_INLINE_HEADER.finditer(text, first.end(), min(body_start or len(text), 2**16)))
    headers: Headers = []
    name, start = "", 0
    for mark in marks:
        if name == "Subject" and not _ends_subject(text, start, mark.start()):
            continue
        if name and mark.start() - start > 1000 * (1 + name.startswith(("X-", "DKIM"))):
            break
        if name:
            headers.append((name, collapse_spaces(text[start : mark.start()])))
        name, start = mark["name"], mark.end()
        if name.lower() == "archived-at":  # the archive appends it
            break
    end = last.end() if (last := _LAST_VALUE.match(text, start)) else start
    if body_start and (name == "Subject" or body_start < end):
        end = body_start
    headers.append((name, collapse_spaces(text[start:end])))
    names = {name for name, _ in headers}
    return (headers, end) if {"From", "Subject"} <= names and len(names) > 2 else None


def _ends_subject(text: str, start: int, name: int) -> bool:
    """JIRA writes MIME-Version next, which shows that `X-Frame-Options:` before it is a title's."""
    if text.startswith(" [jira] ", start) and text.find(" MIME-Version: ", name, start + 400) > 0:
        return False
    return _AFTER_SUBJECT.match(text, name) is not None


def table_headers(text: str, end: int) -> tuple[Headers, int] | None:
    """mod_mbox's three header rows before `end`, and where they stop."""
    found = _TABLE.search(text, 0, end)
    return (list(found.groupdict().items()), found.end()) if found else None


def posted_headers(text: str) -> tuple[Headers, int] | None:
    """What Pony Mail says above a thread's first message, and where that stops."""
    found = POSTED_TO.search(text, 0, 2000)
    if not found:
        return None
    headers = [("from", found["from"]), ("list-post", f"<mailto:{found['list']}>")]
    try:
        time = datetime.strptime(found["date"], "%Y/%m/%d %H:%M:%S").replace(tzinfo=UTC)
    except ValueError:
        return headers, found.end()
    return [*headers, ("date", format_datetime(time))], found.end()
