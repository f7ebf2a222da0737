"""Joints in the playground: made by the tool, kept through edits, stored, and written as code."""

import json
import math
import random

import numpy as np
import pytest
from pytest import approx

import pycollide as pc
from tests.playground.driver import run_code
from tests.playground.logic.bench import editor_for, opened, run, settings_of_control, type_in
from tests.playground.made_files import tiled_map, tileset
from web.explain.casts import cast_shape
from web.explain.pair import why_untested
from web.explain.python_code import world_code
from web.importing import level
from web.importing.tray import Tray
from web.model import compounds, edits, joints
from web.model.document import Document
from web.model.gravity import gravity_fields
from web.model.pointer import Pointer
from web.scenes.scene import named
from web.storage.scene_text import arranged_text, present_text, read_scene
from web.tools import create

BALL, BOX, POST, NOWHERE = (100, 100), (300, 100), (500, 100), (200, 300)


def drag(editor, tool, *path):
    tool = create(tool, editor) if isinstance(tool, str) else tool
    tool.down(Pointer(path[0], 6))
    for point in path[1:]:
        tool.move(Pointer(point, 6))
    tool.up(Pointer(path[-1], 6))


def join(editor, kind, *path):
    editor.joint_kind = kind
    drag(editor, "joint", *path)
    return editor.document.joint


@pytest.fixture
def editor():
    world = pc.World(gravity=(0, 900))
    world.add(pc.Circle(0, 0, 40), BALL, name="ball")
    world.add(pc.Rect(-60, -30, 120, 60), BOX, angle=0.3, name="box")
    world.add(pc.Rect(-40, -40, 80, 80), POST, kind="static", name="post")
    return editor_for(Document(world, "Test"))


def ends(joint):
    return joint.a.name, joint.b and joint.b.name


def described(world):
    return [
        (joint.kind, joint.a.id, joint.b and joint.b.id, joint.options, np.round(joint.anchors, 6).tolist())
        for joint in world.joints
    ]


def jerk(world):
    """How far any body moves or turns by itself, with no gravity and no contacts."""
    copy = pc.World.from_json(world.to_json())
    copy.gravity = 0, 0
    for body in copy:
        body.collides_with, body.velocity, body.spin = [], (0, 0), 0
    bodies = copy.select()
    before = bodies.bounds
    for _ in range(5):
        copy.step(1 / 60)
    return np.abs(bodies.bounds - before).max()


@pytest.mark.parametrize("kind", joints.KINDS)
@pytest.mark.parametrize(("end", "other"), [((330, 110), "box"), (POST, "post"), (NOWHERE, None)])
def test_a_drag_joins_the_bodies_at_its_ends_as_one_undo_step(editor, kind, end, other):
    joint, document = join(editor, kind, (120, 90), end), editor.document
    assert (joint.kind, ends(joint)) == (kind, ("ball", other))
    expected = {"pin": [(120, 90)] * 2, "weld": [BALL] * 2, "slider": [BALL] * 2, "wheel": [BALL] * 2}
    assert np.allclose(joint.anchors, expected.get(kind, [(120, 90), end]))
    made = described(editor.world)
    assert described(read_scene(arranged_text(document), "").world) == made
    document.undo()
    assert not editor.world.joints and not document.undoable and not named(editor.world, "ball").rotates
    document.redo()
    assert described(editor.world) == made and document.joint.kind == kind


def test_a_click_pins_what_overlaps_there_and_snaps_to_a_centre(editor):
    assert ends(join(editor, "pin", (103, 98))) == ("ball", None)
    assert editor.document.joint.anchors[0] == BALL
    named(editor.world, "box").position = 440, 100
    assert ends(join(editor, "pin", (475, 110))) == ("box", "post")
    assert ends(join(editor, "rope", NOWHERE, (110, 120))) == ("ball", None)
    assert join(editor, "slider", BALL, (40, 180)).axis == approx((-0.6, 0.8))


@pytest.mark.parametrize(
    ("kind", "path", "message"),
    [
        ("pin", [NOWHERE], "needs a dynamic body"),
        ("rod", [POST, NOWHERE], "needs a dynamic body"),
        ("rope", [BALL], "Both ends are on ball"),
        ("spring", [(80, 100), (120, 100)], "Both ends are on ball"),
    ],
)
def test_a_gesture_that_joins_nothing_says_what_would(editor, kind, path, message):
    before = arranged_text(editor.document)
    with pytest.raises(ValueError, match=message):
        join(editor, kind, *path)
    assert arranged_text(editor.document) == before


def test_a_click_selects_a_joint_and_a_drag_from_it_moves_its_body(editor):
    document = editor.document
    join(editor, "pin", (120, 90)), join(editor, "rope", BALL, BOX)
    type_in(editor, "Length", 260)
    lowest = max(pc.joint_outlines(document.joint)[0].tolist(), key=lambda point: point[1])
    for point, kind in [((122, 91), "pin"), (NOWHERE, None), (tuple(lowest), "rope"), ((80, 80), None)]:
        drag(editor, "select", point)
        assert (document.joint and document.joint.kind) == kind
    drag(editor, "select", (120, 90), (120, 140))
    assert named(editor.world, "ball").position == (100, 150) and document.joint is None
    drag(editor, "select", (120, 140))
    drag(editor, "select", (120, 140), (100, 140), (90, 130))
    assert np.allclose(document.joint.anchors, (90, 130)) and named(editor.world, "ball").position == (
        100,
        150,
    )
    document.edit(lambda: edits.delete(document))
    assert [joint.kind for joint in editor.world.joints] == ["rope"] and len(editor.world) == 3


def test_the_fields_write_in_the_librarys_units_and_refuse_what_is_wrong(editor):
    join(editor, "pin", (120, 90))
    typed = {"Limits °": "-90, inf", "Motor speed °/s": 180, "Motor's most torque": 5, "Breaks at": "70"}
    for label, value in (typed | {"Name": "hinge", "X": 110}).items():
        type_in(editor, label, value)
    expected = {"limits": (-math.pi / 2, math.inf), "motor_speed": math.pi, "max_torque": 5, "breaks_at": 70}
    for label, value in [("Limits °", "5"), ("Limits °", "9, 1"), ("Breaks at", "-1"), ("Breaks at", "x")]:
        with pytest.raises(ValueError):
            type_in(editor, label, value)
    assert editor.document.joint.options == expected | {"name": "hinge", "collide": False}
    assert np.allclose(editor.document.joint.anchors, (110, 90))
    type_in(editor, "Motor's most torque", 0)
    join(editor, "wheel", BALL, BOX)
    type_in(editor, "Axis °", 0)
    assert editor.document.joint.axis == approx((1, 0)) and jerk(editor.world) < 1e-6


def test_what_is_pinned_follows_a_moved_body_unless_told_not_to(editor):
    document, world = editor.document, editor.world
    join(editor, "wheel", BALL, BOX), join(editor, "pin", (340, 110), POST)
    drag(editor, "select", (270, 90), (280, 120), (270, 190))
    assert world.select().positions.tolist() == [[100, 200], [300, 200], list(POST)]
    assert np.allclose(world.joints[1].anchors, (340, 210))
    document.carries = False
    type_in(editor, "X", 350)
    assert world.select().positions.tolist() == [[100, 200], [350, 200], list(POST)]
    assert jerk(world) < 1e-6


def test_followers_turn_with_a_body_and_are_stopped_with_it_by_a_solid(editor):
    document, (ball, box, _) = editor.document, editor.world
    join(editor, "weld", BALL, BOX)
    editor.solid = True
    drag(editor, "select", (80, 100), (200, 100), (330, 100))
    assert box.bounds[2] == approx(460, abs=1) and np.subtract(box.position, ball.position) == approx(
        (200, 0)
    )
    document.undo()
    document.select([ball])
    knob = create("select", editor).frame().knob
    drag(editor, "select", knob, (150, 50), (200, 100))
    assert (*box.position, box.angle) == approx((100, 300, 0.3 + math.pi / 2))


def test_the_pair_and_a_sweep_say_why_two_bodies_pass_each_other(editor):
    document, (ball, box, post) = editor.document, editor.world
    join(editor, "rod", BALL, BOX)
    type_in(editor, "Its bodies collide", False)
    editor.world.set_pair("default", "default", blocks=False)
    assert cast_shape(document, ball.placed, (600, 0), ball).sentence == (
        "The sweep hits nothing within 600. It passes through box, as a joint holds the two."
        " It passes through post, as their groups do not block."
    )
    type_in(editor, "Its bodies collide", True)
    assert why_untested(document, box, ball) == why_untested(document, ball, post) == ""


def test_a_joint_to_a_map_outlasts_its_update(editor):
    document = editor.document
    for door in (200, 210):
        bundle = Tray().take(tiled_map(door=door) | tileset(), None).whole
        document.edit(level.opening(document, bundle)[0])
        if door == 200:
            join(editor, "rope", BALL, (215, 5))
    (rope,) = editor.world.joints
    assert ends(rope) == ("ball", "door of one") and rope.b.bounds[0] == 210
    assert np.allclose(rope.anchors, [BALL, (215, 5)])


@pytest.mark.parametrize(
    ("kind", "out", "back"), [("rod", 300, 150), ("rope", 300, 200), ("spring", 200, 200)]
)
def test_a_moved_end_changes_a_rod_lengthens_a_rope_and_stretches_a_spring(editor, kind, out, back):
    join(editor, kind, BALL, (100, -100))
    drag(editor, "select", (80, 100), (80, 200))
    assert editor.world.joints[0].length == approx(out)
    editor.document.undo()
    drag(editor, "select", (80, 100), (80, 200), (80, 50))
    assert editor.world.joints[0].length == approx(back) and editor.world.joints[0].anchors[1] == (100, -100)


def test_an_anchor_keeps_its_place_in_a_resized_shape_and_stays_put_under_a_new_outline(editor):
    box = named(editor.world, "box")
    box.angle = 0
    join(editor, "pin", (350, 110))
    editor.document.select([box])
    type_in(editor, "Width", 240)
    assert np.allclose(editor.world.joints[0].anchors, (400, 110))
    editor.document.edit(lambda: edits.move_pivot(editor.document, box, (250, 80)))
    editor.document.edit(lambda: setattr(box, "shape", pc.Polygon([(0, 0), (200, 0), (200, 90)])))
    assert np.allclose(editor.world.joints[0].anchors, (400, 110))


def test_copies_get_the_joints_among_them_and_to_what_is_fixed(editor):
    document, world = editor.document, editor.world
    join(editor, "slider", BALL, BOX), join(editor, "rope", BOX, POST), join(editor, "pin", (120, 90))
    for names, expected in [
        (["ball", "box"], [("ball 2", "box 2"), ("box 2", "post"), ("ball 2", None)]),
        (["ball"], [("ball 3", None)]),
    ]:
        count = len(world.joints)
        document.select(named(world, name) for name in names)
        document.edit(lambda: edits.duplicate(document, (20, 30)))
        assert [ends(joint) for joint in world.joints[count:]] == expected
    assert np.allclose(world.joints[-1].anchors, (140, 120)) and world.joints[3].axis == approx((1, 0))


def test_a_compound_takes_its_parts_joints_and_gives_them_back(editor):
    document, world = editor.document, editor.world
    join(editor, "weld", BALL, BOX), join(editor, "rope", BOX, POST), join(editor, "pin", (120, 90))
    document.select(world.select()[:2])
    document.edit(lambda: compounds.combine(document))
    assert [ends(joint) for joint in world.joints] == [("compound", "post"), ("compound", None)]
    document.edit(lambda: compounds.split(document))
    assert [ends(joint) for joint in world.joints] == [("box", "post"), ("ball", None)]
    assert np.allclose([joint.anchors for joint in world.joints], [[BOX, POST], [(120, 90)] * 2])


def test_a_drag_during_play_pulls_and_is_no_edit(editor):
    document, ball, tool = editor.document, named(editor.world, "ball"), create("select", editor)
    join(editor, "rod", BALL, (100, -100))
    arranged, editor.playing = arranged_text(document), True
    tool.down(Pointer((100, 110), 6))
    tool.move(Pointer((600, -100), 6))
    run(editor, 90)
    assert ball.position == approx((300, -100), abs=10) and arranged_text(document) == arranged
    tool.up(Pointer((600, -100), 6))
    assert [joint.kind for joint in editor.world.joints] == ["rod"] and len(document.undoable) == 1


def test_a_pull_is_in_no_list_file_code_copy_or_undo_step(editor):
    document, ball, tool = editor.document, named(editor.world, "ball"), create("select", editor)
    join(editor, "rod", BALL, (100, -100))
    editor.playing = True
    tool.down(Pointer((100, 110), 6))
    tool.move(Pointer((600, -100), 6))
    run(editor, 10)
    assert ball.position[0] > 150 and [joint.kind for joint in ball.joints] == ["rod"]
    assert "grab" not in present_text(document) + arranged_text(document) + world_code(editor.world)
    for act in (
        lambda: document.edit(lambda: edits.duplicate(document, (0, 200))),
        document.undo,
        document.redo,
        document.keep_moment,
        lambda: document.edit(lambda: editor.world.remove(ball)),
    ):
        act()
        run(editor, 1)
        assert {joint.kind for joint in editor.world.joints} == {"rod"}


@pytest.mark.parametrize("kind", ["rod", "rope", "spring"])
def test_a_body_that_is_tied_to_another_lands_on_it_unless_they_began_in_each_other(editor, kind):
    ball = named(editor.world, "ball")
    ball.position = 500, 0
    assert join(editor, kind, (500, 0), (500, 130)).collide
    run(editor, 90)
    assert ball.position[1] < 21
    editor.document.undo()
    ball.position = 500, 40
    assert not join(editor, kind, (500, 20), (500, 130)).collide


def test_a_scene_without_gravity_says_so_and_offers_it(editor):
    document, select = editor.document, create("select", editor)
    type_in(editor, "Gravity Y", 0)
    assert "gravity" not in select.hint()
    editor.playing = True
    run(editor, 2)
    assert "set Gravity Y to 900" in select.hint()
    join(editor, "spring", BALL, (100, -100))
    assert all("Add gravity" in tool.hint() for tool in (select, create("joint", editor)))
    (add,) = gravity_fields(editor)
    document.edit(lambda: add.write(None))
    run(editor, 30)
    assert named(editor.world, "ball").position[1] > 120
    document.reset()
    assert editor.world.gravity == (0, 900) and not gravity_fields(editor) and "gravity" not in select.hint()


def test_a_joint_of_a_run_is_the_same_one_in_the_arrangement_after_a_grab_and_a_break(editor):
    document = editor.document
    join(editor, "rope", BALL, (50, -100))
    type_in(editor, "Breaks at", "1")
    join(editor, "rope", BALL, (150, -100))
    editor.playing = True
    drag(editor, "select", (80, 100), (80, 150))
    run(editor, 20)
    assert len(editor.world.joints) == 1
    join(editor, "pin", named(editor.world, "box").to_world((40, 0)))
    type_in(editor, "Name", "new")
    document.joint = editor.world.joints[0]
    type_in(editor, "Name", "whole")
    document.reset()
    assert [joint.name for joint in editor.world.joints] == [None, "whole", "new"]
    assert document.joint.name == "whole"
    assert np.allclose(editor.world.joints[2].anchors, named(editor.world, "box").to_world((40, 0)), atol=0.1)


@pytest.mark.parametrize("seed", range(25))
def test_no_sequence_of_edits_strains_a_joint_or_loses_one_from_storage_or_code(editor, seed):
    chance, document, world = random.Random(seed), editor.document, editor.world

    def spot():
        body = chance.choice(list(world))
        return tuple(np.add(body.placed.centroid, [chance.uniform(-9, 9), chance.uniform(-9, 9)]).tolist())

    for _ in range(25):
        if chance.random() < 0.4:
            try:
                join(editor, chance.choice(["pin", "weld", "slider", "wheel", "rod", "rope"]), spot(), spot())
            except ValueError as error:
                assert "needs a dynamic body" in str(error) or "Both ends" in str(error)
            continue
        document.carries = chance.random() < 0.7
        document.select(chance.sample(list(world), min(len(world), chance.choice([1, 1, 2]))))
        chance.choice(
            [
                lambda: document.edit(lambda: edits.nudge(document, (30, -20), solid=False)),
                lambda: document.edit(lambda: edits.turn(document, 0.4)),
                lambda: document.edit(lambda: edits.resize(document, document.selected[0], (1.2, 0.9))),
                lambda: document.edit(lambda: edits.duplicate(document, (50, 70))),
                lambda: document.edit(lambda: edits.move_pivot(document, document.selected[0], NOWHERE)),
                lambda: len(document.selected) > 1 and document.edit(lambda: compounds.combine(document)),
                lambda: document.edit(lambda: compounds.split(document)),
                lambda: type_in(editor, "Kind", chance.choice(["static", "dynamic"])),
                lambda: run(editor, 5),
                document.reset,
                document.undo,
            ]
        )()
    document.reset()
    assert jerk(world) < 1e-3
    assert described(read_scene(arranged_text(document), "").world) == described(world)
    rebuilt = run_code(world_code(world))["world"]
    assert [joint.kind for joint in rebuilt.joints] == [joint.kind for joint in world.joints]
    assert jerk(rebuilt) < 1e-3


@pytest.mark.parametrize("name", ["bridge", "car", "ragdoll"])
@pytest.mark.parametrize("steps", [0, 40])
def test_the_code_of_an_example_builds_the_same_joints(name, steps):
    editor, _ = opened(name)
    run(editor, steps, "ArrowRight")
    code = world_code(editor.world)
    rebuilt = run_code(code)["world"]
    assert described(rebuilt) == described(editor.world) and ("add_joint" in code) == bool(steps)
    assert [joint.angle for joint in rebuilt.joints] == approx([joint.angle for joint in editor.world.joints])


def test_a_heavy_scene_is_stored_with_its_joints(editor):
    join(editor, "slider", BALL, BOX)
    type_in(editor, "Limits", "-inf, 5")
    editor.world.add_many(pc.Point(0, 0), np.arange(2002.0).reshape(-1, 2))
    text = arranged_text(editor.document)
    assert json.loads(text)["joints"] and described(read_scene(text, "").world) == described(editor.world)


def test_bridge_holds_a_light_crate_without_stretching_and_breaks_under_a_heavy_one():
    broken = []
    for load in settings_of_control(opened("bridge")[1], "Crate's mass")[::7]:
        editor, scene = opened("bridge")
        run(editor, 60)
        scene.load = load
        shown = run(editor, 180)
        broken.append(shown["Pins broken"] != "0")
        assert broken[-1] == (named(editor.world, "crate").position[1] > 400)
        assert float(shown["Widest gap at a pin"]) < 0.1
    assert broken == sorted(broken) and not broken[0] and broken[-1]


@pytest.mark.parametrize("plank", [1, 4, 7])
def test_bridge_is_lifted_and_shaken_by_the_pointer_without_breaking(plank):
    editor, _ = opened("bridge")
    tool, body = create("select", editor), editor.world[plank]
    (x, y), heights = body.position, []
    tool.down(Pointer((x, y), 6))
    for dx, dy in [(0, 200), (0, -250), (0, 200), (250, 0), (-250, -250)]:
        tool.move(Pointer((x + dx, y + dy), 6))
        run(editor, 40)
        heights.append(y - body.position[1])
    tool.up(Pointer((x, y), 6))
    assert run(editor, 60)["Pins broken"] == "0" and (plank == 1 or max(heights) > 25)


def test_car_crosses_the_hill_and_the_seesaw_upright_and_comes_back():
    editor, _ = opened("car")
    chassis = named(editor.world, "chassis")
    for key, is_there in [("ArrowRight", lambda x: x > 970), ("ArrowLeft", lambda x: x < 130)]:
        assert any(run(editor, 1, key) and is_there(chassis.position[0]) for _ in range(420))
        assert run(editor, 120, "ArrowDown")["Speed"] == "0" and abs(chassis.angle) < 0.3


def test_ragdoll_falls_downstairs_within_its_limits_and_sleeps():
    editor, _ = opened("ragdoll")
    for _ in range(900):
        if run(editor, 1)["Asleep"] == "Yes":
            break
        assert all(pin.limits[0] - 0.1 < pin.angle < pin.limits[1] + 0.1 for pin in editor.world.joints)
    assert editor.world.at_rest and named(editor.world, "head").position[1] > 440
