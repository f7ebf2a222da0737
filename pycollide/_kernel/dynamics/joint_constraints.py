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
    NO_JOINT_LOADS,
    JointLoads,
)
from pycollide._kernel.dialect import inf
from pycollide._kernel.dynamics.articulations import Articulations
from pycollide._kernel.dynamics.constraints import Arms
from pycollide._kernel.dynamics.context import StepContext, Velocity, velocity_at
from pycollide._kernel.dynamics.geometric_stiffness import tension_of
from pycollide._kernel.dynamics.joint_frames import (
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
from pycollide._kernel.dynamics.joint_solver import JointRow, JointSolver
from pycollide._kernel.dynamics.springs import spring_of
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
    ZERO,
    Vec,
    across,
    ahead,
    bounded,
    bounded_vector,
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

# Which of a joint's loads a row bears.
_LOAD_FIRST = 0
_LOAD_SECOND = 1
_LOAD_THIRD = 2
_LOAD_LIMIT = 3
_LOAD_MOTOR = 4
_LOAD_NONE = 5

# A joint that is about to break holds with this share of its strength, so what breaks it goes on.
_BREAKING_HOLD = 1.01


class _RowSource(NamedTuple):
    joint: int
    load: int
    coordinate: int  # -1 unless the row is rigid and solved directly
    value: float
    error: float  # as much of it as may be eased out
    curvature: float  # how far the turning of its bodies takes it, which its target makes up for
    earlier: float  # the same before the latest round
    bend: float  # and as the latest paths would have it


class _JointImpulse(NamedTuple):
    joint: int
    direction: Vec
    impulse: float


class _Build(NamedTuple):
    """The joint in hand."""

    place: int
    slots: Pair
    frame: JointFrame
    mass: float  # of its articulation
    size: float  # the minimum extent of its thinner dynamic body


def _load_of(loads: JointLoads, load: int) -> float:
    if load <= _LOAD_SECOND:
        return loads.second if load == _LOAD_SECOND else loads.first
    return loads.third if load == _LOAD_THIRD else loads.limit if load == _LOAD_LIMIT else loads.motor


def _with_load(loads: JointLoads, load: int, value: float) -> JointLoads:
    return JointLoads(
        value if load == _LOAD_FIRST else loads.first,
        value if load == _LOAD_SECOND else loads.second,
        value if load == _LOAD_THIRD else loads.third,
        value if load == _LOAD_LIMIT else loads.limit,
        value if load == _LOAD_MOTOR else loads.motor,
    )


class JointSet:
    """Owns the articulations that are solved together, and the source of each of their rows."""

    context: StepContext
    articulations: Articulations
    solver: JointSolver
    numbers: list[int]  # of its articulations
    sway_damping: float
    has_direct: bool
    worst_gap: float  # the greatest error of a rigid row, in minimum extents
    worst_bend: float  # the same for what the targets did not allow for
    squared_gaps: float
    widest_gap: float
    _aim: int
    _seconds: float  # that are left of the step
    _strongest: float  # the most impulse with which a kinematic body pulls
    _stances: Stances
    _is_alone: bool  # whether the articulation in hand has one joint
    _sources: list[_RowSource]
    _bounces: list[_JointImpulse]

    def __init__(self, articulations: Articulations, solver: JointSolver) -> None:
        self.context, self.articulations, self.solver = articulations.context, articulations, solver
        self.numbers, self._sources, self._stances = list[int](), list[_RowSource](), Stances(articulations)
        self._bounces = list[_JointImpulse]()

    def clear(self) -> None:
        self.numbers.clear()
        self._bounces.clear()
        self.solver.clear()

    def build(self, aim: int, time: float, strongest: float) -> None:
        """Give the solver the rows, for where the bodies are at a time."""
        articulations, solver = self.articulations, self.solver
        self._aim, self._seconds, self._strongest = aim, self.context.dt * (1.0 - time), strongest
        self.has_direct, self.worst_gap, self.squared_gaps, self.widest_gap = False, 0.0, 0.0, 0.0
        self._stances.take(self.numbers, time)
        solver.clear()
        self._sources.clear()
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
        rows, sources = self.solver.rows, self._sources
        for index in range(first, len(rows)):
            row = rows[index]
            if self._aim == AIM_STEP and sources[index].coordinate >= 0:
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

    def _size_of(self, slots: Pair) -> float:
        bodies = self.context.bodies
        return min(
            bodies[slots.a].min_extent if bodies[slots.a].is_dynamic else inf,
            bodies[slots.b].min_extent if bodies[slots.b].is_dynamic else inf,
        )

    def _add_joint(self, place: int, mass: float) -> None:
        slots, kind = self.articulations.ends[place], self.articulations.joints[place].kind
        build = _Build(place, slots, self._stances.frame_of(place), mass, self._size_of(slots))
        length = self.articulations.joints[place].settings.length
        if kind <= JOINT_WELD:
            self._add_rigid(build, COORDINATE_X, _LOAD_FIRST, Interval(0.0, 0.0))
            self._add_rigid(build, COORDINATE_Y, _LOAD_SECOND, Interval(0.0, 0.0))
        if JOINT_SLIDER <= kind <= JOINT_WHEEL:
            self._add_rigid(build, COORDINATE_ACROSS, _LOAD_FIRST, Interval(0.0, 0.0))
        if JOINT_WELD <= kind <= JOINT_SLIDER:
            self._add_rigid(build, COORDINATE_ANGLE, _LOAD_THIRD, Interval(0.0, 0.0))
        if JOINT_ROD <= kind <= JOINT_ROPE:
            self._add_rigid(
                build, COORDINATE_LENGTH, _LOAD_FIRST, Interval(length if kind == JOINT_ROD else -inf, length)
            )
        settings = self.articulations.joints[place].settings
        if settings.low > -inf or settings.high < inf:
            self._add_rigid(
                build,
                COORDINATE_ANGLE if kind == JOINT_PIN else COORDINATE_ALONG,
                _LOAD_LIMIT,
                Interval(settings.low, settings.high),
            )
        if JOINT_ROD <= kind <= JOINT_SPRING and self._aim != AIM_BOUNCE:
            self._add_sway(build)
        if self._aim == AIM_STEP and kind == JOINT_GRAB:
            self._add_grab(build)
        elif self._aim == AIM_STEP and settings.frequency > 0.0:
            jacobian = jacobian_of(
                build.frame, COORDINATE_ALONG if kind == JOINT_WHEEL else COORDINATE_LENGTH
            )
            load = _LOAD_THIRD if kind == JOINT_WHEEL else _LOAD_FIRST
            jacobian = jacobian._replace(value=jacobian.value - length)
            self._add_spring(build, jacobian, load, inf)
        if self._aim == AIM_STEP and kind != JOINT_GRAB and settings.strongest > 0.0:
            self._add_motor(
                build,
                jacobian_of(build.frame, COORDINATE_ALONG if kind == JOINT_SLIDER else COORDINATE_ANGLE),
            )

    def _row_of(self, build: _Build, jacobian: Jacobian) -> JointRow:
        """With no target, no bounds and a rigid joint's compliance."""
        bodies, arms = self.context.bodies, jacobian.arms
        linear_a, linear_b = bodies[build.slots.a].inverse_mass, bodies[build.slots.b].inverse_mass
        spins = Arms(
            bodies[build.slots.a].inverse_inertia * arms.a, bodies[build.slots.b].inverse_inertia * arms.b
        )
        linear = linear_a + linear_b
        response = (0.0 if is_zero(jacobian.direction) else linear) + spins.a * arms.a + spins.b * arms.b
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
            spins,
            response,
            0.0,
            softness,
            -inf,
            inf,
            0.0,
            0.0,
            0.0,
            0.0,
            0.0,
        )

    def _append(self, row: JointRow, source: _RowSource) -> None:
        if row.response > 1e-250 and row.softness < inf:
            impulse, weight = (
                clamped(row.impulse, row.low, row.high),
                (row.linear_a + row.linear_b) / row.response,
            )
            row = row._replace(impulse=impulse, mass=1.0 / (row.response + row.softness), weight=weight)
            self.solver.rows.append(row)
            self._sources.append(source)

    def _impulse_of(self, build: _Build, load: int) -> float:
        return _load_of(self.articulations.joints[build.place].loads, load) * self.context.dt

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
        if is_linear and self._aim != AIM_POSITION:
            bound = _BREAKING_HOLD * self.articulations.joints[build.place].settings.breaks_at * context.dt
        if is_linear and (context.bodies[build.slots.a].is_driven or context.bodies[build.slots.b].is_driven):
            if self._aim == AIM_BOUNCE:
                return  # what it drags against a wall would bounce with a force that has no bound
            # A step's hits share its strength, or a body pinned to a wall would gain speed from each.
            spent = (
                length_of(self.articulations.joints[build.place].force) * context.dt
                if self._aim == AIM_HIT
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
        gap = jacobian.value - end + row.softness * held * context.dt
        is_clear = (low == 0.0 and gap > 0.0) or (high == 0.0 and gap < 0.0)
        if self._aim == AIM_POSITION:
            target = -gap
        elif self._aim == AIM_BOUNCE:
            if is_clear and abs(gap) > LINEAR_SLOP * (build.size if is_linear else 1.0):
                return
            target = 0.0
        else:
            # A limit is speculative, as a contact is: it lets its gap close, and no more.
            target = -gap / max(self._seconds, 1e-100) if is_clear else 0.0
        error = 0.0 if is_clear or row.response == 0.0 else gap
        self._note_gap(abs(error) * (1.0 if is_linear else build.size), build.size)
        if self._aim == AIM_STEP:
            target += row.softness * held
        eased = MESH_GAP * (build.size if is_linear else 1.0)
        source = _RowSource(
            build.place, load, coordinate, jacobian.value, clamped(error, -eased, eased), 0.0, 0.0, 0.0
        )
        row = row._replace(target=target, low=low, high=high, impulse=held if self._aim == AIM_STEP else 0.0)
        self._append(row, source)

    def _note_gap(self, gap: float, size: float) -> None:
        self.worst_gap, self.widest_gap = max(self.worst_gap, gap / size), max(self.widest_gap, gap)
        self.squared_gaps += gap * gap

    def _add_motor(self, build: _Build, jacobian: Jacobian) -> None:
        row, settings = self._row_of(build, jacobian), self.articulations.joints[build.place].settings
        held, most = self._impulse_of(build, _LOAD_MOTOR), settings.strongest * self.context.dt
        row = row._replace(
            target=settings.motor_speed + row.softness * clamped(held, -most, most),
            low=-most,
            high=most,
            impulse=held,
        )
        self._append(row, _RowSource(build.place, _LOAD_MOTOR, -1, 0.0, 0.0, 0.0, 0.0, 0.0))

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
            held = 0.0 if load == _LOAD_NONE else self._impulse_of(build, load)
            row = row._replace(
                target=bounded(-pull / spring.speed),
                softness=max(row.response / spring.speed, row.softness),
                low=-most,
                high=most,
                impulse=held,
            )
            self._append(row, _RowSource(build.place, load, -1, 0.0, 0.0, 0.0, 0.0, 0.0))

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
            build, jacobian_along(build.frame, direction), _LOAD_NONE, most if is_spent else 0.95 * most
        )
        if not is_spent:
            self._add_spring(build, jacobian_along(build.frame, across(direction)), _LOAD_NONE, 0.3 * most)

    def _add_sway(self, build: _Build) -> None:
        """As `GeometricStiffness`, for the sideways swing of a light body on a taut line."""
        row, length = (
            self._row_of(build, jacobian_of(build.frame, COORDINATE_SWAY)),
            length_of(build.frame.offset),
        )
        stiffness = tension_of(self.articulations.joints[build.place]) / max(length, LINEAR_SLOP * build.size)
        added = stiffness * self.context.dt * self.context.dt - 0.25 / max(row.response, 1e-250)
        if added > 0.0:
            kept = 0.0 if self._aim == AIM_POSITION else 1.0 - self.sway_damping
            row = row._replace(target=kept * self._speed_of(row), softness=max(1.0 / added, row.softness))
            self._append(row, _RowSource(build.place, _LOAD_NONE, -1, 0.0, 0.0, 0.0, 0.0, 0.0))

    def measure_bends(self) -> float:
        """How far the paths take the rigid rows from what their targets allow for, squared and summed."""
        rows, sources, bodies, place, squares = self.solver.rows, self._sources, self.context.bodies, -1, 0.0
        frame = JointFrame(ZERO, ZERO, ZERO, ZERO, 0.0)
        self._stances.take(self.numbers, 1.0)
        self.worst_bend = 0.0
        for index in range(len(rows)):
            source, row = sources[index], rows[index]
            if source.coordinate >= 0 and source.coordinate != COORDINATE_ANGLE:
                if source.joint != place:
                    place, frame = source.joint, self._stances.frame_of(source.joint)
                a, b = (
                    Velocity(bodies[row.slots.a].motion, bodies[row.slots.a].turn),
                    Velocity(bodies[row.slots.b].motion, bodies[row.slots.b].turn),
                )
                straight = source.value + joint_speed(row.direction, row.arms, a, b)
                bend = jacobian_of(frame, source.coordinate).value - straight
                sources[index] = source._replace(bend=bend)
                squares += (bend - source.curvature) * (bend - source.curvature)
                self.worst_bend = max(
                    self.worst_bend, abs(bend - source.curvature) / self._size_of(row.slots)
                )
        return squares

    def allow_for_bends(self) -> None:
        rows, sources = self.solver.rows, self._sources
        for index in range(len(rows)):
            source = sources[index]
            if source.coordinate >= 0 and source.coordinate != COORDINATE_ANGLE:
                rows[index] = rows[index]._replace(
                    target=rows[index].target - (source.bend - source.curvature) / self._seconds
                )
                sources[index] = source._replace(curvature=source.bend, earlier=source.curvature)

    def take_bends_back(self) -> None:
        for index in range(len(self._sources)):
            self._sources[index] = self._sources[index]._replace(bend=self._sources[index].earlier)
        self.allow_for_bends()

    def _forget_forces(self) -> None:
        articulations, joints = self.articulations, self.articulations.joints
        for number in self.numbers:
            for entry in range(
                articulations.listed[number].first_joint, articulations.listed[number].end_joint
            ):
                place = articulations.order[entry]
                joints[place] = joints[place]._replace(loads=NO_JOINT_LOADS, force=ZERO, torque=0.0)

    def hold_bounce(self) -> None:
        """Set aside the impulses of a bounce, which the step's own solve adds to its forces."""
        for index in range(len(self._sources)):
            row = self.solver.rows[index]
            self._bounces.append(_JointImpulse(self._sources[index].joint, row.direction, row.impulse))

    def store_forces(self) -> None:
        joints, rate = self.articulations.joints, 1.0 / self.context.dt
        if self._aim == AIM_STEP:
            self._forget_forces()
        for index in range(len(self._sources)):
            place, row = self._sources[index].joint, self.solver.rows[index]
            self._add_force(_JointImpulse(place, row.direction, row.impulse), rate)
            if self._aim == AIM_STEP:
                loads = _with_load(
                    joints[place].loads, self._sources[index].load, bounded(row.impulse * rate)
                )
                joints[place] = joints[place]._replace(loads=loads)
        for bounce in self._bounces:
            self._add_force(bounce, rate)

    def _add_force(self, given: _JointImpulse, rate: float) -> None:
        joints, place, force = self.articulations.joints, given.joint, bounded(given.impulse * rate)
        if is_zero(given.direction):
            joints[place] = joints[place]._replace(torque=bounded(joints[place].torque + force))
        else:
            joints[place] = joints[place]._replace(
                force=bounded_vector(ahead(joints[place].force, given.direction, force))
            )
