"""What the figures of an invented history say if February is removed from its mail."""

from functools import cache

import pytest

from asfmail.metrics.catalog import METRICS
from tests.metrics import model
from tests.metrics.histories import LIST_OF, figures, figures_of, history, loaded

pytestmark = pytest.mark.slow

SEED = 1
START, STOP = model.span("2025-02")
REMOVED = {
    "all mail": set(LIST_OF),
    **{
        f"list {name}": {kind for kind, own in LIST_OF.items() if own == name}
        for name in ("issues", "github", "reviews", "commits", "dev")
    },
    **{f"kind {kind}": {kind} for kind in ("jira", "bugzilla", "commit", "build", "discussion")},
}
OF_ALL_KINDS = {
    *("mails", "mails_by_people", "caused_by_people", "machine_mails", "other_mails"),
    *("people", "senders", "core_senders", "new_people", "returning_people", "departed_people"),
}


@cache
def damaged(removed):
    lost = REMOVED[removed]
    return loaded(e for e in history(SEED) if not (START <= e.time < STOP and e.kind in lost))


@cache
def pairs(removed, by):
    """Return each row of the damaged archive, with the true value."""
    found = figures(damaged(removed), by)
    assert found.keys() == figures_of(SEED, by).keys()
    return [(found[key], row.value) for key, row in figures_of(SEED, by).items()]


def silent(removed, is_chosen):
    """Return the counts that are not the true ones and give no reason."""
    return [
        (*row[:4], true)
        for by in ("week", "month", "quarter")
        for row, true in pairs(removed, by)
        if is_chosen(row) and not row.metric.startswith("median")
        if row.value != true and not row.reason
    ]


def touches(row):
    start, stop = model.span(row.period)
    return start < STOP and stop > START


def is_later(row):
    return model.span(row.period)[0] >= STOP


@pytest.mark.parametrize("removed", REMOVED)
def test_a_figure_of_one_kind_of_mail_gives_a_reason_in_the_gap(removed):
    assert silent(removed, lambda row: touches(row) and row.metric not in OF_ALL_KINDS) == []


@pytest.mark.parametrize("removed", [each for each in REMOVED if each != "kind build"])
def test_a_figure_of_all_mail_gives_a_reason_in_the_gap(removed):
    """A month without build mail is no sign of loss, because builds that pass send none."""
    assert silent(removed, lambda row: touches(row) and row.metric in OF_ALL_KINDS) == []


@pytest.mark.parametrize("removed", REMOVED)
def test_the_periods_before_the_gap_keep_their_figures(removed):
    rows = [pair for pair in pairs(removed, "month") if pair[0].period < "2025-02"]
    assert [row for row, _ in rows] == [figures_of(SEED, "month")[row[:3]] for row, _ in rows]


@pytest.mark.parametrize(
    "metric", [name for name, each in METRICS.items() if each.is_minimum and not each.is_median]
)
def test_no_count_after_the_gap_is_silently_lower(metric):
    found = silent("all mail", lambda row: is_later(row) and row.metric == metric)
    assert [each for each in found if each[3] < (each[4] or 0)] == []


@pytest.mark.parametrize("metric", sorted(name for name, each in METRICS.items() if each.is_median))
def test_no_median_after_the_gap_is_silently_different(metric):
    rows = [pair for pair in pairs("all mail", "month") if pair[0].metric == metric]
    assert rows
    assert [(*row[:4], true) for row, true in rows if row.value != true and not row.reason] == []


@pytest.mark.parametrize("removed", REMOVED)
def test_a_count_that_names_a_gap_is_never_0(removed):
    rows = [row for by in ("week", "month") for row, _ in pairs(removed, by)]
    named = [
        row
        for row in rows
        if "February 2025" in (row.reason or "") or "Feb 2025" in (row.reason or "")
    ]
    assert named
    assert [row for row in named if row.value == 0] == []


@pytest.mark.parametrize("removed", REMOVED)
def test_at_least_is_never_above_the_truth(removed):
    rows = [pair for by in ("month", "quarter") for pair in pairs(removed, by) if pair[0].at_least]
    assert rows
    assert [
        (*row[:5], true) for row, true in rows if true is not None and row.at_least > true
    ] == []


def test_a_month_without_any_mail_has_no_figures():
    rows = [row for row, _ in pairs("all mail", "month") if row.period == "2025-02"]
    assert {row[3:] for row in rows} == {(None, None, "The mail lacks February 2025.")}


def test_a_gap_in_one_list_leaves_the_figures_of_the_others_exact():
    rows = [row for row, _ in pairs("list github", "month") if row.tracker in ("jira", "reviews")]
    assert rows == [figures_of(SEED, "month")[row[:3]] for row in rows]


def test_a_wait_is_watched_only_up_to_the_gap():
    for metric in ("median_first_response", "median_time_with_open"):
        rows = damaged("all mail").explain(metric, "2025-Q1")
        january = rows[rows["date"] < START]
        assert january["waiting"].any()
        assert (january["date"] + january["duration"]).max() <= START


@pytest.mark.parametrize("metric", ["issues_open", "pull_requests_open"])
def test_what_was_open_before_the_gap_is_uncertain_after_it(metric):
    rows = damaged("all mail").explain(metric, "2025-04")
    assert set(rows["uncertain"]) == {True, False}
    assert list(rows["uncertain"]) == list(rows["date"] < START)
