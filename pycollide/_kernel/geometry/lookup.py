"""Finding the pieces of a placed shape that are near somewhere."""

from typing import NamedTuple

from pycollide._kernel.dialect import Int64
from pycollide._kernel.geometry.geometry import EMPTY, Geometry, Window
from pycollide._kernel.geometry.grids import build_pieces, cells_box, cells_near, code_in
from pycollide._kernel.geometry.pieces import (
    CORNERS,
    Part,
    Piece,
    bounds_of,
    normal_of,
    place_piece,
    projection_of,
)
from pycollide._kernel.math.affine import Placement, mapped, mapped_box, pulled_back, unmapped_box
from pycollide._kernel.math.box_tree import child_at
from pycollide._kernel.math.boxes import (
    NOWHERE,
    Box,
    Interval,
    around,
    box_at,
    box_sum,
    boxes_touch,
    encloses,
    grown,
    is_nowhere,
    longer_side,
    projection_of_box,
    tolerance_in,
)
from pycollide._kernel.math.vectors import ZERO, Vec, dot


class Region(NamedTuple):
    """The part of a box within a band, so that a long diagonal need not search all of its bounds."""

    box: Box
    axis: Vec  # across the band
    band: Interval


def region_in(box: Box) -> Region:
    return Region(box, ZERO, Interval(0.0, 0.0))


def region_along(box: Box, axis: Vec, band: Interval, margin: float) -> Region:
    return Region(grown(box, margin), axis, Interval(band.low - margin, band.high + margin))


def region_near(piece: Piece, margin: float) -> Region:
    """A region that holds all within `margin` of a piece. Its band is along one of the first two edges."""
    axis = normal_of(piece, 0)
    band = projection_of(piece, axis)
    if piece.corners > 2:
        other = projection_of(piece, normal_of(piece, 1))
        if other.high - other.low < band.high - band.low:
            axis, band = normal_of(piece, 1), other
    return region_along(bounds_of(piece), axis, band, margin)


def region_meets(region: Region, box: Box) -> bool:
    if not boxes_touch(region.box, box):
        return False
    shadow = projection_of_box(box, region.axis)
    return shadow.low <= region.band.high and shadow.high >= region.band.low


def unmapped_region(region: Region, geometry: Geometry, by: Placement) -> Region:
    """The region in the geometry's own frame, grown by more than the rounding of the way there and back."""
    slack = tolerance_in(around(mapped_box(geometry.bounds, by), box_at(by.shift)))
    offset = dot(region.axis, by.shift)
    band = Interval(region.band.low - offset - slack, region.band.high - offset + slack)
    return Region(unmapped_box(grown(region.box, slack), by), pulled_back(region.axis, by), band)


def find_parts(geometry: Geometry, by: Placement, region: Region, owner: int, parts: list[Part]) -> None:
    """Append the pieces near a region, placed in the world.

    All that touch the region are found, and none whose bounds miss its box.
    """
    if is_nowhere(geometry.bounds):
        return
    _SEARCH.by, _SEARCH.box, _SEARCH.owner = by, region.box, owner
    if geometry.is_convex:
        _SEARCH.offer(geometry, 0, parts)
    else:
        _SEARCH.region = unmapped_region(region, geometry, by)
        _SEARCH.in_block(geometry, parts)


def find_tiles(grid: Geometry, by: Placement, region: Region, owner: int, parts: list[Part]) -> None:
    """As `find_parts`, but each cell gives its own pieces, and full ones are not merged."""
    if not is_nowhere(grid.bounds):
        _tiles_in(grid, by, unmapped_region(region, grid, by), owner, parts)


def _tiles_in(block: Geometry, by: Placement, region: Region, owner: int, parts: list[Part]) -> None:
    if not region_meets(region, block.bounds):
        return
    if block.is_split:
        _tiles_in(block.low, by, region, owner, parts)
        _tiles_in(block.high, by, region, owner, parts)
        return
    tiling, cells = block.tiling, cells_near(block, region.box)
    for row in range(cells.row, cells.row + cells.rows):
        for column in range(cells.column, cells.column + cells.columns):
            code, cell = code_in(block, row, column), cells_box(tiling, Window(row, column, 1, 1))
            if code != EMPTY and region_meets(region, box_sum(cell, tiling.overhang)):
                placement = Placement(by.x_axis, by.y_axis, mapped(Vec(cell.left, cell.top), by), by.scale)
                key = (Int64(row & 0xFFFFF) * 0x100000 + Int64(column & 0xFFFFF)) * 0x1000
                for entry in range(tiling.starts[code], tiling.starts[code + 1]):
                    piece = place_piece(tiling.corners, tiling.pieces[entry], placement)
                    parts.append(Part(piece, bounds_of(piece), key + Int64(entry & 0xFFF), owner))


def obstacle_in(geometry: Geometry, by: Placement, box: Box) -> Box:
    """The bounds of any one piece that may touch a box, for a geometry that is not convex.

    It is NOWHERE only if `find_parts` would find nothing there.
    """
    if is_nowhere(geometry.bounds):
        return NOWHERE
    leaf = _leaf_in(geometry, unmapped_region(region_in(box), geometry, by).box)
    return leaf if is_nowhere(leaf) else mapped_box(leaf, by)


def _leaf_in(block: Geometry, box: Box) -> Box:
    if not boxes_touch(block.bounds, box):
        return NOWHERE
    if block.is_split:
        low = _leaf_in(block.low, box)
        return _leaf_in(block.high, box) if is_nowhere(low) else low
    build_pieces(block)
    leaf = block.tree.leaf_below(block.tree.root(), box) if block.tree.leaves > 0 else -1
    return NOWHERE if leaf < 0 else block.tree.nodes[leaf].box


# In piece sizes: a search box up to this wide is widened, and its leaves are cached for the next.
_SMALL_SEARCH = 4.0


class _PartSearch:
    """Holds what one `find_parts` is looking for."""

    by: Placement
    box: Box  # in the world
    region: Region  # in the geometry's frame
    owner: int
    # One move asks about much the same place many times, so a small search is widened and kept.
    recent_block: Geometry
    recent_box: Box
    recent_leaves: list[int]

    def __init__(self) -> None:
        self.recent_block, self.recent_box, self.recent_leaves = Geometry(), NOWHERE, list[int]()

    def in_block(self, block: Geometry, parts: list[Part]) -> None:
        if not region_meets(self.region, block.bounds):
            return
        if block.is_split:
            self.in_block(block.low, parts)
            self.in_block(block.high, parts)
            return
        build_pieces(block)
        if block.tree.leaves == 0:
            return
        box = self.region.box
        if longer_side(box) > _SMALL_SEARCH * block.piece_size:
            self.under_node(block, block.tree.root(), parts)
            return
        if block is not self.recent_block or not encloses(self.recent_box, box):
            self.recent_box = NOWHERE  # until the list is whole
            self.recent_leaves.clear()
            block.tree.leaves_touching(grown(box, block.piece_size / 2.0), self.recent_leaves)
            self.recent_block, self.recent_box = block, grown(box, block.piece_size / 2.0)
        for leaf in self.recent_leaves:
            if region_meets(self.region, block.tree.nodes[leaf].box):
                self.offer(block, block.tree.nodes[leaf].first, parts)

    def under_node(self, block: Geometry, node: int, parts: list[Part]) -> None:
        met = block.tree.children_touching(node, self.region.box)
        for place in range(met.number):
            child = child_at(met, place)
            if region_meets(self.region, block.tree.nodes[child].box):
                if child < block.tree.leaves:
                    self.offer(block, block.tree.nodes[child].first, parts)
                else:
                    self.under_node(block, child, parts)

    def offer(self, block: Geometry, index: int, parts: list[Part]) -> None:
        piece = place_piece(block.corners, block.pieces[index], self.by)
        bounds = bounds_of(piece)
        if boxes_touch(bounds, self.box):
            parts.append(Part(piece, bounds, block.key_of(index), self.owner))
        else:
            del CORNERS[piece.first :]


_SEARCH = _PartSearch()
