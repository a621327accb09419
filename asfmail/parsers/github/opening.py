"""Who did what, and where: the headline and the link of each generation."""

from enum import Enum, auto

from attrs import frozen

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.github.footers import split_footer
from asfmail.records import GitHubAction, GitHubActivity, GitHubTarget
from asfmail.utils.patterns import pattern


class Layout(Enum):
    MIRROR = auto()
    """Until 2019: the link, then content indented by 4."""
    GITBOX = auto()
    """From 2016: a `URL:` line, then content indented by 3."""
    DISCUSSION = auto()
    """The title and unindented text, then the link."""


@frozen
class Opening:
    layout: Layout
    activity: GitHubActivity
    """All that the headline and the link tell."""
    content: str
    """What else stands before the footer."""
    rendering: Rendering
    """That of the content: it is truncated if the text ends before its footer."""
    has_footer: bool


_GITBOX_VERBS: dict[str, GitHubAction] = {
    "opened a new": "opened",
    "reopened": "reopened",
    "closed": "closed",
    "merged": "merged",
    "commented on": "commented",
    "commented on a change in": "review_commented",
    "commented on a diff in": "review_commented",
    "commented on code in": "review_commented",
    "edited a comment on": "comment_edited",
    "removed a comment on": "comment_deleted",
}
_MIRROR_VERBS: dict[str, GitHubAction] = {
    "opened a pull request": "opened",
    "reopened a pull request": "reopened",
    "closed the pull request at": "closed",
    "commented on the issue": "commented",
    "commented on the pull request": "commented",
    "commented on a diff in the pull request": "review_commented",
}
_DISCUSSION_VERBS: dict[str, GitHubAction] = {
    "created a discussion": "opened",
    "edited a discussion": "edited",
    "closed a discussion": "closed",
    "reopened a discussion": "reopened",
    "added a comment to the discussion": "commented",
    # GitBox words every comment on a closed discussion like this.
    "closed the discussion with a comment": "commented",
    "edited a comment on the discussion": "comment_edited",
    "deleted a comment on the discussion": "comment_deleted",
}
_TARGETS: dict[str, GitHubTarget] = {
    "pull": "pull_request",
    "issues": "issue",
    "discussions": "discussion",
}
_WITHOUT_FRAGMENT = ("opened", "reopened", "closed", "merged")
"""Their link ends in the headline's number, which shows that no cut has hit it."""


def _any_of(verbs: dict[str, GitHubAction]) -> str:
    return "(?:" + "|".join(verb.replace(" ", r"\s++") for verb in verbs) + ")"


# annlee   |   github-actions[bot]   |   -ann-, as old accounts may be named
LOGIN = r"[-_]{0,3}+[A-Za-z0-9][\w.-]{0,100}+(?:\[bot\])?"
GITBOX_VERB = _any_of(_GITBOX_VERBS)
GITBOX_NOUN = r"(?:pull\s++request|issue|PR),?"
MIRROR_VERB = _any_of(_MIRROR_VERBS)
DISCUSSION_VERB = _any_of(_DISCUSSION_VERBS)

# annlee opened a new pull request, #12:
_GITBOX = pattern(
    rf"""(?x) \s*+ (?P<user>{LOGIN}) \s++ (?P<verb>{GITBOX_VERB}) \s++ {GITBOX_NOUN} \s++
    \# (?: (?P<number>[0-9]{{1,9}}) : | [0-9]{{0,9}} \Z )
    """
)
# Github user annlee commented on the issue:
_MIRROR = pattern(rf"\s*+Git[Hh]ub\s++user\s++(?P<user>{LOGIN})\s++(?P<verb>{MIRROR_VERB}):")
# GitHub user annlee created a discussion:
_DISCUSSION = pattern(rf"\s*+GitHub\s++user\s++(?P<user>{LOGIN})\s++(?P<verb>{DISCUSSION_VERB}):")

#  Fix the pump\nURL: https://github.com/apache/tide/pull/12
_URL_LINE = pattern(r"(?P<title>[^\n]*+)\nURL:\s++(?P<url>https?://\S++)")
_FLAT_URL_LINE = pattern(r"\sURL:\s++(?P<url>https?://\S++)")
_TITLE_REACH = 600
"""GitHub allows a title 256 characters."""
#     https://github.com/apache/tide/pull/12
_BARE_URL = pattern(r"\s++(?P<url>https?://\S++)")
# GitHub link: https://github.com/apache/tide/discussions/12
_LAST_LINK = pattern(r"(?r)\sGitHub\s++link:\s++(?=https?://)(?P<url>\S++)\Z")
# https://github.com/apache/tide/pull/12#issuecomment-345
_ADDRESS = pattern(
    r"""(?x) https?://(?:www\.)?github\.com/
    (?: orgs/[\w.-]++ | (?P<repository> [\w.-]++ / [\w.-]++ ) ) /
    (?: (?P<target> pull | issues | discussions ) / (?P<number> [0-9]{1,9} (?![0-9]) )? )?
    """
)


def read_opening(text: str, rendering: Rendering) -> Opening | None:
    """A text's headline, link and content; `None` unless it starts as one of GitBox's does."""
    for layout, headline, verbs, split in _LAYOUTS:
        if found := headline.match(text):
            rest, has_footer = split_footer(
                text[found.end() :], rendering, lone_rule=layout is Layout.MIRROR
            )
            if has_footer:
                rendering = rendering.but(truncated=False)
            truncated = rendering.truncated
            digits = found.groupdict().get("number")
            title, url, content = split(rest, rendering, digits)
            if not url and not truncated:
                return None
            action = verbs[" ".join(found["verb"].split())]
            is_whole = action in _WITHOUT_FRAGMENT and url.endswith(f"/{digits}")
            ends_in_url = (
                truncated and not is_whole and (layout is Layout.DISCUSSION or not content)
            )
            repository, target, number = _locate(url, rendering.but(truncated=ends_in_url))
            activity = GitHubActivity(
                action=action,
                target="discussion" if layout is Layout.DISCUSSION else target,
                repository=repository,
                number=int(digits) if digits else number,
                title=title or None,
                user=found["user"],
                url=None if ends_in_url else url or None,
            )
            return Opening(layout, activity, content, rendering, has_footer)
    return None


def _split_gitbox(rest: str, rendering: Rendering, number: str | None) -> tuple[str, str, str]:
    if not rendering.flattened:
        line = _URL_LINE.match(rest)
        return (line["title"].strip(), line["url"], rest[line.end() :]) if line else ("", "", "")
    for line in _FLAT_URL_LINE.finditer(rest):
        if line.start() > _TITLE_REACH:
            break
        # A title can hold a link too, but hardly one to its own pull request.
        address = _ADDRESS.match(line["url"])
        if (address and address["number"] == number) or line.end() == len(rest):
            return " ".join(rest[: line.start()].split()), line["url"], rest[line.end() :]
    return "", "", ""


def _split_mirror(rest: str, rendering: Rendering, number: str | None) -> tuple[str, str, str]:
    link = _BARE_URL.match(rest)
    return ("", link["url"], rest[link.end() :]) if link else ("", "", "")


def _split_discussion(rest: str, rendering: Rendering, number: str | None) -> tuple[str, str, str]:
    link = _LAST_LINK.match(rest)
    return ("", link["url"], rest[: link.start()]) if link else ("", "", rest)


_LAYOUTS = (
    (Layout.GITBOX, _GITBOX, _GITBOX_VERBS, _split_gitbox),
    (Layout.MIRROR, _MIRROR, _MIRROR_VERBS, _split_mirror),
    (Layout.DISCUSSION, _DISCUSSION, _DISCUSSION_VERBS, _split_discussion),
)


def _locate(url: str, rendering: Rendering) -> tuple[str | None, GitHubTarget | None, int | None]:
    """Return the repository, the target and the number in a link.

    The target is taken from the link because old headlines call pull requests issues.
    """
    address = _ADDRESS.match(url)
    if not address:
        return None, None, None
    has_number = address["number"] and not (rendering.truncated and address.end() == len(url))
    number = int(address["number"]) if has_number else None
    return address["repository"], _TARGETS.get(address["target"]), number
