"""Extraction of the commits that a mail reports."""

from datetime import datetime
from typing import NamedTuple

from asfmail.facts.identities import build_author_identity
from asfmail.facts.keys import Mention, extract_mentions
from asfmail.facts.texts import iter_complete_matches, may_be_truncated
from asfmail.parsers.common.accounts import person_behind
from asfmail.records import Commit, Notification
from asfmail.utils.patterns import pattern
from asfmail.utils.times import to_utc

# This closes #12, #13   |   Closes #12 from ann/dam   |   Merge pull request #12 from ann/dam
# `is_own` needs "this" or the start of a sentence: "the next commit closes #12" is about another.
CLOSING_REFERENCE = pattern(
    r"""(?imx) \# (?<= (?: (?: ^ | [.;:(\[-] ) [ \t]{0,9} (?P<is_own> close[sd]? )
        | \b (?P<is_own> this ) \s closes | \b close[sd]?
        | \b (?P<is_merge> merge \s pull \s request ) ) :? \s{1,3} \# )
    (?P<number> [0-9]{1,9}+ ) \b
    (?= (?P<origin> \s from \s [\w-]++ / ) | (?P<more> (?: [\s,&/+] | and ){1,9}+ \# [0-9] ) | )"""
)
# Without rights on GitHub, committers closed unwanted pull requests with an empty commit:
# Close stale PRs   |   Closes #12: won't fix
_DISCARDING = pattern(
    r"""(?ix)
      \b (?: stale | abandoned | obsolete | outdated | inactive | old ) \s (?: prs? | pull ) \b
    | \b clos (?: e | es | ing ) \b .* \b (?: won.?t \s? fix | not \s merg\w++ | without \s merg\w++
                                      | rejected | invalid | duplicate | superseded ) \b"""
)
_MAX_MERGED_PULLS = 3
"""A commit that closes more pull requests discards them."""


class FileFact(NamedTuple):
    path: str
    action: str | None


class CommitFact(NamedTuple):
    group: str
    """The grouping key: equal for all facts that may describe this commit."""
    person: str | None
    identity: str | None
    commit_id: str | None
    vcs: str
    repository: str | None
    branch: str | None
    ref: str | None
    author: str | None
    author_address: str | None
    authored_at: datetime | None
    pusher: str | None
    parents: tuple[str, ...] | None
    url: str | None
    message: str | None
    files: tuple[FileFact, ...] | None
    mentions: tuple[Mention, ...]
    merges: tuple[int, ...]
    """The numbers of the pull requests that it merges, according to `message`."""
    lines_added: int | None
    lines_removed: int | None


def extract_commit(record: Notification, commit: Commit, mail_id: str) -> CommitFact:
    is_truncated = may_be_truncated(record, commit.message)
    person, files = person_behind(commit.author), commit.files
    return CommitFact(
        group=f"{commit.vcs} {commit.id or mail_id}",
        person=person,
        identity=build_author_identity(commit, person),
        commit_id=commit.id,
        vcs=commit.vcs,
        repository=commit.repository,
        branch=commit.branch,
        ref=commit.ref,
        author=commit.author,
        author_address=commit.author_address,
        authored_at=to_utc(commit.authored_at),
        pusher=record.actor if record.kind == "commit" else None,
        parents=commit.parents,
        url=commit.url,
        message=commit.message,
        files=None if files is None else tuple(FileFact(file.path, file.action) for file in files),
        mentions=extract_mentions(commit.message, is_truncated),
        merges=_parse_merged_pulls(commit.message or "", is_truncated),
        lines_added=commit.lines_added,
        lines_removed=commit.lines_removed,
    )


def _parse_merged_pulls(message: str, is_truncated: bool) -> tuple[int, ...]:
    if "#" not in message or _DISCARDING.search(message.partition("\n")[0][:200]):
        return ()
    matches = iter_complete_matches(CLOSING_REFERENCE, message, is_truncated)
    numbers = tuple(dict.fromkeys(int(m["number"]) for m in matches if m["number"][0] != "0"))
    return numbers if len(numbers) <= _MAX_MERGED_PULLS else ()
