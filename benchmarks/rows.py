"""The rows of the table, and what each measures."""

from dataclasses import dataclass
from typing import Any, Literal

from benchmarks.run import OURS


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    place: Literal["browser", "cpython", "start"]
    measurement: str
    arguments: dict[str, Any]
    unit: str = "ms"
    statistic: Literal["mean", "p95"] = "mean"  # what the ratio compares


def _page(name: str, title: str, measurement: str, **arguments: Any) -> Row:
    return Row(name, title, "browser", measurement, arguments)


def _mixed(name: str, count: int, frames: int) -> Row:
    return _page(name, f"Mixed scene, {count:,} bodies", "contacts", count=count, frames=frames, races=3)


def _cost(name: str, title: str, scene: str, variants: dict[str, Any], calls: int = 20) -> Row:
    arguments = {"scene": scene, "variants": variants, "frames": 40, "calls": calls}
    return Row(name, title, "browser", "cost", arguments, "µs")


def _pile(name: str, title: str, kind: str, count: int) -> Row:
    return _page(name, title, "pile", kind=kind, count=count, falls=3)


def _cpython(name: str, title: str, measurement: str, unit: str = "ms", **arguments: Any) -> Row:
    return Row(name, f"CPython, {title}", "cpython", measurement, arguments, unit)


def _start(name: str, title: str, measurement: str, unit: str = "ms", **arguments: Any) -> Row:
    return Row(name, title, "start", measurement, arguments, unit)


_ALL = [
    _mixed("mixed-100", 100, frames=2000),
    _mixed("mixed-1k", 1000, frames=300),
    _mixed("mixed-10k", 10_000, frames=60),
    _mixed("mixed-50k", 50_000, frames=30),
    _page("unpredictable", "10,000 moving unpredictably", "contacts", count=10_000, frames=40, jitter=5),
    _page("sizes", "10,000 with sizes from 1 to 500", "contacts", count=10_000, frames=40, wide=True),
    _page("rays", "1,000 rays in 10,000 bodies", "rays", count=10_000, frames=50),
    Row(
        "worker",
        "50,000 with the worker: detect",
        "browser",
        "worker",
        {"count": 50_000, "frames": 200},
        statistic="p95",
    ),
    _page(
        "static",
        "200 moving among 50,000 static",
        "growth",
        counts={OURS: 50_000, "among 5,000": 5000},
        moving=200,
        frames=300,
    ),
    _page(
        "growth",
        "Mixed scene, 100,000 bodies",
        "growth",
        counts={OURS: 100_000, "10,000 bodies": 10_000},
        frames=40,
    ),
    Row("memory", "Memory a body, at 100,000", "browser", "memory", {"count": 100_000}, "bytes"),
    Row("churn", "Memory after 100,000 frames of churn", "browser", "churn", {"frames": 100_000}, "kB"),
    _page(
        "step", "Mixed scene, 10,000: step", "step", counts={OURS: 10_000, "1,000 bodies": 1000}, frames=60
    ),
    _pile("pile", "A pile of 1,000 turning bodies", "heap", 1000),
    _pile("pyramid", "A pyramid of 40 rows", "pyramid", 820),
    _pile("drum", "A turning drum of 1,000", "drum", 1000),
    _pile("net", "A net of 30 x 30 pinned discs", "net", 900),
    _pile("ragdolls", "50 ragdolls", "ragdolls", 500),
    _cost("asleep", "A step of 1,000 boxes at rest", "resting_boxes", {OURS: "asleep", "awake": "awake"}, 2),
    _cost(
        "half-asleep",
        "The same, with one ball in flight",
        "resting_boxes",
        {OURS: "with a ball", "awake": "awake"},
        2,
    ),
    _page("rollback", "snapshot and restore, 1,000 bodies", "rollback", count=1000, frames=200),
    _page("draw", "Drawing 10,000: script time", "draw", count=10_000, frames=40),
    _page("game", "Game frame: a character, 50 bodies, tiles", "game", frames=2400, warm_up=4800),
    _page("walkers", "200 move_and_slide calls", "walkers", count=200, frames=300),
    _page("stars", "collide on two 30-point stars", "drag", kind="star", frames=200),
    _page("sprites", "collide on two turned 100 x 100 masks", "drag", kind="sprite", frames=100),
    _cost("terrain", "A ball on 10,000 points", "ball_on_outline", {OURS: 10_000, "100 points": 100}),
    _cost("tiles", "A ball on 1,000 x 1,000 tiles", "ball_on_tiles", {OURS: 1000, "20 x 20": 20}),
    _cost("carve", "A crater in a 4,000 x 4,000 mask", "crater", {OURS: 4000, "400 x 400": 400}, 5),
    _cost(
        "long-ray", "A ray across 3,000 x 3,000 open tiles", "diagonal_ray", {OURS: 3000, "300 x 300": 300}
    ),
    _cost("long-move", "A blocked move of 3,000 units", "blocked_move", {OURS: 3000, "300 units": 300}),
    _cost("blast", "A sensor of radius 64 on tiles", "blast", {OURS: 64, "radius 16": 16}, 5),
    _cost(
        "ellipses", "A step of a pile of 50 ellipses", "pile", {OURS: "ellipses", "50 circles": "circles"}, 2
    ),
    _cost(
        "removal",
        "Removing a body, among 20,000 ignored pairs",
        "removal",
        {OURS: 20_000, "2,000 pairs": 2000},
    ),
    _cost("groups", "A frame after 4,000 group names", "group_names", {OURS: 4000, "400 names": 400}, 4),
    _start("start", "The playground's first frame", "time", page="playground", loads=3),
    _start("start-game", "The starter's first frame", "time", page="starter", loads=3),
    _start(
        "start-slow", "The starter's first frame at 10 Mbit/s", "time", page="starter", loads=3, megabits=10
    ),
    _start("start-bytes", "Bytes before the starter's first frame", "bytes", "MB", page="starter"),
    _cpython("cpython", "mixed scene, 10,000", "contacts", count=10_000, frames=100, races=3),
    _cpython("cpython-pile", "a pile of 1,000", "pile", kind="heap", count=1000, falls=3),
    _cpython("cpython-net", "a net of 30 x 30", "pile", kind="net", count=900, falls=3),
    _cpython("cpython-ragdolls", "50 ragdolls", "pile", kind="ragdolls", count=500, falls=3),
    _cpython("read", "reading a position", "handles", "µs", work="read", frames=200),
    _cpython("write", "writing a position", "handles", "µs", work="write", frames=200),
    _cpython("loop", "a contact in a loop", "handles", "µs", work="loop", frames=200),
    _cpython("hexagons", "collide on two hexagons", "hexagons", "µs", frames=100),
]
ROWS = {row.name: row for row in _ALL}
