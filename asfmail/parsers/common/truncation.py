"""Telling whether a body ends early. An archive's listing cuts one without leaving a mark."""

from asfmail.decoding.decoded import DecodedMail
from asfmail.utils.trailers import strip_trailers

_PREVIEW_LENGTHS = range(235, 276)


def is_truncated(decoded: DecodedMail, *, closing: tuple[str, ...] = ()) -> bool:
    """Whether the body is known to end early, or looks like a listing's preview.

    A preview is one line of a certain length that ends with neither a list's trailer nor one of the
    `closing` words.
    """
    rendering = decoded.rendering
    if rendering.truncated or not rendering.flattened:
        return rendering.truncated
    body = decoded.mail.body.rstrip()
    is_like_one = len(body) in _PREVIEW_LENGTHS and "\n" not in body
    return is_like_one and not body.endswith(closing) and strip_trailers(body) == body


def has_open_end(decoded: DecodedMail) -> bool:
    """Whether the body lacks the last line break that generators write and pages remove."""
    return decoded.rendering.flattened or not decoded.mail.body.endswith("\n")
