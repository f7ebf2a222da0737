"""The rows of the table: what each measures, and its target."""

from dataclasses import dataclass
from typing import Any, Literal

from benchmarks.run import OURS


@dataclass(frozen=True)
class Target:
    """pycollide's figure, divided by the best of the others, is at most `limit`."""

    limit: float
    against: str | None = None  # in place of the best; with no others the limit is absolute
    statistic: Literal["mean", "p95"] = "mean"


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    place: Literal["browser", "cpython", "start"]
    measurement: str
    arguments: dict[str, Any]
    target: Target | None = None
    unit: str = "ms"


def _page(name: str, title: str, measurement: str, target: Target, **arguments: Any) -> Row:
    return Row(name, title, "browser", measurement, arguments, target)


def _contacts(name: str, title: str, limit: float, **arguments: Any) -> Row:
    return _page(name, title, "contacts", Target(limit), **arguments)


def _cost(name: str, title: str, scene: str, limit: float, variants: dict[str, Any], calls: int = 20) -> Row:
    arguments = {"scene": scene, "variants": variants, "frames": 40, "calls": calls}
    return Row(name, title, "browser", "cost", arguments, Target(limit), "µs")


def _pile(name: str, title: str, kind: str, count: int, speed: float) -> Row:
    return _page(name, title, "pile", Target(1 / speed, "Box2D SIMD"), kind=kind, count=count, falls=3)


def _cpython_pile(name: str, title: str, kind: str, count: int) -> Row:
    return Row(name, title, "cpython", "pile", {"kind": kind, "count": count, "falls": 3}, Target(1))


def _handles(name: str, title: str) -> Row:
    return Row(name, title, "cpython", "handles", {"work": name, "frames": 200}, Target(1), "µs")


_QUARTER_FRAME_MS = 1000 / 60 / 4

_ALL = [
    _contacts("mixed-100", "Mixed scene, 100 bodies", 1, count=100, frames=2000),
    _contacts("mixed-1k", "Mixed scene, 1,000 bodies", 1 / 3, count=1000, frames=300),
    _contacts("mixed-10k", "Mixed scene, 10,000 bodies", 1 / 4, count=10_000, frames=80),
    _contacts("mixed-50k", "Mixed scene, 50,000 bodies", 1 / 5, count=50_000, frames=30),
    _contacts("unpredictable", "10,000 moving unpredictably", 1, count=10_000, frames=40, jitter=5),
    _contacts("sizes", "10,000 with sizes from 1 to 500", 1, count=10_000, frames=40, wide=True),
    _page(
        "rays", "1,000 rays in 10,000 bodies", "rays", Target(1 / 1.5, "Rapier SIMD"), count=10_000, frames=50
    ),
    _page(
        "worker",
        "50,000 with the worker: detect",
        "worker",
        Target(0.8, statistic="p95"),
        count=50_000,
        frames=200,
    ),
    _page(
        "static",
        "200 moving among 50,000 static",
        "growth",
        Target(2),
        counts={OURS: 50_000, "among 5,000": 5000},
        moving=200,
        frames=300,
    ),
    _page(
        "growth",
        "Mixed scene, 100,000 bodies",
        "growth",
        Target(13),
        counts={OURS: 100_000, "10,000 bodies": 10_000},
        frames=40,
    ),
    Row(
        "memory", "Memory a body, at 100,000", "browser", "memory", {"count": 100_000}, Target(1000), "bytes"
    ),
    Row(
        "churn",
        "Memory after 100,000 frames of churn",
        "browser",
        "churn",
        {"frames": 100_000},
        Target(1.1),
        "kB",
    ),
    _page(
        "step",
        "Mixed scene, 10,000: step",
        "step",
        Target(13),
        counts={OURS: 10_000, "1,000 bodies": 1000},
        frames=60,
    ),
    _pile("pile", "A pile of 1,000 turning bodies", "heap", 1000, 0.6),
    _pile("pyramid", "A pyramid of 40 rows", "pyramid", 820, 0.6),
    _pile("drum", "A turning drum of 1,000", "drum", 1000, 0.6),
    _pile("net", "A net of 30 x 30 pinned discs", "net", 900, 0.5),
    _pile("ragdolls", "50 ragdolls", "ragdolls", 500, 0.5),
    _cost(
        "asleep", "A step of 1,000 boxes at rest", "resting_boxes", 0.1, {OURS: "asleep", "awake": "awake"}, 2
    ),
    _cost(
        "half-asleep",
        "The same, with one ball in flight",
        "resting_boxes",
        0.5,
        {OURS: "with a ball", "awake": "awake"},
        2,
    ),
    _page("rollback", "snapshot and restore, 1,000 bodies", "rollback", Target(1), count=1000, frames=200),
    _page("draw", "Drawing 10,000: script time", "draw", Target(0.5), count=10_000, frames=40),
    _page("game", "Game frame: a character, 50 bodies, tiles", "game", Target(1), frames=2400, warm_up=4800),
    _page("walkers", "200 move_and_slide calls", "walkers", Target(_QUARTER_FRAME_MS), count=200, frames=300),
    _page("stars", "collide on two 30-point stars", "drag", Target(1 / 15), kind="star", frames=200),
    _page(
        "sprites", "collide on two turned 100 x 100 masks", "drag", Target(1 / 15), kind="sprite", frames=100
    ),
    _cost("terrain", "A ball on 10,000 points", "ball_on_outline", 1.5, {OURS: 10_000, "100 points": 100}),
    _cost("tiles", "A ball on 1,000 x 1,000 tiles", "ball_on_tiles", 1.5, {OURS: 1000, "20 x 20": 20}),
    _cost("carve", "A crater in a 4,000 x 4,000 mask", "crater", 2, {OURS: 4000, "400 x 400": 400}, 5),
    _cost(
        "long-ray",
        "A ray across 3,000 x 3,000 open tiles",
        "diagonal_ray",
        30,
        {OURS: 3000, "300 x 300": 300},
    ),
    _cost("long-move", "A blocked move of 3,000 units", "blocked_move", 20, {OURS: 3000, "300 units": 300}),
    _cost("blast", "A sensor of radius 64 on tiles", "blast", 16, {OURS: 64, "radius 16": 16}, 5),
    _cost(
        "ellipses",
        "A step of a pile of 50 ellipses",
        "pile",
        4,
        {OURS: "ellipses", "50 circles": "circles"},
        2,
    ),
    _cost(
        "removal",
        "Removing a body, among 20,000 ignored pairs",
        "removal",
        2,
        {OURS: 20_000, "2,000 pairs": 2000},
    ),
    _cost("groups", "A frame after 4,000 group names", "group_names", 3, {OURS: 4000, "400 names": 400}, 4),
    Row(
        "start", "Page start to first frame", "start", "time", {"page": "playground", "loads": 5}, Target(0.5)
    ),
    Row(
        "start-slow",
        "The starter's first frame at 10 Mbit/s",
        "start",
        "time",
        {"page": "starter", "loads": 3, "megabits": 10},
    ),
    Row(
        "start-bytes",
        "Bytes before the starter's first frame",
        "start",
        "bytes",
        {"page": "starter"},
        Target(0.667),
        "MB",
    ),
    Row(
        "cpython",
        "CPython, mixed scene, 10,000",
        "cpython",
        "contacts",
        {"count": 10_000, "frames": 100},
        Target(1 / 4),
    ),
    _cpython_pile("cpython-pile", "CPython, a pile of 1,000", "heap", 1000),
    _cpython_pile("cpython-net", "CPython, a net of 30 x 30", "net", 900),
    _cpython_pile("cpython-ragdolls", "CPython, 50 ragdolls", "ragdolls", 500),
    _handles("read", "CPython, reading a position"),
    _handles("write", "CPython, writing a position"),
    _handles("loop", "CPython, a contact in a loop"),
    Row(
        "hexagons",
        "CPython, collide on two hexagons",
        "cpython",
        "hexagons",
        {"frames": 100},
        Target(1 / 20),
        "µs",
    ),
]
ROWS = {row.name: row for row in _ALL}
