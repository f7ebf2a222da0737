"""The manifolds between the pieces of one body and those of some others, taken as one surface."""

from typing import NamedTuple

from pycollide._kernel.bodies.traits import Traits
from pycollide._kernel.composite.figures import COMPOSITE_A, COMPOSITE_B
from pycollide._kernel.composite.push_out import WayOut, way_out
from pycollide._kernel.contacts.colliders import Collider
from pycollide._kernel.contacts.one_way import passes_one_way
from pycollide._kernel.contacts.smoothing import smoothed_manifold
from pycollide._kernel.geometry.gap import FROM_CORNERS, Gap, gap_between
from pycollide._kernel.geometry.lookup import region_in, region_near
from pycollide._kernel.geometry.manifold import (
    NO_MANIFOLD,
    Manifold,
    flattened,
    manifold_of,
    narrowest,
    turned_round,
)
from pycollide._kernel.geometry.pieces import CORNERS, Piece
from pycollide._kernel.geometry.seams import Patch, PieceContact, apply_seam_rule
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import NOWHERE, around, grown
from pycollide._kernel.math.tolerances import SAME_PLACE
from pycollide._kernel.math.tuning import MOST_PIECE_PAIRS
from pycollide._kernel.math.vectors import Vec, is_zero


class Margins(NamedTuple):
    """Lengths that say which contacts are wanted."""

    speculative: float  # the widest gap
    seam_slack: float
    one_way: float  # how deep in a one-way body a piece may be and still stand on it
    tolerance: float


def is_glancing(a: Piece, b: Piece, gap: Gap, manifold: Manifold) -> bool:
    """Whether two sharp corners face each other. The normal then says nothing of how they will meet."""
    if gap.source == FROM_CORNERS:
        return gap.width >= a.radius + b.radius
    return manifold.points == 1 and min(a.corners, b.corners) > 2


class CompositeManifolds:
    """Owns one body and its neighbours as they are posed, and their pieces that are near each other."""

    own: Collider
    others: list[Collider]  # those past `count` are spare
    count: int
    flattens: bool  # whether a gentle curve under an edge counts as flat, as the solver wants
    own_patch: Patch
    other_patch: Patch
    _contacts: list[PieceContact]

    def __init__(self, flattens: bool) -> None:
        self.flattens = flattens
        self.own, self.others, self.count = Collider(), list[Collider](), 0
        self.own_patch, self.other_patch, self._contacts = Patch(), Patch(), list[PieceContact]()

    def begin(self, row: int, traits: Traits, pose: Pose, skin: float) -> None:
        self.own.become(row, traits, pose, skin)
        self.count = 0

    def another(self) -> Collider:
        if self.count == len(self.others):
            self.others.append(Collider())
        self.count += 1
        return self.others[self.count - 1]

    def add(self, row: int, traits: Traits, pose: Pose, skin: float) -> None:
        self.another().become(row, traits, pose, skin)

    def other_of(self, contact: PieceContact) -> Collider:
        return self.others[self.other_patch.parts[contact.other].owner]

    def find(self, margins: Margins) -> list[PieceContact]:
        """One entry for each pair of pieces within the margin, in the order of the others.

        The list lasts until the next call.
        """
        mark, contacts = len(CORNERS), self._contacts
        contacts.clear()
        skin = self._find_parts(margins)
        for other in range(len(self.other_patch.parts)):
            box = grown(self.other_patch.parts[other].bounds, margins.speculative + margins.tolerance)
            for own in self.own_patch.parts_touching(box):
                self._try_pair(own, other, margins)
            if len(contacts) > MOST_PIECE_PAIRS:
                raise ValueError(
                    "more than 20,000 pieces of two bodies touch each other, which is the limit: "
                    'make ground and scenery kind="static", or put them in groups that do not collide'
                )
        apply_seam_rule(self.own_patch, self.other_patch, contacts, skin)
        for index in range(len(contacts)):
            manifold = self._unless_one_way(contacts[index], margins)
            if self.flattens:
                a, b = (
                    self.own_patch.parts[contacts[index].own],
                    self.other_patch.parts[contacts[index].other],
                )
                manifold = flattened(a.piece, b.piece, manifold)
            contacts[index] = contacts[index]._replace(manifold=manifold)
        del CORNERS[mark:]
        return contacts

    def _find_parts(self, margins: Margins) -> float:
        """Also takes in the pieces that could hide a contact. Returns the skins of the two sides together."""
        own, others, bounds, skin = self.own_patch.parts, self.other_patch.parts, NOWHERE, 0.0
        own.clear()
        others.clear()
        for index in range(self.count):
            bounds, skin = around(bounds, self.others[index].bounds), max(skin, self.others[index].skin)
        skin += self.own.skin
        reach = (
            max(margins.speculative, 0.0)
            + skin
            + 4.0 * max(margins.seam_slack, SAME_PLACE * margins.tolerance)
        )
        if self.count > 0:
            self.own.find(region_in(grown(bounds, reach)), 0, own)
        bounds = NOWHERE
        for part in own:
            bounds = around(bounds, part.bounds)
        if len(own) > 0:
            region = region_near(own[0].piece, reach) if len(own) == 1 else region_in(grown(bounds, reach))
            for index in range(self.count):
                self.others[index].find(region, index, others)
        self.own_patch.index(margins.seam_slack, margins.tolerance)
        self.other_patch.index(margins.seam_slack, margins.tolerance)
        return skin

    def _try_pair(self, own: int, other: int, margins: Margins) -> None:
        a, b = self.own_patch.parts[own].piece, self.other_patch.parts[other].piece
        gap = gap_between(a, b, margins.tolerance, margins.speculative)
        if gap.width <= margins.speculative:
            manifold = manifold_of(a, b, gap, margins.tolerance)
            collider = self.others[self.other_patch.parts[other].owner]
            # A piece that is deep in a one-way body is passing through it, and so must cover no other
            # contact.
            is_passing = gap.width < -margins.one_way and not (
                is_zero(self.own.one_way) and is_zero(collider.one_way)
            )
            self._contacts.append(
                PieceContact(
                    NO_MANIFOLD if is_passing else manifold,
                    own,
                    other,
                    gap.width,
                    gap.source == FROM_CORNERS,
                    is_glancing(a, b, gap, manifold),
                    False,
                )
            )

    def _unless_one_way(self, contact: PieceContact, margins: Margins) -> Manifold:
        manifold, own, other = contact.manifold, self.own.one_way, self.other_of(contact).one_way
        if is_zero(own) and is_zero(other):
            return manifold
        # A corner inside a one-way body is met only by what is already passing through that.
        is_inside = contact.is_hidden and contact.is_on_corner
        passes = is_inside or passes_one_way(
            own, other, manifold.normal, narrowest(manifold), margins.one_way
        )
        return NO_MANIFOLD if passes else manifold

    def skin_in(self, contact: PieceContact) -> float:
        """At most this much of a contact's overlap is skin."""
        a, b = self.own_patch.parts[contact.own].piece, self.other_patch.parts[contact.other].piece
        skin_a, skin_b = self.own.skin - a.inner, self.other_of(contact).skin - b.inner
        return (skin_a if a.radius <= skin_a else 0.0) + (skin_b if b.radius <= skin_b else 0.0)

    def smoothed(self, contact: PieceContact) -> Manifold:
        """The manifold, with the normal that a smoothed mask gives it if either body is one."""
        a, b = self.own_patch.parts[contact.own].piece, self.other_patch.parts[contact.other].piece
        if self.other_of(contact).smoothing > 0.0:
            return smoothed_manifold(self.other_of(contact), contact.manifold, a)
        if self.own.smoothing > 0.0:
            return turned_round(smoothed_manifold(self.own, turned_round(contact.manifold), b))
        return contact.manifold

    def way_out_of(self, other: Collider, tolerance: float) -> WayOut:
        """The shortest way out between the whole shapes, and not between their pieces."""
        mark = len(CORNERS)
        COMPOSITE_A.become(self.own.geometry, self.own.placement, self.own.bounds)
        COMPOSITE_B.become(other.geometry, other.placement, other.bounds)
        found = way_out(COMPOSITE_A, COMPOSITE_B, tolerance, list[Vec]())
        del CORNERS[mark:]
        return found
