"""`Report`, which renders as HTML, Markdown or JSON and saves without overwriting user data."""

import json
import os
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

import attrs

from asfmail.errors import AsfMailError, BadArgumentError
from asfmail.metrics import wording
from asfmail.rendering.escaping import escape_markdown
from asfmail.rendering.templating import render_template
from asfmail.reports import draft_phrases, phrases
from asfmail.reports.svg import build_layout
from asfmail.reports.values import ReportData
from asfmail.sources.exports import find_export, real_path
from asfmail.sources.heads import MAX_HEAD
from asfmail.sources.json_mail import is_json_mail
from asfmail.storage.access import InputPermissions
from asfmail.utils.atomic_write import write_atomically
from asfmail.utils.patterns import pattern
lazy from asfmail.downloading.fetch import cache_folder

_TEMPLATE_GLOBALS = {
    "phrases": phrases,
    "draft_phrases": draft_phrases,
    "wording": wording,
    "build_layout": build_layout,
    "escape_markdown": escape_markdown,
}
_MAX_PAGE_BYTES = 990_000
_SUFFIXES = (".html", ".htm", ".md", ".json")
_JSON_REPORT_START = pattern(rb'\{\s*+"format": \d++,\s*+"project":')


@attrs.frozen(repr=False, kw_only=True)
class Report(ReportData):
    """A project's report on a period. It prints as Markdown, and as HTML in a notebook."""

    def to_html(self) -> str:
        """Return a self-contained HTML page."""
        return self._render_within_limit("report_page.html") + "\n"

    def to_markdown(self) -> str:
        """Return a draft for the ASF's board or the Incubator, then notes for the chair."""
        return self._render_template("report.md") + "\n"

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2) + "\n"

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the format that the suffix selects (`.html`, `.md` or `.json`) and return the path.

        An existing file is replaced atomically. An edited Markdown draft is replaced only with
        `overwrite`, and an input of the report is never replaced.
        """
        target = check_report_path(path, overwrite=overwrite)
        renderers = {".md": self.to_markdown, ".json": self.to_json}
        write_report(target, renderers.get(target.suffix.lower(), self.to_html)(), self._inputs)
        return target

    def __str__(self) -> str:
        return self.to_markdown().rstrip("\n")

    def _repr_html_(self) -> str:
        return self._render_within_limit("report_notebook.html")

    def _render_within_limit(self, template: str) -> str:
        """Render `template` with as many items per figure as fit in `_MAX_PAGE_BYTES`."""
        max_items = max((len(each.lines) for each in self._evidence), default=0)
        page = self._render_template(template, max_items)
        while max_items and (size := len(page.encode())) > _MAX_PAGE_BYTES:
            max_items = int(max_items * min(_MAX_PAGE_BYTES / size, 0.9))
            page = self._render_template(template, max_items)
        return page

    def _render_template(self, template: str, max_items: int = 0) -> str:
        values = {"report": self, "max_items": max_items, **_TEMPLATE_GLOBALS}
        return render_template("asfmail.reports", template, **values)


def check_report_path(path: str | os.PathLike[str], *, overwrite: bool) -> Path:
    """Return `path` with `~` expanded, if a report may be saved there."""
    target = Path(path).expanduser()
    real_target = real_path(target)
    if target.suffix.lower() not in _SUFFIXES:
        raise BadArgumentError(f"{target}: a report's file name must end in .html, .md or .json")
    if os.path.isdir(target):
        raise BadArgumentError(f"{target}: is a directory")
    if not os.path.isdir(target.parent):
        raise BadArgumentError(f"{target}: directory {target.parent} does not exist")
    if export := next(filter(None, map(find_export, real_target.parents)), None):
        raise BadArgumentError(f"{target}: is inside the export {export}; save it elsewhere")
    if os.path.exists(real_target) and real_target.suffix.lower() not in _SUFFIXES:
        raise BadArgumentError(f"{target}: is a link to {real_target}, which is not a report")
    if not overwrite and _is_draft(target) and _is_edited(real_target):
        raise AsfMailError(
            f"{target}: was edited, or was not written by asfmail, so it is unchanged. Name "
            "another file, or use --overwrite (overwrite=True) to replace it"
        )
    return target


def write_report(target: Path, text: str, inputs: InputPermissions) -> None:
    """Write `text` to a checked `target` that is not in `inputs`, with their access limits."""
    real_target, data = real_path(target), text.encode()
    if real_target in inputs.named_files or _contains_json_mail(real_target):
        raise BadArgumentError(f"{target}: is an input or contains mail; use another path")
    is_new = not os.path.exists(real_target)
    restrict = partial(inputs.restrict_access, final_path=real_target, is_new=is_new)
    try:
        write_atomically(real_target, data, restrict)
    except OSError as error:
        raise AsfMailError(f"{target}: cannot be written: {error.strerror}") from error
    if _is_draft(target):
        with suppress(OSError):  # without its marker, the draft counts as edited
            marker = _get_marker_path(data)
            marker.parent.mkdir(0o700, parents=True, exist_ok=True)
            marker.touch()


def _contains_json_mail(path: Path) -> bool:
    """Return whether `path` has JSON records, which may be an input via a pipe or `read`."""
    with suppress(OSError), path.open("rb") as file:
        start = file.read(MAX_HEAD)
        return is_json_mail(start) and not _JSON_REPORT_START.match(start)
    return False


def _is_draft(target: Path) -> bool:
    return target.suffix.lower() == ".md"


def _is_edited(path: Path) -> bool:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return False
    except OSError:
        return True
    return bool(data) and not os.path.exists(_get_marker_path(data))


def _get_marker_path(draft: bytes) -> Path:
    """Return the path of the empty file which records that asfmail wrote exactly `draft`."""
    return cache_folder(None) / ".drafts" / sha256(draft).hexdigest()
