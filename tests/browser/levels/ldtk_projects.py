"""LDtk projects that use each thing that the editor can draw."""

import json

import numpy as np

from tests.formats.levels.ldtk import entity, layer, level, project, saved_apart, tile

chance = np.random.default_rng(7)


def scattered(count):
    """Tiles that overlap, off the grid, with every flip and some translucent."""
    return [
        tile(
            *chance.integers(0, 56, 2).tolist(),
            (8 * chance.integers(0, 8, 2)).tolist(),
            n % 4,
            a=1 - n % 3 / 4,
        )
        for n in range(count)
    ]


def painted(name, place, **more):
    return level(
        name,
        layer("Decor", offset=(3, 5), gridTiles=scattered(30), __opacity=0.6),
        layer("Walls", [[1] * 8] * 8, autoLayerTiles=scattered(60)),
        layer("Shade", autoLayerTiles=scattered(20), visible=name != "West"),
        place=place,
        size=(64, 64),
        **more,
    )


def ruled(cell, source):
    return tile(8 * (cell % 4), 8 * (cell // 4), source, d=[1, cell])


def shown(number, size, pivot=(0.5, 1)):
    picture = {"tilesetUid": 1, "x": 8, "y": 16, "w": 8, "h": 6}
    return entity("Thing", 40 * number + 20, 30, size, pivot, defUid=number, __tile=picture)


DIRT, MOSS, RUNG, SHADE = (0, 0), (8, 0), (16, 0), (24, 0)
MODES = {
    "Stretch": (16, 18),
    "FitInside": (16, 24),
    "Cover": (8, 12),
    "Repeat": (20, 9),
    "FullSizeCropped": (4, 4),
    "FullSizeUncropped": (4, 4),
    "NineSlice": (16, 12),
}
CROPPED = {"topLeftPx": [2, 1], "scale": [2, 2], "cropRect": [4, 3, 15, 10]}
ICON = {"__smartColor": "#FF8000", "__tile": {"tilesetUid": 2, "x": 0, "y": 0, "w": 16, "h": 16}}
PROJECTS = {
    "painted": project(painted("West", (0, 0)), painted("East", (590, 20)), painted("Far", (9000, 0))),
    "plain": project(level("A", layer("Walls", [[1, 2], [0, 7]], offset=(4, 0)))),
    "ruled": project(
        level(
            "A",
            layer("Shade", autoLayerTiles=[ruled(4, SHADE)]),
            layer(
                "Walls",
                autoLayerTiles=[
                    *(ruled(cell, DIRT) for cell in (5, 7, 8, 9, 10)),
                    *(ruled(cell, MOSS) for cell in (4, 11)),
                    *(ruled(cell, RUNG) for cell in (2, 6)),
                ],
            ),
        )
    ),
    "entities": project(
        level(
            "A", layer("Things", entityInstances=[shown(n, size) for n, size in enumerate(MODES.values())])
        ),
        entities=[
            {"uid": uid, "tileRenderMode": mode, "nineSliceBorders": [1, 2, 2, 3]}
            for uid, mode in enumerate(MODES)
        ],
    ),
    "icons": project(level("A", layer("Things", entityInstances=[entity("Key", 20, 30, **ICON)]))),
    "backgrounds": project(
        level("Cropped", bgRelPath="art/large.png", bgPos="Cover", __bgPos=CROPPED),
        level("Repeated", place=(40, 0), bgRelPath="art/small.png", bgPos="Repeat", __bgPos=CROPPED),
    ),
    **{
        name: project(
            level("A", layer("Decor", gridTiles=[tile(16, 16, MOSS)]), place=(100, 50), size=(400, 200)),
            defined={
                "Decor": {"parallaxFactorX": factor, "parallaxFactorY": 0.2, "parallaxScaling": shrinks}
            },
        )
        for name, factor, shrinks in (("drifting", 0.5, False), ("near", -1, True))
    },
}
_APART = saved_apart(PROJECTS["painted"], "apart")
LDTK_FILES = {
    name: json.dumps(content)
    for name, content in {**{f"{name}.ldtk": whole for name, whole in PROJECTS.items()}, **_APART}.items()
}
