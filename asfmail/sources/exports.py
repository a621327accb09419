"""Recognising an export's folder. Reading it is the analysis' job."""

import os
from pathlib import Path

MANIFEST = "asfmail-export.json"


def real_path(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def set_aside(folder: Path) -> Path:
    """Where an export is while a new one takes its place. A kill then leaves it to be found."""
    return folder.with_name(f".{folder.name}.previous")


def find_export(path: str | os.PathLike[str]) -> Path | None:
    """The real path of the export of this name, if there is one."""
    folder = real_path(path)
    return folder if location_of(folder) else None


def location_of(folder: Path) -> Path | None:
    """Where an export's files are at this moment."""
    # The folder is tried twice, because the new export may arrive in between.
    places = [folder, set_aside(folder), folder] if folder.name else [folder]
    return next((place for place in places if os.path.isfile(place / MANIFEST)), None)
