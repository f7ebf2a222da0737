"""Ground that is one mask, dug with `carve` and built up with `fill`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import pycollide as pc
from web.model.fields import Field, attribute
from web.scenes.scene import TUMBLING, Scene, named

if TYPE_CHECKING:
    from web.model.pointer import Drag, Pointer

WIDTH, HEIGHT = 720, 520
PIXEL = 2  # the side of one, in world units
BRUSHES = {"carve": "Digs", "fill": "Fills", "select": "Selects"}


class Terrain(Scene):
    sentence = "Dig under the balls and they fall in. Switch the pointer to fill, and build them a ramp."
    hint = "Click or drag to dig or fill. To move a body, switch the pointer to Selects."
    bounds = (-20, -20, WIDTH + 20, HEIGHT + 20)
    plays = True
    shows_hits = False
    tints = (("ground", "green"),)
    new_settings = TUMBLING
    brush = "carve"
    radius = 28.0

    def build(self) -> pc.World:
        world = pc.World(gravity=(0, 900))
        for wall in world.add_walls((0, 0, WIDTH, HEIGHT)):
            wall.friction = 0.6
        y, x = np.mgrid[0:HEIGHT:PIXEL, 0:WIDTH:PIXEL]
        hills = pc.Mask(y > 250 + 45 * np.sin(x / 75) + 15 * np.sin(x / 31)).transformed(scale=PIXEL)
        world.add(hills, kind="static", friction=0.6, smoothing=4, group="ground", name="ground")
        places = [(x, 100) for x in range(60, WIDTH, 60)]
        world.add_many(pc.Circle(0, 0, 12), places, rotates=True, friction=0.6, spin_damping=2, group="ball")
        return world

    @property
    def takes_drags(self) -> bool:
        return self.brush != "select" and _ground(self.editor.world) is not None

    def grab(self, pointer: Pointer) -> Drag | None:
        document, ground = self.editor.document, _ground(self.editor.world)
        if ground is None or not self.takes_drags:
            return None
        last = pointer.point

        def paint(pointer: Pointer) -> None:
            nonlocal last
            stroke, last = pc.Capsule(last, pointer.point, self.radius), pointer.point
            (ground.carve if self.brush == "carve" else ground.fill)(stroke)
            document.touch()

        document.begin()  # the whole drag is one undo step
        paint(pointer)
        return paint

    def let_go(self) -> None:
        document = self.editor.document
        if ground := _ground(document.world):
            id, shape = ground.id, ground.shape
            document.commit(lambda: setattr(document.world[id], "shape", shape))

    def fields(self) -> list[Field]:
        return [
            attribute(self, "brush", "The pointer", "choice", options=BRUSHES, wide=True),
            attribute(self, "radius", "Brush radius", "slider", limits=(6, 80, 2), wide=True),
        ]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        ground = _ground(world)
        return [("Pixels of ground", f"{ground.shape.area / PIXEL**2:,.0f}")] if ground else []


def _ground(world: pc.World) -> pc.Body | None:
    ground = named(world, "ground")
    return ground if ground and isinstance(ground.shape, pc.Mask) else None
