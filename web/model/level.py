"""The scene's map: its files, its layers' roles, and which bodies it put in the scene."""

from dataclasses import dataclass, field
from typing import Any

import pycollide as pc
from web.importing.bundle import Bundle
from web.model.bodies import settings_of

ROLES = {"solid": "Solid", "sensor": "Sensor", "one-way": "One-way", "skip": "Skip"}
ROLE_SETTINGS: dict[str, dict[str, Any]] = {"sensor": {"sensor": True}, "one-way": {"one_way": (0, -1)}}


@dataclass(frozen=True)
class Level:
    bundle: Bundle
    roles: dict[str, str]  # layer -> a key of ROLES
    groups: dict[str, str] = field(default_factory=dict)  # layer -> the group that replaces the map's own
    placed: frozenset[int] = frozenset()  # ids; any other body with a `source` is the user's copy

    def layer_of(self, body: pc.Body) -> str:
        """Layers that share a name are told apart by their id."""
        numbered = numbered_layer(body)
        return numbered if numbered in self.roles else body.source.get("layer", "")

    def settings_for(self, read: pc.Body) -> dict[str, Any] | None:
        """The options of `World.add` for a body as the map has it, or None if its layer is skipped."""
        layer = self.layer_of(read)
        if (role := self.roles.get(layer, "solid")) == "skip":
            return None
        return settings_of(read, group=self.groups.get(layer) or read.group, **ROLE_SETTINGS.get(role, {}))


def numbered_layer(body: pc.Body) -> str:
    return f"{body.source.get('layer')} #{body.source.get('layer_id')}"
