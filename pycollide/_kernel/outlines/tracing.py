"""A mask's edge as rings of corners, grouped by island."""

from typing import NamedTuple

from pycollide._kernel.math.sorting import (
    Ranked,
    find_root,
    make_sets,
    merge_sets,
    sort_ranked,
)
from pycollide._kernel.math.vectors import Vec, same
from pycollide._kernel.outlines.decomposition import twice_the_area


class Ring(NamedTuple):
    first: int  # its stretch of the corners
    end: int
    walk: int


class Tracer:
    """Follows the boundaries of a mask's pixels, and owns the rings that it finds.

    A walk keeps set pixels on its right, and does not cross to a pixel that shares only a corner.
    """

    corners: list[Vec]
    rings: list[Ring]
    order: list[Ranked]  # of the rings, by island: each one's outline, and then its holes
    _codes: list[int]
    _rows: int
    _columns: int
    _sides: list[Ranked]  # the ends of each run of pixels: ranked by place, with the walk that passed it
    _walks: int

    def __init__(self, codes: list[int], rows: int, columns: int) -> None:
        self.corners, self.rings, self.order = list[Vec](), list[Ring](), list[Ranked]()
        self._codes, self._rows, self._columns, self._sides, self._walks = (
            codes,
            rows,
            columns,
            list[Ranked](),
            0,
        )

    def _is_set(self, x: int, y: int) -> bool:
        return 0 <= x < self._columns and 0 <= y < self._rows and self._codes[y * self._columns + x] != 0

    def _place(self, x: int, y: int) -> float:
        return float(y) * float(self._columns + 1) + float(x)

    def trace(self) -> None:
        for y in range(self._rows):
            for x in range(self._columns):
                # A walk marks each pixel whose left side it has passed.
                if self._codes[y * self._columns + x] > 0 and not self._is_set(x - 1, y):
                    self._walk(x, y + 1)
        # The two ends of a run of pixels belong to one island.
        leaders = list[int]()
        make_sets(leaders, self._walks)
        sort_ranked(self._sides)
        for place in range(1, len(self._sides), 2):
            merge_sets(leaders, self._sides[place - 1].item, self._sides[place].item)
        for index in range(len(self.rings)):
            self.order.append(
                Ranked(-twice_the_area(self.corners, self.rings[index].first, self.rings[index].end), index)
            )
        sort_ranked(self.order)
        for place in range(len(self.order)):
            index = self.order[place].item
            self.order[place] = Ranked(float(find_root(leaders, self.rings[index].walk)), index)
        sort_ranked(self.order)

    def _walk(self, start_x: int, start_y: int) -> None:
        """From a corner, up the left side of a pixel and on round."""
        x, y, dx, dy, path, pinches = start_x, start_y, 0, -1, list[Vec](), list[int]()
        while True:
            if dy != 0:
                row = y - 1 if dy < 0 else y
                self._sides.append(Ranked(self._place(x, row), self._walks))
                if dy < 0:
                    self._codes[row * self._columns + x] = -1
            x, y = x + dx, y + dy
            on_right = self._is_set(x + (dx - dy - 1) // 2, y + (dy + dx - 1) // 2)
            on_left = self._is_set(x + (dx + dy - 1) // 2, y + (dy - dx - 1) // 2)
            if not on_right or on_left:
                self._add_corner(path, pinches, Vec(float(x), float(y)), on_left and not on_right)
                dx, dy = dy if on_right else -dy, -dx if on_right else dx
            if x == start_x and y == start_y and dy < 0:
                break
        self._add_ring(path, 0)
        self._walks += 1

    def _add_corner(self, path: list[Vec], pinches: list[int], corner: Vec, is_pinch: bool) -> None:
        """Where a walk comes back to a corner, what it went round since is a ring of its own."""
        if is_pinch:
            for index in range(len(pinches) - 1, -1, -1):
                if same(path[pinches[index]], corner):
                    self._add_ring(path, pinches[index])
                    del pinches[index:]
                    break
            pinches.append(len(path))
        path.append(corner)

    def _add_ring(self, path: list[Vec], first: int) -> None:
        start = len(self.corners)
        for index in range(first, len(path)):
            self.corners.append(path[index])
        self.rings.append(Ring(start, len(self.corners), self._walks))
        del path[first:]
