"""Changes, and one row for what several mails tell of."""

from attrs import evolve

from asfmail import (
    BugzillaNotification,
    Build,
    Change,
    Comment,
    FileChange,
    ReviewComment,
    load,
    parse,
)
from tests.making import (
    PULL,
    activity,
    build_mail,
    comment,
    commit,
    commit_bot,
    day,
    github,
    github_bot,
    jira,
    mail,
    push,
    rows,
)
from tests.parsers.reviews import gerrit_mail

CHANGE = ("field", "old", "new", "inferred")


def test_a_list_field_gives_a_row_for_each_value():
    sprints = Change("sprints", "S1", "S2, S3", added=("S2", "S3"), removed=("S1",))
    archive = load([jira(0, "updated", sprints, Change("Hadoop Flags", None, "Reviewed"))])
    assert rows(archive, "changes", *CHANGE) == [
        ("sprints", "S1", None, False),
        ("sprints", None, "S2", False),
        ("sprints", None, "S3", False),
        ("Hadoop Flags", None, "Reviewed", False),
    ]


def test_implied_changes_are_marked_and_printed_ones_not_doubled():
    archive = load([jira(0, "reopened"), jira(1, "updated", Change("status", "Reopened", "Done"))])
    assert rows(archive, "changes", *CHANGE) == [
        ("status", None, "Reopened", True),
        ("resolution", None, None, True),
        ("status", "Reopened", "Done", False),
    ]


def test_bugzilla_rows_have_a_bug_id_and_no_key():
    bug = BugzillaNotification(
        mail=mail(0),
        bug_id=5,
        changes=(Change("status", "NEW", "RESOLVED"),),
        comment=Comment(id=1),
    )
    archive = load([bug, evolve(bug, mail=mail(1), bug_id=6)])
    assert rows(archive, "changes", "bug_id", "key") == [(5, None), (6, None)]
    assert rows(archive, "comments", "bug_id") == [5, 6]
    assert archive.issues.empty


def test_two_bugzillas_share_their_numbers_but_not_their_comments():
    archive = load(
        BugzillaNotification(mail=mail(when), bug_id=5, comment=Comment(id=1, body=body))
        for when, body in enumerate(["Leaks", "Leaks", "Crashes"])
    )
    assert rows(archive, "comments", "body") == ["Leaks", "Crashes"]


def test_an_edit_replaces_the_text_and_keeps_author_and_date():
    edits = [Comment(id=1, body="new"), Comment(id=2, body="better", previous_body="Done")]
    archive = load(
        [
            comment(0, "old", id=1),
            jira(1, "resolved", comment=Comment(body="Done")),
            *(jira(2, "comment_edited", actor="Bo Chan", comment=edit) for edit in edits),
            jira(3, "comment_deleted", comment=Comment(previous_body="new")),
        ]
    )
    assert rows(archive, "comments", "date", "person", "body", "edited") == [
        (day(0), "Ann Lee", "new", True),
        (day(1), "Ann Lee", "better", True),
    ]


def test_a_github_comment_and_its_relay_are_one():
    told = activity(body="Looks good -- thanks", url=f"{PULL}#issuecomment-9", title="Dam")
    relay = activity(body="Looks  good")
    archive = load([github_bot(0, relay), github(0.01, told)])
    assert rows(archive, "github", "date", "key", "title", "url") == [
        (day(0), "OTTER-1", "Dam", told.url)
    ]
    assert rows(archive, "comments", "kind", "key", "body", "comment_id") == [
        ("github", "OTTER-1", told.body, 9)
    ]


def test_the_same_words_twice_are_two_comments():
    again = activity(body="retest this")
    records = [tell(when, again) for when in (0, 0.01) for tell in (github, github_bot)]
    assert len(load(records).comments) == 2


def test_comments_differ_by_anchor_text_repository_and_time():
    first = activity(body="+1", url=f"{PULL}#issuecomment-1")
    for when, second in [
        (0, evolve(first, url=f"{PULL}#issuecomment-2")),
        (0, evolve(first, url=PULL, body="-1")),
        (0, evolve(first, url=None, repository="apache/otter-site")),
        (3, evolve(first, url=PULL)),
    ]:
        assert len(load([github(0, first), github_bot(when, second)]).comments) == 2


def test_a_review_gives_a_comment_for_each_hunk():
    hunks = (ReviewComment(path="a.py", body="Why?"), ReviewComment(path="b.py", body="Nice"))
    review = activity("review_commented", url=f"{PULL}#discussion_r5", review_comments=hunks)
    archive = load([github(0, review), github_bot(0, review)])
    assert rows(archive, "comments", "path", "comment_id") == [("a.py", 5), ("b.py", None)]


def test_a_commit_is_one_row_per_branch_and_commit_mail_wins():
    mailed = commit(files=(FileChange("dam.py", "added"),))
    relayed = commit(author="bchan")
    archive = load([commit_bot(0, relayed), push(1, mailed), push(2, evolve(mailed, branch="1.x"))])
    assert rows(archive, "commits", "date", "key", "branch", "author", "pusher") == [
        (day(0), "OTTER-1", "main", "Bo Chan", "cdiaz"),
        (day(2), None, "1.x", "Bo Chan", "cdiaz"),
    ]
    assert archive.commits["files"][0] == [{"path": "dam.py", "action": "added"}]


def test_a_revision_merges_without_its_branch_but_not_across_repositories():
    revision = commit(vcs="svn", id="120", repository="asf", branch=None)
    archive = load(
        [
            push(0, revision),
            commit_bot(1, evolve(revision, branch="trunk")),
            push(2, evolve(revision, repository="dist")),
        ]
    )
    assert rows(archive, "commits", "repository", "branch") == [("asf", "trunk"), ("dist", None)]


def test_commits_whose_id_was_cut_off_stay_apart():
    assert len(load([push(0, commit("a", id=None), commit("b", id=None))]).commits) == 2


def test_a_build_is_one_row_until_its_number_is_used_again():
    build = Build(system="jenkins", job="Otter", number=3, result="failure")
    told = [comment(0, build=evolve(build, result=None), key=key) for key in ("OTTER-1", "OTTER-2")]
    archive = load([*told, build_mail(0.1, build), build_mail(400, build)])
    assert rows(archive, "builds", "key", "result") == [("OTTER-1", "failure"), (None, "failure")]


def test_a_restored_change_is_reopened():
    mails = [
        gerrit_mail.mail("Ann Lee has abandoned this change.", "\nAbandoned\n", "abandon"),
        gerrit_mail.mail("Ann Lee has restored this change.", "\nRestored\n", "restore"),
    ]
    assert sorted(rows(load(list(map(parse, mails))), "reviews", "action")) == [
        "closed",
        "reopened",
    ]


RUN = Build(system="github_actions", job="CI", number=3, result="failure")
PLACE = ("repository", "branch", "side_branch")


def test_runs_of_one_workflow_in_two_repositories_stay_apart():
    linked = evolve(RUN, url="https://github.com/apache/otter/actions/runs/3")
    archive = load([build_mail(0, linked), build_mail(0.1, evolve(RUN, repository="apache/dam"))])
    assert rows(archive, "builds", "repository") == ["apache/otter", "apache/dam"]


def test_a_build_of_a_side_branch_is_marked():
    places = [
        ("apache/otter", "main", False),
        ("apache/otter", "otter-2.1", False),
        ("apache/otter", "dependabot/npm/reed-2", True),
        ("apache/dam", None, None),
    ]
    runs = [evolve(RUN, repository=repository, branch=branch) for repository, branch, _ in places]
    archive = load([build_mail(index / 10, run) for index, run in enumerate(runs)])
    assert rows(archive, "builds", *PLACE) == places


def test_a_build_gets_its_branch_from_any_report():
    build = Build(system="jenkins", job="Otter » PR-7", number=3)
    archive = load([build_mail(0, build), comment(0.1, build=evolve(build, branch="PR-7"))])
    assert rows(archive, "builds", *PLACE) == [(None, "PR-7", True)]
