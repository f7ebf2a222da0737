"""Groups and a pool of bullets, with no Python loop over either."""

import numpy as np

import pycollide as pc
from web.model.fields import Field, attribute
from web.model.palette import regular
from web.scenes.scene import Scene

WIDTH, HEIGHT = 760, 640
POOL = 3000
BULLET_SPEED, SHIP_SPEED = 520, 420
HEALTH = 30


class Shooter(Scene):
    sentence = (
        "Bullets come from a pool and go back to it. Their group meets only the enemies' group, "
        "so they pass through the round allies."
    )
    hint = "Steer with the pointer or the arrow keys. The ship fires by itself."
    bounds = (0, 0, WIDTH, HEIGHT)
    plays = is_game = True
    shows_disabled = False  # the pool's spare bullets
    tints = (("bullet", "gold"), ("enemy", "violet"), ("ally", "green"))
    plain_groups = ("bullet",)
    rate = 6.0
    friendly_fire = False

    def build(self) -> pc.World:
        world, random = pc.World(), np.random.default_rng(2)
        hull = pc.Polygon([(0, -22), (18, 16), (0, 7), (-18, 16)])
        world.add(hull, (WIDTH / 2, HEIGHT - 70), kind="kinematic", name="ship", group="ship")
        places = random.uniform((30, -100), (WIDTH - 30, 300), (36, 2))
        shapes = [pc.Polygon(regular(3 + index % 4, 20)) for index in range(len(places))]
        meets = ["bullet", "ship"]
        world.add_many(
            shapes, places, velocities=(0, 45), spins=1, kind="kinematic", group="enemy", collides_with=meets
        )
        row = [(x, 420) for x in (260, 380, 500)]
        world.add_many(pc.Circle(0, 0, 20), row, kind="static", group="ally", collides_with=["bullet"])
        world.add_many(
            pc.Circle(0, 0, 2.5),
            np.zeros((POOL, 2)),
            kind="kinematic",
            group="bullet",
            collides_with=["enemy"],
            enabled=False,
        )
        return world

    def attach(self, world: pc.World) -> None:
        self.enemies, self.bullets = world.select(group="enemy"), world.select(group="bullet")
        self._random = np.random.default_rng(2)
        self._meets_allies = any("ally" in (first.collides_with or ()) for first in self.bullets[:1])
        self._health = np.full(len(self.enemies), HEALTH)
        self._steered_by: object = None
        self.hits = {"enemy": 0, "ally": 0}

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        if self._meets_allies != self.friendly_fire:
            self._meets_allies = self.friendly_fire
            for bullet in world.select(group="bullet"):
                bullet.collides_with = ["enemy", "ally"] if self.friendly_fire else ["enemy"]
        for ship in world.select(group="ship")[:1]:
            self._steer(ship, dt)
            self._fire(ship)
        contacts = world.step(dt)
        for group in self.hits:
            struck = contacts.between("bullet", group).ids
            self.hits[group] += len(struck)
            spent, victims = self.bullets.index(struck[:, 0]), self.enemies.index(struck[:, 1])
            self.bullets[spent[spent >= 0]].enabled = False
            np.subtract.at(self._health, victims[victims >= 0], 1)
        outside = (np.abs(self.bullets.positions - (WIDTH / 2, HEIGHT / 2)) > (WIDTH / 2, HEIGHT / 2)).any(
            axis=1
        )
        self.bullets[outside & self.bullets.enabled].enabled = False
        gone = (self._health <= 0) | (self.enemies.positions[:, 1] > HEIGHT + 20)
        self.enemies[gone].positions = self._random.uniform((30, -120), (WIDTH - 30, -20), (gone.sum(), 2))
        self._health[gone] = HEALTH
        return contacts

    def _steer(self, ship: pc.Body, dt: float) -> None:
        keys, pointer, (x, y) = self.editor.keys, self.editor.pointer, ship.position
        if pointer and pointer != self._steered_by:
            self._steered_by, x = pointer, pointer[0]
        x += (("ArrowRight" in keys) - ("ArrowLeft" in keys)) * SHIP_SPEED * dt
        ship.position = min(max(x, 20), WIDTH - 20), y

    @property
    def takes_drags(self) -> bool:
        """While it runs, a dragging finger only steers."""
        return self.editor.playing

    def _fire(self, ship: pc.Body) -> None:
        free = self.bullets[np.flatnonzero(self.bullets.alive & ~self.bullets.enabled)[: int(self.rate)]]
        angles = self._random.normal(0, 0.28, len(free))
        free.velocities = np.column_stack([np.sin(angles), -np.cos(angles)]) * BULLET_SPEED
        free.positions = ship.position[0], ship.position[1] - 24
        free.enabled = True

    def fields(self) -> list[Field]:
        return [
            attribute(self, "rate", "Bullets a frame", "slider", limits=(0, 50, 1), wide=True),
            attribute(self, "friendly_fire", "Bullets also meet allies", "check", wide=True),
        ]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [
            ("Bullets in flight", f"{self.bullets.enabled.sum():,} of {POOL:,}"),
            ("Enemies hit", f"{self.hits['enemy']:,}"),
            ("Allies hit", f"{self.hits['ally']:,}"),
        ]
