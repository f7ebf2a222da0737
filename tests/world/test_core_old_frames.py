"""What an earlier frame said stays true, whatever has since become of its rows."""

import numpy as np
import pytest
from pytest import approx

import pycollide as pc
from tests.world.scenes import ring


def test_old_contacts_keep_their_bodies_while_rows_are_used_again():
    world, frames = pc.World(), []
    for frame in range(6):
        places = [(20 * (i // 2), i % 2) for i in range(150)]
        bodies = world.add_many(pc.Circle(0, 0, 2 + frame), places, group=f"wave {frame}")
        frames.append((world.detect(), bodies.ids.tolist()))
        world.remove(bodies)
    for frame, (contacts, ids) in enumerate(frames):
        assert [body.id for contact in contacts for body in (contact.a, contact.b)] == ids
        assert len(contacts.between(f"wave {frame}")) == 75
        assert contacts[74].points == (approx((20 * 74, 0.5)),)
        assert len(contacts.ended.between(f"wave {frame - 1}")) == (75 if frame else 0)


def test_polygons_that_are_swapped_for_ever_collide_as_they_are():
    rng, world = np.random.default_rng(0), pc.World()
    bodies = list(world.add_many(pc.Rect(-4, -4, 8, 8), [(0, 0), (3, 1), (1, 3)]))
    for frame in range(900):
        bodies[frame % 2].shape = pc.Polygon(ring([rng.uniform(5, 9)] * int(rng.integers(3, 12))))
        bodies[frame % 3].angle += 0.1
        contacts = world.detect()
        assert len(contacts) == 3
        assert contacts.depths.tolist() == [
            pc.collide(each.a.placed, each.b.placed).depth for each in contacts
        ]


@pytest.mark.parametrize("speed", [130, 900, 5000])
@pytest.mark.parametrize("shape", [pc.Circle(0, 0, 4), pc.Rect(-4, -4, 8, 8), pc.Point(0, 0)])
def test_a_ball_that_has_bounced_on_still_names_the_brick_that_it_hit(shape, speed):
    world = pc.World()
    bricks = world.add(pc.TileMap(np.ones((2, 5), int), 20), kind="static")
    ball = world.add(shape, (50, 101), velocity=(0, -speed), restitution=1)
    while not (contacts := world.step(1 / 60)):
        assert ball.position[1] > 40
    assert ball.velocity == approx((0, speed))
    assert bricks.cells(ball).tolist() == bricks.cells(shape.transformed(ball.position)).tolist()
    ball.position = (50, 300)
    assert contacts[0].cells.tolist() == [[1, 2]]
    assert not len(bricks.cells(ball))
