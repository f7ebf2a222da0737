"""A level's art: its background, its lists of tiles, its plain IntGrid layers and its entities' tiles."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pycollide._numbers import XY, Floats, Indices
from pycollide.formats.ldtk.auto_tiles import AutoTiles
from pycollide.formats.ldtk.entity_tiles import entity_cutouts
from pycollide.formats.ldtk.project import Definitions, ProjectLevel
from pycollide.formats.levels.art import STILL, ArtLayer, LevelArt, Parallax
from pycollide.formats.levels.colors import color_of
from pycollide.formats.levels.folder import picture_path
from pycollide.formats.levels.looks import BLANK, Cutout, upright_stamps
from pycollide.formats.levels.tile_art import CellArt, FixedArt, TileArt
from pycollide.formats.reading import Reading
from pycollide.formats.records import Record
from pycollide.outlines.affine import box_around

_BACKGROUND = "background image"  # no layer of LDtk's can have a space in its name
_MARKER = "#808080"


class _IntGrid(NamedTuple):
    key: str
    values: NDArray[np.int64]
    side: int
    squares: dict[int, int]  # each value's look in its colour


class LevelDrawing:
    def __init__(
        self, art: LevelArt, level: ProjectLevel, definitions: Definitions, file: str, reading: Reading
    ) -> None:
        self._art, self._looks, self._level = art, art.looks, level
        self._definitions, self._file, self._reading = definitions, file, reading
        self._depth = level.depth
        self._heights = {layer.place: height for height, layer in enumerate(level.layers())}
        self._grids: dict[str, _IntGrid] = {}  # by the place of their layer

    def note_int_grid(
        self, layer: Record, key: str, values: NDArray[np.int64], colors: dict[int, str]
    ) -> None:
        side = layer.whole("__gridSize")
        squares = {
            value: self._looks.plain(color, (side, side))
            for value, color in colors.items()
            if color and value
        }
        self._grids[layer.place] = _IntGrid(key, values, side, squares)

    def entity_adder(self, layer: Record) -> Callable[[Record, XY, XY, str], None]:
        """Adds a layer, and returns what adds an entity to it, given its size, pivot and source key."""
        added = self._add_layer(layer, None)

        def add(entity: Record, size: XY, pivot: XY, key: str) -> None:
            tile, definition = entity.record("__tile"), self._definitions.of_entity(entity)
            tileset = self._definitions.of_tileset(tile, "tilesetUid")
            if found := self._picture(tileset, "relPath"):
                cutouts = entity_cutouts(definition, found[0], tile, size, pivot)
                self._art.add_object(added, key, self._looks.number(cutouts))
            elif "embedAtlas" in tileset:  # LDtk's own icons, which come with no project
                color = color_of(entity, "__smartColor", self._reading)
                color = color or color_of(definition, "color", self._reading) or _MARKER
                corner = -pivot[0] * size[0], -pivot[1] * size[1]
                self._art.add_object(added, key, self._looks.plain(color, size, corner))

        return add

    def add_tiles(self) -> None:
        """Comes last, since an auto layer may lie behind the IntGrid layer that it was made from."""
        self._add_background()
        layers = [layer for layer in self._level.layers() if layer.text("__type") != "Entities"]
        by_definition = {layer.whole("layerDefUid", 0): self._grids.get(layer.place) for layer in layers}
        for layer in layers:
            own, uid = (
                self._grids.get(layer.place),
                self._definitions.of_layer(layer).whole("autoSourceLayerDefUid", -1, least=-1),
            )
            self._add_layer(layer, self._tile_art(layer, own, own or by_definition.get(uid)))

    def _tile_art(self, layer: Record, own: _IntGrid | None, grid: _IntGrid | None) -> TileArt:
        tileset = self._definitions.of_tileset(layer, "__tilesetDefUid")
        found = self._picture(tileset, "relPath")
        if own and not found:
            return CellArt(
                looks=self._looks,
                cells_of=own.key,
                look_of=lambda value: own.squares.get(value, BLANK),
                reach=(0, 0, own.side, own.side),
            )
        tiles = (
            [tile for key in ("autoLayerTiles", "gridTiles") for tile in layer.records(key)] if found else []
        )
        listed = self._stamps(layer, tiles, tileset, found[0]) if found else upright_stamps(BLANK, (), 0)
        position = None if own else self._level.corner_of(layer)
        if not (grid and grid.values.size):
            return FixedArt(looks=self._looks, position=self._level.corner_of(layer), listed=listed)
        return AutoTiles(
            looks=self._looks,
            cells_of=grid.key,
            position=position,
            listed=listed,
            owners=_owners(tiles, listed, grid),
            loaded=grid.values,
            side=grid.side,
            spare_looks=own.squares if own else {},
        )

    def _stamps(self, layer: Record, tiles: list[Record], tileset: Record, picture: int) -> Floats:
        side, definition = tileset.whole("tileGridSize", least=1), self._definitions.of_layer(layer)
        spare = layer.whole("__gridSize", least=1) - side
        left, top = definition.number("tilePivotX", 0) * spare, definition.number("tilePivotY", 0) * spare

        @cache
        def look(corner: XY, flips: int, opacity: float) -> int:
            x, y = flips & 1, flips >> 1 & 1
            matrix = 1 - 2 * x, 0, 0, 1 - 2 * y, left + x * side, top + y * side
            return self._looks.number([Cutout(picture, corner, (side, side), (side, side), matrix, opacity)])

        looks = [look(tile.pair("src"), tile.whole("f", 0), tile.share("a")) for tile in tiles]
        return upright_stamps(looks, [tile.pair("px") for tile in tiles], len(tiles))

    def _add_background(self) -> None:
        record, look = self._level.record, BLANK
        if (found := self._picture(record, "bgRelPath")) and "__bgPos" in record:
            (picture, whole), fit = found, record.record("__bgPos")
            if record.text("bgPos") == "Repeat":
                size = self._level.size
                pivot = record.number("bgPivotX", 0), record.number("bgPivotY", 0)
                x, y = (pivot[axis] * (size[axis] - whole[axis]) % -whole[axis] for axis in (0, 1))
                cutout = Cutout(picture, (0, 0), whole, (size[0] - x, size[1] - y), (1, 0, 0, 1, x, y))
            else:
                (x, y, width, height), (across, down) = fit.numbers("cropRect", 4), fit.pair("scale")
                matrix = across, 0, 0, down, *fit.pair("topLeftPx")
                cutout = Cutout(picture, (x, y), (width, height), (width, height), matrix)
            look = self._looks.number([cutout])
        listed, bounds = upright_stamps(look, (0, 0), 1), self._level.bounds
        tiles = FixedArt(looks=self._looks, position=self._level.corner, is_scaled=True, listed=listed)
        if "bgRelPath" in record:
            names, rank = {_BACKGROUND: True}, (self._depth, -1)
            self._art.add_layer(ArtLayer(names=names, home=bounds, clip=bounds, rank=rank, tiles=tiles))

    def _add_layer(self, layer: Record, tiles: TileArt | None) -> ArtLayer:
        parallax, bounds = self._parallax(self._definitions.of_layer(layer)), self._level.bounds
        # A layer that drifts with the view would cover the other levels.
        where: dict[str, Any] = {"home": bounds, "clip": bounds}
        if parallax == STILL:
            (x, y), (width, height), side = (
                self._level.corner_of(layer),
                self._level.size,
                layer.whole("__gridSize"),
            )
            listed = tiles.listed if isinstance(tiles, FixedArt | AutoTiles) else upright_stamps(BLANK, (), 0)
            left, top, right, bottom = box_around(
                [(0, 0, width + side, height + side), self._looks.around(listed)]
            )
            where = {"home": (x + left, y + top, x + right, y + bottom)}
        made = ArtLayer(
            names={layer.text("__identifier"): True},
            is_visible=layer.flag("visible", True),
            opacity=layer.share("__opacity"),
            parallax=parallax,
            rank=(self._depth, self._heights[layer.place]),
            tiles=tiles,
            **where,
        )
        return self._art.add_layer(made)

    def _parallax(self, definition: Record) -> Parallax:
        """A distant layer shrinks towards the level's corner, or else lines up with its middle."""
        x, y = (min(max(definition.number(f"parallaxFactor{axis}", 0), -1), 1) for axis in "XY")
        if not (x or y):
            return STILL
        shrinks, (left, top, right, bottom) = definition.flag("parallaxScaling", True), self._level.bounds
        scale = max(1 - x, 0.01) if shrinks else 1.0
        anchor = (left, top) if shrinks else ((left + right) / 2, (top + bottom) / 2)
        return Parallax(
            (x, y), (left * (1 - scale) - x * anchor[0], top * (1 - scale) - y * anchor[1]), scale
        )

    def _picture(self, record: Record, key: str) -> tuple[int, XY] | None:
        return self._looks.picture(picture_path(record.text(key), self._file))


def _owners(tiles: list[Record], listed: Floats, grid: _IntGrid) -> Indices:
    """The editor notes the cell that a rule matched. Without that note it is the cell under the tile."""
    rows, columns = grid.values.shape
    places = np.clip(listed[:, 1:3] // grid.side, 0, (columns - 1, rows - 1)).astype(np.intp)
    owners: Indices = places[:, 1] * columns + places[:, 0]
    for index, tile in enumerate(tiles):
        match tile.fields.get("d"):
            case [_, int(cell)] if 0 <= cell < rows * columns:
                owners[index] = cell
    return owners
