"""Reading the content of a GitHub text into its record."""

from attrs import evolve

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.github.opening import Layout, Opening
from asfmail.parsers.github.reviews import read_reviews
from asfmail.parsers.github.subjects import Title
from asfmail.parsers.github.text import unindent, without_cut_marker
from asfmail.records import GitHubActivity, ParseWarning
from asfmail.utils.patterns import pattern

_INDENTS = {Layout.MIRROR: 4, Layout.GITBOX: 3, Layout.DISCUSSION: 0}
_WITHOUT_BODY = ("closed", "merged")
_NO_DESCRIPTION = "(no comment)"

_MERGE_WORDS = "You can merge this pull request into a Git repository"
_MERGE_HELP = pattern(rf"(?m)^{_MERGE_WORDS}")
_FLAT_MERGE_HELP = pattern(r"(?<!\S)" + _MERGE_WORDS.replace(" ", r"\s++"))
# This is a PR merged from a forked repository.
_FORK_DIFF = pattern(r"\s*+(?:This\s++is\s++a\s++PR\s++merged|As\s++this\s++is\s++a\s++foreign)\s")
_BLANK_LINE = pattern(r"\n[ \t]*+\n")


def complete(opening: Opening, hint: Title | None, warnings: list[ParseWarning]) -> GitHubActivity:
    """The opening's record with its content. `hint` is the title that the subject gives."""
    activity = opening.activity
    if activity.action == "review_commented" or _is_on_a_hunk(activity):
        if reviews := read_reviews(opening, warnings):
            return evolve(activity, action="review_commented", review_comments=reviews)
        if activity.action == "review_commented":
            if not opening.rendering.truncated:
                warnings.append(ParseWarning("not_understood", "a review names no file"))
            return activity

    text, rendering = _users_text(opening)
    body = unindent(text, _INDENTS[opening.layout])
    if _starts_with_title(opening):
        if _BLANK_LINE.search(text, len(text.rstrip())):
            body += "\n\n"  # the end of a title that has no description
        title, body = _split_title(body, hint, rendering, warnings)
        activity = evolve(activity, title=title)
    elif (
        activity.action in _WITHOUT_BODY
        and body
        and not (rendering.truncated or _FORK_DIFF.match(text))
    ):
        warnings.append(ParseWarning("not_understood", "text follows the link of a close"))

    if activity.action in _WITHOUT_BODY or (rendering.truncated and not body):
        return activity
    return evolve(activity, body="" if _stands_for_no_text(body, opening) else body.rstrip())


def _stands_for_no_text(body: str, opening: Opening) -> bool:
    """Whether a body is what GitBox prints for an empty description. A comment is never empty."""
    action = opening.activity.action
    if opening.layout is Layout.DISCUSSION and not action.startswith("comment"):
        return body.strip() == "None"
    return action == "opened" and body == _NO_DESCRIPTION


def _starts_with_title(opening: Opening) -> bool:
    if opening.layout is Layout.MIRROR:
        return opening.activity.action in ("opened", "reopened")
    return opening.layout is Layout.DISCUSSION


def _users_text(opening: Opening) -> tuple[str, Rendering]:
    """The content without GitBox's own words after it, and the rendering of that part."""
    text, rendering = opening.content, opening.rendering
    if opening.layout is Layout.DISCUSSION:
        marker = "GitHub link: https://"
        if opening.activity.repository:
            return text, rendering.but(truncated=False)
    elif _starts_with_title(opening):
        marker = _MERGE_WORDS
        if found := (_FLAT_MERGE_HELP if rendering.flattened else _MERGE_HELP).search(text):
            return text[: found.start()], rendering.but(truncated=False)
    else:
        return text, rendering
    return (without_cut_marker(text, marker) if rendering.truncated else text), rendering


def _is_on_a_hunk(activity: GitHubActivity) -> bool:
    """Whether a comment is a review, which the bot in JIRA has also worded as a plain comment."""
    return activity.action == "commented" and "#discussion_r" in (activity.url or "")


def _split_title(
    text: str, hint: Title | None, rendering: Rendering, warnings: list[ParseWarning]
) -> tuple[str | None, str]:
    """The title, and the user's text that follows it."""
    if not rendering.flattened:
        title, line_break, rest = text.partition("\n")
        is_complete = line_break or not rendering.truncated
        return (title.strip() or None if is_complete else None), _below(rest)
    if hint and not hint.truncated:
        words = hint.text.split()
        parts = text.split(maxsplit=len(words))
        if parts[: len(words)] == words:
            return hint.text, "".join(parts[len(words) :])
    if blank := _BLANK_LINE.search(text):
        return " ".join(text[: blank.start()].split()), _below(text[blank.end() :])
    if rendering.truncated and hint and hint.text.startswith(" ".join(text.split())):
        return None, ""
    if text:
        warnings.append(ParseWarning("ambiguous", "the title has no end; the body starts with it"))
    return None, text


def _below(text: str) -> str:
    return unindent("\n" + text, 0)
