"""A scene's "joints", and their forces in its replay."""

import math
from typing import Any

from pycollide import _kernel
from pycollide._numbers import number
from pycollide.world.joining import Joining
from pycollide.world.scene_replay import handle_in, rows_of, whole


def written_joints(world: Joining) -> tuple[dict[str, Any], list[list[float]]]:
    """The scene's keys, and the replay's rows."""
    joints, next_id = world.joints, _kernel.next_joint_id(world._simulation)
    is_numbered = next_id != len(joints)
    entries = [({"id": joint.id} if is_numbered else {}) | joint.to_dict() for joint in joints]
    keys = {"joints": entries, "next_joint_id": next_id if is_numbered else 0}
    return {key: value for key, value in keys.items() if value}, written_forces(world)


def written_forces(world: Joining) -> list[list[float]]:
    forces = [[joint.id, *_kernel.joint_forces(world._simulation, joint._handle)] for joint in world.joints]
    return [row for row in forces if any(row[1:])]


def add_joint(world: Joining, entry: Any) -> None:
    """One whose body was deleted from the file by hand goes with it."""
    if not isinstance(entry, dict):
        raise TypeError(f"expected an object, not {entry!r:.60}")
    options, simulation = dict(entry), world._simulation
    joint_id = whole(options.pop("id", _kernel.next_joint_id(simulation)), "id")
    if joint_id < _kernel.next_joint_id(simulation):
        raise ValueError(f"id {joint_id} is not above that of the joint before")
    kind, a, b = (options.pop(key, None) for key in ("kind", "a", "b"))
    if isinstance(limits := options.get("limits"), list) and len(limits) == 2:
        options["limits"] = [
            end if limit is None else limit for limit, end in zip(limits, (-math.inf, math.inf), strict=True)
        ]
    for name in options.keys() & {"max_torque", "max_force", "breaks_at"}:
        options[name] = math.inf if options[name] is None else options[name]
    _kernel.skip_joint_ids(simulation, joint_id)
    if all([handle_in(simulation, a), b is None or handle_in(simulation, b)]):
        world.add_joint(kind, world[a], None if b is None else world[b], **options)
    _kernel.skip_joint_ids(simulation, joint_id + 1)


def recall_forces(world: Joining, replay: dict[str, Any]) -> None:
    for joint_id, *values in rows_of(replay, "joints", 9):
        forces = [number(value, "a joint's force") for value in values]
        if handle := _kernel.joint_handle_of(world._simulation, whole(joint_id, "a joint's id")):
            _kernel.recall_joint_forces(world._simulation, handle, forces)
