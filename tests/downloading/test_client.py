"""How a download treats the server, and a server that fails."""

import socket
import time
from email.utils import formatdate

import pytest
import urllib3

from asfmail import AsfMailError, AsfMailWarning
from tests.downloading.foal import LIST, answer, chunked, mbox


def test_one_connection_a_name_and_a_pause_before_every_request(foal, download, waits):
    download()
    assert foal.connections == 1
    assert [agent.partition("/")[0] for agent in foal.agents] == ["asfmail"]
    assert waits == [1] * len(foal.log)


def test_the_crawl_delay_holds_for_retries_too(foal, download, waits):
    foal.faults["robots.txt"] = [answer(body=b"User-agent: *\nCrawl-delay: 7.5\nDisallow: /x\n")]
    foal.faults["2024-01"] = [answer(503, Retry_After="2")]
    download()
    assert waits == [1] + [8] * 5


@pytest.mark.parametrize(
    ("robots", "cause", "requests"),
    [
        (answer(body=b"\xef\xbb\xbfUser-agent: asfmail\nDisallow: /api/\n"), "does not allow", 1),
        (answer(body=b"User-agent: *\nDisallow: /*mbox.lua\n"), "does not allow", 2),
        (answer(body=b"User-agent: *\nCrawl-delay: 86400\n"), "86,400 seconds", 1),
        (answer(403), "status 403; if ASF has blocked", 1),
        (answer(503), "status 503", 5),
    ],
)
def test_robots_txt_can_stop_a_download(foal, download, robots, cause, requests):
    foal.faults["robots.txt"] = [robots] * 9
    with pytest.raises(AsfMailError, match=cause):
        download()
    assert (len(foal.log), foal.fetched) == (requests, [])


@pytest.mark.parametrize("status", [204, 400, 404, 410])
def test_a_missing_robots_txt_allows_everything(foal, download, status):
    foal.faults["robots.txt"] = [answer(status)]
    assert len(download()) == 3


def test_a_broken_robots_txt_is_warned_of_and_not_asked_for_again(foal, download):
    foal.faults["robots.txt"] = [answer(500, b"API error occurred")] * 9
    with pytest.warns(AsfMailWarning, match="status 500; going on") as caught:
        assert len(download()) == 3
    assert (foal.log.count("robots.txt"), caught[0].filename[-11:]) == (1, "conftest.py")


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_in_seconds(foal, download, waits, status):
    foal.faults["stats.lua"] = [answer(status, Retry_After="45")]
    assert len(download()) == 3
    assert waits[2] == 45


def test_retry_after_as_a_date(foal, download, waits, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_700_000_000)
    foal.faults["stats.lua"] = [answer(429, Retry_After=formatdate(1_700_000_300, usegmt=True))]
    download()
    assert waits[2] == 300


def test_a_very_long_retry_after_ends_the_download(foal, download):
    foal.faults["stats.lua"] = [answer(429, Retry_After="86400")]
    with pytest.raises(AsfMailError, match=r"come back later .*86400"):
        download()
    assert foal.log.count("stats.lua") == 1


def test_429_without_a_usable_time_waits_out_the_limit_and_stays_slower(foal, download, waits):
    foal.faults["stats.lua"] = [answer(429), answer(429, Retry_After="soon")] * 2
    download()
    assert waits == [1, 1, 10, 20, 40, 80, 5, 5, 5]


@pytest.mark.parametrize(("status", "requests"), [(401, 1), (403, 1), (429, 5)])
def test_a_refusal_ends_the_download_and_the_next_call_resumes(
    foal, download, tmp_path, status, requests
):
    foal.faults["2024-01"] = [answer(status)] * requests
    with pytest.raises(AsfMailError, match=f"d=2024-01: .*status {status}"):
        download()
    assert foal.log[-1] == "2024-01"
    assert {path.name for path in (tmp_path / LIST).iterdir()} == {"2023-11.mbox", ".2023-11.json"}
    download()
    assert foal.fetched == ["2023-11", *["2024-01"] * (requests + 1), "2024-03"]


def test_a_stalled_answer_times_out(foal, download, monkeypatch):
    monkeypatch.setattr("asfmail.downloading.client._TIMEOUT", urllib3.Timeout(read=0.3))
    foal.faults["2024-01"] = [chunked(mbox("2024-01", 1), then="stall")]
    assert download()[1].read_bytes() == mbox("2024-01", 3)


def test_no_network(download, waits):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(AsfMailError, match=r"robots\.txt: .* the connection failed"):
            download(base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
    assert waits == [1, 1, 2, 4, 8]


def test_a_redirect_on_the_host_is_followed(foal, download):
    foal.faults["2024-01"] = [answer(302, Location="/moved")]
    foal.faults["moved"] = [chunked(mbox("moved", 3))]
    assert download()[1].read_bytes() == mbox("moved", 3)


@pytest.mark.parametrize(
    "location",
    ["http://localhost:{}/x", "//localhost:{}/x", "https://127.0.0.1:{}/x", "http://[{}"],
)
def test_a_redirect_to_another_host_is_not(foal, download, location):
    foal.faults["stats.lua"] = [answer(301, Location=location.format(foal.server_port))]
    with pytest.raises(AsfMailError, match="redirect to another host"):
        download()
    assert foal.log == ["robots.txt", "stats.lua"]


def test_a_loop_of_redirects_ends(foal, download):
    foal.faults["stats.lua"] = [answer(307, Location="stats.lua")] * 99
    with pytest.raises(AsfMailError, match="too many redirects"):
        download()


def test_counts_cannot_fill_the_memory(foal, download):
    foal.faults["stats.lua"] = [answer(body=b" " * (2**24 + 1))]
    with pytest.raises(AsfMailError, match="larger than"):
        download()
