"""Generated code, the inspector's fields and edits."""

import json

import numpy as np
import pytest
import shapely
from pytest import approx

import pycollide as pc
from tests.playground.driver import run_code
from tests.playground.logic.bench import document_with, editor_for, fields_of, type_in
from web.explain.pair import overlapping_pixels, why_untested
from web.explain.python_code import shape_code, world_code
from web.model import compounds, edits
from web.model.document import Document
from web.model.outlines import read_rings, rings_of, with_rings, write_rings
from web.model.palette import SHAPES
from web.storage import links
from web.storage.scene_text import present_text, read_scene

NAMES = ["it's", 'a "b"', "\\", "x\nimport os; os.abort()", "'''", "\r\0\u2028", "猫🐈", "\ud800", "{0}", ""]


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


@pytest.mark.parametrize(
    ("label", "typed", "key", "saved"),
    [
        ("Turns from contacts", True, "rotates", True),
        ("Damping", 0.5, "damping", 0.5),
        ("Spin damping", 2.0, "spin_damping", 2),
        ("Surface speed", -40.0, "surface_speed", -40),
        ("Smoothing", 3.0, "smoothing", 3),
        ("Density", "0.5", "density", 0.5),
        ("Resting bodies sleep", False, "sleep", False),
        ("Most push speed", "90", "max_push_speed", 90),
        (
            "Their groups' friction",
            "0.5",
            "pairs",
            [{"groups": ["default"] * 2, "blocks": True, "friction": 0.5, "restitution": None}],
        ),
        ("Restitution rule", "mean", "restitution_rule", "mean"),
        ("Ignore each other", True, "ignored", [[0, 1]]),
    ],
)
def test_a_motion_setting_survives_undo_links_and_code(label, typed, key, saved):
    document = document_with("mask", "rect")
    document.select(document.world)
    type_in(editor := editor_for(document), label, typed)
    document.undo()
    assert fields_of(editor)[label].value != typed
    document.redo()
    assert fields_of(editor)[label].value == typed
    linked = read_scene(links.unpack(links.pack(present_text(document))), "")
    scene = json.loads(run_code(world_code(linked.world))["world"].to_json())
    assert (scene | scene["bodies"][1])[key] == saved


def test_a_motion_setting_shows_where_it_applies_or_is_set():
    editor = editor_for(document_with("rect"))
    body = editor.world[0]
    assert not {"Inertia", "Smoothing"} & fields_of(editor).keys()
    body.rotates = True
    fields_of(editor)["Inertia"].write("250")
    body.kind = "static"
    fields = fields_of(editor)
    assert body.inertia == 250 and fields["Inertia"].value == "250" and "Damping" not in fields
    with pytest.raises(ValueError, match="enter a number"):
        fields["Inertia"].write("heavy")
    fields["Inertia"].write("")
    assert body.inertia is None and "Inertia" not in fields_of(editor)


def test_copies_compounds_and_their_parts_keep_settings_and_ignore_the_same_body():
    world = pc.World()
    other, first = (world.add(pc.Circle(0, 0, 50), rotates=True, inertia=7) for _ in range(2))
    document = Document(world, "Test")
    document.world.ignore(other, first)
    assert why_untested(document, first, other) == "it is ignored"
    document.select([first])
    edits.duplicate(document, (5, 5))
    document.select([first, *document.selected])
    for edit in (compounds.combine, compounds.split):
        edit(document)
        assert not world.detect().between(other)
    assert [(part.rotates, part.inertia) for part in document.selected] == [(True, 7)] * 2
    assert len(world.detect()) == 1


@pytest.mark.parametrize("kind", SHAPES)
def test_python_code_for_one_shape(kind):
    assert run_code(shape_code(SHAPES[kind]()))["shape"] == SHAPES[kind]()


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


def test_points_show_four_decimals_and_keep_the_digits_of_each_number_that_is_not_retyped():
    world, a, b, c = pc.World(), (-100 / 3, 1e-15), (200 / 7, 1 / 3), (1 / 7, 100 / 9)
    editor = editor_for(Document(world, "Test"))
    editor.document.select([body := world.add(pc.Chain([a, b, c]))])
    shown = fields_of(editor)["Points"].value
    assert shown == "-33.3333,0  28.5714,0.3333  0.1429,11.1111"
    type_in(editor, "Points", shown + " ")
    assert not editor.document.undoable
    type_in(editor, "Points", "-50,5 " + shown.replace("0.3333", "2"))
    assert list(body.shape.points) == [(-50, 5), a, (b[0], 2), c]
    assert write_rings([[(0, 0), (1e-5 / 3, 0)]]) == "0,0  3.3333e-06,0"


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
    with pytest.raises(ValueError, match=cause):
        type_in(editor_for(document_with("polygon")), label, value)
