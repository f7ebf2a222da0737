"""Tiled's own renderer as a judge, and maps and pictures to give it."""

import io
import os
import shutil
import subprocess

import numpy as np
from PIL import Image

ORIENTATIONS = {
    "orthogonal": 'orientation="orthogonal" tilewidth="16" tileheight="16"',
    "isometric": 'orientation="isometric" tilewidth="32" tileheight="16"',
    **{
        f"{name} {axis} {index}": f'{options} staggeraxis="{axis}" staggerindex="{index}"'
        for name, options in {
            "staggered": 'orientation="staggered" tilewidth="32" tileheight="16"',
            "hexagonal": 'orientation="hexagonal" tilewidth="28" tileheight="24" hexsidelength="12"',
        }.items()
        for axis in "xy"
        for index in ("odd", "even")
    },
}


def rasterized(path, *options):
    """The map as Tiled draws it: RGBA as [row, column, channel]."""
    assert shutil.which("tmxrasterizer"), "install Tiled, whose tmxrasterizer is the judge of levels"
    target = path.with_suffix(".drawn.png")
    subprocess.run(
        ["tmxrasterizer", "--no-smoothing", *options, path, target],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        check=True,
        capture_output=True,
    )
    return np.array(Image.open(target).convert("RGBA"))


def png(pixels):
    data = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(data, "PNG")
    return data.getvalue()


def noise(width, height, seed, holes=0.2):
    """A picture that no flip, turn or shift maps onto itself."""
    chance = np.random.default_rng(seed)
    pixels = chance.integers(0, 256, (height, width, 4))
    pixels[:, :, 3] = 255 * (chance.random((height, width)) >= holes)
    return pixels


def filled_cell(kind):
    """A green picture of one cell, with the pixels whose centres are in it."""
    if kind == "orthogonal":
        inside = np.ones((16, 16), bool)
    else:
        width, height, side = (28, 24, 12) if "hexagonal" in kind else (32, 16, 0)
        y, x = np.abs(np.mgrid[:height, :width] + 0.5 - [[[height / 2]], [[width / 2]]])
        if " x " in kind:
            inside = x <= width / 2 - y * (width - side) / height
        else:
            inside = y <= height / 2 - x * (height - side) / width
    return inside[:, :, None] * np.array([0, 128, 0, 255])


def cells(values, columns=6, rows=5, seed=1):
    return np.random.default_rng(seed).choice(np.array(values, np.int64), (rows, columns))


def csv(grid):
    return ",".join(map(str, np.ravel(grid).tolist()))


def layer(grid, options="", name="Tiles"):
    size = f'width="{len(grid[0])}" height="{len(grid)}"'
    return f'<layer name="{name}" {size} {options}><data encoding="csv">{csv(grid)}</data></layer>'


def tileset(picture, width, height, inside="", options="", first=1, image=""):
    size = f'tilewidth="{width}" tileheight="{height}"'
    source = f'<image source="{picture}" {image}/>' if picture else ""
    return f'<tileset firstgid="{first}" name="set {first}" {size} {options}>{source}{inside}</tileset>'


def level(*parts, kind="orthogonal", options="", size=(6, 5)):
    return f'<map {ORIENTATIONS[kind]} width="{size[0]}" height="{size[1]}" {options}>{"".join(parts)}</map>'
