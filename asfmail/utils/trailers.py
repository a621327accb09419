"""Removal of the trailers that a mailing list appends to a body.

Mail ids hash the stripped body, so the removed text must stay the same in every release.
"""

from asfmail.utils.patterns import pattern

# ---------------------------------------------------------------------
# To unsubscribe, e-mail: dev-unsubscribe@example.apache.org
# For additional commands, e-mail: dev-help@example.apache.org
#
# Matched backward from the end. GitBox's footer has the first line too, so both are required.
# Pages shorten the rule, join the lines, and may print an address as "[email protected]".
_TRAILER = pattern(
    r"""(?rx)
    (?: (?<!\S) -++ \s++ )?
    To\s unsubscribe,\s++ e-mail: \s++ (?: \[email\sprotected\] | \S++ ) \s++
    For\s++ additional\s++ commands,\s++ e-mail: \s++ (?: \[email\sprotected\] | \S++ ) \s*+
    """
)
# Some lists put lines of their own among ezmlm's:
#
# ---------------------------------------------------------------------
# The support forum of the Example project.
# To unsubscribe, e-mail: users-unsubscribe@example.apache.org
# For additional commands, e-mail: users-help@example.apache.org
_RULE = "\n" + "-" * 69 + "\n"
_EXTENDED_TRAILER = pattern(
    r"""(?x)
    (?: (?! To\ unsubscribe ) .++ \n ){0,4}  To\ unsubscribe .*+ \n
    (?: (?! For\ additional )  .++ \n ){0,2}  For\ additional\ commands .*+ \s*+
    """
)


def strip_trailers(body: str) -> str:
    """Return `body` without ezmlm's trailers and trailing whitespace."""
    end = len(body)
    while "commands," in body and (trailer := _TRAILER.match(body, 0, end)):
        end = trailer.start()
    return body[:end].rstrip()


def strip_any_trailer(body: str) -> str:
    """Return `strip_trailers(body)`, also removing a last trailer with list-specific lines."""
    rule = body.rfind(_RULE)
    is_extended = rule >= 0 and _EXTENDED_TRAILER.fullmatch(body, rule + len(_RULE))
    return strip_trailers(body[:rule] if is_extended else body)
