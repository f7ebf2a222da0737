"""A character on a tile map, with slopes, stairs, one-way ledges, a lift, a crate and a press."""

import math

import pycollide as pc
from web.scenes.scene import PadButton, Scene, named

TILE = 32
LEVEL = r"""
#############################
#...........................#
#..................o.o......#
#.................######....#
#...o.o.....................#
#..=====....................#
#...........................#
#.........o.................#
#........====...............#
#...........................#
#..............o............#
#.....oo....../##\..........#
#............/####\..o....o.#
#############################
#############################
"""
CELLS = {"#": 1, "/": 2, "\\": 3}
SLOPES = {
    2: pc.Polygon([(0, TILE), (TILE, 0), (TILE, TILE)]),
    3: pc.Polygon([(0, 0), (TILE, TILE), (0, TILE)]),
}
START, FLOOR = (80, 400), 13 * TILE
RUN, JUMP, GRAVITY = 220, 760, 1700
RISE = 8  # of one stair
LIFT_TRAVEL, PRESS_TRAVEL = (330, 520), (FLOOR - 100, FLOOR)


class Platformer(Scene):
    sentence = (
        "Collect the coins. Run up the stairs and slopes, slip under the press and push the crate. "
        "Jump up through the green ledges, and ride the one that moves."
    )
    hint = "Left and right arrows run. Up or Space jumps."
    bounds = (-10, -10, 29 * TILE + 10, 15 * TILE + 10)
    plays = is_game = True
    pad = (
        PadButton("ArrowLeft", "←", "Go left"),
        PadButton("ArrowRight", "→", "Go right"),
        PadButton("ArrowUp", "↑", "Jump", starts_group=True),
    )
    shows_hits = False
    tints = (("ledge", "green"), ("crate", "violet"), ("press", "red"))

    def build(self) -> pc.World:
        world, rows = pc.World(gravity=(0, GRAVITY)), LEVEL.split()
        grid = [[CELLS.get(mark, 0) for mark in row] for row in rows]
        world.add(pc.TileMap(grid, TILE, shapes=SLOPES), kind="static", name="ground", friction=0.6)
        steps = [pc.Rect(20 * n - 96, -RISE * (n + 1), 192 - 40 * n, RISE) for n in range(4)]
        world.add(pc.Compound(steps), (7 * TILE, FLOOR), kind="static", name="stairs")
        coin = pc.Circle(0, 0, 9)
        for row, marks in enumerate(rows):
            centres = [((x + 0.5) * TILE, (row + 0.5) * TILE) for x, mark in enumerate(marks) if mark == "o"]
            for centre in centres:
                world.add(coin, centre, kind="static", sensor=True, group="coin", name="coin")
            if "=" in marks:
                ledge = pc.Rect(0, 0, marks.count("=") * TILE, 8)
                corner = marks.index("=") * TILE, row * TILE
                world.add(ledge, corner, kind="static", one_way=(0, -1), group="ledge", name="ledge")
        lift, press = pc.Rect(-40, 0, 80, 8), pc.Rect(-32, -64, 64, 64)
        world.add(lift, (LIFT_TRAVEL[0], 160), kind="kinematic", one_way=(0, -1), group="ledge", name="lift")
        world.add(press, (688, PRESS_TRAVEL[0]), kind="kinematic", group="press", name="press")
        world.add(pc.Rect(-18, -18, 36, 36), (780, FLOOR - 18), friction=0.6, group="crate", name="crate")
        world.add(pc.Capsule((0, -6), (0, 6), 10), START, kind="kinematic", name="player")
        return world

    def attach(self, world: pc.World) -> None:
        self.coins = self.crushes = 0
        self._fall = self._time = 0.0
        self._on_floor = False

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        self._time += dt
        if lift := named(world, "lift", "kinematic"):
            lift.move_to((_to_and_fro(*LIFT_TRAVEL, self._time), lift.position[1]))
        if press := named(world, "press", "kinematic"):
            press.move_to((press.position[0], _to_and_fro(*PRESS_TRAVEL, 2 * self._time)))
        contacts = world.step(dt)
        if player := named(world, "player"):
            self._walk(world, player, dt)
        return contacts

    def _walk(self, world: pc.World, player: pc.Body, dt: float) -> None:
        keys = self.editor.keys
        self._fall = -JUMP if self._on_floor and keys & {"ArrowUp", " "} else self._fall + GRAVITY * dt
        run = (("ArrowRight" in keys) - ("ArrowLeft" in keys)) * RUN
        move = world.move_and_slide(
            player, (run * dt, self._fall * dt), snap=RISE, step_height=RISE, push="crate"
        )
        self._on_floor = move.on_floor
        if move.on_floor or move.on_ceiling:
            self._fall = 0.0
        coins = [sensor for sensor in move.sensors if sensor.group == "coin"]
        world.remove(coins)
        self.coins += len(coins)
        if move.crushed:
            player.teleport(START)
            self.crushes += 1

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        return [
            ("Coins", f"{self.coins} of {self.coins + len(world.select(group='coin'))}"),
            ("On the floor", "Yes" if self._on_floor else "No"),
            ("Times crushed", str(self.crushes)),
        ]


def _to_and_fro(start: float, end: float, phase: float) -> float:
    return start + (end - start) * (1 - math.cos(phase)) / 2
