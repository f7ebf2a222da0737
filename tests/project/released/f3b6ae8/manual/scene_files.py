import pycollide as pc

world = pc.World.from_json("""
{"format": "pycollide", "version": 1,
 "bodies": [{"name": "ball", "shape": {"type": "circle", "x": 0, "y": 0, "radius": 20}, "position": [100, 80]}]}
""")
assert world.find(name="ball")[0].position == (100, 80)

import json

assert json.loads(world.to_json())["version"] == 1
world[0].rotates = True
assert json.loads(world.to_json())["version"] == 2
