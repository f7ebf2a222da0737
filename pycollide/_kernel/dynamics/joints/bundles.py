"""The rows of joints, and Gauss-Seidel updates of two of them side by side in lanes."""

from typing import NamedTuple

from pycollide._kernel.dialect import Lanes, first_lane, resize, second_lane
from pycollide._kernel.dynamics.bundles import (
    WideArms,
    WideImpulse,
    WideMass,
    WideVelocity,
    changed_to,
    gathered,
    pressed_on,
    pushed_by,
    scatter,
    wide_arms,
    wide_impulse,
)
from pycollide._kernel.dynamics.constraints import Arms
from pycollide._kernel.dynamics.context import Velocity
from pycollide._kernel.math.lanes import NO_LANES, lanes_max, lanes_min, sum_of_lanes
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import Vec


class JointRow(NamedTuple):
    """Asks for `speed + softness * impulse == target`, as far as the impulse's bounds allow."""

    slots: Pair  # of the joint's a and b
    places: Pair  # theirs among the solver's own bodies
    direction: Vec
    arms: Arms
    linear_a: float  # each body's inverse mass
    linear_b: float
    angular: Arms  # and inverse inertia
    response: float  # the speed along the row that a unit impulse gives
    target: float
    softness: float
    low: float
    high: float
    impulse: float
    mass: float  # the inverse of the response and softness together
    weight: float  # turns the square of its speed into that of a body's centre


class _JointBundle(NamedTuple):
    """Two rows that share no body."""

    a: Pair  # for each lane, a place among the solver's own bodies
    b: Pair
    direction_x: Lanes
    direction_y: Lanes
    arms: WideArms
    mass_a: WideMass  # its second part is the spin that a unit impulse gives
    mass_b: WideMass
    target: Lanes
    softness: Lanes
    mass: Lanes
    low: Lanes
    high: Lanes
    weight: Lanes  # turns the square of a change of impulse into that of a speed
    impulse: WideImpulse


def _joint_bundle_of(one: JointRow, other: JointRow) -> _JointBundle:
    linear_a, linear_b = Lanes(one.linear_a, other.linear_a), Lanes(one.linear_b, other.linear_b)
    arms, angular = wide_arms(one.arms, other.arms), wide_arms(one.angular, other.angular)
    return _JointBundle(
        Pair(one.places.a, other.places.a),
        Pair(one.places.b, other.places.b),
        Lanes(one.direction.x, other.direction.x),
        Lanes(one.direction.y, other.direction.y),
        arms,
        WideMass(linear_a, angular.a * arms.a),
        WideMass(linear_b, angular.b * arms.b),
        Lanes(one.target, other.target),
        Lanes(one.softness, other.softness),
        Lanes(one.mass, other.mass),
        Lanes(one.low, other.low),
        Lanes(one.high, other.high),
        Lanes(one.response, other.response) * (linear_a + linear_b),
        wide_impulse(one.impulse, other.impulse),
    )


def _push_bundle(
    bundle: _JointBundle, a: WideVelocity, b: WideVelocity, impulse: Lanes, velocities: list[Velocity]
) -> None:
    x, y = bundle.direction_x * impulse, bundle.direction_y * impulse
    scatter(velocities, bundle.a, pushed_by(a, bundle.mass_a, x, y, impulse))
    scatter(velocities, bundle.b, pushed_by(b, bundle.mass_b, -x, -y, -impulse))


class JointBundles:
    """Owns the bundles of the rows that are solved by iteration.

    They go in wavefronts: each row comes just after those before it that share a body with it. That gives
    the result of taking the rows in order, and no update has to wait for the one before.
    """

    rows: list[JointRow]  # shared
    chosen: list[int]  # places among the rows
    _bundles: list[_JointBundle]
    _sources: list[Pair]  # each bundle's rows; -1 for an idle lane
    _depths: list[int]  # for each body, the first front that may use it
    _fronts: list[int]  # of the chosen rows
    _ends: list[int]  # of each front's lanes

    def __init__(self, rows: list[JointRow]) -> None:
        self.rows, self.chosen, self._bundles = rows, list[int](), list[_JointBundle]()
        self._sources, self._depths = list[Pair](), list[int]()
        self._fronts, self._ends = list[int](), list[int]()

    def clear(self) -> None:
        self.chosen.clear()
        self._bundles.clear()
        self._sources.clear()

    def warm_start(self, velocities: list[Velocity]) -> None:
        """Bundle the rows, once they have their places, and apply the impulses that they begin with."""
        self._bundles.clear()
        self._pair_rows(len(velocities))
        for source in self._sources:
            one, other = self.rows[source.a], self.rows[max(source.a, source.b)]
            if source.b < 0:
                other = other._replace(places=Pair(0, 0), low=0.0, high=0.0, impulse=0.0)
            bundle = _joint_bundle_of(one, other)
            self._bundles.append(bundle)
            a, b = gathered(velocities, bundle.a), gathered(velocities, bundle.b)
            _push_bundle(bundle, a, b, bundle.impulse.total, velocities)

    def _pair_rows(self, bodies: int) -> None:
        """A counting sort by front, which leaves each front an even number of lanes."""
        depths, fronts, ends, sources, total = self._depths, self._fronts, self._ends, self._sources, 0
        depths.clear()
        ends.clear()
        sources.clear()
        resize(depths, bodies, 0)
        resize(fronts, len(self.chosen), 0)
        for entry in range(len(self.chosen)):
            places = self.rows[self.chosen[entry]].places
            front = max(depths[places.a], depths[places.b])
            depths[places.a] = front + 1
            depths[places.b] = front + 1
            fronts[entry] = front
            if front == len(ends):
                ends.append(0)
            ends[front] += 1
        for front in range(len(ends)):
            size = ends[front]
            ends[front] = total
            total += size + size % 2
        resize(sources, total // 2, Pair(-1, -1))
        for entry in range(len(self.chosen)):
            lane, row = ends[fronts[entry]], self.chosen[entry]
            sources[lane // 2] = Pair(sources[lane // 2].a, row) if lane & 1 else Pair(row, -1)
            ends[fronts[entry]] = lane + 1

    def relax(self, velocities: list[Velocity], share: Lanes) -> float:
        """One pass, as for contacts."""
        bundles, residual = self._bundles, NO_LANES
        for index in range(len(bundles)):
            bundle = bundles[index]
            a, b = gathered(velocities, bundle.a), gathered(velocities, bundle.b)
            speed = (a.x - b.x) * bundle.direction_x + (a.y - b.y) * bundle.direction_y
            speed = speed + (a.spin * bundle.arms.a - b.spin * bundle.arms.b)
            impulse = pressed_on(bundle.impulse, share)
            wanted = impulse.total + (bundle.target - bundle.softness * impulse.total - speed) * bundle.mass
            impulse = changed_to(impulse, lanes_min(lanes_max(wanted, bundle.low), bundle.high))
            residual = residual + impulse.change * impulse.change * bundle.weight
            bundles[index] = bundles[index]._replace(impulse=impulse)
            _push_bundle(bundle, a, b, impulse.change, velocities)
        return sum_of_lanes(residual)

    def store_impulses(self) -> None:
        rows = self.rows
        for index in range(len(self._bundles)):
            one, other, total = (
                self._sources[index].a,
                self._sources[index].b,
                self._bundles[index].impulse.total,
            )
            rows[one] = rows[one]._replace(impulse=first_lane(total))
            if other >= 0:
                rows[other] = rows[other]._replace(impulse=second_lane(total))
