"""The examples' scripts, run for many steps in CPython."""

import numpy as np
import pytest
import shapely

import pycollide as pc
from tests.playground.logic.bench import opened, run, type_in
from web import scenes
from web.model import edits
from web.model.pointer import Pointer
from web.scenes.scene import named
from web.tools import create

WITHOUT_A_BROWSER = [name for name in scenes.EXAMPLES if name != "matter"]


@pytest.mark.parametrize("name", WITHOUT_A_BROWSER)
def test_a_script_copes_with_all_its_bodies_being_deleted(name):
    editor, scene = opened(name)
    count = len(editor.world)
    assert scene.sentence
    run(editor, 3)
    editor.document.select(editor.world)
    editor.document.edit(lambda: edits.delete(editor.document))
    run(editor, 12)
    assert len(editor.contacts) == 0
    editor.document.reset()
    run(editor, 3)
    assert len(editor.world) == 0
    editor.document.undo()
    assert len(editor.world) == count


@pytest.mark.parametrize("name", ["tower", "pinball", "sword", "platformer"])
def test_a_script_leaves_bodies_that_were_made_static_where_they_are(name):
    editor, _ = opened(name)
    for body in editor.world:
        body.kind = "static"
    driven = editor.world.select()[[body.name != "player" for body in editor.world]]
    bounds = driven.bounds
    run(editor, 100, "ArrowLeft")
    assert (driven.bounds == bounds).all()


def test_balls_stay_between_the_walls_with_all_their_energy():
    editor, _ = opened("bounce")
    readout = run(editor, 600)
    assert readout["Energy since your last edit"] == "100.0%" and int(readout["Wall bounces"]) > 30
    assert all(
        0 < ball.position[0] < 760 and 0 < ball.position[1] < 600 for ball in editor.world.find(group="ball")
    )


@pytest.mark.parametrize(
    ("speed", "by_circle", "by_ray"), [(630, "In", "In"), (590, "In", "Out"), (450, "Out", "Out")]
)
def test_the_ray_agrees_with_where_the_ball_ends_and_the_circle_may_not(speed, by_circle, by_ray):
    editor, scene = opened("bucket")
    scene.speed = speed
    scene.throw()
    run(editor, 160)
    x, y = named(editor.world, "ball").position
    assert (560 < x < 640 and 400 < y < 502) == (by_ray == "In")
    assert run(editor, 15) == {"By bounding circle": by_circle, "By ray and rim line": by_ray}


def test_the_guards_seen_are_those_with_a_clear_line():
    editor, scene = opened("sight")
    world = editor.world
    eye = named(world, "eye")
    lines = [(guard, pc.Segment(eye.position, guard.position)) for guard in world.find(group="guard")]
    clear = sum(not world.query(line, exclude=[eye, guard]) for guard, line in lines)
    assert 0 < clear < 5 and scene.readout(world) == [("Guards seen", f"{clear} of 5")]


def test_the_pool_serves_more_bullets_than_it_holds():
    editor, scene = opened("shooter")
    scene.rate, count = 40, len(editor.world)
    run(editor, 150)
    fired_last = scene.bullets.enabled & (
        scene.bullets.positions[:, 1] == 640 - 70 - 24 + scene.bullets.velocities[:, 1] / 60
    )
    assert fired_last.sum() == 40 and len(editor.world) == count
    assert scene.hits["enemy"] > 100 and scene.hits["ally"] == 0


def test_the_player_crosses_stairs_and_hill_on_the_ground_and_pushes_the_crate_to_the_wall():
    editor, scene = opened("platformer")
    run(editor, 10)
    assert {run(editor, 1, "ArrowRight")["On the floor"] for _ in range(230)} == {"Yes"}
    assert named(editor.world, "crate").bounds[2] == pytest.approx(28 * 32)
    assert named(editor.world, "player").position == pytest.approx((28 * 32 - 36 - 10, 13 * 32 - 16))
    assert (scene.coins, scene.crushes) == (5, 0)


def test_the_crate_is_pushed_down_the_hill_without_a_hop_and_never_onto_the_players_head():
    editor, _ = opened("platformer")
    player, crate = named(editor.world, "player"), named(editor.world, "crate")
    editor.world.remove(named(editor.world, "press"))
    player.position, crate.position = (482, 336), (515, 334)
    run(editor, 10)
    assert {run(editor, 1, "ArrowRight")["On the floor"] for _ in range(50)} == {"Yes"}
    assert crate.position[0] > 660
    player.position = 760, 400
    run(editor, 100, "ArrowLeft")
    assert player.position[1] - 1 < crate.bounds[3] < 410  # up the slope, as far as the player's middle
    assert run(editor, 20, "ArrowRight")["On the floor"] == "Yes" and player.position[0] > 700


def test_the_press_crushes_the_player_back_to_the_start():
    editor, _ = opened("platformer")
    player = named(editor.world, "player")
    start, player.position = player.position, (688, 400)
    assert run(editor, 50)["Times crushed"] == "0"
    assert run(editor, 50)["Times crushed"] == "1" and player.position == pytest.approx(start)


def test_the_player_jumps_up_through_a_ledge_and_rides_the_lift():
    editor, _ = opened("platformer")
    player, lift = named(editor.world, "player"), named(editor.world, "lift")
    player.position = 340, 400
    run(editor, 3)
    run(editor, 1, "ArrowUp")
    run(editor, 60)
    assert player.position == pytest.approx((340, 8 * 32 - 16))
    player.position = lift.position[0], lift.position[1] - 20
    run(editor, 10)
    start, offset = lift.position[0], player.position[0] - lift.position[0]
    run(editor, 60)
    assert lift.position[0] > start + 50 and player.position[0] - lift.position[0] == pytest.approx(offset)


def test_the_tower_stands_until_the_ball_topples_it():
    editor, _ = opened("tower")
    blocks = editor.world.select(group="block")
    built = blocks.positions
    assert run(editor, 85)["Hardest hit"] == "0" and np.abs(blocks.positions - built).max() < 1
    readout = run(editor, 400)
    assert readout["Hardest hit"] != "0" and int(readout["Height"]) < 300
    assert (np.abs(blocks.angles) > 1).sum() >= 4


@pytest.mark.parametrize(("key", "x"), [("ArrowLeft", 160), ("ArrowRight", 240)])
def test_a_flipper_sends_a_resting_ball_up_the_table(key, x):
    def highest(*keys):
        editor, _ = opened("pinball")
        ball = named(editor.world, "ball")
        ball.position, ball.velocity = (x, 552), (0, 0)
        return min(run(editor, 1, *keys) and ball.position[1] for _ in range(30))

    assert highest(key) < 400 and highest() > 550


def test_the_pinball_leaves_the_table_only_between_the_flippers():
    editor, scene = opened("pinball")
    ball = named(editor.world, "ball")
    table = shapely.Polygon(named(editor.world, "rim").shape.points)
    for step in range(3000):
        run(editor, 1, *["ArrowUp"] * (step % 50 < 15))
        assert ball.position[1] > 538 or table.contains(shapely.Point(ball.position))
    assert scene.score > 0 and scene.lost > 0


def test_the_crowd_jams_in_a_corner_and_comes_to_rest_inside_the_room():
    editor, _ = opened("crowd")
    chasers = editor.world.select(group="chaser")
    editor.pointer = (-40, -40)
    assert run(editor, 400) == {"In the room": "200 of 200"}
    before = chasers.positions
    run(editor, 1)
    assert before.max() < 400 and np.abs(chasers.positions - before).mean() < 0.1


def test_a_narrow_cone_sees_only_the_guard_that_the_eye_faces():
    editor, scene = opened("sight")
    eye, scene.cone = named(editor.world, "eye"), 20
    editor.document.select([eye])
    for angle, names in [(0, ["guard 3"]), (np.pi, ["guard 5"]), (np.pi / 2, [])]:
        type_in(editor, "Angle °", np.degrees(angle))
        assert [guard.name for guard in scene.sight[1]] == names


def test_a_dug_shaft_swallows_a_ball_and_is_one_undo_step_that_escape_cancels():
    editor, _ = opened("terrain")
    tool, whole = create("select", editor), named(editor.world, "ground").shape

    def dig():
        tool.down(Pointer((360, 150), 5))
        tool.move(Pointer((360, 450), 5))

    dig()
    tool.cancel()
    assert named(editor.world, "ground").shape == whole and not editor.document.undoable
    dig()
    tool.up(Pointer((360, 450), 5))
    (ball,) = editor.world.query(pc.Point(360, 100))
    run(editor, 120)
    assert ball.position[1] == pytest.approx(450 + 28 - 12, abs=3)
    editor.document.undo()
    assert named(editor.world, "ground").shape == whole
