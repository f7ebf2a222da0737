import random

import pytest

import pycollide as pc
from tests.formats.files import FIXTURES, load_cleanly, load_with_warnings, refusal, write

BALL = {"circle": {"x": 0, "y": 0, "radius": 5}}


def test_each_entry_is_a_static_body_with_its_settings():
    ramp, pickup = load_cleanly(FIXTURES / "bodies.json")
    assert (ramp.name, ramp.kind, ramp.sensor) == ("ramp", "static", False)
    assert (ramp.restitution, ramp.friction) == (0.25, 0.5)
    assert ramp.placed.bounds == (0, 0, 120, 60)
    assert ramp.shape.area == pytest.approx(80 * 60 / 2 + 40 * 60)
    assert ramp.data["collisionFilter"]["mask"] == 255
    assert (pickup.name, pickup.sensor, pickup.placed) == ("pickup", True, pc.Circle(130, 30, 15))


def test_an_entry_may_be_named_like_another_formats_key(tmp_path):
    names = ["format", "layers", "tilewidth"]
    world = load_cleanly(write(tmp_path, "a.json", {name: {"fixtures": [BALL]} for name in names}))
    assert [body.name for body in world] == names


def test_a_sensor_fixture_never_becomes_solid(tmp_path):
    feet = {"isSensor": True, "circle": {"x": 0, "y": 9, "radius": 2}}
    entries = {"hero": {"fixtures": [BALL, feet]}, "blank": {"fixtures": []}}
    (hero,), messages = load_with_warnings(write(tmp_path, "a.json", entries))
    assert (hero.shape, hero.sensor) == (pc.Circle(0, 0, 5), False)
    assert messages[0].startswith("a.json, 'hero': sensor fixtures")
    assert messages[1] == "a.json, 'blank': an entry without shapes is skipped"


@pytest.mark.parametrize(
    ("fixture", "message"),
    [
        ({}, "fixtures[0]: a fixture needs 'circle' or 'vertices'"),
        ({"circle": {"x": 0, "y": 0, "radius": -1}}, "fixtures[0].circle: radius must not be negative"),
        ({"vertices": [[{"x": 0, "y": 0}, {"x": 1}]]}, "fixtures[0].vertices[0][1]: 'y' is missing"),
        ({"vertices": [[]]}, "fixtures[0].vertices[0]: the polygon has no points"),
    ],
)
def test_a_broken_fixture_is_refused_with_its_place(tmp_path, fixture, message):
    assert f"a.json, 'hero'.{message}" in refusal(
        write(tmp_path, "a.json", {"hero": {"fixtures": [fixture]}})
    )


@pytest.mark.parametrize("seed", range(5))
def test_bodies_touch_as_their_filters_say_in_matter(tmp_path, seed):
    def can_collide(a, b):
        if a["group"] == b["group"] != 0:
            return a["group"] > 0
        return a["mask"] & b["category"] and b["mask"] & a["category"]

    pick = random.Random(seed).choice
    choices = {"category": [1, 2, 4, 6], "mask": [0, 1, 3, 6, 255, -1], "group": [0, 0, 0, 1, -1]}
    filters = [{key: pick(values) for key, values in choices.items()} for _ in range(12)]
    entries = {str(n): {"collisionFilter": each, "fixtures": [BALL]} for n, each in enumerate(filters)}
    world = load_cleanly(write(tmp_path, "a.json", entries))
    world.add(pc.Circle(0, 0, 1), name="12")
    filters.append({"category": 1, "mask": -1, "group": 0})
    for body in world:
        body.kind = "dynamic"
    expected = [(a, b) for a in range(13) for b in range(a + 1, 13) if can_collide(filters[a], filters[b])]
    assert sorted((int(each.a.name), int(each.b.name)) for each in world.detect()) == expected


def test_filters_that_part_nothing_leave_the_groups_alone():
    assert {(body.group, body.collides_with) for body in load_cleanly(FIXTURES / "bodies.json")} == {
        ("default", None)
    }
