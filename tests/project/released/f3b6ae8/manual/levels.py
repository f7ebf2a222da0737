from pathlib import Path

import pycollide as pc

Path("level.tmx").write_text("""
<map orientation="orthogonal" width="4" height="2" tilewidth="32" tileheight="32">
 <tileset firstgid="1" name="things" tilewidth="32" tileheight="32" tilecount="2">
  <tile id="1" type="coin"><properties><property name="points" type="int" value="5"/></properties></tile>
 </tileset>
 <layer name="Ground" width="4" height="2"><data encoding="csv">0,0,0,0, 1,1,1,1</data></layer>
 <layer name="Coins" width="4" height="2"><data encoding="csv">0,2,0,2, 0,0,0,0</data></layer>
 <layer name="Clouds" width="4" height="2"><data encoding="csv">1,0,0,0, 0,0,0,0</data></layer>
 <objectgroup name="Markers"><object id="7" name="start" x="16" y="20"><point/></object></objectgroup>
</map>""")

world = pc.load(
    "level.tmx",
    layers={"Coins": {"sensor": True}, "Markers": {"sensor": True}, "Clouds": None},
    tiles={2: pc.Circle(16, 16, 8)},
)
(coins,) = world.find(name="Coins")
(start,) = world.find(name="start")
hero = world.add(pc.Circle(0, 0, 10), position=start.position, kind="kinematic")
world.move_and_slide(hero, (30, 0))

score = 0
for row, column in coins.cells(hero.placed):
    tile = coins.data["tiles"][str(coins.tiles[row, column])]
    score += tile["properties"]["points"]
    coins.tiles[row, column] = 0
assert score == 5

world = pc.load("level.tmx", layers={"Clouds": None}, tiles={"coin": {"sensor": True}})
(coins,) = world.find(name="coin")
assert coins.sensor and coins.tiles[0].tolist() == [0, 2, 0, 2]

(start,) = world.find(name="start")
assert (start.source["id"], start.source["layer"]) == (7, "Markers")
by_id = {body.source["id"]: body for body in world}  # follows a property that refers to an object
assert world.source["bounds"] == [0, 0, 128, 64]

assert coins.data["tiles"]["2"] == {
    "id": 2,  # without the flip bits
    "tileset": "things",
    "local_id": 1,
    "class": "coin",
    "flips": [],  # any of "x", "y" and "diagonal"
    "properties": {"points": 5},
}

hexagons = pc.TileMap([[1, 0], [1, 1]], (28, 32), stagger="odd-rows", side=16)
assert hexagons.cell_center(1, 0) == (28, 40)
assert hexagons.cell_at((40, 10)) == (0, 1)  # empty cells count; outside the grid it is None

import json

layers = [
    {"__identifier": "Things", "__type": "Entities", "__gridSize": 16, "entityInstances": [
        {"__identifier": "Hero", "px": [8, 16], "__pivot": [0.5, 1], "width": 10, "height": 14,
         "fieldInstances": [{"__identifier": "lives", "__type": "Int", "__value": 3}]}]},
    {"__identifier": "Walls", "__type": "IntGrid", "__gridSize": 16, "__cWid": 2, "__cHei": 2,
     "intGridCsv": [0, 0, 1, 1]},
]  # fmt: skip
cave = {"identifier": "Cave", "worldX": 320, "pxWid": 32, "pxHei": 32, "layerInstances": layers}
Path("game.ldtk").write_text(json.dumps({"jsonVersion": "1.5.3", "levels": [cave]}))

walls, hero = pc.load("game.ldtk", level="Cave")
assert (walls.tiles[1, 0], hero.position, hero.data) == (1, (8, 16), {"lives": 3})
assert pc.load("game.ldtk")[1].position == (328, 16)
