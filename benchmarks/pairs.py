"""The rows that time `collide` on one intricate pair, as it is dragged."""

import functools
import itertools
import math

import numpy as np

import pycollide as pc
from benchmarks.run import OURS, Run, Samples, mean


def _star(rng: np.random.Generator) -> pc.Shape:
    angles = np.arange(30) * math.tau / 30
    radii = np.where(np.arange(30) % 2, rng.uniform(20, 30, 30), rng.uniform(40, 50, 30))
    return pc.Polygon(np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))


def _sprite(rng: np.random.Generator) -> pc.Shape:
    """A 100 x 100 blob of five lobes."""
    y, x = np.mgrid[-49.5:50, -49.5:50]
    edge = 40 + 10 * np.sin(5 * np.arctan2(y, x) + rng.uniform(0, math.tau))
    return pc.Mask(np.hypot(x, y) < edge, origin=(50, 50))


async def drag(run: Run, kind: str, frames: int) -> Samples:
    """One shape turns as it passes right through another like it."""
    rng, make = np.random.default_rng(0), {"star": _star, "sprite": _sprite}[kind]
    moving, fixed = make(rng), make(rng)
    depths = []

    def collide(tick: int) -> None:
        contact = pc.collide(moving.transformed((80 * math.sin(tick / 8), 7.0), angle=tick / 20), fixed)
        depths.append(contact.depth if contact else 0.0)

    samples = run.race({OURS: (functools.partial(run.timed, collide), itertools.count())}, frames)
    run.notes.append(f"{mean(depth > 0 for depth in depths):.0%} of the poses overlap")
    return samples
