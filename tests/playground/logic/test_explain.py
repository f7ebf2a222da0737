"""All that the page says about one pair agrees, for every two kinds of shape."""

import contextlib
import io
import itertools
import math
import re

import numpy as np
import pytest
import shapely
from pytest import approx

import pycollide as pc
from tests.playground.driver import run_code
from tests.playground.logic.bench import editor_for, opened, run
from web.explain.casts import cast_ray, cast_shape
from web.explain.contacts import contact_rows
from web.explain.one_way import solid_edges
from web.explain.python_code import world_code
from web.explain.steps import bar_of
from web.model.bodies import brief
from web.model.document import Document
from web.model.palette import SHAPES


def editor_with(*bodies):
    world = pc.World()
    for shape, position, settings in bodies:
        world.add(shape, position, **settings)
    editor = editor_for(Document(world, "Test"))
    editor.document.selection = [0]
    return editor


def printed(editor):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        run_code(world_code(editor.world, editor.pair))
    return output.getvalue().splitlines()


@pytest.mark.parametrize("first", SHAPES)
def test_the_steps_the_row_and_the_code_end_in_the_answer_of_pair(first):
    random = np.random.default_rng(list(SHAPES).index(first))
    for second, reach, turn in itertools.product(SHAPES, (25, 130), (0, 3)):
        place, angle = random.integers(-reach, reach, 2), turn * random.random()
        editor = editor_with((SHAPES[first](), place, {"angle": angle}), (SHAPES[second](), (0, 0), {}))
        pair, steps = editor.pair, editor.steps
        verdicts, (_, answer) = [steps.verdict(index) for index in range(len(steps))], pair.facts()[0]
        assert "try the next" not in verdicts[-1]
        ways_out = [verdict for verdict in verdicts if "way out" in verdict]
        if pair.contact:
            assert len(ways_out) == 1 and re.search(rf" {re.escape(answer)}[.,] ", ways_out[0])
            assert not any("separates" in verdict for verdict in verdicts)
            assert contact_rows(editor)[0].note.split()[-1] == answer
        else:
            assert not ways_out and any("separates" in verdict for verdict in verdicts)
        assert bool(steps.preface(0)) == steps.of_parts
        assert brief(float(printed(editor)[0].split()[3])) == answer
        for axis, other in itertools.combinations(steps.axes, 2):
            assert abs(np.dot(axis.direction, other.direction)) < 1
        for axis in steps.axes:
            start, end = bar_of(axis)
            assert end - start == approx(axis.overlap, abs=1e-9)


def test_a_box_in_the_notch_has_its_way_out_as_the_last_step():
    editor = editor_with(
        (pc.Rect(-35, -20, 70, 40), (0, -25), {"name": "box"}), (SHAPES["concave"](), (0, 0), {})
    )
    steps = editor.steps
    assert [axis.overlap for axis in steps.axes if axis.direction[1] == 0] == [7]
    assert steps.verdict(len(steps) - 1).startswith("To clear every part, box must move 40, by (0, -40).")
    assert contact_rows(editor)[0].note == "depth 40"


@pytest.mark.parametrize("kind", ["static", "dynamic"])
def test_a_selected_tile_map_is_paired_with_what_overlaps_it_among_many(kind):
    tiles = pc.TileMap([[0] * 40] * 9 + [[1] * 40], 10)
    above = [(pc.Circle(0, 0, 1), (4 * n, 20), {"kind": "static"}) for n in range(90)]
    sunk = pc.Rect(0, 0, 10, 10), (50, 83), {"kind": kind, "name": "sunk"}
    editor = editor_with((tiles, (0, 0), {"kind": "static"}), *above, sunk)
    assert (editor.pair.b.name, editor.pair.contact.depth) == ("sunk", 3)
    assert printed(editor)[0].startswith("None 'sunk' depth 3.0")


@pytest.mark.parametrize("part", [lambda world, a, b: world.weld(a, b), pc.World.ignore])
def test_an_overlap_that_the_world_passes_over_is_no_hit(part):
    disc = pc.Circle(0, 0, 10)
    editor = editor_with((disc, (0, 0), {}), (disc, (15, 0), {}), (disc, (0, 50), {}))
    world = editor.world
    part(world, world[0], world[1])
    assert editor.pair.b == world[2] and not len(editor.touching_ids)
    editor.document.edit(lambda: world.remove(world[2]))
    for editor.document.selection in ([0], [0, 1]):
        assert set(editor.pair.verdicts().values()) == {"Skipped"}
        assert editor.pair.facts() == [("Overlap", "5")]


def test_only_a_pair_that_met_in_the_latest_step_is_said_to_have_met():
    editor, _ = opened("bridge")
    editor.world.find(name="crate")[0].position = 400, 280
    notes = [[row.note for row in contact_rows(editor)] for _ in range(200) if run(editor, 1)]
    assert next(filter(None, notes))[0].startswith("met at depth")
    assert notes[-1] and all(note.startswith("depth") for note in notes[-1])


def test_casts_say_how_far_what_they_pass_through_and_why():
    wall = pc.Rect(0, -50, 10, 100)
    document = editor_with(
        (pc.Circle(0, 0, 10), (0, 0), {"name": "ball", "collides_with": ["default"]}),
        (wall, (30, 0), {"name": "coin", "sensor": True}),
        (wall, (60, 0), {"name": "ghost", "group": "spirit"}),
        (wall, (110, 0), {"name": "wall"}),
        (wall, (150, 0), {"name": "hidden", "sensor": True}),
    ).document
    ball, coin = document.world[0], " It passes through coin, as it is a sensor."
    assert cast_shape(document, ball.placed, (200, 0), ball).sentence == (
        f"The sweep hits wall after 100, at time 0.5, with normal (-1, 0).{coin}"
        " It passes through ghost, as ball does not collide with the group 'spirit'."
    )
    ray = "The ray hits ghost after 40, at (60, 0), with normal (-1, 0)."
    assert cast_ray(document, (20, 0), (200, 0)).sentence == ray + coin
    assert cast_ray(document, (0, 0), (200, 0)).sentence == "The ray starts in ball, so it hits after 0."
    for x, state in [(104, "is 4 deep in"), (100, "touches")]:
        ball.position = x, 0
        story = cast_shape(document, ball.placed, (50, 0), ball).sentence
        assert story == f"The shape {state} wall before it moves, so the sweep hits at time 0."


@pytest.mark.parametrize("kind", [kind for kind in SHAPES if kind != "point"])
@pytest.mark.parametrize("side", [(0.0, -1.0), (1.0, 0.0)])
def test_the_solid_side_is_marked_where_a_ray_from_that_side_meets_a_gentle_slope(kind, side):
    shape = SHAPES[kind]()
    edges = solid_edges(shape, side)
    marked, seen = shapely.MultiLineString(edges.tolist()), 0
    for offset in np.linspace(-70, 120, 96) + 0.137:
        hit = pc.raycast(
            shape, (side[0] * 300 - side[1] * offset, side[1] * 300 + side[0] * offset), np.negative(side)
        )
        if hit and np.dot(hit.normal, side) > math.cos(math.radians(55)):
            assert marked.distance(shapely.Point(hit.point)) < 0.5
            seen += 1
    assert seen
    if shape.area:  # and nowhere that is covered
        assert not any(pc.overlaps(shape, pc.Point(*(edge.mean(axis=0) + np.array(side)))) for edge in edges)
