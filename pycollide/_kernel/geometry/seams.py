"""The seam rule: a contact through an inner edge gives way to the real surface beside it.

Any axis that parts two convex pieces makes a true constraint, so the rule only chooses among a pair's own
axes. A contact comes through a seam when a neighbouring piece, of whichever shape or body, hides its deepest
points. It is then measured along an open face of the hidden piece, or dropped if the pair lies beside that
face or behind an open contact. Either is allowed only along an axis on which the pair overlaps no more than
an open contact does. So no depth is invented. A contact that nothing covers stays as it is, unless it is of a
sharp tip that has slipped just past a concave corner.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import inf
from pycollide._kernel.geometry.gap import gap_to_point
from pycollide._kernel.geometry.manifold import (
    NO_MANIFOLD,
    Manifold,
    ManifoldPoint,
    clip_to_edge,
    narrowest,
    turned_round,
    whole_edge,
)
from pycollide._kernel.geometry.pieces import (
    Part,
    Piece,
    after,
    is_thin,
    normal_of,
    point_of,
    reach_from,
    support_corner,
)
from pycollide._kernel.math.box_tree import BoxTree
from pycollide._kernel.math.boxes import Box, box_at, boxes_touch, grown
from pycollide._kernel.math.tolerances import SAME_PLACE
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    clamped,
    cross,
    dot,
    is_zero,
    minus,
    opposite,
    same,
)


class PieceContact(NamedTuple):
    manifold: Manifold  # from the body to the other; it has no points if the pair does not block
    own: int  # the indices of the two pieces, each in its own side's patch
    other: int
    gap: float  # between the two pieces, whatever becomes of the manifold
    is_on_corner: bool  # its normal is that of no face
    is_glancing: bool
    is_hidden: bool  # it comes through a seam, and nothing covers it


class _Face(NamedTuple):
    separation: float
    edge: int  # -1 if there is none


class _FaceContact(NamedTuple):
    is_open: bool
    manifold: Manifold


_NO_FACE_CONTACT = _FaceContact(False, NO_MANIFOLD)


# In multiples of a patch's slack: how far above a face a point is tested to see whether the face is open.
# That clears a neighbour which is flush with it.
_LIFT = 2.0
# In the same: how far past the end of a face a tip is still held by it, and how deep under it if nothing else
# holds the tip. A sweep lets one sink about half as far.
_NEAR_CORNER = 8.0
_DEEP_IN_CORNER = 24.0
_FEW_PARTS = 12
_MOST_PLANES = 16
_MOST_FACES = 4


class Patch:
    """Owns the pieces of a surface near some place."""

    parts: list[Part]
    slack: float  # how far from flush two pieces may be
    tolerance: float
    _tree: BoxTree
    _boxes: list[Box]
    _near: list[int]

    def __init__(self) -> None:
        self.parts, self._tree, self._boxes, self._near = list[Part](), BoxTree(), list[Box](), list[int]()

    def index(self, slack: float, tolerance: float) -> None:
        """Set the margins and build the tree of the parts. Call it once `parts` is filled."""
        self.slack, self.tolerance = max(slack, SAME_PLACE * tolerance), tolerance
        if len(self.parts) > _FEW_PARTS:
            self._boxes.clear()
            for part in self.parts:
                self._boxes.append(part.bounds)
            self._tree.rebuild(self._boxes)

    def parts_touching(self, box: Box) -> list[int]:
        """The indices of the parts whose bounds touch a box. The next call reuses the list."""
        self._near.clear()
        if len(self.parts) > _FEW_PARTS:
            self._tree.touching(box, self._near)
        else:
            for index in range(len(self.parts)):
                if boxes_touch(box, self.parts[index].bounds):
                    self._near.append(index)
        return self._near

    def hides(self, own: int, point: Vec, outward: Vec) -> bool:
        """Whether a part other than `own` covers a point and, given `outward`, sticks out past it."""
        if len(self.parts) < 2:
            return False
        for index in self.parts_touching(grown(box_at(point), self.slack)):
            piece = self.parts[index].piece
            if index != own and (
                is_zero(outward) or reach_from(piece, point, outward) > SAME_PLACE * self.tolerance
            ):
                reach = piece.radius + self.slack
                if gap_to_point(piece, point, self.tolerance, reach).width <= reach:
                    return True
        return False

    def is_open_at(self, own: int, point: Vec, outward: Vec) -> bool:
        """Whether there is air just above a point of a face."""
        return not self.hides(own, ahead(point, outward, _LIFT * self.slack), ZERO)


_PLANES = list[Vec]()


def apply_seam_rule(own: Patch, others: Patch, contacts: list[PieceContact], skin: float) -> None:
    """Rewrite in place the contacts that come through seams.

    `skin` is the thickness that was given to thin pieces, which is no real overlap.
    """
    if len(own.parts) + len(others.parts) < 3:
        return
    deepest = 0.0
    _PLANES.clear()
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.manifold.points == 0:
            continue
        if _is_hidden(others, contact.other, contact.manifold) or _is_hidden(
            own, contact.own, turned_round(contact.manifold)
        ):
            contacts[index] = contacts[index]._replace(is_hidden=True)
        else:
            deepest = min(deepest, contact.gap)
            _add_plane(contact.manifold.normal)
    least, left = deepest - own.slack - skin, 0
    for index in range(len(contacts)):
        if contacts[index].is_hidden:
            contacts[index] = _uncovered(own, others, contacts[index], least)
            left += int(contacts[index].is_hidden)
    if left > 0:
        _cover_by_replacements(own, others, contacts, least)


def _cover_by_replacements(own: Patch, others: Patch, contacts: list[PieceContact], least: float) -> None:
    """Where seams of both sides meet, every contact is hidden, and only a replacement can cover the rest."""
    for contact in contacts:
        if contact.manifold.points > 0 and not contact.is_hidden:
            _add_plane(contact.manifold.normal)
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.is_hidden:
            a, b = own.parts[contact.own].piece, others.parts[contact.other].piece
            found = _FaceContact(_is_behind_plane(a, b, least), NO_MANIFOLD)
            if not found.is_open and b.radius == 0.0:
                found = _in_corner(own, contact.own, b, least - _DEEP_IN_CORNER * own.slack)
            if not found.is_open and a.radius == 0.0:
                found = _in_corner(others, contact.other, a, least - _DEEP_IN_CORNER * own.slack)
                found = found._replace(manifold=turned_round(found.manifold))
            if found.is_open:
                contacts[index] = _replaced(contact, found.manifold)


def _replaced(contact: PieceContact, manifold: Manifold) -> PieceContact:
    return PieceContact(manifold, contact.own, contact.other, contact.gap, False, False, False)


def _is_behind_plane(a: Piece, b: Piece, least: float) -> bool:
    for plane in _PLANES:  # noqa: SIM110 (the kernel has no generators)
        if _separation(a, b, plane) >= least:
            return True
    return False


def _add_plane(normal: Vec) -> None:
    for plane in _PLANES:
        if same(plane, normal):
            return
    if len(_PLANES) < _MOST_PLANES:
        _PLANES.append(normal)


def _surface_under(point: ManifoldPoint, normal: Vec) -> Vec:
    """A manifold point, moved from halfway to the surface of the piece that the normal points into."""
    return ahead(point.point, normal, point.gap / 2.0)


def _is_hidden(patch: Patch, part: int, manifold: Manifold) -> bool:
    """Whether a neighbour covers the manifold's deepest point on its second piece; of two as deep, both."""
    level, normal = narrowest(manifold) + SAME_PLACE * patch.tolerance, manifold.normal
    for side in range(manifold.points):
        point = manifold.second if side else manifold.first
        if point.gap <= level and not patch.hides(part, _surface_under(point, normal), opposite(normal)):
            return False
    return True


def _separation(a: Piece, b: Piece, normal: Vec) -> float:
    return 0.0 - reach_from(b, a.centre, opposite(normal)) - reach_from(a, a.centre, normal)


def _uncovered(own: Patch, others: Patch, contact: PieceContact, least: float) -> PieceContact:
    """A hidden contact measured on an open face instead, or with no points, or else unchanged.

    Only an axis whose separation is at least `least` may take the place of its own.
    """
    found = _NO_FACE_CONTACT
    if _is_hidden(others, contact.other, contact.manifold):
        found = _on_open_face(others, contact.other, own, contact.own, least)
        found = found._replace(manifold=turned_round(found.manifold))
    if not found.is_open and _is_hidden(own, contact.own, turned_round(contact.manifold)):
        found = _on_open_face(own, contact.own, others, contact.other, least)
    a, b = own.parts[contact.own].piece, others.parts[contact.other].piece
    if found.manifold.points == 0 and is_thin(b):
        cornered = _in_corner(own, contact.own, b, least)
        found = cornered if cornered.is_open else found
    return _replaced(contact, found.manifold) if found.is_open or _is_behind_plane(a, b, least) else contact


def _on_open_face(patch: Patch, part: int, facing: Patch, other: int, least: float) -> _FaceContact:
    """The contact of the facing part with the open face of `part` that separates the two most."""
    a, b, face = patch.parts[part].piece, facing.parts[other].piece, _Face(inf, -1)
    for _ in range(_MOST_FACES):
        face = _next_face(a, b, face, least)
        if face.edge < 0:
            break
        manifold = clip_to_edge(a, face.edge, whole_edge(a, face.edge), b, patch.tolerance)
        if _is_open_face(patch, part, face.edge, facing, other, manifold):
            return _FaceContact(True, manifold)
    return _NO_FACE_CONTACT


def _in_corner(patch: Patch, part: int, sharp: Piece, least: float) -> _FaceContact:
    """The contact of a point, a line's end or a spike that rests in a concave corner of the patch.

    It lies just past both faces, where neither has air above it. Their lines must hold it, or it would slide
    in along the seam.
    """
    piece, face, near = patch.parts[part].piece, _Face(inf, -1), _NEAR_CORNER * patch.slack
    for _ in range(_MOST_FACES):
        face = _next_face(piece, sharp, face, least)
        if face.edge < 0:
            break
        normal, origin = normal_of(piece, face.edge), point_of(piece, face.edge)
        corner, length = support_corner(sharp, opposite(normal), -1), whole_edge(piece, face.edge).high
        tip = point_of(sharp, corner)
        place = cross(normal, minus(tip, origin))
        beyond = near - face.separation
        if -beyond <= place <= length + beyond and patch.hides(part, tip, ZERO):
            inset = min(near, length / 2.0)  # even a seam has air above its end at a convex corner
            for side in range(2):
                along = clamped(place + (2.0 * near if side else -2.0 * near), inset, length - inset)
                probe = ahead(ahead(origin, across(normal), along), normal, piece.radius)
                if patch.is_open_at(part, probe, normal):
                    lone = ManifoldPoint(
                        ahead(tip, normal, -face.separation / 2.0), face.separation, 2 * corner + 1
                    )
                    return _FaceContact(True, Manifold(normal, 1, lone, lone))
    return _NO_FACE_CONTACT


def _comes_after(face: _Face, other: _Face) -> bool:
    return face.separation < other.separation or (
        face.separation == other.separation and face.edge > other.edge
    )


def _next_face(a: Piece, b: Piece, previous: _Face, least: float) -> _Face:
    """The face of a that follows `previous` in order of falling separation from b, down to `least`."""
    best, corner = _Face(-inf, -1), -1
    for edge in range(a.corners if a.corners > 1 else 0):
        normal, origin = normal_of(a, edge), point_of(a, edge)
        if dot(normal, minus(b.centre, origin)) - a.radius - b.radius - b.inner >= least:
            corner = support_corner(b, opposite(normal), corner)
            face = _Face(dot(normal, minus(point_of(b, corner), origin)) - a.radius - b.radius, edge)
            if face.separation >= least and _comes_after(face, previous) and _comes_after(best, face):
                best = face
    return best


def _is_open_face(patch: Patch, part: int, edge: int, facing: Patch, other: int, manifold: Manifold) -> bool:
    """Whether an edge is a real surface where a piece of the facing patch meets it.

    A manifold with no points means that the piece is beside the edge, whose nearer end is then tested.
    """
    piece = patch.parts[part].piece
    normal = normal_of(piece, edge)
    if manifold.points == 0:
        is_past_start = cross(normal, minus(facing.parts[other].piece.centre, point_of(piece, edge))) > 0.0
        end = point_of(piece, after(piece, edge) if is_past_start else edge)
        return patch.is_open_at(part, ahead(end, normal, piece.radius), normal)
    level = narrowest(manifold) + patch.slack
    for side in range(manifold.points):
        point = manifold.second if side else manifold.first
        if point.gap <= level and patch.is_open_at(part, _surface_under(point, opposite(normal)), normal):
            return not _is_hidden(facing, other, manifold)
    return False
