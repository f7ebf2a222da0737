import pycollide as pc

left, right = pc.Rect(0, 0, 10, 10), pc.Rect(10, 0, 10, 10)
assert pc.overlaps(left, right) and pc.collide(left, right).depth == 0
assert not pc.overlaps(left, right, touching=False)

world = pc.World()
world.add(pc.Rect(100, -50, 1, 100), kind="static")
bullet = world.add(pc.Circle(0, 0, 2), velocity=(60_000, 0))
(hit,) = world.step(1 / 60)
assert round(hit.time, 3) == 0.098 and round(bullet.position[0]) == 98

world = pc.World()
world.add(pc.Rect(-200, 0, 400, 20), kind="static")
world.add(pc.Rect(-8, -64, 16, 64), kind="static", sensor=True, group="ladder")
lid = world.add(pc.Rect(-8, -64, 16, 4), kind="static", one_way=(0, -1))
standing, crouching = pc.Rect(-6, -24, 12, 24), pc.Rect(-6, -12, 12, 12)
hero = world.add(standing, kind="kinematic")


def climb(key):  # -1 is up, 1 is down
    on_ladder = world.query(hero.placed, groups="ladder")
    return world.move_and_slide(hero, (0, 2 * key if on_ladder else 5), exclude=lid if key > 0 else None)


for _ in range(40):
    climb(-1)
assert climb(0).floor is lid
for _ in range(40):
    climb(1)
assert hero.position == (0, 0)

def crouch(is_held):
    hero.shape = standing if not is_held and world.fits(hero, standing) else crouching


world.add(pc.Rect(20, -40, 40, 24), kind="static")  # a low roof
crouch(True)
world.move_and_slide(hero, (40, 0))
crouch(False)
assert hero.shape == crouching
world.move_and_slide(hero, (40, 0))
crouch(False)
assert hero.shape == standing

world = pc.World()
world.add(pc.Circle(0, 0, 8), (30, 0), kind="kinematic", group="enemy")
frames = [None, pc.Rect(0, -4, 15, 8), pc.Rect(0, -4, 25, 8), pc.Rect(0, -6, 35, 12), None]
fist = world.add(frames[1], kind="kinematic", sensor=True, collides_with="enemy")

blows = 0
for hitbox in frames:
    fist.enabled = hitbox is not None
    if hitbox is not None:
        fist.shape = hitbox
    blows += len(world.detect().began.between(fist, "enemy"))
assert blows == 1

world = pc.World()
world.add(pc.Rect(50, 0, 10, 60), kind="static", group="wall")
seen, hidden, behind = world.add_many(pc.Circle(0, 0, 5), [(100, -30), (100, 30), (-40, 0)], group="thief")

cone = world.visible((0, 0), 200, direction=0, angle=1.2, groups="wall")
assert world.query(cone, groups="thief") == [seen]

import numpy as np

world = pc.World()
world.add_walls((0, 0, 120, 60))
path, heading = [(10, 30)], np.array([1.0, 1.0])
for _ in range(3):
    hit = world.raycast(path[-1], heading, skip_start=True)
    path.append(hit.point)
    heading -= 2 * (heading @ hit.normal) * np.array(hit.normal)
assert np.allclose(path, [(10, 30), (40, 60), (100, 0), (120, 20)])

world = pc.World(gravity=(0, 900))
world.add(pc.Rect(-200, 0, 400, 20), kind="static")
vases = world.add_many(pc.Rect(-5, -10, 10, 10), [(0, -10), (50, -200)], mass=2, group="vase")

for _ in range(60):
    for contact in world.step(1 / 60).between("vase"):
        if contact.impulse / contact.a.mass > 300:
            world.remove(contact.a)
assert vases.alive.tolist() == [True, False]
