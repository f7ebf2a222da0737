"""Bringing a map into the scene and up to date, and its layers' controls."""

import contextlib
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from typing import Any

import pycollide as pc
from web.importing.bundle import Bundle
from web.model import edits
from web.model.bodies import settings_of
from web.model.document import Change, Document
from web.model.fields import Field
from web.model.level import ROLES, Level, numbered_layer


def write_level(level: Level, world: pc.World) -> dict[str, Any]:
    """The ids of its bodies are written as runs, each a first and a last."""
    ids = sorted(level.placed.intersection(world.select().ids.tolist()))
    runs = [[id for _, id in run] for _, run in groupby(enumerate(ids), lambda at: at[1] - at[0])]
    placed = [(run[0], run[-1]) for run in runs]
    return {**level.bundle.packed, "roles": level.roles, "groups": level.groups, "placed": placed}


def read_level(saved: Any, world: pc.World) -> Level:
    """The opposite of `write_level`. Raises ValueError for anything that it did not write."""
    try:
        roles, groups = dict(saved["roles"]), dict(saved["groups"])
        if not (
            set(roles.values()) <= set(ROLES)
            and all(isinstance(text, str) for text in [*roles, *groups.values()])
        ):
            raise ValueError("a layer's role or group is unknown")
        level, ids = Level(Bundle.unpacked(saved), roles, groups), world.select().ids
        if "placed" not in saved:
            return _with_placed_guessed(level, [body for body in world if body.source])
        runs = (ids[(first <= ids) & (ids <= last)].tolist() for first, last in saved["placed"])
        return replace(level, placed=frozenset(id for run in runs for id in run))
    except (LookupError, TypeError, AttributeError, zlib.error) as error:
        raise ValueError(f"it is not in the playground's form ({error!r})") from None


def _with_placed_guessed(level: Level, bodies: list[pc.Body]) -> Level:
    """An older scene tells neither layers of one name apart, nor an object from its later copies."""
    placed = frozenset({_key(body): body.id for body in reversed(bodies)}.values())
    return replace(_with_layers(level, list(level.roles), bodies), placed=placed)


def _with_layers(level: Level, names: Iterable[str], bodies: Iterable[pc.Body]) -> Level:
    """With these layers, each as `level` has it or else as it has the layer's name."""
    ids = defaultdict[tuple[object, str], dict[str, None]](dict)
    for body in bodies:
        ids[body.source.get("level"), body.source.get("layer", "")][numbered_layer(body)] = None
    twins = {name: numbered for (_, name), numbered in ids.items() if len(numbered) > 1}
    alone = {name for (_, name), numbered in ids.items() if len(numbered) == 1}
    layers = {
        layer: name
        for name in names
        for layer in [*twins.get(name, ()), *[name] * (name in alone or name not in twins)]
    }
    roles = {layer: level.roles.get(layer, level.roles.get(name, "solid")) for layer, name in layers.items()}
    groups = {layer: level.groups.get(layer, level.groups.get(name, "")) for layer, name in layers.items()}
    return replace(level, roles=roles, groups={layer: group for layer, group in groups.items() if group})


def opening(document: Document, bundle: Bundle) -> tuple[Change, int, list[str]]:
    """What brings the scene up to this version of its map, how many bodies that changes, and the warnings.

    A body that is the same in both versions is left as the user has it, and so is every copy.
    """
    (new, notes), former = _read(bundle), document.level or Level(bundle, {})
    old: list[pc.Body] = []
    # A stored map that no longer opens keeps none of its bodies.
    with contextlib.suppress(ValueError, OSError):
        old = _read(former.bundle)[0] if document.level else []
    before, after = _by_key(old), _by_key(new)
    same = {key for key in before.keys() & after.keys() if _described(before[key]) == _described(after[key])}
    level = _with_layers(replace(former, bundle=bundle), bundle.info.layers, new)

    def change() -> None:
        stale = [body for body in document.bodies(former.placed) if _key(body) not in same]
        fresh = _by_key(_add(document, level, [body for body in new if _key(body) not in same]))
        edits.pass_on_joints(document, {body.id: fresh[_key(body)] for body in stale if _key(body) in fresh})
        document.world.remove(stale)

    return change, len((before.keys() | after.keys()) - same), notes


def layer_fields(document: Document, level: Level) -> list[Field]:
    def writer(layer: str, aspect: str) -> Callable[[str], None]:
        return lambda value: _change_layer(document, layer, aspect, value.strip())

    return [
        field
        for layer, role in level.roles.items()
        for field in (
            Field(layer, "heading"),
            Field(f"Role of {layer}", "choice", role, writer(layer, "roles"), ROLES),
            Field(
                f"Group of {layer}",
                "text",
                level.groups.get(layer, ""),
                writer(layer, "groups"),
                note="group",
            ),
        )
    ]


def _change_layer(document: Document, layer: str, aspect: str, value: str) -> None:
    """On the layer's own bodies where they stand, so that every other edit holds."""
    assert document.level is not None
    world, was_skipped = document.world, document.level.roles[layer] == "skip"
    level = document.level = replace(
        document.level, **{aspect: getattr(document.level, aspect) | {layer: value}}
    )
    read = [body for body in _read(level.bundle)[0] if level.layer_of(body) == layer]
    bodies = [body for body in world if body.source and level.layer_of(body) == layer]
    if level.roles[layer] == "skip":
        world.remove([body for body in bodies if body.id in level.placed])
        return
    originals = _by_key(read)
    for body in bodies:
        if _key(body) in originals and (settings := level.settings_for(originals[_key(body)][0])):
            for name in ("group",) if aspect == "groups" else ("sensor", "one_way"):
                setattr(body, name, settings[name])
    if was_skipped:
        _add(document, level, read)


def _add(document: Document, level: Level, read: list[pc.Body]) -> list[pc.Body]:
    """And make `level` the scene's."""
    added = [
        document.world.add(body.shape, **settings) for body in read if (settings := level.settings_for(body))
    ]
    document.level = replace(level, placed=level.placed.union(body.id for body in added))
    return added


@lru_cache(maxsize=2)
def _read(bundle: Bundle) -> tuple[list[pc.Body], list[str]]:
    world, notes = bundle.read()
    return list(world), notes


def _key(body: pc.Body) -> str:
    """Which object or tile layer of the map it came from. In a map without ids, several may share one."""
    return repr(sorted(item for item in body.source.items() if not isinstance(item[1], dict)))


def _by_key(bodies: list[pc.Body]) -> dict[str, list[pc.Body]]:
    found = defaultdict(list)
    for body in bodies:
        found[_key(body)].append(body)
    return found


def _described(bodies: list[pc.Body]) -> list[object]:
    return [(body.shape, settings_of(body)) for body in bodies]
