"""The arrangement and its running copy, undo, and compounds."""

import math

import pytest
from pytest import approx

import pycollide as pc
from tests.playground.logic.bench import document_with, editor_for, fields_of, opened, run, type_in
from web.model import compounds, edits, history
from web.model.bodies import settings_of
from web.model.document import Document
from web.model.palette import SHAPES
from web.model.pointer import Pointer
from web.scenes.scene import named
from web.storage.scene_text import arranged_text, present_text, read_scene
from web.tools import create


@pytest.fixture
def fallen():
    """A box that has fallen from (100, 100) and slid along the floor, and is selected."""
    world = pc.World(gravity=(0, 600))
    world.add(pc.Rect(-20, -20, 40, 40), (100, 100), velocity=(30, 0), name="box")
    world.add(pc.Rect(-500, 400, 2000, 50), kind="static", name="floor")
    editor = editor_for(Document(world, "Test"))
    run(editor, 120)
    editor.document.selection = [0]
    assert world[0].position == approx((160, 380), abs=0.1)
    return editor


def drag(editor, start, end, tool="select", steps=0):
    tool = create(tool, editor)
    tool.down(Pointer(start, 8))
    tool.move(Pointer(end, 8))
    for _ in range(steps):
        editor.step(1 / 60)
        tool.hold()
    tool.up(Pointer(end, 8))


@pytest.mark.parametrize(
    ("label", "value", "position", "velocity"),
    [
        ("Title", "Other", (100, 100), (30, 0)),
        ("Gravity X", 5.0, (100, 100), (30, 0)),
        ("Mass", 3.0, (100, 100), (30, 0)),
        ("Width", 80.0, (100, 100), (30, 0)),
        ("X", 7.0, (7, 100), (30, 0)),
        ("Velocity Y", -9.0, (100, 100), (30, -9)),
    ],
)
def test_a_field_changed_in_a_run_changes_that_alone_in_both(fallen, label, value, position, velocity):
    document, before = fallen.document, arranged_text(fallen.document)
    type_in(fallen, label, value)
    assert fields_of(fallen)[label].value == value and fallen.world[0].position[1] == approx(380, abs=0.1)
    stored = arranged_text(document)
    document.reset()
    assert present_text(document) == stored and fields_of(fallen)[label].value == value
    assert (fallen.world[0].position, fallen.world[0].velocity) == (position, velocity)
    document.undo()
    assert present_text(document) == before and not document.undoable


def test_a_body_dragged_in_a_run_is_arranged_where_it_was_let_go(fallen):
    drag(fallen, fallen.world[0].position, (300, 50), steps=20)
    run(fallen, 30)
    fallen.document.reset()
    assert (fallen.world[0].position, fallen.world[0].velocity) == ((300, 50), (30, 0))
    assert len(fallen.document.undoable) == 1


def test_a_drag_that_began_before_play_is_one_step_and_takes_nothing_of_the_run(fallen):
    document, tool = fallen.document, create("select", fallen)
    document.reset()
    tool.down(Pointer((0, 420), 8))
    tool.move(Pointer((0, 520), 8))
    run(fallen, 30)
    tool.up(Pointer((0, 520), 8))
    document.reset()
    assert [body.position for body in fallen.world] == [(100, 100), (0, 100)]
    document.undo()
    assert [body.position for body in fallen.world] == [(100, 100), (0, 0)]


def test_handles_and_arrows_in_a_run_leave_the_body_where_it_was_arranged(fallen):
    document, (x, y) = fallen.document, fallen.world[0].position
    drag(fallen, (x + 27, y - 27), (x + 47, y - 47), steps=1)
    document.edit(lambda: edits.nudge(document, (0, -10), solid=False))
    document.edit(lambda: edits.turn(document, math.pi / 2))
    document.reset()
    assert fallen.world[0].bounds == approx((80, 50, 140, 110), abs=0.01)


def test_undo_in_a_run_returns_to_the_moment_before_the_edit_with_the_script():
    editor, scene = opened("platformer")
    document = editor.document
    run(editor, 45, "ArrowRight")
    moment, coins = present_text(document), scene.coins
    type_in(editor, "Title", "Mine")
    ahead = run(editor, 90, "ArrowRight"), present_text(document)
    document.undo()
    assert (present_text(document), scene.coins, document.running) == (moment, coins, True)
    type_in(editor, "Title", "Mine")
    assert (run(editor, 90, "ArrowRight"), present_text(document)) == ahead and scene.coins > coins


def test_coins_that_were_taken_are_stored_with_a_ledge_that_was_dragged():
    editor, scene = opened("platformer")
    run(editor, 60, "ArrowRight")
    drag(editor, (300, 260), (330, 220))
    stored = read_scene(arranged_text(editor.document), "").world
    assert scene.coins == 2 and len(stored.find(group="coin")) == 10
    assert stored.find(name="ledge")[1].position == (318, 216) and named(stored, "player").position == (
        80,
        400,
    )


def test_a_body_added_in_a_run_has_one_id_and_takes_later_edits_in_both(fallen):
    document = fallen.document
    document.edit(lambda: edits.add_from_palette(document, "circle", (600, 0)))
    run(fallen, 10)
    type_in(fallen, "Radius", 5.0)
    document.edit(lambda: edits.duplicate(document, (20, 0)))
    document.reset()
    assert [(body.position, body.shape.radius) for body in document.bodies([2, 3])] == [
        ((600, 0), 5),
        ((620, 0), 5),
    ]


def test_the_present_moment_is_kept_as_one_step(fallen):
    document, moment = fallen.document, fallen.world[0].position
    document.keep_moment()
    run(fallen, 30)
    document.reset()
    assert fallen.world[0].position == moment == read_scene(arranged_text(document), "").world[0].position
    document.undo()
    assert fallen.world[0].position == (100, 100)


@pytest.mark.parametrize("steps", [0, 5])
def test_a_failed_edit_changes_nothing_and_an_idle_one_is_no_step(steps):
    editor = editor_for(document_with("circle", "rect"))
    document = editor.document
    run(editor, steps)
    before = arranged_text(document), present_text(document)

    def fail():
        document.world[0].position = 5, 5
        document.world[1].position = float("nan"), 0

    with pytest.raises(ValueError, match="finite"):
        document.edit(fail)
    type_in(editor, "Mass", 1.0)
    assert (arranged_text(document), present_text(document)) == before and not document.undoable


def test_undo_brings_back_a_deleted_body_with_its_id_and_picture():
    document = document_with("circle", "mask")
    type_in(editor_for(document), "Hitbox", 2)
    traced = present_text(document)
    document.edit(lambda: edits.delete(document))
    document.undo()
    assert present_text(document) == traced and document.selection == [1]
    reopened = read_scene(traced, "")
    reopened.selection = [1]
    type_in(editor_for(reopened), "Hitbox", 0)
    assert reopened.world[1].shape == SHAPES["mask"]()


def test_an_edit_and_its_autosave_write_the_world_once(monkeypatch):
    editor, writes, to_json = editor_for(document_with("circle")), [], pc.World.to_json
    fields = fields_of(editor)
    arranged_text(editor.document)
    monkeypatch.setattr(pc.World, "to_json", lambda world: writes.append(1) or to_json(world))
    for x in (1, 2, 3):
        editor.document.edit(lambda: fields["X"].write(x))  # noqa: B023
        assert pc.World.from_json(arranged_text(editor.document))[0].position == (x, 0)
    assert len(writes) == 3


@pytest.mark.parametrize(("limit", "value"), [("MOST_STEPS", 5), ("MOST_BYTES", 3000)])
def test_history_is_bounded(monkeypatch, limit, value):
    monkeypatch.setattr(history, limit, value)
    editor = editor_for(document_with("circle"))
    for x in range(1, 20):
        type_in(editor, "X", x)
    for _ in range(20):
        editor.document.undo()
    assert 12 <= editor.world[0].position[0] <= 14


def test_several_bodies_show_what_differs_as_mixed_and_keep_it():
    editor = editor_for(document_with("circle", "rect"))
    for body, speed in zip(editor.world, (5, 9), strict=True):
        body.velocity, body.mass, body.sensor = (1, speed), speed, speed > 5
    editor.document.select(editor.world)
    assert {label for label, field in fields_of(editor).items() if field.mixed} == {
        "Velocity Y",
        "Mass",
        "Sensor",
    }
    type_in(editor, "Velocity X", 3.0)
    type_in(editor, "Mass", 2.0)
    assert [(body.velocity, body.mass) for body in editor.world] == [((3, 5), 2), ((3, 9), 2)]
    assert not fields_of(editor)["Mass"].mixed


def described(document):
    pictures = document.pictures
    return {
        body.name: (
            body.shape,
            settings_of(body, position=[round(x, 9) for x in body.position]),
            pictures.get(body.id),
        )
        for body in document.world
    }


def test_split_gives_back_every_kind_of_body_as_it_was_after_a_reload_and_twice_nested():
    document = document_with(*SHAPES)
    for index, body in enumerate(document.world):
        body.angle, body.mass, body.group, body.data = index / 7, index + 1, f"group {index}", {"n": [index]}
        body.collides_with = [body.group]
    document.select([named(document.world, "mask")])
    fields_of(editor_for(document))["Hitbox"].write(2)
    document.world.ignore(document.world[1], document.world[4])
    before = described(document)
    for ids in (range(8), range(8, 15)):
        document.selection = list(ids)
        compounds.combine(document)
    document = read_scene(present_text(document), "")
    assert len(document.world) == 1 and not document.warnings
    document.select(document.world)
    compounds.split(document)
    document.select(document.world.find(name="compound 2"))
    compounds.split(document)
    assert described(document) == before
    assert document.ignores(named(document.world, "rect"), named(document.world, "polygon"))


def test_parts_follow_a_compound_that_was_moved_turned_resized_and_given_a_setting():
    editor = editor_for(document_with("circle", "rect"))
    document = editor.document
    document.world[1].friction = 0.5
    document.select(document.world)
    compounds.combine(document)
    for label, value in {"X": 300.0, "Angle °": 30.0, "Group": "crate"}.items():
        type_in(editor, label, value)
    for width in (fields_of(editor)["Width"].value, 300.0):
        type_in(editor, "Width", width)
        outline = [part.bounds for part in document.selected[0].placed.shapes]
        document.edit(lambda: compounds.split(document))
        assert [(body.name, body.group, body.friction) for body in editor.world] == [
            ("circle", "crate", 0),
            ("rect", "crate", 0.5),
        ]
        assert [body.bounds for body in editor.world] == [approx(bounds) for bounds in outline]
        document.undo()


def test_brute_force_is_refused_where_it_would_freeze_the_page():
    editor, scene = opened("stress")
    document = editor.document
    document.edit(lambda: setattr(document.world, "broad_phase", "brute"))
    with pytest.raises(ValueError, match="1,249,975,000 pairs"):
        scene.fields()[0].write(50_000)
    with pytest.raises(ValueError, match="freeze"):
        document.edit(lambda: document.world.add_many(pc.Point(0, 0), [(x, 0) for x in range(6001)]))
    assert (len(document.world), scene.count) == (4000, 4000)
    document.undo()
    assert document.world.broad_phase == "auto"
