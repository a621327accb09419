"""One entry adds a metric or a tracker. The tracker and its mail are invented."""

import json

import pytest
from click.testing import CliRunner

import asfmail
from asfmail.cli import main
from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import Metric
from asfmail.metrics.mail import make_mail_selector
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.transitions.rows import ItemAction, derive_transitions
from asfmail.tables.transitions.table import TRACKERS, Tracker
from tests.making import other
from tests.metrics.histories import figures
from tests.reporting import at, daily


def test_a_new_metric_appears_in_metrics_explain_and_the_command(monkeypatch, example):
    def on_mondays(query):
        return [each for each in make_mail_selector("all")(query) if each.date.weekday() == 0]

    monkeypatch.setitem(METRICS, "monday_mails", Metric("monday_mails", "On Mondays", on_mondays))
    archive = asfmail.load(example)
    ids = sorted(archive.messages["id"][archive.messages["date"].dt.day_of_week == 0])
    assert figures(archive, "month")["2024-03", "monday_mails", None].value == len(ids) > 0
    assert sorted(archive.explain("monday_mails", "2024-03")["id"]) == ids

    def run(*arguments):
        command = ["metrics", str(example), "--period", "2024-03", *arguments]
        return CliRunner().invoke(main, command).stdout

    assert ["monday_mails", str(len(ids))] in map(str.split, run().splitlines())
    listed = json.loads(run("--explain", "monday_mails", "--json"))["rows"]
    assert sorted(row["id"] for row in listed) == ids


def tickets(tables):
    """Yield the transitions of a tracker whose subjects read `Ticket T1 opened`."""
    fields = MessageRow.id, MessageRow.date, MessageRow.person, MessageRow.person_id
    actions = (
        ItemAction(*mail, *subject.split()[1:])
        for *mail, subject in tables.select(MESSAGES, *fields, MessageRow.subject)
        if subject
    )
    return derive_transitions("tickets", actions)


@pytest.fixture
def with_tickets(monkeypatch):
    tracker = Tracker("tickets", tickets, "Tickets", "tickets", "discussion", ())
    monkeypatch.setitem(TRACKERS, tracker.name, tracker)
    steps = {"01-05": "T1 opened", "01-06": "T2 opened", "01-08": "T1 resolved"}
    records = [other(at(day), subject=f"Ticket {step}") for day, step in steps.items()]
    return asfmail.load([*daily("01-01", "03-31"), *records])


def test_a_new_tracker_has_transitions(with_tickets):
    assert list(with_tickets.transitions["transition"]) == ["opened", "opened", "resolved"]
    assert set(with_tickets.transitions["tracker"]) == {"tickets"}


def test_a_new_tracker_gets_its_metrics(with_tickets):
    rows = figures(with_tickets, "quarter").values()
    found = {row.metric: row.value for row in rows if row.tracker == "tickets"}
    assert found == {
        "issues_opened": 2,
        "issues_resolved": 1,
        "issues_deleted": 0,
        "issues_open": 1,
        "reopened_issues": 0,
        "median_time_to_resolve": 3 * 86400,
        "median_time_with_open": 3 * 86400,
        "median_first_response": None,
    }
    assert list(with_tickets.explain("issues_open", "2024-Q1", "tickets")["item"]) == ["T2"]
    assert [flow.tracker for flow in with_tickets.report("2024-Q1").flows] == ["tickets"]
