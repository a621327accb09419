"""Text and HTML as a browser or an editor saves them."""

from email import message_from_bytes

lazy from charset_normalizer import from_bytes

from asfmail.utils.patterns import pattern

# <!-- saved from url=(0042)https://... -->⏎<!DOCTYPE html>
_HTML = pattern(
    rb"""(?isx) (?: \xef\xbb\xbf )? (?: \s++ | <!-- .*? --> | <\?xml [^>]*+ > )*+
    < (?: !doctype \s++ html | html | head | body | meta | title | div | pre | table | h[1-3] )
    [\s>]"""
)
# A page saved as one file (MHTML) has the form of a mail
_WEB_ARCHIVE = pattern(
    rb'From: "?<?Saved by (?:Blink|WebKit|(?:Windows |Microsoft )?Internet Explorer)'
)


def is_html(start: bytes) -> bool:
    return _HTML.match(start) is not None


def is_web_archive(start: bytes) -> bool:
    return _WEB_ARCHIVE.match(start) is not None


def page_in(web_archive: bytes) -> bytes:
    """The HTML of a page that was saved as one file; empty if it has none."""
    try:
        parts = list(message_from_bytes(web_archive).walk())
    except RecursionError:
        return b""
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    content = page.get_payload(decode=True) if page else None
    return content if isinstance(content, bytes) else b""


def saved_text(data: bytes) -> str | None:
    """The text in UTF-8, UTF-16 or Windows-1252; `None` if it is none of these."""
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    # Its own ranking can put Windows-1252 above sound UTF-8 that holds a few Chinese words.
    found = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    return None if found is None or "\0\0\0" in str(found) else str(found)
