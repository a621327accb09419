"""The mailer of git-wip-us.apache.org, about 2011 to 2019: a numbered series for each push. Only
its first part names the refs, and a large commit's diffs fill parts of their own."""

import regex

from asfmail.decoding.decoded import DecodedMail, Head, Rendering
from asfmail.parsers.commits.git_files import read_changes
from asfmail.parsers.commits.git_pages import restore_lines
from asfmail.parsers.commits.reading import (
    Changes,
    Reading,
    branch_of,
    claim,
    git_time,
    split_author,
)
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.records import Commit, CommitNotification, RefUpdate
from asfmail.records.code import RefAction
from asfmail.utils.patterns import pattern

_FORCED = "[Forced Update!]"

# [02/51] [partial] larch git commit: Fix it   |   git commit: Fix it   |   [larch] Git Push Summary
_SUBJECT = pattern(
    r"""(?x)
    (?: \[ (?: (?P<part> \d{1,9} ) / (?P<parts> \d{1,9} ) | [\w !@.-]{1,100} ) \] \s++ ){0,5}?
    (?: (?: (?P<repository> [\w.-]++ ) \s++ )? git\s++commit:
      | (?: \[ (?P<repository> [\w.-]++ ) \] \s++ )? Git\ Push\ Summary )
    """
)

# Repository: larch
# Updated Branches:
#   refs/heads/main 1a2b3c4d5 -> 6e7f8a9b0 (forced update)
# Updated Tags:  refs/tags/v1 [created] 1a2b3c4d5
_OPENING = pattern(r"(?:Repository:\s++(?P<repository>\S++)\s++)?(?=Updated\s++(?:Branches|Tags):)")
_REF = pattern(
    r"""(?x) (?: Updated\s++ (?: Branches | Tags ) : \s*+ ){0,2} (?P<name> refs/\S++ ) \s++
    (?: (?P<old> [\da-f]{4,40} ) \s++ -> \s++ (?P<new> [\da-f]{4,40} )
      | \[created\] \s++ (?P<new> [\da-f]{4,40} )
      | \[deleted\] \s++ (?P<old> [\da-f]{4,40} ) )
    (?: \s++ | (?<= [\da-f]{9} ) \Z ) (?P<forced> \(forced\s++update\) \s*+ )?
    """
)
_UNREAD_REF = pattern(
    r"Updated\s++(?:Branches|Tags):|refs/\S++\s++(?:\[|[\da-f]++(?:\s++-|\s*+\Z))"
)

# Project: http://git-wip-us.apache.org/repos/asf/larch/repo
# Commit: http://git-wip-us.apache.org/repos/asf/larch/commit/1a2b3c4d
# Tree: ...
# Diff: ...
#
# Branch: refs/heads/main
# Commit: 1a2b3c4d...
# Parents: 5e6f7a8
# Author: Ann Lee <ann@example.org>
# Authored: Wed Jun 1 08:59:25 2016 +0200
# Committer: ...
# Committed: ...
#
# ---------------------------------------------------------------------- and the diffstat
#
# A text can be cut anywhere, so each line is optional.
_DETAILS_START = pattern(r"(?<!\S)Project:\s++http\S*+(?:(?<=/repo)\s++(?:Commit:|\S*+\Z)|\Z)")
_DETAILS = pattern(
    r"""(?x) Project: \s++ (?P<project> \S++ ) \s++
    (?: Commit: \s++ (?P<url> http\S++ ) \s++ )? (?: (?: Tree | Diff ) : \s++ \S++ \s++ ){0,2}
    (?: Branch: \s++ (?P<ref> \S++ ) \s++ )?
    (?: Commit: \s++ (?P<id> [\da-f]{40} ) \s*+ )?
    (?: Parents: (?P<parents> [\s\da-f]*+ ) (?=Author) )?
    (?: Author: (?P<author> (?s:.){0,1000}? ) \s Authored: \s*+ )?
    (?: (?P<date> \w{3} \s (?s:.){10,30}? \s [-+]\d{4} ) \s*+ )?
    (?P<whole> Committer: (?s:.){0,1000}? \s Committed: (?s:.){10,40}? \s [-+]\d{4}
        \s*+ (?: -++ (?: \n | (?=\s) ) )? )?
    """
)
# http://git-wip-us.apache.org/repos/asf/larch/blob/1a2b3c4d/README
_DIFFS = pattern(r"https?://[^\s/]++/repos/asf/(?P<repository>[^\s/]++)/blob/")
# What stands in place of the diffstat of a commit that changes nothing.
_NO_STAT = pattern(r"[\s-]*+\Z")


def _claim(head: Head) -> Claim:
    return claim(
        head, _SUBJECT, signed=head.fields.get("x-mailer", "").startswith("ASF-Git Admin Mailer")
    )


def _parse(decoded: DecodedMail) -> CommitNotification | None:
    reading = Reading.of(decoded)
    text = reading.text()
    subject = _SUBJECT.match(decoded.head.subject or "")
    part, parts = subject.group("part", "parts") if subject else (None, None)
    opening = _OPENING.match(text) if int(part or 1) == 1 else None
    if not (subject or opening or _claim(decoded.head) is Claim.SURE):
        return None
    refs, rest = _refs(text, opening.end(), reading) if opening else ((), text)
    diffs = _DIFFS.match(rest)
    start = (
        None if diffs and reading.rendering.flattened else _details_start(rest, reading.rendering)
    )
    known = opening or diffs or start is not None or (reading.rendering.truncated and part)
    if not known and _claim(decoded.head) is not Claim.SURE:
        return None

    named = (found["repository"] for found in (opening, subject, diffs) if found)
    repository = next(filter(None, named), None)
    commit = None
    if start is not None or (reading.is_open and rest and not diffs):
        commit = _commit(rest, len(rest) if start is None else start, reading, repository)
    elif not diffs and (rest.strip() or not opening):
        reading.missing("the commit")
    return reading.record(
        pusher=reading.sender_login(),
        repository=commit.repository if commit else repository,
        refs=refs,
        commit=commit,
        part=part,
        parts=parts,
    )


def _refs(text: str, at: int, reading: Reading) -> tuple[tuple[RefUpdate, ...], str]:
    """The refs of the opening block, and the text after it."""
    rows = []
    while row := _REF.match(text, at):
        rows.append(row)
        at = row.end()
    rest = text[at:]
    if _UNREAD_REF.match(rest):
        reading.missing("an updated ref")
        rest = rest.partition("\n\n")[2]
    unmarked = _unmarked_means(rows, rest, reading)
    return tuple(_ref_update(row, unmarked) for row in rows), rest


def _unmarked_means(rows: list[regex.Match[str]], rest: str, reading: Reading) -> bool | None:
    """Whether an updated ref without `(forced update)` was forced. The subject may say so too."""
    if reading.rendering.truncated and "(forced update)".startswith(rest):
        return None
    in_message = _FORCED in rest.partition("\n")[0]
    if _FORCED not in (reading.decoded.head.subject or "") or in_message:
        return False
    if any(row["forced"] for row in rows):
        return False
    return True if sum(bool(row["old"] and row["new"]) for row in rows) == 1 else None


def _ref_update(row: regex.Match[str], unmarked: bool | None) -> RefUpdate:
    name, old, new = row.group("name", "old", "new")
    if old and new:
        forced = True if row["forced"] else unmarked
        return RefUpdate(name=name, old=old, new=new, action="updated", forced=forced)
    action: RefAction = "created" if new else "deleted"
    return RefUpdate(name=name, old=old, new=new, action=action, forced=False)


def _details_start(text: str, rendering: Rendering) -> int | None:
    """The last such block: a message can hold a pasted one, and a diff's lines have a prefix."""
    starts = (found.start() for found in _DETAILS_START.finditer(text))
    return max(
        (at for at in starts if rendering.flattened or at == 0 or text[at - 1] == "\n"),
        default=None,
    )


def _commit(text: str, start: int, reading: Reading, repository: str | None) -> Commit:
    details = _DETAILS.match(text, start)
    said = details.groupdict() if details else {}
    changes = Changes()
    if details and details["whole"]:
        changes = _changes(text[details.end() :], reading)
    else:
        reading.missing("the commit's details")
    author, address = split_author(said.get("author"))
    parents = said.get("parents")
    return Commit(
        vcs="git",
        id=said.get("id"),
        repository=repository or (said["project"].split("/")[-2] if said else None),
        ref=said.get("ref"),
        branch=branch_of(said.get("ref")),
        author=author,
        author_address=address,
        authored_at=git_time(said.get("date")),
        parents=None if parents is None else tuple(parents.split()),
        url=said.get("url"),
        message=text[:start].strip(),
        **changes._asdict(),
    )


def _changes(text: str, reading: Reading) -> Changes:
    if _NO_STAT.match(text):
        reading.truncated |= reading.is_open
        return Changes()
    return read_changes(restore_lines(text) if reading.rendering.flattened else text, reading)


PARSER = Parser(
    kind="commit",
    claim=_claim,
    parse=_parse,
    page_subject=(
        r"(?:\[\d{1,9}/\d{1,9}\] )?(?:\[(?:partial|abbrv|Forced Update!)\] ){0,3}"
        r"(?:(?:[\w.-]{1,100} )?git commit: |(?:\[[\w.-]{1,100}\] )?Git Push Summary)"
    ),
    page_opening=(
        r"(?:Repository:\s[\w.-]{1,100}\s{1,9}Updated\s(?:Branches|Tags):"
        r"|Updated\sBranches:\s{1,9}refs/)"
    ),
)
