"""The tree behind a world's queries, against every box tried in turn."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pycollide as pc
from tests.broad.scenes import WORLD_SCENES, add_boxes, touch_table, whole_scene

pytestmark = pytest.mark.filterwarnings("error")

KINDS = ["dynamic", "static"]


def check_regions(world, boxes, regions):
    for region, touches in zip(regions.tolist(), touch_table(regions, boxes), strict=True):
        assert_array_equal(world.select(region=region).ids, touches.nonzero()[0])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", WORLD_SCENES)
def test_a_region_finds_the_boxes_that_touch_it(name, kind):
    boxes, world = whole_scene(name, 700), pc.World()
    add_boxes(world, boxes[80:], kind=kind)
    check_regions(world, boxes[80:], boxes[:80])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("count", [0, 1, 8, 9, 64, 65, 512, 513, 4096, 4097, 66_000])
def test_trees_at_the_edge_of_each_height(count, kind):
    corners, world = whole_scene("even", count)[:, :2], pc.World()
    world.add_many(pc.Rect(0, 0, 20, 20), corners, kind=kind)
    # Enough searches that a tree is worth planting.
    regions = np.vstack([whole_scene("even", 80), (-1e60, -1e60, 1e60, 1e60)])
    check_regions(world, np.hstack([corners, corners + 20]), regions)


def segment_meets_box(start, end, box):
    """Clipping by slabs, in exact arithmetic."""
    enter, leave = Fraction(0), Fraction(1)
    for axis in (0, 1):
        origin, step = Fraction(start[axis]), Fraction(end[axis]) - Fraction(start[axis])
        low, high = Fraction(box[axis]), Fraction(box[axis + 2])
        if step:
            times = sorted([(low - origin) / step, (high - origin) / step])
            enter, leave = max(enter, times[0]), min(leave, times[1])
        elif not low <= origin <= high:
            return False
    return enter <= leave


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("pad", [0, 1, 10])
def test_rays_and_sweeps_find_the_boxes_along_them(offset, pad):
    boxes, world = whole_scene("tiles", 70) + offset, pc.World()
    add_boxes(world, boxes, kind="static")
    # From corner to corner, so that most segments graze other corners.
    starts, ends = boxes[:30, :2].copy(), boxes[30:60, 2:].copy()
    ends[0, 0], ends[1, 1] = starts[0, 0], starts[1, 1]
    padded = (boxes + np.repeat([-pad, pad], 2)).tolist()
    for start, end in zip(starts, ends, strict=True):
        expected = [index for index, box in enumerate(padded) if segment_meets_box(start, end, box)]
        hits = world.sweep_all(pc.Rect(*start - pad, 2 * pad, 2 * pad), end - start)
        assert sorted(hit.body.id for hit in hits) == expected
        if not pad and (end != start).any():
            hits = world.raycast_all(start, end - start, np.hypot(*end - start))
            assert sorted(hit.body.id for hit in hits) == expected


def test_thousands_of_rays_each_find_their_own_box():
    corners, world = np.arange(5000)[:, None] * [3.0, 0.0], pc.World()
    world.add_many(pc.Rect(0, 0, 1, 1), corners)
    assert_array_equal(world.raycast_many(corners - 0.5, (1, 1)).ids, np.arange(5000))


def test_no_boxes_or_no_rays_give_nothing():
    world = pc.World()
    assert world.raycast_many([(0, 0)], [(1, 0)]).ids.tolist() == [-1]
    add_boxes(world, whole_scene("even", 50))
    assert world.raycast_many(np.empty((0, 2)), np.empty((0, 2))).ids.shape == (0,)
