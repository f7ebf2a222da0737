from pathlib import Path

import pycollide as pc

Path("level.tmx").write_text("""
<map width="2" height="1" tilewidth="32" tileheight="32">
 <tileset firstgid="1" tilewidth="32" tileheight="32"><image source="coins.png"/></tileset>
 <layer name="Coins" width="2" height="1"><data encoding="csv">1,1</data></layer>
</map>""")
info = pc.inspect_file("level.tmx")
assert (info.kind, info.layers, info.missing_pictures) == ("map", {"Coins": "tiles"}, ("coins.png",))

world = pc.load("level.tmx")
world[0].tiles[0, 0] = 0
pc.save(world, "progress.json")
(coins,) = pc.load("progress.json").find(name="Coins")
assert coins.tiles[0].tolist() == [0, 1]
