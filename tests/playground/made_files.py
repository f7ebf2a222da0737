"""Small maps, tilesets and sheets for the playground's tests, as {path: bytes}."""

import io
import json

from PIL import Image

GREEN, ORANGE = (0, 200, 60), (250, 140, 0)


def png(size, *patches):
    """Each patch is a colour and a box."""
    image, file = Image.new("RGBA", size), io.BytesIO()
    for colour, box in patches:
        image.paste((*colour, 255), box)
    image.save(file, "PNG")
    return file.getvalue()


def tile_picture(colour=GREEN):
    return {"art/tiles.png": png((32, 32), (colour, (0, 0, 32, 32)))}


def tileset(height=32):
    """Its one tile is solid for `height` pixels from the top."""
    text = f"""<tileset name="tiles" tilewidth="32" tileheight="32" tilecount="1" columns="1">
        <image source="tiles.png" width="32" height="32"/>
        <tile id="0"><objectgroup><object x="0" y="0" width="32" height="{height}"/></objectgroup></tile>
    </tileset>"""
    return {"art/tiles.tsx": text.encode()}


def tiled_map(name="one", door=200, layout='orientation="orthogonal"'):
    """Two layers called Walls, one of them in a group, and a door."""
    text = f"""<map {layout} width="3" height="2" tilewidth="32" tileheight="32">
        <tileset firstgid="1" source="art/tiles.tsx"/>
        <layer id="1" name="Walls" width="3" height="2"><data encoding="csv">0,0,0,1,1,0</data></layer>
        <group id="2" name="Cave">
            <layer id="3" name="Walls" width="3" height="2"><data encoding="csv">0,0,1,0,0,0</data></layer>
        </group>
        <objectgroup id="4" name="Things">
            <object id="1" name="door of {name}" x="{door}" y="0" width="20" height="40"/>
        </objectgroup>
    </map>"""
    return {f"{name}.tmx": text.encode()}


def ldtk_project():
    """One level with a floor of two cells, drawn with the tile picture, and a hero."""
    shared = {"__cWid": 2, "__cHei": 2, "__gridSize": 32, "__opacity": 1, "visible": True}
    shared |= {"__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "gridTiles": [], "autoLayerTiles": []}
    tiles = [{"px": [x, 32], "src": [0, 0], "f": 0, "t": 0, "a": 1} for x in (0, 32)]
    hero = {"__identifier": "Hero", "iid": "h", "__pivot": [0, 0], "px": [8, 0], "width": 16, "height": 16}
    layers = [
        shared | {"__identifier": "Actors", "__type": "Entities", "iid": "a", "layerDefUid": 1},
        shared | {"__identifier": "Floor", "__type": "IntGrid", "iid": "f", "layerDefUid": 2},
    ]
    layers[0] |= {"entityInstances": [hero | {"defUid": 4, "fieldInstances": []}]}
    layers[1] |= {"intGridCsv": [0, 0, 1, 1], "autoLayerTiles": tiles, "__tilesetDefUid": 3}
    layers[1] |= {"__tilesetRelPath": "art/tiles.png"}
    sheet = {"uid": 3, "identifier": "Tiles", "relPath": "art/tiles.png", "pxWid": 32, "pxHei": 32}
    definitions = {
        "layers": [
            {"uid": 1, "identifier": "Actors"},
            {"uid": 2, "identifier": "Floor", "intGridValues": []},
        ],
        "entities": [{"uid": 4, "identifier": "Hero"}],
        "tilesets": [sheet | {"tileGridSize": 32, "spacing": 0, "padding": 0}],
    }
    level = {"identifier": "Start", "iid": "s", "uid": 0, "worldX": 0, "worldY": 0, "pxWid": 64, "pxHei": 64}
    project = {"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": definitions}
    project |= {"levels": [level | {"fieldInstances": [], "layerInstances": layers}]}
    return {"game.ldtk": json.dumps(project).encode()}


def sheet(**meta):
    """Frames of 32 x 32 with bars 8, 16 and 24 wide. "walk" has the first two, and the last is orange."""
    bars = [(GREEN, (0, 0, 8, 32)), (GREEN, (32, 0, 48, 32)), (ORANGE, (64, 0, 88, 32))]
    frames = [
        {"filename": f"hero {n}", "frame": {"x": 32 * n, "y": 0, "w": 32, "h": 32}, "duration": 100}
        for n in range(3)
    ]
    tags = [{"name": "walk", "from": 0, "to": 1}, {"name": "jump", "from": 2, "to": 2}]
    text = json.dumps({"frames": frames, "meta": {"image": "hero.png", "frameTags": tags, **meta}})
    return {"hero.json": text.encode(), "hero.png": png((96, 32), *bars)}
