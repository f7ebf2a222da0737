import math
import weakref

import numpy as np
import pytest

import pycollide as pc

DOT = pc.Circle(0, 0, 1)
SETTINGS = {
    "position": (1, 2),
    "angle": 0.5,
    "velocity": (3, 4),
    "spin": 2,
    "kind": "kinematic",
    "group": "g",
    "collides_with": {"a", "b"},
    "sensor": True,
    "enabled": False,
    "one_way": (0, -2),
    "mass": 5,
    "restitution": 0.5,
    "friction": 0.25,
    "gravity_scale": -1,
    "name": "n",
    "data": [1, 2],
}


def test_every_argument_of_add_can_be_read_and_written():
    world = pc.World()
    given, written = world.add(DOT, **SETTINGS), world.add(DOT)
    for name, value in SETTINGS.items():
        setattr(written, name, value)
    plural = {"position": "positions", "angle": "angles", "velocity": "velocities", "spin": "spins"}
    options = {plural.get(name, name): value for name, value in SETTINGS.items()}
    for body in (given, written, *world.add_many(DOT, **{**options, "positions": [(1, 2)] * 2})):
        assert {name: getattr(body, name) for name in SETTINGS} == SETTINGS
        assert type(body.angle) is type(body.position[0]) is float
        assert type(body.sensor) is bool


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("position", (math.nan, 0)),
        ("position", "ab"),
        ("velocity", (1, 2, 3)),
        ("angle", math.inf),
        ("kind", "solid"),
        ("group", 3),
        ("collides_with", [1]),
        ("sensor", "no"),
        ("one_way", (0, 0)),
        ("mass", 0),
        ("friction", -1),
        ("name", 1),
        ("shape", (0, 0, 1, 1)),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(name, value):
    world = pc.World()
    body = world.add(DOT)
    before = world.to_json()
    with pytest.raises((TypeError, ValueError), match=name):
        world.add(**{"shape": DOT, name: value})
    with pytest.raises((TypeError, ValueError), match=name):
        setattr(body, name, value)
    assert world.to_json() == before


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda w: w.add_many(DOT, [(0, 0), (0, math.nan)]), r"positions\[1, 1\]"),
        (lambda w: w.add_many([DOT], np.zeros((2, 2))), "one shape or 2"),
        (lambda w: w.add_many(DOT, np.zeros((2, 3))), r"\(n, 2\)"),
        (lambda w: w.add_many(DOT, np.zeros((2, 2)), angles=[1, 2, 3]), "angles"),
        (lambda w: w.add_many(DOT, np.zeros((2, 2)), mass=[1, -1]), r"mass\[1\]"),
        (lambda w: w.add_many(DOT, np.zeros((2, 2)), colour=1), "colour"),
        (lambda w: w.add_many(DOT, np.zeros((2, 2)), velocity=(1, 1)), "velocities"),
        (lambda w: w.add_many(DOT, np.zeros((2, 2)), shape=DOT), "shapes"),
        (lambda w: w.add_many(DOT, np.zeros((2, 2)), mass=[[1], 2]), r"mass\[0\]"),
        (lambda w: w.add_many(DOT, np.zeros((2, 2)), group=["a", 1]), r"group\[1\]"),
        (lambda w: w.raycast_many([(0, 0), (1,)], (1, 0)), "origins"),
        (lambda w: w.detect(events="no"), "events"),
        (lambda w: w.detect().between(pc.World().add(DOT)), "another world"),
        (lambda w: w.detect().between(3), "a side"),
        (lambda w: w.add_walls((0, 0, 1, 1), sides=["up"]), "up"),
        (lambda w: w.remove(pc.World().add(DOT)), "another world"),
        (lambda w: w.step(-1), "dt"),
        (lambda w: w.detect(region=(5, 0, 0, 5)), "region"),
        (lambda w: w.raycast((0, 0), (0, 0)), "direction"),
        (lambda w: w.raycast_many((0, 0), [(1, 0), (0, np.nan)]), r"directions\[1, 1\]"),
        (lambda w: w.raycast((0, 0), (1, 0), math.nan), "max_distance"),
        (lambda w: w.query("circle"), "shape"),
        (lambda w: setattr(w, "broad_phase", "octree"), "quadtree"),
    ],
)
def test_a_bad_call_names_its_cause(call, cause):
    world = pc.World()
    with pytest.raises((TypeError, ValueError), match=cause):
        call(world)
    assert world.add(DOT).id == 0


def test_batch_writes_land_or_raise():
    world = pc.World()
    source = np.zeros((3, 2))
    bodies = world.add_many(DOT, source, mass=[1, 2, 3], group=["a", "b", "a"])
    earlier = bodies.positions
    source += 9
    bodies.positions += (1, 2)
    bodies[np.array([False, True, False])].positions = (7, 7)
    bodies[[2, 0]].angles = [2, 1]
    bodies.enabled &= bodies.angles > 0
    for lost in ("bodies.positions[0] = 5", "bodies.positions[:, 0] += 1", "bodies.enabled[0] = False"):
        with pytest.raises(ValueError, match="read-only"):
            exec(lost)
    with pytest.raises(ValueError, match="read-only"):
        np.clip(earlier, 1, 2, out=earlier)
    with pytest.raises(AttributeError):
        bodies.position = (0, 0)
    assert not earlier.any()
    assert [(b.position, b.angle, b.enabled, b.mass) for b in world] == [
        ((1, 2), 1, True, 1),
        ((7, 7), 0, False, 2),
        ((1, 2), 2, True, 3),
    ]
    assert world.find(group="a") == [bodies[0], bodies[-1]]
    assert bodies.bounds[1].tolist() == [6, 6, 8, 8]
    assert type(bodies.positions.sum()) is np.float64
    assert type(bodies.positions * 2) is np.ndarray


def test_a_removed_member_keeps_its_place_and_never_aliases_a_new_body():
    world = pc.World()
    bodies = world.add_many(DOT, np.arange(2000).reshape(-1, 2), name="old")
    gone, kept = bodies[3], bodies[999]
    world.remove(bodies[:900])
    world.remove(gone)
    fresh = world.add_many(DOT, np.zeros((1000, 2)))
    bodies.positions += 0.5
    assert (gone.position, gone.name, gone.alive, gone in world) == ((6, 7), "old", False, False)
    assert (kept.position, bodies[5].position) == ((1998.5, 1999.5), (10, 11))
    assert world[999] is kept
    assert bodies.alive.tolist() == [False] * 900 + [True] * 100
    assert bodies.index([999, 3, 1000]).tolist() == [999, 3, -1]
    assert fresh.ids[0] == 1000
    assert not fresh.positions.any()
    assert len(world) == len(list(world)) == 1100
    with pytest.raises(ValueError, match="removed"):
        gone.position = (0, 0)
    with pytest.raises(KeyError, match="3"):
        world[3]


def test_tiles_belong_to_one_body():
    world, level = pc.World(), pc.TileMap([[1, 1], [0, 1]], 10)
    first, second = world.add(level, kind="static"), world.add(level, (100, 0), kind="static")
    world.add_many(DOT, [(5, 5), (105, 5)])
    assert len(world.detect()) == 2
    first.tiles[0, 0] = 0
    assert world.detect().ids.tolist() == [[1, 3]]
    assert (first.tiles[0, 0], second.tiles[0, 0], level.grid[0, 0]) == (0, 1, 1)
    assert second.cells(pc.Rect(105, 5, 10, 10)).tolist() == [[0, 0], [0, 1], [1, 1]]
    with pytest.raises(ValueError, match="read-only"):
        first.tiles[0][1] = 0
    with pytest.raises(TypeError, match="TileMap"):
        world[2].tiles[0, 0] = 1


def test_swapping_shapes_every_frame_stays_right_and_stores_little():
    world = pc.World()
    body = world.add(DOT)
    world.add(pc.Compound([pc.Rect(10, -5, 5, 5), pc.Rect(10, 0, 5, 5)]), kind="static")
    shapes = weakref.WeakSet()
    for frame in range(3000):
        body.shape = pc.Circle(0, 0, 10 + frame / 1000)
        if frame % 100 == 0:
            assert world.detect().depths == pytest.approx([frame / 1000])
        shapes.add(body.shape)
    assert len(shapes) < 5
