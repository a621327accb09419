"""What "ASF subversion and git services" posts to an issue."""

import regex

from asfmail.decoding.decoded import Rendering
from asfmail.records import Commit
from asfmail.utils.patterns import pattern

# Commit 3f2a...40 in orchard's branch refs/heads/main from [~alee]
# [ https://gitbox.apache.org/repos/asf?p=orchard.git;h=3f2a9c1 ]
#
# Commit 1500000 from Ann Lee in branch 'orchard/branches/1.x'
# [ https://svn.apache.org/r1500000 ]
#
# Every part after the first word is optional, so that a cut text gives what it still has; each
# needs the mark that follows it. Pages turn line breaks into spaces and spaces into line breaks.
_COMMIT = pattern(
    r"""(?sx) Commit \s++ (?:
        (?P<hash> [0-9a-f]{7,64}+ ) \s++ in \s++
        (?: (?: (?P<repository> .{1,200}? ) ['\u2019]s \s++ )?
            branch \s++ (?: (?P<ref> \S++ ) \s++ )? )?
      | (?P<revision> [0-9]{1,12}+ ) \s++ (?! in ) (?= f )
    )
    (?: from \s++ (?P<who> .{0,200}? )
        (?: \s{1,9}+ in \s++ branch \s++ ' (?P<path> [^'\n]{0,400}+ ) ' )?
        \s{0,9}+ \[ \s++ (?= h ) (?: (?P<url> https?://\S++ ) \s++ \] (?P<message> .*+ ) )?
    )?"""
)
_REPOSITORY = pattern(r"(?:[?;]p=|/repos/asf/)(?P<name>[^;/&]+?)(?:\.git)?(?:[;/&]|$)")
_MENTION = pattern(r"\[~(?P<login>.+)\]")
_SVN_BRANCH = pattern(r"(?:^|/)(?:(?P<name>trunk)$|branches/(?P<name>[^/]++))")


def read_commit_comment(text: str, rendering: Rendering) -> Commit | None:
    found = _COMMIT.match(text)
    if not found or not (found["url"] or rendering.truncated):
        return None
    who = " ".join((found["who"] or "").split())
    if mention := _MENTION.fullmatch(who):
        who = mention["login"]
    ref = found["ref"] or found["path"] or None
    repository, branch = _git_place(found) if found["hash"] else ("asf", _svn_branch(ref))
    return Commit(
        vcs="git" if found["hash"] else "svn",
        id=found["hash"] or found["revision"],
        repository=repository,
        ref=ref,
        branch=branch,
        author=who or None,
        author_address=who if "@" in who and " " not in who else None,
        url=found["url"],
        message=(found["message"] or "").strip() or None,
    )


def _git_place(found: regex.Match[str]) -> tuple[str | None, str | None]:
    """The sentence can have a display name, such as `Orchard`. The URL has the real one."""
    in_url = _REPOSITORY.search(found["url"] or "")
    ref = found["ref"] or "refs/"
    branch = ref.removeprefix("refs/heads/")
    return (
        in_url["name"] if in_url else found["url"] and found["repository"],
        None if branch.startswith("refs/") else branch,
    )


def _svn_branch(path: str | None) -> str | None:
    found = _SVN_BRANCH.search(path or "")
    return found["name"] if found else None
