"""The alpha channel of a picture: PNG through pypng everywhere, other formats through Pillow."""

import io
import os
import struct
import sys
import warnings
import zlib
from copy import copy
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pycollide._errors import FormatError, broken
from pycollide._numbers import number

Alpha: TypeAlias = NDArray[np.uint8]

MAX_PIXELS = 8192 * 8192
MAX_SIDE = 65_536
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

# Named one by one because some of Pillow's other readers start a program (EPS runs Ghostscript).
_PILLOW_FORMATS = ("JPEG", "GIF", "BMP", "WEBP", "AVIF", "TIFF", "ICO", "QOI", "DDS", "PSD", "TGA")


def read_alpha(source: Any) -> Alpha:
    """Opacity from 0 to 255 as [row, column].

    `source` is a path, a file's bytes, an open binary file, a Pillow image, a pygame Surface or Mask, or
    an array of shape (height, width, 4).
    """
    if isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            return decode_alpha(file.read(), os.path.basename(source))
    if isinstance(source, bytes | bytearray):
        return decode_alpha(bytes(source), "the image")
    if hasattr(source, "getbands"):
        return _pillow_alpha(source)
    if hasattr(source, "get_colorkey"):
        return _surface_alpha(source)
    if hasattr(source, "overlap_mask"):
        return _surface_alpha(source.to_surface(unsetcolor=(0, 0, 0, 0)))
    if hasattr(source, "read"):
        data = source.read()
        if not isinstance(data, bytes):
            raise TypeError("an image file must be opened in binary mode ('rb')")
        return decode_alpha(data, "the image")
    return _array_alpha(source)


def decode_alpha(data: bytes, name: str) -> Alpha:
    """The opacity in an image file's bytes. `name` is for error messages."""
    # Both libraries warn about harmless oddities in the colour data, which is not used here.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return _png_alpha(data, name) if data.startswith(PNG_SIGNATURE[:4]) else _other_alpha(data, name)


def checked_threshold(threshold: float) -> float:
    threshold = number(threshold, "threshold")
    if not 0 <= threshold <= 255:
        raise ValueError(f"threshold must be an alpha from 0 to 255, not {threshold:g}")
    return threshold


def _array_alpha(source: Any) -> Alpha:
    pixels = np.asarray(source)
    if pixels.dtype.kind not in "fiu":
        raise TypeError(
            "an image must be a path, bytes, a binary file, a Pillow image, a pygame Surface or an RGBA "
            f"array, not {source!r:.60}"
        )
    if pixels.ndim != 3 or pixels.shape[2] != 4:
        raise ValueError(
            f"an RGBA array must have the shape (height, width, 4), not {pixels.shape}; "
            "give a 2-D array of set pixels to Mask itself"
        )
    alpha = pixels[:, :, 3]
    is_float = pixels.dtype.kind == "f"
    if not ((alpha >= 0) & (alpha <= (1 if is_float else 255))).all():
        raise ValueError("alpha must be whole numbers from 0 to 255, or floats from 0 to 1")
    return (np.rint(alpha * 255) if is_float else alpha).astype(np.uint8)


def _pillow_alpha(image: Any) -> Alpha:
    return np.array(image.convert("RGBA").getchannel("A"), dtype=np.uint8)


def _surface_alpha(surface: Any) -> Alpha:
    import pygame.surfarray

    # As in pygame's own masks, a colour key takes the place of the alpha channel.
    keyed = surface.get_colorkey() is not None
    read = pygame.surfarray.array_colorkey if keyed else pygame.surfarray.array_alpha
    return np.ascontiguousarray(read(surface).T, dtype=np.uint8)


def check_size(width: int, height: int, place: str) -> None:
    if not width or not height:
        raise broken(place, f"the image has no pixels: it is {width} x {height}")
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        limit = f"the limit is {MAX_PIXELS:,} pixels and {MAX_SIDE:,} a side"
        raise broken(place, f"the image is {width:,} x {height:,}; {limit}")


def _other_alpha(data: bytes, name: str) -> Alpha:
    try:
        from PIL import Image, UnidentifiedImageError
    except ImportError:
        raise broken(
            name,
            "this is not a PNG, and other images need Pillow: run `pip install pillow`, or save it as PNG",
        ) from None
    Image.init()
    try:
        formats = [kind for kind in _PILLOW_FORMATS if kind in Image.OPEN]
        with Image.open(io.BytesIO(data), formats=formats) as image:
            check_size(*image.size, name)
            return _pillow_alpha(image)
    except UnidentifiedImageError:
        raise broken(name, "it does not start like a PNG or any other supported image") from None
    except FormatError:
        raise
    except Exception as error:  # Pillow's decoders raise many kinds of error for damaged data.
        raise broken(name, f"the image is damaged: {error}") from None


def _png_alpha(data: bytes, name: str) -> Alpha:
    import png

    stream = io.BytesIO(data)
    try:
        header = png.Reader(file=stream)
        header.validate_signature()
        if data[12:16] != b"IHDR":
            raise png.FormatError("The first chunk is not IHDR.")
        header.process_chunk()
        check_size(header.width, header.height, name)
        # Each pass is a smaller image of its own: the rows and the columns that it fills.
        steps = png.adam7 if header.interlace else [(0, 0, 1, 1)]
        alpha = np.full((header.height, header.width), 255, np.uint8)
        passes = [alpha[y::down, x::across] for x, y, across, down in steps]
        passes = [pixels for pixels in passes if pixels.size]
        packed, keys = _pixel_chunks(stream)
        size = sum(len(pixels) * _line_size(header, pixels) for pixels in passes)
        # pypng's `read` would inflate without a bound. The chunks' checksums make zlib's wrapping needless.
        scanlines = zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed[2:], size)
        if len(scanlines) < size:
            raise png.FormatError(f"It holds less data than {header.width} x {header.height} pixels need.")
        if header.alpha or len(keys) >= (1 if header.colormap else 2 * header.planes):
            lines = io.BytesIO(scanlines)
            for pixels in passes:
                _read_pass(header, keys, lines, pixels)
        return alpha
    except (png.Error, zlib.error, struct.error, EOFError) as error:
        cause = " ".join(map(str, error.args))
        raise broken(name, f"the PNG is damaged in its first {stream.tell():,} bytes: {cause}") from None


def _pixel_chunks(stream: io.BytesIO) -> tuple[bytes, bytes]:
    """The packed pixels, and the tRNS before them. No other chunk bears on alpha, so none is checked."""
    import png

    packed, keys = list[bytes](), b""
    while len(head := stream.read(8)) == 8 and head[4:] != b"IEND":
        size, kind = struct.unpack(">I4s", head)
        content, checksum = stream.read(min(size, sys.maxsize)), stream.read(4)
        if kind == b"IDAT" or (kind == b"tRNS" and not packed and not keys):
            if checksum != struct.pack(">I", zlib.crc32(kind + content)):
                raise png.FormatError(f"Its {kind.decode()} chunk is cut short or fails its checksum.")
            if kind == b"IDAT":
                packed.append(content)
            else:
                keys = content
    return b"".join(packed), keys


def _line_size(header: Any, pixels: Alpha) -> int:
    """A filter type, then the packed samples of one row."""
    return 1 + int(pixels.shape[1] * header.planes * header.bitdepth + 7) // 8


def _read_pass(header: Any, keys: bytes, scanlines: io.BytesIO, pixels: Alpha) -> None:
    wanted, unfilter = slice(1, None), header
    if header.alpha:
        # A filter relates a byte only to the same byte of neighbouring pixels, so the top alpha byte can
        # be unfiltered alone, as a greyscale image. For RGBA that is a quarter of the work.
        wanted, unfilter = slice(1 + header.psize - header.bitdepth // 8, None, header.psize), copy(header)
        unfilter.psize = 1
    size, row = _line_size(header, pixels), None
    for target in pixels:
        line = scanlines.read(size)
        row = unfilter.undo_filter(line[0], bytearray(line[wanted]), row)
        target[:] = (
            np.frombuffer(row, np.uint8) if header.alpha else _keyed_alpha(header, keys, row, len(target))
        )


def _keyed_alpha(header: Any, keys: bytes, row: bytearray, width: int) -> Any:
    """The alpha of one row, from the palette's alphas or from the one colour that is transparent."""
    depth = header.bitdepth
    samples = np.frombuffer(row, ">u2" if depth == 16 else np.uint8)
    if depth < 8:
        samples = (samples[:, None] >> np.arange(8 - depth, -1, -depth) & (2**depth - 1)).ravel()[:width]
    if header.colormap:
        return np.frombuffer(keys.ljust(256, b"\xff"), np.uint8)[samples]
    key = np.frombuffer(keys, ">u2", header.planes) & (2**depth - 1)
    return np.where((samples.reshape(width, header.planes) == key).all(axis=1), 0, 255)
