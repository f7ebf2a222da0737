"""`load` and `inspect_file`. Each reader, with its libraries, is imported when its format is opened."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from pycollide._errors import FormatError, broken
from pycollide.formats.documents import Kind, is_ldtk, is_tiled_world, open_document
from pycollide.formats.reading import Reading, blame
from pycollide.shapes import Shape
from pycollide.world import World

if TYPE_CHECKING:
    from pycollide.formats.levels.art import LevelArt
    from pycollide.formats.levels.building import LevelFile

Depth: TypeAlias = int | Literal["all"] | None
LayerChoices: TypeAlias = Mapping[str, Mapping[str, Any] | None] | None
TileChoices: TypeAlias = Mapping[Any, Shape | Mapping[str, Any] | None] | None

_PARTS = {
    "tileset": "this is a Tiled tileset; open the map that uses it",
    "template": "this is a Tiled template; open the map that uses it",
    "level": "this is one level of an LDtk project; open the project, and name the level with level=",
}


@dataclass(frozen=True)
class FileInfo:
    """What a file is. Paths are relative to its folder, with forward slashes."""

    kind: Kind
    layers: dict[str, str] = field(default_factory=dict)
    """For a map: each layer's key for `load(layers=...)`, and whether it holds "tiles" or "objects"."""
    files: tuple[str, ...] = ()
    """The files that it cannot be loaded without, such as a map's tilesets and templates."""
    missing: tuple[str, ...] = ()
    """Those that it needs and that are not there."""
    pictures: tuple[str, ...] = field(default=(), compare=False)
    """The pictures of a map's art."""
    missing_pictures: tuple[str, ...] = field(default=(), compare=False)
    levels: tuple[str, ...] = field(default=(), compare=False)
    """For an LDtk project or a Tiled world: each level's key for `load(level=...)`."""


def load(
    path: str | os.PathLike[str],
    layers: LayerChoices = None,
    tiles: TileChoices = None,
    level: str | None = None,
    *,
    depth: Depth = None,
) -> World:
    """Read a sprite, a sheet, an SVG, a Tiled or LDtk map, PhysicsEditor JSON or a scene as a new world.

    Imported bodies are static. For a map, `layers` gives a layer's bodies options of `World.add`, or skips
    the layer with None. `tiles` gives a tile, by its id or name, a shape, None for no shape, or options,
    which move its cells to a body of their own. `level` picks one level of an LDtk project or a Tiled world.
    Of LDtk's levels that lie above one another, only those at one `depth` are loaded, unless it is "all".

    A broken file raises `FormatError`. Whatever is skipped is reported as a `FormatWarning`.
    """
    opened = OpenedFile(Path(path), level, depth)
    world = opened.world(layers, tiles)
    opened.report_warnings()
    return world


def inspect_file(path: str | os.PathLike[str], level: str | None = None, *, depth: Depth = None) -> FileInfo:
    """Find out what a file is, and a map's layers and linked files, without building a world."""
    return OpenedFile(Path(path), level, depth).info()


class OpenedFile:
    """A parsed file and those that it links to. It can make one world."""

    def __init__(self, file: Path, level: str | None, depth: Depth = None) -> None:
        self.file, self.reading = file, Reading()
        self.document = open_document(file, file.name, self.reading)
        self.map = self._open_map(level, depth)

    def _open_map(self, level: str | None, depth: Depth) -> "LevelFile | None":
        if self.document.kind == "map" and is_ldtk(self.document.content):
            from pycollide.formats.ldtk.reader import LdtkProject

            return LdtkProject(self.document, self.file, self.reading, level, depth)
        if depth not in (None, "all"):
            raise ValueError(f"depth= is for LDtk projects, and {self.file.name} is not one")
        if level is not None and not is_tiled_world(self.document.content):
            raise ValueError(f"level= is for LDtk projects and Tiled worlds, and {self.file.name} is not one")
        if self.document.kind != "map":
            return None
        from pycollide.formats.tiled.reader import TiledFile

        return TiledFile(self.document, self.file, self.reading, level)

    def info(self) -> FileInfo:
        if self.document.kind == "sheet":
            from pycollide.formats.sheets.reader import picture_files

            return FileInfo("sheet", {}, *picture_files(self.document, self.file, self.reading))
        if not self.map:
            return FileInfo(self.document.kind)
        from pycollide.formats.levels.folder import has_picture_name

        folder, pictures = self.map.folder, self.map.pictures()
        found = tuple(dict.fromkeys(filter(None, pictures.values())))
        # Whoever goes to get these must not be sent for a file that is no picture.
        missing = tuple(stated for stated, path in pictures.items() if not path and has_picture_name(stated))
        files = tuple(folder.found), tuple(folder.missing)
        return FileInfo("map", self.map.layers, *files, found, missing, self.map.levels)

    def world(self, layers: LayerChoices, tiles: TileChoices, art: "LevelArt | None" = None) -> World:
        """A map fills `art` too."""
        world = self._built(layers, tiles, art)
        world._files = tuple(self.reading.files)
        return world

    def _built(self, layers: LayerChoices, tiles: TileChoices, art: "LevelArt | None") -> World:
        name, reading = self.file.name, self.reading
        if self.document.kind in _PARTS:
            raise broken(name, _PARTS[self.document.kind])
        if self.map:
            from pycollide.formats.levels.building import LevelBuilder
            from pycollide.formats.levels.choices import Choices

            self.map.read(LevelBuilder(reading, Choices(layers, tiles), art))
        elif layers or tiles:
            raise ValueError(
                f"layers= and tiles= are for Tiled maps and LDtk projects, and {name} is not one"
            )
        elif self.document.kind == "scene":
            try:
                return World.from_json(self.document.content)
            except FormatError as error:
                raise broken(name, str(error)) from None
        else:
            self._read_bodies()
        if not reading.bodies:
            reading.warn(name, f"there is no shape to load{self.map.advice_if_empty if self.map else ''}")
        world = World()
        world._source = reading.source
        for place, shape, options in reading.bodies:
            with blame(place):
                world.add(shape, **{"kind": "static", **options})
        return world

    def report_warnings(self) -> None:
        """At the caller of its caller."""
        for warning in self.reading.warnings():
            warnings.warn(warning, stacklevel=3)

    def _read_bodies(self) -> None:
        document, file, reading = self.document, self.file, self.reading
        if document.kind == "sprite":
            from pycollide.formats.sprite import read_sprite

            read_sprite(document.content, file, reading)
        elif document.kind == "sheet":
            from pycollide.formats.sheets.reader import read_sheet_bodies

            read_sheet_bodies(document, file, reading)
        elif document.kind == "svg":
            from pycollide.formats.svg.reader import read_svg

            read_svg(document.content, reading)
        else:
            from pycollide.formats.physics_editor import read_physics_editor

            read_physics_editor(document.content, file.name, reading)
