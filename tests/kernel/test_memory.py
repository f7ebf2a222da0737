"""Running out of memory, the limit on pairs, and what is freed."""

import gc
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import pytest

import pycollide as pc
from pycollide.broad import find_pairs
from tests.broad.scenes import METHODS, scene

BALL = pc.Circle(0, 0, 5)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce RLIMIT_AS")


def crowd():
    """Some 20,000 pairs, of which none touched at the previous frame."""
    world = pc.World(gravity=(0, 100))
    world.add_walls((-10, -10, 400, 400))
    balls = world.add_many(BALL, np.indices((50, 50)).reshape(2, -1).T * 20.0, friction=0.5)
    world.step(1 / 60)
    balls.positions = np.indices((50, 50)).reshape(2, -1).T * 4.0
    return world


PLACES = np.arange(100_000.0).reshape(-1, 2) * 20
HUNGRY_CALLS = {
    "add_many": lambda world: world.add_many(BALL, PLACES),
    "detect": lambda world: world.detect(),
    "step": lambda world: world.step(1 / 60),
    "pairs_within": lambda world: world.pairs_within(20),
    "raycast_many": lambda world: world.raycast_many(PLACES, (0, 1), 1),
}


def with_spare_memory(spare, call, *arguments):
    """Whether the call gets by with so many bytes more than the process has now."""
    import resource

    before = resource.getrlimit(resource.RLIMIT_AS)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + spare, before[1]))
    try:
        call(*arguments)
    except MemoryError:
        return False
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
    return True


def starve(name):
    """Tries a call with ever more memory, so that it fails at one allocation after another."""
    call, world, twin, spare = HUNGRY_CALLS[name], crowd(), crowd(), 0
    before = world.to_json()
    while not with_spare_memory(spare, call, world):
        assert world.to_json() == before, f"it changed the world with {spare} bytes to spare"
        spare += max(2**18, spare // 3)
    assert spare, "it never ran out"
    call(twin)
    assert np.array_equal(world.step(1 / 60).ids, twin.step(1 / 60).ids)
    assert np.array_equal(world.select().positions, twin.select().positions)


def search_in_little_memory():
    # The grid, the sweep and brute force each go through millions of candidates here.
    boxes = scene("fence and tower", 10_000)
    for method in METHODS:
        assert with_spare_memory(8_000_000, find_pairs, boxes, method), method


def run_apart(call):
    program = f"import {__name__} as tests; tests.{call}"
    # With a fixed threshold, malloc gives large blocks back at once and so has none in hand.
    command = ["env", "MALLOC_MMAP_THRESHOLD_=32768", sys.executable, "-c", program]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr


@on_linux
@pytest.mark.parametrize("name", HUNGRY_CALLS)
def test_running_out_of_memory_raises_and_changes_nothing(name):
    run_apart(f"starve({name!r})")


@on_linux
def test_a_search_never_holds_all_its_candidates():
    run_apart("search_in_little_memory()")


def test_the_limit_on_pairs_lies_between_3162_and_3163_boxes_on_one_spot():
    assert len(find_pairs(scene("one spot", 3162))) == 3162 * 3161 // 2
    with pytest.raises(ValueError, match="more than 5,000,000 pairs"):
        find_pairs(scene("one spot", 3163))


@pytest.mark.parametrize(
    ("options", "others"),
    [
        ({}, {}),
        ({"group": "a", "collides_with": "b"}, {"group": "b", "collides_with": "a"}),
        ({"group": "a", "collides_with": "default"}, {"kind": "static"}),
    ],
)
def test_a_world_past_the_limit_on_pairs_raises_and_changes_nothing(options, others):
    world = pc.World(gravity=(0, 100))
    first = world.add_many(BALL, np.zeros((2300, 2)), **options)
    second = world.add_many(BALL, np.zeros((2300, 2)), **others)
    before = world.to_json()
    for call in (world.detect, lambda: world.step(1), lambda: world.pairs_within(0)):
        with pytest.raises(ValueError, match="more than 5,000,000 pairs"):
            call()
    assert world.to_json() == before
    world.remove([first[1:], second[1:]])
    assert world.step(1 / 60).ids.tolist() == [[0, 2300]]


class Entity:
    """A game's object, which knows its body and its world."""


def test_a_world_whose_data_refer_back_to_it_is_collected():
    world, entity = pc.World(), Entity()
    entity.world, entity.body = world, world.add(BALL, data=entity)
    entity.gone = world.add(BALL, data=entity)
    entity.contacts, entity.saved, entity.batch = world.step(1 / 60), world.snapshot(), world.select()
    entity.move, entity.hit = world.move_and_slide(entity.body, (1, 0)), world.raycast((0, 0), (1, 0))
    world.remove(entity.gone)
    references = weakref.ref(world), weakref.ref(entity)
    del world, entity
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_a_removed_body_lets_go_of_its_data():
    world, entity = pc.World(), Entity()
    world.add(BALL)
    body, reference = world.add(BALL, data=entity), weakref.ref(entity)
    world.step(1 / 60)
    world.remove(body)
    del body, entity
    for _ in range(3):  # one frame reports that its contact ended
        world.step(1 / 60)
    gc.collect()
    assert reference() is None


def test_unused_group_names_are_freed():
    world = pc.World()
    world.add(BALL)

    def blocks_after(numbers):
        for number in numbers:
            body = world.add(BALL, group=f"shot {number}", collides_with=["default", f"foe {number}"])
            assert len(world.detect().between(f"shot {number}")) == 1
            world.remove(body)
        gc.collect()
        return sys.getallocatedblocks()

    settled = blocks_after(range(5000))
    assert blocks_after(range(5000, 10_000)) < settled + 500
