"""A sensor that turns a long way in each step, in slow motion."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pycollide as pc
from web.model.bodies import plus, turned
from web.model.fields import Field, attribute
from web.scenes.scene import Scene, named

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme

HAND = (350, 380)
APPLES = 12
FRAMES_A_STEP = 15
RESTING_STEPS = 5


class Sword(Scene):
    sentence = (
        "The blade jumps past most apples between one step and the next, yet cuts them all. "
        "Switch look-ahead off and it cuts only those that it stops on."
    )
    bounds = (30, 40, 670, 460)
    plays = True
    shows_hits = False
    tints = (("apple", "green"),)
    look_ahead = True
    steps = 4.0

    def build(self) -> pc.World:
        world = pc.World()
        blade = pc.Polygon([(20, -6), (260, -6), (285, 0), (260, 6), (20, 6)])
        world.add(blade, HAND, angle=-math.pi, kind="kinematic", sensor=True, name="sword")
        turns = [-math.pi * (n + 1) / (APPLES + 1) for n in range(APPLES)]
        places = [plus(HAND, turned((170 + 70 * (n % 2), 0), turn)) for n, turn in enumerate(turns)]
        world.add_many(pc.Circle(0, 0, 13), places, kind="static", group="apple")
        return world

    def attach(self, world: pc.World) -> None:
        self.cut: set[pc.Body] = set()
        self.stops = [-math.pi]  # the blade's angle after each step of this swing
        self.result = "Swinging"
        self._frames = self._resting = 0

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        sword = named(world, "sword", "kinematic")
        self._frames += 1
        if sword is None or (self.editor.playing and self._frames % FRAMES_A_STEP):
            return self.look(world)
        if sword.angle < -0.01:
            sword.move_to(sword.position, min(sword.angle + math.pi / self.steps, 0))
            contacts = world.step(dt, sweep=self.look_ahead)
            self.cut.update(contact.b for contact in contacts.between(sword, "apple"))
            self.stops.append(sword.angle)
            return contacts
        self.result = f"{len(self.cut)} of {len(world.select(group='apple'))} cut"
        self._resting += 1
        if self._resting == RESTING_STEPS:
            sword.teleport(sword.position, -math.pi)
            self.cut, self.stops, self._resting = set(), [-math.pi], 0
        return self.look(world)

    def fields(self) -> list[Field]:
        return [
            attribute(self, "look_ahead", "Look-ahead", "check", wide=True),
            attribute(self, "steps", "Steps a swing", "slider", limits=(2, 8, 1), wide=True),
        ]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [("Last swing", self.result)]

    def draw_under(self, canvas: Canvas, theme: Theme) -> None:
        if sword := named(self.editor.world, "sword"):
            for angle in self.stops:
                canvas.draw(sword.shape, theme.guide, position=sword.position, angle=angle)
            canvas.dots(sword.position, theme.contact, radius=5)

    def draw_over(self, canvas: Canvas, theme: Theme) -> None:
        for apple in self.cut:
            if apple.alive:
                canvas.draw(apple, theme.fills["red"])
                canvas.text("cut", apple.position, theme.label, size=12, align="center", offset=(0, -24))
