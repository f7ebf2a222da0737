"""The rows that time one piece of work in two scenes, to show what its cost does not depend on."""

import collections
import itertools
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

import pycollide as pc
from benchmarks.engines import Disagreement
from benchmarks.run import Run, Samples
from benchmarks.scenes import DT

Work: TypeAlias = Callable[[int], object]
"""Takes a number that grows with each call, and returns something true if it did what the row says."""

TILE = 16


def ball_on_outline(points: int) -> Work:
    x = np.arange(points) * 10.0
    return _ball_on(pc.Polygon([*zip(x, 6 * np.sin(x / 25), strict=True), (x[-1], 200), (0, 200)]))


def ball_on_tiles(side: int) -> Work:
    grid = np.ones((side, side), np.uint8)
    grid[0, ::3] = 0
    return _ball_on(pc.TileMap(grid, TILE))


def _ball_on(ground: pc.Shape) -> Work:
    return lambda tick: pc.collide(pc.Circle(50 + tick * 1.3 % 200, -3, 10), ground)


def crater(side: int) -> Work:
    """A crater is carved, looked into and filled, so that work put off until the next query counts too."""
    y, x = np.ogrid[:side, :side]
    world = pc.World()
    ground = world.add(pc.Mask(y > side / 4 + 20 * np.sin(x / 30)), kind="static")

    def work(tick: int) -> object:
        centre = 50 + tick * 37 % (side - 100), side / 2 + tick * 53 % (side / 2 - 50)
        hole = pc.Circle(*centre, 20)
        return ground.carve(hole) and world.raycast(centre, (0, 1)) and ground.fill(hole)

    return work


def diagonal_ray(side: int) -> Work:
    grid = np.zeros((side, side), np.uint8)
    grid[0] = grid[-1] = grid[:, 0] = grid[:, -1] = 1
    hall = pc.TileMap(grid, TILE)
    return lambda tick: pc.raycast(hall, (20, 20), (1, 0.8 + tick % 10 / 30))


def _rubble(side: int) -> Any:
    return np.random.default_rng(0).random((side, side)) < 0.25


def blocked_move(length: int) -> Work:
    grid = _rubble(320)
    grid[:7, :7], grid[:6, :6] = True, False
    world = pc.World()
    world.add(pc.TileMap(grid, TILE), kind="static")
    hero = world.add(pc.Rect(0, 0, 12, 12), kind="kinematic")

    def work(tick: int) -> object:
        hero.position = 20 + tick % 10, 20
        return world.move_and_slide(hero, (length, length), up=None).on_wall

    return work


def blast(radius: int) -> Work:
    grid = _rubble(200)
    grid[100] = True
    world = pc.World()
    world.add(pc.TileMap(grid, TILE), kind="static")
    sensor = world.add(pc.Circle(0, 0, radius), kind="kinematic", sensor=True)

    def work(tick: int) -> object:
        sensor.position = 500 + tick * 41 % 2000, 100 * TILE + 3
        return [contact.points for contact in world.detect()]

    return work


def pile(kind: str) -> Work:
    world = pc.World(gravity=(0, 900), sleep=False)
    world.add_walls((0, 0, 180, 400))
    shape = {"ellipses": pc.Ellipse(0, 0, 10, 7), "circles": pc.Circle(0, 0, 8)}[kind]
    world.add_many(shape, [(12 + 21 * (i % 8) + 7 * (i // 8 % 2), 391 - 17 * (i // 8)) for i in range(50)])
    for _ in range(30):
        world.step(DT)
    return lambda _: len(world.step(DT))


def resting_boxes(state: str) -> Work:
    """In stacks of ten. A ball that stays in flight makes the step pass over them."""
    world = pc.World(gravity=(0, 900), sleep=state != "awake")
    world.add_walls((0, -400, 2100, 0), friction=0.5)
    places = [(20 * (i // 10), -16 * (i % 10 + 1)) for i in range(1000)]
    world.add_many(pc.Rect(0, 0, 16, 16), places, rotates=True, friction=0.5)
    if state == "with a ball":
        world.add(pc.Circle(0, 0, 5), (50, -300), velocity=(100, 0), gravity_scale=0, restitution=1)
    for _ in range(90):
        world.step(DT)
    return lambda _: len(world.step(DT))


def removal(pairs: int) -> Work:
    world = pc.World()
    bodies = list(world.add_many(pc.Rect(0, 0, 10, 10), np.zeros((pairs + 1, 2))))
    for a, b in itertools.pairwise(bodies):
        world.ignore(a, b)

    def work(tick: int) -> object:
        world.remove(bodies[tick])
        return not bodies[tick].alive

    return work


def group_names(used: int) -> Work:
    """Each call brings a body in a group of its own, and takes the oldest away."""
    world = pc.World()
    world.add_walls((0, 0, 100, 100))
    living = collections.deque[pc.Body]()
    names = (f"team {number}" for number in itertools.count())

    def work(_: int) -> object:
        name = next(names)
        living.append(world.add(pc.Circle(0, 0, 5), (50, 3), group=name, collides_with=["wall", name]))
        if len(living) > 3:
            world.remove(living.popleft())
        return len(world.detect())

    for tick in range(used):
        work(tick)
    return work


SCENES: dict[str, Callable[[Any], Work]] = {
    each.__name__: each
    for each in (
        ball_on_outline,
        ball_on_tiles,
        crater,
        diagonal_ray,
        blocked_move,
        blast,
        pile,
        resting_boxes,
        removal,
        group_names,
    )
}


async def cost(run: Run, scene: str, variants: dict[str, Any], frames: int, calls: int) -> Samples:
    """Microseconds a call. A sample is the mean of several calls, as one is near the clock's resolution."""

    def player(work: Work) -> Callable[[int], float]:
        def repeat(first: int) -> None:
            if not all(map(work, range(first, first + calls))):
                raise Disagreement(f"a call in {scene} met nothing, so it did not do the row's work")

        return lambda first: run.timed(repeat, first) * 1000 / calls

    players = {name: player(SCENES[scene](variant)) for name, variant in variants.items()}
    return run.race({name: (play, itertools.count(0, calls)) for name, play in players.items()}, frames)
