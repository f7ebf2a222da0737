"""The moving bodies of one step, each on a straight and steady path since its latest hit."""

from typing import NamedTuple

from pycollide._kernel.bodies.memory import Memory
from pycollide._kernel.bodies.proxies import bounds_of_proxy
from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import DYNAMIC, KINEMATIC, State, Transform
from pycollide._kernel.contacts.clearings import Clearings
from pycollide._kernel.dialect import resize
from pycollide._kernel.dynamics.solver import Inertial, Solver
from pycollide._kernel.geometry.turning import Path, swept_box
from pycollide._kernel.math.affine import Pose
from pycollide._kernel.math.boxes import Box, grown, tolerance_in
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.tolerances import LARGEST, LEEWAY, TOLERANCE
from pycollide._kernel.math.trigonometry import decay, rotation_of
from pycollide._kernel.math.vectors import (
    ZERO,
    Vec,
    ahead,
    clamped,
    is_zero,
    largest_part,
    length_of,
    minus,
    plus,
    scaled,
    turned,
)
from pycollide._kernel.queries.places import some_rows_near


class Actor(NamedTuple):
    row: int
    is_dynamic: bool
    is_crowded: bool  # it leans on another dynamic body, or one on it
    is_on_one_way: bool
    has_goal: bool
    since: float  # the share of the step at which its path began
    centre: Vec  # then: its centroid if contacts turn it, or else its position
    angle: float
    rotation: Vec
    motion: Vec  # over a whole step
    turn: float
    own_spin: float  # of a dynamic body that contacts do not turn
    fall: Vec  # the velocity that gravity added
    swing: float  # how far its surface is from its centre, or 0 if turning changes nothing
    room: float  # about the radius of the largest disc in it
    skin: float  # the least thickness that its pieces are given
    sunk: float  # how deep it lies in walls
    centroid: Vec  # in its own frame, or zero if contacts do not turn it


# The actor that stands for every static body.
GROUND = 0

# A piece with no thickness is given this many tolerances of it, or this share of its body's reach.
_SKIN_TOLERANCES = 4096.0
_SKIN_SHARE = 1.0 / 4096.0
# As shares of a body's room: it is fast past this travel in a step, and its search box is this much wider.
_FAST = 0.5
_SEARCH_MARGIN = 0.125


def bounded(value: float) -> float:
    """Within the largest number that is accepted. What overflowed on the way becomes 0."""
    return clamped(value, -LARGEST, LARGEST) if value == value else 0.0


def bounded_vector(vector: Vec) -> Vec:
    return Vec(bounded(vector.x), bounded(vector.y))


class Stage:
    """Owns the actors, in the order of their ids, and the states that they had before the step."""

    table: BodyTable
    clearings: Clearings
    solver: Solver
    dt: float
    has_kinematics: bool
    actors: list[Actor]
    before: list[State]
    _slots: list[int]  # for each moving row, its actor

    def __init__(self, table: BodyTable, clearings: Clearings) -> None:
        self.table, self.clearings, self.solver = table, clearings, Solver()
        self.actors, self.before, self._slots = list[Actor](), list[State](), list[int]()

    def slot_of(self, row: int) -> int:
        return self._slots[row] if self.table.members.movers.holds[row] else GROUND

    def cast(self, memory: Memory, dt: float) -> None:
        """Make an actor of each moving body, with gravity and damping applied, on the path
        that it would take alone.
        """
        table, bodies = self.table, self.solver.bodies
        self.dt, self.has_kinematics = dt, False
        self.actors.clear()
        self.before.clear()
        bodies.clear()
        resize(self._slots, table.rows(), GROUND)
        self.actors.append(
            Actor(
                -1,
                False,
                False,
                False,
                False,
                0.0,
                ZERO,
                0.0,
                ZERO,
                ZERO,
                0.0,
                0.0,
                ZERO,
                0.0,
                0.0,
                0.0,
                0.0,
                ZERO,
            )
        )
        self.before.append(State(ZERO, 0.0, ZERO, 0.0))
        bodies.append(Inertial(ZERO, 0.0, 0.0, 0.0))
        for row in table.members.moving:
            self._slots[row] = len(self.actors)
            self._add_actor(row, memory.gravity)
        for goal in memory.goals:
            row = table.row_of(goal.id)
            if row >= 0 and self.slot_of(row) != GROUND and table.traits[row].kind == KINEMATIC:
                slot = self.slot_of(row)
                motion, turn = (
                    minus(goal.position, self.actors[slot].centre),
                    goal.angle - self.actors[slot].angle,
                )
                self.actors[slot] = self.actors[slot]._replace(motion=motion, turn=turn, has_goal=True)
                pace = 1.0 / max(dt, 1e-200) if dt > 0.0 else 0.0
                bodies[slot] = Inertial(bounded_vector(scaled(motion, pace)), bounded(turn * pace), 0.0, 0.0)

    def _add_actor(self, row: int, gravity: Vec) -> None:
        table, dt = self.table, self.dt
        proxy, mass, state, place = (
            table.proxies.of[row],
            table.proxies.mass_data_of(row),
            table.states[row],
            table.places[row],
        )
        is_dynamic, velocity, spin = proxy.kind == DYNAMIC, state.velocity, state.spin
        self.has_kinematics = self.has_kinematics or not is_dynamic
        if mass.damping > 0.0:
            velocity = scaled(velocity, decay(mass.damping * dt))
        if mass.spin_damping > 0.0:
            spin *= decay(mass.spin_damping * dt)
        fall = scaled(gravity, mass.gravity_scale * dt) if is_dynamic else ZERO
        velocity = plus(velocity, fall)
        motion, turn = scaled(velocity, dt), spin * dt
        if (
            not max(
                largest_part(plus(state.position, motion)), abs(state.angle + turn), largest_part(velocity)
            )
            <= LARGEST
        ):
            raise ValueError("this step would take a body's position, angle or velocity beyond 1e+60")
        own_spin = spin if is_dynamic and mass.inverse_inertia == 0.0 else 0.0
        self.solver.bodies.append(
            Inertial(velocity, spin - own_spin, mass.inverse_mass, mass.inverse_inertia)
        )
        # The rounding of a place on a long path is more than that of its ends.
        far = min(TOLERANCE * largest_part(motion), 1024.0 * max(place.tolerance, TOLERANCE))
        rounding = max(place.tolerance, far, 1e-100)
        skin = max(_SKIN_TOLERANCES * rounding, _SKIN_SHARE * proxy.reach) if is_dynamic else 0.0
        centre, room = (
            plus(state.position, turned(mass.centroid, place.rotation)),
            max(mass.thickness, skin),
        )
        self.before.append(state)
        self.actors.append(
            Actor(
                row,
                is_dynamic,
                False,
                False,
                False,
                0.0,
                centre,
                state.angle,
                place.rotation,
                motion,
                turn,
                own_spin,
                fall,
                mass.swing,
                room,
                skin,
                0.0,
                mass.centroid,
            )
        )

    def transform_at(self, row: int, time: float) -> Transform:
        slot = self.slot_of(row)
        if slot == GROUND:
            return Transform(self.table.states[row].position, self.table.states[row].angle)
        actor = self.actors[slot]
        angle = actor.angle + actor.turn * (time - actor.since)
        if is_zero(actor.centroid):
            return Transform(ahead(actor.centre, actor.motion, time - actor.since), angle)
        return Transform(self.pose_at(row, time).position, angle)

    def pose_at(self, row: int, time: float) -> Pose:
        slot = self.slot_of(row)
        if slot == GROUND:
            return self.table.pose_of(row)
        actor = self.actors[slot]
        elapsed, rotation = time - actor.since, actor.rotation
        if actor.turn * elapsed != 0.0:
            rotation = rotation_of(actor.angle + actor.turn * elapsed)
        return Pose(
            minus(ahead(actor.centre, actor.motion, elapsed), turned(actor.centroid, rotation)),
            rotation,
        )

    def centre_at(self, slot: int, time: float) -> Vec:
        actor = self.actors[slot]
        return ahead(actor.centre, actor.motion, time - actor.since)

    def path_at(self, slot: int, time: float) -> Path:
        actor = self.actors[slot]
        return Path(self.centre_at(slot, time), actor.motion, actor.turn if actor.swing > 0.0 else 0.0)

    def set_path(self, slot: int, time: float, motion: Vec, turn: float) -> None:
        """Begin a new path where the present one is at a time."""
        actor = self.actors[slot]
        if time != actor.since:
            angle, rotation = (
                actor.angle + actor.turn * (time - actor.since),
                self.pose_at(actor.row, time).rotation,
            )
            self.actors[slot] = self.actors[slot]._replace(
                centre=self.centre_at(slot, time), angle=angle, rotation=rotation, since=time
            )
        self.actors[slot] = self.actors[slot]._replace(motion=bounded_vector(motion), turn=bounded(turn))

    def stand(self, slot: int) -> None:
        """Be at rest where the table has the body, at time 0."""
        table, row = self.table, self.actors[slot].row
        rotation = table.places[row].rotation
        centre = plus(table.states[row].position, turned(self.actors[slot].centroid, rotation))
        self.actors[slot] = self.actors[slot]._replace(
            since=0.0, centre=centre, angle=table.states[row].angle, rotation=rotation, motion=ZERO, turn=0.0
        )

    def follow_velocity(self, slot: int, time: float) -> None:
        body = self.solver.bodies[slot]
        self.set_path(
            slot, time, scaled(body.velocity, self.dt), (body.spin + self.actors[slot].own_spin) * self.dt
        )

    def travel_between(self, a: int, b: int) -> float:
        """No point of either moves farther than this, in a whole step, as seen from the other."""
        first, second = self.actors[a], self.actors[b]
        return (
            length_of(minus(first.motion, second.motion))
            + abs(first.turn) * first.swing
            + abs(second.turn) * second.swing
        )

    def is_moving_wall(self, slot: int) -> bool:
        """A kinematic body at rest holds as firmly as a static one."""
        actor, before = self.actors[slot], self.before[slot]
        return not actor.is_dynamic and (actor.has_goal or before.spin != 0.0 or not is_zero(before.velocity))

    def is_fast(self, slot: int) -> bool:
        return self.travel_between(slot, GROUND) > _FAST * self.actors[slot].room

    def path_box(self, slot: int, time: float, margin: float) -> Box:
        """Holds the actor from a time to the end of the step."""
        actor, path = self.actors[slot], self.path_at(slot, time)
        box = bounds_of_proxy(self.table.proxies.of[actor.row], self.pose_at(actor.row, time))
        if abs(path.turn) * actor.swing > actor.room:
            box = swept_box(box, path, 1.0 - time)
        else:
            box = swept_box(box, Path(ZERO, path.motion, 0.0), 1.0 - time)
            box = grown(box, abs(path.turn) * actor.swing)
        return grown(box, margin + actor.skin + LEEWAY * tolerance_in(box))

    def find_walls_near(self, box: Box, rows: list[int]) -> None:
        """As `rows_near`, but it may leave dynamic bodies out."""
        some_rows_near(self.table, box, self.has_kinematics, rows)

    def search_margin(self, slot: int) -> float:
        return _SEARCH_MARGIN * self.actors[slot].room if self.actors[slot].is_dynamic else 0.0

    def can_block(self, a: int, b: int) -> bool:
        """For two rows."""
        first, second = self.table.proxies.of[a], self.table.proxies.of[b]
        return (first.kind == DYNAMIC or second.kind == DYNAMIC) and not (first.is_sensor or second.is_sensor)

    def is_mutual(self, rows: Pair) -> bool:
        """Whether each can push the other."""
        a, b = self.table.proxies.of[rows.a], self.table.proxies.of[rows.b]
        return a.kind == DYNAMIC and b.kind == DYNAMIC and not (a.is_sensor or b.is_sensor)

    def put(self, slot: int, transform: Transform) -> None:
        """Write where an actor's body is."""
        if not (largest_part(transform.position) <= LARGEST and abs(transform.angle) <= LARGEST):
            raise ValueError("this step would take a body's position or angle beyond 1e+60")
        table, row = self.table, self.actors[slot].row
        table.states[row] = table.states[row]._replace(position=transform.position, angle=transform.angle)
        table.moved(row)

    def keep_velocity(self, slot: int) -> None:
        """Write the velocity that the solver has left an actor with."""
        actor, body = self.actors[slot], self.solver.bodies[slot]
        if actor.has_goal:
            self.table.set_motion(actor.row, ZERO, 0.0)
        else:
            spin = bounded(body.spin + actor.own_spin)
            self.table.set_motion(actor.row, bounded_vector(body.velocity), spin)

    def undo(self) -> None:
        for slot in range(1, len(self.actors)):
            self.table.states[self.actors[slot].row] = self.before[slot]
            self.table.moved(self.actors[slot].row)
