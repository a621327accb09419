"""GitHub text that "ASF GitHub Bot" posts in JIRA.

Since 2022 the bot stops at the first `-- `, which is the footer's unless a user wrote one.
"""

from typing import NamedTuple

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.github.activity import complete
from asfmail.parsers.github.opening import Layout, read_opening
from asfmail.records import GitHubActivity, ParseWarning
from asfmail.utils.patterns import pattern

# What is left of a Markdown table on a flattened page:  | Vote | Subsystem | | -
_FLAT_CUT_TABLE = pattern(r"(?r)\w\s?\|\s++\|\s?(?::-*+|-++)")


class RelayedActivity(NamedTuple):
    """What the bot's text tells."""

    activity: GitHubActivity
    truncated: bool
    """The bot has left out the end of the text."""


def read_relayed_activity(
    text: str, rendering: Rendering, warnings: list[ParseWarning]
) -> RelayedActivity | None:
    """The activity in a GitHub text, with or without its footer; `None` if it is no such text."""
    text = text.rstrip()
    opening = read_opening(text, rendering)
    ends_in_title = not opening and "\n" not in text and "URL:" not in text
    if ends_in_title:
        opening = read_opening(text, rendering.but(truncated=True))
    if not opening or (ends_in_title and opening.activity.action != "closed"):
        return None
    activity = complete(opening, None, warnings)
    if opening.layout is not Layout.GITBOX or opening.has_footer or rendering.truncated:
        return None if ends_in_title else RelayedActivity(activity, truncated=False)
    if ends_in_title or text.endswith("<!") or _ends_in_a_tables_rule(text):
        warnings.append(ParseWarning("ambiguous", "the bot seems to have cut the text at a '-- '"))
        return RelayedActivity(activity, truncated=True)
    reviews = activity.review_comments
    return RelayedActivity(activity, truncated=bool(reviews) and reviews[-1].body is None)


def _ends_in_a_tables_rule(text: str) -> bool:
    """Whether the last line is what is left of the `| --- | --- |` below a table's first line."""
    lines = text.rsplit("\n", 3)
    if len(lines) < 4:
        return bool(_FLAT_CUT_TABLE.match(text))
    _, above, head, rule = lines
    if "|" in above or rule.strip("|:- ") or rule.count("|") >= head.count("|"):
        return False
    return "|" in rule or "--" not in rule  # dashes alone underline a heading
