"""Jenkins and Hudson: the subjects of both mailers, and the address of a build."""

from urllib.parse import unquote

from attrs import evolve

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.builds.branches import is_branch_name
from asfmail.parsers.common.subjects import without_tags
from asfmail.records import Build, BuildResult
from asfmail.utils.patterns import pattern

RESULTS: dict[str, BuildResult] = {
    "success": "success",
    "successful": "success",
    "succeeded": "success",
    "fixed": "success",
    "stable": "success",
    "normal": "success",
    "passed": "success",
    "failure": "failure",
    "failed": "failure",
    "failing": "failure",
    "broken": "failure",
    "unstable": "unstable",
    "aborted": "aborted",
}
"""By the last word of a status: `Still Failing`, `back to normal`."""

# Build failed in Jenkins:   |   Jenkins build is back to normal :
HEADLINE = (
    r"(?:Build\s++(?:still\s++)?[a-z]{1,12}+\s++in\s++(?:Jenkins|Hudson)"
    r"|(?:Jenkins|Hudson)\s++build\s++(?:is|became)\s++(?:still\s++|back\s++to\s++)?[a-z]{1,12}+)"
    r"\s?:"
)
_SUBJECTS = (
    # Build failed in Jenkins: Tide » main #6
    pattern(rf"(?P<status>{HEADLINE})\s*+(?P<job>.+)\s\#(?P<number>[0-9]{{1,12}})(?:\s.*)?"),
    # Jenkins build is unstable: tide-nightly 9b9dc22a
    pattern(rf"(?P<status>{HEADLINE})\s*+.*+"),
    # tide-nightly - Build # 6 - Still Failing!
    pattern(
        r"(?P<job>.+?)\s-\sBuild\s\#\s?(?P<number>[0-9]{1,12})(?:\s-\s(?P<status>.*+)|\s.*+|!?)"
    ),
    # FAILED: Job 'Tide/main [6]'   |   [BUILD-UNSTABLE]: Job 'Tide/main [main] [6]'
    pattern(
        r"""(?x) \[? (?:BUILD-)? (?P<status>[A-Z]++) \]? :\ Job\ '
        (?P<job>[^\[\]]+) \ (?: \[[^\[\]]*+\]\  )? \[ (?P<number>[0-9]{1,12}) \]' .*+
        """
    ),
    # Job 'tide [6]' is FIXED   |   tide #6 has failed   |   tide - #6 - Failure   |   tide - #6
    pattern(
        r"""(?x)
        (?: Job\ ' (?P<job>[^\[\]]+) \ (?: \[[^\[\]]*+\]\  )? \[ (?P<number>[0-9]{1,12}) \]'
          | (?P<job>[^\#]+) \ \# (?P<number>[0-9]{1,12}) )
        \ (?: - | is | has ) \ (?P<status> (?i: still\  | back\ to\  )? [A-Za-z]++ ) [.!]?
        """
    ),
    pattern(r"(?P<job>[^#]+)\s-\s\#(?P<number>[0-9]{1,12})"),
    # [CI][FAILURE] Tide/main#6 has potential issues
    pattern(r"\[CI\]\[(?P<status>[A-Z]++)\]\s(?P<job>[^#]++)\#(?P<number>[0-9]{1,12})(?:\s.*+)?"),
)
# tide nightly is FIXED
_LAST_WORD = pattern(r"(?r)\s(?:is|has)\s(?P<status>(?i:still\s|back\sto\s)?[A-Za-z]++)[.!]?")
# What a word processor or a browser makes of a subject's marks
_STRAIGHT = str.maketrans("\u2018\u2019\u2013\xa0", "''- ")
_WORD = pattern(r"[A-Za-z]++")
# <https://ci.example.org/job/tide/6/changes>   |   [tide #6|https://ci.example.org/job/tide/6/]
# Addresses of matrix builds hold commas, and those of modules a "$".
_URL = pattern(r"https?://[^\s<>\[\]|\"]++")
_LINK_REACH = 2000
# See <https://ci.example.org/job/tide/6/changes>
_SEE = pattern(r"\s*+See(?:\s++<?+(?P<url>https?://[^\s<>]++>?+)|\s++(?=Changes:|-)|\s*+\Z)")
# The plain mailer's whole first line. A person's sentence would go on.
LINK_OPENING = (
    r"See\s++<?https?://[^\s<>]{1,200}?/job/[^\s<>]{1,600}+>?+"
    r"(?:\s++(?:Changes:|-{2,}+|-\sTo\sunsubscribe|\[)|(?=[ \t]*+(?:\n|\Z)))"
)
_LINK_OPENING = pattern(rf"\s*+{LINK_OPENING}")
# See <https://ci.example.org/job/tide/6/changes>\n\nChanges:\n\n[ann] TIDE-12. Fix it\n\n------
_CHANGES = pattern(r"(?s)\s*+See\s++(?:\S++\s++)?Changes:(?P<changes>.*?)(?:\s-{20}|\Z)")
# /job/Tide/job/main/6   |   /job/tide/jdk=17,label=linux/6   |   /job/tide/org.example$pump/6
_BUILD_PATH = pattern(
    r"""(?x) (?: /job/ (?P<job>[^/?\#]++) )++ (?: /\. )? (?: / [^/?\#=$]*+ [=$] [^/?\#]*+ )?
    / (?P<number>[0-9]{1,12}) (?= [/?\#] | \Z )
    """
)
# /job/tide/changes
_JOB_PATH = pattern(r"(?:/job/(?P<job>[^/?#]++))++/(?:changes|display/)")
# The Apache Jenkins build system has built tide-nightly (build #6)\n\nStatus: Fixed
OPENING = r"The\s(?:Apache\s)?(?:Jenkins|Hudson)\sbuild\ssystem\shas\sbuilt\s"
_REPORT = pattern(
    rf"""(?sx) \s*+ {OPENING} (?P<job>.{{1,300}}?) \s \(build\s++\#(?P<number>[0-9]{{1,12}})\)
    (?: \s++ Status: \s++ (?P<status> (?:Still\s++)? \w++ ) )?
    """
)


def read_result(status: str | None) -> BuildResult | None:
    words = (word.lower() for word in _WORD.findall(status or ""))
    return next((RESULTS[word] for word in words if word in RESULTS), None)


def read_closing_result(subject: str) -> BuildResult | None:
    """The result that a subject of no known form ends with."""
    found = _LAST_WORD.match(subject)
    return read_result(found["status"]) if found else None


def read_subject(subject: str) -> Build | None:
    """The build that a subject names. One with a name in place of `#6` is left without its job."""
    if len(subject) > 1000:
        return None
    subject = without_tags(subject)
    for spelling in dict.fromkeys((subject, subject.translate(_STRAIGHT))):
        for form in _SUBJECTS:
            if found := form.fullmatch(spelling):
                return _build(found.groupdict())
    return None


def read_report(body: str) -> Build | None:
    """The build named at the start of the ASF's template for the extended mailer."""
    found = _REPORT.match(body)
    return _build(found.groupdict()) if found else None


def listed_changes(body: str) -> str | None:
    """The commit messages that the plain mailer lists between its link and the log."""
    found = _CHANGES.match(body)
    return found["changes"] if found else None


def opens_with_link(body: str) -> bool:
    return bool(_LINK_OPENING.match(body))


def read_url(url: str) -> Build | None:
    """The build that a link points into. Its `url` is the build's own page."""
    path = _BUILD_PATH.match(url, url.find("/job/")) if "/job/" in url else None
    if not path:
        return None
    build = _linked_job(path.captures("job"))
    return evolve(build, number=int(path["number"]), url=url[: path.end()] + "/")


def find_build(
    text: str, rendering: Rendering, number: int | None = None, *, before: int
) -> Build | None:
    """The first build that the text links to, of that number if one is given."""
    end = len(text.rstrip())
    for link in _URL.finditer(text):
        if link.start() >= before:
            break
        build = read_url(link[0].rstrip(".,;)'"))
        if build and number in (None, build.number):
            ends_in_number = link.end() == end and build.url == link[0] + "/"
            return None if rendering.truncated and ends_in_number else build
    return None


def with_link(build: Build, body: str, rendering: Rendering) -> Build:
    """The build, completed from its link. Change lists and logs link to other builds too, so only
    the start of the body counts."""
    see = _SEE.match(body)
    end = see.end() if see else _LINK_REACH
    linked = find_build(body, rendering, build.number, before=end)
    if not linked:
        # Jenkins can leave the number out of the link.
        url = (see["url"] or "") if see else ""
        path = _JOB_PATH.match(url, max(0, url.find("/job/")))
        if not path:
            return build
        linked = evolve(_linked_job(path.captures("job")), number=build.number)
    return evolve(linked, job=job_name(build.job, linked.job), result=build.result)


def job_name(printed: str | None, linked: str | None = None) -> str | None:
    """A job's name as printed, or its link's whole path if only the end of that is printed.

    The header, and some templates, give only the branch of a multibranch job.
    """
    name = " ".join((printed or "").split()).removesuffix(" -")
    if not name or (linked and linked.endswith(f" » {unquote(name)}")):
        return linked
    return name


def _linked_job(path: list[str]) -> Build:
    """A link's job as subjects print it, and its branch if it is clearly a multibranch job.

    In a link, the `/` of a branch's name is escaped twice.
    """
    *folders, name = (unquote(unquote(each)) for each in path)
    branch = name if folders and is_branch_name(name) else None
    return Build(system="jenkins", job=" » ".join([*folders, name]), branch=branch)


def _build(parts: dict[str, str | None]) -> Build:
    number = parts.get("number")
    return Build(
        system="jenkins",
        job=job_name(parts.get("job")),
        number=int(number) if number else None,
        result=read_result(parts.get("status")),
    )
