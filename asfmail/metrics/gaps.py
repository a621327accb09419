"""Detection of the gaps in an archive's mail. Each gap has one cause, described by one sentence."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import NamedTuple

from asfmail.errors import BadArgumentError
from asfmail.metrics.periods import ALL_TIME, TICK, Period, get_month_end, get_month_start
from asfmail.metrics.streams import KIND_LABELS, NOTICE, ArchiveCounts
from asfmail.metrics.wording import format_day, format_periods
from asfmail.rendering.sanitization import format_list_name, sanitize_name
from asfmail.tables.issues.holes import JiraHoles
from asfmail.tables.months import MIN_MAIL_COUNT, find_month_runs, to_month_index
from asfmail.utils.list_addresses import canonicalize_list

_NO_MAIL = "The mail lacks {when}."
DOWNLOAD_FAILED = "The list {label} did not download in full for {when}."
_UNFETCHED = "This report does not use the project's mail of {when}."
_BEFORE_SINCE = "This report does not use the mail before {label}."
UNUSED_MAIL_CAUSES = (_UNFETCHED, _BEFORE_SINCE)
"""The causes of gaps whose mail exists on the server."""
_SILENT_LIST = "The list {label} has no mail of {when}."
_MISSING = "{label} mail of {when} is missing."
_SKIPPED_KEYS = "{label} mail of {when} is missing, and its list has no other mail of those days."
_STARTS_LATE, _ENDS_EARLY = "The mail begins on {label}.", "The mail ends on {label}."
_MAX_SENTENCES = 8
_EDGE_MONTHS = 3
"""A busy list is assumed to lack this many months before its first mail and after its last."""
_MIN_FETCHED_SHARE = 0.95
"""The server's monthly count includes duplicates and hidden mail, so this share is complete."""

AffectedKinds = frozenset[str | None]
ListMonths = Collection[tuple[str, int]]


class DownloadScope(NamedTuple):
    """The part of a project's mail that was downloaded for a report."""

    allowed: Period = ALL_TIME
    """The period that `--since` and `--until` allow."""
    listed: Mapping[tuple[str, int], int] = {}
    """The server's count for each list and month."""
    skipped: ListMonths = ()
    """The (list, month) pairs that were neither requested nor complete in the cache."""
    complete: Collection[int] = ()
    """The months that were downloaded completely, from every list, after they ended."""


class MailGap(NamedTuple):
    """A time span in which some mail is missing."""

    span: Period
    cause: str
    """The sentence template, with the placeholders `label` and `when`."""
    label: str = ""
    kinds: AffectedKinds | None = None
    """The affected kinds, with `None` for totals. It is itself `None` if all mail is missing."""
    project: str | None = None
    """The JIRA project, if only that project's mail is missing."""

    def applies_to_kind(self, kind: str | None) -> bool:
        return self.kinds is None or kind in self.kinds


def parse_list_months(missing: Iterable[tuple[str, str]]) -> ListMonths:
    """Parse (list address, `YYYY-MM`) pairs."""
    try:
        return {
            (canonicalize_list(address.lower()), to_month_index(date.fromisoformat(f"{month}-01")))
            for address, month in missing
        }
    except AttributeError, TypeError, ValueError:
        raise BadArgumentError(
            '`missing` must contain (list, month) pairs: [("dev@spark.apache.org", "2024-03")]'
        ) from None


def describe_gaps(gaps: Iterable[MailGap]) -> list[str]:
    """Return one sentence per cause and label."""
    spans: dict[tuple[str, str], list[Period]] = defaultdict(list)
    for gap in sorted(gaps, key=lambda gap: (gap.kinds is not None, gap.span)):
        spans[gap.cause, gap.label].append(gap.span)
    descriptions = [
        cause.format(label=label, when=format_periods(merge_periods(periods)))
        for (cause, label), periods in spans.items()
    ]
    more = [f"The mail has {len(descriptions) - _MAX_SENTENCES:,} more gaps."]
    return descriptions[:_MAX_SENTENCES] + more * (len(descriptions) > _MAX_SENTENCES)


def merge_periods(spans: Iterable[Period]) -> list[Period]:
    """Return `spans` sorted, with adjacent and overlapping ones merged."""
    merged: list[Period] = []
    for span in sorted(spans):
        if merged and span.since - merged[-1].until <= TICK:
            span = Period(merged[-1].since, max(merged.pop().until, span.until))
        merged.append(span)
    return merged


def compute_extent(streams: ArchiveCounts, fetched: DownloadScope) -> Period:
    """Return the period that the mail covers. A completely downloaded month is not trimmed."""
    since, until = streams.all.compute_extent()
    first, last = streams.all.months[0], streams.all.months[-1]
    return Period(
        max(get_month_start(first) if first in fetched.complete else since, fetched.allowed.since),
        min(get_month_end(last) if last in fetched.complete else until, fetched.allowed.until),
    )


def find_gaps(
    streams: ArchiveCounts,
    jira: JiraHoles,
    extent: Period,
    failed: ListMonths,
    fetched: DownloadScope,
) -> list[MailGap]:
    """Return all gaps. `failed` contains the (list, month) pairs known to be incomplete."""
    skipped, is_truncated = _find_unused_mail(streams, fetched)
    known = {**dict.fromkeys(skipped, _UNFETCHED), **dict.fromkeys(failed, DOWNLOAD_FAILED)}
    months: dict[tuple[str, str, AffectedKinds | None, str | None], list[int]] = defaultdict(list)
    for month, cause, label, kinds, project in _iter_monthly_gaps(streams, jira, known):
        months[cause, label, kinds, project].append(month)
    runs = ((run, key) for key in months for run in find_month_runs(months[key]))
    gaps = [MailGap(Period.from_months(run), *key) for run, key in runs]
    gaps += _iter_edge_gaps(extent, [*streams.all.months, *(month for _, month in known)])
    gaps += [MailGap(span, _MISSING, "The") for span in streams.all.iter_missing_days()]
    total_gaps = merge_periods(gap.span for gap in gaps if gap.kinds is None)
    gaps += _iter_list_gaps(streams, total_gaps, fetched)
    jira_spans = (gap.span for gap in gaps if gap.applies_to_kind("jira") and not gap.project)
    gaps += _iter_key_gaps(streams, jira, merge_periods(jira_spans))
    if not is_truncated:
        return gaps
    since = fetched.allowed.since
    before = MailGap(Period(ALL_TIME.since, since - TICK), _BEFORE_SINCE, format_day(since))
    return [before, *clip_gaps(gaps, Period(since, ALL_TIME.until))]


def clip_gaps(gaps: Iterable[MailGap], period: Period) -> list[MailGap]:
    """Return the parts of `gaps` that lie in `period`."""
    return [gap._replace(span=span) for gap in gaps if (span := gap.span.intersect(period))]


def _iter_edge_gaps(extent: Period, months: list[int]) -> Iterator[MailGap]:
    """Yield the gaps before and after `months`, and the days of its end months outside `extent`."""
    (since, until), outer = extent, Period.from_months(extent.get_months())
    if get_month_start(min(months)) > ALL_TIME.since:
        yield MailGap(Period(ALL_TIME.since, get_month_start(min(months)) - TICK), _NO_MAIL)
    yield MailGap(Period(get_month_start(max(months) + 1), ALL_TIME.until), _NO_MAIL)
    if since > outer.since:
        yield MailGap(Period(outer.since, since - TICK), _STARTS_LATE, format_day(since))
    if until < outer.until:
        yield MailGap(Period(until + TICK, outer.until), _ENDS_EARLY, format_day(until))


def _iter_monthly_gaps(
    streams: ArchiveCounts, jira: JiraHoles, known: Mapping[tuple[str, int], str]
) -> Iterator[tuple[int, str, str, AffectedKinds | None, str | None]]:
    """Yield each missing month with the other `MailGap` fields. The widest cause has priority."""
    present, reported = set(streams.all.months), defaultdict[int, set[str | None]](set)
    causes = {**dict(_iter_silent_lists(streams, present)), **known}
    for (address, month), cause in sorted(causes.items()):
        kinds = _find_affected_kinds(streams, address, month, cause) if month in present else None
        reported[month].update(kinds or ())
        label = "" if cause == _UNFETCHED else format_list_name(address)
        yield month, cause, label, kinds, None
    months = [*present, *reported]
    for month in set(range(min(months), max(months))).difference(months):
        yield month, _NO_MAIL, "", None, None
    for kind, stream in streams.kinds.items():
        lists = (by_kind[kind] for by_kind in streams.kinds_by_list.values() if kind in by_kind)
        silent = {month for source in lists for run in source.silences for month in run}
        for month in present:
            is_missing = month in silent or stream.is_silent_in(month)
            if is_missing and kind != NOTICE and kind not in reported[month]:
                reported[month].add(kind)
                cause = "No {label} mail of {when} was found."
                cause = "Some {label} mail of {when} is missing." if stream.mails[month] else cause
                # A tracker may be new or retired, and builds that pass send no mail.
                is_lost = kind != "build" and stream.months[0] < month < stream.months[-1]
                kinds = frozenset({kind, None} if is_lost else {kind})
                yield month, cause, KIND_LABELS.get(kind, kind), kinds, None
    for project in jira.projects:
        for hole in jira.find_month_holes(project, 0):
            for month in range(hole.first, hole.last + 1) if hole.is_empty else ():
                if month in present and "jira" not in reported[month]:
                    kinds = frozenset({"jira", None})
                    yield month, _MISSING, sanitize_name(project), kinds, project


def _iter_silent_lists(
    streams: ArchiveCounts, months: set[int]
) -> Iterator[tuple[tuple[str, int], str]]:
    for address, stream in streams.lists.items():
        window = range(stream.months[0] - _EDGE_MONTHS, stream.months[-1] + _EDGE_MONTHS + 1)
        for month in filter(stream.is_silent_in, months.intersection(window)):
            yield (address, month), _SILENT_LIST


def _iter_list_gaps(
    streams: ArchiveCounts, known: list[Period], fetched: DownloadScope
) -> Iterator[MailGap]:
    """Yield the days within a month that a busy list lacks, unless a `known` gap explains them."""
    for address, stream in streams.lists.items():
        spans, last = list(stream.iter_missing_days()), stream.months[-1]
        is_busy = max(stream.mails[last], stream.mails[last - 1]) >= MIN_MAIL_COUNT
        may_end_early = is_busy and last not in fetched.complete
        if may_end_early and (until := stream.compute_extent().until) < get_month_end(last):
            spans.append(Period(until + TICK, get_month_end(last)))
        for span in spans:
            # The gap in all mail may start a day or two after this list's gap.
            shared = (part for other in known if (part := span.intersect(other)))
            if all(2 * (part.until - part.since) < span.until - span.since for part in shared):
                next_month = to_month_index(span.since) + 1
                kinds = _find_affected_kinds(streams, address, next_month, _SILENT_LIST)
                yield MailGap(span, _SILENT_LIST, format_list_name(address), kinds)


def _find_affected_kinds(
    streams: ArchiveCounts, address: str, month: int, cause: str
) -> AffectedKinds:
    """Return the kinds that are affected if the list `address` lacks `month`."""
    kinds = streams.kinds_by_list.get(address) or streams.kinds
    if cause != _SILENT_LIST:
        return frozenset({None, *kinds})
    earlier = [other for other in streams.lists[address].months if other < month]
    if not earlier:  # the list may be new
        return frozenset(kind for kind in kinds if streams.kinds[kind].is_silent_in(month))
    return frozenset({None, *(kind for kind, stream in kinds.items() if stream.mails[earlier[-1]])})


def _iter_key_gaps(
    streams: ArchiveCounts, jira: JiraHoles, known: list[Period]
) -> Iterator[MailGap]:
    """Yield the gaps that skipped JIRA keys imply, unless a `known` gap explains them."""
    lists = [address for address, kinds in streams.kinds_by_list.items() if "jira" in kinds]
    affected = frozenset[str | None]({None}).union(*map(streams.kinds_by_list.__getitem__, lists))
    for hole in jira.find_mail_holes():
        span, name = Period(hole.since + TICK, hole.until - TICK), sanitize_name(hole.project)
        first, length = span.since.date(), (span.until.date() - span.since.date()).days
        days = [first + timedelta(days=offset) for offset in range(1, length)]
        if any(map(span.intersect, known)):
            continue
        has_mail = any(streams.lists[address].days.keys() & days for address in lists)
        if lists and days[1:] and not has_mail:
            yield MailGap(span, _SKIPPED_KEYS, name, affected)
        else:
            yield MailGap(span, _MISSING, name, frozenset({"jira"}), hole.project)


def _find_unused_mail(streams: ArchiveCounts, fetched: DownloadScope) -> tuple[ListMonths, bool]:
    """Return the skipped (list, month) pairs, and whether `--since` excludes any mail.

    A month is not skipped if its mail came from another source, such as SOURCES.
    """
    listed = Counter[tuple[str, int]]()
    for (address, month), count in fetched.listed.items():
        listed[canonicalize_list(address), month] += count

    def lacks_mail(address: str, month: int, share: float) -> bool:
        stream = streams.lists.get(address)
        return stream is None or stream.mails[month] < share * listed[address, month]

    skipped = {(canonicalize_list(address), month) for address, month in fetched.skipped}
    early = (key for key in listed if get_month_start(key[1]) < fetched.allowed.since)
    is_truncated = any(lacks_mail(*key, 1) for key in early)
    return {key for key in skipped if lacks_mail(*key, _MIN_FETCHED_SHARE)}, is_truncated
