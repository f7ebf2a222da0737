"""Affine maps, and the poses of bodies."""

from typing import Any, NamedTuple

from pycollide._kernel.dialect import exported
from pycollide._kernel.math.boxes import Box, projection_of_box, shifted
from pycollide._kernel.math.tolerances import ROUNDING
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import ZERO, Vec, length_of, minus, opposite, plus, turned


class Placement(NamedTuple):
    """Takes (x, y) to x * x_axis + y * y_axis + shift."""

    x_axis: Vec
    y_axis: Vec
    shift: Vec
    scale: float  # the factor by which every length grows, or 0 if circles do not stay circles


class Pose(NamedTuple):
    position: Vec
    rotation: Vec


IN_PLACE = Placement(Vec(1.0, 0.0), Vec(0.0, 1.0), ZERO, 1.0)


def placement_of(x_axis: Vec, y_axis: Vec, shift: Vec) -> Placement:
    turns = x_axis.x == y_axis.y and x_axis.y == -y_axis.x
    mirrors = x_axis.x == -y_axis.y and x_axis.y == y_axis.x
    scale = length_of(x_axis) if turns or mirrors else 0.0
    return Placement(x_axis, y_axis, shift, 1.0 if abs(scale - 1.0) < ROUNDING else scale)


def mapped_vector(vector: Vec, by: Placement) -> Vec:
    return Vec(
        by.x_axis.x * vector.x + by.y_axis.x * vector.y, by.x_axis.y * vector.x + by.y_axis.y * vector.y
    )


def mapped(point: Vec, by: Placement) -> Vec:
    return plus(mapped_vector(point, by), by.shift)


def pulled_back(axis: Vec, by: Placement) -> Vec:
    """The transposed map of an axis: a point projects on the result as its image does on `axis`.

    The placement's shift is left out.
    """
    return Vec(by.x_axis.x * axis.x + by.x_axis.y * axis.y, by.y_axis.x * axis.x + by.y_axis.y * axis.y)


def mapped_box(box: Box, by: Placement) -> Box:
    sideways = projection_of_box(box, Vec(by.x_axis.x, by.y_axis.x))
    upright = projection_of_box(box, Vec(by.x_axis.y, by.y_axis.y))
    return shifted(Box(sideways.low, upright.low, sideways.high, upright.high), by.shift)


def unmapped_box(box: Box, by: Placement) -> Box:
    """The bounds of all that the placement takes into the box."""
    area = determinant(by)
    x_axis, y_axis = (
        Vec(by.y_axis.y / area, -by.x_axis.y / area),
        Vec(-by.y_axis.x / area, by.x_axis.x / area),
    )
    return mapped_box(shifted(box, opposite(by.shift)), Placement(x_axis, y_axis, ZERO, 0.0))


def determinant(by: Placement) -> float:
    return by.x_axis.x * by.y_axis.y - by.x_axis.y * by.y_axis.x


def greatest_stretch(by: Placement) -> float:
    """No length grows by more than this factor."""
    return by.scale if by.scale > 0.0 else length_of(Vec(length_of(by.x_axis), length_of(by.y_axis)))


def posed(by: Placement, pose: Pose) -> Placement:
    """The placement that applies `by` first, and then the pose."""
    return Placement(
        turned(by.x_axis, pose.rotation),
        turned(by.y_axis, pose.rotation),
        plus(turned(by.shift, pose.rotation), pose.position),
        by.scale,
    )


def swing(pivot: Vec, motion: Vec, turn: float) -> Pose:
    """The pose that turns by `turn` about a pivot, and then moves by `motion`."""
    rotation = rotation_of(turn)
    return Pose(plus(minus(pivot, turned(pivot, rotation)), motion), rotation)


@exported
def cosine_and_sine(angle: float) -> Any:
    rotation = rotation_of(angle)
    return rotation.x, rotation.y


@exported
def uniform_scale(a: float, b: float, c: float, d: float) -> float:
    """The factor by which a map grows every length, or 0 if circles do not stay circles."""
    return placement_of(Vec(a, b), Vec(c, d), ZERO).scale
