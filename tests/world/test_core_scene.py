import copy
import json
import pickle

import numpy as np
import pytest

import pycollide as pc
from tests.world.scenes import box, scatter
from tests.world.test_core_bodies import SETTINGS

CIRCLE = {"type": "circle", "x": 0, "y": 0, "radius": 20}


def scene(*bodies, **keys):
    return json.dumps({"format": "pycollide", "version": 1, "bodies": list(bodies), **keys})


def test_the_smallest_scene_takes_the_defaults():
    text = scene({"name": "ball", "shape": CIRCLE, "position": [100, 80]})
    world = pc.World.from_json(text)
    (ball,) = world.find(name="ball")
    assert (ball.id, ball.position, ball.kind, ball.shape) == (0, (100, 80), "dynamic", pc.Circle(0, 0, 20))
    assert json.loads(world.to_json()) == json.loads(text) | {"version": 3}


def test_every_shape_and_setting_comes_back():
    world, bodies = scatter(np.random.default_rng(0), 40, 500, broad_phase="bvh", gravity=(1, 2))
    world.add(pc.Point(0, 0), **SETTINGS)
    world.add(pc.Point(0, 0), collides_with=[], data=0, name="")
    world.remove([bodies[3], world.add(pc.Point(0, 0))])
    world.extras["view"] = {"zoom": 2}
    for again in (
        pc.World.from_json(world.to_json()),
        copy.deepcopy(world),
        pickle.loads(pickle.dumps(world)),
    ):
        for old, new in zip(world, again, strict=True):
            for name in ("id", "shape", *SETTINGS):
                assert getattr(new, name) == getattr(old, name)
        assert (again.broad_phase, again.gravity, again.extras) == ("bvh", (1, 2), {"view": {"zoom": 2}})
        assert again.add(pc.Point(0, 0)).id == 43


def test_a_restored_world_replays_the_same_positions_and_events():
    rng, world = np.random.default_rng(1), pc.World(gravity=(0, 900))
    world.add_walls((0, 0, 160, 120))
    world.add(pc.TileMap([[1, 0, 1, 1]], 12), (20, 100), kind="static", friction=0.4)
    shapes = [
        pc.Circle(0, 0, 6),
        pc.Rect(-5, -5, 10, 10),
        pc.Polygon([(-8, -8), (0, -2), (8, -8), (0, 8)]),
    ] * 6
    velocities = rng.normal(size=(18, 2)) * 200
    world.add_many(shapes, rng.uniform(10, 90, (18, 2)), velocities=velocities, friction=0.4, restitution=0.4)
    box(world, 100, 60, 50, 4, "kinematic", velocity=(-5, -9), one_way=(0, -1))
    box(world, 110, 40, 8, 12, "kinematic", name="hero")

    def play(world, steps):
        log, (hero,) = [], world.find(name="hero")
        for _ in range(steps):
            contacts = world.step(1 / 60)
            world.move_and_slide(hero, (0.1, 2))
            ended = [(contact.a.id, contact.b.id) for contact in contacts.ended]
            log.append((world.select().positions.tolist(), contacts.began.ids.tolist(), ended))
        return log

    play(world, 50)
    first, second, *_ = [contact.b for contact in world.detect() if contact.b.kind == "dynamic"][::2]
    world.remove(first)
    second.enabled = False
    second.enabled = True
    saved = world.to_json()
    restored = pc.World.from_json(saved)
    assert json.loads(restored.to_json())["bodies"] == json.loads(saved)["bodies"]
    restored.broad_phase = "sweep"
    original = play(world, 30)
    assert any(first.id in pair for pair in original[0][2])
    assert play(restored, 30) == original


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "line 1, column 2.*not valid JSON"),
        ("[" * 200_000, "128 levels"),
        ("[]", "not a pycollide scene"),
        (scene(version=4, novelty=1), "version 4"),
        (scene(gravty=[0, 1]), "gravty"),
        (scene(gravity=[float("nan"), 1]), "NaN"),
        (scene({"shape": CIRCLE, "name": "ball", "colour": 1}), r"bodies\[0\] \('ball'\).*colour"),
        (scene({"shape": CIRCLE}, {"shape": {**CIRCLE, "radius": -1}}), r"bodies\[1\].*radius"),
        (scene({"shape": CIRCLE, "id": 4}, {"shape": CIRCLE, "id": 4}), "used twice"),
        (scene({}), "shape"),
        (scene(bodies=3), "list"),
        (scene(replay={"touching": [[0]]}), "touching"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_scene_names_the_place_and_the_cause(text, cause):
    with pytest.raises(pc.FormatError, match=cause):
        pc.World.from_json(text)


@pytest.mark.parametrize(
    "data", [object(), {1: 2}, float("nan"), {"a": {1}}, json.loads("[" * 127 + "]" * 127)]
)
def test_data_that_json_cannot_hold_names_its_body(data):
    world = pc.World()
    world.add(pc.Point(0, 0), name="culprit", data=data)
    with pytest.raises((TypeError, ValueError), match="culprit"):
        world.to_json()


def test_the_ignored_pairs_are_listed_by_id_until_they_end():
    world = pc.World()
    a, b, c, d = world.add_many(pc.Circle(0, 0, 1), np.zeros((4, 2)))
    world.weld(a, d)
    for pair in ((d, c), (b, a), (a, c), (a, b)):
        world.ignore(*pair)
    saved = world.snapshot()
    assert world.ignored == [(a, b), (a, c), (c, d)]
    assert [(a.id, b.id) for a, b in pc.World.from_json(world.to_json()).ignored] == [(0, 1), (0, 2), (2, 3)]
    world.ignore(a, b, False)
    world.remove(d)
    assert world.ignored == [(a, c)]
    world.restore(saved)
    assert world.ignored == [(a, b), (a, c), (c, d)]


def test_a_scene_can_be_written_a_body_at_a_time_between_the_steps_of_a_game():
    world = pc.World(gravity=(0, 900))
    world.add_walls((0, 0, 200, 20))
    world.add_many(pc.Rect(0, 0, 10, 10), [(20 * n, 10) for n in range(8)])
    while not world.at_rest:
        world.step(1 / 60)
    text, saved, pieces = world.to_json(), world.snapshot(), []
    for piece in world.iter_json():
        pieces.append(piece)
        world.remove(world[5])
        world.add(pc.Circle(0, 0, 3), (5, 5), velocity=(300, 0))
        world.step(1 / 60)
        world.restore(saved)
    assert "".join(pieces) == text and pc.World.from_json(text).at_rest
    assert max(piece.count('"shape"') for piece in pieces) == 1
