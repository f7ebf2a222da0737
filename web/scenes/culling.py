"""A world far larger than the view."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import pycollide as pc
from web.model.fields import Field
from web.scenes.drifters import drift, drifting_world, turn_back
from web.scenes.scene import Scene

if TYPE_CHECKING:
    from pycollide.browser import Canvas
    from web.view.theme import Theme

COUNT, SIDE = 10_000, 9000
MAP_PIXELS = 96


class Culling(Scene):
    sentence = "Pan and zoom around 10,000 bodies. Only those in view are drawn or tested."
    hint = "Pan with the arrow keys, two fingers or the Pan tool."
    bounds = (4100, 4180, 4900, 4820)
    plays = open_ended = True
    culls = True

    def build(self) -> pc.World:
        return drifting_world(COUNT, SIDE, scale=2.4)

    def attach(self, world: pc.World) -> None:
        self._bodies = world.select()

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        turn_back(self._bodies, SIDE)
        drift(self._bodies, dt / 2)
        return self.look(world)

    def look(self, world: pc.World) -> pc.Contacts:
        self._tested = self.editor.view
        return world.detect(region=self._tested if self.culls else None, events=False)

    def _set_culling(self, on: bool) -> None:
        self.culls = on
        self.editor.document.touch()

    def fields(self) -> list[Field]:
        return [Field("Test only what is in view", "check", self.culls, self._set_culling, wide=True)]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [
            ("Bodies in view", f"{len(world.select(region=self.editor.view)):,} of {len(world):,}"),
            ("Pairs tested", f"{world.stats.tested:,}"),
        ]

    def draw_under(self, canvas: Canvas, theme: Theme) -> None:
        if self._tested != self.editor.view:  # the camera has moved while paused
            self.editor.document.touch()

    def draw_over(self, canvas: Canvas, theme: Theme) -> None:
        """A map of the whole world in the corner, with the view marked on it."""
        view, size = np.array(canvas.view), MAP_PIXELS / canvas.zoom
        corner = np.tile(view[:2] + 12 / canvas.zoom, 2)
        canvas.boxes(corner + np.array([0, 0, size, size]), theme.handle)
        canvas.boxes(corner + np.clip(view / SIDE, 0, 1) * size, theme.hit)
