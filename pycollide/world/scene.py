"""Scene files: a world as JSON, with all that a replay needs."""

import json
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pycollide import _kernel
from pycollide._errors import FormatError
from pycollide._json import MAX_NESTING, nesting_of, parse_json
from pycollide.shapes import Shape
from pycollide.world import scene_joints, scene_replay, settings
from pycollide.world.body import Body, body_of
from pycollide.world.joining import Joining
from pycollide.world.rules import PairSettings
from pycollide.world.scene_replay import checked_list, handle_in, rows_of, whole

VERSION = 3
EXTRAS = ("view", "pictures")
_KEYS = (
    *("format", "version", "broad_phase", "gravity", "restitution_rule", "sleep", "max_push_speed"),
    *("pairs", "source", "bodies", "ignored", "next_id", "joints", "next_joint_id"),
)
# What a world has unless its scene says otherwise.
_WORLD_DEFAULTS = {
    "broad_phase": "auto",
    "gravity": (0, 0),
    "restitution_rule": "max",
    "sleep": True,
    "max_push_speed": math.inf,
}
_DATA_LEVEL = 4  # how deep in a scene a body's data can start


def to_dict(world: Joining) -> dict[str, Any]:
    scene = _head(world) | {"bodies": [entry for _, entry in _body_dicts(world)]}
    return scene | _tail(world, scene)


def json_pieces(world: Joining) -> Iterator[str]:
    """One body to a line, so that scenes compare well in version control."""
    head, bodies = _head(world), list[dict[str, Any]]()
    yield "{" + "".join(f"{_member(key, value)},\n " for key, value in head.items()) + '"bodies": ['
    for body, entry in _body_dicts(world):
        yield f"{',' * bool(bodies)}\n  {_body_json(entry, body)}"
        bodies.append(entry)
    tail = [f",\n {_member(key, value)}" for key, value in _tail(world, head | {"bodies": bodies}).items()]
    yield "".join(["\n ]" if bodies else "]", *tail, "}\n"])


def _member(key: str, value: Any) -> str:
    if key == "joints":
        return '"joints": [\n  ' + ",\n  ".join(map(json.dumps, value)) + "\n ]"
    what = f"extras[{key!r}]" if key in EXTRAS else "the data of a removed body"
    return f'"{key}": {_dumped(value, what)}'


def _head(world: Joining) -> dict[str, Any]:
    """The keys before "bodies"."""
    unknown = [key for key in world.extras if key not in EXTRAS]
    if unknown:
        raise ValueError(f"extras can hold only {' and '.join(map(repr, EXTRAS))}, not {unknown[0]!r}")
    scene: dict[str, Any] = {"format": "pycollide", "version": VERSION}
    for key, default in _WORLD_DEFAULTS.items():
        if (value := getattr(world, key)) != default:
            scene[key] = list(value) if isinstance(value, tuple) else value
    if world.pairs:
        scene["pairs"] = [{"groups": list(groups), **rule._asdict()} for groups, rule in world.pairs.items()]
    if world.source:
        scene["source"] = world.source
    return scene


def _tail(world: Joining, scene: dict[str, Any]) -> dict[str, Any]:
    """The keys after "bodies". `scene` has the others."""
    joints, forces = scene_joints.written_joints(world)
    memory, removed, ignored = scene_replay.written_replay(world._simulation)
    tail: dict[str, Any] = {"ignored": ignored} if ignored else {}
    if _is_numbered(world):
        tail["next_id"] = world._table.next_id
    tail |= joints
    gone = [body_of(world._simulation, handle) for handle in removed]
    entries = [_body_dict(body, body.shape.to_dict(), True) for body in gone]
    replay = {key: value for key, value in {"removed": entries, **memory, "joints": forces}.items() if value}
    if any(asleep for _, _, asleep, *_ in replay.get("activities", ())):
        replay["settled"] = _fingerprint(scene | tail)
    return {**tail, **({"replay": replay} if replay else {}), **world.extras}


def _is_numbered(world: Joining) -> bool:
    """Whether a body's id can differ from its place in the list."""
    return world._table.next_id != len(world)


def _fingerprint(scene: dict[str, Any]) -> int:
    """Tells if a scene was edited after its bodies fell asleep, which could leave them in the air."""
    bodies = [
        {key: entry[key] for key in entry.keys() - {"name", "data", "source"}} for entry in scene["bodies"]
    ]
    rules = [scene.get(key) for key in ("gravity", "pairs", "ignored")]
    rules += [entry | {"name": None} for entry in scene.get("joints", ())]
    return zlib.crc32(json.dumps([rules, bodies], sort_keys=True).encode())


def _body_dicts(world: Joining) -> Iterator[tuple[Body, dict[str, Any]]]:
    numbered = _is_numbered(world)
    shapes: dict[int, tuple[Shape, dict[str, Any]]] = {}  # it holds each shape, so that its id is not reused
    for body in world:
        if id(shape := body.shape) not in shapes:
            shapes[id(shape)] = shape, shape.to_dict()
        yield body, _body_dict(body, shapes[id(shape)][1], numbered)


def _body_dict(body: Body, shape: dict[str, Any], numbered: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {"id": body.id} if numbered else {}
    entry["shape"] = shape
    for setting, default in settings.DEFAULTS.items():
        value = getattr(body, setting)
        if value is not None and (default is None or value != default):
            entry[setting] = sorted(value) if setting == "collides_with" else value
    if "density" in entry:
        entry.pop("mass", None)
    return entry


def _body_json(entry: dict[str, Any], body: Body) -> str:
    if "data" in entry:
        what = f"the data of {body!r}"
        _dumped(entry["data"], what)
        if not _has_text_keys(entry["data"]):
            raise TypeError(f"{what} cannot be saved as JSON: it has a key that is not a string")
    return json.dumps(entry)


def _has_text_keys(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _has_text_keys(item) for key, item in value.items())
    return not isinstance(value, list | tuple) or all(map(_has_text_keys, value))


def _dumped(value: Any, what: str) -> str:
    try:
        text = json.dumps(value, allow_nan=False)
        if len(text) > MAX_NESTING and nesting_of(text) > MAX_NESTING - _DATA_LEVEL:
            raise ValueError("it is nested too deeply")
    except (TypeError, ValueError, RecursionError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{what} cannot be saved as JSON: {error}") from None
    return text


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise FormatError(f"{place}: nested too deeply") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise FormatError(f"{place}: {error}") from None


def parse(text: str | bytes) -> Any:
    if not isinstance(text, str | bytes):
        raise TypeError(f"a scene must be given as text, not {text!r:.60}")
    with _at("scene"):
        text = text if isinstance(text, str) else text.decode(json.detect_encoding(text))
    return parse_json(text.removeprefix("\ufeff"), "scene")


def _object(value: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise TypeError(f"expected an object, not {value!r:.60}")
    for key in value:
        if key not in keys:
            raise ValueError(f"unknown key {key!r:.60}; the known ones are {', '.join(keys)}")
    return value


def restore(world: Joining, scene: Any) -> None:
    """Fill a new world."""
    with _at("scene"):
        if not isinstance(scene, dict) or scene.get("format") != "pycollide":
            raise ValueError('this is not a pycollide scene: it lacks "format": "pycollide"')
        version = whole(scene.get("version"), "version")
        if not 1 <= version <= VERSION:
            raise ValueError(
                f"the file is of version {version}, but this pycollide reads versions 1 to {VERSION}"
            )
        _object(scene, (*_KEYS, "replay", *EXTRAS))
        for key, default in _WORLD_DEFAULTS.items():
            setattr(world, key, scene.get(key, default))
        world._source = settings.check("source", scene.get("source", {}))
        next_id = whole(scene.get("next_id", 0), "next_id")
    with _at("replay"):
        replay = _object(scene_replay.upgraded(scene.get("replay", {}), version), scene_replay.KEYS)
    with _at("pairs"):
        for entry in checked_list(scene.get("pairs", [])):
            rule = dict(_object(entry, ("groups", *PairSettings._fields)))
            groups = checked_list(rule.pop("groups", None))
            if len(groups) != 2:
                raise ValueError(f"groups must be two names, not {groups!r:.60}")
            world.set_pair(*groups, **rule)
    removed = _add_bodies(world, scene.get("bodies", []), replay.get("removed", []))
    world._table.next_id = max(world._table.next_id, next_id)
    world.extras.update({key: scene[key] for key in EXTRAS if key in scene})
    with _at("ignored"):
        for a, b in rows_of(scene, "ignored", 2):
            if all([handle_in(world._simulation, a), handle_in(world._simulation, b)]):
                world.ignore(world[a], world[b])
    _add_joints(world, scene)
    with _at("replay"):
        scene_replay.recall_replay(world._simulation, replay)
        scene_joints.recall_forces(world, replay)
    world._removed = {each: world[each]._handle for each in removed}
    world.remove([world[each] for each in removed])
    world._simulation.settle_joints()
    with _at("replay"):
        scene_replay.recall_activities(world._simulation, replay)
        has_sleepers = bool(world.select().asleep.any())
        if has_sleepers and replay.get("settled") != to_dict(world)["replay"]["settled"]:
            world._simulation.table.wake_all()


def _add_joints(world: Joining, scene: dict[str, Any]) -> None:
    with _at("joints"):
        entries, next_id = (
            checked_list(scene.get("joints", [])),
            whole(scene.get("next_joint_id", 0), "next_joint_id"),
        )
    for index, entry in enumerate(entries):
        with _at(f"joints[{index}]"):
            scene_joints.add_joint(world, entry)
    _kernel.skip_joint_ids(world._simulation, next_id)


def _add_bodies(world: Joining, bodies: Any, removed: Any) -> list[int]:
    """Returns the ids of the removed ones."""
    entries: list[tuple[str, dict[str, Any]]] = []
    by_id: dict[int, int] = {}
    for section, values in (("bodies", bodies), ("replay.removed", removed)):
        with _at(section):
            checked_list(values)
        for index, entry in enumerate(values):
            name = entry.get("name") if isinstance(entry, dict) else None
            place = f"{section}[{index}]" + (f" ({name!r:.60})" if name else "")
            with _at(place):
                entry = dict(_object(entry, ("id", "shape", *settings.DEFAULTS)))
                if "shape" not in entry:
                    raise ValueError('it has no "shape"')
                if "id" in entry and by_id.setdefault(whole(entry["id"], "id"), len(entries)) != len(entries):
                    raise ValueError(f"id {entry['id']} is used twice")
            entries.append((place, entry))
    unnumbered = [index for index, (_, entry) in enumerate(entries) if entry.pop("id", None) is None]
    by_id.update(enumerate(unnumbered, max(by_id, default=-1) + 1))
    shapes: dict[str, Shape] = {}  # equal shapes become one, stored once
    for body_id, index in sorted(by_id.items()):
        place, entry = entries[index]
        with _at(place):
            text = repr(entry["shape"])
            if text not in shapes:
                shapes[text] = Shape.from_dict(entry["shape"])
            world._table.next_id = body_id
            world.add(**{**entry, "shape": shapes[text]})
    return [body_id for body_id, index in by_id.items() if index >= len(bodies)]
