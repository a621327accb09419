"""Validation and execution of a search request."""

from collections import defaultdict
from datetime import datetime
from difflib import get_close_matches
from functools import cached_property
from numbers import Integral
from typing import NamedTuple

lazy import tantivy

from asfmail.errors import AsfMailError, BadArgumentError, warn
from asfmail.reading.filters import Filters, Names, left_out_undated, make_filters
from asfmail.rendering.escaping import strip_unprintable
from asfmail.search import queries
from asfmail.search.documents import IndexedMail, from_microseconds, normalize_person_key
from asfmail.search.index_storage import open_searcher
from asfmail.search.text import Phrase, build_snippet, parse_phrases
from asfmail.sources.periods import When
from asfmail.tables.people.table import PEOPLE, PeopleRow
from asfmail.tables.table_set import TableSet
from asfmail.utils.extras import require_extra


class HitRow(NamedTuple):
    """A mail that a search found."""

    id: str
    date: datetime | None
    person: str | None
    subject: str | None
    kind: str
    thread: str
    url: str | None
    snippet: str


class SearchRequest(NamedTuple):
    """The validated arguments of a search."""

    phrases: list[Phrase]
    limit: int
    filters: Filters
    person: str | None


def make_search_request(
    query: str,
    limit: int,
    kinds: Names,
    lists: Names,
    since: When | None,
    until: When | None,
    person: str | None,
) -> SearchRequest:
    require_extra("tables")
    if not isinstance(query, str):
        raise BadArgumentError(f"`query` must be a string, got {query!r}")
    if not query.strip():
        raise BadArgumentError("the query is empty; give the words to search for")
    if not isinstance(limit, Integral) or isinstance(limit, bool) or limit < 1:
        raise BadArgumentError(f"`limit` must be an integer of at least 1, got {limit!r}")
    if person is not None and not (isinstance(person, str) and person.strip()):
        raise BadArgumentError(f"`person` must be a name, address or login, got {person!r}")
    filters = make_filters(kinds, since, until, lists, None)
    return SearchRequest(parse_phrases(query), int(limit), filters, person)


class MailSearch:
    """Searches the mail of one archive. The index is opened on first use."""

    def __init__(self, tables: TableSet) -> None:
        if not tables.bodies:
            raise AsfMailError(
                f"{tables.location}: a search needs the mail's text, so load it with bodies=True. "
                "An export has the text only if it was written with bodies=True (--bodies)"
            )
        self._tables = tables

    def find_hits(self, request: SearchRequest) -> list[HitRow]:
        if not request.phrases:
            return []
        searcher, filters = self._searcher, request.filters
        clauses = [*map(queries.build_phrase_query, request.phrases)]
        clauses += queries.iter_filter_queries(searcher, filters)
        if request.person is not None:
            person_keys = self._resolve_person(request.person)
            clauses.append(queries.build_terms_query("person", person_keys))
        if filters.has_period:
            undated = queries.intersect_queries(*clauses, queries.build_undated_query())
            if searcher.search(undated, 1, count=False).hits:
                warn(left_out_undated(self._tables.location))
            clauses.append(queries.build_period_query(filters))
        mails = queries.find_top_mails(searcher, queries.intersect_queries(*clauses), request.limit)
        return [_build_hit_row(mail, request.phrases) for mail in mails]

    @cached_property
    def _searcher(self) -> tantivy.Searcher:
        return open_searcher(self._tables)

    def _resolve_person(self, person: str) -> set[str]:
        """Return the values of the index field `person` that identify `person`."""
        key = normalize_person_key(strip_unprintable(person))
        if key not in self._people and not self._searcher.doc_freq("person", key):
            longer = sorted(name for name in self._people if key in name.split())
            similar = ", ".join(map(repr, longer[:3] or get_close_matches(key, self._people)))
            hint = f"; try {similar}" if similar else ""
            warn(f"{self._tables.location}: no person in the archive matches {person!r}{hint}")
        return {key, *self._people.get(key, ())}

    @cached_property
    def _people(self) -> dict[str, set[str]]:
        """The `person_id` values for each normalized name, address and login."""
        row, people = PeopleRow, defaultdict(set)
        columns = row.person_id, row.name, row.names, row.addresses, row.logins
        for person_id, name, names, addresses, logins in self._tables.select(PEOPLE, *columns):
            bare = (login.partition(":")[2] for login in logins)
            for alias in (name, *names, *addresses, *logins, *bare):
                people[normalize_person_key(alias)].add(normalize_person_key(person_id))
        return dict(people)


def _build_hit_row(mail: IndexedMail, phrases: list[Phrase]) -> HitRow:
    return HitRow(
        id=mail.id,
        date=from_microseconds(mail.date),
        person=mail.person,
        subject=mail.subject,
        kind=mail.kind,
        thread=mail.thread,
        url=mail.url,
        snippet=build_snippet(mail.subject, mail.text, phrases),
    )
