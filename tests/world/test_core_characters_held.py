"""A character among things that move into it, seams and tight places."""

import math

import numpy as np
import pytest
from pytest import approx

import pycollide as pc
from tests.world.scenes import box
from tests.world.test_core_characters import DT, HALF, at, every_figure, height_of, on_the_ground, walk


@every_figure
@pytest.mark.parametrize("speed", [1, 9, 40])
@pytest.mark.parametrize("thickness", [0.5, 4])
@pytest.mark.parametrize("by", ["velocity", "move_to"])
def test_a_moving_wall_pushes_it_ahead_however_thin_and_fast(figure, speed, thickness, by):
    world, hero = on_the_ground(figure)
    wall = box(world, HALF, -80, thickness, 80, "kinematic")
    if by == "velocity":
        wall.velocity = (-speed / DT, 0)
    for frame in range(1, 11):
        if by == "move_to":
            wall.move_to((HALF - speed * frame, -80))
        [move] = walk(world, hero, (0, 0.25), 1)
        assert move.position == at(-speed * frame, 0) and not move.crushed


@every_figure
@pytest.mark.parametrize("speed", [1, 7, 30])
def test_a_press_crushes_it_against_the_floor_and_lets_it_go(figure, speed):
    world, hero = on_the_ground(figure)
    [ground] = world.query(pc.Point(0, 8))
    press = box(world, -40, -height_of(figure) - 20, 80, 10, "kinematic")
    depths = [*range(speed - 10, 12, speed), 11]
    for depth in [*depths, *reversed(depths), -5]:
        press.move_to((-40, -height_of(figure) - 10 + depth))
        [move] = walk(world, hero, (0, 0.25), 1)
        assert move.position == at(0, 0)
        assert set(move.crushed) == ({press, ground} if depth > 0 else set())


@every_figure
@pytest.mark.parametrize("speed", [1, 5])
def test_crushed_sideways_it_stays_clear_of_the_static_wall(figure, speed):
    world, hero = on_the_ground(figure)
    box(world, 20, -100, 1, 100)
    ram = box(world, -HALF - 200, -100, 200, 100, "kinematic", velocity=(speed / DT, 0))
    for frame, move in enumerate(walk(world, hero, (0, 0.25), 25 // speed), 1):
        assert move.position == at(min(speed * frame, 20 - HALF), 0)
        assert (ram in move.crushed) == (speed * frame > 20 - HALF)


@every_figure
def test_a_lift_crushes_it_against_a_static_ceiling(figure):
    world = pc.World()
    box(world, -100, -height_of(figure) - 11, 200, 1)
    lift = box(world, -50, 0, 100, 40, "kinematic", velocity=(0, -2 / DT))
    hero = world.add(figure, kind="kinematic")
    world.move_and_slide(hero, (0, 1))
    for frame, move in enumerate(walk(world, hero, (0, 0.25), 10), 1):
        assert move.position == at(0, -min(2 * frame, 10)) and (lift in move.crushed) == (frame > 5)


@every_figure
def test_grown_too_tall_for_a_tunnel_it_stays_in_the_tunnel(figure):
    world, hero = on_the_ground(figure)
    box(world, -300, -height_of(figure) - 4, 600, 4)
    hero.shape = figure.transformed(scale=1.1)
    assert not world.fits(hero)
    for move in walk(world, hero, (0, 0.25), 5):
        assert math.hypot(*move.position) <= 2.001 and move.crushed


@every_figure
@pytest.mark.parametrize("rise", [1, 4, 15])
@pytest.mark.parametrize("one_way", [None, (0, -1)])
def test_it_lands_on_the_very_edge_of_a_rising_platform(figure, rise, one_way):
    world = pc.World()
    lift = box(world, -60, 0, 60, 8, "kinematic", velocity=(0, -rise / DT), one_way=one_way)
    x = HALF - 0.5 if isinstance(figure, pc.Rect) else -0.5
    hero = world.add(figure, (x, -9), kind="kinematic")
    assert walk(world, hero, (0, 2), 20)[-1].floor is lift
    assert hero.position == at(x, -20 * rise)


@every_figure
@pytest.mark.parametrize("drift", [(2, -1), (-1.3, -2.7), (1.5, 1), (0, -3)])
@pytest.mark.parametrize("one_way", [None, (0, -1)])
def test_it_keeps_its_pace_on_a_lift_made_of_blocks(figure, drift, one_way):
    world = pc.World()
    places = [(16 * i, 0) for i in range(8)]
    options = {"kind": "kinematic", "velocities": np.divide(drift, DT), "one_way": one_way}
    world.add_many(pc.Rect(0, 0, 16, 16), places, **options)
    hero = world.add(figure, (10, 0), kind="kinematic")
    world.move_and_slide(hero, (0, 1))
    moves = walk(world, hero, (2, 0.25), 40, snap=2)
    assert hero.position == at(90 + 40 * drift[0], 40 * drift[1])
    assert all(move.on_floor and not move.on_wall for move in moves)


@every_figure
@pytest.mark.parametrize("material", ["tiles", "blocks"])
@pytest.mark.parametrize("sunk", [0, 0.5, 3, 9])
def test_a_one_way_row_has_no_seams_on_top_or_inside(figure, material, sunk):
    world = pc.World()
    options = {"kind": "static", "one_way": (0, -1)}
    if material == "tiles":
        world.add(pc.TileMap([[1] * 12], 24), **options)
    else:
        world.add_many(pc.Rect(0, 0, 24, 24), [(24 * i, 0) for i in range(12)], **options)
    hero = world.add(figure, (36, sunk), kind="kinematic")
    moves = walk(world, hero, (3, 0.125), 40)
    assert hero.position == at(156, sunk + 5 if sunk else 0)
    assert all(move.on_floor == (sunk == 0) and not move.on_wall for move in moves)


@every_figure
@pytest.mark.parametrize("drift", [0, 0.1, 0.5, -0.5, 1])
@pytest.mark.parametrize("material", ["tiles", "blocks"])
def test_it_passes_a_doorway_of_its_own_width(figure, drift, material):
    world = pc.World()
    if material == "tiles":
        world.add(pc.TileMap([[1] * 5 + [0] + [1] * 5] * 3, 2 * HALF), (-11 * HALF, 0), kind="static")
    else:
        box(world, -HALF - 60, 0, 60, 36), box(world, HALF, 0, 60, 36)
    # A box has no curve to guide it in, so it starts in the doorway.
    hero = world.add(figure, (0, 1 if isinstance(figure, pc.Rect) else -2), kind="kinematic")
    for _ in range(60):
        world.move_and_slide(hero, (drift, 2), up=None)
    assert hero.position[1] > 60


@every_figure
@pytest.mark.parametrize("degrees", [15, 30, 45])
@pytest.mark.parametrize("step_height", [0, 4])
def test_it_stands_still_where_a_slope_meets_a_wall(figure, degrees, step_height):
    world, hero = on_the_ground(figure)
    rise = 40 * math.tan(math.radians(degrees))
    world.add(pc.Polygon([(10, 0), (50, -rise), (50, -200), (70, -200), (70, 0)]), kind="static")
    moves = walk(world, hero, (3, 0.25), 40, step_height=step_height)[-10:]
    assert all(move.position == at(50 - HALF, hero.position[1]) for move in moves)
    assert all(move.on_floor and move.on_wall for move in moves)


@every_figure
@pytest.mark.parametrize("pace", [1, 5, 20])
@pytest.mark.parametrize("snap", [0, 4])
def test_it_is_on_a_floor_only_while_it_touches_one(figure, pace, snap):
    world = pc.World()
    ledge = box(world, -100, 0, 100, 16)
    hero = world.add(figure, (-3, 0), kind="kinematic")
    world.move_and_slide(hero, (0, 1))
    for _ in range(20):
        move = world.move_and_slide(hero, (pace, 0.25), snap=snap)
        assert not move.on_floor or pc.distance(hero.placed, ledge.placed).distance < 1e-5
    assert not move.on_floor and move.floor is None


@every_figure
@pytest.mark.parametrize("swell", [90, 140])
def test_the_outline_of_a_gentle_hill_is_walked_without_steps(figure, swell):
    y, x = np.mgrid[:160, :700]
    hill = pc.Mask(y > 80 + 30 * np.sin(x / swell) + 5 * np.sin(x / 31)).outline()
    world = pc.World()
    world.add(hill, kind="static")
    hero = world.add(figure, (20, 0), kind="kinematic")
    world.move_and_slide(hero, (0, 200))
    moves = walk(world, hero, (4, 0.25), 160, snap=5)
    assert hero.position[0] == approx(660) and all(move.on_floor and not move.on_wall for move in moves)
