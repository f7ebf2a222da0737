import pycollide as pc

world = pc.World(gravity=(0, 900))
floor = world.add(pc.Rect(-500, 0, 1000, 50), kind="static")
stair = world.add(pc.Rect(20, -4, 200, 4), kind="static")
crate = world.add(pc.Rect(0, -16, 16, 16), (50, -4), group="crate")
hero = world.add(pc.Rect(-6, -24, 12, 24), kind="kinematic")

for _ in range(30):
    world.step(1 / 60)
    move = world.move_and_slide(hero, (2, 1), step_height=4, push="crate")
assert move.floor is stair and round(hero.position[0]) == 60 and round(crate.position[0]) == 66

press = world.add(pc.Rect(40, -100, 40, 60), kind="kinematic")
world.remove(crate)
press.move_to((0, 20))
world.step(1 / 60)
move = world.move_and_slide(hero, (0, 1))
assert press in move.crushed and round(hero.position[1]) == -4

assert not world.fits(hero)
assert world.fits(hero, pc.Rect(-6, -16, 12, 16)) and world.fits(hero, position=(0, 0))
