import io
import struct
import zlib

import numpy as np
import png
import pytest

import pycollide as pc
from tests.formats.files import FIXTURES, alpha_of, covers, load_cleanly, load_with_warnings, refusal, write

WIDTH, HEIGHT = 11, 9  # odd, so that packed rows and interlace passes end part-way


def encoded(samples, **options):
    file = io.BytesIO()
    png.Writer(WIDTH, HEIGHT, **options).write(file, samples.reshape(HEIGHT, -1).tolist())
    return file.getvalue()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def rgba_png(width, height, scanlines):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    return png.signature + header + chunk(b"IDAT", zlib.compress(scanlines)) + chunk(b"IEND", b"")


def test_a_sprite_is_one_static_body_with_its_pixels():
    (body,) = load_cleanly(FIXTURES / "ring.png")
    y, x = np.mgrid[:32, :32] + 0.5
    radius = np.hypot(x - 16, y - 16)
    assert (body.name, body.kind, type(body.shape)) == ("ring", "static", pc.Mask)
    assert body.shape.area == np.count_nonzero((radius >= 8) & (radius <= 15))
    assert covers(body, 4, 16)
    assert not covers(body, 16, 16)


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("planes", [2, 4])
def test_an_alpha_channel_is_read(planes, depth, interlace):
    samples = np.random.default_rng(1).integers(0, 2**depth, (HEIGHT, WIDTH, planes))
    data = encoded(samples, greyscale=planes == 2, alpha=True, bitdepth=depth, interlace=interlace)
    assert np.array_equal(alpha_of(data), samples[:, :, -1] >> (depth - 8))


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize(("planes", "depth"), [(1, 1), (1, 2), (1, 4), (1, 8), (1, 16), (3, 8), (3, 16)])
def test_a_transparent_colour_is_read(planes, depth, interlace):
    samples = np.random.default_rng(2).integers(0, 2, (HEIGHT, WIDTH, planes)) + 2**depth - 2
    key = (2**depth - 1,) * planes
    options = {"greyscale": planes == 1, "bitdepth": depth, "interlace": interlace}
    expected = np.where((samples == key).all(axis=2), 0, 255)
    assert np.array_equal(alpha_of(encoded(samples, transparent=key, **options)), expected)
    assert (alpha_of(encoded(samples, **options)) == 255).all()


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_a_palette_is_opaque_past_its_listed_alphas(depth, interlace):
    alphas = [*range(100, 100 + 2**depth // 2), *[255] * (2**depth // 2)]
    palette = [(9, 9, 9, alpha) if alpha < 255 else (9, 9, 9) for alpha in alphas]
    samples = np.random.default_rng(3).integers(0, 2**depth, (HEIGHT, WIDTH))
    data = encoded(samples, palette=palette, bitdepth=depth, interlace=interlace)
    assert np.array_equal(alpha_of(data), np.take(alphas, samples.astype(np.intp)))


def test_every_row_filter_is_undone():
    rows = np.random.default_rng(4).integers(0, 256, (20, 1 + 4 * WIDTH), dtype=np.uint8)
    rows[:, 0] = [4, 3, 2, 1, 0] * 4
    data = rgba_png(WIDTH, 20, rows.tobytes())
    whole = np.array(list(png.Reader(bytes=data).read()[2]))
    assert np.array_equal(alpha_of(data), whole[:, 3::4])


@pytest.mark.parametrize(("alpha", "area", "warning"), [(127, 0, "no pixel is"), (128, 6, "no transparency")])
def test_an_empty_or_solid_image_loads_with_a_warning(tmp_path, alpha, area, warning):
    path = write(tmp_path, "flat.png", rgba_png(3, 2, (b"\0" + bytes([0, 0, 0, alpha]) * 3) * 2))
    (body,), (message,) = load_with_warnings(path)
    assert body.shape.area == area
    assert message.startswith("flat.png: ")
    assert warning in message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (rgba_png(60_000, 60_000, b""), "the limit is 67,108,864 pixels"),
        (rgba_png(0, 4, b""), "no pixels"),
        (rgba_png(1, 1, bytes(5))[:-16] + bytes(4) + chunk(b"IEND", b""), "IDAT chunk is cut short or fails"),
        (rgba_png(2, 2, bytes(9)), "less data than 2 x 2"),
        (rgba_png(1, 1, b"\x07abcd"), "Filter Type"),
        (rgba_png(1, 1, bytes(5))[:-20], "damaged in its first"),
        (rgba_png(1, 1, bytes(5)).replace(b"\r\n", b"\n"), "signature"),
    ],
    ids=["huge", "empty", "checksum", "short", "filter", "cut", "line ends changed"],
)
def test_a_broken_png_is_refused(tmp_path, data, cause):
    message = refusal(write(tmp_path, "bad.png", data))
    assert message.startswith("bad.png: ")
    assert cause in message


def test_paths_bytes_files_and_arrays_give_the_same_alpha():
    path = FIXTURES / "ring.png"
    alpha = alpha_of(path)
    rgba = np.dstack([np.zeros_like(alpha)] * 3 + [alpha])
    for source in (str(path), path.read_bytes(), rgba, rgba / 255):
        assert np.array_equal(alpha_of(source), alpha)
    assert pc.Mask.from_image(path) == pc.Mask(alpha >= 128)
    assert pc.Mask.from_image(io.BytesIO(path.read_bytes())) == pc.Mask(alpha >= 128)


def test_what_is_not_an_image_is_named():
    with pytest.raises(ValueError, match=r"\(height, width, 4\), not \(2, 2, 3\)"):
        alpha_of(np.zeros((2, 2, 3)))
    with pytest.raises(ValueError, match="from 0 to 255"):
        alpha_of(np.full((2, 2, 4), 256))
    with pytest.raises(TypeError, match="binary mode"):
        alpha_of(io.StringIO("text"))
    with pytest.raises(TypeError, match="not None"):
        alpha_of(None)
