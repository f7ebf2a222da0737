"""Up to 50,000 moving bodies, with the time of each phase."""

import math
import time

import pycollide as pc
from web.model.bodies import grown
from web.model.fields import Field, attribute
from web.scenes.drifters import Drifters
from web.scenes.scene import Scene

AREA_A_BODY = 520


class Stress(Scene):
    sentence = "Raise the count and watch each phase. Switch the broad phase and the worker as it runs."
    hint = "Scroll or pinch to zoom in on the bodies."
    plays = generated = True
    count = 4000
    bounces = False
    _move_ms = 0.0

    def build(self) -> pc.World:
        side = math.sqrt(AREA_A_BODY * self.count)
        self.drifters, self.bounds = Drifters(self.count, side), grown((0, 0, side, side), side * 0.05)
        return self.drifters.world

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        began = time.perf_counter()
        self.drifters.turn_back()
        if not self.bounces:
            self.drifters.drift(dt)
        self._move_ms = (time.perf_counter() - began) * 1000
        return world.step(dt) if self.bounces else world.detect()

    def _set_count(self, count: float) -> None:
        self.count = int(count)
        self.editor.reset()
        self.editor.wanted_view = self.bounds

    def fields(self) -> list[Field]:
        note, limits = f"{self.count:,}", (500, 50_000, 500)
        return [
            Field(
                "Bodies",
                "slider",
                self.count,
                self._set_count,
                limits=limits,
                note=note,
                wide=True,
                live=False,
            ),
            attribute(self, "bounces", "Bounce off each other", "check", wide=True),
        ]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        stats = world.stats
        phases = {
            "Moving": self._move_ms,
            "Broad phase": stats.broad_ms,
            "Narrow phase": stats.narrow_ms,
            "Response": stats.response_ms,
            "Drawing": self.editor.draw_ms,
        }
        return [(phase, f"{ms:.1f} ms") for phase, ms in phases.items()]
