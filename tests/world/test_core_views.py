"""A region's bodies are the same whether it holds a few of the world's or most."""

import numpy as np
import pytest

import pycollide as pc


@pytest.mark.parametrize("side", [0, 30, 300, 400, 2000])
def test_a_region_selects_the_enabled_bodies_that_it_touches_by_id(side):
    chance, world = np.random.default_rng(side), pc.World()
    for kind in ("dynamic", "static", "kinematic"):
        bodies = world.add_many(pc.Rect(0, 0, 9, 9), chance.integers(0, 1000, (400, 2)), kind=kind)
        bodies.enabled = chance.random(400) < 0.8
        world.remove(bodies[chance.random(400) < 0.3])
    world.add(pc.Mask(np.zeros((2, 2))), (5000, 5000))
    everyone = world.select()
    is_inside = everyone.enabled & (everyone.positions <= side).all(axis=1)
    assert world.select(region=(0, 0, side, side)).ids.tolist() == everyone.ids[is_inside].tolist()
