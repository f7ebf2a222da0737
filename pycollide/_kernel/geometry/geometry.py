"""A shape's convex pieces as they are stored: once, in the shape's own frame, under a tree."""

from typing import NamedTuple

from pycollide._kernel.dialect import Buffer, Int64, Public, exported, load
from pycollide._kernel.geometry.pieces import Corner, Piece, bounds_in, finish_piece
from pycollide._kernel.math.box_tree import BoxTree
from pycollide._kernel.math.boxes import NOWHERE, Box, around, longer_side
from pycollide._kernel.math.vectors import ZERO, Vec

# What a cell holds. Higher codes are tiles with shapes of their own.
EMPTY = 0
FULL = 1
FIRST_SHAPED = 2
MIXED = -1


class Window(NamedTuple):
    """A block of cells."""

    row: int
    column: int
    rows: int
    columns: int


class Moments(NamedTuple):
    """The moments of an area: the integrals over it of 1, of the position, and of x², xy and y²."""

    weight: float
    first: Vec
    xx: float
    xy: float
    yy: float


class Tiling:
    """What a grid's blocks share: the size of a cell, and the pieces of each kind of tile."""

    size: Vec
    overhang: Box  # how far tiles stick out of their cells, as a box about (0, 0)
    corners: list[Corner]
    pieces: list[Piece]
    starts: list[int]  # for each code and one more, where its pieces start

    def __init__(self) -> None:
        self.size, self.overhang = Vec(1.0, 1.0), Box(0.0, 0.0, 0.0, 0.0)
        self.corners, self.pieces, self.starts = list[Corner](), list[Piece](), list[int]()


NO_TILING = Tiling()
_NO_TREE = BoxTree()
_NO_CODES = list[int]()


class Geometry:
    """A shape's convex pieces under a BVH, or a block of a grid, which may be split into two halves.

    What it covers never changes, so shapes and snapshots can share it.
    """

    is_convex: Public[bool]
    is_disjoint: bool  # no two pieces overlap
    bounds: Box
    piece_size: float  # the typical size of a piece, which scales the searches among them
    corners: list[Corner]
    pieces: list[Piece]
    tree: BoxTree
    has_moments: bool  # they are found when first needed
    moments: Moments

    tiling: Tiling
    window: Window
    fill: int  # the code of all its cells, or MIXED
    codes: list[int]  # of a mixed block's cells, row by row
    is_split: bool
    low: "Geometry"
    high: "Geometry"
    is_built: bool  # a block's pieces are made when they are first needed

    def __init__(self) -> None:
        self.is_convex, self.is_disjoint, self.is_split, self.is_built = False, False, False, True
        self.bounds, self.piece_size, self.has_moments = NOWHERE, 0.0, False
        self.corners, self.pieces, self.tree = list[Corner](), list[Piece](), _NO_TREE
        self.tiling, self.window, self.fill, self.codes = NO_TILING, Window(0, 0, 0, 0), EMPTY, _NO_CODES

    def is_grid(self) -> bool:
        return self.tiling is not NO_TILING

    def key_of(self, index: int) -> Int64:
        """A number for a piece that stays the same while other blocks of a grid change."""
        block = (self.window.row // 64 & 0x3FFF) * 0x4000 + (self.window.column // 64 & 0x3FFF)
        return Int64(block) * 0x1000000 + Int64(index)

    def build_tree(self) -> Box:
        """Build the BVH of the pieces, and return their bounds."""
        boxes, bounds, tree = list[Box](), NOWHERE, BoxTree()
        for piece in self.pieces:
            boxes.append(bounds_in(self.corners, piece))
            bounds = around(bounds, boxes[-1])
        tree.rebuild(boxes)
        self.tree = tree
        return bounds


def read_pieces(corners: list[Corner], pieces: list[Piece], packed: Buffer) -> None:
    """Append packed pieces: each is its radius, its number of points, then x and y of each."""
    numbers, place = list[float](), 0
    load(numbers, float, "d", packed)
    while place < len(numbers):
        if place + 4 > len(numbers) or not 1.0 <= numbers[place + 1] <= float(
            (len(numbers) - place - 2) // 2
        ):
            raise ValueError("these are not packed pieces")
        first, count = len(corners), int(numbers[place + 1])
        for index in range(place + 2, place + 2 + 2 * count, 2):
            corners.append(Corner(Vec(numbers[index], numbers[index + 1]), ZERO))
        pieces.append(finish_piece(corners, first, numbers[place]))
        place += 2 + 2 * count


@exported
def geometry_of(packed: Buffer, is_disjoint: bool) -> Geometry:
    geometry = Geometry()
    read_pieces(geometry.corners, geometry.pieces, packed)
    geometry.is_convex, geometry.is_disjoint = len(geometry.pieces) == 1, is_disjoint
    if geometry.is_convex:
        geometry.bounds = bounds_in(geometry.corners, geometry.pieces[0])
        geometry.piece_size = longer_side(geometry.bounds)
        return geometry
    geometry.bounds = geometry.build_tree()
    for leaf in range(geometry.tree.leaves):
        geometry.piece_size += longer_side(geometry.tree.nodes[leaf].box) / float(geometry.tree.leaves)
    return geometry
