"""A project as bodies: one for each IntGrid layer and one for each entity."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycollide._errors import broken
from pycollide._numbers import XY
from pycollide.formats import limits
from pycollide.formats.documents import Document
from pycollide.formats.ldtk.drawing import LevelDrawing
from pycollide.formats.ldtk.fields import fields_of
from pycollide.formats.ldtk.project import (
    Definitions,
    ProjectLevel,
    at_one_depth,
    chosen_levels,
    every_level,
    with_own_files,
)
from pycollide.formats.ldtk.tagged_tiles import TaggedTiles, tags_of
from pycollide.formats.levels.building import LevelBuilder, LevelFile, values_in
from pycollide.formats.levels.choices import Options
from pycollide.formats.levels.colors import color_of
from pycollide.formats.levels.folder import Folder, picture_path
from pycollide.formats.reading import Reading, blame, check_limit
from pycollide.formats.records import Record
from pycollide.outlines.affine import box_around
from pycollide.shapes import Rect, TileMap
from pycollide.world.sources import ReadOnlyDict

_HOLDS = {"IntGrid": "tiles", "Entities": "objects", "Tiles": None, "AutoLayer": None}


class LdtkProject(LevelFile):
    advice_if_empty = "; give a tile layer collision by its name in layers=, or by an enum tag in tiles="

    def __init__(
        self, document: Document, file: Path, reading: Reading, level: object, depth: object
    ) -> None:
        self._project = Record(document.content, file.name)
        self._definitions = Definitions(self._project)
        self._every_level = every_level(self._project)
        self.folder = Folder(file, reading)
        chosen = at_one_depth(chosen_levels(self._every_level, level), depth, file.name, reading)
        self._chosen = with_own_files(chosen, self.folder, reading)
        self.levels = tuple(each.key for each in self._every_level)
        defined = [(each.text("identifier"), each) for each in self._definitions.layers.values()][::-1]
        used = [(each.text("__identifier", None), each) for one in self._chosen for each in one.layers()]
        self._every_layer = {name: _holds(record) for name, record in defined if "__type" in record}
        self._every_layer |= {name: _holds(record) for name, record in used}
        self.layers = {name: holds for name, holds in self._every_layer.items() if holds}

    def _picture_paths(self) -> Iterator[str]:
        for tileset in self._definitions.tilesets.values():
            yield picture_path(tileset.fields.get("relPath"), self.folder.name)
        for level in self._chosen:
            yield picture_path(level.record.fields.get("bgRelPath"), self.folder.name)

    def _shown_picture_paths(self) -> Iterator[str]:
        for level in self._chosen:
            yield picture_path(level.record.fields.get("bgRelPath"), self.folder.name)
            for layer in level.layers():
                users = [(each.record("__tile"), "tilesetUid") for each in layer.records("entityInstances")]
                if any(any(layer.items(key)) for key in ("gridTiles", "autoLayerTiles", "intGridCsv")):
                    users.append((layer, "__tilesetDefUid"))
                for tileset in (self._definitions.of_tileset(*user) for user in users):
                    yield picture_path(tileset.fields.get("relPath"), self.folder.name)

    def read(self, builder: LevelBuilder) -> None:
        name, reading = self.folder.name, builder.reading
        if self.folder.missing:
            raise broken(
                name,
                f"cannot find {', '.join(self.folder.missing)}. A project needs the files of its levels, "
                "at those paths or in its own folder",
            )
        builder.choices.require_layers(self._every_layer, self._every_layer, ())
        values = [each for layer in self._definitions.layers.values() for each in _values_of(layer).items()]
        value_names = {each.text("identifier") for _, each in values} - {""}
        tags = {
            tag for tileset in self._definitions.tilesets.values() for tag in tags_of(tileset)
        } - value_names
        builder.choices.require_tile_names(value_names | tags, "value or enum tag")
        chosen_tags = [key for key in builder.choices.tile_keys if isinstance(key, str) and key in tags]
        for key in builder.choices.tile_keys:
            if isinstance(key, int) and key not in dict(values):
                raise ValueError(
                    f"tiles has the value {key}, which is in none of the project's IntGrid layers"
                )
        if len(worlds := dict.fromkeys(level.world for level in self._chosen)) > 1:
            reading.warn(name, f"its {len(worlds)} worlds lie on one another; choose one with level=")

        for level in self._chosen:
            _LevelReader(level, self._definitions, builder, name).read(chosen_tags)
        keys = {level.record.text("iid"): level.key for level in self._every_level}
        levels = {level.key: _facts_of(level, keys, reading) for level in self._chosen}
        first = next(iter(levels.values()), {})
        facts = {
            "properties": first["properties"] if len(levels) == 1 else {},
            "bounds": box_around(level.bounds for level in self._chosen),
            "background": first.get("background"),
            "levels": levels,
        }
        reading.source = builder.frozen(facts, name)


def _holds(layer: Record) -> str | None:
    kind = layer.text("__type", None)
    if kind not in _HOLDS:
        raise broken(layer.place, f"the layer type {kind!r:.40} is unknown")
    return _HOLDS[kind]


def _values_of(definition: Record) -> dict[int, Record]:
    """Before LDtk 0.8 a value was its place in the list."""
    listed = enumerate(definition.records("intGridValues"), 1)
    return {record.whole("value", place): record for place, record in listed}


def _facts_of(level: ProjectLevel, keys: dict[str, str], reading: Reading) -> dict[str, Any]:
    record = level.record
    beside = [
        keys.get(each.text("levelIid")) for each in record.records("__neighbours") if "levelIid" in each
    ]
    return {
        "id": record.text("iid") or None,
        "world": level.world or None,
        "place": level.place,
        "depth": level.depth,
        "bounds": level.bounds,
        "background": color_of(record, "__bgColor", reading) or None,
        "neighbours": list(filter(None, beside)),
        "properties": fields_of(record),
    }


class _LevelReader:
    def __init__(
        self, level: ProjectLevel, definitions: Definitions, builder: LevelBuilder, file: str
    ) -> None:
        self._level, self._definitions, self._builder = level, definitions, builder
        self._reading = builder.reading
        self._drawing = builder.art and LevelDrawing(builder.art, level, definitions, file, builder.reading)

    def read(self, tags: list[str]) -> None:
        for layer in self._level.layers():
            name, holds = layer.text("__identifier"), _holds(layer)
            options = self._builder.choices.for_layer([name])
            is_solid = options is not None and (tags or self._builder.choices.names_layer(name))
            if not ((options is not None or self._drawing) if holds else is_solid):
                continue
            shared: dict[str, Any] = {
                "layer": name,
                "layer_id": layer.text("iid") or None,
                "layer_properties": {},
                "level": self._level.key,
                "grid_size": layer.whole("__gridSize", least=1),
            }
            sources = self._builder.sources(shared, layer.place)
            if holds == "tiles":
                self._add_int_grid(layer, sources(shared["layer_id"]), options)
            elif holds:
                self._add_entities(layer, sources, options)
            else:
                self._add_tiles(layer, sources(shared["layer_id"]), tags, options or {})
        if self._drawing:
            self._drawing.add_tiles()

    def _add_int_grid(self, layer: Record, source: ReadOnlyDict, options: Options | None) -> None:
        grid, choices = _read_grid(layer, self._reading), self._builder.choices
        defined = _values_of(self._definitions.of_layer(layer))
        used = values_in(grid)
        names = dict.fromkeys(used, "")
        names |= {value: record.text("identifier") for value, record in defined.items() if value}
        self._reading.spend(limits.TILE_KINDS, len(names), layer.place)
        colors = {value: color_of(record, "color", self._reading) for value, record in defined.items()}
        chosen = {value: choices.shape_key(value, name) for value, name in names.items()}
        shapes = {value: choices.shapes[key] for value, key in chosen.items() if key is not None}
        described = {
            str(value): {"id": value, "name": name, "color": colors.get(value) or None}
            for value, name in sorted(names.items())
        }
        found = self._settings_of(layer, source, described)
        keys = {value: choices.options_key(value, names[value]) for value in used}
        self._builder.add_cells(
            layer.place,
            grid,
            lambda cells: TileMap(cells, source["grid_size"], shapes=shapes),
            keys,
            found,
            options,
        )
        if self._drawing:
            self._drawing.note_int_grid(layer, source.key, grid, colors)

    def _settings_of(self, layer: Record, source: ReadOnlyDict, tiles: object) -> dict[str, Any]:
        """Those of a body of cells. `tiles` describes its values."""
        return {
            "name": source["layer"],
            "group": source["layer"],
            "position": self._level.corner_of(layer),
            "data": self._reading.own_copy({"properties": {}, "tiles": tiles}, layer.place),
            "source": source,
        }

    def _add_tiles(self, layer: Record, source: ReadOnlyDict, tags: list[str], options: Options) -> None:
        choices, tileset = self._builder.choices, self._definitions.of_tileset(layer, "__tilesetDefUid")
        tiles = TaggedTiles(layer, self._definitions.of_layer(layer), tileset, self._reading)
        for tag, shape, described in tiles.groups(tags, choices, choices.names_layer(source["layer"])):
            found = self._settings_of(
                layer, ReadOnlyDict({**source, "tiles": tag}) if tag else source, described
            )
            own = {"name": tag, "group": tag, **choices.for_tiles(tag)} if tag else {}
            self._reading.add(layer.place, shape, {**found, **options, **own})

    def _add_entities(
        self, layer: Record, sources: Callable[[Any], ReadOnlyDict], options: Options | None
    ) -> None:
        left, top = self._level.corner_of(layer)
        draw = self._drawing and self._drawing.entity_adder(layer)
        for entity in layer.records("entityInstances"):
            definition, name = self._definitions.of_entity(entity), entity.text("__identifier", None)
            # Older files leave the size and the pivot to the definition.
            width, height = (
                (entity if side in entity else definition).number(side) for side in ("width", "height")
            )
            pivot: XY = definition.number("pivotX", 0), definition.number("pivotY", 0)
            if "__pivot" in entity:
                pivot = entity.pair("__pivot")
            x, y = entity.pair("px")
            source = sources(entity.text("iid") or None)
            found = {
                "name": name,
                "group": name,
                "position": (left + x, top + y),
                "data": self._reading.own_copy(fields_of(entity), entity.place),
                "source": source,
            }
            with blame(entity.place):
                shape = Rect(0.0 - pivot[0] * width, 0.0 - pivot[1] * height, width, height)
                if draw:
                    draw(entity, (width, height), pivot, source.key)
            self._builder.add_object(entity.place, shape, found, options)


def _read_grid(layer: Record, reading: Reading) -> NDArray[np.int64]:
    columns, rows = layer.whole("__cWid"), layer.whole("__cHei")
    check_limit(limits.LAYER_CELLS, max(rows, 1) * max(columns, 1), layer.place)
    reading.spend(limits.CELLS, rows * columns, layer.place)
    if "intGridCsv" not in layer:
        raise broken(layer.place, "'intGridCsv' is missing; save the project with LDtk 0.8 or later")
    values = layer.items("intGridCsv")
    if len(values) != rows * columns:
        raise broken(
            layer.place, f"{columns} x {rows} needs {rows * columns:,} values, but there are {len(values):,}"
        )
    if (
        not set(map(type, values)) <= {int}
        or not 0 <= min(values, default=0) <= max(values, default=0) < 2**31
    ):
        for number, value in enumerate(values, 1):
            if type(value) not in (int, float) or not 0 <= value < 2**31 or value % 1:
                cause = f"value {number:,} of 'intGridCsv' must be a whole number from 0, not {value!r:.40}"
                raise broken(layer.place, cause)
    return np.array(values, np.int64).reshape(rows, columns)
