"""A world, as the kernel holds it."""

from typing import Any

from pycollide._kernel.bodies.batches import Batch
from pycollide._kernel.bodies.joints import JointRecord, is_attached
from pycollide._kernel.bodies.memory import (
    Goal,
    IdPair,
    Memory,
    has_id_pair,
    id_pair_place,
    id_pair_place_from,
    same_id_pair,
)
from pycollide._kernel.bodies.table import NO_TRAIL, BodyTable
from pycollide._kernel.bodies.traits import DYNAMIC, Handle, Traits, inverse_inertia_of
from pycollide._kernel.contacts.detection import Detector
from pycollide._kernel.contacts.events import count_events
from pycollide._kernel.contacts.frames import Frame
from pycollide._kernel.contacts.row_finder import RowFinder
from pycollide._kernel.contacts.selections import Selection
from pycollide._kernel.contacts.table import ContactTable
from pycollide._kernel.dialect import Int64, Public, exported, seconds
from pycollide._kernel.math.boxes import EVERYWHERE, Box
from pycollide._kernel.math.python_vectors import exact_pair_of
from pycollide._kernel.math.tolerances import LARGEST
from pycollide._kernel.math.trigonometry import rotation_of
from pycollide._kernel.math.vectors import Vec, cross, largest_part, length_of, minus, plus, same, turned


class Simulation:
    """Owns the bodies, the memory of earlier frames, and the statistics of the latest one."""

    table: Public[BodyTable]
    owner: Public[Any]  # gives the World, for a body that is being copied
    memory: Memory
    detector: Detector
    touching: Frame  # the pairs that count as touching, for events
    known: Frame  # all contacts when the clock was `known_at`; `detect` reuses those of unmoved pairs
    known_at: Int64
    seen_at: Int64  # the clock at the latest frame
    contact_table: ContactTable
    contacts_known_at: Int64  # the clock at which the contact table was valid, or -1
    longest_shift: float  # no trail that a step has left is longer

    candidates: Public[int]
    tested: Public[int]
    contacts: Public[int]
    broad_seconds: Public[float]
    narrow_seconds: Public[float]
    response_seconds: Public[float]
    _row_finder: RowFinder

    def __init__(self, vacant: Traits) -> None:
        self.table, self.memory = BodyTable(vacant), Memory()
        self.detector, self.touching = Detector(self.table), Frame()
        self._row_finder = RowFinder(self.detector)
        self.known, self.known_at, self.seen_at, self.longest_shift = self.touching, -1, -1, 0.0
        self.contact_table, self.contacts_known_at = ContactTable(), -1
        self.candidates, self.tested, self.contacts = 0, 0, 0
        self.broad_seconds = self.narrow_seconds = self.response_seconds = 0.0

    def list_near_pairs(self, is_new_frame: bool) -> None:
        """Fill the detector's `near` with the pairs whose boxes touch, but for those that are ignored."""
        near, table = self.detector.near, self.table
        table.upkeep.update(is_new_frame)
        table.upkeep.list_near_pairs(near)
        self._drop_near(self.memory.ignored)
        self._drop_near(self.memory.joined)

    def _drop_near(self, unwanted: list[IdPair]) -> None:
        near, kept, place = self.detector.near, 0, 0
        if len(unwanted) == 0:
            return
        for pair in near:
            ids = self.detector.id_pair_of(pair)
            place = id_pair_place_from(unwanted, ids, place)
            near[kept] = pair
            kept += not (place < len(unwanted) and same_id_pair(unwanted[place], ids))
        del near[kept:]

    @exported
    def detect(self, left: float, top: float, right: float, bottom: float, events: bool) -> Selection:
        frame, started, table, region = Frame(), seconds(), self.table, Box(left, top, right, bottom)
        chosen = Selection(frame, self.touching, True)
        frame.lineup = table.lineups.lineup()
        table.refresh()
        has_moved, self.seen_at = table.clock != self.seen_at, table.clock
        self.list_near_pairs(has_moved)
        listed = seconds()
        self._row_finder.fill(frame, region, self.known, self.known_at)
        touching = count_events(table, self.touching, frame, region) if events else self.touching
        if has_moved:
            table.members.end_frame()
        if left <= EVERYWHERE.left:
            self.known, self.known_at = frame, table.clock
        if events:
            table.interrupted.clear()
        self.touching, self.tested, self.contacts = touching, self._row_finder.tested, len(frame.rows)
        self.candidates, self.response_seconds = table.upkeep.current.size(), 0.0
        self.broad_seconds, self.narrow_seconds = listed - started, seconds() - listed
        return chosen

    def note_trail(self, row: int) -> None:
        trail, traits = self.table.trails[row], self.table.traits[row]
        swing = min(abs(trail.turn), 2.0) * (length_of(traits.anchor) + traits.reach)
        if trail.is_swept and not traits.sensor:
            self.longest_shift = max(self.longest_shift, length_of(trail.shift) + swing)

    @exported
    def latest(self) -> Selection:
        """The pairs that count as touching."""
        return Selection(self.touching, self.touching, True)

    def forget_contacts(self) -> None:
        """Have all pairs collided again, after a change that the clock misses. Cached forces are kept."""
        self.known_at, self.contacts_known_at, self.table.is_stirred = -1, -1, True

    def wake_joined(self, joint: JointRecord) -> None:
        table = self.table
        table.is_stirred = True
        if table.handles[joint.rows.a].id == joint.id_a:
            table.wake(joint.rows.a)
        if joint.id_b >= 0 and table.handles[joint.rows.b].id == joint.id_b:
            table.wake(joint.rows.b)

    def note_joint(self, joint: JointRecord, has_come: bool) -> None:
        """Wake a joint's bodies when it is added or removed, and update whether they may touch."""
        self.wake_joined(joint)
        if joint.id_b >= 0 and not joint.settings.collides:
            joined, ids = self.memory.joined, IdPair(min(joint.id_a, joint.id_b), max(joint.id_a, joint.id_b))
            if has_come:
                joined.insert(id_pair_place(joined, ids), ids)
            else:
                del joined[id_pair_place(joined, ids)]
            self.forget_contacts()

    def detach_joint(self, place: int) -> None:
        joints, tag = self.memory.joints, self.memory.joint_tags[place]
        tag.handle.last, tag.handle.last_name = joints[place], tag.name
        joints[place] = joints[place]._replace(is_removed=True)
        self.note_joint(joints[place], False)
        self.table.has_disturbed = True

    @exported
    def settle_joints(self) -> None:
        """Drop the joints that are gone, and wake what is joined to a body that was written.

        Doing so at each write would make writing or removing bodies one at a time quadratic.
        """
        table, joints, tags, kept = self.table, self.memory.joints, self.memory.joint_tags, 0
        if not table.has_disturbed or len(joints) == 0:
            return
        for place in range(len(joints)):
            rows = joints[place].rows
            if is_attached(table, joints[place]):
                if table.disturbed[rows.a] or (rows.b >= 0 and table.disturbed[rows.b]):
                    self.wake_joined(joints[place])
                if kept < place:
                    joints[kept] = joints[place]
                    tags[kept] = tags[place]
                kept += 1
            elif not joints[place].is_removed:
                self.detach_joint(place)
        del joints[kept:]
        del tags[kept:]
        self.forget_disturbed()

    def forget_disturbed(self) -> None:
        for row in range(len(self.table.disturbed) if self.table.has_disturbed else 0):
            self.table.disturbed[row] = False
        self.table.has_disturbed = False

    @exported
    def is_at_rest(self) -> bool:
        table = self.table
        self.settle_joints()
        table.members.settle()
        for row in table.members.moving:
            if table.proxies.of[row].kind == DYNAMIC and not table.activities[row].is_asleep:
                return False
        return True

    @exported
    def allows_sleep(self) -> bool:
        return self.memory.allows_sleep

    @exported
    def allow_sleep(self, allowed: bool) -> None:
        self.memory.allows_sleep = allowed
        if not allowed:
            self.table.wake_all()

    @exported
    def max_push_speed(self) -> float:
        return self.memory.max_push_speed

    @exported
    def set_max_push_speed(self, speed: float) -> None:
        if speed != self.memory.max_push_speed:
            self.table.wake_all()
        self.memory.max_push_speed = speed

    @exported
    def pair_rules(self) -> Any:
        return self.memory.pair_rules

    @exported
    def set_pair_rules(self, rules: Any) -> None:
        self.memory.pair_rules, self.memory.has_pair_rules = rules, bool(rules)
        self.table.wake_all()
        self.forget_contacts()

    @exported
    def gravity(self) -> Any:
        return exact_pair_of(self.memory.gravity)

    @exported
    def set_gravity(self, x: float, y: float) -> None:
        if not same(self.memory.gravity, Vec(x, y)):
            self.table.wake_all()
        self.memory.gravity = Vec(x, y)

    @exported
    def restitution_rule(self) -> int:
        return self.memory.restitution_rule

    @exported
    def set_restitution_rule(self, rule: int) -> None:
        self.memory.restitution_rule = rule
        self.forget_contacts()

    @exported
    def ignore(self, a: Handle, b: Handle, ignored: bool) -> None:
        first, second = self.table.living_row(a), self.table.living_row(b)
        id_pair, id_pairs = IdPair(min(a.id, b.id), max(a.id, b.id)), self.memory.ignored
        if ignored and not has_id_pair(id_pairs, id_pair):
            id_pairs.insert(id_pair_place(id_pairs, id_pair), id_pair)
        elif not ignored and has_id_pair(id_pairs, id_pair):
            del id_pairs[id_pair_place(id_pairs, id_pair)]
        else:
            return
        self.table.wake(first)
        self.table.wake(second)
        self.forget_contacts()

    @exported
    def remove(self, batch: Batch) -> None:
        table, memory = self.table, self.memory
        for handle in batch.handles:
            if handle.row >= 0:
                table.disturb(table.living_row(handle))
                table.evict(handle.row)
                memory.removals += 1
        # Dropping their entries at each removal would make removing bodies one at a time quadratic.
        if 2 * memory.removals > len(memory.footings) + len(memory.ignored) + len(memory.goals):
            memory.drop_removed(table)

    @exported
    def move_to(self, handle: Handle, x: float, y: float, angle: float) -> None:
        self.table.living_row(handle)
        self.memory.goals.append(Goal(handle.id, Vec(x, y), angle))

    @exported
    def teleport(self, handle: Handle, x: float, y: float, angle: float) -> None:
        """Place a body so that it carries and pushes no character, and cancel its `move_to`."""
        row, memory, kept = self.table.living_row(handle), self.memory, 0
        self.table.jump(row, Vec(x, y), angle)
        self.table.trails[row] = NO_TRAIL
        for index in range(len(memory.footings)):
            if memory.footings[index].floor == handle.id or memory.footings[index].id == handle.id:
                memory.footings[index] = memory.footings[index]._replace(floor=-1)
        for goal in memory.goals:
            if goal.id != handle.id:
                memory.goals[kept] = goal
                kept += 1
        del memory.goals[kept:]

    @exported
    def apply_impulse(
        self, handle: Handle, x: float, y: float, at_point: bool, point_x: float, point_y: float
    ) -> None:
        row, traits = self.table.living_row(handle), handle.traits
        traits.measure()
        state = self.table.states[row]
        velocity, spin = (
            Vec(state.velocity.x + x / traits.mass, state.velocity.y + y / traits.mass),
            state.spin,
        )
        if at_point:
            centre = plus(state.position, turned(traits.centre, rotation_of(state.angle)))
            spin += inverse_inertia_of(traits) * cross(minus(Vec(point_x, point_y), centre), Vec(x, y))
        if not (largest_part(velocity) <= LARGEST and abs(spin) <= LARGEST):
            raise ValueError("this impulse would take the body's velocity or spin beyond 1e+60")
        self.table.set_motion(row, velocity, spin)

    @exported
    def begin_job(self) -> Any:
        """What a worker needs to build the next pair list."""
        self.table.refresh()
        self.table.members.settle()
        return self.table.upkeep.begin_job()
