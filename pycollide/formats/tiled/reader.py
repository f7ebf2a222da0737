"""A map or a world of maps as bodies: one for each tile layer and one for each object."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pycollide._errors import broken
from pycollide._numbers import Box
from pycollide.formats import limits
from pycollide.formats.documents import Document, is_tiled_world
from pycollide.formats.levels.building import LevelBuilder, LevelFile, values_in
from pycollide.formats.levels.choices import Choices, Options
from pycollide.formats.levels.colors import color_of
from pycollide.formats.levels.folder import picture_path
from pycollide.formats.reading import Reading, blame
from pycollide.formats.records import Record
from pycollide.formats.tiled.cells import cell_span, read_cells
from pycollide.formats.tiled.drawing import MapDrawing
from pycollide.formats.tiled.layers import Layer, walk_layers
from pycollide.formats.tiled.links import LinkedFiles, MapFiles, tile_records
from pycollide.formats.tiled.objects import drawn_shape, read_object
from pycollide.formats.tiled.projection import Projection
from pycollide.formats.tiled.properties import properties_of
from pycollide.formats.tiled.tiles import ID_BITS, Tile, TileCatalogue
from pycollide.formats.tiled.tmx import tiled_record
from pycollide.formats.tiled.world import WorldMap, chosen_maps, every_map
from pycollide.outlines import affine
from pycollide.world.sources import ReadOnlyDict


class TiledFile(LevelFile):
    """One map, or a world of several."""

    def __init__(self, document: Document, file: Path, reading: Reading, level: object) -> None:
        record, shared = tiled_record(document, file.name), LinkedFiles(file, reading)
        self.folder, self._maps = shared.folder, list[_Map]()
        self._world = record if is_tiled_world(document.content) else None
        if self._world:
            every = every_map(self._world, self.folder)
            self.levels = tuple(each.key for each in every)
            for each in chosen_maps(every, level):
                if found := shared.open(each.stated, "map", file.name):
                    self._maps.append(_Map(MapFiles(found, each.stated, shared), each))
        else:
            self._maps.append(_Map(MapFiles(record, file.name, shared), None))
        shared.settle()
        self._every_layer = [layer for each in self._maps for layer in each.layers]
        self.layers = {layer.path: layer.holds for layer in self._every_layer if layer.has_bodies}

    def _picture_paths(self) -> Iterator[str]:
        for each in self._maps:
            for path, tileset in each.files.tilesets:
                for record in (tileset, *tile_records(tileset).values()):
                    yield picture_path(record.fields.get("image"), path)
            yield from each.layer_pictures()

    def _shown_picture_paths(self) -> Iterator[str]:
        reading = Reading()  # `read` counts the same cells against the limits
        for each in self._maps:
            if not self.folder.missing:
                yield from (path for tile in each.placed_tiles(reading) for path in tile.pictures())
            yield from each.layer_pictures()

    def read(self, builder: LevelBuilder) -> None:
        name, reading = self.folder.name, builder.reading
        if self.folder.missing:
            needs = "A world needs its maps, and they need their" if self._world else "A map needs its"
            raise broken(
                name,
                f"cannot find {', '.join(self.folder.missing)}. {needs} tilesets and templates, "
                "at those paths or in its own folder",
            )
        keys = {key for layer in self._every_layer if layer.has_bodies for key in layer.selectors()}
        art_alone = {key for layer in self._every_layer for key in layer.selectors()}
        builder.choices.require_layers(keys, self.layers, art_alone)
        readers = [_LayerReader(each, builder) for each in self._maps]
        _require_tiles(builder.choices, [reader.catalogue for reader in readers])
        for each, reader in zip(self._maps, readers, strict=True):
            for layer in each.layers:
                reader.read(layer)
        facts = [each.facts(reading) for each in self._maps]
        reading.source = builder.frozen(self._world_facts(facts, reading) if self._world else facts[0], name)

    def _world_facts(self, facts: list[dict[str, Any]], reading: Reading) -> dict[str, Any]:
        entries = [each.entry for each in self._maps if each.entry]
        return {
            "properties": reading.optional(properties_of, self._world) or {},
            "bounds": affine.box_around(each["bounds"] for each in facts if each["bounds"]),
            "background": facts[0]["background"],
            "levels": {
                entry.key: {"place": entry.place, **own} for entry, own in zip(entries, facts, strict=True)
            },
        }


def _require_tiles(choices: Choices, catalogues: list[TileCatalogue]) -> None:
    if any(isinstance(key, str) for key in choices.tile_keys):
        names = {name for each in catalogues for name in each.class_names()}
        choices.require_tile_names(names, "tile of the class")
    for key in choices.tile_keys:
        if isinstance(key, int) and not any(each.has_id(key) for each in catalogues):
            raise ValueError(f"tiles has the id {key}, which is in none of the map's tilesets")


class _Map:
    def __init__(self, files: MapFiles, entry: WorldMap | None) -> None:
        self.files, self.entry = files, entry
        self.corner = entry.corner if entry else (0.0, 0.0)
        self.layers = list(walk_layers(files.map, self.corner))

    def layer_pictures(self) -> Iterator[str]:
        for layer in self.layers:
            if layer.holds == "picture":
                yield picture_path(layer.record.fields.get("image"), self.files.path)

    def placed_tiles(self, reading: Reading) -> Iterator[Tile]:
        files = self.files
        catalogue = TileCatalogue(files, Projection(files.map), Choices(None, None), reading)
        for layer in self.layers:
            if layer.holds == "tiles":
                grid, _ = read_cells(layer.record, files.map.flag("infinite"), reading)
                values = values_in(grid & ID_BITS)
                reading.spend(limits.TILE_KINDS, len(values), layer.record.place)
                yield from (catalogue.tile(value, layer.record.place) for value in values)
            elif layer.holds == "objects":
                items = (read_object(each, files.path, files) for each in layer.record.records("objects"))
                yield from (catalogue.tile_of(item) for item in items if item.form == "gid")

    def facts(self, reading: Reading) -> dict[str, Any]:
        def properties(record: Record) -> Any:
            classes = self.files.classes
            return reading.optional(lambda: classes.properties(record.text("class"), record)) or {}

        return {
            "properties": properties(self.files.map),
            "bounds": reading.optional(self._bounds),
            "background": color_of(self.files.map, "backgroundcolor", reading) or None,
            "layers": {layer.path: properties(layer.record) for layer in self.layers},
            "tilesets": {record.text("name"): properties(record) for _, record in self.files.tilesets},
        }

    def _bounds(self) -> Box:
        level, projection = self.files.map, Projection(self.files.map)
        spans = [cell_span(layer.record) for layer in self.layers if layer.record.items("chunks")]
        spans = spans or [(0, 0, level.whole("width", 0), level.whole("height", 0))]
        bounds = affine.box_around(projection.bounds(*span) for span in spans)
        return affine.map_box(bounds, affine.translation(*self.corner))


class _LayerReader:
    def __init__(self, level: _Map, builder: LevelBuilder) -> None:
        files, reading = level.files, builder.reading
        self._files, self._builder, self._reading = files, builder, reading
        self._level = {"level": level.entry.key} if level.entry else {}
        self.projection = Projection(files.map)
        self.catalogue = TileCatalogue(files, self.projection, builder.choices, reading)
        self._drawing = builder.art and MapDrawing(builder.art, files, self.catalogue, level.corner, reading)

    def read(self, layer: Layer) -> None:
        if layer.holds == "picture" and self._drawing:
            self._drawing.add_picture(layer)
        options = self._builder.choices.for_layer(layer.selectors())
        if not layer.has_bodies or (options is None and not self._drawing):
            return
        shared = {
            "layer": layer.path,
            "layer_id": self._reading.optional(layer.record.whole, "id", 0) or None,
            "layer_properties": self._reading.optional(layer.properties, self._files.classes) or {},
            **self._level,
        }
        sources = self._builder.sources(shared, layer.record.place)
        if layer.holds == "tiles":
            # Not the layer's id: Tiled counts those apart, so a reference to an object could match it.
            self._add_tile_layer(layer, sources(None), options)
        else:
            self._add_objects(layer, sources, options)

    def _add_tile_layer(self, layer: Layer, source: ReadOnlyDict, options: Options | None) -> None:
        record, place, name, catalogue = layer.record, layer.record.place, layer.names[-1], self.catalogue
        grid, (column, row) = read_cells(record, self._files.map.flag("infinite"), self._reading)
        grid &= catalogue.meaningful_bits
        values = values_in(grid)
        # Tiles that are not on the layer keep their shapes too, so that a game can put them there.
        self._reading.spend(limits.TILE_KINDS, len(values) + len(catalogue.shaped_ids), place)
        tiles = {value: catalogue.tile(value, place) for value in values}
        data = {
            "properties": self._files.classes.properties(record.text("class"), record),
            "tiles": {str(value): tile.description() for value, tile in tiles.items()},
        }
        with blame(place):
            shapes = catalogue.cell_shapes(sorted({*tiles, *catalogue.shaped_ids}), place)
        first = column + record.number("x", 0), row + record.number("y", 0)
        x, y = self.projection.position(*first)
        found = {
            "name": name or None,
            "group": record.text("class") or name or "default",
            "position": (layer.offset[0] + x, layer.offset[1] + y),
            "data": self._reading.own_copy(data, place),
            "source": source,
        }
        choices = self._builder.choices
        keys = {value: choices.options_key(tile.id, tile.tile_class) for value, tile in tiles.items()}
        self._builder.add_cells(
            place,
            grid,
            lambda cells: self.projection.tile_map(cells, first, shapes, catalogue.flips),
            keys,
            found,
            options,
        )
        if self._drawing:
            self._drawing.add_cells(layer, source.key)

    def _add_objects(
        self, layer: Layer, sources: Callable[[Any], ReadOnlyDict], options: Options | None
    ) -> None:
        choices, draw = self._builder.choices, self._drawing and self._drawing.object_adder(layer)
        for record in layer.record.records("objects"):
            item = read_object(record, self._files.path, self._files)
            source = sources(self._reading.optional(record.whole, "id", 0) or None)
            records: tuple[Record, ...]  # that give it properties, with its own last
            object_class, records, chosen = item.object_class, item.records[::-1], options
            if item.form == "gid":
                tile = self.catalogue.tile_of(item)
                object_class = object_class or tile.tile_class
                records = tile.tileset.entry(tile.number), *records
                if options is not None:
                    chosen = {**options, **choices.for_tiles(choices.options_key(tile.id, tile.tile_class))}
                with blame(item.place):
                    shape = self.catalogue.object_shape(tile, item.size)
                    if draw:
                        draw(item, tile, source.key)
            elif options is None or not (shape := drawn_shape(item, self.projection.objects, self._reading)):
                continue
            ((x, y),) = affine.map_points([item.position], self.projection.objects)
            found = {
                "name": item.name or None,
                "group": object_class or layer.names[-1] or "default",
                "position": (layer.offset[0] + x, layer.offset[1] + y),
                "angle": item.angle,
                "data": self._reading.own_copy(
                    self._files.classes.properties(object_class, *records), item.place
                ),
                "source": source,
            }
            self._builder.add_object(item.place, shape, found, chosen)
