import math

import pycollide as pc

world = pc.World(gravity=(0, 900))
world.add(pc.Rect(-500, 0, 1000, 50), kind="static", friction=0.6)
crate = world.add(pc.Rect(-10, -10, 20, 20), (0, -40), angle=0.5, rotates=True, friction=0.6, mass=2)

for _ in range(120):
    contacts = world.step(1 / 60)
assert abs(crate.angle) < 0.001  # it has fallen flat
assert round(contacts[0].impulse * 60) == 2 * 900  # and the floor bears its weight

crate.apply_impulse((0, -600), point=(crate.position[0] + 10, -10))
assert round(crate.velocity[1]) == -300 and round(crate.spin) == -45

table = pc.World()
flipper = table.add(pc.Capsule((0, 0), (70, 0), 4), kind="kinematic")
ball = table.add(pc.Circle(0, 0, 6), (50, -20))
flipper.move_to((0, 0), angle=-math.pi / 4)
table.step(1 / 60)
assert flipper.angle == -math.pi / 4 and ball.velocity[1] < -2000

saved = world.snapshot()
world.step(1 / 60)
first = crate.position

world.remove(crate)
world.restore(saved)
world.step(1 / 60)
assert crate.alive and crate.position == first
