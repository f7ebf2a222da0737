from pycollide.browser import Canvas, load_level

world = await load_level("level.tmx", art=True)
canvas = Canvas()
canvas.fit(world.source["bounds"])
canvas.clear(world.source["background"])
canvas.draw_level(world, ["hills", "scenery", "ground"])
# Draw the hero here, between two layers.
canvas.draw_level(world, "coins")
