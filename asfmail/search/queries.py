"""Construction and execution of tantivy queries. They are built from terms, never parsed."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator

lazy import tantivy

from asfmail.reading.filters import Filters
from asfmail.search.documents import UNDATED, IndexedMail, get_index_schema, to_microseconds
from asfmail.search.text import Phrase

_EXTRA_HITS = 256
"""The number of hits fetched beyond the limit, to include all ties with the last one."""
_SCORE_STEP = 1e-4
"""Smaller differences depend on the order in which tantivy adds up a score."""


def build_phrase_query(phrase: Phrase) -> tantivy.Query:
    """Return a query for `phrase` in the subject or the text."""
    subject, text = (
        tantivy.Query.phrase_query(get_index_schema(), name, list(phrase))
        if len(phrase) > 1
        else tantivy.Query.term_query(get_index_schema(), name, phrase[0], "freq")
        for name in ("subject", "text")
    )
    return subject.or_should_match(text)


def build_terms_query(name: str, values: Iterable[str]) -> tantivy.Query:
    """Return a zero-score query that matches if field `name` has one of `values`."""
    terms = (tantivy.Query.term_query(get_index_schema(), name, value, "basic") for value in values)
    union = tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms])
    return tantivy.Query.const_score_query(union, 0)


def iter_filter_queries(searcher: tantivy.Searcher, filters: Filters) -> Iterator[tantivy.Query]:
    if filters.kinds is not None:
        yield build_terms_query("kind", filters.kinds)
    if filters.lists is not None:
        addresses = (address for address, _ in searcher.terms_with_prefix("list", ""))
        yield build_terms_query("list", filter(filters.allows_list, addresses))


def build_period_query(filters: Filters) -> tantivy.Query:
    first = to_microseconds(filters.since) if filters.since else UNDATED + 1
    return _build_time_query(first, to_microseconds(filters.until) if filters.until else -UNDATED)


def build_undated_query() -> tantivy.Query:
    return _build_time_query(UNDATED, UNDATED)


def intersect_queries(*queries: tantivy.Query) -> tantivy.Query:
    if len(queries) == 1:  # tantivy skips low scores only in a query that is not wrapped
        return queries[0]
    return tantivy.Query.boolean_query([(tantivy.Occur.Must, query) for query in queries])


def find_top_mails(
    searcher: tantivy.Searcher, query: tantivy.Query, limit: int
) -> list[IndexedMail]:
    """Return the `limit` mails with the highest scores, newest first among ties.

    tantivy orders ties by document address, which differs between builds.
    """
    fetch_count = min(limit, searcher.num_docs) + _EXTRA_HITS
    while True:
        hits = searcher.search(query, fetch_count, count=False).hits
        last = _rank_hit(hits[min(limit, len(hits)) - 1]) if hits else 0
        if len(hits) < fetch_count or _rank_hit(hits[-1]) > last:
            break
        fetch_count *= 8
    hits = hits[: bisect_right(hits, last, key=_rank_hit)]
    scores, addresses = [-_rank_hit(hit) for hit in hits], [address for _, address in hits]
    times, digests = (searcher.fast_field_values(name, addresses) for name in ("time", "digest"))
    ranked = sorted(zip(scores, times, digests, range(len(hits)), strict=True), reverse=True)
    documents = (searcher.doc(addresses[index]) for *_, index in ranked[:limit])
    return [IndexedMail(*json.loads(document["mail"][0])) for document in documents]


def _rank_hit(hit: tuple[float, tantivy.DocAddress]) -> int:
    """Return a sort key that is lower for a better hit."""
    return -round(hit[0] / _SCORE_STEP)


def _build_time_query(first: int, last: int) -> tantivy.Query:
    schema = get_index_schema()
    span = tantivy.Query.range_query(schema, "time", tantivy.FieldType.Integer, first, last)
    return tantivy.Query.const_score_query(span, 0)
