"""Tunnelling, in slow motion."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pycollide as pc
from web.model.bodies import Vec
from web.model.fields import Field, attribute
from web.scenes.scene import Scene, named

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme

START, FLOOR = (300, 60), 520
FRAMES_A_STEP = 10
RESTING_STEPS = 5


class Ledge(Scene):
    sentence = (
        "With look-ahead the ball lands at any speed. Switch it off, and it lands only if a step happens "
        "to end on top of the ledge. Otherwise it jumps past, or is pushed out underneath."
    )
    bounds = (0, 0, 600, 590)
    plays = True
    look_ahead = True
    stride = 80.0

    def build(self) -> pc.World:
        world = pc.World()
        world.add(pc.Circle(0, 0, 16), START, name="ball")
        world.add(pc.Rect(-130, 0, 260, 6), (300, 338), kind="static", name="ledge")
        world.add(pc.Rect(-250, 0, 500, 40), (300, FLOOR), kind="static", name="floor")
        return world

    def attach(self, world: pc.World) -> None:
        self.trail: list[Vec] = []
        self.result = "Falling"
        self._frames = self._resting = 0
        self._touched = False

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        ball = named(world, "ball")
        self._frames += 1
        if ball is None or (self.editor.playing and self._frames % FRAMES_A_STEP):
            return self.look(world)
        if self._resting >= RESTING_STEPS or ball.position[1] > FLOOR + 100:
            ball.position, self.trail = (ball.position[0], START[1]), []
            self._resting, self._touched = 0, False
            return self.look(world)
        ball.velocity = 0, 0 if self._resting else self.stride / dt
        self.trail += [] if self._resting else [ball.position]
        contacts = world.step(dt, sweep=self.look_ahead)
        met = contacts.between(ball)
        self._resting += bool(self._resting or (met.normals[:, 1] > 0).any())  # something is under it
        self._touched |= any(contact.b.name == "ledge" for contact in met)
        if ledge := named(world, "ledge"):
            self._judge(ball, ledge)
        return contacts

    def _judge(self, ball: pc.Body, ledge: pc.Body) -> None:
        if ball.position[1] > ledge.bounds[3]:
            self.result = "Pushed through the ledge" if self._touched else "Missed the ledge"
        elif self._touched and self._resting:
            self.result = "Landed on the ledge"

    def fields(self) -> list[Field]:
        return [
            attribute(self, "look_ahead", "Look-ahead", "check", wide=True),
            attribute(self, "stride", "Distance a step", "slider", limits=(20, 160, 5), wide=True),
        ]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [("Last drop", self.result)]

    def draw_under(self, canvas: Canvas, theme: Theme) -> None:
        if ball := named(self.editor.world, "ball"):
            for step, place in enumerate(self.trail):
                canvas.draw(ball.shape, theme.guide, position=place)
                canvas.text(
                    f"step {step}", place, theme.faint_label, size=12, offset=(16 * canvas.zoom + 10, 0)
                )
