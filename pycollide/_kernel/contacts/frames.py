"""The contacts of one moment, with what is needed to say more about them after the world has moved on."""

from typing import Any, NamedTuple

from pycollide._kernel.bodies.lineups import NO_LINEUP, PAGE_ROWS, Lineup
from pycollide._kernel.bodies.memory import IdPair
from pycollide._kernel.bodies.traits import Handle, Traits, Transform
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B
from pycollide._kernel.composite.nearest import nearest_pieces
from pycollide._kernel.composite.push_out import way_out
from pycollide._kernel.composite.touches import contact_points
from pycollide._kernel.contacts.manifolds import CompositeManifolds, Margins
from pycollide._kernel.contacts.smoothing import smoothed_normal
from pycollide._kernel.dialect import cold, inf, reserve
from pycollide._kernel.geometry.gap import Stretch, facing_stretch, gap_between
from pycollide._kernel.geometry.manifold import Manifold, ManifoldPoint, narrowest
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.geometry.seams import PieceContact
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import around, tolerance_in
from pycollide._kernel.math.tolerances import SAME_PLACE
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import ZERO, Vec, ahead, dot, opposite

# Where a row's depth and normal come from.
MEASURED = 0  # two convex shapes, or the contact in which a step's pair met
TO_MEASURE = 1  # the way out of the whole shapes, which is worked out when it is first read
_WAY_OUT = 2
INEXACT = 3


class Row(NamedTuple):
    a: int  # among the frame's bodies
    b: int
    depth: float
    normal: Vec
    time: float
    impulse: float
    speed: float
    source: int


class Seat(NamedTuple):
    """One of a frame's bodies, as it was posed."""

    row: int  # in the frame's lineup, or else the complement of its place in the frame's own handles
    transform: Transform


# Most frames have every body in their lineup, and share these.
_NO_HANDLES = list[Handle]()
_NO_TRAITS = list[Traits]()
_ROW_MANIFOLDS = CompositeManifolds(False)


class Frame:
    """Owns rows sorted by their ids, and each of their bodies as it was."""

    id_pairs: list[IdPair]
    rows: list[Row]
    lineup: Lineup
    seats: list[Seat]
    handles: list[Handle]
    traits: list[Traits]
    began: list[bool]  # empty if events were not counted
    ended: list[int]  # rows of the frame before
    broken: Any  # a list of the handles of joints, or None

    def __init__(self) -> None:
        self.id_pairs, self.rows, self.began, self.ended = (
            list[IdPair](),
            list[Row](),
            list[bool](),
            list[int](),
        )
        self.handles, self.traits = _NO_HANDLES, _NO_TRAITS
        self.lineup, self.seats, self.broken = NO_LINEUP, list[Seat](), None

    def make_room(self, rows: int, bodies: int) -> None:
        """For a little more than the previous frame had, so that the lists need not be moved as they grow."""
        reserve(self.id_pairs, rows + rows // 8)
        reserve(self.rows, rows + rows // 8)
        reserve(self.seats, bodies + bodies // 8)

    def seat_body(self, row: int, transform: Transform) -> int:
        """Record the pose of a body that is in the frame's lineup, and return its seat."""
        self.seats.append(Seat(row, transform))
        return len(self.seats) - 1

    def handle_at(self, body: int) -> Handle:
        seat = self.seats[body].row
        return (
            self.handles[~seat]
            if seat < 0
            else self.lineup.pages[seat // PAGE_ROWS].handles[seat % PAGE_ROWS]
        )

    def traits_at(self, body: int) -> Traits:
        seat = self.seats[body].row
        return (
            self.traits[~seat] if seat < 0 else self.lineup.pages[seat // PAGE_ROWS].traits[seat % PAGE_ROWS]
        )

    def add_body(self, handle: Handle, traits: Traits, transform: Transform) -> int:
        if self.handles is _NO_HANDLES:
            self.handles, self.traits = list[Handle](), list[Traits]()
        self.handles.append(handle)
        self.traits.append(traits)
        return self.seat_body(-len(self.handles), transform)

    def copy_row(self, source: "Frame", index: int) -> None:
        row = source.rows[index]
        a = self.add_body(source.handle_at(row.a), source.traits_at(row.a), source.seats[row.a].transform)
        b = self.add_body(source.handle_at(row.b), source.traits_at(row.b), source.seats[row.b].transform)
        row = row._replace(a=a, b=b)
        self.id_pairs.append(source.id_pairs[index])
        self.rows.append(row)

    def _pose(self, body: int) -> Pose:
        return Pose(self.seats[body].transform.position, rotation_of(self.seats[body].transform.angle))

    def _stage(self, row: Row) -> float:
        """Pose the row's bodies, and return their tolerance."""
        CORNERS.clear()
        manifolds = _ROW_MANIFOLDS
        manifolds.begin(0, self.traits_at(row.a), self._pose(row.a), 0.0)
        manifolds.add(1, self.traits_at(row.b), self._pose(row.b), 0.0)
        a, b = manifolds.own, manifolds.others[0]
        a.one_way = b.one_way = ZERO  # a row tells what touches, whether or not it blocks
        COMPOSITE_A.become(a.geometry, a.placement, a.bounds)
        COMPOSITE_B.become(b.geometry, b.placement, b.bounds)
        return tolerance_in(around(a.bounds, b.bounds))

    def measured(self, index: int) -> Row:
        if self.rows[index].source == TO_MEASURE:
            self._measure(index)
        return self.rows[index]

    @cold
    def _measure(self, index: int) -> list[Vec]:
        """Find the way out of the whole shapes. Returns its contact points, which the row does not keep."""
        tolerance, points = self._stage(self.rows[index]), list[Vec]()
        found = way_out(COMPOSITE_A, COMPOSITE_B, tolerance, points)
        if found.depth >= 0.0:
            point = ManifoldPoint(
                ahead(points[0], found.move, 0.5) if len(points) > 0 else ZERO, -found.depth, -1
            )
            manifold, normal = Manifold(found.normal, 1, point, point), found.normal
            if _ROW_MANIFOLDS.others[0].smoothing > 0.0:
                normal = opposite(smoothed_normal(_ROW_MANIFOLDS.others[0], manifold, opposite(normal)))
            elif _ROW_MANIFOLDS.own.smoothing > 0.0:
                normal = smoothed_normal(_ROW_MANIFOLDS.own, manifold, normal)
            self.rows[index] = self.rows[index]._replace(depth=found.depth, normal=normal)
        self.rows[index] = self.rows[index]._replace(source=_WAY_OUT if found.is_exact else INEXACT)
        return points

    def points_of(self, index: int) -> list[Vec]:
        """The contact points that go with the row's depth and normal."""
        is_new, places = self.rows[index].source == TO_MEASURE, list[Stretch]()
        points = self._measure(index) if is_new else list[Vec]()
        row = self.rows[index]
        tolerance = self._stage(row)
        if not is_new and (row.source != MEASURED or (COMPOSITE_A.is_convex() and COMPOSITE_B.is_convex())):
            way_out(COMPOSITE_A, COMPOSITE_B, tolerance, points)
        if len(points) == 0:
            # A step reports pairs that pressed on each other, which may since have parted by a hair.
            nearest, hair = nearest_pieces(COMPOSITE_A, COMPOSITE_B, inf, tolerance), SAME_PLACE * tolerance
            if nearest.gap < inf:
                contacts = _ROW_MANIFOLDS.find(Margins(max(nearest.gap, 0.0) + hair, 0.0, inf, tolerance))
                _add_deepest_places(contacts, row.normal, hair, places)
            if nearest.gap < inf and len(places) == 0:
                normal = gap_between(nearest.a, nearest.b, tolerance, inf).normal
                places.append(facing_stretch(nearest.a, nearest.b, normal, tolerance))
            points = contact_points(places, tolerance)
        return points


def _add_deepest_places(
    contacts: list[PieceContact], normal: Vec, level: float, places: list[Stretch]
) -> None:
    """The deepest points among the contacts that have this normal, or the nearest to it."""
    alike, deepest = -inf, inf
    for contact in contacts:
        if contact.manifold.points > 0:
            alike = max(alike, dot(contact.manifold.normal, normal) - 1e-12)
    for contact in contacts:
        if contact.manifold.points > 0 and dot(contact.manifold.normal, normal) >= alike:
            deepest = min(deepest, narrowest(contact.manifold) + level)
    for contact in contacts:
        manifold, first, second = contact.manifold, contact.manifold.first, contact.manifold.second
        if manifold.points > 0 and dot(manifold.normal, normal) >= alike and narrowest(manifold) <= deepest:
            start = first.point if first.gap <= deepest else second.point
            places.append(Stretch(start, second.point if second.gap <= deepest else first.point))
