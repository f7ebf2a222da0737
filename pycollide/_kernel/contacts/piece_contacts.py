"""The contacts between the pieces of one body and those of some others, under the seam rule."""

from typing import NamedTuple

from pycollide._kernel.bodies.table import bounds_at
from pycollide._kernel.bodies.traits import STATIC, Traits
from pycollide._kernel.composite.figures import Composite
from pycollide._kernel.contacts.smoothing import smoothed_normal
from pycollide._kernel.dialect import Int64, inf
from pycollide._kernel.geometry.gap import FROM_CORNERS, Gap, gap_between
from pycollide._kernel.geometry.lookup import region_in, region_near
from pycollide._kernel.geometry.manifold import Manifold
from pycollide._kernel.geometry.pieces import CORNERS, Part, Piece
from pycollide._kernel.geometry.seams import Patch, open_manifold
from pycollide._kernel.math.affine import Pose, posed
from pycollide._kernel.math.box_tree import BoxTree
from pycollide._kernel.math.boxes import NOWHERE, Box, around, boxes_touch, grown, longer_side
from pycollide._kernel.math.vectors import Vec, is_zero, opposite, turned


class PieceContact(NamedTuple):
    manifold: Manifold  # from the body to the other
    other: int  # which of the others
    own_key: Int64
    other_key: Int64
    is_glancing: bool


class _NearPair(NamedTuple):
    own: int
    other: int
    gap: Gap


class Surface(NamedTuple):
    """What a meeting needs to know of a body besides its pieces."""

    is_static: bool
    one_way: Vec  # the normal of its solid side as it is turned, or zero
    smoothing: float


def surface_of(traits: Traits, pose: Pose) -> Surface:
    smoothing = traits.smoothing if traits.is_mask else 0.0
    return Surface(traits.kind == STATIC, turned(traits.one_way, pose.rotation), smoothing)


def is_glancing(a: Piece, b: Piece, gap: Gap) -> bool:
    """Whether it is a gap between sharp corners.

    Its direction says nothing of how they will meet, if they do.
    """
    return gap.source == FROM_CORNERS and gap.width >= a.radius + b.radius


def fattened(piece: Piece, least: float) -> Piece:
    """With a radius that gives it this much thickness.

    One with none could slip along a seam, or change sides.
    """
    piece = piece._replace(radius=max(piece.radius, least - piece.inner))
    return piece


def fatten_parts(parts: list[Part], least: float) -> None:
    for index in range(len(parts) if least > 0.0 else 0):
        part = parts[index]
        piece = fattened(part.piece, least)
        parts[index] = Part(piece, grown(part.bounds, piece.radius - part.piece.radius), part.key, part.owner)


class Meeting:
    """Owns one body and its neighbours as they are posed, and the contacts that `find` leaves."""

    own: Composite
    others: Composite  # its owners are rows
    own_surface: Surface
    surfaces: list[Surface]
    own_thickness: float  # the least that its pieces are given
    other_thickness: float
    contacts: list[PieceContact]
    least_gap: float  # between any two pieces, open or not; infinite if none is within the margin
    least_static_gap: float
    own_patch: Patch
    other_patch: Patch
    _pairs: list[_NearPair]
    _tree: BoxTree
    _boxes: list[Box]
    _near: list[int]

    def __init__(self) -> None:
        self.own, self.others, self.surfaces = Composite(), Composite(), list[Surface]()
        self.contacts, self.own_patch, self.other_patch = list[PieceContact](), Patch(), Patch()
        self._pairs, self._tree, self._boxes, self._near = (
            list[_NearPair](),
            BoxTree(),
            list[Box](),
            list[int](),
        )

    def begin(self, traits: Traits, pose: Pose, thickness: float) -> None:
        self.own_surface, self.own_thickness, self.other_thickness = surface_of(traits, pose), thickness, 0.0
        self.own.become(traits.geometry, posed(traits.placement, pose), bounds_at(traits, pose))
        self.others.clear()
        self.surfaces.clear()

    def add(self, row: int, traits: Traits, pose: Pose) -> None:
        self.others.add(traits.geometry, posed(traits.placement, pose), bounds_at(traits, pose), row)
        self.surfaces.append(surface_of(traits, pose))

    def clear_contacts(self) -> None:
        self.contacts.clear()
        self._pairs.clear()
        self.least_gap = self.least_static_gap = inf

    def gap_to(self, other: int) -> float:
        """The least between any pieces of the body and of one of the others, if that is within the margin."""
        least = inf
        for pair in self._pairs:
            if self.other_patch.parts[pair.other].owner == other:
                least = min(least, pair.gap.width)
        return least

    def find(self, margin: float, slack: float, tolerance: float) -> None:
        """The open contacts whose gaps are within the margin.

        `slack` is how far from flush two pieces may be.
        """
        mark, reach = len(CORNERS), max(margin, 0.0) + self.own_thickness + self.other_thickness
        # The seam rule needs the neighbours of the surface, which may be as far off as the overlap is deep.
        beyond = (
            4.0 * max(slack, 4.0 * tolerance)
            + min(longer_side(self.own.bounds), longer_side(self.others.bounds)) / 8.0
        )
        self._find_pairs(margin, reach + beyond, slack, tolerance)
        if -self.least_gap > beyond:
            del CORNERS[mark:]
            self._find_pairs(margin, reach + beyond - self.least_gap, slack, tolerance)
        self._rank_others()
        for pair in self._pairs:
            manifold = open_manifold(self.own_patch, pair.own, self.other_patch, pair.other, pair.gap, margin)
            if manifold.points > 0:
                other = self.other_patch.parts[pair.other]
                self.contacts.append(
                    PieceContact(
                        self.smoothed(manifold, other.owner),
                        other.owner,
                        self.own_patch.parts[pair.own].key,
                        other.key,
                        is_glancing(self.own_patch.parts[pair.own].piece, other.piece, pair.gap),
                    )
                )
        del CORNERS[mark:]

    def _find_pairs(self, margin: float, reach: float, slack: float, tolerance: float) -> None:
        own, others = self.own_patch.parts, self.other_patch.parts
        self.own_patch.start(slack, tolerance)
        self.other_patch.start(slack, tolerance)
        self.clear_contacts()
        self.own.find(region_in(grown(self.others.bounds, reach)), own)
        bounds = NOWHERE
        for part in own:
            bounds = around(bounds, part.bounds)
        if len(own) == 0:
            return
        self.others.find(
            region_near(own[0].piece, reach) if len(own) == 1 else region_in(grown(bounds, reach)), others
        )
        fatten_parts(own, self.own_thickness)
        fatten_parts(others, self.other_thickness)
        if len(own) == 1:
            for other in range(len(others)):
                self._try_pair(0, other, margin, tolerance)
            return
        self._boxes.clear()
        for part in own:
            self._boxes.append(part.bounds)
        self._tree.plant(self._boxes)
        for other in range(len(others)):
            self._near.clear()
            self._tree.touching(grown(others[other].bounds, margin + tolerance), self._near)
            for index in self._near:
                self._try_pair(index, other, margin, tolerance)

    def _try_pair(self, own: int, other: int, margin: float, tolerance: float) -> None:
        a, b = self.own_patch.parts[own], self.other_patch.parts[other]
        if boxes_touch(grown(a.bounds, margin + tolerance), b.bounds):
            gap = gap_between(a.piece, b.piece, tolerance, margin)
            if gap.width <= margin:
                self._pairs.append(_NearPair(own, other, gap))
                self.least_gap = min(self.least_gap, gap.width)
                surface = self.surfaces[b.owner]
                if surface.is_static and is_zero(surface.one_way):
                    self.least_static_gap = min(self.least_static_gap, gap.width)

    def _rank_others(self) -> None:
        """A one-way piece hides no solid one.

        Nor does a moving piece that the body is sunk in hide any other.
        """
        patch = self.other_patch
        for part in patch.parts:
            patch.ranks.append(2 if is_zero(self.surfaces[part.owner].one_way) else 1)
        for pair in self._pairs:
            if pair.gap.width < -patch.slack and not self.surfaces[patch.parts[pair.other].owner].is_static:
                patch.ranks[pair.other] = 0

    def smoothed(self, manifold: Manifold, other: int) -> Manifold:
        """With the normal that a smoothed mask gives it, if either body is one."""
        normal, pixels = manifold.normal, self.surfaces[other].smoothing
        if pixels > 0.0:
            mask, by = self.others.geometries[other], self.others.placements[other]
            normal = opposite(smoothed_normal(mask, by, pixels, manifold, opposite(normal)))
        elif self.own_surface.smoothing > 0.0:
            normal = smoothed_normal(
                self.own.geometries[0], self.own.placements[0], self.own_surface.smoothing, manifold, normal
            )
        manifold = manifold._replace(normal=normal)
        return manifold


MEETING = Meeting()
