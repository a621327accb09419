"""The check that an extra is installed. Its packages are imported with `lazy import`."""

from importlib.util import find_spec
from typing import Literal

from asfmail.errors import AsfMailError

_PACKAGES = {
    "tables": ("pyarrow", "pandas", "numpy", "anyascii", "filelock", "tantivy"),
    "plot": ("matplotlib",),
}


class MissingExtraError(AsfMailError, ImportError):
    """An optional package is not installed."""


def require_extra(extra: Literal["tables", "plot"]) -> None:
    """Raise `MissingExtraError` if a package of `extra` is not installed. Nothing is imported."""
    for package in _PACKAGES[extra]:
        if find_spec(package) is None:
            raise MissingExtraError(
                f"the package {package} is not installed; in a clone of asfmail, run: "
                f'pip install ".[{extra}]"'
            )
