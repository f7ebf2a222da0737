"""The JavaScript engines of peers/, as the page's Python calls them."""

import functools
import json
from typing import Any

import js
import numpy as np
from pyodide.ffi import to_js

from benchmarks.engines import Peer
from benchmarks.pile_scenes import Pile
from benchmarks.piles import FRICTION, GRAVITY
from benchmarks.scenes import DT, RAY_LENGTH, Array, Scene


def create(class_name: str, scene: Scene, **more: Any) -> Any:
    bodies = zip(scene.start.tolist(), scene.radii.tolist(), scene.outlines, strict=True)
    return js.peers.create(class_name, json.dumps({"bodies": list(bodies), **more}))


class JsPhysics:
    def __init__(self, class_name: str, pile: Pile) -> None:
        self._engine = create(
            class_name,
            pile.scene,
            walls=pile.walls,
            pins=pile.pins,
            hub=pile.hub,
            spin=pile.spin,
            gravity=GRAVITY,
            friction=FRICTION,
            dt=DT,
        )

    def step(self) -> float:
        return float(js.peers.time(self._engine, "step"))

    def poses(self) -> Array:
        return np.frombuffer(js.Float64Array.new(self._engine.poses()).to_bytes()).reshape(-1, 3)

    def close(self) -> None:
        js.peers.close(self._engine)


class JsEngine:
    """One of the classes in peers/. It times itself, so crossing from Python costs it nothing."""

    def __init__(self, class_name: str, scene: Scene, setting: Any) -> None:
        self._engine = create(class_name, scene, moving=scene.moving, setting=setting)

    def play(self, poses: Array) -> float:
        return float(js.peers.time(self._engine, "play", to_js(poses.ravel())))

    def pairs(self) -> Array:
        return np.frombuffer(js.Int32Array.new(self._engine.pairs()).to_bytes(), np.int32).reshape(-1, 2)

    def cast(self, rays: Array) -> float:
        return float(js.peers.time(self._engine, "cast", to_js(rays.ravel()), RAY_LENGTH))

    def distances(self) -> Array:
        return np.frombuffer(self._engine.distances.to_bytes())

    def close(self) -> None:
        js.peers.close(self._engine)


CHECK2D = Peer("check2d", functools.partial(JsEngine, "Check2d"), {f"padding {p}": p for p in (0, 2, 5, 12)})
# Matter rounds corners to three decimals, and a circle is a polygon of at least ten sides.
MATTER = Peer("Matter.js", functools.partial(JsEngine, "Matter"), rounding=0.01, circle_error=0.05)
# Rapier computes in 32 bits.
RAPIER = Peer(
    "Rapier SIMD",
    functools.partial(JsEngine, "Rapier"),
    {
        "setNextKinematicTranslation": "move",
        "setTranslation": "place",
        "setTranslation, not waking": "place asleep",
    },
    trial_bodies=10_000,
    rounding=0.05,
)
