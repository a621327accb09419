"""A loopback stand-in for Pony Mail Foal, with faults that a test can queue."""

import gzip
import json
import re
import threading
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from urllib.parse import parse_qsl, urlsplit

LIST = "dev@orchard.apache.org"


def sent_at(month, number):
    """A month has one mail a day at ten, and starts again after four weeks."""
    return datetime.fromisoformat(f"{month}-01 10:00") + timedelta(number % 28)


def mail(month, number):
    return (
        f"From MAILER-DAEMON Thu Jan  1 00:00:00 1970\n"
        f"From: Mira Ashgrove <mira@example.org>\n"
        f"Date: 1 Mar 2024 10:00:00 +0000\n"
        f"Subject: {month} number {number}\n\n"
        f">From here on it is the body.\n\n".encode()
    )


def mbox(month, count):
    return b"".join(mail(month, number) for number in range(count))


def answer(status=200, body=b"", **headers):
    def send(handler):
        handler.send_response(status)
        handler.send_header("Content-Length", str(len(body)))
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body)

    return send


def chunked(body, *, then="end", **headers):
    """`then`: "end" the body properly, "drop" the connection, or "stall" until the test is over."""

    def send(handler):
        handler.send_response(200)
        for name, value in {"Transfer_Encoding": "chunked", **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        for start in range(0, len(body), 4096):
            piece = body[start : start + 4096]
            handler.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        if then == "end":
            handler.wfile.write(b"0\r\n\r\n")
            return
        if then == "stall":
            handler.server.stalled.set()
            handler.server.over.wait()
        handler.close_connection = True

    return send


def gzipped(body, keep=None):
    return chunked(gzip.compress(body, compresslevel=0)[:keep], Content_Encoding="gzip")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections += 1
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        name = query.get("d") if url.path == "/api/mbox.lua" else url.path.rpartition("/")[2]
        self.server.log.append(name)
        self.server.queries.append(query)
        self.server.agents.add(self.headers["User-Agent"])
        faults = self.server.faults[name]
        (faults.pop(0) if faults else self.server.usual(url.path, query))(self)

    def log_message(self, *_):
        pass


class Foal(ThreadingHTTPServer):
    """`log` and `faults` name a request `robots.txt`, `stats.lua`, or by its period.

    `months` has the monthly counts of `LIST`, and `others` those of other lists. These name a mail
    as (month, number): `hidden` mail is in the monthly counts, but is neither sent nor among a
    period's `hits`. A `sourceless` mail is among them, and is sent as one blank line. `times`
    overrides `sent_at`, and a `poisoned` mail breaks off every export that reaches it. `unnamed`
    lists are left out of `preferences.lua`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.months = {"2023-11": 2, "2024-01": 3, "2024-03": 4}
        self.others = {}
        self.unnamed, self.hidden, self.poisoned = set(), set(), set()
        self.sourceless = set()
        self.max_hits = 5000
        self.times = {}
        self.queries = []
        self.faults = defaultdict(list)
        self.log = []
        self.agents = set()
        self.connections = 0
        self.stalled = threading.Event()
        self.over = threading.Event()

    @property
    def fetched(self):
        return [name for name in self.log if name in self.months]

    @property
    def lists(self):
        return {LIST: self.months, **self.others}

    def usual(self, path, query):
        if path == "/api/preferences.lua":
            return self.preferences()
        named = "list" in query and "domain" in query
        months = self.lists.get(f"{query['list']}@{query['domain']}", {}) if named else {}
        mails = self.matching(months, query.get("d", ""))
        if path == "/api/stats.lua":
            emails = [self.get_index_entry(each) for each in mails[: self.max_hits + 1]]
            stats = {"hits": len(emails), "emails": emails, "active_months": months}
            return answer(body=json.dumps(stats if named else {}).encode())
        if path == "/api/source.lua":
            return self.get_source(query["id"])
        if path != "/api/mbox.lua":
            return answer(404, b"API Endpoint not found!")
        if not named:
            return answer(400)
        sent = list(takewhile(lambda each: each not in self.poisoned, mails))
        body = b"".join(b"\n" if each in self.sourceless else mail(*each) for each in sent)
        then = "end" if sent == mails else "drop"
        return chunked(body, then=then, Content_Type="application/mbox")

    def get_index_entry(self, key):
        archive_id = f"{key[0]}.{key[1]}"
        epoch = int(self.time(key).replace(tzinfo=UTC).timestamp())
        return {"id": archive_id, "message-id": f"<{archive_id}@example.org>", "epoch": epoch}

    def get_source(self, identifier):
        """Respond with the raw message for an archive id or a Message-ID."""
        match = re.match(r"<?(\d{4}-\d\d)\.(\d+)", identifier)
        key = match and (match[1], int(match[2]))
        if not key or key in self.hidden | self.sourceless:
            return answer(404, b"Email not found")
        return answer(body=mail(*key).partition(b"\n")[2].replace(b"\n>From", b"\nFrom")[:-1])

    def preferences(self):
        domains = defaultdict(dict)
        for address in self.lists.keys() - self.unnamed:
            name, domain = address.split("@", 1)
            domains[domain][name] = 0
        versions = {"foal": "0.1.0"}
        return answer(
            body=json.dumps({"login": {}, "versions": versions, "lists": domains}).encode()
        )

    def time(self, each):
        return self.times.get(each) or sent_at(*each)

    def matching(self, months, period):
        """The visible mails of a period. One that is not understood means the latest mail."""
        mails = [(month, n) for month, count in months.items() for n in range(count)]
        mails = sorted(set(mails) - self.hidden, key=lambda each: (self.time(each), each))
        if days := re.fullmatch(r"dfr=(\d{4}-\d+-\d+)\|dto=(\d{4}-\d+-\d+)", period):
            first, last = f"{days[1]} 00:00:00", f"{days[2]} 23:59:59"
            return [each for each in mails if first < str(self.time(each)) < last]
        month = period if re.fullmatch(r"\d{4}-\d\d", period) else max(months, default=None)
        return [each for each in mails if each[0] == month]
