"""Each tool does what it says."""

import math

import pytest
from pytest import approx

import pycollide as pc
from tests.playground.logic.bench import document_with, editor_for, opened, run, type_in
from tests.playground.logic.test_document import drag
from web.explain.casts import cast_shape
from web.model import edits
from web.model.document import Document
from web.tools import create


def test_a_capsule_made_taller_than_wide_stands_upright_and_can_lie_down_again():
    editor = editor_for(document_with("capsule"))
    type_in(editor, "Height", 200)
    assert editor.world[0].shape == pc.Capsule((0, -40), (0, 40), 60)
    type_in(editor, "Height", 50)
    assert editor.world[0].shape == pc.Capsule((-35, 0), (35, 0), 25)


def test_with_solid_on_several_bodies_stop_together():
    world = pc.World()
    bodies = [world.add(pc.Rect(-10, -10, 20, 20), (0, y), angle=math.pi * y / 100) for y in (0, 50)]
    world.add(pc.Rect(-200, 100, 400, 20), kind="static")
    editor = editor_for(Document(world, "Test"))
    editor.solid, shapes = True, [body.shape for body in bodies]
    editor.document.select(bodies)
    drag(editor, (0, 0), (30, 300))
    assert [body.position for body in bodies] == [approx((30, 40), abs=0.01), approx((30, 90), abs=0.01)]
    assert [body.shape for body in bodies] == shapes


def test_a_held_handle_builds_up_no_speed():
    editor = editor_for(document_with("rect"))
    editor.world.gravity = 0, 900
    drag(editor, (62, 42), (80, 60), steps=60)
    assert editor.world[0].shape.area > 110 * 70 and editor.world[0].velocity == (0, 0)


def test_turning_a_selection_there_and_back_leaves_it():
    document = document_with("rect", "circle", "tiles")
    document.select(document.world)
    before = document.batch.positions
    for angle in (0.3, 0.5, -0.8):
        edits.turn(document, angle)
    assert document.batch.positions == approx(before, abs=1e-9)


def test_a_selection_box_takes_disabled_bodies():
    editor = editor_for(document_with("rect", "circle"))
    editor.world[0].enabled = False
    drag(editor, (-200, -200), (200, 200))
    assert sorted(editor.document.selection) == [0, 1]


@pytest.mark.parametrize(
    ("start", "motion", "said"),
    [
        ((0, -50), (0, 100), "hits floor after 40"),
        ((0, 50), (0, -100), "hits nothing within 100. It passes through floor, as it is one-way"),
        ((-150, 5), (100, 0), "hits nothing"),
        ((0, 5), (0, 100), "hits nothing"),
    ],
)
def test_a_sweep_meets_a_one_way_floor_only_on_its_solid_side(start, motion, said):
    world = pc.World()
    world.add(pc.Rect(-100, 0, 200, 10), kind="static", one_way=(0, -1), name="floor")
    assert said in cast_shape(Document(world, "Test"), pc.Circle(*start, 10), motion, None).sentence


@pytest.mark.parametrize(
    ("example", "place"), [("tower", (700, 400)), ("pinball", (60, 380)), ("terrain", (90, 150))]
)
def test_a_dropped_shape_tips_and_grips(example, place):
    editor, _ = opened(example)
    box = edits.add_shape(editor.document, pc.Rect(-20, -8, 40, 16), "box", place)
    box.angle = -1.0
    run(editor, 50)
    assert abs(box.angle + 1) > 0.2
    assert box.friction and all(body.friction for body in editor.world if body.kind != "dynamic")


def test_after_a_reset_the_tower_waits_for_a_throw():
    editor, _ = opened("tower")
    assert run(editor, 150)["Hardest hit"] != "0"
    editor.document.reset()
    assert run(editor, 150)["Hardest hit"] == "0"


@pytest.mark.parametrize(("example", "word"), [("terrain", "dig"), ("crowd", "lead"), ("shooter", "Steer")])
def test_the_hint_says_what_a_drag_does(example, word):
    editor, _ = opened(example)
    editor.document.selection = [0]
    assert word in create("select", editor).hint()
    editor.playing, editor.scene.brush = False, "select"
    assert "Drag to move" in create("select", editor).hint()
