"""Distinguishing hidden mail from mail that a response omits or truncates."""

import json
from datetime import datetime

import pytest

from asfmail import AsfMailWarning
from tests.downloading import foal as foal_module
from tests.downloading.foal import LIST, answer, chunked, mail, mbox

MONTH = "2024-01"


@pytest.fixture(autouse=True)
def _add_message_ids(foal, monkeypatch):
    def build_mail(month, number):
        header = f"Message-ID: <{month}.{number}@example.org>\nSubject:".encode()
        return mail(month, number).replace(b"Subject:", header)

    monkeypatch.setattr(foal_module, "mail", build_mail)
    foal.months = {MONTH: 3}


@pytest.fixture
def receipt_path(tmp_path):
    return tmp_path / LIST / f".{MONTH}.json"


@pytest.fixture
def unverified_month(foal, download, receipt_path):
    """A month with 1 of 3 mails, whose receipt has `listed` without `verified`."""
    [path] = download()
    size = path.write_bytes(mbox(MONTH, 1))
    receipt_path.write_text(json.dumps({"format": 1, "messages": 1, "bytes": size, "listed": 3}))
    foal.log.clear()
    return path


def test_two_identical_short_responses_are_followed_by_another_request(foal, download):
    foal.faults[MONTH] = [chunked(mbox(MONTH, 1))] * 2
    assert download()[0].read_bytes() == mbox(MONTH, 3)


@pytest.mark.parametrize(
    "source_response", [None, answer(500), answer(404, b"API Endpoint not found!")]
)
def test_short_responses_never_finish_month(foal, download, receipt_path, source_response):
    foal.faults[MONTH] = [chunked(b"")] * 3
    foal.faults["source.lua"] = [source_response] * 99 if source_response else []
    with pytest.warns(AsfMailWarning, match="tries this month again"):
        download()
    assert not receipt_path.exists()
    foal.faults.clear()
    assert download(retry_failed=True)[0].read_bytes() == mbox(MONTH, 3)


def test_withheld_source_between_other_mails_counts_as_hidden(foal, download, receipt_path):
    foal.sourceless = {(MONTH, 1)}
    with pytest.warns(AsfMailWarning, match="has 2 mails .* hidden"):
        download()
    assert (json.loads(receipt_path.read_bytes())["verified"], foal.fetched) == (True, [MONTH])


def test_cached_mail_that_is_now_hidden_does_not_offset_missing_mail(foal, download, set_today):
    set_today("2024-01-20")
    download()
    foal.months, foal.hidden = {MONTH: 4}, {(MONTH, 0)}
    foal.faults[MONTH] = [chunked(b"")]
    assert download()[0].read_bytes() == mbox(MONTH, 4)


@pytest.mark.parametrize("received_count", [11, 20])
def test_index_truncated_at_max_hits_does_not_finish_month(
    foal, download, monkeypatch, received_count
):
    monkeypatch.setattr("asfmail.downloading.month._TRUNCATION_THRESHOLD", 10)
    foal.months, foal.hidden = {"2023-12": 1, MONTH: 28}, {(MONTH, 27)}
    foal.max_hits = 10
    foal.times["2023-12", 0] = datetime.fromisoformat("2023-12-31 23:00")
    foal.faults[MONTH] = [chunked(mbox(MONTH, received_count))] * 2
    with pytest.warns(AsfMailWarning, match="has 27 mails .* hidden"):
        assert download()[1].read_bytes() == mbox(MONTH, 27)


def test_last_mail_truncated_at_blank_line_is_refetched(foal, download):
    foal.faults[MONTH] = [chunked(mbox(MONTH, 3).rpartition(b">From")[0])] * 2
    assert download()[0].read_bytes() == mbox(MONTH, 3)


@pytest.mark.parametrize(
    "faults",
    [
        *({"source.lua": [answer(status)] * 9} for status in (400, 403, 404, 500)),
        {"source.lua": [answer(body=b"Subject: the same Message-ID\n\n" + b"text\n" * 99)]},
        {"robots.txt": [answer(body=b"User-agent: *\nDisallow: /api/source.lua\n")]},
    ],
)
def test_last_mail_without_comparable_source_is_accepted(foal, download, faults):
    foal.faults.update(faults)
    assert (download()[0].read_bytes(), foal.fetched) == (mbox(MONTH, 3), [MONTH])


def test_unverified_month_opens_offline_with_warning(foal, download, unverified_month):
    with pytest.warns(AsfMailWarning, match="fewer mails .* --retry-failed"):
        assert (download(until=MONTH), foal.log) == ([unverified_month], [])


@pytest.mark.parametrize("options", [{}, {"until": MONTH, "retry_failed": True}])
def test_unverified_month_is_refetched_online(download, unverified_month, options):
    download(**options)
    assert unverified_month.read_bytes() == mbox(MONTH, 3)


def test_unverified_month_in_read_only_cache_is_not_refetched(
    foal, download, unverified_month, monkeypatch
):
    monkeypatch.setattr("os.access", lambda *_: False)
    with pytest.warns(AsfMailWarning, match="fewer mails"):
        assert (download(), foal.fetched) == ([unverified_month], [])


def test_project_retains_cached_list_that_server_omits(foal, download):
    foal.others = {"user@orchard.apache.org": {"2023-05": 1}}
    expected = download("orchard")
    foal.unnamed = set(foal.others)
    assert (download("orchard"), len(expected)) == (expected, 2)
