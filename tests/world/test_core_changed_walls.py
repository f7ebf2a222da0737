"""A body in the open inside a hollow wall, which then changes."""

import numpy as np
import pytest

import pycollide as pc

DT = 1 / 60


def frame_of(side):
    grid = np.ones((side, side), int)
    grid[1:-1, 1:-1] = 0
    return grid


CORNERS = [(10, 10), (390, 10), (390, 390), (10, 390)]
# The inner face of each one's right side is at x = 390.
HOLLOWS = {
    "tiles": pc.TileMap(frame_of(40), 10),
    "mask": pc.Mask(np.kron(frame_of(40), np.ones((10, 10))) > 0),
    "chain": pc.Chain([*CORNERS, CORNERS[0]]),
    "polygon": pc.Polygon([(0, 0), (400, 0), (400, 400), (0, 400)], holes=[CORNERS]),
    "compound": pc.Compound([pc.Rect(0, 0, 10, 400), pc.Rect(390, 0, 10, 400)]),
}


def move(world, wall):
    wall.position = -184, 0


def reshape(world, wall):
    wall.shape = wall.shape.transformed(position=(-184, 0))


def replace(world, wall):
    world.remove(wall)
    world.add(wall.shape, (-184, 0), kind="static")


def roll_back(world, wall):
    move(world, wall)
    saved = world.snapshot()
    wall.position = 0, 0
    world.step(DT)
    world.detect()
    world.restore(saved)


@pytest.mark.parametrize("change", [move, reshape, replace, roll_back])
@pytest.mark.parametrize("hollow", HOLLOWS)
def test_a_wall_that_comes_near_is_met(hollow, change):
    world = pc.World()
    wall = world.add(HOLLOWS[hollow], kind="static")
    ball = world.add(pc.Circle(0, 0, 5), (200, 200))
    assert not world.step(DT) and not world.detect()
    change(world, wall)  # the face is now at 206
    ball.velocity = 180, 0
    world.step(DT)
    assert ball.position == pytest.approx((201, 200), abs=0.02)
    ball.position = 203, 200
    assert [contact.depth for contact in world.detect()] == pytest.approx([2])


def test_a_tile_written_beside_a_body_is_met():
    world = pc.World()
    wall = world.add(HOLLOWS["tiles"], kind="static")
    world.add(pc.Circle(0, 0, 5), (207, 205))
    assert not world.step(DT) and not world.detect()
    wall.tiles[20, 21] = 1
    assert [contact.depth for contact in world.detect()] == pytest.approx([2])
