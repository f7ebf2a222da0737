"""`load` and `inspect_file`. Each reader, with its libraries, is imported when its format is opened."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pycollide._errors import FormatError, broken
from pycollide.formats.documents import Document, Kind, open_document
from pycollide.formats.reading import Reading, blame
from pycollide.shapes import Shape
from pycollide.world import World


@dataclass(frozen=True)
class FileInfo:
    """What a file is. Paths are relative to its folder, with forward slashes."""

    kind: Kind
    layers: dict[str, str] = field(default_factory=dict)
    """For a map: each layer's key for `load(layers=...)`, and whether it holds "tiles" or "objects"."""
    files: tuple[str, ...] = ()
    """The tilesets and templates that a map uses, directly or through one another."""
    missing: tuple[str, ...] = ()
    """Those that it needs and that are not there."""


def load(
    path: str | os.PathLike[str],
    layers: Mapping[str, Mapping[str, Any] | None] | None = None,
    tiles: Mapping[int, Shape | None] | None = None,
) -> World:
    """Read a sprite, an SVG, a Tiled map, PhysicsEditor JSON or a scene file as a new world.

    Imported bodies are static. For a Tiled map, `layers` gives a layer's bodies options of `World.add`,
    or skips the layer with None, and `tiles` replaces the shape of a tile id, or removes it with None.

    A broken file raises `FormatError`. Whatever is skipped is reported as a `FormatWarning`.
    """
    file = Path(path)
    reading = Reading()
    document = open_document(file, file.name, reading)
    if document.kind in ("tileset", "template"):
        raise broken(file.name, f"this is a Tiled {document.kind}; open the map that uses it")
    if document.kind != "map" and (layers or tiles):
        raise ValueError(f"layers= and tiles= are for Tiled maps, and {file.name} is not one")

    if document.kind == "scene":
        try:
            world = World.from_json(document.content)
        except FormatError as error:
            raise broken(file.name, str(error)) from None
    else:
        _read_bodies(document, file, reading, layers, tiles)
        if not reading.bodies:
            reading.warn(file.name, "there is no shape to load")
        world = World()
        for place, shape, options in reading.bodies:
            with blame(place):
                world.add(shape, **{"kind": "static", **options})
    for warning in reading.warnings():
        warnings.warn(warning, stacklevel=2)
    return world


def inspect_file(path: str | os.PathLike[str]) -> FileInfo:
    """Find out what a file is, and a map's layers and linked files, without building a world."""
    file = Path(path)
    reading = Reading()
    document = open_document(file, file.name, reading)
    if document.kind == "sheet":
        from pycollide.formats.sheets.reader import picture_files

        return FileInfo("sheet", {}, *picture_files(document, file, reading))
    if document.kind != "map":
        return FileInfo(document.kind)

    from pycollide.formats.tiled.layers import walk_layers
    from pycollide.formats.tiled.links import MapFiles

    files = MapFiles(document, file, reading)
    layers = {layer.path: layer.holds for layer in walk_layers(files.map)}
    return FileInfo("map", layers, tuple(files.found), tuple(files.missing))


def _read_bodies(document: Document, file: Path, reading: Reading, layers: Any, tiles: Any) -> None:
    if document.kind == "sprite":
        from pycollide.formats.sprite import read_sprite

        read_sprite(document.content, file, reading)
    elif document.kind == "sheet":
        from pycollide.formats.sheets.reader import read_sheet_bodies

        read_sheet_bodies(document, file, reading)
    elif document.kind == "svg":
        from pycollide.formats.svg.reader import read_svg

        read_svg(document.content, reading)
    elif document.kind == "physicseditor":
        from pycollide.formats.physics_editor import read_physics_editor

        read_physics_editor(document.content, file.name, reading)
    else:
        from pycollide.formats.tiled.reader import read_map

        read_map(document, file, reading, layers, tiles)
