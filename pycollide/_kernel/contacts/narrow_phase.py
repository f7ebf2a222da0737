"""The narrow phase of a step: from the near pairs and the last contact table to the next.

A pair whose bodies and margin are as they were keeps its contacts. Any other is collided again, and each of
its contacts inherits the forces that the same two pieces had.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import Memory
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import DYNAMIC, STATIC
from pycollide._kernel.contacts.colliders import Collider, fattened
from pycollide._kernel.contacts.detection import Detector, depth_of_gap
from pycollide._kernel.contacts.manifolds import CompositeManifolds, Margins, is_glancing
from pycollide._kernel.contacts.one_way import one_way_allowance, passes_one_way
from pycollide._kernel.contacts.pair_rules import pair_rule
from pycollide._kernel.contacts.predictions import Predictions, speculative_distance
from pycollide._kernel.contacts.smoothing import smoothing_depth
from pycollide._kernel.contacts.table import (
    NO_IMPULSES,
    ContactRecord,
    ContactTable,
    Impulses,
    blocking_rows,
    carried_forces,
    inherited_forces,
    unmeasured_pair,
)
from pycollide._kernel.dialect import Int64, inf, resize
from pycollide._kernel.geometry.gap import Gap, gap_between
from pycollide._kernel.geometry.manifold import Manifold, ManifoldPoint, flattened, manifold_of
from pycollide._kernel.geometry.seams import PieceContact
from pycollide._kernel.math.boxes import Interval, centre_of
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tuning import (
    BURIED,
    MOST_CONTACTS,
    MOST_CONTACTS_A_BODY,
    MOST_SOLID_PAIRS,
    MOST_SOLID_PAIRS_A_BODY,
    SEAM_SLACK,
    TANGLED_ALONE,
    TANGLED_IN_CROWD,
)
from pycollide._kernel.math.vectors import (
    ZERO,
    distance_between,
    divided,
    dot,
    is_zero,
    minus,
    opposite,
    turned,
)


class _WallLink(NamedTuple):
    """One of a dynamic body's pairs with a wall, which is any body that is not dynamic."""

    pair: int
    next: int  # the body's next link, or -1


# Contacts oppose each other when the cosine between their normals is below this.
_OPPOSING = -0.5


def is_tangled(contacts: list[PieceContact], chosen: list[int], depths: Interval) -> bool:
    """Whether the contacts of single pieces show no way out.

    They do for an overlap below the `depths`, and never for one above, whose far side is out of their sight.
    """
    depth = depths.low
    deepest, normal = -depth, ZERO
    for index in chosen:
        contact = contacts[index]
        if contact.gap < -(depth if contact.is_hidden else depths.high):
            return True
        if contact.gap < deepest:
            deepest, normal = contact.gap, contact.manifold.normal
    for index in chosen:
        facing = dot(contacts[index].manifold.normal, normal)
        if facing < _OPPOSING and contacts[index].gap - facing * deepest < -depth:
            return True
    return False


class NarrowPhase:
    """Owns one pass over the near pairs."""

    table: BodyTable
    detector: Detector
    predictions: Predictions
    _manifolds: CompositeManifolds
    _old: ContactTable
    _forces: list[Impulses]  # for the old table's contacts
    _new: ContactTable
    _kept_since: Int64  # the old table's clock, or -1 if none of its contacts can be kept
    _pieces: float  # the pairs of them that this pass has found in composite shapes
    _links: list[_WallLink]
    _first_links: list[int]  # for each row; -1 between passes
    _walled: list[int]  # the rows that have a link
    _group: list[_WallLink]
    _chosen: list[int]

    def __init__(self, detector: Detector) -> None:
        self.table, self.detector, self.predictions = detector.table, detector, Predictions(detector.table)
        self._manifolds, self._links, self._group = (
            CompositeManifolds(True),
            list[_WallLink](),
            list[_WallLink](),
        )
        self._first_links, self._walled, self._chosen = list[int](), list[int](), list[int]()

    def run(
        self,
        memory: Memory,
        old: ContactTable,
        forces: list[Impulses],
        new: ContactTable,
        kept_since: Int64,
        is_end: bool,
    ) -> None:
        """Fill `new` for the detector's near pairs. Those that cannot block wait for a step's end."""
        detector, table, place = self.detector, self.table, 0
        self._old, self._forces, self._new, self._kept_since = old, forces, new, kept_since
        self._pieces = 0.0
        self._forget_walls()
        self._refuse_heaps(memory)
        new.clear(table.clock)
        detector.begin_pass()
        for index in range(len(detector.near)):
            rows = detector.near[index]
            is_flipped = table.proxies.of[rows.a].kind != DYNAMIC
            has_wall = is_flipped or table.proxies.of[rows.b].kind != DYNAMIC
            if has_wall and self._is_far_from_wall(rows):
                continue
            ids, rule = detector.id_pair_of(rows), pair_rule(table, memory, rows)
            place = old.skip_to(place, ids)
            earlier, is_walled = place if old.holds_at(place, ids) else -1, has_wall and rule.blocks
            pair = unmeasured_pair(ids, rows, rule, 0)
            pair = pair._replace(earlier=earlier, is_flipped=is_flipped, is_convex=table.are_convex(rows))
            new.pairs.append(pair)
            if is_walled:
                self._link_wall(rows.b if is_flipped else rows.a)
            elif rule.blocks:
                self._collide_dynamic(len(new.pairs) - 1)
            elif is_end:
                self._test_only(len(new.pairs) - 1)
        for row in self._walled:
            self._collide_walls(row)

    def _refuse_heaps(self, memory: Memory) -> None:
        most, solid = MOST_SOLID_PAIRS + MOST_SOLID_PAIRS_A_BODY * len(self.table.members.moving), 0
        for index in range(len(self.detector.near) if len(self.detector.near) > most else 0):
            solid += 1 if pair_rule(self.table, memory, self.detector.near[index]).blocks else 0
            if solid > most:
                raise ValueError(
                    "more than 250,000 pairs of solid bodies could meet in this step, which is the limit: "
                    "spread the bodies out, put them in groups that do not collide, or give dt in seconds"
                )

    def _is_far_from_wall(self, rows: Pair) -> bool:
        """Whether one is a static body of many pieces, none of which is near the other's path."""
        proxies = self.table.proxies
        if proxies.of[rows.a].kind == STATIC:
            rows = Pair(rows.b, rows.a)
        if proxies.of[rows.b].is_convex or proxies.of[rows.a].kind != DYNAMIC:
            return False
        return self.detector.clearings.is_clear(rows.a, rows.b, self.predictions.of(rows.a).box)

    def _forget_walls(self) -> None:
        resize(self._first_links, self.table.rows(), -1)
        for row in self._walled:
            self._first_links[row] = -1
        self._walled.clear()
        self._links.clear()

    def _link_wall(self, row: int) -> None:
        if self._first_links[row] < 0:
            self._walled.append(row)
        self._links.append(_WallLink(len(self._new.pairs) - 1, self._first_links[row]))
        self._first_links[row] = len(self._links) - 1

    def _can_keep(self, place: int, margin: float) -> bool:
        rows, earlier, predictions = (
            self._new.pairs[place].rows,
            self._new.pairs[place].earlier,
            self.predictions,
        )
        return (
            predictions.is_unchanged(rows.a, self._kept_since)
            and predictions.is_unchanged(rows.b, self._kept_since)
            and earlier >= 0
            and self._old.pairs[earlier].margin == margin
            and self._old.pairs[earlier].walls == self._new.pairs[place].walls
        )

    def _keep(self, place: int) -> None:
        old, new, earlier = self._old, self._new, self._new.pairs[place].earlier
        pair = old.pairs[earlier]
        new.pairs[place] = pair._replace(earlier=earlier, first=len(new.contacts))
        new.has_buried = new.has_buried or pair.is_buried
        for index in range(pair.first, pair.first + pair.contacts):
            new.contacts.append(old.contacts[index])
            new.forces.append(self._forces[index])

    def _test_only(self, place: int) -> None:
        if self._can_keep(place, 0.0):
            self._keep(place)
            return
        summary = self.detector.summary_of(self._new.pairs[place].rows)
        self._new.pairs[place] = self._new.pairs[place]._replace(
            margin=0.0, depth=summary.depth, normal=summary.normal
        )

    def _collide_dynamic(self, place: int) -> None:
        table, rows = self.table, self._new.pairs[place].rows
        a, b = self.predictions.of(rows.a), self.predictions.of(rows.b)
        min_extent = min(a.min_extent, b.min_extent)
        is_crowd = table.activities[rows.a].is_crowded or table.activities[rows.b].is_crowded
        margin = speculative_distance(a, b, min_extent, is_crowd)
        if self._can_keep(place, margin):
            self._keep(place)
        elif self._new.pairs[place].is_convex:
            self._collide_convex(place, margin, min_extent)
        else:
            self._group.clear()
            self._group.append(_WallLink(place, -1))
            self._collide_group(rows.a, margin, min_extent, is_crowd)

    def _collide_walls(self, row: int) -> None:
        """A body meets all its walls at once, so that no seam between them shows."""
        own, link, margin = self.predictions.of(row), self._first_links[row], 0.0
        is_crowd, group, pairs = self.table.activities[row].is_crowded, self._group, self._new.pairs
        group.clear()
        while link >= 0:
            group.append(self._links[link])
            wall = self.predictions.of(blocking_rows(pairs[group[-1].pair]).b)
            margin, link = (
                max(margin, speculative_distance(own, wall, own.min_extent, is_crowd)),
                group[-1].next,
            )
        can_keep = True
        for each in group:
            pairs[each.pair] = pairs[each.pair]._replace(walls=len(group))
            can_keep = can_keep and self._can_keep(each.pair, margin)
        if can_keep:
            for each in group:
                self._keep(each.pair)
        elif len(group) == 1 and pairs[group[0].pair].is_convex:
            self._collide_convex(group[0].pair, margin, own.min_extent)
        else:
            self._collide_group(row, margin, own.min_extent, is_crowd)

    def _one_way_allowance(self, rows: Pair, min_extent: float) -> float:
        activities = self.table.activities
        return one_way_allowance(
            min_extent, activities[rows.a].is_on_one_way or activities[rows.b].is_on_one_way
        )

    def _collide_convex(self, place: int, margin: float, min_extent: float) -> None:
        table, pairs, rows = self.table, self._new.pairs, blocking_rows(self._new.pairs[place])
        skin_a, skin_b = self.predictions.of(rows.a).skin, self.predictions.of(rows.b).skin
        tolerance, first = self.detector.tolerance_of(rows), len(self._new.contacts)
        if not self.detector.may_be_within(rows, margin + skin_a + skin_b):
            from_a, from_b = table.places[pairs[place].rows.a], table.places[pairs[place].rows.b]
            distance = distance_between(from_a.centre, from_b.centre)
            pairs[place] = pairs[place]._replace(
                margin=margin,
                separation=distance - from_a.reach - from_b.reach - skin_a - skin_b,
                normal=divided(minus(from_b.centre, from_a.centre), distance),
            )
            return
        pieces = self.detector.pieces_of(rows)
        a, b = fattened(pieces.a, skin_a), fattened(pieces.b, skin_b)
        gap = gap_between(a, b, tolerance, margin + tolerance)
        if gap.width <= margin + tolerance and not self._passes_one_way(rows, gap, min_extent):
            manifold = manifold_of(a, b, gap, tolerance)
            contact = ContactRecord(flattened(a, b, manifold), 0, 0, is_glancing(a, b, gap, manifold))
            self._add_convex_contact(contact, place)
        bare = gap.width + (a.radius - pieces.a.radius) + (b.radius - pieces.b.radius)
        is_deep = len(self._new.contacts) > first and gap.width < -BURIED * min_extent - skin_a
        is_buried = is_deep and table.proxies.of[rows.b].kind == STATIC
        self._new.has_buried = self._new.has_buried or is_buried
        pairs[place] = pairs[place]._replace(
            is_buried=is_buried,
            first=first,
            contacts=len(self._new.contacts) - first,
            margin=margin,
            separation=gap.width,
            depth=depth_of_gap(bare, tolerance),
            normal=opposite(gap.normal) if pairs[place].is_flipped else gap.normal,
        )

    def _passes_one_way(self, rows: Pair, gap: Gap, min_extent: float) -> bool:
        table = self.table
        if not table.has_one_way(rows):
            return False
        side_a = turned(table.traits[rows.a].one_way, table.places[rows.a].rotation)
        side_b = turned(table.traits[rows.b].one_way, table.places[rows.b].rotation)
        allowance = self._one_way_allowance(rows, min_extent) + self.predictions.of(rows.a).skin
        return passes_one_way(side_a, side_b, gap.normal, gap.width, allowance)

    def _add_convex_contact(self, contact: ContactRecord, place: int) -> None:
        """A pair that was convex had at most one contact, so no keys need be compared."""
        old, earlier, forces = self._old, self._new.pairs[place].earlier, NO_IMPULSES
        if earlier >= 0 and not old.pairs[earlier].is_convex:
            forces = inherited_forces(contact, old, self._forces, earlier, 0)
        elif earlier >= 0 and old.pairs[earlier].contacts > 0:
            forces = carried_forces(contact.manifold, old, self._forces, old.pairs[earlier].first)
        self._new.contacts.append(contact)
        self._new.forces.append(forces)

    def _add_contact(self, contact: ContactRecord, place: int, offset: int) -> None:
        earlier = self._new.pairs[place].earlier
        self._new.contacts.append(contact)
        self._new.forces.append(
            NO_IMPULSES
            if earlier < 0
            else inherited_forces(contact, self._old, self._forces, earlier, offset)
        )

    def _collide_group(self, row: int, margin: float, min_extent: float, is_crowd: bool) -> None:
        table, manifolds, pairs, skin = (
            self.table,
            self._manifolds,
            self._new.pairs,
            self.predictions.of(row).skin,
        )
        manifolds.begin(row, table.traits[row], table.pose_of(row), skin)
        tolerance, allowance = table.places[row].tolerance, 0.0
        for link in self._group:
            rows = blocking_rows(pairs[link.pair])
            manifolds.add(
                rows.b, table.traits[rows.b], table.pose_of(rows.b), self.predictions.of(rows.b).skin
            )
            tolerance = shared_tolerance(tolerance, table.places[rows.b].tolerance, skin)
            allowance = self._one_way_allowance(rows, min_extent) + skin
        contacts = manifolds.find(Margins(margin + tolerance, SEAM_SLACK * min_extent, allowance, tolerance))
        self._pieces += float(len(contacts))
        if self._pieces > MOST_CONTACTS + MOST_CONTACTS_A_BODY * float(len(table.members.moving)):
            raise ValueError(
                "solid bodies' pieces have more than 250,000 contacts in this step, which is the limit: "
                "spread the bodies out, or put them in groups that do not collide"
            )
        shallow = (TANGLED_IN_CROWD if is_crowd else TANGLED_ALONE) * min_extent
        tangled = Interval(shallow + skin, min_extent + skin)
        is_buried, first = self._is_buried(contacts, Interval(tangled.low, BURIED * min_extent + skin)), 0
        self._new.has_buried = self._new.has_buried or is_buried
        for owner in range(len(self._group)):
            link, end = self._group[owner], first
            while end < len(contacts) and manifolds.other_patch.parts[contacts[end].other].owner == owner:
                end += 1
            pairs[link.pair] = pairs[link.pair]._replace(
                margin=margin, separation=margin, is_buried=is_buried
            )
            self._measure(link.pair, contacts, Pair(first, end))
            self._take_contacts(link, contacts, Pair(first, end), tangled)
            first = end

    def _is_buried(self, contacts: list[PieceContact], depths: Interval) -> bool:
        self._chosen.clear()
        for index in range(len(contacts)):
            if self._is_firm(contacts[index]) and self._is_static(self._manifolds.other_of(contacts[index])):
                self._chosen.append(index)
        return is_tangled(contacts, self._chosen, depths)

    def _is_static(self, collider: Collider) -> bool:
        return self.table.proxies.of[collider.row].kind == STATIC

    def _is_firm(self, contact: PieceContact) -> bool:
        """Never in a one-way body, nor in the corners of pixels that smoothing lets it cut."""
        own, other = self._manifolds.own, self._manifolds.other_of(contact)
        is_cutting = (
            contact.gap > -smoothing_depth(own) - smoothing_depth(other)
            and own.smoothing + other.smoothing > 0.0
        )
        return (
            contact.manifold.points > 0 and is_zero(own.one_way) and is_zero(other.one_way) and not is_cutting
        )

    def _measure(self, place: int, contacts: list[PieceContact], span: Pair) -> None:
        """Note how near the pair is, and whether it touches."""
        pairs, separation, bare = self._new.pairs, self._new.pairs[place].separation, inf
        for index in range(span.a, span.b):
            separation = min(separation, contacts[index].gap)
            bare = min(bare, contacts[index].gap + self._manifolds.skin_in(contacts[index]))
        depth = depth_of_gap(bare, self.detector.tolerance_of(pairs[place].rows))
        pairs[place] = pairs[place]._replace(is_convex=False, separation=separation, depth=depth)

    def _take_contacts(
        self, link: _WallLink, contacts: list[PieceContact], span: Pair, tangled: Interval
    ) -> None:
        manifolds, new, first = self._manifolds, self._new, len(self._new.contacts)
        self._chosen.clear()
        for index in range(span.a, span.b):
            if self._is_firm(contacts[index]) and not self._is_static(manifolds.other_of(contacts[index])):
                self._chosen.append(index)
        if is_tangled(contacts, self._chosen, tangled):
            found = manifolds.way_out_of(manifolds.other_of(contacts[span.a]), manifolds.own_patch.tolerance)
            if found.depth > 0.0:
                point = ManifoldPoint(centre_of(manifolds.own.bounds), -found.depth, -1)
                self._add_contact(
                    ContactRecord(Manifold(found.normal, 1, point, point), -1, -1, False), link.pair, 0
                )
        for index in range(span.a, span.b if len(new.contacts) == first else span.a):
            found_contact = contacts[index]
            if found_contact.manifold.points > 0:
                key_a = manifolds.own_patch.parts[found_contact.own].key
                key_b = manifolds.other_patch.parts[found_contact.other].key
                contact = ContactRecord(
                    manifolds.smoothed(found_contact), key_a, key_b, found_contact.is_glancing
                )
                self._add_contact(contact, link.pair, len(new.contacts) - first)
        new.pairs[link.pair] = new.pairs[link.pair]._replace(first=first, contacts=len(new.contacts) - first)


def shared_tolerance(own: float, other: float, skin: float) -> float:
    """A vast wall's own tolerance could be more than the whole of a thin body."""
    return max(own, min(other, skin * SEAM_SLACK / 16.0))
