"""A scene as the text of a link. It holds scene JSON and nothing else."""

import base64
import zlib

LONGEST_LINK = 500_000  # browsers refuse addresses of one or two million characters
LARGEST_SCENE = 20_000_000


def pack(scene_text: str) -> str:
    data = scene_text.encode()
    packed = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(packed) > LONGEST_LINK or len(data) > LARGEST_SCENE:
        raise ValueError("This scene is too large for a link. Save it as a file instead.")
    return packed


def unpack(packed: str) -> str:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(base64.urlsafe_b64decode(packed + "=="), LARGEST_SCENE + 1)
        if inflater.eof:
            return data.decode()
    except (ValueError, zlib.error):
        raise ValueError("the link is damaged") from None
    if len(data) > LARGEST_SCENE:
        raise ValueError(f"the link holds more than {LARGEST_SCENE:,} bytes")
    raise ValueError("the link is cut short")
