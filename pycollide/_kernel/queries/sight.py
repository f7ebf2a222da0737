"""What can be seen from a point: rays past every corner, and more wherever the outline between them bends."""

from typing import Any, NamedTuple

from pycollide._kernel.bodies.query_filters import QueryFilter
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.composite.questions import pairs_of
from pycollide._kernel.dialect import exported, fmod
from pycollide._kernel.geometry.lookup import find_parts, region_in
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece, point_of
from pycollide._kernel.math.boxes import box_about, tolerance_in
from pycollide._kernel.math.sorting import Ranked, sort_ranked
from pycollide._kernel.math.trigonometry import PI, TAU, angle_of, arccosine, rotation_of
from pycollide._kernel.math.vectors import (
    Vec,
    ahead,
    cross,
    distance_between,
    dot,
    length_of,
    minus,
    opposite,
)
from pycollide._kernel.queries.places import rows_near
from pycollide._kernel.queries.rays import first_on_ray, stops_rays


class _Sighting(NamedTuple):
    angle: float  # from the start of the cone
    point: Vec
    normal: Vec
    row: int  # -1 at the limit of sight


# In radians: how far to each side of a corner the rays pass, and the widest step between two rays.
_PAST_A_CORNER = 1e-7
_WIDEST_STEP = TAU / 16.0
# As a share of the radius: how far a straight edge may stray from a round outline.
_SIGHT_ERROR = 1e-4
_CLEAR = 4096.0  # in tolerances: how far off a surface a ray starts again when the viewer is on it
_MOST_REFINEMENTS = 24


@exported
def visible_outline(
    table: BodyTable,
    query_filter: QueryFilter,
    x: float,
    y: float,
    radius: float,
    direction: float,
    angle: float,
) -> Any:
    table.refresh()
    CORNERS.clear()
    sight = _Sight()
    sight.table, sight.query_filter, sight.origin, sight.radius = table, query_filter, Vec(x, y), radius
    sight.start, sight.width = angle_of(rotation_of(direction)) - angle / 2.0, angle
    sight.points, sight.angles = list[Vec](), list[Ranked]()
    sight.look()
    return pairs_of(sight.points)


class _Sight:
    """Owns the angles at which the view may jump, and the outline so far."""

    table: BodyTable
    query_filter: QueryFilter
    origin: Vec
    radius: float
    start: float
    width: float
    angles: list[Ranked]
    points: list[Vec]

    def look(self) -> None:
        self._note_corners()
        steps = int(self.width / _WIDEST_STEP) + 1
        for step in range(steps + 1):
            self.angles.append(Ranked(self.width * float(step) / float(steps), 0))
        sort_ranked(self.angles)
        if self.width < TAU:
            self.points.append(self.origin)
        last = self._sighting(0.0)
        self._keep(last.point)
        for entry in self.angles:
            if entry.rank - last.angle > _PAST_A_CORNER / 4.0:
                sighting = self._sighting(entry.rank)
                self._refine(last, sighting, _MOST_REFINEMENTS)
                if entry.rank < TAU - _PAST_A_CORNER / 4.0:
                    self._keep(sighting.point)
                last = sighting

    def _note_corners(self) -> None:
        table, box, rows, parts = (
            self.table,
            box_about(self.origin, Vec(self.radius, self.radius)),
            list[int](),
            list[Part](),
        )
        rows_near(table, box, rows)
        for row in rows:
            if stops_rays(table, self.query_filter, row):
                parts.clear()
                find_parts(table.traits[row].geometry, table.placement_at(row), region_in(box), 0, parts)
                for part in parts:
                    self._note_piece(part.piece)
                CORNERS.clear()

    def _note_piece(self, piece: Piece) -> None:
        for corner in range(piece.corners):
            offset = minus(point_of(piece, corner), self.origin)
            distance, bearing = length_of(offset), angle_of(offset) - self.start
            if distance > piece.radius:
                aside = PI / 2.0 - arccosine(piece.radius / distance) if piece.radius > 0.0 else 0.0
                for side in range(4 if piece.radius > 0.0 else 2):
                    angle = (
                        bearing
                        + (aside if side & 2 else -aside)
                        + (_PAST_A_CORNER if side & 1 else -_PAST_A_CORNER)
                    )
                    self._note_angle(angle)
            # A long edge may cut the view with both its ends far outside, so look at its nearest point.
            along = minus(point_of(piece, (corner + 1) % piece.corners), point_of(piece, corner))
            if 0.0 < -dot(offset, along) < dot(along, along):
                self._note_angle(
                    angle_of(ahead(offset, along, -dot(offset, along) / dot(along, along))) - self.start
                )
            elif piece.radius > 0.0:
                self._note_angle(bearing)

    def _note_angle(self, angle: float) -> None:
        angle = fmod(angle + 2.0 * TAU, TAU)
        if angle < self.width:
            self.angles.append(Ranked(angle, 0))

    def _sighting(self, angle: float) -> _Sighting:
        direction = rotation_of(self.start + angle)
        found = first_on_ray(self.table, self.query_filter, self.origin, direction, self.radius, False)
        if found.hit.when == 0.0:  # from a surface, it can see what is on the open side
            start = ahead(self.origin, direction, _CLEAR * self.table.places[found.row].tolerance)
            beyond = first_on_ray(self.table, self.query_filter, start, direction, self.radius, False)
            found = found if beyond.hit.when == 0.0 else beyond
        if found.row < 0:
            return _Sighting(angle, ahead(self.origin, direction, self.radius), opposite(direction), -1)
        return _Sighting(angle, found.hit.point, found.hit.normal, found.row)

    def _refine(self, low: _Sighting, high: _Sighting, left: int) -> None:
        """Keep the points that the outline needs between two sightings."""
        chord, error = minus(high.point, low.point), _SIGHT_ERROR * self.radius
        rise_low, rise_high = dot(chord, low.normal), dot(chord, high.normal)
        if (
            left == 0
            or high.angle - low.angle < 3.0 * _PAST_A_CORNER
            or max(abs(rise_low), abs(rise_high)) <= 4.0 * error * self._bend(low, high)
        ):
            return
        # Two flat faces meet where their lines do. For a curve that is as good a place to look as any.
        angle, skew = (low.angle + high.angle) / 2.0, cross(low.normal, high.normal)
        if skew != 0.0 and left & 3 != 1:
            meeting = ahead(low.point, Vec(-low.normal.y, low.normal.x), rise_high / skew)
            wanted = fmod(angle_of(minus(meeting, self.origin)) - self.start + 2.0 * TAU, TAU)
            if low.angle + _PAST_A_CORNER < wanted < high.angle - _PAST_A_CORNER:
                angle = wanted
        middle = self._sighting(angle)
        self._refine(low, middle, left - 1)
        self._keep(middle.point)
        self._refine(middle, high, left - 1)

    def _bend(self, low: _Sighting, high: _Sighting) -> float:
        """The share of the allowed error that a chord may use: all on a gentle curve, little at a corner."""
        return 1.0 if low.row == high.row and dot(low.normal, high.normal) > 0.5 else 1e-3

    def _keep(self, point: Vec) -> None:
        """Append a point to the outline. If it is in line with the last two, it replaces the last."""
        points = self.points
        noise = 64.0 * tolerance_in(box_about(self.origin, Vec(self.radius, self.radius)))
        if len(points) > 1:
            arriving, leaving = minus(points[-1], points[-2]), minus(point, points[-1])
            if dot(arriving, leaving) >= 0.0 and abs(cross(arriving, leaving)) <= noise * distance_between(
                points[-2], point
            ):
                points.pop()
        points.append(point)
