"""The coverage of a period by a kind of mail, and the reasons for incomplete coverage."""

import copy
from bisect import bisect_left
from collections import defaultdict
from datetime import date, datetime, timedelta
from typing import NamedTuple

from asfmail.facts.keys import get_project_key
from asfmail.metrics.gaps import (
    DOWNLOAD_FAILED,
    UNUSED_MAIL_CAUSES,
    DownloadScope,
    ListMonths,
    MailGap,
    clip_gaps,
    compute_extent,
    describe_gaps,
    find_gaps,
    merge_periods,
)
from asfmail.metrics.periods import ALL_TIME, TICK, Period, get_month_start, list_reporting_periods
from asfmail.metrics.streams import KIND_LABELS, ArchiveCounts
from asfmail.tables.issues.holes import JiraHoles
from asfmail.tables.months import to_month_index

_MAX_GAP = timedelta(days=92)
"""Items opened before a longer gap are no longer assumed to be open."""


class PeriodCoverage(NamedTuple):
    """The coverage of one period. It is complete if `gaps` and `absence` are empty."""

    end: datetime | None
    """The last covered instant of the period, or `None`."""
    gaps: tuple[str, ...] = ()
    """A sentence for each cause of missing mail."""
    absence: str | None = None
    """Why there is no such mail, if no gap explains that."""

    @property
    def doubts(self) -> tuple[str, ...]:
        return (self.absence,) if self.absence else ()


class Coverage:
    """An archive's mail by day, and the gaps in it."""

    def __init__(
        self, streams: ArchiveCounts, jira: JiraHoles, failed: ListMonths, fetched: DownloadScope
    ) -> None:
        """`failed` contains the (list, month) pairs that are known to be incomplete."""
        self.streams, self.jira = streams, jira
        self.extent = compute_extent(streams, fetched) if streams.all.months else None
        gaps = find_gaps(streams, jira, self.extent, failed, fetched) if self.extent else []
        self._set_gaps(gaps)

    def measure_period(self, period: Period, kind: str | None = None) -> PeriodCoverage:
        """Return the coverage of `period` by mail of `kind`, or by all mail."""
        if (period, kind) not in self._period_cache:
            self._period_cache[period, kind] = self._compute_coverage(period, kind)
        return self._period_cache[period, kind]

    def list_gaps(self, period: Period, *kinds: str | None) -> list[MailGap]:
        """Return the gaps, clipped to `period`, that affect any of `kinds`."""
        return [gap for gap in clip_gaps(self.gaps, period) if any(map(gap.applies_to_kind, kinds))]

    def find_tracking_start(self, time: datetime, kind: str) -> datetime:
        """Return the start of the mail of `kind`, or the end of its last long gap before `time`."""
        spans = (span for span in self._get_gap_spans(kind, None) if span.until < time)
        ends = (until + TICK for since, until in spans if until - since > _MAX_GAP)
        return max([get_month_start(self.streams.kinds[kind].months[0]), *ends])

    def find_observation_end(self, time: datetime, kind: str, item: str) -> datetime:
        """Return the last instant, from `time` on, before a gap that affects `item`."""
        spans = self._get_gap_spans(kind, get_project_key(item) if kind == "jira" else None)
        index = bisect_left(spans, time, key=lambda span: span.until)
        if index == len(spans):
            return ALL_TIME.until
        # Subtracting from a span that starts at `datetime.min` would overflow.
        return spans[index].since - TICK if spans[index].since > time else time

    def lacks_comments(self, period: Period, kind: str, item: str) -> bool:
        """Return whether JIRA sent only Created and Resolved mail for `item` during `period`."""
        months = to_month_index(period.since), to_month_index(period.until)
        holes = self.jira.find_month_holes(get_project_key(item), *months) if kind == "jira" else ()
        return any(not hole.is_empty for hole in holes)

    def find_used_mail_start(self, period: Period, kind: str | None = None) -> date | None:
        """Return the day from which all mail before `period` is used; `None` if all of it is."""
        gaps = (gap for gap in self.gaps if gap.applies_to_kind(kind))
        earlier = [gap for gap in gaps if gap.span.since < period.since]
        if not any(gap.cause in UNUSED_MAIL_CAUSES for gap in earlier):
            return None
        causes = (*UNUSED_MAIL_CAUSES, DOWNLOAD_FAILED)
        last = max(
            min(gap.span.until, period.since - TICK) for gap in earlier if gap.cause in causes
        )
        return (last + timedelta(days=1)).date()

    def find_last_complete_period(self, reporting: int | None) -> Period | None:
        """Return the last reporting period, or else quarter, without a gap in all mail.

        A failed download does not count as a gap.
        """
        gaps = [gap for gap in self.gaps if gap.kinds is None and gap.cause != DOWNLOAD_FAILED]
        months = self.streams.all.months
        periods = list_reporting_periods(months, reporting) + list_reporting_periods(months, None)
        return next((period for period in periods if not clip_gaps(gaps, period)), None)

    def to_single_period(self) -> tuple[Coverage, Period]:
        """Return a coverage without gaps at the two ends of the mail, and the period of all mail.

        The period includes the few hours of the next month that a month's file contains.
        """
        if not (self.extent and (days := self.streams.period)):
            return self, ALL_TIME
        period = Period(min(self.extent.since, days.since), max(self.extent.until, days.until))
        earlier = clip_gaps(self.gaps, Period(ALL_TIME.since, period.since - TICK))
        other = copy.copy(self)
        other._set_gaps(earlier + clip_gaps(self.gaps, self.extent))
        return other, period

    def _set_gaps(self, gaps: list[MailGap]) -> None:
        self.gaps = gaps
        self._by_project: dict[str | None, list[MailGap]] = defaultdict(list)
        for gap in gaps:
            self._by_project[gap.project].append(gap)
        self._period_cache: dict[tuple[Period, str | None], PeriodCoverage] = {}
        self._span_cache: dict[tuple[str | None, str | None], list[Period]] = {}

    def _compute_coverage(self, period: Period, kind: str | None) -> PeriodCoverage:
        if self.extent is None:
            return PeriodCoverage(None, absence="No mail has a date.")
        end = self._find_covered_end(period, None)
        if end is None:
            return PeriodCoverage(None, tuple(describe_gaps(self.list_gaps(period, None))))
        gaps = tuple(describe_gaps(self.list_gaps(period, kind)))
        if kind is None:
            return PeriodCoverage(end, gaps)
        stream, kind_end = self.streams.kinds.get(kind), self._find_covered_end(period, kind)
        if stream and (
            stream.has_month_in(period) or (kind_end and stream.has_mail_around(period))
        ):
            return PeriodCoverage(kind_end or end, gaps)
        if stream and not kind_end:
            return PeriodCoverage(None, gaps)
        mail, label = "the period's mail" if stream else "the mail", KIND_LABELS.get(kind, kind)
        return PeriodCoverage(None, absence=f"None of {mail} was recognised as {label} mail.")

    def _find_covered_end(self, period: Period, kind: str | None) -> datetime | None:
        for since, until in self._get_gap_spans(kind, None):
            if since <= period.until <= until:
                return since - TICK if since > period.since else None
        return period.until

    def _get_gap_spans(self, kind: str | None, project: str | None) -> list[Period]:
        """Return the sorted, merged spans that lack mail of `kind`, or all mail."""
        if (kind, project) not in self._span_cache:
            gaps = (gap for key in {None, project} for gap in self._by_project[key])
            affecting = (gap for gap in gaps if gap.kinds is None or (kind and kind in gap.kinds))
            self._span_cache[kind, project] = merge_periods(gap.span for gap in affecting)
        return self._span_cache[kind, project]
