"""Rebuilding an issue."""

import itertools
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asfmail import AsfMailError, Change, load
from tests.making import activity, block, comment, day, github_bot, issue, jira

FIXED = Change("resolution", None, "Fixed")


def history(*records):
    return load(records).issue("OTTER-1")


def spans(found):
    return [(span.value, span.start, span.end) for span in found]


def sprint(when, before, after):
    added, removed = (tuple(sorted({*a} - {*b})) for a, b in ((after, before), (before, after)))
    return jira(when, "updated", Change("sprints", added=added, removed=removed), sprints=after)


def life():
    return [
        jira(0, "created", issue=block(), assigned=False),
        comment(1),
        github_bot(2, activity(user="alee")),
        comment(3, actor="Hadoop QA", person=None),
        jira(4, "assigned", Change("assignee", None, "Bo Chan"), actor="Bo Chan"),
        comment(4.5, actor="Bo Chan"),
        sprint(5, (), ("S1",)),
        jira(6, "resolved", FIXED),
        jira(8, "reopened"),
        sprint(9, ("S1",), ("S2",)),
        jira(10, "updated", Change("status", "Reopened", "Done"), FIXED),
        jira(20, "closed"),
    ]


def test_a_whole_life():
    found = history(*reversed(life()))
    assert (found.created, found.first_response, found.resolved) == (day(0), day(4.5), day(10))
    assert (found.reopenings, found.gaps, found.complete) == (1, (), True)
    days = {status: time.days for status, time in found.time_in_status.items()}
    assert days == {"Open": 6, "Resolved": 2, "Reopened": 2, "Done": 10}
    assert spans(found.sprints) == [("S1", day(5), day(9)), ("S2", day(9), None)]
    assert spans(found.assignees) == [("Bo Chan", day(4), None)]


def test_the_state_at_a_time():
    found = history(*life())
    assert found.at(day(-1)) is None
    assert (found.at(day(0)).assigned, found.at(day(0)).inferred) == (False, ("priority", "status"))
    assert found.at("2024-01-16").resolution == "Fixed"
    assert (found.at(day(8)).status, found.at(day(8)).resolution) == ("Reopened", None)
    assert found.at("2030") == found.state


def test_the_issues_table_agrees_with_each_history(orchard):
    for row in orchard.to_arrow("issues").to_pylist():
        found = orchard.issue(row["key"])
        for name in ("created", "resolved", "first_response", "reopenings", "complete"):
            assert row[name] == getattr(found, name)
        assert (row["status"], row["priority"]) == (found.state.status, found.state.priority)


@pytest.mark.parametrize(
    ("missed", "field", "known", "found"),
    [
        (jira(3, "updated", Change("status", "In Review", "Open")), "status", "Open", "In Review"),
        (jira(3, "updated", Change("priority", "Minor", "Blocker")), "priority", "Major", "Minor"),
        (jira(3, "updated", Change("fix_versions", removed=("2",))), "fix_versions", None, "2"),
        (sprint(3, ("S1", "S2"), ("S1", "S2", "S3")), "sprints", "S1", "S1, S2"),
        (jira(3, "reopened"), "status", "Open", None),
        (jira(3, "closed"), "status", "Open", None),
    ],
)
def test_a_gap(missed, field, known, found):
    archive = load([jira(0, "created", issue=block()), sprint(1, (), ("S1",)), missed])
    (gap,) = archive.issue("OTTER-1").gaps
    assert (gap.date, gap.field, gap.known, gap.found) == (day(3), field, known, found)
    assert (issue(archive)["complete"], issue(archive)["resolved"]) == (False, None)


def test_a_stay_that_ends_in_a_gap_has_no_length():
    found = history(jira(0, "created"), jira(9, "updated", Change("status", "In Review", "Done")))
    assert (found.time_in_status, found.resolved) == ({}, day(9))


def test_mails_of_one_second_are_put_in_the_order_that_fits():
    steps = [
        jira(0, "created"),
        jira(0, "updated", Change("status", "Open", "In Review")),
        jira(0, "updated", Change("status", "In Review", "Done")),
    ]
    for order in itertools.permutations(steps):
        assert (history(*order).state.status, history(*order).gaps) == ("Done", ())


def test_a_block_that_ran_ahead_of_its_event_is_taken_back():
    later = block(priority="Blocker", fix_versions=("2",))
    changes = (
        Change("priority", "Minor", "Blocker"),
        Change("fix_versions", None, None, ("2",), ("1",)),
    )
    found = history(jira(0, "created", issue=later), jira(0.001, "updated", *changes, issue=later))
    assert (found.at(day(0)).priority, found.at(day(0)).fix_versions) == ("Minor", ("1",))
    assert (found.state.priority, found.state.fix_versions, found.gaps) == ("Blocker", ("2",), ())


def test_a_change_that_sent_no_mail_is_inferred_from_the_block():
    found = history(
        *(comment(when, issue=block(fix_versions=(name,))) for when, name in enumerate("12"))
    )
    changes = [(each.old, each.new, each.inferred) for each in found.events[1].changes]
    assert changes == [("1", None, True), (None, "2", True)]


@pytest.mark.parametrize(
    ("record", "priority"),
    [
        (comment(datetime(2012, 1, 5, tzinfo=UTC), issue=block()), "Major"),
        (comment(0, issue=block()), None),
        (jira(0, "created", issue=block()), "Major"),
        (jira(0, "created", issue=block(fix_versions=None), truncated=True), None),
    ],
)
def test_major_is_inferred_only_where_jira_leaves_it_out(record, priority):
    state = history(record).state
    assert (state.priority, "priority" in state.inferred) == (priority, bool(priority))


def test_a_value_that_was_cut_off_is_unknown_and_not_empty():
    cut = jira(1, "assigned", Change("assignee"), truncated=True)
    found = history(jira(0, "created", assignee="Bo Chan", assigned=True), cut)
    assert (found.state.assigned, found.gaps) == (None, ())


def test_a_list_that_was_cut_off_is_unknown():
    found = history(sprint(0, (), ("S1",)), jira(1, "updated", Change("sprints"), truncated=True))
    assert (found.state.sprints, found.gaps) == (None, ())
    assert "sprints: (cut off)" in str(found)
    assert [(span.gap, span.duration) for span in found.sprints] == [(True, None)]


@pytest.mark.parametrize(("truncated", "versions"), [(True, None), (False, ())])
def test_a_cut_after_a_removed_version_may_hide_the_added_one(truncated, versions):
    moved = jira(1, "updated", Change("fix_versions", removed=("1",)), truncated=truncated)
    found = history(jira(0, "created", issue=block(fix_versions=("1",))), moved)
    assert (found.state.fix_versions, found.complete) == (versions, not truncated)


def test_the_first_status_is_learnt_from_the_project():
    started = jira(1, "updated", Change("status", "To Do", "In Progress"), key="OTTER-2")
    archive = load([jira(0, "created"), started])
    assert issue(archive)["status"] == archive.issue("OTTER-1").state.status == "To Do"


def test_stopping_work_returns_to_the_first_status():
    found = history(jira(0, "created"), jira(1, "work_started"), jira(2, "work_stopped"))
    assert [span.value for span in found.statuses] == ["Open", "In Progress", "Open"]


def test_a_status_row_can_reopen():
    found = history(
        jira(0, "resolved", FIXED), jira(1, "updated", Change("status", "Resolved", "Open"))
    )
    assert (found.reopenings, found.resolved, found.state.resolution) == (1, None, None)


@pytest.mark.parametrize(("again", "name"), [("1.4.0", "1.4.0"), ("1.4", "1.4")])
def test_a_version_that_gained_a_zero_takes_its_new_name(again, name):
    versions = {"OTTER-1": "1.4", "OTTER-2": "1.4.0", "OTTER-3": again}
    archive = load(
        comment(when, key=key, issue=block(fix_versions=(version,)))
        for when, (key, version) in enumerate(versions.items())
    )
    assert (
        issue(archive)["fix_versions"]
        == list(archive.issue("OTTER-1").state.fix_versions)
        == [name]
    )
    assert ("fix_versions" in issue(archive)["inferred"]) == (name == "1.4.0")


def test_an_issue_is_followed_through_its_keys():
    keys = ["OTTER-1", "STOAT-9", "OTTER-5"]
    moves = [
        jira(when, "moved", Change("key", old, new), key=new)
        for when, (old, new) in enumerate(itertools.pairwise(keys), 1)
    ]
    archive = load([*reversed(moves), jira(0, "created")])
    assert archive.issues["key"].tolist() == ["OTTER-5"]
    for key in (*keys, "otter-1"):
        assert (archive.issue(key).keys, archive.issue(key).created) == (tuple(keys), day(0))


def test_undated_mail_keeps_its_order_and_says_so():
    found = history(jira(None, "resolved", FIXED), jira(None, "created"), comment(None))
    assert [event.event for event in found.events] == ["resolved", "created", "commented"]
    assert (found.at("2024"), found.statuses, found.complete) == (None, (), False)
    assert "in the order it was read" in str(found)


def test_without_created_mail_there_is_no_first_response():
    found = history(comment(0, actor="Bo Chan", issue=block()))
    assert (found.first_response, found.state.status, found.complete) == (None, None, False)


def test_a_list_with_only_milestones():
    archive = load([jira(0, "created"), jira(5, "resolved", FIXED, actor="Bo Chan")])
    row = issue(archive)
    assert (row["complete"], row["first_response"], row["resolved"]) == (False, None, day(5))
    assert "Of OTTER there is only Created, Resolved and Reopened" in " ".join(
        archive.summary().notes
    )


@pytest.mark.parametrize(("busy", "response"), [(0, day(60)), (20, None)])
def test_a_busy_project_s_missing_month_hides_the_first_response(busy, response):
    others = [comment(when, key="OTTER-2") for when in (0, 60) for _ in range(busy)]
    spill = comment(datetime(2024, 2, 1, 3, tzinfo=UTC), key="OTTER-2")
    archive = load([jira(0, "created"), comment(60, actor="Bo Chan"), spill, *others])
    assert issue(archive)["first_response"] == archive.issue("OTTER-1").first_response == response
    assert issue(archive)["complete"] == (response is not None)


def test_a_quiet_project_lacks_the_months_that_a_busy_one_shows_missing():
    others = [comment(when, key="STOAT-2") for when in (0, 60) for _ in range(20)]
    found = history(jira(0, "created"), comment(60, actor="Bo Chan"), *others)
    assert found.first_response is None
    assert found.notes == ("The archive lacks the OTTER mail of 2024-02.",)


def test_an_unknown_key(orchard):
    with pytest.raises(AsfMailError, match=r"^no JIRA mail is about 'NOPE-1'.*ORCHARD") as raised:
        orchard.issue("NOPE-1")
    assert isinstance(raised.value, KeyError)


@settings(max_examples=30)
@given(
    st.lists(st.sampled_from(["Open", "In Progress", "In Review", "Done"]), min_size=1),
    st.randoms(),
)
def test_any_unbroken_chain_of_statuses_has_no_gap(statuses, random):
    chain = list(itertools.pairwise(["Open", *statuses]))
    records = [jira(when, "updated", Change("status", *pair)) for when, pair in enumerate(chain, 1)]
    records += [jira(0, "created")]
    random.shuffle(records)
    found = history(*records)
    assert (found.gaps, found.state.status) == ((), statuses[-1])
    assert found.reopenings == sum(old == "Done" != new for old, new in chain)
    assert sum(found.time_in_status.values(), timedelta()) == found.statuses[-1].start - day(0)
