import pycollide as pc
from pycollide.browser import load_level

level = await load_level("level.tmx", art=True)
game = pc.World.from_json(level.to_json())
game.art = level.art
