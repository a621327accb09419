"""The figures of generated histories, beside an independent model. All mail is invented."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

import pytest

from tests.metrics import model
from tests.metrics.histories import (
    FIRST,
    KIND_OF,
    STOP,
    archive_of,
    figures,
    figures_of,
    history,
    loaded,
    plain,
)

pytestmark = pytest.mark.slow

SEEDS = 1, 2
STEPS = "week", "month", "quarter", "year"


def is_whole(period):
    start, stop = model.span(period)
    return start >= FIRST and stop <= STOP


def may_be_unknown(row, items):
    """Whether a whole archive is allowed to give a reason in place of a figure."""
    start, stop = model.span(row.period)
    if row.metric.endswith(("new_people", "returning_people", "departed_people")):
        return start - 2 * (stop - start) < FIRST or not is_whole(row.period)
    if row.tracker == "reviews" and start < FIRST + timedelta(days=21):
        return True  # Gerrit may not have mailed any end yet
    return not items and (
        not is_whole(row.period) or row.metric.endswith(("merged", "stale_issues"))
    )


@pytest.mark.parametrize("by", STEPS)
@pytest.mark.parametrize("seed", SEEDS)
def test_every_figure_is_that_of_the_model(seed, by):
    found = figures_of(seed, by)
    for period in {period for period, *_ in found}:
        wanted = model.expected(history(seed), period)
        assert {key[1:] for key in found if key[0] == period} >= wanted.keys()
        for (metric, tracker), items in wanted.items():
            row = found[period, metric, tracker]
            value = model.median(items) if metric.startswith("median") else len(items)
            if row.value is None:
                assert row.reason, row
                assert value is None or may_be_unknown(row, items), (row, value)
            else:
                assert row.value == value, row


def test_the_model_has_every_metric_and_the_histories_exercise_it():
    """The draft's tests cover the appointments."""
    appointed = {"new_committers", "new_pmc_members", "new_chairs"}
    rows = [row for seed in SEEDS for row in figures_of(seed, "month").values()]
    rows = [row for row in rows if row.metric not in appointed]
    assert {row[1:3] for row in rows} == model.expected(history(1), "2025-01").keys()
    assert {row.metric for row in rows} - {row.metric for row in rows if row.value} == {"sprints"}


@pytest.mark.parametrize("seed", SEEDS)
def test_whole_mail_leaves_only_the_closes_by_a_push_in_doubt(seed):
    pushed = {f"{e.time:%Y-%m}" for e in history(seed) if e.action == "closed by push"}
    in_doubt = "pull_requests_merged", "pull_requests_closed", "median_time_to_merge"
    rows = [row for row in figures_of(seed, "month").values() if row.period >= "2024-12"]
    assert {row[:3] for row in rows if row.reason and "Fewer than half" not in row.reason} == {
        (month, metric, "pull_requests")
        for month in pushed
        for metric in in_doubt
        if month >= "2024-12"
    }
    assert all(row.at_least is None for row in rows if not row.reason)


@pytest.mark.parametrize(("seed", "by"), [(1, "week"), (2, "month"), (2, "quarter"), (1, "year")])
def test_explain_lists_what_each_figure_counts(seed, by):
    archive, found = archive_of(seed), figures_of(seed, by)
    message_ids = dict(zip(archive.messages["id"], archive.messages["message_id"], strict=True))
    dates = dict(zip(archive.messages["id"], archive.messages["date"], strict=True))
    periods = list(dict.fromkeys(period for period, *_ in found))
    for period in periods[:: 1 + len(periods) // 6]:
        wanted, listed = model.expected(history(seed), period), defaultdict(list)
        for metric in {metric for metric, _ in wanted}:
            for row in archive.explain(metric, period).to_numpy(object, na_value=None):
                listed[metric, row[6]].append(row)
        assert listed.keys() <= wanted.keys()
        for (metric, tracker), items in wanted.items():
            rows, figure = listed[metric, tracker], found[period, metric, tracker]
            assert all(dates[row[5]] < model.span(period)[1] for row in rows), figure
            if metric.startswith("median"):
                cases = [(row[7], row[8]) for row in rows]
                cases = [(time.to_pytimedelta(), waiting) for time, waiting in cases]
                assert figure.value == model.median(cases), figure
                assert _seconds(cases) == _seconds(items), figure
                continue
            assert len(rows) == (figure.value or 0), figure
            names = [message_ids.get(row[0], row[0]) for row in rows]
            assert figure.value is None or sorted(names) == sorted(items), figure


def _seconds(cases):
    return sorted((round(time.total_seconds()), waiting) for time, waiting in cases)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("by", "cut"),
    [("quarter", "2025-04-01"), ("month", "2025-01-01"), ("week", "2025-02-17")],
)
def test_later_mail_leaves_a_covered_period_as_it_was(seed, by, cut):
    stop = datetime.fromisoformat(f"{cut}T00:00Z")
    earlier = figures(loaded(each for each in history(seed) if each.time < stop), by)
    later = {key: row for key, row in figures_of(seed, by).items() if model.span(key[0])[1] <= stop}
    assert later
    assert earlier == later


@pytest.mark.parametrize("by", ["week", "month"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_backlog_moves_by_exactly_its_transitions(seed, by):
    found, steps = figures_of(seed, by), plain(archive_of(seed).transitions)
    is_open, moves = {}, defaultdict(Counter)
    name = "{0:%G-W%V}" if by == "week" else "{0:%Y-%m}"
    for step in steps:
        if step.transition != "answered":
            now = step.transition in ("opened", "reopened")
            moves[step.tracker][name.format(step.date)] += now - is_open.get(step.item, False)
            is_open[step.item] = now
    assert moves.keys() == KIND_OF.keys()
    for (period, metric, tracker), row in found.items():
        if metric in ("issues_open", "pull_requests_open") and period[:4] == "2025":
            assert row.value == sum(n for at, n in moves[tracker].items() if at <= period), row


@pytest.mark.parametrize("seed", SEEDS)
def test_the_transitions_are_the_history_s(seed):
    archive = archive_of(seed)
    words = {"merged by push": ("merged", True), "closed by push": ("closed", True)}
    assert {
        (row.tracker, row.item, row.date, person, row.transition, row.inferred)
        for row in plain(archive.transitions)
        if row.transition != "answered"
        for person in [None if row.inferred else row.person]  # a merge by a commit has its pusher
    } == {
        (
            each.source,
            each.item,
            each.time,
            each.person,
            *words.get(each.action, (each.action, False)),
        )
        for each in history(seed)
        if each.source in KIND_OF and each.action != "commented"
    }
    assert set(archive.transitions["id"]) <= set(archive.messages["id"])
