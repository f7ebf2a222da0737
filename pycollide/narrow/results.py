"""The answers to questions about one pair."""

from typing import NamedTuple

from pycollide._vectors import Vec
from pycollide.shapes import Shape


class Collision(NamedTuple):
    """How two shapes that touch or overlap come apart."""

    depth: float
    """The length of `mtv`."""
    normal: Vec
    """A unit vector from a to b."""
    mtv: Vec
    """The shortest move of a that leaves it only touching b."""
    points: tuple[Vec, ...]
    """Where the shapes press on each other, halfway between their surfaces."""
    exact: bool
    """False if the search ran out of budget: `mtv` separates, but a shorter move may exist."""


class Distance(NamedTuple):
    """The gap between two shapes and its ends. On overlap, both ends are one point that lies in both."""

    distance: float
    point_a: Vec
    point_b: Vec


class RayHit(NamedTuple):
    """Where a ray first meets a shape. The normal points out of the shape."""

    distance: float
    point: Vec
    normal: Vec


class SweepHit(NamedTuple):
    """When (0 to 1) and where a moving shape first touches another. The normal points out of the other."""

    time: float
    point: Vec
    normal: Vec


class Axis(NamedTuple):
    """One direction of the separating-axis test."""

    direction: Vec
    projection_a: tuple[float, float]
    projection_b: tuple[float, float]
    overlap: float
    """How far a must move along this axis to clear b; if negative, the gap."""
    source: str
    """Whose edge it is the normal of, "a" or "b"; or "corner", for the line between the nearest corners."""


class Explanation(NamedTuple):
    """The separating-axis test on the two convex parts that are deepest in, or nearest to, each other."""

    axes: tuple[Axis, ...]
    part_a: Shape
    part_b: Shape
