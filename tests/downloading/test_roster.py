"""The cache and the size limit of downloaded roster files."""

import pytest

from asfmail import AsfMailError
from asfmail.downloading.roster import fetched_roster
from tests.downloading.conftest import run_server
from tests.downloading.foal import Foal, answer


def fetch_roster(server, cache, body):
    server.faults["people.json"] = [answer(body=body)]
    return fetched_roster(server.url, ["people.json"], cache, lambda _, files: files["people.json"])


def test_cached_rosters_of_two_servers_are_separate(foal, tmp_path):
    with run_server(Foal()) as second_server:
        assert fetch_roster(foal, tmp_path, b"1") == b"1"
        assert fetch_roster(second_server, tmp_path, b"2") == b"2"
        assert fetch_roster(foal, tmp_path, b"3") == b"1"


def test_roster_file_over_size_limit_is_rejected(foal, tmp_path):
    with pytest.raises(AsfMailError, match=r"people\.json: .* larger than 16,777,216 bytes"):
        fetch_roster(foal, tmp_path, b" " * (2**24 + 1))
