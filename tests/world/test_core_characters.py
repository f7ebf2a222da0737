"""What a character can do: steps, pushing, ceilings, conveyors, sensors and `fits`."""

import math

import pytest
from pytest import approx

import pycollide as pc
from tests.world.scenes import box

DT = 1 / 60
HALF = 6  # every figure is twice this wide, and has its sole at its position
FIGURES = {
    "box": pc.Rect(-HALF, -20, 2 * HALF, 20),
    "circle": pc.Circle(0, -HALF, HALF),
    "capsule": pc.Capsule((0, -14), (0, -HALF), HALF),
}
every_figure = pytest.mark.parametrize("figure", FIGURES.values(), ids=FIGURES)


def at(x, y):
    return approx((x, y), abs=1e-5)


def height_of(figure):
    return -figure.bounds[1]


def on_the_ground(figure, x=0):
    """A world with a static floor from y = 0 down, and a character that stands on it."""
    world = pc.World()
    ground = box(world, -2000, 0, 4000, 16)
    hero = world.add(figure, (x, 0), kind="kinematic")
    assert world.move_and_slide(hero, (0, 1)).floor is ground
    return world, hero


def walk(world, hero, motion, frames, **options):
    moves = []
    for _ in range(frames):
        world.step(DT)
        moves.append(world.move_and_slide(hero, motion, **options))
    return moves


@every_figure
@pytest.mark.parametrize("rise", [0.5, 3, 5, 8])
@pytest.mark.parametrize("pace", [0.25, 2, 9])
def test_a_rise_up_to_the_step_height_is_climbed_at_full_pace(figure, rise, pace):
    world, hero = on_the_ground(figure)
    step = box(world, 10, -rise, 500, rise)
    frames = round(36 / pace)
    moves = walk(world, hero, (pace, 0.25), frames, step_height=8, snap=pace)
    assert [move.position[0] for move in moves] == approx([pace * (i + 1) for i in range(frames)])
    assert hero.position == at(36, -rise) and moves[-1].floor is step
    assert all(move.on_floor and not move.on_wall for move in moves)


@every_figure
@pytest.mark.parametrize(("rise", "step_height"), [(8.01, 8), (4.01, 4), (4, 0), (30, 8)])
def test_a_higher_rise_is_a_wall(figure, rise, step_height):
    world, hero = on_the_ground(figure)
    step = box(world, 10, -rise, 500, rise)
    last = walk(world, hero, (2, 0.25), 20, step_height=step_height)[-1]
    assert (
        last.on_wall and last.on_floor and hero.position[0] < 10 and hero.position[1] == approx(0, abs=1e-5)
    )
    assert pc.distance(hero.placed, step.placed).distance == approx(0, abs=1e-5)


@every_figure
@pytest.mark.parametrize(("spare", "passes"), [(0, True), (1, True), (-0.1, False)])
def test_a_step_needs_room_on_top(figure, spare, passes):
    world, hero = on_the_ground(figure)
    box(world, 10, -5, 500, 5)
    box(world, -100, -5 - height_of(figure) - spare - 16, 600, 16)
    walk(world, hero, (2, 0.25), 20, step_height=8)
    assert hero.position == at(40, -5) if passes else hero.position[0] < 10
    assert world.fits(hero)


@every_figure
def test_no_step_is_taken_in_mid_air(figure):
    world, hero = on_the_ground(figure)
    box(world, 10, -100, 500, 100)
    hero.position = (0, -92)
    move = world.move_and_slide(hero, (20, 0), step_height=10)
    assert move.position == at(10 - HALF, -92) and move.on_wall and not move.on_floor


@every_figure
@pytest.mark.parametrize("material", ["blocks", "tiles", "polygon"])
@pytest.mark.parametrize("pace", [1, 4, 20])
def test_stairs_are_walked_up_and_down(figure, material, pace):
    world, hero = on_the_ground(figure, -20)
    if material == "blocks":
        for i in range(6):
            box(world, 16 * i, -5 * (i + 1), 300 - 16 * i, 5)
    elif material == "tiles":
        grid = [[int(column >= 5 - row) for column in range(20)] for row in range(6)]
        world.add(pc.TileMap(grid, (16, 5)), (0, -30), kind="static")
    else:
        treads = [(16 * i, -5 * (i + top)) for i in range(6) for top in (0, 1)]
        world.add(pc.Polygon([*treads, (300, -30), (300, 0)]), kind="static")
    moves = walk(world, hero, (pace, 0.25), 140 // pace, step_height=5, snap=12)
    assert hero.position == at(120, -30) and all(move.on_floor for move in moves)
    walk(world, hero, (-pace, 0.25), 140 // pace, step_height=5, snap=12)
    assert hero.position[1] == approx(0, abs=1e-5) and hero.position[0] <= -20 + 1e-5


@every_figure
def test_steps_do_not_climb_a_steep_slope(figure):
    world, hero = on_the_ground(figure)
    world.add(pc.Polygon([(10, 0), (110, -200), (110, 0)]), kind="static")
    walk(world, hero, (2, 0.25), 60, step_height=8)
    assert hero.position[1] == approx(0, abs=1e-5)


def crates(world, count, gap=0):
    return [box(world, 10 + (16 + gap) * i, -16, 16, 16, "dynamic", group="crate") for i in range(count)]


@every_figure
@pytest.mark.parametrize(("count", "gap"), [(1, 0), (4, 0), (4, 3)])
@pytest.mark.parametrize("pace", [2, 50])
def test_a_row_of_crates_is_pushed_as_far_as_it_can_go(figure, count, gap, pace):
    world, hero = on_the_ground(figure)
    row = crates(world, count, gap)
    box(world, 200, -50, 1, 50)
    for frame in range(1, 200 // pace + 1):
        move = world.move_and_slide(hero, (pace, 0.25), push=["crate"])
        assert move.position == at(min(pace * frame, 200 - 16 * count - HALF), 0)
    assert move.on_wall
    for i, crate in enumerate(row):
        assert crate.position == at(200 - 16 * (count - i), -16)


@every_figure
@pytest.mark.parametrize(
    ("kind", "push"), [("dynamic", None), ("dynamic", ["barrel"]), ("kinematic", ["crate"])]
)
def test_only_dynamic_bodies_of_the_named_groups_give_way(figure, kind, push):
    world, hero = on_the_ground(figure)
    crate = box(world, 10, -16, 16, 16, kind, group="crate")
    move = world.move_and_slide(hero, (30, 0), push=push)
    assert move.position == at(10 - HALF, 0) and move.on_wall and crate.position == (10, -16)


@every_figure
def test_crates_under_gravity_are_pushed_at_full_pace_and_stay_on_the_floor(figure):
    world, hero = on_the_ground(figure)
    world.gravity = (0, 900)
    row = crates(world, 3)
    walk(world, hero, (2, 0.25), 50, push=["crate"])
    assert hero.position == approx((100, 0), abs=0.5)
    assert [crate.position[1] for crate in row] == approx([-16] * 3, abs=0.5)
    assert [crate.position[0] for crate in row] == approx([106, 122, 138], abs=1)


@every_figure
def test_a_crate_that_is_stood_on_is_not_pushed(figure):
    world, hero = on_the_ground(figure)
    [crate] = crates(world, 1)
    hero.position = (18, -30)
    move = world.move_and_slide(hero, (2, 40), push=["crate"])
    assert move.floor is crate and move.position == at(20, -16) and crate.position == (10, -16)


@every_figure
def test_a_jump_slides_along_a_slanted_ceiling_unless_told_not_to(figure):
    ends = {}
    for slides in (True, False):
        world, hero = on_the_ground(figure)
        roof = world.add(pc.Polygon([(-100, -10), (100, -110), (-100, -110)]), kind="static")
        move = world.move_and_slide(hero, (0, -80), slide_on_ceiling=slides)
        assert move.on_ceiling and pc.distance(hero.placed, roof.placed).distance == approx(0, abs=1e-5)
        ends[slides] = move.position
    left = 80 + ends[False][1]
    assert ends[False][0] == approx(0, abs=1e-9) and left > 0
    assert ends[True] == at(left * 2 / 5, ends[False][1] - left / 5)  # projected on the direction (2, -1)


@every_figure
@pytest.mark.parametrize("pace", [0, 1, -2])
def test_a_conveyor_carries_its_rider(figure, pace):
    world = pc.World()
    box(world, -500, 0, 1000, 16, surface_speed=120)
    hero = world.add(figure, kind="kinematic")
    world.move_and_slide(hero, (0, 1))
    walk(world, hero, (pace, 0.25), 30)
    assert hero.position == at(30 * (2 + pace), 0)


@every_figure
def test_a_conveyor_carries_no_further_than_a_wall(figure):
    world = pc.World()
    box(world, -500, 0, 1000, 16, surface_speed=-600)
    box(world, -41, -50, 1, 50)
    hero = world.add(figure, kind="kinematic")
    assert not walk(world, hero, (0, 0.25), 30)[-1].crushed
    assert hero.position == at(-40 + HALF, 0)


@every_figure
def test_sensors_are_listed_in_the_order_of_the_path_taken(figure):
    world, hero = on_the_ground(figure)
    hero.position = (0, -100)
    box(world, 250, -50, 10, 50)
    places = {"last": (220, -5), "behind the wall": (270, -5), "first": (25, -55), "second": (120, -5)}
    for name, place in (places | {"overhead": (120, -60)}).items():
        world.add(pc.Circle(0, 0, 1), place, kind="static", sensor=True, name=name)
    world.add(pc.Circle(0, 0, 1), (150, -5), kind="static", sensor=True, collides_with=["ghost"])
    move = world.move_and_slide(hero, (300, 600))
    assert [sensor.name for sensor in move.sensors] == ["first", "second", "last"]
    assert move.position == at(250 - HALF, 0)
    assert world.move_and_slide(hero, (0, 0)).sensors == ()


def test_a_move_is_one_tuple_with_the_normals_of_what_it_met():
    world, hero = on_the_ground(FIGURES["box"])
    wall = box(world, 10, -50, 5, 50)
    box(world, -50, -30, 100, 5)
    position, hits, on_floor, on_wall, on_ceiling, floor, *rest = world.move_and_slide(hero, (9, 1))
    assert (position, hits[1].body, on_floor, on_wall, on_ceiling) == (at(4, 0), wall, True, True, False)
    assert floor is world[0] and rest == [(), (), (0, -1), (-1, 0), None]
    move = world.move_and_slide(hero, (0, -9))
    assert (move.floor_normal, move.wall_normal, move.ceiling_normal) == (None, None, (0, 1))


@every_figure
def test_fits_counts_touching_as_clear_and_moves_nothing(figure):
    world, hero = on_the_ground(figure)
    box(world, 100, -height_of(figure) - 16, 100, 16)
    box(world, -20, -10, 40, 5, sensor=True)
    box(world, -20, -10, 40, 5, collides_with=["ghost"])
    box(world, -20, -10, 40, 5, one_way=(0, -1))
    world.ignore(hero, box(world, -20, -10, 40, 5))
    taller = pc.Rect(-HALF, -height_of(figure) - 0.01, 2 * HALF, height_of(figure) + 0.01)
    assert world.fits(hero) and world.fits(hero, taller) and world.fits(hero, position=(150, 0))
    assert not world.fits(hero, taller, (150, 0))
    assert not world.fits(hero, position=(150, -0.01)) and not world.fits(hero, position=(0, 0.01))
    assert hero.position == at(0, 0) and hero.shape == figure


@pytest.mark.parametrize("solid", [pc.TileMap([[1] * 9] * 9, 16), pc.Mask([[1] * 144] * 144)])
def test_nothing_fits_deep_inside_a_solid(solid):
    world = pc.World()
    world.add(solid, kind="static")
    hero = world.add(FIGURES["box"], (72, 80), kind="kinematic")
    assert not world.fits(hero) and not world.fits(hero, pc.Point(0, 0), (64, 64))


@pytest.mark.parametrize(
    "options", [{"step_height": -1}, {"step_height": math.nan}, {"push": 3}, {"slide_on_ceiling": "no"}]
)
def test_a_bad_option_is_named_and_moves_nothing(options):
    world, hero = on_the_ground(FIGURES["box"])
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        world.move_and_slide(hero, (5, 0), **options)
    assert hero.position == at(0, 0)
