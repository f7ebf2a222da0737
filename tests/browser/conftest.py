import importlib.util
import io
from pathlib import Path

import pytest
from PIL import Image

from tests.support.browser import boot
from tests.support.servers import write_files

FONT = Path(importlib.util.find_spec("pygame").origin).with_name("freesansbold.ttf")

MAIN = """
import asyncio, js
import numpy as np
import pycollide as pc
from pycollide.browser import *

canvas = Canvas()


async def frames(count):
    for _ in range(count):
        await js.Promise.new(lambda done, _: js.requestAnimationFrame(done))
"""

LEVEL = """<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
<tileset firstgid="1" source="{tileset}"/>
<layer name="floor" width="2" height="1"><data encoding="csv">0,1</data></layer></map>"""

TILESET = """<tileset name="tiles" tilewidth="8" tileheight="8" tilecount="1" columns="1">
<tile id="0"><objectgroup><object x="0" y="5" width="8" height="3"/></objectgroup></tile></tileset>"""


@pytest.fixture(scope="package")
def blank(new_session_page, serve, tmp_path_factory):
    """A 400 x 300 page on a double-density screen, with a canvas and a few files to load."""
    picture = Image.new("RGBA", (8, 4))
    picture.paste((0, 128, 0, 255), (4, 0, 8, 4))
    png = io.BytesIO()
    picture.save(png, "PNG")
    files = {
        "main.py": MAIN,
        "half.png": png.getvalue(),
        "maps/é.tmx": LEVEL.format(tileset="../art/my tiles.tsx"),
        "maps/lost.tmx": LEVEL.format(tileset="gone.tsx"),
        "art/my tiles.tsx": TILESET,
        "wide.ttf": FONT.read_bytes(),
        "count.js": "window.runs = (window.runs ?? 0) + 1",
    }
    page = new_session_page(viewport={"width": 400, "height": 300}, device_scale_factor=2)
    yield boot(page, serve(write_files(tmp_path_factory.mktemp("blank"), files)))
    page.close()
