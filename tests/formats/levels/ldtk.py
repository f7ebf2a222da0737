"""Makes LDtk projects, with the keys that the editor writes for games."""

import json

TILESET = {"uid": 1, "identifier": "Tiles", "relPath": "art/sheet.png", "tileGridSize": 8}
ICONS = {
    "uid": 2,
    "identifier": "Internal_Icons",
    "relPath": None,
    "embedAtlas": "LdtkIcons",
    "tileGridSize": 16,
}
VALUES = [
    {"value": 1, "identifier": "dirt", "color": "#AA5500"},
    {"value": 2, "identifier": "ladder", "color": "#0000FF"},
    {"value": 7, "identifier": None, "color": "#00FF00"},
]
LAYERS = {
    "Things": (10, "Entities"),
    "Decor": (11, "Tiles"),
    "Walls": (12, "IntGrid"),
    "Shade": (13, "AutoLayer"),
}
WALLS = [[0, 0, 2, 0], [1, 1, 2, 1], [1, 1, 1, 1]]


def fields(**typed):
    return [{"__identifier": name, "__type": kind, "__value": value} for name, (kind, value) in typed.items()]


def entity(name, x, y, size=(8, 12), pivot=(0.5, 1), **more):
    placed = {"px": [x, y], "width": size[0], "height": size[1], "__pivot": list(pivot)}
    return {"__identifier": name, "iid": f"{name}-{x}", "defUid": 20, "fieldInstances": [], **placed, **more}


def tile(x, y, source, flips=0, **more):
    return {"px": [x, y], "src": list(source), "f": flips, "a": 1, **more}


def layer(name, grid=WALLS, offset=(0, 0), **more):
    uid, kind = LAYERS[name]
    return {
        "__identifier": name,
        "__type": kind,
        "__cWid": len(grid[0]),
        "__cHei": len(grid),
        "__gridSize": 8,
        "__opacity": 1,
        "__pxTotalOffsetX": offset[0],
        "__pxTotalOffsetY": offset[1],
        "__tilesetDefUid": 1 if more.keys() & {"autoLayerTiles", "gridTiles"} else None,
        "iid": f"{name}-layer",
        "layerDefUid": uid,
        "visible": True,
        "intGridCsv": [value for row in grid for value in row] if kind == "IntGrid" else [],
        "autoLayerTiles": [],
        "gridTiles": [],
        "entityInstances": [],
        **more,
    }


def level(name, *layers, place=(0, 0), size=(32, 24), **more):
    """Layers are listed from the front to the back."""
    return {
        "identifier": name,
        "iid": f"{name}-level",
        "worldX": place[0],
        "worldY": place[1],
        "worldDepth": 0,
        "pxWid": size[0],
        "pxHei": size[1],
        "__bgColor": "#40465B",
        "fieldInstances": [],
        "layerInstances": list(layers),
        **more,
    }


def project(*levels, entities=({"uid": 20},), defined=None, **more):
    """`defined` has more keys for the definitions of layers, by name."""
    extras = {"Walls": {"intGridValues": VALUES}, "Shade": {"autoSourceLayerDefUid": 12}}
    layers = [
        {"identifier": name, "uid": uid, "__type": kind}
        | extras.get(name, {})
        | (defined or {}).get(name, {})
        for name, (uid, kind) in LAYERS.items()
    ]
    defs = {"layers": layers, "entities": list(entities), "tilesets": [TILESET, ICONS]}
    whole = {
        "jsonVersion": "1.5.3",
        "worldLayout": "Free",
        "defs": defs,
        "levels": list(levels),
        "worlds": [],
    }
    return json.loads(json.dumps(whole | more))


def saved_apart(whole, folder="game"):
    """The project and its levels' files, by their paths."""
    files = {f"{folder}/{each['identifier']}.ldtkl": each for each in whole["levels"]}
    stubs = [each | {"layerInstances": None, "externalRelPath": path} for path, each in files.items()]
    return {f"{folder}.ldtk": whole | {"levels": stubs}, **files}


def two_levels():
    typed = fields(
        hp=("Int", 3.0),
        speed=("Float", 2),
        waits=("Array<Float>", [1, None, 0.5]),
        loot=("Array<LocalEnum.Item>", ["Key"]),
        home=("Point", {"cx": 1.0, "cy": 2}),
        opens=("EntityRef", {"entityIid": "Door-30", "levelIid": "Cave-level"}),
        note=("String", None),
    )
    lever = entity(
        "Lever", 12, 8, fieldInstances=typed, __tile={"tilesetUid": 1, "x": 8, "y": 0, "w": 8, "h": 8}
    )
    rules = [tile(8 * (cell % 4), 8 * (cell // 4), (8, 8), d=[1, cell]) for cell in (4, 5, 7)]
    return project(
        level(
            "Start",
            layer("Things", offset=(1, 2), entityInstances=[lever]),
            layer("Decor", gridTiles=[tile(0, 0, (16, 0), 1)]),
            layer("Walls", autoLayerTiles=rules),
            layer("Shade", autoLayerTiles=rules[:1]),
            fieldInstances=fields(music=("String", "calm")),
            __neighbours=[{"levelIid": "Cave-level", "dir": "e"}],
        ),
        level(
            "Cave",
            layer("Things", entityInstances=[entity("Door", 30, 8, (2, 16), (0, 0))]),
            layer("Walls", [[1, 0, 0, 7]], offset=(0, 16)),
            place=(32, -8),
        ),
    )
