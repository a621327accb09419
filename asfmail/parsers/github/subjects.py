"""The title in a subject. Most bodies since 2020 lack it, and projects can set any subject."""

from attrs import frozen

from asfmail.parsers.github.opening import GITBOX_NOUN, GITBOX_VERB, LOGIN
from asfmail.records import GitHubActivity
from asfmail.utils.patterns import pattern


@frozen
class Title:
    text: str
    truncated: bool = False


# [GitHub] tide pull request #12: Fix the pump
_MIRROR = pattern(
    r"\[GitHub\]\s[\w.-]++\s(?:pull\srequest|issue)(?:\s\#(?P<number>[0-9]++))?:\s(?P<title>.++)"
)
_MIRROR_WIDTH = 72
"""The mirror cut subjects to 78 characters and later to 88; folding can take away a few more."""

_NUMBERED = (
    _MIRROR,
    # [GitHub] [tide] annlee merged pull request #12: Fix the pump
    pattern(
        rf"""(?x) \[GitHub\] \s (?: \[[\w.-]++\] \s )? {LOGIN} \s {GITBOX_VERB} \s {GITBOX_NOUN} \s
        \# (?P<number>[0-9]++) : \s (?P<title>.++)
        """
    ),
    # Merged: PR tide/#12: Fix the pump
    pattern(r"[A-Z][a-z]++:\sPR\s[\w.-]++/\#(?P<number>[0-9]++):\s(?P<title>.++)"),
)
_NAMING_THE_REPOSITORY = (
    # Re: [PR] Fix the pump [tide]   |   [GH] Fix the pump (tide)
    pattern(r"\[(?:PR|I|D|GH)\]\s(?P<title>.+)\s[\[(](?P<repository>[\w.-]++)[\])]"),
    # Created: Issue tide The pump leaks   |   Created: Discussion tide: Which pump?
    pattern(r"[A-Z][a-z]++:\s(?:Issue|Discussion)\s(?P<repository>[\w.-]++):?\s(?P<title>.++)"),
)
# [PR] Fix the pump
_BARE = pattern(r"\[(?:PR|I|D|GH)\]\s(?P<title>.++)")
# [GitHub] [tide] annlee created a discussion: Which pump?
_DISCUSSION = pattern(
    rf"\[GitHub\]\s\[[\w.-]++\]\s{LOGIN}\s[a-z ]{{0,30}}discussion[a-z ]*+:\s(?P<title>.++)"
)
_LONGEST = 1000
# [dev@tide] Re:   |   Re: [tide-dev]
_PREFIX = pattern(r"(?:Re:\s++|\[(?!(?:GitHub|PR|I|D|GH)\])[\w@.-]++\]\s++)*+")


def read_title(subject: str | None, activity: GitHubActivity) -> Title | None:
    """The title in a subject of a known form that agrees with the body's link, else `None`."""
    if not subject or len(subject) > _LONGEST:
        return None
    subject = _PREFIX.sub("", subject, count=1)
    for form in _NUMBERED:
        if found := form.fullmatch(subject):
            if found["number"] and activity.number and found["number"] != str(activity.number):
                return None
            truncated = (
                form is _MIRROR and subject.endswith("...") and len(subject) >= _MIRROR_WIDTH
            )
            return _title(found["title"][:-3] if truncated else found["title"], truncated)
    name = (activity.repository or "").partition("/")[2].lower()
    for form in _NAMING_THE_REPOSITORY:
        if found := form.fullmatch(subject):
            printed = found["repository"]
            if printed.lower() == name if name else printed.islower():
                return _title(found["title"])
    if found := _DISCUSSION.fullmatch(subject):
        return _title(found["title"])
    if (found := _BARE.fullmatch(subject)) and not _is_decorated(found["title"], activity, name):
        return _title(found["title"])
    return None


def _is_decorated(text: str, activity: GitHubActivity, name: str) -> bool:
    """Whether a project's template seems to have put more than the title there. A title can start
    or end with the project's name too, but a template sets it off with punctuation."""
    names = (name, activity.repository, activity.user)
    words = text.split()
    for end in (words[:2], words[:-3:-1]):
        if end and end[0].strip("[]():") in names and (end[0] not in names or _is_dash(end[1:])):
            return True
    return not name or any(word.rstrip(":])").endswith(f"#{activity.number}") for word in words)


def _is_dash(words: list[str]) -> bool:
    return not any(map(str.isalnum, "".join(words)))


def _title(text: str, truncated: bool = False) -> Title | None:
    return Title(text.strip(), truncated) if text.strip() else None
