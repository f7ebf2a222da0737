"""Bodies that turn fall into a box, in pycollide and in whole physics engines."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

import pycollide as pc
from benchmarks.engines import Disagreement
from benchmarks.run import OURS, Run, Samples
from benchmarks.scenes import DT, Array, Scene, mixed_scene

GRAVITY = 900.0
FRICTION = 0.5
FRAMES = 240
_SPACING = 26.0  # no body reaches half as far from its centre
_HEIGHT_ERROR = 0.25  # a pile whose bodies sink into each other is lower


@dataclass(frozen=True)
class Pile:
    """The bodies of the mixed scene on a lattice, above a floor at y = 0 and between two walls."""

    scene: Scene
    walls: list[tuple[float, float, float, float]]  # x, y, width and height


class Physics(Protocol):
    def step(self) -> float:
        """Returns the milliseconds taken."""

    def poses(self) -> Array: ...

    def close(self) -> None: ...


def pile_of(count: int) -> Pile:
    scene, columns = mixed_scene(count), math.ceil(math.sqrt(count))
    row, column = np.divmod(np.arange(count), columns)
    scene.start[:, 0] = (column + 0.5 + row % 2 / 2) * _SPACING
    scene.start[:, 1] = -(row + 0.5) * _SPACING
    width, height, thick = (columns + 0.5) * _SPACING, 2 * columns * _SPACING, 100.0
    sides = [(left, -height, thick, height) for left in (-thick, width)]
    return Pile(scene, [*sides, (-thick, 0.0, width + 2 * thick, thick)])


class OurPhysics:
    def __init__(self, run: Run, pile: Pile) -> None:
        self._run, self.world = run, pc.World(gravity=(0, GRAVITY))
        shapes, start = pile.scene.shapes(), pile.scene.start
        masses = [shape.area for shape in shapes]
        self.bodies = self.world.add_many(
            shapes, start[:, :2], angles=start[:, 2], mass=masses, friction=FRICTION, rotates=True
        )
        for wall in pile.walls:
            self.world.add(pc.Rect(*wall), kind="static", friction=FRICTION)

    def step(self) -> float:
        return self._run.timed(self.world.step, DT)

    def poses(self) -> Array:
        return np.column_stack([self.bodies.positions, self.bodies.angles])

    def close(self) -> None:
        del self.world, self.bodies


class _Falls:
    """One engine's pile, which falls again whenever it has settled."""

    def __init__(self, build: Callable[[Pile], Physics], pile: Pile) -> None:
        self._build, self._pile = build, pile
        self.settled = pile.scene.start

    def play(self, tick: int) -> float:
        if tick % FRAMES == 0:
            self._engine = self._build(self._pile)
        spent = self._engine.step()
        if tick % FRAMES == FRAMES - 1:
            self.settled = self._engine.poses()
            self._engine.close()
        return spent


def race_piles(run: Run, count: int, falls: int, peers: dict[str, Callable[[Pile], Physics]]) -> Samples:
    """Each engine's first fall is its warm-up. Raises unless all the piles settle to much the same height."""
    pile = pile_of(run.bodies(count))
    builders = {OURS: lambda pile: OurPhysics(run, pile)} | ({} if run.profile else peers)
    engines = {name: _Falls(build, pile) for name, build in builders.items()}
    for engine in engines.values():
        for tick in range(FRAMES):
            engine.play(tick)
    heights = {name: -engine.settled[:, 1].mean() for name, engine in engines.items()}
    for name, engine in engines.items():
        depths = _overlaps(run, pile, engine.settled)
        overlap = f"overlap {depths.mean():.3f} on average and {depths.max():.2f} at most"
        run.notes.append(f"{name}: mean height {heights[name]:.1f}, {overlap}")
        if abs(heights[name] / heights[OURS] - 1) > _HEIGHT_ERROR:
            raise Disagreement(f"the piles settle to different heights: {'; '.join(run.notes)}")
    players = {name: (engine.play, itertools.count()) for name, engine in engines.items()}
    return run.in_turns(players, FRAMES * (1 if run.quick else falls))


def _overlaps(run: Run, pile: Pile, poses: Array) -> Array:
    judge = OurPhysics(run, pile)
    judge.bodies.positions, judge.bodies.angles = poses[:, :2], poses[:, 2]
    return judge.world.detect().depths
