"""Generates the notes on what limits the figures of a summary or a report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import MetricResult, Metrics
from asfmail.metrics.coverage import Coverage
from asfmail.metrics.gaps import UNUSED_MAIL_CAUSES, clip_gaps, describe_gaps
from asfmail.metrics.listing import load_mail_references
from asfmail.metrics.periods import Period
from asfmail.metrics.wording import format_count, format_day, join_words, to_inline_label
from asfmail.rendering.sanitization import sanitize_name
from asfmail.tables.transitions.table import TRACKERS

_MAX_NAMES, _MAX_EXAMPLES = 8, 3
_UNKNOWN_REASON = "The missing mail leaves this unknown."
_NOT_FOUND_REASON = "Nothing was found, but the missing mail may hold some."


def iter_notes(metrics: Metrics, period: Period, results: list[MetricResult]) -> Iterator[str]:
    """Yield distinct notes on missing mail, unparsed mail and inferred values."""
    coverage, streams = metrics.coverage, metrics.coverage.streams
    is_partial = any(gap.cause in UNUSED_MAIL_CAUSES for gap in coverage.gaps)
    if coverage.extent:
        first, last = (format_day(streams.all.dated[end]) for end in (0, -1))
        mail = "The mail that this report uses" if is_partial else "The mail"
        yield f"{mail} runs from {first} to {last}."
        yield from _describe_gaps(coverage, coverage.extent, period)
        yield from _describe_missing_comments(coverage, period)
        yield from _describe_unread_mail(metrics, period)
        yield from _describe_inferred_values(results)
        if coverage.measure_period(period, "github").end:
            yield "A person may count twice, if no mail ties their GitHub login to their name."
    if streams.undated:
        yield f"{format_count(streams.undated, 'mail')} without a date could not be counted."
    counts = streams.all.days
    outliers = sum(counts.values()) - sum(counts[day] for day in streams.all.dated)
    if outliers and not is_partial:  # the years in between may not have been fetched
        mails = format_count(outliers, "mail")
        yield f"{mails} dated far from all others probably had a wrong clock."


def list_limitations(results: Iterable[MetricResult]) -> list[tuple[str, str]]:
    """Return (figure names, reason) for the results that are unknown or inexact.

    A gap gets only a generic reason, since `iter_notes` describes it.
    """
    labels_by_reason: dict[str, dict[str, None]] = defaultdict(dict)
    for result in results:
        is_hidden = result.value is None and result.gaps and not result.doubts
        is_empty_count = result.end and not result.metric.is_median
        default = _NOT_FOUND_REASON if is_empty_count else _UNKNOWN_REASON
        for reason in (default,) if is_hidden else result.doubts:
            labels_by_reason[reason][_format_label(result)] = None
    return [(join_words(labels), reason) for reason, labels in labels_by_reason.items()]


def _format_label(result: MetricResult) -> str:
    title = to_inline_label(result.metric.title)
    if result.tracker is None or len(result.metric.trackers) == 1:
        return title
    tracker = to_inline_label(TRACKERS[result.tracker].title)
    noun = next((each for each in ("issues", "pull requests") if each in title), None)
    return title.replace(noun, tracker) if noun else f"{title} ({tracker})"


def _describe_gaps(coverage: Coverage, extent: Period, period: Period) -> Iterator[str]:
    """Yield sentences on the gaps in `period`, then on earlier gaps that may affect it."""
    before = period.get_previous()
    window = Period(before.since, period.until)
    kinds = [kind for kind, each in coverage.streams.kinds.items() if each.has_month_in(window)]
    yield from coverage.measure_period(period).gaps
    partial = [gap for gap in coverage.gaps if not gap.applies_to_kind(None)]
    relevant = [gap for gap in partial if not gap.kinds or any(map(gap.applies_to_kind, kinds))]
    earlier = [
        gap._replace(span=span)
        for gap in coverage.gaps
        if gap.applies_to_kind(None)
        and (gap.cause in UNUSED_MAIL_CAUSES or gap.span.until >= extent.since)
        if (span := gap.span.intersect(Period(gap.span.since, before.until)))
        if span.since <= extent.until
    ]
    yield from describe_gaps(clip_gaps(relevant, window))
    yield from describe_gaps(earlier)


def _describe_missing_comments(coverage: Coverage, period: Period) -> Iterator[str]:
    keys = (k for k in coverage.jira.projects if coverage.lacks_comments(period, "jira", f"{k}-1"))
    if names := list(map(sanitize_name, keys)):
        more = len(names) - _MAX_NAMES
        yield (
            f"Of {join_words(names[:_MAX_NAMES] + [f'{more:,} more'] * (more > 0))} there is only "
            "Created, Resolved and Reopened mail, as on many dev lists. People who only comment "
            "are not counted, and a resolution that came as an update is missed."
        )


def _describe_unread_mail(metrics: Metrics, period: Period) -> Iterator[str]:
    items = metrics.measure(METRICS["unread_mails"], period).items
    pages, subjects = load_mail_references(metrics.tables, items), defaultdict[str, list[str]](list)
    for item in items:
        subject = pages[item.id].subject or "(subject unknown)"
        subjects["".join(filter(str.isalpha, subject))[:20]].append(subject)
    groups = sorted(subjects.values(), key=len, reverse=True)[:_MAX_EXAMPLES]
    if examples := [f"“{sanitize_name(group[-1])}”" for group in groups]:
        yield (
            f"asfmail does not read the content of {format_count(len(items), 'machine mail')} "
            f"of the period, such as {join_words(examples)}. What that mail reports is in no "
            "figure."
        )


def _describe_inferred_values(results: list[MetricResult]) -> Iterator[str]:
    for each in results:
        if not (each.tracker and (count := sum(item.inferred for item in each.items))):
            continue
        if each.metric.name == "median_time_to_resolve":
            yield (
                f"For {count:,} of the resolved {to_inline_label(TRACKERS[each.tracker].title)}, "
                "the time of opening is inferred from the headers of later mail."
            )
        elif each.metric.name == "pull_requests_merged":
            yield f"Only a commit message shows the merge of {format_count(count, 'pull request')}."
