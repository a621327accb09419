"""Shared fixtures. All mail written in these tests is invented, as are its people and projects."""

import os
import sys
from pathlib import Path

import platformdirs
import pytest
from hypothesis import HealthCheck, settings

import asfmail

BROWSERS = "PLAYWRIGHT_BROWSERS_PATH"


settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Keep the tests, and the processes that they start, out of the user's cache directory."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "linux":
            # Playwright looks for its browsers in the cache directory.
            browsers = platformdirs.user_cache_dir("ms-playwright")
            patch.setenv(BROWSERS, os.environ.get(BROWSERS, browsers))
        for name in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(name, str(folder))
        yield


@pytest.fixture(scope="session", autouse=True)
def _bypass_proxies():
    """Keep requests to loopback servers away from any proxy configured in the environment."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("no_proxy", "NO_PROXY"):
            patch.setenv(name, "127.0.0.1,localhost,::1,[::1]")
        yield


@pytest.fixture(scope="session")
def corpus():
    """A folder of real mail, which is not part of the project."""
    folder = os.environ.get("ASFMAIL_CORPUS")
    if not folder:
        pytest.skip("ASFMAIL_CORPUS names no folder of real mail")
    return Path(folder)


EXAMPLE = Path(__file__).parents[1] / "examples" / "orchard-2024-03.mbox"


@pytest.fixture(scope="session")
def example():
    return EXAMPLE


@pytest.fixture(scope="session")
def orchard(example):
    return asfmail.load(example)
