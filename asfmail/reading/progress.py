"""Progress bars on standard error."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

lazy from tqdm.auto import tqdm

_DELAY = 2
"""Seconds of work after which `progress=None` shows a bar."""


def is_watched() -> bool:
    """Whether the program runs in a terminal or a notebook, and not into a log."""
    return "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())


class Progress:
    """The bars of one call, a stage at a time. `None` shows them once the call takes long."""

    def __init__(self, shown: bool | None) -> None:
        self._shown = shown
        self.restart()

    def restart(self) -> None:
        """Count the time of work from now."""
        self._start = monotonic()

    @contextmanager
    def stage(
        self, name: str | None, unit: str, total: int | None = None
    ) -> Iterator[Callable[[int], object]]:
        """Gives a function that counts what is done."""
        if self._shown is False:
            yield lambda _: None
            return
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a notebook without ipywidgets gets the text bar
            bar_class = tqdm  # resolves the lazy import
        delay = 0 if self._shown else max(self._start + _DELAY - monotonic(), 0)
        with bar_class(desc=name, total=total, unit=f" {unit}", delay=delay, leave=not name) as bar:
            yield bar.update
