"""`Vec`, and that every public result gives it."""

import copy
import json
import math
import operator
import pickle

import numpy as np
import pygame
import pytest

import pycollide as pc
from tests.support import busy_world

V = pc.Vec(3, 4)
NOT_POINTS = {"projection_a", "projection_b", "limits", "tile_size", "size"}


def is_vec(value, expected):
    return type(value) is pc.Vec and value == expected and {type(each) for each in value} == {float}


def test_arithmetic():
    for other in ((1, 2), [1, 2], pc.Vec(1, 2), (np.float32(1), np.int64(2))):
        assert is_vec(V + other, (4, 6)) and is_vec(other + V, (4, 6))
        assert is_vec(V - other, (2, 2)) and is_vec(other - V, (-2, -2))
        assert (V.dot(other), V.cross(other)) == (11, 2)
    for two in (2, 2.0, np.float64(2), np.float32(2), np.int64(2)):
        assert is_vec(V * two, (6, 8)) and is_vec(two * V, (6, 8)) and is_vec(V / two, (1.5, 2))
    assert is_vec(-V, (-3, -4)) and is_vec(V.normalized(), (0.6, 0.8))
    assert (V.x, V.y, V.length, pc.Vec(0, 0).normalized()) == (3, 4, 5, (0, 0))
    assert pc.Vec(0, 1e-200).normalized() == (0, 1)
    assert V.rotated(math.pi / 2) == pytest.approx((-4, 3))


def test_arrays_and_pygames_vectors_keep_their_kind():
    rows = np.array([[1.0, 1.0], [2.0, 2.0]])
    for operation in (operator.add, operator.sub, operator.mul, operator.truediv):
        assert operation(V, rows).tolist() == operation(np.array([3, 4]), rows).tolist()
        assert operation(rows, V).tolist() == operation(rows, np.array([3, 4])).tolist()
    theirs = pygame.Vector2(0, 4)
    assert ((V - theirs).length(), theirs + V, pygame.Vector2(V), V.dot(theirs)) == (3, (3, 8), V, 16)


def test_it_is_stored_and_compared_as_a_tuple():
    for twin in (copy.copy(V), copy.deepcopy(V), *(pickle.loads(pickle.dumps(V, each)) for each in range(6))):
        assert is_vec(twin, (3, 4))
    assert (json.dumps(V), {(3, 4): "found"}[V]) == ("[3.0, 4.0]", "found")
    body = pc.World().add(pc.Point(0, 0), V, velocity=V)
    before = body.position
    body.position += body.velocity * 2
    assert (before, body.position) == ((3, 4), (9, 12))


@pytest.mark.parametrize(
    "operation", [operator.add, operator.sub, operator.mul, operator.truediv, pc.Vec.dot]
)
@pytest.mark.parametrize("operand", [None, "12", b"12", (1, 2, 3), (), {1, 2}, {1: 1, 2: 2}, ("1", "2")])
def test_a_bad_operand_is_named(operation, operand):
    with pytest.raises(TypeError, match=r"a Vec's .* number"):
        operation(V, operand)


def results():
    world, shapes = pc.World(gravity=(0, 10)), busy_world.shapes()
    tiles = world.add(pc.TileMap([[1] * 9], 10), (-40, 5), kind="static", one_way=(0, -1))
    ball = world.add(shapes["circle"], rotates=True, center_of_mass=(0, 1))
    hero = world.add(shapes["rect"], (30, -20), kind="kinematic")
    world.set_pair("a", "b", friction=1)
    yield [world.grab(ball, (0, 0)), world.wheel(ball, None), world.rope(ball, hero, (0, 0), (30, -20))]
    yield [world, world.snapshot(), world.pairs, tiles.tiles, list(world.step(0.01)), list(world.detect())]
    yield [world.move_and_slide(hero, (0, 40)), world.nearest((0, -50)), world.pairs_within(9)]
    yield [world.raycast((0, -50), (0, 1)), world.raycast_many((0, -50), (0, 1)), world.visible((0, -50), 60)]
    yield [world.sweep(pc.Point(0, -50), (0, 90)), ball.pose_at(0.5), tiles.shape.cell_center(0, 0)]
    yield [ball.to_world((1, 1)), ball.to_local((1, 1)), ball.velocity_at((1, 1))]
    for shape in shapes.values():
        turned, other = shape.transformed(angle=1), pc.Rect(-2, -2, 9, 9)
        yield [shape, turned, shape.convex_parts(), pc.collide(shape, other), pc.explain(shape, other)]
        yield [pc.distance(shape, other), pc.distance(shape, pc.Point(50, 0))]
        yield [pc.raycast(shape, (-50, 0), (1, 0)), pc.sweep(pc.Circle(-50, 0, 3), (90, 0), shape)]


def test_every_point_is_a_vec_and_every_result_type_is_public():
    plain, kinds, seen = set(), set(), {}

    def walk(value, path):
        if id(value) in seen or isinstance(value, pc.Vec | np.ndarray) or len(path) > 5:
            return
        seen[id(value)] = value
        if type(value) is tuple and [type(each) for each in value] == [float, float]:
            plain.add(path)
        elif isinstance(value, dict):
            for key, each in value.items():
                walk(each, (*path, key))
        elif type(value) in (tuple, list):
            for each in value:
                walk(each, path)
        elif type(value).__module__.startswith("pycollide"):
            kinds.add(type(value))
            for name in dir(value):
                if name[0] != "_" and name != "tiles":
                    walk(getattr(value, name, None), (*path, name))

    for each in results():
        walk(each, ("result",))
    assert {path[-2:] for path in plain if path[-1] not in NOT_POINTS} == set()
    assert {pc.Move, pc.WorldSweepHit, pc.Contact, pc.Axis, pc.Stats, pc.Joint} < kinds
    assert {kind for kind in kinds if kind.__name__ not in pc.__all__} == set()


@pytest.mark.parametrize("x", [math.nan, math.inf, 1e61])
def test_as_an_input_it_is_checked_as_a_tuple_is(x):
    with pytest.raises(ValueError, match="position x must be finite"):
        pc.World().add(pc.Point(0, 0), pc.Vec(x, 0))
