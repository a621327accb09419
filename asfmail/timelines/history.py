"""`IssueHistory`: the history of one issue, its derived values, and its text, HTML and plot."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from attrs import evolve, frozen
lazy from matplotlib.axes import Axes
lazy from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
lazy from matplotlib.figure import Figure

from asfmail.facts.tracker import LISTS, SCALARS
from asfmail.records.base import Record
from asfmail.rendering.layout import (
    VALUE_WIDTH,
    Grid,
    View,
    format_duration,
    format_minute,
    truncate_line,
)
from asfmail.rendering.plots import BLUE, GREEN, GREY, LITERAL_TEXT, create_figure, finish_axes
from asfmail.sources.periods import When, period
from asfmail.storage.conversion import to_json_value
from asfmail.tables.issues.replay import IssueReplay
from asfmail.tables.issues.state import Event, FieldChange, Gap, IssueState, Link, Span
from asfmail.tables.issues.steps import ReplayStep

_DERIVED = ("complete", "state", "statuses", "time_in_status", "sprints", "assignees", "gaps")


@frozen(repr=False, kw_only=True)
class IssueHistory(Record):
    """A JIRA issue or a Bugzilla bug, rebuilt from its mails. `notes` say why it is not whole."""

    _brief = ("key", "created", "resolved", "reopenings", "complete")

    key: str
    keys: tuple[str, ...]
    created: datetime | None
    resolved: datetime | None
    first_response: datetime | None
    reopenings: int
    events: tuple[Event, ...]
    links: tuple[Link, ...]
    notes: tuple[str, ...]
    inferred: tuple[str, ...] = ()
    """`created` if it is from a thread root, and the last state's fields that no mail printed."""

    @property
    def complete(self) -> bool:
        return not self.notes

    @property
    def state(self) -> IssueState:
        """The last known state."""
        return self.events[-1].state

    def at(self, date: When) -> IssueState | None:
        """Return the state at a time or the end of a day, month or year; `None` before any mail."""
        time = period(date)[1]
        earlier = (event for event in reversed(self.events) if event.date and event.date <= time)
        return next((event.state for event in earlier), None)

    @property
    def gaps(self) -> tuple[Gap, ...]:
        return tuple(gap for event in self.events for gap in event.gaps)

    @property
    def statuses(self) -> tuple[Span, ...]:
        return self._build_spans("status")

    @property
    def sprints(self) -> tuple[Span, ...]:
        return self._build_spans("sprints")

    @property
    def assignees(self) -> tuple[Span, ...]:
        return self._build_spans("assignee")

    @property
    def time_in_status(self) -> dict[str, timedelta]:
        """The total time per status, excluding the current interval and those ending in a gap."""
        totals: dict[str, timedelta] = {}
        for span in self.statuses:
            if span.duration is not None:
                totals[span.value] = totals.get(span.value, timedelta()) + span.duration
        return totals

    @property
    def commits(self) -> tuple[Link, ...]:
        return tuple(link for link in self.links if link.target == "commit")

    @property
    def pull_requests(self) -> tuple[Link, ...]:
        return tuple(link for link in self.links if link.target == "pull_request")

    def to_dict(self) -> dict[str, Any]:
        """Return the data that `asfmail issue --json` prints."""
        derived = {name: to_json_value(getattr(self, name)) for name in _DERIVED}
        return {"format": 1, **to_json_value(self), **derived}

    def plot(self) -> "Figure":  # noqa: UP037 - inspecting it must not need matplotlib
        """Return a plot of the status over time."""
        return _plot_history(self)

    def __str__(self) -> str:
        return _build_view(self).to_text()

    def _repr_html_(self) -> str:
        return _build_view(self).to_html()

    def _build_spans(self, field: str) -> tuple[Span, ...]:
        spans: list[Span] = []
        open_spans: dict[str, int] = {}
        for event in self.events:
            if event.date is None:
                break
            value = getattr(event.state, field)
            values = (value,) if isinstance(value, str) else value or ()
            gap = _is_change_time_unknown(event, field)
            for item in list(open_spans):
                if item not in values or (gap and isinstance(value, str)):
                    index = open_spans.pop(item)
                    spans[index] = evolve(spans[index], end=event.date, gap=gap)
            for item in values:
                if item not in open_spans:
                    open_spans[item] = len(spans)
                    spans.append(Span(item, event.date))
        return tuple(spans)


def replay_events(replay: IssueReplay, steps: list[ReplayStep]) -> tuple[Event, ...]:
    """Run `steps` through `replay`, and return one event with the resulting state per step."""
    return tuple(
        Event(
            id=mail.id,
            date=mail.date,
            event=mail.event,
            actor=mail.actor,
            person=mail.person,
            truncated=mail.truncated,
            changes=tuple(FieldChange(*change) for change in applied),
            gaps=tuple(gaps),
            state=replay.get_state(),
        )
        for (mail, *_), applied, gaps in replay.apply_steps(steps)
    )


def _is_change_time_unknown(event: Event, field: str) -> bool:
    """Return whether `field` changed at an unknown time. An event dates an inferred status."""
    if event.truncated and field == "sprints" and event.state.sprints is None:
        return True  # the new list was truncated, and may still contain any sprint
    inferred = any(change.field == field and change.inferred for change in event.changes)
    return (inferred and field != "status") or any(gap.field == field for gap in event.gaps)


def _build_view(history: IssueHistory) -> View:
    events = [_format_event(event) for event in history.events]
    marked = history.inferred or any(c.inferred for e in history.events for c in e.changes)
    parts: list[Grid | str] = [
        Grid((), [(name, value) for name, value in _iter_properties(history) if value]),
        Grid(("date (UTC)", "event", "by", "changes"), events),
        Grid(("linked", "repository", "evidence"), list(map(_format_link, history.links))),
        *(["* inferred: no mail prints it"] if marked else []),
        *history.notes,
    ]
    return View(f"{history.key}: {history.state.summary or '(no summary)'}", parts)


def _iter_properties(history: IssueHistory) -> Iterator[tuple[str, str]]:
    state = history.state
    for name in (*SCALARS[1:], *LISTS):
        value = getattr(state, name)
        text = truncate_line(", ".join(value) if isinstance(value, tuple) else value)
        yield name.replace("_", " "), text + "*" * bool(text and name in state.inferred)
    yield "former keys", truncate_line(", ".join(key for key in history.keys if key != history.key))
    yield "created", format_minute(history.created, "") + "*" * ("created" in history.inferred)
    yield "first response", format_minute(history.first_response, "")
    yield "resolved", format_minute(history.resolved, "")
    yield "reopenings", str(history.reopenings or "")
    times = history.time_in_status
    totals = (f"{truncate_line(status)}: {format_duration(times[status])}" for status in times)
    yield "time in status", "\n".join(totals)
    yield "in sprints", "\n".join(map(_format_span, history.sprints))


def _format_span(span: Span) -> str:
    end = f" to {span.end:%Y-%m-%d}" if span.end else ""
    return f"{truncate_line(span.value)}: from {span.start:%Y-%m-%d}{end}"


def _format_event(event: Event) -> tuple[str, ...]:
    actor = event.actor if event.person in (None, event.actor) else f"{event.person} (relayed)"
    changes = (format_field_change(change, event.truncated) for change in event.changes)
    details = "\n".join([*map(_format_gap, event.gaps), *changes])
    return format_minute(event.date, "undated"), event.event, truncate_line(actor, 40), details


def _format_gap(gap: Gap) -> str:
    found = f", found {_format_value(gap.found)}" if gap.found else ""
    return f"GAP: {gap.field} was last {_format_value(gap.known)}{found}"


def format_field_change(change: FieldChange, truncated: bool) -> str:
    is_list = change.field in (*LISTS, "attachments")
    if truncated and not (change.inferred or change.new or (is_list and change.old)):
        text = "(cut off)"
    elif is_list:
        text = f"+ {_format_value(change.new)}" if change.new else f"- {_format_value(change.old)}"
    else:
        text = f"{_format_value(change.old)} -> " * bool(change.old) + _format_value(change.new)
    return f"{truncate_line(change.field)}: {text}{'*' * change.inferred}"


def _format_value(text: str | None) -> str:
    return truncate_line(text, VALUE_WIDTH) or "(none)"


def _format_link(link: Link) -> tuple[str, ...]:
    commit_id = truncate_line(link.commit_id)[:12]
    name = f"commit {commit_id}" if link.commit_id else f"pull request #{link.number}"
    return name, truncate_line(link.repository), ", ".join(link.evidence)


def _plot_history(history: IssueHistory) -> Figure:
    statuses = list(dict.fromkeys(span.value for span in history.statuses))
    figure = create_figure(1.5 + 0.35 * len(statuses))
    axes = figure.subplots()
    dates = [event.date for event in history.events if event.date]
    if dates:
        _draw_status_spans(axes, history, statuses, dates)
    else:
        axes.text(0.5, 0.5, "No mail about this issue has a date", ha="center")
        axes.set_xticks([])
    names = [truncate_line(status, 24) for status in statuses]
    axes.set_yticks(range(len(names) + 1), [*names, "mails"], **LITERAL_TEXT)
    axes.set_ylim(len(names) + 0.6, -0.6)
    title = truncate_line(f"{history.key}: {history.state.summary or ''}", 80)
    finish_axes(axes, title, legend=bool(statuses))
    return figure


def _draw_status_spans(
    axes: Axes, history: IssueHistory, statuses: list[str], dates: list[datetime]
) -> None:
    margin = max((dates[-1] - dates[0]) / 20, timedelta(minutes=30)) / timedelta(days=1)
    days = date2num(dates)
    labelled = set()
    for span in history.statuses:
        start = date2num(span.start)
        end = date2num(span.end) if span.end else days[-1] + margin
        label, colour = ("last known", GREEN) if span.end is None else ("ended", BLUE)
        label, colour = ("ended unseen", GREY) if span.gap else (label, colour)
        row, name = statuses.index(span.value), None if label in labelled else label
        axes.barh(row, end - start, 0.6, start, color=colour, edgecolor=colour, label=name)
        labelled.add(label)
    axes.plot(days, [len(statuses)] * len(days), "|", color="black", markersize=10)
    axes.set_xlim(days[0] - margin, days[-1] + margin)
    locator = AutoDateLocator(tz="UTC")
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator, tz="UTC"))
