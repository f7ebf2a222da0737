from pycollide.browser import Canvas, load_level, load_sheet

world = await load_level("level.tmx", art=True)
sheet = await load_sheet("hero.json", origin=(10, 20))
run = sheet.animation("run")
crowd = world.add_many(sheet[0].mask, [(20 * x, 224) for x in range(9)])

canvas = Canvas()
canvas.draw_level(world)
canvas.draw(run.at(0.25), position=(200, 176), scale=(-1, 1))  # mirrored
canvas.draw_bodies(crowd, run.frames, run.indices(0.1 * crowd.ids))  # each at a time of its own
