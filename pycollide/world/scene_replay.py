"""A scene's "replay": what a world remembers of earlier frames, which the next ones depend on."""

from collections.abc import Iterable, Iterator
from typing import Any

from pycollide import _kernel
from pycollide._kernel import Handle, Simulation
from pycollide._numbers import LARGEST, flag, non_negative, number

KEYS = (
    *("removed", "touching", "pressures", "interrupted", "contacts", "activities", "settled", "goals"),
    *("walks", "footings", "burdens", "shifts", "swings", "joints"),
)

_LARGEST_ID = 2**53
_FOOTING_WIDTH = 10  # the rest of the kernel's row is the burden


def checked_list(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise TypeError(f"expected a list, not {value!r:.60}")
    return value


def whole(value: Any, name: str) -> int:
    if type(value) is not int or not 0 <= value < _LARGEST_ID:
        raise ValueError(f"{name} must be a whole number from 0, not {value!r:.60}")
    return value


def rows_of(section: dict[str, Any], key: str, width: int) -> list[list[Any]]:
    rows = checked_list(section.get(key, []))
    if not all(isinstance(row, list) and len(row) == width for row in rows):
        raise ValueError(f"each entry of {key} must be a list of {width} values")
    return rows


def handle_in(simulation: Simulation, body_id: Any) -> Handle | None:
    """None for a body that was deleted from the file by hand, and so takes its history along."""
    handle: Handle | None = _kernel.handle_of(simulation.table, whole(body_id, "a body's id"))
    return handle


def upgraded(replay: Any, version: int) -> Any:
    """An older replay in today's form. Its solver's cached impulses are of no use to this one."""
    if version > 2 or not isinstance(replay, dict):
        return replay
    kept = {key: value for key, value in replay.items() if key not in ("impulses", "loads")}
    return kept | {
        "pressures": [[*row, 0] for row in rows_of(replay, "pressures", 3)],
        "burdens": [[*row, 0] for row in rows_of(replay, "burdens", 6)],
    }


def written_replay(simulation: Simulation) -> tuple[dict[str, Any], list[Handle], list[list[int]]]:
    """The replay but for its removed bodies, the handles of those, and the ignored pairs."""
    interrupted, ignored, goals, footings, trails = _kernel.listed_memory(simulation)
    latest, partners, touching, pressures = simulation.latest(), {}, [], []
    for index in range(len(latest)):
        a, b = latest.handle(index, False), latest.handle(index, True)
        partners.update({a.id: a, b.id: b})
        depth = min(latest.depth(index), LARGEST)
        touching.append([a.id, b.id, depth, *latest.normal(index), latest.time(index)])
        if latest.impulse(index) or latest.speed(index):
            pressures.append([a.id, b.id, latest.impulse(index), latest.speed(index)])
    replay = {
        "touching": touching,
        "interrupted": sorted(partners.keys() & interrupted),
        "walks": simulation.table.walks,
        "footings": [[*row[:2], None if row[2] < 0 else row[2], *row[3:_FOOTING_WIDTH]] for row in footings],
        "shifts": [row[:4] for row in trails],
        "pressures": pressures,
        "contacts": _kernel.listed_contacts(simulation),
        "activities": _kernel.listed_activities(simulation),
        "goals": goals,
        "burdens": [[row[0], *row[_FOOTING_WIDTH:]] for row in footings if any(row[_FOOTING_WIDTH:])],
        "swings": [[row[0], *row[4:]] for row in trails if any(row[4:])],
    }
    return replay, [handle for _, handle in sorted(partners.items()) if handle.row < 0], ignored


def recall_replay(simulation: Simulation, replay: dict[str, Any], removed: Iterable[Handle] = ()) -> None:
    """For a world that has its bodies and no memory. Those `removed` have pairs that are yet to end."""
    _recall_touching(simulation, replay, {handle.id: handle for handle in removed})
    for body_id in checked_list(replay.get("interrupted", [])):
        if handle_in(simulation, body_id):
            _kernel.recall_interruption(simulation, body_id)
    for contact in sorted(_checked_contacts(replay), key=lambda contact: contact[:2]):
        _kernel.recall_contact(simulation, *contact)
    for body_id, *goal in rows_of(replay, "goals", 4):
        if handle := handle_in(simulation, body_id):
            simulation.move_to(handle, *(number(value, "a goal") for value in goal))
    simulation.table.walks = whole(replay.get("walks", 0), "walks")
    _recall_footings(simulation, replay)
    swings = {
        whole(body_id, "a body's id"): (number(turn, "a swing"), flag(is_swept, "a swing's mark"))
        for body_id, turn, is_swept in rows_of(replay, "swings", 3)
    }
    for body_id, dx, dy, walks in rows_of(replay, "shifts", 4):
        if handle := handle_in(simulation, body_id):
            shift = number(dx, "shift x"), number(dy, "shift y"), whole(walks, "walks")
            _kernel.recall_trail(simulation, handle, *shift, *swings.get(body_id, (0.0, False)))


def recall_activities(simulation: Simulation, replay: dict[str, Any]) -> None:
    """Last of all, since any write would wake what sleeps."""
    for body_id, still_time, *marks in rows_of(replay, "activities", 5):
        seconds, flags = (
            non_negative(still_time, "a still time"),
            [flag(mark, "an activity") for mark in marks],
        )
        if handle := handle_in(simulation, body_id):
            _kernel.recall_activity(simulation, handle, seconds, *flags)


def _recall_touching(simulation: Simulation, replay: dict[str, Any], removed: dict[int, Handle]) -> None:
    pressures = {
        (whole(a, "a body's id"), whole(b, "a body's id")): [number(each, "a pressure") for each in felt]
        for a, b, *felt in rows_of(replay, "pressures", 4)
    }
    touching = {}
    for first, second, depth, nx, ny, time in rows_of(replay, "touching", 6):
        a = handle_in(simulation, first) or removed.get(first)
        b = handle_in(simulation, second) or removed.get(second)
        if first >= second:
            raise ValueError(f"a touching pair must have the lower id first, not {first} and {second}")
        if a and b:
            normal = number(nx, "normal x"), number(ny, "normal y")
            touching[first, second] = a, b, non_negative(depth, "depth"), *normal, number(time, "time")
    for pair in sorted(touching):
        _kernel.recall_touch(simulation, *touching[pair], *pressures.get(pair, (0.0, 0.0)))


def _checked_contacts(replay: dict[str, Any]) -> Iterator[list[Any]]:
    for row in rows_of(replay, "contacts", 10):
        ids = [whole(value, "a body's id") for value in row[:2]]
        for value, bits in zip(row[2:6], (63, 63, 31, 31), strict=True):
            if type(value) is not int or abs(value) >= 2**bits:
                raise ValueError(f"a contact's pieces and features must be whole numbers, not {value!r:.60}")
        pushes = [non_negative(value, "a contact's force") for value in row[6:8]]
        yield [
            *ids,
            row[2:4],
            row[4:6],
            [*pushes, *(number(value, "a contact's force") for value in row[8:])],
        ]


def _recall_footings(simulation: Simulation, replay: dict[str, Any]) -> None:
    burdens = {whole(row[0], "a body's id"): row[1:] for row in rows_of(replay, "burdens", 7)}
    for walker, walk, floor, *rest in rows_of(replay, "footings", _FOOTING_WIDTH):
        handle, walk = handle_in(simulation, walker), whole(walk, "a walk's number")
        floor = -1 if floor is None else whole(floor, "a floor's id")
        x, y, angle, *points, waited, weight = [
            number(each, "a footing") for each in rest + burdens.get(walker, [0] * 6)
        ]
        if handle:
            vectors = [(x, y), *zip(points[::2], points[1::2], strict=True)]
            _kernel.recall_footing(simulation, walker, walk, floor, vectors, angle, waited, weight)
