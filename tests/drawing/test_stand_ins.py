"""A body or a pygame rectangle gives the answer of the shape that it stands for."""

import numpy as np
import pygame
import pytest

import pycollide as pc
from pycollide.broad import find_pairs

BALL = pc.Circle(128, 110, 9)


def crowd():
    world = pc.World()
    world.add_many(pc.Circle(0, 0, 3), [(x, y) for x in range(0, 200, 10) for y in range(0, 200, 10)])
    return world


def carved(shape):
    return pc.World().add(pc.Mask([[1] * 200] * 200)).carve(shape)


ASKED_FOR_A_SHAPE = {
    "overlaps": lambda shape: pc.overlaps(BALL, shape),
    "collide": lambda shape: pc.collide(shape, BALL),
    "distance": lambda shape: pc.distance(pc.Point(0, 0), shape),
    "explain": lambda shape: pc.explain(shape, BALL),
    "raycast": lambda shape: pc.raycast(shape, (0, 110), (1, 0)),
    "sweep": lambda shape: pc.sweep(shape, (0, -200), pc.Point(110, 0)),
    "Compound": lambda shape: pc.Compound([shape]),
    "TileMap": lambda shape: pc.TileMap([[1]], 200, shapes={1: shape}),
    "add": lambda shape: pc.World().add(shape).shape,
    "add_many, one each": lambda shape: pc.World().add_many([shape], [(0, 0)]).shapes,
    "add_many, one for all": lambda shape: pc.World().add_many(shape, [(0, 0)] * 4).shapes,
    "query": lambda shape: [body.id for body in crowd().query(shape)],
    "World.sweep": lambda shape: crowd().sweep(shape, (5, 0)).body.id,
    "carve": carved,
    "cells": lambda shape: pc.World().add(pc.TileMap([[1] * 20] * 20, 10)).cells(shape).tolist(),
    "to_svg": pc.to_svg,
}


@pytest.mark.parametrize("call", ASKED_FOR_A_SHAPE)
def test_wherever_a_shape_is_asked_for(call):
    ask, rect = ASKED_FOR_A_SHAPE[call], pc.Rect(100, 100, 30, 20)
    body = pc.World().add(pc.Rect(0, 0, 30, 20), (100, 100))
    for stand_in in (pygame.Rect(100, 100, 30, 20), pygame.FRect(130, 120, -30, -20), body):
        assert ask(stand_in) == ask(rect)
    with pytest.raises(TypeError, match="must be a shape"):
        ask("rect")


ASKED_FOR_BOUNDS = {
    "select": lambda bounds: crowd().select(region=bounds).ids.tolist(),
    "add_walls": lambda bounds: pc.World().add_walls(bounds).shapes,
    "find_pairs": lambda bounds: find_pairs([(150, 110, 151, 111), bounds]).tolist(),
}


@pytest.mark.parametrize("call", ASKED_FOR_BOUNDS)
def test_wherever_bounds_are_asked_for(call):
    ask = ASKED_FOR_BOUNDS[call]
    for rect in (pygame.Rect(40, 50, 120, 70), pygame.FRect(160, 120, -120, -70)):
        assert ask(rect) == ask((40, 50, 160, 120))


def test_query_takes_a_point():
    world = crowd()
    for point in [(11, 21), [11, 21], np.array([11, 21]), pygame.Vector2(11, 21)]:
        assert [tuple(body.position) for body in world.query(point)] == [(10, 20)]
    with pytest.raises(ValueError, match="two numbers"):
        world.query((0, 0, 10, 10))


def test_a_body_does_not_find_itself():
    world = pc.World()
    left, middle, right, far = world.add_many(pc.Circle(0, 0, 6), [(0, 0), (10, 0), (20, 0), (50, 0)])
    assert world.query(middle) == [left, right]
    assert world.query(middle, exclude=left) == [right]
    assert world.query(middle.placed) == [left, middle, right]
    assert world.sweep(far, (-100, 0)).body is right
    assert [hit.body for hit in world.sweep_all(far, (-100, 0))] == [right, middle, left]
