"""The change list and the four headline fields. All mail here is invented."""

import pytest

from asfmail import Change, parse
from tests import jira_mail as jira
from tests.jira_mail import FIELDS, KEY


@pytest.mark.parametrize(
    ("label", "value", "change"),
    [
        ("Status", "Done  (was: In Review)", Change("status", "In Review", "Done")),
        ("Assign To", "Bo Chan", Change("assignee", None, "Bo Chan")),
        ("Assignee", "    (was: Lee (Annie), Ann)", Change("assignee", "Lee (Annie), Ann")),
        ("type", "Bug  (was: Task)", Change("issue_type", "Task", "Bug")),
        ("Hadoop Flags", "Reviewed, Other", Change("Hadoop Flags", None, "Reviewed, Other")),
        ("Time Spent", "2d  (was: 1d)", Change("time_spent", "1d", "2d")),
        ("Summary", "Keep a (was: b)", Change("summary", None, "Keep a (was: b)")),
        ("Labels", "a  (was: )", Change("labels", None, "a", ("a",))),
        ("Labels", "b c  (was: a b)", Change("labels", "a b", "b c", ("c",), ("a",))),
        ("Sprint", "S 1, S 1  (was: S 1)", Change("sprints", "S 1", "S 1, S 1", ("S 1",))),
        (
            "Description",
            "New  (was: One\ntwo (2)\n\nthree)",
            Change("description", "One\ntwo (2)\n\nthree", "New"),
        ),
        ("Environment", "    (was: One\ntwo)", Change("environment", "One\ntwo")),
    ],
)
def test_one_row(label, value, change):
    n = parse(jira.updated((label, value)))
    assert (n.changes, n.comment, n.warnings) == ((change,), None, ())


def test_rows_of_a_list_make_one_change():
    n = parse(
        jira.updated(
            ("Component/s", "    (was: old a)"),
            ("", "    (was: old b)"),
            ("", "new: c"),
            ("Priority", "Minor  (was: Major)"),
            ("Component/s", "d"),
            comment="Note: this is a comment.\n\n    Status: Done  (was: Open)",
        )
    )
    assert n.changes == (
        Change("components", added=("new: c", "d"), removed=("old a", "old b")),
        Change("priority", "Major", "Minor"),
    )
    assert (n.status, n.comment.body) == (
        None,
        "Note: this is a comment.\n\n    Status: Done  (was: Open)",
    )


def test_rows_right_below_the_dashes():
    n = parse(
        jira.updated(("Status", "Done  (was: Open)")).replace("-\n\n    Status", "-\n    Status")
    )
    assert n.status == "Done"


def test_rows_without_a_headline():
    text = (
        f"     [ {jira.URL}?page=all ]\n\n\n    Attachment: a.patch\n\n{jira.block()}{jira.FOOTER}"
    )
    n = parse(jira.message("Updated", text, actor="Anonymous"))
    assert (n.changes, n.actor, n.warnings) == (
        (Change("attachments", added=("a.patch",)),),
        None,
        (),
    )


def test_several_lines_between_other_rows():
    long = "\nOne\n\n    Status: quoted\n\n  was:\nOld\n\ntext\n"
    n = parse(jira.updated(("Description", long), ("Priority", "Minor"), comment="Why not."))
    assert n.changes == (
        Change("description", "Old\n\ntext", "One\n\n    Status: quoted"),
        Change("priority", None, "Minor"),
    )
    assert (n.comment.body, n.warnings) == ("Why not.", ())


def test_what_may_be_a_comment_belongs_to_the_change():
    n = parse(
        jira.updated(("Description", "\nOne\ntwo\n\n  was:Old\n"), comment="Perhaps a comment.")
    )
    assert (n.changes[0].old, n.comment) == ("Old\n\n\nPerhaps a comment.", None)
    assert [w.code for w in n.warnings] == ["ambiguous"]


@pytest.mark.parametrize(
    ("spaces", "old", "comment"), [(16, "Old", "More"), (4, "Old\n\n\nMore", None)]
)
def test_the_line_above_the_block_told_in_2012(spaces, old, comment):
    mail = jira.updated(("Description", "\nOne\ntwo\n\n  was:Old\n"), comment="More")
    n = parse(mail.replace("More\n\n", f"More\n{' ' * spaces}\n"))
    assert (n.changes[0].old, n.comment and n.comment.body, n.warnings) == (old, comment, ())


def test_the_block_shows_where_a_new_description_ends():
    n = parse(
        jira.updated(("Description", "\nOne\n\ntwo\n"), comment="Added.", description="One\n\ntwo")
    )
    assert (n.changes[0].new, n.comment.body, n.warnings) == ("One\n\ntwo", "Added.", ())


def test_the_subject_shows_where_a_new_summary_ends():
    n = parse(jira.updated(("Summary", "a  (was: b)  (was: c)"), summary="a  (was: b)"))
    assert (n.changes, n.warnings) == ((Change("summary", "c", "a  (was: b)"),), ())


@pytest.mark.parametrize("gap", ["  ", "    "])
def test_cleared_lists_differ_from_unsaid_ones(gap):
    cleared = parse(jira.updated(("Sprint", f"{gap}(was: S 1, S 2)"), ("Labels", f"{gap}(was: a)")))
    assert (cleared.sprints, cleared.labels) == ((), ())
    assert cleared.changes[0].removed == ("S 1", "S 2")
    unsaid = parse(jira.updated(("Priority", "Minor")))
    assert (unsaid.sprints, unsaid.status, unsaid.labels) == (
        None,
        None,
        ("newbie", "pull-request-available"),
    )


def test_a_change_outranks_the_block():
    n = parse(jira.updated(("Assignee", "    (was: Cy Dunn)")))
    assert (n.assignee, n.assigned, n.issue.assignee) == (None, False, FIELDS["Assignee"])


def test_a_move():
    rows = jira.changes(("Key", f"{KEY}  (was: SEED-3)"), ("Project", "Orchard  (was: Seed)"))
    n = parse(jira.message("Moved", jira.body(f"Ann Lee moved SEED-3 to {KEY}:", rows)))
    assert n.changes == (Change("key", "SEED-3", KEY), Change("project", "Seed", "Orchard"))


def test_a_set_value_of_several_lines_needs_no_blank_line_below():
    rows = (
        ("Release Note", "\nOne.\nTwo."),
        ("Hadoop Flags", "Reviewed"),
        ("Status", "Done  (was: Open)"),
    )
    assert parse(jira.updated(*rows)).changes == (
        Change("Release Note", None, "One.\nTwo."),
        Change("Hadoop Flags", None, "Reviewed"),
        Change("status", "Open", "Done"),
    )


def test_a_comment_that_looks_like_a_status_row():
    text = "     Error: still fails\n    Status: 500"
    n = parse(jira.message("Reopened", jira.body(f"Ann Lee reopened {KEY}:", text)))
    assert (n.status, n.changes, n.comment.body) == ("Reopened", (), text)
