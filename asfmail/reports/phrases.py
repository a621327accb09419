"""Formats the phrases that the report's HTML and Markdown templates share."""

from datetime import date, timedelta
from typing import NamedTuple

from asfmail.metrics.jira import STALE_AFTER
from asfmail.metrics.periods import Period, format_period_argument
from asfmail.metrics.trackers import MAX_RESPONSE_WAIT
from asfmail.metrics.wording import format_count, format_day, join_words
from asfmail.reports.charts import get_flow_metrics
from asfmail.reports.flows import get_source_name
from asfmail.reports.values import (
    Concentration,
    Concern,
    Evidence,
    EvidenceItem,
    Figure,
    Flow,
    Listing,
    MedianFigure,
    ReportData,
    SprintEntry,
    VoteEntry,
)
from asfmail.tables.transitions.table import TRACKERS

WORK_TITLES = {"mail": "Who is most active", "commit": "Who commits", "review": "Who reviews"}
WORK_METRICS = {
    "mail": ("senders", "core_senders", "mails_by_people"),
    "commit": ("commit_authors", "core_authors", "commits_by_people"),
    "review": ("reviewers", "core_reviewers", "reviews"),
}
"""For each kind of work, the metrics of all its people, of those who do half, and of its items."""
_MIN_PERCENTAGE_BASE = 10
"""A change from a smaller figure is not given as a percentage."""


class FormattedFigure(NamedTuple):
    """A formatted figure and its items. It is omitted if `value` is `None`."""

    label: str
    evidence: Evidence
    value: str | None
    note: str = ""
    is_minimum: bool = False
    trend: str = ""
    is_compared: bool = False


class AttentionGroup(NamedTuple):
    """One list in the "Needs attention" section."""

    metric: str
    title: str
    rule: str
    listing: Listing[Concern]


def get_title(report: ReportData) -> str:
    return report.project or "Project report"


def get_notes(report: ReportData) -> list[str]:
    """Return the notes on missing mail that `report.caution` does not already contain."""
    return [each for each in report.lacks if each not in (report.caution or "")]


def get_evidence(report: ReportData, metric: str, tracker: str | None = None) -> list[Evidence]:
    """Return the evidence of `metric` for `tracker`, or by default for all trackers."""
    return [e for e in report._evidence if e.metric == metric and tracker in (None, e.tracker)]


def format_total(report: ReportData, metric: str) -> str:
    """Return the item count of `metric`, prefixed with "at least" if it is a lower bound."""
    items = get_evidence(report, metric)
    is_minimum = any(each.is_minimum for each in items) and not get_uncertainty(report, metric)
    return f"{'at least ' * is_minimum}{sum(each.total for each in items):,}"


def get_uncertainty(report: ReportData, metric: str) -> str:
    return " ".join(each.uncertainty for each in get_evidence(report, metric) if each.uncertainty)


def format_command(report: ReportData, metric: str, tracker: str | None = None) -> str:
    """Return the command that lists all items of a figure."""
    arguments = ["asfmail metrics SOURCES --explain", metric]
    if report.period:
        period = Period(report.period.since, report.period.until)
        arguments += ["--period", format_period_argument(period)]
    return " ".join([*arguments, "--tracker", tracker] if tracker else arguments)


def format_count_figure(label: str, figure: Figure, items: Evidence) -> FormattedFigure:
    """Format `figure`, and compare it with the previous period's only if both are exact."""
    value, before = figure.value, None if figure.before_reason else figure.before
    if value and items.uncertainty:
        return FormattedFigure(label, items, f"{value:,}", items.uncertainty.rstrip("."))
    base = FormattedFigure(label, items, None, is_compared=before is not None)
    if value is None or figure.reason:
        note = "" if before is None else f"{before:,} in the period before"
        minimum = f"{figure.at_least:,}" if figure.at_least else None
        return base._replace(value=minimum, note=note, is_minimum=True)
    if before is None or value == before:
        return base._replace(value=f"{value:,}", note="" if before is None else "no change")
    trend, share = "up" if value > before else "down", abs(value - before) / max(before, 1)
    size = f" {share:.0%}" if before >= _MIN_PERCENTAGE_BASE and share >= 0.005 else ""
    return base._replace(value=f"{value:,}", note=f"{trend}{size} from {before:,}", trend=trend)


def format_headline(report: ReportData) -> list[FormattedFigure]:
    issues, pulls = "Issues", "Changes" if "review" in report.headline_sources else "Pull requests"
    trackers = [flow for flow in report.flows if flow.closed is None]
    if trackers and (len(trackers) > 1 or trackers[0].source == "bugzilla"):
        issues = get_flow_title(trackers[0])
    labels = {
        "issues_opened": f"{issues} opened",
        "issues_resolved": f"{issues} resolved",
        "pull_requests_opened": f"{pulls} opened",
        "pull_requests_merged": f"{pulls} merged",
        "commits": "Commits",
        "discussion_mails": "Discussion mails",
        "people": "Active people",
    }
    main = {None, *(each for each in TRACKERS if get_source_name(each) in report.headline_sources)}
    items = {each.metric: each for each in reversed(report._evidence) if each.tracker in main}
    return [
        format_count_figure(labels[name], each, items[name])
        for name, each in report.headline.items()
    ]


def get_flow_title(flow: Flow) -> str:
    return TRACKERS[flow.tracker].title


def format_flow_figures(report: ReportData, flow: Flow) -> list[FormattedFigure]:
    ended, end = ("Resolved", "resolve") if flow.closed is None else ("Merged", "merge")
    names = get_flow_metrics(flow.tracker)
    items = {name: get_evidence(report, name, flow.tracker)[0] for name in names}
    backlog = format_count_figure("Still open", flow.backlog, items[names.backlog])
    if flow.backlog_since:
        since = f"of those that the mail shows being opened since {format_day(flow.backlog_since)}"
        notes = (since, backlog.note) if backlog.evidence.uncertainty else (backlog.note, since)
        backlog = backlog._replace(note="; ".join(filter(None, notes)).replace("; Any", "; any"))
    closed = flow.closed and format_count_figure(
        "Merged or closed", flow.closed, items[names.ended]
    )
    return [
        format_count_figure("Opened", flow.opened, items[names.opened]),
        format_count_figure(ended, flow.finished, items[names.finished]),
        *([closed] if closed else []),
        backlog,
        _format_median("First response", flow.first_response, items[names.first_response]),
        _format_median(f"Time to {end}", flow.time_to_finish, items[names.time_to_finish]),
    ]


def _format_median(label: str, wait: MedianFigure, items: Evidence) -> FormattedFigure:
    if wait.value is None:
        return FormattedFigure(label, items, None)
    before = "" if wait.before is None else f", was {format_rounded_duration(wait.before)}"
    value, note = format_rounded_duration(wait.value), f"median of {wait.sample:,}{before}"
    return FormattedFigure(label, items, value, note, is_compared=bool(before))


def format_rounded_duration(time: timedelta) -> str:
    hours = time / timedelta(hours=1)
    if hours < 1:
        return f"{hours * 60:.0f} min"
    number, unit = (hours, "hour") if hours < 48 else (hours / 24, "day")
    text = f"{number:.1f}".removesuffix(".0") if number < 10 else f"{number:,.0f}"
    return f"{text} {unit}{'s' * (text != '1')}"


def list_attention_groups(report: ReportData) -> list[AttentionGroup]:
    sources = {flow.source for flow in report.flows}
    pulls = "changes" if "review" in sources and "pull_request" not in sources else "pull requests"
    silence = f"from another person for {MAX_RESPONSE_WAIT.days} days or more"
    inactivity = f"no mail for over {STALE_AFTER.days} days"
    groups = {
        "unanswered_pull_requests": (f"Unanswered {pulls}", "Opened", f"no response {silence}"),
        "unanswered_threads": ("Unanswered threads", "Started", f"no reply {silence}"),
        "stale_issues": ("Stale assigned issues", "Opened", inactivity),
        "reopened_issues": ("Reopened issues", "Reopened", "no resolution since"),
        "red_builds": ("Builds still red", "Failed", "no mail of a success since"),
    }
    return [
        AttentionGroup(metric, name, f"{verb} {_format_since(listing)}, with {condition}.", listing)
        for metric, (name, verb, condition) in groups.items()
        for listing in [getattr(report.attention, metric)]
    ]


def _format_since(listing: Listing[Concern]) -> str:
    return f"from {format_day(listing.since)} on" if listing.since else "in the period"


def list_turnover(report: ReportData) -> list[tuple[str, str, str, Listing[str]]]:
    """Return (metric, label, description, listing) for new, returning and departed people."""
    people, departed = report.community, "active in the period before, but not in this one"
    new, returning = "not seen in earlier mail", "back after a period away"
    if since := people.new.since:
        new = (
            "not seen in the mail before the period, which this report uses in full only from "
            f"{format_day(since)} on"
        )
        returning += ", as far as that mail shows"
    return [
        ("new_people", "New", new, people.new),
        ("returning_people", "Returning", returning, people.returning),
        ("departed_people", "Departed", departed, people.departed),
    ]


def list_concentrations(report: ReportData) -> list[tuple[str, Concentration]]:
    people = report.community
    return [("mail", people.mails), ("commit", people.commits), ("review", people.reviews)]


def describe_concentration(noun: str, work: Concentration) -> str:
    people = format_count(work.people or 0, "person", "people")
    total = format_count(work.total or 0, noun)
    if work.people == 1:
        return f"One person accounts for the {total}."
    verb = "account" if work.half != 1 else "accounts"
    return f"{work.half:,} of {people} {verb} for at least half of their {total}."


def format_people(listing: Listing[str]) -> str:
    more = (listing.total or 0) - len(listing.entries)
    names = (f"“{each}”" if "," in each else each for each in listing.entries)
    return join_words([*names, *[f"{more:,} more"] * (more > 0)])


def describe_sprint(sprint: SprintEntry) -> str:
    names = "planned", "added", "removed", "resolved", "carried over"
    counts = sprint.planned, sprint.added, sprint.removed, sprint.resolved, sprint.carried_over
    known = [f"{n:,} {name}" for name, n in zip(names, counts, strict=True) if n is not None]
    return ", ".join(known + ["not over by the period's end"] * (sprint.resolved is None))


def format_vote_state(vote: VoteEntry) -> str:
    state = {"open": "no result yet", None: "closed"}.get(vote.outcome, vote.outcome or "")
    return f"{state} and replaced" if vote.replaced and state != "replaced" else state


def format_tally(vote: VoteEntry) -> str:
    """Format the counts that the result announces, or else those of the ballots."""
    total, binding = vote.announced_plus_one, vote.announced_binding_plus_one
    parts = []
    if binding is not None:
        parts = [f"{binding} binding +1" + f" ({total} +1 in all)" * (total not in (None, binding))]
    elif count := total or vote.plus_one:
        known = f" (at least {vote.binding_plus_one} binding)" * bool(vote.binding_plus_one)
        parts = [f"{count} \u00d7 +1{known}"]
    if vote.minus_one:
        parts.append(f"{vote.minus_one} \u00d7 \u22121")
    if vote.short:
        parts.append("too few binding +1 for a release" + " so far" * (vote.outcome == "open"))
    return ", ".join(parts)


def has_comparison(report: ReportData) -> bool:
    """Return whether any displayed figure is compared with the previous period's."""
    flows = (each for flow in report.flows for each in format_flow_figures(report, flow))
    return any(each.value and each.is_compared for each in (*format_headline(report), *flows))


def list_concerns(
    report: ReportData, group: AttentionGroup
) -> list[tuple[EvidenceItem, int | None]]:
    """Return the items of `group` in listing order, each with its age in days."""
    pairs = [
        (line, (each.end - line.date).days if each.end and line.date else None)
        for each in get_evidence(report, group.metric)
        for line in each.lines
    ]
    return sorted(pairs, key=lambda pair: (pair[0].uncertain, pair[0].date or date.max))
