"""Damaged files of every form give records and clear problems, and never another exception."""

import io
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asfmail import from_dict, to_dict
from asfmail.reading.job import Job
from asfmail.reading.stream import outcomes
from tests.plain_mail import mbox
from tests.sources import test_archives, test_digests, test_json, test_mbox, test_saved_pages
from tests.sources.test_files import emlx

pytestmark = pytest.mark.slow

FILES = [
    *(pack(test_archives.THREE) for pack in test_archives.PACKERS.values()),
    *test_digests.FORMS.values(),
    *(layout(test_json.DICTS).encode() for layout in test_json.LAYOUTS.values()),
    *(test_saved_pages.page(each).encode() for each in test_saved_pages.PAGES.values()),
    json.dumps({"thread": test_json.pony(0, children=[test_json.pony(1)]), "emails": []}).encode(),
    emlx(test_mbox.MAILS[0]),
    mbox(*test_mbox.MAILS),
    b"".join(b"From \n" + mail for mail in test_mbox.MAILS),
    b"\1\1\1\1\n".join([b"", *test_mbox.MAILS]),
]
NOISE = [b"", b"\n", b"\r", b"\0", b"\xff", b'"', b"[", b"*=", b"-", b"null", b"\\ud800", b"9" * 30]


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "500")))
@given(st.sampled_from(FILES), st.randoms(use_true_random=False))
def test_damaged_files(data, random):
    for _ in range(random.randint(1, 4)):
        at = random.randint(0, min(len(data), 4000))
        piece = random.choice(NOISE)
        data = data[:at] + piece + data[at + random.choice([0, len(piece), 20, len(data)]) :]
    found = list(outcomes(io.BytesIO(data), Job()))
    assert found
    for each in found:
        if isinstance(each, Exception):
            assert str(each).startswith("<stream>")
        else:
            assert from_dict(json.loads(json.dumps(to_dict(each)))) == each
