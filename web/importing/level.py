"""The scene's map: its files and its layers' roles. Its bodies are those that have a `source`."""

from __future__ import annotations

import contextlib
import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import pycollide as pc
from web.importing.bundle import Bundle
from web.model.bodies import settings_of
from web.model.fields import Field

if TYPE_CHECKING:
    from web.model.document import Change, Document

ROLES = {"solid": "Solid", "sensor": "Sensor", "one-way": "One-way", "skip": "Skip"}
ROLE_SETTINGS: dict[str, dict[str, Any]] = {"sensor": {"sensor": True}, "one-way": {"one_way": (0, -1)}}


@dataclass(frozen=True)
class Level:
    bundle: Bundle
    roles: dict[str, str]  # layer -> a key of ROLES
    groups: dict[str, str] = field(default_factory=dict)  # layer -> the group that replaces the map's own

    def settings_for(self, read: pc.Body) -> dict[str, Any] | None:
        """The options of `World.add` for a body as the map has it, or None if its layer is skipped."""
        layer = read.source["layer"]
        if (role := self.roles.get(layer, "solid")) == "skip":
            return None
        return settings_of(read, group=self.groups.get(layer) or read.group, **ROLE_SETTINGS.get(role, {}))


def write_level(level: Level) -> dict[str, Any]:
    return {**level.bundle.packed, "roles": level.roles, "groups": level.groups}


def read_level(saved: Any) -> Level:
    """The opposite of `write_level`. Raises ValueError for anything that it did not write."""
    try:
        roles, groups = dict(saved["roles"]), dict(saved["groups"])
        if not (
            set(roles.values()) <= set(ROLES)
            and all(isinstance(text, str) for text in [*roles, *groups.values()])
        ):
            raise ValueError("a layer's role or group is unknown")
        return Level(Bundle.unpacked(saved), roles, groups)
    except (LookupError, TypeError, AttributeError, zlib.error) as error:
        raise ValueError(f"it is not in the playground's form ({error!r})") from None


def opening(document: Document, bundle: Bundle) -> tuple[Change, int, list[str]]:
    """What brings the scene up to this version of its map, how many bodies that changes, and the warnings.

    A body that is the same in both versions is left as the user has it.
    """
    (new, notes), former = _read(bundle), document.level
    old: dict[str, pc.Body] = {}
    with contextlib.suppress(
        ValueError, OSError
    ):  # a stored map that no longer opens keeps none of its bodies
        old = _read(former.bundle)[0] if former else {}
    same = {key for key in new.keys() & old.keys() if _is_same(old[key], new[key])}
    roles = {layer: former.roles.get(layer, "solid") if former else "solid" for layer in bundle.info.layers}
    level = Level(bundle, roles, former.groups if former else {})

    def change() -> None:
        world, document.level = document.world, level
        world.remove([body for body in world if former and body.source and _key(body) not in same])
        _add(world, level, [body for key, body in new.items() if key not in same])

    return change, len((new.keys() | old.keys()) - same), notes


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
    read = {key: body for key, body in _read(level.bundle)[0].items() if body.source["layer"] == layer}
    bodies = defaultdict(list)
    for body in world:
        if body.source.get("layer") == layer:
            bodies[_key(body)].append(body)
    for key, original in read.items():
        settings = level.settings_for(original)
        if settings is None:
            world.remove(bodies[key])
        elif was_skipped:
            _add(world, level, [original])
        else:
            for body in bodies[key]:
                for name in ("group",) if aspect == "groups" else ("sensor", "one_way"):
                    setattr(body, name, settings[name])


def _add(world: pc.World, level: Level, read: list[pc.Body]) -> None:
    for body in read:
        if (settings := level.settings_for(body)) is not None:
            world.add(body.shape, **settings)


@lru_cache(maxsize=2)
def _read(bundle: Bundle) -> tuple[dict[str, pc.Body], list[str]]:
    world, notes = bundle.read()
    return {_key(body): body for body in world}, notes


def _key(body: pc.Body) -> str:
    """Which object or tile layer of the map it came from."""
    return repr(sorted(item for item in body.source.items() if not isinstance(item[1], dict)))


def _is_same(a: pc.Body, b: pc.Body) -> bool:
    return a.shape == b.shape and settings_of(a) == settings_of(b)
