"""`World.state`: all that steps and moves change, as few bytes. It is a scene's replay, and the poses."""

import struct
import zlib
from itertools import starmap
from typing import Any

import numpy as np

from pycollide import _kernel
from pycollide._numbers import Flags
from pycollide.shapes import Point
from pycollide.world import scene_joints, scene_replay
from pycollide.world.batches import Bodies
from pycollide.world.joining import Joining
from pycollide.world.settings import Settings, traits_of

_MARK = b"pcs1"
# The mark, the checksum of the bodies' and joints' ids and kinds, and that of the deflated rest.
_HEADER = struct.Struct("<4sII")
_COUNT = struct.Struct("<q")
_LAYOUTS = {
    key: struct.Struct(f"<{layout}")
    for key, layout in {
        "touching": "2q4d",
        "pressures": "2q2d",
        "contacts": "4q2i4d",
        "activities": "qd3?",
        "goals": "q3d",
        "footings": "3q7d",
        "burdens": "q6d",
        "shifts": "q2dq",
        "swings": "qd?",
        "interrupted": "q",
        "joints": "q8d",
        "removed": "qI",  # the id, and the length of the group's name, which follows the poses
    }.items()
}
_POSE = np.dtype(
    [("id", "<i8"), ("position", "<f8", 2), ("angle", "<f8"), ("velocity", "<f8", 2), ("spin", "<f8")]
)
_AT_ORIGIN = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)  # a pose and its rates
_MOST_BYTES = 2**28  # when inflated: far more than a step's limit of contacts allows


class Roster:
    """A world's bodies and joints, which a state must agree with."""

    def __init__(self, world: Joining) -> None:
        world._simulation.settle_joints()  # a removal takes its joints and wakes its neighbours only then
        self.world, self._bodies = world, world.select()
        kinds = self._bodies.kinds
        self._moves: Flags = kinds != "static"
        joints = [
            (joint.id, joint.kind, joint._handle.a.id, joint.b and joint.b.id) for joint in world.joints
        ]
        parts = self._bodies.ids.astype("<i8"), self._moves, kinds == "dynamic"
        self.checksum = zlib.crc32(b"".join(part.tobytes() for part in parts) + repr(joints).encode())

    def movers(self, replay: dict[str, Any]) -> Bodies:
        """A static body moves only as a character."""
        chosen: Flags = self._moves | np.isin(self._bodies.ids, [row[0] for row in replay["footings"]])
        return self._bodies[chosen]

    def require_poses(self, replay: dict[str, Any]) -> None:
        """A static body that has walked only here has no pose in the state to go back to."""
        walked = {row[0] for row in _kernel.listed_memory(self.world._simulation)[3]}
        for body_id in sorted(walked - {row[0] for row in replay["footings"]}):
            if (body := self.world[body_id]).kind == "static":
                raise ValueError(
                    f"{body!r} is static and had not moved when this state was taken, so the state does "
                    'not say where it was: make a character kind="kinematic"'
                )


def _inflated(roster: Roster) -> bytes:
    simulation = roster.world._simulation
    replay, removed, _ = scene_replay.written_replay(simulation)
    movers = roster.movers(replay)
    poses = np.empty(len(movers), _POSE)
    poses["id"], poses["position"], poses["angle"] = movers.ids, movers.positions, movers.angles
    poses["velocity"], poses["spin"] = movers.velocities, movers.spins
    groups = [handle.traits.settings.group.encode(errors="surrogatepass") for handle in removed]
    rows: dict[str, Any] = replay | {
        "footings": [[*row[:2], -1 if row[2] is None else row[2], *row[3:]] for row in replay["footings"]],
        "interrupted": [[each] for each in sorted({*replay["interrupted"]} - {gone.id for gone in removed})],
        "joints": scene_joints.written_forces(roster.world),
        "removed": [(handle.id, len(group)) for handle, group in zip(removed, groups, strict=True)],
    }
    parts = [_COUNT.pack(replay["walks"])]
    for key, layout in _LAYOUTS.items():
        parts += [_COUNT.pack(len(rows[key])), *starmap(layout.pack, rows[key])]
    return b"".join([*parts, _COUNT.pack(len(poses)), poses.tobytes(), *groups])


def written(world: Joining) -> bytes:
    roster = Roster(world)
    deflated = zlib.compress(_inflated(roster), 1)
    return _HEADER.pack(_MARK, roster.checksum, zlib.crc32(deflated)) + deflated


def checksum(world: Joining) -> int:
    roster = Roster(world)
    return zlib.crc32(_inflated(roster), roster.checksum)


def parsed(roster: Roster, data: Any) -> dict[str, Any]:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"data must be the bytes that state() returned, not {data!r:.60}")
    data = bytes(data)
    if len(data) < _HEADER.size or not data.startswith(_MARK):
        raise ValueError("these bytes are not a world's state")
    (_, of_roster, of_rest), deflated = _HEADER.unpack_from(data), data[_HEADER.size :]
    if zlib.crc32(deflated) != of_rest:
        raise ValueError("this state is damaged or cut short")
    if of_roster != roster.checksum:
        raise ValueError("this state is of a world with other bodies or joints")
    try:
        inflater = zlib.decompressobj()
        content = inflater.decompress(deflated, _MOST_BYTES)
        if not inflater.eof or inflater.unused_data:
            raise ValueError("it has the wrong length")
        replay = _sections_of(content)
    except (zlib.error, struct.error, ValueError) as error:
        raise ValueError(f"this state is damaged: {error}") from None
    roster.require_poses(replay)
    return replay


def _sections_of(content: bytes) -> dict[str, Any]:
    place = 0

    def take(size: int) -> bytes:
        nonlocal place
        if not 0 <= size <= len(content) - place:
            raise ValueError("a part of it does not fit")
        place += size
        return content[place - size : place]

    def count() -> int:
        return int.from_bytes(take(_COUNT.size), "little", signed=True)

    replay: dict[str, Any] = {"walks": count()}
    for key, layout in _LAYOUTS.items():
        replay[key] = list(map(list, layout.iter_unpack(take(count() * layout.size))))
    replay["poses"] = np.frombuffer(take(count() * _POSE.itemsize), _POSE)
    replay["removed"] = {each: take(size).decode(errors="surrogatepass") for each, size in replay["removed"]}
    if place != len(content):
        raise ValueError("it has the wrong length")
    return replay | {
        "footings": [[*row[:2], None if row[2] < 0 else row[2], *row[3:]] for row in replay["footings"]],
        "interrupted": [body_id for [body_id] in replay["interrupted"]],
    }


def _removed_handles(simulation: _kernel.Simulation, groups: dict[int, str]) -> list[_kernel.Handle]:
    """The bodies whose pairs are yet to end. One that touched nothing here is gone, so a point stands in."""
    known = {handle.id: handle for handle in scene_replay.written_replay(simulation)[1]} if groups else {}
    return [
        known.get(scene_replay.whole(body_id, "a body's id"))
        or _kernel.removed_handle(traits_of(Settings(Point(0, 0), group=group)), body_id, *_AT_ORIGIN, True)
        for body_id, group in groups.items()
    ]


def recall(roster: Roster, replay: dict[str, Any]) -> None:
    simulation, movers, poses = roster.world._simulation, roster.movers(replay), replay["poses"]
    if not np.array_equal(poses["id"], movers.ids):
        raise ValueError("it has the poses of other bodies")
    removed = _removed_handles(simulation, replay["removed"])
    movers.positions, movers.angles = poses["position"], poses["angle"]
    movers.velocities, movers.spins = poses["velocity"], poses["spin"]
    _kernel.forget_replay(simulation)
    scene_replay.recall_replay(simulation, replay, removed)
    scene_joints.recall_forces(roster.world, replay)
    scene_replay.recall_activities(simulation, replay)
