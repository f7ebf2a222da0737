"""`export`. Its writers are imported by name, so that a game's page does not download them."""

import os
import warnings
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from pycollide.formats.sheets.frames import Sheet
from pycollide.shapes import Shape
from pycollide.world import World

Exportable: TypeAlias = Sheet | World | Mapping[str, Shape | Sheet | World]

ENDINGS = {"sheet": ".json", "phaser": ".json", "tiled": ".tsx", "godot": ".tscn", "convex": ".json"}


def export(thing: Exportable, path: str | os.PathLike[str], format: str) -> list[Path]:
    """Write hitboxes as "sheet", "phaser", "tiled", "godot" or "convex". Returns the file and its pictures.

    What the format cannot hold is converted, with a `FormatWarning`. If it raises, no file has changed.
    """
    if not isinstance(format, str) or format not in ENDINGS:
        raise ValueError(f"format must be one of {', '.join(ENDINGS)}, not {format!r:.40}")
    output = import_module(f"{__package__}.output").Output(thing, Path(path))
    text = import_module(f"{__package__}.{format}").write(output)
    for warning in output.notes.warnings():
        warnings.warn(warning, stacklevel=2)
    files: list[Path] = output.save(text)
    return files
