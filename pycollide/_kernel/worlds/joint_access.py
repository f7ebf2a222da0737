"""Making, reading, writing and removing joints."""

from typing import Any

from pycollide._kernel.bodies.joints import (
    NO_JOINT_LOADS,
    JointHandle,
    JointLoads,
    JointRecord,
    JointSettings,
    JointTag,
    is_attached,
    joint_place,
)
from pycollide._kernel.bodies.traits import Handle
from pycollide._kernel.dialect import Int64, exported, reserve
from pycollide._kernel.math.sorting import Pair
from pycollide._kernel.math.vectors import ZERO, Vec
from pycollide._kernel.worlds.simulation import Simulation


def _settings_from(values: Any) -> JointSettings:
    (
        ax,
        ay,
        bx,
        by,
        axis_x,
        axis_y,
        rest_angle,
        low,
        high,
        speed,
        strongest,
        length,
        hertz,
        ratio,
        breaks_at,
        collides,
    ) = values
    return JointSettings(
        Vec(ax, ay),
        Vec(bx, by),
        Vec(axis_x, axis_y),
        rest_angle,
        low,
        high,
        speed,
        strongest,
        length,
        hertz,
        ratio,
        breaks_at,
        collides,
    )


def _living_place(world: Simulation, handle: JointHandle) -> int:
    """The joint's index in the world's list, or -1 if it is no longer in the world."""
    joints, place = world.memory.joints, joint_place(world.memory.joints, handle.id)
    is_there = place < len(joints) and world.memory.joint_tags[place].handle is handle
    return place if is_there and is_attached(world.table, joints[place]) else -1


def _record_of(world: Simulation, handle: JointHandle) -> JointRecord:
    place = _living_place(world, handle)
    if place >= 0:
        handle.last, handle.last_name = world.memory.joints[place], world.memory.joint_tags[place].name
    return handle.last


@exported
def new_joint_handle(joint_id: Int64, kind: int, a: Handle, b: Any, values: Any, name: Any) -> JointHandle:
    """The handle of a joint that is in no world yet. `attach_joint` adds it to one."""
    handle, settings = JointHandle(), _settings_from(values)
    id_b, row_b = Int64(-1), -1
    if b is not None:
        id_b, row_b = b.id, b.row
    handle.id, handle.a, handle.b, handle.joint, handle.last_name = joint_id, a, b, None, name
    handle.last = JointRecord(
        joint_id, kind, a.id, id_b, Pair(a.row, row_b), False, settings, NO_JOINT_LOADS, ZERO, 0.0
    )
    return handle


@exported
def next_joint_id(world: Simulation) -> Int64:
    return world.memory.next_joint_id


@exported
def skip_joint_ids(world: Simulation, until: Int64) -> None:
    world.memory.next_joint_id = max(world.memory.next_joint_id, until)


@exported
def attach_joint(world: Simulation, handle: JointHandle) -> None:
    """Add a new joint to the world. Its bodies must be in it, and its id the highest yet."""
    memory, tag = world.memory, JointTag(handle, handle.last_name)
    reserve(memory.joint_tags, len(memory.joints) + 1)
    memory.joints.append(handle.last)
    memory.joint_tags.append(tag)
    memory.next_joint_id = handle.id + 1
    world.note_joint(handle.last, True)


@exported
def remove_joint(world: Simulation, handle: JointHandle) -> None:
    place = _living_place(world, handle)
    if place >= 0:
        world.detach_joint(place)


@exported
def write_joint(world: Simulation, handle: JointHandle, values: Any, name: Any) -> None:
    place, memory, settings = _living_place(world, handle), world.memory, _settings_from(values)
    if place < 0:
        raise ValueError("the joint has been removed from its world, so it can only be read")
    if name != memory.joint_tags[place].name:
        memory.joint_tags[place] = JointTag(handle, name)
    if values != joint_values(world, handle):
        before = memory.joints[place]
        memory.joints[place] = before._replace(settings=settings)
        world.wake_joined(before)
        if settings.collides != before.settings.collides:
            world.note_joint(before, False)
            world.note_joint(memory.joints[place], True)


@exported
def is_joint_alive(world: Simulation, handle: JointHandle) -> bool:
    return _living_place(world, handle) >= 0


@exported
def joint_kind(handle: JointHandle) -> int:
    return handle.last.kind


@exported
def joint_name(world: Simulation, handle: JointHandle) -> Any:
    _record_of(world, handle)
    return handle.last_name


@exported
def joint_values(world: Simulation, handle: JointHandle) -> Any:
    """The joint's settings as the flat tuple that `write_joint` takes."""
    it = _record_of(world, handle).settings
    return (
        it.anchor_a.x,
        it.anchor_a.y,
        it.anchor_b.x,
        it.anchor_b.y,
        it.axis.x,
        it.axis.y,
        it.rest_angle,
        it.low,
        it.high,
        it.motor_speed,
        it.strongest,
        it.length,
        it.frequency,
        it.damping_ratio,
        it.breaks_at,
        it.collides,
    )


@exported
def joint_forces(world: Simulation, handle: JointHandle) -> Any:
    """The force, the torque and the five loads."""
    joint = _record_of(world, handle)
    loads = joint.loads
    return (
        joint.force.x,
        joint.force.y,
        joint.torque,
        loads.first,
        loads.second,
        loads.third,
        loads.limit,
        loads.motor,
    )


@exported
def recall_joint_forces(world: Simulation, handle: JointHandle, values: Any) -> None:
    x, y, torque, first, second, third, limit, motor = values
    place, loads = _living_place(world, handle), JointLoads(first, second, third, limit, motor)
    handle.last = _record_of(world, handle)._replace(force=Vec(x, y), torque=torque, loads=loads)
    if place >= 0:
        world.memory.joints[place] = handle.last


@exported
def joint_handle_of(world: Simulation, joint_id: Int64) -> Any:
    place, tags = joint_place(world.memory.joints, joint_id), world.memory.joint_tags
    is_there = place < len(tags) and tags[place].handle.id == joint_id
    return tags[place].handle if is_there and is_attached(world.table, world.memory.joints[place]) else None


@exported
def joint_handles(world: Simulation, body_id: Int64) -> Any:
    """The handles of the joints on one body, or of all joints if `body_id` is -1."""
    listed: Any = []
    world.settle_joints()
    for place in range(len(world.memory.joints)):
        joint = world.memory.joints[place]
        if body_id < 0 or joint.id_a == body_id or joint.id_b == body_id:
            listed.append(world.memory.joint_tags[place].handle)
    return listed
