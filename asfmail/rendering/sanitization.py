"""Sanitizes mail text and URLs for publication: truncated, on one line, without addresses."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from urllib.parse import quote, unquote

from asfmail.rendering.escaping import strip_unprintable
from asfmail.utils.list_addresses import build_mail_url, find_apache_list
from asfmail.utils.patterns import pattern

_MAX_NAME_LENGTH, _MAX_TITLE_LENGTH, _MAX_URL_LENGTH = 60, 140, 400
_LABEL = r"[\w-]{1,63}+"
# What follows the local part in: ann@example.org | ann%40example.org | ann (at) example.org
#   | ann at example dot org | ann@[10.0.0.1], but not in: lodash@4.17.21
_DOMAIN = pattern(
    rf"""(?ix) (?<=\S) (?:
        (?: [@\uff20\ufe6b] | %40 | &\#64; | \ @\  | \ ?[(\[{{<]at[)\]}}>]\ ? )
        (?: {_LABEL} (?: \. | \ ?[(\[{{<]dot[)\]}}>]\ ? | \ dot\  ) ){{1,8}} \p{{L}}{{2}} [\w-]*+
      | \ at\  (?: {_LABEL} \ dot\  ){{1,8}} \p{{L}}{{2,24}}+
      | @\[ [\w.:]{{7,50}}+ \]
    )"""
)
# ann at example.org, as pipermail writes it. In a title those words may be a sentence.
_MASKED_DOMAIN = pattern(rf"(?i)(?<=\S) at (?:{_LABEL}\.){{1,8}}\p{{L}}{{2}}[\w-]*+")
# apache@…: people with a domain of their own name the mailbox after its use.
_GENERIC_MAILBOX = pattern(r"(?i)(?:apache|asf|oss|opensource|dev|lists?|e?mail|info|contact|me)@…")
_INVISIBLE = pattern(r"[\u00ad\u200b\u2060\ufeff]")
# <200610021200.12345.ann@example.org>   |   <C0FFEE.1A2B%ann.lee2@example.org>
_LOCAL_PART = pattern(r"(?<![A-Za-z0-9])[A-Z]?[a-z]++(?:[A-Z][a-z]++)?[0-9]{0,4}+@")
# https://ci-builds.apache.org/job/Tide/6/
_HTTP_URL = pattern(r"(?i)https?://[a-z0-9][a-z0-9.-]*+(?::[0-9]{1,5})?(?:[/?#]\S*+)?")


def sanitize_title(text: str | None, max_length: int = _MAX_TITLE_LENGTH) -> str:
    """Return `text` on one line of at most `max_length`, with address domains redacted."""
    line = " ".join(_INVISIBLE.sub("", strip_unprintable(text or "")).split())
    line = _DOMAIN.sub("@…", line[: 8 * max_length])
    return line if len(line) <= max_length else line[: max_length - 1].rstrip() + "…"


@lru_cache(maxsize=1024)
def sanitize_name(text: str | None) -> str:
    """Return a sanitized person or list name. A generic local part becomes a placeholder."""
    text = sanitize_title(_MASKED_DOMAIN.sub("@…", sanitize_title(text)), _MAX_NAME_LENGTH)
    return "a writer who gives no name" if _GENERIC_MAILBOX.fullmatch(text) else text


def sanitize_url(url: str | None) -> str | None:
    """Return `url` with markup characters quoted, or `None` if not HTTP or with an address."""
    if not url or len(url) > _MAX_URL_LENGTH or not _HTTP_URL.fullmatch(url):
        return None
    return None if _DOMAIN.search(unquote(url)) else quote(url, safe=":/?#=&%+,;")


def build_thread_url(
    message_id: str | None, lists: Iterable[str], senders: Iterable[str], day: date | None = None
) -> str | None:
    """Return a mail's URL, or its month's URL if `message_id` may contain the sender's address.

    `senders` are the addresses that a mail client may put into the id. If the archive masks them,
    any Message-ID whose part before the `@` ends in a word is assumed to contain one.
    """
    id, users = message_id or "", [each.partition("@")[0] + "@" for each in senders]
    has_address = any(each in id.lower() for each in users) if users else _LOCAL_PART.search(id)
    url, address = build_mail_url(message_id, lists), find_apache_list(lists)
    if url and not has_address and len(url) <= _MAX_URL_LENGTH:
        return url
    if not (address and day):
        return None
    domain = address.partition("@")[2]
    return f"https://lists.apache.org/list?{domain}:{day.year}-{day.month}"


def format_list_name(address: str) -> str:
    """Return `tide dev` for `dev@tide.apache.org`, `tide-dev` for `tide-dev@ocean.apache.org`."""
    local, _, domain = address.partition("@")
    return sanitize_name(local if "-" in local else f"{domain.partition('.')[0]} {local}")
