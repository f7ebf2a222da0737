"""What a level or a sheet links to, as the readers find it."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from pycollide._errors import FormatError
from pycollide.formats.documents import is_picture, open_document, read_json
from pycollide.formats.loading import OpenedFile
from pycollide.formats.reading import Reading
from pycollide.formats.records import Record
from pycollide.formats.tiled.project import PROJECT_SUFFIX

_LEVELS = (".ldtk", ".tmj", ".tmx", ".world")
_MAY_BE_LEVELS = (".json", ".xml")


class Links(NamedTuple):
    """Paths are from the file's folder."""

    files: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    art: tuple[str, ...] = ()
    missing_art: tuple[str, ...] = ()  # only what it shows
    unstated: tuple[str, ...] = ()
    error: str = ""

    def paths(self, file: Path) -> list[Path]:
        """All on which the answer depends."""
        listed = (*self.files, *self.missing, *self.art, *self.missing_art, *self.unstated)
        return [file, *(Path(os.path.normpath(file.parent / each)) for each in listed)]


def links_of(file: Path) -> Links | None:
    """None for a file that is no level, sheet, scene or set of bodies."""
    is_level = file.suffix.lower() in _LEVELS
    if not (is_level or (file.suffix.lower() in _MAY_BE_LEVELS and _is_ours(file))):
        return None
    try:
        opened = OpenedFile(file, None, "all")
        info = opened.info()
        art = tuple(each for each in info.pictures if is_picture(file.parent / each, in_browser=True))
        shown = opened.map.shown_pictures() if opened.map and not info.missing else {}
    except (FormatError, OSError) as error:
        return Links(error=str(error)) if is_level else None
    missing_art = tuple(each for each in shown if shown[each] not in art)
    return Links(
        info.files, info.missing, art, missing_art, tuple(opened.map.folder.unstated if opened.map else ())
    )


def public_bytes(file: Path) -> bytes:
    """Of a Tiled project only what a level needs, as its commands may hold a user's paths and tokens."""
    if file.suffix != PROJECT_SUFFIX:
        return file.read_bytes()
    try:
        project = Record(read_json(file, file.name, Reading()), file.name)
        # A page fetches it only for the levels that it holds.
        return json.dumps({"folders": ["."], "propertyTypes": project.items("propertyTypes")}).encode()
    except FormatError:
        return b"{}"


def _is_ours(file: Path) -> bool:
    """The readers take any JSON with a "format" or "bodies" for a scene, in order to say what is wrong."""
    try:
        document = open_document(file, file.name, Reading())
    except (FormatError, OSError):
        return False
    if document.kind == "scene":
        return '"pycollide"' in document.content and '"bodies"' in document.content
    return document.kind in ("map", "sheet", "physicseditor")
