"""GitBox's git-multimail, from late 2016: a mail for each ref that a push moved, and one for
each new commit. A push of one commit gets a single mail that is both."""

from asfmail.decoding.decoded import DecodedMail, Head
from asfmail.parsers.commits import git_pages
from asfmail.parsers.commits.git_files import read_changes
from asfmail.parsers.commits.multimail_refs import combined_update, ref_update
from asfmail.parsers.commits.reading import (
    Changes,
    Reading,
    branch_of,
    claim,
    git_time,
    split_author,
)
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.records import Commit, CommitNotification
from asfmail.utils.patterns import pattern

# [larch] branch main updated: Fix it   |   [larch] 02/05: Fix it
# (larch) tag v1 created (now 1a2b3c4)
_SUBJECT = pattern(
    r"""(?x) (?: \[ [^\]\s]++ \] \s )?? [\[(] (?P<repository> [\w.-]++ ) [\])] \s++
    (?: (?P<part> \d{2,9} ) / (?P<parts> \d{2,9} ) :
      | (?P<type> branch | tag | annotated\ tag | reference ) \s++ (?P<name> \S++ ) \s++
        (?P<change> (?: created | updated | deleted ) \b .* ) )
    """
)

# This is an automated email from the ASF dual-hosted git repository.
#
# alee pushed a commit to branch main
# in repository https://gitbox.apache.org/repos/asf/larch.git
#
# View the commit online:
# https://github.com/apache/larch/commit/1a2b3c4...
_OPENING = pattern(
    r"""(?x) This\s++is\s++an\s++automated\s++email\s++from\s++the\s++
    (?: ASF\s++dual-hosted\s++git\s++repository | git\s++hooks/post-receive\s++script ) \.
    (?: \s++ (?P<pusher> (?s:.){1,100}? ) \s{1,9}+ pushed\s++a\s++ (?P<what> commit | change )
        (?: \s++to\s++ (?P<type> branch | tag | annotated\s++tag | reference )
            \s++ (?P<name> \S++ ) (?=\s)
            (?: \s++in\s++repository\s++ (?P<repository> \S++ ) (?=\s)
                (?: \s++View\s++the\s++commit\s++online: \s++ (?P<url> \S++ ) (?=\s) )?
    )? )? )?
    """
)
_NAMESPACES = {"branch": "refs/heads/", "tag": "refs/tags/", "annotated": "refs/tags/"}

# The following commit(s) were added to refs/heads/main by this push:
#      new 1a2b3c4 Fix it
# 1a2b3c4 is described below
_COMBINED = pattern(r"\s*+The\s++following\s++commit\(s\)")
_DESCRIBED = pattern(r"(?<!\S)[\da-f]{4,64}\s++is\s++described\s++below(?=\s++commit\s[\da-f]{40})")

# commit 1a2b3c4...
# Merge: 5d6e7f8 9a0b1c2
# Author: Ann Lee <ann@example.org>
# AuthorDate: Wed Jun 1 08:59:25 2016 +0200
_COMMIT = pattern(
    r"""(?x) \s*+ commit \s++ (?P<id> [\da-f]{40} ) \b
    (?: \s++ Merge: (?: \s++ (?P<parent> [\da-f]{4,64}+ ) (?=\s) )++ (?= \s++ A ) )?
    (?: \s++ Author: (?P<author> (?s:.){0,1000}? ) \s (?: Author )? Date:
        (?: \s*+ (?P<date> (?s:.){10,40}? \s [-+]\d{4} ) (?!\S)
            (?: \s++ Commit: (?s:.){0,1000}? CommitDate: (?s:.){10,40}? \s [-+]\d{4} )?
    )? )?
    """
)
# The message is indented by four, so any of these lines ends it. Only a merge has no "---".
_MESSAGE_END = pattern(r"(?m)^(?:---\n|(?= \S|diff --)|(?P<notes>Notes(?: \(\S++\))?:\n))")
_INDENT = pattern(r"(?m)^ {1,4}")
_LINE_LIMIT = 499  # a line that was cut has this length, its " [...]" included

# ... 1234 lines suppressed ...
_SUPPRESSED = pattern(r"(?r)(?<!\S)\.\.\.\s\d{1,12}\slines\ssuppressed\s\.\.\.\n?")
# --
# To stop receiving notification emails like this one, please contact
# "commits@larch.apache.org" <commits@larch.apache.org>.
_FOOTER = pattern(
    r"(?r)(?<![^\s])--\s{1,3}To\sstop\sreceiving\snotification\semails\s(?s:.){0,300}?"
)
# A mail about a ref alone can be as short as a preview.
_CLOSING = ("were added by this update.", "does not discard any commits from the repository.")


def _claim(head: Head) -> Claim:
    return claim(head, _SUBJECT, signed="x-git-multimail-version" in head.fields)


def _parse(decoded: DecodedMail) -> CommitNotification | None:
    reading = Reading.of(decoded, closing=_CLOSING)
    text = _without_ending(reading)
    opening = _OPENING.match(text)
    if not opening and _claim(decoded.head) is not Claim.SURE:
        return None
    subject = _SUBJECT.match(decoded.head.subject or "")
    said = {
        name: value
        for found in (subject, opening)
        for name, value in (found.groupdict() if found else {}).items()
        if value
    }
    headers = decoded.head.fields
    repository = _bare_name(said.get("repository") or headers.get("x-git-repo", ""))
    ref = headers.get("x-git-refname", "").strip() or _full_name(said)
    rest = text[opening.end() :] if opening else text

    update = commit = None
    if "what" not in said:
        reading.missing("the opening lines")
    if said.get("what") != "commit" and "part" not in said:
        update = ref_update(ref, headers, said.get("change", ""), rest)
        if not update or not update.action:
            reading.missing("the ref's change")
    else:
        if _COMBINED.match(rest):
            described = _DESCRIBED.search(rest)
            update = combined_update(ref, headers, rest[: described.end()] if described else "")
            rest = rest[described.end() :] if described else ""
        commit = _commit(rest, reading, repository, ref, said.get("url"))
    return reading.record(
        pusher=_pusher(said.get("pusher"), reading),
        repository=repository,
        refs=(update,) if update else (),
        commit=commit,
        part=said.get("part"),
        parts=said.get("parts"),
    )


def _without_ending(reading: Reading) -> str:
    """The text before the footer and before the note of suppressed lines."""
    text = reading.text()
    for ending in (_FOOTER, _SUPPRESSED):
        found = ending.match(text)
        if found and (reading.rendering.flattened or text.endswith("\n", 0, found.start())):
            text = text[: found.start()].rstrip() + "\n"
            reading.truncated |= ending is _SUPPRESSED
    return text


def _bare_name(printed: str) -> str | None:
    return printed.strip().removesuffix(".").rpartition("/")[2].removesuffix(".git") or None


def _full_name(said: dict[str, str]) -> str | None:
    if "name" not in said:
        return None
    return _NAMESPACES.get(said["type"].split()[0], "") + said["name"]


def _pusher(printed: str | None, reading: Reading) -> str | None:
    if printed is None:
        return reading.sender_login()
    return None if printed == "unknown user" else " ".join(printed.split())


def _commit(
    text: str, reading: Reading, repository: str | None, ref: str | None, url: str | None
) -> Commit | None:
    header = _COMMIT.match(text)
    if not header or not header["date"]:
        reading.missing("the commit's header")
    if not header:
        return None
    parents = tuple(header.captures("parent")) or None
    author, address = split_author(header["author"])
    message, changes = None, Changes()
    if header["date"]:
        message, changes = _message_and_changes(
            text[header.end() :], reading, is_merge=bool(parents)
        )
    return Commit(
        vcs="git",
        id=header["id"],
        repository=repository,
        ref=ref,
        branch=branch_of(ref),
        author=author,
        author_address=address,
        authored_at=git_time(header["date"]),
        parents=parents,
        url=url,
        message=message,
        **changes._asdict(),
    )


def _message_and_changes(
    text: str, reading: Reading, *, is_merge: bool
) -> tuple[str | None, Changes]:
    flattened = reading.rendering.flattened
    message, stat = git_pages.split_message(text, is_merge=is_merge) if flattened else _split(text)
    if stat:
        changes = read_changes(stat, reading)
        if flattened and not git_pages.has_sure_total(text):
            changes = Changes(changes.files)
    else:  # an empty commit, unless something else explains the missing diffstat
        reading.truncated |= reading.is_open and not is_merge
        changes = Changes() if is_merge or reading.truncated else Changes((), 0, 0)
    reading.truncated |= any(
        line.endswith(" [...]") and (flattened or len(line) >= _LINE_LIMIT)
        for line in message.split("\n")
    )
    message = _INDENT.sub("", message).strip("\n").rstrip()
    return message if message or stat or not reading.truncated else None, changes


def _split(text: str) -> tuple[str, str]:
    """The message, and the diffstat with the diffs."""
    ends = _MESSAGE_END.finditer(text, 1)
    first = next(ends, None)
    if not first:
        return text, ""
    last = next((end for end in ends if not end["notes"]), None) if first["notes"] else first
    return text[: first.start()], text[last.end() :].lstrip("\n") if last else ""


PARSER = Parser(
    kind="commit",
    claim=_claim,
    parse=_parse,
    page_subject=(
        r"[\[(][\w.-]{1,100}[\])] (?:\d{2,9}/\d{2,9}:|"
        r"(?:branch|tag|annotated tag|reference) \S{1,250} (?:created|updated|deleted)\b)"
    ),
    page_opening=(
        r"This\sis\san\sautomated\semail\sfrom\sthe\sASF\sdual-hosted\sgit\srepository\."
        r"\s{1,9}\S{1,100}\spushed"
    ),
)
