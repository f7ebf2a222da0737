"""A real second Pyodide changes how long a frame takes, never its contacts."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import boot, run_python
from tests.support.servers import write_files

# Two worlds get the same changes. Only the first has a worker.
MAIN = """
import asyncio, js, time
import numpy as np
import pycollide as pc
from pycollide.browser import Worker

COUNT, SIDE = 5000, 1500
random = np.random.default_rng(7)
kinds = [pc.Circle(0, 0, 7), pc.Rect(-7, -5, 14, 10), pc.Polygon([(8, 0), (-5, 6), (-5, -6)])]
shapes = [kinds[index] for index in random.integers(0, 3, COUNT)]
places, speeds = random.uniform(0, SIDE, (COUNT, 2)), random.uniform(-50, 50, (COUNT, 2))
worlds = pc.World(), pc.World()
crowds = [world.add_many(shapes, places, velocities=speeds, kind="kinematic") for world in worlds]
dragged = [world.add(pc.Circle(0, 0, 60), (500, 500), kind="kinematic") for world in worlds]
extras = [[], []]
worker = Worker(worlds[0])
disturbed_in_flight = 0


def disturb():
    jumpers, targets = random.choice(COUNT, 10, replace=False), random.uniform(0, SIDE, (10, 2))
    spots, pull = random.uniform(0, SIDE, (6, 2)), random.uniform(-40, 40, 2)
    for world, crowd, body, added in zip(worlds, crowds, dragged, extras):
        body.position = body.position + pull
        crowd[jumpers].positions = targets
        if len(added) > 2:
            world.remove(added.pop(0))  # the next bodies take the freed rows
        added.append(world.add_many(pc.Circle(0, 0, 15), spots, kind="kinematic"))


def job_is_out():
    return worker.status == "running" and js.jobsOut > 0


async def play(until, seconds=90):
    global disturbed_in_flight
    deadline = time.monotonic() + seconds
    while True:
        was_out = job_is_out()
        disturbed_in_flight += was_out
        disturb()
        ours, theirs = (world.step(1 / 60) for world in worlds)
        assert len(ours) > COUNT / 4
        for field in ("ids", "normals", "depths", "times"):
            assert np.array_equal(getattr(ours, field), getattr(theirs, field)), field
        assert np.array_equal(ours.began.ids, theirs.began.ids)
        assert np.array_equal(ours.ended.ids, theirs.ended.ids)
        if until():
            return worker.status
        assert time.monotonic() < deadline, worker.message
        if was_out or not job_is_out():  # no reply can arrive without a pause, so each job meets a change
            await asyncio.sleep(0.02 if worker.status == "running" else 0.3)


async def get_replies(count):
    goal = worlds[0].stats.worker_replies + count
    return await play(lambda: worlds[0].stats.worker_replies >= goal)
"""

# Counts the messages that the latest worker has yet to answer. They all pass unchanged.
COUNT_JOBS = """
window.Worker = class extends Worker {
    constructor(...options) {
        super(...options);
        window.jobsOut = 0;
        window.latestWorker = this;
        this.addEventListener("message", () => latestWorker === this && jobsOut--);
    }
    postMessage(...message) {
        jobsOut++;
        super.postMessage(...message);
    }
}
"""


@pytest.fixture(scope="module")
def twins(new_module_page, serve, tmp_path_factory):
    page = new_module_page()
    page.add_init_script(COUNT_JOBS)
    return boot(page, serve(write_files(tmp_path_factory.mktemp("worker"), {"main.py": MAIN})))


@pytest.fixture
def running(twins):
    """The page, with a worker that has just answered."""
    run_python(twins, "if worker.status == 'failed': worker.close(); worker.world = worlds[0]")
    assert run_python(twins, "await get_replies(1)") == "running"
    return twins


def test_a_light_scene_starts_no_worker(twins):
    code = """
        light = pc.World()
        light.add_many(kinds[0], places[:50], velocities=speeds[:50])
        other = Worker(light)
        for _ in range(20):
            light.step(1 / 60)
            await asyncio.sleep(0)
        other.status
    """
    workers = len(twins.workers)
    assert run_python(twins, code) == "idle"
    assert len(twins.workers) == workers


def test_the_page_does_not_wait_for_the_worker_to_start(twins):
    run_python(twins, "worker.close(); worker.world = worlds[0]")
    assert run_python(twins, "await play(lambda: worker.status != 'idle')") == "starting"
    assert twins.evaluate("crossOriginIsolated") is False


def test_contacts_are_identical_under_drags_teleports_adds_and_removes(running):
    before = run_python(running, "disturbed_in_flight")
    assert run_python(running, "await get_replies(8)") == "running"
    assert run_python(running, "disturbed_in_flight") >= before + 7
    assert run_python(running, "worlds[1].stats.worker_replies") == 0


def test_it_can_move_to_another_world_while_a_job_is_out(running):
    code = """
        await play(job_is_out)
        worker.world = None
        off = worker.status
        worker.world = worlds[1]
        await play(lambda: worlds[1].stats.worker_replies > 1)
        worker.world = worlds[0]
        off, await get_replies(1)
    """
    assert run_python(running, code) == ["off", "running"]


def test_the_worker_loads_no_numpy(running):
    downloads = running.workers[-1].evaluate(
        "performance.getEntriesByType('resource').map(each => each.name)"
    )
    assert any("/packs/pyodide-" in name for name in downloads)
    assert [name for name in downloads if "numpy" in name] == []


def test_a_slow_worker_is_reported_and_used_again_when_it_recovers(running):
    running.workers[-1].evaluate(
        """() => addEventListener("message", () => {
            for (const end = Date.now() + 4000; Date.now() < end; );
        }, { once: true })"""
    )
    notice = "await play(lambda: worker.status == 'slow'); import js; js.document.body.innerText"
    assert "slow to answer" in run_python(running, notice)
    assert run_python(running, "await get_replies(1)") == "running"
    expect(running.locator("#pycollide-notice")).to_have_count(0)


def test_a_worker_that_throws_is_reported_and_the_page_carries_on(running):
    code = """
        js.eval("latestWorker.postMessage({ job: new Uint8Array(9) })")
        await play(lambda: worker.status == "failed")
        frames = iter(range(8))
        await play(lambda: next(frames) == 7)
    """
    assert run_python(running, code) == "failed"
    expect(running.get_by_role("status")).to_contain_text("The worker failed (struct.error: ")
    expect(running.get_by_role("status")).to_contain_text("the page is finding pairs alone")


def test_a_worker_that_dies_in_silence_is_reported_and_the_page_carries_on(running):
    running.workers[-1].evaluate("setTimeout(close)")
    assert run_python(running, "await play(lambda: worker.status == 'failed')") == "failed"
    expect(running.get_by_role("status")).to_contain_text("it stopped answering")


def test_a_worker_that_cannot_start_is_reported_and_the_page_carries_on(twins):
    twins.context.route(
        "**/python.js",
        lambda route: route.fulfill(body="export {}", content_type="text/javascript"),
        times=1,
    )
    run_python(twins, "worker.close(); worker.world = worlds[0]")
    assert run_python(twins, "await play(lambda: worker.status == 'failed')") == "failed"
    expect(twins.get_by_role("status")).to_contain_text("loadPyodide")
