"""A tower of blocks that turn from their contacts, and a ball to knock it down."""

import pycollide as pc
from web.model.fields import Field, attribute
from web.scenes.scene import TUMBLING, Scene, named

FLOOR, STOREYS = 560, 6
POST, BEAM = pc.Rect(-8, -28, 16, 56), pc.Rect(-55, -7, 110, 14)
HAND = (60, 300)
FIRST_THROW_SECONDS = 1.5


class Tower(Scene):
    sentence = "The tower stands until something hits it. Reset it and throw harder, or drag out a post."
    bounds = (-20, -20, 820, 600)
    plays = True
    shows_hits = False
    tints = (("ball", "gold"),)
    new_settings = TUMBLING
    speed = 700.0
    has_thrown = False  # it throws by itself once, to show what it does; a reset leaves that to the user

    def build(self) -> pc.World:
        world = pc.World(gravity=(0, 900))
        for wall in world.add_walls((0, 0, 800, FLOOR)):
            wall.friction = 0.6
        for storey in range(STOREYS):
            base = FLOOR - 70 * storey
            places = [(430, base - 28), (510, base - 28), (470, base - 63)]
            world.add_many([POST, POST, BEAM], places, rotates=True, friction=0.6, group="block")
        ball = pc.Circle(0, 0, 22)
        world.add(
            ball,
            (60, FLOOR - 22),
            mass=6,
            rotates=True,
            friction=0.6,
            spin_damping=1,
            group="ball",
            name="ball",
        )
        return world

    def attach(self, world: pc.World) -> None:
        self.hardest_hit = self._time = 0.0

    def throw(self) -> None:
        self.has_thrown = True
        if ball := named(self.editor.world, "ball", "dynamic"):
            self.editor.document.run()
            ball.position, ball.velocity, ball.spin = HAND, (0, 0), 0
            ball.apply_impulse((ball.mass * self.speed, ball.mass * -150))
            self.editor.document.touch()

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        if not self.has_thrown and self._time + dt >= FIRST_THROW_SECONDS:
            self.throw()
        self._time += dt
        contacts = world.step(dt)
        self.hardest_hit = contacts.between("ball", "block").impulses.max(initial=self.hardest_hit)
        return contacts

    def _throw_by_hand(self, _: object) -> None:
        self.editor.playing = True
        self.throw()

    def fields(self) -> list[Field]:
        return [
            attribute(self, "speed", "Speed", "slider", limits=(100, 5000, 100), wide=True),
            Field("Throw", "button", write=self._throw_by_hand, wide=True),
        ]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        top = world.select(group="block").bounds[:, 1].min(initial=FLOOR)
        return [("Height", f"{FLOOR - top:.0f}"), ("Hardest hit", f"{self.hardest_hit:,.0f}")]
