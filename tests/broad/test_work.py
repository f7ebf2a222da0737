"""Work grows with boxes plus pairs. Work is counted in lines of the uncompiled kernel, not timed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import pycollide as pc
from pycollide.broad import find_pairs
from tests.broad.scenes import add_boxes, scene, whole_scene


def lines_for_each(search, boxes):
    """The lines of Python that a search runs, for each box and pair."""
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count

    sys.settrace(count)
    pairs = search()
    sys.settrace(None)
    return lines / (len(boxes) + len(pairs))


def work_of(method, name, count):
    if method != "two sets":
        boxes = scene(name, count)
        return lines_for_each(lambda: find_pairs(boxes, method), boxes)
    boxes, world = whole_scene(name, count), pc.World()
    add_boxes(world, boxes[::2], group="a", collides_with="b")
    add_boxes(world, boxes[1::2], group="b", collides_with="a")
    return lines_for_each(world.detect, boxes)


def growth(method, names):
    """How many times the work for each box and pair grows, with eight times the boxes, in each scene."""
    done = subprocess.run(
        [sys.executable, "-m", __name__, method, *names],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYCOLLIDE_KERNEL": "source"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return dict(zip(names, map(float, done.stdout.split()), strict=True))


UNEVEN = ["even", "huge among tiny", "far clusters", "column", "cross", "outlier", "fence and tower"]


@pytest.mark.parametrize("method", ["auto", "grid", "quadtree", "bvh", "two sets"])
def test_work_grows_with_boxes_plus_pairs(method):
    # No uniform grid suits the fence and the tower at once; "auto" takes the BVH there.
    names = [name for name in UNEVEN if (method, name) != ("grid", "fence and tower")]
    # Eight times the boxes make a tree a level or two deeper.
    assert {name: times for name, times in growth(method, names).items() if times > 2} == {}


def test_the_count_of_work_shows_up_brute_force():
    assert growth("brute", ["even"])["even"] > 4


if __name__ == "__main__":
    for name in sys.argv[2:]:
        # Enough that "auto" makes the same choice at both sizes.
        few = 500 if (sys.argv[1], name) == ("auto", "fence and tower") else 150
        print(work_of(sys.argv[1], name, 8 * few) / work_of(sys.argv[1], name, few))
