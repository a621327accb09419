"""What the name of a built branch says. No build server's mail states the kind of a branch."""

from asfmail.utils.patterns import pattern

# 2.1   |   2.x   |   9x   |   2_1_x   |   2.1.0-rc1   |   2-10-stable   |   1.x-maintenance
# A longer number by itself is that of an issue.
_VERSION = r"""v? (?: \d{1,2}+ | \d{3,4}+ (?= \. ) ) x? (?: [-._] (?: \d{1,4}+ | x ) ){0,4}+
    (?: [-._]? (?: rc | m | alpha | beta | incubating | lts | stable | test | dev | fixes | branch
        | release | maint (?: enance )? ) [-.]? \d{0,3}+ ){0,2}"""
# main   |   asf-site   |   release/tide-2.1   |   branch-2.1   |   REL_2_STABLE   |   2.x
_LASTING = pattern(
    rf"""(?ix) main | master | trunk | develop | asf-site | asf-staging | gh-pages
    | (?: rel | releases? | support | maint (?: enance )? | stable ) / .++
    | (?: branch | rel | releases? | maint (?: enance )? | stable | support | version | candidate
        | main | master | dev | develop ) [-_]? {_VERSION}
    | (?! \d++ \Z ) {_VERSION}
    """
)
# These are main and release branches too, but also names of ordinary jobs.
# staging   |   17   |   tide-2.1.x
_LASTING_OR_JOB = pattern(
    rf"""(?ix) dev | development | (?: un )? stable | next | release | production | staging
    | \d\d? | [a-z]++ [-_] (?= [\d._]++ x ) {_VERSION}
    """
)
# tide-2.1   |   tide-core-2.1.0-rc1
_NAMED_VERSION = pattern(
    rf"(?ix) (?P<name> [a-z] [a-z\d-]{{0,60}}? ) [-_/] (?= v? \d++ [._] ) {_VERSION}"
)
_WORD = pattern(r"[a-z][a-z\d]*+")
# PR-12   |   PR-12-merge   |   TIDE-1234-grow-the-cache
_NUMBERED = pattern(r"PR-\d++(?:-head|-merge)?|[A-Z]{2,30}+-\d{3,9}+(?:[-_].*+)?")


def is_side_branch(branch: str, project: str) -> bool:
    """Whether a branch is neither a main nor a release branch.

    `project` is the name of the repository or the job. It tells a release branch such as
    `tide-2.1` from a contributor's `jackson-2.15`.
    """
    if _LASTING.fullmatch(branch) or _LASTING_OR_JOB.fullmatch(branch):
        return False
    named = _NAMED_VERSION.fullmatch(branch)
    return not (named and _words(named["name"]) <= _words(project))


def is_branch_name(name: str) -> bool:
    """Whether a name is clearly a branch's, and not that of a job in a folder.

    Jenkins allows no `/` in the name of a job.
    """
    return "/" in name or bool(_NUMBERED.fullmatch(name) or _LASTING.fullmatch(name))


def _words(name: str) -> set[str]:
    return set(_WORD.findall(name.lower()))
