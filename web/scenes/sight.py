"""Line of sight with one call to `visible`."""

from __future__ import annotations

from math import radians
from typing import TYPE_CHECKING

import pycollide as pc
from web.model.fields import Field, attribute
from web.model.palette import SHAPES, regular
from web.scenes.scene import Scene, named

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme


class Sight(Scene):
    sentence = (
        "Drag the eye or an obstacle. Can one place see every guard? "
        "Narrow the cone, then select the eye and turn it with Q and E."
    )
    bounds = (-30, -30, 790, 630)
    tints = (("eye", "gold"), ("guard", "violet"))
    cone, reach = 360.0, 1000.0

    def build(self) -> pc.World:
        world = pc.World()
        world.add_walls((0, 0, 760, 600))
        world.add(pc.Circle(0, 0, 15), (350, 300), spin=-0.6, kind="kinematic", name="eye", group="eye")
        obstacles = [
            (SHAPES["concave"](), (590, 440), 1.2),
            (pc.Polygon(regular(5, 55)), (200, 170), 0.2),
            (pc.Circle(0, 0, 42), (520, 170), 0),
            (pc.Rect(-80, -14, 160, 28), (220, 440), 0.6),
            (SHAPES["chain"](), (390, 500), 0),
        ]
        for shape, position, angle in obstacles:
            world.add(shape, position, angle=angle, spin=0.3, kind="kinematic")
        for index, position in enumerate([(80, 70), (380, 70), (680, 270), (100, 530), (70, 310)], 1):
            world.add(pc.Circle(0, 0, 13), position, kind="kinematic", name=f"guard {index}", group="guard")
        return world

    def _look(self, world: pc.World) -> tuple[pc.Polygon | None, list[pc.Body]]:
        """What the eye sees, and the guards in it."""
        eye, guards = named(world, "eye"), world.find(group="guard")
        if eye is None:
            return None, []
        view = world.visible(eye.position, self.reach, eye.angle, radians(self.cone), exclude=[eye, *guards])
        return view, world.query(view, groups="guard")

    @property
    def sight(self) -> tuple[pc.Polygon | None, list[pc.Body]]:
        key = self.editor.document.revision, self.reach, self.cone
        return self.editor.cached("sight", key, lambda: self._look(self.editor.world))

    def fields(self) -> list[Field]:
        return [
            attribute(self, "cone", "Cone °", "slider", limits=(10, 360, 5), wide=True),
            attribute(self, "reach", "Reach", "slider", limits=(50, 1000, 10), wide=True),
        ]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        _, seen = self.sight
        return [("Guards seen", f"{len(seen)} of {len(world.select(group='guard'))}")]

    def draw_under(self, canvas: Canvas, theme: Theme) -> None:
        view, _ = self.sight
        if view is not None:
            canvas.draw(view, theme.light)

    def draw_over(self, canvas: Canvas, theme: Theme) -> None:
        _, seen = self.sight
        for guard in self.editor.world.find(group="guard"):
            if guard in seen:
                canvas.draw(guard, theme.fills["violet"])
            words, style = ("seen", theme.label) if guard in seen else ("hidden", theme.faint_label)
            canvas.text(
                words, guard.position, style, size=12, align="center", offset=(0, 13 * canvas.zoom + 11)
            )
        if eye := named(self.editor.world, "eye"):
            canvas.dots(eye.to_world((6, 0)), theme.contact, radius=6 * canvas.zoom)
