"""A car on sprung wheels with motors, a hill of tiles and a seesaw."""

import math

import pycollide as pc
from web.model.fields import Field, attribute
from web.scenes.scene import TUMBLING, PadButton, Scene, named

TILE = 40
LEVEL = """
#.........................#
#.........................#
#.........................#
#.........................#
#.........................#
#.........................#
#.........................#
#........ab##cd...........#
#......ab######cd.........#
###########################
"""
CELLS = {"#": 1, "a": 2, "b": 3, "c": 4, "d": 5}
SLOPES = {  # each rises by half a tile
    2: pc.Polygon([(0, TILE), (TILE, TILE / 2), (TILE, TILE)]),
    3: pc.Polygon([(0, TILE / 2), (TILE, 0), (TILE, TILE), (0, TILE)]),
    4: pc.Polygon([(0, 0), (TILE, TILE / 2), (TILE, TILE), (0, TILE)]),
    5: pc.Polygon([(0, TILE / 2), (TILE, TILE), (0, TILE)]),
}
FLOOR, START, RADIUS = 9 * TILE, 130, 16
SPIN, TORQUE = 12, 35_000  # of each motor
CHASSIS = pc.Polygon([(-56, 6), (-56, -10), (-30, -12), (-20, -28), (12, -28), (26, -12), (56, -7), (56, 6)])


class Car(Scene):
    sentence = "Drive over the hill and the seesaw. Each wheel is one joint, with a spring and a motor."
    hint = "Left and right arrows drive. Down brakes."
    bounds = (-10, -10, 27 * TILE + 10, 10 * TILE + 10)
    plays = is_game = True
    pad = (
        PadButton("ArrowLeft", "←", "Drive left"),
        PadButton("ArrowRight", "→", "Drive right"),
        PadButton("ArrowDown", "Stop", "Brake", starts_group=True),
    )
    shows_hits = False
    tints = (("wheel", "violet"), ("seesaw", "gold"))
    new_settings = TUMBLING
    torque = float(TORQUE)

    def build(self) -> pc.World:
        world = pc.World(gravity=(0, 900))
        grid = [[CELLS.get(mark, 0) for mark in row] for row in LEVEL.split()]
        world.add(pc.TileMap(grid, TILE, shapes=SLOPES), kind="static", friction=1, name="ground")
        plank = pc.Polygon([(-95, 0), (-75, -4), (75, -4), (95, 0), (75, 4), (-75, 4)])
        seesaw = world.add(plank, (815, FLOOR - 19), angle=-0.2, mass=2, group="seesaw", **TUMBLING)
        world.pin(seesaw, None, seesaw.position, max_torque=2000)  # a motor at rest is friction
        chassis = world.add(CHASSIS, (START, FLOOR - 34), mass=4, spin_damping=2, name="chassis", **TUMBLING)
        chassis.center_of_mass = 0, 6  # low, so that it stays on its wheels
        for name, x in (("rear wheel", -34), ("front wheel", 34)):
            settings = {**TUMBLING, "friction": 1, "rolling_resistance": 0.05}
            place = START + x, FLOOR - RADIUS
            wheel = world.add(pc.Circle(0, 0, RADIUS), place, group="wheel", name=name, **settings)
            world.wheel(wheel, chassis, limits=(-10, 6))
        return world

    def update(self, world: pc.World, dt: float) -> pc.Contacts:
        keys = self.editor.keys
        drive = 0 if "ArrowDown" in keys else ("ArrowRight" in keys) - ("ArrowLeft" in keys)
        motor = drive * SPIN, self.torque if drive or "ArrowDown" in keys else 0
        for joint in world.joints:
            if joint.kind == "wheel" and (joint.motor_speed, joint.max_torque) != motor:  # so it can sleep
                joint.motor_speed, joint.max_torque = motor
        return world.step(dt)

    def fields(self) -> list[Field]:
        return [attribute(self, "torque", "Torque", "slider", limits=(5000, 50_000, 5000), wide=True)]

    def readout(self, world: pc.World) -> list[tuple[str, str]]:
        chassis = named(world, "chassis")
        return [("Speed", f"{math.hypot(*chassis.velocity):.0f}")] if chassis else []
