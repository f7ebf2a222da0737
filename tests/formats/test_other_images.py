import struct
import sys
import zlib

import numpy as np
import pygame
import pytest
from PIL import Image

import pycollide as pc
from tests.formats.files import FIXTURES, alpha_of, load_cleanly, load_with_warnings, refusal, write
from tests.formats.test_core_sprites import chunk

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


@pytest.mark.parametrize("size", [(32, 32), (70, 3), (1, 65), (0, 0)])
def test_a_pygame_mask_keeps_its_pixels(size):
    solid = np.random.default_rng(1).random(size[::-1]) < 0.5
    theirs = pygame.mask.Mask(size)
    for y, x in np.argwhere(solid).tolist():
        theirs.set_at((x, y))
    assert pc.Mask(theirs) == pc.Mask.from_image(theirs) == pc.Mask(solid)


ROWS = bytes([0, 1, 2, 3, 255, 0, 0, 0, 0])
PIXELS, END = chunk(b"IDAT", zlib.compress(ROWS)), chunk(b"IEND", b"")
INDEXED = chunk(b"IDAT", zlib.compress(bytes([0, 0, 1]))) + END
HARMLESS = {
    "sBIT of RGB": (6, chunk(b"sBIT", b"\10\10\10") + PIXELS + END),
    "bKGD of a palette": (6, chunk(b"bKGD", b"\0") + PIXELS + END),
    "tRNS beside alpha": (6, chunk(b"tRNS", bytes(6)) + PIXELS + END),
    "PLTE of odd length": (6, chunk(b"PLTE", bytes(4)) + PIXELS + END),
    "long pHYs": (6, chunk(b"pHYs", bytes(12)) + PIXELS + END),
    "a million bytes too many": (6, chunk(b"IDAT", zlib.compress(ROWS + bytes(10**6))) + END),
    "no zlib trailer": (6, chunk(b"IDAT", zlib.compress(ROWS)[:-4]) + END),
    "bad checksum of a text": (6, PIXELS + chunk(b"tEXt", b"a\0b")[:-4] + bytes(4) + END),
    "no IEND": (6, PIXELS),
    "half an IEND": (6, PIXELS + END[:6]),
    "bytes after IEND": (6, PIXELS + END + b"more" * 9),
    "tRNS longer than its palette": (3, chunk(b"PLTE", bytes(6)) + chunk(b"tRNS", b"\xff\0\0") + INDEXED),
    "tRNS before its palette": (3, chunk(b"tRNS", b"\xff\0") + chunk(b"PLTE", bytes(6)) + INDEXED),
    "long tRNS of grey": (0, chunk(b"tRNS", b"\0\1\0\1\0\1") + INDEXED),
}


@pytest.mark.parametrize("fault", HARMLESS)
def test_a_png_whose_pixels_are_whole_is_read_as_pillow_reads_it(tmp_path, fault):
    colours, rest = HARMLESS[fault]
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 1, 8, colours, 0, 0, 0))
    path = write(tmp_path, "a.png", b"\x89PNG\r\n\x1a\n" + header + rest)
    with Image.open(path) as image:
        assert alpha_of(path).tolist() == np.array(image.convert("RGBA"))[:, :, 3].tolist() == [[255, 0]]
