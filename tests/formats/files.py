"""Writes small files for the tests, and compares worlds."""

import json
import shutil
import warnings
from pathlib import Path

import pytest

import pycollide as pc

FIXTURES = Path(__file__).parent / "fixtures"
TEXT_FIXTURES = ["level.tmx", "level.tmj", "drawing.svg", "bodies.json"]
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 0x8000_0000, 0x4000_0000, 0x2000_0000


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict | list):
        content = json.dumps(content)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def copy_fixtures(folder):
    shutil.copytree(FIXTURES, folder, dirs_exist_ok=True)
    return folder


def svg(content, root=""):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {root}>\n{content}\n</svg>'


def tmx(content, tileset="", tileset_options="", size=(32, 32), options=""):
    return (
        f'<map tilewidth="32" tileheight="32" {options}>\n'
        f'<tileset firstgid="1" name="set" tilewidth="{size[0]}" tileheight="{size[1]}" {tileset_options}>'
        f"{tileset}</tileset>\n{content}\n</map>"
    )


def tile_layer(cells, width=1, height=1, data='encoding="csv"', name="Tiles", options=""):
    size = f'width="{width}" height="{height}"'
    return f'<layer name="{name}" {size} {options}><data {data}>{cells}</data></layer>'


def objects(content):
    return f'<objectgroup name="Objects">{content}</objectgroup>'


def load_with_warnings(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        world = pc.load(path, **options)
    assert all(each.category is pc.FormatWarning for each in caught), [str(each) for each in caught]
    return world, [str(each.message) for each in caught]


def load_cleanly(path, **options):
    world, messages = load_with_warnings(path, **options)
    assert messages == []
    return world


def alpha_of(source):
    """An image's alpha as its masks tell it: the number of thresholds that each pixel reaches."""
    return sum(pc.Mask.from_image(source, threshold=level).pixels for level in range(1, 256))


def refusal(path):
    with pytest.raises(pc.FormatError) as caught:
        pc.load(path)
    return str(caught.value)


def named(world, name):
    (body,) = world.find(name=name)
    return body


def covers(body, x, y):
    return pc.overlaps(body.placed, pc.Point(x, y))


def scene(world):
    return json.loads(world.to_json())
