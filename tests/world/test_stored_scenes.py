"""Scenes as users have stored them. These files never change: a later format must still open them whole."""

import json
from pathlib import Path

import pycollide as pc


def test_a_version_1_scene_opens_whole():
    text = Path(__file__).with_name("scene-version-1.json").read_text(encoding="utf-8")
    world = pc.World.from_json(text)
    stored, saved = json.loads(text), json.loads(world.to_json())
    del stored["replay"]["impulses"]  # the first guesses of a solver, which mean nothing to another
    for key in ("bodies", "gravity", "broad_phase", "next_id", "view", "pictures", "replay"):
        assert saved[key] == stored[key]
    assert [world[each].shape.area for each in (2, 9, 10)] == [4 * 6, 3 * 2 * 2, 8 * 8 + 8 * 4]
    assert [contact.a.alive for contact in world.detect().ended.between("coin")] == [False]
