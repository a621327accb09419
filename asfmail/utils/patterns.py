"""Regular expressions that compile on first use, which keeps `import asfmail` fast."""

from typing import Any, AnyStr, cast

import regex


class LazyPattern:
    """A proxy for a compiled pattern that caches each attribute on first access."""

    def __init__(self, source: str | bytes) -> None:
        self.pattern: Any = source

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(regex.compile(self.pattern), name)
        setattr(self, name, value)
        return value


def pattern[AnyStr: (bytes, str)](source: AnyStr) -> regex.Pattern[AnyStr]:
    """Return a lazy pattern. `source` has inline flags, as in `(?x)`, and must be linear-time."""
    return cast("regex.Pattern[AnyStr]", LazyPattern(source))
