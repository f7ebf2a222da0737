"""Matter.js moves the bodies, built from `convex_parts`; pycollide goes on answering questions about them."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import js
import numpy as np

import pycollide as pc
from pycollide.browser import load_script
from web.model.bodies import Vec, minus, plus, turned
from web.model.outlines import rings_of
from web.model.palette import SHAPES
from web.scenes.scene import Scene
from web.ui.dom import plain_object

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme

THINNEST = 1.5  # Matter needs an area, so a line or a point gets this radius
MOST_PARTS = 400
RAY_ORIGINS = np.column_stack([np.linspace(60, 700, 33), np.full(33, 10.0)])


@dataclass
class Twin:
    """A body's counterpart in Matter."""

    body: Any
    shape: pc.Shape
    kind: str
    centre: Vec  # its centre of mass, in the body's own coordinates
    pose: tuple[Vec, float] | None = None  # as last copied, to tell when the user has moved the body


class Matter(Scene):
    sentence = (
        "Matter.js adds the torque that tips these bodies over, while pycollide finds their contacts "
        "and casts the rays. Drag one up and let it go, or add a shape."
    )
    bounds = (-30, -10, 790, 630)
    plays = True
    shows_hits = False

    async def prepare(self) -> None:
        await load_script("runtime/matter.min.js")

    def build(self) -> pc.World:
        world = pc.World(gravity=(0, 900))
        world.add_walls((0, -600, 760, 600), sides=("left", "right", "bottom"))
        world.add(pc.Rect(-130, -8, 260, 16), (230, 380), angle=0.3, kind="static", name="ramp")
        for index, name in enumerate(
            ["circle", "rect", "capsule", "polygon", "concave", "rounded", "compound"] * 2
        ):
            position = 110 + 130 * (index % 5) + 25 * (index // 5), 270 - 110 * (index // 5)
            world.add(SHAPES[name]().transformed(scale=0.75), position, angle=0.4 * index, name=name)
        return world

    def attach(self, world: pc.World) -> None:
        self._engine: Any = None
        self._twins: dict[int, Twin] = {}

    def recall(self, memory: dict[str, Any]) -> None:
        self.attach(self.editor.world)  # Matter's own world cannot go back

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        matter = js.Matter
        self._engine = self._engine or matter.Engine.create()
        self._engine.gravity.x, self._engine.gravity.y = (pull / 1000 for pull in world.gravity)
        bodies = [body for body in world if body.enabled and not body.sensor]
        self._match(bodies)
        matter.Engine.update(self._engine, dt * 1000)
        for body in bodies:
            if (twin := self._twins.get(body.id)) and body.kind == "dynamic":
                body.angle, centre = twin.body.angle, twin.body.position
                body.position = minus((centre.x, centre.y), turned(twin.centre, body.angle))
                twin.pose = body.position, body.angle
        return world.detect()

    def _match(self, bodies: list[pc.Body]) -> None:
        """Bring Matter's world into line with whatever the user has added, changed, moved or removed."""
        matter, current = js.Matter, {body.id: (body.shape, body.kind) for body in bodies}
        for id, twin in list(self._twins.items()):
            if current.get(id) != (twin.shape, twin.kind):
                matter.Composite.remove(self._engine.world, self._twins.pop(id).body)
        for body in bodies:
            if body.id not in self._twins and (made := _twin(body)):
                self._twins[body.id] = made
                matter.Composite.add(self._engine.world, made.body)
            if (found := self._twins.get(body.id)) and found.pose != (body.position, body.angle):
                found.pose = body.position, body.angle
                matter.Body.setAngle(found.body, body.angle)
                matter.Body.setPosition(found.body, matter.Vector.create(*body.to_world(found.centre)))
                matter.Body.setVelocity(found.body, matter.Vector.create(0, 0))
                matter.Body.setAngularVelocity(found.body, 0)

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        struck = world.raycast_many(RAY_ORIGINS, (0, 1)).ids
        return [
            ("Bodies in Matter.js", str(len(self._twins))),
            ("Bodies hit by our rays", str(len(np.unique(struck[struck >= 0])))),
        ]

    def draw_under(self, canvas: Canvas, theme: Theme) -> None:
        hits = self.editor.world.raycast_many(RAY_ORIGINS, (0, 1))
        canvas.lines(RAY_ORIGINS[hits.ids >= 0], hits.points[hits.ids >= 0], theme.faint_ray)
        canvas.dots(hits.points[hits.ids >= 0], theme.fills["gold"], radius=2.5)


def _twin(body: pc.Body) -> Twin | None:
    matter, parts = js.Matter, []
    for part in body.shape.convex_parts()[:MOST_PARTS]:
        corners = matter.Vertices.hull(
            js.JSON.parse(json.dumps([{"x": x, "y": y} for x, y in _corners(part)]))
        )
        parts.append(
            matter.Body.create(
                plain_object({"position": matter.Vertices.centre(corners), "vertices": corners})
            )
        )
    if not parts:
        return None
    whole = matter.Body.create(plain_object({"parts": parts})) if len(parts) > 1 else parts[0]
    matter.Body.setStatic(whole, body.kind != "dynamic")
    return Twin(whole, body.shape, body.kind, (whole.position.x, whole.position.y))


def _corners(part: pc.Shape) -> list[Vec]:
    """Points whose hull is a convex part. Matter has only polygons, so a radius becomes many corners."""
    points = next(iter(rings_of(part)), [part.centroid])
    radius = getattr(part, "radius", 0.0) or (0.0 if part.area else THINNEST)
    ring = [turned((radius, 0), step * math.tau / 24) for step in range(24 if radius else 1)]
    return [plus(point, offset) for point in points for offset in ring]
