"""Damaged mail: no parser may raise. The mail is the bundled example, which is invented.

`FUZZ_EXAMPLES=200000 pytest tests/test_fuzz.py` runs it at length.
"""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asfmail import from_dict, to_dict
from asfmail.decoding.pages import split_page
from asfmail.decoding.rfc822 import split_message
from asfmail.parsers import PAGE_FORMS, parse_decoded, possible_kinds
from asfmail.sources.mbox import split_mbox
from tests.reading.test_filters import EXAMPLE
from tests.renderings import RENDERINGS

pytestmark = pytest.mark.slow

MESSAGES = [data for data, _ in split_mbox([EXAMPLE.read_bytes()])]
NOISE = [
    b"",
    b"\n",
    b"\n\n",
    b" ",
    b">",
    b":",
    b"(",
    b")",
    b"-",
    b"\0",
    b"\xff",
    b"=?",
    b"9" * 5000,
]


def check(data):
    """Calls the parsers directly, because `parse` would turn their faults into warnings."""
    decoded = split_message(data).open(is_text=False, max_nesting=50)
    render = RENDERINGS[len(data) % len(RENDERINGS)]
    page = f"{decoded.mail.subject}\n{render(decoded.mail.body)}"
    for each in (decoded, *split_page(page, PAGE_FORMS), *split_page(render(page), PAGE_FORMS)):
        record = parse_decoded(each)
        assert record.kind in possible_kinds(each.head)
        assert record.mail == each.mail
        stored = json.dumps(to_dict(record), ensure_ascii=False).encode()
        assert from_dict(json.loads(stored)) == record


@st.composite
def damaged(draw):
    data = draw(st.sampled_from(MESSAGES))
    random = draw(st.randoms(use_true_random=False))
    for _ in range(random.randint(1, 5)):
        donor = random.choice(MESSAGES)
        at, source = random.randint(0, len(data)), random.randint(0, len(donor))
        piece = random.choice(
            [random.choice(NOISE), donor[source : source + random.randint(1, 300)]]
        )
        data = data[:at] + piece + data[at + random.choice([0, 1, 20, len(data)]) :]
    return data


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "1000")))
@given(damaged())
def test_damaged_mail(data):
    check(data)
