"""Build mail and build comments. All fixtures are invented, as are their people and projects."""

import pytest
from attrs import evolve

import asfmail
from asfmail.decoding.decoded import Rendering
from asfmail.parsers.builds.branches import is_side_branch
from asfmail.parsers.builds.comment import read_build_comment
from asfmail.records import Build
from tests.parsers.gitbox import parse

JENKINS = "Apache Jenkins Server <jenkins@builds.apache.org>"
URL = "https://ci.example.org/job/tide/61/"
BUILD = Build(system="jenkins", job="tide", number=61, url=URL)
SEE = f"See <{URL}display/redirect?page=changes>\n\nChanges:\n\n[annlee] Fix the pump\n"
REPORT = (
    "The Apache Jenkins build system has built tide (build #61)\n\nStatus: Still Failing\n\n"
    f"Check console output at {URL} to view the results.\n"
)
RUN_URL = "https://github.com/apache/tide/actions/runs/70123456789"
RUN_SUBJECT = '[GH] (tide/main): Workflow run "Unit "fast" tests" failed!'
RUN = (
    'The GitHub Actions job "Unit "fast" tests" on tide.git/main has failed.\n'
    "Run started by GitHub user annlee (triggered by bochan).\n\nHead commit for run:\n"
    "1a2b / Ann Lee <ann@example.org>\nUndo\n\n"
    "Report URL: https://github.com/apache/tide/actions/runs/1\n\nWith regards, Ann\n\n"
    f"Report URL: {RUN_URL}\n\nWith regards,\nGitHub Actions via GitBox\n"
)
BOT_URL = "https://ci.example.org/#builders/4/builds/61"
OLD_BOT = (
    "The Buildbot has detected a restored build on builder tide while building Tide.\n"
    f"Full details are available at:\n    {BOT_URL}\n\nBuildbot URL: https://ci.example.org/\n"
)
STAMP = "Build Source Stamp: [branch {}] 1100\nBlamelist: Ann\n"
NEW_BOT = f"Build status: BUILD FAILED: compile\nWorker used: w1\nURL: {BOT_URL}\nBlamelist: Ann\n"


@pytest.mark.parametrize(
    ("subject", "result"),
    [
        ("Build failed in Jenkins: tide #61", "failure"),
        ("Build failed in Hudson: tide #61", "failure"),
        ("Build aborted in Jenkins: tide #61", "aborted"),
        ("Jenkins build is back to normal : tide #61", "success"),
        ("Jenkins build is back to stable : tide #61", "success"),
        ("Jenkins build became unstable:  tide #61", "unstable"),
        ("Hudson build is still unstable: tide 9b9dc22a", "unstable"),
        ("[JENKINS] tide - Build # 61 - Still Unstable!", "unstable"),
        ("tide - Build # 61 - Fixed", "success"),
        ("[dev@tide] [JENKINS] tide - Build # 61 - Fixed", "success"),
        ("[BUILD-FAILURE]: Job 'tide [main] [61]'", "failure"),
        ("SUCCESSFUL: Job 'tide [61]'", "success"),
        ("Job 'tide [61]' is FIXED", "success"),
        ("Job 'tide [main] [61]' is still failing!", "failure"),
        ("tide #61 has failed", "failure"),
        ("The nightly is FIXED", "success"),
        ("Build failed in Jenkins: tide - #61", "failure"),
        ("tide - #61 - Unstable", "unstable"),
        ("[CI][FAILURE] tide#61 has potential issues", "failure"),
    ],
)
def test_jenkins_subjects(subject, result):
    found = parse(SEE, subject, JENKINS)
    assert (found.build, found.person, found.warnings) == (evolve(BUILD, result=result), None, ())


def test_a_subject_without_a_result_names_the_build():
    found = parse(SEE, "tide - #61", JENKINS)
    assert (found.build, [each.code for each in found.warnings]) == (BUILD, ["not_understood"])


@pytest.mark.parametrize(
    ("subject", "header", "path", "job"),
    [
        ("It broke", "main", "Tide/job/core/job/main/6/", "Tide » core » main"),
        ("It broke", "main", "Tide/job/main/display/redirect", "Tide » main"),
        ("It broke", "fix%2Fa", "Tide/job/fix%252Fa/6/", "Tide » fix/a"),
        ("core » main - Build # 6 - Fixed", "x", "Tide/job/core/job/main/6/", "Tide » core » main"),
        ("It broke", "main", "domain/6/", "main"),
        ("It broke", "The pump", "Tide/job/pump/6/", "The pump"),
    ],
)
def test_a_multibranch_job_is_its_whole_path(subject, header, path, job):
    body = f"See <https://ci.example.org/job/{path}>\n"
    assert parse(body, subject, JENKINS, f"X-Jenkins-Job: {header}\n").build.job == job


@pytest.mark.parametrize("end", [" (triggered by bochan).", "."])
def test_a_runs_login_is_kept_whole(end):
    body = RUN.replace("annlee (triggered by bochan).", f"dependabot[bot]{end}")
    assert parse(body, RUN_SUBJECT).actor == "dependabot[bot]"


def test_a_pipeline():
    url = "https://ci.example.org/job/Tide/job/3/6/"
    found = parse(f"See {url}\n", "Build succeeded in Jenkins: Tide TLP » 3 #6", JENKINS)
    assert found.build == evolve(BUILD, job="Tide TLP » 3", number=6, result="success", url=url)


def test_a_custom_subject_leaves_it_to_headers_and_body():
    headers = "X-Jenkins-Job: tide\nX-Jenkins-Result: UNSTABLE\n"
    found = parse(f"Details: {URL}console.\n", "Nightly", "Ann <ann@example.org>", headers)
    assert found.build == evolve(BUILD, result="unstable")
    assert parse(REPORT, "Nightly", JENKINS).build == evolve(BUILD, result="failure")


def test_an_unknown_result_is_warned_of():
    found = parse(SEE, "tide - Build # 61 - Soggy", JENKINS)
    assert (found.build, [each.code for each in found.warnings]) == (BUILD, ["not_understood"])


def test_links_to_other_builds_are_not_taken():
    body = "See <https://ci.example.org/job/tide/changes>\n\nhttps://ci.example.org/job/up/9/\n"
    found = parse(body, "Jenkins build is unstable: tide 9b9dc22a", JENKINS)
    assert found.build == Build(system="jenkins", job="tide", result="unstable")
    assert parse(f"After {URL}\n", "tide - Build # 62 - Fixed", JENKINS).build.url is None


def test_github_actions():
    found = parse(RUN, RUN_SUBJECT)
    job = 'Unit "fast" tests'
    run = Build(system="github_actions", job=job, number=70123456789, result="failure", url=RUN_URL)
    run = evolve(run, repository="apache/tide", branch="main")
    assert (found.build, found.actor, found.person) == (run, "annlee", None)
    assert (
        parse(RUN.replace("/main has failed", " has succeeded"), RUN_SUBJECT).build.result
        == "success"
    )


@pytest.mark.parametrize(
    ("subject", "body", "result"),
    [
        ("buildbot success in ASF Buildbot on tide", OLD_BOT, "success"),
        ("Buildbot exception in  on tide", OLD_BOT, "failure"),
        ("Nightly", OLD_BOT, "success"),
        ("Build failure in on tide", NEW_BOT, "failure"),
        ("[dev@tide] Build failure in on tide", NEW_BOT, "failure"),
    ],
)
def test_buildbot(subject, body, result):
    expected = evolve(BUILD, system="buildbot", result=result, url=BOT_URL)
    assert parse(body, subject, "buildbot@apache.org").build == expected


@pytest.mark.parametrize(
    ("subject", "sender"),
    [
        ("Build failed in Jenkins: tide #61", "Ann Jenkins <ann@example.org>"),
        ("Build failed in Jenkins: tide #61", "Jen Lee <je...@apache.org>"),
        ("Re: Build failed in Jenkins: tide #61", "Ann <jenkins@example.org>"),
        ("[dev@tide] Fwd: tide - Build # 61 - Fixed", "Ann <builds@example.org>"),
    ],
)
def test_a_persons_mail_is_no_build(subject, sender):
    assert parse(SEE, subject, sender).kind == "other"


@pytest.mark.parametrize(
    ("sender", "body", "kind"),
    [
        ("Al Jenkins <jenkins@example.org>", f"Why did {URL} fail?\n", "other"),
        ("Wei Ci <ci@example.org>", f"Why did {URL} fail?\n", "other"),
        ("Mr. Jenkins <jenkins@example.org>", SEE, "build"),
        ("Mr. Jenkins <jenkins@ci.apache.org>", "It failed.\n", "build"),
        ("Tide CI <tide@example.org>", "It failed.\n", "build"),
        ("Apache Jenkins Server via dev <dev@tide.apache.org>", "It failed.\n", "build"),
    ],
)
def test_a_subject_is_enough_only_from_a_server(sender, body, kind):
    assert parse(body, "Build failed in Jenkins: tide #61", sender).kind == kind


@pytest.mark.parametrize(
    ("place", "repository", "branch"),
    [
        ("tide.git", "apache/tide", None),
        ("tide.js.git/dependabot/npm/a.git/b-2", "apache/tide.js", "dependabot/npm/a.git/b-2"),
        ("tide", None, None),
    ],
)
def test_a_run_without_its_link_names_repository_and_branch(place, repository, branch):
    body = RUN.replace("tide.git/main", place).partition("Report URL")[0]
    build = parse(body, RUN_SUBJECT).build
    assert (build.repository, build.branch) == (repository, branch)


@pytest.mark.parametrize(
    ("path", "branch"),
    [
        ("Tide/job/core/job/main", "main"),
        ("Tide/job/branch-2.1", "branch-2.1"),
        ("Tide/job/PR-12", "PR-12"),
        ("Tide/job/TIDE-1234", "TIDE-1234"),
        ("Tide/job/fix%252Fa", "fix/a"),
        ("main", None),
        ("Tide/job/nightly", None),
        ("Tide/job/release", None),
        ("Tide/job/tide-2.1.x", None),
        ("Tide/job/JDK-17", None),
    ],
)
def test_a_jenkins_link_gives_a_branch_only_where_it_is_no_ordinary_job(path, branch):
    url = f"https://ci.example.org/job/{path}/"
    builds = [
        parse(f"See <{url}6/>\n", "Build failed in Jenkins: tide #6", JENKINS).build,
        parse(f"See <{url}changes>\n", "Build failed in Jenkins: tide #6", JENKINS).build,
        read_build_comment(f"Integrated in tide #6 (See [{url}6/])", Rendering()),
        read_build_comment(f"-1 overall.\nConsole output: {url}6/console", Rendering()),
    ]
    assert [each.branch for each in builds] == [branch] * 4


@pytest.mark.parametrize(
    ("stamp", "branch"),
    [
        ("main", "main"),
        ("release/2.1", "release/2.1"),
        ("refs/heads/fix/a", "fix/a"),
        ("refs/pull/12/merge", "refs/pull/12/merge"),
        ("refs/tags/a", None),
        ("tide/trunk", "trunk"),
        ("tide/branches/2.1.x", "2.1.x"),
        ("tide/site", None),
    ],
)
def test_buildbots_branch(stamp, branch):
    assert parse(OLD_BOT + STAMP.format(stamp), "Nightly", JENKINS).build.branch == branch


LASTING = """main master trunk develop staging asf-site 3 2.x 2.1 v2.1.0 2.1.0-rc1 branch-2
branch_9x release-2.1 release/tide-2.1 rel/2 support/tide-1.x REL_2_STABLE v2-10-test tide-2.1
tide-core-2.1.0 pump-2.1.x"""
SIDE = """PR-12 refs/pull/12/merge dependabot/npm/a-2 renovate/a-2.x fix-typo patch-1 TIDE-1234
TIDE-12 main-fix release-notes jackson-2.15 bump-tide-2.1 feature/main 1234 812-fix
gh-readonly-queue/main/pr-1-a"""


def test_a_side_branch_is_neither_a_main_nor_a_release_branch():
    names = LASTING.split() + SIDE.split()
    assert [name for name in names if is_side_branch(name, "apache/tide-core")] == SIDE.split()


def test_a_whole_actions_report_needs_no_sign_off():
    found = parse(RUN.rpartition("\nWith regards")[0], RUN_SUBJECT)
    assert (found.build.url, found.truncated) == (RUN_URL, False)


MAILS = [
    (SEE, "Build failed in Jenkins: tide #61", JENKINS),
    (SEE, "Jenkins build is unstable: tide 9b9dc22a", JENKINS),
    (REPORT, "tide - Build # 61 - Still Failing", JENKINS),
    (RUN.replace("runs/1\n", "\n"), RUN_SUBJECT, "git@apache.org"),
    (OLD_BOT, "buildbot success in on tide", "buildbot@apache.org"),
    (OLD_BOT.replace("Tide.\n", ". "), "buildbot success in on tide", "buildbot@apache.org"),
    (NEW_BOT, "Build failure in on tide", "buildbot@apache.org"),
    (OLD_BOT + STAMP.format("main"), "buildbot success in on tide", "buildbot@apache.org"),
]


@pytest.mark.parametrize(("body", "subject", "sender"), MAILS)
def test_a_page_tells_the_same_and_a_cut_one_nothing_else(body, subject, sender):
    whole = parse(body, subject, sender).build
    flat = " ".join(body.split())
    for text in (body, flat):
        assert [each.build for each in asfmail.parse_text(f"{subject}\n\n{text}")] == [whole]
    for end in range(len(flat)):
        for found in asfmail.parse_text(f"{subject}\n\n{flat[:end]}"):
            assert_part_of(getattr(found, "build", None), whole)


def assert_part_of(part, whole):
    for name in ("system", "job", "number", "result", "url", "repository", "branch"):
        assert getattr(part, name, None) in (None, getattr(whole, name))


PATCH = "https://issues.example.org/secure/attachment/1/a.patch"
RESULTS = f"Here are the results of testing the latest attachment:\n{PATCH}\n\n"
CONSOLE = f"\n\nConsole output: {URL}console\n\nThe end."
NIGHTLY = f"Results for branch main\n\t[build #61 on builds.a.o|{URL}]: "
COMMENTS = [
    (f"{NIGHTLY}(x) *{{color:red}}-1 overall{{color}}*\n----\n(/) +1 a", "jenkins", "failure"),
    (f"{NIGHTLY.replace('#61', 'rc 1')}(/) *{{color:green}}+1 overall", "jenkins", "success"),
    (f"\\\\\n\\\\\n| (x) *{{color:red}}-1 overall{{color}}* |{CONSOLE}", "precommit", "failure"),
    (f"Integrated in tide #61 (See [{URL}])", "jenkins", None),
    (
        f"Integrated in tide #61 (See [{URL}])\n    Fix #3\n\n     Result = FAILURE\nann : x",
        "jenkins",
        "failure",
    ),
    (f"-1, because the pump broke.{CONSOLE}", "precommit", "failure"),
    (f"ABORTED: Integrated in Jenkins build tide #61 (See [{URL}])\nFix", "jenkins", "aborted"),
    (f"Integrated in !https://ci.example.org/a.png! [tide #61|{URL}]", "jenkins", None),
    (f"Build unstable in Jenkins: tide #61\n\nSee {URL}", "jenkins", "unstable"),
    (
        f"+1, {PATCH} applied and successfully tested. Results are at {URL}console",
        "precommit",
        "success",
    ),
    (f"-1, because {PATCH} broke the pump.{CONSOLE}", "precommit", "failure"),
    (f"{{color:red}}-1 overall{{color}}.  {RESULTS}+1 tests.{CONSOLE}", "precommit", "failure"),
    (
        f"| (/) *{{color:green}}+1 overall{{color}}* |\n| Console output | {URL}console |",
        "precommit",
        "success",
    ),
    (
        f"{RESULTS}SUCCESS:{{color}} +1 due to a\nERROR:{{color}} -1 due to b{CONSOLE}",
        "precommit",
        "failure",
    ),
    (f"{RESULTS}{{color:green}}Overall:{{color}} +1 all pass{CONSOLE}", "precommit", "success"),
]


@pytest.mark.parametrize(("text", "system", "result"), COMMENTS)
def test_comments(text, system, result):
    branch = "main" if text.startswith("Results for branch") else None
    whole = evolve(BUILD, system=system, result=result, branch=branch)
    assert read_build_comment(text, Rendering()) == whole
    assert read_build_comment(" ".join(text.split()), Rendering(flattened=True)) == whole
    for end in range(len(text)):
        assert_part_of(read_build_comment(text[:end], Rendering(truncated=True)), whole)


@pytest.mark.parametrize("flat", [False, True])
def test_a_result_in_the_commits_message_is_not_the_builds(flat):
    text = f"Integrated in tide #61 (See [{URL}])\n    Log Result = FAILURE too (ann : rev 1)"
    assert read_build_comment(text, Rendering(flattened=flat)) == BUILD


@pytest.mark.parametrize("text", ["", "+1", "+1, nice work", "Integrated in the next release."])
def test_other_comments(text):
    assert read_build_comment(text, Rendering()) is None


def test_real_mail(corpus):
    seen = 0
    for found in asfmail.read(corpus / "asterixdb-*.mbox", corpus / "jackrabbit-dev-2012-01.mbox"):
        assert (found.kind == "build") == (found.mail.sender.address or "").startswith("jenkins@")
        if found.kind == "build":
            seen += 1
            assert all((found.build.job, found.build.result, not found.warnings))
    assert seen
