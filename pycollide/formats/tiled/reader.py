"""A map as bodies: one for each tile layer and one for each object."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pycollide._errors import broken
from pycollide._numbers import Box
from pycollide.formats import limits
from pycollide.formats.documents import Document
from pycollide.formats.levels.building import LevelBuilder, LevelFile, values_in
from pycollide.formats.levels.choices import Choices, Options
from pycollide.formats.levels.colors import color_of
from pycollide.formats.levels.folder import picture_path
from pycollide.formats.reading import Reading, blame
from pycollide.formats.tiled.cells import cell_span, read_cells
from pycollide.formats.tiled.drawing import MapDrawing
from pycollide.formats.tiled.layers import Layer, walk_layers
from pycollide.formats.tiled.links import MapFiles, tile_records
from pycollide.formats.tiled.objects import drawn_shape, read_object
from pycollide.formats.tiled.projection import Projection
from pycollide.formats.tiled.properties import overridden, properties_of
from pycollide.formats.tiled.tiles import ID_BITS, Tile, TileCatalogue
from pycollide.outlines import affine
from pycollide.world.sources import ReadOnlyDict


class TiledMap(LevelFile):
    def __init__(self, document: Document, file: Path, reading: Reading) -> None:
        self._files = MapFiles(document, file, reading)
        self._every_layer = list(walk_layers(self._files.map))
        self.folder = self._files.folder
        self.layers = {layer.path: layer.holds for layer in self._every_layer if layer.has_bodies}

    def _picture_paths(self) -> Iterator[str]:
        for path, tileset in self._files.tilesets:
            for record in (tileset, *tile_records(tileset).values()):
                yield picture_path(record.fields.get("image"), path)
        yield from self._layer_pictures()

    def _layer_pictures(self) -> Iterator[str]:
        for layer in self._every_layer:
            if layer.holds == "picture":
                yield picture_path(layer.record.fields.get("image"), self.folder.name)

    def _shown_picture_paths(self) -> Iterator[str]:
        if not self.folder.missing:
            yield from (path for tile in self._placed_tiles() for path in tile.pictures())
        yield from self._layer_pictures()

    def _placed_tiles(self) -> Iterator[Tile]:
        files, reading = self._files, Reading()  # `read` counts the same cells against the limits
        catalogue = TileCatalogue(files, Projection(files.map), Choices(None, None), reading)
        for layer in self._every_layer:
            if layer.holds == "tiles":
                grid, _ = read_cells(layer.record, files.map.flag("infinite"), reading)
                values = values_in(grid & ID_BITS)
                reading.spend(limits.TILE_KINDS, len(values), layer.record.place)
                yield from (catalogue.tile(value, layer.record.place) for value in values)
            elif layer.holds == "objects":
                items = (
                    read_object(each, self.folder.name, files) for each in layer.record.records("objects")
                )
                yield from (catalogue.tile_of(item) for item in items if item.form == "gid")

    def read(self, builder: LevelBuilder) -> None:
        if self.folder.missing:
            raise broken(
                self.folder.name,
                f"cannot find {', '.join(self.folder.missing)}. A map needs its tilesets and templates, "
                "at those paths or in its own folder",
            )
        keys = {key for layer in self._every_layer if layer.has_bodies for key in layer.selectors()}
        art_alone = {key for layer in self._every_layer for key in layer.selectors()}
        builder.choices.require_layers(keys, self.layers, art_alone)
        reader = _LayerReader(self._files, builder)
        for layer in self._every_layer:
            reader.read(layer)

        level, optional = self._files.map, builder.reading.optional
        facts = {
            "properties": optional(properties_of, level) or {},
            "bounds": optional(self._bounds, reader.projection),
            "background": color_of(level, "backgroundcolor", builder.reading) or None,
            "layers": {
                layer.path: optional(properties_of, layer.record) or {} for layer in self._every_layer
            },
            "tilesets": {
                record.text("name"): optional(properties_of, record) or {}
                for _, record in self._files.tilesets
            },
        }
        builder.reading.source = builder.frozen(facts, level.place)

    def _bounds(self, projection: Projection) -> Box:
        level = self._files.map
        chunked = [layer.record for layer in self._every_layer if layer.record.items("chunks")]
        spans = [cell_span(record) for record in chunked]
        spans = spans or [(0, 0, level.whole("width", 0), level.whole("height", 0))]
        return affine.box_around(projection.bounds(*span) for span in spans)


class _LayerReader:
    def __init__(self, files: MapFiles, builder: LevelBuilder) -> None:
        self._files, self._builder, self._reading = files, builder, builder.reading
        self.projection = Projection(files.map)
        self._catalogue = TileCatalogue(files, self.projection, builder.choices, builder.reading)
        self._drawing = builder.art and MapDrawing(builder.art, files, self._catalogue, builder.reading)

    def read(self, layer: Layer) -> None:
        if layer.holds == "picture" and self._drawing:
            self._drawing.add_picture(layer)
        options = self._builder.choices.for_layer(layer.selectors())
        if not layer.has_bodies or (options is None and not self._drawing):
            return
        shared = {
            "layer": layer.path,
            "layer_id": self._reading.optional(layer.record.whole, "id", 0) or None,
            "layer_properties": self._reading.optional(layer.properties) or {},
        }
        sources = self._builder.sources(shared, layer.record.place)
        if layer.holds == "tiles":
            # Not the layer's id: Tiled counts those apart, so a reference to an object could match it.
            self._add_tile_layer(layer, sources(None), options)
        else:
            self._add_objects(layer, sources, options)

    def _add_tile_layer(self, layer: Layer, source: ReadOnlyDict, options: Options | None) -> None:
        record, place, name, catalogue = layer.record, layer.record.place, layer.names[-1], self._catalogue
        grid, (column, row) = read_cells(record, self._files.map.flag("infinite"), self._reading)
        grid &= catalogue.meaningful_bits
        values = values_in(grid)
        # Tiles that are not on the layer keep their shapes too, so that a game can put them there.
        self._reading.spend(limits.TILE_KINDS, len(values) + len(catalogue.shaped_ids), place)
        tiles = {value: catalogue.tile(value, place) for value in values}
        data = {
            "properties": properties_of(record),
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
            place, grid, lambda cells: self.projection.tile_map(cells, first, shapes), keys, found, options
        )
        if self._drawing:
            self._drawing.add_cells(layer, source.key)

    def _add_objects(
        self, layer: Layer, sources: Callable[[Any], ReadOnlyDict], options: Options | None
    ) -> None:
        choices, draw = self._builder.choices, self._drawing and self._drawing.object_adder(layer)
        for record in layer.record.records("objects"):
            item = read_object(record, self._files.folder.name, self._files)
            source = sources(self._reading.optional(record.whole, "id", 0) or None)
            object_class, properties, chosen = item.object_class, item.properties, options
            if item.form == "gid":
                tile = self._catalogue.tile_of(item)
                object_class = object_class or tile.tile_class
                properties = overridden(tile.properties, properties)
                if options is not None:
                    chosen = {**options, **choices.for_tiles(choices.options_key(tile.id, tile.tile_class))}
                with blame(item.place):
                    shape = self._catalogue.object_shape(tile, item.size)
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
                "data": self._reading.own_copy(properties, item.place),
                "source": source,
            }
            self._builder.add_object(item.place, shape, found, chosen)
