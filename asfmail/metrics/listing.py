"""The rows of `Archive.metrics` and `Archive.explain`."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from asfmail.engine.table import TableReader, match_any
from asfmail.errors import BadArgumentError
from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import Item, Metric, MetricResult, Metrics
from asfmail.metrics.periods import (
    PERIOD_FORMATTERS,
    Period,
    PeriodName,
    get_month_start,
    parse_period_name,
    split_period,
)
from asfmail.metrics.wording import join_words
from asfmail.rendering.sanitization import sanitize_url
from asfmail.tables.messages import MESSAGES, MessageRow
from asfmail.tables.months import find_month_runs
from asfmail.tables.transitions.table import TRACKERS
from asfmail.utils.list_addresses import build_mail_url

_MAX_QUARTER_RUNS = 12


class FigureRow(NamedTuple):
    """A row of `Archive.metrics`."""

    period: str
    metric: str
    tracker: str | None
    value: int | None
    at_least: int | None
    reason: str | None


class ItemRow(NamedTuple):
    """A row of `Archive.explain`."""

    item: str
    title: str | None
    date: datetime | None
    person: str | None
    url: str | None
    id: str | None
    tracker: str | None
    duration: timedelta | None
    waiting: bool
    parts: int | None
    inferred: bool
    uncertain: bool


class MailReference(NamedTuple):
    """The columns of `messages` that identify a mail and link to it."""

    subject: str | None = None
    message_id: str | None = None
    lists: tuple[str, ...] = ()
    person_id: str | None = None
    date: datetime | None = None


def _check_choice(description: str, value: object, valid: Collection[str]) -> None:
    if not (isinstance(value, str) and value in valid):
        hint = f"choose from {', '.join(valid)}" if valid else "it accepts none"
        raise BadArgumentError(f"{value!r} is not a valid {description}; {hint}")


def resolve_metrics(names: Collection[str], tracker: str | None) -> list[Metric]:
    """Validate and return the metrics in `names`, or else all metrics of `tracker`."""
    for name in names:
        _check_choice("metric", name, METRICS)
    if tracker is not None:
        for name in names:
            _check_choice(f"tracker of {name}", tracker, METRICS[name].trackers)
        _check_choice("tracker", tracker, TRACKERS)
    metrics = (METRICS[name] for name in dict.fromkeys(names or METRICS))
    return [metric for metric in metrics if tracker is None or tracker in metric.trackers]


def iter_figure_rows(
    metrics: Metrics,
    by: str | None,
    when: str | None,
    requested: Collection[Metric],
    tracker: str | None,
) -> Iterator[FigureRow]:
    """Yield the rows for the period `when`, or else for all mail, split into periods by `by`."""
    _check_choice("period length", "quarter" if by is None else by, PERIOD_FORMATTERS)
    span = _resolve_period(metrics, when) if when else metrics.coverage.streams.period
    if span is None:
        return
    for name, period in [(when, span)] if when and not by else split_period(span, by or "quarter"):
        for metric in requested:
            for source in [tracker] if tracker else metrics.list_trackers(metric):
                result = metrics.measure(metric, period, source)
                values = result.value, result.at_least, result.reason
                yield FigureRow(name, metric.name, source, *values)


def describe_covered_quarters(metrics: Metrics) -> str:
    """Return a clause that names the quarters that have mail."""
    quarters = (month // 3 for month in metrics.coverage.streams.all.months)
    runs = find_month_runs(quarters)[-_MAX_QUARTER_RUNS:]
    bounds = ((get_month_start(3 * run[0]), get_month_start(3 * run[-1])) for run in runs)
    ends = (dict.fromkeys(map(PERIOD_FORMATTERS["quarter"], pair)) for pair in bounds)
    return f"the mail has {join_words(map(' to '.join, ends))}" if runs else "no mail has a date"


def _resolve_period(metrics: Metrics, name: PeriodName) -> Period:
    """Parse the period `name`, and raise if it lies outside the months of the mail."""
    period, dated = parse_period_name(name), metrics.coverage.streams.period
    if not (dated and period.intersect(Period.from_months(dated.get_months()))):
        covered = describe_covered_quarters(metrics)
        raise BadArgumentError(f"{name!r} is outside the archive; {covered}")
    return period


def measure_by_tracker(
    metrics: Metrics, name: str, when: PeriodName, tracker: str | None
) -> list[MetricResult]:
    """Return the result of metric `name` for `tracker`, or else for each tracker in the mail."""
    (metric,), period = resolve_metrics([name], tracker), _resolve_period(metrics, when)
    trackers = metrics.list_trackers(metric) if tracker is None else [tracker]
    return [metrics.measure(metric, period, source) for source in trackers]


def load_mail_references(tables: TableReader, items: Iterable[Item]) -> dict[str, MailReference]:
    """Return the `MailReference` of each item's mail, by mail id."""
    row, where = MessageRow, match_any(MessageRow.id, *{item.id for item in items})
    fields = row.subject, row.message_id, row.lists, row.person_id, row.date
    mails = tables.select(MESSAGES, row.id, *fields, where=where)
    return {id: MailReference._make(values) for id, *values in mails}


def iter_item_rows(tables: TableReader, results: list[MetricResult]) -> Iterator[ItemRow]:
    references = load_mail_references(tables, (item for result in results for item in result.items))
    for result in results:
        for item in result.items:
            mail = references.get(item.id, MailReference())
            yield ItemRow(
                item=item.name or item.id,
                title=item.title or mail.subject,
                date=item.date,
                person=item.person,
                url=sanitize_url(item.url) or build_mail_url(mail.message_id, mail.lists),
                id=item.id or None,
                tracker=result.tracker,
                duration=item.duration,
                waiting=item.waiting,
                parts=len(item.parts) or None,
                inferred=item.inferred,
                uncertain=item.uncertain,
            )
