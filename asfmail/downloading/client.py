"""Polite HTTP: one host, one connection, robots.txt, pauses and bounded retries.

urllib3's `Retry` only reads `Retry-After` here. Left to retry by itself, it would repeat a request
without a pause, and would not see a streamed body break off.
"""

import io
import math
from contextlib import suppress
from http import HTTPStatus
from importlib.metadata import version
from time import sleep
from typing import BinaryIO
from urllib.parse import urljoin
from urllib.robotparser import RobotFileParser

import urllib3
from urllib3.exceptions import HTTPError, InvalidHeader, LocationValueError

from asfmail.downloading.problems import FailedRequestError, HttpNotFoundError
from asfmail.downloading.proxy import create_pool_manager
from asfmail.errors import AsfMailError, warn
from asfmail.utils.patterns import pattern

_AGENT = "asfmail"
# Crawl-delay: 7.5, which is rounded up because `RobotFileParser` reads only integers
_FRACTIONAL_DELAY = pattern(r"(?i)crawl-delay[ \t]*+:[ \t]*+\K\d{1,9}+\.\d++")
_PAUSE = 1.0
_LONGEST_WAIT = 900
_TIMEOUT = urllib3.Timeout(connect=15, read=120)
ATTEMPTS = 5
_REDIRECTS = 5
_CHUNK = 2**16
_SMALL_ANSWER = 2**24
_PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
_REFUSALS = (
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.PROXY_AUTHENTICATION_REQUIRED,
    HTTPStatus.TOO_MANY_REQUESTS,
)


class Client:
    """Fetches from the host of `base_url`, and from no other."""

    def __init__(self, base_url: str) -> None:
        self._base_url = base_url
        self._pool_manager = create_pool_manager(base_url)
        self._headers = urllib3.make_headers(
            accept_encoding="gzip",
            user_agent=f"{_AGENT}/{version('asfmail')} (Python library; caches monthly mbox files)",
        )
        self._robots = RobotFileParser()
        self._robots.parse([])
        self._pause = _PAUSE

    def close(self) -> None:
        self._pool_manager.connection_from_url(self._base_url).close()

    def is_allowed(self, path: str) -> bool:
        """Return whether robots.txt permits a request for `path`."""
        return self._robots.can_fetch(_AGENT, urljoin(self._base_url, path))

    def obey_robots(self) -> None:
        """A server that refuses its robots.txt, or is overloaded, gets no further request."""
        url, body = urljoin(self._base_url, "/robots.txt"), io.BytesIO()
        retried = _PASSING_STATUSES - {HTTPStatus.INTERNAL_SERVER_ERROR}
        status = self._follow(url, body, _SMALL_ANSWER, retried, ATTEMPTS).status
        if status in _REFUSALS:
            raise AsfMailError(f"{url}: {_describe(status)}")
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            warn(f"{url}: {_describe(status)}; going on without its rules")
        if status != HTTPStatus.OK:
            return
        text = body.getvalue().decode("utf-8-sig", errors="replace")
        rounded = _FRACTIONAL_DELAY.sub(lambda delay: str(math.ceil(float(delay[0]))), text)
        self._robots.parse(rounded.splitlines())
        self._pause = max(self._pause, int(self._robots.crawl_delay(_AGENT) or 0))
        if self._pause > _LONGEST_WAIT:
            raise AsfMailError(
                f"{self._base_url}: robots.txt asks for {self._pause:,.0f} seconds between requests"
            )

    def get(self, path: str, limit: int = _SMALL_ANSWER) -> bytes:
        """Return a response body of at most `limit` bytes."""
        body = io.BytesIO()
        self.save(path, body, limit)
        return body.getvalue()

    def save(
        self, path: str, file: BinaryIO, limit: float = float("inf"), attempts: int = ATTEMPTS
    ) -> None:
        """Replace what `file` holds with the whole body of a 200 answer.

        Raises:
            FailedRequestError: There was no such answer. `file` holds the last broken one, if any.
            AsfMailError: The server wants no more requests.
        """
        url = urljoin(self._base_url, path)
        response = self._follow(url, file, limit, _PASSING_STATUSES, attempts)
        message = f"{url}: {_describe(response.status)}"
        if response.status == HTTPStatus.NOT_FOUND:
            raise HttpNotFoundError(message, response.data)
        if response.status != HTTPStatus.OK:
            raise _error(response.status)(message)

    def _follow(
        self, url: str, file: BinaryIO, limit: float, retried: frozenset[int], attempts: int
    ) -> urllib3.BaseHTTPResponse:
        """Follow redirects and return the final response."""
        for _ in range(_REDIRECTS + 1):
            if not self.is_allowed(url):
                raise AsfMailError(f"{url}: the server's robots.txt does not allow this request")
            response = self._persist(url, file, limit, retried, attempts)
            location = response.get_redirect_location()
            if not location:
                return response
            url = self._on_this_host(url, location)
        raise AsfMailError(f"{url}: too many redirects")

    def _persist(
        self, url: str, file: BinaryIO, limit: float, retried: frozenset[int], attempts: int
    ) -> urllib3.BaseHTTPResponse:
        """The first answer whose status is not to be `retried`."""
        wait = 0.0
        for attempt in range(attempts):
            sleep(max(wait, self._pause))
            wait = _PAUSE * 2**attempt
            try:
                response = self._request(url, file, limit)
            except HTTPError as error:
                status, cause = None, f"the connection failed: {str(error)!r}"
                continue
            if response.status not in retried:
                return response
            status, cause = response.status, _describe(response.status)
            if response.status == HTTPStatus.TOO_MANY_REQUESTS:
                self._pause += _PAUSE
                wait *= 10  # 150 seconds in all, and ASF's limits usually lift within 120
            wait = _retry_after(url, response) or wait
        raise _error(status)(f"{url}: gave up after {attempts} attempts; {cause}")

    def _request(self, url: str, file: BinaryIO, limit: float) -> urllib3.BaseHTTPResponse:
        """Write the body of a 200 response to `file`. Any other body is returned in `data`."""
        error_body = b""
        response = self._pool_manager.urlopen(
            "GET",
            url,
            headers=self._headers,
            timeout=_TIMEOUT,
            retries=False,
            redirect=False,
            preload_content=False,
        )
        try:
            if response.status == HTTPStatus.OK:
                _copy(url, response, file, limit)
            else:
                with suppress(HTTPError):
                    error_body = response.read(_CHUNK)
        finally:
            response.close()
            response.release_conn()
        return urllib3.HTTPResponse(error_body, response.headers, response.status)

    def _on_this_host(self, url: str, location: str) -> str:
        with suppress(ValueError, LocationValueError):
            target = urllib3.util.parse_url(urljoin(url, location))
            if target.host and urllib3.connection_from_url(url).is_same_host(target.url):
                return target.url
        raise AsfMailError(f"{url}: not following a redirect to another host, {location!r}")


def _copy(url: str, response: urllib3.BaseHTTPResponse, file: BinaryIO, limit: float) -> None:
    file.seek(0)
    file.truncate()
    for chunk in response.stream(_CHUNK, decode_content=True):
        file.write(chunk)
        if file.tell() > limit:
            raise AsfMailError(f"{url}: the answer is larger than {limit:,} bytes")


def _retry_after(url: str, response: urllib3.BaseHTTPResponse) -> float | None:
    try:
        seconds = urllib3.Retry().get_retry_after(response)
    except InvalidHeader, ValueError, OverflowError:
        return None
    if seconds and seconds > _LONGEST_WAIT:
        asked = response.headers["Retry-After"]
        raise AsfMailError(f"{url}: the server asks to come back later (Retry-After: {asked!r})")
    return seconds


def _error(status: int | None) -> type[AsfMailError]:
    return AsfMailError if status in _REFUSALS else FailedRequestError


def _describe(status: int) -> str:
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return "the proxy requires valid credentials in its URL (status 407)"
    hint = "; if ASF has blocked your address, write to abuse@infra.apache.org"
    return f"the server answered with status {status}{hint if status in (403, 429) else ''}"
