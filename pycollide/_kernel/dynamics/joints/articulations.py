"""Articulations: the sets of dynamic bodies that joints alone connect."""

from typing import NamedTuple

from pycollide._kernel.bodies.joints import JOINT_GRAB, JOINT_WELD, NO_JOINT_LOADS, JointLoads, JointRecord
from pycollide._kernel.dialect import inf, resize, sqrt
from pycollide._kernel.dynamics.context import GROUND, StepContext
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import ZERO, Vec, length_of


class Articulation(NamedTuple):
    """Stretches of the lists of bodies and of joints."""

    first_body: int
    end_body: int
    first_joint: int
    end_joint: int
    mass: float


class JointForces(NamedTuple):
    """The part of a joint's record that a step changes."""

    loads: JointLoads
    force: Vec
    torque: float


NO_JOINT_FORCES = JointForces(NO_JOINT_LOADS, ZERO, 0.0)


class Articulations:
    """Owns them for one step, and each joint's forces as that step leaves them.

    Joints are listed in reverse Cuthill-McKee order, in which a tree's matrix is factored with no fill.
    """

    context: StepContext
    listed: list[Articulation]
    bodies: list[int]  # slots
    order: list[int]  # places among the joints
    ends: list[Pair]  # each joint's slots; GROUND twice if it is idle
    joints: list[JointRecord]  # the world's
    forces: list[JointForces]
    _numbers: list[int]  # each slot's place in `listed`, or -1
    _heads: list[int]  # each slot's first end, as twice a joint's place plus its side, or -1
    _nexts: list[int]
    _is_listed: list[bool]

    def __init__(self, context: StepContext) -> None:
        self.context, self.listed, self.bodies = context, list[Articulation](), list[int]()
        self.order, self.ends, self.joints = list[int](), list[Pair](), list[JointRecord]()
        self._numbers, self._heads, self._nexts = list[int](), list[int](), list[int]()
        self._is_listed, self.forces = list[bool](), list[JointForces]()

    def number_of(self, slot: int) -> int:
        return self._numbers[slot] if len(self.joints) > 0 else -1

    def build(self) -> None:
        context = self.context
        self.listed.clear()
        self.bodies.clear()
        self.order.clear()
        self.ends.clear()
        self.forces.clear()
        self.joints = context.memory.joints
        if len(self.joints) == 0:
            return
        self._numbers.clear()
        self._heads.clear()
        self._is_listed.clear()
        resize(self._numbers, context.count, -1)
        resize(self._heads, context.count, -1)
        resize(self._is_listed, len(self.joints), False)
        resize(self._nexts, 2 * len(self.joints), -1)
        for place in range(len(self.joints)):
            self._link(place)
        for slot in range(1, context.count):
            if self._heads[slot] >= 0 and self._numbers[slot] < 0:
                self._search_from(slot)

    def _link(self, place: int) -> None:
        context, rows = self.context, self.joints[place].rows
        a, b = context.slot_of(rows.a), context.slot_of(rows.b) if rows.b >= 0 else GROUND
        is_enabled = context.table.enabled[rows.a] and (rows.b < 0 or context.table.enabled[rows.b])
        if not (is_enabled and (context.bodies[a].is_dynamic or context.bodies[b].is_dynamic)):
            self.ends.append(Pair(GROUND, GROUND))
            self.forces.append(NO_JOINT_FORCES)
            return
        joint = self.joints[place]
        self.forces.append(JointForces(joint.loads, joint.force, joint.torque))
        self.ends.append(Pair(a, b))
        for side in range(2):
            slot = b if side else a
            if context.bodies[slot].is_dynamic:
                self._nexts[2 * place + side] = self._heads[slot]
                self._heads[slot] = 2 * place + side

    def _search_from(self, root: int) -> None:
        """List the articulation that a body is in, breadth first."""
        bodies, order, number = self.bodies, self.order, len(self.listed)
        first_body, first_joint, mass = len(bodies), len(order), 0.0
        bodies.append(root)
        self._numbers[root] = number
        visited = first_body
        while visited < len(bodies):
            slot, end = bodies[visited], self._heads[bodies[visited]]
            inverse_mass = self.context.bodies[slot].inverse_mass
            mass, visited = mass + (1.0 / inverse_mass if inverse_mass > 0.0 else 0.0), visited + 1
            while end >= 0:
                place, end = end // 2, self._nexts[end]
                other = self.ends[place].a + self.ends[place].b - slot
                if not self._is_listed[place]:
                    self._is_listed[place] = True
                    order.append(place)
                if self.context.bodies[other].is_dynamic and self._numbers[other] < 0:
                    self._numbers[other] = number
                    bodies.append(other)
        for offset in range((len(order) - first_joint) // 2):
            early, late = order[first_joint + offset], order[len(order) - 1 - offset]
            order[first_joint + offset] = late
            order[len(order) - 1 - offset] = early
        self.listed.append(Articulation(first_body, len(bodies), first_joint, len(order), mass))

    def is_broken(self, place: int) -> bool:
        breaks_at = self.joints[place].settings.breaks_at
        return breaks_at < inf and length_of(self.forces[place].force) > breaks_at

    def tension_of(self, place: int) -> float:
        """The force that a joint bears, without that of hits, which is over by the next step."""
        kind, loads = self.joints[place].kind, self.forces[place].loads
        if kind <= JOINT_WELD:
            return sqrt(loads.first * loads.first + loads.second * loads.second)
        return (
            length_of(self.forces[place].force) if kind == JOINT_GRAB else abs(loads.first) + abs(loads.limit)
        )
