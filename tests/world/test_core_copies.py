"""Bodies and batches that are copied with their world, and poses between two updates."""

import copy
import pickle
from types import SimpleNamespace

import pytest

import pycollide as pc

BALL = pc.Circle(0, 0, 5)

each_way = pytest.mark.parametrize("copied", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])


@each_way
@pytest.mark.parametrize("order", [1, -1])
def test_a_body_and_a_batch_belong_to_the_copy_of_their_world(copied, order):
    world = pc.World()
    ball, coins = world.add(BALL, (1, 2)), world.add_many(BALL, [(20, 0), (40, 0)])
    twin, its_ball, its_coins = copied([world, ball, coins][::order])[::order]
    assert its_ball is twin[ball.id] and its_coins[1] is twin[coins[1].id]
    its_ball.position, its_coins.positions = (7, 8), (9, 9)
    assert (ball.position, coins.positions.tolist()) == ((1, 2), [[20, 0], [40, 0]])
    assert twin.select().positions.tolist() == [[7, 8], [9, 9], [9, 9]]


@each_way
@pytest.mark.parametrize("start", ["world", "sprite", "body"])
def test_data_may_lead_back_to_its_body(copied, start):
    world, sprite = pc.World(), SimpleNamespace(hp=3)
    sprite.body = world.add(BALL, (1, 2), data=sprite)
    sprite.world, sprite.batch = world, world.select()
    twin = copied({"world": world, "sprite": sprite, "body": sprite.body}[start])
    other = twin if start == "sprite" else twin.data if start == "body" else twin[0].data
    assert other is not sprite and other.body.data is other and other.hp == 3
    assert other.world[0] is other.body is other.batch[0] and other.body not in world


@each_way
@pytest.mark.parametrize("has_touched", [False, True])
def test_a_removed_body_stays_removed_and_readable(copied, has_touched):
    world = pc.World()
    pair = world.add_many(BALL, [(0, 0), (3, 0)], velocities=(4, 5), name="ball")
    if has_touched:
        world.detect()
    world.remove(pair[1])
    twin, gone, batch = copied([world, pair[1], pair])
    assert (gone.alive, gone.position, gone.velocity, gone.name) == (False, (3, 0), (4, 5), "ball")
    assert batch[1] is gone and batch.alive.tolist() == [True, False]
    assert [contact.b for contact in twin.detect().ended] == [gone] * has_touched


@each_way
def test_bodies_whose_world_was_dropped_are_copied_into_one_world(copied):
    first, second = copied(list(pc.World().add_many(BALL, [(0, 0), (3, 0)])))
    assert (first.position, second.position, second.alive) == ((0, 0), (3, 0), True)
    assert first._simulation is second._simulation


def test_a_shallow_copy_of_a_body_is_that_body():
    ball = pc.World().add(BALL)
    assert copy.copy(ball) is ball


def test_a_pose_is_blended_over_a_step_or_a_walk_and_not_over_a_jump():
    world = pc.World()
    ball, hero = world.add(BALL, velocity=(8, 0), spin=2), world.add(BALL, (0, 50), kind="kinematic")
    assert ball.pose_at(0) == ((0, 0), 0)
    world.step(1)
    world.move_and_slide(hero, (4, 0))
    assert (ball.pose_at(0.25), ball.pose_at(1)) == (((2, 0), 0.5), ((8, 0), 2))
    assert hero.pose_at(0.5) == ((2, 50), 0)
    ball.teleport((100, 0))
    hero.position = 0, 90
    assert (ball.pose_at(0), hero.pose_at(0)) == (((100, 0), 2), ((0, 90), 0))
