import numpy as np
import pycollide as pc

world = pc.World(gravity=(0, 900))
world.add_walls((0, 0, 800, 600))
player = world.add(pc.Circle(0, 0, 10), (100, 500), group="player")
coins = world.add_many(pc.Circle(0, 0, 4), [(100, 505), (300, 505)], kind="static", sensor=True, group="coin")

for contact in world.step(1 / 60).began.between("coin", "player"):
    world.remove(contact.a)
assert coins.alive.tolist() == [False, True]

bricks = world.add(pc.TileMap([[1, 1, 1]], (20, 10)), (400, 0), kind="static")
hit = bricks.cells(pc.Circle(420, 14, 5))
bricks.tiles[hit[:, 0], hit[:, 1]] = 0
assert bricks.tiles[0].tolist() == [0, 0, 1]

dirt = world.add(pc.Mask(np.ones((50, 100))), (200, 550), kind="static")
assert dirt.carve(pc.Rect(240, 540, 20, 20)) == 20 * 10
assert world.raycast((250, 500), (0, 1)).point == (250, 560)

bullets = world.add_many(
    pc.Circle(0, 0, 1),
    np.zeros((5000, 2)),
    group="bullet",
    collides_with="wall",
    enabled=False,
    gravity_scale=0,
)
volley = bullets[np.flatnonzero(~bullets.enabled)[:100]]
volley.positions, volley.velocities, volley.enabled = (700, 300), (9000, 0), True

hits = world.step(1 / 60).between("bullet", "wall")
bullets[bullets.index(hits.ids[:, 0])].enabled = False
assert len(hits) == 100 and not bullets.enabled.any()
