"""The pointer's pull on a body in a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pycollide as pc
from web.model.bodies import Vec


@dataclass
class Pull:
    body: pc.Body
    anchor: Vec  # in the body's coordinates
    target: Vec
    max_force: float | None

    @contextmanager
    def acting(self, world: pc.World) -> Iterator[None]:
        """Its `grab` is in the world for one step only, so no panel, copy, file or undo step can get it."""
        grab = world.grab(self.body, self.body.to_world(self.anchor), self.max_force)
        grab.target = self.target
        try:
            yield
        finally:
            world.remove(grab)

    @property
    def holds(self) -> bool:
        return self.body.alive and self.body.kind == "dynamic"
