"""A world's search among groups and kinds, against every box compared with every other."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pycollide as pc
from pycollide.broad.job import answer_job, decode_answer, encode_job
from tests.broad.scenes import METHODS, WORLD_SCENES, add_boxes, scene, touch_table, true_pairs, whole_scene

pytestmark = pytest.mark.filterwarnings("error")

SQUARE = pc.Rect(0, 0, 4, 4)


@pytest.mark.parametrize("name", WORLD_SCENES)
@pytest.mark.parametrize("kind", ["dynamic", "static"])
def test_two_sets_that_only_meet_each_other(name, kind):
    for first, second in [(0, 0), (0, 50), (1, 400), (40, 400), (400, 4), (150, 200)]:
        boxes = np.random.default_rng(2).permutation(whole_scene(name, first + second))
        world = pc.World()
        add_boxes(world, boxes[:first], group="a", collides_with="b")
        add_boxes(world, boxes[first:], group="b", collides_with="a", kind=kind)
        expected = np.argwhere(touch_table(boxes[:first], boxes[first:])) + np.array([0, first])
        assert_array_equal(world.detect().ids, expected)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("group_count", [1, 2, 3, 5, 10, 14])
def test_only_groups_that_meet_give_pairs(method, group_count):
    rng = np.random.default_rng(group_count)
    boxes, names = whole_scene("even", 700), np.array([f"g{number}" for number in range(group_count)])
    wishes = rng.random((group_count, group_count)) < 0.75
    groups = rng.integers(group_count, size=len(boxes))
    world = pc.World(broad_phase=method)
    for body, group in zip(add_boxes(world, boxes), groups, strict=True):
        body.group, body.collides_with = names[group], names[wishes[group]].tolist()
    touching = true_pairs(boxes)
    a, b = groups[touching.T]
    assert_array_equal(world.detect().ids, touching[wishes[a, b] & wishes[b, a]])


@pytest.mark.parametrize("method", METHODS)
def test_a_crowd_that_does_not_meet_itself_is_not_searched(method):
    # Among themselves they would be 200 million pairs, far past the limit.
    world = pc.World(broad_phase=method)
    world.add(SQUARE, group="ship")
    world.add_many(SQUARE, np.zeros((20_000, 2)), group="bullet", collides_with="ship")
    assert world.detect().ids.tolist() == [[0, bullet] for bullet in range(1, 20_001)]


@pytest.mark.parametrize("method", METHODS)
def test_the_kept_list_stays_true_while_bodies_drift_jump_and_leave(method):
    rng = np.random.default_rng(5)
    boxes, world = whole_scene("even", 300), pc.World(broad_phase=method)
    bodies, drift = add_boxes(world, boxes), rng.integers(-2, 3, (300, 2))
    for _ in range(30):
        jumps = rng.integers(-200, 200, (300, 2)) * (rng.random((300, 1)) < 0.01)
        bodies.positions = bodies.positions + drift + jumps
        bodies.enabled = enabled = rng.random(300) < 0.98
        touching = true_pairs(boxes + np.tile(bodies.positions, 2))
        assert_array_equal(world.detect().ids, touching[enabled[touching].all(axis=1)])


def reply_for(boxes, method):
    """What the worker sends back. The page and the worker share these three functions."""
    return answer_job(encode_job(boxes.tobytes(), b"", b"", METHODS.index(method)))


@pytest.mark.parametrize("method", METHODS)
def test_a_job_answers_the_true_pairs(method):
    boxes = scene("even", 700)
    pairs = np.frombuffer(decode_answer(reply_for(boxes, method)), np.int32).reshape(-1, 2)
    assert_array_equal(pairs, true_pairs(boxes))


def test_a_job_with_too_many_pairs_answers_none():
    assert decode_answer(reply_for(scene("one spot", 4000), "auto")) is None


def test_a_cut_reply_is_refused():
    reply = reply_for(scene("one spot", 4), "auto")
    for length in (0, 4, len(reply) - 8):
        with pytest.raises(ValueError, match="not a whole list"):
            decode_answer(reply[:length])
