"""The seam rule: a contact counts only on a surface that is open to the air.

It is decided from the neighbouring pieces, whichever shape or body they belong to. A stretch of an edge is
covered where a neighbour lies on it, and a corner where a neighbour touches it and reaches past it. A contact
that comes through a covered place is snapped to an open edge that the other piece touches, or dropped.
"""

from pycollide._kernel.dialect import inf
from pycollide._kernel.geometry.cast import cast_point
from pycollide._kernel.geometry.gap import FROM_CORNERS, FROM_EDGE_OF_A, Gap, gap_between, gap_to_point
from pycollide._kernel.geometry.manifold import (
    NO_MANIFOLD,
    Manifold,
    ManifoldPoint,
    clip_to_edge,
    manifold_of,
    narrowest,
    turned_round,
    whole_edge,
)
from pycollide._kernel.geometry.pieces import (
    CORNERS,
    Part,
    Piece,
    line_piece,
    normal_of,
    point_of,
    reach_from,
)
from pycollide._kernel.math.boxes import Interval, box_at, box_between, boxes_touch, grown
from pycollide._kernel.math.tolerances import SAME_PLACE
from pycollide._kernel.math.vectors import Vec, across, ahead, cross, dot, minus, opposite

# In slacks: how far above an edge the air is tested, which is clear of a neighbour that is flush with it.
_LIFT = 2.0
_SEAM_TIP = 8.0


class Patch:
    """Owns the pieces of a surface near some place, and for each of them the rank of its body.

    A piece is covered only by pieces of its own body, and by those whose rank is at least its own.
    """

    parts: list[Part]
    ranks: list[int]  # may be empty, if all are of one body
    slack: float  # how far from flush two pieces may be
    tolerance: float

    def __init__(self) -> None:
        self.parts, self.ranks, self.slack, self.tolerance = list[Part](), list[int](), 0.0, 0.0

    def start(self, slack: float, tolerance: float) -> None:
        self.parts.clear()
        self.ranks.clear()
        self.slack, self.tolerance = max(slack, SAME_PLACE * tolerance), tolerance

    def _may_cover(self, neighbour: int, own: int) -> bool:
        if self.parts[neighbour].owner == self.parts[own].owner:
            return neighbour != own
        return self.ranks[neighbour] >= self.ranks[own]

    def _holds(self, piece: Piece, point: Vec) -> bool:
        reach = piece.radius + self.slack
        return gap_to_point(piece, point, self.tolerance, reach).width <= reach

    def covers_point(self, own: int, point: Vec, outward: Vec) -> bool:
        """Whether a neighbour hides a point of a piece's surface from this direction."""
        near = grown(box_at(point), self.slack)
        for index in range(len(self.parts)):
            if boxes_touch(near, self.parts[index].bounds) and self._may_cover(index, own):
                piece = self.parts[index].piece
                if reach_from(piece, point, outward) > SAME_PLACE * self.tolerance and self._holds(
                    piece, point
                ):
                    return True
        return False

    def open_stretch(self, own: int, edge: int, stretch: Interval) -> Interval:
        """A stretch of an edge without its covered ends."""
        piece = self.parts[own].piece
        normal = normal_of(piece, edge)
        origin, along = (
            ahead(point_of(piece, edge), normal, piece.radius + _LIFT * self.slack),
            across(normal),
        )
        low, high, index, unchanged = stretch.low, stretch.high, 0, 0
        trims_left = 2 * len(self.parts) + 2  # rounding could otherwise trim by nothing for ever
        while unchanged < len(self.parts) and trims_left > 0:
            start, end = ahead(origin, along, low), ahead(origin, along, high)
            near, unchanged = grown(box_between(start, end), self.slack), unchanged + 1
            if boxes_touch(near, self.parts[index].bounds) and self._may_cover(index, own):
                neighbour = self.parts[index].piece
                at_start, at_end = self._holds(neighbour, start), self._holds(neighbour, end)
                if at_start and at_end:
                    return Interval(inf, -inf)
                if at_start or at_end:
                    # Look from the open end for where the neighbour begins, and stop short of it.
                    neighbour = neighbour._replace(radius=neighbour.radius + 1.5 * self.slack)
                    way = opposite(along) if at_start else along
                    free = min(
                        high - low,
                        cast_point(neighbour, end if at_start else start, way, inf, self.tolerance).travel,
                    )
                    if free < high - low:
                        trims_left -= 1
                        low, high, unchanged = (
                            high - free if at_start else low,
                            high if at_start else low + free,
                            1,
                        )
            index = index + 1 if index + 1 < len(self.parts) else 0
        return Interval(low, high)


def open_manifold(a: Patch, i: int, b: Patch, j: int, gap: Gap, margin: float) -> Manifold:
    """The contact of two parts, whose gap is known, as the seam rule leaves it. It may have no spots."""
    piece_a, piece_b = a.parts[i].piece, b.parts[j].piece
    manifold = manifold_of(piece_a, piece_b, gap, a.tolerance)
    if len(a.parts) == 1 and len(b.parts) == 1:
        return manifold
    if gap.source == FROM_CORNERS:
        if not (_is_hidden(b, j, manifold) or _is_hidden(a, i, turned_round(manifold))):
            return manifold
        manifold = NO_MANIFOLD
    elif gap.source == FROM_EDGE_OF_A:
        manifold = _on_open_edge(a, i, gap.edge, b, j)
    else:
        manifold = turned_round(_on_open_edge(b, j, gap.edge, a, i))
    if manifold.points > 0 and narrowest(manifold) <= margin:
        return manifold
    on_a, on_b = _snapped(a, i, b, j, margin), turned_round(_snapped(b, j, a, i, margin))
    return on_a if on_b.points == 0 or (on_a.points > 0 and narrowest(on_a) > narrowest(on_b)) else on_b


def _is_covered(b: Patch, j: int, spot: ManifoldPoint, normal: Vec) -> bool:
    return b.covers_point(j, ahead(spot.point, normal, spot.gap / 2.0), opposite(normal))


def _is_hidden(b: Patch, j: int, manifold: Manifold) -> bool:
    """Whether the deepest spot of a contact is covered on b's side. Two that are level must both be."""
    deepest = narrowest(manifold) + b.slack
    if manifold.first.gap <= deepest and not _is_covered(b, j, manifold.first, manifold.normal):
        return False
    return (
        manifold.points == 1
        or manifold.second.gap > deepest
        or _is_covered(b, j, manifold.second, manifold.normal)
    )


def _on_open_edge(a: Patch, i: int, edge: int, b: Patch, j: int) -> Manifold:
    """The contact with the open part of an edge of a, unless b's side of it is covered."""
    own, other = a.parts[i].piece, b.parts[j].piece
    manifold = clip_to_edge(own, edge, whole_edge(own, edge), other, a.tolerance)
    if manifold.points > 0 and len(a.parts) > 1:
        origin = point_of(own, edge)
        low = cross(manifold.normal, minus(manifold.first.point, origin))
        high = cross(manifold.normal, minus(manifold.second.point, origin))
        stretch = a.open_stretch(i, edge, Interval(low, high))
        if stretch.low > stretch.high or _is_tip_of_seam(a, i, edge, stretch):
            return NO_MANIFOLD
        if stretch.low > low or stretch.high < high:
            manifold = clip_to_edge(own, edge, stretch, other, a.tolerance)
    return (
        NO_MANIFOLD if manifold.points > 0 and len(b.parts) > 1 and _is_hidden(b, j, manifold) else manifold
    )


def _is_tip_of_seam(a: Patch, i: int, edge: int, stretch: Interval) -> bool:
    """Where a covered edge ends in a sharp corner, the air above its very end is beside the neighbour."""
    whole, tip = whole_edge(a.parts[i].piece, edge), _SEAM_TIP * a.slack
    is_at_start = stretch.high < whole.low + tip
    if whole.high - whole.low < 4.0 * tip or not (is_at_start or stretch.low > whole.high - tip):
        return False
    place = whole.low + tip if is_at_start else whole.high - tip
    return a.open_stretch(i, edge, Interval(place, place)).low > place


def _snapped(a: Patch, i: int, b: Patch, j: int, margin: float) -> Manifold:
    """The shallowest contact with an open edge of a that b's part stands in front of and touches."""
    own, other, best = a.parts[i].piece, b.parts[j].piece, NO_MANIFOLD
    if own.corners == 1 or len(a.parts) == 1:
        return best
    for edge in range(own.corners):
        origin, normal = point_of(own, edge), normal_of(own, edge)
        if dot(minus(other.centre, origin), normal) < 0.0:
            continue
        manifold = _on_open_edge(a, i, edge, b, j)
        if manifold.points == 0 or narrowest(manifold) > margin:
            continue
        if best.points == 0 or narrowest(manifold) > narrowest(best):
            mark = len(CORNERS)
            start = ahead(manifold.first.point, normal, -manifold.first.gap / 2.0)
            surface = line_piece(start, ahead(manifold.second.point, normal, -manifold.second.gap / 2.0), 0.0)
            if gap_between(surface, other, a.tolerance, margin + a.slack).width <= margin + a.slack:
                best = manifold
            del CORNERS[mark:]
    return best
