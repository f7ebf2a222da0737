"""Up to 50,000 moving bodies, with the time of each phase."""

import math
import time

import pycollide as pc
from web.model.bodies import grown
from web.model.document import refuse_brute_force
from web.model.fields import Field, attribute
from web.scenes.drifters import drift, drifting_world, turn_back
from web.scenes.scene import Scene

AREA_A_BODY = 520
FEWEST, MOST = 500, 50_000


class Stress(Scene):
    sentence = "Raise the count and watch each phase. Switch the broad phase and the worker as it runs."
    hint = "Scroll or pinch to zoom in on the bodies."
    plays = True
    count = 4000
    bounces = False
    _move_ms = 0.0

    def build(self) -> pc.World:
        return drifting_world(self.count, math.sqrt(AREA_A_BODY * self.count))

    def attach(self, world: pc.World) -> None:
        self.count = min(max(round(len(world) / FEWEST) * FEWEST, FEWEST), MOST)  # of a saved copy too
        self._bodies, self._side = world.select(), math.sqrt(AREA_A_BODY * self.count)
        self.bounds = grown((0, 0, self._side, self._side), self._side * 0.05)

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        began = time.perf_counter()
        turn_back(self._bodies, self._side)
        if not self.bounces:
            drift(self._bodies, dt)
        self._move_ms = (time.perf_counter() - began) * 1000
        return world.step(dt) if self.bounces else world.detect()

    def _set_count(self, count: float) -> None:
        refuse_brute_force(self.editor.world.broad_phase, int(count))
        self.count = int(count)
        self.editor.on_rebuild()

    def fields(self) -> list[Field]:
        note, limits = f"{self.count:,}", (FEWEST, MOST, FEWEST)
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
