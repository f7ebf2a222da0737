"""A world's memory as plain lists, out and in, for scene files."""

from typing import Any

from pycollide._kernel.bodies.joints import NO_JOINT_LOADS
from pycollide._kernel.bodies.memory import Footing, IdPair, same_id_pair
from pycollide._kernel.bodies.table import AWAKE, NO_TRAIL, Activity, Trail
from pycollide._kernel.bodies.traits import DYNAMIC, Handle, Transform
from pycollide._kernel.contacts.frames import MEASURED, Frame, Row
from pycollide._kernel.contacts.pair_rules import NO_PAIR_RULE
from pycollide._kernel.contacts.table import ContactRecord, ContactTable, Impulses, is_loaded, unmeasured_pair
from pycollide._kernel.dialect import Int64, exported
from pycollide._kernel.geometry.manifold import Manifold, ManifoldPoint
from pycollide._kernel.math.sorting import Pair, Ranked
from pycollide._kernel.math.tuning import TIME_TO_SLEEP
from pycollide._kernel.math.vectors import ZERO, Vec, is_zero
from pycollide._kernel.worlds.simulation import Simulation


def _both(vector: Vec) -> Any:
    return [vector.x, vector.y]


@exported
def listed_memory(world: Simulation) -> Any:
    """The interrupted ids, ignored pairs, goals, footings and trails."""
    table, memory = world.table, world.memory
    interrupted: Any = []
    ignored: Any = []
    goals: Any = []
    footings: Any = []
    trails: Any = []
    table.sort_interrupted()
    memory.drop_removed(table)
    for entry in table.interrupted:
        interrupted.append(Int64(entry.rank))
    for id_pair in memory.ignored:
        ignored.append([id_pair.a, id_pair.b])
    for goal in memory.goals:
        goals.append([goal.id, goal.position.x, goal.position.y, goal.angle])
    for footing in memory.footings:
        stood = [footing.floor, *_both(footing.floor_position), footing.floor_angle, *_both(footing.foot)]
        borne = [*_both(footing.squeeze), *_both(footing.belt), footing.waited, footing.weight]
        footings.append([footing.id, footing.walk, *stood, *_both(footing.position), *borne])
    for entry in table.by_id:
        if entry.item >= 0:
            trail, traits = table.trails[entry.item], table.traits[entry.item]
            is_felt = traits.kind != DYNAMIC or not is_zero(traits.one_way)
            if is_felt and (trail.turn != 0.0 or not is_zero(trail.shift)):
                trails.append(
                    [Int64(entry.rank), trail.shift.x, trail.shift.y, trail.walk, trail.turn, trail.is_swept]
                )
    return interrupted, ignored, goals, footings, trails


@exported
def listed_contacts(world: Simulation) -> Any:
    """The contacts that bear a load, for warm starting. The others are found again from the bodies."""
    listed: Any = []
    table = world.contact_table
    for pair in table.pairs:
        is_living = min(world.table.row_of(pair.ids.a), world.table.row_of(pair.ids.b)) >= 0
        for index in range(pair.first, pair.first + pair.contacts if is_living else pair.first):
            contact, forces = table.contacts[index], table.forces[index]
            if is_loaded(forces):
                names = [pair.ids.a, pair.ids.b, contact.key_a, contact.key_b]
                features = [contact.manifold.first.feature, contact.manifold.second.feature]
                listed.append(
                    [*names, *features, forces.first, forces.second, forces.tangent, forces.rolling]
                )
    return listed


@exported
def listed_activities(world: Simulation) -> Any:
    listed: Any = []
    for entry in world.table.by_id:
        activity = world.table.activities[entry.item] if entry.item >= 0 else AWAKE
        if activity.still_time > 0.0 or activity.is_crowded or activity.is_on_one_way:
            listed.append(
                [
                    Int64(entry.rank),
                    activity.still_time,
                    activity.is_asleep,
                    activity.is_crowded,
                    activity.is_on_one_way,
                ]
            )
    return listed


@exported
def recall_activity(
    world: Simulation,
    handle: Handle,
    still_time: float,
    is_asleep: bool,
    is_crowded: bool,
    is_on_one_way: bool,
) -> None:
    table = world.table
    row = table.living_row(handle)
    can_sleep = world.memory.allows_sleep and table.enabled[row] and handle.traits.kind == DYNAMIC
    is_asleep = (
        is_asleep and can_sleep and table.states[row].spin == 0.0 and is_zero(table.states[row].velocity)
    )
    still_time = TIME_TO_SLEEP if is_asleep else still_time if can_sleep else 0.0
    table.set_activity(row, Activity(still_time, is_asleep, is_crowded, is_on_one_way))


def _body_now(world: Simulation, handle: Handle) -> int:
    state = world.table.state_of(handle)
    return world.touching.add_body(handle, handle.traits, Transform(state.position, state.angle))


@exported
def recall_touch(
    world: Simulation,
    a: Handle,
    b: Handle,
    depth: float,
    nx: float,
    ny: float,
    time: float,
    impulse: float,
    speed: float,
) -> None:
    """Restore a touching pair in a new world. Pairs must come in the order of their ids."""
    first = _body_now(world, a)
    second = _body_now(world, b)
    world.touching.id_pairs.append(IdPair(a.id, b.id))
    world.touching.rows.append(Row(first, second, depth, Vec(nx, ny), time, impulse, speed, MEASURED))


@exported
def recall_interruption(world: Simulation, body_id: Int64) -> None:
    world.table.interrupted.append(Ranked(float(body_id), 0))


@exported
def recall_contact(world: Simulation, a: Int64, b: Int64, keys: Any, features: Any, forces: Any) -> None:
    """Restore a contact's cached forces, with which the next step warm-starts it.

    Contacts must come in the order of their bodies' ids.
    """
    table, ids = world.contact_table, IdPair(a, b)
    key_a, key_b = keys
    first_feature, second_feature = features
    first, second, tangent, rolling = forces
    if len(table.pairs) == 0 or not same_id_pair(table.pairs[-1].ids, ids):
        table.pairs.append(unmeasured_pair(ids, Pair(-1, -1), NO_PAIR_RULE, len(table.contacts)))
    manifold = Manifold(
        ZERO, 2, ManifoldPoint(ZERO, 0.0, first_feature), ManifoldPoint(ZERO, 0.0, second_feature)
    )
    table.contacts.append(ContactRecord(manifold, key_a, key_b, False))
    table.forces.append(Impulses(first, second, tangent, rolling))
    table.pairs[-1] = table.pairs[-1]._replace(contacts=table.pairs[-1].contacts + 1)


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
    weight: float,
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
            weight,
        )
    )


@exported
def recall_trail(
    world: Simulation, handle: Handle, dx: float, dy: float, walk: Int64, turn: float, is_swept: bool
) -> None:
    row = world.table.living_row(handle)
    world.table.trails[row] = Trail(Vec(dx, dy), turn, walk, is_swept)
    world.note_trail(row)


@exported
def forget_replay(world: Simulation) -> None:
    """Clear all that the `recall` functions restore, so that they can be used on a world that has run."""
    table, memory = world.table, world.memory
    world.settle_joints()
    world.touching, world.contact_table, world.longest_shift = Frame(), ContactTable(), 0.0
    world.forget_contacts()
    table.interrupted.clear()
    memory.goals.clear()
    memory.footings.clear()
    for row in range(table.rows()):
        table.trails[row] = NO_TRAIL
        table.set_activity(row, AWAKE)
    for place in range(len(memory.joints)):
        memory.joints[place] = memory.joints[place]._replace(loads=NO_JOINT_LOADS, force=ZERO, torque=0.0)
