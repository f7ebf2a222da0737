"""Chasers that all press towards one point. They come to rest, and the walls hold."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import pycollide as pc
from web.model.fields import Field, attribute
from web.scenes.scene import Scene

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme

WIDTH, HEIGHT = 720, 540
SLOWING_DISTANCE = 30  # so that a chaser stops at the goal and does not dart across it


class Crowd(Scene):
    sentence = "They chase the pointer. Lead them through the door, or point outside to jam them in a corner."
    hint = "Move the pointer to lead them. Pause to edit the room."
    bounds = (-50, -50, WIDTH + 50, HEIGHT + 50)
    plays = True
    shows_hits = False
    speed = 160.0
    goal = (WIDTH + 20.0, HEIGHT + 20.0)

    def build(self) -> pc.World:
        world = pc.World()
        corners = [(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)]
        world.add(pc.Chain(corners, closed=True), kind="static", name="room")
        funnel = [[(300, 0), (400, 0), (400, 300)], [(200, HEIGHT), (400, 390), (400, HEIGHT)]]
        world.add(pc.Compound([pc.Polygon(side) for side in funnel]), kind="static", name="doorway")
        places = [(30 + 26 * column, 25 + 22 * row) for row in range(20) for column in range(10)]
        world.add_many(pc.Circle(0, 0, 9), places, group="chaser")
        return world

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        self.goal = self.editor.pointer or self.goal
        chasers = world.select(group="chaser")
        ways = self.goal - chasers.positions
        distances = np.linalg.norm(ways, axis=1, keepdims=True)
        chasers.velocities = self.speed * ways / np.maximum(distances, SLOWING_DISTANCE)
        return world.step(dt)

    @property
    def takes_drags(self) -> bool:
        """While it runs, a dragging finger only leads."""
        return self.editor.playing

    def fields(self) -> list[Field]:
        return [attribute(self, "speed", "Speed", "slider", limits=(0, 600, 20), wide=True)]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        places = world.select(group="chaser").positions
        inside = ((places > 0) & (places < (WIDTH, HEIGHT))).all(axis=1)
        return [("In the room", f"{inside.sum()} of {len(places)}")]

    def draw_over(self, canvas: Canvas, theme: Theme) -> None:
        canvas.dots(self.goal, theme.fills["red"], radius=5)
