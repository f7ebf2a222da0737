"""What a body is, apart from where it is and how it moves."""

from typing import Any, NamedTuple

from pycollide._kernel.broad_phase.filters import CollisionFilter
from pycollide._kernel.composite.figures import Figure
from pycollide._kernel.composite.measure import Measures, measures_of
from pycollide._kernel.dialect import Int64, Public, exported
from pycollide._kernel.geometry.geometry import Geometry
from pycollide._kernel.geometry.pieces import CORNERS, point_of
from pycollide._kernel.math.affine import Placement, determinant, greatest_stretch
from pycollide._kernel.math.boxes import centre_of, half_of
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    distance_between,
    dot,
    is_zero,
    largest_part,
    length_of,
    minus,
    plus,
    turned,
    unit,
)

DYNAMIC = 0
KINEMATIC = 1
STATIC = 2


class Transform(NamedTuple):
    position: Vec
    angle: float


class State(NamedTuple):
    position: Vec
    angle: float
    velocity: Vec
    spin: float


class Traits:
    """Shared by bodies that are alike. It never changes once a body has it: a write makes another."""

    anchor: Vec  # the middle of its bounds, in its own frame
    half: Vec  # half the width and height of its bounds
    reach: float  # from the anchor to its farthest point
    is_convex: bool
    is_disc: bool
    is_steady: bool  # a disc about (0, 0), which no angle changes
    geometry: Geometry
    placement: Placement

    kind: Public[int]
    sensor: Public[bool]
    rotates: Public[bool]
    mass: Public[float]
    inertia: Public[float]  # 0 to take it from the shape
    restitution: Public[float]
    friction: Public[float]
    gravity_scale: Public[float]
    damping: Public[float]
    spin_damping: Public[float]
    surface_speed: Public[float]
    smoothing: Public[float]
    rolling_resistance: Public[float]
    has_own_centre: bool
    own_centre: Vec  # the centre of mass that it was given
    one_way: Vec  # the unit normal of its solid side, or zero

    is_measured: bool
    min_extent: float  # about the radius of the largest disc that fits in it
    thinnest: float  # the same for its thinnest piece
    centre: Vec  # what it turns about: its centre of mass if contacts turn it, or else (0, 0)
    spread: float  # the inertia of a unit mass about that

    pool_age: int  # which filling of the proxies' pool of corners holds its piece
    pooled_at: int  # where its corners start in that pool

    is_mask: Public[bool]
    figure: Figure
    collision_filter: CollisionFilter
    settings: Public[Any]  # as Python has them

    def __init__(
        self, figure: Figure, collision_filter: CollisionFilter, settings: Any, side_x: float, side_y: float
    ) -> None:
        self.figure, self.collision_filter, self.settings = figure, collision_filter, settings
        self.pool_age = self.pooled_at = 0
        self.geometry, self.placement = figure.geometry, figure.placement
        self.one_way = ZERO if side_x == 0.0 and side_y == 0.0 else unit(Vec(side_x, side_y))
        self.anchor, self.half = centre_of(figure.box), half_of(figure.box)
        self.reach, self.is_convex, self.is_disc = length_of(self.half), figure.geometry.is_convex, False
        self.is_measured, self.min_extent, self.centre, self.spread = False, 0.0, ZERO, 0.0
        self.has_own_centre, self.own_centre, self.thinnest = False, ZERO, 0.0
        if self.is_convex:
            piece = figure.only_piece()
            self.is_disc, self.reach, self.min_extent = piece.corners == 1, 0.0, piece.inner + piece.radius
            self.anchor = piece.centre if self.is_disc else self.anchor
            for corner in range(piece.corners):
                self.reach = max(
                    self.reach, distance_between(self.anchor, point_of(piece, corner)) + piece.radius
                )
            del CORNERS[piece.first :]
        self.is_steady = self.is_disc and is_zero(self.anchor)

    @exported
    def set_centre(self, x: float, y: float) -> None:
        self.has_own_centre, self.own_centre = True, Vec(x, y)
        self.is_steady = self.is_steady and is_zero(self.own_centre)

    def _centre_among(self, measures: Measures) -> Vec:
        return self.own_centre if self.has_own_centre else measures.centroid

    def _spread_among(self, measures: Measures) -> float:
        """The inertia of a unit mass about the centre of mass, by the parallel-axis theorem."""
        offset = minus(self._centre_among(measures), measures.centroid)
        return measures.spread + dot(offset, offset)

    @exported
    def mass_properties(self) -> Any:
        """The centre of mass in the shape's frame, and the inertia about it."""
        measures = measures_of(self.figure)
        centre = self._centre_among(measures)
        return (centre.x, centre.y), self.inertia if self.inertia > 0.0 else self.mass * self._spread_among(
            measures
        )

    def measure(self) -> None:
        """Compute the mass data and extents. That is slow for a large shape, so it waits until needed."""
        if self.is_measured:
            return
        if self.kind == DYNAMIC and (self.rotates or not self.is_convex):
            measures = measures_of(self.figure)
            self.centre, self.spread = (
                self._centre_among(measures) if self.rotates else ZERO,
                self._spread_among(measures),
            )
            if not self.is_convex and measures.area > 0.0:
                self.min_extent = measures.area / (4.0 * largest_part(self.half))
        if self.kind == DYNAMIC:
            pieces = self.geometry.tiling.pieces if self.geometry.is_grid() else self.geometry.pieces
            shrinking = abs(determinant(self.placement)) / greatest_stretch(self.placement)
            self.thinnest = self.min_extent
            for piece in pieces:
                self.thinnest = min(self.thinnest, (piece.inner + piece.radius) * shrinking)
        self.is_measured = True


def inverse_inertia_of(traits: Traits) -> float:
    """The inverse inertia, or 0 for a body that contacts do not turn or that has no size.

    The traits must have been measured.
    """
    inertia = traits.inertia if traits.inertia > 0.0 else traits.mass * traits.spread
    return 1.0 / inertia if traits.rotates and traits.kind == DYNAMIC and inertia > 1e-120 else 0.0


def point_velocity(traits: Traits, state: State, point: Vec) -> Vec:
    """The body's velocity at a point of the world. The traits must have been measured."""
    if traits.kind == STATIC:
        return ZERO
    centre = plus(state.position, turned(traits.centre, rotation_of(state.angle)))
    return ahead(state.velocity, across(minus(point, centre)), state.spin)


class Handle:
    """One body's identity. It outlives the body's row, and then owns its last state."""

    id: Public[Int64]
    row: Public[int]  # -1 once it is removed
    traits: Public[Traits]
    body: Public[Any]  # a weak reference to its Body, or None
    last: State
    was_enabled: bool
