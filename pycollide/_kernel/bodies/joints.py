"""The joints of a world, as it keeps them between steps."""

from typing import Any, NamedTuple

from pycollide._kernel.bodies.table import BodyTable
from pycollide._kernel.bodies.traits import Handle
from pycollide._kernel.dialect import Int64, Public
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import Vec

# Kinds that are alike have neighbouring numbers, so that a range of numbers picks a family.
JOINT_PIN = 0
JOINT_WELD = 1
JOINT_SLIDER = 2
JOINT_WHEEL = 3
JOINT_ROD = 4
JOINT_ROPE = 5
JOINT_SPRING = 6
JOINT_GRAB = 7


class JointSettings(NamedTuple):
    anchor_a: Vec  # each in its body's own coordinates
    anchor_b: Vec
    axis: Vec  # in the coordinates of b
    rest_angle: float
    low: float  # infinite for no limit
    high: float
    motor_speed: float
    strongest: float  # the most force or torque of its motor or grab
    length: float
    frequency: float
    damping_ratio: float
    breaks_at: float
    collides: bool


class JointLoads(NamedTuple):
    """The force or torque in each of a joint's rows, which warm-starts the next step."""

    first: float
    second: float
    third: float
    limit: float
    motor: float


NO_JOINT_LOADS = JointLoads(0.0, 0.0, 0.0, 0.0, 0.0)


# Which of a joint's loads a row bears.
LOAD_FIRST = 0
LOAD_SECOND = 1
LOAD_THIRD = 2
LOAD_LIMIT = 3
LOAD_MOTOR = 4
LOAD_NONE = 5


def load_of(loads: JointLoads, load: int) -> float:
    if load <= LOAD_SECOND:
        return loads.second if load == LOAD_SECOND else loads.first
    return loads.third if load == LOAD_THIRD else loads.limit if load == LOAD_LIMIT else loads.motor


def with_load(loads: JointLoads, load: int, value: float) -> JointLoads:
    return JointLoads(
        value if load == LOAD_FIRST else loads.first,
        value if load == LOAD_SECOND else loads.second,
        value if load == LOAD_THIRD else loads.third,
        value if load == LOAD_LIMIT else loads.limit,
        value if load == LOAD_MOTOR else loads.motor,
    )


class JointRecord(NamedTuple):
    id: Int64
    kind: int
    id_a: Int64
    id_b: Int64  # -1 for the ground, as is its row
    rows: Pair
    is_removed: bool
    settings: JointSettings
    loads: JointLoads
    force: Vec  # on a, in the latest step
    torque: float


class JointHandle:
    """One joint's identity. It outlives the joint, and then owns its last record."""

    id: Public[Int64]
    a: Public[Handle]
    b: Public[Any]  # a handle, or None
    joint: Public[Any]  # a weak reference to its Joint, or None
    last: JointRecord
    last_name: Any


class JointTag:
    """Owns the part of a joint that is Python objects, and never changes, so that snapshots can share it."""

    handle: JointHandle
    name: Any

    def __init__(self, handle: JointHandle, name: Any) -> None:
        self.handle, self.name = handle, name


def joint_place(joints: list[JointRecord], joint_id: Int64) -> int:
    """The index of a joint in the list, which is sorted by id, or where it would be inserted."""
    low, high = 0, len(joints)
    while low < high:
        middle = low + (high - low) // 2
        if joints[middle].id < joint_id:
            low = middle + 1
        else:
            high = middle
    return low


def is_attached(table: BodyTable, joint: JointRecord) -> bool:
    """Whether it and its bodies are still in the world."""
    has_b = joint.id_b < 0 or table.handles[joint.rows.b].id == joint.id_b
    return has_b and table.handles[joint.rows.a].id == joint.id_a and not joint.is_removed
