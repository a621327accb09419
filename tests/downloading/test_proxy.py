"""Downloads through a proxy. The proxy and the servers listen on loopback."""

import os
import select
import shutil
import socket
import ssl
import subprocess
import traceback
from base64 import b64encode
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest

from asfmail import AsfMailError
from tests.downloading.conftest import run_server
from tests.downloading.foal import Foal
from tests.downloading.test_roster import fetch_roster

CREDENTIALS = "mira:s3cret%2F%40"


class ProxyHandler(StreamRequestHandler):
    """Records a connection's first request, and relays the connection to `server.upstream`."""

    def handle(self):
        head = b""
        while (line := self.rfile.readline()).strip():
            head += line
        self.server.requests.append(head.decode())
        if self.server.rejects_credentials:
            self.wfile.write(b"HTTP/1.1 407 Denied\r\nContent-Length: 0\r\n\r\n")
            return
        with suppress(ConnectionError), socket.create_connection(self.server.upstream) as upstream:
            if head.startswith(b"CONNECT"):
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                upstream.sendall(head + b"\r\n")
            peers = {upstream: self.connection, self.connection: upstream}
            while data := (source := select.select(list(peers), [], [])[0][0]).recv(2**16):
                peers[source].sendall(data)


@pytest.fixture
def proxy(foal, monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    server = ThreadingTCPServer(("127.0.0.1", 0), ProxyHandler)
    server.daemon_threads, server.rejects_credentials = True, False
    server.requests, server.upstream = [], foal.server_address
    server.authority = f"127.0.0.1:{server.server_address[1]}"
    with run_server(server):
        yield server


@pytest.mark.parametrize(("name", "prefix"), [("HTTP_PROXY", "http://"), ("http_proxy", "")])
def test_download_uses_http_proxy_with_credentials(
    foal, download, proxy, monkeypatch, name, prefix
):
    monkeypatch.setenv(name, f"{prefix}{CREDENTIALS}@{proxy.authority}")
    assert len(download()) == 3
    [request] = proxy.requests
    assert request.startswith(f"GET {foal.url}/robots.txt ")
    assert f"Basic {b64encode(b'mira:s3cret/@').decode()}" in request


@pytest.mark.skipif(not shutil.which("openssl"), reason="requires openssl for a certificate")
@pytest.mark.parametrize("name", ["HTTPS_PROXY", "https_proxy"])
def test_download_tunnels_through_https_proxy(download, proxy, monkeypatch, tmp_path, name):
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    server = Foal()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    proxy.upstream = server.server_address
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    monkeypatch.setenv(name, f"http://{CREDENTIALS}@{proxy.authority}")
    with run_server(server):
        assert len(download(base_url=server.url.replace("http:", "https:"))) == 3
    [request] = proxy.requests
    assert request.startswith(f"CONNECT 127.0.0.1:{server.server_port} ")
    assert "proxy-authorization: Basic" in request


@pytest.mark.parametrize("name", ["NO_PROXY", "no_proxy"])
def test_no_proxy_bypasses_proxy(download, proxy, monkeypatch, name):
    monkeypatch.setenv("HTTP_PROXY", proxy.authority)
    monkeypatch.setenv(name, "example.org, 127.0.0.1")
    assert (len(download()), proxy.requests) == (3, [])


def test_roster_download_uses_proxy(foal, proxy, monkeypatch, tmp_path):
    monkeypatch.setenv("HTTP_PROXY", proxy.authority)
    assert (fetch_roster(foal, tmp_path, b"{}"), len(proxy.requests)) == (b"{}", 1)


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("http://mira:s3cret@{}", "407"),
        ("socks5://mira:s3cret@{}", "_PROXY must be"),
        ("http://mira:s3cret@{}x", "_PROXY must be"),
        ("http://mira:s3cret/@{}", "_PROXY must be"),
        ("http://127.0.0.1:1#s3cret@{}", "_PROXY must be"),
    ],
)
def test_proxy_error_omits_credentials(
    foal, download, proxy, monkeypatch, scheme, template, expected
):
    proxy.rejects_credentials = True
    monkeypatch.setenv(f"{scheme}_proxy", template.format(proxy.authority))
    with pytest.raises(AsfMailError, match=expected) as caught:
        download(base_url=foal.url.replace("http", scheme))
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))
