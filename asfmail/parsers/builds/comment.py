"""What Jenkins and the pre-commit testers post as JIRA comments."""

from attrs import evolve

from asfmail.decoding.decoded import Rendering
from asfmail.parsers.builds import jenkins
from asfmail.records import Build, BuildResult
from asfmail.utils.patterns import pattern

# SUCCESS: Integrated in Jenkins build tide-trunk #6 (See [https://ci.example.org/job/tide-trunk/6/])
# Integrated in !https://ci.example.org/blue.png! [tide-trunk #6|https://ci.example.org/job/...]
# Build failed in Jenkins: Tide » main #6\n\nSee https://ci.example.org/job/Tide/job/main/6/
_JENKINS = pattern(
    rf"""(?sx) \s*+
    (?: (?: (?P<status>[A-Z_]{{1,12}}+) : \s++ )? Integrated \s++ in \s++
        (?: (?:Jenkins|Hudson) \s++ build \s++ )?+ (?: ![^\s!]++! \s++ \[ )?+
      | (?P<status>{jenkins.HEADLINE}) \s*+
    )
    (?: (?P<job>.{{1,300}}?) \s \# (?P<number>[0-9]{{1,12}}) (?![0-9]) )?
    """
)
#  (See [https://ci.example.org/job/tide-trunk/6/])
_JENKINS_LINK = pattern(r"\s*+(?:\(?See\s++[\[<]?+|\|)\s*+(?=http)")
#      Result = SUCCESS
# annlee : https://svn.example.org/viewvc?rev=12
#
# A commit's message stands before it. Without lines, only what follows tells the two apart.
_RESULT = r"Result\s++=\s++(?P<status>SUCCESS|FAILURE|UNSTABLE|ABORTED)"
_JENKINS_RESULT = pattern(rf"(?mr)^\ {{5}}{_RESULT}\ *+$")
_FLAT_JENKINS_RESULT = pattern(rf"(?r)\s{_RESULT}(?=\Z|(?:\s++[^\s(]++){{1,4}}?\s++:(?!\S))")

# Results for branch branch-2
#     [build #41 on builds.a.o|https://ci.example.org/job/Tide/job/branch-2/41/]: (x) *-1 overall*
_NIGHTLY = pattern(
    r"""(?sx) \s*+ Results \s++ for \s++ branch \s++ (?P<branch>\S{1,300}+) .{0,300}?
    \s \[? build \s++
    (?: \# (?P<number>[0-9]{1,12}) \s | [^\#\s][^|\n]{0,100}? \s )?? \s*+ on \s++ builds\.a\.o
    (?: \| (?P<link> [^\]]{1,1000}+ \] ) )?
    (?: : \s++ (?: \(.\) \s*+ )? \*? (?: \{color:\#?\w++\} )? (?P<vote>[-+]1) \s++ overall )?
    """
)

_VOTE = r"(?P<vote>[-+]?[01])"
_VERDICTS = (
    # -1 overall.   |   | (/) *{color:green}+1 overall{color}* |
    # In 2015 lines of \\, which are line breaks in JIRA's markup, stand above it.
    pattern(
        rf"\s*+(?:\\\\\s*+)*+(?:\|\s*+\(.\)\s*+)?\*?(?:\{{color:\#?\w++\}})?{_VOTE}\s++overall"
    ),
    # -1, because 3 attempts failed
    pattern(r"\s*+(?P<vote>[-+]1),\s++because\s"),
    # +1, http://issues.example.org/attachment/1/a.patch applied and successfully tested
    pattern(
        r"""(?sx) \s*+ (?P<vote>[-+][01]) [,\s] .{0,400}?
        (?: applied \s++ and \s++ successfully | /secure/attachment/ | latest \s++ attachment
          | build \s++ or \s++ testing \s++ failed | could \s++ not \s++ apply )
        """
    ),
)
# Hive's, Sqoop's and Oozie's testers put their votes further down.
_LATE_VERDICT = pattern(
    r"\s*+(?:\{color:\w++\}Overall|Here\s++are\s++the\s++results\s++of\s++testing|Testing\s++JIRA)"
)
# {color:red}Overall:{color} -1 due to an error   |   {color:green}*+1 Overall result
_OVERALL = pattern(r"Overall(?::\{color\}|\{color\}:)\s++(?P<vote>[-+]1)|(?P<vote>[-+]1)\sOverall")
# {color:red}ERROR:{color} -1 due to 2 failed/errored test(s)
_PART_VOTE = pattern(r"(?:ERROR|SUCCESS):\{color\}\s++(?P<vote>[-+]1)\s")
# Console output: http...   |   | Test Results | http...   |   Results are at http...
_RUN_LINK = pattern(
    r"""(?ix) (?: console \s++ output | test \s++ results | results \s++ are \s++ at
                | run \s++ is \s++ available \s++ at ) [\s:|.]++ (?=http)
    """
)
_VOTES: dict[str, BuildResult] = {"+1": "success", "-1": "failure"}


def read_build_comment(text: str, rendering: Rendering) -> Build | None:
    """The build that a machine account's comment reports, if any."""
    text = text.rstrip()
    return _read_jenkins(text, rendering) or _read_nightly(text) or _read_precommit(text, rendering)


def _read_jenkins(text: str, rendering: Rendering) -> Build | None:
    found = _JENKINS.match(text)
    if not found or not (found["job"] or rendering.truncated):
        return None
    status = found["status"]
    result_line = _FLAT_JENKINS_RESULT if rendering.flattened else _JENKINS_RESULT
    if not status and (last := result_line.search(text)):
        status = last["status"]
    has_number = found["number"] and not (rendering.truncated and found.end() == len(text))
    number = int(found["number"]) if has_number else None
    link = _JENKINS_LINK.match(text, found.end())
    linked = jenkins.find_build(text[link.end() :], rendering, number, before=1) if link else None
    return Build(
        system="jenkins",
        job=jenkins.job_name(found["job"], linked.job if linked else None),
        number=number,
        result=jenkins.read_result(status),
        url=linked.url if linked else None,
        branch=linked.branch if linked else None,
    )


def _read_nightly(text: str) -> Build | None:
    found = _NIGHTLY.match(text)
    if not found:
        return None
    linked = jenkins.read_url((found["link"] or "").removesuffix("]").strip())
    number = int(found["number"]) if found["number"] else None
    build = linked or Build(system="jenkins", number=number)
    return evolve(build, result=_VOTES.get(found["vote"]), branch=found["branch"])


def _read_precommit(text: str, rendering: Rendering) -> Build | None:
    if verdict := next(filter(None, (form.match(text) for form in _VERDICTS)), None):
        result = _VOTES.get(verdict["vote"])
    elif _LATE_VERDICT.match(text):
        result = _late_result(text, rendering)
    else:
        return None
    link = _RUN_LINK.search(text)
    linked = jenkins.find_build(text[link.end() :], rendering, before=len(text)) if link else None
    return evolve(linked or Build(system="precommit"), system="precommit", result=result)


def _late_result(text: str, rendering: Rendering) -> BuildResult | None:
    if overall := _OVERALL.search(text):
        return _VOTES[overall["vote"]]
    votes = set(_PART_VOTE.findall(text))
    if "-1" in votes:
        return "failure"
    return "success" if votes and not rendering.truncated else None
