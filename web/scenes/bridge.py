"""Planks on pins, which carry a load until it is more than a pin can bear."""

import math
from itertools import pairwise

import pycollide as pc
from web.model.fields import Field, attribute
from web.scenes.scene import TUMBLING, Scene, named

LEFT, RIGHT, DECK, SAG, PLANKS = 140, 660, 300, 50, 14
STRENGTH = 400_000  # well above the jolt of a deck that is lifted, and falls taut again


class Bridge(Scene):
    sentence = (
        f"The pins do not stretch, and each breaks at a force of {STRENGTH:,}. "
        "Drag a plank or drop shapes on it. To break it, make the crate heavier."
    )
    bounds = (-20, 20, 820, 620)
    plays = True
    shows_hits = False
    tints = (("plank", "gold"), ("crate", "violet"))
    new_settings = TUMBLING
    most_pull = 10_000  # enough to lift the deck; a taut span multiplies any pull several times
    load = 5.0

    def build(self) -> pc.World:
        world = pc.World(gravity=(0, 900))
        banks = [(0, DECK - 6), (LEFT - 6, DECK - 6), (LEFT - 30, 560), (RIGHT + 30, 560)]
        banks += [(RIGHT + 6, DECK - 6), (800, DECK - 6), (800, 600), (0, 600)]
        world.add(pc.Polygon(banks), kind="static", friction=0.6, name="gorge")
        shares = [n / PLANKS for n in range(PLANKS + 1)]
        pins = [(LEFT + (RIGHT - LEFT) * share, DECK + 4 * SAG * share * (1 - share)) for share in shares]
        previous = None
        for (x0, y0), (x1, y1) in pairwise(pins):
            half, angle = math.hypot(x1 - x0, y1 - y0) / 2, math.atan2(y1 - y0, x1 - x0)
            shape, centre = pc.Capsule((-half, 0), (half, 0), 6), ((x0 + x1) / 2, (y0 + y1) / 2)
            plank = world.add(shape, centre, angle=angle, damping=0.5, group="plank", **TUMBLING)
            world.pin(plank, previous, (x0, y0), breaks_at=STRENGTH)
            previous = plank
        world.pin(plank, None, pins[-1], breaks_at=STRENGTH)
        crate = pc.Rect(-28, -28, 56, 56)
        world.add(crate, (400, DECK + SAG - 36), mass=Bridge.load, group="crate", name="crate", **TUMBLING)
        return world

    def attach(self, world: pc.World) -> None:
        self.broken = 0
        self._load = Bridge.load  # as last given to the crate, whose own Mass field holds until it changes

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        if self.load != self._load and (crate := named(world, "crate")):
            crate.mass = self._load = self.load
        contacts = world.step(dt)
        self.broken += len(contacts.broken)
        return contacts

    def fields(self) -> list[Field]:
        return [attribute(self, "load", "Crate's mass", "slider", limits=(5, 250, 5), wide=True)]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        pins = [joint for joint in world.joints if joint.kind == "pin"]
        return [
            ("Most force on a pin", f"{max((math.hypot(*pin.force) for pin in pins), default=0):,.0f}"),
            ("Widest gap at a pin", f"{max((math.dist(*pin.anchors) for pin in pins), default=0):.2f}"),
            ("Pins broken", str(self.broken)),
        ]
