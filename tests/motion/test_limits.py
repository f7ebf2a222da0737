"""A step that is too much work is refused or can be interrupted, and either way changes nothing."""

import copy
import itertools
import json
import signal

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BODIES, BOX, DT, GRAVITY, SIDE, ground, room, run, spots, state


def assert_refused(world, cause):
    before = state(world)
    with pytest.raises(ValueError, match=cause):
        world.step(DT)
    assert state(world) == before


def test_a_heap_on_one_spot_is_refused_and_the_world_goes_on_without_it():
    world = ground()
    ball = world.add(BALL, (900, -200))
    heap = world.add_many(BOX, np.tile((0, -100), (800, 1)))
    assert_refused(world, "250,000 pairs of solid bodies")
    world.remove(heap)
    run(world, 1)
    assert ball.position == pytest.approx((900, -8), abs=0.02)


def test_a_stack_of_shapes_of_many_pieces_is_refused_by_its_contacts():
    world, beads = pc.World(), pc.TileMap(np.ones((1, 5000), int), 8, shapes={1: pc.Circle(4, 4, 1)})
    world.add_many(beads, [(0, 2 * index) for index in range(60)])
    assert_refused(world, "250,000 contacts")


def test_the_limit_counts_only_pairs_that_block():
    world = pc.World()
    world.add_many(BALL, np.zeros((800, 2)), group="spark")
    world.set_pair("spark", "spark", blocks=False)
    assert len(world.step(DT)) == 800 * 799 // 2


@pytest.mark.parametrize("count", [20, 30, 100])
def test_a_heap_within_the_limit_spreads_out_with_no_speed(count):
    world = pc.World()
    heap = world.add_many(BOX, np.zeros((count, 2)))
    run(world, 4)
    assert world.detect().depths.max(initial=0) < 0.5 and np.abs(heap.velocities).max() < 0.1


def test_two_large_maps_left_dynamic_are_refused():
    world, cells = pc.World(gravity=(0, GRAVITY)), np.indices((300, 300)).sum(axis=0) % 2
    layers = world.add_many(pc.TileMap(cells, 16), [(0, 0), (3, 5)])
    assert_refused(world, '20,000 pieces.*kind="static"')
    for layer in layers:
        layer.kind = "static"
    assert len(world.step(DT)) == 0


def test_smoothing_is_no_wider_than_32_pixels():
    ends = []
    for smoothing in (32, 1e4):
        world = pc.World(gravity=(0, GRAVITY))
        world.add(pc.Mask(np.tri(300)), kind="static", smoothing=smoothing)
        ball = world.add(BALL, (100, 60), restitution=1)
        run(world, 0.4)
        ends.append(ball.velocity)
    assert ends[0] == ends[1] and ends[0][0] > 100


def test_milliseconds_given_for_seconds_leave_every_body_in_its_room():
    rng, world = np.random.default_rng(5), room("add_walls", GRAVITY)
    world.add_many(BODIES["concave"], spots(rng, 40), rotates=True, friction=0.4, restitution=0.6)
    run(world, 0.5)
    world.step(16.7)
    inside = world.select(group="default").positions
    assert inside.min() > 0 and inside.max() < SIDE


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Windows has no interval timers")
def test_ctrl_c_in_a_step_leaves_the_world_as_it_was():
    def interrupt(number, frame):
        raise KeyboardInterrupt

    world = ground()
    world.add_many(BODIES["concave"], np.random.default_rng(3).uniform(-200, -100, (350, 2)), rotates=True)
    twin, previous = copy.deepcopy(world), signal.signal(signal.SIGVTALRM, interrupt)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.001)
        with pytest.raises(KeyboardInterrupt):
            world.step(DT)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert world.to_json() == twin.to_json()
    assert world.step(DT).began.ids.tolist() == twin.step(DT).began.ids.tolist()
    assert state(world) == state(twin)


def test_bodies_removed_one_at_a_time_take_their_footings_and_ignored_pairs_along():
    world = ground()
    walkers = list(world.add_many(BOX, [(10 * index, -8) for index in range(300)], kind="kinematic"))
    for walker, neighbour in itertools.pairwise(walkers):
        world.ignore(walker, neighbour)
    for walker in walkers:
        world.move_and_slide(walker, (0, 1))
    for walker in walkers[:-2]:
        world.remove(walker)
    scene = json.loads(world.to_json())
    assert scene["ignored"] == [[299, 300]]
    assert [footing[0] for footing in scene["replay"]["footings"]] == [299, 300]
