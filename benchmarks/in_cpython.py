"""The rows that run on the desktop."""

import functools
import itertools
import math
import time
from collections.abc import Callable
from typing import Any

import collision
import numpy as np
import pymunk
import pymunk.batch

import pycollide as pc
from benchmarks.engines import Disagreement, Peer, compare
from benchmarks.pile_scenes import Pile
from benchmarks.piles import FRICTION, GRAVITY, race_piles
from benchmarks.run import OURS, Run, Samples
from benchmarks.scenes import DT, Array, Scene, mixed_scene, regular_outline

HEXAGON_PAIRS = 100
DRIFT = 1e-10  # how far a body that keeps its velocity may stray from the scene's pose


class Pymunk:
    """Kinematic sensors, so that a step solves nothing."""

    def __init__(self, scene: Scene, setting: tuple[bool, bool]) -> None:
        hashed, self._by_velocity = setting
        self._poses, self._steps = scene.start.copy(), np.zeros_like(scene.start)
        self._space = pymunk.Space()
        self._space.iterations = 1
        if hashed:
            self._space.use_spatial_hash(2 * float(scene.radii.mean()), 10 * len(scene.radii))
        self._numbers: dict[int, int] = {}
        for (x, y, angle), radius, outline in zip(
            scene.start.tolist(), scene.radii.tolist(), scene.outlines, strict=True
        ):
            body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
            body.position, body.angle = (x, y), angle
            shape = _shape_for(body, radius, outline)
            shape.sensor = True
            self._space.add(body, shape)
            self._numbers[body.id] = len(self._numbers)
        self._bodies = list(self._space.bodies)
        self._space.collision_persistence = 1
        self._buffer = pymunk.batch.Buffer()

    def play(self, poses: Array) -> float:
        return self._move(poses) if self._by_velocity else self._place(poses)

    def _move(self, poses: Array) -> float:
        """The step takes the bodies to the poses. Only the velocities that change are written."""
        steps = poses - self._poses
        changed = np.flatnonzero((abs(steps - self._steps) > DRIFT).any(axis=1))
        self._steps[changed] = steps[changed]
        self._poses += self._steps
        writes = [(self._bodies[number], *(steps[number] / DT).tolist()) for number in changed]
        start = time.perf_counter()
        for body, x, y, spin in writes:
            body.velocity, body.angular_velocity = (x, y), spin
        self._space.step(DT)
        return (time.perf_counter() - start) * 1000

    def _place(self, poses: Array) -> float:
        records = poses[:, [2, 0, 1]].ravel()
        start = time.perf_counter()
        self._buffer.set_float_buf(records)
        fields = pymunk.batch.BodyFields.ANGLE | pymunk.batch.BodyFields.POSITION
        pymunk.batch.set_space_bodies(self._space, fields, self._buffer)
        self._space.step(DT)
        return (time.perf_counter() - start) * 1000

    def pairs(self) -> Array:
        found = pymunk.batch.Buffer()
        fields = pymunk.batch.ArbiterFields.BODY_A_ID | pymunk.batch.ArbiterFields.BODY_B_ID
        pymunk.batch.get_space_arbiters(self._space, fields, found)
        ids = np.frombuffer(found.int_buf(), np.uintp).tolist()
        return np.array([self._numbers[body] for body in ids], int).reshape(-1, 2)

    def close(self) -> None:
        del self._space


class PymunkPhysics:
    def __init__(self, pile: Pile) -> None:
        self._space, scene = pymunk.Space(), pile.scene
        self._space.gravity = 0, GRAVITY
        self._bodies = [pymunk.Body() for _ in scene.radii]
        for body, (x, y, angle), radius, outline in zip(
            self._bodies, scene.start.tolist(), scene.radii.tolist(), scene.outlines, strict=True
        ):
            body.position, body.angle = (x, y), angle
            shape = _shape_for(body, radius, outline)
            shape.density, shape.filter = 1, pymunk.ShapeFilter(group=0 if pile.walls else 1)
            self._space.add(body, shape)
        for x, y, width, height in pile.walls:
            bounds = pymunk.BB(x, y, x + width, y + height)
            self._space.add(pymunk.Poly.create_box_bb(self._space.static_body, bounds))
        for each in self._space.shapes:
            each.friction = math.sqrt(FRICTION)  # a pair's is the product
        for a, b, point, limit in pile.pins:
            ends = self._bodies[a], self._space.static_body if b is None else self._bodies[b]
            joints: list[pymunk.Constraint] = [pymunk.PivotJoint(*ends, point)]
            joints += [] if limit is None else [pymunk.RotaryLimitJoint(*ends, -limit, limit)]
            for joint in joints:
                joint.collide_bodies = False
                self._space.add(joint)

    def step(self) -> float:
        start = time.perf_counter()
        self._space.step(DT)
        return (time.perf_counter() - start) * 1000

    def poses(self) -> Array:
        return np.array([(*body.position, body.angle) for body in self._bodies])

    def close(self) -> None:
        del self._space


def _shape_for(body: pymunk.Body, radius: float, outline: list[list[float]] | None) -> pymunk.Shape:
    return pymunk.Poly(body, [(x, y) for x, y in outline]) if outline else pymunk.Circle(body, radius)


def measure(name: str, arguments: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    run = Run(**settings)
    return run.result(MEASUREMENTS[name](run, **arguments))


def contacts(run: Run, count: int, frames: int, races: int) -> Samples:
    settings = {
        f"{index} and {way}": (hashed, by_velocity)
        for index, hashed in (("its tree", False), ("a spatial hash", True))
        for way, by_velocity in (("poses", False), ("velocities", True))
    }
    peer = Peer("pymunk", Pymunk, settings, trial_bodies=count)
    return compare(run, mixed_scene, count, [peer], frames, races)


def pile(run: Run, kind: str, count: int, falls: int) -> Samples:
    return race_piles(run, kind, count, falls, {"pymunk": PymunkPhysics})


def handles(run: Run, work: str, frames: int) -> Samples:
    """Microseconds for one body or one contact, in rows of overlapping discs."""
    places = [(15.0 * (number % 20), 30.0 * (number // 20)) for number in range(400)]
    world, space = pc.World(), pymunk.Space()
    ours = list(world.add_many(pc.Circle(0, 0, 10), places))
    theirs = [pymunk.Body(1, 1) for _ in places]
    for body, place in zip(theirs, places, strict=True):
        body.position = place
        space.add(body, pymunk.Circle(body, 10))
    contacts = world.detect()
    space.step(DT)

    def read(bodies: list[Any]) -> list[Any]:
        return [body.position for body in bodies]

    def write(bodies: list[Any]) -> list[Any]:
        for body in bodies:
            body.position = 3.5, 4.5
        return bodies

    def loop_over_ours() -> list[Any]:
        return [(contact.a, contact.b, contact.normal) for contact in contacts]

    def loop_over_theirs() -> list[Any]:
        met: list[Any] = []
        for body in theirs[::2]:  # each contact has one of these
            body.each_arbiter(lambda arbiter: met.append((*arbiter.bodies, arbiter.normal)))
        return met

    pair: tuple[Callable[[], list[Any]], ...] = (loop_over_ours, loop_over_theirs)
    if work != "loop":
        pair = tuple(functools.partial(read if work == "read" else write, each) for each in (ours, theirs))
    count = len(pair[0]())
    if not count == len(pair[1]()) > 0:
        raise Disagreement("the two libraries do not go through as many things")

    def per_item(each: Callable[[], object]) -> float:
        return run.timed(each) * 1000 / count

    works = dict(zip([OURS] if run.profile else [OURS, "pymunk"], pair, strict=False))
    return run.race({name: (per_item, itertools.repeat(each)) for name, each in works.items()}, frames)


def hexagons(run: Run, frames: int) -> Samples:
    """Microseconds for one overlapping pair. A sample is the mean over pairs in different poses."""
    rng = np.random.default_rng(0)
    outline = regular_outline(6, 10)
    our_pairs, their_pairs = [], []
    for turn_a, turn_b, bearing, gap in (rng.random((HEXAGON_PAIRS, 4)) * (7, 7, 7, 12)).tolist():
        place = 100 + (5 + gap) * math.cos(bearing), 100 + (5 + gap) * math.sin(bearing)
        poses = ((100, 100), turn_a), (place, turn_b)
        our_pairs.append([pc.Polygon(outline).transformed(position=at, angle=turn) for at, turn in poses])
        corners = [collision.Vector(*corner) for corner in outline]
        their_pairs.append([collision.Poly(collision.Vector(*at), corners, turn) for at, turn in poses])

    def ours() -> list[tuple[float, Any]]:
        return [(hit.depth, hit.normal) for a, b in our_pairs if (hit := pc.collide(a, b))]

    def theirs() -> list[tuple[float, Any]]:
        answers = []
        for a, b in their_pairs:
            response = collision.Response()
            if collision.collide(a, b, response):
                answers.append((response.overlap, response.overlap_n))
        return answers

    # Depths cannot be required to agree: on some axes `collision` takes any overlap to be 0.
    if not len(ours()) == len(theirs()) == HEXAGON_PAIRS:
        raise Disagreement("the two libraries do not both find every pair overlapping")
    run.notes.append(f"both find {HEXAGON_PAIRS} overlaps")

    def per_pair(work: Callable[[], object]) -> float:
        return run.timed(work) * 1000 / HEXAGON_PAIRS

    works = {OURS: ours} if run.profile else {OURS: ours, "collision": theirs}
    return run.race({name: (per_pair, itertools.repeat(work)) for name, work in works.items()}, frames)


MEASUREMENTS: dict[str, Callable[..., Samples]] = {
    each.__name__: each for each in (contacts, pile, handles, hexagons)
}
