"""The one convex form, points plus a radius, as it lies in the world while a question is answered."""

from typing import NamedTuple

from pycollide._kernel.dialect import Int64, inf, resize
from pycollide._kernel.math.affine import (
    Placement,
    Pose,
    determinant,
    greatest_stretch,
    mapped,
    mapped_vector,
)
from pycollide._kernel.math.boxes import NOWHERE, Box, Interval, around, box_at, grown
from pycollide._kernel.math.lanes import both_lanes, lanes_of, vector_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    cross,
    divided,
    dot,
    minus,
    opposite,
    plus,
    same,
    turned,
    unit,
)


class Corner(NamedTuple):
    """A corner of a piece, with the normal of the edge that starts there."""

    point: Vec
    normal: Vec  # outward, of the edge that leaves it; (0, 0) for a lone point


class Piece(NamedTuple):
    """Everything within `radius` of its core: one point, two points or a convex loop."""

    first: int  # where its corners start
    corners: int
    radius: float
    centre: Vec
    inner: float  # the radius of a disc about the centre that lies within the core


class Part(NamedTuple):
    """A piece of a shape, found near some place."""

    piece: Piece
    bounds: Box
    key: Int64  # which of its shape's pieces it is
    owner: int  # which shape


# The corners of all the pieces in use. A call into the kernel starts by clearing it, and a loop that places
# pieces cuts it back to where it was.
CORNERS = list[Corner]()

FEW_CORNERS = 8


def point_of(piece: Piece, corner: int) -> Vec:
    return CORNERS[piece.first + corner].point


def normal_of(piece: Piece, edge: int) -> Vec:
    return CORNERS[piece.first + edge].normal


def after(piece: Piece, corner: int) -> int:
    return corner + 1 if corner + 1 < piece.corners else 0


def before(piece: Piece, corner: int) -> int:
    return corner - 1 if corner > 0 else piece.corners - 1


def is_thin(piece: Piece) -> bool:
    return piece.corners < 3 and piece.radius == 0.0


def point_piece(point: Vec, radius: float) -> Piece:
    CORNERS.append(Corner(point, ZERO))
    return Piece(len(CORNERS) - 1, 1, radius, point, 0.0)


def line_piece(start: Vec, end: Vec, radius: float) -> Piece:
    if same(start, end):
        return point_piece(start, radius)
    CORNERS.append(Corner(start, ZERO))
    CORNERS.append(Corner(end, ZERO))
    return finish_piece(CORNERS, len(CORNERS) - 2, radius)


def box_piece(corners: list[Corner], box: Box) -> Piece:
    corners.append(Corner(Vec(box.left, box.top), Vec(0.0, -1.0)))
    corners.append(Corner(Vec(box.right, box.top), Vec(1.0, 0.0)))
    corners.append(Corner(Vec(box.right, box.bottom), Vec(0.0, 1.0)))
    corners.append(Corner(Vec(box.left, box.bottom), Vec(-1.0, 0.0)))
    half = Vec((box.right - box.left) / 2.0, (box.bottom - box.top) / 2.0)
    return Piece(len(corners) - 4, 4, 0.0, plus(Vec(box.left, box.top), half), min(half.x, half.y))


def finish_piece(corners: list[Corner], first: int, radius: float) -> Piece:
    """The piece whose points are those from `first` on. Works out their normals."""
    count, origin, total = len(corners) - first, corners[first].point, ZERO
    if count == 1:
        return Piece(first, 1, radius, origin, 0.0)
    normal = Vec(0.0, -1.0)
    for index in range(first, len(corners)):
        start, end = corners[index].point, corners[index + 1].point if index + 1 < len(corners) else origin
        if not same(start, end):
            normal = across(unit(minus(start, end)))
        corners[index] = Corner(start, normal)
        total = plus(total, minus(start, origin))
    centre, inner = plus(origin, divided(total, float(count))), inf
    for index in range(first, len(corners)):
        inner = min(inner, dot(corners[index].normal, minus(corners[index].point, centre)))
    return Piece(first, count, radius, centre, max(inner, 0.0) if count > 2 else 0.0)


def place_piece(source: list[Corner], piece: Piece, by: Placement) -> Piece:
    """Map a piece whose corners are in `source` into CORNERS. One with a radius needs a uniform scale."""
    first, area = len(CORNERS), determinant(by)
    if by.scale == 1.0 and area > 0.0:
        for index in range(piece.first, piece.first + piece.corners):
            corner = source[index]
            CORNERS.append(Corner(mapped(corner.point, by), mapped_vector(corner.normal, by)))
        return Piece(first, piece.corners, piece.radius, mapped(piece.centre, by), piece.inner)
    for step in range(piece.corners):
        # A mirror reverses the loop, so each edge then leaves what was its far end.
        index = step if area > 0.0 else piece.corners - 1 - step
        edge = index if area > 0.0 else before(piece, index)
        normal = source[piece.first + edge].normal
        if piece.corners > 1:
            along = unit(mapped_vector(across(normal), by))
            normal = across(opposite(along) if area > 0.0 else along)
        CORNERS.append(Corner(mapped(source[piece.first + index].point, by), normal))
    least_stretch = abs(area) / greatest_stretch(by)
    return Piece(
        first, piece.corners, piece.radius * by.scale, mapped(piece.centre, by), piece.inner * least_stretch
    )


def _posed_corner(corner: Corner, pose: Pose) -> Corner:
    """A vector's two parts are turned at once, in lanes."""
    x_axis, y_axis = lanes_of(pose.rotation), lanes_of(across(pose.rotation))
    point = x_axis * both_lanes(corner.point.x) + y_axis * both_lanes(corner.point.y)
    normal = x_axis * both_lanes(corner.normal.x) + y_axis * both_lanes(corner.normal.y)
    return Corner(vector_of(point + lanes_of(pose.position)), vector_of(normal))


def pose_piece(source: list[Corner], piece: Piece, pose: Pose, first: int) -> Piece:
    """As `place_piece`, for a pose. Its corners go at `first`, over any that are there."""
    if len(CORNERS) < first + piece.corners:
        resize(CORNERS, first + piece.corners, Corner(ZERO, ZERO))
    for corner in range(piece.corners):
        CORNERS[first + corner] = _posed_corner(source[piece.first + corner], pose)
    centre = plus(turned(piece.centre, pose.rotation), pose.position)
    return Piece(first, piece.corners, piece.radius, centre, piece.inner)


def moved_piece(piece: Piece, by: Vec) -> Piece:
    first = len(CORNERS)
    for corner in range(piece.corners):
        CORNERS.append(Corner(plus(point_of(piece, corner), by), normal_of(piece, corner)))
    return Piece(first, piece.corners, piece.radius, plus(piece.centre, by), piece.inner)


def bounds_in(corners: list[Corner], piece: Piece) -> Box:
    box = NOWHERE
    for index in range(piece.first, piece.first + piece.corners):
        box = around(box, box_at(corners[index].point))
    return grown(box, piece.radius)


def bounds_of(piece: Piece) -> Box:
    return bounds_in(CORNERS, piece)


def _highest_sample(piece: Piece, direction: Vec, stride: int) -> int:
    """Of the corners at a stride, the first that is farthest in a direction. It chooses with no branch."""
    top, best, corner = -inf, 0, 0
    while corner < piece.corners:
        height = dot(minus(point_of(piece, corner), piece.centre), direction)
        best, top, corner = corner if height > top else best, max(top, height), corner + stride
    return best


def support_corner(piece: Piece, direction: Vec, guess: int) -> int:
    """The support function: the corner that is farthest in a direction. `guess` is a nearby one, or -1."""
    if piece.corners <= FEW_CORNERS:
        return _highest_sample(piece, direction, 1)
    best = guess
    if guess < 0:
        best = _highest_sample(piece, direction, (piece.corners + FEW_CORNERS - 1) // FEW_CORNERS)
    # Climb by the edges' slopes, which far from the origin are more exact than the corners' heights.
    rising = cross(normal_of(piece, best), direction) > 0.0
    for _ in range(piece.corners):
        if rising and cross(normal_of(piece, best), direction) > 0.0:
            best = after(piece, best)
        elif not rising and cross(normal_of(piece, before(piece, best)), direction) < 0.0:
            best = before(piece, best)
        else:
            break
    return best


def reach_from(piece: Piece, origin: Vec, direction: Vec) -> float:
    """How far past `origin` the piece goes along a unit direction."""
    return dot(minus(point_of(piece, support_corner(piece, direction, -1)), origin), direction) + piece.radius


def projection_of(piece: Piece, axis: Vec) -> Interval:
    """The interval that a piece covers when it is projected on a unit axis."""
    return Interval(0.0 - reach_from(piece, ZERO, opposite(axis)), reach_from(piece, ZERO, axis))
