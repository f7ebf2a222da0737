"""Makes the solver's constraints from the contacts of pieces, and keeps what it needs to know about each."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import IdPair, Memory, id_pair_place_near, same_id_pair
from pycollide._kernel.composite.figures import Composite
from pycollide._kernel.composite.push_out import way_out
from pycollide._kernel.contacts.detection import Detector
from pycollide._kernel.contacts.one_way import lets_through
from pycollide._kernel.contacts.piece_contacts import MEETING, PieceContact, fattened, is_glancing
from pycollide._kernel.dialect import Int64, inf, sqrt
from pycollide._kernel.dynamics.actors import GROUND, Stage
from pycollide._kernel.dynamics.angular_momentum import Clump
from pycollide._kernel.dynamics.solver import (
    NO_LEVER,
    TIER_DYNAMIC,
    TIER_KINEMATIC,
    TIER_STATIC,
    lever_of,
    parting_speed,
)
from pycollide._kernel.geometry.gap import gap_between
from pycollide._kernel.geometry.manifold import Manifold, ManifoldPoint, manifold_of, narrowest
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.math.affine import greatest_stretch
from pycollide._kernel.math.boxes import tolerance_in
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    dot,
    is_zero,
    length_of,
    midway,
    minus,
    plus,
    turned,
)


class Link(NamedTuple):
    """What goes with a constraint."""

    rows: Pair  # a dynamic body, and a wall or a dynamic body with a higher id
    key_a: Int64
    key_b: Int64
    first: ManifoldPoint
    second: ManifoldPoint
    room: float  # of the thinner dynamic body
    restitution: float
    slowest_bounce: float  # a pair that meets slower than this is standing, and not landing
    pull: float  # the speed of closing that gravity added in this step
    belt: float  # the speed of the surfaces along each other
    bounced: float  # the impulse


# When the links are made, which decides which contacts are wanted.
AT_START = 0
AT_HIT = 1
AT_END = 2

# As shares of a body's room:
GRAZE = 0.001  # a gap or an overlap that is as good as touching
FLUSH = 0.01  # how far out of line two pieces may be and still make one surface
NEIGHBOUR = 0.25  # how near a body in a crowd must be to another for the solver to know of it
ONE_WAY_ARRIVING = 0.06  # how deep in a one-way body it counts as passing through,
ONE_WAY_STANDING = 0.3  # and the same if it stood on one
_DEEP = 1.0  # an overlap past which single pieces no longer show the way out

_RESTITUTION_MIN = 1
_RESTITUTION_MEAN = 2
_RESTITUTION_PRODUCT = 3


def _combined_restitution(rule: int, a: float, b: float) -> float:
    if rule == _RESTITUTION_MIN:
        return min(a, b)
    if rule == _RESTITUTION_MEAN:
        return (a + b) / 2.0
    return a * b if rule == _RESTITUTION_PRODUCT else max(a, b)


class Linker:
    """Owns the links, one for each of the solver's constraints."""

    stage: Stage
    memory: Memory
    links: list[Link]
    moment: int
    time: float
    clump: Clump
    load_place: int
    _statics: Composite
    _is_rising: bool  # whether the contact in hand is of a body on its way up through a one-way one

    def __init__(self, stage: Stage) -> None:
        self.stage, self.links, self._statics = stage, list[Link](), Composite()
        self.clump, self.load_place = Clump(stage), 0

    def begin(self, moment: int, time: float) -> None:
        self.moment, self.time = moment, time
        self.links.clear()
        self.stage.solver.clear()

    def was_loaded(self, rows: Pair) -> bool:
        """If so, its loads begin at `load_place`. Pairs are mostly asked about in order."""
        ids, loaded = self.stage.table.members.ids, self.memory.loaded
        id_pair = IdPair(ids[rows.a], ids[rows.b])
        self.load_place = id_pair_place_near(loaded, id_pair, self.load_place)
        return self.load_place < len(loaded) and same_id_pair(loaded[self.load_place], id_pair)

    def link_placed(self, detector: Detector, rows: Pair, margin: float, was_loaded: bool) -> float:
        """For two dynamic bodies that are where the table has them. Returns a gap that they have at least."""
        stage = self.stage
        a, b = stage.slot_of(rows.a), stage.slot_of(rows.b)
        skin_a, skin_b = stage.actors[a].skin, stage.actors[b].skin
        if not detector.may_be_within(rows, margin + skin_a + skin_b):
            return 0.0
        if not detector.are_convex(rows):
            self.link_pair(rows, margin, was_loaded)
            return 0.0
        tolerance, pieces = detector.tolerance_of(rows), detector.pieces_of(rows)
        first, second = fattened(pieces.a, skin_a), fattened(pieces.b, skin_b)
        gap = gap_between(first, second, tolerance, margin + tolerance)
        if gap.width <= margin + tolerance:
            manifold = manifold_of(first, second, gap, tolerance)
            self._offer(rows, PieceContact(manifold, 0, 0, 0, is_glancing(first, second, gap)), was_loaded)
        return gap.width - tolerance

    def link_pair(self, rows: Pair, margin: float, was_loaded: bool) -> None:
        """For two dynamic bodies."""
        stage, traits = self.stage, self.stage.table.traits
        a, b = stage.actors[stage.slot_of(rows.a)], stage.actors[stage.slot_of(rows.b)]
        MEETING.begin(traits[rows.a], stage.pose_at(rows.a, self.time), a.skin)
        MEETING.add(rows.b, traits[rows.b], stage.pose_at(rows.b, self.time))
        MEETING.other_thickness = b.skin
        tolerance, room = (
            max(tolerance_in(MEETING.own.bounds), tolerance_in(MEETING.others.bounds)),
            min(a.room, b.room),
        )
        MEETING.find(margin + tolerance, FLUSH * room, tolerance)
        is_tangled = MEETING.least_gap < -_DEEP * room and not (
            MEETING.own.is_convex() or MEETING.others.is_convex()
        )
        if is_tangled or (len(MEETING.contacts) == 0 and MEETING.least_gap < -FLUSH * room):
            self._offer_way_out(rows, MEETING.others, tolerance)
            return
        for contact in MEETING.contacts:
            self._offer(rows, contact, was_loaded)

    def link_walls(self, slot: int, walls: list[int], margin: float) -> bool:
        """For a dynamic body and some that are not, taken as one surface.

        Returns whether it is buried in them.
        """
        stage, traits, actor = self.stage, self.stage.table.traits, self.stage.actors[slot]
        MEETING.begin(traits[actor.row], stage.pose_at(actor.row, self.time), actor.skin)
        tolerance, sunk = tolerance_in(MEETING.own.bounds), 0.0
        for wall in walls:
            MEETING.add(wall, traits[wall], stage.pose_at(wall, self.time))
            tolerance = max(tolerance, min(stage.table.places[wall].tolerance, actor.skin * FLUSH / 16.0))
        MEETING.find(margin + tolerance, FLUSH * actor.room, tolerance)
        if self.moment == AT_START and actor.room <= actor.skin and self._lifts_by_skin(slot):
            MEETING.begin(traits[actor.row], stage.pose_at(actor.row, self.time), actor.skin)
            for wall in walls:
                MEETING.add(wall, traits[wall], stage.pose_at(wall, self.time))
            MEETING.find(margin + tolerance, FLUSH * actor.room, tolerance)
        first, is_held_by_static = len(self.links), False
        for contact in MEETING.contacts:
            rows, surface = Pair(actor.row, walls[contact.other]), MEETING.surfaces[contact.other]
            is_held_by_static = is_held_by_static or (surface.is_static and is_zero(surface.one_way))
            if self._offer(rows, contact, self.was_loaded(rows)):
                # On a smoothed mask it slides through the corners of the pixels.
                pixel = (
                    greatest_stretch(MEETING.others.placements[contact.other])
                    if surface.smoothing > 0.0
                    else 0.0
                )
                sunk = max(sunk, pixel - narrowest(contact.manifold))
        stage.actors[slot] = stage.actors[slot]._replace(sunk=sunk)
        is_buried = (
            not is_held_by_static and MEETING.least_static_gap < -4.0 * FLUSH * actor.room - actor.skin
        )
        if is_buried or (
            len(MEETING.contacts) == 0 and MEETING.least_gap < -4.0 * FLUSH * actor.room - actor.skin
        ):
            self._offer_way_out_of_walls(actor.row, walls, is_buried, tolerance)
        return is_buried and len(self.links) > first

    def _lifts_by_skin(self, slot: int) -> bool:
        """A body with no thickness that was laid exactly on a surface has its skin in it,
        and is set on top.
        """
        actor, lift = self.stage.actors[slot], ZERO
        deepest = (1.0 + FLUSH) * actor.skin
        for contact in MEETING.contacts:
            manifold, side = contact.manifold, MEETING.surfaces[contact.other].one_way
            depth = dot(lift, manifold.normal) - narrowest(manifold)
            if FLUSH * actor.skin < depth <= deepest and not lets_through(ZERO, side, manifold, deepest):
                lift = ahead(lift, manifold.normal, -depth)
        self.stage.actors[slot] = self.stage.actors[slot]._replace(centre=plus(actor.centre, lift))
        return not is_zero(lift)

    def _offer_way_out_of_walls(self, row: int, walls: list[int], of_statics: bool, tolerance: float) -> None:
        others, wall = MEETING.others, -1
        self._statics.clear()
        for member in range(len(walls)):
            if is_zero(MEETING.surfaces[member].one_way) and MEETING.surfaces[member].is_static == of_statics:
                self._statics.add(
                    others.geometries[member], others.placements[member], others.bounds, walls[member]
                )
                wall = walls[member] if wall < 0 else wall
        if wall >= 0:
            self._offer_way_out(Pair(row, wall), self._statics, tolerance)

    def _offer_way_out(self, rows: Pair, others: Composite, tolerance: float) -> None:
        """One contact for the whole shapes, which acts at the first body's centre."""
        mark = len(CORNERS)
        found = way_out(MEETING.own, others, tolerance, list[Vec]())
        del CORNERS[mark:]
        if found.depth > 0.0:
            spot = ManifoldPoint(
                self.stage.centre_at(self.stage.slot_of(rows.a), self.time), -found.depth, -1
            )
            self._offer(rows, PieceContact(Manifold(found.normal, 1, spot, spot), 0, -1, -1, False), False)

    def _passes_one_way(self, rows: Pair, manifold: Manifold, room: float, was_loaded: bool) -> bool:
        stage, self._is_rising = self.stage, False
        if not (stage.table.proxies.of[rows.a].is_one_way or stage.table.proxies.of[rows.b].is_one_way):
            return False
        side_a, side_b = stage.table.traits[rows.a].one_way, stage.table.traits[rows.b].one_way
        a, b = stage.slot_of(rows.a), stage.slot_of(rows.b)
        rider = a if is_zero(side_a) or not stage.actors[b].is_dynamic else b
        is_standing = was_loaded or stage.actors[rider].is_on_one_way
        self._is_rising = self.moment == AT_END and not is_standing
        side_a, side_b = (
            turned(side_a, stage.pose_at(rows.a, self.time).rotation),
            turned(side_b, stage.pose_at(rows.b, self.time).rotation),
        )
        if lets_through(
            side_a, side_b, manifold, room * (ONE_WAY_STANDING if is_standing else ONE_WAY_ARRIVING)
        ):
            return True
        closing = dot(
            minus(stage.solver.bodies[a].velocity, stage.solver.bodies[b].velocity), manifold.normal
        )
        if (closing >= 0.0 or was_loaded) and not self._is_rising:
            stage.actors[rider] = stage.actors[rider]._replace(is_on_one_way=True)
        return False

    def _offer(self, rows: Pair, contact: PieceContact, was_loaded: bool) -> bool:
        """Make a constraint of a contact, unless it does not block or is better left to a sweep."""
        stage, manifold = self.stage, contact.manifold
        a, b, normal = stage.slot_of(rows.a), stage.slot_of(rows.b), manifold.normal
        actor_a, actor_b, body_a, body_b = (
            stage.actors[a],
            stage.actors[b],
            stage.solver.bodies[a],
            stage.solver.bodies[b],
        )
        room = min(actor_a.room, actor_b.room) if actor_b.is_dynamic else actor_a.room
        gap, graze = narrowest(manifold), GRAZE * room
        # A lone spot that only touches may be a corner that it is about to slide past.
        is_doubtful = contact.is_glancing or (
            manifold.points == 1
            and gap > -graze
            and not (was_loaded or actor_a.is_crowded or actor_b.is_dynamic)
        )
        if (self.moment == AT_START and is_doubtful) or self._passes_one_way(
            rows, manifold, room, was_loaded
        ):
            return False
        material_a, material_b = stage.table.proxies.materials[rows.a], stage.table.proxies.materials[rows.b]
        centre_a, centre_b = (
            stage.centre_at(a, self.time),
            stage.centre_at(b, self.time) if b != GROUND else manifold.first.point,
        )
        one, other = manifold.first, manifold.second
        if self._is_rising:  # it must not be pushed the last of the way up, nor back down
            one = one._replace(gap=max(one.gap, 0.0))
            other = other._replace(gap=max(other.gap, 0.0))
        first = lever_of(body_a, body_b, minus(one.point, centre_a), minus(one.point, centre_b), normal)
        second = lever_of(body_a, body_b, minus(other.point, centre_a), minus(other.point, centre_b), normal)

        restitution = _combined_restitution(
            self.memory.restitution_rule, material_a.restitution, material_b.restitution
        )
        pull, slowest = dot(minus(actor_a.fall, actor_b.fall), normal), 0.0
        if restitution > 0.0 and (restitution < 1.0 or was_loaded or pull != 0.0):
            slowest = 2.0 * max(length_of(actor_a.fall), length_of(actor_b.fall))
        has_second = manifold.points == 2
        if restitution > 0.0 and self.moment != AT_END:
            # A spot that will bounce must be met at its true time, and not held back before it.
            limit = -inf if self.moment == AT_HIT else slowest
            waits_first = one.gap > 2.0 * graze and -parting_speed(body_a, body_b, normal, first) > limit
            waits_second = other.gap > 2.0 * graze and -parting_speed(body_a, body_b, normal, second) > limit
            if waits_first and waits_second:
                return False
            if waits_first:
                one, first = other, second
            has_second = has_second and not (waits_first or waits_second)
        if (
            has_second
            and body_a.inverse_inertia
            + body_b.inverse_inertia
            + abs(body_b.spin)
            + abs(actor_a.own_spin)
            + abs(actor_b.own_spin)
            == 0.0
        ):
            has_second = False
            if other.gap < one.gap:
                one, first = other, second
        middle = midway(one.point, other.point) if has_second else one.point
        grip = lever_of(body_a, body_b, minus(middle, centre_a), minus(middle, centre_b), across(normal))
        friction = 0.0 if self.moment == AT_END else sqrt(material_a.friction * material_b.friction)
        tier = TIER_DYNAMIC if actor_b.is_dynamic else TIER_STATIC if b == GROUND else TIER_KINEMATIC
        stage.solver.add(a, b, normal, first, second if has_second else NO_LEVER, grip, friction, tier)
        belt = material_a.surface_speed + material_b.surface_speed
        self.links.append(
            Link(
                rows,
                contact.own_key,
                contact.other_key,
                one,
                other if has_second else one,
                room,
                restitution,
                slowest,
                pull,
                belt,
                0.0,
            )
        )
        return True
