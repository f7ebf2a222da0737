"""Geometry in its place: one shape as Python holds it, and several taken as one."""

from typing import Any

from pycollide._kernel.dialect import Public, exported, inf
from pycollide._kernel.geometry.geometry import Geometry
from pycollide._kernel.geometry.grids import build_pieces
from pycollide._kernel.geometry.lookup import Region, find_parts
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece, place_piece
from pycollide._kernel.math.affine import (
    Placement,
    Pose,
    greatest_stretch,
    mapped,
    mapped_box,
    placement_of,
    posed,
    pulled_back,
)
from pycollide._kernel.math.boxes import NOWHERE, Box, around, box_at, is_nowhere, projection_of_box
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import Vec, dot, opposite


class Figure:
    """A shape as Python holds it: a geometry, which may be shared, and its placement."""

    geometry: Public[Geometry]
    placement: Placement
    box: Box  # the tight bounds; a point if the shape is empty
    serial: Public[float]  # a unique key, by which the painter caches its outline

    def place(self, geometry: Geometry, placement: Placement) -> None:
        self.geometry, self.placement = geometry, placement
        x_axis, y_axis = placement.x_axis, placement.y_axis
        if is_nowhere(geometry.bounds):
            self.box = box_at(placement.shift)
        elif (x_axis.y == 0.0 and y_axis.x == 0.0) or (x_axis.x == 0.0 and y_axis.y == 0.0):
            self.box = mapped_box(geometry.bounds, placement)
        else:
            left, top = (
                _reach(geometry, placement, Vec(-1.0, 0.0), -inf),
                _reach(geometry, placement, Vec(0.0, -1.0), -inf),
            )
            right, bottom = (
                _reach(geometry, placement, Vec(1.0, 0.0), -inf),
                _reach(geometry, placement, Vec(0.0, 1.0), -inf),
            )
            self.box = Box(-left, -top, right, bottom) if right > -inf else box_at(placement.shift)

    def only_piece(self) -> Piece:
        """Places the piece of a convex figure."""
        return place_piece(self.geometry.corners, self.geometry.pieces[0], self.placement)

    @exported
    def bounds(self) -> Any:
        return self.box.left + 0.0, self.box.top + 0.0, self.box.right + 0.0, self.box.bottom + 0.0

    @exported
    def at(self, x: float, y: float, angle: float) -> "Figure":
        """A copy that is turned and then moved, with the same rounding as a body at that pose."""
        figure = Figure()
        figure.place(self.geometry, posed(self.placement, Pose(Vec(x, y), rotation_of(angle))))
        return figure


@exported
def figure_of(geometry: Geometry, a: float, b: float, c: float, d: float, e: float, f: float) -> Figure:
    figure = Figure()
    figure.place(geometry, placement_of(Vec(a, b), Vec(c, d), Vec(e, f)))
    return figure


def _box_reach(box: Box, by: Placement, axis: Vec) -> float:
    if is_nowhere(box):
        return -inf
    return projection_of_box(box, pulled_back(axis, by)).high + dot(by.shift, axis)


def lowest_along(geometry: Geometry, by: Placement, axis: Vec) -> float:
    return -_reach(geometry, by, opposite(axis), -inf)


def _reach(block: Geometry, by: Placement, axis: Vec, best: float) -> float:
    """How far a placed geometry goes along a unit axis, if farther than `best`."""
    if block.is_convex:
        return _piece_reach(block, 0, by, axis)
    if _box_reach(block.bounds, by, axis) <= best:
        return best
    if block.is_split:
        if _box_reach(block.low.bounds, by, axis) > _box_reach(block.high.bounds, by, axis):
            return _reach(block.high, by, axis, _reach(block.low, by, axis, best))
        return _reach(block.low, by, axis, _reach(block.high, by, axis, best))
    build_pieces(block)
    return _reach_under(block, block.tree.root(), by, axis, best) if block.tree.leaves > 0 else best


def _reach_under(block: Geometry, index: int, by: Placement, axis: Vec, best: float) -> float:
    node = block.tree.nodes[index]
    if _box_reach(node.box, by, axis) <= best:
        return best
    if node.children == 0:
        return max(best, _piece_reach(block, node.first, by, axis))
    for child in range(node.first, node.first + node.children):
        best = _reach_under(block, child, by, axis, best)
    return best


def _piece_reach(block: Geometry, index: int, by: Placement, axis: Vec) -> float:
    piece, reach = block.pieces[index], -inf
    for corner in range(piece.first, piece.first + piece.corners):
        reach = max(reach, dot(mapped(block.corners[corner].point, by), axis))
    return reach + piece.radius * by.scale


class Composite:
    """Any number of placed geometries, taken as one shape."""

    geometries: list[Geometry]
    placements: list[Placement]
    owners: list[int]
    bounds: Box
    piece_size: float  # the size of its smallest member's ordinary piece

    def __init__(self) -> None:
        self.geometries, self.placements, self.owners = list[Geometry](), list[Placement](), list[int]()
        self.clear()

    def clear(self) -> None:
        self.geometries.clear()
        self.placements.clear()
        self.owners.clear()
        self.bounds, self.piece_size = NOWHERE, inf

    def add(self, geometry: Geometry, placement: Placement, bounds: Box, owner: int) -> None:
        self.placements.append(placement)
        self.owners.append(owner)
        self.geometries.append(geometry)
        self.bounds = around(self.bounds, bounds)
        self.piece_size = min(self.piece_size, geometry.piece_size * greatest_stretch(placement))

    def become(self, geometry: Geometry, placement: Placement, bounds: Box) -> None:
        """Reuse it for one placed geometry."""
        self.clear()
        self.add(geometry, placement, bounds, 0)

    def is_convex(self) -> bool:
        return len(self.geometries) == 1 and self.geometries[0].is_convex

    def only_piece(self) -> Piece:
        geometry = self.geometries[0]
        return place_piece(geometry.corners, geometry.pieces[0], self.placements[0])

    def find(self, region: Region, parts: list[Part]) -> None:
        for member in range(len(self.geometries)):
            find_parts(self.geometries[member], self.placements[member], region, member, parts)


# The two shapes of the question in hand.
COMPOSITE_A = Composite()
COMPOSITE_B = Composite()


def ask_about(a: Figure, b: Figure) -> None:
    """Start a question about two figures: clear CORNERS, and load COMPOSITE_A and COMPOSITE_B."""
    CORNERS.clear()
    COMPOSITE_A.become(a.geometry, a.placement, a.box)
    COMPOSITE_B.become(b.geometry, b.placement, b.box)
