"""Sweeps of two bodies along their paths in a step."""

from pycollide._kernel.bodies.proxies import bounds_of_proxy
from pycollide._kernel.contacts.body_sweeps import (
    NO_IMPACT,
    Impact,
    Sweep,
    SweepRule,
    any_touch,
    first_impact,
    impact_of_pieces,
)
from pycollide._kernel.contacts.clearings import Clearings
from pycollide._kernel.contacts.colliders import fattened
from pycollide._kernel.contacts.one_way import one_way_allowance
from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.context import GROUND, StepContext
from pycollide._kernel.geometry.gap import gap_between
from pycollide._kernel.geometry.pieces import CORNERS
from pycollide._kernel.math.boxes import Interval, grown, tolerance_in
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tuning import DEEPEST_SINKING, LINEAR_SLOP
from pycollide._kernel.math.vectors import ahead, clamped, dot, length_of, minus


class PathSweeper:
    """Owns the two bodies of the sweep in hand."""

    context: StepContext
    clearings: Clearings
    _a: Sweep
    _b: Sweep

    def __init__(self, context: StepContext, clearings: Clearings) -> None:
        self.context, self.clearings, self._a, self._b = context, clearings, Sweep(), Sweep()

    def one_way_allowance_of(self, slot: int, other: int) -> float:
        context, min_extent = self.context, self.context.bodies[slot].min_extent
        is_standing = self._stands_on_one_way(slot)
        if context.bodies[other].is_dynamic:
            min_extent = min(min_extent, context.bodies[other].min_extent)
            is_standing = is_standing or self._stands_on_one_way(other)
        return one_way_allowance(min_extent, is_standing)

    def _stands_on_one_way(self, slot: int) -> bool:
        body = self.context.bodies[slot]
        return body.is_on_one_way or self.context.table.activities[body.row].is_on_one_way

    def blocking_impact(
        self, rows: Pair, time: float, span: float, sinking: float, embedded: float
    ) -> Impact:
        """When, within a span after `time`, a dynamic body enters another. The result counts from `time`."""
        context, proxies = self.context, self.context.table.proxies
        if self._is_second_thinner(rows):
            rows = Pair(rows.b, rows.a)
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        proxy_a, proxy_b, body_a, body_b = (
            proxies.of[rows.a],
            proxies.of[rows.b],
            context.bodies[a],
            context.bodies[b],
        )
        if (
            b == GROUND
            and not proxy_b.is_convex
            and self.clearings.is_clear(rows.a, rows.b, context.path_box(a, time))
        ):
            return NO_IMPACT
        pose_a, pose_b = context.pose_at(rows.a, time), context.pose_at(rows.b, time)
        tolerance = tolerance_in(grown(bounds_of_proxy(proxy_a, pose_a), body_a.skin))
        is_one_way, is_convex = context.table.has_one_way(rows), context.table.are_convex(rows)
        # A thin body that was laid exactly on a surface has all its skin in it, and has not passed it.
        embedded += (body_a.skin + body_b.skin) / body_a.thinnest
        if body_b.is_dynamic and is_convex:
            embedded = (
                inf  # a crowd may have pressed them together, and must not press them through each other
            )
        rule = SweepRule(
            LINEAR_SLOP,
            sinking,
            max(DEEPEST_SINKING, 2.0 * sinking),
            embedded,
            4.0 * tolerance,
            0.0 if body_b.is_dynamic else body_a.sunk,
            self.one_way_allowance_of(a, b) + body_a.skin if is_one_way else 0.0,
            tolerance,
        )
        if is_one_way or not is_convex:
            self._a.become(context.table.traits[rows.a], pose_a, context.path_at(a, time), body_a.skin)
            self._b.become(context.table.traits[rows.b], pose_b, context.path_at(b, time), body_b.skin)
            return first_impact(self._a, self._b, rule, span)
        mark = len(CORNERS)
        own = fattened(proxies.placed(rows.a, pose_a), body_a.skin)
        other = fattened(proxies.placed(rows.b, pose_b), body_b.skin)
        gap, ends = gap_between(own, other, tolerance, inf), Interval(span, span)
        impact = impact_of_pieces(
            own, context.path_at(a, time), other, context.path_at(b, time), gap, rule, ends, False
        )
        del CORNERS[mark:]
        return impact

    def _is_second_thinner(self, rows: Pair) -> bool:
        """A pair may sink by a share of the first's thickness, which would lose a thin one in a seam."""
        context = self.context
        first, second = context.bodies[context.slot_of(rows.a)], context.bodies[context.slot_of(rows.b)]
        return second.is_dynamic and second.thinnest < first.thinnest and not context.table.are_convex(rows)

    def first_touch(self, rows: Pair, time: float) -> Impact:
        """When any two bodies first touch, from `time` until the end of the step."""
        context, traits = self.context, self.context.table.traits
        self._a.become(
            traits[rows.a], context.pose_at(rows.a, time), context.path_at(context.slot_of(rows.a), time), 0.0
        )
        self._b.become(
            traits[rows.b], context.pose_at(rows.b, time), context.path_at(context.slot_of(rows.b), time), 0.0
        )
        tolerance = max(tolerance_in(self._a.bounds()), tolerance_in(self._b.bounds()))
        return first_impact(self._a, self._b, any_touch(tolerance), 1.0 - time)

    def time_of_nearing(self, rows: Pair, time: float) -> float:
        """The next time at which circles that hold the bodies at any angle meet, or infinity."""
        context, places = self.context, self.context.table.places
        a, b = context.slot_of(rows.a), context.slot_of(rows.b)
        centre_a = places[rows.a].centre if a == GROUND else context.centre_at(a, time)
        centre_b = places[rows.b].centre if b == GROUND else context.centre_at(b, time)
        offset, motion = minus(centre_b, centre_a), minus(context.bodies[b].motion, context.bodies[a].motion)
        slack = 4.0 * (places[rows.a].tolerance + places[rows.b].tolerance) + 1e-12 * length_of(offset)
        span, speed = self._reach_of(rows.a, a) + self._reach_of(rows.b, b) + slack, length_of(motion)
        if length_of(offset) <= span:
            return time
        nearest = clamped(-dot(offset, motion) / speed / speed, 0.0, 1.0 - time) if speed > 0.0 else 0.0
        if length_of(ahead(offset, motion, nearest)) > span:
            return inf
        return time + (length_of(offset) - span) / speed

    def _reach_of(self, row: int, slot: int) -> float:
        """The radius of a circle about its pivot that holds a body at any angle."""
        proxy, body = self.context.table.proxies.of[row], self.context.bodies[slot]
        return (
            proxy.reach
            if slot == GROUND
            else body.swing + body.skin + (proxy.reach if proxy.is_disc else 0.0)
        )
