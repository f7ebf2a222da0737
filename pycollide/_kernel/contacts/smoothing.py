"""A mask's normal, averaged over the sides of the pixels near a contact."""

from pycollide._kernel.contacts.colliders import Collider
from pycollide._kernel.geometry.geometry import EMPTY, Geometry, Window
from pycollide._kernel.geometry.grids import cells_near, place_in, read_cells
from pycollide._kernel.geometry.manifold import Manifold, ManifoldPoint
from pycollide._kernel.geometry.pieces import Piece
from pycollide._kernel.math.affine import (
    determinant,
    greatest_stretch,
    mapped_vector,
    pulled_back,
    unmapped_box,
)
from pycollide._kernel.math.boxes import box_at, centre_of, grown
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    dot,
    is_zero,
    length_of,
    minus,
    opposite,
    plus,
    unit,
)

_CODES = list[int]()


def smoothing_depth(collider: Collider) -> float:
    """How deep a body may cut through the corners of a smoothed mask's pixels."""
    return greatest_stretch(collider.placement) if collider.smoothing > 0.0 else 0.0


def smoothed_manifold(mask: Collider, manifold: Manifold, piece: Piece) -> Manifold:
    """For a contact from a piece to the mask."""
    normal = opposite(smoothed_normal(mask, manifold, opposite(manifold.normal)))
    if manifold.points > 1 or piece.radius == 0.0:
        return Manifold(normal, manifold.points, manifold.first, manifold.second)
    # A round surface meets the slope where it faces it. Left on the pixel, the contact would act as a chock.
    point = manifold.first
    place = ahead(point.point, minus(normal, manifold.normal), piece.radius + point.gap / 2.0)
    point = ManifoldPoint(place, point.gap, point.feature)
    return Manifold(normal, 1, point, point)


def smoothed_normal(collider: Collider, manifold: Manifold, outward: Vec) -> Vec:
    """`outward` is the normal out of the mask that one pixel gave."""
    mask, by, pixels = collider.geometry, collider.placement, collider.smoothing
    facing = unit(pulled_back(outward, by))
    total = _sides_near(mask, pixels, centre_of(unmapped_box(box_at(manifold.first.point), by)), facing)
    if manifold.points > 1:
        total = plus(
            total,
            _sides_near(mask, pixels, centre_of(unmapped_box(box_at(manifold.second.point), by)), facing),
        )
    along = mapped_vector(across(total), by)
    if is_zero(along):
        return outward
    normal = across(unit(opposite(along) if determinant(by) > 0.0 else along))
    return normal if dot(normal, outward) > -0.25 else outward


def _sides_near(mask: Geometry, radius: float, point: Vec, facing: Vec) -> Vec:
    """The sum of the normals of open sides, the nearer the weightier.

    The far side of a thin wall is left out.
    """
    total = ZERO
    near = cells_near(mask, grown(box_at(point), radius))
    window = Window(near.row - 1, near.column - 1, near.rows + 2, near.columns + 2)
    read_cells(mask, window, _CODES)
    for row in range(near.row, near.row + near.rows):
        for column in range(near.column, near.column + near.columns):
            if _CODES[place_in(window, row, column)] == EMPTY:
                continue
            dx, dy = 1, 0
            for _ in range(4):
                normal = Vec(float(dx), float(dy))
                if _CODES[place_in(window, row + dy, column + dx)] == EMPTY and dot(normal, facing) > -0.5:
                    middle = ahead(Vec(float(column) + 0.5, float(row) + 0.5), normal, 0.5)
                    total = ahead(total, normal, max(0.0, 1.0 - length_of(minus(middle, point)) / radius))
                dx, dy = -dy, dx
    return total
