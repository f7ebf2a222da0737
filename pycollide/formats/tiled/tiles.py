"""Tilesets, and where a tile's shape lands in a cell or on an object. It follows how Tiled draws the tile."""

import math
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from pycollide._errors import broken
from pycollide._numbers import XY
from pycollide.formats import limits
from pycollide.formats.fill import united
from pycollide.formats.levels.choices import Choices
from pycollide.formats.levels.folder import picture_path
from pycollide.formats.reading import Reading, blame, check_limit
from pycollide.formats.records import Record
from pycollide.formats.tiled.links import MapFiles, tile_records
from pycollide.formats.tiled.objects import MapObject, drawn_shape, read_object
from pycollide.formats.tiled.projection import Projection, isometric
from pycollide.formats.tiled.properties import class_of
from pycollide.outlines import affine
from pycollide.outlines.affine import IDENTITY, Matrix
from pycollide.shapes import Rect, Shape
from pycollide.shapes.tile_flips import TileFlips

# A cell's value, or an object's gid, is the tile's id with these bits on top.
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 0x8000_0000, 0x4000_0000, 0x2000_0000
TURN_120 = 0x1000_0000  # on a hexagonal map, where FLIP_DIAGONAL is a turn of 60 degrees
ID_BITS = 0x0FFF_FFFF

# The point of a tile object that is at its position, as shares of its width and height.
_ANCHORS = {
    "topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0),
    "left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5),
    "bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1),
}  # fmt: skip


class Tileset:
    def __init__(self, record: Record, path: str, files: MapFiles, reading: Reading) -> None:
        self.record, self.classes = record, files.classes
        self.listed = tile_records(record)
        self.path, self._files, self._reading = path, files, reading
        self.fills_cell = record.text("tilerendersize") == "grid"
        self.keeps_aspect = record.text("fillmode") == "preserve-aspect-fit"
        offset = record.record("tileoffset")
        self.offset = offset.number("x", 0), offset.number("y", 0)
        self._shapes: dict[int, Shape | None] = {}

    def entry(self, number: int) -> Record:
        return self.listed.get(number) or Record({}, self.record.place)

    def size_of(self, number: int) -> XY:
        """A tile's part of its picture, else its own picture, else the tileset's tile size."""
        entry = self.entry(number)
        width, height = (
            entry.number(side, 0)
            or entry.number(f"image{side}", 0)
            or self.record.whole(f"tile{side}", least=1)
            for side in ("width", "height")
        )
        return width, height

    def collision_shape(self, number: int) -> Shape | None:
        """What was drawn for a tile in the collision editor, in the tile's pixels."""
        if number not in self._shapes:
            parts = []
            for record in self.entry(number).record("objectgroup").records("objects"):
                item = read_object(record, self.path, self._files)
                projection = self._projection(number)
                if (shape := drawn_shape(item, projection, self._reading)) is not None:
                    (position,) = affine.map_points([item.position], projection)
                    with blame(item.place):
                        parts.append(shape.transformed(position=position, angle=item.angle))
            self._shapes[number] = united(parts) if parts else None
        return self._shapes[number]

    def _projection(self, number: int) -> Matrix:
        """The collision editor of an isometric tileset has one diamond, at the foot of the tile."""
        grid = self.record.record("grid")
        if grid.text("orientation") != "isometric":
            return IDENTITY
        width, height = grid.whole("width", least=1), grid.whole("height", least=1)
        return isometric(width, height, (width // 2, self.size_of(number)[1] - height))


class Tile(NamedTuple):
    tileset: Tileset
    number: int  # within the tileset
    id: int | None  # within the map; None if only a template uses the tileset
    flips: int
    is_hexagonal: bool

    @property
    def tile_class(self) -> str:
        return class_of(self.tileset.entry(self.number))

    def pictures(self) -> set[str]:
        """The stated paths of those that it is drawn from, in any frame of its animation."""
        tileset = self.tileset
        frames = [frame.whole("tileid") for frame in tileset.entry(self.number).records("animation")]
        written = (tileset.entry(number).fields.get("image") for number in (self.number, *frames))
        return {picture_path(own or tileset.record.fields.get("image"), tileset.path) for own in written}

    def description(self) -> dict[str, Any]:
        bits = {"x": FLIP_X, "y": FLIP_Y, "diagonal": FLIP_DIAGONAL}
        if self.is_hexagonal:
            bits = {"x": FLIP_X, "y": FLIP_Y, "60": FLIP_DIAGONAL, "120": TURN_120}
        return {
            "id": self.id,
            "tileset": self.tileset.record.text("name"),
            "local_id": self.number,
            "class": self.tile_class,
            "flips": [name for name, bit in bits.items() if self.flips & bit],
            "properties": self.tileset.classes.properties(self.tile_class, self.tileset.entry(self.number)),
        }

    def placement(self, own_size: XY, size: XY, bottom_left: XY) -> tuple[XY, float, XY]:
        """Position, angle and scale that flip a tile of `own_size` and draw it at `size` from a corner."""
        (own_width, own_height), (width, height) = own_size, size
        x_scale, y_scale = width / own_width, height / own_height
        if self.tileset.keeps_aspect:
            x_scale = y_scale = min(x_scale, y_scale)
        shift = self.tileset.offset[0] * x_scale, self.tileset.offset[1] * y_scale
        x_sign, y_sign = (-1 if self.flips & bit else 1 for bit in (FLIP_X, FLIP_Y))
        if self.flips & FLIP_DIAGONAL and not self.is_hexagonal:
            # Swapping x and y is a mirror and a quarter turn. Tiled swaps first and flips after.
            angle, scale = math.pi / 2, (x_scale * y_sign, -y_scale * x_sign)
            width, height = height, width
            middle = -scale[1] * own_height / 2, scale[0] * own_width / 2
        else:
            sixths = bool(self.flips & FLIP_DIAGONAL) + 2 * bool(self.flips & TURN_120)
            angle, scale = sixths * math.pi / 3, (x_scale * x_sign, y_scale * y_sign)
            middle = affine.map_vector(
                (own_width / 2, own_height / 2), affine.placement((0, 0), angle, scale)
            )
        x = bottom_left[0] + shift[0] + (width / 2 - middle[0])
        y = bottom_left[1] + shift[1] + (-height / 2 - middle[1])
        return (x, y), angle, scale

    def fitted(self, shape: Shape, size: XY, bottom_left: XY) -> Shape:
        """`shape`, in the tile's pixels, when the tile is drawn so."""
        position, angle, scale = self.placement(self.tileset.size_of(self.number), size, bottom_left)
        return shape.transformed(position=position, angle=angle, scale=scale)


class TileCatalogue:
    """Every tile that a map can name, with the caller's replacement shapes."""

    def __init__(self, files: MapFiles, projection: Projection, choices: Choices, reading: Reading) -> None:
        self._files, self.projection, self._choices, self._reading = files, projection, choices, reading
        self._external: dict[str, Tileset] = {}
        self._cell_shapes: dict[int, Shape | None] = {}
        self._is_hexagonal = projection.orientation == "hexagonal"
        # Tiled keeps a hexagonal map's turns when its orientation is changed.
        self.meaningful_bits = 0xFFFF_FFFF if self._is_hexagonal else 0xFFFF_FFFF - TURN_120
        links = sorted(files.map.records("tilesets"), key=lambda link: link.whole("firstgid", least=1))
        self._first_ids = [link.whole("firstgid") for link in links]
        self.tilesets = [self._tileset(link, files.path) for link in links]
        listed = sum(len(tileset.listed) for tileset in self.tilesets)
        check_limit(limits.TILE_KINDS, listed, files.path)
        entries = [
            (first_id + number, entry)
            for first_id, tileset in zip(self._first_ids, self.tilesets, strict=True)
            for number, entry in tileset.listed.items()
            if first_id + number <= ID_BITS
        ]
        # The ids that may be something other than a full cell.
        self.shaped_ids = {key for key in choices.shapes if isinstance(key, int) and self.has_id(key)} | {
            tile_id
            for tile_id, entry in entries
            if "objectgroup" in entry or (choices.shapes and class_of(entry) in choices.shapes)
        }

    def has_id(self, tile_id: int) -> bool:
        return bool((tile := self.find(tile_id)) and self.exists(tile))

    def class_names(self) -> set[str]:
        entries = (entry for _, tileset in self._files.tilesets for entry in tile_records(tileset).values())
        return set(map(class_of, entries)) - {""}

    def _tileset(self, link: Record, referrer: str) -> Tileset:
        if "source" not in link:
            return Tileset(link, referrer, self._files, self._reading)
        path, record = self._files.linked(link, "source", referrer)
        if path not in self._external:
            self._external[path] = Tileset(record, path, self._files, self._reading)
        return self._external[path]

    def find(self, value: int) -> Tile | None:
        tile_id = value & ID_BITS
        index = bisect_right(self._first_ids, tile_id) - 1
        if index < 0:
            return None
        return self._tile(self.tilesets[index], tile_id - self._first_ids[index], tile_id, value)

    def tile(self, value: int, place: str) -> Tile:
        tile = self.find(value)
        if tile is None:
            raise broken(place, f"the tile id {value & ID_BITS} is in none of the map's tilesets")
        if not self.exists(tile):
            self._reading.warn(
                place, "a tile id is past the end of its tileset, and is taken as a plain tile"
            )
        return tile

    @staticmethod
    def exists(tile: Tile) -> bool:
        count = tile.tileset.record.whole("tilecount", 0)
        return not count or tile.number < count or tile.number in tile.tileset.listed

    def tile_of(self, item: MapObject) -> Tile:
        value = item.definition.whole("gid", least=-(2**31)) % 2**32
        if item.template is None:
            return self.tile(value, item.place)
        # A template numbers its tile by its own reference to the tileset.
        path, template = item.template
        link = template.record("tileset")
        number = (value & ID_BITS) - link.whole("firstgid", least=1)
        if number < 0:
            raise broken(template.place, f"the tile id {value & ID_BITS} is not in the template's tileset")
        tileset = self._tileset(link, path)
        tile_id = self._first_ids[self.tilesets.index(tileset)] + number if tileset in self.tilesets else None
        return self._tile(tileset, number, tile_id, value)

    def _tile(self, tileset: Tileset, number: int, tile_id: int | None, value: int) -> Tile:
        return Tile(tileset, number, tile_id, value & self.meaningful_bits & ~ID_BITS, self._is_hexagonal)

    def _shape(self, tile: Tile) -> tuple[Shape | None, bool]:
        """A tile's shape, and whether the caller chose it."""
        key = self._choices.shape_key(tile.id, tile.tile_class)
        if key is None:
            return tile.tileset.collision_shape(tile.number), False
        return self._choices.shapes[key], True

    def cell_shapes(self, values: list[int], place: str) -> dict[int, Shape | None]:
        """The `shapes` of a TileMap that holds `values`. Those left out are full cells."""
        shapes: dict[int, Shape | None] = {}
        projection = self.projection
        for value in values:
            tile = self.tile(value, place)
            shape, is_chosen = self._shape(tile)
            if shape is None and not is_chosen:
                continue
            if value not in self._cell_shapes:
                size = projection.tile_size if tile.tileset.fills_cell else tile.tileset.size_of(tile.number)
                corner = projection.tile_corner
                self._cell_shapes[value] = shape and projection.in_cell(tile.fitted(shape, size, corner))
            shapes[value] = self._cell_shapes[value]
        return shapes

    @cached_property
    def flips(self) -> TileFlips:
        """For the `TileMap` of a layer. The tiles of one tileset and size are flipped alike."""
        alike: dict[tuple[Tileset, XY], list[Tile]] = defaultdict(list)
        for tile in filter(None, map(self.find, sorted(self.shaped_ids))):
            alike[tile.tileset, tile.tileset.size_of(tile.number)].append(tile)
        step = TURN_120 if self._is_hexagonal else FLIP_DIAGONAL
        groups = []
        for tiles in alike.values():
            back = affine.inverse(self._to_cell(tiles[0]))
            maps = [
                (bits, affine.combined(back, self._to_cell(tiles[0]._replace(flips=bits))))
                for bits in range(step, 2**32, step)
            ]
            groups.append((tuple(tile.id or 0 for tile in tiles), tuple(maps)))
        return tuple(groups)

    def _to_cell(self, tile: Tile) -> Matrix:
        """From a tile's own pixels, as a layer's `TileMap` takes it."""
        own_size, projection = tile.tileset.size_of(tile.number), self.projection
        size = projection.tile_size if tile.tileset.fills_cell else own_size
        placed = affine.placement(*tile.placement(own_size, size, projection.tile_corner))
        return affine.combined(placed, affine.inverse(projection.transform))

    def object_shape(self, tile: Tile, size: XY) -> Shape | None:
        """The shape of a tile object about its position; None if the caller removed that tile."""
        own_size = tile.tileset.size_of(tile.number)
        shape, is_chosen = self._shape(tile)
        if shape is None and is_chosen:
            return None
        return tile.fitted(shape or Rect(0, 0, *own_size), *self.object_frame(tile, size, own_size))

    def object_frame(self, tile: Tile, size: XY, own_size: XY) -> tuple[XY, XY]:
        """The size at which a tile object is drawn, and its bottom-left corner from its position."""
        alignment = tile.tileset.record.text("objectalignment", "unspecified")
        if alignment == "unspecified":
            alignment = "bottom" if self.projection.orientation == "isometric" else "bottomleft"
        if alignment not in _ANCHORS:
            raise broken(tile.tileset.record.place, f"the object alignment {alignment!r:.40} is unknown")
        width, height = size[0] or own_size[0], size[1] or own_size[1]
        across, down = _ANCHORS[alignment]
        return (width, height), (-across * width, (1 - down) * height)
