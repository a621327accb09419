"""A Review Board request, as it is mailed and as reviews quote it."""

from attrs import frozen

from asfmail.parsers.common.subjects import is_passed_on
from asfmail.parsers.reviews.reading import Reading, first_number, group, last_match
from asfmail.records.code import ReviewAction
from asfmail.utils.patterns import pattern

# (Updated March 4, 2024, 10:02 a.m.)
#
# Status
# ------
#
# This change has been marked as submitted.
#
# Review request for tide and Ann Lee.
_STATE = pattern(
    r"""(?x) \s*+ (?P<updated> \(Updated\s [^()]{0,80}+ \) \s*+ )?
    (?: Status \s++ -++ \s++ This\schange\shas\sbeen\s
        (?: (?P<merged> marked\sas\s(?:submitted|completed) ) | (?P<closed> discarded ) )
      | (?(updated) | (?P<opened> Review\srequest\sfor ) ) )?
    """
)
_ACTIONS: dict[str | None, ReviewAction] = {
    "opened": "opened",
    "updated": "updated",
    "merged": "merged",
    "closed": "closed",
}


def _heading(title: str, dashes: int) -> str:
    """A title over its rule, of which a listing page leaves the length modulo four."""
    rule = rf"(?:\s++-{{{dashes}}}|\ -{{{dashes % 4}}})"
    return rf"(?<!\S)(?:{title})(?:\s\(updated\))?{rule}(?!\S)"


_CHANGES = pattern(_heading("Changes", 7))
_DESCRIPTION = pattern(_heading("Description", 7))
# Until 2012 the description was headed "Summary", and the bugs stood under it.
_SUMMARY = pattern(_heading("Summary", 7))
_DIFFS = pattern(_heading("Diffs", 5))
_TESTING = pattern(_heading("Testing", 7))

# Bugs: TIDE-7
#     https://issues.apache.org/jira/browse/TIDE-7
#
# Repository: tide
_REPOSITORY = pattern(r"(?r)(?<!\S)Repository: (?P<name>[^\n]{1,200}?)\s*+")
# From version 6 on, it follows the last section.
# Repository: tide
#   Branch: main
_CLOSING_REPOSITORY = pattern(
    r"(?<!\S)Repository: (?P<name>[^\n]{1,200}?)(?:\s++Branch: [^\n]{1,300}+)?\s*+\Z"
)
_BUGS = pattern(
    r"""(?rx) (?<!\S) (?: Bugs: | This\saddresses\sbugs? ) \s [^\n]{1,500}?
    (?: \s*+ https?://\S+ )* \s*+"""
)
_NEW_SUMMARY = pattern(_heading(r"Summary(?=\s\(updated)", 17))
# Diff: https://reviews.apache.org/r/4711/diff/3/
_REVISION = pattern(r"(?<!\S)Diff:\s++\S{1,300}?/diff/(?:(\d++)/?)?\s")
# Thanks,
#
# Bo Chan
_THANKS = pattern(r"(?r)(?<!\S)Thanks,\s++(?P<name>[^\n]{1,100}?)\s++")


@frozen(kw_only=True)
class Request:
    """What a request's text says."""

    action: ReviewAction = "updated"
    body: str | None = None
    """A new request's description; else what its author says about the change to it."""
    repository: str | None = None
    revision: int | None = None
    signed: str | None = None
    """Its author, if that is who acted."""


def read_request(text: str, reading: Reading, *, needs_thanks: bool = True) -> Request:
    """Read a request. With `needs_thanks`, it is whole only if it ends with its author's thanks."""
    state = _STATE.match(text)
    by_subject: ReviewAction = "updated" if is_passed_on(reading.decoded.head.subject) else "opened"
    action = _ACTIONS.get(state.lastgroup if state else None, by_subject)
    # People write such headings too. The template's first comes before theirs, and its last after.
    description = _DESCRIPTION.search(text)
    start = description or _SUMMARY.search(text)
    end = last_match(_DIFFS, text) or last_match(_TESTING, text)
    thanks = _THANKS.match(text) if needs_thanks else None
    is_whole = start and (thanks if needs_thanks else _TESTING.search(text))
    if not is_whole:
        reading.missing("the request")
    above = text[: start.start() if start else None]
    repository = _REPOSITORY.match(above) if start else None
    if action == "opened":
        body = text[start.end() : end.start() if end else None] if start else ""
        body = body if description else _without_bugs(body)
    else:
        body = _changes(above[: repository.start() if repository else None])
    revision = _REVISION.search(text, end.end()) if end else None
    if is_whole and revision and not repository:
        last = thanks.start() if thanks else len(text)
        repository = _CLOSING_REPOSITORY.search(text, revision.end(), last)
    return Request(
        action=action,
        body=body.strip() or None,
        repository=group(repository, "name"),
        revision=first_number(group(revision, 1)),
        signed=thanks["name"] if thanks and action == "opened" and not reading.truncated else None,
    )


def _changes(text: str) -> str:
    """The section "Changes", out of what stands above the repository."""
    start = _CHANGES.search(text)
    if not start:
        return ""
    end = _NEW_SUMMARY.search(text, start.end())
    return text[start.end() : end.start()] if end else _without_bugs(text[start.end() :])


def _without_bugs(text: str) -> str:
    bugs = _BUGS.match(text)
    return text[: bugs.start()] if bugs else text
