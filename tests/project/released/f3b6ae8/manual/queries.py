import pycollide as pc

world = pc.World()
world.add_walls((0, 0, 800, 600))
bricks = world.add(pc.TileMap([[1, 1, 1]], (20, 10)), (400, 100), kind="static", name="bricks")
player = world.add(pc.Circle(0, 0, 10), (100, 500))

assert world.query(pc.Point(105, 500)) == [player]
assert world.raycast((450, 300), (0, -1)).cell == (0, 2)
assert [hit.body.name for hit in world.raycast_all((450, 300), (0, -1))] == ["bricks", "top"]

assert world.raycast(player.position, (-1, 0)).body is player
assert world.raycast(player.position, (-1, 0), skip_start=True).body.name == "left"

view = world.visible(player.position, 300, direction=0, angle=1, exclude=player)
assert pc.overlaps(view, pc.Point(300, 480)) and not pc.overlaps(view, pc.Point(200, 590))
