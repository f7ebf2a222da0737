"""Piles and jointed things under gravity, in pycollide and in whole physics engines."""

import itertools
from collections.abc import Callable
from typing import Protocol

import numpy as np

import pycollide as pc
from benchmarks.engines import Disagreement
from benchmarks.pile_scenes import PILES, Pile
from benchmarks.run import OURS, Run, Samples
from benchmarks.scenes import DT, Array

GRAVITY = 900.0
FRICTION = 0.5
FRAMES = 240
_HEIGHT_ERROR = 0.25  # a pile whose bodies sink into each other is lower


class Physics(Protocol):
    def step(self) -> float:
        """Returns the milliseconds taken."""

    def poses(self) -> Array: ...

    def close(self) -> None: ...


class OurPhysics:
    def __init__(self, run: Run, pile: Pile) -> None:
        self._run, self.world = run, pc.World(gravity=(0, GRAVITY), sleep=False)
        shapes, start = pile.scene.shapes(), pile.scene.start
        masses = [shape.area for shape in shapes]
        self.bodies = self.world.add_many(
            shapes, start[:, :2], angles=start[:, 2], mass=masses, friction=FRICTION, rotates=True
        )
        kind = "kinematic" if pile.spin else "static"
        for wall in pile.walls:
            self.world.add(pc.Rect(*wall), pile.hub, spin=pile.spin, kind=kind, friction=FRICTION)
        for body in self.bodies if pile.pins and not pile.walls else ():
            body.collides_with = []
        for a, b, point, limit in pile.pins:
            limits = None if limit is None else (-limit, limit)
            self.world.pin(self.bodies[a], None if b is None else self.bodies[b], point, limits)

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


def race_piles(
    run: Run, kind: str, count: int, falls: int, peers: dict[str, Callable[[Pile], Physics]]
) -> Samples:
    """Each engine's first fall is its warm-up. Raises unless all the piles settle to much the same height."""
    pile = PILES[kind](run.bodies(count))
    builders = {OURS: lambda pile: OurPhysics(run, pile)} | ({} if run.profile else peers)
    engines = {name: _Falls(build, pile) for name, build in builders.items()}
    for engine in engines.values():
        for tick in range(FRAMES):
            engine.play(tick)
    heights = {name: -engine.settled[:, 1].mean() for name, engine in engines.items()}
    for name, engine in engines.items():
        run.notes.append(f"{name}: mean height {heights[name]:.1f}, {_faults(run, pile, engine.settled)}")
        if pile.walls and abs(heights[name] / heights[OURS] - 1) > _HEIGHT_ERROR:
            raise Disagreement(f"the piles settle to different heights: {'; '.join(run.notes)}")
    players = {name: (engine.play, itertools.count()) for name, engine in engines.items()}
    return run.in_turns(players, FRAMES * (1 if run.quick else falls))


def _faults(run: Run, pile: Pile, poses: Array) -> str:
    """How deep the bodies are in each other, and how far their joints have come apart."""
    judge = OurPhysics(run, pile)
    judge.bodies.positions, judge.bodies.angles = poses[:, :2], poses[:, 2]
    for wall in judge.world.select()[len(judge.bodies) :]:
        wall.angle = pile.spin * FRAMES * DT
    faults = {
        "overlap": judge.world.detect().depths,
        "joint gap": np.array([joint.translation for joint in judge.world.joints]),
    }
    return ", ".join(
        f"{name} {sizes.mean():.3f} on average and {sizes.max():.2f} at most"
        for name, sizes in faults.items()
        if len(sizes)
    )
