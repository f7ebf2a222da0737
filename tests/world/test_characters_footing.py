"""What holds a character up, what stops it, and what it carries, pushes and weighs on."""

import math

import numpy as np
import pytest

import pycollide as pc
from tests.motion.scenes import BOX, DT, GRAVITY, ground
from tests.world.scenes import box

# Each stands on its (0, 0), and is 14 wide and 28 tall.
FIGURES = {"box": pc.Rect(-7, -28, 14, 28), "capsule": pc.Capsule((0, -21), (0, -7), 7)}
HERO = FIGURES["box"]
every_figure = pytest.mark.parametrize("shape", FIGURES.values(), ids=FIGURES)


def walk(world, hero, pace, frames, **options):
    """A game's loop, with gravity. Returns each frame's move."""
    fall, moves = 0, []
    for _ in range(frames):
        world.step(DT)
        fall += GRAVITY * DT
        moves.append(world.move_and_slide(hero, (pace, fall * DT), **options))
        fall = 0 if moves[-1].on_floor else fall
    return moves


def test_a_move_is_one_tuple_with_a_normal_for_each_surface_that_it_met():
    world = pc.World()
    walls = world.add_walls((-50, -40, 50, 0))
    hero = world.add(HERO, (0, -5), kind="kinematic")
    move = world.move_and_slide(hero, (1, 1))
    assert move == ((1, -4), (), False, False, False, None, (), (), None, None, None)
    move = world.move_and_slide(hero, (99, -99))
    assert move[-3:] == (None, (-1, 0), (0, 1)) == (move.floor_normal, move.wall_normal, move.ceiling_normal)
    position, _, on_floor, on_wall, on_ceiling, floor, *rest = world.move_and_slide(hero, (-200, 200))
    assert (position, on_floor, on_wall, on_ceiling, floor) == ((-43, 0), True, True, False, walls[3])
    assert rest == [(), (), (0, -1), (1, 0), None]


@every_figure
@pytest.mark.parametrize("pace", [1, 4])
def test_it_is_on_the_floor_all_the_way_up_a_round_hill(shape, pace):
    world = pc.World()
    world.add(pc.Circle(0, 200, 200), kind="static")
    hero = world.add(shape, (120, 0), kind="kinematic")
    walk(world, hero, 0, 30)
    moves = walk(world, hero, -pace, 100 // pace)
    assert all(move.on_floor for move in moves) and hero.position[0] == pytest.approx(20, abs=0.5)
    assert moves[-1].floor_normal[0] == pytest.approx(13 / 200 if shape is HERO else 20 / 207, abs=0.02)


@every_figure
@pytest.mark.parametrize("is_one_body", [True, False])
def test_wedged_between_steep_faces_it_is_on_the_floor_and_can_jump(shape, is_one_body):
    world = pc.World()
    faces = [pc.Polygon([(0, 0), (side * 40, -110), (side * 40, 0)]) for side in (-1, 1)]
    for wall in [pc.Compound(faces)] if is_one_body else faces:
        world.add(wall, kind="static")
    hero = world.add(shape, (-9, -130), kind="kinematic")
    assert all(move.on_floor for move in walk(world, hero, 0, 90)[60:])
    height = hero.position[1]
    move = world.move_and_slide(hero, (0, -6))
    assert not move.on_floor and move.position[1] == pytest.approx(height - 6)


@pytest.mark.parametrize("pace", [1, 6, 25])
def test_a_box_stops_at_a_dome_that_is_half_sunk_in_the_floor(pace):
    world = ground()
    world.add(pc.Circle(0, 0, 11), kind="static")
    hero = world.add(HERO, (60, 0), kind="kinematic")
    assert walk(world, hero, -pace, 60)[-1].position == pytest.approx((18, 0), abs=1e-3)


@pytest.mark.parametrize(
    "shape",
    [pc.TileMap([[1], [1]], 14).transformed((-7, -28)), pc.Mask(np.ones((28, 14)), origin=(7, 28))],
)
def test_a_rail_does_not_slip_into_a_seam_of_the_character(shape):
    world = ground()
    world.add(pc.Segment((-80, -14), (0, -14)), kind="static")
    hero = world.add(shape, (40, 0), kind="kinematic")
    assert walk(world, hero, -3, 30)[-1].position == pytest.approx((7, 0), abs=0.02)


@every_figure
def test_smoothing_does_not_let_it_into_the_corner_of_a_mask(shape):
    world = pc.World()
    world.add(pc.Mask(np.pad(np.zeros((80, 80)), 3, constant_values=1)), (-3, -3), kind="static", smoothing=4)
    hero = world.add(shape, (30, 80), kind="kinematic")
    for frame in range(120):
        world.move_and_slide(hero, (-5, 6 * math.cos(frame / 3) + 2))
        assert hero.bounds[0] > -0.01 and hero.bounds[3] < 80.01


@pytest.mark.parametrize(("rise", "tread"), [(3, 4), (5, 7), (2, 2)])
@pytest.mark.parametrize("pace", [1, 2.5])
def test_a_round_foot_keeps_its_pace_up_fine_stairs(rise, tread, pace):
    world = ground()
    for stair in range(12):
        box(world, stair * tread, -rise * (stair + 1), 400, rise)
    hero = world.add(FIGURES["capsule"], (-20, 0), kind="kinematic")
    walk(world, hero, pace, round(150 / pace), step_height=rise, snap=rise)
    assert hero.position == pytest.approx((130, -12 * rise), abs=2)


def test_one_long_move_round_a_finely_cut_bowl_goes_the_whole_way():
    turns = np.linspace(0, math.pi, 400)
    world = pc.World()
    world.add(pc.Chain(np.c_[np.cos(turns), np.sin(turns)] * 250), kind="static")
    hero = world.add(pc.Circle(0, 0, 12), (0, 237.9), kind="kinematic")
    move = world.move_and_slide(hero, (-150, 1), snap=4)
    assert move.position == pytest.approx((-150, math.sqrt(238**2 - 150**2)), abs=0.5)


@every_figure
@pytest.mark.parametrize("row", range(4))
def test_each_row_of_stacked_one_way_tiles_holds(shape, row):
    world = pc.World()
    world.add(pc.TileMap(np.ones((4, 5), int), 12), kind="static", one_way=(0, -1))
    hero = world.add(shape, (31, 100), kind="kinematic")
    world.move_and_slide(hero, (0, 12 * row - 103))
    move = world.move_and_slide(hero, (0, 40))
    assert move.on_floor and move.position == pytest.approx((31, 12 * row))


def test_a_row_of_any_length_is_pushed_until_it_meets_a_wall():
    world = ground()
    crates = world.add_many(BOX, [(-15 - 16 * index, -8) for index in range(120)], group="crate")
    box(world, -7 - 16 * 120 - 25, -50, 20, 50)
    before, hero = crates.positions, world.add(HERO, kind="kinematic")
    ends = [world.move_and_slide(hero, (-4, 0), push="crate").position[0] for _ in range(2)]
    assert ends == pytest.approx([-4, -5], abs=1e-3)
    assert crates.positions - before == pytest.approx(np.tile((-5, 0), (120, 1)), abs=1e-3)


@pytest.mark.parametrize("rotates", [False, True])
@pytest.mark.parametrize("drop", [30])
def test_it_stays_on_the_floor_while_it_pushes_a_crate_downhill(rotates, drop):
    world = pc.World(gravity=(0, GRAVITY))
    hill = pc.Polygon([(50, 0), (-40, 0), (-220, drop), (-700, drop), (-700, 150), (50, 150)])
    world.add(hill, kind="static", friction=0.7)
    crate = world.add(BOX, (-20, -8), rotates=rotates, friction=0.7, group="crate")
    hero = world.add(HERO, kind="kinematic")
    assert all(move.on_floor for move in walk(world, hero, -2, 140, push="crate", snap=4))
    assert hero.position[0] == pytest.approx(-280, abs=4) and crate.position[0] < hero.position[0]


def test_a_crate_that_is_pushed_up_a_steep_slope_does_not_end_on_its_head():
    world = ground(friction=0.5)
    world.add(pc.Polygon([(-40, 0), (-140, -100), (-140, 0)]), kind="static", friction=0.5)
    crate = world.add(pc.Rect(-14, -14, 28, 28), (-22, -14), friction=0.5, group="crate")
    hero = world.add(HERO, kind="kinematic")
    for _ in range(150):
        (move,) = walk(world, hero, -2, 1, push="crate", snap=4)
        assert crate.bounds[3] > hero.bounds[1] + 1 and not move.crushed
    assert walk(world, hero, 2, 60, snap=4)[-1].position[0] > 0


@pytest.mark.parametrize("velocity", [(0, -80), (0, 80), (50, 0), (50, -50)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_tower_of_characters_and_a_crate_rides_a_lift(velocity, order):
    world = pc.World(gravity=(0, GRAVITY))
    lift = box(world, -40, 0, 80, 6, "kinematic")
    heroes = list(world.add_many(HERO, [(0, 0), (2, -28)], kind="kinematic", friction=0.7))
    crate = world.add(BOX, (1, -64), friction=0.7, rotates=True)
    for frame in range(64):
        lift.velocity = velocity if frame >= 4 else (0, 0)
        world.step(DT)
        for hero in heroes[::order]:
            assert not world.move_and_slide(hero, (0, 1), snap=3).crushed
    places = np.array([body.position for body in (*heroes, crate)]) - velocity
    assert places == pytest.approx(np.array([(0, 0), (2, -28), (1, -64)]), abs=1)


@pytest.mark.parametrize("kind", ["dynamic", "kinematic"])
def test_what_stands_on_a_character_rides_with_it_until_a_wall_sweeps_it_off(kind):
    world = ground()
    box(world, 68, -99, 20, 69)
    hero, rider = world.add(HERO, kind="kinematic"), world.add(BOX, (0, -36), kind=kind)
    for frame in range(60):
        world.step(DT)
        if kind == "kinematic":
            world.move_and_slide(rider, (0, 3))
        world.move_and_slide(hero, (2, 1))
        if frame < 30:
            assert rider.position == pytest.approx((hero.position[0], -36), abs=0.05)
    assert hero.position == pytest.approx((120, 0), abs=0.05)
    assert rider.position == pytest.approx((60, -8), abs=1)


def test_weight_presses_on_a_dynamic_floor_for_one_step():
    world = ground()
    raft = world.add(pc.Rect(-40, -10, 80, 10), mass=2)
    hero = world.add(HERO, (0, -10), kind="kinematic")
    walk(world, hero, 0, 60)
    assert raft.asleep
    world.move_and_slide(hero, (0, 1), weight=7)
    loads = [world.step(DT).between(world[0], raft)[0].impulse / (GRAVITY * DT) for _ in range(2)]
    assert loads == pytest.approx([9, 2], abs=0.1)


@pytest.mark.parametrize(("weight", "tilt"), [(0.01, -1), (2, -1), (6, 1), (600, 1)])
def test_a_seesaw_tips_towards_the_greater_moment(weight, tilt):
    world = ground(friction=1)
    world.add(pc.Polygon([(-8, 0), (0, -14), (8, 0)]), kind="static", friction=1)
    plank = world.add(pc.Rect(-70, -2, 140, 4), (0, -16), rotates=True, friction=1)
    world.add(BOX, (-50, -26), mass=4, friction=1, rotates=True)
    hero = world.add(HERO, (50, -18), kind="kinematic")
    moves = walk(world, hero, 0, 120, weight=weight, snap=4)
    assert plank.angle == pytest.approx(tilt * math.asin(14 / 70), abs=0.02)
    assert moves[-1].floor is plank and not any(move.crushed for move in moves)


@pytest.mark.parametrize("shape", [BOX, pc.Circle(0, 0, 8), pc.Polygon([(-8, 8), (8, 8), (0, -8)])])
def test_a_crate_is_not_pushed_through_a_one_way_wall_that_it_has_slid_against(shape):
    world = ground(one_way=(0, -1))
    box(world, 60, -90, 10, 100, one_way=(-1, 0))
    crate = world.add(shape, (45, -13), velocity=(200, 0), rotates=True, friction=0.5, group="crate")
    walk(world, world.add(HERO, kind="kinematic"), 1.5, 90, push="crate")
    assert crate.bounds[2:] == pytest.approx((60, 0), abs=0.1)


@pytest.mark.parametrize("rise", [-12, 12])
def test_a_crate_that_has_settled_is_pushed_onto_a_slope(rise):
    world = pc.World(gravity=(0, GRAVITY))
    for left, right, start, end in ((-40, 60, 0, 0), (60, 120, 0, rise), (120, 300, rise, rise)):
        world.add(pc.Polygon([(left, start), (right, end), (right, 50), (left, 50)]), kind="static")
    crate, hero = world.add(BOX, (25, -8), group="crate"), world.add(HERO, kind="kinematic")
    walk(world, hero, 0, 40)
    walk(world, hero, 2, 70, push="crate", snap=4)
    assert hero.position == pytest.approx((140, rise), abs=1) and crate.position[0] > 154


@pytest.mark.parametrize(("smoothing", "end"), [(0, 33), (6, 100)])
def test_a_box_walks_up_the_pixels_of_a_smoothed_slope(smoothing, end):
    rows, columns = np.indices((60, 160))
    world = pc.World()
    world.add(pc.Mask(rows >= np.minimum(50, 59 - columns // 4)), kind="static", smoothing=smoothing)
    hero = world.add(HERO, (20, 50), kind="kinematic")
    assert walk(world, hero, 2, 40)[-1].position[0] == pytest.approx(end, abs=0.01)
