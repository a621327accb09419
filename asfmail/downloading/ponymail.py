"""The API of lists.apache.org, which runs Pony Mail Foal."""

import json
import mmap
import os
from contextlib import suppress
from datetime import date
from io import BytesIO
from typing import BinaryIO, NamedTuple
from urllib.parse import urlencode, urlsplit

from asfmail.downloading.cache import are_counts
from asfmail.downloading.client import ATTEMPTS, Client
from asfmail.downloading.pieces import parse_message_id
from asfmail.downloading.problems import FailedRequestError, HttpNotFoundError
from asfmail.errors import AsfMailError, BadArgumentError
from asfmail.utils.patterns import pattern

# https://lists.example.org/   |   http://[::1]:8080/archive/api/
_BASE_URL = pattern(
    r"""(?aix) https?://
    (?: (?:[\w-]{1,63}+\.?)++ | \[[0-9a-f:.]++\] ) (?: :\d++ )?
    (?: /[\w.~%/-]*+ )?
    """
)
_START = 2**12
_MAX_RESPONSE_BYTES = 2**28
_SOURCE_ATTEMPTS = 2
# The envelope line, and the escaping in ">From here on"
_MBOX_SYNTAX = pattern(rb"(?m)\AFrom [^\n]*+\n|^>++(?=From\s)")


class VisibleMail(NamedTuple):
    """An entry in the server's index of the mail that is not hidden."""

    archive_id: str
    message_id: str
    epoch: int


def api_url(base_url: str) -> str:
    """The folder of the endpoints, from that folder's address or the site's."""
    url = urlsplit(checked_url(base_url, "https://lists.apache.org/"))
    path = url.path.rstrip("/").removesuffix("/api")
    return url._replace(path=f"{path}/api/").geturl()


def get_server_name(base_url: str) -> str:
    """Return the host, non-default port and path that identify a server, whatever the scheme."""
    url = urlsplit(api_url(base_url))
    authority = url.netloc.lower().removesuffix(":443" if url.scheme == "https" else ":80")
    return authority + url.path.removesuffix("/api/")


def checked_url(base_url: str, example: str) -> str:
    """Return a URL if it is that of a folder on a web server."""
    try:
        if _BASE_URL.fullmatch(base_url) and urlsplit(base_url).port != 0:
            return base_url
    except TypeError, ValueError:
        pass
    raise BadArgumentError(f"{base_url!r} is no base URL; write it like {example}")


def known_lists(client: Client) -> list[str]:
    """The lists that the server names to a visitor without a login, unchecked."""
    answer = client.get("preferences.lua")
    try:
        domains = json.loads(answer)["lists"].items()
        return [
            f"{name}@{domain}".lower() for domain, names in domains for name, _ in names.items()
        ]
    except ValueError, LookupError, TypeError, AttributeError, RecursionError:
        raise FailedRequestError(f"the server sent no names of lists but {answer[:80]!r}") from None


def active_months(client: Client, list_address: str) -> dict[str, int]:
    """How many mails the archive lists in each month that has any, oldest first.

    `active_months` covers all time whatever the period, whose mail the server also lists. No
    period would mean the last 30 days, so this request names an empty one.
    """
    answer = client.get(_endpoint("stats.lua", list_address, d="1970-01", quick="true"))
    try:
        stats = json.loads(answer)
        months = stats["active_months"] if stats.get("hits") else stats.get("active_months", {})
        if are_counts(months):
            return {month: count for month, count in sorted(months.items()) if count > 0}
    except ValueError, LookupError, AttributeError, RecursionError:
        pass
    raise AsfMailError(f"{list_address}: the server sent no monthly counts but {answer[:80]!r}")


def list_visible_mails(client: Client, list_address: str, period: str) -> set[VisibleMail]:
    """Return the index entries of a period. Unlike the monthly counts, they omit hidden mail.

    The server truncates the result at its `max_hits` setting, and does not signal that.
    """
    path = _endpoint("stats.lua", list_address, d=period, emailsOnly="true")
    body = client.get(path, _MAX_RESPONSE_BYTES)
    with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError):
        if isinstance(entries := json.loads(body)["emails"], list):
            return {
                VisibleMail(str(entry["id"]), str(entry.get("message-id")), int(entry["epoch"]))
                for entry in entries
            }
    raise FailedRequestError(f"expected a list of mails from stats.lua, got {body[:80]!r}")


def is_source_withheld(client: Client, mail: VisibleMail) -> bool:
    """Return whether the server denies having the source of `mail`, which its mbox then omits."""
    try:
        _fetch_source(client, id=mail.archive_id)
    except HttpNotFoundError as error:
        return error.body.startswith(b"Email not found")  # not "API Endpoint not found!"
    return False


def _fetch_source(client: Client, **parameters: str) -> bytes:
    """Return one raw message, or no bytes if robots.txt disallows the request."""
    path, body = f"source.lua?{urlencode(parameters)}", BytesIO()
    if client.is_allowed(path):
        client.save(path, body, _MAX_RESPONSE_BYTES, _SOURCE_ATTEMPTS)
    return body.getvalue()


def day_range(first: date, last: date) -> str:
    """The period of these days, which lacks its first and its last second. `YYYY-MM` does not."""
    return f"dfr={first}|dto={last}"


def fetch_mbox(
    client: Client, list_address: str, period: str, file: BinaryIO, attempts: int = ATTEMPTS
) -> bool:
    """Leave in `file` the whole messages that come, and return False if one may be truncated.

    They may be too few or none. Those that came before a `FailedRequestError` are left too.
    """
    try:
        client.save(_endpoint("mbox.lua", list_address, d=period), file, attempts=attempts)
    except FailedRequestError:
        _trim(file, is_broken=True)
        raise
    return _trim(file, is_broken=False) and _verify_last_message(client, list_address, file)


def _verify_last_message(client: Client, list_address: str, file: BinaryIO) -> bool:
    """Compare the last message of `file` with its source, and remove it if it is truncated.

    A response that ends at a blank line inside a message is still a valid mbox. Return False if
    the message was removed.
    """
    if not file.seek(0, os.SEEK_END):
        return True
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        offset = data.rfind(b"\nFrom ", 0) + 1
        message = data[offset:].lstrip()
    if not (message_id := parse_message_id(message)):
        return True
    try:
        source = _fetch_source(client, id=message_id, listid=f"<{list_address.replace('@', '.')}>")
    except AsfMailError:  # an optional check must not discard a response
        return True
    received, expected = (_MBOX_SYNTAX.sub(b"", each).rstrip() for each in (message, source))
    # A source that differs in any other way is another mail with the same Message-ID.
    is_truncated = received != expected and expected.startswith(received)
    if is_truncated:
        file.truncate(offset)
    return not is_truncated


def _trim(file: BinaryIO, *, is_broken: bool) -> bool:
    """Drop a last message that may be cut off, and return whether nothing was dropped.

    The server ends each message with a blank line, and escapes `From ` inside one.
    """
    file.flush()
    if not file.tell():
        return True
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start = data[:_START]
        is_whole = not is_broken and (data[-3:].endswith((b"\n\n", b"\n\r\n")) or data[:2] == b"\n")
        end = len(data) if is_whole else data.rfind(b"\nFrom ", 0) + 1
    if not b"From ".startswith(start.lstrip()[:5]):
        file.truncate(0)
        raise FailedRequestError(f"the server sent no mbox but {start[:80]!r}")
    file.truncate(end)
    return is_whole


def _endpoint(name: str, list_address: str, **parameters: str) -> str:
    local, _, domain = list_address.partition("@")
    return f"{name}?{urlencode({'list': local, 'domain': domain, **parameters})}"
