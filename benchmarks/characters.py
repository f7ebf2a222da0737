"""The rows that move characters through a level of tiles."""

import itertools

import numpy as np

import pycollide as pc
from benchmarks.run import OURS, Run, Samples, mean
from benchmarks.scenes import DT, mixed_scene
from pycollide.world.results import Move

_FIGURES = [pc.Rect(-6, -20, 12, 20), pc.Circle(0, -6, 6), pc.Capsule((0, -14), (0, -6), 6)]


async def walkers(run: Run, count: int, frames: int) -> Samples:
    """Characters cross ramps and steps, jump now and then, and turn at walls. They never meet."""
    tile, storeys, columns = 16, 10, 120
    grid = np.zeros((6 * storeys + 1, columns), int)
    grid[::6] = grid[:, 0] = grid[:, -1] = 1
    for offset, kind in enumerate([2, 1, 1, 3, 0, 0, 4]):
        grid[5::6, 4 + offset : -4 : 12] = kind
    shapes = {
        2: pc.Polygon([(0, tile), (tile, 0), (tile, tile)]),
        3: pc.Polygon([(0, 0), (tile, tile), (0, tile)]),
        4: pc.Rect(0, tile - 4, tile, 4),
    }
    world = pc.World()
    world.add(pc.TileMap(grid, tile, shapes=shapes), kind="static")
    rng = np.random.default_rng(0)
    places = np.column_stack([rng.uniform(2, columns - 2, count), np.arange(count) % storeys * 6 + 4]) * tile
    figures = list(itertools.islice(itertools.cycle(_FIGURES), count))
    bodies = list(
        world.add_many(figures, places, kind="kinematic", group="walker", collides_with=["default"])
    )
    motions = [(pace, 0.0) for pace in rng.choice([-3.0, -2.0, 2.0, 3.0], count).tolist()]
    moves: list[Move] = []
    grounded = []

    def walk() -> None:
        moves[:] = [
            world.move_and_slide(body, motion, snap=4, step_height=4)
            for body, motion in zip(bodies, motions, strict=True)
        ]

    def play(tick: int) -> float:
        spent = run.timed(walk)
        for number, (move, (pace, fall)) in enumerate(zip(moves, motions, strict=True)):
            if move.on_floor:
                fall = -5 if (tick + number) % 120 == 0 else 0
            motions[number] = -pace if move.on_wall else pace, fall + 0.33
        grounded.append(mean(move.on_floor for move in moves))
        return spent

    samples = run.race({OURS: (play, itertools.count())}, frames)
    run.notes.append(f"{mean(grounded):.0%} of the moves end on a floor")
    return samples


class Room:
    """A character runs and jumps around a room of tiles in which 50 bodies bounce."""

    jump, gravity = 450, 1200

    def __init__(self) -> None:
        tile, rows, columns = 32, 20, 60
        # Row, column, rows and columns of each block of tiles.
        blocks = [(0, 0, 1, columns), (rows - 1, 0, 1, columns), (0, 0, rows, 1), (0, columns - 1, rows, 1)]
        blocks += [(rows - 2, column, 1, 1) for column in range(8, columns, 12)]
        blocks += [(rows - 5, column, 1, 1) for column in range(10, 50, 3)]
        grid = np.zeros((rows, columns), int)
        for row, column, down, across in blocks:
            grid[row : row + down, column : column + across] = 1
        self.scene = scene = mixed_scene(50)
        scene.start[:, :2] = (2 + scene.start[:, :2] / scene.side * (columns - 4, rows - 9)) * tile
        velocities, figure = scene.steps[:, :2] * 120, (3 * tile, (rows - 1) * tile - 28, 20, 28)
        self.description = {
            "velocities": velocities.tolist(),
            "walls": (np.array(blocks)[:, [1, 0, 3, 2]] * tile).tolist(),
            "hero": figure,
            "dt": DT,
        }
        self._world = world = pc.World()
        world.add(pc.TileMap(grid, tile), kind="static")
        world.add_many(scene.shapes(), scene.start[:, :2], velocities=velocities, restitution=1, group="ball")
        self._hero = world.add(pc.Rect(0, 0, *figure[2:]), figure[:2], kind="kinematic")
        self._fall, self.hits, self.grounded = 0.0, 0, 0

    def pace(self, tick: int) -> float:
        return 200 if tick // 240 % 2 == 0 else -200

    def frame(self, tick: int) -> None:
        motion = self.pace(tick) * DT, self._fall * DT
        move = self._world.move_and_slide(self._hero, motion, groups=["default"])
        if move.on_floor:
            self.grounded += 1
            self._fall = -self.jump if move.on_wall else 0
        self._fall += self.gravity * DT
        for contact in self._world.step(DT).began.between("ball"):
            self.hits += contact.a is not contact.b
