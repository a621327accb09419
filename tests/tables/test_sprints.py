"""Stays in sprints, and their summary. All mail is invented."""

import pytest

import asfmail
from asfmail import Change
from tests.making import day, jira, rows


def sprint(when, old, new, key="OTTER-1"):
    old, new = old.split(), new.split()
    change = Change(
        field="sprints",
        old=", ".join(old) or None,
        new=", ".join(new) or None,
        added=tuple(each for each in new if each not in old),
        removed=tuple(each for each in old if each not in new),
    )
    return jira(when, "updated", change, key=key, sprints=tuple(new))


def stays(*records):
    columns = "sprint", "entered", "left", "resolved_in_sprint", "carried_over", "removed"
    return rows(asfmail.load(records), "sprints", *columns, "complete")


def test_an_added_sprint_ends_the_stay_before_it():
    assert stays(sprint(0, "", "A"), sprint(7, "A", "A B"), jira(9, "resolved")) == [
        ("A", day(0), day(7), False, True, False, True),
        ("B", day(7), None, True, False, False, True),
    ]


def test_a_replaced_sprint_is_no_carry_over_and_a_closed_one_is_not_entered_again():
    mails = sprint(0, "", "A"), sprint(1, "A", "B"), sprint(7, "B", "B C"), sprint(8, "B C", "B")
    assert stays(*mails, jira(9, "resolved")) == [
        ("A", day(0), day(1), False, False, True, True),
        ("B", day(1), day(7), False, True, False, True),
        ("C", day(7), day(8), False, False, True, True),
    ]


def test_sprints_from_before_the_archive_have_rows_without_times():
    assert stays(sprint(7, "A B", "A B C")) == [
        ("C", day(7), None, False, False, False, True),
        ("A", None, None, False, True, False, False),
        ("B", None, day(7), False, True, False, False),
    ]


def test_a_missing_mail_leaves_the_end_of_a_stay_unknown():
    assert stays(sprint(0, "", "A"), sprint(9, "B", "")) == [
        ("A", day(0), None, False, False, True, False),
        ("B", None, day(9), False, False, True, False),
    ]


@pytest.mark.parametrize(("when", "is_resolved"), [(6, True), (8, False)])
def test_another_issues_carry_over_shows_that_the_sprint_has_closed(when, is_resolved):
    other = [sprint(1, "", "A", "OTTER-2"), sprint(7, "A", "A B", "OTTER-2")]
    archive = asfmail.load([sprint(0, "", "A"), jira(when, "resolved"), *other])
    found = rows(archive, "sprints", "key", "resolved_in_sprint", "inferred")[0]
    assert found == ("OTTER-1", is_resolved, ["resolved_in_sprint"])


@pytest.mark.parametrize(("when", "outcome"), [(6, (False, True)), (8, (True, False))])
def test_a_reopening_undoes_the_resolution_only_while_the_sprint_runs(when, outcome):
    other = [sprint(1, "", "A", "OTTER-2"), sprint(7, "A", "A B", "OTTER-2")]
    own = [sprint(0, "", "A"), jira(3, "resolved"), jira(when, "reopened"), sprint(9, "A", "A B")]
    assert stays(*own, *other)[0][3:5] == outcome


def test_a_deleted_issue_leaves_its_sprint():
    assert stays(sprint(0, "", "A"), jira(2, "deleted")) == [
        ("A", day(0), day(2), False, False, True, True)
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_undated_mail_gives_the_same_rows_in_either_order(order):
    mails = [sprint(None, "", "A"), sprint(None, "A", "A B"), jira(None, "resolved")]
    assert stays(*mails[::order]) == [
        ("A", None, None, False, True, False, False),
        ("B", None, None, None, False, False, False),
    ]


@pytest.fixture(scope="module")
def two_sprints():
    return asfmail.load(
        [
            sprint(-6, "", "A", "OTTER-1"),  # long before the planning
            sprint(0, "", "A", "OTTER-2"),
            sprint(0.1, "", "A", "OTTER-3"),
            sprint(3, "", "A", "OTTER-4"),
            sprint(4, "A", "", "OTTER-3"),
            jira(5, "resolved", key="OTTER-1"),
            sprint(7, "A", "A <b>", "OTTER-2"),
            *(sprint(12, "", "<b>", f"OTTER-{number}") for number in (5, 6)),
        ]
    )


def test_the_summary_tells_planned_from_added(two_sprints):
    assert [
        (s.sprint, s.start, s.end, s.planned, s.added, s.removed, s.resolved, s.carried_over)
        for s in two_sprints.sprint_summary().sprints
    ] == [("A", day(0), day(7), 3, 1, 1, 1, 1), ("<b>", day(7), None, 1, 2, 0, 0, 0)]


def test_the_summary_shows_itself(two_sprints, tmp_path):
    summary = two_sprints.sprint_summary()
    assert "planned*" in str(summary)
    assert "&lt;b&gt;" in summary._repr_html_()
    assert [each.get_text() for each in summary.plot().axes[0].get_yticklabels()] == ["A", "<b>"]
    assert asfmail.load(two_sprints.export(tmp_path / "otter")).sprint_summary() == summary


def test_an_archive_without_sprints_says_so():
    summary = asfmail.load([jira(0, "created")]).sprint_summary()
    assert summary.to_dict() == {"format": 1, "sprints": []}
    assert summary.plot().axes[0].get_title("left") in str(summary)
