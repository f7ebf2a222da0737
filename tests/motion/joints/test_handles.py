"""Making, changing, saving and removing joints."""

import copy
import json
import math
import pickle

import numpy as np
import pytest
from pytest import approx

import pycollide as pc
from tests.motion.joints.rigs import Rig


def every_kind():
    rig = Rig()
    world, boxes = rig.world, [rig.box(30 * index, 0, angle=index / 3, friction=0.5) for index in range(9)]
    rig.box(100, 120, 900, 20, kind="static", friction=0.5)
    world.pin(
        boxes[0], None, (-10, 0), limits=(-math.inf, 2), motor_speed=1, max_torque=math.inf, name="<hinge>"
    )
    world.weld(boxes[1], boxes[0], breaks_at=1e9)
    world.slider(boxes[2], boxes[1], (3, 1), limits=(-5, 5), motor_speed=2, max_force=50)
    world.wheel(boxes[3], boxes[2], collide=True)
    world.rod(boxes[4], boxes[3], (120, 0), (95, 0))
    world.rope(boxes[5], boxes[4], (150, 0), (125, 0), 40)
    world.spring(boxes[6], boxes[5], (180, 0), (150, 3), 0)
    world.grab(boxes[7], (210, 5), 5000).target = 250, -20
    return rig


def play(world, steps=40):
    for _ in range(steps):
        world.step(1 / 60)
    return world.to_json()


@pytest.mark.parametrize("steps", [0, 25])
def test_scenes_snapshots_and_copies_go_on_bit_for_bit(steps):
    world = every_kind().world
    world.remove(world.joints[4])
    text, saved = play(world, steps), world.snapshot()
    twins = [pc.World.from_json(text), copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    json.loads(text, parse_constant=pytest.fail)
    expected = play(world)
    assert [twin.to_json() for twin in twins] == [text] * 3
    assert [play(twin) for twin in twins] == [expected] * 3
    world.restore(saved)
    assert play(world) == expected


def test_a_snapshot_brings_back_a_joint_and_takes_away_a_later_one():
    rig = every_kind()
    world, saved, first = rig.world, rig.world.snapshot(), rig.world.joints[0]
    first.name, first.motor_speed = "other", 5
    world.remove([first, world[3]])
    later = world.weld(world[8], None)
    world.restore(saved)
    latest = world.pin(world[8], None, (0, 0))
    assert (first.alive, first.name, first.motor_speed, len(world.joints)) == (True, "<hinge>", 1, 9)
    assert (later.alive, later.kind, latest.alive, latest.id) == (False, "weld", True, later.id)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_joint_that_is_copied_with_its_world_belongs_to_the_copy(clone):
    world = every_kind().world
    kept, gone = world.joints[0], world.joints[4]
    world[0].data = {"hinge": kept}
    world.remove(gone.a)
    twin, kept_twin, gone_twin = clone((world, kept, gone))
    assert kept_twin is twin.joints[0] is twin[0].data["hinge"] and kept_twin.a is twin[0]
    assert (gone_twin.alive, gone_twin.length, gone_twin.b) == (False, gone.length, twin[3])


def test_removing_a_body_removes_its_joints_which_can_still_be_read():
    world = every_kind().world
    play(world, 3)
    joints, forces = world[1].joints, [joint.force for joint in world[1].joints]
    world.remove(world[1])
    assert [joint.kind for joint in joints] == ["weld", "slider"]
    assert [(joint.alive, joint.force) for joint in joints] == [(False, force) for force in forces]
    assert len(world.joints) == 6 and len(world[0].joints) == 1
    with pytest.raises(ValueError, match="removed"):
        joints[0].breaks_at = 1


def test_joined_bodies_touch_only_if_asked():
    rig = Rig(gravity=0)
    a, b = rig.box(0, 0), rig.box(10, 0)
    first, second = rig.world.pin(a, b, (5, 0)), rig.world.weld(b, a)
    counts = [len(rig.world.detect())]
    first.collide = True
    counts.append(len(rig.world.detect()))
    rig.world.remove(second)
    assert [*counts, len(rig.world.detect())] == [0, 0, 1]


def test_angle_and_translation_start_at_zero_and_are_of_a_against_b():
    rig = Rig()
    a, b = rig.box(3, 4, angle=1), rig.box(50, 9, angle=-2)
    slider = rig.world.slider(a, b, (0, 5))
    assert (slider.angle, slider.translation, *slider.axis) == approx((0, 0, 0, 1), abs=1e-12)
    a.position, a.angle = (3, 11), 1.25
    assert (slider.angle, slider.translation) == approx((0.25, 7))


WAKERS = {
    "the joint is removed": lambda world, hook, rod: world.remove(rod),
    "its length is written": lambda world, hook, rod: setattr(rod, "length", 150),
    "the hook is removed": lambda world, hook, rod: world.remove(hook),
    "the hook is moved": lambda world, hook, rod: hook.teleport((0, 50)),
    "the hook is disabled": lambda world, hook, rod: setattr(hook, "enabled", False),
    "the hook is let go": lambda world, hook, rod: setattr(hook, "kind", "dynamic"),
}


@pytest.mark.parametrize("write", WAKERS.values(), ids=WAKERS)
def test_a_write_at_the_far_end_wakes_what_hangs_there(write):
    rig = Rig()
    hook, bob = rig.box(0, 0, kind="static"), rig.ball(0, 100)
    rod = rig.world.rod(bob, hook, (0, 100), (0, 0))
    rig.run(1)
    assert bob.asleep
    write(rig.world, hook, rod)
    assert not rig.world.at_rest
    rig.run(0.4)
    assert bob.position[1] > 149


def test_a_kinematic_body_tows_what_slept():
    rig = Rig(gravity=0)
    tug, barge = rig.box(0, 0, kind="kinematic"), rig.box(-50, 0)
    rig.world.rope(barge, tug, (-50, 0), (0, 0), 60)
    rig.run(1)
    tug.velocity = 5, 0
    rig.run(4)
    assert (*barge.position, *barge.velocity) == approx((-40, 0, 5, 0), abs=0.05)


BAD_CALLS = [
    (lambda w, a, b: w.pin(a, a, (0, 0)), "two bodies"),
    (lambda w, a, b: w.pin(None, a, (0, 0)), "a must be a Body"),
    (lambda w, a, b: w.pin(a, (0, 0), (0, 0)), "b must be a Body"),
    (lambda w, a, b: w.pin(a, pc.World().add(pc.Point(0, 0)), (0, 0)), "another world"),
    (lambda w, a, b: w.pin(a, b, (0, math.nan)), "point y"),
    (lambda w, a, b: w.pin(b, None, (0, 0)), "rotates=True"),
    (lambda w, a, b: w.wheel(b, None), "rotates=True"),
    (lambda w, a, b: w.pin(a, b, (0, 0), limits=(1, -1)), "above"),
    (lambda w, a, b: w.pin(a, b, (0, 0), limits=3), r"\(low, high\)"),
    (lambda w, a, b: w.pin(a, b, (0, 0), max_torque=-1), "max_torque"),
    (lambda w, a, b: w.slider(a, b, (0, 0)), "axis"),
    (lambda w, a, b: w.rod(a, b, (1, 1), (1, 1)), "use a pin"),
    (lambda w, a, b: w.rope(a, b, (1, 1), "here"), "point_b"),
    (lambda w, a, b: w.spring(a, b, (0, 0), (1, 1), frequency="fast"), "frequency"),
    (lambda w, a, b: w.weld(a, b, breaks_at=math.nan), "breaks_at"),
    (lambda w, a, b: w.weld(a, b, name=3), "name"),
    (lambda w, a, b: w.weld(w[2], None), "static"),
    (lambda w, a, b: w.add_joint("hinge", a, b), "'pin'"),
    (lambda w, a, b: w.add_joint("weld", a, b, length=3), "no option 'length'"),
    (lambda w, a, b: setattr(w.joints[0], "length", -1), "length"),
    (lambda w, a, b: setattr(w.joints[0], "motor_speed", 1), "a rod has no motor_speed"),
    (lambda w, a, b: w.remove([w.joints[0], "a"]), "bodies"),
    (lambda w, a, b: w.remove([a, every_kind().world.joints[0]]), "another world"),
]


@pytest.mark.parametrize(("call", "cause"), BAD_CALLS)
def test_a_bad_argument_is_named_and_changes_nothing(call, cause):
    rig = Rig()
    a, b, _ = rig.box(0, 0), rig.box(30, 0, rotates=False), rig.box(0, 50, kind="static")
    rig.world.rod(a, b, (0, 0), (30, 0))
    before = rig.world.to_json()
    with pytest.raises((TypeError, ValueError, AttributeError), match=cause):
        call(rig.world, a, b)
    assert rig.world.to_json() == before


@pytest.mark.parametrize(
    "change", [{"kind": "hinge"}, {"a": "one"}, {"b": 0}, {"limits": [1]}, {"colour": 1}, {"anchor_a": None}]
)
def test_a_bad_joint_in_a_scene_is_named_by_its_place(change):
    scene = json.loads(every_kind().world.to_json())
    scene["joints"][0] |= change
    with pytest.raises(pc.FormatError, match=r"joints\[0\]"):
        pc.World.from_json(json.dumps(scene))


def test_a_teleported_link_comes_back_with_no_speed():
    rig = Rig(gravity=0)
    links = rig.chain(10)
    links[6].teleport((300, -200), 2)
    rig.run(0.5)
    assert sum(rig.gaps()) < 0.1
    assert np.abs(rig.world.select().velocities).max() < 1e-6
