"""Fixtures for downloads, which all go to a loopback server."""

import threading
from contextlib import contextmanager
from datetime import datetime

import pytest

import asfmail
from tests.downloading.foal import LIST, Foal


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the client would have slept, one entry before each request."""
    seconds = []
    monkeypatch.setattr("asfmail.downloading.client.sleep", seconds.append)
    return seconds


@contextmanager
def run_server(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def foal(waits):
    with run_server(Foal()) as server:
        yield server
        server.over.set()


@pytest.fixture
def download(foal, tmp_path):
    def call(list_address=LIST, *, base_url=foal.url, into=tmp_path, **options):
        return asfmail.download(list_address, base_url=base_url, into=into, **options)

    return call


@pytest.fixture
def set_today(monkeypatch):
    def set_day(day):
        monkeypatch.setattr("asfmail.downloading.mirror.now", lambda: datetime.fromisoformat(day))

    return set_day
