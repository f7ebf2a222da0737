"""A world's memory as plain lists, out and in, for scene files."""

from typing import Any

from pycollide._kernel.bodies.memory import Footing, IdPair, Load
from pycollide._kernel.bodies.table import Trail
from pycollide._kernel.bodies.traits import DYNAMIC, Handle, Transform
from pycollide._kernel.contacts.frames import OF_PIECES, Row
from pycollide._kernel.dialect import Int64, exported
from pycollide._kernel.dynamics.simulation import Simulation
from pycollide._kernel.math.sorting import Ranked
from pycollide._kernel.math.vectors import Vec, is_zero


def _both(vector: Vec) -> Any:
    return [vector.x, vector.y]


@exported
def listed_memory(world: Simulation) -> Any:
    """The interrupted ids, ignored pairs, loads, goals, footings and trails."""
    table, memory = world.table, world.memory
    interrupted: Any = []
    ignored: Any = []
    loads: Any = []
    goals: Any = []
    footings: Any = []
    trails: Any = []
    table.sort_interrupted()
    for entry in table.interrupted:
        interrupted.append(Int64(entry.rank))
    for id_pair in memory.ignored:
        ignored.append([id_pair.a, id_pair.b])
    for load in memory.loads:
        loads.append(
            [
                load.a,
                load.b,
                load.key_a,
                load.key_b,
                load.first_feature,
                load.second_feature,
                load.first,
                load.second,
                load.grip,
            ]
        )
    for goal in memory.goals:
        goals.append([goal.id, goal.position.x, goal.position.y, goal.angle])
    for footing in memory.footings:
        stood = [footing.floor, *_both(footing.floor_position), footing.floor_angle, *_both(footing.foot)]
        borne = [*_both(footing.squeeze), *_both(footing.belt), footing.waited]
        footings.append([footing.id, footing.walk, *stood, *_both(footing.position), *borne])
    for entry in table.by_id:
        if entry.item >= 0:
            trail, traits = table.trails[entry.item], table.traits[entry.item]
            is_felt = traits.kind != DYNAMIC or not is_zero(traits.one_way)
            if is_felt and (trail.turn != 0.0 or not is_zero(trail.shift)):
                trails.append(
                    [Int64(entry.rank), trail.shift.x, trail.shift.y, trail.walk, trail.turn, trail.is_swept]
                )
    return interrupted, ignored, loads, goals, footings, trails


def _body_now(world: Simulation, handle: Handle) -> int:
    state = world.table.state_of(handle)
    return world.touching.add_body(handle, handle.traits, Transform(state.position, state.angle))


@exported
def recall_touch(
    world: Simulation, a: Handle, b: Handle, depth: float, nx: float, ny: float, time: float, impulse: float
) -> None:
    """For a new world. Pairs must come in the order of their ids, as must loads."""
    first = _body_now(world, a)
    second = _body_now(world, b)
    world.touching.id_pairs.append(IdPair(a.id, b.id))
    world.touching.rows.append(Row(first, second, depth, Vec(nx, ny), time, impulse, OF_PIECES))


@exported
def recall_interruption(world: Simulation, body_id: Int64) -> None:
    world.table.interrupted.append(Ranked(float(body_id), 0))


@exported
def recall_load(
    world: Simulation,
    a: Int64,
    b: Int64,
    key_a: Int64,
    key_b: Int64,
    first_feature: int,
    second_feature: int,
    first: float,
    second: float,
    grip: float,
) -> None:
    world.memory.loaded.append(IdPair(a, b))
    world.memory.loads.append(Load(a, b, key_a, key_b, first_feature, second_feature, first, second, grip))


def _vector_of(pair: Any) -> Vec:
    x, y = pair
    return Vec(x, y)


@exported
def recall_footing(
    world: Simulation,
    body_id: Int64,
    walk: Int64,
    floor_id: Int64,
    vectors: Any,
    floor_angle: float,
    waited: float,
) -> None:
    floor_position, foot, position, squeeze, belt = vectors
    stood, at = _vector_of(floor_position), _vector_of(position)
    world.memory.keep_footing(
        Footing(
            body_id,
            walk,
            floor_id,
            stood,
            floor_angle,
            _vector_of(foot),
            at,
            _vector_of(squeeze),
            _vector_of(belt),
            waited,
        )
    )


@exported
def recall_trail(
    world: Simulation, handle: Handle, dx: float, dy: float, walk: Int64, turn: float, is_swept: bool
) -> None:
    row = world.table.living_row(handle)
    world.table.trails[row] = Trail(Vec(dx, dy), turn, walk, is_swept)
    world.note_trail(row)
