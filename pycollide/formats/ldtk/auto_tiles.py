"""The tiles that LDtk's rules made from an IntGrid layer, and what becomes of them when its cells change."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pycollide._numbers import Box, Floats, Indices
from pycollide.formats.levels.looks import upright_stamps
from pycollide.formats.levels.tile_art import TileArt
from pycollide.shapes import TileMap

_Pile = tuple[tuple[float, ...], ...]  # the stamps of one cell, from its corner


@dataclass(kw_only=True, eq=False)
class AutoTiles(TileArt):
    """The rules are not run again. A changed cell gets the tiles that its new value has most often."""

    listed: Floats
    owners: Indices  # for each stamp, the cell whose rule made it, counted row by row
    loaded: NDArray[np.int64]
    side: int  # of a cell
    spare_looks: dict[int, int]  # for values that no cell was loaded with
    _latest: tuple[list[float], Floats] | None = field(default=None, init=False)

    def stamps(self, maps: Sequence[TileMap], is_whole: bool, box: Box, grain: float) -> Floats:
        serials = [each._figure.serial for each in maps]
        if not self._latest or self._latest[0] != serials:
            self._latest = serials, self._after_changes(maps, is_whole) if maps else self.listed
        return self.looks.touching(self._latest[1], box)

    def _after_changes(self, maps: Sequence[TileMap], is_whole: bool) -> Floats:
        grid = np.zeros_like(self.loaded)
        for each in maps:
            if each.grid.shape == grid.shape:
                grid = np.where(grid, grid, each.grid)
        is_own = (grid != 0) | is_whole
        is_same = grid == self.loaded
        parts = [self.listed[(is_own & is_same).ravel()[self.owners]]]
        rows, columns = (is_own & ~is_same).nonzero()
        values, corners = grid[rows, columns], np.stack((columns, rows), 1) * float(self.side)
        for value in sorted(set(values.tolist())):
            spare = ((self.spare_looks[value], 0, 0),) if value in self.spare_looks else ()
            places = corners[values == value]
            for look, *offset in self._commonest.get(value, spare):
                parts.append(upright_stamps(look, places + offset, len(places)))
        return np.concatenate(parts)

    @cached_property
    def _commonest(self) -> dict[int, _Pile]:
        piles: dict[int, _Pile] = defaultdict(tuple)
        for cell, (look, x, y) in zip(self.owners.tolist(), self.listed[:, :3].tolist(), strict=True):
            row, column = divmod(cell, self.loaded.shape[1])
            piles[cell] += ((look, x - column * self.side, y - row * self.side),)
        values, totals = np.unique(self.loaded, return_counts=True)
        counts = {
            value: Counter[_Pile]({(): n}) for value, n in zip(values.tolist(), totals.tolist(), strict=True)
        }
        for cell, pile in piles.items():
            counts[int(self.loaded.flat[cell])].update({pile: 1, (): -1})
        return {value: counted.most_common(1)[0][0] for value, counted in counts.items()}
