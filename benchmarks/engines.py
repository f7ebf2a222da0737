"""pycollide and its peers behind one interface, and the check that they find the same pairs."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

import pycollide as pc
from benchmarks.run import OURS, Run, Samples, mean
from benchmarks.scenes import RAY_LENGTH, Array, Scene

# The first frame builds the pair list and the others reuse it, so both ways are checked.
CHECKED_FRAMES = 3

# A JavaScript engine is optimised by how often its code has run, so a small scene needs thousands of frames.
WARM_UP_BODY_FRAMES = 500_000
TRIAL_BODY_FRAMES = 50_000
LEAST_TRIAL_FRAMES = 20


class Disagreement(Exception):
    """Two engines give different answers, so their times cannot be compared."""


class Engine(Protocol):
    def play(self, poses: Array) -> float:
        """Write the poses and find the contacts. Returns the milliseconds taken."""

    def pairs(self) -> Array:
        """The last frame's touching pairs as (m, 2) body numbers, in any order."""

    def close(self) -> None: ...


@dataclass(frozen=True, eq=False)
class Peer:
    name: str
    build: Callable[[Scene, Any], Any]  # takes a value of `settings`, or None
    settings: dict[str, Any] = field(default_factory=dict)  # by name; a trial picks the fastest
    trial_bodies: int = 1000  # the largest scene to try the settings on
    rounding: float = 1e-9  # how far from touching a pair may be for the peer to judge it otherwise
    circle_error: float = 0.0  # the same, as a share of the radius of each circle in the pair


class Ours:
    def __init__(self, run: Run, scene: Scene) -> None:
        self._run = run
        self._answer: tuple[Array, ...] = ()
        self.shapes = scene.shapes()
        self.world = pc.World()
        split, poses = scene.moving, scene.start
        self.bodies = self.world.add_many(self.shapes[:split], poses[:split, :2], angles=poses[:split, 2])
        if split < len(poses):
            self.world.add_many(
                self.shapes[split:], poses[split:, :2], angles=poses[split:, 2], kind="static"
            )

    def play(self, poses: Array) -> float:
        return self._run.timed(self._frame, poses[:, :2].copy(), poses[:, 2].copy())

    def write(self, positions: Array, angles: Array) -> None:
        self.bodies.positions = positions
        self.bodies.angles = angles

    def detect(self) -> None:
        contacts = self.world.detect()
        self._answer = contacts.ids, contacts.normals, contacts.depths

    def pairs(self) -> Array:
        return self._answer[0]

    def cast(self, rays: Array) -> float:
        return self._run.timed(self._cast, rays[:, :2].copy(), rays[:, 2:].copy())

    def distances(self) -> Array:
        return self._answer[0]

    def _frame(self, positions: Array, angles: Array) -> None:
        self.write(positions, angles)
        self.detect()

    def _cast(self, origins: Array, directions: Array) -> None:
        hits = self.world.raycast_many(origins, directions, RAY_LENGTH)
        self._answer = hits.distances, hits.ids, hits.normals


def compare(
    run: Run, make_scene: Callable[[int], Scene], count: int, peers: list[Peer], frames: int, races: int
) -> Samples:
    """Check the peers' pairs against ours, then time everyone on the same frames."""
    scene = make_scene(run.bodies(count))
    ours = Ours(run, scene)
    engines = {}
    for peer in [] if run.profile else peers:
        engines[peer] = peer.build(scene, _best_setting(run, peer, make_scene, scene.moving))
    poses = check_pairs(run, scene, ours, engines)
    players = {OURS: ours.play} | {peer.name: engine.play for peer, engine in engines.items()}
    samples = run.race(same_frames(players, poses), frames, WARM_UP_BODY_FRAMES // count, races)
    _agreement(scene, ours, engines, next(poses))  # a peer that has let bodies sleep must still find them
    for engine in engines.values():
        engine.close()
    return samples


def same_frames(
    players: dict[str, Callable[[Array], float]], frames: Iterator[Array]
) -> dict[str, tuple[Callable[[Array], float], Iterator[Array]]]:
    copies = itertools.tee(frames, len(players))
    return {name: (play, copy) for (name, play), copy in zip(players.items(), copies, strict=True)}


def check_pairs(run: Run, scene: Scene, ours: Ours, engines: dict[Peer, Engine]) -> Iterator[Array]:
    """Play the first frames everywhere and raise unless the pairs agree. Returns the frames that follow."""
    frames = scene.poses()
    for poses in itertools.islice(frames, CHECKED_FRAMES):
        note = _agreement(scene, ours, engines, poses)
    run.notes.append(note)
    return frames


def _agreement(scene: Scene, ours: Ours, engines: dict[Peer, Engine], poses: Array) -> str:
    """Play one frame everywhere, and say how well the pairs agree. Raises if they do not."""
    ours.play(poses)
    expected = _pair_set(ours.pairs())
    if not expected:
        raise Disagreement("the scene has no touching pairs to compare")
    all_poses = np.vstack([poses, scene.start[scene.moving :]])
    verdicts = [f"{len(expected):,} pairs"]
    for peer, engine in engines.items():
        engine.play(poses)
        different = expected ^ _pair_set(engine.pairs())
        for pair in different:
            _require_near_tie(peer, pair, pair in expected, ours.shapes, all_poses)
        verdicts.append(
            f"{peer.name} " + (f"differs on {len(different):,} near ties" if different else "agrees")
        )
    return "; ".join(verdicts)


def _pair_set(pairs: Array) -> set[tuple[int, int]]:
    return set(map(tuple, np.sort(pairs, axis=1).tolist()))


def _require_near_tie(
    peer: Peer, pair: tuple[int, int], ours: bool, shapes: list[pc.Shape], poses: Array
) -> None:
    """Judged by the one-pair functions, which use no broad phase."""
    a, b = (shapes[body].transformed(position=poses[body, :2], angle=poses[body, 2]) for body in pair)
    contact = pc.collide(a, b)
    radii = sum(shape.radius for shape in (a, b) if isinstance(shape, pc.Circle))
    margin = contact.depth if contact else pc.distance(a, b).distance
    if ours != bool(contact) and margin > 1e-9:
        raise Disagreement(f"pycollide's world and its one-pair test differ on bodies {pair}")
    if margin > peer.rounding + (peer.circle_error * radii if contact else 0):
        state = "overlap" if contact else "are apart"
        raise Disagreement(f"{peer.name} differs on bodies {pair}, which {state} by {margin:.3g}")


def _best_setting(run: Run, peer: Peer, make_scene: Callable[[int], Scene], count: int) -> Any:
    if not peer.settings:
        return None
    trial = make_scene(min(count, peer.trial_bodies))
    engines = {name: peer.build(trial, setting) for name, setting in peer.settings.items()}
    players = same_frames({name: engine.play for name, engine in engines.items()}, trial.poses())
    frames = max(TRIAL_BODY_FRAMES // trial.moving, LEAST_TRIAL_FRAMES)
    samples = run.race(players, frames, warm_up=frames)
    for engine in engines.values():
        engine.close()
    best = min(samples, key=lambda name: mean(samples[name]))
    run.notes.append(f"{peer.name} with {best}")
    return peer.settings[best]
