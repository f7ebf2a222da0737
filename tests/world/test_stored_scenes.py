"""Scenes as users have stored them. These files never change: a later format must still open them whole."""

import json
import math
from pathlib import Path

import pytest

import pycollide as pc


def stored_text(version):
    return Path(__file__).with_name(f"scene-version-{version}.json").read_text(encoding="utf-8")


def test_a_version_1_scene_opens_whole():
    text = stored_text(1)
    world = pc.World.from_json(text)
    stored, saved = json.loads(text), json.loads(world.to_json())
    del stored["replay"]["impulses"]  # the first guesses of a solver, which mean nothing to another
    for key in ("bodies", "gravity", "broad_phase", "next_id", "view", "pictures", "replay"):
        assert saved[key] == stored[key]
    assert [world[each].shape.area for each in (2, 9, 10)] == [4 * 6, 3 * 2 * 2, 8 * 8 + 8 * 4]
    assert [contact.a.alive for contact in world.detect().ended.between("coin")] == [False]


def named(world, name):
    (body,) = world.find(name=name)
    return body


@pytest.mark.parametrize("version", [2, 3])
def test_a_later_scene_is_written_again_with_all_that_it_had(version):
    stored = json.loads(stored_text(version))
    saved = json.loads(pc.World.from_json(stored_text(version)).to_json())
    assert stored.pop("version") == version
    replay = stored.pop("replay")
    assert {key: saved[key] for key in stored} == stored
    if version == 2:
        del replay["loads"]  # the solver's cached impulses
        for row in (*replay["pressures"], *replay["burdens"]):
            row.append(0)  # no closing speed, and no weight
    assert {key: saved["replay"][key] for key in replay} == replay


@pytest.mark.parametrize("version", [2, 3])
def test_a_later_scene_goes_on_from_where_it_was(version):
    world = pc.World.from_json(stored_text(version))
    crate, lift, rider = (named(world, name) for name in ("crate", "lift", "on lift"))
    assert crate.data == {"loot": ["gem", 2]} and world.source["properties"] == {"wind": 2}
    contacts = world.step(1 / 60)
    assert sorted(contact.b.name for contact in contacts.ended.between(crate)) == ["coin", "lamp"]
    assert [contact.b.name for contact in contacts.began.between(crate)] == ["lamp"]
    assert len(contacts.between(crate, named(world, "ghost"))) == 0
    assert contacts.between(crate, "ground")[0].impulse == pytest.approx(3 * 2 * 900 / 60, rel=0.01)
    assert (named(world, "door").position, named(world, "door").angle) == ((100, -230), 0.5)
    assert world.move_and_slide(rider, (0, 0)).position == pytest.approx(lift.position)
    assert named(world, "press") in world.move_and_slide(named(world, "pressed"), (0, 1)).crushed
    # The belt runs at one pixel a step. The older scene was saved one step after its latest walk.
    on_belt = named(world, "on belt")
    before = on_belt.position[0]
    assert world.move_and_slide(on_belt, (0, 1)).position[0] - before == pytest.approx({2: 2, 3: 1}[version])


def test_a_version_3_scene_keeps_its_sleepers_weights_pair_rules_and_flips():
    world = pc.World.from_json(stored_text(3))
    assert [body.name for body in world if body.asleep and body.name] == ["crate", "ghost"]
    assert world.pairs == {("ball", "coin"): (False, None, None), ("ball", "ground"): (True, 0.9, 0)}
    assert named(world, "ball").mass == pytest.approx(0.5 * math.pi * 6**2)
    assert named(world, "tiles").shape.shapes[102].centroid == pytest.approx((8 / 3, 16 / 3))
    load = world.step(1 / 60).between(named(world, "raft"), "ground")[0].impulse
    assert load == pytest.approx((1 + 2) * 900 / 60, rel=0.01)


def test_a_version_3_scene_keeps_a_joint_of_each_kind():
    world = pc.World.from_json(stored_text(3))
    joints = {joint.kind: joint for joint in world.joints}
    assert list(joints) == ["pin", "weld", "rod", "slider", "wheel", "rope", "spring", "grab"]
    assert (joints["pin"].limits, joints["rope"].id) == ((-0.5, math.inf), 6)
    for _ in range(2):
        assert joints["rope"].force == pytest.approx((0, -2 * 900), abs=1)
        assert math.dist(*joints["rod"].anchors) == pytest.approx(30, abs=0.1)
        world.step(1 / 60)
