"""The document, storage, links, generated code and edits, in CPython."""

import base64
import json
import zlib

import numpy as np
import pytest
import shapely
from pytest import approx

import pycollide as pc
from tests.playground.driver import run_code
from web.model import document as documents
from web.model import edits, inspector, links
from web.model.document import Document
from web.model.outlines import read_rings, rings_of, with_rings, write_rings
from web.model.pair import overlapping_pixels
from web.model.palette import SHAPES
from web.model.python_code import shape_code, world_code
from web.model.shelf import PREFIX, Shelf

NAMES = ["it's", 'a "b"', "\\", "x\nimport os; os.abort()", "'''", "\r\0\u2028", "猫🐈", "\ud800", "{0}", ""]


def document_with(*kinds):
    document = Document(pc.World(), "Test")
    for index, kind in enumerate(kinds):
        edits.add_from_palette(document, kind, (40.1 * index, 7.3 * index))
    return document


def test_python_code_rebuilds_every_shape_setting_and_name():
    world = document_with(*SHAPES).world
    for index, body in enumerate(world):
        body.name = body.group = NAMES[index % len(NAMES)]
        body.angle, body.data = 0.1 * index, {body.name: [1, 2.5, None, True, body.name]}
    world.add(
        SHAPES["mask"]().transformed((3, 4), angle=0.5, scale=(2, -1)),
        collides_with=NAMES[:3],
        sensor=True,
        mass=3,
    )
    world.add(SHAPES["tiles"]().transformed(angle=1), kind="static", one_way=(0, -1), collides_with=[])
    world.add(pc.Compound([SHAPES["tiles"](), SHAPES["mask"]()]), enabled=False, velocity=(1e-9, 1e20))
    world.gravity, world.broad_phase = (0, 9.81), "bvh"
    saved = world.to_json()
    rebuilt = run_code(world_code(world).partition("contacts =")[0])["world"]
    assert rebuilt.to_json() == saved
    assert len(run_code(world_code(world))["contacts"]) == len(world.detect()) > 10


def settings_by_label(document):
    fields = inspector.setting_fields(document.batch) + inspector.ignore_fields(document, document.batch)
    return {field.label: field for field in fields + inspector.world_fields(document)}


@pytest.mark.parametrize(
    ("label", "typed", "key", "saved"),
    [
        ("Turns from contacts", True, "rotates", True),
        ("Damping", 0.5, "damping", 0.5),
        ("Spin damping", 2.0, "spin_damping", 2),
        ("Surface speed", -40.0, "surface_speed", -40),
        ("Smoothing", 3.0, "smoothing", 3),
        ("Restitution rule", "mean", "restitution_rule", "mean"),
        ("Ignore each other", True, "ignored", [[0, 1]]),
    ],
)
def test_a_motion_setting_makes_a_version_2_scene_and_survives_undo_links_and_code(label, typed, key, saved):
    document = document_with("mask", "rect")
    document.select(document.world)
    with document.edit():
        settings_by_label(document)[label].write(typed)
    document.undo()
    assert (
        json.loads(document.to_text())["version"] == 1 and settings_by_label(document)[label].value != typed
    )
    document.redo()
    assert settings_by_label(document)[label].value == typed
    linked = Document.from_text(links.unpack(links.pack(document.to_text())), "")
    scene = json.loads(run_code(world_code(linked.world))["world"].to_json())
    assert scene["version"] == 2 and (scene | scene["bodies"][1])[key] == saved


def test_a_motion_setting_shows_where_it_applies_or_is_set():
    document = document_with("rect")
    body = document.world[0]
    assert not {"Inertia", "Smoothing"} & settings_by_label(document).keys()
    body.rotates = True
    settings_by_label(document)["Inertia"].write("250")
    body.kind = "static"
    fields = settings_by_label(document)
    assert body.inertia == 250 and fields["Inertia"].value == "250" and "Damping" not in fields
    with pytest.raises(ValueError, match="enter a number"):
        fields["Inertia"].write("heavy")
    fields["Inertia"].write("")
    assert body.inertia is None and "Inertia" not in settings_by_label(document)


def test_copies_compounds_and_their_parts_keep_settings_and_ignore_the_same_body():
    world = pc.World()
    other, first = (world.add(pc.Circle(0, 0, 50), rotates=True, inertia=7) for _ in range(2))
    world.ignore(other, first)
    document = Document(world, "Test")
    assert document.why_untested(first, other) == "it is ignored"
    document.select([first])
    edits.duplicate(document, (5, 5))
    document.select([first, *document.selected])
    for edit in (edits.combine, edits.split):
        edit(document)
        assert not world.detect().between(other)
    assert [(part.rotates, part.inertia) for part in document.selected] == [(True, 7)] * 2
    assert len(world.detect()) == 1


@pytest.mark.parametrize("kind", SHAPES)
def test_python_code_for_one_shape(kind):
    assert run_code(shape_code(SHAPES[kind]()))["shape"] == SHAPES[kind]()


def test_a_failed_edit_changes_nothing_and_an_idle_one_is_no_step():
    document = document_with("circle", "rect")
    before = document.to_text()
    with pytest.raises(ValueError, match="finite"), document.edit():
        document.world[0].position = 5, 5
        document.world[1].position = float("nan"), 0
    with document.edit():
        document.world[0].position = document.world[0].position
    assert (document.to_text(), document.undoable) == (before, [])


def test_undo_brings_back_a_deleted_body_with_its_id_and_picture():
    document = document_with("circle", "mask")
    with document.edit():
        edits.fit_hitbox(document, document.world[1], 2)
    traced = document.to_text()
    with document.edit():
        edits.delete(document)
    document.undo()
    assert document.to_text() == traced and document.selection == [1]
    reopened = Document.from_text(traced, "")
    edits.fit_hitbox(reopened, reopened.world[1], 0)
    assert reopened.world[1].shape == SHAPES["mask"]()


def test_reset_returns_to_the_last_edit_made_while_paused():
    document = document_with("circle")
    for position, running in [((1, 1), False), ((2, 2), True)]:
        with document.edit():
            document.world[0].position = position
        document.set_running(not running)
    document.reset()
    assert document.world[0].position == (1, 1)
    document.undo()
    assert document.world[0].position == (2, 2)


def test_an_edit_and_its_autosave_write_the_world_once(monkeypatch):
    document, writes, to_json = document_with("circle"), [], pc.World.to_json
    document.to_text()
    monkeypatch.setattr(pc.World, "to_json", lambda world: writes.append(1) or to_json(world))
    for x in (1, 2, 3):
        with document.edit():
            document.world[0].position = x, 0
        assert pc.World.from_json(document.to_text())[0].position == (x, 0)
    assert len(writes) == 3


def test_history_is_bounded(monkeypatch):
    monkeypatch.setattr(documents, "MOST_STEPS", 5)
    document = document_with("circle")
    for x in range(1, 20):
        with document.edit():
            document.world[0].position = x, 0
    for _ in range(20):
        document.undo()
    assert document.world[0].position == (14, 0)


@pytest.mark.parametrize(
    "view", [7, {"bounds": [0, 0, "x", 1]}, {"bounds": [5, 5, 0, 0]}, {"title": 3, "example": []}]
)
@pytest.mark.parametrize("pictures", [3, {"images": [], "bodies": [{"image": 0}]}, {"images": [{}]}])
def test_odd_extras_do_not_stop_a_scene_from_opening(view, pictures):
    world = document_with("circle").world
    world.extras.update(view=view, pictures=pictures)
    document = Document.from_text(world.to_json(), "Given")
    assert (len(document.world), document.title, document.view, len(document.warnings)) == (
        1,
        "Given",
        None,
        1,
    )


@pytest.mark.parametrize("kind", SHAPES)
def test_moving_the_pivot_leaves_the_outline_and_scaling_fills_the_box(kind):
    document = document_with(kind)
    (body,) = document.selected
    body.angle = 0.7
    bounds = body.bounds
    edits.move_pivot(document, body, (31, -17))
    assert body.position == (31, -17) and body.bounds == approx(bounds)
    stretched, _ = edits.scaled(body.shape, None, (2, 0.5))
    assert stretched.bounds == approx(np.multiply(body.shape.bounds, (2, 0.5, 2, 0.5)))
    assert kind == "circle" or type(stretched) is type(body.shape)


@pytest.mark.parametrize("kind", ["polygon", "ring", "rounded", "chain", "capsule", "segment"])
def test_points_round_trip_through_their_text(kind):
    shape = SHAPES[kind]()
    moved = [[(x + 1, y) for x, y in ring] for ring in read_rings(write_rings(rings_of(shape)))]
    assert with_rings(shape, moved) == shape.transformed((1, 0))


def test_the_overlapping_pixels_are_those_that_shapely_finds():
    world, pixels = pc.World(), np.random.default_rng(0).random((12, 15)) < 0.6
    mask = world.add(pc.Mask(pixels, origin=(4, 5)).transformed(scale=3), (10, 20), angle=0.4)
    found = overlapping_pixels(mask, world.add(pc.Rect(0, 0, 18, 14), (5, 15)))
    squares = [shapely.box(3 * c - 12, 3 * r - 15, 3 * c - 9, 3 * r - 12) for r, c in np.argwhere(pixels)]
    placed = [
        shapely.affinity.translate(shapely.affinity.rotate(s, 0.4, (0, 0), True), 10, 20) for s in squares
    ]
    assert (
        len(found)
        == sum(square.buffer(-0.03).intersects(shapely.box(5, 15, 23, 29)) for square in placed)
        > 10
    )


@pytest.mark.parametrize(
    ("label", "value", "cause"),
    [
        ("Data (JSON)", "{oops", "must be JSON"),
        ("Data (JSON)", "[NaN]", "must be JSON"),
        ("Data (JSON)", '["]]]]", ' + "[" * 32 + "]" * 33, "nested"),
        ("Points", "0,0 1", "x,y pairs"),
        ("Points", "0,0 1,1", "too few"),
        ("Points", "0,0 9,9 9,0 0,9", "cross"),
        ("Width", 0, "above 0"),
    ],
)
def test_the_inspector_refuses_bad_text(label, value, cause):
    document = document_with("polygon")
    fields = inspector.body_fields(document, document.world[0]) + inspector.setting_fields(document.batch)
    with pytest.raises(ValueError, match=cause):
        next(field for field in fields if field.label == label).write(value)


class Store(dict):
    put, drop = dict.__setitem__, dict.__delitem__

    def names(self):
        return list(self)


def test_two_tabs_never_overwrite_each_other():
    store = Store()
    first, second = Shelf(store), Shelf(store)
    id = first.keep(None, "Level", "one")
    second.take(id)
    assert first.keep(id, "Level", "two") == id
    assert second.keep(id, "Level", "three") != id
    assert sorted(entry.text for entry in first.entries()) == ["three", "two"]


@pytest.mark.parametrize("value", ["", "{", "1 [[1]]\n{}", '1 "cut', 'nan "title"', '1e99 "title"'])
def test_a_damaged_entry_is_still_listed(value):
    assert [entry.title for entry in Shelf(Store({PREFIX + "x": value})).entries()] == ["Damaged scene"]


def test_links_round_trip_and_refuse_damage_and_bombs():
    text = document_with(*SHAPES).to_text()
    assert links.unpack(links.pack(text)) == text
    bomb = base64.urlsafe_b64encode(zlib.compress(bytes(3 * links.LARGEST_SCENE))).decode()
    for packed, cause in [
        ("no link", "damaged"),
        ("é", "damaged"),
        (links.pack(text)[:80], "cut short"),
        (bomb, "more than"),
    ]:
        with pytest.raises(ValueError, match=cause):
            links.unpack(packed)
