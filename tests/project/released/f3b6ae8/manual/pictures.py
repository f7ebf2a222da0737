import numpy as np
import png

import pycollide as pc

# Three frames of 8 x 8 in grey and alpha, each with a taller bar.
alpha = np.hstack([np.arange(8)[::-1, None].repeat(8, 1) < height for height in (2, 4, 6)])
png.from_array((255 * alpha.repeat(2, 1)).tolist(), "LA").save("piston.png")

sheet = pc.load_sheet("piston.png", frame=(8, 8), origin=(4, 8))
rise = sheet.animation([0, 1, 2, 1], frame_duration=0.05)

world = pc.World()
piston = world.add(sheet[0].mask, kind="kinematic")
world.add(pc.Circle(0, -7, 2))
touching = []
for step in range(4):
    piston.shape = rise.at(step / 20).mask
    touching.append(len(world.detect()))
assert touching == [0, 0, 1, 0]
