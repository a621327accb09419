"""Prints a command's result as text or as JSON."""

import json
import shutil
import sys
from typing import Any, Protocol

import click

from asfmail.rendering.escaping import strip_unprintable

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")


class Printable(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


def print_result(result: Printable | str, as_json: bool, *, paged: bool = False) -> None:
    """Print `result`. With `paged`, output that is taller than the terminal goes to the pager."""
    if as_json and not isinstance(result, str):
        text = json.dumps(_strip_strings(result.to_dict()), indent=2)
    else:
        text = strip_unprintable(str(result))
    encoding = sys.stdout.encoding or "utf-8"
    text = text.encode(encoding, "backslashreplace").decode(encoding)
    if paged and sys.stdout.isatty() and text.count("\n") >= shutil.get_terminal_size().lines - 1:
        click.echo_via_pager(text)
    else:
        sys.stdout.write(text + "\n")


def _strip_strings(value: Any) -> Any:
    """Return `value` without control characters, which `jq -r` would unescape again."""
    if isinstance(value, dict):
        return {strip_unprintable(name): _strip_strings(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_strip_strings(item) for item in value]
    return strip_unprintable(value) if isinstance(value, str) else value
