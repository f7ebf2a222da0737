"""The step context: each moving body, on a straight and steady path since its latest hit."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import Goal, Memory
from pycollide._kernel.bodies.proxies import bounds_of_proxy
from pycollide._kernel.bodies.table import AT_ORIGIN, AWAKE, Activity, BodyTable
from pycollide._kernel.bodies.traits import KINEMATIC, State, Transform
from pycollide._kernel.contacts.predictions import Prediction, Predictions, box_along
from pycollide._kernel.contacts.table import BodyPair
from pycollide._kernel.dialect import resize, sqrt
from pycollide._kernel.geometry.time_of_impact import Path
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import Box, grown, tolerance_in
from pycollide._kernel.math.tolerances import LARGEST, LEEWAY
from pycollide._kernel.math.trigonometry import decay, rotation_of
from pycollide._kernel.math.tuning import FAST_TRAVEL
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    across,
    ahead,
    bounded,
    bounded_vector,
    dot,
    is_zero,
    largest_part,
    length_of,
    minus,
    plus,
    scaled,
    turned,
)


class Velocity(NamedTuple):
    linear: Vec
    spin: float


class SolverBody(NamedTuple):
    row: int
    is_dynamic: bool
    is_awake: bool
    is_driven: bool  # a kinematic body that moves in this step; at rest it holds as firmly as a static one
    has_goal: bool
    is_crowded: bool  # these two are what this step has found so far, for the next one
    is_on_one_way: bool
    is_crushed: bool  # a kinematic body has pushed it as hard as it may
    inverse_mass: float
    inverse_inertia: float
    since: float  # the share of the step at which its path began
    centre: Vec  # what it turns about, at that time
    angle: float
    rotation: Vec
    motion: Vec  # over a whole step
    turn: float
    fall: Vec  # the velocity that gravity added
    local_centre: Vec
    swing: float  # how far its surface is from its centre, or 0 if turning changes nothing
    min_extent: float
    thinnest: float
    skin: float
    sunk: float  # how deep it lies in walls
    pushed: float  # no point of it was moved farther by depenetration


# The slot that stands for every static body.
GROUND = 0
NO_VELOCITY = Velocity(ZERO, 0.0)
# fmt: off
STILL_BODY = SolverBody(
    -1, False, False, False, False, False, False, False, 0.0, 0.0, 0.0, ZERO, 0.0, ZERO, ZERO, 0.0,
    ZERO, ZERO, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
)
# fmt: on


def velocity_at(velocity: Velocity, arm: Vec) -> Vec:
    return ahead(velocity.linear, across(arm), velocity.spin)


def energy_of(body: SolverBody, velocity: Velocity) -> float:
    """Its kinetic energy for each unit of mass."""
    gyration = body.inverse_mass / body.inverse_inertia if body.inverse_inertia > 0.0 else 0.0
    return (dot(velocity.linear, velocity.linear) + gyration * velocity.spin * velocity.spin) / 2.0


class StepContext:
    """Owns a slot for each moving body, in the order of their ids, and what they were before the step."""

    table: BodyTable
    memory: Memory
    dt: float
    count: int  # the slots of real bodies; those after them are characters' weights
    has_kinematics: bool
    bodies: list[SolverBody]
    velocities: list[Velocity]
    before: list[State]
    _activities: list[Activity]
    _slots: list[int]  # for each row
    _rows: list[int]  # those that have been given one

    def __init__(self, table: BodyTable) -> None:
        self.table, self.bodies, self.velocities = table, list[SolverBody](), list[Velocity]()
        self.before, self._activities, self._slots = list[State](), list[Activity](), list[int]()
        self._rows = list[int]()

    def slot_of(self, row: int) -> int:
        return self._slots[row]

    def begin(self, memory: Memory, dt: float) -> None:
        """Give each moving body a slot, and keep what `undo` needs."""
        table, moving = self.table, self.table.members.moving
        self.memory, self.dt, self.count = memory, dt, len(moving) + 1
        resize(self._slots, table.rows(), GROUND)
        for row in self._rows:
            self._slots[row] = GROUND
        self._rows.clear()
        self._rows.extend(moving)
        resize(self.before, self.count, AT_ORIGIN)
        resize(self._activities, self.count, AWAKE)
        for slot in range(1, self.count):
            row = moving[slot - 1]
            self._slots[row] = slot
            self.before[slot] = table.states[row]
            self._activities[slot] = table.activities[row]

    def undo(self) -> None:
        for slot in range(1, self.count):
            row = self.table.members.moving[slot - 1]
            self.table.states[row] = self.before[slot]
            self.table.set_activity(row, self._activities[slot])
            self.table.moved(row)

    def integrate_velocities(self, predictions: Predictions) -> None:
        """Put each body that is awake on the path that it would take alone."""
        table = self.table
        self.has_kinematics = False
        resize(self.bodies, self.count, STILL_BODY)
        resize(self.velocities, self.count, NO_VELOCITY)
        for slot in range(1, self.count):
            row = table.members.moving[slot - 1]
            self._load(slot, row, predictions.of(row))
            if not table.activities[row].is_asleep:
                self.wake(slot)
        for goal in self.memory.goals:
            row = table.row_of(goal.id)
            if row >= 0 and self.slot_of(row) != GROUND and table.proxies.of[row].kind == KINEMATIC:
                self._head_for(self.slot_of(row), goal)

    def _load(self, slot: int, row: int, prediction: Prediction) -> None:
        mass, state = self.table.proxies.mass_data_of(row), self.table.states[row]
        rotation, is_dynamic = self.table.places[row].rotation, mass.inverse_mass > 0.0
        self.has_kinematics = self.has_kinematics or not is_dynamic
        self.velocities[slot] = Velocity(state.velocity, state.spin)
        self.bodies[slot] = STILL_BODY._replace(
            row=row,
            is_dynamic=is_dynamic,
            is_driven=not is_dynamic and (state.spin != 0.0 or not is_zero(state.velocity)),
            inverse_mass=mass.inverse_mass,
            inverse_inertia=mass.inverse_inertia,
            centre=plus(state.position, turned(mass.centre, rotation)),
            angle=state.angle,
            rotation=rotation,
            local_centre=mass.centre,
            swing=mass.swing,
            min_extent=prediction.min_extent,
            thinnest=max(mass.thinnest, prediction.skin),
            skin=prediction.skin,
        )

    def wake(self, slot: int) -> None:
        """Apply damping and gravity, at the start of the step."""
        body, dt = self.bodies[slot], self.dt
        mass = self.table.proxies.mass_data_of(body.row)
        linear, spin = self.velocities[slot].linear, self.velocities[slot].spin
        if mass.damping > 0.0:
            linear = scaled(linear, decay(mass.damping * dt))
        if mass.spin_damping > 0.0:
            spin *= decay(mass.spin_damping * dt)
        fall = scaled(self.memory.gravity, mass.gravity_scale * dt) if body.is_dynamic else ZERO
        linear = plus(linear, fall)
        motion, turn = scaled(linear, dt), spin * dt
        if (
            not max(largest_part(plus(body.centre, motion)), abs(body.angle + turn), largest_part(linear))
            <= LARGEST
        ):
            raise ValueError("this step would take a body's position, angle or velocity beyond 1e+60")
        self.velocities[slot] = Velocity(linear, spin)
        self.bodies[slot] = self.bodies[slot]._replace(is_awake=True, motion=motion, turn=turn, fall=fall)

    def _head_for(self, slot: int, goal: Goal) -> None:
        motion, turn = minus(goal.position, self.bodies[slot].centre), goal.angle - self.bodies[slot].angle
        self.bodies[slot] = self.bodies[slot]._replace(
            motion=motion, turn=turn, has_goal=True, is_driven=turn != 0.0 or not is_zero(motion)
        )
        rate = 1.0 / max(self.dt, 1e-200) if self.dt > 0.0 else 0.0
        self.velocities[slot] = Velocity(bounded_vector(scaled(motion, rate)), bounded(turn * rate))

    def hold(self, slot: int) -> None:
        """A body that is still buried stays put, and nothing moves it."""
        self.velocities[slot] = NO_VELOCITY
        self.bodies[slot] = self.bodies[slot]._replace(
            inverse_mass=0.0, inverse_inertia=0.0, motion=ZERO, turn=0.0, fall=ZERO
        )

    def take_back_work(self, slot: int, share: float, is_joined: bool) -> None:
        """Take from a body the energy that it was given for a share of the step in which it did not move.

        That is gravity's work, or for a joined body all that it gained. Its velocity is only scaled, so it
        still goes into nothing that it touches.
        """
        body, velocity, before = self.bodies[slot], self.velocities[slot], self.before[slot]
        energy, work = energy_of(body, velocity), dot(velocity.linear, body.fall)
        if is_joined:
            work = energy - energy_of(body, Velocity(before.velocity, before.spin))
        if work > 0.0:
            kept = sqrt(1.0 - share * work / energy) if share * work < energy else 0.0
            spin = velocity.spin * kept if body.inverse_inertia > 0.0 else velocity.spin
            self.velocities[slot] = Velocity(scaled(velocity.linear, kept), spin)

    def is_held(self, slot: int) -> bool:
        return self.bodies[slot].is_dynamic and self.bodies[slot].inverse_mass == 0.0

    def transform_at(self, row: int, time: float) -> Transform:
        slot = self.slot_of(row)
        if slot == GROUND:
            return self.table.transform_of(row)
        body = self.bodies[slot]
        angle = body.angle + body.turn * (time - body.since)
        if is_zero(body.local_centre):
            return Transform(self.centre_at(slot, time), angle)
        return Transform(self.pose_at(row, time).position, angle)

    def pose_at(self, row: int, time: float) -> Pose:
        slot = self.slot_of(row)
        if slot == GROUND:
            return self.table.pose_of(row)
        body = self.bodies[slot]
        elapsed, rotation = time - body.since, body.rotation
        if body.turn * elapsed != 0.0:
            rotation = rotation_of(body.angle + body.turn * elapsed)
        return Pose(minus(self.centre_at(slot, time), turned(body.local_centre, rotation)), rotation)

    def centre_at(self, slot: int, time: float) -> Vec:
        return ahead(self.bodies[slot].centre, self.bodies[slot].motion, time - self.bodies[slot].since)

    def path_at(self, slot: int, time: float) -> Path:
        body = self.bodies[slot]
        return Path(self.centre_at(slot, time), body.motion, body.turn if body.swing > 0.0 else 0.0)

    def set_path(self, slot: int, time: float, motion: Vec, turn: float) -> None:
        """Begin a new path where the present one is at a time."""
        if time != self.bodies[slot].since:
            self._move_along(slot, time, time)
        self.bodies[slot] = self.bodies[slot]._replace(motion=bounded_vector(motion), turn=bounded(turn))

    def _move_along(self, slot: int, time: float, since: float) -> None:
        body = self.bodies[slot]
        angle, rotation = body.angle + body.turn * (time - body.since), self.pose_at(body.row, time).rotation
        self.bodies[slot] = self.bodies[slot]._replace(
            centre=self.centre_at(slot, time), angle=angle, rotation=rotation, since=since
        )

    def displace(self, slot: int, share: float) -> None:
        """Before time begins, move a body by a share of its path."""
        pushed = self.travel_between(slot, GROUND) * share
        self._move_along(slot, share, 0.0)
        self.bodies[slot] = self.bodies[slot]._replace(pushed=pushed)

    def follow_velocity(self, slot: int, time: float) -> None:
        velocity = self.velocities[slot]
        self.set_path(slot, time, scaled(velocity.linear, self.dt), velocity.spin * self.dt)

    def swing_between(self, a: int, b: int) -> float:
        return (
            abs(self.bodies[a].turn) * self.bodies[a].swing + abs(self.bodies[b].turn) * self.bodies[b].swing
        )

    def travel_between(self, a: int, b: int) -> float:
        """No point of either moves farther than this, in a whole step, as seen from the other."""
        return length_of(minus(self.bodies[a].motion, self.bodies[b].motion)) + self.swing_between(a, b)

    def approach_of(self, pair: BodyPair) -> float:
        """The most by which a pair's separation can shrink in the step."""
        a, b = self.slot_of(pair.rows.a), self.slot_of(pair.rows.b)
        pushed = self.bodies[a].pushed + self.bodies[b].pushed
        if not pair.is_convex:
            return self.travel_between(a, b) + pushed
        return (
            dot(minus(self.bodies[a].motion, self.bodies[b].motion), pair.normal)
            + self.swing_between(a, b)
            + pushed
        )

    def is_fast(self, slot: int) -> bool:
        return self.travel_between(slot, GROUND) > FAST_TRAVEL * self.bodies[slot].min_extent

    def box_at(self, slot: int, time: float) -> Box:
        row = self.bodies[slot].row
        return bounds_of_proxy(self.table.proxies.of[row], self.pose_at(row, time))

    def path_box(self, slot: int, time: float) -> Box:
        """A box that holds the body from a time to the end of the step."""
        body = self.bodies[slot]
        box = box_along(
            self.box_at(slot, time), self.path_at(slot, time), 1.0 - time, body.swing, body.min_extent
        )
        return grown(box, body.skin + LEEWAY * tolerance_in(box))

    def finalize_bodies(self) -> None:
        """Write the ends of the paths, and the velocities that the solver has left, to the table."""
        table = self.table
        for slot in range(1, self.count):
            body, velocity = self.bodies[slot], self.velocities[slot]
            if not (body.is_awake if body.is_dynamic else body.is_driven or body.has_goal):
                continue
            end = table.transform_of(body.row)
            if body.since > 0.0 or body.pushed > 0.0 or body.turn != 0.0 or not is_zero(body.motion):
                end = self.transform_at(body.row, 1.0)
            if not (largest_part(end.position) <= LARGEST and abs(end.angle) <= LARGEST):
                raise ValueError("this step would take a body's position or angle beyond 1e+60")
            table.states[body.row] = State(
                end.position, end.angle, bounded_vector(velocity.linear), bounded(velocity.spin)
            )
            table.moved(body.row)
        for goal in self.memory.goals:
            row = table.row_of(goal.id)
            if row >= 0 and self.bodies[self.slot_of(row)].has_goal:
                table.states[row] = State(goal.position, goal.angle, ZERO, 0.0)
