"""A map's art: the looks of its tiles, and how each layer shows them."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from pycollide._numbers import XY, Box
from pycollide.formats import limits
from pycollide.formats.levels.art import ArtLayer, LevelArt, Parallax
from pycollide.formats.levels.colors import color_of
from pycollide.formats.levels.folder import picture_path
from pycollide.formats.levels.looks import BLANK, Cutout, upright_stamps
from pycollide.formats.levels.tile_art import CellArt, FixedArt
from pycollide.formats.reading import Reading
from pycollide.formats.records import Record
from pycollide.formats.tiled.layers import Layer
from pycollide.formats.tiled.links import MapFiles
from pycollide.formats.tiled.objects import MapObject
from pycollide.formats.tiled.tiles import Tile, TileCatalogue, Tileset
from pycollide.outlines import affine

_RENDER_ORDERS = {"right-down": (1, 1), "right-up": (1, -1), "left-down": (-1, 1), "left-up": (-1, -1)}
_BLENDS = {"normal": "source-over", "add": "lighter"} | {
    name: name
    for name in (
        *("multiply", "screen", "overlay", "darken", "lighten", "color-dodge", "color-burn"),
        *("hard-light", "soft-light", "difference", "exclusion"),
    )
}
_ENDLESS = 2**32  # pixels each way that a repeating picture covers


class _Patch(NamedTuple):
    picture: int
    corner: XY
    size: XY


class _TilePictures:
    """Where a tileset's tiles are in its pictures. All is read at once, so that drawing finds no fault."""

    def __init__(self, tileset: Tileset, picture_of: Callable[[Record, str], tuple[int, XY] | None]) -> None:
        record = tileset.record
        self._sheet = picture_of(record, tileset.path)
        self._size: XY = tileset.size_of(-1) if self._sheet else (0, 0)
        self._margin, self._spacing = record.whole("margin", 0), record.whole("spacing", 0)
        self._own: dict[int, _Patch] = {}
        self.animations: dict[int, list[tuple[int, int]]] = {}
        for number, entry in tileset.listed.items():
            if found := picture_of(entry, tileset.path):
                picture, (width, height) = found
                size = entry.whole("width", 0) or width, entry.whole("height", 0) or height
                self._own[number] = _Patch(picture, (entry.whole("x", 0), entry.whole("y", 0)), size)
            frames = [(each.whole("tileid"), each.whole("duration")) for each in entry.records("animation")]
            if any(duration for _, duration in frames):
                self.animations[number] = frames
        self.longest = max([*self._size, *(side for patch in self._own.values() for side in patch.size)])
        self.shortest = min([side for patch in self._own.values() for side in patch.size] or self._size)

    def patch(self, number: int) -> _Patch | None:
        if number in self._own or not self._sheet:
            return self._own.get(number)
        picture, sides = self._sheet
        steps = [side + self._spacing for side in self._size]
        columns, rows = ((sides[axis] - self._margin + self._spacing) // steps[axis] for axis in (0, 1))
        if min(columns, rows) < 1 or number >= columns * rows:
            return None
        row, column = divmod(number, columns)
        return _Patch(picture, (self._margin + column * steps[0], self._margin + row * steps[1]), self._size)


class MapDrawing:
    def __init__(
        self, art: LevelArt, files: MapFiles, catalogue: TileCatalogue, corner: XY, reading: Reading
    ) -> None:
        self._art, self._files, self._catalogue, self._reading = art, files, catalogue, reading
        self._projection, self._corner = catalogue.projection, corner
        self._pictures = cache(lambda tileset: _TilePictures(tileset, self._picture_of))
        self._cell_look = cache(self._new_cell_look)
        self._is_scaled = any(tileset.fills_cell for tileset in catalogue.tilesets)
        self._cell_arts: list[CellArt] = []
        self._read_pictures()
        art.on_new_picture.append(self._read_pictures)

    def _read_pictures(self) -> None:
        self._pictures.cache_clear()
        self._cell_look.cache_clear()
        self._reach = affine.box_around([(0, 0, 0, 0), *map(self._reach_of, self._catalogue.tilesets)])
        for each in self._cell_arts:
            each.reach = self._reach

    def add_cells(self, layer: Layer, key: str) -> None:
        is_square, is_oblique = (self._projection.orientation == each for each in ("orthogonal", "oblique"))
        order = (
            self._files.map.choice("renderorder", tuple(_RENDER_ORDERS))
            if is_square or is_oblique
            else "right-down"
        )
        tiles = CellArt(
            looks=self._art.looks,
            cells_of=key,
            transform=self._projection.transform,
            is_scaled=self._is_scaled,
            is_square=is_square,
            look_of=self._cell_look,
            reach=self._reach,
            order=_RENDER_ORDERS[order],
            is_ordered_by_cell=is_oblique,
        )
        self._cell_arts.append(tiles)
        self._add_layer(layer, tiles=tiles)

    def add_picture(self, layer: Layer) -> None:
        record, look = layer.record, BLANK
        if found := self._picture_of(record, self._files.path):
            picture, (width, height) = found
            left = width * (_ENDLESS // width) * record.flag("repeatx")
            top = height * (_ENDLESS // height) * record.flag("repeaty")
            area, matrix = (width + 2 * left, height + 2 * top), affine.translation(-left, -top)
            look = self._art.looks.number([Cutout(picture, (0, 0), (width, height), area, matrix)])
        x, y = layer.offset
        if "offsetx" not in record:  # before Tiled 0.15
            x, y = x + record.number("x", 0), y + record.number("y", 0)
        listed = upright_stamps(look, (0, 0), 1)
        self._add_layer(layer, tiles=FixedArt(looks=self._art.looks, position=(x, y), listed=listed))

    def object_adder(self, layer: Layer) -> Callable[[MapObject, Tile, str], None]:
        """Adds a layer, and returns what adds a tile object to it, given its source key."""
        back = affine.inverse(self._projection.objects)
        by_height = layer.record.choice("draworder", ("topdown", "index", "manual")) == "topdown"
        added = self._add_layer(layer, downward=(back[1], back[3]) if by_height else (0.0, 0.0))

        def add(item: MapObject, tile: Tile, key: str) -> None:
            own, template = item.records
            pictures = self._pictures(tile.tileset)
            self._reading.spend(
                limits.OBJECT_FRAMES, len(pictures.animations.get(tile.number, ())), item.place
            )
            patch = pictures.patch(tile.number)
            if patch and own.flag("visible", template.flag("visible", True)):
                size, corner = self._catalogue.object_frame(tile, item.size, patch.size)
                opacity = own.share("opacity", template.share("opacity"))
                self._art.add_object(added, key, self._look(tile, size, corner, opacity))

        return add

    def _add_layer(self, layer: Layer, **content: Any) -> ArtLayer:
        shown = [record.flag("visible", True) for record in layer.lineage]
        names: dict[str, bool] = {key: all(shown[i // 2 + 1 :]) for i, key in enumerate(layer.selectors())}
        tint = [1.0] * 4
        for record in layer.lineage:
            channels = bytes.fromhex(color_of(record, "tintcolor", self._reading)[1:].ljust(8, "f"))
            tint = [share * channel / 255 for share, channel in zip(tint, channels, strict=True)]
        color = bytes(round(share * 255) for share in tint[:3]).hex()
        factors = [math.prod(each.number(f"parallax{axis}", 1) for each in layer.lineage) for axis in "xy"]
        x, y = (min(max(1 - factor, -1e9), 1e9) for factor in factors)
        origin = [
            at + self._files.map.number(f"parallaxorigin{axis}", 0)
            for axis, at in zip("xy", self._corner, strict=True)
        ]
        made = ArtLayer(
            names=names,
            is_visible=all(shown),
            opacity=math.prod(record.share("opacity") for record in layer.lineage) * tint[3],
            tint="" if color == "ffffff" else f"#{color}",
            blend=_BLENDS[layer.record.choice("mode", tuple(_BLENDS))],
            parallax=Parallax((x, y), (-x * origin[0], -y * origin[1])),
            **content,
        )
        return self._art.add_layer(made)

    def _picture_of(self, record: Record, referrer: str) -> tuple[int, XY] | None:
        transparent = color_of(record, "transparentcolor", self._reading)[:7]
        return self._art.looks.picture(picture_path(record.text("image"), referrer), transparent)

    def _reach_of(self, tileset: Tileset) -> Box:
        """Holds any of its tiles in a cell, however it is turned."""
        pictures, (left, bottom) = self._pictures(tileset), self._projection.tile_corner
        side = max(self._projection.tile_size) if tileset.fills_cell else pictures.longest
        shift = max(map(abs, tileset.offset))
        shift *= side / max(pictures.shortest, 1) if tileset.fills_cell else 1
        spare = shift + side / 2
        return min(left - spare, 0), min(bottom - side - spare, 0), left + side + spare, bottom + spare

    def _new_cell_look(self, value: int) -> int:
        tile = self._catalogue.find(value) if 0 < value < 2**32 else None
        if tile:
            self._art.ask_for(tile.pictures())
        patch = tile and self._pictures(tile.tileset).patch(tile.number)
        if not (tile and patch):
            return BLANK
        size = self._projection.tile_size if tile.tileset.fills_cell else patch.size
        return self._look(tile, size, self._projection.tile_corner, 1.0)

    def _look(self, tile: Tile, size: XY, corner: XY, opacity: float) -> int:
        """Each frame of an animation is drawn at the size of the tile that has it."""
        pictures, cutouts, start = self._pictures(tile.tileset), [], 0
        for number, duration in pictures.animations.get(tile.number, [(tile.number, 1)]):
            if patch := pictures.patch(number):
                matrix = affine.placement(*tile.placement(patch.size, size, corner))
                cutouts.append(Cutout(*patch, patch.size, matrix, opacity, (start, start + duration)))
                start += duration
        return self._art.looks.number(cutouts)
