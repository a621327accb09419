"""Measures a report's metrics once, and converts the results to report values."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta

from asfmail.engine.table import match_any
from asfmail.metrics.catalog import METRICS
from asfmail.metrics.core import Item, MetricResult, Metrics
from asfmail.metrics.listing import MailReference, load_mail_references
from asfmail.metrics.periods import Period
from asfmail.rendering.sanitization import (
    build_thread_url,
    sanitize_name,
    sanitize_title,
    sanitize_url,
)
from asfmail.reports.values import Evidence, EvidenceItem, Figure, Listing, MedianFigure
from asfmail.tables.people.table import PEOPLE, PeopleRow

type MetricKey = tuple[str, str | None]
"""A metric's name and its tracker."""

_MAX_LINES = 2000
"""The maximum number of items per figure. More would exceed the page size limit."""
_REVIEW_PREFIXES = ("gerrit#", "review_board#")


class Selection:
    """The results of some metrics for a period, with sanitized text for their items."""

    def __init__(
        self,
        metrics: Metrics,
        period: Period,
        keys: Iterable[MetricKey],
        extra_items: Sequence[Item],
    ) -> None:
        """Measure `keys` over `period`. `extra_items` are also prepared for `build_item`."""
        self.metrics, self.period, tables = metrics, period, metrics.tables
        self.results = {key: metrics.measure(METRICS[key[0]], period, key[1]) for key in keys}
        items = (item for result in self.results.values() for item in result.items[:_MAX_LINES])
        self._pages = load_mail_references(tables, [*items, *extra_items])
        person_ids = {page.person_id or "" for page in self._pages.values()}
        senders = match_any(PeopleRow.person_id, *person_ids)
        fields = PeopleRow.person_id, PeopleRow.addresses
        people = tables.select(PEOPLE, *fields, where=senders) if tables.has_table(PEOPLE) else ()
        self._addresses = dict(people)

    def build_figure(self, name: str, tracker: str | None = None) -> Figure:
        current, before = self.results[name, tracker], self._measure_previous(name, tracker)
        return Figure(
            value=current.value,
            before=before.value,
            at_least=current.at_least,
            reason=current.reason,
            before_reason=before.reason,
        )

    def build_median(self, name: str, tracker: str) -> MedianFigure:
        result, before = self.results[name, tracker], self._measure_previous(name, tracker)
        times = (result.value, None if before.reason else before.value)
        value, earlier = (None if each is None else timedelta(seconds=each) for each in times)
        return MedianFigure(
            value=value, before=earlier, sample=len(result.items), reason=result.reason
        )

    def build_listing[Entry](
        self,
        name: str,
        build_entry: Callable[[Item, MetricResult], Entry],
        limit: int,
        sort_key: Callable[[Item], tuple[object, ...]] = lambda _: (),
        since: date | None = None,
    ) -> Listing[Entry]:
        """Return the first `limit` items of metric `name`, across all its measured trackers."""
        results = [each for (metric, _), each in self.results.items() if metric == name]
        known = [each for each in results if each.value is not None]
        pairs = [(item, each) for each in known for item in each.items[:_MAX_LINES]]
        pairs.sort(key=lambda pair: sort_key(pair[0]))
        reasons = dict.fromkeys(filter(None, (each.reason for each in results)))
        return Listing(
            total=sum(each.value or 0 for each in known) if known else None,
            entries=tuple(build_entry(*pair) for pair in pairs[:limit]),
            since=since,
            reason=" ".join(reasons) or None,
        )

    def build_item(self, item: Item) -> EvidenceItem:
        page = self._pages.get(item.id, MailReference())
        addresses = self._addresses.get(page.person_id or "") or ()
        is_group = bool(item.parts) and item.name == item.person
        is_named = item.name and item.name != item.title and not (item.parts and not item.url)
        title = sanitize_title(item.title or page.subject) or None
        return EvidenceItem(
            name=sanitize_name(_shorten_name(item.name or "")) if is_named else None,
            title=sanitize_name(item.name) if is_group else title,
            url=sanitize_url(item.url)
            or build_thread_url(page.message_id, page.lists, addresses, page.date),
            person=None if is_group else sanitize_name(item.person) or None,
            date=item.date.date() if item.date else None,
            duration=item.duration,
            parts=len(item.parts) or None,
            waiting=item.waiting,
            uncertain=item.uncertain,
        )

    def iter_evidence(self) -> Iterator[Evidence]:
        """Yield each result's items. If all of them are uncertain, none is marked."""
        for (name, tracker), result in self.results.items():
            items = result.items[:_MAX_LINES]
            if all(each.uncertain for each in result.items):
                items = [each._replace(uncertain=False) for each in items]
            yield Evidence(
                metric=name,
                tracker=tracker,
                total=len(result.items),
                lines=tuple(map(self.build_item, items)),
                is_minimum=result.metric.is_minimum and result.reason is not None,
                end=result.end.date() if result.end else None,
                uncertainty=result.uncertainty,
            )

    def _measure_previous(self, name: str, tracker: str | None) -> MetricResult:
        return self.metrics.measure(METRICS[name], self.period.get_previous(), tracker)


def _shorten_name(name: str) -> str:
    """Return `tide#41` for `apache/tide#41`, `#7` for `gerrit#7`, and a hash's first digits."""
    if name.startswith(_REVIEW_PREFIXES):
        return name[name.index("#") :]
    return name[:10] if len(name) >= 40 and name.isalnum() else name.rpartition("/")[2]
