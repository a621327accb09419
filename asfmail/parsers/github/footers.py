"""The footers of all generations, whole or cut off."""

from asfmail.decoding.decoded import Rendering
from asfmail.utils.patterns import pattern

_FIRST_SENTENCES = (
    "This is an automated message from the Apache Git Service.",
    "This is an automatically sent email for",
    "If your project is set up for it, you can reply",
)
_REACH = 1500
"""A footer starts this close to the end. The longest has about 500 characters."""

# ----------------------------------------------------------------
# This is an automated message from the Apache Git Service.
_SENTENCE = "|".join(words.rstrip(".").replace(" ", r"\s++") for words in _FIRST_SENTENCES)
_FOOTER = pattern(rf"(?mx) ^ (?: -{{2,}}+ [ ]*+ \n )? (?:{_SENTENCE})")
# Listings shorten the rule or delete it.
_FLAT_FOOTER = pattern(rf"(?x) (?<!\S) (?: -++ \s++ )? (?:{_SENTENCE})")
# The last words of a footer. Pages mask its address.
# ... please contact Infrastructure at: users@infra.apache.org With regards, Apache Git Services
_FLAT_END = pattern(
    r"""(?x)
    (?: (?: Infrastructure \s++ at: | email \s++ to: ) \s++ (?: \[email\sprotected\] | \S++ )
        (?: \s++ With \s++ regards, \s++ Apache \s++ Git \s++ Services )?
      | with \s++ INFRA\. (?: \s++ --- )?
    ) \Z
    """
)
# The mirror's last footer is only "---".
_LONE_RULE = pattern(r"(?r)\n---\Z")
_FLAT_LONE_RULE = pattern(r"(?r)\s---\Z")
# -- \nThis is an autom
_CUT_FOOTER = pattern(r"(?:(?<!\S)(?P<rule>-{2,}+)\s++|(?<!\S))(?P<words>(?:This|If)\s[\w\s,]*+)\Z")
_CUT_RULE = pattern(r"(?r)\n-++[ ]*+(?:\n(?:T|Th|Thi|This|I|If))?\Z")


def split_footer(text: str, rendering: Rendering, *, lone_rule: bool) -> tuple[str, bool]:
    """The text before its footer, and whether it had one. `lone_rule`: `---` alone is one."""
    text = text.rstrip()
    start = max(0, len(text) - _REACH)
    footer = _FLAT_FOOTER if rendering.flattened else _FOOTER
    starts = [found.start() for found in footer.finditer(text, start)]
    if starts and (
        rendering.truncated or not rendering.flattened or _FLAT_END.search(text, starts[-1])
    ):
        return text[: starts[-1]].rstrip(), True
    if lone_rule and (rule := (_FLAT_LONE_RULE if rendering.flattened else _LONE_RULE).match(text)):
        return text[: rule.start()].rstrip(), True
    if rendering.truncated and (end := _cut_footer_start(text, rendering)) is not None:
        return text[:end].rstrip(), True
    return text, False


def _cut_footer_start(text: str, rendering: Rendering) -> int | None:
    for found in _CUT_FOOTER.finditer(text, max(0, len(text) - 150), overlapped=True):
        words = " ".join(found["words"].split())
        # Listings delete the rule; then it takes more words to tell a footer from a comment.
        sure = found["rule"] or (rendering.flattened and len(words) > 28)
        if sure and any(sentence.startswith(words) for sentence in _FIRST_SENTENCES):
            return found.start()
    rule = None if rendering.flattened else _CUT_RULE.match(text)
    return rule.start() if rule else None
