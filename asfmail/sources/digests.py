"""The mails that a list's digest encloses."""

from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser
from itertools import islice

from asfmail.sources.heads import MAX_HEAD, is_message
from asfmail.sources.limits import MAX_HEADER_BYTES, MAX_PARTS, LimitError
from asfmail.sources.multipart import get_boundary, split_multipart
from asfmail.utils.patterns import pattern

_HEAD_END = pattern(rb"(?m)^\r?\n")
# Subject: dev Digest 4 Mar 2024 10:00:00 -0000 Issue 12   |   Subject: Digest of: get.1_100
_MAY_BE_DIGEST = pattern(rb"(?im)^(?:subject|content-type):(?:[^\n]|\n[ \t]){0,200}?\bdigest\b")
_REPLY = pattern(r"(?i)\s*+(?:re|aw|fwd?):")
# ezmlm writes as dev-digest-help@ or dev-help@, and Mailman as dev-request@
_ROBOT = pattern(
    r"(?:^|<)(?P<list>[\w.-]{1,100}?)(?:-digest)?-(?:help|request)@(?P<domain>[\w.-]++)"
)
# RFC 1153: 70 dashes below the contents, 30 below each mail, and then "End of dev Digest"
_CONTENTS_END = pattern(rb"\n-{70}\n\n?")
_MAIL_END = pattern(rb"\n-{30}\n\n")
_DIGEST_END = pattern(rb"End of [^\n]{0,200}Digest[^\n]{0,200}+\n\*++\s*+")
_LIST_HEADER = pattern(rb"(?im)^(?:list-post|list-id|mailing-list):")
_MAX_PART_HEAD = 2**12


def enclosed_mails(data: bytes) -> list[bytes]:
    """The mails in a digest; none for other mail, such as a person's who forwards a few."""
    # This runs for every mail in the calling process, so the cheapest tests come first. A digest
    # ends with a boundary or with stars; one with a footer still names its sender at the top.
    is_closed = data[-40:].rstrip().endswith((b"--", b"*"))
    header_end = index if (index := data.find(b"\n\n", 0, MAX_HEAD)) >= 0 else MAX_HEAD
    if data.find(b"igest", 0, header_end if is_closed else 300) < 0:
        return []
    blank = _HEAD_END.search(data, 0, MAX_HEAD)
    if not blank or not _MAY_BE_DIGEST.search(data, 0, blank.start()):
        return []
    try:
        return _split_digest(*_split(data.replace(b"\r\n", b"\n"), MAX_HEAD))
    except LimitError:  # parsing it as one message gives the warning
        return []


def _split_digest(head: Message, body: bytes) -> list[bytes]:
    subject = str(head.get("subject", ""))
    robot = _ROBOT.search(str(head.get("from", "")))
    titled = "digest" in subject.lower() and not _REPLY.match(subject)
    if head.get_content_type() == "multipart/digest":
        parts = [(_is_mail(part), content) for part, content in _parts(head, body)]
        if not (robot or titled or all(is_mail for is_mail, _ in parts)):
            return []
        mails = [content for is_mail, content in parts if is_mail]
        del parts
    elif robot and titled:
        mails = list(
            _limit_count(_mixed(head, body) if head.get_boundary() else _plain(head, body))
        )
    else:
        return []
    if not robot:
        return mails
    # ezmlm leaves the list's headers out of the mails
    header = f"List-Post: <mailto:{robot['list']}@{robot['domain']}>\n".encode()
    return [_with_list(mail, header) for mail in mails]


def _limit_count(parts: Iterator[bytes]) -> Iterator[bytes]:
    """Yield `parts`, and raise `LimitError` if there are more than `MAX_PARTS`."""
    yield from islice(parts, MAX_PARTS)
    if next(parts, None) is not None:
        raise LimitError


def _split(data: bytes, max_head_bytes: int) -> tuple[Message, bytes]:
    blank = _HEAD_END.search(data)
    end = blank.end() if blank else len(data)
    head = data[: min(end, max_head_bytes)]
    return BytesHeaderParser().parsebytes(head) if head.strip() else Message(), data[end:]


def _parts(head: Message, body: bytes) -> Iterator[tuple[Message, bytes]]:
    """Each part's headers and its very bytes, which `email` would write anew."""
    for data in _limit_count(split_multipart(body, get_boundary(head))):
        part, content = _split(data, _MAX_PART_HEAD)
        del data  # its content has been copied
        if head.get_content_subtype() == "digest":
            part.set_default_type("message/rfc822")
        yield part, content


def _is_mail(part: Message) -> bool:
    """ezmlm also encloses the request that asked for the digest."""
    return part.get_content_type() == "message/rfc822" and part.get_filename() != "request.msg"


def _mixed(head: Message, body: bytes) -> Iterator[bytes]:
    for part, content in _parts(head, body):
        if part.get_content_type() == "multipart/digest":
            yield from (mail for each, mail in _parts(part, content) if _is_mail(each))
        elif _is_mail(part):
            yield content


def _plain(head: Message, body: bytes) -> Iterator[bytes]:
    encoding = str(head.get("content-transfer-encoding", "")).lower()
    contents = _CONTENTS_END.search(body)
    if not contents or encoding in ("base64", "quoted-printable"):
        return
    mails: list[list[bytes]] = []
    for piece in _limit_count(_MAIL_END.splititer(body[contents.end() :])):
        if is_message(piece):
            mails.append([piece])
        elif mails and not _DIGEST_END.fullmatch(piece):
            mails[-1].append(piece)  # the writer's own line of dashes
    for pieces in mails:
        yield (b"\n" + b"-" * 30 + b"\n\n").join(pieces)


def _with_list(mail: bytes, header: bytes) -> bytes:
    head = mail[:MAX_HEADER_BYTES].partition(b"\n\n")[0]
    return mail if _LIST_HEADER.search(head) or head.startswith(b"From ") else header + mail
