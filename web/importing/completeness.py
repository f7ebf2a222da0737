"""Whether a picture's file is all there. A browser shows the part that it has, and says nothing."""

import struct
import zlib

import pycollide as pc
from web.importing.bundle import Bundle


def require_whole(path: str, data: bytes) -> None:
    """Raises FormatError for a picture that is cut short."""
    if data.startswith(b"\x89PNG"):
        if not _png_is_sound(data):  # the library passes over faults that leave the pixels whole
            Bundle.alone(path, data).read()
        return
    try:
        end = _end_of(data)
    except (IndexError, ValueError, struct.error):
        end = len(data) + 1
    if end > len(data):
        name = path.rpartition("/")[2]
        raise pc.FormatError(
            f"{name}: the picture is cut short after {len(data):,} bytes; copy or save it again"
        )


def _png_is_sound(data: bytes) -> bool:
    """By its checksums, which is far quicker than decoding it."""
    at = 8
    while at + 12 <= len(data):
        end = at + 8 + int.from_bytes(data[at : at + 4])
        if end > len(data) or data[end : end + 4] != zlib.crc32(data[at + 4 : end]).to_bytes(4):
            return False
        if data[at + 4 : at + 8] == b"IEND":
            return True
        at = end + 4
    return False


def _end_of(data: bytes) -> int:
    """Where the file says that its pixels end."""
    if data.startswith(b"GIF"):
        return _gif_end(data)
    if data.startswith(b"\xff\xd8"):
        return _jpeg_end(data)
    if data.startswith(b"RIFF"):
        return 8 + int.from_bytes(data[4:8], "little")
    if data.startswith(b"BM"):
        return int.from_bytes(data[2:6], "little")
    at = 0
    while data[4:8] == b"ftyp" and at < len(data) and (size := struct.unpack_from(">I", data, at)[0]) >= 8:
        at += size  # AVIF's boxes
    return at


def _gif_end(data: bytes) -> int:
    """The end of its first frame, which is all that is used."""

    def after_palette(flags: int, at: int) -> int:
        return at + (3 << (flags & 7) + 1 if flags & 0x80 else 0)

    at = after_palette(data[10], 13)
    while True:
        is_frame = data[at] == ord(",")
        at = after_palette(data[at + 9], at + 10) + 1 if is_frame else at + 2
        while data[at]:
            at += data[at] + 1
        at += 1
        if is_frame:
            return at


def _jpeg_end(data: bytes) -> int:
    """The segments are stepped over, since a thumbnail in one has an end marker of its own."""
    at = 2
    while data[(at := data.index(b"\xff", at)) + 1] != 0xDA:
        at += 1 if data[at + 1] == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])
    return data.index(b"\xff\xd9", at) + 2
