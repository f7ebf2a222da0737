"""Collision for a tile or auto layer, once `tiles=` names an enum tag or `layers=` names the layer."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from pycollide.formats import limits
from pycollide.formats.levels.choices import Choices
from pycollide.formats.reading import Reading, blame, check_limit
from pycollide.formats.records import Record
from pycollide.shapes import Rect, Shape, TileMap

_FLIP_BITS = (0, 0x8000_0000, 0x4000_0000, 0xC000_0000)  # by a tile's "f", as Tiled has them


class TileGroup(NamedTuple):
    tag: str | None  # None for the tiles that have none of the chosen tags
    shape: TileMap
    described: dict[str, Any]


def tags_of(tileset: Record) -> dict[str, set[int]]:
    """The ids of the tiles that have each tag."""
    return {
        tag.text("enumValueId"): {each for each in tag.items("tileIds") if isinstance(each, int)}
        for tag in tileset.records("enumTags")
    }


class TaggedTiles:
    """One layer's tiles. Each counts in the cell that is nearest to where it is drawn."""

    def __init__(self, layer: Record, definition: Record, tileset: Record, reading: Reading) -> None:
        self._layer, self._reading, self.tags = layer, reading, tags_of(tileset)
        self._pitch = layer.whole("__gridSize", least=1)
        self._side = tileset.whole("tileGridSize", self._pitch, least=1)
        self._corner = [
            definition.number(f"tilePivot{axis}", 0) * (self._pitch - self._side) for axis in "XY"
        ]

    def groups(self, chosen: Collection[str], choices: Choices, with_rest: bool) -> Iterator[TileGroup]:
        layer = self._layer
        columns, rows = layer.whole("__cWid"), layer.whole("__cHei")
        check_limit(limits.LAYER_CELLS, max(rows, 1) * max(columns, 1), layer.place)
        cells: dict[str | None, dict[tuple[int, int], int]] = defaultdict(dict)
        for tile in (tile for key in ("autoLayerTiles", "gridTiles") for tile in layer.records(key)):
            number, (x, y) = tile.whole("t") % 2**28, tile.pair("px")
            row, column = round(y / self._pitch), round(x / self._pitch)
            if 0 <= row < rows and 0 <= column < columns:
                tags: list[str | None] = [tag for tag in chosen if number in self.tags.get(tag, ())]
                for tag in tags or [None]:
                    cells[tag][row, column] = number + 1 | _FLIP_BITS[tile.whole("f", 0) % 4]
        for tag in [*([None] if with_rest else []), *(tag for tag in chosen if tag in cells)]:
            shape = choices.shapes.get(tag or "", Rect(0, 0, self._side, self._side))
            if shape is not None:
                self._reading.spend(limits.CELLS, rows * columns, layer.place)
                yield self._group(tag, shape, cells[tag], (rows, columns))

    def _group(
        self, tag: str | None, shape: Shape, cells: dict[tuple[int, int], int], size: tuple[int, int]
    ) -> TileGroup:
        grid, values = np.zeros(size, np.int64), sorted(set(cells.values()))
        for cell, value in cells.items():
            grid[cell] = value
        self._reading.spend(limits.TILE_KINDS, len(values), self._layer.place)
        with blame(self._layer.place):
            flipped = {bits: self._placed(shape, flips) for flips, bits in enumerate(_FLIP_BITS)}
            is_full = flipped[0] == Rect(0, 0, self._pitch, self._pitch)
            shapes = {} if is_full else {value: flipped[value & _FLIP_BITS[3]] for value in values}
            tile_map = TileMap(grid, self._pitch, shapes=shapes)
        return TileGroup(tag, tile_map, {str(value): self._described(value) for value in values})

    def _placed(self, shape: Shape, flips: int) -> Shape:
        x, y = flips & 1, flips >> 1
        corner = self._corner[0] + x * self._side, self._corner[1] + y * self._side
        return shape.transformed(corner, scale=(1 - 2 * x, 1 - 2 * y))

    def _described(self, value: int) -> dict[str, Any]:
        number = (value & ~_FLIP_BITS[3]) - 1
        return {
            "id": number,
            "tags": [tag for tag, numbers in self.tags.items() if number in numbers],
            "flips": [axis for axis, bit in zip("xy", _FLIP_BITS[1:3], strict=True) if value & bit],
        }
