"""The rows that time `collide` on one intricate pair, as it is dragged."""

import itertools
import math
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

import pycollide
from benchmarks import baseline
from benchmarks.engines import Disagreement
from benchmarks.run import OURS, Run, Samples

_CHECKED_TICKS = range(0, 50, 3)


def _star(pc: ModuleType, rng: np.random.Generator) -> Any:
    angles = np.arange(30) * math.tau / 30
    radii = np.where(np.arange(30) % 2, rng.uniform(20, 30, 30), rng.uniform(40, 50, 30))
    return pc.Polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))


def _sprite(pc: ModuleType, rng: np.random.Generator) -> Any:
    """A 100 x 100 blob of five lobes."""
    y, x = np.mgrid[-49.5:50, -49.5:50]
    edge = 40 + 10 * np.sin(5 * np.arctan2(y, x) + rng.uniform(0, math.tau))
    return pc.Mask(np.hypot(x, y) < edge, origin=(50, 50))


def _depth_by_tick(pc: ModuleType, kind: str) -> Callable[[int], float]:
    rng, make = np.random.default_rng(0), {"star": _star, "sprite": _sprite}[kind]
    moving, fixed = make(pc, rng), make(pc, rng)

    def depth(tick: int) -> float:
        contact = pc.collide(moving.transformed((80 * math.sin(tick / 8), 7.0), angle=tick / 20), fixed)
        return float(contact.depth) if contact else 0.0

    return depth


async def drag(run: Run, kind: str, frames: int, baseline_sources: dict[str, str]) -> Samples:
    """One shape turns as it passes right through another like it."""
    versions = {OURS: _depth_by_tick(pycollide, kind)}
    if not run.profile:
        versions[baseline.COMMIT] = _depth_by_tick(baseline.imported(baseline_sources), kind)
        for tick in _CHECKED_TICKS:
            ours, theirs = (depth(tick) for depth in versions.values())
            if abs(ours - theirs) > 1e-6:
                raise Disagreement(f"at tick {tick} the depth is {ours}, and {theirs} at {baseline.COMMIT}")
        run.notes.append(f"the depths agree in {len(_CHECKED_TICKS)} poses")

    def timed(depth: Callable[[int], float]) -> Callable[[int], float]:
        return lambda tick: run.timed(depth, tick)

    return run.race({name: (timed(depth), itertools.count()) for name, depth in versions.items()}, frames)
