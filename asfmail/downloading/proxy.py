"""Proxy selection from `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`."""

from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

from asfmail.errors import AsfMailError


def create_pool_manager(url: str) -> urllib3.PoolManager:
    """Return a pool manager that uses the proxy configured for `url`, if there is one.

    Credentials go only into a header, because urllib3 quotes the proxy URL in its exceptions.
    """
    scheme, authority, *_ = urlsplit(url)
    proxy_url = getproxies().get(scheme)
    if not proxy_url or proxy_bypass(authority):
        return urllib3.PoolManager()
    with suppress(ValueError):  # not chained: its message can contain the password
        proxy = urllib3.util.parse_url(proxy_url if "://" in proxy_url else f"http://{proxy_url}")
        # An unescaped "/", "?" or "#" in the password makes the user name parse as the host.
        if proxy.host and "@" not in f"{proxy.path}{proxy.query}{proxy.fragment}":
            headers = urllib3.make_headers(
                proxy_basic_auth=proxy.auth_decoded_joined, proxy_basic_auth_encoding="utf-8"
            )
            return urllib3.ProxyManager(proxy._replace(auth=None).url, proxy_headers=headers)
    raise AsfMailError(
        f"{scheme.upper()}_PROXY must be an http or https URL such as "
        "http://user:password@proxy.example.org:3128, with the credentials percent-encoded"
    )
