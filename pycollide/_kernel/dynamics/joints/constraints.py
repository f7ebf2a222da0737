"""Prepares joint constraints: the rows that each kind of joint gives the solver, and what they aim for.

A rigid row has a slight compliance, and its load is the state of that stiff spring. So a loop, a doubled
joint or a taut bridge has finite forces.
"""

from typing import NamedTuple

from pycollide._kernel.bodies.joints import (
    JOINT_GRAB,
    JOINT_PIN,
    JOINT_ROD,
    JOINT_ROPE,
    JOINT_SLIDER,
    JOINT_SPRING,
    JOINT_WELD,
    JOINT_WHEEL,
    LOAD_FIRST,
    LOAD_LIMIT,
    LOAD_MOTOR,
    LOAD_NONE,
    LOAD_SECOND,
    LOAD_THIRD,
    load_of,
)
from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.constraints import Arms
from pycollide._kernel.dynamics.context import StepContext, velocity_at
from pycollide._kernel.dynamics.joints.articulations import Articulations
from pycollide._kernel.dynamics.joints.bundles import JointRow
from pycollide._kernel.dynamics.joints.frames import (
    COORDINATE_ACROSS,
    COORDINATE_ALONG,
    COORDINATE_ANGLE,
    COORDINATE_LENGTH,
    COORDINATE_SWAY,
    COORDINATE_X,
    COORDINATE_Y,
    Jacobian,
    JointFrame,
    Stances,
    jacobian_along,
    jacobian_of,
    joint_speed,
)
from pycollide._kernel.dynamics.joints.solver import JointSolver
from pycollide._kernel.dynamics.joints.springs import spring_of
from pycollide._kernel.math.boxes import Interval
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tuning import (
    JOINT_COMPLIANCE,
    LINEAR_SLOP,
    MESH_EASING,
    MESH_GAP,
    MESH_MEMORY,
    MESH_SOFTNESS,
)
from pycollide._kernel.math.vectors import (
    across,
    ahead,
    bounded,
    clamped,
    dot,
    is_zero,
    length_of,
    minus,
    scaled,
    unit,
)

# What the rows are for.
AIM_STEP = 0  # the velocities of a step
AIM_HIT = 1  # those after a hit, in which nothing soft has time to act
AIM_BOUNCE = 2  # those of a bounce, which is over before any gap can close
AIM_POSITION = 3  # the moves that close their gaps

# A joint that is about to break holds with this share of its strength, so what breaks it goes on.
_BREAKING_HOLD = 1.01


class RowSource(NamedTuple):
    joint: int
    load: int
    coordinate: int  # -1 unless the row is rigid and solved directly
    value: float
    error: float  # as much of it as may be eased out
    allowed: Interval  # the values at which it has no error


_ANY_VALUE = Interval(-inf, inf)


class JointGaps(NamedTuple):
    worst: float  # in minimum extents
    widest: float
    squares: float


NO_JOINT_GAPS = JointGaps(0.0, 0.0, 0.0)


class _Build(NamedTuple):
    """The joint in hand."""

    place: int
    slots: Pair
    frame: JointFrame
    mass: float  # of its articulation
    size: float  # the minimum extent of its thinner dynamic body


class JointSet:
    """Owns the articulations that are solved together, and the source of each of their rows."""

    context: StepContext
    articulations: Articulations
    solver: JointSolver
    numbers: list[int]  # of its articulations
    sway_damping: float
    has_direct: bool
    gaps: JointGaps  # of the rigid rows
    aim: int
    _seconds: float  # the time that is left of the step
    _strongest: float  # the most impulse with which a kinematic body pulls
    stances: Stances
    _is_alone: bool  # whether the articulation in hand has one joint
    sources: list[RowSource]

    def __init__(self, articulations: Articulations, solver: JointSolver) -> None:
        self.context, self.articulations, self.solver = articulations.context, articulations, solver
        self.numbers, self.sources, self.stances = list[int](), list[RowSource](), Stances(articulations)

    def clear(self) -> None:
        self.numbers.clear()
        self.solver.clear()

    def build(self, aim: int, time: float, strongest: float) -> None:
        """Give the solver the rows, for where the bodies are at a time."""
        articulations, solver = self.articulations, self.solver
        self.aim, self._seconds, self._strongest = aim, self.context.dt * (1.0 - time), strongest
        self.has_direct, self.gaps = False, NO_JOINT_GAPS
        self.stances.take(self.numbers, time)
        solver.clear()
        self.sources.clear()
        for number in self.numbers:
            articulation, first = articulations.listed[number], len(solver.rows)
            self._is_alone = articulation.end_joint - articulation.first_joint == 1
            for entry in range(articulation.first_joint, articulation.end_joint):
                if aim == AIM_STEP or not articulations.is_broken(articulations.order[entry]):
                    self._add_joint(articulations.order[entry], articulation.mass)
            if solver.close_block(self.context.count):
                self.has_direct = True
            else:
                self._soften(first)

    def _soften(self, first: int) -> None:
        """A few passes do not solve a rigid mesh, so its joints become stiff springs, which they do solve."""
        rows, sources = self.solver.rows, self.sources
        for index in range(first, len(rows)):
            row = rows[index]
            if self.aim == AIM_STEP and sources[index].coordinate >= 0:
                softness = MESH_SOFTNESS * row.response
                target = (
                    row.target
                    + (MESH_MEMORY * softness - row.softness) * row.impulse
                    - MESH_EASING * sources[index].error / self._seconds
                )
                rows[index] = rows[index]._replace(
                    target=target, softness=softness, mass=1.0 / (row.response + softness)
                )
            sources[index] = sources[index]._replace(coordinate=-1)

    def size_of(self, slots: Pair) -> float:
        bodies = self.context.bodies
        return min(
            bodies[slots.a].min_extent if bodies[slots.a].is_dynamic else inf,
            bodies[slots.b].min_extent if bodies[slots.b].is_dynamic else inf,
        )

    def _add_joint(self, place: int, mass: float) -> None:
        slots, kind = self.articulations.ends[place], self.articulations.joints[place].kind
        build = _Build(place, slots, self.stances.frame_of(place), mass, self.size_of(slots))
        length = self.articulations.joints[place].settings.length
        if kind <= JOINT_WELD:
            self._add_rigid(build, COORDINATE_X, LOAD_FIRST, Interval(0.0, 0.0))
            self._add_rigid(build, COORDINATE_Y, LOAD_SECOND, Interval(0.0, 0.0))
        if JOINT_SLIDER <= kind <= JOINT_WHEEL:
            self._add_rigid(build, COORDINATE_ACROSS, LOAD_FIRST, Interval(0.0, 0.0))
        if JOINT_WELD <= kind <= JOINT_SLIDER:
            self._add_rigid(build, COORDINATE_ANGLE, LOAD_THIRD, Interval(0.0, 0.0))
        if JOINT_ROD <= kind <= JOINT_ROPE:
            self._add_rigid(
                build, COORDINATE_LENGTH, LOAD_FIRST, Interval(length if kind == JOINT_ROD else -inf, length)
            )
        settings = self.articulations.joints[place].settings
        if settings.low > -inf or settings.high < inf:
            self._add_rigid(
                build,
                COORDINATE_ANGLE if kind == JOINT_PIN else COORDINATE_ALONG,
                LOAD_LIMIT,
                Interval(settings.low, settings.high),
            )
        if JOINT_ROD <= kind <= JOINT_SPRING and self.aim != AIM_BOUNCE:
            self._add_sway(build)
        if self.aim == AIM_STEP and kind == JOINT_GRAB:
            self._add_grab(build)
        elif self.aim == AIM_STEP and settings.frequency > 0.0:
            jacobian = jacobian_of(
                build.frame, COORDINATE_ALONG if kind == JOINT_WHEEL else COORDINATE_LENGTH
            )
            load = LOAD_THIRD if kind == JOINT_WHEEL else LOAD_FIRST
            jacobian = jacobian._replace(value=jacobian.value - length)
            self._add_spring(build, jacobian, load, inf)
        if self.aim == AIM_STEP and kind != JOINT_GRAB and settings.strongest > 0.0:
            self._add_motor(
                build,
                jacobian_of(build.frame, COORDINATE_ALONG if kind == JOINT_SLIDER else COORDINATE_ANGLE),
            )

    def _row_of(self, build: _Build, jacobian: Jacobian) -> JointRow:
        """A row with no target, no bounds and a rigid joint's compliance."""
        bodies, arms = self.context.bodies, jacobian.arms
        linear_a, linear_b = bodies[build.slots.a].inverse_mass, bodies[build.slots.b].inverse_mass
        angular = Arms(bodies[build.slots.a].inverse_inertia, bodies[build.slots.b].inverse_inertia)
        linear = linear_a + linear_b
        response = 0.0 if is_zero(jacobian.direction) else linear
        response = response + angular.a * arms.a * arms.a + angular.b * arms.b * arms.b
        compliance = JOINT_COMPLIANCE / build.mass if response > 0.0 else 0.0
        if compliance > 0.0 and is_zero(jacobian.direction):
            compliance *= response / linear
        softness = max(compliance, 1e-11 * response)
        return JointRow(
            build.slots,
            build.slots,
            jacobian.direction,
            arms,
            linear_a,
            linear_b,
            angular,
            response,
            0.0,
            softness,
            -inf,
            inf,
            0.0,
            0.0,
            0.0,
        )

    def _append(self, row: JointRow, source: RowSource) -> None:
        if row.response > 1e-250 and row.softness < inf:
            impulse, weight = (
                clamped(row.impulse, row.low, row.high),
                (row.linear_a + row.linear_b) / row.response,
            )
            row = row._replace(impulse=impulse, mass=1.0 / (row.response + row.softness), weight=weight)
            self.solver.rows.append(row)
            self.sources.append(source)

    def _impulse_of(self, build: _Build, load: int) -> float:
        return load_of(self.articulations.forces[build.place].loads, load) * self.context.dt

    def _speed_of(self, row: JointRow) -> float:
        return joint_speed(
            row.direction,
            row.arms,
            self.context.velocities[row.slots.a],
            self.context.velocities[row.slots.b],
        )

    def _add_rigid(self, build: _Build, coordinate: int, load: int, allowed: Interval) -> None:
        """An equality, or else an inequality for the nearer end of what is allowed."""
        context, jacobian, held = (
            self.context,
            jacobian_of(build.frame, coordinate),
            self._impulse_of(build, load),
        )
        row, bound, is_linear = self._row_of(build, jacobian), inf, coordinate != COORDINATE_ANGLE
        if is_linear and self.aim != AIM_POSITION:
            bound = _BREAKING_HOLD * self.articulations.joints[build.place].settings.breaks_at * context.dt
        if is_linear and (context.bodies[build.slots.a].is_driven or context.bodies[build.slots.b].is_driven):
            if self.aim == AIM_BOUNCE:
                return  # what it drags against a wall would bounce with a force that has no bound
            # A step's hits share its strength, or a body pinned to a wall would gain speed from each.
            spent = (
                length_of(self.articulations.forces[build.place].force) * context.dt
                if self.aim == AIM_HIT
                else 0.0
            )
            bound = min(bound, max(self._strongest - spent, 0.0))
        low, high, end = -bound, bound, allowed.low
        if allowed.low < allowed.high:
            expected = jacobian.value + (self._speed_of(row) * self._seconds if held == 0.0 else 0.0)
            is_low = expected - allowed.low < allowed.high - expected
            low, high, end = (
                0.0 if is_low else low,
                high if is_low else 0.0,
                allowed.low if is_low else allowed.high,
            )
            held = clamped(held, low, high)
        give = row.softness * held * context.dt
        gap = jacobian.value - end + give
        is_clear = (low == 0.0 and gap > 0.0) or (high == 0.0 and gap < 0.0)
        if self.aim == AIM_POSITION:
            target = -gap
        elif self.aim == AIM_BOUNCE:
            if is_clear and abs(gap) > LINEAR_SLOP * (build.size if is_linear else 1.0):
                return
            target = 0.0
        else:
            # A limit is speculative, as a contact is: it lets its gap close, and no more.
            target = -gap / max(self._seconds, 1e-100) if is_clear else 0.0
        error = 0.0 if is_clear or row.response == 0.0 else gap
        self._note_gap(abs(error) * (1.0 if is_linear else build.size), build.size)
        if self.aim == AIM_STEP:
            target += row.softness * held
        eased = MESH_GAP * (build.size if is_linear else 1.0)
        source = RowSource(
            build.place,
            load,
            coordinate,
            jacobian.value,
            clamped(error, -eased, eased),
            Interval(allowed.low - give, allowed.high - give),
        )
        row = row._replace(target=target, low=low, high=high, impulse=held if self.aim == AIM_STEP else 0.0)
        self._append(row, source)

    def _note_gap(self, gap: float, size: float) -> None:
        gaps = self.gaps
        self.gaps = JointGaps(max(gaps.worst, gap / size), max(gaps.widest, gap), gaps.squares + gap * gap)

    def _add_motor(self, build: _Build, jacobian: Jacobian) -> None:
        row, settings = self._row_of(build, jacobian), self.articulations.joints[build.place].settings
        held, most = self._impulse_of(build, LOAD_MOTOR), settings.strongest * self.context.dt
        row = row._replace(
            target=settings.motor_speed + row.softness * clamped(held, -most, most),
            low=-most,
            high=most,
            impulse=held,
        )
        self._append(row, RowSource(build.place, LOAD_MOTOR, -1, 0.0, 0.0, _ANY_VALUE))

    def _add_spring(self, build: _Build, jacobian: Jacobian, load: int, most: float) -> None:
        context, row, settings = (
            self.context,
            self._row_of(build, jacobian),
            self.articulations.joints[build.place].settings,
        )
        spring = spring_of(settings.frequency, settings.damping_ratio, context.dt, self._is_alone)
        if spring.speed > 1e-100:
            fallen = dot(
                minus(context.bodies[row.slots.a].fall, context.bodies[row.slots.b].fall), row.direction
            )
            pull = spring.stretch * jacobian.value + spring.earlier_speed * (self._speed_of(row) - fallen)
            held = 0.0 if load == LOAD_NONE else self._impulse_of(build, load)
            row = row._replace(
                target=bounded(-pull / spring.speed),
                softness=max(row.response / spring.speed, row.softness),
                low=-most,
                high=most,
                impulse=held,
            )
            self._append(row, RowSource(build.place, load, -1, 0.0, 0.0, _ANY_VALUE))

    def _add_grab(self, build: _Build) -> None:
        """Two springs, along and across the pull that it needs, which share its strength between them."""
        context, joint = self.context, self.articulations.joints[build.place]
        spring = spring_of(joint.settings.frequency, joint.settings.damping_ratio, context.dt, False)
        speed = velocity_at(context.velocities[build.slots.a], build.frame.arm_a)
        pull = ahead(scaled(build.frame.offset, spring.stretch), speed, spring.speed + spring.earlier_speed)
        direction, most = (
            build.frame.axis if is_zero(pull) else unit(pull),
            joint.settings.strongest * context.dt,
        )
        needed = length_of(pull) / (1.0 + spring.speed)
        is_spent = needed > 0.9 * most * context.bodies[build.slots.a].inverse_mass
        self._add_spring(
            build, jacobian_along(build.frame, direction), LOAD_NONE, most if is_spent else 0.95 * most
        )
        if not is_spent:
            self._add_spring(build, jacobian_along(build.frame, across(direction)), LOAD_NONE, 0.3 * most)

    def _add_sway(self, build: _Build) -> None:
        """As `GeometricStiffness`, for the sideways swing of a light body on a taut line."""
        row, length = (
            self._row_of(build, jacobian_of(build.frame, COORDINATE_SWAY)),
            length_of(build.frame.offset),
        )
        stiffness = self.articulations.tension_of(build.place) / max(length, LINEAR_SLOP * build.size)
        added = stiffness * self.context.dt * self.context.dt - 0.25 / max(row.response, 1e-250)
        if added > 0.0:
            kept = 0.0 if self.aim == AIM_POSITION else 1.0 - self.sway_damping
            row = row._replace(target=kept * self._speed_of(row), softness=max(1.0 / added, row.softness))
            self._append(row, RowSource(build.place, LOAD_NONE, -1, 0.0, 0.0, _ANY_VALUE))
