"""GitBox's reports of GitHub Actions runs."""

from typing import NamedTuple

from asfmail.decoding.decoded import Rendering
from asfmail.records import Build
from asfmail.utils.patterns import pattern

OPENING = r'The\sGitHub\s++Actions\s++job\s++["\u201c]'
# The GitHub Actions job "CI" on tide.git/main has failed.
# Run started by GitHub user annlee (triggered by bochan).
_REPORT = pattern(
    rf"""(?sx) \s*+ {OPENING} (?P<job>.{{1,500}}?) ["\u201d] \s++ on \s++
    (?: (?P<repository>[\w.-]{{1,100}}?) \.git (?: / (?P<branch>\S++) )? | \S++ ) \s++ has \s++
    (?P<result> failed | succeeded ) \.
    (?: \s++ Run \s++ started \s++ by \s++ GitHub \s++ user \s++ (?P<user>\S+?) \.? (?=\s) )?
    """
)
# https://github.com/apache/tide/actions/runs/7012345678
_RUN_URL = (
    r"https://github\.com/(?P<repository>[\w.-]++/[\w.-]++)/actions/runs/(?P<run>[0-9]{1,18}+)"
)
_RUN = pattern(_RUN_URL)
# It follows the commit's message, which can hold anything.
# Report URL: https://github.com/apache/tide/actions/runs/7012345678
_LINK = pattern(
    rf"""(?x) Report \s++ URL: \s++
    (?P<url> {_RUN_URL} (?:/\S*+)? )
    (?: \s++ (?P<sign_off> With \s++ regards ) | \s++ \Z )
    """
)


class Run(NamedTuple):
    build: Build
    user: str | None


def read_run(body: str, rendering: Rendering) -> Run | None:
    """The run that a body reports. A truncated body's last link may be one in the message."""
    report = _REPORT.match(body)
    if not report:
        return None
    ending = _LINK.finditer(body, max(0, len(body) - 2000))
    links = [link for link in ending if link["sign_off"] or not rendering.truncated]
    link = links[-1] if links else None
    # GitBox serves only the ASF's organization on GitHub, so it leaves that out.
    named = report["repository"] and f"apache/{report['repository']}"
    build = Build(
        system="github_actions",
        job=" ".join(report["job"].split()),
        number=int(link["run"]) if link else None,
        result="failure" if report["result"] == "failed" else "success",
        url=link["url"] if link else None,
        repository=link["repository"] if link else named,
        branch=report["branch"],
    )
    return Run(build, report["user"])


def repository_of(url: str | None) -> str | None:
    """The repository in the link to a run, such as `apache/tide`."""
    found = _RUN.match(url or "")
    return found["repository"] if found else None
