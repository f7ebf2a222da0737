import sys

import numpy as np
import pygame
import pytest
from PIL import Image

from tests.formats.files import FIXTURES, alpha_of, load_cleanly, load_with_warnings, refusal, write

RING = FIXTURES / "ring.png"


@pytest.mark.parametrize("suffix", ["gif", "webp", "tiff", "TGA", "ico", "qoi", "dds"])
def test_pillow_reads_other_formats(tmp_path, suffix):
    with Image.open(RING) as image:
        image.save(tmp_path / f"ring.{suffix}")
    assert load_cleanly(tmp_path / f"ring.{suffix}")[0].shape == load_cleanly(RING)[0].shape


@pytest.mark.parametrize("suffix", ["jpg", "bmp", "avif"])
def test_a_photograph_is_its_rectangle(tmp_path, suffix):
    Image.new("RGB", (5, 3)).save(tmp_path / f"photo.{suffix}")
    (body,), (message,) = load_with_warnings(tmp_path / f"photo.{suffix}")
    assert body.shape.bounds == (0, 0, 5, 3)
    assert "no transparency" in message


def test_without_pillow_the_error_says_what_to_install(tmp_path, monkeypatch):
    Image.new("RGB", (5, 3)).save(tmp_path / "photo.jpg")
    monkeypatch.setitem(sys.modules, "PIL", None)
    assert "pip install pillow" in refusal(tmp_path / "photo.jpg")
    assert len(load_cleanly(RING)) == 1


def test_postscript_is_never_handed_to_pillow(tmp_path):
    path = write(tmp_path, "page.tga", "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 5 5\n")
    assert "does not start like" in refusal(path)


def test_a_cut_image_is_refused(tmp_path):
    Image.effect_noise((64, 64), 50).save(tmp_path / "whole.jpg")
    path = write(tmp_path, "cut.jpg", (tmp_path / "whole.jpg").read_bytes()[:900])
    assert refusal(path).startswith("cut.jpg: the image is damaged")


def test_pillow_images_and_pygame_surfaces_agree_with_the_file(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (7, 12, 4), dtype=np.uint8)
    image = Image.fromarray(pixels)
    image.save(tmp_path / "noise.png")
    for source in (tmp_path / "noise.png", image, pygame.image.load(tmp_path / "noise.png")):
        assert np.array_equal(alpha_of(source), pixels[:, :, 3])


def test_a_colour_key_is_transparent():
    surface = pygame.Surface((3, 2))
    surface.set_at((2, 0), "red")
    assert (alpha_of(surface) == 255).all()
    surface.set_colorkey("black")
    assert alpha_of(surface).tolist() == [[0, 0, 255], [0, 0, 0]]
