import json
import pickle
from datetime import UTC, datetime, timedelta

import pytest

from asfmail import AsfMailError, Change, ParseWarning, load
from tests.making import activity, comment, commit, github, jira, other, push
from tests.reporting import daily

FIXED = Change("resolution", None, "Fixed")


def on(month, day=15, year=2024):
    return datetime(year, month, day, tzinfo=UTC)


def days(figures):
    return str(figures.since.date()), str(figures.until.date())


@pytest.fixture(scope="module")
def archive():
    vote = other(on(5), "Bo Chan", subject="[VOTE] 1.0", message_id="<vote@x>")
    return load(
        [
            jira(on(1), "created"),
            github(on(3), activity("opened")),
            jira(on(4, 2), "created", key="OTTER-2"),
            jira(on(4, 4), "resolved", FIXED, key="OTTER-2"),
            comment(on(4, 5), key="OTTER-2", actor="Hudson", person=None),
            jira(on(4, 24), "resolved", FIXED),
            jira(on(4, 25), "resolved", FIXED, key="OTTER-3"),
            github(on(5), activity("opened")),  # reopened
            github(on(5), activity("merged")),
            push(on(5), commit(), commit(branch="1.x"), commit(id="f" * 40, author="Di Roy")),
            vote,
            vote,
            other(on(5, 16), subject="Re: [VOTE] 1.0", in_reply_to="<vote@x>"),
            other(on(6), None, subject="Weekly report"),
            other(None, warnings=(ParseWarning("no_date"),)),
        ]
    )


def test_the_last_three_months_beside_the_three_before(archive):
    now, before = archive.summary().current, archive.summary().previous
    assert (days(now), days(before)) == (("2024-04-01", "2024-06-30"), ("2024-01-01", "2024-03-31"))
    assert (now.mails, now.written_by_people, now.caused_by_people) == (11, 2, 7)
    assert (now.mails_by_kind["jira"], now.mails_by_kind["build"]) == (5, 0)
    assert (now.issues_opened, now.issues_resolved, before.issues_opened) == (1, 3, 1)
    assert (now.median_time_to_resolve, now.median_sample_size) == (timedelta(days=51), 2)
    assert (before.pull_requests_opened, now.pull_requests_opened, now.pull_requests_merged) == (
        1,
        0,
        1,
    )
    assert (now.commits, now.commit_authors) == (2, {"Bo Chan": 1, "Di Roy": 1})
    assert (now.first_time_people, before.first_time_people) == (
        ("Bo Chan", "Di Roy", "cdiaz"),
        None,
    )
    assert (now.busiest_issues[0].name, now.busiest_issues[0].mails) == ("OTTER-2", 3)
    assert [(each.title, each.mails) for each in now.busiest_threads] == [("[VOTE] 1.0", 2)]


def test_how_far_to_trust_it(archive):
    summary = archive.summary()
    assert (summary.missing_months, summary.duplicates, summary.undated) == (("2024-02",), 1, 1)
    assert (summary.warnings, summary.unknown_machine_share) == ({"no_date": 1}, 1 / 11)
    notes = " ".join(summary.notes)
    assert "The mail lacks February 2024." in notes
    assert "leaves out 1 of 3," in notes
    assert "The mail runs from 15 Jan 2024" in notes


@pytest.mark.parametrize(("first", "last", "count"), [(2, 29, 0), (15, 29, 1), (15, 10, 2)])
def test_a_period_that_the_mail_does_not_fill_says_so(first, last, count):
    notes = load(daily(f"01-{first:02}", f"03-{last}")).summary().notes
    expected = ["The mail begins on 15 Jan 2024.", "The mail ends on 10 Mar 2024."]
    assert [note for note in notes if note in expected] == expected[:count]


def test_other_mail_does_not_hide_a_month_without_jira_mail():
    tracker = [comment(on(month)) for month in (1, 3) for _ in range(20)]
    summary = load([*tracker, other(on(2))]).summary()
    assert summary.missing_months == ()
    assert "No JIRA mail of February 2024 was found." in summary.notes


def test_names_merge_only_by_aliases(archive):
    assert {"bchan", "Bo Chan"} <= archive.summary().current.active_people.keys()
    merged = archive.summary(aliases={"bchan": "Bo Chan"}).current
    assert (merged.active_people["Bo Chan"], merged.first_time_people) == (3, ("Di Roy", "cdiaz"))


@pytest.mark.parametrize("aliases", [["a"], {"Bo Chan": ["bchan"]}, {"a": "b", "b": "c"}])
def test_unusable_aliases(archive, aliases):
    with pytest.raises(AsfMailError, match=r"`aliases` must map|an alias itself"):
        archive.summary(aliases=aliases)


@pytest.mark.parametrize(
    ("asked", "now", "before"),
    [
        ({"since": "2024-05"}, ("2024-05-01", "2024-06-30"), ("2024-03-01", "2024-04-30")),
        ({"until": "2024-05"}, ("2024-03-01", "2024-05-31"), ("2023-12-01", "2024-02-29")),
        (
            {"since": "2024-04-11", "until": "2024-04-20"},
            ("2024-04-11", "2024-04-20"),
            ("2024-04-01", "2024-04-10"),
        ),
    ],
)
def test_a_chosen_period(archive, asked, now, before):
    summary = archive.summary(**asked)
    assert (days(summary.current), days(summary.previous)) == (now, before)


def test_a_short_archive_has_a_short_period_and_none_before(orchard):
    summary = orchard.summary()
    assert (days(summary.current), summary.previous) == (("2024-03-01", "2024-03-31"), None)


def test_spill_over_and_wrong_clocks_are_not_months():
    busy = [other(on(month)) for month in (1, 3) for _ in range(20)]
    summary = load([*busy, other(on(2, 1)), other(on(4, 1)), other(on(1, year=9999))]).summary()
    assert (summary.missing_months, days(summary.current)[1]) == (("2024-02",), "2024-03-31")


def test_old_github_mail_cannot_tell_merges():
    notes = load([github(on(1, year=2017), activity("closed"))]).summary().notes
    assert any("any close before 14 Jan 2019" in note for note in notes)


@pytest.mark.parametrize("records", [[], [comment(None), other(None)]])
def test_without_dates_all_mail_counts(records):
    summary = load(records).summary()
    assert (summary.current.since, summary.current.mails) == (None, len(records))
    assert "No mail has a date" in str(summary)


def test_json_has_iso_times_and_seconds(archive):
    current = json.loads(json.dumps(archive.summary().to_dict()))["current"]
    assert current["since"] == "2024-04-01T00:00:00+00:00"
    assert current["median_time_to_resolve"] == 51 * 86400


def test_answers_and_plots_hash_and_pickle(orchard):
    for answer in (orchard.summary(), orchard.issue("ORCHARD-101")):
        assert {answer} == {pickle.loads(pickle.dumps(answer))}
    assert pickle.loads(pickle.dumps(orchard.plot()))._repr_png_().startswith(b"\x89PNG")


def test_pull_requests_count_as_in_their_table():
    reopened = [github(0, activity("closed", number=8)), github(1, activity("opened", number=8))]
    scripted = [github(2, activity("closed")), push(2, commit("Closes #7"))]
    now = load(reopened, scripted).summary().current
    assert (now.pull_requests_opened, now.pull_requests_merged, now.pull_requests_closed) == (
        0,
        1,
        0,
    )


def test_a_minimum_is_marked():
    summary = load(daily("2023-10-01", "2024-01-31"), daily("03-01", "03-31")).summary()
    assert ("mails" in summary.current.minimums, summary.previous.minimums) == (True, ())
    assert ["mails", ">=62", "92"] in [line.split() for line in str(summary).splitlines()]
