"""Maps that use each thing that Tiled can draw, and their pictures."""

import base64

import numpy as np

from tests.formats.files import FLIP_DIAGONAL, FLIP_X, FLIP_Y
from tests.formats.levels.rasterizer import (
    ORIENTATIONS,
    cells,
    csv,
    filled_cell,
    layer,
    level,
    noise,
    png,
    tileset,
)

FLIPS = [x | y | diagonal for x in (0, FLIP_X) for y in (0, FLIP_Y) for diagonal in (0, FLIP_DIAGONAL)]
PLAIN = [0, 1, 2, 3, 4]
FLIPPED = [0, *(tile | flips for tile in (1, 4) for flips in FLIPS)]
MIRRORED = [value for value in FLIPPED if not value & FLIP_DIAGONAL]

SQUARES = tileset("art/sheet.png", 16, 16)
TALL = tileset("art/sheet.png", 24, 32)
COLLECTION = tileset(
    "",
    40,
    40,
    '<tile id="0"><image source="art/small.png" width="10" height="6"/></tile>'
    '<tile id="3"><image source="art/large.png" width="40" height="26"/></tile>',
)


def keyed():
    pixels = noise(32, 32, 5, holes=0)
    pixels[::3, ::2, :3] = 255, 0, 255
    return pixels


def things(*objects, options=""):
    listed = "".join(f'<object id="{number}" {each}/>' for number, each in enumerate(objects, 1))
    return f'<objectgroup name="Things" {options}>{listed}</objectgroup>'


def picture_layer(options="", source="art/large.png"):
    return f'<imagelayer name="Picture" {options}><image source="{source}"/></imagelayer>'


def chunks(kind):
    parts = [
        f'<chunk x="{x}" y="{y}" width="16" height="16">{csv(cells(PLAIN[1:], 16, 16, x + 20))}</chunk>'
        for x, y in ((-16, -16), (0, -16))
    ]
    content = f'<layer name="Tiles" width="6" height="5"><data encoding="csv">{"".join(parts)}</data></layer>'
    return level(SQUARES, content, kind=kind, options='infinite="1"')


PILE = ['gid="1" x="30" y="60"', 'gid="2" x="20" y="50"', 'gid="3" x="40" y="50"', 'gid="4" x="34" y="44"']
PICTURES = {
    "art/sheet.png": png(noise(67, 71, 1)),
    "art/small.png": png(noise(10, 6, 2)),
    "art/large.png": png(noise(40, 26, 3)),
    "art/keyed.png": png(keyed()),
}

# Each is drawn pixel for pixel as tmxrasterizer draws it.
JUDGED = {
    "flips": level(SQUARES, layer(cells(FLIPPED, 40, 5)), size=(40, 5)),
    "margin and spacing": level(
        tileset("art/sheet.png", 16, 16, options='margin="3" spacing="2"'), layer(cells(range(10)))
    ),
    "collection": level(COLLECTION, layer(cells([0, 0, 1, 4, 4 | FLIP_X, 4 | FLIP_DIAGONAL]))),
    "tile offset": level(
        tileset("art/sheet.png", 24, 32, '<tileoffset x="-5" y="7"/>'), layer(cells(FLIPPED))
    ),
    "two tilesets": level(
        SQUARES,
        tileset("art/keyed.png", 16, 16, first=17, image='trans="ff00ff"'),
        layer(cells([1, 16, 17, 20])),
    ),
    "groups": level(
        SQUARES,
        layer(cells(PLAIN), name="Back"),
        '<group name="Near" offsetx="3" offsety="2" opacity="0.8" tintcolor="#ffc080">',
        layer(cells(PLAIN, seed=2), 'offsetx="4" opacity="0.5" tintcolor="#c080ffff"'),
        layer(cells(PLAIN, seed=3), 'visible="0"', name="Secret"),
        "</group>",
        f'<group name="Hidden" visible="0">{layer(cells(PLAIN, seed=4), name="Inner")}</group>',
    ),
    "image layers": level(
        SQUARES,
        picture_layer('offsetx="9" offsety="5"'),
        layer(cells([0, 1])),
        picture_layer('opacity="0.5"'),
    ),
    "objects by height": level(TALL, things(*PILE, 'gid="1" x="5" y="40" visible="0"')),
    "objects in order": level(TALL, things(*PILE, options='draworder="index" opacity="0.6"')),
    "objects sized and turned": level(
        COLLECTION,
        things(
            'gid="1" x="2" y="20" width="30" height="18"',
            f'gid="{4 | FLIP_X}" x="50" y="30"',
            f'gid="{4 | FLIP_Y}" x="10" y="35" rotation="90"',
        ),
    ),
    "aligned objects": level(
        tileset("art/sheet.png", 24, 32, '<tileoffset x="2" y="1"/>', 'objectalignment="center"'),
        things('gid="2" x="40" y="40" width="48" height="64" rotation="180"'),
    ),
    "isometric objects": level(TALL, things(*PILE, 'gid="2" x="60" y="46"'), kind="isometric"),
    **{
        order: level(TALL, layer(cells(PLAIN)), options=f'renderorder="{order}"')
        for order in ("right-down", "right-up", "left-down", "left-up")
    },
    **{
        kind: level(TALL, layer(cells(MIRRORED if "hexagonal" in kind else FLIPPED)), kind=kind)
        for kind in ORIENTATIONS
    },
    **{f"infinite {kind}": chunks(kind) for kind in ("orthogonal", "staggered y odd", "hexagonal x even")},
}


GRID = cells(PLAIN)
CLASSED = tileset("art/sheet.png", 24, 32, '<tile id="1" type="ladder"/>')
FRAMES = '<frame tileid="1" duration="300"/><frame tileid="2" duration="400"/>'
ANIMATED = tileset("art/sheet.png", 16, 16, f'<tile id="0"><animation>{FRAMES}</animation></tile>')
INLINE = f'<data encoding="base64">{base64.b64encode(PICTURES["art/sheet.png"]).decode()}</data>'
SOLID = {"orthogonal": (16, 16), "isometric": (32, 16), "hexagonal y odd": (28, 24)}


def with_cell(row, column, value):
    grid = GRID.copy()
    grid[row, column] = value
    return grid


MAPS = {
    **JUDGED,
    "before": level(CLASSED, layer(GRID), things(*PILE)),
    "edited": level(CLASSED, layer(with_cell(1, slice(None), [0, 3, 4, 0, 1, 1])), things(*PILE[1:])),
    "moved": level(
        CLASSED,
        layer(GRID * (GRID != 2), 'offsetx="8" offsety="3"'),
        things('gid="1" x="36" y="40" rotation="90"', PILE[1], PILE[3], 'gid="2" x="70" y="70"'),
    ),
    "animated": level(ANIMATED, layer([[1, 4]]), things('gid="1" x="32" y="16"')),
    **{
        f"frame {tile}": level(SQUARES, layer([[tile, 4]]), things(f'gid="{tile}" x="32" y="16"'))
        for tile in (2, 3)
    },
    "parallax": level(
        TALL,
        '<group parallaxx="0.5">',
        layer(GRID, 'parallaxx="0.5" parallaxy="1.5"'),
        things(*PILE, options='parallaxy="0"'),
        "</group>",
        options='parallaxoriginx="310" parallaxoriginy="220"',
    ),
    # With the view's middle 40 right of that origin and 20 above it.
    "shifted": level(
        TALL, layer(GRID, 'offsetx="30" offsety="10"'), things(*PILE, options='offsetx="20" offsety="-20"')
    ),
    "repeating": level(picture_layer('offsetx="7" offsety="3" repeatx="1"')),
    "lost": level(SQUARES, tileset("gone.png", 16, 16, first=50), layer(GRID + 50 * (GRID == 0))),
    "inline": level(tileset("", 16, 16, f'<image format="png">{INLINE}</image>'), layer(GRID)),
    "crowded": level(
        SQUARES,
        layer(np.ones((150, 150), int)),
        things(*[f'gid="2" x="{n % 40 * 60}" y="{n // 40 * 90}"' for n in range(1000)]),
    ),
    "spelled": level('<tileset firstgid="1" source="ART/Squares.tsx"/>', layer(GRID)),
    "recent": level(
        tileset(
            "",
            32,
            24,
            '<tile id="0" x="3" y="2" width="32" height="24"><image source="art/large.png"/></tile>',
            'tilerendersize="grid" fillmode="preserve-aspect-fit"',
        ),
        layer([[0, 1]]),
        things('gid="1" x="16" y="14" width="16" height="12" opacity="0.5"', options='mode="add"'),
    ),
    "vast": level(picture_layer(source="art/vast.svg")),
    "spare": level(SQUARES, tileset("art/large.png", 40, 26, first=90), layer(GRID)),
    "spare used": level(
        SQUARES, tileset("art/large.png", 40, 26, first=90), layer(np.where(GRID[2, 2] == GRID, 90, GRID))
    ),
    "kept": level(SQUARES, layer(GRID)),
    **{
        f"solid {kind}": level(
            tileset(f"art/{kind}.png", *size), layer(np.ones((90, 90), int)), kind=kind, size=(90, 90)
        )
        for kind, size in SOLID.items()
    },
}
TILED_FILES = {
    "art/vast.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9000" height="9000"/>',
    "art/squares.tsx": tileset("Sheet.PNG", 16, 16),
    **PICTURES,
    **{f"art/{kind}.png": png(filled_cell(kind)) for kind in SOLID},
    **{f"{name}.tmx": text for name, text in MAPS.items()},
}
