"""Impulses between bodies in contact.

Each contact in turn gets the impulses that stop its spots from closing too fast, and that is repeated,
starting from the previous step's. Between passes the impulses go on in the direction that they have been
taking, as in a conjugate gradient method, which is what lets a tall or top-heavy stack converge in a few.
"""

from typing import NamedTuple

from pycollide._kernel.dialect import resize
from pycollide._kernel.math.sorting import Ranked, join_groups, leader_of, sort_spread, start_groups
from pycollide._kernel.math.vectors import (
    Vec,
    across,
    ahead,
    clamped,
    cross,
    dot,
    minus,
    scaled,
)


class Inertial(NamedTuple):
    """A body as the solver sees it. One that cannot be pushed has no inverse mass."""

    velocity: Vec
    spin: float
    inverse_mass: float
    inverse_inertia: float


class Lever(NamedTuple):
    """One direction at one spot: how each body's spin moves it, and how much an impulse does."""

    on_a: float
    on_b: float
    yielding: float  # the speed that a unit impulse gives
    mass: float  # its inverse, or 0 if the lever is not used


class Impulses(NamedTuple):
    first: float
    second: float
    grip: float  # across the normal


class Constraint(NamedTuple):
    a: int
    b: int
    normal: Vec
    friction: float
    first: Lever
    second: Lever
    grip: Lever
    coupling: float  # the speed at one spot from a unit impulse at the other
    inverse_determinant: float  # 0 if the two spots cannot be solved at once
    targets: Impulses  # the least speeds of parting, and the speed of sliding, that are wanted
    impulses: Impulses


class _Progress(NamedTuple):
    """A constraint's part in the latest pass."""

    change: Impulses
    heading: Impulses


NO_IMPULSES = Impulses(0.0, 0.0, 0.0)
NO_LEVER = Lever(0.0, 0.0, 0.0, 0.0)

# What the second body of a contact is. Later ones are solved later, so that a wall has the last word.
TIER_DYNAMIC = 0
TIER_KINEMATIC = 1
TIER_STATIC = 2

# An island gets passes until one changes this share of what the first did, or its work runs out.
_CONVERGED = 1e-7
_FEWEST_PASSES = 12
_MOST_PASSES = 120
_ISLAND_WORK = 12000
_WALL_PASSES = 4


def lever_of(a: Inertial, b: Inertial, arm_a: Vec, arm_b: Vec, direction: Vec) -> Lever:
    on_a, on_b = cross(arm_a, direction), cross(arm_b, direction)
    yielding = (
        a.inverse_mass + b.inverse_mass + a.inverse_inertia * on_a * on_a + b.inverse_inertia * on_b * on_b
    )
    return Lever(on_a, on_b, yielding, 1.0 / yielding)


def parting_speed(a: Inertial, b: Inertial, direction: Vec, lever: Lever) -> float:
    return dot(minus(b.velocity, a.velocity), direction) + b.spin * lever.on_b - a.spin * lever.on_a


def normal_impulses(constraint: Constraint, lack: Vec, held: Vec) -> Vec:
    """The impulses at both spots, given those `held` now and how far each speed is short of its target."""
    first, second = constraint.first, constraint.second
    if constraint.inverse_determinant == 0.0:
        one = max(0.0, held.x + lack.x * first.mass)
        if second.mass == 0.0:
            return Vec(one, 0.0)
        return Vec(one, max(0.0, held.y + (lack.y - (one - held.x) * constraint.coupling) * second.mass))
    # With no impulses the speeds would be this short. Either both spots push, or one, or none.
    x = lack.x + first.yielding * held.x + constraint.coupling * held.y
    y = lack.y + second.yielding * held.y + constraint.coupling * held.x
    one = (second.yielding * x - constraint.coupling * y) * constraint.inverse_determinant
    other = (first.yielding * y - constraint.coupling * x) * constraint.inverse_determinant
    if one >= 0.0 and other >= 0.0:
        return Vec(one, other)
    if x > 0.0 and other < 0.0:
        return Vec(x * first.mass, 0.0)
    return Vec(0.0, max(0.0, y * second.mass))


class Solver:
    """Owns the bodies' velocities, and the constraints between them, which `arrange` sorts into islands."""

    bodies: list[Inertial]
    constraints: list[Constraint]
    tiers: list[int]
    order: list[Ranked]  # of the constraints, by island and then tier
    islands: list[int]  # where each ends in the order
    _leaders: list[int]
    _progress: list[_Progress]

    def __init__(self) -> None:
        self.bodies, self.constraints, self.tiers = list[Inertial](), list[Constraint](), list[int]()
        self.order, self.islands, self._leaders = list[Ranked](), list[int](), list[int]()
        self._progress = list[_Progress]()

    def clear(self) -> None:
        self.constraints.clear()
        self.tiers.clear()

    def add(
        self,
        a: int,
        b: int,
        normal: Vec,
        first: Lever,
        second: Lever,
        grip: Lever,
        friction: float,
        tier: int,
    ) -> None:
        """`second` has no mass for a contact of one spot."""
        one, other = self.bodies[a], self.bodies[b]
        coupling = one.inverse_mass + other.inverse_mass + one.inverse_inertia * first.on_a * second.on_a
        coupling += other.inverse_inertia * first.on_b * second.on_b
        determinant = first.yielding * second.yielding - coupling * coupling
        is_solvable = second.mass > 0.0 and 1e-4 * first.yielding * second.yielding < determinant < 1e300
        inverse = 1.0 / determinant if is_solvable else 0.0
        self.constraints.append(
            Constraint(
                a, b, normal, friction, first, second, grip, coupling, inverse, NO_IMPULSES, NO_IMPULSES
            )
        )
        self.tiers.append(tier)

    def arrange(self, is_one_island: bool) -> None:
        count = len(self.constraints)
        if not is_one_island:
            start_groups(self._leaders, len(self.bodies))
            for index in range(count):
                if self.tiers[index] == TIER_DYNAMIC:
                    join_groups(self._leaders, self.constraints[index].a, self.constraints[index].b)
        self.order.clear()
        self.islands.clear()
        for index in range(count):
            island = 0 if is_one_island else leader_of(self._leaders, self.constraints[index].a)
            self.order.append(Ranked(4.0 * float(island) + float(self.tiers[index]), index))
        sort_spread(self.order)
        for place in range(1, count + 1):
            if place == count or self._island_at(place) != self._island_at(place - 1):
                self.islands.append(place)
        resize(self._progress, count, _Progress(NO_IMPULSES, NO_IMPULSES))

    def _island_at(self, place: int) -> float:
        return self.order[place].rank - float(self.tiers[self.order[place].item])

    def push(self, index: int, by: Impulses) -> None:
        """Change the bodies' velocities, and not the constraint's impulses."""
        constraint = self.constraints[index]
        a, b = self.bodies[constraint.a], self.bodies[constraint.b]
        impulse = ahead(scaled(constraint.normal, by.first + by.second), across(constraint.normal), by.grip)
        on_a = (
            by.first * constraint.first.on_a
            + by.second * constraint.second.on_a
            + by.grip * constraint.grip.on_a
        )
        on_b = (
            by.first * constraint.first.on_b
            + by.second * constraint.second.on_b
            + by.grip * constraint.grip.on_b
        )
        self.bodies[constraint.a] = self.bodies[constraint.a]._replace(
            velocity=ahead(a.velocity, impulse, -a.inverse_mass), spin=a.spin - on_a * a.inverse_inertia
        )
        if b.inverse_mass > 0.0:
            self.bodies[constraint.b] = self.bodies[constraint.b]._replace(
                velocity=ahead(b.velocity, impulse, b.inverse_mass), spin=b.spin + on_b * b.inverse_inertia
            )

    def parting_speeds(self, index: int) -> Impulses:
        constraint = self.constraints[index]
        a, b, normal = self.bodies[constraint.a], self.bodies[constraint.b], constraint.normal
        sliding = parting_speed(a, b, across(normal), constraint.grip)
        return Impulses(
            parting_speed(a, b, normal, constraint.first),
            parting_speed(a, b, normal, constraint.second),
            sliding,
        )

    def sliding_from(self, index: int, pushed: Vec) -> float:
        """How impulses along the normal change the speed of sliding, through the spins that they give."""
        constraint = self.constraints[index]
        on_a = pushed.x * constraint.first.on_a + pushed.y * constraint.second.on_a
        on_b = pushed.x * constraint.first.on_b + pushed.y * constraint.second.on_b
        turn_a, turn_b = (
            on_a * self.bodies[constraint.a].inverse_inertia,
            on_b * self.bodies[constraint.b].inverse_inertia,
        )
        return turn_a * constraint.grip.on_a + turn_b * constraint.grip.on_b

    def _relax(self, index: int) -> float:
        """Give one constraint what it lacks. Returns the sum of the squared speeds that the change gave."""
        constraint, speeds = self.constraints[index], self.parting_speeds(index)
        held, targets = constraint.impulses, constraint.targets
        normal = normal_impulses(
            constraint,
            Vec(targets.first - speeds.first, targets.second - speeds.second),
            Vec(held.first, held.second),
        )
        pushed, grip = Vec(normal.x - held.first, normal.y - held.second), 0.0
        if constraint.friction > 0.0:
            limit = constraint.friction * (normal.x + normal.y)
            grip = clamped(
                held.grip
                + (targets.grip - speeds.grip - self.sliding_from(index, pushed)) * constraint.grip.mass,
                -limit,
                limit,
            )
        change = Impulses(pushed.x, pushed.y, grip - held.grip)
        self.push(index, change)
        self.constraints[index] = self.constraints[index]._replace(
            impulses=Impulses(normal.x, normal.y, grip)
        )
        along, aside = (
            (abs(change.first) + abs(change.second)) * constraint.first.yielding,
            change.grip * constraint.grip.yielding,
        )
        self._progress[index] = self._progress[index]._replace(change=change)
        return along * along + aside * aside

    def _press_on(self, index: int, share: float) -> None:
        progress, held = self._progress[index], self.constraints[index].impulses
        heading, change = progress.heading, progress.change
        more = Impulses(share * heading.first, share * heading.second, share * heading.grip)
        self.push(index, more)
        self.constraints[index] = self.constraints[index]._replace(
            impulses=Impulses(held.first + more.first, held.second + more.second, held.grip + more.grip)
        )
        self._progress[index] = self._progress[index]._replace(
            heading=Impulses(more.first + change.first, more.second + change.second, more.grip + change.grip)
        )

    def solve_island(self, first: int, end: int, precision: float) -> None:
        """`precision` is a change of speed that is too small to matter."""
        passes = max(_FEWEST_PASSES, min(_MOST_PASSES, _ISLAND_WORK // (end - first)))
        enough, last = precision * precision, 0.0
        for number in range(passes):
            change = 0.0
            for place in range(first, end):
                change += self._relax(self.order[place].item)
            enough = max(enough, _CONVERGED * _CONVERGED * change) if number == 0 else enough
            if not change > enough:
                return
            if change < last and number < passes - 2:
                for place in range(first, end):
                    self._press_on(self.order[place].item, change / last)
            else:
                for place in range(first, end):
                    index = self.order[place].item
                    self._progress[index] = self._progress[index]._replace(
                        heading=self._progress[index].change
                    )
            last = change
        walls = end
        while walls > first and self.tiers[self.order[walls - 1].item] == TIER_STATIC:
            walls -= 1
        for _ in range(_WALL_PASSES):
            for place in range(walls, end):
                self._relax(self.order[place].item)
