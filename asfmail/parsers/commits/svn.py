"""Subversion's mailer: a revision, split into parts when its diffs are long; a changed revision
property; a lock."""

from collections.abc import Sequence

import regex
from attrs import evolve

from asfmail.decoding.decoded import DecodedMail, Head
from asfmail.parsers.commits.reading import Reading, claim
from asfmail.parsers.commits.svn_paths import DIFF_START, split_log
from asfmail.parsers.common.parser import Claim, Parser
from asfmail.records import Commit, CommitNotification
from asfmail.utils.patterns import pattern

# svn commit: r1234 [2/3] - in /larch/trunk: a.c b/   |   svn propchange: r1234 - svn:log
_SUBJECT = pattern(
    r"""(?x) (?: \[ [^\]\s]++ \] \s++ )? svn \s
    (?: commit: \s++ r (?: ev\s )? \d++
        (?: \s++ \[ (?P<part> \d{1,9} ) / (?P<parts> \d{1,9} ) \] )?
        (?: \s++ - \s++ (?: in\s++ )? (?: /?:\s++ )? /? (?P<root> [^\s/:]++ ) )?
      | propchange: \s++ r \d | (?: un )? lock: \s++ /? (?P<root> [^\s/:]++ )? )
    """
)

# Author: alee
# Date: Sat Jun  4 08:03:46 2016
# New Revision: 1234
#
# URL: http://svn.apache.org/viewvc?rev=1234&view=rev
_REVISION = pattern(
    r"""(?x) Author: \s++ (?P<author> \S++ ) \s++ Date: (?s:.){10,50}? New\s++Revision:
    (?: \s++ (?P<id> \d++ ) \s++ (?: URL: \s++ (?P<url> \S++ ) \s++ )? )?
    """
)
# Author: alee                      Author: alee
# Revision: 1234                    Comment: (empty)
# Modified property: svn:log        Locked paths:
_NO_REVISION = pattern(
    r"""(?x) Author: \s++ (?P<author> \S++ ) \s++
    (?: Revision: \s++ \d++ \s++ (?: \w++\s++property | Property\s++Name ) :
      | (?P<lock> Comment: | (?: Unl | L ) ocked\s++paths: ) )
    """
)
_LOCKED = pattern(r"(?<!\S)(?:Unl|L)ocked\s++paths:")

# dist.apache.org numbers its own revisions, and the top directory tells its mail.
_DIST_ROOTS = ("dev", "release")
_LAYOUT = ("trunk", "branches", "tags")


def _claim(head: Head) -> Claim:
    return claim(head, _SUBJECT, signed=head.fields.get("x-mailer", "").startswith("svnmailer"))


def _parse(decoded: DecodedMail) -> CommitNotification | None:
    reading = Reading.of(decoded)
    text = reading.text()
    subject = _SUBJECT.match(decoded.head.subject or "")
    part, parts, root = subject.group("part", "parts", "root") if subject else (None, None, None)
    is_sure = _claim(decoded.head) is Claim.SURE
    repository, commit = _repository(None, root), None

    if revision := _REVISION.match(text):
        pusher = _login(revision["author"])
        commit = _commit(revision, text[revision.end() :], root, reading)
        if int(parts or 1) > 1:  # the last diff may go on in the next part
            commit = evolve(commit, lines_added=None, lines_removed=None)
        repository = commit.repository
    elif (event := _NO_REVISION.match(text)) and (
        subject or is_sure or not event["lock"] or _LOCKED.search(text)
    ):
        pusher = _login(event["author"])
    elif int(part or 1) > 1 and (is_sure or reading.rendering.truncated or DIFF_START.match(text)):
        pusher = reading.sender_login()
    elif is_sure:
        pusher = reading.sender_login()
        reading.missing("the revision's header")
    else:
        return None
    return reading.record(
        pusher=pusher, repository=repository, commit=commit, part=part, parts=parts
    )


def _commit(header: regex.Match[str], text: str, root: str | None, reading: Reading) -> Commit:
    message, changes = split_log(text, reading)
    paths = [file.path for file in changes.files or ()]
    return Commit(
        vcs="svn",
        id=header["id"],
        repository=_repository(header["url"], paths[0].partition("/")[0] if paths else root),
        branch=_branch(paths),
        author=_login(header["author"]),
        authored_at=reading.decoded.mail.date,  # the body's time has no zone
        url=header["url"],
        message=message,
        **changes._asdict(),
    )


def _login(author: str) -> str | None:
    return None if author == "(unknown)" else author


def _repository(url: str | None, root: str | None) -> str | None:
    if url:
        return "dist" if "//dist.apache.org/" in url else "asf"
    if root is None:
        return None
    return "dist" if root in _DIST_ROOTS else "asf"


def _branch(paths: Sequence[str]) -> str | None:
    branches = set(map(branch_of, paths))
    return branches.pop() if len(branches) == 1 else None


def branch_of(path: str) -> str | None:
    """A path that does not end in a slash is a file, so `branches/README` names no branch."""
    folders = iter(path.split("/")[:-1])
    layout = next((folder for folder in folders if folder in _LAYOUT), None)
    return "trunk" if layout == "trunk" else next(folders, None) if layout == "branches" else None


PARSER = Parser(
    kind="commit",
    claim=_claim,
    parse=_parse,
    page_subject=r"svn (?:commit: r(?:ev )?\d|propchange: r\d|(?:un)?lock: )",
    page_opening=(
        r"Author:\s\S{1,100}\s{1,9}(?:Date:\s\w{3}\s\w{3}\s{1,2}\d\d?\s[\d:]{8}\s\d{4}\s{1,9}New\s"
        r"Revision:|Revision:\s\d{1,12}\s{1,9}\w{5,8}\sproperty:"
        r"|(?:Comment:\s(?s:.){1,300}?)?(?:Unl|L)ocked\spaths:)"
    ),
)
