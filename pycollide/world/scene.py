"""Scene files: a world as JSON, with all that a replay needs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pycollide._errors import FormatError
from pycollide._json import MAX_NESTING, nesting_of, parse_json
from pycollide.shapes import Shape
from pycollide.world import scene_replay, settings
from pycollide.world.body import Body, body_of
from pycollide.world.population import Population
from pycollide.world.scene_replay import checked_list, handle_in, rows_of, whole

VERSIONS = (1, 2)
EXTRAS = ("view", "pictures")
_KEYS = (
    *("format", "version", "broad_phase", "gravity", "restitution_rule"),
    *("source", "bodies", "ignored", "next_id"),
)
_KEYS_OF_VERSION_2 = {
    *("restitution_rule", "ignored", *scene_replay.SECOND_KEYS),
    *("rotates", "inertia", "damping", "spin_damping", "surface_speed", "smoothing", "source"),
}
_DATA_LEVEL = 4  # how deep in a scene a body's data can start


def to_dict(world: Population) -> dict[str, Any]:
    unknown = [key for key in world.extras if key not in EXTRAS]
    if unknown:
        raise ValueError(f"extras can hold only {' and '.join(map(repr, EXTRAS))}, not {unknown[0]!r}")
    scene: dict[str, Any] = {"format": "pycollide", "version": 1}
    if world.broad_phase != "auto":
        scene["broad_phase"] = world.broad_phase
    if world.gravity != (0, 0):
        scene["gravity"] = list(world.gravity)
    if world.restitution_rule != "max":
        scene["restitution_rule"] = world.restitution_rule
    if world.source:
        scene["source"] = world.source
    memory, removed, ignored = scene_replay.written_replay(world._simulation)
    numbered = world._table.next_id != len(world)
    scene["bodies"] = [_body_dict(body, numbered) for body in world]
    if ignored:
        scene["ignored"] = ignored
    if numbered:
        scene["next_id"] = world._table.next_id
    gone = [_body_dict(body_of(world._simulation, handle), True) for handle in removed]
    replay = {key: value for key, value in {"removed": gone, **memory}.items() if value}
    # The lowest version that holds it, so that as many releases as possible can open it.
    entries = [*scene["bodies"], *gone]
    has_new_key = not all(map(_KEYS_OF_VERSION_2.isdisjoint, [scene, replay, *entries]))
    if has_new_key or any(_is_staggered(entry["shape"]) for entry in entries):
        scene["version"] = 2
    return {**scene, **({"replay": replay} if replay else {}), **world.extras}


def _is_staggered(shape: dict[str, Any] | None) -> bool:
    """Whether a shape's dict, or one inside it, has the keys that version 2 adds to a tile map."""
    if not shape:
        return False
    inner = shape.get("shapes", ())
    return "stagger" in shape or any(map(_is_staggered, inner.values() if isinstance(inner, dict) else inner))


def _body_dict(body: Body, numbered: bool) -> dict[str, Any]:
    entry: dict[str, Any] = {"id": body.id} if numbered else {}
    entry["shape"] = body.shape.to_dict()
    for setting, default in settings.DEFAULTS.items():
        value = getattr(body, setting)
        if value is not None and (default is None or value != default):
            entry[setting] = sorted(value) if setting == "collides_with" else value
    return entry


def to_json(world: Population) -> str:
    """One body to a line, so that scenes compare well in version control."""
    scene = to_dict(world)
    lines = []
    for key, value in scene.items():
        if key == "bodies" and value:
            text = "[\n  " + ",\n  ".join(map(_body_json, value, world)) + "\n ]"
        else:
            text = _dumped(value, f"extras[{key!r}]" if key in EXTRAS else "the data of a removed body")
        lines.append(f'"{key}": {text}')
    return "{" + ",\n ".join(lines) + "}\n"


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


def restore(world: Population, scene: Any) -> None:
    """Fill a new world."""
    with _at("scene"):
        if not isinstance(scene, dict) or scene.get("format") != "pycollide":
            raise ValueError('this is not a pycollide scene: it lacks "format": "pycollide"')
        version = whole(scene.get("version"), "version")
        if version not in VERSIONS:
            raise ValueError(f"the file is of version {version}, but this pycollide reads versions 1 and 2")
        _object(scene, (*_KEYS, "replay", *EXTRAS))
        world.restitution_rule = scene.get("restitution_rule", "max")
        world.broad_phase, world.gravity = scene.get("broad_phase", "auto"), scene.get("gravity", (0, 0))
        world._source = settings.check("source", scene.get("source", {}))
        next_id = whole(scene.get("next_id", 0), "next_id")
    with _at("replay"):
        replay = _object(scene.get("replay", {}), scene_replay.FIRST_KEYS + scene_replay.SECOND_KEYS)
    removed = _add_bodies(world, scene.get("bodies", []), replay.get("removed", []))
    world._table.next_id = max(world._table.next_id, next_id)
    world.extras.update({key: scene[key] for key in EXTRAS if key in scene})
    with _at("ignored"):
        for a, b in rows_of(scene, "ignored", 2):
            if all([handle_in(world._simulation, a), handle_in(world._simulation, b)]):
                world.ignore(world[a], world[b])
    with _at("replay"):
        scene_replay.recall_replay(world._simulation, replay)
    world._removed = {each: world[each]._handle for each in removed}
    world.remove([world[each] for each in removed])


def _add_bodies(world: Population, bodies: Any, removed: Any) -> list[int]:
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
