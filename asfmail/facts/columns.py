"""Fact columns as integer codes, so that NumPy can compare a million mails."""

lazy import numpy as np
lazy import pyarrow as pa
lazy from numpy.typing import NDArray

from asfmail.facts.mail import MailFact
from asfmail.storage.row_sources import RowSource
from asfmail.storage.schemas import get_field_name

type Codes = NDArray[np.int64]
type Mask = NDArray[np.bool_]


def read_column(facts: RowSource, field: object) -> pa.Array:
    """Return the values of the `MailFact` field `field` for all mails."""
    return facts.read_column(get_field_name(MailFact, field))


def encode_values(values: pa.Array | pa.ChunkedArray) -> Codes:
    """Return an integer code for each value. Equal values have equal codes, and null has 0."""
    encoded = values.dictionary_encode()  # the chunks share one dictionary
    chunks = encoded.chunks if isinstance(encoded, pa.ChunkedArray) else [encoded]
    indices = pa.chunked_array([chunk.indices for chunk in chunks], pa.int32())
    return np.asarray(indices.fill_null(-1), np.int64) + 1


def combine_codes(first: Codes, *others: Codes) -> Codes:
    """Return a code for each row, which is equal for rows that are equal in all arguments."""
    for other in others:
        first = encode_values(pa.array(first * (other.max(initial=0) + 1) + other))
    return first


def match_rows(values: Codes, rows: Mask) -> Mask:
    """Return a mask of the rows whose code in `values` also occurs in one of `rows`."""
    is_selected = np.zeros(values.max(initial=0) + 1, bool)
    is_selected[values[rows]] = True
    return is_selected[values]
