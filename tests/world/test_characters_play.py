"""Seeded random play, judged by shapely: never in or beyond a wall, and never stuck where there is room."""

import math

import numpy as np
import pytest
import shapely

import pycollide as pc
from tests.geometry.judge import geometry
from tests.world.scenes import box
from tests.world.test_core_characters import DT, HALF, every_figure, height_of

WIDTH, HEIGHT = 240, 120  # the room lies above y = 0
FRAMES = 300
DENT = 1e-4  # the most overlap that counts as touching


def slopes(world, rng):
    ridge = zip(np.linspace(0, WIDTH, 9), -rng.uniform(1, 50, 9), strict=True)
    world.add(pc.Polygon([*ridge, (WIDTH, 0), (0, 0)]), kind="static")
    world.add(pc.Chain([(20, -HEIGHT), (50, -70), (80, -HEIGHT)]), kind="static")


def stairs(world, rng):
    for i, level in enumerate(np.cumsum(rng.choice([-6, -3, 0, 0.5, 3, 6], 15))):
        box(world, 16 * i, -2 - abs(level), 16, 2 + abs(level))


def tiles(world, rng):
    ramps = {2: pc.Polygon([(0, 12), (12, 0), (12, 12)]), 3: pc.Polygon([(0, 0), (12, 12), (0, 12)])}
    grid = rng.choice(4, (5, 20), p=[0.7, 0.16, 0.07, 0.07])
    world.add(pc.TileMap(grid, 12, shapes=ramps), (0, -60), kind="static")


def lifts(world, rng):
    box(world, 150, -70, 90, 4)
    for left in (20, 140):
        row = [(left + 16 * i, -8) for i in range(4)]
        rate = rng.uniform((-40, -120), (40, -40))
        world.add_many(pc.Rect(0, 0, 16, 8), row, kind="kinematic", velocities=rate, group="machine")


def presses(world, rng):
    box(world, 100, -30, 2, 30)
    box(world, 30, -75, 60, 30, "kinematic", velocity=(0, rng.uniform(40, 90)), group="machine")
    box(world, 200, -40, 6, 40, "kinematic", velocity=(rng.uniform(-400, -120), 0), group="machine")


def paddles(world, rng):
    blade = pc.Rect(-35, -2, 70, 4)
    for x in (60, 180):
        world.add(
            blade, (x, -rng.uniform(15, 45)), kind="kinematic", spin=rng.uniform(-4, 4), group="machine"
        )


def crates(world, rng):
    world.add(pc.Polygon([(170, 0), (WIDTH, -25), (WIDTH, 0)]), kind="static")
    for x in range(20, 160, 28):
        side = rng.uniform(8, 22)
        box(world, x, -side, side, side, "dynamic", group="crate", friction=0.5)


def one_way_rows(world, rng):
    options = {"kind": "static", "one_way": (0, -1), "group": "ledge"}
    world.add(pc.TileMap(rng.random((1, 15)) < 0.8, (16, 8)), (0, -30), **options)
    world.add_many(pc.Rect(0, 0, 16, 4), [(16 * i, -55) for i in range(3, 12)], **options)


def mask_terrain(world, rng):
    y, x = np.mgrid[:60, :WIDTH]
    ground = world.add(pc.Mask(y > 25 + 15 * np.sin(x / rng.uniform(15, 40))), (0, -60), kind="static")
    for _ in range(5):
        ground.carve(pc.Circle(rng.uniform(0, WIDTH), rng.uniform(-45, -10), rng.uniform(6, 16)))


LEVELS = [slopes, stairs, tiles, lifts, presses, paddles, crates, one_way_rows, mask_terrain]


def overlaps(figure, solid, *places, by=DENT):
    """Whether a figure is deeper than `by` in a solid, anywhere on the straight way between places."""
    left, top, right, bottom = figure.bounds
    if isinstance(figure, pc.Rect):
        core, radius = [(x, y) for x in (left + by, right - by) for y in (top + by, bottom - by)], 0
    else:
        core, radius = [(0, top + HALF), (0, bottom - HALF)], HALF - by
    swept = shapely.multipoints([(x + dx, y + dy) for x, y in core for dx, dy in places]).convex_hull
    return shapely.dwithin(solid, swept, radius)


def play(level, figure, seed):
    rng = np.random.default_rng(seed)
    world = pc.World(gravity=(0, 900))
    corners = [(0, 0), (0, -HEIGHT), (WIDTH, -HEIGHT), (WIDTH, 0)]
    world.add(pc.Chain(corners, closed=True), kind="static")
    level(world, rng)
    solid = shapely.union_all([geometry(b.placed) for b in world if b.kind == "static" and not b.one_way])
    shapely.prepare(solid)
    ledges = shapely.union_all([geometry(body.placed) for body in world if body.one_way])
    tops = [part.bounds for part in shapely.get_parts(ledges)]
    machines = [body for body in world if body.group == "machine"]
    loose = [body for body in world if body.group == "crate"]
    hero = world.add(figure, (120, -95), kind="kinematic")
    options = {"step_height": [0, 6][seed % 2], "snap": [0, 4][seed // 2 % 2], "push": ["crate"]}
    middle = np.array([0, -height_of(figure) / 2])
    fall, was_crushed = 0, False
    for frame in range(FRAMES):
        if frame % 20 == 0:
            pace = rng.choice([-9, -3, -1.5, -0.3, 0, 0.3, 1.5, 3, 9])
        if frame % 40 == 39:
            for machine in machines:
                machine.velocity = np.negative(machine.velocity)
        shifts = [np.multiply(machine.velocity, DT) for machine in machines]
        world.step(DT)
        start = np.array(hero.position)
        motion = np.array([pace, fall := min(fall + 0.4, 12)])
        move = world.move_and_slide(hero, motion, **options)
        where = f"frame {frame}: from {start.tolist()} by {motion.tolist()} to {move.position}"

        x, y = move.position
        assert HALF - DENT <= x <= WIDTH - HALF + DENT and -HEIGHT < y <= DENT, f"outside at {where}"
        assert not overlaps(figure, solid, move.position), f"in a static body at {where}"
        if math.dist(start, move.position) < 2 * HALF:  # a longer path may bend round a corner
            path = shapely.LineString([start + middle, move.position + middle])
            assert not solid.intersects(path), f"through a static body at {where}"
        for crate in loose:
            left, top, right, bottom = crate.placed.bounds
            assert min(left, WIDTH - right, -bottom, top + HEIGHT) > -2, f"a crate is outside at {where}"
        if not move.crushed:
            for machine in world.query(hero.placed, groups=["machine"]):
                assert not overlaps(figure, geometry(machine.placed), (x, y)), f"not crushed at {where}"
        if not (move.crushed or was_crushed) and math.dist(start, move.position) < 2 * HALF:
            for machine, shift in zip(machines, shifts, strict=True):
                path = shapely.LineString([start + middle + shift, move.position + middle])
                assert not geometry(machine.placed).intersects(path), f"through a machine at {where}"
        was_crushed = bool(move.crushed)
        for left, top, right, _ in tops:
            if left < min(start[0], x) and max(start[0], x) < right and start[1] <= top + DENT:
                assert y <= top + DENT, f"through a one-way row at {where}"

        # With nothing but static bodies near, and a clear way, it must get all the way.
        if not world.query(pc.Circle(x, y, 45), groups=["machine", "crate", "ledge"]):
            if not overlaps(figure, solid, start, start + motion, by=-0.01):
                assert x == pytest.approx(start[0] + pace, abs=DENT), f"held in the open at {where}"
            if pace and math.dist(start, move.position) < DENT:
                ahead = start[0] + math.copysign(0.1, pace), start[1]
                assert overlaps(figure, solid, ahead, by=1e-6), f"stopped by nothing at {where}"
            if frame % 10 == 0:
                assert_it_can_leave_by_every_clear_way(world, hero, solid, where)

        if move.on_floor:
            fall = -rng.uniform(3, 8) if rng.random() < 0.06 else 0
        elif move.on_ceiling:
            fall = max(fall, 0)


def assert_it_can_leave_by_every_clear_way(world, hero, solid, where):
    start = hero.position
    for motion in [(1, 0), (-1, 0), (0, -1), (0.7, -0.7), (-0.7, -0.7)]:
        if not overlaps(hero.shape, solid, start, np.add(start, motion), by=1e-9):
            end = world.move_and_slide(hero, motion, up=None).position
            assert end == pytest.approx(np.add(start, motion), abs=DENT), f"cannot go {motion} after {where}"
            hero.position = start


@every_figure
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", [1, 2])
def test_random_play(level, figure, seed):
    play(level, figure, seed)
