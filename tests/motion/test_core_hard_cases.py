"""Small scenes from ordinary games that a simple response gets wrong."""

import math

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BALL, BODIES, DT, GRAVITY, ground, room, run, square

CORNER_OF_TILES = pc.TileMap([[0, 0, 0, 0, 1], [0, 0, 0, 0, 1], [1, 1, 1, 1, 1]], 16)


def chase(world, crowd, target, frames):
    for _ in range(frames):
        way = target - crowd.positions
        wanted = 120 * way / np.maximum(np.hypot(*way.T), 1e-9)[:, None]
        crowd.velocities += 0.1 * (wanted - crowd.velocities)
        world.step(DT)


@pytest.mark.parametrize("restitution", [0.2, 0.4, 0.8])
def test_a_heap_of_bouncy_balls_stays_on_a_one_way_platform(restitution):
    world = ground(one_way=(0, -1))
    balls = world.add_many(BALL, [(5 * (i % 2), -20 - 23 * i) for i in range(5)], restitution=restitution)
    for _ in range(150):
        world.step(DT)
        assert balls.positions[:, 1].max() < -7


@pytest.mark.parametrize("walls", ["tiles", "holed polygon"])
def test_a_room_full_of_chasers_does_not_leak_at_its_corner(walls):
    world = room(walls)
    crowd = world.add_many(pc.Circle(0, 0, 7), np.argwhere(np.ones((11, 11))) * 16.0 + 20)
    chase(world, crowd, (8, 8), 200)
    assert crowd.positions.min() == pytest.approx(7, abs=0.5)


def test_a_crowd_that_steers_to_one_spot_comes_to_rest():
    world, cells = pc.World(), np.argwhere(np.ones((22, 22))) * 16.0
    crowd = world.add_many(pc.Circle(0, 0, 7), np.random.default_rng(3).permutation(cells)[:150])
    chase(world, crowd, (170, 180), 400)
    before = crowd.positions
    chase(world, crowd, (170, 180), 1)
    assert np.hypot(*(crowd.positions - before).T).mean() < 0.1
    assert world.detect().depths.max(initial=0) < 1


@pytest.mark.parametrize("speed", [60, 200, 4000])
@pytest.mark.parametrize("gap", [20, 30, 31.5])
def test_a_ball_stops_at_a_gap_narrower_than_itself(speed, gap):
    world, side = pc.World(), gap / 2 + 20
    world.add_many(pc.Circle(0, 0, 20), [(0, side), (0, -side)], kind="static")
    ball = world.add(pc.Circle(0, 0, 16), (-50, 0), velocity=(speed, 0))
    run(world, 1.5)
    assert ball.position == pytest.approx((-math.sqrt(36**2 - side**2), 0), abs=0.5)


@pytest.mark.parametrize("restitution", [0, 0.05, 0.5])
def test_a_fast_ball_rounds_a_curve_in_the_time_that_its_length_takes(restitution):
    world, turn = pc.World(), np.linspace(0, math.pi, 97)
    world.add(
        pc.Chain([(160, -200), *(160 * np.c_[np.cos(turn), np.sin(turn)]), (-160, -200)]), kind="static"
    )
    ball = world.add(pc.Circle(0, 0, 10), (150, -30), velocity=(0, 1800), restitution=restitution)
    run(world, 20 * DT)
    # Each of the 96 corners may take the cosine of its angle from the speed: 5% in all.
    assert ball.position[0] < -140
    assert 0.95 * 600 <= 30 + math.pi * 150 - ball.position[1] <= 605


@pytest.mark.parametrize("rate", [60, 240])
@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_flipper_gives_a_ball_the_speed_of_its_surface(rate, restitution):
    world = pc.World()
    world.add(pc.Capsule((0, 0), (80, 0), 4), kind="kinematic", spin=-3)
    ball = world.add(pc.Circle(0, 0, 6), (50, -10), restitution=restitution)
    world.step(1 / rate)
    assert ball.velocity[1] == pytest.approx(-(1 + restitution) * 3 * 50, rel=0.03)


@pytest.mark.parametrize("spin", [3, -8])
@pytest.mark.parametrize("body", ["round", "box", "thin"])
def test_a_turning_drum_keeps_what_is_in_it(spin, body):
    world = pc.World(gravity=(0, GRAVITY))
    drum = world.add(pc.Chain(square(-100, 100), closed=True), kind="kinematic", spin=spin)
    load = world.add(BODIES[body], rotates=True, friction=0.3)
    for _ in range(240):
        world.step(DT)
        assert pc.overlaps(
            pc.Polygon(square(-100, 100)).transformed(angle=drum.angle), pc.Point(*load.position)
        )


@pytest.mark.parametrize("body", ["tapered", "triangle"])
def test_a_tapered_crate_stops_at_a_tile_wall(body):
    world = pc.World(gravity=(0, GRAVITY))
    world.add(CORNER_OF_TILES, kind="static")
    crate = world.add(BODIES[body], (20, 32 - BODIES[body].bounds[3]))
    for _ in range(90):
        crate.velocity = 60, crate.velocity[1]
        world.step(DT)
        assert crate.bounds[2] < 64.1
    assert crate.position[0] == pytest.approx(56, abs=0.1)


def test_a_tapered_crate_in_a_corner_shows_its_deeper_overlap():
    world = pc.World()
    world.add(CORNER_OF_TILES, kind="static")
    world.add(BODIES["tapered"], (61, 24.3))
    assert world.detect().depths.tolist() == pytest.approx([5], abs=0.1)
