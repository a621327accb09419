"""Reading a body whose spaces a browser or an editor has changed.

Copying from a web page turns some spaces into no-break spaces, and can add one to every line. A
generator's layout is read without those changes. Users type no-break spaces too, and keep them.
"""

from collections.abc import Callable
from typing import Any

import attrs

from asfmail.decoding.decoded import DecodedMail
from asfmail.records import Change, Notification
from asfmail.utils.patterns import pattern

_NO_BREAK = "\xa0"
_USERS_TEXTS = frozenset({"body", "previous_body", "description", "environment", "message", "diff"})
_PARTS = frozenset(
    {"comment", "issue", "worklog", "commit", "github", "review", "review_comments", "changes"}
)
# The first row of JIRA's and of Bugzilla's fields. No user has put a no-break space before it.
_COPIED_INDENT = ("\xa0Key:", "\xa0 Key:", "\xa0Bug ID:", "\xa0 Bug ID:")
_MAX_PARTS = 200
"""Each part is looked up in the whole body, so later changes or hunks keep plain spaces."""
_UNPADDED_LINE = pattern(r"[^ \n]\n")
_LINE = pattern(r"[^\n]++\n?|\n")


def with_plain_spaces[N: Notification](
    parse: Callable[[DecodedMail], N | None],
) -> Callable[[DecodedMail], N | None]:
    """A parser that works like `parse`, but also on a body whose spaces were changed."""

    def parse_plain(decoded: DecodedMail) -> N | None:
        mail = decoded.mail
        body = mail.body if decoded.rendering.flattened else _unpadded(mail.body)
        if body is mail.body and _NO_BREAK not in body:
            return parse(decoded)
        plain = body.replace(_NO_BREAK, " ")
        record = parse(attrs.evolve(decoded, mail=attrs.evolve(mail, body=plain)))
        if record is None:
            return None
        is_copied = plain == body or any(indent in body for indent in _COPIED_INDENT)
        typed = {} if is_copied else _typed_fields(record, plain, body)
        return attrs.evolve(record, mail=mail, **typed)

    return parse_plain


def plain_subject(subject: str) -> str:
    """A subject with spaces again, if all of them have become no-break spaces."""
    return subject if " " in subject else subject.replace(_NO_BREAK, " ")


def _unpadded(body: str) -> str:
    """The body without a space that stands at the end of every line that is not empty."""
    may_be = body[-20:].rstrip("\n").endswith(" ")
    is_padded = may_be and not _UNPADDED_LINE.search(body) and body.count(" \n") > 2
    return body.replace(" \n", "\n") if is_padded else body


def _typed_fields(record: Any, plain: str, body: str) -> dict[str, Any]:
    """Those fields of a record read from `plain` whose users' text differs in `body`."""
    texts = _USERS_TEXTS
    if isinstance(record, Change):
        is_text = record.field in texts or "\n" in f"{record.old}{record.new}"
        texts = frozenset({"old", "new"} if is_text else ())
    changed = {}
    for field in record.__attrs_attrs__:
        if field.name in texts and (text := getattr(record, field.name)):
            if (typed := _as_typed(text, plain, body)) != text:
                changed[field.name] = typed
        elif field.name in _PARTS and (part := getattr(record, field.name)):
            changed[field.name] = _typed_part(part, plain, body)
    return changed


def _typed_part(part: Any, plain: str, body: str) -> Any:
    if isinstance(part, tuple):
        return (
            tuple(_typed_part(each, plain, body) for each in part[:_MAX_PARTS]) + part[_MAX_PARTS:]
        )
    changed = _typed_fields(part, plain, body)
    return attrs.evolve(part, **changed) if changed else part


def _as_typed(text: str, plain: str, body: str) -> str:
    """A text with the spaces that it has in `body`, where its lines may be indented or quoted."""
    if (at := plain.find(text)) >= 0:
        return body[at : at + len(text)]
    lines, end = [], 0
    for line in _LINE.findall(text):
        if (at := plain.find(line, end)) < 0:
            return text
        end = at + len(line)
        lines.append(body[at:end])
    return "".join(lines)
