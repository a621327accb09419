"""The filters of `read`, applied to stored facts."""

from collections.abc import Iterator
from typing import cast

from attrs import evolve
lazy import numpy as np

from asfmail.errors import AsfMailError, warn
from asfmail.facts.columns import Mask, read_column
from asfmail.facts.fingerprints import append_filters, extract_digests
from asfmail.facts.mail import MailFact
from asfmail.reading.filters import Filters, left_out_undated
from asfmail.reading.job import Job
from asfmail.records import LOSSY_CODES
from asfmail.storage.conversion import to_field_values
from asfmail.storage.row_sources import ChainedRows, RowSource
from asfmail.storage.schemas import get_field_name


def _iter_field_values[*Values](facts: RowSource, *fields: *Values) -> Iterator[tuple[*Values]]:
    """Yield the values of `fields` for each mail."""
    names = [get_field_name(MailFact, field) for field in fields]
    for part in facts.iter_parts(names):
        values = (to_field_values(part[name], MailFact, name) for name in names)
        yield from cast("Iterator[tuple[*Values]]", zip(*values, strict=True))


def filter_facts(facts: RowSource, location: str, job: Job) -> RowSource:
    """Return the facts that reading their mail with `job` would give, with the same diagnostics."""
    if not job.filters.keeps_all:
        undated = ChainedRows([facts], np.asarray(read_column(facts, MailFact.date).is_null()))
        dateless_filters = evolve(job.filters, since=None, until=None)
        if job.filters.has_period and _match_filters(undated, dateless_filters).any():
            warn(left_out_undated(location))
        stamps, lines = (read_column(facts, field) for field in (MailFact.stamp, MailFact.filters))
        replacements = {
            get_field_name(MailFact, MailFact.stamp): extract_digests(stamps),
            get_field_name(MailFact, MailFact.filters): append_filters(lines, job.filters),
        }
        facts = ChainedRows([facts], _match_filters(facts, job.filters), replacements)
    if job.strict:
        for id, warnings in _iter_field_values(facts, MailFact.id, MailFact.warnings):
            if lossy := sorted(LOSSY_CODES.intersection(warnings)):
                raise AsfMailError(f"{location}, mail {id}: {lossy[0]}")
    return facts


def _match_filters(facts: RowSource, filters: Filters) -> Mask:
    """Return whether each mail matches `filters`."""
    fields = MailFact.date, MailFact.list_address, MailFact.kind, MailFact.key
    matches = (
        (filters.allows_date(date) if date else not filters.has_period)
        and filters.allows_list(address)
        and filters.allows_content(kind, key)
        for date, address, kind, key in _iter_field_values(facts, *fields)
    )
    return np.fromiter(matches, bool)
