"""The rows that run in the page. This module runs in Pyodide."""

import asyncio
import collections
import functools
import gc
import itertools
import tracemalloc
from collections.abc import Callable
from typing import Any

import js
import numpy as np
from pyodide.ffi import create_once_callable

import pycollide as pc
from benchmarks.characters import Room, walkers
from benchmarks.costs import cost
from benchmarks.engines import Disagreement, Ours, check_pairs, compare, same_frames
from benchmarks.js_peers import CHECK2D, MATTER, RAPIER, JsPhysics, create
from benchmarks.pairs import drag
from benchmarks.piles import race_piles
from benchmarks.run import OURS, TURN, Run, Samples
from benchmarks.scenes import DT, RAY_LENGTH, Scene, mixed_scene
from pycollide.browser import Canvas, Worker

LEAST_BYTES_A_BODY = 56
WORKER_START_SECONDS = 120
WORKER_LEAST_BODIES = 4000  # a lighter scene would never start the worker


async def measure(name: str, arguments: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    gc.collect()
    run = Run(**settings)
    return run.result(await MEASUREMENTS[name](run, **arguments))


async def contacts(run: Run, count: int, frames: int, races: int = 1, **options: Any) -> Samples:
    make_scene = functools.partial(mixed_scene, **options)
    return compare(run, make_scene, count, [RAPIER, MATTER, CHECK2D], frames, races)


async def growth(run: Run, counts: dict[str, int], frames: int, moving: int | None = None) -> Samples:
    """pycollide against itself, in scenes of different sizes."""
    engines = {}
    for name, count in counts.items():
        moved = moving and run.bodies(moving)
        scene = mixed_scene(run.bodies(count) + (moved or 0), moving=moved)
        ours = Ours(run, scene)
        # Rapier is the quickest judge of a large scene.
        judges = {} if run.profile else {RAPIER: RAPIER.build(scene, None)}
        engines[name] = ours.play, check_pairs(run, scene, ours, judges)
        for judge in judges.values():
            judge.close()
    return run.race({OURS: engines[OURS]} if run.profile else engines, frames)


async def worker(run: Run, count: int, frames: int) -> Samples:
    """`detect` alone, a frame at a time as in a game, since the worker answers between frames."""
    scene = mixed_scene(max(run.bodies(count), WORKER_LEAST_BODIES))
    helped, alone = Ours(run, scene), Ours(run, scene)
    link = Worker(helped.world)
    poses = scene.poses()
    deadline = js.performance.now() + 1000 * WORKER_START_SECONDS
    while helped.world.stats.worker_replies < 3:
        frame = next(poses)
        helped.play(frame)
        alone.play(frame)
        if not np.array_equal(helped.pairs(), alone.pairs()):
            raise Disagreement("the pairs differ with and without the worker")
        if link.status == "failed" or js.performance.now() > deadline:
            raise RuntimeError(f"the worker gave no replies for {scene.moving:,} bodies: {link.message}")
        await _next_frame()

    replies = helped.world.stats.worker_replies
    run.start_measuring()
    variants = {OURS: helped} if run.profile else {OURS: helped, "no worker": alone}
    samples: Samples = {name: [] for name in variants}
    for _ in range(run.frames(frames) // TURN):
        turn = list(itertools.islice(poses, TURN))
        for name, ours in variants.items():
            for frame in turn:
                await _next_frame()
                ours.write(frame[:, :2], frame[:, 2])
                samples[name].append(run.timed(ours.detect))
    replies = helped.world.stats.worker_replies - replies
    run.notes.append(f"{len(helped.pairs()):,} pairs, the same without the worker; {replies} replies used")
    link.close()
    return samples


async def rays(run: Run, count: int, frames: int) -> Samples:
    scene = mixed_scene(run.bodies(count))
    ours = Ours(run, scene)
    batches = scene.rays()
    first = next(batches)
    ours.cast(first)
    expected = np.minimum(ours.distances(), RAY_LENGTH)
    run.notes.append(f"{(expected < RAY_LENGTH).sum():,} of {len(first):,} rays hit")
    engines = {} if run.profile else {peer: peer.build(scene, None) for peer in (RAPIER, CHECK2D)}
    for peer, engine in engines.items():
        engine.cast(first)
        errors = abs(np.minimum(engine.distances(), RAY_LENGTH) - expected)
        different = int((errors > max(peer.rounding, 1e-6)).sum())
        # A ray that grazes a body is a hit or a miss by rounding, and then the distances are far apart.
        if different > len(first) // 200:
            raise Disagreement(f"{peer.name} gives other distances for {different} of {len(first)} rays")
        run.notes.append(f"{peer.name} " + (f"differs on {different}" if different else "agrees"))
    players = {OURS: ours.cast} | {peer.name: engine.cast for peer, engine in engines.items()}
    samples = run.race(same_frames(players, batches), frames, warm_up=frames)
    for engine in engines.values():
        engine.close()
    return samples


async def memory(run: Run, count: int) -> Samples:
    """What a world holds between frames, pair list and events included, with 100 shapes shared."""
    scene = mixed_scene(run.bodies(count))
    shapes = list(itertools.islice(itertools.cycle(mixed_scene(100).shapes()), scene.moving))
    frames = list(itertools.islice(scene.poses(), 8))
    tracemalloc.start()
    world = pc.World()
    bodies = world.add_many(shapes, scene.start[:, :2])
    for poses in frames:
        bodies.positions, bodies.angles = poses[:, :2], poses[:, 2]
        world.detect()
    gc.collect()
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    # The kernel allocates through Python, which is why it is traced. Poses and boxes alone take this much.
    if held < LEAST_BYTES_A_BODY * scene.moving:
        raise RuntimeError("tracemalloc does not see the kernel's memory")
    run.notes.append(f"peak within a frame {peak / scene.moving:,.0f} bytes a body")
    return {OURS: [held / scene.moving]}


async def churn(run: Run, frames: int) -> Samples:
    """What a world holds after many frames of adding and removing, against what it held early on."""
    shapes, rng = mixed_scene(20).shapes(), np.random.default_rng(0)
    frames, held = run.frames(frames), []
    tracemalloc.start()
    world = _bouncing_world(mixed_scene(20))
    living = collections.deque[pc.Body]()
    for frame in range(1, frames + 1):
        shape = shapes[frame % len(shapes)].transformed(angle=frame)
        living.append(world.add(shape, rng.uniform(10, 90, 2), velocity=rng.uniform(-99, 99, 2)))
        if len(living) > 10:
            world.remove(living.popleft())
        world.step(DT)
        if frame in (frames // 10, frames):
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0] / 1000)
    tracemalloc.stop()
    return {OURS: held[1:], "after a tenth": held[:1]}


async def step(run: Run, counts: dict[str, int], frames: int) -> Samples:
    worlds = {name: _bouncing_world(mixed_scene(run.bodies(count))) for name, count in counts.items()}
    steps = {name: functools.partial(run.timed, world.step) for name, world in worlds.items()}
    return run.race({name: (play, itertools.repeat(DT)) for name, play in steps.items()}, frames)


async def pile(run: Run, kind: str, count: int, falls: int) -> Samples:
    classes = {"Box2D SIMD": "Box2dPile"} | ({RAPIER.name: "RapierPile"} if kind == "heap" else {})
    peers = {name: functools.partial(JsPhysics, class_name) for name, class_name in classes.items()}
    return race_piles(run, kind, count, falls, dict(peers))


async def game(run: Run, frames: int, warm_up: int) -> Samples:
    room = Room()
    twin = create("RapierGame", room.scene, **room.description)

    def play_twin(tick: int) -> float:
        return float(js.peers.time(twin, "frame", room.pace(tick), room.jump, room.gravity))

    players = {OURS: functools.partial(run.timed, room.frame)} | (
        {} if run.profile else {RAPIER.name: play_twin}
    )
    samples = run.race({name: (play, itertools.count()) for name, play in players.items()}, frames, warm_up)
    for name, engine in zip(players, (room, twin), strict=False):
        if not (engine.hits and engine.grounded):
            raise Disagreement(f"in {name}, the character never stood or no body was hit")
        run.notes.append(f"{name}: {engine.hits:,} hits, {engine.grounded:,} frames on a floor")
    if not run.profile and not 1 / 1.5 < room.hits / twin.hits < 1.5:
        raise Disagreement(f"the rooms are not equally busy: {room.hits:,} hits against {twin.hits:,}")
    js.peers.close(twin)
    return samples


async def rollback(run: Run, count: int, frames: int) -> Samples:
    """Each frame is saved, stepped, restored and stepped again, so every body has moved each time."""
    world = _bouncing_world(mixed_scene(run.bodies(count)))
    saved = collections.deque[Any](maxlen=8)  # dropping an old snapshot is part of the cost
    rollbacks, steps = [], []
    warm_up = run.frames(frames) // 4
    for frame in range(warm_up + run.frames(frames)):
        if frame == warm_up:
            run.start_measuring()
        saving = run.timed(lambda: saved.append(world.snapshot()))
        steps.append(run.timed(world.step, DT))
        rollbacks.append(saving + run.timed(world.restore, saved[-1]))
        if len(world) < run.bodies(count):
            raise Disagreement("restore lost bodies")
        world.step(DT)
    return {OURS: rollbacks[warm_up:], "one step": steps[warm_up:]}


async def draw(run: Run, count: int, frames: int) -> Samples:
    scene = mixed_scene(run.bodies(count))
    ours, canvas = Ours(run, scene), Canvas()
    canvas.fit((0, 0, scene.side, scene.side))

    def paint() -> None:
        canvas.clear("white")
        canvas.draw_world(ours.world, "steelblue")

    times = []
    for frame, poses in enumerate(itertools.islice(scene.poses(), TURN + run.frames(frames))):
        if frame == TURN:
            run.start_measuring()
        await _next_frame()
        ours.write(poses[:, :2], poses[:, 2])
        ours.detect()
        times.append(run.timed(paint))
    js.document.querySelector("canvas").remove()
    return {OURS: times[TURN:]}


def _bouncing_world(scene: Scene) -> pc.World:
    world = pc.World()
    rates = scene.steps / DT
    poses = scene.start
    world.add_many(
        scene.shapes(),
        poses[:, :2],
        angles=poses[:, 2],
        velocities=rates[:, :2],
        spins=rates[:, 2],
        restitution=1,
    )
    world.add_walls((0, 0, scene.side, scene.side))
    return world


async def _next_frame() -> None:
    shown = asyncio.get_running_loop().create_future()
    js.requestAnimationFrame(create_once_callable(shown.set_result))
    await shown


MEASUREMENTS: dict[str, Callable[..., Any]] = {
    each.__name__: each
    for each in (
        *(contacts, growth, worker, rays, memory, churn, step, pile, rollback),
        *(draw, game, walkers, drag, cost),
    )
}
