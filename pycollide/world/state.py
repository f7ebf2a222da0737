"""`World.state`: all that steps and moves change, as few bytes. It is a scene's replay, and the poses."""

import struct
import zlib
from typing import Any

import numpy as np

from pycollide import _kernel
from pycollide.world import scene_joints, scene_replay
from pycollide.world.batches import Bodies
from pycollide.world.joining import Joining

_MARK = b"pcs1"
# The mark, the checksum of the bodies' and joints' ids and kinds, and the length of the rest when inflated.
_HEADER = struct.Struct("<4sII")
_COUNT = struct.Struct("<q")
_LAYOUTS = {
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
    "poses": "q6d",
}


def _cast_of(world: Joining) -> int:
    bodies = world.select()
    kinds = "".join(kind[0] for kind in bodies._setting("kind", np.object_))
    joints = [(joint.id, joint.kind, joint.a.id, joint.b and joint.b.id) for joint in world.joints]
    return zlib.crc32(bodies.ids.astype("<i8").tobytes() + f"{kinds}{joints}".encode())


def _movers(world: Joining, replay: dict[str, Any]) -> Bodies:
    """A static body moves only as a character."""
    bodies = world.select()
    has_walked = np.isin(bodies.ids, [row[0] for row in replay["footings"]])
    return bodies[(bodies._setting("kind", np.object_) != "static") | has_walked]


def _inflated(world: Joining) -> bytes:
    _, forces = scene_joints.written_joints(world)
    replay, removed, _ = scene_replay.written_replay(world._simulation)
    gone, movers = {handle.id for handle in removed}, _movers(world, replay)
    states = np.column_stack([movers.positions, movers.angles, movers.velocities, movers.spins])
    rows = replay | {
        **{
            key: [row for row in replay[key] if gone.isdisjoint(row[:2])] for key in ("touching", "pressures")
        },
        "footings": [[*row[:2], -1 if row[2] is None else row[2], *row[3:]] for row in replay["footings"]],
        "interrupted": [[body_id] for body_id in replay["interrupted"]],
        "joints": forces,
        "poses": [
            [body_id, *state] for body_id, state in zip(movers.ids.tolist(), states.tolist(), strict=True)
        ],
    }
    parts = [_COUNT.pack(replay["walks"])]
    for key, layout in _LAYOUTS.items():
        parts += [_COUNT.pack(len(rows[key])), *(struct.pack(f"<{layout}", *row) for row in rows[key])]
    return b"".join(parts)


def written(world: Joining) -> bytes:
    content = _inflated(world)
    return _HEADER.pack(_MARK, _cast_of(world), len(content)) + zlib.compress(content)


def checksum(world: Joining) -> int:
    return zlib.crc32(_inflated(world), _cast_of(world))


def parsed(world: Joining, data: Any) -> dict[str, Any]:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"data must be the bytes that state() returned, not {data!r:.60}")
    data = bytes(data)
    if len(data) < _HEADER.size or not data.startswith(_MARK):
        raise ValueError("these bytes are not a world's state")
    _, cast, size = _HEADER.unpack_from(data)
    if cast != _cast_of(world):
        raise ValueError("this state is of a world with other bodies or joints")
    try:
        inflater = zlib.decompressobj()
        content = inflater.decompress(data[_HEADER.size :], size + 1)
        if len(content) != size or not inflater.eof or inflater.unused_data:
            raise ValueError("this state is damaged: it has the wrong length")
        return _sections_of(content)
    except (zlib.error, struct.error) as error:
        raise ValueError(f"this state is damaged: {error}") from None


def _sections_of(content: bytes) -> dict[str, Any]:
    replay: dict[str, Any] = {"walks": _COUNT.unpack_from(content)[0]}
    start = _COUNT.size
    for key, layout in _LAYOUTS.items():
        [count], start = _COUNT.unpack_from(content, start), start + _COUNT.size
        end = start + count * struct.calcsize(f"<{layout}")
        if not start <= end <= len(content):
            raise ValueError(f"this state is damaged: its {key} do not fit")
        replay[key], start = list(map(list, struct.iter_unpack(f"<{layout}", content[start:end]))), end
    return replay | {
        "footings": [[*row[:2], None if row[2] < 0 else row[2], *row[3:]] for row in replay["footings"]],
        "interrupted": [body_id for [body_id] in replay["interrupted"]],
    }


def recall(world: Joining, replay: dict[str, Any]) -> None:
    simulation, movers = world._simulation, _movers(world, replay)
    if [row[0] for row in replay["poses"]] != movers.ids.tolist():
        raise ValueError("it has the poses of other bodies")
    states = np.array([row[1:] for row in replay["poses"]]).reshape(-1, 6)
    movers.positions, movers.angles = states[:, :2], states[:, 2]
    movers.velocities, movers.spins = states[:, 3:5], states[:, 5]
    _kernel.forget_replay(simulation)
    scene_replay.recall_replay(simulation, replay)
    scene_joints.recall_forces(world, replay)
    scene_replay.recall_activities(simulation, replay)
