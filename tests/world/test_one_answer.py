"""A world's rows are the answers of `collide`, and a sweep can skip what it starts against."""

import numpy as np
import pytest

import pycollide as pc
from tests.world.scenes import any_shape, box, many_piece_shape, scatter


@pytest.mark.parametrize("make", [any_shape, many_piece_shape])
@pytest.mark.parametrize("seed", range(4))
def test_a_row_is_the_answer_of_collide_even_when_read_after_the_world_has_changed(seed, make):
    world, bodies = scatter(np.random.default_rng(seed), 30, 110, make)
    placed, contacts = {body: body.placed for body in world}, world.detect()
    bodies.positions += 1000
    bodies[0].shape = pc.Point(0, 0)
    world.remove(bodies[1:9])
    assert len(contacts) > 20
    for contact, depth in zip(contacts, contacts.depths, strict=True):
        expected = pc.collide(placed[contact.a], placed[contact.b])
        assert contact.depth == depth == pytest.approx(expected.depth, abs=1e-6)
        assert contact.mtv == pytest.approx(expected.mtv, abs=1e-6)


def test_the_mtv_of_a_plank_that_is_too_wide_for_a_gap_lifts_it_out():
    world = pc.World()
    plank = box(world, 13, -4, 22, 11, "dynamic")
    world.add(pc.TileMap([[1, 0, 1], [1, 1, 1]], 16), kind="static")
    assert [(contact.a, contact.mtv) for contact in world.detect()] == [(plank, (0, -7))]


@pytest.mark.parametrize(
    "pick", [lambda rows: rows[:1], lambda rows: rows[rows.depths > 0], lambda rows: rows.began]
)
def test_picked_rows_refuse_to_say_what_ended(pick):
    world = pc.World()
    world.add_many(pc.Circle(0, 0, 5), [(0, 0), (4, 0)])
    with pytest.raises(ValueError, match="read `ended` first"):
        _ = pick(world.detect()).between("default").ended


def test_equal_shapes_touch_the_same_cells_and_a_contact_names_those_of_a_bounce():
    world = pc.World()
    bricks = world.add(pc.TileMap([[1, 1, 1]], 20), kind="static")
    ball = world.add(pc.Circle(0, 0, 4), (30, 50), velocity=(0, -3000), restitution=1)
    (contact,) = world.step(1 / 60)
    assert contact.cells.tolist() == [[0, 1]]
    for same in (ball, ball.placed, pc.Circle(*ball.position, 4)):
        assert len(bricks.cells(same)) == 0


CORNER = pc.Compound([pc.Rect(-100, 0, 200, 20), pc.Rect(40, -50, 20, 50)])
FEET = [pc.Rect(-5, -10, 10, 10), pc.Circle(0, -5, 5), pc.Mask(np.ones((10, 10)), origin=(5, 10))]


def sweeps(shape, motion, **options):
    """The same question, put to each call."""
    world = pc.World()
    world.add(CORNER, kind="static")
    every = world.sweep_all(shape, motion, **options)
    return (
        pc.sweep(shape, motion, CORNER, **options),
        world.sweep(shape, motion, **options),
        *(every or [None]),
    )


@pytest.mark.parametrize("shape", FEET)
@pytest.mark.parametrize("sunk", [0, 0.5])
def test_with_skip_start_a_touch_counts_only_if_it_is_moved_into(shape, sunk):
    shape = shape.transformed((0, sunk))
    for motion in ((0, -9), (-30, 0), (3, -1), (0, 0)):
        assert [hit.time for hit in sweeps(shape, motion)] == [0, 0, 0]
        assert sweeps(shape, motion, skip_start=True) == (None, None, None)
    for hit in sweeps(shape, (9, 1), skip_start=True):
        assert (hit.time, hit.normal) == (0, (0, -1))
    for hit in sweeps(shape, (70, 0), skip_start=True):
        assert (hit.time, *hit.normal) == pytest.approx((0.5, -1, 0))


def test_with_skip_start_a_lid_may_swing_up_from_the_floor_but_not_down():
    lid = pc.Rect(-30, -2, 30, 2)
    assert sweeps(lid, (0, 0), turn=1, pivot=(0, 0), skip_start=True) == (None, None, None)
    assert [hit.time for hit in sweeps(lid, (0, 0), turn=-1, pivot=(0, 0), skip_start=True)] == [0, 0, 0]


def test_with_skip_start_a_shape_slides_over_the_seams_between_bodies():
    world = pc.World()
    for left in range(-16, 96, 16):
        box(world, left, 0, 16, 16)
    wall = box(world, 75, -16, 16, 16)
    for shape in FEET:
        assert world.sweep(shape, (100, 0), skip_start=True).body is wall
        assert [hit.body for hit in world.sweep_all(shape, (100, 0), skip_start=True)] == [wall]


def test_with_skip_start_a_turning_shape_may_leave_a_surface_and_meet_it_again():
    for hit in sweeps(pc.Rect(-30, -2, 30, 2), (0, 0), turn=np.pi, skip_start=True):
        assert hit.time == pytest.approx(0.5, abs=0.01)
