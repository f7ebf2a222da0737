"""Sleep changes the cost of a step, and nothing that a game would notice."""

import copy
import json
import pickle

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BODIES, BOX, DT, GRAVITY, ground, room, run, spots, state

SLAB = pc.Rect(-48, 0, 96, 16)


def tower(floor=SLAB, sleep=True, corner=(0, 0), **options):
    """Two boxes that have stood on a floor for a second."""
    world = pc.World(gravity=(0, GRAVITY), sleep=sleep)
    base = world.add(floor, corner, **{"kind": "static", "friction": 0.5, "group": "floor"} | options)
    low, high = world.add_many(BOX, [(0, -8), (0, -24)], rotates=True, friction=0.5, mass=[3, 2], group="box")
    run(world, 1)
    assert world.at_rest == sleep
    return world, base, low, high


def test_a_sleeping_pair_keeps_its_row_and_bears_its_weight():
    world, base, low, high = tower()
    before = state(world)
    for _ in range(5):
        contacts = world.step(DT)
        assert contacts.ids.tolist() == [[base.id, low.id], [low.id, high.id]]
        assert contacts.impulses == pytest.approx([5 * GRAVITY * DT, 2 * GRAVITY * DT], rel=1e-4)
        assert (len(contacts.began), len(contacts.ended), contacts.speeds.tolist()) == (0, 0, [0, 0])
    assert state(world) == before and world.stats.tested == 0
    assert world.select().asleep.tolist() == [False, True, True]
    assert world.detect().ids.tolist() == contacts.ids.tolist()


@pytest.mark.parametrize("dt", [DT, DT / 2, 2 * DT])
def test_a_sleepers_impulse_follows_the_length_of_the_step_while_others_move(dt):
    world, base, _, _ = tower()
    world.add(BALL, (500, 0))
    for _ in range(2):
        assert world.step(dt).between(base)[0].impulse == pytest.approx(5 * GRAVITY * dt, rel=1e-3)


def test_a_game_whose_frames_vary_in_length_still_comes_to_rest():
    world = ground(friction=0.5)
    world.add_many(BOX, [(0, -8), (1, -24)], rotates=True, friction=0.5)
    for dt in np.random.default_rng(0).uniform(0.014, 0.02, 120):
        world.step(float(dt))
    assert world.at_rest


def write(who, name, value):
    return lambda scene: setattr(scene[who], name, value)


def write_all(name, value):
    return lambda scene: setattr(scene["world"].select(group="box"), name, value)


DISTURBANCES = {
    "position": write("low", "position", (30, -8)),
    "angle": write("low", "angle", 0.5),
    "velocity": write("high", "velocity", (0, -300)),
    "spin": write("high", "spin", 30),
    "shape": write("low", "shape", pc.Rect(-8, 0, 16, 8)),
    "sensor": write("low", "sensor", True),
    "enabled": write("low", "enabled", False),
    "collides_with": write("low", "collides_with", "floor"),
    "gravity_scale": write("high", "gravity_scale", -1),
    "center_of_mass": write("high", "center_of_mass", (14, 0)),
    "positions": write_all("positions", [(0, -50), (0, -90)]),
    "velocities": write_all("velocities", (0, -300)),
    "enabled of a batch": write_all("enabled", [False, True]),
    "floor lowered": write("base", "position", (0, 30)),
    "floor raised": write("base", "position", (0, -5)),
    "floor tilted": write("base", "angle", 0.8),
    "floor dynamic": write("base", "kind", "dynamic"),
    "floor a sensor": write("base", "sensor", True),
    "floor disabled": write("base", "enabled", False),
    "floor one-way": write("base", "one_way", (0, 1)),
    "floor a conveyor": write("base", "surface_speed", 30),
    "floor's filter": write("base", "collides_with", "nothing"),
    "floor teleported": lambda scene: scene["base"].teleport((400, 0)),
    "floor removed": lambda scene: scene["world"].remove(scene["base"]),
    "support removed": lambda scene: scene["world"].remove(scene["low"]),
    "gravity": write("world", "gravity", (0, -GRAVITY)),
    "impulse": lambda scene: scene["high"].apply_impulse((0, -600)),
    "ignore": lambda scene: scene["world"].ignore(scene["base"], scene["low"]),
    "set_pair": lambda scene: scene["world"].set_pair("box", "floor", blocks=False),
    "slow hit": lambda scene: scene["world"].add(
        BALL, (-30, -26), velocity=(90, 0), gravity_scale=0, mass=50
    ),
    "bullet": lambda scene: scene["world"].add(pc.Circle(0, 0, 1), (-90, -24), velocity=(9000, 0), mass=0.1),
    "plough": lambda scene: scene["world"].add(BOX, (-20, -9), velocity=(50, 0), kind="kinematic"),
    "wall added in it": lambda scene: scene["world"].add(BOX, (-11, -24), kind="static"),
    "pushed": lambda scene: scene["world"].move_and_slide(
        scene["world"].add(pc.Rect(-5, -12, 10, 12), (-20, 0), kind="kinematic"), (30, 0), push="box"
    ),
}


def assert_goes_as_its_wakeful_twin(disturb, **options):
    ends = []
    for sleep in (True, False):
        scene = dict(zip(("world", "base", "low", "high"), tower(sleep=sleep, **options), strict=True))
        disturb(scene)
        run(scene["world"], 0.25)
        ends.append([*scene["high"].position, 8 * scene["high"].angle])
    assert np.abs(np.subtract(ends[1], (0, -24, 0))).max() > 1
    assert ends[0] == pytest.approx(ends[1], abs=0.25)


@pytest.mark.parametrize("name", DISTURBANCES)
def test_whatever_could_matter_wakes_a_sleeper(name):
    assert_goes_as_its_wakeful_twin(DISTURBANCES[name])


@pytest.mark.parametrize("name", DISTURBANCES)
def test_a_look_at_the_world_does_not_use_up_the_waking(name):
    def disturb(scene):
        DISTURBANCES[name](scene)
        scene["world"].detect()
        scene["world"].restore(scene["world"].snapshot())

    assert_goes_as_its_wakeful_twin(disturb)


@pytest.mark.parametrize(
    "drive", [write("base", "velocity", (0, 40)), lambda scene: scene["base"].move_to((0, 20))]
)
def test_a_lift_that_starts_wakes_its_load(drive):
    assert_goes_as_its_wakeful_twin(drive, kind="kinematic")


def test_ground_that_is_carved_or_filled_wakes_what_is_on_it():
    dirt = {"floor": pc.Mask(np.r_[np.zeros((8, 96)), np.ones((40, 96))]), "corner": (-48, -8)}
    assert_goes_as_its_wakeful_twin(lambda scene: scene["base"].carve(pc.Rect(-20, 0, 40, 10)), **dirt)
    assert_goes_as_its_wakeful_twin(lambda scene: scene["base"].fill(pc.Rect(-20, -4, 40, 10)), **dirt)


def test_a_tile_that_is_cleared_wakes_what_is_on_it():
    def dig(scene):
        scene["base"].tiles[0, 2:4] = 0

    assert_goes_as_its_wakeful_twin(dig, floor=pc.TileMap(np.ones((2, 6), int), 16), corner=(-48, 0))


def test_a_slope_that_turns_to_ice_lets_a_sleeper_go():
    for thaw in (write("slope", "friction", 0), lambda s: s["world"].set_pair("a", "default", friction=0)):
        world = pc.World(gravity=(300, GRAVITY))
        slope = world.add(pc.Rect(-500, 0, 1000, 9), kind="static", friction=1, group="a")
        box = world.add(BOX, (0, -8), friction=1)
        run(world, 1)
        assert box.asleep
        thaw({"world": world, "slope": slope})
        run(world, 0.5)
        assert box.velocity == pytest.approx((150, 0), abs=0.01)


def test_a_sleeper_is_seen_by_a_sensor_that_passes():
    world, _, low, _ = tower()
    world.add(pc.Circle(0, 0, 2), (-30, -8), velocity=(60, 0), kind="kinematic", sensor=True, group="eye")
    steps = [world.step(DT) for _ in range(60)]
    assert [contact.b for step in steps for contact in step.began.between("eye")] == [low]
    assert [contact.b for step in steps for contact in step.ended.between("eye")] == [low]


def test_a_distant_disturbance_wakes_nothing():
    world, _, low, high = tower()
    ball = world.add(BALL, (300, 0))
    for _ in range(10):
        ball.velocity = 5, 0
        world.step(DT)
        assert low.asleep and high.asleep and not world.at_rest


def test_turning_sleep_off_wakes_everything():
    world, _, low, _ = tower()
    world.sleep = False
    run(world, 1)
    assert not low.asleep and not world.at_rest


@pytest.mark.parametrize("speed", [0.1, 1e-3])
def test_slow_steady_motion_never_sleeps(speed):
    space, ice, belt, lift = (
        pc.World(),
        ground(),
        ground(friction=1, surface_speed=speed),
        ground(kind="kinematic", friction=1, velocity=(speed, 0)),
    )
    for world in (space, ice, belt, lift):
        box = world.add(BOX, (0, -8), velocity=(speed, 0), friction=1)
        run(world, 5)
        assert not box.asleep and box.position[0] == pytest.approx(5 * speed, rel=1e-3)
    top = space.add(BALL, (99, 99), spin=speed, rotates=True)
    run(space, 5)
    assert top.angle == pytest.approx(5 * speed)


def test_a_faint_steady_force_is_not_slept_through():
    world = ground()
    world.gravity = 0.01, GRAVITY
    box = world.add(BOX, (0, -8))
    run(world, 5)
    assert box.velocity[0] == pytest.approx(0.05, rel=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_tumbling_pile_of_mixed_shapes_comes_to_rest(seed):
    rng, world = np.random.default_rng(seed), room("add_walls", GRAVITY)
    for wall in world:
        wall.friction = 0.6
    kinds = [BODIES[name] for name in ("box", "tapered", "triangle", "concave", "round", "capsule", "traced")]
    shapes, spins = [kinds[index % 7] for index in range(42)], rng.normal(0, 5, 42)
    world.add_many(shapes, spots(rng, 42), spins=spins, rotates=True, friction=0.6, restitution=0.2)
    for _ in range(20):
        run(world, 1)
    assert world.at_rest and not world.select().velocities.any()


COPIES = {
    "scene": lambda world: pc.World.from_json(world.to_json()),
    "pickle": lambda world: pickle.loads(pickle.dumps(world)),
    "deepcopy": copy.deepcopy,
}


def history(world):
    """A ball lands on the tower after a while."""
    frames = []
    for frame in range(150):
        if frame == 40:
            world.add(BALL, (3, -60), rotates=True)
        contacts = world.step(DT)
        events = contacts.began.ids.tolist(), contacts.ended.ids.tolist(), contacts.impulses.tolist()
        frames.append((state(world), world.select().asleep.tolist(), events))
    return frames


@pytest.mark.parametrize("is_drowsy", [False, True])
@pytest.mark.parametrize("way", [*COPIES, "snapshot"])
def test_sleep_and_the_time_until_it_are_saved(way, is_drowsy):
    world, _, _, high = tower()
    if is_drowsy:
        high.apply_impulse((0, 1))
        run(world, 0.25)
    saved = world.snapshot() if way == "snapshot" else COPIES[way](world)
    expected = history(world)
    if way == "snapshot":
        world.restore(saved)
        saved = world
    assert saved.at_rest != is_drowsy
    assert history(saved) == expected


def test_a_sleeper_whose_floor_is_moved_in_the_file_falls():
    scene = json.loads(tower()[0].to_json())
    scene["bodies"][0]["position"] = [500, 0]
    world = pc.World.from_json(json.dumps(scene))
    run(world, 0.5)
    assert world[2].velocity[1] == pytest.approx(GRAVITY / 2)


def test_a_tower_sleeps_under_a_character_that_stands_still():
    world, _, _, high = tower()
    hero = world.add(pc.Rect(-5, -20, 10, 20), (0, -33), kind="kinematic")
    for _ in range(90):
        world.step(DT)
        move = world.move_and_slide(hero, (0, 0.25))
    assert move.floor is high and world.at_rest


def test_a_pyramid_too_tall_for_one_solve_stops_bobbing_and_sleeps():
    world, rows = pc.World(gravity=(0, 900)), 40
    world.add(pc.Rect(-100, 0, 900, 50), kind="static", friction=0.5)
    places = [
        (15 * (column + row / 2), -15 * (row + 1)) for row in range(rows) for column in range(rows - row)
    ]
    boxes = world.add_many(pc.Rect(0, 0, 15, 15), places, rotates=True, friction=0.5)
    for _ in range(900):
        world.step(1 / 60)
    assert world.at_rest and np.abs(boxes.positions - places).max() < 3


def test_a_plank_that_rocks_on_a_ball_does_not_keep_a_pile_awake():
    world = pc.World(gravity=(0, GRAVITY))
    world.add(pc.Rect(-400, 0, 800, 16), kind="static", friction=0.9)
    world.add(pc.Rect(-400, -8, 800, 6), friction=0.9, mass=50)
    world.add_many(BOX, [(40 + 20 * (i % 15), -16 - 16 * (i // 15)) for i in range(30)], friction=0.9)
    world.add(pc.Circle(0, -20, 20), (-100, -8), friction=0.9)
    world.add(pc.Rect(-20, -3, 40, 6), (-99.8, -51), rotates=True, friction=0.9)
    run(world, 20)
    assert world.at_rest
