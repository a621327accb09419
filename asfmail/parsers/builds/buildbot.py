"""Buildbot, from 0.8 on."""

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.builds.branches import is_side_branch
from asfmail.parsers.commits.svn import branch_of
from asfmail.parsers.common.subjects import without_tags
from asfmail.records import Build, BuildResult
from asfmail.utils.patterns import pattern

_RESULTS: dict[str, BuildResult] = {
    "success": "success",
    "passing": "success",
    "restored": "success",
    "succeeded": "success",
    "failure": "failure",
    "failed": "failure",
    "exception": "failure",
    "warnings": "unstable",
    "problem": "unstable",
    "cancelled": "aborted",
}

SUBJECT = r"[Bb]uild(?:bot)?\s(?:success|failure|warnings|exception|cancelled|retry|skipped)\sin\s"
# Some versions have no line break before the one that precedes the link.
_DETAILS = r"[\s\S]{1,400}?\sFull\s++details(?:\s++are\s++available\s++at:\s*+)?"
OPENING = (
    rf"The\sBuildbot\shas\sdetected\san?\s{_DETAILS}"
    rf"|An?\s[a-z ]{{1,30}}\shas\sbeen\sdetected\son\sbuilder\s{_DETAILS}"
    r"|Build\sstatus:\s[\s\S]{1,400}?\sWorker\s++used:"
)

# buildbot failure in ASF Buildbot on tide-trunk   |   Build success in on tide-trunk
_SUBJECT = pattern(rf"(?={SUBJECT})\w++\s(?P<status>\w++)\sin(?:\s.*)?\son\s(?P<job>.++)")
_OPENING = pattern(rf"\s*+(?:{OPENING})")
_REPORTS = (
    # The Buildbot has detected a new failure on builder tide-trunk while building Tide.
    # A restored build has been detected on builder tide-trunk while building Tide.
    pattern(
        r"""(?sx) \s*+ (?: The\sBuildbot\shas\sdetected\san? | An? ) \s (?P<status>[a-z\s]{1,60}?)
        \s (?: on \s++ builder | of ) \s++ (?P<job>.{1,200}?) \s++ (?: while \s++ building | on ) \s
        """
    ),
    # Build status: BUILD FAILED: failed compile (failure)   |   Build status: Build succeeded!
    pattern(r"\s*+Build\sstatus:\s++(?i:build\s++(?:had\s++)?)(?P<status>\w++)"),
)
# Full details are available at:\n https://ci.example.org/builders/tide-trunk/builds/6
# URL: https://ci.example.org/#builders/44/builds/6
_LINK = pattern(
    r"""(?x) (?: available \s++ at | (?<!\S) URL ) : \s++
    (?P<url> https?:// \S{1,500}? /builds/ (?P<number>[0-9]{1,12}) /? ) (?!\S)
    """
)
# Build Source Stamp: [branch main] 1a2b3c   |   Build Source Stamp: [branch tide/trunk] 1100
_SOURCE = pattern(r"Build\s++Source\s++Stamp:\s++\[branch\s++(?P<name>[^\s\]]{1,300}+)\]")


def has_subject(subject: str) -> bool:
    return len(subject) <= 1000 and bool(_SUBJECT.fullmatch(without_tags(subject)))


def has_opening(body: str) -> bool:
    return bool(_OPENING.match(body))


def read_build(subject: str, body: str, rendering: Rendering) -> Build:
    """The build, from the subject where it has the usual form, else from the body."""
    found = _SUBJECT.fullmatch(without_tags(subject)) if has_subject(subject) else None
    found = found or next(filter(None, (form.match(body) for form in _REPORTS)), None)
    parts = found.groupdict() if found else {}
    words = parts.get("status", "").lower().split()
    link = _LINK.search(body, 0, 5000)
    if link and (link.end() == 5000 or (rendering.truncated and link.end() == len(body.rstrip()))):
        link = None
    return Build(
        system="buildbot",
        job=" ".join(parts.get("job", "").split()) or None,
        number=int(link["number"]) if link else None,
        result=next((_RESULTS[word] for word in words if word in _RESULTS), None),
        url=link["url"] if link else None,
        branch=_branch(body),
    )


def _branch(body: str) -> str | None:
    """The branch in the source stamp, which holds a Git branch or ref, or a Subversion path.

    `tide/site` may be either a branch or a path outside all branches, so it gives `None`.
    """
    source = _SOURCE.search(body, 0, 5000)
    if not source:
        return None
    name: str = source["name"]
    if name.startswith("refs/"):
        return None if name.startswith("refs/tags/") else name.removeprefix("refs/heads/")
    if "/" not in name or not is_side_branch(name, ""):
        return name
    return branch_of(f"{name}/")
