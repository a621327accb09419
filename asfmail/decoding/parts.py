"""The leaf parts of a MIME body, still transfer-encoded."""

import functools
from email.message import Message
from typing import NamedTuple

from asfmail.sources.limits import MAX_HEADER_BYTES, MAX_PARTS, LimitError
from asfmail.sources.multipart import get_boundary, split_multipart
from asfmail.utils.patterns import pattern

_MAX_PARAMETERS = 4096
"""Characters read of a Content-Type or Content-Disposition; the library's time is quadratic."""

# A part's headers, which end at a blank line or before the first line that is not a header
_HEADER_BLOCK = pattern(
    rb"""(?ix) (?: (?-i: From ) \  [^\n]*+ \n (?= [!-9;-~]++ : ) )? (?:
        (?: content- (?P<name> type | disposition | transfer-encoding ) :
            (?P<value> [^\n]*+ (?: \n [ \t] [^\n]*+ )*+ )
        | (?: [!-9;-~]*+ : | [ \t] ) [^\n]*+
        ) \n?
    )*+ \n?"""
)


class Content(NamedTuple):
    """What a part's Content-Type and Content-Disposition say."""

    type: str
    charset: str = ""
    name: str | None = None
    """The file's name. It may hold encoded words."""
    disposition: str | None = None
    flowed: bool = False
    delsp: bool = False
    boundary: bytes = b""
    """Empty unless `type` is a multipart."""


class Part(NamedTuple):
    """A MIME entity. A forwarded message is one part."""

    content: Content
    encoding: str
    """The Content-Transfer-Encoding in lower case."""
    data: bytes


def read_content(content_type: str, disposition: str = "") -> Content:
    """The two headers' values, parsed."""
    return _parse_content(content_type[:_MAX_PARAMETERS], disposition[:_MAX_PARAMETERS])


@functools.lru_cache(maxsize=256)
def _parse_content(content_type: str, disposition: str) -> Content:
    headers = Message()
    headers["content-type"] = content_type
    if disposition:
        headers["content-disposition"] = disposition
    media_type = headers.get_content_type()
    try:
        boundary = get_boundary(headers) if media_type.startswith("multipart/") else b""
        # Boundaries are unique, so the cache cannot save looking for absent parameters.
        if boundary and not disposition and content_type.count(";") == 1:
            return Content(media_type, boundary=boundary)
        return Content(
            media_type,
            headers.get_content_charset("").strip(),
            headers.get_filename() or None,
            headers.get_content_disposition(),
            str(headers.get_param("format")).lower() == "flowed",
            str(headers.get_param("delsp")).lower() == "yes",
            boundary,
        )
    except ValueError:  # an RFC 2231 parameter names an invalid charset
        return Content(media_type, disposition=headers.get_content_disposition())


def find_leaf_parts(root: Part, max_nesting: int) -> list[Part]:
    """Return the parts at any depth in order, or `[]` if the boundary of `root` is not found.

    Each level scans its bytes once, so `max_nesting` also bounds the time.
    """
    leaves: list[Part] = []
    stack = [(root, 1)]
    part_count = header_bytes = 0
    while stack:
        part, depth = stack.pop()
        content = part.content
        if content.boundary and depth > max_nesting:
            raise LimitError(f"MIME parts nest deeper than {max_nesting}")
        default_type = "message/rfc822" if content.type == "multipart/digest" else "text/plain"
        children = []
        for data in split_multipart(part.data, content.boundary) if content.boundary else ():
            children.append((_parse_part(data, default_type), depth + 1))
            part_count += 1
            header_bytes += len(data) - len(children[-1][0].data)
            del data  # its content has been copied
            if part_count > MAX_PARTS:
                raise LimitError(f"the message has more than {MAX_PARTS:,} MIME parts")
            if header_bytes > MAX_HEADER_BYTES:
                raise LimitError(f"the MIME parts' headers exceed {MAX_HEADER_BYTES:,} bytes")
        if children:
            stack += reversed(children)
        elif part is not root:
            leaves.append(part)
    return leaves


def _parse_part(data: bytes, default_type: str) -> Part:
    block = _HEADER_BLOCK.match(data, 0, MAX_HEADER_BYTES + _MAX_PARAMETERS)
    assert block  # it may be empty
    headers: dict[bytes, str] = {}
    for name, value in zip(block.captures("name"), block.captures("value"), strict=True):
        headers.setdefault(name.lower(), value.decode(errors="replace").strip())
    content = read_content(headers.get(b"type") or default_type, headers.get(b"disposition", ""))
    return Part(content, headers.get(b"transfer-encoding", "").lower(), data[block.end() :])
