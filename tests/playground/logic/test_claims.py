"""What each example's sentence claims, over the whole range of its controls."""

import itertools
import math

import numpy as np
import pytest
import shapely

import pycollide as pc
from tests.playground.logic.bench import opened, run, settings_of_control, type_in
from web import scenes
from web.model import edits
from web.model.palette import SHAPES
from web.scenes.scene import named


def settings(name, label):
    scene = opened(name)[1] if name == "stress" else scenes.create(name)
    return settings_of_control(scene, label)


@pytest.mark.parametrize(("gravity", "stray"), [(0, 1e-6), (600, 0.03), (2000, 0.03)])
@pytest.mark.parametrize("kinds", [list(SHAPES)[start::4] for start in range(4)], ids="+".join)
def test_bounce_keeps_its_energy_with_any_shapes_dragged_in(kinds, gravity, stray):
    editor, _ = opened("bounce")
    document = editor.document
    run(editor, 20)
    type_in(editor, "Gravity Y", gravity)
    for index, kind in enumerate(kinds):
        document.edit(lambda: edits.add_from_palette(document, kind, (110 + 180 * index, 300)))  # noqa: B023

    def energy():
        bodies = [body for body in editor.world if body.kind == "dynamic"]
        return sum(
            b.mass * (math.hypot(*b.velocity) ** 2 / 2 + gravity * (600 - b.position[1])) for b in bodies
        )

    before = energy()
    shown = run(editor, 300)["Energy since your last edit"]
    assert energy() == pytest.approx(before, rel=stray) and shown == f"{energy() / before:.1%}"


@pytest.mark.parametrize("look_ahead", [True, False])
def test_ledge_says_what_became_of_the_ball_at_every_stride(look_ahead):
    results = set()
    for stride in settings("ledge", "Distance a step"):
        editor, scene = opened("ledge")
        scene.stride, scene.look_ahead, editor.playing = stride, look_ahead, False
        heights = [
            run(editor, 1) and named(editor.world, "ball").position[1] for _ in range(460 // stride + 6)
        ]
        first = next(
            y for y in itertools.count(60, stride) if y >= 338 - 16
        )  # the first step that could touch
        if look_ahead or first < 338 + 3:
            lowest = 322 if look_ahead else first  # a step that does not look ahead ends in the ledge
            after = heights[heights.index(max(heights)) + 1]
            assert scene.result == "Landed on the ledge", stride
            assert (max(heights), after) == pytest.approx((lowest, 322), abs=0.5), stride
        else:
            assert scene.result == f"{'Pushed through' if first <= 344 + 16 else 'Missed'} the ledge", stride
            assert max(heights) > 500
        results.add(scene.result)
    assert len(results) == (1 if look_ahead else 3)


def may_reach_the_bucket(angle, speed):
    """Whether the free flight comes near it. The ground stops any other ball below the rim line."""
    times = np.arange(0, 3, 1 / 120)
    x = 110 + speed * math.cos(math.radians(angle)) * times
    y = 400 - speed * math.sin(math.radians(angle)) * times + 350 * times**2
    return ((abs(x - 600) < 64 + 20) & (abs(y - 400) < 20)).any()


def test_bucket_says_in_for_just_the_throws_that_end_in_it():
    editor, scene = opened("bucket")
    ball, outcomes = named(editor.world, "ball"), []
    throws = list(itertools.product(settings("bucket", "Angle"), settings("bucket", "Speed")))
    for index, (scene.angle, scene.speed) in enumerate(throws):
        if not (may_reach_the_bucket(scene.angle, scene.speed) or index % 97 == 0):
            continue
        scene.throw()
        # Until it is below the rim for good: no bounce gives back more than a tenth of its height.
        while not (ball.position[1] > 440 or ball.gravity_scale == 0):
            place = ball.position
            if math.dist(place, (600, 440)) > 140:  # too far for either verdict, so the judging is spared
                editor.world.step(1 / 60)
            else:
                scene.update(editor.world, 1 / 60)
        is_in = (
            544 < place[0] < 656
            and place[1] > 400
            and pc.distance(ball.placed, pc.Point(600, 440)).distance < 30
        )
        assert (scene.by_ray == "In") == is_in, (scene.angle, scene.speed)
        outcomes.append((scene.by_circle, is_in))
    assert outcomes.count(("In", True)) > 100 < outcomes.count(("In", False))
    assert all(by_circle == "In" for by_circle, is_in in outcomes if is_in)


def test_sword_cuts_every_apple_with_look_ahead_and_under_half_without():
    for steps, look_ahead in itertools.product(settings("sword", "Steps a swing"), (True, False)):
        editor, scene = opened("sword")
        scene.steps, scene.look_ahead, editor.playing = steps, look_ahead, False
        run(editor, steps)
        blade, apples = named(editor.world, "sword"), editor.world.find(group="apple")
        stops = [
            shapely.Polygon(blade.shape.transformed(blade.position, angle=a).points) for a in scene.stops
        ]
        reached = {a for a in apples if min(stop.distance(shapely.Point(a.position)) for stop in stops) <= 13}
        assert scene.cut == (set(apples) if look_ahead else reached) and len(reached) < 6


def test_tower_stands_until_it_is_hit_and_keeps_its_blocks_at_every_speed():
    for speed in settings("tower", "Speed"):
        editor, scene = opened("tower")
        scene.speed, blocks = speed, editor.world.select(group="block")
        built = blocks.positions
        for _ in range(150):
            editor.step(1 / 60)
            assert scene.hardest_hit or np.abs(blocks.positions - built).max() < 1
        assert ((blocks.positions > 0) & (blocks.positions < (800, 560))).all()


def test_crowd_stays_in_the_room_at_every_speed():
    editor, scene = opened("crowd")
    corners = itertools.cycle([(-40, -40), (760, 580), (-40, 580), (760, -40)])
    for scene.speed in settings("crowd", "Speed"):
        editor.pointer = next(corners)
        assert run(editor, 25) == {"In the room": "200 of 200"}


def test_shooter_spares_allies_at_every_rate_until_it_is_told_not_to():
    editor, scene = opened("shooter")
    for scene.rate in settings("shooter", "Bullets a frame"):
        assert run(editor, 8)["Allies hit"] == "0"
    scene.friendly_fire = True
    assert scene.hits["enemy"] and run(editor, 30)["Allies hit"] != "0"


def test_sight_sees_a_guard_whose_middle_is_in_plain_view_and_none_out_of_reach_or_cone():
    editor, scene = opened("sight")
    world, eye = editor.world, named(editor.world, "eye")
    guards = world.find(group="guard")
    clear = [g for g in guards if not world.query(pc.Segment(eye.position, g.position), exclude=[eye, g])]
    cones, reaches = settings("sight", "Cone °"), settings("sight", "Reach")
    for scene.cone, scene.reach in [
        *itertools.product(cones, reaches[::19]),
        *itertools.product(cones[::14], reaches),
    ]:
        seen = scene.sight[1]
        for guard in guards:
            x, y = np.subtract(guard.position, eye.position)
            far, wide = math.hypot(x, y) - scene.reach, abs(math.degrees(math.atan2(y, x))) - scene.cone / 2
            if far > 13 or wide > 4:
                assert guard not in seen
            elif far < 0 and wide < 0 and guard in clear:
                assert guard in seen


@pytest.mark.parametrize("key", ["ArrowLeft", "ArrowRight"])
def test_pinball_leaves_a_flippers_tip_faster_than_its_hinge(key):
    def speed(along):
        editor, _ = opened("pinball")
        ball = named(editor.world, "ball")
        flipper = named(editor.world, "left flipper" if key == "ArrowLeft" else "right flipper")
        top = pc.raycast(flipper.placed, (flipper.position[0] + along * math.cos(flipper.angle), 500), (0, 1))
        ball.position, ball.velocity = np.add(top.point, np.multiply(top.normal, 10)), (0, 0)
        return max(run(editor, 1, key) and math.hypot(*ball.velocity) for _ in range(6))

    speeds = [speed(along) for along in range(25, 70, 10)]
    assert min(speeds[-2:]) > 1.3 * speeds[0]
