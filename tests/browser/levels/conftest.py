import io

import numpy as np
import pytest
from PIL import Image

from tests.browser.levels.drawn import HEIGHT, MAIN, WIDTH, drawn, wrong_pixels
from tests.browser.levels.ldtk_projects import LDTK_FILES
from tests.browser.levels.tiled_maps import TILED_FILES
from tests.formats.levels.rasterizer import noise, rasterized
from tests.support.browser import boot
from tests.support.servers import write_files


def encoded(pixels, kind, **options):
    data = io.BytesIO()
    Image.fromarray(pixels.astype(np.uint8)).save(data, kind, **options)
    return data.getvalue()


FILES = {
    "main.py": MAIN,
    **TILED_FILES,
    **LDTK_FILES,
    "a.webp": encoded(noise(9, 7, 1), "WEBP", lossless=True),
    "a.gif": encoded(noise(9, 7, 1), "GIF"),
    "a.jpg": encoded(noise(9, 7, 1)[:, :, :3], "JPEG"),
    "broken.webp": b"RIFF....WEBP",
}


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("levels"), FILES)


@pytest.fixture(scope="package")
def page(new_session_page, serve, folder):
    page = new_session_page(viewport={"width": WIDTH, "height": HEIGHT})
    yield boot(page, serve(folder))
    page.close()


@pytest.fixture
def looks_like(page, folder):
    """Checks that some Python draws what Tiled draws for a map."""

    def check(code, name, *options):
        expected = rasterized(folder / f"{name}.tmx", *options)[:HEIGHT, :WIDTH]
        assert expected[:, :, 3].sum() > 100_000
        assert wrong_pixels(drawn(page, code, expected.shape), expected) == 0

    return check
