"""Damaged mail of the shapes that the bundled example lacks: no parser may raise.

The mail is invented. `FUZZ_EXAMPLES=200000 pytest tests/parsers/test_damaged_mail.py` runs it at
length.
"""

import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.hostile import MORE_SHAPES, raw_messages
from tests.test_fuzz import NOISE, check

pytestmark = pytest.mark.slow

MESSAGES = raw_messages(MORE_SHAPES)
PIECES = [piece for data in MESSAGES for piece in re.findall(rb"<[^<>]*>|[^<>\n]+\n?", data)]
MARKS = [*NOISE, "\xa0".encode(), "\u2019".encode(), b"-- ", b"|", b"&#0;", b"&#xd800;", b"<!--"]


@st.composite
def damaged(draw):
    """The head mostly stays, so that the damage reaches the mail's own parser."""
    data = draw(st.sampled_from(MESSAGES))
    random = draw(st.randoms(use_true_random=False))
    start = data.index(b"\n\n") + 2 if random.random() < 0.9 else 0
    for _ in range(random.randint(1, 6)):
        at = random.randint(start, len(data))
        if random.random() < 0.5:
            at = max(start, data.rfind(b">", 0, at) + 1)
        piece = random.choice(random.choice([MARKS, PIECES]))
        data = data[:at] + piece + data[at + random.choice([0, 0, 1, 20, 100, len(data)]) :]
    return data


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "300")))
@given(damaged())
def test_damaged_mail(data):
    check(data)
